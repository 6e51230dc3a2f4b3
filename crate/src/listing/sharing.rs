//! Sends each symbol once. Definitions name other symbols, so copies could double at every level.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Symbol;

#[derive(Serialize, Deserialize)]
enum Sent<S> {
    Whole(S),
    /// By its place among those that were sent whole, each counted where it ends.
    Again(usize),
}

#[derive(Default)]
struct Seen {
    written: FxHashMap<*const Symbol, usize>,
    read: Vec<Rc<Symbol>>,
}

thread_local! {
    // serde hands no state from one field to the next.
    static SEEN: RefCell<Option<Seen>> = const { RefCell::new(None) };
}

/// Symbols that are shared stay so in the one message that `convert` writes or reads.
pub fn with_shared_symbols<T>(convert: impl FnOnce() -> T) -> T {
    SEEN.set(Some(Seen::default()));
    let converted = convert();
    SEEN.set(None);
    converted
}

pub(super) fn serialize<S: Serializer>(symbol: &Rc<Symbol>, to: S) -> Result<S::Ok, S::Error> {
    let address = Rc::as_ptr(symbol);
    if let Some(index) = SEEN.with_borrow(|seen| seen.as_ref()?.written.get(&address).copied()) {
        return Sent::<&Symbol>::Again(index).serialize(to);
    }
    let written = Sent::Whole(&**symbol).serialize(to);
    SEEN.with_borrow_mut(|seen| {
        seen.as_mut().map(|it| it.written.insert(address, it.written.len()))
    });
    written
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rc<Symbol>, D::Error> {
    match Sent::<Symbol>::deserialize(from)? {
        Sent::Whole(symbol) => {
            let symbol = Rc::new(symbol);
            SEEN.with_borrow_mut(|seen| seen.as_mut().map(|it| it.read.push(symbol.clone())));
            Ok(symbol)
        }
        Sent::Again(index) => SEEN
            .with_borrow(|seen| seen.as_ref()?.read.get(index).cloned())
            .ok_or_else(|| D::Error::custom("a symbol is named before it is sent")),
    }
}
