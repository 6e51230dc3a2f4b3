//! Dominance frontiers: where a block's dominance ends.

use std::rc::Rc;

use super::{Analyses, Analysis, Cfg, Dominators, Subject};
use crate::graph;
use crate::ir::{BlockId, Changes};

/// The dominance frontier of every block.
#[derive(Debug, PartialEq)]
pub struct Frontiers {
    cfg: Rc<Cfg>,
    frontiers: Vec<Vec<u32>>,
}

impl Analysis for Frontiers {
    const NAME: &'static str = "dominance-frontiers";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, analyses: &mut Analyses) -> Frontiers {
        let dominators: Rc<Dominators> = analyses.get(subject);
        let cfg = dominators.cfg().clone();
        Frontiers { frontiers: graph::dominance_frontiers(&cfg.graph, &dominators.tree), cfg }
    }
}

impl Frontiers {
    /// The dominance frontier of a block.
    pub fn of(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        self.cfg.blocks_of(&self.frontiers[self.cfg.number(block) as usize])
    }
}
