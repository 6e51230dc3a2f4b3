//! Addresses, and memory within one block.

use super::{Combiner, Done};
use crate::analysis::{Alias, Location};
use crate::eval::address;
use crate::ir::{
    BinaryOp, CastOp, Detail, Effects, Flags, InstId, Instruction, Intrinsic, LayoutSource,
    MemoryAccess, Opcode, Type, Value,
};
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::{memory, numbering};

/// How many instructions back a load looks for its value.
const LOOK_BACK: usize = 12;

/// Merges two `getelementptr`s with constant offsets.
pub(super) fn merge_offsets(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let inner =
        c.definition(instruction.operands[0]).filter(|inner| inner.opcode == instruction.opcode)?;
    let module = c.module();
    // An offset in bytes is true of one data layout only.
    let has_bytes =
        !module.flavour().typed_pointers && module.data_layout().source == LayoutSource::Stated;
    if !has_bytes {
        return None;
    }
    let space = c.context().address_space(instruction.ty)?;
    let offset = |step: &Instruction| {
        address::constant_offset(module, step.element_type()?, step.operands[1..].iter().copied())
    };
    let (total, bits) =
        (offset(inner)?.checked_add(offset(instruction)?)?, module.data_layout().index_bits(space));
    if total.unsigned_abs() >> (bits.clamp(2, 64) - 1) != 0 {
        return None;
    }
    let operands = [inner.operands[0], c.constant(c.context().integer_type(bits), total as u128)];
    let flags = instruction.flags & inner.flags & (Flags::INBOUNDS | Flags::NUW);
    c.because("two constant offsets add up");
    c.becomes(
        Instruction::new(instruction.opcode, instruction.ty, operands)
            .with_detail(Detail::Element(Type::I8))
            .with_flags(flags),
    )
}

/// Indexing an array from its start is stepping over its elements.
pub(super) fn drop_zero_indices(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let &[base, first, index] = &instruction.operands[..] else { return None };
    let crate::ir::TypeKind::Array { element, .. } =
        *c.context().resolved(instruction.element_type()?)
    else {
        return None;
    };
    if c.as_integer(first) != Some(0) || c.module().flavour().typed_pointers {
        return None;
    }
    c.because("the first index adds nothing");
    let step = Instruction::new(instruction.opcode, instruction.ty, [base, index]);
    c.becomes(step.with_detail(Detail::Element(element)).with_flags(instruction.flags))
}

/// `p[i + 1]` is `(p + i)[1]`, so that neighbouring elements share the work on `i`.
pub(super) fn split_index(c: &mut Combiner, step: &Instruction) -> Option<Done> {
    let &[base, index] = &step.operands[..] else { return None };
    let (CastOp::SExt, sum) = c.cast(index)? else { return None };
    let ((variable, offset), wide) = (c.with_integer(sum, BinaryOp::Add)?, c.ty(index));
    let space = c.context().address_space(c.ty(base))?;
    if !c.is_single_use(index)
        || !c.is_single_use(sum)
        || !c.flags(sum).contains(Flags::NSW)
        || c.context().integer_bits(wide) != Some(c.module().data_layout().index_bits(space))
    {
        return None;
    }
    let offset = c.constant(wide, c.width(sum)?.signed(offset) as u128);
    // The address in between may be out of bounds, so neither step keeps the flags.
    let by = |pointer, index| {
        Instruction::new(step.opcode, step.ty, [pointer, index]).with_detail(step.detail.clone())
    };
    c.because("the constant part of the index becomes a separate offset");
    let extended = c.emit(Instruction::cast(CastOp::SExt, variable, wide));
    let between = c.emit(by(base, extended));
    c.becomes(by(between, offset))
}

/// Forwards an earlier load or store in the block to a load.
pub(super) fn forward(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let module = c.module();
    let accesses = c.preceding(c.id).filter(|id| !c[*id].is_debug()).take(LOOK_BACK);
    let (mut location, mut found) = (None, None);
    for id in accesses.take_while(|_| instruction.is_simple_access()) {
        let earlier = &c[id];
        let value = if earlier.opcode == Opcode::Store { earlier.operands[0] } else { id.into() };
        let is_candidate = earlier.is_simple_access() && c.ty(value) == instruction.ty;
        if !is_candidate && !c.effects(id).contains(Effects::WRITES) {
            continue;
        }
        let location =
            location.get_or_insert_with(|| Location::of_access(module, c, instruction)).as_ref()?;
        let is_same = |other| c.aliases.alias(module, c, location, &other) == Alias::Must;
        if is_candidate && Location::of_access(module, c, earlier).is_some_and(is_same) {
            found = Some((id, value));
            break;
        }
        if c.aliases.access(module, c, earlier, location).contains(MemoryAccess::WRITE) {
            return None;
        }
    }
    let ((source, value), id) = (found?, c.id);
    c.because("the value at this address is known");
    if value == source.into() {
        numbering::keep_shared_promises(c, source, id);
    }
    c.gives(value)
}

/// Deletes a stack slot that is only ever written.
pub(super) fn never_read(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (mut dead_code, mut next): (Vec<InstId>, _) = (Vec::new(), 0);
    let mut pointers = vec![c.id];
    while let Some(&pointer) = pointers.get(next) {
        next += 1;
        for user in c.users(pointer) {
            let uses_only_as = |index: usize| {
                let mut operands = c[user].operands.iter().enumerate();
                operands.all(|(position, operand)| {
                    (position == index) == (*operand == Value::from(pointer))
                })
            };
            match c[user].opcode {
                Opcode::GetElementPtr | Opcode::Cast(CastOp::BitCast) if uses_only_as(0) => {
                    pointers.push(user)
                }
                Opcode::Store | Opcode::Call
                    if uses_only_as(1) && memory::written(c, user).is_some() =>
                {
                    dead_code.push(user)
                }
                Opcode::Call
                    if c.module()
                        .intrinsic(&c[user])
                        .is_some_and(Intrinsic::is_lifetime_marker) =>
                {
                    dead_code.push(user)
                }
                _ => return None,
            }
        }
    }
    instruction.flags.is_empty().then_some(())?;
    c.because("nothing ever reads it");
    for id in dead_code.into_iter().chain(pointers.into_iter().rev()) {
        if c.contains(id) {
            c.delete(id);
        }
    }
    Some(Done)
}
