//! Cuts text into lines, and a line into names, numbers, strings and signs.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::listing::{Meaning, Text, TokenKind};

/// A piece of a line.
#[derive(Clone, Copy, Debug)]
pub struct Word<'t> {
    /// As it is written.
    pub text: &'t str,
    /// What its first character makes it.
    pub kind: WordKind,
    /// Its byte offset within the line.
    pub start: usize,
    /// White space stands before it.
    pub follows_space: bool,
}

/// What a word is, by its first character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// It starts with a letter, an underscore, or another character that names may have.
    Name,
    /// It starts with a digit.
    Number,
    /// In double quotes, within which a backslash escapes. It ends with the line at the latest.
    String,
    /// Any other one character.
    Sign,
}

/// The lines within some bytes of a text, without the white space at their ends, each with its place.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, Span)> + Clone {
    let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
    text[range.clone()].split_inclusive('\n').scan(range.start, move |next, whole| {
        let line = whole.trim_start_matches(is_blank);
        let start = *next + if line.is_empty() { 0 } else { whole.len() - line.len() };
        *next += whole.len();
        Some((line.trim_end(), Span::new(start, start + line.trim_end().len())))
    })
}

/// `in_names` has the characters that names and numbers may hold, beside letters, digits and `_`.
pub fn words<'t>(line: &'t str, in_names: &str) -> Vec<Word<'t>> {
    let is_in_name = |next: char| next.is_alphanumeric() || next == '_' || in_names.contains(next);
    let (mut words, mut end) = (Vec::new(), 0);
    loop {
        let rest = line[end..].trim_start();
        let Some(first) = rest.chars().next() else { return words };
        let name_length = || rest.find(|next| !is_in_name(next)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '"' => (WordKind::String, string_length(rest)),
            '0'..='9' => (WordKind::Number, name_length()),
            _ if is_in_name(first) => (WordKind::Name, name_length()),
            _ => (WordKind::Sign, first.len_utf8()),
        };
        let start = line.len() - rest.len();
        words.push(Word { text: &rest[..length], kind, start, follows_space: start > end });
        end = start + length;
    }
}

/// Of the string that a text starts with, with its quotes.
pub(crate) fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

impl Word<'_> {
    /// Adds it to a text, with a space before it if it had one.
    pub fn push_as(&self, text: &mut Text, kind: TokenKind, meaning: Meaning) {
        if self.follows_space && !text.string.is_empty() {
            text.string.push(' ');
        }
        text.push(kind, meaning, self.text);
    }

    /// The same for a word that means just what it says.
    pub fn push(&self, text: &mut Text) {
        let kind = match self.kind {
            WordKind::Name => TokenKind::Keyword,
            WordKind::Number => TokenKind::Literal,
            WordKind::String => TokenKind::String,
            WordKind::Sign => TokenKind::Punctuation,
        };
        self.push_as(text, kind, Meaning::Spelling);
    }
}
