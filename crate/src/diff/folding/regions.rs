//! Chooses the blocks that fold together.
//!
//! Hidden blocks share a fold if the same shown blocks lead to them through hidden ones. So those
//! reach one another exactly as they do in the function, and folding draws no loop where none is.

use std::collections::{BTreeMap, BTreeSet};

use super::{is_quiet, outline};
use crate::diff::{Anchor, EdgeKind, Form, GraphDiff, Status};
use crate::graph::{Graph, strongly_connected_components};

/// The cases of a wide switch say little about a change to it, so they are no context.
const MOST_NEIGHBOURS: usize = 4;
/// A block that more lead to starts a fold afresh, which keeps the time linear.
const MOST_SOURCES: usize = 32;
const LEAST_FOLDED: usize = 2;

/// The blocks of each fold, in text order.
pub(super) fn regions(diff: &GraphDiff, opened: &[Anchor]) -> Vec<Vec<usize>> {
    let ends = diff.edges.iter().map(|edge| (edge.from as u32, edge.to as u32));
    let graph = Graph::new(diff.blocks.len(), ends);
    let shown = if diff.blocks.iter().all(is_quiet) { landmarks(diff) } else { with_context(diff) };
    let hidden: Vec<_> = (0..shown.len()).filter(|block| !shown[*block]).collect();
    let mut regions = partition(&graph, &hidden, |block| shown[block]);
    for &anchor in opened {
        let holds = |block: &usize| {
            let block = &diff.blocks[*block];
            block.anchor == anchor.first_in_fold()
                || block.lines.iter().any(|line| line.anchor == anchor)
        };
        let found = regions
            .iter()
            .enumerate()
            .find_map(|(index, region)| Some((index, region.iter().position(holds)?)));
        let Some((index, member)) = found else { continue };
        let mut region = regions.swap_remove(index);
        if !anchor.is_fold() {
            let wanted = region.remove(member);
            regions.extend(partition(&graph, &region, |block| block == wanted));
        }
    }
    regions
}

/// What stays where nothing changed: the entry, the headers of loops, and the exits if they are few.
fn landmarks(diff: &GraphDiff) -> Vec<bool> {
    // Only control flow has such landmarks to go by.
    if diff.form != Form::ControlFlow {
        return vec![true; diff.blocks.len()];
    }
    let exits = diff.blocks.iter().filter(|block| block.exit.is_some()).count();
    let mut shown = Vec::new();
    for block in &diff.blocks {
        shown.push(shown.is_empty() || block.exit.is_some() && exits <= MOST_NEIGHBOURS);
    }
    for found in outline::loops(diff) {
        shown[found.header] = true;
    }
    shown
}

/// Whether each block differs, ends an edge that does, or is next to a block that does.
fn with_context(diff: &GraphDiff) -> Vec<bool> {
    let mut shown: Vec<_> = diff.blocks.iter().map(|block| !is_quiet(block)).collect();
    let mut neighbours = vec![[Vec::new(), Vec::new()]; shown.len()];
    for edge in diff.edges.iter().filter(|edge| edge.kind == EdgeKind::Flow) {
        for (side, (block, other)) in
            [(edge.from, edge.to), (edge.to, edge.from)].iter().enumerate()
        {
            if shown[*block] && !shown[*other] {
                neighbours[*block][side].push(*other);
            }
        }
    }
    let few = neighbours.iter().flatten().filter(|side| side.len() <= MOST_NEIGHBOURS);
    few.flatten().for_each(|block| shown[*block] = true);
    for edge in diff.edges.iter().filter(|edge| edge.status != Status::Same) {
        (shown[edge.from], shown[edge.to]) = (true, true);
    }
    shown
}

/// Groups `members`, which are in order, by the sources that lead to them through members.
fn partition(
    graph: &Graph,
    members: &[usize],
    is_source: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let position = |block: &u32| members.binary_search(&(*block as usize)).ok();
    let predecessors = |member: u32| graph.predecessors(members[member as usize] as u32);
    let inner = (0..members.len() as u32).flat_map(|to| {
        predecessors(to).iter().filter_map(position).map(move |from| (from as u32, to))
    });
    let components = strongly_connected_components(&Graph::new(members.len(), inner));

    let mut sources_of = vec![Vec::new(); members.len()];
    for component in components.iter().rev() {
        let mut sources = BTreeSet::new();
        for from in component.iter().flat_map(|member| predecessors(*member)) {
            match position(from) {
                Some(member) => sources.extend(&sources_of[member]),
                None => sources.extend(is_source(*from as usize).then_some(*from)),
            }
        }
        if sources.len() > MOST_SOURCES {
            sources = [members[component[0] as usize] as u32].into();
        }
        for member in component {
            sources_of[*member as usize] = sources.iter().copied().collect();
        }
    }
    let mut regions = BTreeMap::<Vec<u32>, Vec<usize>>::new();
    for (sources, block) in sources_of.into_iter().zip(members) {
        regions.entry(sources).or_default().push(*block);
    }
    regions.into_values().filter(|region| region.len() >= LEAST_FOLDED).collect()
}
