//! A diff without its lines: what a map says of each block, and the loops that it shows.

use crate::diff::{Anchor, BlockDiff, ConstructDiff, EdgeKind, Form, GraphDiff, Status, Tally};
use crate::diff::{Line, TokenKind};
use crate::graph::{Graph, LoopForest};
use crate::sorting::Order;

/// No card has room for more.
const MOST_CALLS: usize = 12;
/// Loops inside this many others are not told from them, which keeps the time linear.
const MOST_DEPTH: u32 = 8;

pub(crate) struct Outline {
    /// Its blocks have no lines, and its constructs are the open loops.
    pub diff: GraphDiff,
    pub summaries: Vec<Summary>,
    /// For each block and edge of the diff that it was made from, its index here.
    pub blocks: Vec<usize>,
    pub edges: Vec<Option<usize>>,
}

/// What is left to say of a block, or of all that a fold stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    pub tally: Tally,
    /// Each callee once, with whether it is called before and after.
    pub calls: Vec<(String, [bool; 2])>,
    /// How many blocks of the function it stands for.
    pub size: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Block,
    LoopHeader,
    FoldedLoop,
}

impl Outline {
    /// `shown` is `whole` with or without folds, and has its blocks at `homes`. Each loop whose
    /// header is in `folded_loops` becomes one block.
    pub fn new(
        whole: &GraphDiff,
        shown: &GraphDiff,
        homes: &[usize],
        folded_loops: &[Anchor],
    ) -> Outline {
        let mut roles = vec![Role::Block; shown.blocks.len()];
        let mut heads: Vec<usize> = (0..shown.blocks.len()).collect();
        let mut constructs = Vec::new();
        for found in loops(shown) {
            let header = found.header;
            if heads[header] != header || roles[header] != Role::Block {
                continue;
            }
            if folded_loops.contains(&shown.blocks[header].anchor) {
                roles[header] = Role::FoldedLoop;
                for block in found.blocks {
                    heads[block] = header;
                }
            } else {
                roles[header] = Role::LoopHeader;
                constructs.push(found);
            }
        }

        let (mut blocks, mut summaries) = (Vec::new(), Vec::new());
        let mut indices = vec![0; heads.len()];
        for (index, block) in shown.blocks.iter().enumerate() {
            if heads[index] == index {
                indices[index] = blocks.len();
                blocks.push(block.with_lines(Vec::new()));
                summaries.push(Summary { role: roles[index], ..Summary::default() });
            }
        }
        let cards: Vec<usize> = heads.iter().map(|head| indices[*head]).collect();
        for (block, home) in whole.blocks.iter().zip(homes) {
            let (card, summary) = (&mut blocks[cards[*home]], &mut summaries[cards[*home]]);
            summary.add(block, whole.form);
            if summary.role == Role::FoldedLoop {
                card.status =
                    if card.status == block.status { card.status } else { Status::Changed };
                card.faults.extend_from_slice(&block.faults);
            }
        }
        for block in &mut blocks {
            block.merged_into = block.merged_into.map(|target| cards[target]);
        }
        for construct in &mut constructs {
            construct.header = cards[construct.header];
            construct.blocks.retain(|block| heads[*block] == *block);
            for block in &mut construct.blocks {
                *block = cards[*block];
            }
        }
        let is_folded = |block: usize| roles[heads[block]] == Role::FoldedLoop;
        let (edges, edge_homes) = shown.folded_edges(&cards, &is_folded);
        for (edge, home) in shown.edges.iter().zip(&edge_homes) {
            let card = &mut blocks[cards[edge.from]];
            // A change to an edge that the card hides is a change to the card.
            if home.is_none() && edge.status != Status::Same && card.status == Status::Same {
                card.status = Status::Changed;
            }
        }
        let diff = shown.with_graph(blocks, edges, constructs);
        Outline { diff, summaries, blocks: cards, edges: edge_homes }
    }
}

impl Summary {
    fn add(&mut self, block: &BlockDiff, form: Form) {
        self.size += 1;
        if form == Form::CallGraph {
            return;
        }
        for line in &block.lines {
            self.tally.count(line.status);
            for (side, text) in [&line.before, &line.after].into_iter().enumerate() {
                let Some(callee) = text.as_ref().and_then(callee) else { continue };
                let known = self.calls.iter().position(|(name, _)| name == callee);
                let index = known.unwrap_or(self.calls.len());
                if known.is_none() && index < MOST_CALLS {
                    self.calls.push((callee.into(), [false; 2]));
                }
                if let Some((_, sides)) = self.calls.get_mut(index) {
                    sides[side] = true;
                }
            }
        }
    }
}

fn callee(line: &Line) -> Option<&str> {
    let name = if line.is_call { line.first(TokenKind::Global) } else { None };
    Some(name?.trim_start_matches(['@', '$']))
}

/// The cycles of the control flow, each before those inside it. A cycle that only the edges of both
/// versions together make is no loop.
pub(super) fn loops(diff: &GraphDiff) -> Vec<ConstructDiff> {
    if diff.form != Form::ControlFlow {
        return Vec::new();
    }
    let [union, before, after] = [None, Some(Status::Added), Some(Status::Removed)].map(|absent| {
        let mut ends = Vec::new();
        for edge in &diff.edges {
            if edge.kind == EdgeKind::Flow && Some(edge.status) != absent {
                ends.push((edge.from as u32, edge.to as u32));
            }
        }
        let graph = Graph::new(diff.blocks.len(), ends);
        LoopForest::of_cycles(&graph, graph.nodes())
    });
    let mut loops = Vec::new();
    for id in union.loops().filter(|id| union.depth(*id) <= MOST_DEPTH) {
        let sides = [&before, &after].map(|side| {
            let heads_loop = |block: &u32| {
                side.innermost(*block).is_some_and(|inner| side.header(inner) == *block)
                    && union.innermost(*block) == Some(id)
            };
            union.blocks(id).iter().any(heads_loop)
        });
        if sides != [false; 2] {
            let mut blocks: Vec<usize> = union.blocks(id).iter().map(|at| *at as usize).collect();
            blocks.order();
            let (header, status) = (union.header(id) as usize, Status::of(sides, || true));
            loops.push(ConstructDiff { header, is_loop: true, status, blocks });
        }
    }
    loops
}
