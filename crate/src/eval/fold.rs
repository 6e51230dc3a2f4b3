//! The constant folder. It declines wherever it is unsure: `undef`, NaNs and undefined behaviour.

use smallvec::SmallVec;

use super::{Outcome, Scalar, Width, address, float};
use crate::ir::{
    CastOp, Constant, ConstantKind, Context, Dialect, Effects, Expression, Flags, Instruction,
    IntPredicate, Intrinsic, Linkage, Module, Opcode, Type, Value,
};
use crate::limits;

/// Aggregates with more members are not spelled out.
const MAX_MEMBERS: u64 = 1024;
/// The same for members at all levels, which can double with each `insertvalue`.
const MAX_PARTS: usize = 4096;

/// The result of an instruction whose operands are all constants.
pub fn constant_instruction(module: &Module, instruction: &Instruction) -> Option<Constant> {
    let mut operands = SmallVec::<[Constant; 4]>::new();
    for operand in &instruction.operands {
        operands.push(operand.as_constant()?);
    }
    with_operands(module, instruction, &operands)
}

/// The result that the instruction would have with these operands.
pub fn with_operands(
    module: &Module,
    instruction: &Instruction,
    operands: &[Constant],
) -> Option<Constant> {
    let (context, ty, opcode) = (module.context(), instruction.ty, instruction.opcode);
    let is_poison = |constant: &Constant| *context.constant_kind(*constant) == ConstantKind::Poison;
    let is_foldable = match module.dialect() {
        Dialect::Llvm => true,
        Dialect::Spirv => is_foldable_spirv(module, instruction, operands),
    };
    if !is_foldable {
        return None;
    }
    match (opcode, operands) {
        (Opcode::Opaque, _) => spirv_operation(context, instruction, operands),
        _ if !context.has_constants(ty) => None,
        (Opcode::Binary(operation), [_, divisor])
            if operation.is_integer_division() && is_poison(divisor) =>
        {
            None
        }
        (
            Opcode::Binary(_)
            | Opcode::FNeg
            | Opcode::Cast(_)
            | Opcode::ICmp(_)
            | Opcode::FCmp(_)
            | Opcode::GetElementPtr,
            _,
        ) if operands.iter().any(is_poison) => Some(context.poison(ty)),
        (Opcode::ICmp(predicate), &[a, b]) if context.is_pointer(context.constant_type(a)) => {
            compare_pointers(module, predicate, a, b).map(|holds| context.boolean(holds))
        }
        (Opcode::Cast(CastOp::PtrToInt | CastOp::IntToPtr | CastOp::BitCast), &[value])
            if context.is_zero(value) =>
        {
            (context.primitive_bits(ty).is_some() || context.is_pointer(ty))
                .then(|| context.zero(ty))
        }
        (Opcode::Cast(CastOp::PtrToInt | CastOp::IntToPtr | CastOp::BitCast), &[value])
            if context.is_pointer(ty) || context.is_pointer(context.constant_type(value)) =>
        {
            expression(context, instruction, operands)
        }
        (Opcode::Cast(_), &[value])
            if context.vector_shape(ty) != context.vector_shape(context.constant_type(value)) =>
        {
            None
        }
        (
            Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_),
            _,
        ) => lanes(context, ty, operands, |from, to, bits| {
            super::operation(opcode, instruction.flags, from, to, bits)
        }),
        (Opcode::GetElementPtr, [base, indices @ ..]) => {
            let is_same = context.constant_type(*base) == ty
                && indices.iter().all(|index| context.is_zero(*index));
            // LLVM has no constant that steps over a scalable type, nor a scalable vector of
            // addresses.
            let is_fixed = module.allocation_size(instruction.element_type()?).is_some()
                && !matches!(context.vector_shape(ty), Some((_, true)));
            match is_same {
                true => Some(*base),
                false if is_fixed => expression(context, instruction, operands),
                false => None,
            }
        }
        (Opcode::Select, &[condition, if_true, if_false]) => {
            context.as_integer(condition).map(|bit| if bit == 1 { if_true } else { if_false })
        }

        (Opcode::Freeze, &[value]) => is_well_defined(context, value).then_some(value),
        (Opcode::ExtractValue, &[whole]) => instruction
            .indices()
            .iter()
            .try_fold(whole, |part, index| context.member(part, u64::from(*index))),
        (Opcode::InsertValue, &[whole, part]) => {
            inserted(context, whole, instruction.indices(), part).filter(|aggregate| {
                fits(context, *aggregate, limits::NESTING_DEPTH / 4, &mut { MAX_PARTS })
            })
        }
        (Opcode::ExtractElement, &[vector, index]) => {
            context.member(vector, context.as_integer(index)?.try_into().ok()?)
        }
        (Opcode::InsertElement, &[vector, lane, index]) => {
            inserted(context, vector, &[context.as_integer(index)?.try_into().ok()?], lane)
        }
        (Opcode::ShuffleVector, &[first, second, mask]) => {
            let length = context.member_count(context.constant_type(first))?;
            built(context, ty, |lane| {
                match context.as_integer(context.member(mask, lane)?)? as u64 {
                    index if index < length => context.member(first, index),
                    index => context.member(second, index - length),
                }
            })
        }
        (Opcode::Load, &[pointer]) if instruction.is_simple_access() => {
            address::load(module, ty, pointer)
        }
        (Opcode::Call, [_, arguments @ ..]) => call(module, instruction, arguments),
        _ => None,
    }
}

