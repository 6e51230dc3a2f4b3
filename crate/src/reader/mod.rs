//! What it takes to draw a language for which there are no passes.
//!
//! A [`Reader`] finds the functions of a text, and lists each with a [`Builder`]. [`read`] makes a
//! [`Document`] of that, and two documents can be [compared](crate::sources::Texts).

mod builder;
mod words;

use std::ops::Range;
use std::rc::Rc;

pub use builder::{Builder, Label};
pub(crate) use words::string_length;
pub use words::{Word, WordKind, lines, words};

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::listing::{Listing, ListingOptions, Naming};
use crate::sorting::Order;
use crate::timeline::{DefinedFunction, Document};

/// What could be read of a text, and what is wrong with it.
pub type Parsed = (Rc<dyn Document>, Vec<Diagnostic>);

/// A listing, and what is wrong with its part of the text.
pub type Listed = (Listing, Vec<Diagnostic>);

/// Reads one language. A value of it holds what is known of one text as a whole.
///
/// No method fails: what is wrong is said, and the rest is kept.
pub trait Reader: Sized + 'static {
    /// What a text lacks if it has no function, such as "a function that starts with 'fn'".
    const EXPECTED: &str;

    /// Looks through the whole text once.
    fn outline(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Self;

    /// The bytes of each function, in text order.
    fn places(&self) -> Vec<Range<usize>>;

    /// The function of this index. One without blocks is left out of the document.
    fn function(&self, text: &str, index: usize, options: ListingOptions) -> Listed;

    /// As [`Document::declarations`].
    fn declarations(&self, _text: &str, _options: ListingOptions) -> Listing {
        Listing::of_declarations()
    }

    /// How far the name of a function can be trusted in another text.
    fn naming(&self, _index: usize) -> Naming {
        Naming::Fixed
    }
}

/// Lists each function once, for its diagnostics, and keeps only the text.
pub fn read<R: Reader>(text: &str) -> Parsed {
    let (mut diagnostics, mut functions, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let reader = R::outline(text, &mut diagnostics);
    for (index, place) in reader.places().into_iter().enumerate() {
        let (listing, found) = reader.function(text, index, ListingOptions::default());
        add_diagnostics(&mut diagnostics, found);
        if !listing.blocks.is_empty() {
            indices.push(index);
            functions.push(DefinedFunction {
                name: listing.name,
                naming: reader.naming(index),
                span: Span::new(place.start, place.end),
                block_count: listing.blocks.len(),
                global: None,
            });
        }
    }
    let is_empty = functions.is_empty()
        && reader.declarations(text, ListingOptions::default()).lines.is_empty();
    if is_empty && !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.push(Diagnostic::error(Span::default(), format!("expected {}", R::EXPECTED)));
    }
    // An error decides whether the text is taken, so it is never the one that is dropped.
    diagnostics.order_by(|diagnostic| diagnostic.severity);
    diagnostics.truncate(limits::DIAGNOSTICS);
    diagnostics.order_by(|diagnostic| diagnostic.span.start);
    (Rc::new(TextDocument { text: text.into(), reader, functions, indices }), diagnostics)
}

/// A note is about the form of the whole text, and is given once.
fn add_diagnostics(all: &mut Vec<Diagnostic>, found: Vec<Diagnostic>) {
    for diagnostic in found {
        let mut earlier = all.iter().take(limits::DIAGNOSTICS);
        if !diagnostic.is_note() || earlier.all(|other| other.message != diagnostic.message) {
            all.push(diagnostic);
        }
    }
}

struct TextDocument<R> {
    text: String,
    reader: R,
    functions: Vec<DefinedFunction>,
    /// For each function, the index that the reader knows it by.
    indices: Vec<usize>,
}

impl<R: Reader> Document for TextDocument<R> {
    fn functions(&self) -> &[DefinedFunction] {
        &self.functions
    }

    fn listing(&self, function: usize, options: ListingOptions) -> Listing {
        self.reader.function(&self.text, self.indices[function], options).0
    }

    fn declarations(&self, options: ListingOptions) -> Listing {
        self.reader.declarations(&self.text, options)
    }

    fn text(&self, function: Option<usize>) -> String {
        let range = function.map_or(0..self.text.len(), |index| self.functions[index].span.range());
        self.text[range].into()
    }
}
