//! Tells the label of a function from one within it, by how the text uses each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction_set::{Flow, InstructionSet};
use super::program::symbol_of;
use super::statement::{Statement, statements, unquoted};

const LINKAGE: [&str; 6] =
    [".globl", ".weak", ".hidden", ".protected", ".weak_definition", ".private_extern"];

#[derive(Default)]
pub(super) struct Symbols<'t> {
    pub linkage: FxHashMap<String, Vec<&'static str>>,
    /// Declared as functions, or called.
    functions: FxHashSet<&'t str>,
    jump_targets: FxHashSet<&'t str>,
    branch_targets: FxHashSet<&'t str>,
    /// A compiler has no other labels within a function.
    has_private_labels: bool,
}

impl<'t> Symbols<'t> {
    pub fn new(text: &'t str, set: &InstructionSet) -> Symbols<'t> {
        let (mut symbols, mut called) = (Symbols::default(), Vec::new());
        for (statement, _) in statements(text) {
            match statement {
                Statement::Directive(".type", arguments) if arguments.ends_with("function") => {
                    let name = arguments.rsplit_once(',').map_or("", |(name, _)| name.trim());
                    if arguments.ends_with("indirect_function") {
                        symbols.linkage.entry(unquoted(name).into()).or_default().push("ifunc");
                    }
                    // GCC declares the cold part of a function as one too.
                    symbols.functions.extend((!name.contains(".cold")).then(|| unquoted(name)));
                }
                Statement::Directive(name, symbol) => {
                    let name = if name == ".global" { ".globl" } else { name };
                    if let Some(linkage) = LINKAGE.iter().find(|it| **it == name) {
                        let known = symbols.linkage.entry(unquoted(symbol).into()).or_default();
                        known.extend((!known.contains(linkage)).then_some(linkage));
                    }
                }
                Statement::Instruction(instruction) => match set.flow_of(instruction) {
                    Flow::Call(target) => called.push(symbol_of(target)),
                    Flow::Jump(target) => _ = symbols.jump_targets.insert(unquoted(target)),
                    Flow::Branch(target) => _ = symbols.branch_targets.insert(unquoted(target)),
                    _ => {}
                },
                _ => {}
            }
        }
        symbols.functions.extend(called);
        symbols.has_private_labels =
            [".LBB", "\n.L", "\nLBB", ".cfi_"].iter().any(|it| text.contains(it));
        symbols
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    /// Whether control goes to a label.
    pub fn is_code(&self, name: &str) -> bool {
        self.is_function(name)
            || self.jump_targets.contains(name)
            || self.branch_targets.contains(name)
    }

    /// Whether a label that is not private belongs to the function before it.
    pub fn is_inner(&self, name: &str, owner: Option<&str>, is_run_into: bool) -> bool {
        let Some(owner) = owner.filter(|_| !self.is_function(name)) else { return false };
        if is_cold_part(name, owner) {
            return true;
        } else if self.has_private_labels || self.linkage.contains_key(name) || name.contains('(') {
            return false;
        }
        let is_declared = self.linkage.contains_key(owner);
        is_run_into
            || self.branch_targets.contains(name)
            || self.jump_targets.contains(name) && (is_declared || !self.branch_targets.is_empty())
    }
}

/// `f.cold`, or demangled `f(int) [clone .cold]` and `f(int) (.cold)`.
pub(super) fn is_cold_part(name: &str, owner: &str) -> bool {
    let stem = owner.strip_suffix(')').filter(|_| owner.contains(" (.")).unwrap_or(owner);
    let rest = name.strip_prefix(stem).unwrap_or_default();
    [".cold", " [clone .cold", " (.cold"].iter().any(|mark| rest.starts_with(mark))
}
