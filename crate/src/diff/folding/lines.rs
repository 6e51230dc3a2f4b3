//! Folds long runs of unchanged lines within a block.

use super::remark;
use crate::diff::{Anchor, BlockDiff, LineStatus};

/// The lines that stay on each side of a change, and at each end of the block.
const CONTEXT: usize = 3;
/// A shorter run is quicker to read than to unfold.
const LEAST_FOLDED: usize = 12;

pub(super) fn fold(block: &BlockDiff, opened: &[Anchor]) -> BlockDiff {
    let mut hidden = vec![true; block.lines.len()];
    let show_around = |hidden: &mut [bool], line: usize| {
        let end = hidden.len().min(line + CONTEXT + 1);
        hidden[line.saturating_sub(CONTEXT)..end].fill(false);
    };
    for (index, line) in block.lines.iter().enumerate() {
        if line.status != LineStatus::Same {
            show_around(&mut hidden, index);
        } else if index < CONTEXT || index + CONTEXT >= hidden.len() {
            hidden[index] = false;
        }
    }
    show_short_runs(&mut hidden);
    for anchor in if hidden.contains(&true) { opened } else { &[] } {
        let found = block.lines.iter().position(|line| line.anchor == anchor.first_in_fold());
        let Some(index) = found.filter(|index| hidden[*index]) else { continue };
        if anchor.is_fold() {
            let length = hidden[index..].iter().take_while(|is_hidden| **is_hidden).count();
            hidden[index..index + length].fill(false);
        } else {
            show_around(&mut hidden, index);
            show_short_runs(&mut hidden);
        }
    }

    let (mut lines, mut start) = (Vec::new(), 0);
    for run in hidden.chunk_by(|a, b| a == b) {
        let members = &block.lines[start..start + run.len()];
        start += run.len();
        match run[0] {
            true => lines.push(remark(
                members[0].anchor.of_fold(),
                format!("{} unchanged lines", members.len()),
            )),
            false => lines.extend_from_slice(members),
        }
    }
    BlockDiff {
        label: block.label.clone(),
        source_lines: block.source_lines.clone(),
        before: block.before.clone(),
        after: block.after.clone(),
        note: block.note.clone(),
        faults: block.faults.clone(),
        lines,
        ..*block
    }
}

fn show_short_runs(hidden: &mut [bool]) {
    let runs = hidden.chunk_by_mut(|a, b| a == b);
    runs.filter(|run| run.len() < LEAST_FOLDED).for_each(|run| run.fill(false));
}
