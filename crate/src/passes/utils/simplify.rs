//! Instructions whose result is a constant, or a value that is there already.

use super::pattern::Patterns;
use super::range::Range;
use super::{bits, composites, dead, implied, phis};
use crate::eval::{Width, address, compare_integers, fold};
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, Dialect, Editor, Flags, FloatKind, InstId, Instruction,
    IntPredicate, Opcode, Type, Value,
};

/// Replaces a reachable instruction with its [`value`], and says so.
pub(crate) fn replace(editor: &mut Editor, id: InstId) -> bool {
    let Some(known) = value(editor, id) else { return false };
    editor.remark(id, |say| format!("{} is always {}", say.value(id), say.value(known)));
    editor.replace(id, known);
    true
}

/// Simplifies each of the reachable instructions in turn, and deletes what that leaves dead.
pub(crate) fn all(editor: &mut Editor, instructions: impl IntoIterator<Item = InstId>) {
    let mut maybe_dead = Vec::new();
    for id in instructions {
        if editor.contains(id) {
            maybe_dead.extend(editor[id].operands.iter().copied().chain([id.into()]));
            if let Some(known) = value(editor, id) {
                editor.replace(id, known);
            }
        }
    }
    dead::sweep(editor, maybe_dead);
}

/// What can stand for a reachable instruction, which may then be deleted.
pub(crate) fn value(editor: &Editor, id: InstId) -> Option<Value> {
    let instruction = &editor[id];
    let found = match (instruction.opcode, &instruction.operands[..]) {
        (Opcode::Phi, _) => phi(editor, id),
        (Opcode::Freeze, &[Value::Constant(operand)])
            if let Some(chosen) = fold::chosen_for_freeze(editor.context(), operand) =>
        {
            Some(chosen.into())
        }
        _ => result(editor, instruction),
    };
    let found = match editor.module().dialect() {
        Dialect::Llvm => found?,
        Dialect::Spirv => {
            if !editor.module().allows_folding(instruction) {
                return None;
            }
            let found = found.or_else(|| composites::result(editor, instruction))?;
            with_type_of(editor, id, found)?
        }
    };
    (found != id.into()).then_some(found)
}

/// `value` with the type of `id`. A SPIR-V operand may be signed where the result is not, and then
/// only a constant can be converted.
fn with_type_of(editor: &Editor, id: InstId, value: Value) -> Option<Value> {
    let ty = editor[id].ty;
    if editor.ty(value) == ty {
        return Some(value);
    }
    let constant = editor.constant(ty, editor.integer(value)?);
    (editor.width(value) == editor.width(id.into())).then_some(constant)
}

/// What an instruction that is not a phi gives. It need not be in the function.
pub(crate) fn result(editor: &Editor, instruction: &Instruction) -> Option<Value> {
    if !instruction.has_result() {
        return None;
    }
    if let Some(constant) = fold::constant_instruction(editor.module(), instruction) {
        return Some(constant.into());
    }
    match (instruction.opcode, &instruction.operands[..]) {
        (Opcode::Binary(operation), &[a, b]) => {
            let one_way = if operation.is_float() { float } else { integer };
            one_way(editor, instruction, operation, a, b).or_else(|| {
                operation.is_commutative().then(|| one_way(editor, instruction, operation, b, a))?
            })
        }
        (Opcode::ICmp(predicate), &[a, b]) if a.as_constant().is_some() => {
            comparison(editor, instruction.ty, predicate.swapped(), b, a)
        }
        (Opcode::ICmp(predicate), &[a, b]) => comparison(editor, instruction.ty, predicate, a, b),
        (Opcode::Cast(operation), &[operand]) => cast(editor, instruction.ty, operation, operand),
        (Opcode::Select, &[condition, a, b]) => select(editor, instruction.ty, condition, a, b),
        (Opcode::GetElementPtr, [base, indices @ ..]) if editor.ty(*base) == instruction.ty => {
            let indices = indices.iter().copied();
            let offset =
                address::constant_offset(editor.module(), instruction.element_type()?, indices);
            (offset == Some(0)).then_some(*base)
        }
        (Opcode::Freeze, &[operand]) => bits::is_well_defined(editor, operand).then_some(operand),
        (Opcode::FNeg, &[operand]) => {
            let inner = editor.definition(operand).filter(|inner| inner.opcode == Opcode::FNeg)?;
            Some(inner.operands[0])
        }
        (Opcode::ExtractValue, &[whole]) => member(editor, whole, instruction.indices()),
        (Opcode::ExtractElement, &[vector, index]) => {
            let inner = editor
                .definition(vector)
                .filter(|definition| definition.opcode == Opcode::InsertElement)?;
            (inner.operands[2] == index).then_some(inner.operands[1])
        }
        _ => None,
    }
}

