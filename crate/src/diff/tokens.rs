//! Compares two lines, down to their tokens.
//!
//! A changed line must show what changed. So where a symbol stands for something else now, the line
//! gets the two definitions: in the symbol's place, or in a comment.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Keys, matched_tokens};
use super::votes::Votes;
use super::{Line, LineDiff, LineStatus, Pair, Token, abridging};
use crate::align;
use crate::digest::{mix, of_text};
use crate::listing::{
    self, Anchor, Definition, Form, Meaning, Noise, Part, Side, Symbol, Text, TokenKind,
};

/// So many changed symbols of one line have their definitions quoted.
const MOST_QUOTES: usize = 3;

pub(super) struct TokenComparer<'a> {
    pair: &'a Pair,
    keys: Keys<'a>,
    /// For the instances of each side that have a partner, the number of the one before.
    instances: [FxHashMap<u64, u64>; 2],
}

/// For each token of each side, whether the other side lacks it.
type Marks = [Vec<bool>; 2];

impl<'a> TokenComparer<'a> {
    pub fn new(pair: &'a Pair) -> Self {
        let mut keys = Keys::new(pair.both(), &pair.pairing.renames);
        let instances = pair_instances(pair, &mut keys);
        TokenComparer { pair, keys, instances }
    }

    /// With `compares_names`, a new name for what the line defines is a change.
    pub fn compare(
        &mut self,
        anchor: Anchor,
        texts: [Option<&Text>; 2],
        compares_names: bool,
    ) -> LineDiff {
        let both = match texts {
            [Some(old), Some(new)] => [old, new],
            [Some(_), None] => return self.unmarked(anchor, LineStatus::Removed, texts),
            [None, _] => return self.unmarked(anchor, LineStatus::Added, texts),
        };
        let Some(marks) = self.marks(both, compares_names) else {
            return self.unmarked(anchor, LineStatus::Same, texts);
        };
        let inlined = Side::BOTH.map(|side| self.inlined(side, both[side], &marks[side]));
        let both = inlined.each_ref().map(|text| &**text);
        let marks = match inlined {
            [Cow::Borrowed(_), Cow::Borrowed(_)] => Some(marks),
            _ => self.marks(both, compares_names),
        };
        let Some(marks) = marks else { return self.unmarked(anchor, LineStatus::Same, texts) };
        let mut lines = Side::BOTH.map(|side| self.line(side, both[side], &marks[side]));
        for symbols in self.changed_symbols(both, &marks).into_iter().take(MOST_QUOTES) {
            self.quote(symbols, &mut lines);
        }
        let [before, after] = lines.map(Some);
        LineDiff { anchor, status: LineStatus::Changed, before, after }
    }

    pub fn unmarked(
        &self,
        anchor: Anchor,
        status: LineStatus,
        texts: [Option<&Text>; 2],
    ) -> LineDiff {
        let [before, after] = Side::BOTH.map(|side| Some(self.line(side, texts[side]?, &[])));
        LineDiff { anchor, status, before, after }
    }

    /// `None` if no token differs.
    fn marks(&mut self, texts: [&Text; 2], compares_names: bool) -> Option<Marks> {
        let keys = Side::BOTH.map(|side| {
            let mut keys = Vec::with_capacity(texts[side].tokens.len());
            for (_, token) in compared(texts[side]) {
                keys.push(self.key(side, texts[side], token, compares_names));
            }
            keys
        });
        if keys[0] == keys[1] {
            return None;
        }
        let places = texts.map(|text| compared(text).map(|(at, _)| at).collect::<Vec<_>>());
        let mut marks = texts.map(|text| {
            text.tokens.iter().map(|token| token.kind != TokenKind::Comment).collect::<Vec<_>>()
        });
        for kept in align::common(keys) {
            for side in Side::BOTH {
                marks[side][places[side][kept[side]]] = false;
            }
        }
        for (text, marks) in texts.iter().zip(&mut marks) {
            for at in (0..marks.len()).filter(|at| leads_noise(text, *at)) {
                marks[at] = marks[at + 1];
            }
        }
        Some(marks)
    }

