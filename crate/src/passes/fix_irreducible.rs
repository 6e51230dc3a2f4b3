//! Makes each cycle with several entries a natural loop: all edges to its entries go through one
//! new header, carrying their target. No code is copied.

use rustc_hash::FxHashSet;

use super::utils::{cfg, hub, ssa};
use crate::analysis::{Cfg, Dominators};
use crate::graph::{LoopForest, LoopId};
use crate::ir::{BlockId, Editor, Type};
use crate::manager::PassContext;
use crate::sorting::Order;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (start, mut declined) = (editor.revision(), FxHashSet::default());
    let has_tokens = editor.instructions().any(|id| editor[id].ty == Type::TOKEN);
    loop {
        let (graph, before) = (context.force::<Cfg>(editor), editor.revision());
        let forest = LoopForest::of_cycles(&graph.graph, [0]);
        // The cycles within one that has changed are looked at afresh in the next round.
        let mut stale = FxHashSet::default();
        for cycle in forest.loops() {
            if forest.parent(cycle).is_some_and(|parent| stale.contains(&parent)) {
                stale.insert(cycle);
                continue;
            }
            let entries = entries(&graph, &forest, cycle);
            if entries.len() < 2 || declined.contains(&entries[0]) {
                continue;
            }
            if add_header(editor, &entries, has_tokens) {
                stale.insert(cycle);
            } else {
                declined.insert(entries[0]);
            }
        }
        if editor.revision() == before {
            break;
        }
    }
    if editor.revision() != start {
        let dominators = context.force::<Dominators>(editor);
        editor.remark_on_function(|_| "values that no longer dominate their uses get phis".into());
        ssa::restore_dominance(editor, &dominators);
    }
}

fn entries(graph: &Cfg, forest: &LoopForest, cycle: LoopId) -> Vec<BlockId> {
    let is_outside =
        |block: BlockId| graph.is_reachable(block) && !forest.contains(cycle, graph.number(block));
    let blocks = graph.blocks_of(forest.blocks(cycle));
    let mut entries: Vec<BlockId> =
        blocks.filter(|block| graph.predecessors(*block).any(is_outside)).collect();
    entries.order_by(|block| graph.number(*block));
    entries
}

fn add_header(editor: &mut Editor, entries: &[BlockId], has_tokens: bool) -> bool {
    let sources = |entry: &BlockId| {
        editor.predecessors(*entry).iter().map(|source| (*source, *entry)).collect::<Vec<_>>()
    };
    let edges: Vec<(BlockId, BlockId)> = entries.iter().flat_map(sources).collect();
    let [first, second] = [entries[0], entries[1]];
    if has_tokens || !edges.iter().all(|(source, entry)| cfg::can_redirect(editor, *source, *entry))
    {
        let reason = match has_tokens {
            true => "a token cannot go through a phi",
            false => "an unwind edge or an indirect branch cannot be redirected",
        };
        editor.decline(first, |say| {
            format!("the cycle at {} stays irreducible: {reason}", say.block(first))
        });
        return false;
    }
    editor.remark(first, |say| {
        format!("one cycle is entered both at {} and at {}", say.block(first), say.block(second))
    });
    let previous = editor.previous_block(first).expect("the entry block is in no cycle");
    hub::route(editor, &edges, "header", previous);
    true
}
