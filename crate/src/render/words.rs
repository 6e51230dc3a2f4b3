//! One line of a diff as words, for a face that sets them itself.

use std::borrow::Cow;

use super::wrap::Mark;
use super::{View, card};
use crate::diff::{Anchor, LineDiff, Status, TokenKind};

/// A token of a line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Word<'a> {
    /// How it is written.
    pub text: Cow<'a, str>,
    /// Whether white space comes before it.
    pub follows_space: bool,
    /// Its role, by which it is coloured.
    pub kind: Option<TokenKind>,
    /// Removed or added, if only one version has it.
    pub change: Option<Status>,
    /// The value or block that it names.
    pub target: Option<Anchor>,
    /// What a shortened name stands for.
    pub whole: Option<&'a str>,
}

/// A line as a view has it. The unified view has the old words before the new ones or, where that
/// would be hard to read, the new version alone.
pub fn words(line: &LineDiff, view: View) -> Vec<Word<'_>> {
    let rows = card::paragraphs(line, view, usize::MAX).pop().map_or(Vec::new(), |last| last.rows);
    let words = rows.into_iter().flatten().map(|piece| Word {
        text: piece.text,
        follows_space: piece.space_before,
        kind: piece.kind,
        change: piece.mark.map(|mark| match mark {
            Mark::Old => Status::Removed,
            Mark::New => Status::Added,
        }),
        target: piece.target,
        whole: piece.whole,
    });
    words.collect()
}
