//! Casts, and arithmetic that is done at the wrong width.

use super::arithmetic::parts;
use super::{Combiner, Done};
use crate::eval::Width;
use crate::ir::CastOp::*;
use crate::ir::{BinaryOp, Flags, Instruction, Opcode, Type, Value};
use crate::passes::utils::bits;
use crate::passes::utils::pattern::Patterns;

/// How deep an expression is moved to another width.
const DEPTH: u32 = 6;

pub(super) fn of_cast(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (outer, middle) = c.cast(c.id.into())?;
    let (inner, source) = c.cast(middle)?;
    let bits = |ty: Type| c.module().bit_size(c.context().scalar_type(ty));
    let grows = bits(c.ty(source))? < bits(instruction.ty)?;
    let merged = match (inner, outer) {
        (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) | (FPExt, FPExt) => inner,
        (BitCast, BitCast) => BitCast,
        (ZExt | SExt, Trunc) if grows => inner,
        (ZExt | SExt, Trunc) => Trunc,
        (SExt, SIToFP) => SIToFP,
        (ZExt, SIToFP | UIToFP) => UIToFP,
        _ => return None,
    };
    if !c.context().is_valid_cast(merged, c.ty(source), instruction.ty) {
        return None;
    }
    c.because("two casts are one");
    c.becomes_cast(merged, source)
}

/// `trunc (x & 255)` to a byte is `trunc x`.
pub(super) fn of_mask(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let (Trunc, operand) = c.cast(c.id.into())? else { return None };
    let ((source, mask), width) = (c.with_integer(operand, BinaryOp::And)?, c.width(c.id.into())?);
    if width.wrap(mask) != width.all_ones() {
        return None;
    }
    c.because("the mask clears only bits that are cut off");
    c.becomes_cast(Trunc, source)
}

/// `trunc (zext a + zext b)` is `a + b`.
pub(super) fn narrow_expression(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (Trunc, operand) = c.cast(c.id.into())? else { return None };
    let width = c.width(c.id.into())?;
    let is_operation = c
        .definition(operand)
        .is_some_and(|definition| !matches!(definition.opcode, Opcode::Cast(_)));
    // An `i1` is a condition, and other rules rewrite those in the opposite direction.
    if !is_operation || width.bits() == 1 || !keeps_low_bits(c, operand, width, DEPTH) {
        return None;
    }
    c.because("only the low bits are kept, so the work is done at that width");
    let result = rebuilt(c, operand, instruction.ty);
    c.gives(result)
}

/// `zext (trunc a & 7)` is `a & 7`.
pub(super) fn widen_expression(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (ZExt, operand) = c.cast(c.id.into())? else { return None };
    let narrow = c.width(operand)?;
    c.width(c.id.into())?;
    if !comes_from(c, operand, instruction.ty, DEPTH) {
        return None;
    }
    c.because("cutting and extending again is a mask");
    let result = rebuilt(c, operand, instruction.ty);
    c.becomes_binary(
        BinaryOp::And,
        [result, c.constant(instruction.ty, narrow.all_ones())],
        Flags::empty(),
    )
}

/// Whether the low bits of the value can be computed at their own width, with no more instructions.
fn keeps_low_bits(c: &Combiner, value: Value, width: Width, depth: u32) -> bool {
    use BinaryOp::*;
    if c.integer(value).is_some() {
        return true;
    }
    let (Some(definition), Some(wide)) = (c.definition(value), c.width(value)) else {
        return false;
    };
    if let Opcode::Cast(ZExt | SExt | Trunc) = definition.opcode {
        return c.is_single_use(value) || c.width(definition.operands[0]) == Some(width);
    }
    let inner = |value| keeps_low_bits(c, value, width, depth - 1);
    let fits = |value| bits::are_clear(c, value, wide.all_ones() - width.all_ones());
    let is_short = |amount| c.integer(amount).is_some_and(|amount| amount < width.bits().into());
    depth > 0
        && c.is_single_use(value)
        && match parts(definition) {
            Some((Add | Sub | Mul | And | Or | Xor, a, b)) => inner(a) && inner(b),
            Some((Shl, a, amount)) => is_short(amount) && inner(a),
            Some((LShr, a, amount)) => is_short(amount) && fits(a) && inner(a),
            _ => c.select(value).is_some_and(|[_, a, b]| inner(a) && inner(b)),
        }
}

/// Whether the value is worked out from constants and cut values of type `wide` alone.
fn comes_from(c: &Combiner, value: Value, wide: Type, depth: u32) -> bool {
    use BinaryOp::*;
    let inner = |value| comes_from(c, value, wide, depth - 1);
    match c.cast(value) {
        Some((cast, source)) => cast == Trunc && c.ty(source) == wide,
        None if c.integer(value).is_some() => true,
        None => {
            let Some((operation, a, b)) = c.definition(value).and_then(parts) else { return false };
            depth > 0
                && c.is_single_use(value)
                && matches!(operation, Add | Sub | Mul | And | Or | Xor)
                && inner(a)
                && inner(b)
        }
    }
}

/// The same expression at another width. Its low bits are those of the original.
fn rebuilt(c: &mut Combiner, value: Value, ty: Type) -> Value {
    let Some(definition) = value.as_instruction().map(|id| c.shared(id)) else {
        return c.constant(ty, c.integer(value).expect("the leaves are casts and integers"));
    };
    match (definition.opcode, &definition.operands[..]) {
        (Opcode::Cast(cast), &[source]) => {
            c.resized(source, ty, if cast == SExt { SExt } else { ZExt })
        }
        (Opcode::Select, &[condition, a, b]) => {
            let operands = [condition, rebuilt(c, a, ty), rebuilt(c, b, ty)];
            c.emit(Instruction::new(Opcode::Select, ty, operands))
        }
        (opcode, operands) => {
            let operands = [rebuilt(c, operands[0], ty), rebuilt(c, operands[1], ty)];
            c.emit(Instruction::new(opcode, ty, operands))
        }
    }
}
