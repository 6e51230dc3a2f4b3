//! Edits to blocks, edges and phi entries.

use smallvec::SmallVec;

use super::occurrences::Part;
use super::{Changes, Editor, EventKind, Origin, Place};
use crate::ir::{BlockId, Constant, Entity, InstId, Instruction, Name, Value};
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
        let mut lost: Vec<(BlockId, BlockId)> = Vec::new();
        for &block in blocks {
            let survivors = self.successors(block).iter().filter(|next| !removed.contains(next));
            lost.extend(survivors.map(|survivor| (*survivor, block)));
        }
        lost.order();
        lost.dedup();
        for (survivor, block) in lost {
            self.remove_incoming(survivor, block);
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
        let id = self.terminator(source);
        let positions = self.block_positions(id, old);
        if positions.is_empty() || old == new {
            return;
        }
        let is_new_edge = !self.has_edge(source, new);
        if let Some(predecessors) = self.predecessors.get_mut() {
            predecessors.remove(source, &[old]);
            if is_new_edge {
                predecessors.add(source, &[new]);
            }
        }
        for index in positions {
            self.set_block(id, index, new);
        }
    }

    /// Appends a case to a switch. The caller must update the phis of `target`.
    pub(crate) fn add_case(&mut self, switch: InstId, case: Constant, target: BlockId) {
        let source = self.block_of(switch);
        if !self.has_edge(source, target)
            && let Some(predecessors) = self.predecessors.get_mut()
        {
            predecessors.add(source, &[target]);
        }
        self.write(Changes::CONTROL_FLOW);
        self.push_entry(switch, (target, case.into()), None);
    }

    /// Drops the cases of a switch that go to `target`. The caller must update its phis.
    pub(crate) fn remove_cases(&mut self, switch: InstId, target: BlockId) {
        for index in self.block_positions(switch, target).into_iter().rev() {
            if index > 0 {
                self.write(Changes::CONTROL_FLOW);
                self.remove_entry(switch, index);
            }
        }
        let source = self.block_of(switch);
        if !self.has_edge(source, target)
            && let Some(predecessors) = self.predecessors.get_mut()
        {
            predecessors.remove(source, &[target]);
        }
    }

    /// Gives the phi `value` for `predecessor`, in place of any it had.
    pub fn set_incoming(&mut self, phi: InstId, predecessor: BlockId, value: Value) {
        match self.block_position(phi, predecessor) {
            Some(index) => self.set_operand(phi, index, value),
            None => self.add_incoming(phi, predecessor, value),
        }
    }

    /// Adds an entry for a block that the phi has none for.
    pub fn add_incoming(&mut self, phi: InstId, predecessor: BlockId, value: Value) {
        self.push_entry(phi, (predecessor, value), None);
    }

    /// Puts `entries` in the place of the phi's entry for `predecessor`, which it must have.
    pub(crate) fn splice_incoming(
        &mut self,
        phi: InstId,
        predecessor: BlockId,
        entries: &[(BlockId, Value)],
    ) {
        let place = self.block_position(phi, predecessor);
        let place = place.expect("a phi has an entry for each predecessor");
        let [(block, value), ref others @ ..] = *entries else {
            return self.remove_entry(phi, place);
        };
        self.set_block(phi, place, block);
        self.set_operand(phi, place, value);
        let is_wide = self.is_wide(phi);
        for entry in others {
            self.push_entry(phi, *entry, is_wide.then_some(place));
        }
        if !is_wide && !others.is_empty() {
            self.restore_order(phi);
            let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(phi);
            instruction.blocks[place + 1..].rotate_right(others.len());
            instruction.operands[place + 1..].rotate_right(others.len());
        }
    }

    /// Drops the entry for `predecessor` from every phi of `block`.
    pub fn remove_incoming(&mut self, block: BlockId, predecessor: BlockId) {
        for phi in self.phi_list(block) {
            if let Some(index) = self.block_position(phi, predecessor) {
                self.remove_entry(phi, index);
            }
        }
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_incoming(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        for phi in self.phi_list(block) {
            if let Some(index) = self.block_position(phi, old) {
                self.set_block(phi, index, new);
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

    /// Leaves the index of predecessors to the caller.
    fn set_block(&mut self, id: InstId, index: usize, block: BlockId) {
        let mut changes = Changes::INSTRUCTIONS;
        changes.set(Changes::CONTROL_FLOW, !self[id].is_phi());
        changes.set(Changes::CALLS, self[id].opcode.is_call());
        let old =
            std::mem::replace(&mut self.write(changes).instruction_mut(id).blocks[index], block);
        self.update_table(id, index, [old, block].map(|block| Some(Part::Block(block))));
        self.record(id, EventKind::Changed);
    }

    fn discard_block(&mut self, block: BlockId, fate: EventKind) {
        self.set_merge(block, None);
        self.record(block, fate);
        let function = self.write(Changes::CONTROL_FLOW);
        function.unlink_block(block);
        function.free_block(block);
    }
}
