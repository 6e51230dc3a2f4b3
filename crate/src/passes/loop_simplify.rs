//! Gives each natural loop one block that leads into it, one back edge, and exit blocks that only
//! it leads to. The loop passes rely on that form.

use super::utils::{cfg, induction};
use crate::analysis::{Loop, Loops};
use crate::ir::{BlockId, Editor, Opcode};
use crate::manager::PassContext;
use crate::sorting::Order;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    // Within one phase, no loop's new blocks matter to another.
    for phase in [add_preheader, dedicate_exits, merge_latches] {
        let loops = context.get::<Loops>(editor);
        for loop_id in loops.outermost_first().rev() {
            phase(editor, &loops, loop_id);
        }
    }
}

fn add_preheader(editor: &mut Editor, loops: &Loops, loop_id: Loop) {
    let header = loops.header(loop_id);
    if loops
        .preheader(loop_id)
        .is_some_and(|block| editor[editor.terminator(block)].opcode == Opcode::Jump)
    {
        return;
    }
    let outside = sources(editor, header, |source| !loops.contains(loop_id, source));
    gather(editor, header, &outside, ".preheader", "a preheader");
}

fn dedicate_exits(editor: &mut Editor, loops: &Loops, loop_id: Loop) {
    if induction::declines_depth(editor, loops, loop_id) {
        return;
    }
    // Many loops may share an exit, so its predecessors are not searched.
    let mut edges = loops.exit_edges(loop_id);
    edges.order_by(|(source, exit)| (loops.position(*exit), loops.position(*source)));
    for edges in edges.chunk_by(|a, b| a.1 == b.1) {
        let exit = edges[0].1;
        let mut inside: Vec<BlockId> = edges.iter().map(|(source, _)| *source).collect();
        inside.retain(|source| editor.has_edge(*source, exit));
        if !inside.is_empty() && inside.len() < editor.predecessors(exit).len() {
            gather(editor, exit, &inside, ".exit", "predecessors in the loop only");
        }
    }
}

fn merge_latches(editor: &mut Editor, loops: &Loops, loop_id: Loop) {
    let (context, latches) = (editor.context(), loops.latches(loop_id));
    let [.., _, last] = latches[..] else { return };
    let Some(latch) = gather(editor, loops.header(loop_id), &latches, ".latch", "one back edge")
    else {
        return;
    };
    editor.move_block(latch, last);
    for old in latches.iter().map(|block| editor.terminator(*block)).collect::<Vec<_>>() {
        let [hints, others] = [true, false].map(|wanted| {
            context.filtered_attachments(editor[old].attachments, |kind, _| {
                (kind == "llvm.loop") == wanted
            })
        });
        if hints != Default::default() {
            editor.modify(old, |branch| branch.attachments = others);
            editor.modify(editor.terminator(latch), |jump| jump.attachments = hints);
        }
    }
}

fn sources(editor: &Editor, block: BlockId, keep: impl Fn(BlockId) -> bool) -> Vec<BlockId> {
    editor.predecessors(block).iter().copied().filter(|source| keep(*source)).collect()
}

fn gather(
    editor: &mut Editor,
    target: BlockId,
    sources: &[BlockId],
    suffix: &str,
    need: &str,
) -> Option<BlockId> {
    if !sources.iter().all(|source| cfg::can_redirect(editor, *source, target)) {
        editor.decline(target, |say| {
            format!(
                "{} needs {need}, but an unwind edge or an indirect branch cannot be split",
                say.block(target)
            )
        });
        return None;
    }
    editor.remark(target, |say| format!("{} needs {need}", say.block(target)));
    Some(cfg::split_predecessors(
        editor,
        target,
        sources,
        editor.context().derived_name(editor[target].name, suffix),
    ))
}
