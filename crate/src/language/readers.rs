//! The readers of the languages that are only drawn.
//!
//! In WebAssembly nothing refers to them, so that they can be a module of their own, which loads when
//! one is first used.

use crate::reader::Parsed;

/// Each under the title of its language.
const READERS: &[(&str, fn(&str) -> Parsed)] = &[
    // assembly

    // gimple

    // mlir

    // rust_mir

    // wasm
];

/// Reads a text in the language of this title.
pub fn read(title: &str, text: &str) -> Parsed {
    let (_, read) = READERS.iter().find(|(it, _)| *it == title).expect("it is a language");
    read(text)
}
