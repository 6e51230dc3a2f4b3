//! Decides whether a call before a label returns, where nothing is known of its callee.
//!
//! It is taken to return, unless the shape of the function speaks against that.

use super::flow::Cfg;
use super::instruction_set::Flow;
use super::unwinding::UNWIND;
use crate::diagnostic::Diagnostic;
use crate::graph::{Graph, strongly_connected_components};

const DOUBT: &str = "the text does not tell whether this call returns, so whether it leads to the \
    label after it is a guess; the machine IR of llc -print-changed lists every edge";

/// The blocks in doubt come in order, and have an edge to the next block.
pub(super) fn settle(cfg: &mut Cfg, doubtful: &[usize]) {
    let Some(first) = doubtful.first() else { return };
    let mut is_doubtful = vec![false; cfg.starts.len()];
    for block in doubtful {
        is_doubtful[*block] = true;
    }
    for block in doubtful.iter().rev() {
        if is_among_dead_ends(cfg, *block, &is_doubtful) {
            cut(cfg, *block);
        }
    }
    let in_odd_cycles = in_odd_cycles(cfg, &is_doubtful);
    for block in &in_odd_cycles {
        cut(cfg, *block);
    }
    let call = cfg.range(*in_odd_cycles.first().unwrap_or(first)).end - 1;
    cfg.notes.push(Diagnostic::note(cfg.function.code[call].span, DOUBT));
}

/// Compilers put the blocks that never return in a row, out of the way of the others.
fn is_among_dead_ends(cfg: &Cfg, block: usize, is_doubtful: &[bool]) -> bool {
    let stops =
        matches!(cfg.last_flow(block + 1), Some(Flow::Call(_) | Flow::Trap | Flow::Breakpoint))
            && cfg.edges[block + 1].iter().all(|(_, caption)| caption == UNWIND);
    // `if (x) log(); abort();` has such a row too, but a branch leads around its first block.
    let is_skipped = block == 0
        || !is_doubtful[block - 1] && cfg.edges[block - 1].iter().any(|(to, _)| *to == block + 1);
    stops && !is_skipped
}

/// The blocks whose guessed edges alone make a cycle with several entries. Source code has few such
/// loops, and a call to `die` that is taken to return makes one easily.
fn in_odd_cycles(cfg: &Cfg, is_doubtful: &[bool]) -> Vec<usize> {
    let [all, sure] = [true, false].map(|has_guesses| {
        let edges = cfg.edges.iter().enumerate().flat_map(|(from, edges)| {
            let is_sure = move |edge: &&_| !is_doubtful[from] || !is_fall_through(from, edge);
            let kept = edges.iter().filter(move |edge| has_guesses || is_sure(edge));
            kept.map(move |(to, _)| (from as u32, *to as u32))
        });
        Graph::new(cfg.starts.len(), edges)
    });
    let mut is_in_loop: Vec<_> = sure.nodes().map(|it| sure.successors(it).contains(&it)).collect();
    for block in strongly_connected_components(&sure).iter().filter(|it| it.len() > 1).flatten() {
        is_in_loop[*block as usize] = true;
    }
    let (mut component_of, mut found) = (vec![usize::MAX; cfg.starts.len()], Vec::new());
    for (number, component) in strongly_connected_components(&all).iter().enumerate() {
        let blocks = || component.iter().map(|block| *block as usize);
        for block in blocks() {
            component_of[block] = number;
        }
        let is_inside = |block: usize| component_of.get(block) == Some(&number);
        let is_entry = |block: &&u32| {
            **block == 0 || all.predecessors(**block).iter().any(|it| !is_inside(*it as usize))
        };
        if component.iter().filter(is_entry).count() > 1 && !blocks().any(|it| is_in_loop[it]) {
            found.extend(blocks().filter(|block| is_doubtful[*block] && is_inside(block + 1)));
        }
    }
    found
}

fn cut(cfg: &mut Cfg, block: usize) {
    cfg.edges[block].retain(|edge| !is_fall_through(block, edge));
}

fn is_fall_through(from: usize, (to, caption): &(usize, String)) -> bool {
    *to == from + 1 && caption.is_empty()
}
