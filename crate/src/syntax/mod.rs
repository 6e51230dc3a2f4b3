//! Text in and out. No pass knows a syntax.

pub(crate) mod foreign;
mod listing;
mod llvm;
pub(crate) mod log;
mod picture;
pub(crate) mod spirv;
mod surroundings;

pub use listing::TokenKind;
pub(crate) use listing::{Identity, ListedToken, Listing};
pub(crate) use picture::Printer;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Function, Module};

/// Tells the dialect from the content.
pub(crate) fn read_module(text: &str) -> (Module, Vec<Diagnostic>) {
    // Where no line ends in a line feed, a carriage return is no part of a string.
    if !text.contains('\n') && text.contains('\r') {
        return read_module(&text.replace('\r', "\n"));
    }
    let refusal = |advice| (Module::default(), vec![Diagnostic::error(Span::default(), advice)]);
    if let Some(advice) = foreign::is_log(text).then(|| foreign::advice(text)).flatten() {
        return refusal(advice);
    }
    let (code, notes) = surroundings::blanked(text);
    // A shader's source stands in a string, where a fence or a prompt is only text.
    if !notes.is_empty() && spirv::is_assembly(text) && spirv::Assembly::parse(text).is_ok() {
        return spirv::read_module(text);
    }
    let read = if spirv::is_assembly(&code) { spirv::read_module } else { llvm::read_module };
    let (module, mut diagnostics) = read(&code);
    surroundings::explain_colours(text, &mut diagnostics);
    let is_unread =
        diagnostics.iter().any(Diagnostic::is_error) && module.functions().next().is_none();
    match (is_unread && !module.is_spirv()).then(|| foreign::advice(text)).flatten() {
        Some(advice) => refusal(advice),
        None => (module, [notes, diagnostics].concat()),
    }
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
