//! Unreachable blocks that a header still names.

use crate::analysis::{Cfg, ConstructKind, Constructs};
use crate::ir::{BlockId, Editor, Instruction, Opcode, Place};

/// Empties the unreachable merge blocks and continue targets of reachable headers, and takes them
/// out of `unreachable`. True if any was not empty yet.
pub(crate) fn keep(editor: &mut Editor, cfg: &Cfg, unreachable: &mut Vec<BlockId>) -> bool {
    let is_named = |block: &mut BlockId| {
        editor.header_of(*block).is_some_and(|header| cfg.is_reachable(header))
    };
    let stubs: Vec<BlockId> = unreachable.extract_if(.., is_named).collect();
    if stubs.is_empty() {
        return false;
    }
    let (constructs, before) = (Constructs::new(editor), editor.revision());
    for stub in stubs {
        // Every way through a continue construct has to end at the back edge, even one never taken.
        let target = constructs.around(stub).and_then(|around| match around.kind {
            ConstructKind::Continue => Some(around.header),
            _ if !constructs
                .outwards(Some(around))
                .any(|construct| construct.kind == ConstructKind::Continue) =>
            {
                None
            }
            _ => editor[around.header].merge.as_ref().map(|merge| merge.block),
        });
        empty(editor, stub, target);
    }
    editor.revision() != before
}

fn empty(editor: &mut Editor, block: BlockId, target: Option<BlockId>) {
    let (end, wanted) =
        (editor.terminator(block), target.map_or(Instruction::unreachable(), Instruction::jump));
    if editor.previous(end).is_none()
        && (editor[end].opcode, &editor[end].blocks) == (wanted.opcode, &wanted.blocks)
        && editor[block].merge.is_none()
    {
        return;
    }
    editor.remark(block, |say| {
        format!(
            "no path leads to {}, but a header names it, so it stays as a stub",
            say.block(block)
        )
    });
    for successor in editor.distinct_successors(block) {
        editor.remove_incoming(successor, block);
    }
    editor.set_merge(block, None);
    editor.rewrite(end, wanted);
    while let Some(id) = editor.previous(end) {
        editor.remove(id);
    }
    if let Some(target) = target {
        add_undefined_entries(editor, target, block);
    }
}

/// A new continue target that nothing leads to. The caller must update the header's merge.
pub(crate) fn new_continue(editor: &mut Editor, header: BlockId, previous: BlockId) -> BlockId {
    let name = editor.context().derived_name(editor[header].name, ".continue");
    let stub = editor.create_block(Some(previous), name, header);
    editor.insert(Place::End(stub), Instruction::jump(header), header);
    add_undefined_entries(editor, header, stub);
    stub
}

/// Whether nothing leads to the block, and it does nothing.
pub(crate) fn is_stub(editor: &Editor, block: BlockId) -> bool {
    block != editor.entry()
        && editor.predecessors(block).is_empty()
        && editor
            .first(block)
            .is_some_and(|first| matches!(editor[first].opcode, Opcode::Jump | Opcode::Unreachable))
}

fn add_undefined_entries(editor: &mut Editor, block: BlockId, source: BlockId) {
    for phi in editor.phi_list(block) {
        editor.add_incoming(phi, source, editor.context().undef(editor[phi].ty).into());
    }
}