/// A value that a `freeze` of undef or poison may be given. The choice holds only if the caller
/// replaces the instruction with it.
pub(crate) fn chosen_for_freeze(context: &Context, operand: Constant) -> Option<Constant> {
    let ty = context.constant_type(operand);
    (context.is_undef_or_poison(operand) && context.primitive_bits(ty).is_some())
        .then(|| context.zero(ty))
}

/// The result of a binary operation without flags.
pub fn binary(
    module: &Module,
    operation: crate::ir::BinaryOp,
    a: Constant,
    b: Constant,
) -> Option<Constant> {
    let ty = module.context().constant_type(a);
    constant_instruction(
        module,
        &Instruction::binary(operation, ty, Value::from(a), Value::from(b)),
    )
}

/// Whether no part of the constant is, or could turn out to be, undef or poison.
pub(crate) fn is_well_defined(context: &Context, constant: Constant) -> bool {
    use ConstantKind::*;
    !context.any_part(constant, &mut |kind| {
        matches!(kind, Undef | Poison | Expression(_) | Undefined(_))
    })
}

/// SPIR-V has no constant addresses, and a composite cannot hold a specialisation constant.
fn is_foldable_spirv(module: &Module, instruction: &Instruction, operands: &[Constant]) -> bool {
    let is_known = |operand: &Constant| {
        !matches!(
            module.context().constant_kind(*operand),
            ConstantKind::Declared(_) | ConstantKind::Global(_)
        )
    };
    let set =
        usize::from(instruction.operation().is_some_and(|operation| operation.name == "OpExtInst"));
    module.allows_folding(instruction)
        && module.allows_phi(instruction.ty)
        && operands[set..].iter().all(is_known)
}

