//! Merges and bypasses blocks that only jump.

use super::Headers;
use crate::ir::{Attachments, BlockId, Editor, InstId, Opcode, Value};
use crate::passes::utils::cfg;

/// A join with more predecessors waits for those below it to be bypassed. From the top down, each
/// of a chain of nested joins would hand all its edges on to the next.
pub(super) const NARROW_JOIN: usize = 16;

/// Appends the block's only successor, if the block is its only predecessor.
pub(super) fn merge_successor(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let Some(next) = jump_target(editor, block) else { return false };
    if editor.predecessors(next).len() != 1 || editor[next].address.is_some() {
        return false;
    }
    editor.remark(next, |say| {
        format!("{} is reached only by the jump from {}", say.block(next), say.block(block))
    });
    editor.merge_into_predecessor(next, block);
    true
}

/// [`bypass`], for a block with few predecessors.
pub(super) fn bypass_narrow(editor: &mut Editor, block: BlockId, headers: &Headers) -> bool {
    editor.predecessors(block).len() <= NARROW_JOIN && bypass(editor, block, headers)
}

/// Leads the predecessors of a block that only jumps straight to its target.
pub(super) fn bypass(editor: &mut Editor, block: BlockId, headers: &Headers) -> bool {
    let Some(target) = jump_target(editor, block) else { return false };
    if block == editor.entry()
        || editor[block].address.is_some()
        || cfg::body(editor, block).next().is_some()
    {
        return false;
    }
    let sources = editor.predecessors(block).to_vec();
    // A preheader or a latch that gathers several edges keeps its loop simple.
    let shapes_loop = sources.len() > 1 && (headers.contains(&block) || headers.contains(&target));
    if shapes_loop
        || !sources.iter().all(|source| cfg::can_redirect(editor, *source, block))
        || !phis_only_feed(editor, block, target)
    {
        return false;
    }
    let target_phis = editor.phi_list(target);
    let shared: Vec<BlockId> = match target_phis.is_empty() {
        true => Vec::new(),
        false => {
            sources.iter().copied().filter(|source| editor.has_edge(*source, target)).collect()
        }
    };
    let agrees = |phi: &InstId, source: &BlockId| {
        editor.incoming_from(*phi, *source) == Some(through(editor, *phi, block, *source))
    };
    if !target_phis.iter().all(|phi| shared.iter().all(|source| agrees(phi, source))) {
        return false;
    }
    editor.remark(block, |say| {
        format!(
            "{} only jumps to {}, so its predecessors go there directly",
            say.block(block),
            say.block(target)
        )
    });
    for phi in target_phis {
        let added: Vec<_> = sources
            .iter()
            .filter(|source| !editor.has_edge(**source, target))
            .map(|source| (*source, through(editor, phi, block, *source)))
            .collect();
        editor.splice_incoming(phi, block, &added);
    }
    let context = editor.context();
    let loop_hints = context
        .filtered_attachments(editor[editor.terminator(block)].attachments, |kind, _| {
            kind == "llvm.loop"
        });
    for source in sources.into_iter().rev() {
        let id = editor.terminator(source);
        let closes_other_loop = || {
            editor
                .successors(source)
                .iter()
                .any(|successor| *successor != block && headers.contains(successor))
        };
        let gains_hints =
            loop_hints != Attachments::NONE && editor[id].attachments == Attachments::NONE;
        if gains_hints && !closes_other_loop() {
            editor.modify(id, |terminator| terminator.attachments = loop_hints);
        }
        editor.redirect(source, block, target);
    }
    editor.absorb_block(block, target);
    true
}

/// Where a block that ends in a jump to another goes.
pub(super) fn jump_target(editor: &Editor, block: BlockId) -> Option<BlockId> {
    let terminator = &editor[editor.terminator(block)];
    (terminator.opcode == Opcode::Jump && terminator.blocks[0] != block)
        .then(|| terminator.blocks[0])
}

/// What `phi` takes when control comes from `source` by way of `block`.
fn through(editor: &Editor, phi: InstId, block: BlockId, source: BlockId) -> Value {
    let value = editor.incoming_from(phi, block).expect("a phi has an entry for each predecessor");
    let inner = value.as_instruction().filter(|inner| editor.block_of(*inner) == block);
    inner.and_then(|inner| editor.incoming_from(inner, source)).unwrap_or(value)
}

/// Whether the phis of `block` are used by nothing but the entries for it in the phis of `target`.
fn phis_only_feed(editor: &Editor, block: BlockId, target: BlockId) -> bool {
    editor.phis(block).all(|phi| {
        editor.users(phi).into_iter().all(|user| {
            let is_from_block = |index: &usize| editor[user].blocks[*index] == block;
            editor[user].is_phi()
                && editor.block_of(user) == target
                && editor.operand_positions(user, phi.into()).iter().all(is_from_block)
        })
    })
}
