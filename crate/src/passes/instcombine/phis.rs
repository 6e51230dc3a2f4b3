//! Moving operations through phis.

use super::choices::with_first;
use super::{Combiner, Done};
use crate::ir::{Attachments, BlockId, CastOp, InstId, Instruction, Opcode, Place, Value};
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::{motion, simplify};

/// The longest dead cycle that is followed.
const CYCLE_LENGTH: usize = 16;

/// Deletes a phi whose value only ever comes back to itself.
pub(super) fn dead_cycle(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let mut cycle = vec![c.id];
    let mut next = 0;
    while let Some(&id) = cycle.get(next) {
        if next == CYCLE_LENGTH || c.use_count(id) > 2 || !c.effects(id).is_removable() {
            return None;
        }
        let fresh: Vec<InstId> =
            c.users(id).into_iter().filter(|user| !cycle.contains(user)).collect();
        cycle.extend(fresh);
        next += 1;
    }
    c.because("only its own cycle uses it");
    for id in cycle {
        if c.contains(id) {
            c.delete(id);
        }
    }
    Some(Done)
}

/// `phi (zext a, zext b)` is `zext (phi (a, b))`.
pub(super) fn common_operation(c: &mut Combiner, phi: &Instruction) -> Option<Done> {
    let block = c.block_of(c.id);
    if phi.operands.len() < 2 {
        return None;
    }
    let place = c.insertion_point(block)?;
    let (mut shared, index) = shared_operation(c, &phi.operands)?;
    // On a back edge, a value of this block is that of the previous iteration.
    let is_here = |value: &Value| value.as_instruction().is_some_and(|id| c.block_of(id) == block);
    let others = shared.operands.iter().enumerate().filter(|(position, _)| *position != index);
    if others.map(|(_, operand)| operand).any(is_here)
        || !phi.blocks.iter().all(|source| c.graph.is_reachable(*source))
    {
        return None;
    }
    let entries =
        phi.incoming().map(|(source, value)| Some((source, c.definition(value)?.operands[index])));
    let phi = Instruction::phi(c.ty(shared.operands[index]), entries.collect::<Option<Vec<_>>>()?);
    c.because("every incoming value is the same operation");
    shared.operands[index] = c.emit(phi);
    let result = c.emit_at(Place::Before(place), shared);
    c.gives(result)
}

/// `phi (zext a, zext b, 0)` is `zext (phi (a, b, 0))`.
pub(super) fn narrow(c: &mut Combiner, phi: &Instruction) -> Option<Done> {
    let source = |value: &Value| match c.cast(*value)? {
        (CastOp::ZExt, source) if c.is_single_use(*value) => Some(source),
        _ => None,
    };
    // With one extension only, `fold_into_phi` would put it back.
    let sample = phi.operands.iter().filter_map(source).nth(1)?;
    let (ty, width) = (c.ty(sample), c.width(sample)?);
    let entry = |(block, value): (BlockId, Value)| {
        let narrowed = match c.integer(value) {
            Some(bits) => (bits <= width.all_ones()).then(|| c.constant(ty, bits)),
            None => source(&value).filter(|source| c.ty(*source) == ty),
        };
        c.graph.is_reachable(block).then_some((block, narrowed?))
    };
    let entries: Vec<_> = phi.incoming().map(entry).collect::<Option<_>>()?;
    let place = c.insertion_point(c.block_of(c.id))?;
    c.because("every incoming value is extended from a narrower type");
    let narrow = c.emit(Instruction::phi(ty, entries));
    let result = c.emit_at(Place::Before(place), Instruction::cast(CastOp::ZExt, narrow, phi.ty));
    c.gives(result)
}

/// The operation that computes each of `values` for one user, and the one operand in which they
/// differ.
pub(super) fn shared_operation(c: &Combiner, values: &[Value]) -> Option<(Instruction, usize)> {
    let first = c.definition(values[0])?;
    let is_movable = match first.opcode {
        Opcode::Binary(operation) => !operation.is_integer_division(),
        Opcode::Cast(_)
        | Opcode::ICmp(_)
        | Opcode::FCmp(_)
        | Opcode::FNeg
        | Opcode::GetElementPtr => true,
        _ => false,
    };
    let (mut flags, mut differing) = (first.flags, None);
    for &value in values.iter().take_while(|_| is_movable) {
        let definition = c.definition(value)?;
        if !c.is_single_use(value) {
            return None;
        }
        if (definition.opcode, &definition.detail, definition.operands.len())
            != (first.opcode, &first.detail, first.operands.len())
        {
            return None;
        }
        for (index, (a, b)) in definition.operands.iter().zip(&first.operands).enumerate() {
            // A member's index must be constant, and a slot that goes through a phi escapes
            // analysis.
            let is_fixed = definition.opcode == Opcode::GetElementPtr
                && (index > 0 && (a.as_constant().is_some() || b.as_constant().is_some())
                    || [a, b].iter().any(|operand| {
                        c.definition(**operand)
                            .is_some_and(|definition| definition.opcode == Opcode::Alloca)
                    }));
            if a != b
                && (is_fixed || c.ty(*a) != c.ty(*b) || *differing.get_or_insert(index) != index)
            {
                return None;
            }
        }
        if definition.operands.iter().any(|operand| motion::may_trap(c, *operand)) {
            return None;
        }
        flags &= definition.flags;
    }
    let index = differing?;
    let shared =
        Instruction { flags, attachments: Attachments::NONE, location: None, ..first.clone() };
    Some((shared, index))
}

/// `phi (0, 1) == 0` is `phi (true, false)`. The operation may be copied into one predecessor.
pub(super) fn fold_into_phi(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let id = instruction.operands[0]
        .as_instruction()
        .filter(|id| c[*id].is_phi() && c.use_count(*id) == 1)?;
    if instruction.operands[1..].iter().any(|operand| operand.as_constant().is_none()) {
        return None;
    }
    let (phi, block) = (c.shared(id), c.block_of(id));
    let on = |value: Value| {
        let mut copy =
            Instruction::new(instruction.opcode, instruction.ty, instruction.operands.clone())
                .with_flags(instruction.flags);
        copy.operands[0] = value;
        copy
    };
    let known = |value: Value| match value {
        Value::Constant(_) => with_first(c, instruction, value).map(Value::from),
        _ => simplify::result(c, &on(value)).filter(|result| *result != c.id.into()),
    };
    if !phi.blocks.iter().all(|source| c.graph.is_reachable(*source)) {
        return None;
    }
    let results: Vec<Option<Value>> = phi.operands.iter().map(|value| known(*value)).collect();
    let mut open = phi.blocks.iter().zip(&results).filter(|(_, result)| result.is_none());
    let is_affordable = open.next().is_none_or(|(source, _)| {
        // Pushing the operation along a back edge would never end.
        c[c.terminator(*source)].opcode == Opcode::Jump
            && c.graph.rank(*source) < c.graph.rank(block)
            && motion::can_speculate(c, c.id)
    });
    if !is_affordable || open.next().is_some() {
        return None;
    }
    c.because("it folds for the incoming values of the phi");
    let entries: Vec<_> = phi
        .incoming()
        .zip(results)
        .map(|((source, value), result)| {
            (
                source,
                result.unwrap_or_else(|| c.emit_at(Place::BeforeTerminator(source), on(value))),
            )
        })
        .collect();
    let result = c.emit_at(Place::Before(id), Instruction::phi(instruction.ty, entries));
    c.gives(result)
}
