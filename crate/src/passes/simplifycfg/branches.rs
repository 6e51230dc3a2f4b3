//! Folds terminators that always take the same successor.

use super::Headers;
use crate::ir::{BlockId, ConstantKind, Editor, Effects, Instruction, Opcode, Place};
use crate::passes::utils::cfg;
use crate::passes::utils::structured::folding;

/// Folds a branch on a constant, or one whose targets are all the same.
pub(super) fn fold_known(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(block);
    let terminator = editor.shared(id);
    if !matches!(terminator.opcode, Opcode::Branch | Opcode::Switch | Opcode::IndirectBr) {
        return false;
    }
    let condition = terminator.operands[0];
    let addressed = || match editor.context().constant_kind(condition.as_constant()?) {
        ConstantKind::BlockAddress(function, label) if *function == editor.id() => {
            terminator.blocks.iter().copied().find(|target| editor[*target].address == Some(*label))
        }
        _ => None,
    };
    let known = cfg::target_for(&terminator, editor, condition).or_else(addressed);
    let only = || {
        terminator
            .blocks
            .first()
            .copied()
            .filter(|first| terminator.blocks.iter().all(|target| target == first))
    };
    let Some(target) = known.or_else(only) else { return false };
    let Some(fold) = folding::plan(editor, block, target) else { return false };
    editor.remark(id, |say| match known {
        Some(_) => format!("branch folded: its condition is {}", say.value(condition)),
        None => format!("branch folded: every edge leads to {}", say.block(target)),
    });
    fold.apply(editor, block, target);
    true
}

/// Folds a branch on the condition that the only predecessor has just tested.
pub(super) fn fold_implied(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let &[source] = editor.predecessors(block) else { return false };
    let [earlier, later] = [source, block].map(|block| editor.shared(editor.terminator(block)));
    let are_branches = earlier.opcode == Opcode::Branch && later.opcode == Opcode::Branch;
    if !are_branches
        || source == block
        || earlier.operands != later.operands
        || earlier.blocks[0] == earlier.blocks[1]
    {
        return false;
    }
    let holds = earlier.blocks[0] == block;
    editor.remark(editor.terminator(block), |say| {
        format!(
            "branch folded: {} is {holds} on the edge from {}",
            say.value(later.operands[0]),
            say.block(source)
        )
    });
    cfg::narrow_terminator(editor, block, Instruction::jump(later.blocks[usize::from(!holds)]));
    true
}

/// Turns an `invoke` of something that cannot unwind into a call.
pub(super) fn call_instead_of_invoke(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(block);
    if editor[id].opcode != Opcode::Invoke
        || editor.effects(id).contains(Effects::MAY_UNWIND)
        || catches_faults(editor)
    {
        return false;
    }
    let (context, [normal, unwind]) =
        (editor.context(), [editor[id].blocks[0], editor[id].blocks[1]]);
    editor.remark(id, |say| {
        format!("the callee cannot unwind, so the edge to {} is never taken", say.block(unwind))
    });
    editor.remove_incoming(unwind, block);
    editor.modify(id, |call| {
        call.opcode = Opcode::Call;
        call.blocks.clear();
        call.attachments = context.filtered_attachments(call.attachments, |kind, _| kind != "prof");
    });
    editor.insert(Place::End(block), Instruction::jump(normal), id);
    true
}

/// Windows' structured exception handling also unwinds on hardware faults, which `nounwind` does
/// not rule out.
fn catches_faults(editor: &Editor) -> bool {
    let (module, context) = (editor.module(), editor.context());
    let Some(crate::ir::AttributeValue::Constant(personality)) =
        context.attribute(editor.header().placement, "personality")
    else {
        return false;
    };
    let name =
        module.as_global(personality.into()).map(|id| context.bare_name(module.global_name(id)));
    name.is_none_or(|name| {
        name.starts_with("_except_handler")
            || name == "__C_specific_handler"
            || name == "__CxxFrameHandler3"
    })
}
