//! One-line listings of a function's parts, in whichever dialect it has.

use std::rc::Rc;

use super::{Listing, llvm, spirv};
use crate::ir::{Function, InstId, Merge, Module, Name, Type};

#[allow(clippy::large_enum_variant, reason = "a diff has only two")]
pub(crate) enum Printer<'m> {
    Llvm(llvm::Printer<'m>),
    Spirv(spirv::Printer<'m>),
}

impl<'m> Printer<'m> {
    pub fn for_picture(module: &'m Module, shows_locations: bool) -> Printer<'m> {
        match module.is_spirv() {
            true => Printer::Spirv(spirv::Printer::new(module)),
            false => Printer::Llvm(llvm::Printer::for_picture(module, shows_locations)),
        }
    }

    /// The name that each block has in printed text, in layout order.
    pub fn printed_block_names(module: &Module, function: &Function) -> Vec<Name> {
        match module.is_spirv() {
            true => function.blocks().map(|block| function[block].name).collect(),
            false => llvm::Printer::printed_block_names(function),
        }
    }

    /// What has been printed since the last call.
    pub fn take(&mut self) -> Listing {
        match self {
            Printer::Llvm(printer) => printer.take(),
            Printer::Spirv(printer) => printer.take(),
        }
    }

    pub fn signature(&mut self, function: &Function) {
        match self {
            Printer::Llvm(printer) => printer.signature(function),
            Printer::Spirv(printer) => printer.signature(function),
        }
    }

    pub fn instruction(&mut self, function: &Function, id: InstId) {
        match self {
            Printer::Llvm(printer) => printer.instruction(function, id),
            Printer::Spirv(printer) => printer.instruction(function, id),
        }
    }

    pub fn merge(&mut self, function: &Function, merge: &Merge) {
        if let Printer::Spirv(printer) = self {
            printer.merge(function, merge);
        }
    }

    pub fn type_text(&mut self, ty: Type) -> Rc<str> {
        match self {
            Printer::Llvm(printer) => printer.type_text(ty),
            Printer::Spirv(printer) => printer.type_text(ty).into(),
        }
    }
}
