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
