//! Edits to the merges of structured control flow.

use rustc_hash::FxHashMap;

use super::{Changes, Editor, EventKind};
use crate::ir::{BlockId, Merge};

impl Editor<'_> {
    /// Makes `header` start a construct, a different one, or none.
    pub fn set_merge(&mut self, header: BlockId, merge: Option<Merge>) {
        if self[header].merge == merge {
            return;
        }
        if let Some(headers) = self.headers.get_mut() {
            for target in self.function[header].merge.iter().flat_map(Merge::targets) {
                if headers.get(&target) == Some(&header) {
                    headers.remove(&target);
                }
            }
            let targets = merge.iter().flat_map(Merge::targets).filter(|target| *target != header);
            headers.extend(targets.map(|target| (target, header)));
        }
        self.write(Changes::CONTROL_FLOW).block_mut(header).merge = merge;
        self.record(header, EventKind::Changed);
    }

    /// The header that names `block` as its merge block or its continue target. A loop that is its
    /// own continue target does not count.
    pub fn header_of(&self, block: BlockId) -> Option<BlockId> {
        let headers = self.headers.get_or_init(|| {
            let mut headers = FxHashMap::default();
            for header in self.blocks() {
                let targets = self[header].merge.iter().flat_map(Merge::targets);
                headers.extend(
                    targets.filter(|target| *target != header).map(|target| (target, header)),
                );
            }
            headers
        });
        headers.get(&block).copied()
    }

    /// Hands a selection's merge to the block that now has its branch.
    pub(super) fn move_selection(&mut self, from: BlockId, to: BlockId) {
        if let Some(merge) = self[from].merge.clone().filter(|merge| !merge.is_loop()) {
            self.set_merge(from, None);
            self.set_merge(to, Some(merge));
        }
    }
}
