//! The distinct predecessors of each block.

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::occurrences::NARROW;
use crate::ir::{BlockId, Function};

pub(super) struct PredecessorIndex {
    lists: SecondaryMap<BlockId, SmallVec<[BlockId; 2]>>,
    /// Where an edge's source stands in its target's list, if that is past the first [`NARROW`].
    far: FxHashMap<(BlockId, BlockId), usize>,
}

impl PredecessorIndex {
    pub(crate) fn new(function: &Function) -> PredecessorIndex {
        let mut index =
            PredecessorIndex { lists: function.block_table(), far: FxHashMap::default() };
        for block in function.blocks() {
            index.add(block, function.successors(block));
        }
        index
    }

    /// `source` must have no edges to `targets` in the index.
    pub(crate) fn add(&mut self, source: BlockId, targets: &[BlockId]) {
        for &target in targets {
            let Some(entry) = self.lists.entry(target) else { continue };
            let list = entry.or_default();
            if list.last() != Some(&source) {
                if list.len() >= NARROW {
                    self.far.insert((source, target), list.len());
                }
                list.push(source);
            }
        }
    }

    /// A short list keeps its order. In a long one, the last block fills the gap.
    pub(crate) fn remove(&mut self, source: BlockId, targets: &[BlockId]) {
        for &target in targets {
            let Some(list) = self.lists.get_mut(target) else { continue };
            let near = list.iter().take(NARROW).position(|block| *block == source);
            let Some(position) = near.or_else(|| self.far.remove(&(source, target))) else {
                continue;
            };
            if list.len() <= NARROW {
                list.remove(position);
                continue;
            }
            list.swap_remove(position);
            match list.get(position) {
                Some(&moved) if position < NARROW => self.far.remove(&(moved, target)),
                Some(&moved) => self.far.insert((moved, target), position),
                None => None,
            };
        }
    }

    pub(crate) fn of(&self, block: BlockId) -> &[BlockId] {
        self.lists.get(block).map_or(&[], |list| list)
    }
}
