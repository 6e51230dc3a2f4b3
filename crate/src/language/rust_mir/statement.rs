//! The parts of a statement or a terminator.

use std::ops::Range;

use super::items::is_block;
use super::locals::{RETURN_PLACE, is_local};
use super::spelling;
use crate::language::dumped::opening_parenthesis;
use crate::listing::LineKind;
use crate::reader::Word;

/// The terminators that may have no arrow, under their present and their former names.
#[rustfmt::skip]
const ENDINGS: [&str; 9] = [
    "return", "resume", "unreachable", "terminate", "abort", "coroutine_drop", "generator_drop",
    "tailcall", "asm",
];

/// Indices are into `words`.
pub(super) struct Statement<'t> {
    pub words: Vec<Word<'t>>,
    /// The arrow before the successors, or else the end.
    pub arrow: usize,
    /// The sign of an assignment.
    pub equals: Option<usize>,
    pub opcode: usize,
    /// Set for a call, and empty if that is through a pointer.
    pub callee: Option<Range<usize>>,
    pub is_terminator: bool,
}

impl<'t> Statement<'t> {
    /// `code` is without its semicolon. Only its place tells an old call that diverges from an
    /// assignment, so `is_last` says whether it ends its block.
    pub fn new(code: &'t str, is_last: bool) -> Statement<'t> {
        let words = spelling::words(code);
        let arrow = find_arrow(&words).unwrap_or(words.len());
        let first = words.first().map_or("", |word| word.text);
        let is_place = is_local(first) || first == "(" || first == "discriminant";
        let equals = words[..arrow].iter().position(|word| word.text == "=").filter(|_| is_place);
        let start = equals.map_or(usize::from(first == "tailcall"), |equals| equals + 1);
        let arguments = opening_parenthesis(&words[start.min(arrow)..arrow]).map(|at| start + at);
        let diverges = is_last && arguments.is_some_and(|end| is_path(&words[start..end]));
        let is_terminator = arrow < words.len() || ENDINGS.contains(&first) || diverges;
        let operation = words.get(start).map_or("", |word| word.text);
        let is_call = is_terminator && start > 0 && operation != "yield";
        let callee = arguments.filter(|_| is_call).map(|end| match operation {
            "move" | "copy" => start..start,
            _ if is_local(operation) => start..start,
            _ => start..end,
        });
        let opcode = match equals {
            Some(_) if callee.is_none() => start + cast(&words[start..arrow]).unwrap_or(0),
            Some(equals) => equals,
            None => 0,
        };
        Statement { words, arrow, equals, opcode, callee, is_terminator }
    }

    pub fn first(&self) -> &'t str {
        self.words.first().map_or("", |word| word.text)
    }

    /// The local that it assigns as a whole.
    pub fn assigned(&self) -> Option<&'t str> {
        (self.equals == Some(1) && is_local(self.first())).then(|| self.first())
    }

    pub fn is_storage_marker(&self) -> bool {
        matches!(self.first(), "StorageLive" | "StorageDead")
    }

    /// Whether the word of this index is a local. The fields of a struct may be named alike.
    pub fn is_local(&self, at: usize) -> bool {
        is_local(self.words[at].text)
            && self.words.get(at + 1).is_none_or(|next| next.text != ":")
            && (at == 0 || self.words[at - 1].text != "::")
    }

    /// Each block with the caption that it has in a list, such as "unwind" or "otherwise".
    pub fn successors(&self) -> impl Iterator<Item = (&'t str, Option<&'t str>)> {
        let words = &self.words;
        let blocks = (self.arrow..words.len()).filter(|at| is_block(words[*at].text));
        blocks.map(|at| (words[at].text, (words[at - 1].text == ":").then(|| words[at - 2].text)))
    }

    pub fn kind(&self) -> LineKind {
        match self.first() {
            "goto" => LineKind::Jump,
            _ if self.is_terminator => LineKind::Terminator,
            RETURN_PLACE => LineKind::Effect,
            _ if self.assigned().is_some() || self.is_storage_marker() => LineKind::Pure,
            _ => LineKind::Effect,
        }
    }
}

/// The type of a function has an arrow too.
fn find_arrow(words: &[Word]) -> Option<usize> {
    let arrow = words.iter().rposition(|word| word.text == "->")?;
    let is_successor = |word: &Word| is_block(word.text) || word.text == "unwind";
    let is_list = match &words[arrow + 1..] {
        [open, list @ ..] if open.text == "[" => list.iter().any(is_successor),
        rest => rest.first().is_some_and(is_successor),
    };
    is_list.then_some(arrow)
}

/// Whether some words can be the path of a function. The name of an operation has a capital.
fn is_path(words: &[Word]) -> bool {
    match words {
        [only] => {
            only.text.starts_with(char::is_lowercase)
                && !matches!(only.text, "move" | "copy" | "discriminant")
        }
        _ => words.len() > 1,
    }
}

/// The index of the `as` of a cast. That of a downcast or of a qualified path is within brackets.
fn cast(value: &[Word]) -> Option<usize> {
    let mut depth = 0;
    value.iter().position(|word| {
        depth += i32::from(matches!(word.text, "(" | "<" | "[" | "{"));
        depth -= i32::from(matches!(word.text, ")" | ">" | "]" | "}"));
        depth == 0 && word.text == "as"
    })
}
