//! Puts a block on each critical edge: one from a block with several successors to a block with
//! several predecessors. Code can then be placed on any edge.

use rustc_hash::FxHashMap;

use super::utils::cfg;
use crate::ir::{BlockId, Editor, Instruction, Place};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    for source in editor.blocks().collect::<Vec<_>>() {
        let (id, targets) = (editor.terminator(source), editor.distinct_successors(source));
        let (mut middles, mut previous) = (FxHashMap::<BlockId, BlockId>::default(), source);
        if targets.len() > 1 {
            for &target in &targets {
                if editor.predecessors(target).len() < 2 {
                    continue;
                }
                if !cfg::can_redirect(editor, source, target) {
                    editor.decline(id, |say| {
                        format!(
                            "the edge to {} is critical, but unwinds or is indirect",
                            say.block(target)
                        )
                    });
                    continue;
                }
                editor.remark(id, |say| {
                    format!(
                        "the edge from {} to {} is critical",
                        say.block(source),
                        say.block(target)
                    )
                });
                let name = editor.context().derived_name(editor[target].name, ".edge");
                previous = editor.create_block(Some(previous), name, id);
                editor.insert(Place::End(previous), Instruction::jump(target), id);
                editor.rename_incoming(target, source, previous);
                middles.insert(target, previous);
            }
        }
        editor.modify(id, |terminator| {
            for target in terminator.blocks.iter_mut() {
                *target = middles.get(target).copied().unwrap_or(*target);
            }
        });
    }
}
