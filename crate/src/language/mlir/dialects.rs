//! What is known of particular operations. All of it goes by their names.

use super::lexer::{Kind, Lexer};

/// What the operations that stand in no function are drawn as.
pub(super) const LOOSE_CODE: &str = "(top level)";

/// How control goes through the regions of an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Structure {
    /// A loop whose results are the last values of the arguments after its induction variable.
    For,
    /// A loop over any number of dimensions.
    Parallel,
    While,
    If,
    Switch,
    /// Its region runs once.
    Once,
}

/// What an operation is to the module that it stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It holds functions.
    Container,
    /// It is drawn by itself.
    Function,
    Declaration,
    /// It is drawn with the others of its kind.
    Loose,
}

/// What the text of an operation says outside its regions.
pub(super) struct Head<'t> {
    pub name: &'t str,
    /// The one that it defines.
    pub symbol: Option<&'t str>,
    has_results: bool,
    names_values: bool,
}

impl Structure {
    pub fn of(name: &str) -> Option<Structure> {
        Some(match name {
            "scf.for" | "affine.for" => Structure::For,
            "scf.parallel" | "scf.forall" | "affine.parallel" => Structure::Parallel,
            "scf.while" => Structure::While,
            "scf.if" | "affine.if" => Structure::If,
            "scf.index_switch" => Structure::Switch,
            "scf.execute_region" => Structure::Once,
            _ => return None,
        })
    }
}

impl<'t> Head<'t> {
    /// From the text before an operation's first region, and that after its last.
    pub fn of(before: &'t str, after: &'t str) -> Head<'t> {
        let mut lexer = Lexer::of(before);
        let has_results = lexer.peek().kind == Kind::Value;
        if has_results {
            lexer.find(|token| token.is("="));
        }
        let name = lexer.advance();
        let symbol = match name.kind {
            Kind::String => [before, after].into_iter().find_map(symbol_attribute),
            _ if has_results || is_call(name.text) => None,
            // Only a visibility, a linkage or the like comes before it.
            _ => {
                let next = lexer.clone().find(|it| !matches!(it.kind, Kind::Name | Kind::String));
                next.filter(|token| token.kind == Kind::Symbol).map(|token| token.bare())
            }
        };
        let names_values = symbol.is_none() && lexer.any(|token| token.kind == Kind::Value);
        Head { name: name.bare(), symbol, has_results, names_values }
    }

    /// `follows_code` tells that its module has had a loose operation.
    pub fn role(&self, has_body: bool, follows_code: bool) -> Role {
        let is_code = self.has_results
            || Structure::of(self.name).is_some()
            || is_call(self.name)
            || follows_code && (has_body || is_return(self.name) || is_branch(self.name));
        match self.symbol {
            _ if is_container(self.name) => Role::Container,
            None if is_code || self.names_values && !has_body => Role::Loose,
            _ if has_body => Role::Function,
            _ => Role::Declaration,
        }
    }
}

fn symbol_attribute(text: &str) -> Option<&str> {
    let mut lexer = Lexer::of(text);
    lexer.find(|token| token.is("sym_name"))?;
    lexer.nth(1).filter(|token| token.kind == Kind::String).map(|token| token.bare())
}

/// `for` of `scf.for`.
pub(super) fn mnemonic(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// A module of hardware holds code, and no functions.
pub(super) fn is_container(name: &str) -> bool {
    const HARDWARE: [&str; 5] = ["hw.", "firrtl.", "moore.", "systemc.", "msft."];
    match mnemonic(name) {
        "module" => !HARDWARE.iter().any(|dialect| name.starts_with(dialect)),
        "executable" | "variant" | "circuit" => name.contains('.'),
        _ => false,
    }
}

/// The attribute that a parameter of this name holds. The printer leaves that out of `unroll = <...>`,
/// and not out of the definition of an alias.
pub(super) fn implied_attribute(parameter: &str) -> Option<String> {
    let name = match parameter {
        "vectorize" | "interleave" | "unroll" | "licm" | "distribute" | "pipeline" | "peeled"
        | "unswitch" => &format!("loop_{parameter}"),
        "unrollAndJam" => "loop_unroll_and_jam",
        _ if parameter.starts_with("followup") => "loop_annotation",
        "domain" => "alias_scope_domain",
        "base_type" | "access_type" => "tbaa_type_desc",
        "file" => "di_file",
        "compileUnit" => "di_compile_unit",
        _ => return None,
    };
    Some(format!("#llvm.{name}"))
}

pub(super) fn is_function(name: &str) -> bool {
    mnemonic(name) == "func"
}

pub(super) fn is_call(name: &str) -> bool {
    matches!(mnemonic(name), "call" | "invoke" | "launch_func" | "FunctionCall")
}

pub(super) fn is_branch(name: &str) -> bool {
    matches!(mnemonic(name), "br" | "Branch")
}

/// Whether it hands control back to the operation around it.
pub(super) fn is_return(name: &str) -> bool {
    matches!(
        mnemonic(name),
        "return" | "yield" | "terminator" | "condition" | "output" | "Return" | "ReturnValue"
    )
}

pub(super) fn is_unreachable(name: &str) -> bool {
    matches!(mnemonic(name), "unreachable" | "Unreachable")
}

pub(super) fn is_debug(name: &str) -> bool {
    name.starts_with("llvm.intr.dbg.")
}
