//! Code that can only lead to `unreachable`.

use super::Headers;
use crate::ir::{BlockId, Editor, Effects, Instruction, Opcode};
use crate::passes::utils::cfg;

/// Deletes what follows a call that never returns.
pub(super) fn cut_after_call(editor: &mut Editor, block: BlockId) -> bool {
    let never_returns =
        |call: &Instruction| call.opcode == Opcode::Call && editor.module().never_returns(call);
    let Some(call) = editor.instructions_in(block).find(|id| never_returns(&editor[*id])) else {
        return false;
    };
    let next = editor
        .following(call)
        .find(|id| !editor[*id].is_debug())
        .expect("a block ends in a terminator");
    let end = editor.terminator(block);
    if editor[next].opcode == Opcode::Unreachable
        || editor[end].opcode.is_pad()
        || cfg::is_bound_to_call(editor, end)
    {
        return false;
    }
    editor.remark(call, |_| "the call never returns, so nothing after it runs".into());
    cfg::cut_off(editor, next);
    true
}

/// Takes the edges to a block that is undefined behaviour out of their branches.
pub(super) fn avoid(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let is_harmless = |id| {
        !editor.effects(id).intersects(
            Effects::WRITES | Effects::MAY_NOT_RETURN | Effects::MAY_UNWIND | Effects::PINNED,
        )
    };
    if editor[editor.terminator(block)].opcode != Opcode::Unreachable
        || !cfg::body(editor, block).all(is_harmless)
    {
        return false;
    }
    let mut changed = false;
    for source in editor.predecessors(block).to_vec() {
        let id = editor.terminator(source);
        let old = &editor[id];
        let new = match old.opcode {
            Opcode::Jump | Opcode::Branch => {
                let other = old.blocks.iter().find(|target| **target != block);
                Some(other.map_or(Instruction::unreachable(), |other| Instruction::jump(*other)))
            }
            Opcode::Switch if editor.block_positions(id, block).last() > Some(&0) => None,
            _ => continue,
        };
        editor.remark(id, |say| {
            format!(
                "reaching {} would be undefined behaviour, so no edge leads there",
                say.block(block)
            )
        });
        match new {
            Some(new) => cfg::narrow_terminator(editor, source, new),
            None => cfg::remove_cases(editor, source, block),
        }
        changed = true;
    }
    changed
}
