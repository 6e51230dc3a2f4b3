//! Orders, dominators, loops and components on plain index graphs.
//!
//! Nothing here knows an IR or recurses, since the stack in a browser is small.

mod components;
mod dominators;
mod frontiers;
mod loops;
#[cfg(test)]
pub(crate) mod random;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use components::strongly_connected_components;
pub(crate) use dominators::DominatorTree;
pub(crate) use frontiers::{IteratedFrontier, dominance_frontiers};
pub(crate) use loops::{LoopForest, LoopId, NaturalLoops};
pub(crate) use search::{Visit, depth_first, reverse_postorder};

/// Stands for "no node" in dense tables.
const NONE: u32 = u32::MAX;

/// A directed graph on the nodes `0..len`. Parallel edges and self loops are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Graph {
    successors: Lists,
    predecessors: Lists,
}

impl Graph {
    /// Successors and predecessors keep the order of `edges`.
    pub(crate) fn new(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let edges: Vec<_> = edges.into_iter().collect();
        Graph {
            successors: Lists::new(node_count, edges.iter().copied()),
            predecessors: Lists::new(node_count, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.successors.len()
    }

    pub(crate) fn nodes(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        self.nodes().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    pub(crate) fn successors(&self, node: u32) -> &[u32] {
        self.successors.get(node)
    }

    pub(crate) fn predecessors(&self, node: u32) -> &[u32] {
        self.predecessors.get(node)
    }

    #[cfg(test)]
    pub(crate) fn reversed(&self) -> Graph {
        Graph { successors: self.predecessors.clone(), predecessors: self.successors.clone() }
    }

    /// The graph that post-dominance is defined on: reversed, with a virtual exit numbered `len()`.
    /// That is joined to each real exit, and to the last node of each cycle that nothing leaves.
    pub(crate) fn reversed_with_exit(&self) -> Graph {
        let exit = self.len() as u32;
        let mut edges: Vec<_> = self.edges().map(|(from, to)| (to, from)).collect();
        let mut component_of = vec![usize::MAX; self.len()];
        for (index, component) in strongly_connected_components(self).iter().enumerate() {
            for &node in component {
                component_of[node as usize] = index;
            }
            let mut targets = component.iter().flat_map(|&node| self.successors(node));
            if targets.all(|&target| component_of[target as usize] == index) {
                edges.extend(component.iter().max().map(|&last| (exit, last)));
            }
        }
        Graph::new(self.len() + 1, edges)
    }
}

/// One list of numbers for each key in `0..len`, all in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// Groups `(key, item)` pairs by key, keeping their order.
    pub(crate) fn new(len: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; len + 2];
        for (key, _) in pairs.clone() {
            starts[key as usize + 2] += 1;
        }
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items = vec![0; starts[len + 1] as usize];
        for (key, item) in pairs {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Lists { starts, items }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn get(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}
