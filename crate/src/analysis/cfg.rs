//! The control-flow graph, with blocks numbered in layout order.

use slotmap::SecondaryMap;

use super::{Analyses, Analysis, Subject};
use crate::graph::{self, Graph};
use crate::ir::{BlockId, Changes, Function};

/// Two blocks have at most one edge between them.
#[derive(Debug, PartialEq)]
pub struct Cfg {
    blocks: Vec<BlockId>,
    numbers: SecondaryMap<BlockId, u32>,
    pub(crate) graph: Graph,
    order: Vec<BlockId>,
    /// By block number; `u32::MAX` where the entry does not lead.
    ranks: Vec<u32>,
}

impl Analysis for Cfg {
    const NAME: &'static str = "cfg";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, _: &mut Analyses) -> Cfg {
        Cfg::new(subject.function())
    }
}

impl Cfg {
    /// # Panics
    /// If the function has no body.
    pub fn new(function: &Function) -> Cfg {
        let count = function.block_count();
        let (mut blocks, mut numbers) = (Vec::with_capacity(count), function.block_table());
        for block in function.blocks() {
            numbers.insert(block, blocks.len() as u32);
            blocks.push(block);
        }
        let (mut edges, mut latest_source) = (Vec::with_capacity(2 * count), vec![u32::MAX; count]);
        for (block, source) in blocks.iter().zip(0..) {
            for target in function.successors(*block).iter().map(|target| numbers[*target]) {
                if std::mem::replace(&mut latest_source[target as usize], source) != source {
                    edges.push((source, target));
                }
            }
        }
        let graph = Graph::new(blocks.len(), edges);
        let (mut order, mut ranks) = (Vec::with_capacity(count), vec![u32::MAX; blocks.len()]);
        for (node, rank) in graph::reverse_postorder(&graph, 0).into_iter().zip(0..) {
            ranks[node as usize] = rank;
            order.push(blocks[node as usize]);
        }
        Cfg { blocks, numbers, graph, order, ranks }
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    /// The block's place in reverse postorder. `None` if it is unreachable or newer than this
    /// graph.
    pub fn rank(&self, block: BlockId) -> Option<u32> {
        Some(self.ranks[self.try_number(block)? as usize]).filter(|rank| *rank != u32::MAX)
    }

    /// Whether a path from the entry leads to the block.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }

    /// The blocks that no path from the entry leads to.
    pub fn unreachable_blocks(&self) -> impl Iterator<Item = BlockId> + '_ {
        self.blocks.iter().copied().filter(|block| !self.is_reachable(*block))
    }

    /// The distinct successors of a block.
    pub fn successors(&self, block: BlockId) -> impl ExactSizeIterator<Item = BlockId> + '_ {
        self.blocks_of(self.graph.successors(self.number(block)))
    }

    /// The distinct predecessors of a block.
    pub fn predecessors(&self, block: BlockId) -> impl ExactSizeIterator<Item = BlockId> + '_ {
        self.blocks_of(self.graph.predecessors(self.number(block)))
    }

    pub(crate) fn number(&self, block: BlockId) -> u32 {
        self.numbers[block]
    }

    pub(crate) fn try_number(&self, block: BlockId) -> Option<u32> {
        self.numbers.get(block).copied()
    }

    pub(crate) fn block(&self, number: u32) -> BlockId {
        self.blocks[number as usize]
    }

    pub(crate) fn blocks_of<'a>(
        &'a self,
        numbers: &'a [u32],
    ) -> impl ExactSizeIterator<Item = BlockId> + DoubleEndedIterator + 'a {
        numbers.iter().map(|number| self.block(*number))
    }
}
