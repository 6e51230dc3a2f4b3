//! LLVM's machine IR for any target, as `llc` dumps it and as `.mir` files hold it.
//!
//! No target's instructions are known. A line is its registers, its blocks and its words, and the
//! edges are those that the successor lists give.

mod function;
mod log;
mod operands;
mod sections;

use std::rc::Rc;

pub(crate) use log::MachineLog;
use sections::Section;
pub(super) use sections::is_machine_ir;

use crate::diagnostic::{Diagnostic, Span};
use crate::listing::{Listing, ListingOptions, Naming};
use crate::timeline::{DefinedFunction, Document};

struct MachineDocument {
    text: String,
    sections: Vec<Section>,
    functions: Vec<DefinedFunction>,
}

pub(super) fn read(text: &str) -> (Rc<dyn Document>, Vec<Diagnostic>) {
    let (mut sections, mut diagnostics) = (sections::find(text), Vec::new());
    let mut functions = Vec::new();
    sections.retain(|section| {
        let listing = function::list(text, section, ListingOptions::default(), &mut diagnostics);
        let has_body = !listing.blocks.is_empty();
        functions.extend(has_body.then(|| DefinedFunction {
            name: listing.name,
            naming: Naming::Fixed,
            span: Span::new(section.whole.start, section.whole.end),
            block_count: listing.blocks.len(),
            global: None,
        }));
        has_body
    });
    if functions.is_empty() {
        let message = "expected a machine function with a block such as 'bb.0:'";
        diagnostics.push(Diagnostic::error(Span::default(), message));
    }
    diagnostics.truncate(crate::limits::DIAGNOSTICS);
    (Rc::new(MachineDocument { text: text.into(), sections, functions }), diagnostics)
}

impl Document for MachineDocument {
    fn functions(&self) -> &[DefinedFunction] {
        &self.functions
    }

    fn listing(&self, function: usize, options: ListingOptions) -> Listing {
        function::list(&self.text, &self.sections[function], options, &mut Vec::new())
    }

    /// The LLVM IR at the head of a `.mir` file is what the code came from, and no part of it.
    fn declarations(&self, _: ListingOptions) -> Listing {
        Listing::of_declarations()
    }

    fn text(&self, function: Option<usize>) -> String {
        let range = function.map_or(0..self.text.len(), |index| self.sections[index].whole.clone());
        self.text[range].into()
    }
}
