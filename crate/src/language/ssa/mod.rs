//! Listings of the optimiser's IR, which LLVM IR and SPIR-V are both read into.

mod anchors;
mod call_graph;
mod declarations;
mod document;
mod function;

use std::rc::Rc;

pub(crate) use call_graph::call_graph;
pub(super) use declarations::Declarations;
pub(crate) use document::ModuleDocument;
pub(super) use document::is_literal;
pub(crate) use function::function_listing;

use super::printed::{Identity, Printed};
use super::{llvm, spirv};
use crate::ir::{Dialect, Function, InstId, Merge, Module, Name, Type};
use crate::listing::{Listing, ListingOptions, Meaning, Position};

/// How a dialect writes the parts of a module, each on one line.
pub(crate) trait Notation {
    fn signature(&mut self, function: &Function) -> Printed;

    fn instruction(&mut self, function: &Function, id: InstId) -> Printed;

    /// It is asked of every instruction in turn, debug records too.
    fn position(&mut self, function: &Function, id: InstId) -> Option<Rc<Position>>;

    /// The source code that the module embeds of one of a function's files.
    fn source_text(&self, function: &Function, path: &str) -> Option<String>;

    /// `None` in a dialect that does not write merges.
    fn merge(&mut self, function: &Function, merge: &Merge) -> Option<Printed>;

    /// What a token that is not local to a function is compared by.
    fn meaning(&mut self, identity: Identity) -> Meaning;

    /// The name that each block has in printed text, in layout order.
    fn printed_block_names(&self, function: &Function) -> Vec<Name>;

    fn type_text(&mut self, ty: Type) -> Rc<str>;

    fn declarations(&mut self) -> Listing;
}

/// What the listings of a module are to be compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Peer {
    /// Another version of the same run, in which every id means the same.
    SameRun,
    OtherText,
}

pub(crate) fn notation(
    module: &Module,
    options: ListingOptions,
    peer: Peer,
) -> Box<dyn Notation + '_> {
    match module.flavour().dialect {
        Dialect::Llvm => Box::new(llvm::Lister::new(module, options, peer)),
        Dialect::Spirv => Box::new(spirv::Lister::new(module)),
    }
}
