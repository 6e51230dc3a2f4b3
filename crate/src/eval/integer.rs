//! Integers of up to 128 bits, held zero-extended.

use super::Outcome;
use crate::ir::{BinaryOp, CastOp, Context, Flags, IntPredicate, Intrinsic, Type};

/// From 1 to 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Width(u32);

impl Width {
    pub(crate) const fn new(bits: u32) -> Option<Width> {
        if matches!(bits, 1..=128) { Some(Width(bits)) } else { None }
    }

    /// The width of a scalar integer type.
    pub(crate) fn of(context: &Context, ty: Type) -> Option<Width> {
        Width::new(context.integer_bits(ty)?)
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn all_ones(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    pub(crate) fn sign_bit(self) -> u128 {
        1 << (self.0 - 1)
    }

    pub(crate) fn wrap(self, value: u128) -> u128 {
        value & self.all_ones()
    }

    pub(crate) fn signed(self, value: u128) -> i128 {
        (value << (128 - self.0)) as i128 >> (128 - self.0)
    }

    pub(crate) fn is_negative(self, value: u128) -> bool {
        value & self.sign_bit() != 0
    }
}

pub(crate) fn binary(operation: BinaryOp, flags: Flags, width: Width, a: u128, b: u128) -> Outcome {
    use BinaryOp::*;
    let (x, y) = (width.signed(a), width.signed(b));
    let has = |flag| flags.contains(flag);
    let (is_poison, result) = match operation {
        Add | Sub | Mul => {
            let [(result, unsigned), (_, signed)] =
                [false, true].map(|signed| overflowing(operation, signed, width, a, b));
            (has(Flags::NUW) && unsigned || has(Flags::NSW) && signed, result)
        }
        UDiv | SDiv | URem | SRem if b == 0 => return Outcome::Undefined("division by zero"),
        SDiv | SRem if a == width.sign_bit() && y == -1 => {
            return Outcome::Undefined("signed division overflows");
        }
        UDiv => (has(Flags::EXACT) && !a.is_multiple_of(b), a / b),
        SDiv => (has(Flags::EXACT) && x % y != 0, (x / y) as u128),
        URem => (false, a % b),
        SRem => (false, (x % y) as u128),
        Shl | LShr | AShr if b >= u128::from(width.0) => return Outcome::Poison,
        Shl => {
            let result = width.wrap(a << b);
            (
                has(Flags::NUW) && result >> b != a
                    || has(Flags::NSW) && width.signed(result) >> b != x,
                result,
            )
        }
        LShr => (has(Flags::EXACT) && a >> b << b != a, a >> b),
        AShr => (has(Flags::EXACT) && a >> b << b != a, (x >> b) as u128),
        And => (false, a & b),
        Or => (has(Flags::DISJOINT) && a & b != 0, a | b),
        Xor => (false, a ^ b),
        FAdd | FSub | FMul | FDiv | FRem => return Outcome::Unsupported,
    };
    Outcome::poison_if(is_poison, width.wrap(result))
}

pub(crate) fn compare(predicate: IntPredicate, width: Width, a: u128, b: u128) -> bool {
    use IntPredicate::*;
    let order =
        if predicate.is_signed() { width.signed(a).cmp(&width.signed(b)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

pub(crate) fn cast(
    operation: CastOp,
    flags: Flags,
    from: Width,
    to: Width,
    value: u128,
) -> Outcome {
    match operation {
        CastOp::Trunc => {
            let result = to.wrap(value);
            let loses_value = flags.contains(Flags::NUW) && result != value;
            Outcome::poison_if(
                loses_value
                    || flags.contains(Flags::NSW) && to.signed(result) != from.signed(value),
                result,
            )
        }
        CastOp::ZExt => {
            Outcome::poison_if(flags.contains(Flags::NNEG) && from.is_negative(value), value)
        }
        CastOp::SExt => Outcome::Bits(to.wrap(from.signed(value) as u128)),
        _ => Outcome::Unsupported,
    }
}

/// The wrapped result of an `llvm.*.with.overflow`, and whether it overflowed.
pub(crate) fn with_overflow(
    intrinsic: Intrinsic,
    width: Width,
    a: u128,
    b: u128,
) -> Option<(u128, bool)> {
    let (operation, signed) = match intrinsic {
        Intrinsic::SAddWithOverflow => (BinaryOp::Add, true),
        Intrinsic::UAddWithOverflow => (BinaryOp::Add, false),
        Intrinsic::SSubWithOverflow => (BinaryOp::Sub, true),
        Intrinsic::USubWithOverflow => (BinaryOp::Sub, false),
        Intrinsic::SMulWithOverflow => (BinaryOp::Mul, true),
        Intrinsic::UMulWithOverflow => (BinaryOp::Mul, false),
        _ => return None,
    };
    Some(overflowing(operation, signed, width, a, b))
}

pub(crate) fn intrinsic(
    intrinsic: Intrinsic,
    width: Width,
    to: Width,
    arguments: &[u128],
) -> Outcome {
    use Intrinsic::*;
    let argument = |index: usize| arguments.get(index).copied().unwrap_or(0);
    let (a, b, spare) = (argument(0), argument(1), 128 - width.0);
    let (x, y) = (width.signed(a), width.signed(b));
    let saturated = |operation, signed, limit| match overflowing(operation, signed, width, a, b) {
        (_, true) => limit,
        (result, false) => result,
    };
    let signed_limit = if x < 0 { width.sign_bit() } else { width.sign_bit() - 1 };
    let shift = (argument(2) % u128::from(width.0)) as u32;
    let result = match intrinsic {
        Abs if a == width.sign_bit() && b != 0 => return Outcome::Poison,
        Ctlz | Cttz if a == 0 && b != 0 => return Outcome::Poison,
        Expect => a,
        Abs => x.unsigned_abs(),
        SMax => x.max(y) as u128,
        SMin => x.min(y) as u128,
        UMax => a.max(b),
        UMin => a.min(b),
        SCmp => x.cmp(&y) as i128 as u128,
        UCmp => a.cmp(&b) as i128 as u128,
        Ctpop => a.count_ones().into(),
        Ctlz => (a.leading_zeros() - spare).into(),
        Cttz => a.trailing_zeros().min(width.0).into(),
        BSwap => a.swap_bytes() >> spare,
        BitReverse => a.reverse_bits() >> spare,
        Fshl => a << shift | b.checked_shr(width.0 - shift).unwrap_or(0),
        Fshr => a.checked_shl(width.0 - shift).unwrap_or(0) | b >> shift,
        SAddSat => saturated(BinaryOp::Add, true, signed_limit),
        SSubSat => saturated(BinaryOp::Sub, true, signed_limit),
        UAddSat => saturated(BinaryOp::Add, false, width.all_ones()),
        USubSat => saturated(BinaryOp::Sub, false, 0),
        _ => return Outcome::Unsupported,
    };
    Outcome::Bits(to.wrap(result))
}

fn overflowing(operation: BinaryOp, signed: bool, width: Width, a: u128, b: u128) -> (u128, bool) {
    let (x, y) = (width.signed(a), width.signed(b));
    let ((unsigned_result, carried), (signed_result, overflowed)) = match operation {
        BinaryOp::Add => (a.overflowing_add(b), x.overflowing_add(y)),
        BinaryOp::Sub => (a.overflowing_sub(b), x.overflowing_sub(y)),
        _ => (a.overflowing_mul(b), x.overflowing_mul(y)),
    };
    let result = width.wrap(unsigned_result);
    (
        result,
        if signed {
            overflowed || width.signed(result) != signed_result
        } else {
            carried || result != unsigned_result
        },
    )
}
