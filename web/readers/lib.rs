//! The readers of the languages that are only drawn. They are a module of their own, which loads when
//! the engine first meets such a text.

#[path = "../src/readers/messages.rs"]
mod messages;

use std::cell::RefCell;
use std::rc::Rc;

use messages::{Opened, Request, decode, encode};
use passlens::readers;
use passlens::timeline::Document;
use slab::Slab;
use wasm_bindgen::prelude::*;

thread_local! {
    static DOCUMENTS: RefCell<Slab<Rc<dyn Document>>> = const { RefCell::new(Slab::new()) };
}

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    console_error_panic_hook::set_once();
    DOCUMENTS.with_borrow_mut(|documents| match decode(request) {
        Request::Open { language, text } => {
            let (document, diagnostics) = readers::read_here(language, text);
            let functions = document.functions().to_vec();
            encode(&Opened { document: documents.insert(document), functions, diagnostics })
        }
        Request::List { document, function, options } => encode(&match function {
            Some(function) => documents[document].listing(function, options),
            None => documents[document].declarations(options),
        }),
        Request::Print { document, function } => encode(&documents[document].text(function)),
        Request::Close { document } => {
            documents.remove(document);
            Vec::new()
        }
        Request::Disassemble(binary) => encode(&readers::wasm_text(binary)),
    })
}
