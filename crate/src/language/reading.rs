//! From text as it is pasted to a document, or to a verified module.

use std::rc::Rc;

use super::ssa::ModuleDocument;
use super::{Language, foreign, surroundings};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::ir::Module;
use crate::sorting::Order;
use crate::timeline::Document;
use crate::{analysis, limits};

/// What could be read, and what there is to say about the text.
#[derive(Clone)]
#[non_exhaustive]
pub struct Reading {
    /// Without the parts that could not be read.
    pub module: Module,
    /// In text order.
    pub diagnostics: Vec<Diagnostic>,
}

/// The same for a text in any language.
pub(crate) struct ReadText {
    pub language: &'static Language,
    pub document: Rc<dyn Document>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and verifies IR. It never fails: a module with errors can still be drawn, and passes skip
/// the functions that have them.
pub fn read(text: &str) -> Reading {
    let ReadText { document, diagnostics, .. } = read_text(text).for_passes();
    let module = document.module().map(|module| Module::clone(module)).unwrap_or_default();
    Reading { module, diagnostics }
}

/// Tells the language from the content.
pub(crate) fn read_text(text: &str) -> ReadText {
    if let Some(limit) = passed_limit(text) {
        return ReadText::refused(format!("the text is larger than the limit of {limit}"));
    }
    // Where no line ends in a line feed, a carriage return is no part of a string.
    if !text.contains('\n') && text.contains('\r') {
        return read_text(&text.replace('\r', "\n"));
    }
    if foreign::is_log(text) {
        return ReadText::refused(foreign::LOG_ADVICE);
    }
    let (code, notes) = surroundings::blanked(text);
    let mut read = ReadText::of(&code);
    // A shader's source stands in a string, where a fence or a prompt is only text.
    let is_sound_as_it_is = !notes.is_empty()
        && super::spirv::is_assembly(text)
        && super::spirv::Assembly::parse(text).is_ok();
    if is_sound_as_it_is {
        read = ReadText::of(text);
    } else {
        read = read.without_chatter(&code);
        read.diagnostics.extend(notes);
    }
    surroundings::explain_colours(&code, read.language.dialect.is_none(), &mut read.diagnostics);
    // These are told by their first words, and their readers say best what they cannot draw.
    let is_certain = [super::assembly::TITLE, super::wasm::TITLE].contains(&read.language.title);
    if read.error_count() > 0
        && !is_certain
        && let Some(advice) = foreign::advice(text, read.document.functions().is_empty())
    {
        return ReadText::refused(advice);
    }
    if let Some(lost) = surroundings::lost_bytes(&code, read.language.lost_bytes) {
        // A string that lost a byte has the wrong length too, which is not the cause.
        let line_start =
            code[..lost.span.range().start].rfind('\n').map_or(0, |newline| newline + 1);
        let before = line_start..lost.span.range().start;
        if lost.severity == Severity::Error {
            read.diagnostics.retain(|diagnostic| !before.contains(&diagnostic.span.range().start));
        }
        read.diagnostics.push(lost);
    }
    read.diagnostics.order_by(|diagnostic| diagnostic.span.start);
    read
}

pub(super) fn verified(text: &str, read: (Module, Vec<Diagnostic>)) -> super::Parsed {
    let Reading { module, diagnostics } = Reading::verified(read.0, read.1);
    let mut document = ModuleDocument::new(module);
    document.commented = super::comments::positions(text);
    (Rc::new(document), diagnostics)
}

fn passed_limit(text: &str) -> Option<String> {
    if text.len() > limits::INPUT_BYTES {
        return Some(format!("{} MiB", limits::INPUT_BYTES >> 20));
    }
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    (lines > limits::INPUT_LINES).then(|| format!("{} lines", limits::INPUT_LINES))
}

impl ReadText {
    fn of(code: &str) -> ReadText {
        let language = Language::of_text(code);
        let (document, diagnostics) = (language.read)(code);
        ReadText { language, document, diagnostics }
    }

    pub fn of_module(Reading { module, diagnostics }: Reading) -> ReadText {
        let language = Language::of(&module);
        ReadText { language, document: Rc::new(ModuleDocument::new(module)), diagnostics }
    }

    fn refused(message: impl Into<String>) -> ReadText {
        let diagnostics = vec![Diagnostic::error(Span::default(), message)];
        ReadText::of_module(Reading { module: Module::default(), diagnostics })
    }

    /// Refuses a language that is only drawn.
    pub fn for_passes(self) -> ReadText {
        if self.language.dialect.is_some() {
            return self;
        }
        let message = format!(
            "this is {}, on which our passes do not run; compare two versions of it, or open the \
             log of its compiler",
            self.language.title
        );
        ReadText { language: self.language, ..ReadText::refused(message) }
    }

    /// Reads a text with errors again without the lines that are no code, if that helps.
    fn without_chatter(self, code: &str) -> ReadText {
        if self.error_count() == 0 {
            return self;
        }
        let lines = (self.language.chatter)(code);
        let Some((code, note)) = surroundings::without_chatter(code, lines) else { return self };
        let mut again = ReadText::of(&code);
        if again.error_count() >= self.error_count() || again.document.functions().is_empty() {
            return self;
        }
        again.diagnostics.push(note);
        again
    }

    fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }
}

impl Reading {
    pub(crate) fn verified(mut module: Module, mut diagnostics: Vec<Diagnostic>) -> Reading {
        analysis::mark_faults(&mut module, &mut diagnostics, super::type_text);
        diagnostics.order_by(|diagnostic| diagnostic.span.start);
        Reading { module, diagnostics }
    }

    /// The first in the text.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    /// The module, unless the text has an error.
    pub fn into_result(self) -> Result<Module, Diagnostic> {
        self.first_error().cloned().map_or(Ok(self.module), Err)
    }
}