fn spirv_operation(
    context: &Context,
    instruction: &Instruction,
    operands: &[Constant],
) -> Option<Constant> {
    let (operation, ty) = (
        instruction
            .operation()
            .filter(|operation| (operation.effects - Effects::MAY_TRAP).is_empty())?,
        instruction.ty,
    );
    let operands = &operands[usize::from(operation.name == "OpExtInst")..];
    let length = |whole: Constant| context.member_count(context.constant_type(whole));
    let assembled = |members: Vec<Constant>| {
        let fits = |member: &Constant, index| {
            context.member_type(ty, index) == Some(context.constant_type(*member))
        };
        built(context, ty, |index| {
            members.get(index as usize).copied().filter(|member| fits(member, index))
        })
    };
    match (operation.title(), operands) {
        ("OpUndef", _) => Some(context.undef(ty)),
        ("OpCopyObject", &[value]) => (context.constant_type(value) == ty).then_some(value),
        ("OpCompositeConstruct", _) if context.vector_shape(ty).is_some() => {
            let lanes = operands.iter().flat_map(|part| {
                (0..length(*part).unwrap_or(1))
                    .map(|index| context.member(*part, index).unwrap_or(*part))
            });
            assembled(lanes.take(MAX_MEMBERS as usize).collect())
        }
        ("OpCompositeConstruct", _) => assembled(operands.to_vec()),
        ("OpVectorShuffle", &[first, _]) => {
            let sources = super::spirv::shuffled(operation.literals(), length(first)?);
            assembled(
                sources
                    .map(|(side, lane)| context.member(operands[side], lane))
                    .collect::<Option<_>>()?,
            )
        }
        (title, _) => lanes(context, ty, operands, |from, to, bits| match (from, to) {
            (Scalar::Integer(from), Scalar::Integer(to)) => {
                super::spirv::lane(title, from, to, bits)
            }
            _ => Outcome::Unsupported,
        }),
    }
}

fn call(module: &Module, call: &Instruction, arguments: &[Constant]) -> Option<Constant> {
    let context = module.context();
    let intrinsic = module
        .intrinsic(call)
        .filter(|intrinsic| intrinsic.is_pure() && !call.flags.contains(Flags::MUSTTAIL))?;
    if let &[a, b] = arguments
        && context.is_aggregate(call.ty)
    {
        let ty = context.constant_type(a);
        let (result, overflowed) = super::with_overflow(
            intrinsic,
            Width::of(context, ty)?,
            context.as_integer(a)?,
            context.as_integer(b)?,
        )?;
        return Some(
            context
                .aggregate(call.ty, vec![context.integer(ty, result), context.boolean(overflowed)]),
        );
    }
    // The target decides whether a multiply-add is fused, and under `strictfp` how it rounds.
    let is_float = context.float_kind(context.scalar_type(call.ty)).is_some();
    if intrinsic == Intrinsic::FMulAdd || is_float && module.call_has_attribute(call, "strictfp") {
        return None;
    }
    lanes(context, call.ty, arguments, |from, to, bits| {
        super::intrinsic(intrinsic, call.flags, from, to, bits)
    })
}

/// Applies `compute` to each lane. Scalar operands of a vector operation count for every lane.
fn lanes(
    context: &Context,
    ty: Type,
    operands: &[Constant],
    compute: impl Fn(Scalar, Scalar, &[u128]) -> Outcome,
) -> Option<Constant> {
    let (from, to) =
        (Scalar::of(context, context.constant_type(*operands.first()?))?, Scalar::of(context, ty)?);
    let element = context.scalar_type(ty);
    let lane = |index: u64| {
        let bits = operands.iter().map(|operand| {
            let is_vector = context.vector_shape(context.constant_type(*operand)).is_some();
            match (
                context.constant_kind(if is_vector {
                    context.member(*operand, index)?
                } else {
                    *operand
                }),
                from,
            ) {
                (ConstantKind::Integer(bits), _) => Some(*bits),
                (ConstantKind::Float(bits), Scalar::Float(kind))
                    if float::is_portable(kind, *bits) =>
                {
                    Some(*bits)
                }
                _ => None,
            }
        });
        match (compute(from, to, &bits.collect::<Option<SmallVec<[u128; 3]>>>()?), to) {
            (Outcome::Bits(bits), Scalar::Integer(_)) => Some(context.integer(element, bits)),
            (Outcome::Bits(bits), Scalar::Float(kind)) if float::is_portable(kind, bits) => {
                Some(context.intern_constant(element, ConstantKind::Float(bits)))
            }
            (Outcome::Poison, _) => Some(context.poison(element)),
            _ => None,
        }
    };
    if ty == element { lane(0) } else { built(context, ty, lane) }
}

fn built(
    context: &Context,
    ty: Type,
    member: impl Fn(u64) -> Option<Constant>,
) -> Option<Constant> {
    let count = context.member_count(ty).filter(|count| *count <= MAX_MEMBERS)?;
    Some(context.aggregate(ty, (0..count).map(member).collect::<Option<_>>()?))
}

