//! Dominance frontiers, plain and iterated.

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

/// Answers many iterated-frontier queries on one graph, each in the time of the edges that it finds.
///
/// An edge puts its target in the frontier of the dominators of its source that are no higher than
/// the target. With the edges in preorder of their sources, those from a subtree are one range, and
/// a tree of minima finds the ones that reach high enough.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IteratedFrontier {
    targets: Vec<u32>,
    /// For each node, the edges from its subtree.
    ranges: Vec<[usize; 2]>,
    /// The second half has the least depth of a node that each edge counts for. Entry `i` of the
    /// first half is the lesser of `2i` and `2i + 1`.
    levels: Vec<u32>,
    is_found: Vec<bool>,
}

impl IteratedFrontier {
    pub(crate) fn new(graph: &Graph, tree: &DominatorTree) -> Self {
        let (mut targets, mut levels) = (Vec::new(), Vec::new());
        let (mut ranges, mut latest_source) = (vec![[0; 2]; graph.len()], vec![None; graph.len()]);
        for &node in tree.preorder() {
            let start = targets.len();
            for &target in graph.successors(node) {
                if tree.parent(target) == Some(node) {
                    continue;
                }
                // Of a subtree's edges to one target, only the first counts.
                let earlier = latest_source[target as usize].replace(node);
                let shared = earlier.and_then(|earlier| tree.common_ancestor(node, earlier));
                levels
                    .push(shared.map_or(0, |above| tree.depth(above) + 1).max(tree.depth(target)));
                targets.push(target);
            }
            ranges[node as usize] = [start, targets.len()];
        }
        for &node in tree.preorder().iter().rev() {
            if let Some(&last) = tree.children(node).last() {
                ranges[node as usize][1] = ranges[last as usize][1];
            }
        }
        levels.extend_from_within(..);
        for index in (1..targets.len()).rev() {
            levels[index] = levels[2 * index].min(levels[2 * index + 1]);
        }
        IteratedFrontier { targets, ranges, levels, is_found: vec![false; graph.len()] }
    }

    /// The iterated frontier of `defining`, in ascending order. A node that fails `keep` is left
    /// out and not iterated from. `tree` must be the one given to `new`.
    pub(crate) fn iterated_frontier(
        &mut self,
        tree: &DominatorTree,
        defining: &[u32],
        keep: impl Fn(u32) -> bool,
    ) -> Vec<u32> {
        let (count, mut pending) = (self.targets.len(), defining.to_vec());
        let (mut frontier, mut taken, mut stack) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(node) = pending.pop() {
            let [mut low, mut high] = self.ranges[node as usize].map(|edge| edge + count);
            while low < high {
                stack.extend((low % 2 == 1).then_some(low));
                stack.extend((high % 2 == 1).then_some(high - 1));
                (low, high) = (low.div_ceil(2), high / 2);
            }
            while let Some(index) = stack.pop() {
                if self.levels[index] > tree.depth(node) {
                    continue;
                }
                if index < count {
                    stack.extend([2 * index, 2 * index + 1]);
                    continue;
                }
                // An edge is taken out until the query ends, so that it is found only once.
                taken.push((index, self.levels[index]));
                self.set_level(index, u32::MAX);
                let target = self.targets[index - count];
                if !std::mem::replace(&mut self.is_found[target as usize], true) && keep(target) {
                    frontier.push(target);
                    pending.push(target);
                }
            }
        }
        for (index, level) in taken {
            self.set_level(index, level);
            self.is_found[self.targets[index - count] as usize] = false;
        }
        frontier.order();
        frontier
    }

    fn set_level(&mut self, mut index: usize, mut level: u32) {
        while index > 0 && self.levels[index] != level {
            self.levels[index] = level;
            level = level.min(self.levels[index ^ 1]);
            index /= 2;
        }
    }
}
