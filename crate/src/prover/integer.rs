//! Integer operations on terms. A test holds each to `eval` on every input at small widths.

use super::formula::Term;
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};

/// One lane of a result, from operands that are not poison.
#[derive(Clone, Copy)]
pub(super) struct Computed<'t> {
    pub bits: Term<'t>,
    pub poison: Term<'t>,
}

impl<'t> Computed<'t> {
    pub(super) fn of(bits: Term<'t>) -> Computed<'t> {
        Computed { bits, poison: bits.terms.truth(false) }
    }

    /// Poison where the condition holds, if the instruction has the flag.
    fn flag(self, flags: Flags, flag: Flags, is_broken: impl FnOnce() -> Term<'t>) -> Computed<'t> {
        if flags.contains(flag) {
            Computed { poison: self.poison | is_broken(), ..self }
        } else {
            self
        }
    }
}

/// `None` for an operation on floats. [`traps`] says where the result does not count.
pub(super) fn binary<'t>(
    operation: BinaryOp,
    flags: Flags,
    a: Term<'t>,
    b: Term<'t>,
) -> Option<Computed<'t>> {
    use BinaryOp::*;
    let wrapping = |bits, overflows: fn(Term<'t>, Term<'t>, bool) -> Term<'t>| {
        let result = Computed::of(bits).flag(flags, Flags::NUW, || overflows(a, b, false));
        result.flag(flags, Flags::NSW, || overflows(a, b, true))
    };
    let shifted = |bits| Computed { bits, poison: b.like((b.width() - 1).into()).ult(b) };
    let exact = |result: Computed<'t>, lost: &dyn Fn() -> Term<'t>| {
        result.flag(flags, Flags::EXACT, || !lost().is_zero())
    };
    let shifted_out = || a & !a.like(u128::MAX).shift_left(b);
    Some(match operation {
        Add => wrapping(a + b, Term::add_overflows),
        Sub => wrapping(a - b, Term::sub_overflows),
        Mul => wrapping(a * b, Term::mul_overflows),
        UDiv => exact(Computed::of(a.udiv(b)), &|| a.urem(b)),
        SDiv => exact(Computed::of(a.sdiv(b)), &|| a.srem(b)),
        URem => Computed::of(a.urem(b)),
        SRem => Computed::of(a.srem(b)),
        Shl => {
            let bits = a.shift_left(b);
            let result = shifted(bits).flag(flags, Flags::NUW, || !bits.lshr(b).equals(a));
            result.flag(flags, Flags::NSW, || !bits.ashr(b).equals(a))
        }
        LShr => exact(shifted(a.lshr(b)), &shifted_out),
        AShr => exact(shifted(a.ashr(b)), &shifted_out),
        And => Computed::of(a & b),
        Or => Computed::of(a | b).flag(flags, Flags::DISJOINT, || !(a & b).is_zero()),
        Xor => Computed::of(a ^ b),
        FAdd | FSub | FMul | FDiv | FRem => return None,
    })
}

/// Whether a division is undefined behaviour. A dividend that is poison may be the least number.
pub(super) fn traps<'t>(
    operation: BinaryOp,
    dividend: Computed<'t>,
    divisor: Term<'t>,
) -> Term<'t> {
    let may_be_least = dividend.poison | dividend.bits.equals(divisor.sign_bit());
    match operation {
        BinaryOp::SDiv | BinaryOp::SRem => divisor.is_zero() | divisor.is(u128::MAX) & may_be_least,
        _ => divisor.is_zero(),
    }
}

pub(super) fn compare<'t>(
    predicate: IntPredicate,
    flags: Flags,
    a: Term<'t>,
    b: Term<'t>,
) -> Computed<'t> {
    use IntPredicate::*;
    let less = if predicate.is_signed() { Term::slt } else { Term::ult };
    let holds = match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ult | Slt => less(a, b),
        Ugt | Sgt => less(b, a),
        Uge | Sge => !less(a, b),
        Ule | Sle => !less(b, a),
    };
    Computed::of(holds).flag(flags, Flags::SAMESIGN, || a.is_negative() ^ b.is_negative())
}

/// `None` unless it is a cast between integers.
pub(super) fn cast(operation: CastOp, flags: Flags, value: Term, to: u32) -> Option<Computed> {
    let from = value.width();
    let bits = if to < from { value.low_bits(to) } else { value.zext(to) };
    Some(match operation {
        CastOp::Trunc => Computed::of(bits)
            .flag(flags, Flags::NUW, || !bits.zext(from).equals(value))
            .flag(flags, Flags::NSW, || !bits.sext(from).equals(value)),
        CastOp::ZExt => Computed::of(bits).flag(flags, Flags::NNEG, || value.is_negative()),
        CastOp::SExt => Computed::of(value.sext(to)),
        _ => return None,
    })
}

/// The wrapped result of an `llvm.*.with.overflow`, and whether it overflowed.
pub(super) fn with_overflow<'t>(
    intrinsic: Intrinsic,
    a: Term<'t>,
    b: Term<'t>,
) -> Option<[Term<'t>; 2]> {
    use Intrinsic::*;
    let is_signed = matches!(intrinsic, SAddWithOverflow | SSubWithOverflow | SMulWithOverflow);
    Some(match intrinsic {
        SAddWithOverflow | UAddWithOverflow => [a + b, a.add_overflows(b, is_signed)],
        SSubWithOverflow | USubWithOverflow => [a - b, a.sub_overflows(b, is_signed)],
        SMulWithOverflow | UMulWithOverflow => [a * b, a.mul_overflows(b, is_signed)],
        _ => return None,
    })
}

