//! Runs one version on symbolic inputs, down all its paths at once, and gives its behaviour.

mod access;
mod address;
mod arithmetic;
mod call;
mod constant;
mod contract;
mod control;
mod instruction;
mod intrinsic;
mod restrictions;
mod spirv;
mod stack;
mod volatile;

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::behaviour::{Behaviour, Moment, Return};
use super::choices::{Chooser, Numbering, is_ill_defined, picking, settled};
use super::formula::{Term, Terms};
use super::interface::{Interface, Version};
use super::memory::{self, Memory, Read, Write};
use super::value::{Kind, LOCAL, ORIGIN_BITS, Scalar, Scalars, is_in_class, kinds, select_all};
use super::world::{COUNT_BITS, Place, World};
use super::{Attempt, Stop, unmodelled};
use crate::eval::Contract;
use crate::ir::{Function, GlobalId, InstId, Module, Value};
use crate::sorting::Order;

/// Two states of memory are told apart by a number of this many bits.
const STAMP_BITS: u32 = 20;

/// `interface` is given for the target.
pub(super) fn run<'t>(
    world: &mut World<'t>,
    version: Version,
    interface: Option<&Interface>,
    bound: u32,
) -> Attempt<Behaviour<'t>> {
    let (terms, Version { module, function }) = (world.terms, version);
    if module.context().has_attribute(function.attributes(), "null_pointer_is_valid") {
        return unmodelled("the attribute null_pointer_is_valid");
    } else if function.is_graph() {
        return unmodelled("graphs");
    }
    let slots = stack::Slots::of(module, function);
    let mut executor = Executor {
        terms,
        world,
        module,
        function,
        interface,
        bound,
        chooser: Chooser::new(terms, interface.is_none()),
        state: State::on_entry(terms),
        memory: Memory::default(),
        values: SecondaryMap::new(),
        arguments: Vec::new(),
        has_escaping_slots: slots.any_escapes(function),
        stack: slots,
        variables: FxHashMap::default(),
        allocated: stack::Allocated::default(),
        constants: FxHashMap::default(),
        accesses: Vec::new(),
        repeats: FxHashMap::default(),
        returns: Vec::new(),
        behaviour: Behaviour::default(),
    };
    executor.has_escaping_slots |= executor.has_byval_parameter();
    executor.take_arguments()?;
    executor.run_body()?;
    executor.finish()
}

struct Executor<'a, 't> {
    terms: &'t Terms,
    world: &'a mut World<'t>,
    module: &'a Module,
    function: &'a Function,
    interface: Option<&'a Interface>,
    bound: u32,
    chooser: Chooser<'t>,
    /// At the instruction that is running.
    state: State<'t>,
    memory: Memory<'t>,
    /// In a loop, those of the iteration that is running.
    values: SecondaryMap<InstId, Scalars<'t>>,
    arguments: Vec<Scalars<'t>>,
    stack: stack::Slots,
    has_escaping_slots: bool,
    /// The variables that it has named.
    variables: FxHashMap<String, GlobalId>,
    allocated: stack::Allocated<'t>,
    /// The memory that holds each constant object.
    constants: FxHashMap<Term<'t>, memory::Snapshot>,
    /// Kept only if a parameter is `noalias`.
    accesses: Vec<access::Access<'t>>,
    /// How often each operation with a free result has been done.
    repeats: FxHashMap<Term<'t>, u32>,
    returns: Vec<(State<'t>, Scalars<'t>)>,
    behaviour: Behaviour<'t>,
}

/// What differs from path to path, beside the values.
#[derive(Clone, Copy)]
struct State<'t> {
    /// The path is taken.
    guard: Term<'t>,
    memory: memory::Snapshot,
    /// The same in both versions only if all memory that a callee can read is.
    stamp: Term<'t>,
    /// How many events there have been, and how many up to the last that may free memory.
    count: Term<'t>,
    last_free: Term<'t>,
    /// A bit for each stack slot that is outside its lifetime.
    dead: Term<'t>,
}

impl<'t> State<'t> {
    fn on_entry(terms: &'t Terms) -> State<'t> {
        State {
            guard: terms.truth(true),
            memory: memory::Snapshot::ENTRY,
            stamp: terms.constant(STAMP_BITS, 0),
            count: terms.constant(COUNT_BITS, 0),
            last_free: terms.constant(COUNT_BITS, 0),
            dead: terms.constant(stack::MOST_LIFETIMES, 0),
        }
    }
}

impl<'t> Executor<'_, 't> {
    fn is_target(&self) -> bool {
        self.interface.is_some()
    }

    /// Such a parameter is a slot on the function's stack.
    fn has_byval_parameter(&self) -> bool {
        let parameters = self.function.parameters();
        parameters.iter().any(|it| self.module.context().has_attribute(it.attributes, "byval"))
    }

    /// How often the operation has been done before.
    fn count_repeat(&mut self, operation: Term<'t>) -> u32 {
        let count = self.repeats.entry(operation).or_default();
        std::mem::replace(count, *count + 1)
    }

