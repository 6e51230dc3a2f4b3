//! Edits to instructions.

use super::occurrences::{NARROW, Part};
use super::{Changes, Editor, EventKind, Origin};
use crate::ir::{BlockId, ConstantKind, Entity, InstId, Instruction, Name, Opcode, Value};

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Directly before an instruction.
    Before(InstId),
    /// Directly after an instruction.
    After(InstId),
    /// After the phis that the block has: the place for another.
    AfterPhis(BlockId),
    /// Directly before the terminator of a block.
    BeforeTerminator(BlockId),
    /// Last in a block that has no terminator yet.
    End(BlockId),
}

impl Editor<'_> {
    /// Adds an instruction. Its name is made unique, and if it has no debug location it takes its
    /// origin's.
    pub fn insert(
        &mut self,
        place: Place,
        mut instruction: Instruction,
        origin: impl Into<Origin>,
    ) -> InstId {
        let origin = origin.into();
        instruction.name =
            if instruction.has_result() { self.unique_name(instruction.name) } else { Name::None };
        if let Origin::CreatedFrom(Entity::Instruction(source)) = origin
            && self.contains(source)
        {
            instruction.span = self[source].span;
            if !matches!(instruction.opcode, Opcode::Phi | Opcode::Alloca) {
                instruction.location = instruction.location.or(self[source].location);
            }
        }
        if instruction.is_phi() {
            self.added_phi_entries += instruction.blocks.len();
        }
        let (block, next) = self.resolve(place);
        let changes = self.changes_from(&instruction);
        let function = self.write(changes);
        let id = function.allocate(instruction);
        function.link(id, block, next);
        self.add_to_indices(id);
        self.record(id, EventKind::Created(origin));
        id
    }

    /// Deletes an instruction. Whatever still uses it gets poison, which a debug record shows as
    /// optimised out.
    pub fn remove(&mut self, id: InstId) {
        self.record(id, EventKind::Removed);
        self.delete(id);
    }

    /// Makes every user of the instruction use `value`, and deletes it.
    pub fn replace(&mut self, id: InstId, value: impl Into<Value>) {
        let value = value.into();
        self.record(id, EventKind::ReplacedBy(value));
        self.replace_uses(id, value);
        self.delete(id);
    }

    /// Makes every user of `old`, debug records included, use `new`.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        for user in self.all_users(old) {
            self.replace_operand(user, old, new);
        }
    }

    /// Replaces each `old` among the operands of one instruction.
    pub fn replace_operand(&mut self, user: InstId, old: Value, new: Value) {
        let count = self[user].operands.len();
        if count > NARROW {
            for index in self.operand_positions(user, old) {
                self.set_operand(user, index, new);
            }
            return;
        }
        for index in 0..count {
            if self[user].operands[index] == old {
                self.set_operand(user, index, new);
            }
        }
    }

    /// Replaces one operand of an instruction.
    pub fn set_operand(&mut self, user: InstId, index: usize, value: impl Into<Value>) {
        let (old, new) = (self[user].operands[index], value.into());
        if old == new {
            return;
        }
        let is_debug = self[user].is_debug();
        if let Some(uses) = self.uses.get_mut() {
            uses.get_mut().remove(old, is_debug);
            uses.get_mut().add(new, user, is_debug);
        }
        let mut changes = Changes::INSTRUCTIONS;
        changes.set(Changes::CALLS, self.mentions_global(old) || self.mentions_global(new));
        self.write(changes).instruction_mut(user).operands[index] = new;
        self.update_table(user, index, [old, new].map(|value| Some(Part::Operand(value))));
        self.record(user, EventKind::Changed);
    }

    /// Changes an instruction in place, so that it keeps its identity. The closure cannot change
    /// its name.
    pub fn modify(&mut self, id: InstId, change: impl FnOnce(&mut Instruction)) {
        self.restore_order(id);
        let old = self.shared(id);
        let mut new = Instruction::clone(&old);
        change(&mut new);
        new.name = match (old.has_result(), new.has_result()) {
            (_, false) => Name::None,
            (true, true) => old.name,
            (false, true) => self.unique_name(new.name),
        };
        if new == *old {
            return;
        }
        if new.is_phi() {
            self.added_phi_entries += new.blocks.len().saturating_sub(old.blocks.len());
        }
        let mut changes = self.changes_from(&old) | self.changes_from(&new);
        changes.set(Changes::CONTROL_FLOW, old.successors() != new.successors());
        self.remove_from_indices(id);
        self.write(changes).set_instruction(id, new);
        self.add_to_indices(id);
        self.record(id, EventKind::Changed);
        // A selection construct needs a conditional terminator, so its merge goes with that.
        let (block, chooses) =
            (self.block_of(id), matches!(self[id].opcode, Opcode::Branch | Opcode::Switch));
        if old.is_terminator()
            && !chooses
            && self[block].merge.as_ref().is_some_and(|merge| !merge.is_loop())
        {
            self.set_merge(block, None);
        }
    }

    /// Puts `new` in the place of an instruction, keeping its identity, name, users and debug
    /// location.
    pub fn rewrite(&mut self, id: InstId, new: Instruction) {
        self.modify(id, |old| *old = Instruction { location: old.location, span: old.span, ..new });
    }

    /// Moves an instruction, which keeps its identity and its users.
    pub fn move_to(&mut self, id: InstId, place: Place) {
        let (block, next) = self.resolve(place);
        let source = self.block_of(id);
        if next == Some(id) || (source, self.next(id)) == (block, next) {
            return;
        }
        let moved = self.shared(id);
        if let Some(predecessors) = self.predecessors.get_mut() {
            predecessors.remove(source, moved.successors());
            predecessors.add(block, moved.successors());
        }
        let changes = if moved.is_terminator() { Changes::CONTROL_FLOW } else { Changes::empty() };
        let function = self.write(changes | Changes::INSTRUCTIONS);
        function.unlink(id);
        function.link(id, block, next);
        self.record(id, EventKind::Moved(source));
    }

    fn delete(&mut self, id: InstId) {
        if self[id].has_result() && self.use_index().may_be_used(id.into()) {
            let mut users = self.all_users(id.into());
            users.retain(|user| *user != id);
            if !users.is_empty() {
                let poison = self.context().poison(self[id].ty);
                for user in users {
                    self.replace_operand(user, id.into(), poison.into());
                }
            }
        }
        self.remove_from_indices(id);
        if !self.tables.get_mut().is_empty() {
            self.tables.get_mut().remove(&id);
        }
        let changes = self.changes_from(&self[id]);
        let function = self.write(changes);
        function.unlink(id);
        function.free(id);
    }

    /// As [`crate::ir::Function::pad`], but quick in a block with many phis.
    pub fn pad(&self, block: BlockId) -> Option<InstId> {
        let mut rest = std::iter::successors(self.after_phis(block), |id| self.next(*id));
        rest.find(|id| !self[*id].is_debug()).filter(|id| self[*id].opcode.is_pad())
    }

    /// As [`crate::ir::Function::insertion_point`], but quick in a block with many phis.
    pub fn insertion_point(&self, block: BlockId) -> Option<InstId> {
        self.pad(block).map_or_else(|| self.after_phis(block), |pad| self.next(pad))
    }

    /// The first instruction of a block that is not a phi.
    fn after_phis(&self, block: BlockId) -> Option<InstId> {
        let mut late_phis = self.late_phis.borrow_mut();
        let is_still_here = |phi: &InstId| {
            self.contains(*phi) && self.block_of(*phi) == block && self[*phi].is_phi()
        };
        let mut next = late_phis.get(&block).copied().filter(is_still_here).or(self.first(block));
        let mut count = 0;
        while let Some(phi) = next.filter(|id| self[*id].is_phi()) {
            count += 1;
            next = self.next(phi);
            if count % NARROW == 0 {
                late_phis.insert(block, phi);
            }
        }
        next
    }

    fn resolve(&self, place: Place) -> (BlockId, Option<InstId>) {
        match place {
            Place::Before(id) => (self.block_of(id), Some(id)),
            Place::After(id) => (self.block_of(id), self.next(id)),
            Place::AfterPhis(block) => (block, self.after_phis(block)),
            Place::BeforeTerminator(block) => (block, Some(self.terminator(block))),
            Place::End(block) => (block, None),
        }
    }

    fn add_to_indices(&mut self, id: InstId) {
        let instruction = &self.function[id];
        if let Some(uses) = self.uses.get_mut() {
            uses.get_mut().add_all(id, instruction);
        }
        if let Some(predecessors) = self.predecessors.get_mut() {
            predecessors.add(self.function.block_of(id), instruction.successors());
        }
    }

    fn remove_from_indices(&mut self, id: InstId) {
        let instruction = &self.function[id];
        if let Some(uses) = self.uses.get_mut() {
            uses.get_mut().remove_all(instruction);
        }
        if let Some(predecessors) = self.predecessors.get_mut() {
            predecessors.remove(self.function.block_of(id), instruction.successors());
        }
    }

    /// What changes when this instruction comes or goes.
    fn changes_from(&self, instruction: &Instruction) -> Changes {
        let mut changes = Changes::INSTRUCTIONS;
        changes.set(Changes::CONTROL_FLOW, instruction.is_terminator());
        let mentions_global =
            || instruction.operands.iter().any(|operand| self.mentions_global(*operand));
        changes.set(Changes::CALLS, instruction.opcode.is_call() || mentions_global());
        changes
    }

    fn mentions_global(&self, value: Value) -> bool {
        let is_global = &mut |kind: &ConstantKind| {
            matches!(kind, ConstantKind::Global(_) | ConstantKind::BlockAddress(..))
        };
        value.as_constant().is_some_and(|constant| self.context().any_part(constant, is_global))
    }
}
