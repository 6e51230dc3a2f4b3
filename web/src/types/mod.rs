//! The plain data that crosses into JavaScript. Its TypeScript types are generated from here.

mod clang;
mod execution;
mod log;
mod picture;
mod proof;
mod report;
mod run;
mod selection;
mod source;

pub use clang::*;
pub use execution::*;
pub use log::*;
pub use picture::*;
pub use proof::*;
pub use report::*;
pub use run::*;
pub use selection::*;
pub use source::*;

use passlens::workbench;
use serde::Serialize;
use tsify::Tsify;

/// Offsets into a JavaScript string, so in UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Span {
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
}

/// A message about a place in a text.
#[derive(Debug, Serialize, Tsify)]
pub struct Note {
    pub severity: Severity,
    pub span: Span,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// Errors first.
    pub notes: Vec<Note>,
    pub errors: usize,
    pub warnings: usize,
    /// Why passes and the interpreter refuse it.
    pub invalid: Option<Note>,
    /// The first error that a picture cannot mark on a block, and so leaves out.
    pub undrawable: Option<Note>,
    /// Whether this text became the session's module.
    pub drawn: bool,
    /// The number of the session's module, which goes up with each new one.
    pub module: u32,
    /// The text is a pass log instead.
    pub log: bool,
    /// As people write it, such as "LLVM IR".
    pub language: String,
    /// The same, if we have no passes, verdicts or call graph for it. Of a text that is not drawn,
    /// this is said of the one that is.
    #[tsify(type = "string | undefined")]
    pub only_drawn: Option<&'static str>,
    /// The text is source code instead, which clang can compile.
    #[tsify(type = "\"C\" | \"C++\" | undefined")]
    pub source_language: Option<&'static str>,
    /// Whether it has a binary form.
    pub has_binary: bool,
    /// It holds both versions of a function, as `@src` and `@tgt`. Of a text that is not drawn,
    /// this is said of the one that is.
    pub pair: bool,
}

/// A SPIR-V or WebAssembly binary as text, or else what is wrong with it and where.
#[derive(Debug, Serialize, Tsify)]
pub struct Disassembly {
    pub text: Option<String>,
    pub problem: Option<String>,
}

/// What stands at an offset of the text.
#[derive(Debug, Serialize, Tsify)]
pub struct Location {
    pub function: String,
    pub anchor: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    /// That of the session's module, as people write it. The presets are for it.
    pub dialect: String,
    pub passes: Vec<PassEntry>,
    pub presets: Vec<Preset>,
    /// In bytes.
    pub input_limit: usize,
    pub log_limit: f64,
    /// Whether that dialect has a binary form.
    pub has_binary: bool,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PassEntry {
    pub name: String,
    pub description: String,
    pub level: Level,
    pub analysis: bool,
    pub skippable: bool,
    pub example: Option<String>,
    /// Why it does not apply to the catalog's dialect.
    pub skip_reason: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Preset {
    pub name: String,
    pub title: String,
    pub pipeline: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Module,
    Scc,
    Function,
}

impl From<workbench::Location> for Location {
    fn from(workbench::Location { function, anchor }: workbench::Location) -> Location {
        Location { function, anchor: anchor.map(anchor_text) }
    }
}