    fn key(&mut self, side: Side, text: &Text, token: &listing::Token, by_name: bool) -> u64 {
        let pairing = &self.pair.pairing;
        let identity = |kind: u64, identity: Option<usize>, index: usize| match identity {
            Some(shared) => mix(kind, shared as u64),
            None => mix(mix(!kind, side as u64), index as u64),
        };
        match token.meaning {
            Meaning::Defines(_) if by_name => of_text(text.spelling(token)),
            Meaning::Defines(value) | Meaning::Uses(value) => {
                identity(1, pairing.values.identity(side, value), value)
            }
            Meaning::Block(block) => identity(2, pairing.blocks.identity(side, block), block),
            _ => {
                let content = self.keys.token(side, text, token);
                let instances = self.keys.instances(side, token);
                instances.iter().flat_map(|list| list.iter()).fold(content, |sum, instance| {
                    match self.instances[side].get(instance) {
                        Some(shared) => mix(sum, *shared),
                        None => mix(mix(!sum, side as u64), *instance),
                    }
                })
            }
        }
    }

    /// The text with each changed symbol that can be spelled out replaced by its definition.
    fn inlined<'t>(&self, side: Side, text: &'t Text, marks: &[bool]) -> Cow<'t, Text> {
        let inline = |(token, is_marked): (&'t listing::Token, &bool)| match &token.meaning {
            Meaning::Symbol(symbol) if *is_marked => match symbol.definition {
                Definition::Inline(_) => self.keys.definition(side, symbol),
                _ => None,
            },
            _ => None,
        };
        let definitions = || text.tokens.iter().zip(marks).map(inline);
        if definitions().all(|definition| definition.is_none()) {
            return Cow::Borrowed(text);
        }
        let (mut result, mut end) = (Text::default(), 0);
        for (token, definition) in text.tokens.iter().zip(definitions()) {
            match definition {
                Some(definition) => result.append(definition),
                None => {
                    result.string.push_str(&text.string[end..token.range.start]);
                    result.push(token.kind, token.meaning.clone(), text.spelling(token));
                    result.mark_noise(result.tokens.len() - 1, token.noise);
                }
            }
            end = token.range.end;
        }
        Cow::Owned(result)
    }

    /// The defined symbols that stand in each other's place, and differ.
    fn changed_symbols<'t>(&self, texts: [&'t Text; 2], marks: &Marks) -> Vec<[&'t Symbol; 2]> {
        let [old, new] = Side::BOTH.map(|side| {
            let (mut kept, mut found) = (0, Vec::new());
            for (at, token) in compared(texts[side]) {
                kept += usize::from(!marks[side][at]);
                if let Meaning::Symbol(symbol) = &token.meaning
                    && marks[side][at]
                    && self.keys.definition(side, symbol).is_some()
                {
                    found.push(((kept, token.kind), &**symbol));
                }
            }
            found
        });
        let places = [&old, &new].map(|found| {
            found.iter().map(|((kept, kind), _)| mix(*kept as u64, *kind as u64)).collect()
        });
        let pairs = align::common(places).into_iter().map(|[a, b]| [old[a].1, new[b].1]);
        let mut seen = FxHashSet::default();
        pairs.filter(|pair| seen.insert(pair.map(std::ptr::from_ref))).collect()
    }

    /// Adds to both lines the innermost definitions in which two symbols differ.
    fn quote(&mut self, mut symbols: [&Symbol; 2], lines: &mut [Line; 2]) {
        let mut quoted = None;
        while let [Some(old), Some(new)] = symbols.map(|symbol| symbol.definition.text()) {
            let texts = [old, new];
            // Equal texts mean two distinct nodes with the same content.
            let marks = self.marks(texts, false).unwrap_or_default();
            let inner = match marks.iter().all(Vec::is_empty) {
                true => Vec::new(),
                false => self.changed_symbols(texts, &marks),
            };
            let is_all = marks.iter().flatten().filter(|mark| **mark).count() <= 2 * inner.len();
            let is_declared =
                |symbol: &&Symbol| matches!(symbol.definition, Definition::Declared(_));
            if symbols.iter().all(is_declared) {
                quoted = Some((texts, marks));
            }
            match inner.first() {
                Some(first) if is_all => symbols = *first,
                _ => break,
            }
        }
        let Some((texts, marks)) = quoted else { return };
        let mut quotes = Side::BOTH.map(|side| self.line(side, texts[side], &marks[side]));
        if quotes[0].text == quotes[1].text {
            quotes[Side::After].push_word(TokenKind::Comment, "(another one)", true);
        }
        for (line, mut quote) in lines.iter_mut().zip(quotes) {
            // It is here to be read.
            for token in &mut quote.tokens {
                token.noise = Noise::empty();
            }
            line.push_word(TokenKind::Comment, ";", false);
            line.append(&abridging::abridged(quote));
        }
    }

    fn line(&self, side: Side, text: &Text, marks: &[bool]) -> Line {
        let shown = text.tokens.iter().enumerate().filter(|(_, token)| !token.range.is_empty());
        let tokens = shown.map(|(at, token)| {
            let target = match token.meaning {
                Meaning::Defines(value) | Meaning::Uses(value) => Some(Part::Value(value)),
                Meaning::Block(block) => Some(Part::Block(block)),
                _ => None,
            };
            Token {
                range: token.range.clone(),
                kind: token.kind,
                changed: marks.get(at) == Some(&true),
                target: target.map(|part| self.pair.anchor(side, part)),
                noise: token.noise,
                whole: None,
            }
        });
        let mut line = Line { text: text.string.clone(), ..Line::default() };
        line.tokens.reserve_exact(text.tokens.len());
        line.tokens.extend(tokens);
        match self.pair.listings[side].form {
            Form::Declarations => abridging::abridged(line),
            _ => line,
        }
    }
}

