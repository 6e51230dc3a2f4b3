//! The parts of an LLVM module as lines of a listing.

mod declarations;
mod positions;
mod symbols;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Printer;
use crate::ir::{Function, InstId, Merge, Metadata, Module, Name, Type};
use crate::language::printed::{Identity, Printed};
use crate::language::ssa::{Notation, Peer};
use crate::listing::{Listing, ListingOptions, Meaning, Position};

pub(crate) struct Lister<'m> {
    module: &'m Module,
    printer: Printer<'m>,
    options: ListingOptions,
    peer: Peer,
    /// By what they stand for, and how many more levels of definitions they hold.
    meanings: FxHashMap<(Identity, u8), Meaning>,
    positions: FxHashMap<Metadata, Option<Rc<Position>>>,
    files: FxHashMap<Metadata, Rc<str>>,
}

impl<'m> Lister<'m> {
    pub fn new(module: &'m Module, options: ListingOptions, peer: Peer) -> Lister<'m> {
        let printer = Printer::for_picture(module, options.debug_info);
        let (meanings, positions, files) = Default::default();
        Lister { module, printer, options, peer, meanings, positions, files }
    }
}

impl Notation for Lister<'_> {
    fn signature(&mut self, function: &Function) -> Printed {
        self.printer.signature(function);
        self.printer.take()
    }

    fn instruction(&mut self, function: &Function, id: InstId) -> Printed {
        self.printer.instruction(function, id);
        self.printer.take_line()
    }

    fn position(&mut self, function: &Function, id: InstId) -> Option<Rc<Position>> {
        self.resolve(function[id].location?)
    }

    fn source_text(&self, function: &Function, path: &str) -> Option<String> {
        self.embedded(function, path)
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
