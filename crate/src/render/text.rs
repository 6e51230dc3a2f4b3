//! A diff as text, block by block.

use std::borrow::Cow;

use super::escape::printable;
use super::{block_sign, line_sign};
use crate::diff::{Anchor, BlockDiff, GraphDiff, LineDiff, LineStatus, Status, Token};

/// One row of a unified text diff.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextRow<'a> {
    /// What the row shows.
    pub kind: TextRowKind,
    /// An index into the diff's blocks; none for the signature.
    pub block: Option<usize>,
    /// What identifies its block or instruction in every version.
    pub anchor: Anchor,
    /// A space, `+`, `-`, `>` (moved in), `<` (moved out), `~` (a changed block) or `!` (a fault).
    /// A changed line is a `-` row and a `+` row, in which the changed tokens are marked.
    pub sign: char,
    /// The text, without the sign.
    pub text: Cow<'a, str>,
    /// Empty for headings and faults.
    pub tokens: &'a [Token],
}

/// What a row of a text diff shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextRowKind {
    /// The signature of the function.
    Signature,
    /// The label of a block.
    Heading,
    /// An instruction.
    Instruction,
    /// An error that the verifier found.
    Fault,
}

/// The changed and faulty blocks in full, and a count for each run of the others.
pub fn text(diff: &GraphDiff) -> String {
    let is_quiet = |row: &TextRow| {
        let block = row.block.map(|index| &diff.blocks[index]);
        block.is_some_and(|block| block.status == Status::Same && block.faults.is_empty())
    };
    let mut out = String::new();
    for run in text_rows(diff).chunk_by(|a, b| is_quiet(a) == is_quiet(b)) {
        if is_quiet(&run[0]) {
            let count = run.iter().filter(|row| row.kind == TextRowKind::Heading).count();
            let plural = if count == 1 { "" } else { "s" };
            out += &format!("  ... {count} unchanged {}{plural}\n", diff.form.block_noun());
            continue;
        }
        for row in run {
            let is_inner = matches!(row.kind, TextRowKind::Instruction | TextRowKind::Fault);
            out.push(row.sign);
            out += if is_inner { "   " } else { " " };
            out.extend(row.text.trim_start().chars().map(printable));
            out.push('\n');
        }
    }
    out
}

/// Every row of the function, unchanged ones included.
pub fn text_rows(diff: &GraphDiff) -> Vec<TextRow<'_>> {
    let signature = line_rows(&diff.signature, TextRowKind::Signature, None);
    let blocks = diff.blocks.iter().enumerate().flat_map(|(index, block)| block_rows(block, index));
    signature.chain(blocks).collect()
}

/// The heading, the instructions and then the faults.
pub(super) fn block_rows(block: &BlockDiff, index: usize) -> impl Iterator<Item = TextRow<'_>> {
    let (anchor, index) = (block.anchor, Some(index));
    let plain =
        move |kind, sign, text| TextRow { kind, block: index, anchor, sign, text, tokens: &[] };
    let heading = match &block.note {
        Some(note) => format!("{}:  ; {note}", block.label),
        None => format!("{}:", block.label),
    };
    std::iter::once(plain(TextRowKind::Heading, block_sign(block.status), heading.into()))
        .chain(block.lines.iter().flat_map(move |l| line_rows(l, TextRowKind::Instruction, index)))
        .chain(block.faults.iter().map(move |fault| plain(TextRowKind::Fault, '!', fault.into())))
}

fn line_rows(
    line: &LineDiff,
    kind: TextRowKind,
    block: Option<usize>,
) -> impl Iterator<Item = TextRow<'_>> {
    let (before, after) = (line.before.as_ref(), line.after.as_ref());
    let sides = match line.status {
        LineStatus::Changed => [('-', before), ('+', after)],
        status => [(line_sign(status), after.or(before)), (' ', None)],
    };
    sides.into_iter().filter_map(move |(sign, side)| {
        let (text, tokens) = (side?.text.as_str().into(), &side?.tokens[..]);
        Some(TextRow { kind, block, anchor: line.anchor, sign, text, tokens })
    })
}