    fn take_arguments(&mut self) -> Attempt<()> {
        for (index, parameter) in self.function.parameters().iter().enumerate() {
            let (kinds, mut value) = (kinds(self.module, parameter.ty)?, Vec::new());
            for (lane, kind) in kinds.iter().enumerate() {
                let name = format!("argument {index}.{lane}");
                let mut scalar = self.world.input(&self.chooser, &name, &[], *kind, false);
                if kind.is_pointer() && self.world.tracks_origins {
                    scalar.origin = self.terms.constant(ORIGIN_BITS, index as u128 + 1);
                }
                value.push(scalar);
            }
            self.behaviour.taken.arguments.push(value.clone());
            let contract = Contract::of(self.module.context(), parameter.attributes);
            let value = self.enforce(&contract, value, &kinds)?;
            self.arguments.push(value);
        }
        Ok(())
    }

    fn finish(mut self) -> Attempt<Behaviour<'t>> {
        let returns = std::mem::take(&mut self.returns);
        if let Some((state, value)) = self.join(returns) {
            self.state = state;
            let moment = self.moment(!is_in_class(self.world.probe().object, LOCAL))?;
            self.behaviour.returns = Some(Return { moment, value });
        }
        Ok(self.behaviour)
    }

    /// One state for several paths, and one value for those that they bring.
    fn join(
        &mut self,
        mut paths: Vec<(State<'t>, Scalars<'t>)>,
    ) -> Option<(State<'t>, Scalars<'t>)> {
        // In one order, however a version lays out its blocks.
        paths.order_by(|(state, _)| state.guard.id());
        paths.into_iter().rev().reduce(|(rest, others), (path, value)| {
            let pick =
                |part: fn(&State<'t>) -> Term<'t>| path.guard.select(part(&path), part(&rest));
            let join = Write::Join { condition: path.guard, taken: path.memory };
            let is_same = path.memory == rest.memory;
            let state = State {
                guard: path.guard | rest.guard,
                memory: if is_same { rest.memory } else { self.memory.write(rest.memory, join) },
                stamp: pick(|state| state.stamp),
                count: pick(|state| state.count),
                last_free: pick(|state| state.last_free),
                dead: pick(|state| state.dead),
            };
            (state, select_all(path.guard, &value, &others))
        })
    }

    fn value(&mut self, value: Value) -> Attempt<Scalars<'t>> {
        match value {
            Value::Constant(constant) => self.constant(constant),
            Value::Argument(index) => Ok(self.arguments[index as usize].clone()),
            Value::Instruction(id) => {
                self.values.get(id).cloned().map_or_else(|| unmodelled("a value that it uses"), Ok)
            }
        }
    }

    /// Each with `undef` choices of its own.
    fn operands(&mut self, values: &[Value]) -> Attempt<Vec<Scalars<'t>>> {
        let mut numbering = Numbering::default();
        let operands = values.iter().map(|value| Ok(numbering.apart(&self.value(*value)?)));
        let operands: Vec<Scalars> = operands.collect::<Attempt<_>>()?;
        self.terms.spend(operands.iter().map(|operand| 4 * operand.len() as u64).sum());
        Ok(operands)
    }

    fn undefined_if(&mut self, condition: Term<'t>) {
        // One cause at a time, so that those which both versions have are seen to be the same.
        let causes = condition.alternatives().into_iter().map(|cause| self.state.guard & cause);
        self.behaviour.undefined.extend(causes.filter(|cause| !cause.is_false()));
    }

    /// The path ends where the condition holds.
    fn unmodelled_if(&mut self, condition: Term<'t>, what: &str) {
        if let Err(stop) = unmodelled::<()>(what) {
            self.give_up_if(condition, stop);
        }
    }

    fn give_up_if(&mut self, condition: Term<'t>, stop: Stop) {
        let happens = self.state.guard & condition;
        if !happens.is_false() {
            self.behaviour.unmodelled.push((happens, stop.reason()));
            // A guard has one value, so with undefined bits the path goes on as well.
            self.state.guard = self.state.guard & !picking(condition, 0);
        }
    }

    /// The one value of something that the program relies on, such as a condition or an address.
    fn relied_on(&mut self, value: Scalar<'t>) -> Scalar<'t> {
        if !self.module.dialect().has_poison() {
            return self.chooser.freeze(&[value], &[Kind::Integer(value.bits.width())])[0];
        }
        self.undefined_if(is_ill_defined(value));
        Scalar { poison: self.terms.truth(false), ..settled(value) }
    }

    fn read(
        &mut self,
        version: memory::Snapshot,
        place: Place<'t>,
        size: u32,
        is_aligned: bool,
    ) -> Attempt<Scalar<'t>> {
        Ok(self.memory.read(
            self.world,
            &self.chooser,
            Read { version, place, size, is_aligned },
        )?)
    }

    fn moment(&mut self, sees_probe: Term<'t>) -> Attempt<Moment<'t>> {
        let State { guard, count, memory, .. } = self.state;
        let memory = match sees_probe.is_false() {
            true => Scalar::poison(self.terms, 8),
            false => self.read(memory, self.world.probe(), 1, false)?,
        };
        Ok(Moment { guard, count, memory: Numbering::default().apart(&[memory])[0], sees_probe })
    }
}
