//! Inlining at an `invoke`: whatever unwinds out of the copy must reach the invoke's landing pad.

use crate::ir::{
    BlockId, ConstantKind, Editor, Effects, Flags, InstId, Instruction, Opcode, Place, Value,
};

/// Adds to `body` the blocks that it splits off.
pub(super) fn connect(editor: &mut Editor, invoke: InstId, body: &mut Vec<BlockId>) {
    let (head, handler) = (editor.block_of(invoke), editor[invoke].blocks[1]);
    let outer = editor.pad(handler).expect("an invoke unwinds to a pad");
    let carried: Vec<(InstId, Value)> = editor
        .phis(handler)
        .filter_map(|phi| Some((phi, editor.incoming_from(phi, head)?)))
        .collect();
    let (clauses, mut resumes) = (editor.shared(outer), Vec::new());
    for block in std::mem::take(body) {
        // The unwinder must stop at an inner pad for whatever the outer one would catch.
        if let Some(inner) = editor.pad(block) {
            editor.modify(inner, |inner| {
                inner.operands.extend(clauses.operands.iter().copied());
                inner.flags |= clauses.flags & Flags::CLEANUP;
            });
        }
        let end = editor.terminator(block);
        let calls: Vec<InstId> =
            editor.instructions_in(block).filter(|id| may_throw(editor, *id)).collect();
        let tails: Vec<BlockId> =
            calls.iter().rev().map(|call| into_invoke(editor, *call, handler)).collect();
        for source in calls.iter().map(|call| editor.block_of(*call)).collect::<Vec<_>>() {
            for (phi, value) in carried.iter() {
                editor.add_incoming(*phi, source, *value);
            }
        }
        body.push(block);
        body.extend(tails.into_iter().rev());
        if editor[end].opcode == Opcode::Resume {
            resumes.push(end);
        }
    }
    if !resumes.is_empty() {
        forward_resumes(editor, outer, &carried, &resumes);
    }
}

fn may_throw(editor: &Editor, id: InstId) -> bool {
    let (context, call) = (editor.context(), &editor[id]);
    let is_nounwind_assembly = |callee| {
        let ConstantKind::Assembly(text) = context.constant_kind(callee) else { return false };
        let keywords = context.text(*text).split('"').next();
        !keywords.is_some_and(|keywords| keywords.contains("unwind"))
    };
    call.opcode == Opcode::Call
        && editor.effects(id).contains(Effects::MAY_UNWIND)
        && editor.module().intrinsic(call).is_none()
        && !call.operands[0].as_constant().is_some_and(is_nounwind_assembly)
}

/// Gives the block in which the code after the call goes on.
fn into_invoke(editor: &mut Editor, call: InstId, handler: BlockId) -> BlockId {
    let (block, next) =
        (editor.block_of(call), editor.next(call).expect("a call is no terminator"));
    let tail = editor.split_block(next, editor.context().name("invoke.next"));
    editor.remove(editor.terminator(block));
    editor.modify(call, |call| {
        call.opcode = Opcode::Invoke;
        call.flags = Flags::empty();
        call.blocks.extend([tail, handler]);
    });
    tail
}

/// A `resume` cannot jump to a pad, so it joins the handler just after that.
fn forward_resumes(
    editor: &mut Editor,
    pad: InstId,
    carried: &[(InstId, Value)],
    resumes: &[InstId],
) {
    let handler = editor.block_of(pad);
    let name = editor.context().derived_name(editor[handler].name, ".body");
    let rest = editor.split_block(editor.next(pad).expect("a landing pad is no terminator"), name);
    let mut merges = Vec::new();
    for original in carried.iter().map(|(phi, _)| *phi).chain([pad]) {
        let merged = editor.insert(
            Place::AfterPhis(rest),
            Instruction::phi(editor[original].ty, []).named(editor[original].name),
            original,
        );
        editor.replace_uses(original, merged);
        editor.add_incoming(merged, handler, original.into());
        merges.push((original, merged));
    }
    for &resume in resumes {
        let source = editor.block_of(resume);
        let values = carried.iter().map(|(_, value)| *value).chain([editor[resume].operands[0]]);
        for ((_, merged), value) in merges.iter().zip(values.collect::<Vec<_>>()) {
            // In a loop, what the handler's phi takes can be one of the values just replaced.
            let value = merges
                .iter()
                .find(|(original, _)| value == (*original).into())
                .map_or(value, |(_, merged)| (*merged).into());
            editor.add_incoming(*merged, source, value);
        }
        editor.rewrite(resume, Instruction::jump(rest));
    }
}
