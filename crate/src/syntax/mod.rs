//! Text in and out. No pass knows a syntax.

mod listing;
mod llvm;

pub use listing::TokenKind;
pub(crate) use listing::{Identity, Listing};
pub(crate) use llvm::{Printer, read_module};

use crate::ir::{Function, Module};

/// The module as text, in the dialect it was read from.
pub fn print(module: &Module) -> String {
    llvm::print_module(module)
}

/// One function of `module` as text, without the declarations and metadata that it refers to.
pub fn print_function(module: &Module, function: &Function) -> String {
    let mut printer = Printer::new(module);
    printer.function(function);
    printer.take().text
}

/// A type as the module's dialect spells it.
pub fn type_text(module: &Module, ty: crate::ir::Type) -> String {
    Printer::for_picture(module, false).type_text(ty).to_string()
}
