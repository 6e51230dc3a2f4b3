//! The editor, with a list of the instructions that are still to be looked at.

use std::ops::{Deref, DerefMut};

use slotmap::SecondaryMap;

use crate::analysis::{AliasAnalysis, Cfg};
use crate::ir::{
    BinaryOp, CastOp, Editor, Flags, InstId, Instruction, IntPredicate, Opcode, Place, Type, Value,
};

/// The most operands of an instruction, or uses of a slot, that are looked at after every change.
const NARROW: usize = 32;

/// Shows that a rule has made its rewrite. A rule that returns `None` has changed nothing.
pub(super) struct Done;

pub(super) struct Combiner<'a, 'm> {
    editor: &'a mut Editor<'m>,
    pub graph: &'a Cfg,
    pub aliases: &'a AliasAnalysis,
    /// The instruction that the rules are looking at.
    pub id: InstId,
    pending: Vec<InstId>,
    /// What is costly to look at, and so waits until all else has settled.
    postponed: Vec<InstId>,
    is_pending: SecondaryMap<InstId, ()>,
}

impl<'m> Deref for Combiner<'_, 'm> {
    type Target = Editor<'m>;

    fn deref(&self) -> &Editor<'m> {
        self.editor
    }
}

impl DerefMut for Combiner<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.editor
    }
}

impl<'a, 'm> Combiner<'a, 'm> {
    pub(crate) fn new(
        editor: &'a mut Editor<'m>,
        graph: &'a Cfg,
        aliases: &'a AliasAnalysis,
    ) -> Self {
        let blocks = graph.reverse_postorder().iter();
        let all = blocks.flat_map(|block| editor.instructions_in(*block));
        let mut pending: Vec<InstId> = all.filter(|id| !editor[*id].is_debug()).collect();
        pending.reverse();
        let mut is_pending = editor.instruction_table();
        is_pending.extend(pending.iter().map(|id| (*id, ())));
        Combiner {
            editor,
            graph,
            aliases,
            id: InstId::default(),
            pending,
            postponed: Vec::new(),
            is_pending,
        }
    }

    /// Unreachable code is left alone, since an instruction there may use itself.
    pub(crate) fn next_instruction(&mut self) -> Option<InstId> {
        loop {
            self.id = self.pending.pop().or_else(|| self.postponed.pop())?;
            self.is_pending.remove(self.id);
            if self.contains(self.id) && self.graph.is_reachable(self.block_of(self.id)) {
                return Some(self.id);
            }
        }
    }

    /// Whether the value is an instruction that goes when its one user does.
    pub(crate) fn is_single_use(&self, value: Value) -> bool {
        value.as_instruction().is_some() && self.use_count(value) == 1
    }

    /// In a funclet, a call needs a bundle that names it.
    pub(crate) fn can_add_calls(&self) -> bool {
        let is_funclet =
            |block| self.pad(block).is_some_and(|pad| self[pad].opcode != Opcode::LandingPad);
        !self.context().has_attribute(self.header().placement, "personality")
            || !self.blocks().any(is_funclet)
    }

    /// Says why the rewrite that follows is made.
    pub(crate) fn because(&mut self, reason: &str) {
        let id = self.id;
        self.remark(id, |say| format!("{}: {reason}", say.value(id)));
    }

    /// Adds an instruction before the current one.
    pub(crate) fn emit(&mut self, instruction: Instruction) -> Value {
        self.emit_at(Place::Before(self.id), instruction)
    }

    pub(crate) fn emit_at(&mut self, place: Place, instruction: Instruction) -> Value {
        let suffix = format!(".{}", instruction.opcode.name());
        let name = self.context().derived_name(self[self.id].name, &suffix);
        let new = self.editor.insert(place, instruction.named(name), self.id);
        self.revisit(new);
        new.into()
    }

    pub(crate) fn becomes(&mut self, new: Instruction) -> Option<Done> {
        let (id, old) = (self.id, self.shared(self.id));
        self.editor.rewrite(id, new);
        self.revisit_users(id.into());
        self.revisit(id);
        self.release(&old);
        Some(Done)
    }

    pub(crate) fn becomes_binary(
        &mut self,
        operation: BinaryOp,
        [a, b]: [Value; 2],
        flags: Flags,
    ) -> Option<Done> {
        self.becomes(Instruction::binary(operation, self[self.id].ty, a, b).with_flags(flags))
    }

    pub(crate) fn becomes_comparison(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<Done> {
        self.becomes(Instruction::new(Opcode::ICmp(predicate), self[self.id].ty, [a, b]))
    }

    pub(crate) fn becomes_cast(&mut self, operation: CastOp, operand: Value) -> Option<Done> {
        self.becomes(Instruction::cast(operation, operand, self[self.id].ty))
    }

    /// Replaces the current instruction.
    pub(crate) fn gives(&mut self, value: Value) -> Option<Done> {
        let (id, old) = (self.id, self.shared(self.id));
        self.revisit_users(id.into());
        self.editor.replace(id, value);
        self.release(&old);
        Some(Done)
    }

    pub(crate) fn delete(&mut self, id: InstId) -> Option<Done> {
        let old = self.shared(id);
        self.editor.remove(id);
        self.release(&old);
        Some(Done)
    }

    /// An integer at another width, extended with `extension` if that is wider.
    pub(crate) fn resized(&mut self, value: Value, ty: Type, extension: CastOp) -> Value {
        let bits = |ty: Type| self.context().integer_bits(self.context().scalar_type(ty));
        match bits(self.ty(value)).cmp(&bits(ty)) {
            std::cmp::Ordering::Less => self.emit(Instruction::cast(extension, value, ty)),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.emit(Instruction::cast(CastOp::Trunc, value, ty)),
        }
    }

    /// Deletes the operands that only `old` used, so that use counts are true for the next rule.
    fn release(&mut self, old: &Instruction) {
        let mut released: Vec<Value> = old.operands.to_vec();
        while let Some(value) = released.pop() {
            let Some(id) = value.as_instruction().filter(|id| self.contains(*id)) else { continue };
            if crate::passes::utils::dead::is_dead(self, id) {
                released.extend(self[id].operands.iter().copied());
                self.editor.remove(id);
                continue;
            }
            if self.use_count(id) == 1 {
                self.revisit_users(value);
            }
            // A slot may have lost its last reader, and a phi its last use outside a cycle.
            if matches!(self[id].opcode, Opcode::Alloca | Opcode::Phi) {
                self.revisit(id);
            }
        }
    }

    fn revisit_users(&mut self, value: Value) {
        for user in self.users(value) {
            self.revisit(user);
        }
    }

    fn revisit(&mut self, id: InstId) {
        if self.is_pending.insert(id, ()).is_some() {
            return;
        }
        let is_wide = self[id].operands.len() > NARROW
            || self[id].opcode == Opcode::Alloca && self.use_count(id) as usize > NARROW;
        if is_wide { &mut self.postponed } else { &mut self.pending }.push(id);
    }
}
