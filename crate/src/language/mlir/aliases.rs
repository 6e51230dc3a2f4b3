//! Types and attributes, and the aliases that stand for them.
//!
//! A module prints `#map` where a function alone prints `affine_map<...>`. So all that could have an
//! alias is one token, which is compared by what is inside it.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::dialects;
use super::lexer::{Kind, Token};
use super::locations::{self, Locations};
use crate::digest::{mix, of_text};
use crate::limits;
use crate::listing::{Definition, Meaning, Symbol, Text, TokenKind};

/// Each level repeats the text of those inside it, so deeper ones are left as plain tokens.
const DEEPEST_GROUP: usize = 24;

#[derive(Default)]
pub(super) struct Aliases {
    known: FxHashMap<String, Alias>,
    pub locations: Locations,
}

struct Alias {
    meaning: Meaning,
    /// Of the definitions within definitions.
    depth: usize,
    digest: u64,
}

/// Turns the tokens of one operation that are neither values nor blocks into those of a listing.
pub(super) struct Speller<'a> {
    aliases: &'a Aliases,
    tokens: &'a [Token<'a>],
    /// For each `<` with only types and attributes up to its `>`, the index of that.
    closers: Vec<Option<usize>>,
    /// Of the deepest definition so far.
    depth: usize,
}

impl Aliases {
    /// An alias can name only those that come before it.
    pub fn define(&mut self, name: &str, tokens: &[Token]) {
        if let Some(location) = locations::read(tokens, &self.locations) {
            self.locations.insert(name.into(), location.position);
            return;
        }
        let (mut speller, mut text) = (Speller::new(self, tokens), Text::default());
        speller.push_all(0..tokens.len(), &mut text, 0);
        let digest = tokens.iter().fold(0, |sum, token| {
            mix(sum, self.known.get(token.text).map_or_else(|| of_text(token.text), |it| it.digest))
        });
        let (meaning, depth) = match &text.tokens[..] {
            _ if speller.depth >= limits::NESTING_DEPTH => (Meaning::Digest(digest), 0),
            [only] if matches!(only.meaning, Meaning::Symbol(_)) => {
                (only.meaning.clone(), speller.depth)
            }
            _ => (Meaning::defined(name, Definition::Inline(text)), speller.depth + 1),
        };
        self.known.insert(name.into(), Alias { meaning, depth, digest });
    }
}

