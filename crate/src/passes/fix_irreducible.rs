//! Makes each cycle with several entries a natural loop: all edges to its entries go through one
//! new header, carrying their target. No code is copied.
//!
//! Such cycles directly within one another share a header. A state machine of `goto`s would
//! otherwise become a nest of loops as deep as it has states.

use rustc_hash::FxHashSet;

use super::utils::{cfg, hub};
use crate::analysis::Cfg;
use crate::graph::{LoopForest, LoopId};
use crate::ir::{BlockId, Editor, Type};
use crate::manager::PassContext;
use crate::sorting::Order;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    hub::within_limit(editor, add_headers);
}

fn add_headers(editor: &mut Editor, limit: usize) {
    let mut declined = FxHashSet::default();
    let has_tokens = editor.instructions().any(|id| editor[id].ty == Type::TOKEN);
    while editor.added_phi_entries() <= limit {
        let (graph, before) = (Cfg::new(editor), editor.revision());
        let forest = LoopForest::of_cycles(&graph.graph, [0]);
        let mut entries = shared_entries(&graph, &forest);
        // An edge that cannot be redirected must hold back only its own cycle.
        if !entries.iter().all(|entries| can_redirect(editor, &edges_to(editor, entries))) {
            entries = forest.loops().map(|cycle| own_entries(&graph, &forest, cycle)).collect();
        }
        // The cycles within one that has changed are looked at afresh in the next round.
        let mut stale = FxHashSet::default();
        for (cycle, entries) in forest.loops().zip(entries) {
            if forest.parent(cycle).is_some_and(|parent| stale.contains(&parent)) {
                stale.insert(cycle);
                continue;
            }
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
}

/// For each cycle, the blocks that its new header leads to: none if it needs no header of its own.
fn shared_entries(graph: &Cfg, forest: &LoopForest) -> Vec<Vec<BlockId>> {
    let index = |cycle: LoopId| cycle.0 as usize;
    // Each block that enters cycles at their side, with the innermost of those.
    let mut side_entries = Vec::new();
    // The least depth of a cycle that is entered at its side on the way into this one.
    let mut entered_from = vec![u32::MAX; forest.len()];
    for &block in graph.reverse_postorder() {
        let node = graph.number(block);
        let Some(innermost) = forest.innermost(node) else { continue };
        let around = if forest.header(innermost) == node {
            forest.parent(innermost)
        } else {
            Some(innermost)
        };
        let Some(around) = around else { continue };
        let sources = graph.predecessors(block).filter(|source| graph.is_reachable(*source));
        let entered =
            sources.filter_map(|source| forest.outermost_without(around, graph.number(source)));
        if let Some(depth) = entered.map(|cycle| forest.depth(cycle)).min() {
            side_entries.push((block, around));
            entered_from[index(around)] = entered_from[index(around)].min(depth);
        }
    }
    for cycle in forest.loops().rev() {
        if let Some(parent) = forest.parent(cycle) {
            entered_from[index(parent)] =
                entered_from[index(parent)].min(entered_from[index(cycle)]);
        }
    }
    let (mut owners, mut entries) = (vec![None; forest.len()], vec![Vec::new(); forest.len()]);
    for cycle in forest.loops().filter(|cycle| entered_from[index(*cycle)] <= forest.depth(*cycle))
    {
        let owner =
            forest.parent(cycle).and_then(|parent| owners[index(parent)]).unwrap_or(index(cycle));
        owners[index(cycle)] = Some(owner);
        entries[owner].push(graph.block(forest.header(cycle)));
    }
    for (block, cycle) in side_entries {
        entries[owners[index(cycle)].expect("it has a side entry")].push(block);
    }
    for entries in &mut entries {
        entries.order_by(|block| graph.number(*block));
        entries.dedup();
    }
    entries
}

fn own_entries(graph: &Cfg, forest: &LoopForest, cycle: LoopId) -> Vec<BlockId> {
    let is_outside =
        |block: BlockId| graph.is_reachable(block) && !forest.contains(cycle, graph.number(block));
    let blocks = graph.blocks_of(forest.blocks(cycle));
    let mut entries: Vec<BlockId> =
        blocks.filter(|block| graph.predecessors(*block).any(is_outside)).collect();
    entries.order_by(|block| graph.number(*block));
    entries
}

fn edges_to(editor: &Editor, entries: &[BlockId]) -> Vec<(BlockId, BlockId)> {
    let mut edges = Vec::new();
    for &entry in entries {
        edges.extend(editor.predecessors(entry).iter().map(|source| (*source, entry)));
    }
    edges
}

fn can_redirect(editor: &Editor, edges: &[(BlockId, BlockId)]) -> bool {
    edges.iter().all(|(source, entry)| cfg::can_redirect(editor, *source, *entry))
}

fn add_header(editor: &mut Editor, entries: &[BlockId], has_tokens: bool) -> bool {
    let edges = edges_to(editor, entries);
    let [first, second] = [entries[0], entries[1]];
    if has_tokens || !can_redirect(editor, &edges) {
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
