//! The parts of an LLVM module as lines of a listing.

mod declarations;
mod symbols;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Printer;
use crate::ir::{Function, InstId, Merge, Module, Name, Type};
use crate::language::printed::{Identity, Printed};
use crate::language::ssa::{Notation, Peer};
use crate::listing::{Listing, ListingOptions, Meaning};

pub(crate) struct Lister<'m> {
    module: &'m Module,
    printer: Printer<'m>,
    options: ListingOptions,
    peer: Peer,
    /// By what they stand for, and how many more levels of definitions they hold.
    meanings: FxHashMap<(Identity, u8), Meaning>,
}

impl<'m> Lister<'m> {
    pub fn new(module: &'m Module, options: ListingOptions, peer: Peer) -> Lister<'m> {
        let printer = Printer::for_picture(module, options.debug_info);
        Lister { module, printer, options, peer, meanings: FxHashMap::default() }
    }
}

impl Notation for Lister<'_> {
    fn signature(&mut self, function: &Function) -> Printed {
        self.printer.signature(function);
        self.printer.take()
    }

    fn instruction(&mut self, function: &Function, id: InstId) -> Printed {
        self.printer.instruction(function, id);
        self.printer.take()
    }

    fn merge(&mut self, _: &Function, _: &Merge) -> Option<Printed> {
        None
    }

    fn meaning(&mut self, identity: Identity) -> Meaning {
        self.meaning_within(identity, symbols::DEPTH)
    }

    fn printed_block_names(&self, function: &Function) -> Vec<Name> {
        Printer::printed_block_names(function)
    }

    fn type_text(&mut self, ty: Type) -> Rc<str> {
        self.printer.type_text(ty)
    }

    fn declarations(&mut self) -> Listing {
        declarations::list(self)
    }
}
