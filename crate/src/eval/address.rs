//! Address arithmetic, and reading memory that never changes.

use super::Width;
use crate::ir::{
    CastOp, Constant, ConstantKind, Detail, GlobalId, Module, Opcode, Type, TypeKind, Value,
    VariableKind,
};

/// Splits a `getelementptr` into a constant byte offset, which it gives, and other indices, which
/// go to `variable` with their strides. `None` if a size is unknown or a number does not fit.
pub(crate) fn element_offset(
    module: &Module,
    element: Type,
    indices: impl IntoIterator<Item = Value>,
    mut variable: impl FnMut(Value, u64),
) -> Option<i64> {
    let context = module.context();
    let (mut reached, mut offset) = (element, 0i64);
    for (position, index) in indices.into_iter().enumerate() {
        let known = index.as_constant().and_then(|index| context.as_signed(index));
        if position > 0 {
            let parent = reached;
            reached = context.member_type(parent, known.unwrap_or(0) as u64)?;
            match context.resolved(parent) {
                TypeKind::Struct { .. } => {
                    offset = offset.checked_add(
                        module.member_offset(parent, known? as u64)?.try_into().ok()?,
                    )?;
                    continue;
                }
                // The lanes of a vector have no padding between them.
                TypeKind::Vector { .. }
                    if module.bit_size(reached)? != module.allocation_size(reached)? * 8 =>
                {
                    return None;
                }
                _ => {}
            }
        }
        match known {
            Some(0) => {}
            Some(known) => {
                let step = known.checked_mul(module.allocation_size(reached)?.into())?;
                offset = offset.checked_add(step.try_into().ok()?)?;
            }
            None => variable(index, module.allocation_size(reached)?),
        }
    }
    Some(offset)
}

/// The byte offset of a `getelementptr` whose indices are all constant.
pub(crate) fn constant_offset(
    module: &Module,
    element: Type,
    indices: impl IntoIterator<Item = Value>,
) -> Option<i64> {
    let mut is_constant = true;
    let offset = element_offset(module, element, indices, |_, _| is_constant = false)?;
    is_constant.then_some(offset)
}

/// The global that a constant pointer points into, and the byte offset.
pub(crate) fn global_and_offset(module: &Module, mut pointer: Constant) -> Option<(GlobalId, i64)> {
    let (context, mut offset) = (module.context(), 0i64);
    while let ConstantKind::Expression(expression) = context.constant_kind(pointer) {
        match (expression.opcode, &expression.detail) {
            (Opcode::Cast(CastOp::BitCast), _) => {}
            (Opcode::GetElementPtr, Detail::Element(element)) => {
                let indices = expression.operands[1..].iter().map(|index| Value::from(*index));
                offset = offset.checked_add(constant_offset(module, *element, indices)?)?;
            }
            _ => return None,
        }
        pointer = expression.operands[0];
    }
    Some((context.as_global(pointer)?, offset))
}

/// What a load of `ty` gives, if `pointer` points into a constant global that nothing can replace.
pub(crate) fn load(module: &Module, ty: Type, pointer: Constant) -> Option<Constant> {
    let (id, offset) = global_and_offset(module, pointer)?;
    let variable =
        module.variable(id).filter(|variable| variable.kind == VariableKind::Constant)?;
    let header = &variable.header;
    if module.is_interposable(header)
        || module.context().has_attribute(header.qualifiers, "externally_initialized")
    {
        return None;
    }
    read(module, variable.initializer?, offset.try_into().ok()?, ty)
}

/// The value of type `ty` that lies `offset` bytes into `whole`.
pub(crate) fn read(module: &Module, whole: Constant, offset: u64, ty: Type) -> Option<Constant> {
    let (context, size) = (module.context(), module.store_size(ty)?);
    let whole_type = context.constant_type(whole);
    if offset == 0 && whole_type == ty {
        return Some(whole);
    }
    if size == 0 || offset.checked_add(size)? > module.store_size(whole_type)? {
        return None;
    }
    if context.is_zero(whole) && module.bit_size(whole_type)?.is_multiple_of(8) {
        return Some(context.zero(ty));
    }
    if let Some((index, start)) = member_at(module, whole_type, offset)
        && let Some(found) = read(module, context.member(whole, index)?, offset - start, ty)
    {
        return Some(found);
    }
    let bits = context
        .primitive_bits(ty)
        .filter(|(bits, _)| *bits == size * 8 && size <= 16 && context.vector_shape(ty).is_none())?
        .0;
    let mut value = 0;
    for position in 0..size {
        let shift = if module.data_layout().is_big_endian() {
            bits - 8 - position * 8
        } else {
            position * 8
        };
        value |= u128::from(byte(module, whole, offset + position)?) << shift;
    }
    match context.float_kind(ty) {
        Some(_) if bits > 64 => None,
        Some(_) => Some(context.intern_constant(ty, ConstantKind::Float(value))),
        None => Some(context.integer(ty, value)),
    }
}

/// The index of the last member of a struct or an array that starts at or before `offset`, and its
/// start.
pub(crate) fn member_at(module: &Module, ty: Type, offset: u64) -> Option<(u64, u64)> {
    let index = match module.context().resolved(ty) {
        TypeKind::Array { element, .. } => offset.checked_div(module.allocation_size(*element)?)?,
        TypeKind::Struct { fields, .. } => (0..fields.len() as u64)
            .rfind(|index| module.member_offset(ty, *index).is_some_and(|start| start <= offset))?,
        _ => return None,
    };
    Some((index, module.member_offset(ty, index)?))
}

fn byte(module: &Module, whole: Constant, offset: u64) -> Option<u8> {
    let context = module.context();
    let ty = context.constant_type(whole);
    if let Some((index, start)) = member_at(module, ty, offset) {
        return byte(module, context.member(whole, index)?, offset - start);
    }
    let (ConstantKind::Integer(value) | ConstantKind::Float(value)) = context.constant_kind(whole)
    else {
        return None;
    };
    let bits = Width::new(module.bit_size(ty)? as u32)?.bits() as u64;
    if !bits.is_multiple_of(8)
        || offset >= bits / 8
        || bits > 64 && context.float_kind(ty).is_some()
    {
        return None;
    }
    Some(
        (value
            >> if module.data_layout().is_big_endian() {
                bits - 8 - offset * 8
            } else {
                offset * 8
            }) as u8,
    )
}
