//! What a block's card says in each view, and how large that makes it.

use std::borrow::Cow;

use super::View;
use super::wrap::{self, INDENT, Mark, Piece};
use crate::diff::{BlockDiff, Line, LineDiff, LineStatus};

pub(super) const HEADING_HEIGHT: i32 = 24;
pub(super) const ROW_HEIGHT: i32 = 17;
/// Above the first row and below the last.
pub(super) const ROW_PADDING: i32 = 4;
/// The gutter to the left of this holds the signs.
pub(super) const TEXT_LEFT: i32 = 21;
pub(super) const TEXT_RIGHT: i32 = 10;
pub(super) const MAX_COLUMNS: usize = 72;
const LEAST_COLUMNS: usize = 8;

/// One line of IR, wrapped. `status` is how it looks, which for half of a changed line differs from
/// the status of the whole.
pub(super) struct Paragraph<'a> {
    pub(super) status: LineStatus,
    pub(super) rows: Vec<Vec<Piece<'a>>>,
}

/// The width and height that fit all three views.
pub(super) fn measure(block: &BlockDiff) -> (i32, i32) {
    let (label, note) = heading(block);
    let mut columns = wrap::columns(&label) + note.map_or(0, |note| 2 + wrap::columns(&note));
    let mut heights = [0; 3];
    for line in &block.lines {
        if let Some(length) = plain_length(line) {
            columns = columns.max(length);
            for (height, view) in heights.iter_mut().zip(View::ALL) {
                *height += usize::from(side(line, view).is_some());
            }
            continue;
        }
        for (height, view) in heights.iter_mut().zip(View::ALL) {
            for paragraph in paragraphs(line, view, MAX_COLUMNS) {
                *height += paragraph.rows.len();
                columns = columns.max(widest(&paragraph.rows));
            }
        }
    }
    let mut rows = heights.into_iter().fold(0, usize::max);
    for fault in block.faults.iter().map(|fault| fault_rows(fault)) {
        rows += fault.len();
        columns = columns.max(widest(&fault));
    }
    let height = HEADING_HEIGHT + 2 * ROW_PADDING + ROW_HEIGHT * rows as i32;
    (width(columns.max(LEAST_COLUMNS)), height)
}

/// A column is 7.2 px: 0.6 em at 12 px. The result is even, so that centres line up.
pub(super) fn width(columns: usize) -> i32 {
    (TEXT_LEFT + (columns * 36).div_ceil(5) as i32 + TEXT_RIGHT + 1) & !1
}

pub(super) fn widest(rows: &[Vec<Piece>]) -> usize {
    let columns = |(index, row): (usize, &Vec<_>)| wrap::row_columns(row) + index.min(1) * INDENT;
    rows.iter().enumerate().map(columns).max().unwrap_or(0)
}

/// The label and the note.
pub(super) fn heading(block: &BlockDiff) -> (Cow<'_, str>, Option<Cow<'_, str>>) {
    let label = wrap::shorten(&block.label, MAX_COLUMNS * 2 / 3);
    let room = MAX_COLUMNS - wrap::columns(&label) - 2;
    (label, block.note.as_deref().map(|note| wrap::shorten(note, room)))
}

pub(super) fn fault_rows(fault: &str) -> Vec<Vec<Piece<'_>>> {
    wrap::wrap(fault.split_whitespace().map(Piece::word).collect(), MAX_COLUMNS * 3 / 4)
}

/// Nothing if the view lacks the line, and two paragraphs for a change too large to show inline.
pub(super) fn paragraphs(line: &LineDiff, view: View, width: usize) -> Vec<Paragraph<'_>> {
    let paragraph = |status, pieces| Paragraph { status, rows: wrap::wrap(pieces, width) };
    if let (View::Unified, LineStatus::Changed, Some(before), Some(after)) =
        (view, line.status, &line.before, &line.after)
    {
        let (old, new) = (wrap::pieces(before, Mark::Old), wrap::pieces(after, Mark::New));
        return match interleave(&old, &new) {
            Some(both) => vec![paragraph(LineStatus::Changed, both)],
            None => vec![paragraph(LineStatus::Removed, old), paragraph(LineStatus::Added, new)],
        };
    }
    let only = |(text, mark)| paragraph(line.status, wrap::pieces(text, mark));
    side(line, view).map(only).into_iter().collect()
}

fn side(line: &LineDiff, view: View) -> Option<(&Line, Mark)> {
    let before = line.before.as_ref().map(|text| (text, Mark::Old));
    let after = line.after.as_ref().map(|text| (text, Mark::New));
    match view {
        View::Before => before,
        View::After => after,
        View::Unified => after.or(before),
    }
}

/// A bound on the columns of a line that plainly takes one row, as most do.
fn plain_length(line: &LineDiff) -> Option<usize> {
    let sides = line.before.iter().chain(&line.after);
    let longest = sides.map(|side| wrap::columns(side.text.trim())).max()?;
    (line.status != LineStatus::Changed && longest <= MAX_COLUMNS).then_some(longest)
}

/// One line in which each run of old tokens stands before its replacement. That reads well only
/// for a few small edits.
fn interleave<'a>(old: &[Piece<'a>], new: &[Piece<'a>]) -> Option<Vec<Piece<'a>>> {
    const MAX_EDITS: usize = 3;
    let is_marked = |piece: &&Piece| piece.mark.is_some();
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    let (mut both, mut edits, mut kept) = (Vec::new(), 0, 0);
    loop {
        let start = both.len();
        both.extend(std::iter::from_fn(|| old.next_if(is_marked)).cloned());
        let middle = both.len();
        both.extend(std::iter::from_fn(|| new.next_if(is_marked)).cloned());
        if start < middle && middle < both.len() {
            both[middle].space_before = true;
        }
        edits += usize::from(start < both.len());
        match (old.next(), new.next()) {
            (Some(before), Some(after)) if before.kind == after.kind => {
                let space_before = before.space_before || after.space_before;
                both.push(Piece { space_before, ..after.clone() });
                kept += 1;
            }
            (None, None) => break,
            _ => return None,
        }
    }
    // In a long line, edits far apart are each small, and showing it twice would hide them.
    (edits > 0 && edits <= MAX_EDITS.max(kept / 6) && 3 * kept >= both.len()).then_some(both)
}
