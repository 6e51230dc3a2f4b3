//! Natural loops: cycles with one entry, the header. Irreducible cycles are not loops here.

use std::rc::Rc;

use super::{Analyses, Analysis, Cfg, Dominators, Subject};
use crate::graph::{LoopId, NaturalLoops};
use crate::ir::{BlockId, Changes};
use crate::sorting::Order;

/// Means something only to the [`Loops`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop(LoopId);

/// The natural loops of a function, and their nesting.
#[derive(Debug, PartialEq)]
pub struct Loops {
    cfg: Rc<Cfg>,
    forest: NaturalLoops,
    heights: Vec<u32>,
}

impl Analysis for Loops {
    const NAME: &'static str = "loops";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, analyses: &mut Analyses) -> Loops {
        Loops::new(&analyses.get::<Dominators>(subject))
    }
}

impl Loops {
    pub(crate) fn new(dominators: &Dominators) -> Loops {
        let cfg = dominators.cfg().clone();
        let forest = NaturalLoops::new(&cfg.graph, &dominators.tree);
        let mut heights = vec![1; forest.len()];
        for id in forest.loops().rev() {
            if let Some(LoopId(parent)) = forest.parent(id) {
                heights[parent as usize] = heights[parent as usize].max(heights[id.0 as usize] + 1);
            }
        }
        Loops { cfg, forest, heights }
    }

    /// Each loop before those inside it.
    pub fn outermost_first(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.forest.loops().map(Loop)
    }

    /// The block through which the loop is entered.
    pub fn header(&self, of: Loop) -> BlockId {
        self.cfg.block(self.forest.header(of.0))
    }

    /// The loop directly around this one.
    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.forest.parent(of.0).map(Loop)
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, of: Loop) -> u32 {
        self.forest.depth(of.0)
    }

    /// 1 for an innermost loop.
    pub(crate) fn height(&self, of: Loop) -> u32 {
        self.heights[of.0.0 as usize]
    }

    /// Whether passes leave the loop alone, since each level of a nest costs all its blocks.
    pub(crate) fn is_too_deep(&self, of: Loop) -> bool {
        self.height(of) > crate::limits::LOOP_LEVELS
    }

    /// With those of inner loops, in reverse postorder.
    pub fn blocks(&self, of: Loop) -> Vec<BlockId> {
        let mut blocks: Vec<BlockId> = self.cfg.blocks_of(self.forest.blocks(of.0)).collect();
        blocks.order_by(|block| self.cfg.rank(*block));
        blocks
    }

    /// The innermost loop that contains the block.
    pub fn innermost(&self, block: BlockId) -> Option<Loop> {
        self.forest.innermost(self.cfg.try_number(block)?).map(Loop)
    }

    /// False for a block that is newer than this result.
    pub fn contains(&self, of: Loop, block: BlockId) -> bool {
        self.cfg.try_number(block).is_some_and(|node| self.forest.contains(of.0, node))
    }

    /// The blocks with an edge back to the header.
    pub fn latches(&self, of: Loop) -> Vec<BlockId> {
        self.cfg.predecessors(self.header(of)).filter(|block| self.contains(of, *block)).collect()
    }

    /// The one block outside that leads to the header, if it leads nowhere else.
    pub fn preheader(&self, of: Loop) -> Option<BlockId> {
        let mut outside =
            self.cfg.predecessors(self.header(of)).filter(|block| !self.contains(of, *block));
        outside
            .next()
            .filter(|block| outside.next().is_none() && self.cfg.successors(*block).len() == 1)
    }

    /// The edges that leave the loop.
    pub fn exit_edges(&self, of: Loop) -> Vec<(BlockId, BlockId)> {
        let edges = self
            .blocks(of)
            .into_iter()
            .flat_map(|block| self.cfg.successors(block).map(move |target| (block, target)));
        edges.filter(|(_, target)| !self.contains(of, *target)).collect()
    }

    /// Where a block stood in the function when this result was computed.
    pub(crate) fn position(&self, block: BlockId) -> u32 {
        self.cfg.number(block)
    }

    /// The blocks outside that the loop leads to, each once.
    pub fn exit_blocks(&self, of: Loop) -> Vec<BlockId> {
        let mut exits: Vec<BlockId> =
            self.exit_edges(of).into_iter().map(|(_, target)| target).collect();
        exits.order_by(|block| self.cfg.number(*block));
        exits.dedup();
        exits
    }
}
