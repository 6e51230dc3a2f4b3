//! How much there is to see in each change, by which a large function chooses its first view.

use super::Drawing;
use crate::diff::{BlockDiff, LineStatus, TokenKind};
use crate::render::View;

/// More kinds of line than this are more than a glance takes in.
const MOST_KINDS: usize = 12;
/// A fault comes before any change.
const FAULT: u32 = 100_000;

impl Drawing {
    /// One number for each of [`changes`](Self::changes). Many lines of one kind count once, and
    /// what is there afterwards counts more than what went.
    pub fn weights(&self, view: View) -> Vec<u32> {
        let changes = self.changes(view).into_iter();
        changes.map(|place| weight(&self.picture.diff().blocks[place.block])).collect()
    }
}

fn weight(block: &BlockDiff) -> u32 {
    if !block.faults.is_empty() {
        return FAULT;
    }
    let (mut kinds, mut weight) = (Vec::new(), 1);
    for line in block.lines.iter().filter(|line| line.status != LineStatus::Same) {
        let kind = (line.status, line.newest().and_then(|text| text.first(TokenKind::Opcode)));
        if kinds.len() < MOST_KINDS && !kinds.contains(&kind) {
            kinds.push(kind);
            weight += match line.status {
                LineStatus::Added | LineStatus::Changed => 3,
                LineStatus::Removed | LineStatus::MovedIn => 1,
                LineStatus::Same | LineStatus::MovedOut => 0,
            };
        }
    }
    weight
}