impl<'a> Speller<'a> {
    pub fn new(aliases: &'a Aliases, tokens: &'a [Token<'a>]) -> Speller<'a> {
        Speller { aliases, tokens, closers: closers(tokens), depth: 0 }
    }

    /// Adds the token of this index, with its `<...>`. Gives the index of the next.
    pub fn push(&mut self, at: usize, text: &mut Text) -> usize {
        self.push_nested(at, text, 0)
    }

    fn push_all(&mut self, Range { mut start, end }: Range<usize>, text: &mut Text, level: usize) {
        while start < end {
            start = self.push_nested(start, text, level);
        }
    }

    fn push_nested(&mut self, at: usize, text: &mut Text, level: usize) -> usize {
        let (token, rest) = (self.tokens[at], &self.tokens[at..]);
        if let Some(location) = locations::read(rest, &self.aliases.locations) {
            let spelling = if location.length == 1 { token.text } else { "loc(…)" };
            push(text, Token { text: spelling, ..token }, TokenKind::Location, Meaning::ANY);
            return at + location.length;
        }
        if let [word, open, number, close, ..] = rest
            && [word.text, open.text, close.text] == ["distinct", "[", "]"]
        {
            let spelling = format!("distinct[{}]", number.text);
            push(text, Token { text: &spelling, ..token }, TokenKind::Metadata, distinct(number));
            return at + 4;
        }
        if let (Some(close), [.., parameter, equals]) = (self.closers[at], &self.tokens[..at])
            && equals.is("=")
            && (1..DEEPEST_GROUP).contains(&level)
            && let Some(name) = dialects::implied_attribute(parameter.text)
        {
            let head = Token { kind: Kind::Attribute, text: &name, ..token };
            return self.push_group(head, at..close + 1, text, level);
        }
        let has_sigil = matches!(token.kind, Kind::Attribute | Kind::Type);
        let close = self.closers.get(at + 1).copied().flatten().filter(|_| {
            (has_sigil || token.kind == Kind::Name) && !self.tokens[at + 1].follows_space
        });
        let alias = if has_sigil { self.aliases.known.get(token.text) } else { None };
        let meaning = match (close, alias) {
            (None, Some(alias)) => {
                self.depth = self.depth.max(level + alias.depth);
                alias.meaning.clone()
            }
            (None, None) if has_sigil && !token.is_qualified() => Meaning::named(token.text),
            _ if (close.is_some() || has_sigil) && level < DEEPEST_GROUP => {
                return self.push_group(token, at + 1..close.unwrap_or(at) + 1, text, level);
            }
            _ => plain_meaning(token),
        };
        push(text, token, role(token), meaning);
        at + 1
    }

    /// `body` is the `<...>` after the head, which may have none.
    fn push_group(
        &mut self,
        head: Token,
        body: Range<usize>,
        text: &mut Text,
        level: usize,
    ) -> usize {
        let mut inner = Text::default();
        inner.push(role(head), Meaning::Spelling, head.text);
        if !body.is_empty() {
            inner.push(TokenKind::Punctuation, Meaning::Spelling, "<");
            self.push_all(body.start + 1..body.end, &mut inner, level + 1);
        }
        self.depth = self.depth.max(level + 1);
        let spelling = inner.string.clone();
        let meaning = Meaning::defined(&spelling, Definition::Inline(inner));
        push(text, Token { text: &spelling, ..head }, role(head), meaning);
        body.end
    }
}

/// Adds a token with the space that it had, but for that just inside brackets.
pub(super) fn push(text: &mut Text, token: Token, kind: TokenKind, meaning: Meaning) {
    let is_inside = text.string.ends_with(['(', '[']) || matches!(token.text, ")" | "]" | ",");
    if token.follows_space && !is_inside && !text.string.is_empty() {
        text.string.push(' ');
    }
    text.push(kind, meaning, token.text);
}

/// The number of a distinct attribute only tells it from the others in one text.
fn distinct(number: &Token) -> Meaning {
    let (definition, instance) = (Definition::Implied(Text::default()), of_text(number.text));
    Meaning::Symbol(Rc::new(Symbol { name: 0, definition, instance: Some(instance) }))
}

fn plain_meaning(token: Token) -> Meaning {
    match token.kind {
        Kind::Symbol => Meaning::named(token.bare()),
        // `1.0` is printed as `1.000000e+00`.
        Kind::Number if token.text.contains('.') => token
            .text
            .parse()
            .map_or(Meaning::Spelling, |it: f64| Meaning::Digest(mix(1, it.to_bits()))),
        _ => Meaning::Spelling,
    }
}

fn role(token: Token) -> TokenKind {
    match token.kind {
        Kind::Name if is_builtin_type(token.text) => TokenKind::Type,
        Kind::Name if matches!(token.text, "true" | "false" | "dense") => TokenKind::Literal,
        Kind::Name => TokenKind::Keyword,
        Kind::Value => TokenKind::Local,
        Kind::Block => TokenKind::Label,
        Kind::Symbol => TokenKind::Global,
        Kind::Attribute | Kind::Resources => TokenKind::Metadata,
        Kind::Type => TokenKind::Type,
        Kind::Number => TokenKind::Literal,
        Kind::String => TokenKind::String,
        Kind::Sign | Kind::Region | Kind::End => TokenKind::Punctuation,
    }
}

fn is_builtin_type(name: &str) -> bool {
    let has_width = |prefix: &&str| {
        name.strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
    };
    matches!(name, "index" | "tensor" | "memref" | "vector" | "complex" | "tuple")
        || ["i", "si", "ui", "f", "bf", "tf"].iter().any(has_width)
}

fn closers(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut closers, mut open) = (vec![None; tokens.len()], Vec::<usize>::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_angle = |index: &mut usize| tokens[*index].is("<");
        match token.text {
            "<" | "(" | "[" | "{" => open.push(at),
            // Within other brackets it may be a comparison.
            ">" => {
                if let Some(start) = open.pop_if(is_angle) {
                    closers[start] = Some(at);
                }
            }
            ")" | "]" | "}" => {
                while open.pop_if(is_angle).is_some() {}
                open.pop();
            }
            _ if matches!(token.kind, Kind::Value | Kind::Block | Kind::Region) => open.clear(),
            _ => {}
        }
    }
    closers
}
