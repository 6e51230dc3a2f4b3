//! Dominance frontiers, plain and iterated.

use std::collections::BinaryHeap;

use super::{DominatorTree, Graph};
use crate::sorting::Order;

/// Each node's frontier, in ascending order. The result can be quadratic in size, so phi placement
/// uses [`IteratedFrontier`] instead.
pub(crate) fn dominance_frontiers(graph: &Graph, tree: &DominatorTree) -> Vec<Vec<u32>> {
    let mut frontiers = vec![Vec::new(); graph.len()];
    for join in graph.nodes() {
        for &predecessor in graph.predecessors(join) {
            let mut runner = Some(predecessor).filter(|&node| tree.is_reachable(node));
            while let Some(node) = runner
                && runner != tree.parent(join)
                && frontiers[node as usize].last() != Some(&join)
            {
                frontiers[node as usize].push(join);
                runner = tree.parent(node);
            }
        }
    }
    frontiers
}

/// Answers many iterated-frontier queries on one graph (Sreedhar and Gao, "A Linear Time Algorithm
/// for Placing φ-Nodes"). A query visits only subtrees that have an edge into its answer's levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IteratedFrontier {
    /// The least depth of any target of an edge from a node's subtree.
    highest_target: Vec<u32>,
    /// Marks hold the number of the query that set them, so they need no clearing.
    query: u32,
    walked: Vec<u32>,
    reached: Vec<u32>,
}

impl IteratedFrontier {
    pub(crate) fn new(graph: &Graph, tree: &DominatorTree) -> Self {
        let mut highest_target = vec![u32::MAX; graph.len()];
        for &node in tree.preorder().iter().rev() {
            let depths = graph.successors(node).iter().map(|&target| tree.depth(target));
            let below = tree.children(node).iter().map(|&child| highest_target[child as usize]);
            highest_target[node as usize] = depths.chain(below).min().unwrap_or(u32::MAX);
        }
        let marks = vec![0; graph.len()];
        IteratedFrontier { highest_target, query: 0, walked: marks.clone(), reached: marks }
    }

    /// The iterated frontier of `defining`, in ascending order. A node that fails `keep` is left
    /// out and not iterated from. `graph` and `tree` must be those given to `new`.
    pub(crate) fn iterated_frontier(
        &mut self,
        graph: &Graph,
        tree: &DominatorTree,
        defining: &[u32],
        keep: impl Fn(u32) -> bool,
    ) -> Vec<u32> {
        self.query += 1;
        let query = self.query;
        let mark = |slot: &mut u32| std::mem::replace(slot, query) != query;
        let reachable = defining.iter().filter(|&&node| tree.is_reachable(node));
        let mut deepest: BinaryHeap<_> = reachable.map(|&node| (tree.depth(node), node)).collect();
        let (mut frontier, mut stack) = (Vec::new(), Vec::new());
        while let Some((level, root)) = deepest.pop() {
            stack.push(root);
            while let Some(node) = stack.pop() {
                let index = node as usize;
                if self.highest_target[index] > level || !mark(&mut self.walked[index]) {
                    continue;
                }
                for &target in graph.successors(node) {
                    let depth = tree.depth(target);
                    if depth <= level && mark(&mut self.reached[target as usize]) && keep(target) {
                        frontier.push(target);
                        deepest.push((depth, target));
                    }
                }
                stack.extend(tree.children(node));
            }
        }
        frontier.order();
        frontier
    }
}