/// Each with its index.
fn compared(text: &Text) -> impl Iterator<Item = (usize, &listing::Token)> {
    let tokens = text.tokens.iter().enumerate();
    tokens.filter(|(at, token)| token.kind != TokenKind::Comment && !leads_noise(text, *at))
}

/// Whether a token is the comma of `, align 4` or the like, which goes with the word after it.
fn leads_noise(text: &Text, at: usize) -> bool {
    let token = &text.tokens[at];
    !token.noise.is_empty() && at + 1 < text.tokens.len() && text.spelling(token) == ","
}

/// An instance's partner is the one that most often stands in its place on paired lines.
fn pair_instances(pair: &Pair, keys: &mut Keys) -> [FxHashMap<u64, u64>; 2] {
    let [old, new] = pair.both();
    let lines = pair.pairing.lines.pairs().into_iter();
    let texts = lines.map(|[before, after]| [&old.lines[before].text, &new.lines[after].text]);
    let mut votes = Votes::default();
    for texts in texts.chain([[&old.signature, &new.signature]]) {
        let [old, new] = Side::BOTH.map(|side| {
            let found = matched_tokens(texts[side]).filter_map(|token| {
                Some((keys.instances(side, token)?, keys.token(side, texts[side], token)))
            });
            found.collect::<(Vec<_>, Vec<_>)>()
        });
        for [before, after] in align::common([old.1, new.1]) {
            for (before, after) in old.0[before].iter().zip(new.0[after].iter()) {
                votes.add([*before, *after], 1);
            }
        }
    }
    let mut partners = [FxHashMap::default(), FxHashMap::default()];
    for [before, after] in votes.ranked() {
        if !partners[0].contains_key(&before) && !partners[1].contains_key(&after) {
            partners[0].insert(before, before);
            partners[1].insert(after, before);
        }
    }
    partners
}
