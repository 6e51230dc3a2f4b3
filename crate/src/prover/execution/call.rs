//! Calls of functions that we do not look into.
//!
//! One that may write is an event: both versions must make it, and the world answers by its number.
//! One that writes nothing may be moved, merged or dropped, so the world answers by its arguments.

use rustc_hash::FxHashSet;

use super::Executor;
use crate::eval::Contract;
use crate::ir::{Effects, Flags, Instruction, Intrinsic, MemoryAccess, MemoryEffects, Module};
use crate::prover::behaviour::{Action, CallResult, Event};
use crate::prover::choices::{identity, is_undef, picking, settled};
use crate::prover::formula::Term;
use crate::prover::interface::name;
use crate::prover::memory::Write;
use crate::prover::promises::{Position, Promises};
use crate::prover::value::{Kind, Scalar, Scalars, kinds};
use crate::prover::world::{COUNT_BITS, Place};
use crate::prover::{Attempt, unmodelled};

/// A call, once its arguments have been held to their attributes.
pub(super) struct Call<'c, 't> {
    pub instruction: &'c Instruction,
    pub arguments: Vec<Scalars<'t>>,
    pub kinds: Vec<Vec<Kind>>,
    pub result: Vec<Kind>,
}

impl<'t> Executor<'_, 't> {
    pub(super) fn call(&mut self, instruction: &Instruction) -> Attempt<Scalars<'t>> {
        let (module, context) = (self.module, self.module.context());
        let result = kinds(module, instruction.ty)?;
        let mut call = Call { instruction, arguments: Vec::new(), kinds: Vec::new(), result };
        let name = module.callee_id(instruction).map(|id| name(module, id));
        let intrinsic = name.as_ref().and_then(|name| name.strip_prefix("llvm."));
        if intrinsic.is_some_and(super::intrinsic::is_hint) && !instruction.has_result() {
            return Ok(Vec::new());
        }
        let values = self.operands(instruction.arguments())?;
        let contracts = Contract::of_arguments(module, instruction);
        for ((value, argument), contract) in
            values.into_iter().zip(instruction.arguments()).zip(&contracts)
        {
            let kinds = kinds(module, self.function.type_of(*argument, context))?;
            call.arguments.push(self.enforce(contract, value, &kinds)?);
            call.kinds.push(kinds);
        }
        let known = intrinsic.map(|name| self.intrinsic(name, &call)).transpose()?.flatten();
        let value = match known {
            Some(value) => self.refuse_new_promises(instruction).map(|()| value)?,
            None => {
                let value = self.unknown_call(&call)?;
                if let Some(callee) = name.filter(|_| !value.is_empty()) {
                    let (guard, ty) = (self.state.guard, instruction.ty);
                    self.behaviour.taken.results.push(CallResult {
                        guard,
                        callee,
                        ty,
                        value: value.clone(),
                    });
                }
                self.with_fast_math(instruction, value)?
            }
        };
        self.enforce(&Contract::of_result(module, instruction), value, &call.result)
    }

    /// A call of an intrinsic that we model may say no more than LLVM says of it anyway.
    fn refuse_new_promises(&self, call: &Instruction) -> Attempt<()> {
        let (module, Some(site), true) = (self.module, call.call_site(), self.is_target()) else {
            return Ok(());
        };
        let (intrinsic, promises) = (module.intrinsic(call), Promises::of_site(module, call)?);
        let is_true = |(position, claim): (Position, &str)| match (position, claim) {
            (
                _,
                "mustprogress" | "nocallback" | "nofree" | "nosync" | "nounwind" | "willreturn",
            ) => true,
            (Position::Parameter(0), "writeonly") | (Position::Parameter(1), "readonly") => true,
            (_, "noalias") => intrinsic == Some(Intrinsic::Memcpy),
            (_, "nocapture" | "captures(none)") => !call.has_result(),
            _ => false,
        };
        let needed = match intrinsic {
            Some(Intrinsic::Memcpy | Intrinsic::Memmove) => MemoryAccess::all(),
            Some(Intrinsic::Memset) => MemoryAccess::WRITE,
            _ => MemoryAccess::empty(),
        };
        let allowed = module.declared_memory_effects(site.attributes).arguments;
        if promises.claims().all(is_true) && allowed.contains(needed) && !module.never_returns(call)
        {
            return Ok(());
        }
        unmodelled("these attributes on an intrinsic")
    }

    fn unknown_call(&mut self, call: &Call<'_, 't>) -> Attempt<Scalars<'t>> {
        let (module, instruction) = (self.module, call.instruction);
        let mut promises = Promises::of_call(module, instruction)?;
        if instruction.call_site().is_some_and(|site| !site.bundles.is_empty()) {
            return unmodelled("operand bundles");
        } else if is_convergent(module, instruction) {
            return unmodelled("a call that may be convergent");
        }
        if instruction.flags.intersects(Flags::TAIL | Flags::MUSTTAIL) && self.has_escaping_slots {
            promises.claim("tail");
        }
        if instruction.flags.intersects(Flags::FAST) {
            promises.claim(&format!("{:?}", instruction.flags & Flags::FAST));
        }
        let callee = self.callee(instruction)?;
        let effects = module.call_memory_effects(instruction);
        self.keep_new_promises(instruction, effects)?;
        self.escape(&call.arguments.concat());
        let mut value = match effects.overall().contains(MemoryAccess::WRITE) {
            true => self.call_as_event(call, callee, promises, effects)?,
            false => self.call_as_function(call, callee, &promises, effects)?,
        };
        self.undefined_if(self.terms.truth(module.never_returns(instruction)));
        for (index, argument) in call.arguments.iter().enumerate() {
            if module.argument_attribute(instruction, index, "returned").is_some()
                && call.kinds[index] == call.result
            {
                // If the callee returned anything else, that would be undefined behaviour.
                let is_other = value.iter().zip(argument).map(|(result, argument)| {
                    !(result.poison
                        | argument.poison
                        | picking(result.bits, 0).equals(picking(argument.bits, 0)))
                });
                self.undefined_if(self.terms.any(is_other));
                value = argument.clone();
            }
        }
        Ok(value)
    }

    fn callee(&mut self, call: &Instruction) -> Attempt<Place<'t>> {
        let pointer = match self.module.callee_id(call) {
            Some(id) => {
                self.behaviour.calls_a_definition |=
                    self.module.function(id).is_some_and(|it| it.has_body());
                self.global(id)?
            }
            None => {
                let pointer = self.operands(&call.operands[..1])?[0][0];
                self.relied_on(pointer)
            }
        };
        if self.world.known(pointer.object).is_none() {
            self.undefined_if(pointer.bits.is_zero());
        }
        Ok(Place::of(pointer))
    }

    /// What the target newly promises of itself must hold for all that it calls.
    fn keep_new_promises(&self, call: &Instruction, effects: MemoryEffects) -> Attempt<()> {
        let Some(interface) = self.interface else { return Ok(()) };
        for claim in &interface.new_claims {
            let needed = match *claim {
                "mustprogress" => "willreturn",
                "norecurse" => "nocallback",
                claim => claim,
            };
            if !self.module.call_has_attribute(call, needed) {
                return unmodelled(format!("a new {claim} on a function that calls others"));
            }
        }
        let own = self.module.declared_memory_effects(self.function.attributes());
        let allowed = MemoryEffects {
            arguments: own.arguments & own.other,
            other: own.arguments & own.other,
            ..own
        };
        if interface.has_new_memory_limit && allowed.union(effects) != allowed {
            return unmodelled("a new limit on the memory of a function that calls others");
        }
        Ok(())
    }

    fn call_as_event(
        &mut self,
        call: &Call<'_, 't>,
        callee: Place<'t>,
        promises: Promises,
        effects: MemoryEffects,
    ) -> Attempt<Scalars<'t>> {
        let (module, instruction, number) = (self.module, call.instruction, self.state.count);
        let probe = self.world.probe().object;
        // Whoever catches an exception sees all memory.
        let sees_probe =
            match effects.other.is_empty() && module.call_has_attribute(instruction, "nounwind") {
                true => self.terms.any(
                    self.argument_objects(call, effects, MemoryAccess::all())
                        .iter()
                        .map(|it| it.equals(probe)),
                ),
                false => self.terms.truth(true),
            };
        let (moment, kinds) =
            (self.moment(sees_probe)?, [call.kinds.concat(), call.result.clone()]);
        self.add_event(Event {
            moment,
            action: Action::Call(callee),
            arguments: call.arguments.concat(),
            kinds,
            promises,
            effects,
        })?;
        let objects = match effects.other.contains(MemoryAccess::WRITE) {
            true => None,
            false => Some(self.argument_objects(call, effects, MemoryAccess::WRITE)),
        };
        self.write(Write::Call { number, objects });
        if !module.call_has_attribute(instruction, "nofree") {
            self.state.last_free = self.state.count;
        }
        self.end_unless_it_returns(instruction, self.terms.apply("call stops", &[number], 1));
        Ok(self.results("result", &[number], &call.result))
    }

    fn call_as_function(
        &mut self,
        call: &Call<'_, 't>,
        callee: Place<'t>,
        promises: &Promises,
        effects: MemoryEffects,
    ) -> Attempt<Scalars<'t>> {
        let name =
            format!("call {} {effects:?} {:?} {:?}", promises.text(), call.kinds, call.result);
        let mut key = [vec![callee.address], identity(&call.arguments.concat())].concat();
        if !effects.overall().is_empty() {
            key.extend([self.state.stamp, self.state.count]);
        }
        // Each call may see other values for undefined bits. The source is free to see the same.
        if self.is_target() && call.arguments.concat().iter().any(|it| is_undef(it.bits)) {
            let repeats = self.count_repeat(self.terms.apply(&name, &key, 1));
            key.extend((repeats > 0).then(|| self.terms.constant(32, repeats.into())));
        }
        if !self.module.call_has_attribute(call.instruction, "speculatable") {
            self.undefined_if(self.terms.apply(&format!("{name} is undefined"), &key, 1));
        }
        let stops = self.terms.apply(&format!("{name} stops"), &key, 1);
        if !self.module.effects(call.instruction).always_continues() {
            let may_unwind = !self.module.call_has_attribute(call.instruction, "nounwind");
            let mut moment = self.moment(self.terms.truth(may_unwind))?;
            moment.guard = moment.guard & stops;
            self.behaviour.stops.push(moment);
        }
        self.end_unless_it_returns(call.instruction, stops);
        Ok(self.results(&name, &key, &call.result))
    }

    /// The call never returns, or unwinds, where `stops` holds.
    fn end_unless_it_returns(&mut self, call: &Instruction, stops: Term<'t>) {
        if !self.module.effects(call).always_continues() {
            self.state.guard = self.state.guard & !stops;
        } else if !self.module.call_has_attribute(call, "speculatable") {
            self.undefined_if(stops);
        }
    }

    pub(super) fn add_event(&mut self, event: Event<'t>) -> Attempt<()> {
        if self.behaviour.events.len() + 1 >= 1 << COUNT_BITS {
            return Err(crate::prover::Stop::OverBudget);
        }
        self.behaviour.events.push(event);
        self.state.count = self.state.count + self.state.count.like(1);
        Ok(())
    }

    /// The objects that the callee may access in this way through its arguments.
    fn argument_objects(
        &self,
        call: &Call<'_, 't>,
        effects: MemoryEffects,
        access: MemoryAccess,
    ) -> Vec<Term<'t>> {
        let mut objects = Vec::new();
        for (index, (argument, kinds)) in call.arguments.iter().zip(&call.kinds).enumerate() {
            let has = |key| self.module.argument_attribute(call.instruction, index, key).is_some();
            let is_spared = has("readnone") && !has("byval")
                || access == MemoryAccess::WRITE && has("readonly");
            if is_spared || !effects.arguments.intersects(access) {
                continue;
            }
            for (pointer, _) in argument.iter().zip(kinds).filter(|(_, kind)| kind.is_pointer()) {
                objects.push(self.world.resolved(settled(*pointer)).object);
            }
        }
        objects
    }

    pub(super) fn results(&mut self, name: &str, key: &[Term<'t>], kinds: &[Kind]) -> Scalars<'t> {
        let result = |(lane, kind): (usize, &Kind)| -> Scalar<'t> {
            self.world.input(&self.chooser, &format!("{name} {lane} {kind:?}"), key, *kind, true)
        };
        kinds.iter().enumerate().map(result).collect()
    }
}

/// Whether it may depend on which threads make it together. Shaders say so of every function, so a
/// body is asked in the place of its attribute.
fn is_convergent(module: &Module, call: &Instruction) -> bool {
    let (mut waiting, mut seen) = (vec![call], FxHashSet::default());
    while let Some(instruction) = waiting.pop() {
        if !module.effects(instruction).contains(Effects::CONVERGENT) {
            continue;
        }
        let Some(callee) = module.callee(instruction).filter(|it| it.has_body()) else {
            return true;
        };
        if seen.insert(module.callee_id(instruction)) {
            waiting.extend(callee.instructions().map(|id| &callee[id]));
        }
    }
    false
}
