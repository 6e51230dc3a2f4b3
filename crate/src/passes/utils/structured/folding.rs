//! Turning a choice into a jump, in LLVM IR and in structured control flow alike.

use super::super::cfg;
use super::{applies, ends_body, spine, stubs};
use crate::ir::{BlockId, Editor, Instruction, Merge, Opcode};

/// How to fold a terminator that always takes the same successor.
pub(crate) enum Fold {
    Jump,
    /// The selection now starts at this later branch, which can end it early.
    MoveMerge(BlockId),
    /// A switch with only a default, since there are breaks out of it.
    KeepSwitch,
    /// The back edge to this header goes, and a stub has it instead.
    Unloop(BlockId),
}

/// `None` if the structure needs the terminator as it is.
pub(crate) fn plan(editor: &Editor, block: BlockId, target: BlockId) -> Option<Fold> {
    if !applies(editor) {
        return Some(Fold::Jump);
    }
    let merge_of = |header: BlockId| editor[header].merge.as_ref();
    if let Some(header) =
        editor.header_of(target).filter(|header| editor.successors(block).contains(header))
    {
        let first = merge_of(header)?.continue_target?;
        let is_plain = first == block && first == header
            || matches!(editor.predecessors(first), [last] if ends_body(editor, header, *last));
        return is_plain.then_some(Fold::Unloop(header));
    }
    let Some(merge) = merge_of(block) else { return Some(Fold::Jump) };
    if merge.is_loop() {
        return (merge.continue_target != Some(block) || target != merge.block)
            .then_some(Fold::Jump);
    }
    let blocks = spine(editor, target)?;
    let terminator = &editor[editor.terminator(block)];
    if terminator.opcode == Opcode::Branch {
        let ends_early = |block: &BlockId| {
            merge_of(*block).is_none()
                && editor.successors(*block).len() > 1
                && editor.successors(*block).contains(&merge.block)
        };
        return Some(blocks.into_iter().find(ends_early).map_or(Fold::Jump, Fold::MoveMerge));
    }
    let is_last = |source: &BlockId| {
        *source == block || blocks.last() == Some(source) && editor.successors(*source).len() == 1
    };
    match target == merge.block || editor.predecessors(merge.block).iter().all(is_last) {
        true => Some(Fold::Jump),
        false => (terminator.blocks.len() > 1
            || editor.as_integer(terminator.operands[0]).is_none())
        .then_some(Fold::KeepSwitch),
    }
}

impl Fold {
    /// What is no longer reached is left for [`cfg::remove_unreachable`].
    pub(crate) fn apply(self, editor: &mut Editor, block: BlockId, target: BlockId) {
        let mut terminator = Instruction::jump(target);
        match self {
            Fold::Jump => {}
            Fold::MoveMerge(header) => editor.set_merge(header, editor[block].merge.clone()),
            Fold::KeepSwitch => {
                let selector = editor.ty(editor[editor.terminator(block)].operands[0]);
                terminator =
                    Instruction::switch(editor.context().zero(selector).into(), target, []);
            }
            Fold::Unloop(header) => {
                let continue_target = Some(stubs::new_continue(editor, header, block));
                let merge =
                    editor[header].merge.clone().map(|old| Merge { continue_target, ..old });
                editor.set_merge(header, merge);
            }
        }
        cfg::narrow_terminator(editor, block, terminator);
    }
}
