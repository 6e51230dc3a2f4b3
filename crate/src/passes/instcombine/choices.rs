//! Selects, and the conditions of branches.

use smallvec::SmallVec;

use super::{Combiner, Done};
use crate::eval::fold;
use crate::ir::{BinaryOp, CastOp, Constant, Flags, Instruction, IntPredicate, Opcode, Value};
use crate::passes::utils::build;
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::range::Range;

/// A branch or a select on `not c` takes `c`, and its sides the other way round.
pub(super) fn swap_negated(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let condition = c.complemented(instruction.operands[0])?;
    // `!a && b` is in canonical form as it stands.
    if c.logical(c.id.into()).is_some() {
        return None;
    }
    let mut new = instruction.clone();
    new.operands[0] = condition;
    new.operands[1..].reverse();
    new.blocks.reverse();
    new.attachments =
        c.context().filtered_attachments(instruction.attachments, |kind, _| kind != "prof");
    c.because("a negated condition swaps the two sides");
    c.becomes(new)
}

pub(super) fn of_constants(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let [condition, a, b] = c.select(c.id.into())?;
    let (width, bit) = (c.width(a)?, c.ty(condition));
    let (is_negated, chosen) = match (c.integer(a)?, c.integer(b)?) {
        (chosen, 0) => (false, chosen),
        (0, chosen) => (true, chosen),
        _ => return None,
    };
    let is_alike = c.context().vector_shape(bit) == c.context().vector_shape(instruction.ty);
    if !is_alike || chosen != 1 && chosen != width.all_ones() {
        return None;
    }
    c.because("the result is the condition, as a number");
    let negation = Instruction::binary(BinaryOp::Xor, bit, condition, c.constant(bit, 1));
    let condition = if is_negated { c.emit(negation) } else { condition };
    let result =
        c.resized(condition, instruction.ty, if chosen == 1 { CastOp::ZExt } else { CastOp::SExt });
    c.gives(result)
}

pub(super) fn nested(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let [condition, a, b] = c.select(c.id.into())?;
    let inner = |side| c.select(side).filter(|[inner_condition, ..]| *inner_condition == condition);
    let sides = [inner(a).map_or(a, |[_, x, _]| x), inner(b).map_or(b, |[.., y]| y)];
    (sides != [a, b]).then_some(())?;
    c.because("the inner select tests the same condition");
    c.becomes(Instruction::new(Opcode::Select, instruction.ty, [condition, sides[0], sides[1]]))
}

/// `a < b ? a : b` is a minimum.
pub(super) fn extremum(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    use IntPredicate::*;
    let ([condition, a, b], bits) =
        (c.select(c.id.into())?, c.context().integer_bits(instruction.ty)?);
    if !c.is_single_use(condition) {
        return None;
    }
    let predicate = match c.comparison(condition)? {
        (predicate, x, y) if [x, y] == [a, b] => predicate,
        (predicate, x, y) if [y, x] == [a, b] => predicate.swapped(),
        (predicate, x, y) if x == a && is_beyond(c, predicate, y, b) => predicate,
        (predicate, x, y) if x == b && is_beyond(c, predicate, y, a) => predicate.swapped(),
        _ => return None,
    };
    let name = match predicate {
        Slt | Sle => "smin",
        Sgt | Sge => "smax",
        Ult | Ule => "umin",
        Ugt | Uge => "umax",
        Eq | Ne => return None,
    };
    if !c.can_add_calls() {
        return None;
    }
    c.because("it picks the smaller or the larger of two");
    let call = build::intrinsic_call(c, &format!("llvm.{name}.i{bits}"), instruction.ty, &[a, b]);
    c.becomes(call)
}

/// Whether `x PREDICATE bound` is the strict form of a comparison with `limit`, as `x < 8` is of
/// `x <= 7`.
fn is_beyond(c: &Combiner, predicate: IntPredicate, bound: Value, limit: Value) -> bool {
    use IntPredicate::*;
    let inclusive = match predicate {
        Slt => Sle,
        Sgt => Sge,
        Ult => Ule,
        Ugt => Uge,
        _ => return false,
    };
    let range = |predicate, value| Range::satisfying(c.width(value)?, predicate, c.integer(value)?);
    range(predicate, bound).is_some_and(|strict| Some(strict) == range(inclusive, limit))
}

