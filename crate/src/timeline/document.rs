//! One text, as a language's reader gives it.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::ir::{GlobalId, Module};
use crate::listing::{Listing, ListingOptions, Naming};

/// What a text holds. Listings are made when asked for, since those of a large module would not fit
/// in memory together.
pub trait Document {
    /// Those with a body, in text order.
    fn functions(&self) -> &[DefinedFunction];

    /// The function of this index.
    fn listing(&self, function: usize, options: ListingOptions) -> Listing;

    /// What stands outside the functions. Each line defines one value, which is what it declares.
    fn declarations(&self, options: ListingOptions) -> Listing;

    /// The function of this index or, without one, all of the text.
    fn text(&self, function: Option<usize>) -> String;

    /// `None` in a language for which we have no passes and no interpreter.
    fn module(&self) -> Option<&Rc<Module>> {
        None
    }
}

/// A function with a body.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DefinedFunction {
    /// Without sigil or quotes.
    pub name: String,
    /// How far that name can be trusted in another text.
    pub naming: Naming,
    /// From its name to its last line.
    pub span: Span,
    /// How many blocks it has.
    pub block_count: usize,
    /// Its id in the document's module, if there is one.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub global: Option<GlobalId>,
}
