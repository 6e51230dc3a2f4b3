//! Edits to blocks, edges and phi entries.

use smallvec::SmallVec;

use super::{Changes, Editor, EventKind, Origin, Place};
use crate::ir::{BlockId, Entity, InstId, Instruction, Name, Value};
use crate::sorting::Order;

impl Editor<'_> {
    /// Adds an empty block after `previous`, or as the new entry. Its name is made unique.
    pub fn create_block(
        &mut self,
        previous: Option<BlockId>,
        name: Name,
        origin: impl Into<Origin>,
    ) -> BlockId {
        let origin = origin.into();
        let name = self.unique_name(name);
        let span = match origin {
            Origin::CreatedFrom(source) | Origin::ClonedFrom(source) if self.contains(source) => {
                self.span_of(source)
            }
            Origin::SplitFrom(source) => self.span_of(Entity::Block(source)),
            _ => Default::default(),
        };
        let function = self.write(Changes::CONTROL_FLOW);
        let block = function.allocate_block(name);
        function.block_mut(block).span = span;
        function.link_block(block, previous);
        self.record(block, EventKind::Created(origin));
        block
    }

    /// Changes only the order in which blocks are printed. Neither block may be before the entry.
    pub fn move_block(&mut self, block: BlockId, previous: BlockId) {
        if block != previous && self.previous_block(block) != Some(previous) {
            let function = self.write(Changes::CONTROL_FLOW);
            function.unlink_block(block);
            function.link_block(block, Some(previous));
        }
    }

    /// Deletes blocks that no other block leads to, with their entries in the phis of the rest.
    pub fn remove_blocks(&mut self, blocks: &[BlockId]) {
        let removed: rustc_hash::FxHashSet<BlockId> = blocks.iter().copied().collect();
        let mut survivors: Vec<BlockId> =
            blocks.iter().flat_map(|block| self.successors(*block)).copied().collect();
        survivors.retain(|block| !removed.contains(block));
        survivors.order();
        survivors.dedup();
        for survivor in survivors {
            self.retain_incoming(survivor, |predecessor| !removed.contains(&predecessor));
        }
        for &block in blocks.iter().rev() {
            while let Some(last) = self.last(block) {
                self.remove(last);
            }
        }
        for &block in blocks {
            self.discard_block(block, EventKind::Removed);
        }
    }

    /// Deletes a block that has been merged into `merge_target`. No edge or phi may still name it.
    pub fn absorb_block(&mut self, block: BlockId, merge_target: BlockId) {
        while let Some(last) = self.last(block) {
            self.remove(last);
        }
        self.discard_block(block, EventKind::MergedInto(merge_target));
    }

    /// Appends `block` to `predecessor`, which must be its only one and must jump to it.
    pub fn merge_into_predecessor(&mut self, block: BlockId, predecessor: BlockId) {
        while let Some(phi) = self.first(block).filter(|first| self[*first].is_phi()) {
            match self[phi].operands[0] {
                itself if itself == phi.into() => self.remove(phi),
                value => self.replace(phi, value),
            }
        }
        self.remove(self.terminator(predecessor));
        while let Some(first) = self.first(block) {
            self.move_to(first, Place::End(predecessor));
        }
        for successor in self.distinct_successors(predecessor) {
            self.rename_incoming(successor, block, predecessor);
        }
        self.move_selection(block, predecessor);
        self.discard_block(block, EventKind::MergedInto(predecessor));
    }

    /// Moves `first` and all after it to a new block, which the old one jumps to.
    pub fn split_block(&mut self, first: InstId, name: Name) -> BlockId {
        let block = self.block_of(first);
        let tail = self.create_block(Some(block), name, Origin::SplitFrom(block));
        let mut next = Some(first);
        while let Some(id) = next {
            next = self.next(id);
            self.move_to(id, Place::End(tail));
        }
        for successor in self.distinct_successors(tail) {
            self.rename_incoming(successor, block, tail);
        }
        self.move_selection(block, tail);
        self.insert(Place::End(block), Instruction::jump(tail), first);
        tail
    }

    /// Turns every edge from `source` to `old` towards `new`. The caller must update the phis of
    /// both.
    pub fn redirect(&mut self, source: BlockId, old: BlockId, new: BlockId) {
        self.replace_block_in(self.terminator(source), old, new);
    }

    /// Gives the phi `value` for `predecessor`, in place of any it had.
    pub fn set_incoming(&mut self, phi: InstId, predecessor: BlockId, value: Value) {
        match self[phi].blocks.iter().position(|block| *block == predecessor) {
            Some(index) => self.set_operand(phi, index, value),
            None => self.add_incoming(phi, predecessor, value),
        }
    }

    /// Adds an entry for a block that the phi has none for.
    pub fn add_incoming(&mut self, phi: InstId, predecessor: BlockId, value: Value) {
        let placeholder = self.context().boolean(false);
        let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(phi);
        instruction.blocks.push(predecessor);
        instruction.operands.push(placeholder.into());
        self.set_operand(phi, self[phi].operands.len() - 1, value);
        self.record(phi, EventKind::Changed);
    }

    /// Puts `entries` in the place of the phi's entry for `predecessor`, which it must have.
    pub(crate) fn splice_incoming(
        &mut self,
        phi: InstId,
        predecessor: BlockId,
        entries: &[(BlockId, Value)],
    ) {
        let place = self[phi].blocks.iter().position(|block| *block == predecessor);
        let place = place.expect("a phi has an entry for each predecessor");
        let placeholder = Value::from(self.context().boolean(false));
        // `set_operand` keeps the index of uses, and sees whether a global comes or goes.
        if entries.len() != 1 {
            self.set_operand(phi, place, placeholder);
            let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(phi);
            instruction.blocks.remove(place);
            instruction.blocks.insert_many(place, entries.iter().map(|_| predecessor));
            instruction.operands.remove(place);
            instruction.operands.insert_many(place, entries.iter().map(|_| placeholder));
        }
        for (index, (block, value)) in (place..).zip(entries) {
            self.write(Changes::INSTRUCTIONS).instruction_mut(phi).blocks[index] = *block;
            self.set_operand(phi, index, *value);
        }
        self.record(phi, EventKind::Changed);
    }

    /// Drops the entry for `predecessor` from every phi of `block`.
    pub fn remove_incoming(&mut self, block: BlockId, predecessor: BlockId) {
        self.retain_incoming(block, |source| source != predecessor);
    }

    /// Keeps, in every phi of `block`, only the entries whose block passes `keep`.
    pub fn retain_incoming(&mut self, block: BlockId, keep: impl Fn(BlockId) -> bool) {
        for phi in self.phi_list(block) {
            self.modify(phi, |phi| {
                (phi.blocks, phi.operands) =
                    phi.incoming().filter(|(source, _)| keep(*source)).unzip()
            });
        }
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_incoming(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        for phi in self.phi_list(block) {
            if let Some(index) = self[phi].blocks.iter().position(|source| *source == old) {
                self.write(Changes::INSTRUCTIONS).instruction_mut(phi).blocks[index] = new;
                self.record(phi, EventKind::Changed);
            }
        }
    }

    /// The phis of a block, as a list that can be walked while editing.
    pub fn phi_list(&self, block: BlockId) -> SmallVec<[InstId; 4]> {
        self.phis(block).collect()
    }

    /// Each successor once, in the order of its first edge.
    pub fn distinct_successors(&self, block: BlockId) -> SmallVec<[BlockId; 4]> {
        match *self.successors(block) {
            [only] => [only].into_iter().collect(),
            [first, second] if first != second => [first, second].into_iter().collect(),
            ref all => {
                let mut seen = rustc_hash::FxHashSet::default();
                all.iter().copied().filter(|successor| seen.insert(*successor)).collect()
            }
        }
    }

    fn replace_block_in(&mut self, id: InstId, old: BlockId, new: BlockId) {
        self.modify(id, |instruction| {
            for block in instruction.blocks.iter_mut().filter(|block| **block == old) {
                *block = new;
            }
        });
    }

    fn discard_block(&mut self, block: BlockId, fate: EventKind) {
        self.set_merge(block, None);
        self.record(block, fate);
        let function = self.write(Changes::CONTROL_FLOW);
        function.unlink_block(block);
        function.free_block(block);
    }
}
