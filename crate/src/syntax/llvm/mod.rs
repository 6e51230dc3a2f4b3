//! LLVM's textual IR, as versions 14 to 22 write it.

mod demangled;
mod float;
mod keywords;
mod lexer;
mod printer;
mod reader;
mod scan;
mod string;

pub(crate) use printer::{Printer, print_module};
pub(crate) use reader::read_module;
