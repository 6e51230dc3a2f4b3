//! The numbers by which the tokens of two listings are compared.
//!
//! The names of types, metadata, attribute groups and literals drift from one text to the next, so a
//! symbol counts by its definition. What only one of the texts defines counts by its name.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::digest::{mix, of_text};
use crate::listing::{Listing, Meaning, Naming, Renames, Side, Symbol, Text, Token, TokenKind};

pub(super) struct Keys<'a> {
    listings: [&'a Listing; 2],
    renames: &'a Renames,
    /// The names of the symbols that either side leaves undefined.
    undefined: FxHashSet<u64>,
    known: [FxHashMap<*const Symbol, Known>; 2],
}

#[derive(Clone)]
struct Known {
    key: u64,
    /// Its own instance, and those of the symbols that its definition leads to.
    instances: Rc<[u64]>,
}

impl<'a> Keys<'a> {
    pub fn new(listings: [&'a Listing; 2], renames: &'a Renames) -> Keys<'a> {
        let mut keys =
            Keys { listings, renames, undefined: FxHashSet::default(), known: Default::default() };
        for side in Side::BOTH {
            let lines = listings[side].lines.iter().map(|line| &line.text);
            keys.find_undefined(side, lines.chain([&listings[side].signature]).collect());
        }
        keys
    }

    /// Every block has the same key, and so has every value whose name is not its identity.
    pub fn token(&mut self, side: Side, text: &Text, token: &Token) -> u64 {
        match &token.meaning {
            Meaning::Spelling => of_text(text.spelling(token)),
            Meaning::Digest(digest) => *digest,
            Meaning::Defines(value) | Meaning::Uses(value) => {
                let value = &self.listings[side].values[*value];
                if value.naming == Naming::Fixed { of_text(&value.name) } else { 1 }
            }
            Meaning::Block(_) => 2,
            Meaning::Symbol(symbol) => self.known(side, symbol).key,
        }
    }

    /// Of all that has a say in matching.
    pub fn text(&mut self, side: Side, text: &Text) -> u64 {
        matched_tokens(text).fold(1, |sum, token| mix(sum, self.token(side, text, token)))
    }

    /// The instances that a token leads to, each once.
    pub fn instances(&mut self, side: Side, token: &Token) -> Option<Rc<[u64]>> {
        let Meaning::Symbol(symbol) = &token.meaning else { return None };
        let instances = &self.known(side, symbol).instances;
        (!instances.is_empty()).then(|| instances.clone())
    }

    /// What a symbol stands for, if that is what it is compared by.
    pub fn definition<'s>(&self, side: Side, symbol: &'s Symbol) -> Option<&'s Text> {
        let text = symbol.definition.text()?;
        (!self.undefined.contains(&self.name(side, symbol))).then_some(text)
    }

    /// Readers bound the depth of definitions.
    fn known(&mut self, side: Side, symbol: &Rc<Symbol>) -> &Known {
        let address = Rc::as_ptr(symbol);
        if !self.known[side].contains_key(&address) {
            let known = match self.definition(side, symbol) {
                Some(text) => self.defined(side, text, symbol.instance),
                None => Known { key: self.name(side, symbol), instances: Rc::default() },
            };
            self.known[side].insert(address, known);
        }
        &self.known[side][&address]
    }

    fn defined(&mut self, side: Side, text: &Text, instance: Option<u64>) -> Known {
        let (mut key, mut instances) = (3, Vec::from_iter(instance));
        let mut seen = FxHashSet::from_iter(instance);
        for token in &text.tokens {
            key = mix(key, self.token(side, text, token));
            if let Some(inner) = self.instances(side, token) {
                instances.extend(inner.iter().filter(|instance| seen.insert(**instance)));
            }
        }
        Known { key, instances: instances.into() }
    }

    fn name(&self, side: Side, symbol: &Symbol) -> u64 {
        match side {
            Side::Before => symbol.name,
            Side::After => self.renames.get(&symbol.name).copied().unwrap_or(symbol.name),
        }
    }

    fn find_undefined(&mut self, side: Side, mut texts: Vec<&Text>) {
        let mut seen = FxHashSet::default();
        while let Some(text) = texts.pop() {
            for token in &text.tokens {
                if let Meaning::Symbol(symbol) = &token.meaning
                    && seen.insert(Rc::as_ptr(symbol))
                {
                    match symbol.definition.text() {
                        Some(definition) => texts.push(definition),
                        None => _ = self.undefined.insert(self.name(side, symbol)),
                    }
                }
            }
        }
    }
}

pub(super) fn matched_tokens(text: &Text) -> impl Iterator<Item = &Token> {
    let has_say = |token: &&Token| !matches!(token.kind, TokenKind::Location | TokenKind::Comment);
    text.tokens.iter().filter(has_say)
}
