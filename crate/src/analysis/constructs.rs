//! The constructs of SPIR-V's structured control flow, and which of them each block lies in.

use std::iter::successors;

use slotmap::SecondaryMap;

use crate::graph::{self, DominatorTree, Graph};
use crate::ir::{BlockId, Function, Merge, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Construct {
    pub header: BlockId,
    pub kind: ConstructKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstructKind {
    Selection,
    Switch,
    Loop,
    /// From a loop's continue target to its back edge. It lies in that loop.
    Continue,
}

/// Dominance here is structural: a header also has edges to its merge block and its continue
/// target.
pub(crate) struct Constructs {
    blocks: Vec<BlockId>,
    numbers: SecondaryMap<BlockId, u32>,
    tree: DominatorTree,
    order: Vec<BlockId>,
    around: SecondaryMap<BlockId, Option<Construct>>,
    headed: SecondaryMap<BlockId, Construct>,
    headers: SecondaryMap<BlockId, BlockId>,
}

impl Constructs {
    /// Accepts any function with a body, structured or not.
    pub(crate) fn new(function: &Function) -> Constructs {
        let blocks: Vec<BlockId> = function.blocks().collect();
        let numbers: SecondaryMap<BlockId, u32> = blocks.iter().copied().zip(0..).collect();
        let edges = blocks.iter().flat_map(|block| {
            let declared = function[*block].merge.iter().flat_map(Merge::targets);
            declared
                .chain(function.successors(*block).iter().copied())
                .map(|to| (numbers[*block], numbers[to]))
        });
        let graph = Graph::new(blocks.len(), edges);
        let tree = DominatorTree::new(&graph, 0);
        let order: Vec<BlockId> = graph::reverse_postorder(&graph, 0)
            .into_iter()
            .map(|node| blocks[node as usize])
            .collect();
        let (around, headed, headers) = Default::default();
        let mut constructs =
            Constructs { blocks, numbers, tree, order: order.clone(), around, headed, headers };
        for block in order {
            constructs.place(function, block);
        }
        constructs
    }

    fn place(&mut self, function: &Function, block: BlockId) {
        let around = match self.header_of(block) {
            Some(header)
                if function[header].merge.as_ref().is_some_and(|merge| merge.block == block) =>
            {
                self.around(header)
            }
            Some(header) => Some(Construct { header, kind: ConstructKind::Continue }),
            None => self.dominator(block).and_then(|above| self.inside(above)),
        };
        self.around.insert(block, around);
        let Some(merge) = &function[block].merge else { return };
        let kind = match function.last(block).map(|last| function[last].opcode) {
            _ if merge.continue_target == Some(block) => ConstructKind::Continue,
            _ if merge.is_loop() => ConstructKind::Loop,
            Some(Opcode::Switch) => ConstructKind::Switch,
            _ => ConstructKind::Selection,
        };
        self.headed.insert(block, Construct { header: block, kind });
        for target in merge.targets() {
            if !self.around.contains_key(target) && !self.headers.contains_key(target) {
                self.headers.insert(target, block);
            }
        }
    }

    /// The blocks that the entry leads to, each after those that dominate it, and a construct's
    /// blocks before its merge block.
    pub(crate) fn order(&self) -> &[BlockId] {
        &self.order
    }

    pub(crate) fn contains(&self, block: BlockId) -> bool {
        self.around.contains_key(block)
    }

    /// The header whose merge block or continue target this is.
    pub(crate) fn header_of(&self, block: BlockId) -> Option<BlockId> {
        self.headers.get(block).copied()
    }

    /// The innermost construct of the block, apart from any that it starts.
    pub(crate) fn around(&self, block: BlockId) -> Option<Construct> {
        self.around.get(block).copied().flatten()
    }

    /// The innermost construct of the block's terminator.
    pub(crate) fn inside(&self, block: BlockId) -> Option<Construct> {
        self.headed.get(block).copied().or_else(|| self.around(block))
    }

    /// `first` and those around it, outwards. A loop is left out after its continue construct.
    pub(crate) fn outwards(
        &self,
        first: Option<Construct>,
    ) -> impl Iterator<Item = Construct> + '_ {
        successors(first, |construct| self.around(construct.header))
    }

    pub(crate) fn is_in_continue(&self, block: BlockId) -> bool {
        self.outwards(self.inside(block)).any(|construct| construct.kind == ConstructKind::Continue)
    }

    pub(crate) fn dominator(&self, block: BlockId) -> Option<BlockId> {
        Some(self.blocks[self.tree.parent(*self.numbers.get(block)?)? as usize])
    }

    pub(crate) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.contains(above)
            && self.contains(below)
            && self.tree.dominates(self.numbers[above], self.numbers[below])
    }
}

impl ConstructKind {
    pub(crate) fn is_loop(self) -> bool {
        matches!(self, ConstructKind::Loop | ConstructKind::Continue)
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            ConstructKind::Selection => "selection",
            ConstructKind::Switch => "switch",
            ConstructKind::Loop => "loop",
            ConstructKind::Continue => "continue construct",
        }
    }
}
