//! Sums, products, quotients and shifts.

use super::{Combiner, Done};
use crate::eval::{self, Outcome, Scalar};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Flags, Instruction, Opcode, Value};
use crate::passes::utils::bits;
use crate::passes::utils::pattern::Patterns;

const NONE: Flags = Flags::empty();
const NO_WRAP: Flags = Flags::NSW.union(Flags::NUW);

pub(super) fn parts(instruction: &Instruction) -> Option<(BinaryOp, Value, Value)> {
    let Opcode::Binary(operation) = instruction.opcode else { return None };
    Some((operation, instruction.operands[0], instruction.operands[1]))
}

pub(super) fn constant_last(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    if !operation.is_commutative() || a.as_constant().is_none() || b.as_constant().is_some() {
        return None;
    }
    c.because("a constant goes on the right");
    c.becomes_binary(operation, [b, a], instruction.flags)
}

pub(super) fn unsigned(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let opcode = bits::unsigned_form(instruction, |operand| bits::is_non_negative(c, operand))?;
    c.because("no operand can be negative");
    c.becomes(Instruction { opcode, ..instruction.clone() })
}

pub(super) fn cheaper_operation(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    let (width, ty) = (c.width(a)?, instruction.ty);
    if width.bits() == 1 {
        let logic = match operation {
            Add | Sub => Xor,
            Mul => And,
            _ => return None,
        };
        c.because("arithmetic on one bit is logic");
        return c.becomes_binary(logic, [a, b], NONE);
    }
    let known = c.integer(b);
    let power = known
        .filter(|constant| constant.is_power_of_two())
        .map(|constant| constant.trailing_zeros().into());
    let is_positive = known.is_some_and(|constant| !width.is_negative(constant));
    let (reason, operation, operands, flags) = match (operation, known, power) {
        (Sub, Some(known), _) => {
            let flags =
                if known == width.sign_bit() { NONE } else { instruction.flags & Flags::NSW };
            let negated = c.constant(ty, known.wrapping_neg());
            ("subtracting a constant is adding its negative", Add, [a, negated], flags)
        }
        (Sub, ..) if c.integer(a) == Some(width.all_ones()) => {
            ("subtracting from -1 flips every bit", Xor, [b, a], NONE)
        }
        (Add, ..) if a == b => {
            ("doubling is a shift", Shl, [a, c.constant(ty, 1)], instruction.flags)
        }
        (Mul, Some(known), _) if known == width.all_ones() => (
            "multiplying by -1 is negating",
            Sub,
            [c.constant(ty, 0), a],
            instruction.flags & Flags::NSW,
        ),
        (Mul, _, Some(power)) => {
            let flags =
                if is_positive { instruction.flags } else { instruction.flags & Flags::NUW };
            ("multiplying by a power of two is a shift", Shl, [a, c.constant(ty, power)], flags)
        }
        (UDiv, _, Some(power)) => (
            "dividing by a power of two is a shift",
            LShr,
            [a, c.constant(ty, power)],
            instruction.flags,
        ),
        (SDiv, _, Some(power)) if is_positive && instruction.flags.contains(Flags::EXACT) => {
            let reason = "exact division by a power of two is a shift";
            (reason, AShr, [a, c.constant(ty, power)], instruction.flags)
        }
        (URem, Some(known), Some(_)) => {
            ("the remainder by a power of two is a mask", And, [a, c.constant(ty, known - 1)], NONE)
        }
        _ => return None,
    };
    c.because(reason);
    c.becomes_binary(operation, operands, flags)
}

