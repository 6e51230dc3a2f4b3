//! One run: its frames, and the instructions that branch, call or touch memory.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::access::size_of;
use super::buffers::Written;
use super::choice::{Choices, FAST_MATH, PLACEMENT, Role};
use super::code::{Code, INEXACT, Operand, Step};
use super::compute;
use super::datum::{Datum, Word};
use super::escape::Escaped;
use super::memory::{Memory, Region};
use super::observation::Event;
use super::program::Program;
use super::promises::Accesses;
use super::world::World;
use super::{Ending, Options, RunResult, undefined, unsupported};
use crate::ir::{CastOp, Detail, Flags, GlobalId, InstId, MemoryAccess, Opcode, Type};

/// What a slot counts against the limit on memory.
const SLOT_BYTES: u64 = 16;

pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub world: &'a mut World,
    pub options: &'a Options,
    pub memory: Memory,
    /// The other version, if two are compared. Its declarations may say more than ours.
    pub counterpart: Option<&'a Program>,
    pub choices: Choices,
    pub relies_on_free_bits: Cell<bool>,
    pub escaped: Escaped,
    pub accesses: Accesses,
    pub null_is_valid: bool,
    /// It has called an unknown function that does not return.
    pub is_left_in_call: bool,
    /// No other invocation of a shader could meet this one at a barrier.
    pub is_alone: bool,
    pub misaligned: Option<(GlobalId, InstId)>,
    pub output: Vec<u8>,
    pub events: Vec<Event>,
    /// How often each unknown function was called, by its address.
    pub calls: BTreeMap<u64, usize>,
    pub written: Written,
    pub instructions: u64,
    /// The instructions, and the work on large pieces of memory.
    pub steps: u64,
    pub frames: Vec<Frame>,
    slots: Vec<Datum>,
    /// The objects on the stack, oldest first.
    pub locals: Vec<u64>,
    /// The function whose path is counted, how often it was called, and the count of each edge.
    pub watched: Option<(Rc<Code>, u64, Vec<u64>)>,
}