fn phi(editor: &Editor, id: InstId) -> Option<Value> {
    let is_beside = |other: InstId| editor.block_of(other) == editor.block_of(id);
    phis::only_value(editor, id).filter(|only| !only.as_instruction().is_some_and(is_beside))
}

fn integer(
    editor: &Editor,
    instruction: &Instruction,
    operation: BinaryOp,
    a: Value,
    b: Value,
) -> Option<Value> {
    use BinaryOp::*;
    let width = editor.width(a)?;
    let constant = |bits| Some(editor.constant(instruction.ty, bits));
    let other_of =
        |value: Value, inner: BinaryOp, known: Value| match editor.binary(value, inner)? {
            [x, y] if y == known => Some(x),
            [x, y] if x == known => Some(y),
            _ => None,
        };
    match (operation, editor.integer(b)) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0)) | (Mul | UDiv, Some(1)) => Some(a),
        (SDiv, Some(1)) if width.bits() > 1 => Some(a),
        (Mul | And, Some(0)) | (URem | SRem, Some(1)) => constant(0),
        (And, Some(mask)) => {
            let known = bits::known(editor, a);
            if (known.zeros | known.ones) & mask == mask {
                return constant(known.ones & mask);
            }
            (known.zeros | mask == width.all_ones()).then_some(a)
        }
        (Or, Some(mask)) if mask == width.all_ones() => Some(b),
        (Or, Some(mask)) => (bits::known(editor, a).ones & mask == mask).then_some(a),
        (LShr | AShr, Some(amount)) if let Some((x, left)) = editor.with_integer(a, Shl) => {
            let lossless = if operation == LShr { Flags::NUW } else { Flags::NSW };
            (left == amount && editor.flags(a).contains(lossless)).then_some(x)
        }
        (Shl | LShr | AShr, _) if editor.integer(a) == Some(0) => Some(a),
        (Sub | Xor, _) if a == b => constant(0),
        (And | Or, _) if a == b => Some(a),
        (And, _) if editor.complemented(a) == Some(b) => constant(0),
        (Or | Xor | Add, _) if editor.complemented(a) == Some(b) => constant(u128::MAX),
        (And | Or, _) if other_of(a, operation, b).is_some() => Some(a),
        (And, _) if other_of(a, Or, b).is_some() => Some(b),
        (Or, _) if other_of(a, And, b).is_some() => Some(b),
        (And | Or, _) if instruction.ty == Type::I1 => decided_by_first(editor, operation, a, b),
        (Xor, _) => other_of(a, Xor, b),
        (Sub, _) => other_of(a, Add, b)
            .or_else(|| editor.binary(b, Sub).and_then(|[x, y]| (x == a).then_some(y))),
        (Add, _) => editor.binary(a, Sub).and_then(|[x, y]| (y == b).then_some(x)),
        _ => None,
    }
}

/// `a && b` or `a || b`, where `b` is known whenever it matters.
fn decided_by_first(editor: &Editor, operation: BinaryOp, a: Value, b: Value) -> Option<Value> {
    let goes_on = operation == BinaryOp::And;
    let second = implied::by(editor, a, goes_on, b)?;
    Some(if second == goes_on { a } else { editor.context().boolean(second).into() })
}

fn float(
    editor: &Editor,
    instruction: &Instruction,
    operation: BinaryOp,
    a: Value,
    b: Value,
) -> Option<Value> {
    let (context, b) = (editor.context(), b.as_constant()?);
    let ConstantKind::Float(bits) = context.constant_kind(context.as_splat(b).unwrap_or(b)) else {
        return None;
    };
    let number = match context.float_kind(context.scalar_type(instruction.ty))? {
        FloatKind::Float => f32::from_bits(*bits as u32).into(),
        FloatKind::Double => f64::from_bits(*bits as u64),
        _ => return None,
    };
    // -0 + +0 is +0, so only one of the zeros is neutral.
    let is_neutral = match operation {
        BinaryOp::FMul | BinaryOp::FDiv => number == 1.0,
        BinaryOp::FAdd | BinaryOp::FSub if number == 0.0 => {
            instruction.flags.contains(Flags::NSZ)
                || number.is_sign_negative() == (operation == BinaryOp::FAdd)
        }
        _ => false,
    };
    is_neutral.then_some(a)
}

