//! What the readers of rustc's and GCC's dumps share.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::log::{self, Piece, Standalone};
use crate::diagnostic::Span;
use crate::digest::of_text;
use crate::listing::{Definition, Listing, Meaning, Symbol, Text, TokenKind};
use crate::reader::Word;

/// Tells things of one name apart: the second is "name #2".
#[derive(Default)]
pub(super) struct Namesakes(FxHashMap<String, usize>);

impl Namesakes {
    pub fn distinct(&mut self, name: &str) -> String {
        let count = self.0.entry(name.into()).or_default();
        *count += 1;
        nth_name(name, *count)
    }
}

/// `count` is from 1.
pub(super) fn nth_name(name: &str, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{name} #{count}") }
}

/// The headings of a folder's files, each up to its path. That is left to the dump, since these
/// compilers say some things only in the names of their files.
pub(super) fn headings(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    log::headings(text)
        .map(|(line, path)| (line.start..line.end - path.len() - log::HEADING[1].len(), path))
}

/// The path at the start of what follows such a heading, and the file's text.
pub(super) fn file(dump: &str) -> Option<(&str, &str)> {
    let (line, text) = dump.split_once('\n').unwrap_or((dump, ""));
    Some((line.strip_suffix(log::HEADING[1])?, text))
}

/// A function whose text is all that it needs. `heading` stands before that, and is not compared.
pub(super) fn piece<'t>(name: String, heading: &'t str, code: &'t str) -> Piece<'t> {
    let line_end = if heading.is_empty() { "" } else { "\n" };
    let extract =
        move || Standalone { code: [heading, line_end, code, "\n"].concat(), definitions: None };
    Piece { name: name.into(), digest: of_text(code), extract: Box::new(extract) }
}

/// Joins each statement that goes on over several lines, as the template of inline assembly does.
pub(super) fn statements(
    text: &str,
    range: Range<usize>,
    opens: fn(&str) -> bool,
    closes: fn(&str) -> bool,
) -> impl Iterator<Item = (&str, Span)> {
    let mut lines = crate::reader::lines(text, range);
    std::iter::from_fn(move || {
        let (first, mut span) = lines.next()?;
        if opens(first) && !closes(first) {
            for (line, last) in lines.by_ref() {
                span = span.to(last);
                if closes(line) {
                    break;
                }
            }
        }
        Some((&text[span.range()], span))
    })
}

/// A statement on one line, however its lines end and are indented.
pub(super) fn on_one_line(statement: &str) -> String {
    statement.lines().map(str::trim).collect::<Vec<_>>().join("\\n")
}

/// One word for several that follow each other in a line. There is at least one.
pub(super) fn joined<'t>(line: &'t str, words: &[Word<'t>]) -> Word<'t> {
    let (first, last) = (words[0], words[words.len() - 1]);
    Word { text: &line[first.start..last.start + last.text.len()], ..first }
}

/// The index of the parenthesis that the last word closes.
pub(super) fn opening_parenthesis(words: &[Word]) -> Option<usize> {
    let mut depth = 0;
    words.last().filter(|last| last.text == ")")?;
    words.iter().rposition(|word| {
        depth += i32::from(word.text == ")") - i32::from(word.text == "(");
        depth == 0
    })
}

/// Something that the compiler numbers, or names by its place. Another of its stem can stand for it,
/// if it does so everywhere.
pub(super) fn numbered(stem: &str, spelling: &str) -> Meaning {
    let mut text = Text::default();
    text.push(TokenKind::Keyword, Meaning::Spelling, stem);
    let (name, definition) = (of_text(spelling), Definition::Implied(text));
    Meaning::Symbol(Rc::new(Symbol { name, definition, instance: Some(name) }))
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A listing's source file is that of its first position, and these dumps do not say where a macro
/// or a header's code was used. So the lines before the first of the function's own file get none.
pub(super) fn start_in_own_file(listing: &mut Listing, is_own: impl Fn(&str) -> bool) {
    let first = listing.lines.iter().position(|line| {
        let outermost = line.position.as_ref().and_then(|position| position.chain().last());
        outermost.is_some_and(|position| is_own(&position.file))
    });
    for line in &mut listing.lines[..first.unwrap_or(0)] {
        line.position = None;
    }
}
