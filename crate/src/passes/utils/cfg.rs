//! Edits to control flow that keep phis right.

use rustc_hash::FxHashSet;

use super::dead;
use super::structured::stubs;
use crate::analysis::Cfg;
use crate::ir::{BlockId, Editor, InstId, Instruction, Name, Opcode, Place, Value};
use crate::sorting::Order;

/// Deletes the blocks that the entry does not lead to. Those that a SPIR-V header names stay as
/// stubs.
pub(crate) fn remove_unreachable(editor: &mut Editor, cfg: &Cfg) -> bool {
    let mut unreachable: Vec<BlockId> = cfg.unreachable_blocks().collect();
    let made_stubs =
        editor.module().dialect().has_merge_blocks() && stubs::keep(editor, cfg, &mut unreachable);
    let Some(&first) = unreachable.first() else { return made_stubs };
    editor.remark(first, |say| match unreachable.len() {
        1 => format!("no path from the entry leads to {}", say.block(first)),
        count => {
            format!("no path from the entry leads to {} and {} more", say.block(first), count - 1)
        }
    });
    editor.remove_blocks(&unreachable);
    true
}

/// Deletes a block that only it leads to, or nothing.
pub(crate) fn remove_if_orphan(editor: &mut Editor, block: BlockId) -> bool {
    let is_orphan =
        block != editor.entry() && editor.predecessors(block).iter().all(|source| *source == block);
    if is_orphan {
        editor.remark(block, |say| format!("nothing leads to {} any more", say.block(block)));
        editor.remove_blocks(&[block]);
    }
    is_orphan
}

/// The targets of back edges. Every cycle, natural or not, has one.
pub(crate) fn cycle_headers(graph: &Cfg) -> FxHashSet<BlockId> {
    let is_header = |block: &BlockId| {
        graph.predecessors(*block).any(|source| graph.rank(source) >= graph.rank(*block))
    };
    graph.reverse_postorder().iter().copied().filter(is_header).collect()
}

/// Appends to `block` each block that only its jump leads to.
pub(crate) fn merge_chain(editor: &mut Editor, block: BlockId) {
    while let (Opcode::Jump, &[next]) =
        (editor[editor.terminator(block)].opcode, editor.successors(block))
        && next != block
        && editor.predecessors(next).len() == 1
        && editor[next].address.is_none()
    {
        editor.merge_into_predecessor(next, block);
    }
}

/// The block that a branch or a switch goes to when its condition is `value`.
pub(crate) fn target_for(
    terminator: &Instruction,
    editor: &Editor,
    value: Value,
) -> Option<BlockId> {
    let known = editor.as_integer(value)?;
    match terminator.opcode {
        Opcode::Branch => Some(terminator.blocks[usize::from(known == 0)]),
        Opcode::Switch
            if terminator.operands[1..].iter().all(|case| editor.as_integer(*case).is_some()) =>
        {
            let found = terminator
                .cases()
                .find(|(case, _)| editor.as_integer((*case).into()) == Some(known));
            Some(found.map_or(terminator.blocks[0], |(_, target)| target))
        }
        _ => None,
    }
}

/// As [`target_for`], but finds a case of a wide switch without a search.
pub(crate) fn target_of(editor: &Editor, id: InstId, value: Value) -> Option<BlockId> {
    editor.as_integer(value)?;
    match editor.operand_positions(id, value).last() {
        Some(&index) if index > 0 => Some(editor[id].blocks[index]),
        _ => target_for(&editor[id], editor, value),
    }
}

/// Gives a block a terminator that leads to no new block, and deletes what only the old one needed.
pub(crate) fn narrow_terminator(editor: &mut Editor, block: BlockId, new: Instruction) {
    let id = editor.terminator(block);
    let (old, kept): (_, FxHashSet<BlockId>) =
        (editor.shared(id), new.blocks.iter().copied().collect());
    for lost in
        editor.distinct_successors(block).into_iter().filter(|successor| !kept.contains(successor))
    {
        editor.remove_incoming(lost, block);
    }
    if old.has_result() {
        editor.replace_uses(id, editor.context().poison(old.ty));
    }
    let attachments = editor
        .context()
        .filtered_attachments(old.attachments, |kind, _| kind == "llvm.loop" && !kept.is_empty());
    editor.rewrite(id, Instruction { attachments, ..new });
    dead::sweep(editor, old.operands.iter().copied());
}

/// Drops the cases of the block's switch that go to `target`.
pub(crate) fn remove_cases(editor: &mut Editor, block: BlockId, target: BlockId) {
    let id = editor.terminator(block);
    editor.remove_cases(id, target);
    if !editor.has_edge(block, target) {
        editor.remove_incoming(target, block);
    }
    // Branch weights would no longer match the cases.
    let attachments = editor
        .context()
        .filtered_attachments(editor[id].attachments, |kind, _| kind == "llvm.loop");
    if attachments != editor[id].attachments {
        editor.modify(id, |switch| switch.attachments = attachments);
    }
}

