//! Text in and out. No pass knows a syntax.

mod listing;
mod llvm;
mod picture;
pub(crate) mod spirv;

pub use listing::TokenKind;
pub(crate) use listing::{Identity, Listing};
pub(crate) use picture::Printer;

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Module};

/// Tells the dialect from the content.
pub(crate) fn read_module(text: &str) -> (Module, Vec<Diagnostic>) {
    if spirv::is_assembly(text) { spirv::read_module(text) } else { llvm::read_module(text) }
}

/// The module as text, in the dialect it was read from.
pub fn print(module: &Module) -> String {
    spirv::Assembly::of(module).map_or_else(|| llvm::print_module(module), |own| own.to_string())
}

/// One function of `module` as text, without the declarations and metadata that it refers to.
pub fn print_function(module: &Module, function: &Function) -> String {
    if module.is_spirv() {
        return spirv::print_function(module, function);
    }
    let mut printer = llvm::Printer::new(module);
    printer.function(function);
    printer.take().text
}

/// A type as the module's dialect spells it.
pub fn type_text(module: &Module, ty: crate::ir::Type) -> String {
    Printer::for_picture(module, false).type_text(ty).to_string()
}
