//! LLVM's intrinsics, atomic operations and variable arguments.

use super::access::size_of;
use super::choice::Role;
use super::code::Step;
use super::compute::{self, lane_types};
use super::datum::{self, Datum};
use super::lane::Lane;
use super::machine::Machine;
use super::memory::{Byte, Region};
use super::world::BufferShape;
use super::{Ending, RunResult, undefined};
use crate::eval::Contract;
use crate::eval::{self, FloatClass, Outcome, Scalar};
use crate::ir::{BinaryOp, Flags, Instruction, Intrinsic, Opcode, Type};

/// Hints, which do nothing.
const NO_OPS: [&str; 9] = [
    "invariant.",
    "prefetch",
    "sideeffect",
    "donothing",
    "dbg.",
    "pseudoprobe",
    "var.annotation",
    "fake.use",
    "codeview.annotation",
];

/// These give their first argument.
const IDENTITIES: [&str; 6] = [
    "threadlocal.address",
    "launder.invariant.group",
    "strip.invariant.group",
    "expect.with.probability",
    "ssa.copy",
    "ptr.annotation",
];

impl Machine<'_> {
    /// `None` if we do not know it. `name` is without `llvm.`.
    pub(crate) fn intrinsic(
        &mut self,
        step: &Step,
        name: &str,
        arguments: &[Datum],
    ) -> RunResult<Option<Datum>> {
        use Intrinsic::*;
        let first = |this: &Self, role| this.defined(&arguments[0], role).map(|bits| bits as u64);
        let Some(intrinsic) = step.intrinsic else { return Ok(None) };
        match intrinsic {
            _ if intrinsic.is_pure() => {
                return self.pure_intrinsic(step, intrinsic, arguments).map(Some);
            }
            LifetimeStart | LifetimeEnd => {
                if let Some(Datum::Word(pointer)) = arguments.last() {
                    self.set_lifetime(pointer.bits as u64, intrinsic == LifetimeStart)?;
                }
            }
            Assume if first(self, "an assumption")? == 0 => {
                return undefined("an assumption is false");
            }
            Assume => self.assume_bundles(step)?,
            NoAliasScopeDeclaration | VaEnd => {}
            Memcpy | Memmove => self.copy(arguments, intrinsic == Memmove)?,
            Memset => self.fill(arguments)?,
            Trap => return Err(Ending::Aborted("a trap".into())),
            StackSave => return Ok(Some(Datum::of(self.locals.len() as u128))),
            StackRestore => {
                let kept = (first(self, "the saved stack")? as usize).max(self.frame().first_local);
                self.free_locals(kept);
            }
            VaStart => self.start_variadic(first(self, "the list")?)?,
            VaCopy => {
                let size = Datum::of(self.list_layout().0.into());
                self.copy(&[arguments[0].clone(), arguments[1].clone(), size], true)?;
            }
            _ => return self.other_intrinsic(step, name, arguments),
        }
        Ok(Some(Datum::ZERO))
    }

    /// Only where two versions are compared is a local dead outside its lifetime.
    pub(crate) fn set_lifetime(&mut self, address: u64, is_alive: bool) -> RunResult<()> {
        let is_local = self.program.space.region(address) == Some(Region::Stack);
        let is_dead = !is_alive && is_local && self.choices.role != Role::Alone;
        let Some((object, 0)) = self.object_at(address)? else { return Ok(()) };
        object.fill(if is_dead { Byte::POISON } else { Byte::UNDEF });
        object.is_dead = is_dead;
        let size = object.bytes.len() as u64;
        self.escaped.forget(address);
        self.charge(size / 512)
    }

    pub(crate) fn pure_intrinsic(
        &mut self,
        step: &Step,
        intrinsic: Intrinsic,
        arguments: &[Datum],
    ) -> RunResult<Datum> {
        let (module, call) = (&self.program.module, &*step.operation.instruction);
        let arguments: Vec<&Datum> = arguments.iter().collect();
        if let (Some(Scalar::Integer(width)), true) =
            (step.operation.from, module.context().is_aggregate(call.ty))
        {
            let mut part = |index: usize, to: Scalar| {
                let apply =
                    |bits: &[u128]| match eval::with_overflow(intrinsic, width, bits[0], bits[1]) {
                        Some((sum, overflows)) => Outcome::Bits([sum, overflows.into()][index]),
                        None => Outcome::Unsupported,
                    };
                let lane = Lane::new("this intrinsic", [Scalar::Integer(width), to], &apply);
                compute::lanes(&arguments, &mut |words| lane.evaluate(words, &mut self.choices))
            };
            let sum = part(0, Scalar::Integer(width))?;
            return Ok(Datum::Parts([sum, part(1, Scalar::Integer(super::wide::BIT))?].into()));
        }
        let (from, to) = lane_types(module, &step.operation)?;
        let apply = |bits: &[u128]| eval::intrinsic(intrinsic, call.flags, from, to, bits);
        let copies_bits = matches!(intrinsic, Intrinsic::FAbs | Intrinsic::CopySign);
        compute::lanes(&arguments, &mut |words| {
            let (bits, mut flags): (Vec<u128>, _) =
                (words.iter().map(|word| word.bits).collect(), call.flags);
            match (intrinsic, from) {
                (Intrinsic::FMulAdd, _)
                    if apply(&bits) != eval::intrinsic(Intrinsic::Fma, flags, from, to, &bits) =>
                {
                    self.choices.nondeterminism = Some("whether fmuladd is fused");
                }
                (Intrinsic::MinNum | Intrinsic::MaxNum, Scalar::Float(kind)) => {
                    let classes = [bits[0], bits[1]].map(|bits| eval::float_class(kind, bits));
                    if classes == [Some(FloatClass::Zero); 2] && bits[0] != bits[1] {
                        flags |= Flags::NSZ;
                    }
                    if classes.contains(&Some(FloatClass::SignallingNan)) {
                        self.choices.nondeterminism = Some("a signalling NaN");
                    }
                }
                _ => {}
            }
            let lane =
                Lane { flags, copies_bits, ..Lane::new("this intrinsic", [from, to], &apply) };
            lane.evaluate(words, &mut self.choices)
        })
    }

    /// The intrinsics that have no [`Intrinsic`] variant.
    fn other_intrinsic(
        &mut self,
        step: &Step,
        name: &str,
        arguments: &[Datum],
    ) -> RunResult<Option<Datum>> {
        let (module, call) = (&self.program.module, &*step.operation.instruction);
        let is = |start: &str| name.starts_with(start);
        Ok(Some(match arguments {
            _ if is("invariant.start") && self.world.calls_write => {
                self.choices.nondeterminism = Some(super::outside::INVARIANCE);
                Datum::ZERO
            }
            _ if NO_OPS.into_iter().any(is) => Datum::ZERO,
            _ if is("ubsantrap") || is("debugtrap") => {
                return Err(Ending::Aborted("a trap".into()));
            }
            [value, ..] if IDENTITIES.into_iter().any(is) => value.clone(),
            [_, _, _, ..] if is("memcpy.inline") => {
                self.copy(arguments, false).map(|()| Datum::ZERO)?
            }
            [_, _, _, ..] if is("memset.inline") => self.fill(arguments).map(|()| Datum::ZERO)?,
            [_, rest @ ..] if is("is.constant") || is("objectsize") => {
                self.choices.nondeterminism = Some("what the compiler knows of a value");
                let is_maximum = rest.first() == Some(&Datum::ZERO);
                Datum::of(if is_maximum {
                    datum::scalar(module, call.ty)?.width().all_ones()
                } else {
                    0
                })
            }
            [pointer, mask] if is("ptrmask") => {
                let masked = self.combined("and", call.ty, pointer, mask)?;
                if let Datum::Word(base) = pointer {
                    compute::based_on(masked, *base)
                } else {
                    masked
                }
            }
            [value, mask] if is("is.fpclass") => {
                let (from, to) = lane_types(module, &step.operation)?;
                let apply = |bits: &[u128]| match from {
                    Scalar::Float(kind) if let Some(class) = eval::class_bit(kind, bits[0]) => {
                        Outcome::Bits((u128::from(class) & bits[1] != 0).into())
                    }
                    _ => Outcome::Unsupported,
                };
                let lane = Lane::new("llvm.is.fpclass", [from, to], &apply);
                compute::lanes(&[value, mask], &mut |words| {
                    lane.evaluate(words, &mut self.choices)
                })?
            }
            [table, offset] if is("load.relative") => {
                let table = self.defined(table, "the table")? as u64;
                let entry = table.wrapping_add(self.defined(offset, "the offset")? as u64);
                let entry = self.load(entry, Type::I32, &Contract::default())?;
                Datum::of(
                    table.wrapping_add(self.defined(&entry, "the entry")? as i32 as u64).into(),
                )
            }
            [start @ .., Datum::Parts(lanes)]
                if let Some((_, rest)) = name.split_once("vector.reduce.") =>
            {
                if call.flags.intersects(Flags::FAST) {
                    self.choices.nondeterminism = Some(super::choice::FAST_MATH);
                }
                let operation =
                    rest.trim_start_matches("v2.").split('.').next().unwrap_or_default();
                let mut all = start.iter().chain(lanes.iter());
                let first = all.next().cloned().unwrap_or(Datum::Poison);
                all.try_fold(first, |sum, lane| self.combined(operation, call.ty, &sum, lane))?
            }
            _ => return Ok(None),
        }))
    }

    /// `cmpxchg` or `atomicrmw`, of which `operands` are those after the address.
    pub(crate) fn atomic(
        &mut self,
        instruction: &Instruction,
        address: u64,
        operands: &[Datum],
    ) -> RunResult<Datum> {
        let context = self.program.module.context();
        if let [expected, new] = operands {
            let ty = context.member_type(instruction.ty, 0).unwrap_or(Type::UNKNOWN);
            let old = self.load(address, ty, &Contract::default())?;
            let is_equal = self.defined(&old, "the old value")?
                == self.defined(expected, "the expected value")?;
            if is_equal {
                self.store(address, ty, new)?;
            }
            return Ok(Datum::Parts([old, Datum::of(is_equal.into())].into()));
        }
        let (ty, value) = (instruction.ty, &operands[0]);
        let old = self.load(address, ty, &Contract::default())?;
        let new = match instruction.access().operation.map_or("", |name| context.text(name)) {
            "xchg" => value.clone(),
            "nand" => {
                let ones = Datum::of(datum::scalar(&self.program.module, ty)?.width().all_ones());
                let both = self.combined("and", ty, &old, value)?;
                self.combined("xor", ty, &both, &ones)?
            }
            operation => self.combined(operation, ty, &old, value)?,
        };
        self.store(address, ty, &new).map(|()| old)
    }

    /// The operation that a reduction or an `atomicrmw` names.
    fn combined(&mut self, operation: &str, ty: Type, a: &Datum, b: &Datum) -> RunResult<Datum> {
        let (scalar, flags) = (datum::scalar(&self.program.module, ty)?, Flags::empty());
        let extreme = match operation {
            "max" | "smax" => Some(Intrinsic::SMax),
            "min" | "smin" => Some(Intrinsic::SMin),
            "umax" => Some(Intrinsic::UMax),
            "umin" => Some(Intrinsic::UMin),
            "fmax" => Some(Intrinsic::MaxNum),
            "fmin" => Some(Intrinsic::MinNum),
            _ => None,
        };
        let binary = operation.parse::<BinaryOp>().ok().map(Opcode::Binary);
        let apply = |bits: &[u128]| match (extreme, binary) {
            (Some(extreme), _) => eval::intrinsic(extreme, flags, scalar, scalar, bits),
            (_, Some(opcode)) => eval::operation(opcode, flags, scalar, scalar, bits),
            _ => Outcome::Unsupported,
        };
        let name = format!("the operation {operation}");
        let lane = Lane { opcode: binary, ..Lane::new(&name, [scalar, scalar], &apply) };
        compute::lanes(&[a, b], &mut |words| lane.evaluate(words, &mut self.choices))
    }

    /// Puts all variable arguments in memory, and tells the list that no register holds any.
    fn start_variadic(&mut self, list: u64) -> RunResult<()> {
        let (module, (size, pointer_offset)) = (&self.program.module, self.list_layout());
        let extra = self.frame().extra.clone();
        let area = match self.frames.len() {
            1 if self.options.stub_calls => self.variadic_input(),
            _ => self.allocate_local(extra.len() as u64 * 32, 16)?,
        };
        let mut next = area;
        for (ty, value) in &extra {
            let (address, end) = self.variadic_place(next, *ty)?;
            self.store(address, *ty, value)?;
            next = end;
        }
        self.writable(list, size)?.fill(Byte::default());
        if pointer_offset > 0 {
            self.store(list, Type::I32, &Datum::of(48))?;
            self.store(list + 4, Type::I32, &Datum::of(176))?;
        }
        self.store(list + pointer_offset, module.pointer_to(Type::I8, 0), &Datum::of(area.into()))
    }

    /// The variable arguments of the outermost function are made up as they are read.
    fn variadic_input(&mut self) -> u64 {
        if self.world.variadic.is_none() {
            self.world.variadic =
                self.world.buffer(BufferShape::default(), "the variable arguments".into());
            self.world
                .unshared
                .extend(self.world.variadic.and_then(|at| Some(self.world.buffer_at(at)?.0)));
        }
        self.world.variadic.unwrap_or(0)
    }

    pub(crate) fn next_variadic(&mut self, list: u64, ty: Type) -> RunResult<Datum> {
        let (pointer, cursor) =
            (self.program.module.pointer_to(Type::I8, 0), list + self.list_layout().1);
        let next = self.load(cursor, pointer, &Contract::default())?;
        let (address, end) = self.variadic_place(self.defined(&next, "the list")? as u64, ty)?;
        self.store(cursor, pointer, &Datum::of(end.into()))?;
        self.load(address, ty, &Contract::default())
    }

    /// Where an argument lies that follows `next`, and where it ends.
    fn variadic_place(&self, next: u64, ty: Type) -> RunResult<(u64, u64)> {
        let module = &self.program.module;
        let slot = u64::from(module.data_layout().pointer_bits(0)).div_ceil(8);
        let align = module.alignment(ty).map_or(1, |align| align.bytes()).max(slot);
        let address = next.checked_next_multiple_of(align).unwrap_or(0);
        Ok((address, address.wrapping_add(size_of(module, ty)?.next_multiple_of(slot))))
    }

    /// The size of the target's `va_list`, and where it keeps the address of the next argument.
    fn list_layout(&self) -> (u64, u64) {
        let module = &self.program.module;
        let says = |word| {
            module
                .preamble
                .directives
                .iter()
                .any(|directive| module.context().text(*directive).contains(word))
        };
        match () {
            _ if says("x86_64") && !says("windows") => (24, 8),
            _ if says("aarch64") && says("linux") => (32, 0),
            _ => (u64::from(module.data_layout().pointer_bits(0)).div_ceil(8), 0),
        }
    }
}
