//! Integer comparisons.

use super::arithmetic::parts;
use super::{Combiner, Done};
use crate::eval::{Width, compare_integers};
use crate::ir::IntPredicate::{self, *};
use crate::ir::{BinaryOp, CastOp, Flags, Instruction, Intrinsic, Opcode};
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::range::Range;

/// A constant goes on the right, of an equality or a strict inequality.
pub(super) fn canonical(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let (predicate, a, b) = c.comparison(c.id.into())?;
    if a.as_constant().is_some() && b.as_constant().is_none() {
        c.because("a constant goes on the right");
        return c.becomes_comparison(predicate.swapped(), b, a);
    }
    let (width, bound) = (c.width(a)?, c.integer(b)?);
    let (new, new_bound) = as_comparison(Range::satisfying(width, predicate, bound)?, predicate)?;
    if (new, new_bound) != (predicate, bound) {
        c.because("this is the canonical way to test that range");
        return c.becomes_comparison(new, a, c.constant(c.ty(a), new_bound));
    }
    // The case in which it is the bit itself needs no instruction, and is gone by now.
    if width.bits() == 1 {
        c.because("a test that a bit is clear is its negation");
        return c.becomes_binary(BinaryOp::Xor, [a, c.constant(c.ty(a), 1)], Flags::empty());
    }
    None
}

/// The comparison that holds in just this range, of the signedness of `like` where both would do.
fn as_comparison(range: Range, like: IntPredicate) -> Option<(IntPredicate, u128)> {
    let (width, outside) = (range.width, range.complement()?);
    let bounded = |least: u128, below, above| match () {
        _ if range.start == least => Some((below, outside.start)),
        _ if outside.start == least => Some((above, outside.last())),
        _ => None,
    };
    let (unsigned, signed) = (bounded(0, Ult, Ugt), bounded(width.sign_bit(), Slt, Sgt));
    match () {
        _ if range.span == 0 => Some((Eq, range.start)),
        _ if outside.span == 0 => Some((Ne, outside.start)),
        _ if like.is_signed() => signed.or(unsigned),
        _ => unsigned.or(signed),
    }
}

pub(super) fn of_extensions(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let (predicate, a, b) = c.comparison(c.id.into())?;
    let (extension @ (CastOp::ZExt | CastOp::SExt), x) = c.cast(a)? else { return None };
    let (ty, narrow, wide) = (c.ty(x), c.width(x)?, c.width(a)?);
    let extended = |bits: u128| match extension {
        CastOp::ZExt => narrow.wrap(bits),
        _ => wide.wrap(narrow.signed(narrow.wrap(bits)) as u128),
    };
    let y = match c.integer(b) {
        Some(bound) if extended(bound) == bound => c.constant(ty, bound),
        _ => c.cast(b).filter(|(cast, y)| *cast == extension && c.ty(*y) == ty)?.1,
    };
    c.because("extending both sides does not change their order");
    c.becomes_comparison(
        if extension == CastOp::ZExt { unsigned(predicate) } else { predicate },
        x,
        y,
    )
}

fn unsigned(predicate: IntPredicate) -> IntPredicate {
    match predicate {
        Sgt => Ugt,
        Sge => Uge,
        Slt => Ult,
        Sle => Ule,
        _ => predicate,
    }
}

/// Moves an operation on the left over to the other side.
pub(super) fn of_operation(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    use BinaryOp::{Add, And, LShr, Sub, Xor};
    let (predicate, a, b) = c.comparison(c.id.into())?;
    let ((operation, x, y), width) = (parts(c.definition(a)?)?, c.width(a)?);
    let keeps_order = predicate.is_equality()
        || c.flags(a).contains(if predicate.is_signed() { Flags::NSW } else { Flags::NUW });
    let constant = |bits| c.constant(c.ty(a), bits);
    let (predicate, left, right) = match (operation, c.integer(y), c.integer(b)) {
        (Add, Some(offset), Some(bound)) => {
            let moved = Range::satisfying(width, predicate, bound)?.shifted(offset.wrapping_neg());
            let (predicate, bound) = as_comparison(moved, predicate).or_else(|| {
                if !keeps_order {
                    return None;
                }
                Some((predicate, difference(width, predicate, bound, offset)?))
            })?;
            (predicate, x, constant(bound))
        }
        (Xor, Some(mask), Some(bound)) if predicate.is_equality() => {
            (predicate, x, constant(mask ^ bound))
        }
        (Xor, _, Some(0)) if predicate.is_equality() => (predicate, x, y),
        (Sub, _, Some(0)) if keeps_order => (predicate, x, y),
        (Sub, _, Some(bound)) if predicate.is_equality() => {
            (predicate, y, constant(c.integer(x)?.wrapping_sub(bound)))
        }
        (And, Some(mask), Some(0)) if predicate.is_equality() && mask == width.sign_bit() => {
            (if predicate == Eq { Sge } else { Slt }, x, b)
        }
        (And, Some(mask), Some(bound))
            if predicate.is_equality() && mask == bound && mask.is_power_of_two() =>
        {
            (predicate.inverse(), a, constant(0))
        }
        (LShr, Some(amount), Some(0))
            if predicate.is_equality() && amount < width.bits().into() =>
        {
            (if predicate == Eq { Ult } else { Uge }, x, constant(1 << amount))
        }
        (Add, _, None) if keeps_order && x == b => (predicate, y, constant(0)),
        _ => return None,
    };
    c.because("the operation moves to the other side of the comparison");
    c.becomes_comparison(predicate, left, right)
}

/// `a - b`, unless that overflows as `predicate` sees numbers.
fn difference(width: Width, predicate: IntPredicate, a: u128, b: u128) -> Option<u128> {
    let checked = if predicate.is_signed() {
        Intrinsic::SSubWithOverflow
    } else {
        Intrinsic::USubWithOverflow
    };
    let (result, overflows) = crate::eval::with_overflow(checked, width, a, b)?;
    (!overflows).then_some(result)
}

/// Compares the sides of a select, where that leaves only logic.
pub(super) fn of_choice(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (predicate, a, b) = c.comparison(c.id.into())?;
    let ([condition, x, y], width, bound) = (c.select(a)?, c.width(a)?, c.integer(b)?);
    let answers =
        [x, y].map(|side| Some(compare_integers(predicate, width, c.integer(side)?, bound)));
    let known = answers.iter().flatten().count();
    if known == 0 || known == 1 && !c.is_single_use(a) {
        return None;
    }
    c.because("the answer is known on a side of the select");
    let [x, y] = [(x, answers[0]), (y, answers[1])].map(|(side, answer)| match answer {
        Some(holds) => c.constant(instruction.ty, holds.into()),
        None => c.emit(Instruction::new(instruction.opcode, instruction.ty, [side, b])),
    });
    c.becomes(Instruction::new(Opcode::Select, instruction.ty, [condition, x, y]))
}
