//! MLIR in any dialect, in custom and generic form.
//!
//! Each dialect has a grammar of its own, which we do not know. The reader goes by what all of them
//! share: results, names, brackets, regions and labels. Only `dialects` knows particular operations.

mod aliases;
mod boundaries;
mod control_flow;
mod dataflow;
mod dialects;
mod lexer;
mod lister;
mod locations;
mod log;
mod outline;
mod parser;
mod values;

use super::{Language, readers, start_of};
use crate::diagnostic::Severity;
use crate::reader::{self, Parsed};
use dialects::Structure;
use lexer::{Kind, Lexer, Token};

pub(super) const TITLE: &str = "MLIR";

pub(super) static LANGUAGE: Language = Language {
    title: TITLE,
    extension: "mlir",
    is_back_end: false,
    dialect: None,
    recognises: |text| start_of(text).lines().any(is_telling),
    code,
    read: |text| readers::read(TITLE, text),
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &log::MlirLog,
};

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<outline::Outline>(text)
}

/// Whether a line starts as none does in another language.
fn is_telling(line: &str) -> bool {
    let mut lexer = Lexer::of(line);
    let [first, second, third, fourth] = [(); 4].map(|()| lexer.advance());
    let is_generic =
        |name: Token, next: Token| name.kind == Kind::String && name.is_qualified() && next.is("(");
    match first.kind {
        Kind::Value => {
            let [equals, name, next] = match second.is(":") {
                true => [fourth, lexer.advance(), lexer.advance()],
                false => [second, third, fourth],
            };
            equals.is("=")
                && (name.kind == Kind::Name && name.is_qualified() || is_generic(name, next))
        }
        Kind::Attribute | Kind::Type => {
            let is_builtin = matches!(third.text, "affine_map" | "affine_set" | "loc");
            let is_of_dialect = third.kind == first.kind && third.is_qualified();
            second.is("=") && (is_builtin || is_of_dialect)
        }
        Kind::Block => second.is("(") && third.kind == Kind::Value,
        Kind::Name if first.is_qualified() || first.is("module") || first.is("func") => {
            let opens_module = second.is("{") || second.is("attributes");
            let symbol =
                if matches!(second.kind, Kind::Name | Kind::String) { third } else { second };
            symbol.kind == Kind::Symbol && symbol.follows_space
                || opens_module && dialects::is_container(first.text)
                || Structure::of(first.text).is_some()
        }
        _ => is_generic(first, second),
    }
}

fn code(line: &str) -> &str {
    let end = Lexer::of(line).last().map_or(0, |last| last.end());
    if line[end..].contains("//") { &line[..end] } else { line }
}
