//! SPIR-V's pointers, images and samplers, which cannot go through a phi.

use super::build;
use crate::analysis::Dominators;
use crate::ir::{Editor, Effects, InstId, Instruction, Opcode, Place, Type, Value};

/// Computes a handle again at each use that it no longer dominates, or else keeps it in a variable.
/// What the copies use may need [`super::ssa::restore_dominance`] in turn.
pub(crate) fn restore_dominance(editor: &mut Editor, dominators: &Dominators) {
    let mut pending: Vec<InstId> = editor
        .instructions()
        .filter(|id| !editor[*id].is_debug() && !editor[*id].is_phi())
        .collect();
    while let Some(user) = pending.pop() {
        let block = editor.block_of(user);
        for index in 0..editor[user].operands.len() {
            let Some(id) = editor[user].operands[index].as_instruction() else { continue };
            let ty = editor[id].ty;
            if editor.module().allows_phi(ty)
                || !dominators.cfg().is_reachable(block)
                || dominators.dominates(editor.block_of(id), block)
            {
                continue;
            }
            let replacement = if can_repeat(editor, id) {
                Instruction::clone(&editor[id])
            } else if editor.context().is_pointer(ty) {
                // A pointer from a phi, a select or a call is a variable pointer, and phis may
                // carry those.
                continue;
            } else {
                let slot = new_slot(editor, ty, id);
                let place = if editor[id].is_phi() {
                    Place::AfterPhis(editor.block_of(id))
                } else {
                    Place::After(id)
                };
                editor.insert(place, Instruction::store(id.into(), slot.into(), None), id);
                Instruction::load(ty, slot.into(), None)
            };
            let copy = editor.insert(Place::Before(user), replacement, id);
            editor.set_operand(user, index, copy);
            pending.push(copy);
        }
    }
}

/// Repeats each `OpSampledImage` in the other blocks that use it, since its result may not leave
/// its own.
pub(crate) fn keep_in_block(editor: &mut Editor) {
    for id in editor
        .instructions()
        .filter(|id| editor[*id].is_operation("OpSampledImage"))
        .collect::<Vec<_>>()
    {
        for user in editor.users(id) {
            if editor.block_of(user) != editor.block_of(id) && !editor[user].is_phi() {
                let copy = editor.insert(Place::Before(user), Instruction::clone(&editor[id]), id);
                editor.replace_operand(user, id.into(), copy.into());
            }
        }
    }
}

pub(crate) fn new_slot(editor: &mut Editor, ty: Type, origin: InstId) -> InstId {
    let slot = build::slot(editor, ty, None).named(editor.context().name("handle"));
    editor.insert(Place::AfterPhis(editor.entry()), slot, origin)
}

fn can_repeat(editor: &Editor, id: InstId) -> bool {
    let instruction = &editor[id];
    let is_descriptor = |pointer: Value| {
        let definition = editor.module().declarations().type_definition(editor.ty(pointer));
        definition.is_some_and(|record| record.spelling(0) == "UniformConstant")
    };
    match instruction.opcode {
        Opcode::Phi | Opcode::Alloca | Opcode::Select => false,
        Opcode::Load => is_descriptor(instruction.operands[0]),
        _ => !editor.effects(id).intersects(Effects::READS | Effects::WRITES),
    }
}
