//! Which blocks lie on every path from the entry to a block.

use std::rc::Rc;

use super::{Analyses, Analysis, Cfg, Subject};
use crate::graph::{DominatorTree, IteratedFrontier};
use crate::ir::{BlockId, Changes, Function, InstId, Value};
use crate::sorting::Order;

/// An unreachable block dominates nothing, and nothing dominates it.
#[derive(Debug, PartialEq)]
pub struct Dominators {
    cfg: Rc<Cfg>,
    pub(crate) tree: DominatorTree,
}

impl Analysis for Dominators {
    const NAME: &'static str = "dominators";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, analyses: &mut Analyses) -> Dominators {
        Dominators::new(analyses.get(subject))
    }
}

impl Dominators {
    /// Computes the dominator tree of a graph.
    pub fn new(cfg: Rc<Cfg>) -> Dominators {
        Dominators { tree: DominatorTree::new(&cfg.graph, 0), cfg }
    }

    /// The graph that the tree was computed from.
    pub fn cfg(&self) -> &Rc<Cfg> {
        &self.cfg
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.cfg.is_reachable(above)
            && self.cfg.is_reachable(below)
            && self.tree.dominates(self.cfg.number(above), self.cfg.number(below))
    }

    /// Whether every path to `block` takes the edge from `source` to `target`.
    pub fn edge_dominates(
        &self,
        function: &Function,
        source: BlockId,
        target: BlockId,
        block: BlockId,
    ) -> bool {
        let is_only_way_in = |other| {
            other == source || !self.cfg.is_reachable(other) || self.dominates(target, other)
        };
        self.dominates(target, block)
            && !self.dominates(target, source)
            && self.cfg.predecessors(target).all(is_only_way_in)
            && function.successors(source).iter().filter(|successor| **successor == target).count()
                == 1
    }

    /// Whether `value` may be used just before `place`. Within one block this walks the block.
    pub fn is_available_at(&self, function: &Function, value: Value, place: InstId) -> bool {
        let Some(definition) = value.as_instruction() else { return true };
        let (home, block) = (function.block_of(definition), function.block_of(place));
        match function[definition].successors() {
            [normal, ..] if function[definition].opcode.is_call() => {
                self.edge_dominates(function, home, *normal, block)
            }
            _ if home == block => function.following(definition).any(|id| id == place),
            _ => self.dominates(home, block),
        }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        Some(self.cfg.block(self.tree.parent(self.cfg.try_number(block)?)?))
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(
        &self,
        block: BlockId,
    ) -> impl ExactSizeIterator<Item = BlockId> + DoubleEndedIterator + '_ {
        self.cfg.blocks_of(self.tree.children(self.cfg.number(block)))
    }

    /// The depth in the tree: zero for the entry and for unreachable blocks.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.tree.depth(self.cfg.number(block))
    }

    /// The reachable blocks, each directly before all that it dominates.
    pub fn preorder(&self) -> impl ExactSizeIterator<Item = BlockId> + DoubleEndedIterator + '_ {
        self.cfg.blocks_of(self.tree.preorder())
    }

    /// The nearest block that dominates both, unless one is unreachable.
    pub fn common_dominator(&self, a: BlockId, b: BlockId) -> Option<BlockId> {
        Some(
            self.cfg.block(
                self.tree.common_ancestor(self.cfg.try_number(a)?, self.cfg.try_number(b)?)?,
            ),
        )
    }

    /// For any block, the index of the nearest of `blocks` that dominates it; of equals, the last.
    pub(crate) fn nearest_of(
        &self,
        blocks: &[BlockId],
    ) -> impl Fn(BlockId) -> Option<usize> + use<'_> {
        let number = |block: BlockId| {
            self.cfg.try_number(block).filter(|node| self.tree.is_reachable(*node))
        };
        let mut subtrees: Vec<_> = (blocks.iter().enumerate())
            .filter_map(|(index, block)| Some((self.tree.subtree(number(*block)?), index)))
            .collect();
        subtrees.order_by(|(range, _)| range.start);
        // The answer from each place in preorder up to the next.
        let (mut steps, mut open) = (vec![(0, None)], Vec::<(u32, usize)>::new());
        for (range, index) in subtrees.into_iter().chain([(u32::MAX..u32::MAX, 0)]) {
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= range.start) {
                steps.push((end, open.last().map(|(_, outer)| *outer)));
            }
            steps.push((range.start, Some(index)));
            open.push((range.end, index));
        }
        move |block| {
            let place = self.tree.subtree(number(block)?).start;
            steps[steps.partition_point(|(start, _)| *start <= place) - 1].1
        }
    }

    /// A reusable calculator of iterated dominance frontiers.
    pub(crate) fn meeting_points(
        &self,
    ) -> impl FnMut(&[BlockId], &dyn Fn(BlockId) -> bool) -> Vec<BlockId> + '_ {
        let mut scratch = IteratedFrontier::new(&self.cfg.graph, &self.tree);
        move |defining, keep| {
            let reachable = defining.iter().filter(|block| self.cfg.is_reachable(**block));
            let numbers: Vec<u32> = reachable.map(|block| self.cfg.number(*block)).collect();
            let found =
                scratch.iterated_frontier(&self.tree, &numbers, |node| keep(self.cfg.block(node)));
            self.cfg.blocks_of(&found).collect()
        }
    }
}
