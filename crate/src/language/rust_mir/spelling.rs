//! Cuts MIR into words, and says what those stand for that are no locals and no blocks.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::comments::QUOTE_LITERAL;
use super::items::{Item, allocation_name};
use crate::digest::of_text;
use crate::language::dumped::{self, is_number};
use crate::listing::{Definition, Meaning, Text, TokenKind};
use crate::reader::{self, Word, WordKind};

/// Allocations that point to one another are followed so far.
const ALLOCATION_DEPTH: usize = 32;

/// Bytes of the type of a local, where it is assigned.
const LONGEST_TYPE: usize = 40;

/// A span has no more words, with the path of its file.
const LONGEST_SPAN: usize = 200;

#[rustfmt::skip]
const PRIMITIVE_TYPES: [&str; 19] = [
    "bool", "char", "str", "f16", "f32", "f64", "f128", "i8", "i16", "i32", "i64", "i128", "isize",
    "u8", "u16", "u32", "u64", "u128", "usize",
];

/// For the span of each closure whose body the text has, a digest of its name.
pub(super) type Closures = FxHashMap<String, u64>;

/// Knows the allocations of one body, which are compared by their contents.
pub(super) struct Speller<'t> {
    closures: &'t Closures,
    /// The lines of each that has not been asked for.
    printed: FxHashMap<&'t str, Vec<&'t str>>,
    /// Each with the length of the longest chain of allocations that starts at it.
    known: FxHashMap<&'t str, (Meaning, usize)>,
    /// How many are being read, and the longest chain that the innermost points to so far.
    depth: usize,
    chain: usize,
}

/// `::`, `->`, a span and the numbers of a `DefId` are one word each.
pub(super) fn words(line: &str) -> Vec<Word<'_>> {
    let masked = line.replace(QUOTE_LITERAL, "'q'");
    let unmasked = |word: Word| Word {
        text: &line[word.start..word.start + word.text.len()],
        kind: word.kind,
        start: word.start,
        follows_space: word.follows_space,
    };
    let single: Vec<Word> = reader::words(&masked, "").into_iter().map(unmasked).collect();
    let (mut words, mut at) = (Vec::<Word>::new(), 0);
    while at < single.len() {
        let (rest, previous) = (&single[at..], words.last().map_or("", |word| word.text));
        let up_to = |ends: &[&str]| {
            rest.iter().take(LONGEST_SPAN).position(|word| ends.contains(&word.text))
        };
        let text = |index: usize| rest.get(index).map_or("", |word| word.text);
        let length = match (previous, text(0), text(1)) {
            (_, ":", ":") | (_, "-" | "=", ">") => Some(2),
            (_, "@", _) => up_to(&["}", "]"]),
            ("impl", "at", _) => up_to(&[">"]),
            // The hash of the crate follows its name.
            (_, "DefId", "(") => up_to(&["]"]).map(|last| last + 1),
            _ => None,
        };
        let length = length.unwrap_or(1);
        words.push(dumped::joined(line, &rest[..length]));
        at += length;
    }
    words
}

/// The first parameter of a closure's body is the closure, whose type is named by its span.
pub(super) fn closures(text: &str, items: &[Item]) -> Closures {
    let closure = |item: &Item| {
        let (owner, _) = item.name.split_once("::{closure#")?;
        let (_, parameters) = text[item.header.clone()].split_once("(_1: ")?;
        let span = words(parameters).into_iter().find(|word| is_span(word.text))?;
        // What stands before the function's own name may hold a span too.
        let name = &item.name[owner.rfind("::").map_or(0, |at| at + 2)..];
        Some((span.text.to_owned(), of_text(name)))
    };
    items.iter().filter_map(closure).collect()
}

/// Whether a word is the place by which a closure or an impl is named.
pub(super) fn is_span(word: &str) -> bool {
    word.len() > 1 && word.starts_with('@') || word.starts_with("at ")
}

