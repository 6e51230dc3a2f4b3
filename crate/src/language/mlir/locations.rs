//! The source position that a `loc(...)` gives.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token};
use crate::limits;
use crate::listing::Position;

/// Those that have an alias, by its name.
pub(super) type Locations = FxHashMap<String, Option<Rc<Position>>>;

/// What a location says.
pub(super) struct Location {
    pub position: Option<Rc<Position>>,
    /// How many tokens it has.
    pub length: usize,
    /// It names an alias that the text lacks.
    pub is_unresolved: bool,
}

struct Reader<'a> {
    rest: &'a [Token<'a>],
    aliases: &'a Locations,
    is_unresolved: bool,
}

/// The location that some tokens start with, if they do.
pub(super) fn read(tokens: &[Token], aliases: &Locations) -> Option<Location> {
    let length = match tokens {
        [word, open, ..] if word.is("loc") && open.is("(") => {
            1 + bracketed(&tokens[1..], ["(", ")"])
        }
        [alias, ..] if alias.kind == Kind::Attribute && aliases.contains_key(alias.text) => 1,
        _ => return None,
    };
    let rest = if length == 1 { &tokens[..1] } else { &tokens[2..length] };
    let mut reader = Reader { rest, aliases, is_unresolved: false };
    let position = reader.position(0);
    Some(Location { position, length, is_unresolved: reader.is_unresolved })
}

impl<'a> Reader<'a> {
    fn position(&mut self, depth: usize) -> Option<Rc<Position>> {
        let first = self.rest.split_off_first().filter(|_| depth < limits::NESTING_DEPTH)?;
        match first.kind {
            Kind::Attribute => {
                let known = self.aliases.get(first.text);
                self.is_unresolved |= known.is_none();
                known?.clone()
            }
            Kind::String if self.take(":") => self.place_in(first.bare()),
            // A name, with the location of what is so named.
            Kind::String if self.take("(") => {
                let named = self.position(depth + 1);
                self.take(")");
                named
            }
            Kind::Name if first.is("callsite") && self.take("(") => {
                let callee = self.position(depth + 1);
                let caller = if self.take("at") { self.position(depth + 1) } else { None };
                self.take(")");
                inlined(callee, caller)
            }
            Kind::Name if first.is("fused") => self.first_of_fused(depth),
            _ => None,
        }
    }

    /// `3:7`, `3` or `3:7 to 4:1`.
    fn place_in(&mut self, file: &str) -> Option<Rc<Position>> {
        let line = self.number();
        let column = if self.take(":") { self.number() } else { 0 };
        if self.take("to") {
            self.number();
            self.take(":");
            self.number();
        }
        Position::linked(vec![(file.replace("\\\\", "\\").into(), line, column)])
    }

    fn first_of_fused(&mut self, depth: usize) -> Option<Rc<Position>> {
        if self.rest.first()?.is("<") {
            self.rest = &self.rest[bracketed(self.rest, ["<", ">"])..];
        }
        let mut first = None;
        while self.take("[") || self.take(",") {
            first = first.or(self.position(depth + 1));
        }
        self.take("]");
        first
    }

    fn take(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|next| next.is(text)) && self.rest.split_off_first().is_some()
    }

    fn number(&mut self) -> u32 {
        let number = self.rest.first().filter(|next| next.kind == Kind::Number);
        self.rest = &self.rest[usize::from(number.is_some())..];
        number.and_then(|number| number.text.parse().ok()).unwrap_or(0)
    }
}

fn inlined(callee: Option<Rc<Position>>, caller: Option<Rc<Position>>) -> Option<Rc<Position>> {
    let depth = caller.as_ref().map_or(0, |caller| caller.chain().count());
    let inner = callee.iter().flat_map(|callee| callee.chain());
    let inner: Vec<&Position> = inner.take(Position::DEEPEST.saturating_sub(depth)).collect();
    inner
        .into_iter()
        .rfold(caller, |inlined_at, place| Some(Rc::new(Position { inlined_at, ..place.clone() })))
}

/// How many tokens there are up to the bracket that closes the first, or else in all.
fn bracketed(tokens: &[Token], [open, close]: [&str; 2]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is(open)) - i32::from(token.is(close));
        depth == 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}
