//! Breaks highlighted text into rows of monospace columns, leaving out the least useful parts.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use super::escape::printable;
use crate::diff::{Anchor, Line, TokenKind};

/// Rows after a line's first are indented by this many columns.
pub(super) const INDENT: usize = 2;
/// A line of more rows keeps only its first ones, its last, and those with changes.
const MAX_ROWS: usize = 5;
const MAX_CHANGED_ROWS: usize = 12;

/// A token, or a part of one.
#[derive(Clone, Debug)]
pub(super) struct Piece<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) columns: usize,
    pub(super) space_before: bool,
    pub(super) kind: Option<TokenKind>,
    pub(super) mark: Option<Mark>,
    pub(super) target: Option<Anchor>,
    /// What a shortened name stands for.
    pub(super) whole: Option<&'a str>,
}

/// The side that a changed token belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Old,
    New,
}

impl<'a> Piece<'a> {
    pub(super) fn word(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        let columns = columns(&text);
        Piece {
            text,
            columns,
            space_before: true,
            kind: None,
            mark: None,
            target: None,
            whole: None,
        }
    }

    fn advance(&self) -> usize {
        self.columns + usize::from(self.space_before)
    }
}

pub(super) fn pieces(line: &Line, mark: Mark) -> Vec<Piece<'_>> {
    if line.tokens.is_empty() {
        return line.text.split_whitespace().map(Piece::word).collect();
    }
    let mut end = 0;
    let pieces = line.tokens.iter().map(|token| Piece {
        space_before: std::mem::replace(&mut end, token.range.end) < token.range.start,
        kind: Some(token.kind),
        mark: token.changed.then_some(mark),
        target: token.target,
        whole: token.whole.as_deref(),
        ..Piece::word(&line.text[token.range.clone()])
    });
    pieces.collect()
}

/// At least one row. None is wider than `width`, counting the indent.
pub(super) fn wrap(mut pieces: Vec<Piece<'_>>, width: usize) -> Vec<Vec<Piece<'_>>> {
    if let Some(first) = pieces.first_mut() {
        first.space_before = false;
    }
    if row_columns(&pieces) <= width {
        return vec![pieces];
    }
    let room = width - INDENT;
    let mut fitted = Vec::with_capacity(pieces.len());
    for piece in pieces {
        fit(piece, room, &mut fitted);
    }
    let (mut rows, mut row, mut used) = (Vec::new(), Vec::new(), 0);
    let lengths = unit_lengths(&fitted);
    for (mut piece, (word, phrase)) in fitted.into_iter().zip(lengths) {
        // A phrase or a word moves to the next row whole, unless no row could hold it.
        let phrase = if 2 * used > width { phrase } else { 0 };
        let units = [phrase, word].into_iter().filter(|&columns| columns <= room);
        if !row.is_empty() && used + units.fold(piece.advance(), usize::max) > width {
            rows.push(std::mem::take(&mut row));
            (used, piece.space_before) = (INDENT, false);
        }
        used += piece.advance();
        row.push(piece);
    }
    rows.push(row);
    if rows.len() > MAX_ROWS { elide(rows) } else { rows }
}

pub(super) fn row_columns(pieces: &[Piece]) -> usize {
    pieces.iter().map(Piece::advance).sum()
}

pub(super) fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(character_columns).sum() }
}

/// Cuts out the middle, since mangled names and numbered ones differ at either end.
pub(super) fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    if columns(text) <= width {
        return text.into();
    }
    let tail_width = width / 3;
    let head = fitting_bytes(text.chars(), width - tail_width - 1);
    let tail = fitting_bytes(text.chars().rev(), tail_width);
    format!("{}…{}", &text[..head], &text[text.len() - tail..]).into()
}

/// The columns of the word and of the phrase that each piece starts, or zero. A phrase ends with a
/// comma, except for the one inside a phi's `[ value, block ]`.
fn unit_lengths(pieces: &[Piece]) -> Vec<(usize, usize)> {
    let mut lengths = vec![(0, 0); pieces.len()];
    let (mut word, mut phrase, mut in_brackets) = (0, 0, false);
    for (index, piece) in pieces.iter().enumerate() {
        // A type stays with its value.
        if piece.space_before && pieces[index.saturating_sub(1)].kind != Some(TokenKind::Type) {
            word = index;
            if index > 0 && pieces[index - 1].text == "," && !in_brackets {
                phrase = index;
            }
        }
        in_brackets = piece.text == "[" || (in_brackets && piece.text != "]");
        lengths[word].0 += piece.advance();
        lengths[phrase].1 += piece.advance();
    }
    lengths
}

/// Shortens a long token or, if it changed and so must be seen whole, splits it.
fn fit<'a>(piece: Piece<'a>, room: usize, fitted: &mut Vec<Piece<'a>>) {
    let part = |text: &str, space_before| {
        let Piece { kind, mark, target, whole, .. } = piece;
        Piece { space_before, kind, mark, target, whole, ..Piece::word(text.to_owned()) }
    };
    if piece.mark.is_none() && piece.columns > room * 3 / 4 {
        fitted.push(part(&shorten(&piece.text, room * 3 / 4), piece.space_before));
    } else if piece.columns > room {
        let (mut rest, mut space_before) = (&*piece.text, piece.space_before);
        while !rest.is_empty() {
            let (head, tail) = rest.split_at(fitting_bytes(rest.chars(), room));
            fitted.push(part(head, space_before));
            (rest, space_before) = (tail, false);
        }
    } else {
        fitted.push(piece);
    }
}

fn elide(rows: Vec<Vec<Piece<'_>>>) -> Vec<Vec<Piece<'_>>> {
    let last = rows.len() - 1;
    let (mut kept, mut changed_rows) = (Vec::new(), 0);
    let (mut hidden, mut hides_changes) = (Vec::new(), false);
    for (index, row) in rows.into_iter().enumerate() {
        let is_changed = row.iter().any(|piece| piece.mark.is_some());
        changed_rows += usize::from(is_changed);
        if index < MAX_ROWS - 2 || index == last || (is_changed && changed_rows <= MAX_CHANGED_ROWS)
        {
            if hidden.len() > 1 {
                let changes = if hides_changes { ", with changes" } else { "" };
                let notice = Piece::word(format!("… {} more rows{changes}", hidden.len()));
                hidden = vec![vec![Piece {
                    space_before: false,
                    kind: Some(TokenKind::Metadata),
                    ..notice
                }]];
            }
            kept.append(&mut hidden);
            kept.push(row);
            hides_changes = false;
        } else {
            hidden.push(row);
            hides_changes |= is_changed;
        }
    }
    kept
}

fn fitting_bytes(characters: impl Iterator<Item = char>, width: usize) -> usize {
    let mut used = 0;
    let fitting = characters.take_while(|&character| {
        used += character_columns(character);
        used <= width
    });
    fitting.map(char::len_utf8).sum()
}

fn character_columns(character: char) -> usize {
    printable(character).width().unwrap_or(1)
}