fn inserted(context: &Context, whole: Constant, path: &[u32], part: Constant) -> Option<Constant> {
    let [first, rest @ ..] = path else { return Some(part) };
    let changed = inserted(context, context.member(whole, u64::from(*first))?, rest, part)?;
    built(context, context.constant_type(whole), |index| {
        if index == u64::from(*first) { Some(changed) } else { context.member(whole, index) }
    })
}

/// Whether a constant has at most so many levels and parts.
fn fits(context: &Context, constant: Constant, levels: usize, room: &mut usize) -> bool {
    let parts = context.constant_operands(constant);
    let Some((left, levels)) = room.checked_sub(parts.len()).zip(levels.checked_sub(1)) else {
        return false;
    };
    *room = left;
    parts.iter().all(|part| fits(context, *part, levels, room))
}

/// The instruction as a constant expression, unless that would grow past what a reader takes.
fn expression(
    context: &Context,
    instruction: &Instruction,
    operands: &[Constant],
) -> Option<Constant> {
    let mut parts = 0;
    let mut is_unfoldable = |kind: &ConstantKind| {
        parts += 1;
        parts > limits::NESTING_DEPTH / 8
            || matches!(kind, ConstantKind::Undef | ConstantKind::Undefined(_))
    };
    if operands.iter().any(|operand| context.any_part(*operand, &mut is_unfoldable)) {
        return None;
    }
    let Instruction { opcode, flags, ty, .. } = *instruction;
    let expression = Expression {
        opcode,
        flags,
        detail: instruction.detail.clone(),
        operands: operands.into(),
        in_range: None,
    };
    Some(context.intern_constant(ty, ConstantKind::Expression(Box::new(expression))))
}

fn compare_pointers(
    module: &Module,
    predicate: IntPredicate,
    a: Constant,
    b: Constant,
) -> Option<bool> {
    let context = module.context();
    let is_equal = match [a, b].map(|pointer| address::global_and_offset(module, pointer)) {
        _ if context.is_zero(a) && context.is_zero(b) => {
            return Some(super::compare_integers(predicate, Width::new(1)?, 0, 0));
        }
        _ if !predicate.is_equality() => return None,
        [Some((x, i)), Some((y, j))] if x == y && i.abs_diff(j) < 1 << 15 => i == j,
        [Some(x), Some(y)]
            if x.0 != y.0 && [x, y].into_iter().all(|place| has_own_address(module, place)) =>
        {
            false
        }
        [Some(place), None] if context.is_zero(b) && is_inside(module, place) => false,
        [None, Some(place)] if context.is_zero(a) && is_inside(module, place) => false,
        _ => return None,
    };
    Some(is_equal == (predicate == IntPredicate::Eq))
}

/// Whether the place lies within a global that surely exists, and so is not null.
fn is_inside(module: &Module, (id, offset): (crate::ir::GlobalId, i64)) -> bool {
    use crate::ir::{Global, VariableKind};
    let Some(global) = module.global(id) else { return false };
    let header = global.header();
    let size = match global {
        Global::Variable(variable)
            if matches!(variable.kind, VariableKind::Alias | VariableKind::IFunc) =>
        {
            0
        }
        Global::Variable(variable) => module.allocation_size(variable.value_type).unwrap_or(0),
        Global::Function(_) => 1,
    };
    let is_absolute = module.context().attachment(header.attachments, "absolute_symbol").is_some();
    header.linkage != Linkage::ExternWeak
        && header.address_space == 0
        && !is_absolute
        && u64::try_from(offset).is_ok_and(|offset| offset < size)
}

/// Whether the linker cannot merge the global with another.
fn has_own_address(module: &Module, place: (crate::ir::GlobalId, i64)) -> bool {
    let is_distinct = |header: &crate::ir::Header| {
        !module.is_interposable(header)
            && !module.context().has_attribute(header.qualifiers, "unnamed_addr")
    };
    is_inside(module, place)
        && module.global(place.0).is_some_and(|global| is_distinct(global.header()))
}
