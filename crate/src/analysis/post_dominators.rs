//! Which blocks lie on every path from a block to an exit.

use std::rc::Rc;

use super::{Analyses, Analysis, Cfg, Subject};
use crate::graph::{self, DominatorTree};
use crate::ir::{BlockId, Changes};

/// All exits lead to one virtual block, and so does one block of each loop that never ends.
#[derive(Debug, PartialEq)]
pub struct PostDominators {
    cfg: Rc<Cfg>,
    tree: DominatorTree,
}

impl Analysis for PostDominators {
    const NAME: &'static str = "post-dominators";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, analyses: &mut Analyses) -> PostDominators {
        let cfg: Rc<Cfg> = analyses.get(subject);
        PostDominators { tree: DominatorTree::post(&cfg.graph), cfg }
    }
}

impl PostDominators {
    /// Whether `below` lies on every path from `above` to an exit.
    pub fn post_dominates(&self, below: BlockId, above: BlockId) -> bool {
        self.tree.dominates(self.cfg.number(below), self.cfg.number(above))
    }

    /// The immediate post-dominator, unless that is the virtual exit.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        let parent = self.tree.parent(self.cfg.number(block))?;
        ((parent as usize) < self.cfg.graph.len()).then(|| self.cfg.block(parent))
    }

    /// For each block, those whose branch decides whether it runs.
    pub fn control_dependences(&self) -> slotmap::SecondaryMap<BlockId, Vec<BlockId>> {
        let frontiers =
            graph::dominance_frontiers(&self.cfg.graph.reversed_with_exit(), &self.tree);
        let of = |node: u32| {
            (self.cfg.block(node), self.cfg.blocks_of(&frontiers[node as usize]).collect())
        };
        self.cfg.graph.nodes().map(of).collect()
    }
}
