//! Stack slots: which of them escape, where they lie, and their lifetimes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Executor;
use super::instruction::Operands;
use crate::ir::{CastOp, Detail, Function, InstId, Instruction, Intrinsic, Module, Opcode};
use crate::prover::formula::Term;
use crate::prover::memory::Write;
use crate::prover::value::{LOCAL, PRIVATE, Scalar};
use crate::prover::world::{Layout, Place};
use crate::prover::{Attempt, unmodelled};

/// Slots that have lifetime markers.
pub(super) const MOST_LIFETIMES: u32 = 128;

/// What is known of the allocas before the function runs.
#[derive(Default)]
pub(super) struct Slots {
    escaping: FxHashSet<InstId>,
    /// Those that a `lifetime.start` names, which are dead until then.
    started: FxHashSet<InstId>,
    marked: FxHashSet<InstId>,
}

#[derive(Default)]
pub(super) struct Allocated<'t> {
    /// How many of each name there have been.
    counts: FxHashMap<String, u32>,
    /// The name of the alloca of each private slot.
    pub names: FxHashMap<Term<'t>, String>,
    /// The objects that have a bit in the state, in its order.
    with_lifetimes: Vec<Term<'t>>,
}

impl Slots {
    pub(super) fn of(module: &Module, function: &Function) -> Slots {
        let mut roots: [Vec<InstId>; 3] = Default::default();
        for instruction in function.instructions().map(|id| &function[id]) {
            let intrinsic = module.intrinsic(instruction);
            for (index, operand) in instruction.operands.iter().enumerate() {
                let holds = [
                    lets_escape(module, instruction, index),
                    intrinsic == Some(Intrinsic::LifetimeStart),
                    intrinsic.is_some_and(Intrinsic::is_lifetime_marker),
                ];
                for (roots, _) in roots.iter_mut().zip(holds).filter(|(_, holds)| *holds) {
                    roots.extend(operand.as_instruction());
                }
            }
        }
        let [escaping, started, marked] = roots.map(|roots| with_bases(function, roots));
        Slots { escaping, started, marked }
    }

    pub(super) fn any_escapes(&self, function: &Function) -> bool {
        function
            .instructions()
            .any(|id| function[id].opcode == Opcode::Alloca && self.escaping.contains(&id))
    }
}

/// Whether its result is a pointer into the same object as an operand.
fn derives(instruction: &Instruction) -> bool {
    use Opcode::*;
    matches!(instruction.opcode, GetElementPtr | Cast(CastOp::BitCast) | Phi | Select | Freeze)
}

fn lets_escape(module: &Module, user: &Instruction, operand: usize) -> bool {
    use Intrinsic::*;
    match user.opcode {
        _ if module.is_volatile(user) => true,
        Opcode::Load | Opcode::ICmp(_) | Opcode::Debug => false,
        Opcode::Store => operand == 0,
        Opcode::Call => !matches!(
            module.intrinsic(user),
            Some(LifetimeStart | LifetimeEnd | Memcpy | Memmove | Memset)
        ),
        _ => !derives(user),
    }
}

/// These values, and all that they derive from.
fn with_bases(function: &Function, mut waiting: Vec<InstId>) -> FxHashSet<InstId> {
    let mut found = FxHashSet::default();
    while let Some(id) = waiting.pop() {
        if found.insert(id) && derives(&function[id]) {
            waiting.extend(function[id].operands.iter().filter_map(|it| it.as_instruction()));
        }
    }
    found
}

impl<'t> Executor<'_, 't> {
    /// A slot that escapes lies where the target's next one of that size does, which is a choice
    /// that the source is free to make. The address of any other is unknown.
    pub(super) fn allocate(
        &mut self,
        id: InstId,
        alloca: &Instruction,
        operands: &Operands<'t>,
    ) -> Attempt<Scalar<'t>> {
        let Detail::Alloca { ty, align } = alloca.detail else { return unmodelled("this alloca") };
        let count = operands.values.first().map_or(Some(1), |count| {
            count[0].bits.value().filter(|_| count[0].poison.is_false())?.try_into().ok()
        });
        let size = count
            .zip(self.module.allocation_size(ty))
            .and_then(|(count, size): (u64, _)| count.checked_mul(size));
        let (Some(size), Some(align)) = (size, align.or(self.module.alignment(ty))) else {
            return unmodelled("an alloca whose size is not a constant");
        };
        let (escapes, is_marked) =
            (self.stack.escaping.contains(&id), self.stack.marked.contains(&id));
        let class = if escapes { LOCAL } else { PRIVATE };
        let layout = Layout {
            class,
            size,
            is_exact: true,
            align: align.bytes(),
            is_constant: false,
            is_unique: !is_marked,
        };
        let side = if self.is_target() { "target" } else { "source" };
        let shared = self.next_name(format!("escaping slot of {size}"), escapes);
        let pointer = match self.world.find(&shared) {
            None if escapes && self.is_target() => self.world.create(shared, layout)?,
            Some(twin)
                if escapes
                    && twin.layout.align >= layout.align
                    && twin.layout.is_unique >= layout.is_unique =>
            {
                twin.pointer
            }
            _ => {
                let name = self.next_name(format!("slot of the {side}"), true);
                self.world.create(name, layout)?
            }
        };
        if is_marked && self.allocated.with_lifetimes.len() == MOST_LIFETIMES as usize {
            return unmodelled(format!("more than {MOST_LIFETIMES} slots with lifetimes"));
        }
        if !escapes {
            let name = self.module.context().bare_name(alloca.name);
            self.allocated.names.insert(pointer.object, format!("%{name}"));
        }
        self.allocated.with_lifetimes.extend(is_marked.then_some(pointer.object));
        self.set_alive(pointer, !self.stack.started.contains(&id));
        Ok(pointer)
    }

    pub(super) fn mark_lifetime(&mut self, pointer: Scalar<'t>, is_start: bool) -> Attempt<()> {
        let is_whole = self.world.known(pointer.object).is_some_and(|it| it.pointer == pointer);
        if !is_whole || !self.allocated.with_lifetimes.contains(&pointer.object) {
            return unmodelled("a lifetime marker on anything but an alloca");
        }
        self.set_alive(pointer, is_start);
        Ok(())
    }

    pub(super) fn is_dead(&self, object: Term<'t>) -> Term<'t> {
        let slots = self.allocated.with_lifetimes.iter().zip(0..);
        self.terms.any(slots.map(|(slot, index)| slot.equals(object) & self.state.dead.bit(index)))
    }

    fn set_alive(&mut self, pointer: Scalar<'t>, is_alive: bool) {
        if let Some(index) =
            self.allocated.with_lifetimes.iter().position(|it| *it == pointer.object)
        {
            let (dead, bit) = (self.state.dead, self.state.dead.like(1 << index));
            self.state.dead = if is_alive { dead & !bit } else { dead | bit };
        }
        self.write(match is_alive {
            true => Write::Forget { place: Place::of(pointer), size: None },
            false => Write::Kill { object: pointer.object },
        });
    }

    fn next_name(&mut self, stem: String, is_taken: bool) -> String {
        let count = self.allocated.counts.entry(stem.clone()).or_default();
        *count += u32::from(is_taken);
        format!("{stem} {count}")
    }
}