/// `x < 0 ? -x : x` is an absolute value.
pub(super) fn absolute(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (ty, [condition, a, b]) = (instruction.ty, c.select(c.id.into())?);
    let (bits, (predicate, x, bound)) = (c.context().integer_bits(ty)?, c.comparison(condition)?);
    let negated = match (predicate, c.context().as_signed(bound.as_constant()?)?) {
        (IntPredicate::Slt, 0 | 1) if b == x => a,
        (IntPredicate::Sgt, -1 | 0) if a == x => b,
        _ => return None,
    };
    if c.binary(negated, BinaryOp::Sub)? != [c.constant(ty, 0), x] || !c.can_add_calls() {
        return None;
    }
    c.because("it picks the absolute value");
    let arguments = [x, c.context().boolean(c.flags(negated).contains(Flags::NSW)).into()];
    let call = build::intrinsic_call(c, &format!("llvm.abs.i{bits}"), ty, &arguments);
    c.becomes(call)
}

/// `c ? x + 1 : x + 2` is `x + (c ? 1 : 2)`.
pub(super) fn common_operation(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let [condition, a, b] = c.select(c.id.into())?;
    c.context().integer_bits(c.ty(condition))?;
    let (mut shared, index) = super::phis::shared_operation(c, &[a, b])?;
    let [x, y] = [a, b].map(|side| c.definition(side).map(|definition| definition.operands[index]));
    let operands = [condition, x?, y?];
    c.because("both sides do the same operation");
    shared.operands[index] = c.emit(Instruction::new(Opcode::Select, c.ty(operands[1]), operands));
    c.becomes(shared)
}

/// `(c ? 1 : 2) + 10` is `c ? 11 : 12`.
pub(super) fn fold_into_select(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let [condition, a, b] = c.select(instruction.operands[0])?;
    if !c.is_single_use(instruction.operands[0]) {
        return None;
    }
    c.context().integer_bits(c.ty(condition))?;
    let operands =
        [condition, with_first(c, instruction, a)?.into(), with_first(c, instruction, b)?.into()];
    c.because("both sides of the select fold");
    c.becomes(Instruction::new(Opcode::Select, instruction.ty, operands))
}

/// The constant that the instruction gives with `first` as its first operand.
pub(super) fn with_first(
    c: &Combiner,
    instruction: &Instruction,
    first: Value,
) -> Option<Constant> {
    let operands = std::iter::once(&first).chain(&instruction.operands[1..]);
    let operands: Option<SmallVec<[Constant; 2]>> =
        operands.map(|operand| operand.as_constant()).collect();
    fold::with_operands(c.module(), instruction, &operands?)
}

/// A switch on `x + 1` or on `zext x` switches on `x`.
pub(super) fn switch_on_operand(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (condition, wide) = (instruction.operands[0], c.width(instruction.operands[0])?);
    let (operand, offset, is_signed) = match c.cast(condition) {
        Some((cast @ (CastOp::ZExt | CastOp::SExt), operand)) => (operand, 0, cast == CastOp::SExt),
        _ => c.with_integer(condition, BinaryOp::Add).map(|(x, offset)| (x, offset, false))?,
    };
    let (ty, narrow) = (c.ty(operand), c.width(operand)?);
    let case = |case: &Value| {
        let wanted = wide.wrap(c.integer(*case)?.wrapping_sub(offset));
        let cut = narrow.wrap(wanted);
        let extended = if is_signed { wide.wrap(narrow.signed(cut) as u128) } else { cut };
        (extended == wanted).then(|| c.constant(ty, cut))
    };
    let cases = instruction.operands[1..].iter().map(case);
    let operands = std::iter::once(Some(operand)).chain(cases).collect::<Option<_>>()?;
    c.because("it can switch on the operand of its condition");
    c.becomes(Instruction { operands, flags: Flags::empty(), ..instruction.clone() })
}
