//! Documents that live in the readers' module, which JavaScript passes messages to.

mod messages;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use messages::{Opened, Request, decode, encode};
use passlens::listing::{Listing, ListingOptions};
use passlens::reader::Parsed;
use passlens::readers;
use passlens::timeline::{DefinedFunction, Document};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

thread_local! {
    static ANSWER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// `answer` stands for the function of that name in the readers' module. It gives `undefined` while
/// that is not loaded, and what it throws is thrown on.
#[wasm_bindgen(js_name = connectReaders)]
pub fn connect_readers(
    #[wasm_bindgen(unchecked_param_type = "(request: Uint8Array) => Uint8Array | undefined")]
    answer: Function,
) {
    ANSWER.set(Some(answer));
    readers::delegate_to(open);
}

pub(crate) fn wasm_text(binary: &[u8]) -> Result<String, String> {
    let unavailable = || Err("the reader of WebAssembly is not loaded".into());
    ask(&Request::Disassemble(binary)).unwrap_or_else(unavailable)
}

fn open(language: &str, text: &str) -> Parsed {
    match ask(&Request::Open { language, text }) {
        Some(Opened { document, functions, diagnostics }) => {
            (Rc::new(Remote { document, functions }), diagnostics)
        }
        None => readers::unavailable(language),
    }
}

fn ask<T: DeserializeOwned>(request: &Request) -> Option<T> {
    let answer = ANSWER.with_borrow(Clone::clone)?;
    let reply = answer.call1(&JsValue::NULL, &Uint8Array::from(&*encode(request)));
    let reply = reply.unwrap_or_else(|error| wasm_bindgen::throw_val(error));
    Some(decode(&reply.dyn_into::<Uint8Array>().ok()?.to_vec()))
}

struct Remote {
    document: usize,
    functions: Vec<DefinedFunction>,
}

impl Remote {
    fn list(&self, function: Option<usize>, options: ListingOptions) -> Listing {
        ask(&Request::List { document: self.document, function, options }).expect("it is open")
    }
}

impl Document for Remote {
    fn functions(&self) -> &[DefinedFunction] {
        &self.functions
    }

    fn listing(&self, function: usize, options: ListingOptions) -> Listing {
        self.list(Some(function), options)
    }

    fn declarations(&self, options: ListingOptions) -> Listing {
        self.list(None, options)
    }

    fn text(&self, function: Option<usize>) -> String {
        ask(&Request::Print { document: self.document, function }).expect("it is open")
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        ask::<()>(&Request::Close { document: self.document });
    }
}
