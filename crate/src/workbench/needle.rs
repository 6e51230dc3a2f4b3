//! Finds the lines of a text that hold some words, also within a mangled name.

use std::cell::RefCell;

use memchr::memmem::{self, Finder};
use rustc_hash::FxHashMap;

use crate::language::Language;
use crate::names::demangle;
use crate::sorting::Order;

/// How the mangled names of C++, Rust and MSVC start.
const MANGLED_STARTS: [&str; 3] = ["_Z", "_R", "\"?"];

pub(super) struct Needle<'n> {
    text: &'n str,
    finder: Finder<'n>,
    /// For each mangled name so far, whether it holds the text once it is demangled.
    symbols: RefCell<FxHashMap<Box<str>, bool>>,
}

/// A line that holds the text.
pub(super) struct Hit<'t> {
    /// Without its indent and its comment.
    pub line: &'t str,
    /// The word of it in which the text starts.
    pub word: &'t str,
}

impl<'n> Needle<'n> {
    pub fn new(text: &'n str) -> Needle<'n> {
        Needle { text, finder: Finder::new(text), symbols: RefCell::default() }
    }

    /// Comments do not count.
    pub fn hits<'t>(&self, text: &'t str) -> Vec<Hit<'t>> {
        let mut places: Vec<usize> = self.finder.find_iter(text.as_bytes()).collect();
        for start in MANGLED_STARTS {
            let mut done = 0;
            for at in memmem::find_iter(text.as_bytes(), start) {
                if at >= done {
                    let symbol = symbol(&text[at..]);
                    done = at + symbol.len();
                    places.extend(self.is_in(symbol).then_some(at));
                }
            }
        }
        if places.is_empty() {
            return Vec::new();
        }
        places.order();
        let code = Language::of_text(text).code;
        let (mut hits, mut done) = (Vec::new(), 0);
        for at in places {
            if at < done {
                continue;
            }
            let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            done = text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
            let line = code(&text[start..done]);
            if let Some((front, back)) = line.split_at_checked(at - start)
                && !back.is_empty()
            {
                let word_start = front.trim_end_matches(is_in_word).len();
                let word_end = line.len() - back.trim_start_matches(is_in_word).len();
                hits.push(Hit { line: line.trim(), word: &line[word_start..word_end] });
            }
        }
        hits
    }

    fn is_in(&self, symbol: &str) -> bool {
        if let Some(known) = self.symbols.borrow().get(symbol) {
            return *known;
        }
        let holds = demangle(symbol).is_some_and(|whole| format!("@{whole}").contains(self.text));
        self.symbols.borrow_mut().insert(symbol.into(), holds);
        holds
    }
}

/// The name that a text starts with.
fn symbol(text: &str) -> &str {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split(['"', '\n']).next().unwrap_or_default(),
        None => &text[..text.len() - text.trim_start_matches(is_in_word).len()],
    }
}

fn is_in_word(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || matches!(sign, '_' | '.' | '$' | '@')
}
