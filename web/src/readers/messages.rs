//! What the engine asks of the readers' module. Both are built together, so no message has a version.

use passlens::diagnostic::Diagnostic;
use passlens::listing::{ListingOptions, with_shared_symbols};
use passlens::timeline::DefinedFunction;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    /// The answer is an [`Opened`].
    Open {
        language: &'a str,
        text: &'a str,
    },
    /// Of a function, or else of the declarations. The answer is a listing.
    List {
        document: usize,
        function: Option<usize>,
        options: ListingOptions,
    },
    Print {
        document: usize,
        function: Option<usize>,
    },
    Close {
        document: usize,
    },
    /// The text of a WebAssembly binary, or what is wrong with it.
    Disassemble(&'a [u8]),
}

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub document: usize,
    pub functions: Vec<DefinedFunction>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    with_shared_symbols(|| postcard::to_allocvec(message)).expect("plain data can be written")
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    with_shared_symbols(|| postcard::from_bytes(bytes)).expect("both modules are of one build")
}