/// `None` unless it is one on integers with a result of `to` bits.
pub(super) fn intrinsic<'t>(
    intrinsic: Intrinsic,
    arguments: &[Term<'t>],
    to: u32,
) -> Option<Computed<'t>> {
    use Intrinsic::*;
    let poison_if = |flag: Term<'t>, is_broken, bits| {
        Some(Computed { bits, poison: !flag.is_zero() & is_broken })
    };
    let signed_limit = |a: Term<'t>| a.is_negative().select(a.sign_bit(), !a.sign_bit());
    let order = |is_less: Term<'t>, is_greater: Term<'t>| is_greater.zext(to) - is_less.zext(to);
    let bits = match (intrinsic, arguments) {
        (Abs, &[a, flag]) => return poison_if(flag, a.equals(a.sign_bit()), a.abs()),
        (Ctlz, &[a, flag]) => return poison_if(flag, a.is_zero(), a.leading_zeros()),
        (Cttz, &[a, flag]) => return poison_if(flag, a.is_zero(), a.trailing_zeros()),
        (_, &[a, ..]) if arguments.iter().any(|other| other.width() != a.width()) => return None,
        (Expect, &[a, _]) => a,
        (SMax, &[a, b]) => a.slt(b).select(b, a),
        (SMin, &[a, b]) => a.slt(b).select(a, b),
        (UMax, &[a, b]) => a.ult(b).select(b, a),
        (UMin, &[a, b]) => a.ult(b).select(a, b),
        (SCmp, &[a, b]) => order(a.slt(b), b.slt(a)),
        (UCmp, &[a, b]) => order(a.ult(b), b.ult(a)),
        (Ctpop, &[a]) => a.count_ones(),
        (BSwap, &[a]) => a.reversed(8),
        (BitReverse, &[a]) => a.reversed(1),
        (Fshl | Fshr, &[a, b, amount]) => {
            let width = a.like(a.width().into());
            let amount = amount.urem(width);
            let left = if intrinsic == Fshl { amount } else { width - amount };
            a.shift_left(left) | b.lshr(width - left)
        }
        (SAddSat, &[a, b]) => a.add_overflows(b, true).select(signed_limit(a), a + b),
        (SSubSat, &[a, b]) => a.sub_overflows(b, true).select(signed_limit(a), a - b),
        (UAddSat, &[a, b]) => a.add_overflows(b, false).select(a.like(u128::MAX), a + b),
        (USubSat, &[a, b]) => a.sub_overflows(b, false).select(a.like(0), a - b),
        _ => return None,
    };
    Some(Computed::of(bits)).filter(|_| bits.width() == to)
}

/// The SPIR-V instructions that have no shared opcode, as far as we model them.
pub(super) fn spirv<'t>(title: &str, operands: &[Term<'t>], to: u32) -> Option<Computed<'t>> {
    let shared = |name, operands: &[Term<'t>]| intrinsic(name, operands, to);
    let clamp = |[lower, upper]: [Intrinsic; 2], a, low, high, is_empty| {
        let bits = shared(upper, &[shared(lower, &[a, low])?.bits, high])?.bits;
        Some(Computed { bits, poison: is_empty })
    };
    let highest = |a: Term<'t>| a.like((a.width() - 1).into()) - a.leading_zeros();
    let bits = match (title, operands) {
        (_, &[a, ..]) if operands.iter().any(|other| other.width() != a.width()) => return None,
        ("OpNot" | "OpLogicalNot", &[a]) => !a,
        ("OpSNegate", &[a]) => -a,
        ("OpSConvert", &[a]) => a.sext(to),
        ("OpSMod", &[a, b]) => {
            let rest = a.srem(b);
            (!rest.is_zero() & (rest.is_negative() ^ b.is_negative())).select(rest + b, rest)
        }
        ("OpBitCount", &[a]) => a.count_ones(),
        ("OpBitReverse", &[a]) => a.reversed(1),
        ("SAbs", &[a]) => a.abs(),
        ("SSign", &[a]) => return shared(Intrinsic::SCmp, &[a, a.like(0)]),
        ("UMin", _) => return shared(Intrinsic::UMin, operands),
        ("UMax", _) => return shared(Intrinsic::UMax, operands),
        ("SMin", _) => return shared(Intrinsic::SMin, operands),
        ("SMax", _) => return shared(Intrinsic::SMax, operands),
        ("UClamp", &[a, low, high]) => {
            return clamp([Intrinsic::UMax, Intrinsic::UMin], a, low, high, high.ult(low));
        }
        ("SClamp", &[a, low, high]) => {
            return clamp([Intrinsic::SMax, Intrinsic::SMin], a, low, high, high.slt(low));
        }
        ("FindILsb", &[a]) => highest(a & -a),
        ("FindUMsb", &[a]) => highest(a),
        ("FindSMsb", &[a]) => highest(a.is_negative().select(!a, a)),
        _ => return None,
    };
    Some(Computed::of(bits)).filter(|_| bits.width() == to)
}
