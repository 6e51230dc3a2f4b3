//! Makes a branch that leaves several loops leave one at a time.
//!
//! All exits of such a loop meet in a new merge block, carrying their target, and the merge block
//! tests it. That block lies in the loop around, which is treated the same way next.

use super::utils::structured::exits;
use super::utils::{cfg, hub, induction};
use crate::analysis::{Cfg, Dominators, Loop, Loops};
use crate::ir::{BlockId, Editor, Type};
use crate::limits;
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    if editor.module().is_structured(editor) {
        return exits::leave_one_at_a_time(editor);
    }
    hub::within_limit(editor, merge_from_inside_out);
}

fn merge_from_inside_out(editor: &mut Editor, limit: usize) {
    let find_loops = |editor: &Editor| Loops::new(&Dominators::new(Cfg::new(editor).into()));
    let has_tokens = editor.instructions().any(|id| editor[id].ty == Type::TOKEN);
    let mut loops = find_loops(editor);
    for height in 1..=limits::LOOP_LEVELS + 1 {
        let mut changed = false;
        for id in loops.outermost_first() {
            if loops.height(id) == height
                && loops.depth(id) > 1
                && !induction::declines_depth(editor, &loops, id)
            {
                changed |= merge_exits(editor, &loops, id, has_tokens);
            }
            if editor.added_phi_entries() > limit {
                return;
            }
        }
        if changed {
            loops = find_loops(editor);
        }
    }
}

fn merge_exits(editor: &mut Editor, loops: &Loops, loop_id: Loop, has_tokens: bool) -> bool {
    let (header, around) =
        (loops.header(loop_id), loops.parent(loop_id).expect("it is an inner loop"));
    let is_far = |(_, target): &(BlockId, BlockId)| !loops.contains(around, *target);
    let (edges, fixed): (Vec<_>, Vec<_>) = loops
        .exit_edges(loop_id)
        .into_iter()
        .partition(|(source, target)| cfg::can_redirect(editor, *source, *target));
    if let Some(&(source, _)) = fixed.iter().find(|edge| is_far(edge)) {
        editor.decline(source, |say| {
            format!(
                "an unwind edge or an indirect branch from {} leaves several loops, \
                 and cannot be split",
                say.block(source)
            )
        });
    }
    let Some(&(source, target)) = edges.iter().find(|edge| is_far(edge)) else { return false };
    if has_tokens || edges.iter().all(is_far) {
        let reason = if has_tokens {
            "a token cannot go through a phi"
        } else {
            "the loop has no ordinary exit to merge it with"
        };
        editor
            .decline(source, |say| format!("the break from {} stays: {reason}", say.block(source)));
        return false;
    }
    editor.remark(source, |say| {
        format!(
            "the edge from {} to {} leaves more than the loop at {}",
            say.block(source),
            say.block(target),
            say.block(header)
        )
    });
    let last = edges.last().expect("one was found above").0;
    hub::route(editor, &edges, "merge", last);
    true
}
