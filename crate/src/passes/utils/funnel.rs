//! A block that all paths from a few others soon go through.

use rustc_hash::FxHashSet;

use crate::ir::{BlockId, Editor};

/// The most blocks that are searched.
const REACH: usize = 64;

/// A variable that is defined only before the neck has the same value everywhere after it, so SSA
/// repair need not search the blocks between there and a distant use.
pub(super) struct Funnel {
    before: FxHashSet<BlockId>,
    neck: BlockId,
}

impl Funnel {
    pub(super) fn below(editor: &Editor, starts: &[BlockId]) -> Option<Funnel> {
        let mut before: FxHashSet<BlockId> = starts.iter().copied().collect();
        let (mut fresh, mut frontier) = (starts.to_vec(), Vec::new());
        loop {
            for target in fresh.drain(..).flat_map(|block| editor.successors(block)) {
                if before.len() + frontier.len() > REACH {
                    return None;
                }
                if !before.contains(target) && !frontier.contains(target) {
                    frontier.push(*target);
                }
            }
            if frontier.len() < 2 {
                return Some(Funnel { before, neck: frontier.pop()? });
            }
            // A join waits for its predecessors, since it may be the neck.
            let is_ready = |block: &BlockId| {
                editor.predecessors(*block).iter().all(|source| before.contains(source))
            };
            let next = frontier.remove(frontier.iter().position(is_ready).unwrap_or(0));
            before.insert(next);
            fresh.push(next);
        }
    }

    /// A block with the same value at its start. Every path to `block` must pass a start.
    pub(super) fn stand_in(&self, block: BlockId) -> BlockId {
        if self.before.contains(&block) { block } else { self.neck }
    }
}