fn comparison(
    editor: &Editor,
    ty: Type,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<Value> {
    let answer = |holds: bool| Some(editor.constant(ty, holds.into()));
    if a == b {
        return answer(compare_integers(predicate, Width::new(1)?, 0, 0));
    }
    let is_zero = editor.context().is_zero(b.as_constant()?);
    if is_zero && predicate.is_equality() && is_never_null(editor, a) {
        return answer(predicate == IntPredicate::Ne);
    }
    let (width, bound) = (editor.width(a)?, editor.integer(b)?);
    let tested = Range::satisfying(width, predicate, bound);
    if let Some(holds) = bits::range(editor, a, width).lies_in(tested) {
        return answer(holds);
    }
    let (bit, one) = match editor.cast(a) {
        Some((CastOp::ZExt, bit)) => (bit, 1),
        Some((CastOp::SExt, bit)) => (bit, width.all_ones()),
        _ => (a, 1),
    };
    let holds_for = |value| compare_integers(predicate, width, value, bound);
    (editor.ty(bit) == ty && holds_for(one) && !holds_for(0)).then_some(bit)
}

fn is_never_null(editor: &Editor, pointer: Value) -> bool {
    let context = editor.context();
    context.address_space(editor.ty(pointer)) == Some(0)
        && match pointer {
            Value::Instruction(id) => {
                editor[id].opcode == Opcode::Alloca
                    && !context.has_attribute(editor.attributes(), "null_pointer_is_valid")
            }
            Value::Argument(index) => {
                context.has_attribute(editor.parameters()[index as usize].attributes, "nonnull")
            }
            Value::Constant(_) => false,
        }
}

fn cast(editor: &Editor, ty: Type, operation: CastOp, operand: Value) -> Option<Value> {
    use CastOp::*;
    if operation == BitCast && editor.ty(operand) == ty {
        return Some(operand);
    }
    // An integer of a pointer's own width survives the round-trip. A pointer would lose its object.
    let is_lossless = || {
        let (module, pointer) = (editor.module(), editor.ty(operand));
        let space = editor.context().address_space(pointer);
        space.is_some_and(|space| module.data_layout().is_integral(space))
            && module.bit_size(ty).is_some_and(|bits| Some(bits) == module.bit_size(pointer))
    };
    if operation == PtrToInt
        && operand.as_constant().is_some_and(|pointer| editor.context().is_undef_or_poison(pointer))
        && is_lossless()
    {
        return Some(editor.context().undef(ty).into());
    }
    let (first, source) = editor.cast(operand).filter(|(_, source)| editor.ty(*source) == ty)?;
    let undoes = match (first, operation) {
        (ZExt | SExt, Trunc) | (BitCast, BitCast) | (FPExt, FPTrunc) => true,
        (IntToPtr, PtrToInt) => is_lossless(),
        (Trunc, ZExt) => editor.flags(operand).contains(Flags::NUW),
        (Trunc, SExt) => editor.flags(operand).contains(Flags::NSW),
        _ => false,
    };
    undoes.then_some(source)
}

fn select(editor: &Editor, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
    let is_poison = |value: Value| value == editor.context().poison(ty).into();
    match editor.integer(condition) {
        Some(bit) => Some(if bit == 1 { a } else { b }),
        None if a == b || is_poison(b) => Some(a),
        None if is_poison(a) => Some(b),
        None if editor.ty(condition) == ty => match [a, b].map(|arm| editor.integer(arm)) {
            [Some(1), Some(0)] => Some(condition),
            [_, Some(0)] if ty == Type::I1 => decided_by_first(editor, BinaryOp::And, condition, a),
            [Some(1), _] if ty == Type::I1 => decided_by_first(editor, BinaryOp::Or, condition, b),
            _ => None,
        },
        // Equal pointers may still point into different objects, so this is for integers alone.
        None if editor.width(a).is_none() => None,
        None => match editor.comparison(condition)? {
            (predicate, x, y)
                if predicate.is_equality() && ([x, y] == [a, b] || [x, y] == [b, a]) =>
            {
                Some(if predicate == IntPredicate::Eq { b } else { a })
            }
            _ => None,
        },
    }
}

/// The member of an aggregate that was built by `insertvalue`.
fn member(editor: &Editor, mut whole: Value, path: &[u32]) -> Option<Value> {
    for _ in 0..32 {
        let definition = editor
            .definition(whole)
            .filter(|definition| definition.opcode == Opcode::InsertValue)?;
        if definition.indices() == path {
            return Some(definition.operands[1]);
        }
        if definition.indices().iter().zip(path).all(|(a, b)| a == b) {
            return None;
        }
        whole = definition.operands[0];
    }
    None
}
