//! Folds long runs of lines within a block: unchanged ones, and on request those with one fate.

use super::remark;
use crate::diff::{Anchor, BlockDiff, LineDiff, LineStatus, TokenKind};

/// The lines that stay on each side of a change, and at each end of the block.
const CONTEXT: usize = 3;
/// A shorter run is quicker to read than to unfold.
const LEAST_FOLDED: usize = 12;
/// New code is what a reader came for, so it takes more of that.
const LEAST_ADDED: usize = 36;
const MOST_OPCODES: usize = 3;

/// For each line, the status of the fold that hides it.
type Hidden = [Option<LineStatus>];

pub(super) fn fold(block: &BlockDiff, opened: &[Anchor], folds_changes: bool) -> BlockDiff {
    let mut hidden = hidden_at_first(&block.lines, folds_changes);
    show_short_runs(&mut hidden);
    for anchor in if hidden.iter().any(Option::is_some) { opened } else { &[] } {
        // A line that moved within the block is there twice.
        for (index, line) in block.lines.iter().enumerate() {
            let status = hidden[index];
            if line.anchor != anchor.first_in_fold() || status.is_none() {
                continue;
            }
            if anchor.is_fold() {
                let length = hidden[index..].iter().take_while(|other| **other == status).count();
                hidden[index..index + length].fill(None);
            } else {
                around(&mut hidden, index).fill(None);
                show_short_runs(&mut hidden);
            }
        }
    }

    let (mut lines, mut start) = (Vec::new(), 0);
    for run in hidden.chunk_by(|a, b| a == b) {
        let members = &block.lines[start..start + run.len()];
        start += run.len();
        match run[0] {
            Some(status) => lines.push(remark(members[0].anchor.of_fold(), status, words(members))),
            None => lines.extend_from_slice(members),
        }
    }
    block.with_lines(lines)
}

fn hidden_at_first(lines: &[LineDiff], folds_changes: bool) -> Vec<Option<LineStatus>> {
    let mut hidden = vec![Some(LineStatus::Same); lines.len()];
    for (index, line) in lines.iter().enumerate() {
        if line.status != LineStatus::Same {
            around(&mut hidden, index).fill(None);
        } else if index < CONTEXT || index + CONTEXT >= lines.len() {
            hidden[index] = None;
        }
    }
    // The last line says where the block leads, and each changed line has its own news.
    for (index, line) in lines.iter().enumerate().rev().skip(1) {
        if folds_changes && !matches!(line.status, LineStatus::Same | LineStatus::Changed) {
            hidden[index] = Some(line.status);
        }
    }
    hidden
}

fn around(hidden: &mut Hidden, line: usize) -> &mut Hidden {
    let end = hidden.len().min(line + CONTEXT + 1);
    &mut hidden[line.saturating_sub(CONTEXT)..end]
}

fn show_short_runs(hidden: &mut Hidden) {
    for run in hidden.chunk_by_mut(|a, b| a == b) {
        let least = if run[0] == Some(LineStatus::Added) { LEAST_ADDED } else { LEAST_FOLDED };
        if run.len() < least {
            run.fill(None);
        }
    }
}

/// "12 unchanged lines", or "40 removed lines: alloca, store".
fn words(run: &[LineDiff]) -> String {
    let fate = match run[0].status {
        LineStatus::Same => return format!("{} unchanged lines", run.len()),
        LineStatus::Changed => "changed lines",
        LineStatus::Added => "added lines",
        LineStatus::Removed => "removed lines",
        LineStatus::MovedIn => "lines moved here",
        LineStatus::MovedOut => "lines moved away",
    };
    let (mut text, mut opcodes) = (format!("{} {fate}", run.len()), Vec::new());
    for line in run.iter().filter_map(LineDiff::newest) {
        // A line without an opcode must not pass for one of those that are named.
        let opcode = line.first(TokenKind::Opcode).unwrap_or("…");
        if opcodes.contains(&opcode) {
            continue;
        }
        let is_last = opcodes.len() == MOST_OPCODES || opcode == "…";
        if is_last {
            text.push_str(if opcodes.is_empty() { "" } else { ", …" });
            break;
        }
        text.extend([if opcodes.is_empty() { ": " } else { ", " }, opcode]);
        opcodes.push(opcode);
    }
    text
}