/// Replaces `first` and all after it in its block with `unreachable`.
pub(crate) fn cut_off(editor: &mut Editor, first: InstId) {
    let block = editor.block_of(first);
    let end = editor.terminator(block);
    let dead_code: Vec<InstId> =
        std::iter::once(first).chain(editor.following(first)).filter(|id| *id != end).collect();
    for id in dead_code.into_iter().rev() {
        editor.remove(id);
    }
    narrow_terminator(editor, block, Instruction::unreachable());
}

/// Whether the edges from `source` to `target` can be turned towards another ordinary block.
pub(crate) fn can_redirect(editor: &Editor, source: BlockId, target: BlockId) -> bool {
    let opcode = editor[editor.terminator(source)].opcode;
    matches!(opcode, Opcode::Jump | Opcode::Branch | Opcode::Switch | Opcode::Invoke)
        && editor.pad(target).is_none()
}

/// Leads the edges from `sources` to `target` through a new block. Each must pass [`can_redirect`].
pub(crate) fn split_predecessors(
    editor: &mut Editor,
    target: BlockId,
    sources: &[BlockId],
    name: Name,
) -> BlockId {
    let middle = editor.create_block(editor.previous_block(target), name, target);
    for phi in editor.phi_list(target) {
        let taken = entries_for(editor, phi, sources);
        let Some(&(first, _)) = taken.first() else {
            let nothing = editor.context().poison(editor[phi].ty);
            editor.add_incoming(phi, middle, nothing.into());
            continue;
        };
        let value = match taken.as_slice() {
            [(_, first), rest @ ..] if rest.iter().all(|(_, value)| value == first) => *first,
            _ => {
                let name = editor.context().derived_name(editor[phi].name, ".in");
                editor
                    .insert(
                        Place::End(middle),
                        Instruction::phi(editor[phi].ty, taken.iter().copied()).named(name),
                        phi,
                    )
                    .into()
            }
        };
        editor.splice_incoming(phi, first, &[(middle, value)]);
    }
    for &source in sources {
        editor.remove_incoming(target, source);
        editor.redirect(source, target, middle);
    }
    let origin = sources
        .first()
        .map_or(target.into(), |source| crate::ir::Origin::from(editor.terminator(*source)));
    editor.insert(Place::End(middle), Instruction::jump(target), origin);
    middle
}

/// The entries that a phi has for `sources`, in its own order.
pub(crate) fn entries_for(
    editor: &Editor,
    phi: InstId,
    sources: &[BlockId],
) -> Vec<(BlockId, Value)> {
    let mut positions: Vec<usize> =
        sources.iter().flat_map(|source| editor.block_positions(phi, *source)).collect();
    positions.order();
    positions
        .iter()
        .map(|&index| (editor[phi].blocks[index], editor[phi].operands[index]))
        .collect()
}

/// The instructions of a block but its phis, its debug records and its terminator.
pub(crate) fn body<'e>(editor: &'e Editor, block: BlockId) -> impl Iterator<Item = InstId> + 'e {
    editor.instructions_in(block).filter(|id| {
        !editor[*id].is_phi() && !editor[*id].is_debug() && !editor[*id].is_terminator()
    })
}

/// Whether a `ret` must stay directly behind the call before it.
pub(crate) fn is_bound_to_call(editor: &Editor, ret: InstId) -> bool {
    use crate::ir::{CastOp, Flags, Intrinsic};
    let mut before = editor.preceding(ret).map(|id| &editor[id]);
    let call = before.find(|instruction| {
        !instruction.is_debug() && instruction.opcode != Opcode::Cast(CastOp::BitCast)
    });
    call.is_some_and(|call| {
        call.flags.contains(Flags::MUSTTAIL)
            || editor.module().intrinsic(call) == Some(Intrinsic::Deoptimize)
    })
}

/// Sends the given returns to one new block, with a phi for the result.
pub(crate) fn merge_returns(editor: &mut Editor, returns: &[InstId], name: &str) {
    let (context, ty) = (editor.context(), editor.result_type());
    let exit = editor.create_block(editor.last_block(), context.name(name), returns[0]);
    let results = returns
        .iter()
        .filter_map(|ret| Some((editor.block_of(*ret), *editor[*ret].operands.first()?)));
    let phi = Instruction::phi(ty, results).named(context.name(&format!("{name}.value")));
    let result = phi.has_result().then(|| editor.insert(Place::End(exit), phi, returns[0]).into());
    editor.insert(Place::End(exit), Instruction::ret(result), returns[returns.len() - 1]);
    for &ret in returns {
        editor.rewrite(ret, Instruction::jump(exit));
    }
}
