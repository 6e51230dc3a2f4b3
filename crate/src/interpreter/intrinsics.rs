//! LLVM's intrinsics, atomic operations and variable arguments.

use super::access::size_of;
use super::code::Step;
use super::compute::{self, lane_types};
use super::datum::{self, Datum, Word};
use super::machine::Machine;
use super::memory::Byte;
use super::{Ending, RunResult, undefined, unsupported};
use crate::eval::Contract;
use crate::eval::{self, Outcome, Scalar};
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
                if let Some(Datum::Word(pointer)) = arguments.last()
                    && let Some((object, 0)) = self.object_at(pointer.bits as u64)?
                {
                    object.bytes.fill(Byte::UNDEF);
                }
            }
            Assume if first(self, "an assumption")? == 0 => {
                return undefined("an assumption is false");
            }
            Assume if step.operands.len() > 2 => {
                self.nondeterminism = Some("the bundle of an assumption")
            }
            Assume | NoAliasScopeDeclaration | VaEnd => {}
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
            let part = |index: usize| {
                compute::lanes(&arguments, &mut |words| {
                    let Some((sum, overflows)) =
                        eval::with_overflow(intrinsic, width, words[0].bits, words[1].bits)
                    else {
                        return unsupported("this intrinsic");
                    };
                    let (bits, all) = [(sum, width.all_ones()), (overflows.into(), 1)][index];
                    Ok(Datum::Word(Word {
                        bits,
                        undefined: all & undefined_mask(words).unwrap_or(0),
                    }))
                })
            };
            return Ok(Datum::Parts([part(0)?, part(1)?].into()));
        }
        let (from, to) = lane_types(module, &step.operation)?;
        compute::lanes(&arguments, &mut |words| {
            let bits: Vec<u128> = words.iter().map(|word| word.bits).collect();
            let of = |intrinsic| eval::intrinsic(intrinsic, call.flags, from, to, &bits);
            match intrinsic {
                Intrinsic::FMulAdd if of(intrinsic) != of(Intrinsic::Fma) => {
                    self.nondeterminism = Some("whether fmuladd is fused")
                }
                Intrinsic::MinNum | Intrinsic::MaxNum
                    if bits[0] ^ bits[1] == from.width().sign_bit() =>
                {
                    self.nondeterminism = Some("the sign of a zero");
                }
                _ => {}
            }
            compute::settle(
                of(intrinsic),
                call.flags,
                to,
                undefined_mask(words),
                &mut self.nondeterminism,
            )
            .unwrap_or_else(|| unsupported("this intrinsic on this type"))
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
                self.nondeterminism = Some("what the compiler knows of a value");
                let is_maximum = rest.first() == Some(&Datum::ZERO);
                Datum::of(if is_maximum {
                    datum::scalar(module, call.ty)?.width().all_ones()
                } else {
                    0
                })
            }
            [pointer, mask] if is("ptrmask") => self.combined("and", call.ty, pointer, mask)?,
            [table, offset] if is("load.relative") => {
                let table = self.defined(table, "the table")? as u64;
                let entry = table.wrapping_add(self.defined(offset, "the offset")? as u64);
                let entry = self.load(entry, Type::I32, &Contract::default())?;
                Datum::of(
                    table.wrapping_add(self.defined(&entry, "the entry")? as i32 as u64).into(),
                )
            }
            [start @ .., Datum::Parts(lanes)] if is("vector.reduce.") => {
                self.nondeterminism = call
                    .flags
                    .contains(Flags::REASSOC)
                    .then_some("fast-math flags")
                    .or(self.nondeterminism);
                let operation = name.split('.').nth(2).unwrap_or_default();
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
        compute::lanes(&[a, b], &mut |words| {
            let bits = [words[0].bits, words[1].bits];
            let outcome = match (extreme, operation.parse::<BinaryOp>()) {
                (Some(extreme), _) => eval::intrinsic(extreme, flags, scalar, scalar, &bits),
                (_, Ok(binary)) => {
                    eval::operation(Opcode::Binary(binary), flags, scalar, scalar, &bits)
                }
                _ => Outcome::Unsupported,
            };
            compute::settle(outcome, flags, scalar, undefined_mask(words), &mut self.nondeterminism)
                .unwrap_or_else(|| unsupported(format!("the operation {operation}")))
        })
    }

    /// Puts all variable arguments in memory, and tells the list that no register holds any.
    fn start_variadic(&mut self, list: u64) -> RunResult<()> {
        let (module, (size, pointer_offset)) = (&self.program.module, self.list_layout());
        let extra = self.frame().extra.clone();
        let area = self.allocate_local(extra.len() as u64 * 32, 16)?;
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

fn undefined_mask(words: &[Word]) -> Option<u128> {
    words.iter().any(|word| word.undefined != 0).then_some(u128::MAX)
}
