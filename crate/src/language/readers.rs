//! The readers of the languages that are only drawn.
//!
//! In WebAssembly nothing refers to them, so that they can be a module of their own, which loads when
//! one is first used. A program that wants them in its own module calls `delegate_to(read_here)`.

use std::rc::Rc;
use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Span};
use crate::reader::Parsed;

type Read = fn(&str) -> Parsed;

/// Each under the title of its language.
const READERS: &[(&str, Read)] = &[
    (super::assembly::TITLE, super::assembly::read),
    (super::gimple::TITLE, super::gimple::read),
    (super::mlir::TITLE, super::mlir::read),
    (super::rust_mir::TITLE, super::rust_mir::read),
    (super::wasm::TITLE, super::wasm::read),
];

static DELEGATE: OnceLock<fn(&str, &str) -> Parsed> = OnceLock::new();

/// Has a function do the work of [`read_here`] from now on. Only the first call counts.
pub fn delegate_to(read: fn(&str, &str) -> Parsed) {
    DELEGATE.get_or_init(|| read);
}

pub(super) fn read(title: &str, text: &str) -> Parsed {
    match DELEGATE.get() {
        Some(read) => read(title, text),
        None if cfg!(target_family = "wasm") => unavailable(title),
        None => read_here(title, text),
    }
}

/// What a text gives whose reader is not at hand.
pub fn unavailable(title: &str) -> Parsed {
    let message = format!("this is {title}, whose reader is not loaded");
    let document = super::ssa::ModuleDocument::new(Default::default());
    (Rc::new(document), vec![Diagnostic::error(Span::default(), message)])
}

/// Reads a text in the language of this title.
pub fn read_here(title: &str, text: &str) -> Parsed {
    let (_, read) = READERS.iter().find(|(it, _)| *it == title).expect("it is a language");
    read(text)
}

/// Whether some bytes start as a WebAssembly binary does.
pub fn is_wasm(bytes: &[u8]) -> bool {
    bytes.starts_with(super::wasm::MAGIC)
}

/// The text of a WebAssembly binary. That of a damaged one has the functions before the damage, and
/// ends in a comment that its reader warns of. The warning and the error name the byte.
pub fn wasm_text(bytes: &[u8]) -> Result<String, String> {
    super::wasm::print_binary(bytes)
}