/// `(x + 1) + 2` is `x + 3`, and `(5 - x) + 2` is `7 - x`.
pub(super) fn merge_constants(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    let (scalar, ty) = (Scalar::Integer(c.width(a)?), instruction.ty);
    let combined = |operation, flags, first: u128, second: u128| match eval::operation(
        Opcode::Binary(operation),
        flags,
        scalar,
        scalar,
        &[first, second],
    ) {
        Outcome::Bits(bits) => Some(bits),
        _ => None,
    };
    let (operation, operands, flags) = match (operation, c.integer(a), c.integer(b)) {
        (Add | Mul | And | Or | Xor, _, Some(outer))
            if let Some((x, inner)) = c.with_integer(a, operation) =>
        {
            // A no-wrap flag stays if both operations had it and combining the constants does not
            // wrap.
            let promised = (instruction.flags & c.flags(a) & NO_WRAP).iter();
            let kept = promised.filter(|flag| combined(operation, *flag, inner, outer).is_some());
            (
                operation,
                [x, c.constant(ty, combined(operation, NONE, inner, outer)?)],
                kept.collect(),
            )
        }
        (Add, _, Some(outer)) if let Some([first, x]) = c.binary(a, Sub) => {
            (Sub, [c.constant(ty, c.integer(first)?.wrapping_add(outer)), x], NONE)
        }
        (Add, _, Some(outer)) if let Some(x) = c.complemented(a) => {
            (Sub, [c.constant(ty, outer.wrapping_sub(1)), x], NONE)
        }
        (Sub, Some(outer), _) if let Some((x, inner)) = c.with_integer(b, Add) => {
            (Sub, [c.constant(ty, outer.wrapping_sub(inner)), x], NONE)
        }
        (Sub, Some(outer), _) if let Some([first, x]) = c.binary(b, Sub) => {
            (Add, [x, c.constant(ty, outer.wrapping_sub(c.integer(first)?))], NONE)
        }
        (Mul, _, Some(outer)) if let Some((x, amount)) = c.with_integer(a, Shl) => {
            (Mul, [x, c.constant(ty, combined(Shl, NONE, outer, amount)?)], NONE)
        }
        (Shl, _, Some(amount)) if let Some((x, inner)) = c.with_integer(a, Mul) => {
            (Mul, [x, c.constant(ty, combined(Shl, NONE, inner, amount)?)], NONE)
        }
        _ => return None,
    };
    c.because("two constants in a row combine");
    c.becomes_binary(operation, operands, flags)
}

pub(super) fn merge_shifts(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let ((outer, a, b), ty) = (parts(instruction)?, instruction.ty);
    let (inner, x, first) = parts(c.definition(a)?)?;
    let width = c.width(a)?;
    let bits = u128::from(width.bits());
    let [first, second] =
        [first, b].map(|amount| c.integer(amount).filter(|amount| *amount < bits));
    let (first, second) = (first?, second?);
    let (operation, constant) = match (inner, outer) {
        (AShr, AShr) => (AShr, (first + second).min(bits - 1)),
        (Shl, Shl) | (LShr, LShr) if first + second < bits => (outer, first + second),
        (Shl, Shl) | (LShr, LShr) => (And, 0),
        (Shl, LShr) if first == second => (And, width.all_ones() >> first),
        (LShr | AShr, Shl) if first == second => (And, width.all_ones() << first),
        _ => return None,
    };
    c.because("two shifts are one operation");
    c.becomes_binary(operation, [x, c.constant(ty, constant)], NONE)
}

pub(super) fn negations(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    let negated = |value| c.binary(value, Sub).filter(|[zero, _]| c.integer(*zero) == Some(0));
    let (operation, operands) = match (operation, negated(a), negated(b)) {
        (Add, _, Some([_, y])) => (Sub, [a, y]),
        (Add, Some([_, x]), _) => (Sub, [b, x]),
        (Sub, _, Some([_, y])) => (Add, [a, y]),
        (Mul, Some([_, x]), Some([_, y])) => (Mul, [x, y]),
        (Sub, ..) if c.integer(a) == Some(0) => c.binary(b, Sub).map(|[x, y]| (Sub, [y, x]))?,
        (Sub, ..) => match (c.binary(a, Add)?, c.binary(b, Add)?) {
            ([x, shared], [y, other]) | ([shared, x], [other, y]) if shared == other => {
                (Sub, [x, y])
            }
            _ => return None,
        },
        _ => return None,
    };
    c.because("the signs cancel");
    c.becomes_binary(operation, operands, NONE)
}

pub(super) fn negated_float(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    let negated =
        |value| c.definition(value).filter(|definition| definition.opcode == Opcode::FNeg);
    let (operation, operands) = match (operation, negated(a), negated(b)) {
        (FAdd, _, Some(y)) => (FSub, [a, y.operands[0]]),
        (FSub, _, Some(y)) => (FAdd, [a, y.operands[0]]),
        (FMul | FDiv, Some(x), Some(y)) => (operation, [x.operands[0], y.operands[0]]),
        _ => return None,
    };
    c.because("the signs cancel");
    c.becomes_binary(operation, operands, instruction.flags)
}
