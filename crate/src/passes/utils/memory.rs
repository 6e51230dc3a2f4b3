//! Questions about what an instruction does to memory.

use crate::analysis::{Base, Location};
use crate::ir::{
    Alignment, AttributeValue, Editor, InstId, Instruction, Intrinsic, Linkage, Opcode, Type,
    Value, VariableKind,
};

/// Whether the instruction gives the location's base or one of its indices. Above that instruction,
/// the same values may denote another address.
pub(crate) fn is_computed_from(location: &Location, id: InstId) -> bool {
    location.base == Base::Value(id.into())
        || location.indices.iter().any(|(index, _)| *index == id.into())
}

/// The intrinsic, if this is a plain call of `memcpy`, `memmove` or `memset` that is not volatile.
pub(crate) fn block_operation(editor: &Editor, call: &Instruction) -> Option<Intrinsic> {
    editor.module().intrinsic(call).filter(|intrinsic| {
        matches!(intrinsic, Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset)
            && call.opcode == Opcode::Call
            && call.operands.len() == 5
            && editor.as_integer(call.operands[4]) == Some(0)
    })
}

/// What a plain store or block operation writes.
pub(crate) fn written(editor: &Editor, id: InstId) -> Option<Location> {
    let (module, instruction) = (editor.module(), &editor[id]);
    if instruction.opcode == Opcode::Store && instruction.is_simple_access() {
        return Location::of_access(module, editor, instruction);
    }
    block_operation(editor, instruction)
        .map(|_| Location::of_argument(module, editor, instruction, 0))
}

/// Whether zero bytes read as the zero of this type.
pub(crate) fn is_number_or_pointer(editor: &Editor, ty: Type) -> bool {
    let context = editor.context();
    context.primitive_bits(ty).is_some() || context.address_space(ty) == Some(0)
}

/// Whether the load cannot fault wherever its address is available.
pub(crate) fn is_always_readable(editor: &Editor, load: &Instruction) -> bool {
    let module = editor.module();
    let is_inside = || {
        let location = Location::of_access(module, editor, load)
            .filter(|location| location.indices.is_empty())?;
        let (size, align) = extent(editor, location.base)?;
        let offset = u64::try_from(location.offset?).ok()?;
        let needed = load.access().align.or_else(|| module.alignment(load.ty))?;
        Some(offset.checked_add(location.size?)? <= size && align.at_offset(offset) >= needed)
    };
    is_inside() == Some(true)
}

/// The size and alignment of an object that exists as long as the function runs.
fn extent(editor: &Editor, base: Base) -> Option<(u64, Alignment)> {
    let (module, context) = (editor.module(), editor.context());
    let number = |attributes, key| match context.attribute(attributes, key)? {
        AttributeValue::Word(text) | AttributeValue::Parenthesised(text) => {
            context.text(text).parse::<u64>().ok()
        }
        _ => None,
    };
    let aligned = |attributes| number(attributes, "align").and_then(Alignment::new);
    match base {
        Base::Global(id) => {
            let variable = module.variable(id).filter(|variable| {
                matches!(variable.kind, VariableKind::Global | VariableKind::Constant)
                    && variable.header.linkage != Linkage::ExternWeak
                    // A shader's descriptor may be unbound, or its buffer short.
                    && !context.has_attribute(variable.attributes, "Binding")
            })?;
            let align =
                aligned(variable.header.placement).or(module.alignment(variable.value_type))?;
            Some((module.store_size(variable.value_type)?, align))
        }
        Base::Value(Value::Instruction(id)) if is_fixed_slot(editor, id) => {
            Some((module.store_size(editor[id].element_type()?)?, slot_alignment(editor, id)?))
        }
        Base::Value(Value::Argument(index)) if !editor.is_coroutine => {
            let attributes = editor.parameters()[index as usize].attributes;
            let align = aligned(attributes).unwrap_or(Alignment::BYTE);
            Some((number(attributes, "dereferenceable")?, align))
        }
        Base::Value(_) => None,
    }
}

/// Whether this is an `alloca` of one element in the entry block.
pub(crate) fn is_fixed_slot(editor: &Editor, id: InstId) -> bool {
    editor[id].opcode == Opcode::Alloca
        && editor.block_of(id) == editor.entry()
        && editor[id].operands.iter().all(|count| editor.as_integer(*count) == Some(1))
}

pub(crate) fn slot_alignment(editor: &Editor, slot: InstId) -> Option<Alignment> {
    let crate::ir::Detail::Alloca { ty, align } = editor[slot].detail else { return None };
    align.or_else(|| editor.module().alignment(ty))
}
