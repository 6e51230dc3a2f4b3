//! What can be said of each block of one version, to draw over its picture.

use crate::graph::{self, DominatorTree, Graph, NaturalLoops};
use crate::listing::{EdgeKind, LineKind, Listing, Meaning, Naming};

/// Blocks and values are indices into the listing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BlockFacts {
    pub dominator: Option<usize>,
    pub post_dominator: Option<usize>,
    pub frontier: Vec<usize>,
    /// The headers of the loops around the block, innermost first.
    pub loops: Vec<usize>,
}

/// The values that are live at the borders of each block.
pub(crate) struct LiveValues {
    pub live_in: Vec<Vec<usize>>,
    pub live_out: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
enum Border {
    In(usize),
    Out(usize),
}

pub(crate) fn block_facts(listing: &Listing) -> Vec<BlockFacts> {
    let graph = listing.graph();
    if graph.len() == 0 {
        return Vec::new();
    }
    let dominators = DominatorTree::new(&graph, 0);
    // No edge leads out of an operation's region, and its end is not the function's.
    let post_dominators = DominatorTree::post(&listing.graph_of(&[EdgeKind::Flow]));
    let frontiers = graph::dominance_frontiers(&graph, &dominators);
    let loops = NaturalLoops::new(&graph, &dominators);
    let facts = |block: u32| {
        let around = std::iter::successors(loops.innermost(block), |inner| loops.parent(*inner));
        let post_dominator = post_dominators.parent(block).map(|parent| parent as usize);
        BlockFacts {
            dominator: dominators.parent(block).map(|parent| parent as usize),
            // The root of that tree is no block.
            post_dominator: post_dominator.filter(|parent| *parent < graph.len()),
            frontier: frontiers[block as usize].iter().map(|block| *block as usize).collect(),
            loops: around.map(|id| loops.header(id) as usize).collect(),
        }
    };
    graph.nodes().map(facts).collect()
}

/// Walks up from each use. Physical registers are left out, since a listing does not tell which
/// overlap. The result can be as large as blocks times values, so only the blocks that `is_wanted`
/// picks get theirs.
pub(crate) fn live_values(listing: &Listing, is_wanted: impl Fn(usize) -> bool) -> LiveValues {
    let (graph, count) = (listing.graph(), listing.blocks.len());
    let mut live =
        LiveValues { live_in: vec![Vec::new(); count], live_out: vec![Vec::new(); count] };
    // For each block, the last value that was found to be live into it, out of it, or defined in it.
    let [mut last_in, mut last_out, mut last_defined] = [(); 3].map(|()| vec![usize::MAX; count]);
    for (value, (mut pending, homes)) in mentions(listing).into_iter().enumerate() {
        if listing.values[value].naming == Naming::Fixed {
            continue;
        }
        for home in homes {
            last_defined[home] = value;
        }
        while let Some(border) = pending.pop() {
            match border {
                Border::Out(block) if last_out[block] != value => {
                    last_out[block] = value;
                    live.live_out[block].extend(is_wanted(block).then_some(value));
                    pending.extend((last_defined[block] != value).then_some(Border::In(block)));
                }
                Border::In(block) if last_in[block] != value => {
                    last_in[block] = value;
                    live.live_in[block].extend(is_wanted(block).then_some(value));
                    pending.extend(predecessors(&graph, block).map(Border::Out));
                }
                _ => {}
            }
        }
    }
    live
}

/// For each value, the borders that its uses reach back to, and the blocks that define it.
fn mentions(listing: &Listing) -> Vec<(Vec<Border>, Vec<usize>)> {
    let mut mentions = vec![(Vec::new(), Vec::new()); listing.values.len()];
    for (index, block) in listing.blocks.iter().enumerate() {
        for line in &listing.lines[block.lines.clone()] {
            let mut incoming = None;
            for token in &line.text.tokens {
                match (&token.meaning, line.kind) {
                    (_, LineKind::Debug) => {}
                    (Meaning::Uses(value), LineKind::Phi) => incoming = Some(*value),
                    (Meaning::Block(source), LineKind::Phi) => {
                        if let Some(value) = incoming.take() {
                            mentions[value].0.push(Border::Out(*source));
                        }
                    }
                    (Meaning::Uses(value), _) if mentions[*value].1.last() != Some(&index) => {
                        mentions[*value].0.push(Border::In(index));
                    }
                    _ => {}
                }
            }
            for value in line.text.defined() {
                mentions[value].1.push(index);
            }
        }
    }
    mentions
}

fn predecessors(graph: &Graph, block: usize) -> impl Iterator<Item = usize> {
    graph.predecessors(block as u32).iter().map(|block| *block as usize)
}
