//! Some of a module's globals as a text of their own, without debug information.

use super::Printer;
use crate::ir::{Global, GlobalId, Module};

/// Of the functions among `globals`, those in `declared` lose their bodies. Every global keeps the
/// name that it has in the module, even if that is a number.
pub(crate) fn print_excerpt(
    module: &Module,
    globals: &[GlobalId],
    declared: &[GlobalId],
) -> String {
    let (context, preamble) = (module.context(), &module.preamble);
    let mut printer = Printer {
        is_excerpt: true,
        shows_locations: false,
        ..Printer::with_stored_numbers(module)
    };
    for directive in &preamble.directives {
        printer.line(context.text(*directive));
    }
    for named in &preamble.named_types {
        printer.type_definition(*named);
    }
    for id in globals {
        match module.global(*id) {
            Some(Global::Variable(variable)) => printer.variable(variable),
            Some(Global::Function(function)) if declared.contains(id) => {
                printer.declaration_of(function)
            }
            Some(Global::Function(function)) => printer.function(function),
            None => continue,
        }
        printer.newline();
    }
    printer.attribute_groups();
    printer.all_metadata();
    printer.take().text
}