pub(crate) struct Frame {
    pub code: Rc<Code>,
    /// The step that is running.
    position: usize,
    first_slot: usize,
    pub first_local: usize,
    /// The arguments past the named ones.
    pub extra: Vec<(Type, Datum)>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        program: &'a Program,
        world: &'a mut World,
        options: &'a Options,
    ) -> Machine<'a> {
        Machine {
            program,
            world,
            options,
            memory: Memory::new(program.space, options.memory),
            counterpart: None,
            choices: Choices::alone(),
            relies_on_free_bits: Cell::new(false),
            escaped: Escaped::default(),
            accesses: Accesses::default(),
            null_is_valid: false,
            is_left_in_call: false,
            is_alone: false,
            misaligned: None,
            output: Vec::new(),
            events: Vec::new(),
            calls: BTreeMap::new(),
            written: Written::new(),
            instructions: 0,
            steps: 0,
            frames: Vec::new(),
            slots: Vec::new(),
            locals: Vec::new(),
            watched: None,
        }
    }

    /// Runs a function until it returns. On an early ending, the frames stay as they were.
    pub(crate) fn call_to_end(
        &mut self,
        code: Rc<Code>,
        arguments: Vec<Datum>,
    ) -> RunResult<Datum> {
        self.enter(code, arguments, Vec::new())?;
        loop {
            let code = self.frame().code.clone();
            let depth = self.frames.len();
            while self.frames.len() == depth {
                self.instructions += 1;
                let step = &code.steps[self.frame().position];
                self.charge(step.cost)?;
                if self.choices.role == Role::Before {
                    // Inlining may bring any operation of a callee together with others.
                    let may_merge =
                        depth > 1 && step.operation.instruction.flags.intersects(INEXACT);
                    let cause = step.nondeterminism.or(may_merge.then_some(FAST_MATH));
                    self.choices.nondeterminism = cause.or(self.choices.nondeterminism);
                }
                if let Some(result) = self.execute(&code, step)? {
                    return Ok(result);
                }
            }
        }
    }

    pub(crate) fn place(&self) -> Option<(GlobalId, InstId)> {
        self.frames.last().map(|frame| (frame.code.id, frame.code.steps[frame.position].id))
    }

    pub(crate) fn charge(&mut self, steps: u64) -> RunResult<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.options.steps {
            return Err(Ending::Limit(format!("{} steps", self.options.steps)));
        }
        Ok(())
    }

    pub(crate) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a function is running")
    }

    pub(crate) fn arguments_of(&self, frame: &Frame) -> &[Datum] {
        &self.slots[frame.first_slot..][..frame.code.parameters.len()]
    }

    /// Whether relying on undefined bits is undefined behaviour. SPIR-V does not say so, and
    /// there the version after goes on with the values that they hold.
    pub(crate) fn is_strict(&self) -> bool {
        self.choices.role != Role::After || self.program.module.dialect().has_poison()
    }

    /// The bits of a value that the program is about to rely on, as `role`.
    pub(crate) fn defined(&self, value: &Datum, role: &str) -> RunResult<u128> {
        match value {
            Datum::Word(word) if word.undefined == 0 || !self.is_strict() => {
                if word.free != 0 {
                    self.relies_on_free_bits.set(true);
                }
                Ok(word.bits)
            }
            Datum::Word(_) => undefined(format!("{role} is undef")),
            Datum::Poison => undefined(format!("{role} is poison")),
            Datum::Parts(_) => unsupported(format!("an aggregate as {role}")),
        }
    }

    pub(crate) fn allocate_local(&mut self, size: u64, align: u64) -> RunResult<u64> {
        self.charge(size / 64)?;
        let address = self.memory.allocate(Region::Stack, size, align)?;
        self.locals.push(address);
        Ok(address)
    }

    pub(crate) fn free_locals(&mut self, kept: usize) {
        for address in self.locals.drain(kept.min(self.locals.len())..) {
            self.memory.free(address);
        }
    }

    /// Gives the result once the outermost function returns.
    fn execute(&mut self, code: &Code, step: &Step) -> RunResult<Option<Datum>> {
        let (module, instruction) = (&self.program.module, &*step.operation.instruction);
        let result = match instruction.opcode {
            Opcode::Jump => return self.follow(code, step.edges[0]),
            Opcode::Branch => {
                let bit = match self.operand(step, 0)? {
                    &Datum::Word(Word { bits, undefined: 0, free: 1, .. }) => {
                        self.choices.free_branch(bits)
                    }
                    condition => self.defined(condition, "the condition of a branch")?,
                };
                return self.follow(code, step.edges[usize::from(bit == 0)]);
            }
            Opcode::Switch => {
                let value =
                    Datum::of(self.defined(self.operand(step, 0)?, "the value of a switch")?);
                let is_case = |case: &Operand| match case {
                    Operand::Constant(constant) => *constant == value,
                    _ => false,
                };
                let case = step.operands[1..].iter().position(is_case);
                return self.follow(code, step.edges[case.map_or(0, |index| index + 1)]);
            }
            Opcode::IndirectBr => return self.follow(code, self.indirect_edge(code, step)?),
            Opcode::Ret if step.operands.is_empty() => return self.leave(code, Datum::ZERO),
            Opcode::Ret => return self.leave(code, self.operand(step, 0)?.clone()),
            Opcode::Unreachable => return undefined("it reaches an unreachable instruction"),
            Opcode::Call | Opcode::Invoke => match self.call(code, step)? {
                Some(result) => result,
                None => return Ok(None),
            },
            Opcode::Alloca => self.alloca(step)?,
            Opcode::Load => {
                let address = self.accessed(step, 0)?;
                self.load(address, instruction.ty, &step.promise)?
            }
            Opcode::Store => {
                let (value, address) = (self.operand(step, 0)?.clone(), self.accessed(step, 1)?);
                self.check_store(address, &value)?;
                self.store(address, step.operation.operand_type, &value)?;
                Datum::ZERO
            }
            Opcode::Fence => Datum::ZERO,
            Opcode::Opaque if let Some(operation) = instruction.operation() => {
                let first = usize::from(operation.name == "OpExtInst");
                let from = instruction.operands.get(first).map_or(Type::VOID, |operand| {
                    code.function.type_of(*operand, module.context())
                });
                self.operate(
                    operation,
                    [from, instruction.ty],
                    &self.operands(step, first..step.operands.len())?,
                )?
            }
            Opcode::CmpXchg | Opcode::AtomicRmw => {
                let address = self.accessed(step, 0)?;
                self.atomic(instruction, address, &self.operands(step, 1..step.operands.len())?)?
            }
            Opcode::VaArg => {
                let list = self.accessed(step, 0)?;
                self.next_variadic(list, instruction.ty)?
            }
            _ => self.compute(step)?,
        };
        self.finish(code, step, result)
    }

    fn compute(&mut self, step: &Step) -> RunResult<Datum> {
        let slots = &self.slots[self.frames[self.frames.len() - 1].first_slot..];
        let mut operands = SmallVec::<[&Datum; 4]>::new();
        for operand in &step.operands {
            operands.push(operand.value(slots)?);
        }
        let (module, opcode) = (&self.program.module, step.operation.instruction.opcode);
        let result = compute::compute(module, &step.operation, &operands, &mut self.choices)?;
        if matches!(opcode, Opcode::Cast(CastOp::PtrToInt | CastOp::PtrToAddr))
            && let Datum::Word(word) = operands[0]
        {
            self.accesses.lost_origin |= word.origin != 0;
            if self.program.is_movable(word.bits as u64) {
                self.choices.nondeterminism = Some(PLACEMENT);
            }
        }
        drop(operands);
        if step.operation.instruction.flags.contains(Flags::INBOUNDS) {
            return self.kept_in_bounds(step, &result);
        }
        Ok(result)
    }

    /// Keeps the result of a step, and goes on to the next.
    fn finish(&mut self, code: &Code, step: &Step, result: Datum) -> RunResult<Option<Datum>> {
        let result =
            self.enforce(&step.promise, result, &|| step.operation.instruction.ty, "the result")?;
        let frame = self.frame();
        let slot = frame.first_slot + step.slot;
        frame.position += usize::from(step.edges.is_empty());
        self.slots[slot] = result;
        step.edges.first().map_or(Ok(None), |normal| self.follow(code, *normal))
    }

    fn follow(&mut self, code: &Code, index: usize) -> RunResult<Option<Datum>> {
        let edge = &code.edges[index];
        if let Some((watched, _, counts)) = &mut self.watched
            && watched.id == code.id
        {
            counts[index] += 1;
        }
        // All phis read before any is written.
        let values = edge.moves.iter().map(|(_, operand)| self.value(operand).cloned());
        let values = values.collect::<RunResult<SmallVec<[Datum; 4]>>>()?;
        self.instructions += values.len() as u64;
        self.charge(values.len() as u64)?;
        let frame = self.frame();
        frame.position = edge.start;
        let first = frame.first_slot;
        for ((slot, _), value) in edge.moves.iter().zip(values) {
            self.slots[first + slot] = value;
        }
        Ok(None)
    }

    fn indirect_edge(&self, code: &Code, step: &Step) -> RunResult<usize> {
        let address = self.defined(self.operand(step, 0)?, "the address of a branch")?;
        let label = self.program.label_at(address as u64).filter(|(id, _)| *id == code.id);
        let is_target = |edge: &usize| {
            label.is_some_and(|(_, name)| code.function[code.edges[*edge].to].address == Some(name))
        };
        let edge = step.edges.iter().copied().find(is_target);
        edge.map_or_else(|| undefined("an indirect branch to none of its blocks"), Ok)
    }

    /// The result, unless the callee has a body, which then is the running function.
    fn call(&mut self, code: &Code, step: &Step) -> RunResult<Option<Datum>> {
        let (program, call) = (self.program, &*step.operation.instruction);
        let address = self.defined(self.operand(step, 0)?, "the callee")? as u64;
        let type_of =
            |index: usize| code.function.type_of(call.arguments()[index], program.module.context());
        let mut arguments = Vec::with_capacity(step.arguments.len());
        for (index, contract) in step.arguments.iter().enumerate() {
            let value = self.operand(step, index + 1)?.clone();
            if let Some(ty) = contract.by_value.filter(|_| self.counterpart.is_some()) {
                let address = self.defined(&value, "a byval argument")? as u64;
                if self.room_at(address)?.unwrap_or(0) < size_of(&program.module, ty)? {
                    return undefined("a byval argument points to too few bytes");
                }
            }
            arguments.push(self.enforce(contract, value, &|| type_of(index), "an argument")?);
        }
        let callee = program.statics.get(&address).map(|global| global.id);
        let declared =
            callee.and_then(|id| program.module.function(id)).map(|function| function.convention);
        if declared
            .zip(call.call_site())
            .is_some_and(|(declared, site)| declared != site.convention)
        {
            self.choices.nondeterminism = Some("a call with another convention than its callee's");
        }
        let Some(callee) = callee.and_then(|id| program.code(id)).transpose()? else {
            let types: SmallVec<[Type; 8]> = (0..arguments.len()).map(type_of).collect();
            return self.call_outside(step, address, &types, &arguments).map(Some);
        };
        let (parameters, context) = (callee.function.parameters(), program.module.context());
        let agree = |a, b| a == b || context.is_pointer(a) && context.is_pointer(b);
        if parameters.len() > arguments.len()
            || parameters
                .iter()
                .enumerate()
                .any(|(index, parameter)| !agree(parameter.ty, type_of(index)))
            || call.has_result() && !agree(call.ty, callee.function.result_type())
        {
            return undefined(format!(
                "a call that does not fit the type of @{}",
                program.name(callee.id)
            ));
        }
        let extra = arguments.split_off(parameters.len()).into_iter().zip(parameters.len()..);
        let extra = extra.map(|(value, index)| {
            (
                step.arguments[index].by_value.map_or_else(|| type_of(index), |_| Type::UNKNOWN),
                value,
            )
        });
        self.enter(callee.clone(), arguments, extra.collect()).map(|()| None)
    }

    fn enter(
        &mut self,
        code: Rc<Code>,
        arguments: Vec<Datum>,
        extra: Vec<(Type, Datum)>,
    ) -> RunResult<()> {
        if self.frames.len() >= self.options.depth {
            return Err(Ending::Limit(format!("{} calls within one another", self.options.depth)));
        }
        self.memory.reserve(code.size * SLOT_BYTES)?;
        self.charge(code.slots as u64 / 64)?;
        let (first_slot, first_local) = (self.slots.len(), self.locals.len());
        self.note_entry(&code.promises);
        if self.choices.role == Role::Before {
            self.choices.nondeterminism = code.nondeterminism.or(self.choices.nondeterminism);
        }
        for ((contract, value), parameter) in
            code.parameters.iter().zip(arguments).zip(code.function.parameters())
        {
            let mut value = self.enforce(contract, value, &|| parameter.ty, "an argument")?;
            if let Some(ty) = contract.by_value {
                let size = size_of(&self.program.module, ty)?;
                let bytes =
                    self.read(self.defined(&value, "a byval argument")? as u64, size, &[])?;
                let copy = self.allocate_local(size, 64)?;
                self.writable(copy, size)?.copy_from_slice(&bytes);
                value = match value {
                    Datum::Word(base) if self.frames.is_empty() => {
                        compute::based_on(Datum::of(copy.into()), base)
                    }
                    _ => Datum::of(copy.into()),
                };
            }
            self.slots.push(value);
        }
        self.slots.resize(first_slot + code.slots, Datum::Poison);
        if let Some((watched, calls, _)) = &mut self.watched {
            *calls += u64::from(watched.id == code.id);
        }
        self.frames.push(Frame { code, position: 0, first_slot, first_local, extra });
        Ok(())
    }

    fn leave(&mut self, code: &Code, result: Datum) -> RunResult<Option<Datum>> {
        let result = self.enforce(
            &code.result,
            result,
            &|| code.function.result_type(),
            "the returned value",
        )?;
        if self.frames.len() == 1 {
            self.check_return(&result)?;
        }
        let frame = self.frames.pop().expect("a function is running");
        self.slots.truncate(frame.first_slot);
        self.memory.release(code.size * SLOT_BYTES);
        self.free_locals(frame.first_local);
        let Some(caller) = self.frames.last() else { return Ok(Some(result)) };
        let (code, position) = (caller.code.clone(), caller.position);
        self.finish(&code, &code.steps[position], result)
    }

    fn alloca(&mut self, step: &Step) -> RunResult<Datum> {
        let module = &self.program.module;
        let Detail::Alloca { ty, align } = step.operation.instruction.detail else {
            return unsupported("this alloca");
        };
        let count = match step.operands.len() {
            0 => 1,
            _ => self.defined(self.operand(step, 0)?, "the size of an alloca")?,
        };
        let size = module.allocation_size(ty).map_or_else(|| size_of(module, ty), Ok)?;
        let size = size.saturating_mul(count.try_into().unwrap_or(u64::MAX));
        // Without an `align`, LLVM takes the layout's preferred one, which can be above the ABI's.
        let preferred = || module.alignment(ty).map_or(1, |align| align.bytes()).max(16);
        let align = align.map_or_else(preferred, |align| align.bytes());
        let address = self.allocate_local(size, align)?;
        if step.starts_dead {
            self.set_lifetime(address, false)?;
        }
        Ok(Datum::of(address.into()))
    }

    /// The address of a load, a store or an atomic operation.
    fn accessed(&mut self, step: &Step, index: usize) -> RunResult<u64> {
        let instruction = &*step.operation.instruction;
        let address = self.defined(self.operand(step, index)?, "the address")? as u64;
        let ty = if index == 1 { step.operation.operand_type } else { instruction.ty };
        let is_plain = matches!(instruction.opcode, Opcode::Load | Opcode::Store)
            && self.program.module.dialect().has_natural_alignment();
        let mut align = instruction.access().align;
        if align.is_none() && is_plain {
            align = self.program.module.alignment(ty);
        }
        if let Some(align) = align.filter(|align| !address.is_multiple_of(align.bytes())) {
            if !self.options.allow_misaligned {
                return undefined(format!("the address is not aligned to {} bytes", align.bytes()));
            }
            self.misaligned = self.misaligned.or(self.place());
        }
        if self.options.stub_calls {
            let stored = (index == 1).then(|| self.operand(step, 0).cloned()).transpose()?;
            self.note_access(step, address, stored)?;
            let access = match instruction.opcode {
                Opcode::Load => MemoryAccess::READ,
                Opcode::Store => MemoryAccess::WRITE,
                _ => MemoryAccess::all(),
            };
            let size = self.program.module.store_size(ty).unwrap_or(1);
            self.check_access(&self.operand(step, index)?.clone(), size, access)?;
        }
        Ok(address)
    }

    pub(crate) fn operands(
        &self,
        step: &Step,
        range: std::ops::Range<usize>,
    ) -> RunResult<Vec<Datum>> {
        range.map(|index| self.operand(step, index).cloned()).collect()
    }

    pub(crate) fn operand<'s>(&'s self, step: &'s Step, index: usize) -> RunResult<&'s Datum> {
        self.value(&step.operands[index])
    }

    fn value<'s>(&'s self, operand: &'s Operand) -> RunResult<&'s Datum> {
        operand.value(&self.slots[self.frames[self.frames.len() - 1].first_slot..])
    }
}
