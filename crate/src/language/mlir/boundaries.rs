//! Where an operation or a region starts. Only a dialect's own parser knows for sure, so this looks
//! at the next few tokens and at how the lines are indented.

use super::dialects::{self, Structure};
use super::lexer::{Kind, Lexer, Token};

/// Words that go on with an operation even where they are not indented.
const CLAUSES: [&str; 22] = [
    "attributes",
    "case",
    "catch",
    "cleanup",
    "combiner",
    "cond",
    "default",
    "do",
    "else",
    "init",
    "inits",
    "ins",
    "into",
    "iter_args",
    "loc",
    "outs",
    "reducer",
    "shared_outs",
    "step",
    "then",
    "to",
    "unwind",
];

/// What has been read of an operation.
pub(super) struct Progress<'t> {
    pub name: Token<'t>,
    pub last: Token<'t>,
    /// Of the line on which it starts.
    pub indent: usize,
    /// The closing brackets that are due.
    pub open: Vec<&'static str>,
    pub has_region: bool,
}

impl Progress<'_> {
    /// Whether `next`, after which `rest` goes on, is no part of the operation.
    pub fn ends_before(&self, next: Token, rest: &Lexer) -> bool {
        let is_unfinished = matches!(self.last.text, "," | "=" | ":" | "->" | "<");
        if next.kind == Kind::Value {
            // A list of results is looked through only from its start.
            let may_start = next.indent.is_some() && !self.last.is(",")
                || self.open.is_empty() && !is_unfinished && rest.peek().is("=");
            let is_plain = next.indent.is_some() && self.open.is_empty() && !is_unfinished;
            return may_start
                && name_after_results(rest.clone()).is_some_and(|name| {
                    name.is_qualified() || is_plain && !matches!(name.text, "min" | "max")
                });
        }
        let Some(indent) = next.indent else {
            return next.is("return") && self.open.is_empty() && !is_unfinished;
        };
        let is_outdented = indent <= self.indent;
        if !self.open.is_empty() || is_unfinished {
            // A bracket was left open, or the line was cut short.
            let is_operation = next.kind == Kind::Name
                && (next.is_qualified() || next.is("return"))
                && !matches!(rest.peek().text, "=" | "," | "}" | "<");
            return is_outdented && is_operation;
        }
        match next.kind {
            Kind::Block => is_label(rest.clone()),
            Kind::String => rest.peek().is("("),
            Kind::Attribute | Kind::Type => rest.peek().is("="),
            Kind::Name if next.is_qualified() || is_unqualified_operation(next.text) => true,
            Kind::Name => is_outdented && !CLAUSES.contains(&next.text) && !rest.peek().is("="),
            Kind::Resources => true,
            _ => false,
        }
    }

    /// Whether the brace after which `rest` goes on opens a region, and no dictionary.
    pub fn opens_region(&self, mut rest: Lexer) -> bool {
        let is_generic = self.name.kind == Kind::String;
        if is_generic {
            return self.open == [")"] && matches!(self.last.text, "(" | ",");
        }
        let is_in_attribute = self.open.last().is_some_and(|closer| *closer != ")");
        if is_in_attribute || self.last.is("attributes") || self.last.is("<") {
            return false;
        }
        let (name, first) = (self.name.text, rest.advance());
        let is_due = match Structure::of(name) {
            Some(_) => !self.has_region || !self.last.is("}"),
            None if self.has_region || !self.open.is_empty() => false,
            None if dialects::is_function(name) => first.indent.is_some(),
            None => dialects::is_container(name),
        };
        let is_body = is_due || first.indent.is_some() && self.open.is_empty();
        match first.kind {
            Kind::Block | Kind::End => true,
            Kind::Value => is_due || name_after_results(rest).is_some(),
            Kind::String => rest.peek().is("("),
            Kind::Name => match rest.peek().text {
                "=" | "," => false,
                "}" => is_body && first.is_qualified() || dialects::is_return(first.text),
                _ => is_body || first.is_qualified() || is_unqualified_operation(first.text),
            },
            _ => is_due || first.is("}") && is_body,
        }
    }
}

/// Whether it is a well-known operation that is written without its dialect.
pub(super) fn is_unqualified_operation(name: &str) -> bool {
    matches!(name, "return" | "call" | "call_indirect" | "module" | "func" | "yield")
}

/// The name of an operation, if `rest` goes on after its first result.
fn name_after_results(mut rest: Lexer) -> Option<Token> {
    loop {
        let (sign, next) = (rest.advance(), rest.advance());
        match (sign.text, next.kind) {
            (":", Kind::Number) | (",", Kind::Value) => {}
            ("=", Kind::Name) => return Some(next),
            ("=", Kind::String) => return rest.peek().is("(").then_some(next),
            _ => return None,
        }
    }
}

/// Whether the name of a block, after which `rest` goes on, defines it. A successor has no colon.
fn is_label(mut rest: Lexer) -> bool {
    match rest.advance().text {
        ":" => true,
        "(" => {
            let mut depth = 1;
            let mut arguments = rest.by_ref().take_while(|token| token.kind != Kind::Block);
            let is_closed = arguments.any(|token| {
                depth += i32::from(token.is("(")) - i32::from(token.is(")"));
                depth == 0
            });
            is_closed && rest.peek().is(":")
        }
        _ => false,
    }
}
