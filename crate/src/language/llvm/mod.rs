//! LLVM's textual IR, as versions 14 to 22 write it.

mod chatter;
mod demangled;
mod float;
mod keywords;
mod lexer;
mod lister;
mod log;
mod printer;
mod reader;
mod scan;
mod string;

pub(crate) use chatter::chatter;
pub(crate) use lister::Lister;
pub(crate) use log::LlvmLog;
pub(crate) use log::code;
pub(crate) use printer::{Printer, print_excerpt, print_module};
pub(crate) use reader::read_module;
pub(super) use string::name_of_bytes;

/// Whether a text has a line that only LLVM IR has. A fragment may have none.
pub(super) fn is_ir(text: &str) -> bool {
    const STARTS: [&str; 4] =
        ["; ModuleID", "source_filename = ", "target datalayout", "target triple"];
    super::start_of(text).lines().map(str::trim_start).any(|line| {
        STARTS.iter().any(|start| line.starts_with(start))
            || (line.starts_with("define ") || line.starts_with("declare ")) && line.contains('@')
    })
}