impl<'t> Speller<'t> {
    pub fn new(text: &'t str, allocations: Range<usize>, closures: &'t Closures) -> Speller<'t> {
        let (printed, known) = Default::default();
        let (mut speller, mut current) =
            (Speller { closures, printed, known, depth: 0, chain: 0 }, None);
        for (line, _) in reader::lines(text, allocations) {
            current = allocation_name(line).or(current);
            if let Some(name) = current {
                speller.printed.entry(name).or_default().push(line);
            }
            current = current.filter(|_| line.ends_with('{') || line.contains('│'));
        }
        speller
    }

    pub fn push(&mut self, text: &mut Text, word: &Word) {
        let (kind, meaning) = match word.text {
            span if is_span(span) => {
                let closure = self.closures.get(span).map(|digest| Meaning::Digest(*digest));
                (TokenKind::Type, closure.unwrap_or_else(|| dumped::numbered("span", span)))
            }
            id if id.starts_with("DefId(") => {
                let crate_name = id.rsplit(' ').next().and_then(|rest| rest.split('[').next());
                (TokenKind::Keyword, Meaning::named(crate_name.unwrap_or(id)))
            }
            name if name.strip_prefix("alloc").is_some_and(is_number) => {
                (TokenKind::Global, self.allocation(name))
            }
            "true" | "false" => (TokenKind::Literal, Meaning::Spelling),
            name if PRIMITIVE_TYPES.contains(&name) || name.starts_with(char::is_uppercase) => {
                (TokenKind::Type, Meaning::Spelling)
            }
            _ => return word.push(text),
        };
        word.push_as(text, kind, meaning);
    }

    /// A type as one token, without its modules and cut short. It is spelled out where it changed.
    pub fn short_type(&mut self, ty: &str) -> Text {
        let (words, mut whole, mut short) = (words(ty), Text::default(), String::new());
        for (at, word) in words.iter().enumerate() {
            self.push(&mut whole, word);
            short.extend(word.follows_space.then_some(' '));
            if !starts_with_module(&words[at..]) && !starts_with_module(&words[at.max(1) - 1..]) {
                short.push_str(word.text);
            }
        }
        if short.len() > LONGEST_TYPE {
            short.replace_range(short.floor_char_boundary(LONGEST_TYPE - 1).., "…");
        }
        let mut text = Text::default();
        text.push(TokenKind::Type, Meaning::defined("", Definition::Inline(whole)), &short);
        text
    }

    /// What a path stands for that is shown as one token.
    pub fn path(&mut self, words: &[Word]) -> Meaning {
        let mut whole = Text::default();
        for word in words {
            // A function may be called as an allocation is.
            if word.text.starts_with("alloc") {
                word.push(&mut whole)
            } else {
                self.push(&mut whole, word)
            }
        }
        Meaning::defined("", Definition::Implied(whole))
    }

    fn allocation(&mut self, name: &str) -> Meaning {
        if let Some((known, chain)) = self.known.get(name)
            && (self.depth == 0 || *chain < ALLOCATION_DEPTH)
        {
            self.chain = self.chain.max(*chain);
            return known.clone();
        }
        // One that is being read is in neither table, which ends a cycle.
        let printed = (self.depth < ALLOCATION_DEPTH).then(|| self.printed.remove_entry(name));
        let Some((name, lines)) = printed.flatten() else { return dumped::numbered("alloc", name) };
        self.depth += 1;
        let (mut contents, outer_chain) = (Text::default(), std::mem::take(&mut self.chain));
        for line in lines {
            self.push_bytes(&mut contents, line.strip_prefix(name).unwrap_or(line));
        }
        self.depth -= 1;
        let meaning = Meaning::defined(name, Definition::Declared(contents));
        self.known.insert(name, (meaning.clone(), self.chain + 1));
        self.chain = outer_chain.max(self.chain + 1);
        meaning
    }

    /// A line has an address or none, bytes and pointers, and the same as characters.
    fn push_bytes(&mut self, contents: &mut Text, line: &str) {
        let bytes = line.split('│').nth(usize::from(line.starts_with("0x"))).unwrap_or(line);
        // A narrow pointer has room for only one letter of its allocation's name.
        let bytes = bytes.replace('─', "").replace("╾alloc", "╾a").replace("╾a", "╾alloc");
        for word in words(&format!(" {bytes}")) {
            self.push(contents, &word);
        }
    }
}

fn starts_with_module(words: &[Word]) -> bool {
    matches!(words, [module, colons, next, ..]
        if module.text.starts_with(char::is_lowercase) && colons.text == "::" && next.kind == WordKind::Name)
}
