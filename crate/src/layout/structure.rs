//! The tree of single-entry regions, and what must lie above what.
//!
//! Both come from one acyclic graph. It drops back edges, leads every entry of a loop to its
//! header, and gives each loop an *end* node, which follows all its blocks and from which all its
//! exits leave.

use super::{Edge, Node};
use crate::graph::{DominatorTree, Graph, Lists, LoopForest, LoopId, reverse_postorder};
use crate::sorting::Order;

/// With more successors than this, a node's edges leave as one line and are labelled on arrival.
/// A conditional branch whose targets both changed has four.
const MAX_BRANCHES: usize = 4;
/// With more returns than this, all but the last are early exits and stay near their branch.
const MAX_RETURNS: usize = 4;

/// Nodes are numbered: blocks, then the ends of loops, then a root above everything.
pub(super) struct Structure {
    pub(super) block_count: u32,
    pub(super) root: u32,
    pub(super) acyclic: Graph,
    pub(super) dominators: DominatorTree,
    /// Each node before those that must lie below it.
    pub(super) order: Vec<u32>,
    /// The longest path from the root. Regions of equal rank can stand side by side.
    pub(super) ranks: Vec<u32>,
    /// The regions directly inside each region, by rank. A header also has its loop's end and
    /// exits.
    pub(super) children: Lists,
    /// For each node, the edges that can be routed once it is placed.
    pub(super) arrivals: Lists,
    pub(super) departures: Lists,
    pub(super) kinds: Vec<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Bundled by target.
    Forward,
    /// One of many from its source, and bundled by that.
    Fan,
    Back,
}

/// The rank of the returns that go below everything else.
pub(super) const BOTTOM: u32 = u32::MAX;

impl Structure {
    pub(super) fn new(nodes: &[Node], edges: &[Edge]) -> Self {
        let graph = Graph::new(nodes.len(), edges.iter().map(|edge| (edge.from, edge.to)));
        let sources =
            graph.nodes().filter(|&node| node == 0 || graph.predecessors(node).is_empty());
        let forest = LoopForest::of_cycles(&graph, sources.chain(graph.nodes()));
        let block_count = nodes.len() as u32;
        let end = |id: LoopId| block_count + id.0;
        let root = block_count + forest.len() as u32;
        let count = root as usize + 1;

        let mut branches = vec![0; nodes.len()];
        for edge in edges.iter() {
            branches[edge.from as usize] += usize::from(!edge.is_aside);
        }
        let (mut constraints, mut sites, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        for &Edge { from, to, .. } in edges {
            let headed = forest.innermost(to).filter(|&id| forest.header(id) == to);
            if let Some(id) = headed.filter(|&id| forest.contains(id, from)) {
                sites.push(end(id));
                kinds.push(Kind::Back);
                continue;
            }
            let site = outermost_without(&forest, to, from).map_or(to, |id| forest.header(id));
            constraints.push((outermost_without(&forest, from, to).map_or(from, end), site));
            sites.push(site);
            let is_fan = branches[from as usize] > MAX_BRANCHES;
            kinds.push(if is_fan { Kind::Fan } else { Kind::Forward });
        }
        constraints.extend(graph.nodes().filter_map(|n| Some((n, end(forest.innermost(n)?)))));
        constraints
            .extend(forest.loops().filter_map(|id| Some((end(id), end(forest.parent(id)?)))));
        let mut is_source = vec![true; count];
        for &(_, to) in &constraints {
            is_source[to as usize] = false;
        }
        constraints.extend(graph.nodes().filter(|&n| is_source[n as usize]).map(|n| (root, n)));

        let acyclic = Graph::new(count, constraints);
        let dominators = DominatorTree::new(&acyclic, root);
        let order = reverse_postorder(&acyclic, root);
        let mut ranks = vec![0; count];
        for &node in &order {
            let above = acyclic.predecessors(node).iter().map(|&above| ranks[above as usize] + 1);
            ranks[node as usize] = above.max().unwrap_or(0);
        }
        for node in bottom_returns(nodes, &graph) {
            ranks[node as usize] = BOTTOM;
        }

        let mut by_rank: Vec<u32> = (0..root).collect();
        by_rank.order_by(|&node| ranks[node as usize]);
        let region = |node: u32| match dominators.parent(node) {
            Some(parent) if parent != root && ranks[node as usize] != BOTTOM => {
                parent.checked_sub(block_count).map_or(parent, |id| forest.header(LoopId(id)))
            }
            _ => root,
        };
        Structure {
            children: Lists::new(count, by_rank.iter().map(|&node| (region(node), node))),
            arrivals: Lists::new(count, sites.iter().copied().zip(0..)),
            departures: Lists::new(nodes.len(), edges.iter().map(|edge| edge.from).zip(0..)),
            block_count,
            root,
            acyclic,
            dominators,
            order,
            ranks,
            kinds,
        }
    }

    pub(super) fn is_loop_end(&self, node: u32) -> bool {
        (self.block_count..self.root).contains(&node)
    }

    /// Edges with equal keys share their lane, if they are routed together.
    pub(super) fn bundle_key(&self, edges: &[Edge], index: u32) -> (Kind, u32, u8) {
        let (edge, kind) = (edges[index as usize], self.kinds[index as usize]);
        (kind, if kind == Kind::Fan { edge.from } else { edge.to }, edge.class)
    }
}

/// The outermost loop that holds `inside` but not `outside`.
fn outermost_without(forest: &LoopForest, inside: u32, outside: u32) -> Option<LoopId> {
    forest.outermost_without(forest.innermost(inside)?, outside)
}

fn bottom_returns(nodes: &[Node], graph: &Graph) -> Vec<u32> {
    let is_return = |&node: &u32| {
        nodes[node as usize].is_return
            && graph.successors(node).is_empty()
            && !graph.predecessors(node).is_empty()
    };
    let mut returns: Vec<u32> = graph.nodes().filter(is_return).collect();
    if returns.len() > MAX_RETURNS {
        returns.drain(..returns.len() - 1);
    }
    returns.extend(
        graph
            .nodes()
            .filter(|&node| nodes[node as usize].is_output && graph.successors(node).is_empty()),
    );
    returns
}
