//! One text or binary that has been read.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Error, Result};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::ir::{GlobalId, Module};
use crate::language::{LANGUAGES, Language, ReadText, read_text};
use crate::listing::{Anchor, ListingOptions, Part};
use crate::names::is_called;
use crate::spirv;
use crate::timeline::Document;

/// What could be read of a text, and what there is to say about it. A clone shares all of that.
#[derive(Clone)]
pub struct Input {
    document: Rc<dyn Document>,
    diagnostics: Rc<[Diagnostic]>,
    language: &'static Language,
}

/// Which faults an input may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    /// None, and nothing that is repaired with a warning.
    Strict,
    /// No error.
    Valid,
    /// No error but those that a picture marks on their blocks.
    Drawable,
}

/// What stands at a place in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The name of the function around it.
    pub function: String,
    /// The line or block there, if there is one.
    pub anchor: Option<Anchor>,
}

impl Input {
    /// Of a text in any language that Passlens draws.
    pub fn read(text: &str) -> Input {
        read_text(text).into()
    }

    /// Of a text that our passes are to run on. Any other language gets an error that says so.
    pub fn read_for_passes(text: &str) -> Input {
        read_text(text).for_passes().into()
    }

    /// Whether a file of this name holds IR.
    pub fn is_file_name(name: &str) -> bool {
        let Some((_, end)) = name.rsplit_once('.') else { return false };
        matches!(end, "spv" | "wasm") || LANGUAGES.iter().any(|language| language.extension == end)
    }

    /// Of a SPIR-V binary. Spans are byte offsets, and each message names its word.
    pub fn read_binary(bytes: &[u8]) -> Input {
        ReadText::of_module(spirv::read_binary(bytes)).into()
    }

    /// In text order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// As people write it, such as "LLVM IR".
    pub fn language(&self) -> &'static str {
        self.language.title
    }

    /// Its language, if we have no passes, no interpreter and no verdicts for that.
    pub fn only_drawn(&self) -> Option<&'static str> {
        self.language.only_drawn()
    }

    /// `None` in a language for which we have no passes.
    pub fn module(&self) -> Option<&Module> {
        self.document.module().map(|module| &**module)
    }

    /// The messages that go with accepting the input, or else the errors for which it is refused.
    pub fn judge(
        &self,
        tolerance: Tolerance,
    ) -> std::result::Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let mut diagnostics = self.diagnostics.to_vec();
        for diagnostic in &mut diagnostics {
            if tolerance == Tolerance::Strict && diagnostic.severity == Severity::Warning {
                diagnostic.severity = Severity::Error;
                // What follows the semicolon is the repair, which is not made.
                diagnostic.message.truncate(diagnostic.message.find("; ").unwrap_or(usize::MAX));
            }
        }
        if !diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(diagnostics);
        }
        let marked =
            if tolerance == Tolerance::Drawable { self.faults() } else { FxHashSet::default() };
        let is_marked = |error: &Diagnostic| marked.contains(&error.message);
        if diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).all(is_marked) {
            return Ok(diagnostics);
        }
        diagnostics.retain(Diagnostic::is_error);
        Err(diagnostics)
    }

    /// The first error for which the input is refused, if it is.
    pub fn refusal(&self, tolerance: Tolerance) -> Option<Diagnostic> {
        self.judge(tolerance).err()?.into_iter().next()
    }

    /// The function with a body that is so called.
    pub fn find_function(&self, name: &str) -> Result<GlobalId> {
        let functions = || self.document.functions().iter();
        let exact = functions().find(|function| function.name == name);
        let found = exact.or_else(|| functions().find(|function| is_called(&function.name, name)));
        found.ok_or_else(|| Error::NoSuchFunction(name.into()))?.global.ok_or(Error::NoModule)
    }

    /// Where the text starts a function.
    pub fn definition(&self, name: &str) -> Option<Span> {
        Some(self.module()?.global(self.find_function(name).ok()?)?.header().span)
    }

    /// What stands within some bytes of the text, as a run of our passes calls it.
    pub fn locate(&self, bytes: Range<usize>) -> Option<Location> {
        let (function, part) = self.find(bytes)?;
        let function = self.document.functions()[function].name.clone();
        Some(Location { function, anchor: part.map(|(_, anchor)| anchor) })
    }

    /// The index of the function around some bytes, and the line or label that they touch.
    pub(super) fn find(&self, bytes: Range<usize>) -> Option<(usize, Option<(Part, Anchor)>)> {
        let touches = |span: Span| span.range().start < bytes.end && bytes.start < span.range().end;
        let function =
            self.document.functions().iter().position(|function| touches(function.span))?;
        let listing = self.document.listing(function, ListingOptions::default());
        let part = listing.parts().find(|part| listing.span(*part).is_some_and(touches));
        Some((function, part.map(|part| (part, listing.anchor(part)))))
    }

    pub(super) fn document(&self) -> Rc<dyn Document> {
        self.document.clone()
    }

    fn faults(&self) -> FxHashSet<String> {
        let functions = 0..self.document.functions().len();
        let listings =
            functions.map(|function| self.document.listing(function, Default::default()));
        listings.flat_map(|listing| listing.blocks).flat_map(|block| block.faults).collect()
    }
}

impl From<ReadText> for Input {
    fn from(ReadText { language, document, diagnostics }: ReadText) -> Input {
        Input { document, diagnostics: diagnostics.into(), language }
    }
}
