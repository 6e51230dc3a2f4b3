//! Dominator trees, by Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators").

use super::{Graph, Lists, NONE, Visit, depth_first};

/// A node that the root does not reach is outside the tree: it has no parent, dominates nothing
/// and is dominated by nothing, not even itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DominatorTree {
    places: Vec<Place>,
    children: Lists,
    preorder: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    parent: u32,
    /// An ancestor at a skew-binary distance, which makes a climb logarithmic.
    jump: u32,
    depth: u32,
    /// The subtree is `preorder[start..start + size]`.
    start: u32,
    size: u32,
}

impl DominatorTree {
    pub(crate) fn new(graph: &Graph, root: u32) -> Self {
        let search = Search::new(graph, root);
        let semidominators = search.semidominators(graph);
        let outside = Place { parent: NONE, jump: NONE, depth: 0, start: NONE, size: 0 };
        let mut places = vec![outside; graph.len()];
        places[root as usize] = Place { jump: root, start: 0, size: 1, ..outside };
        for (number, &node) in search.nodes.iter().enumerate().skip(1) {
            let parent = climb(&places, search.nodes[search.parents[number] as usize], |above| {
                search.numbers[above as usize] <= semidominators[number]
            });
            places[node as usize] = place_below(&places, parent);
        }

        let below_root = &search.nodes[1..];
        for &node in below_root.iter().rev() {
            let Place { parent, size, .. } = places[node as usize];
            places[parent as usize].size += size;
        }
        let pairs = below_root.iter().map(|&node| (places[node as usize].parent, node));
        let children = Lists::new(graph.len(), pairs);
        let mut preorder = vec![root; search.nodes.len()];
        for &node in &search.nodes {
            let mut next = places[node as usize].start + 1;
            for &child in children.get(node) {
                preorder[next as usize] = child;
                places[child as usize].start = next;
                next += places[child as usize].size;
            }
        }
        DominatorTree { places, children, preorder }
    }

    /// The post-dominator tree, rooted at the virtual exit of [`Graph::reversed_with_exit`].
    pub(crate) fn post(graph: &Graph) -> Self {
        Self::new(&graph.reversed_with_exit(), graph.len() as u32)
    }

    /// The immediate dominator.
    pub(crate) fn parent(&self, node: u32) -> Option<u32> {
        Some(self.places[node as usize].parent).filter(|&parent| parent != NONE)
    }

    /// In the order that a depth-first search of the graph finds them.
    pub(crate) fn children(&self, node: u32) -> &[u32] {
        self.children.get(node)
    }

    /// A reachable node dominates itself.
    pub(crate) fn dominates(&self, above: u32, below: u32) -> bool {
        let Place { start, size, .. } = self.places[above as usize];
        self.places[below as usize].start.wrapping_sub(start) < size
    }

    pub(crate) fn is_reachable(&self, node: u32) -> bool {
        self.places[node as usize].size > 0
    }

    /// Zero for the root and for unreachable nodes.
    pub(crate) fn depth(&self, node: u32) -> u32 {
        self.places[node as usize].depth
    }

    /// The reachable nodes, each directly followed by those it dominates.
    pub(crate) fn preorder(&self) -> &[u32] {
        &self.preorder
    }

    /// Where in [`Self::preorder`] the subtree of a reachable node lies.
    pub(crate) fn subtree(&self, node: u32) -> std::ops::Range<u32> {
        let Place { start, size, .. } = self.places[node as usize];
        start..start + size
    }

    /// The deepest node that dominates both, unless one of them is unreachable.
    pub(crate) fn common_ancestor(&self, a: u32, b: u32) -> Option<u32> {
        (self.is_reachable(a) && self.is_reachable(b))
            .then(|| climb(&self.places, a, |above| self.dominates(above, b)))
    }
}

/// The deepest ancestor that is `high_enough`, which must hold from there up to the root.
fn climb(places: &[Place], mut node: u32, high_enough: impl Fn(u32) -> bool) -> u32 {
    while !high_enough(node) {
        let Place { parent, jump, .. } = places[node as usize];
        node = if high_enough(jump) { parent } else { jump };
    }
    node
}

fn place_below(places: &[Place], parent: u32) -> Place {
    let first = places[parent as usize];
    let second = places[first.jump as usize];
    let third = places[second.jump as usize];
    let even = first.depth - second.depth == second.depth - third.depth;
    let jump = if even { second.jump } else { parent };
    Place { parent, jump, depth: first.depth + 1, start: NONE, size: 1 }
}

/// A depth-first spanning tree. `nodes` and `parents` are indexed by preorder number.
struct Search {
    nodes: Vec<u32>,
    parents: Vec<u32>,
    numbers: Vec<u32>,
}

impl Search {
    fn new(graph: &Graph, root: u32) -> Self {
        let [mut nodes, mut parents] = [(); 2].map(|()| Vec::with_capacity(graph.len()));
        let mut numbers = vec![NONE; graph.len()];
        depth_first(graph, [root], |visit| {
            if let Visit::Enter { node, parent } = visit {
                numbers[node as usize] = nodes.len() as u32;
                nodes.push(node);
                parents.push(parent.map_or(0, |parent| numbers[parent as usize]));
            }
        });
        Search { nodes, parents, numbers }
    }

    fn semidominators(&self, graph: &Graph) -> Vec<u32> {
        let count = self.nodes.len() as u32;
        let mut semidominators: Vec<u32> = (0..count).collect();
        // The least semidominator on the compressed path from a node up to its ancestor.
        let mut least = semidominators.clone();
        let mut ancestors = self.parents.clone();
        let mut path = Vec::new();
        for number in (1..count).rev() {
            let mut best = self.parents[number as usize];
            for &predecessor in graph.predecessors(self.nodes[number as usize]) {
                let start = self.numbers[predecessor as usize];
                if start == NONE {
                    continue;
                }
                let mut top = start as usize;
                while ancestors[top] > number {
                    path.push(top);
                    top = ancestors[top] as usize;
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[top]);
                    ancestors[below] = ancestors[top];
                    top = below;
                }
                best = best.min(least[start as usize]);
            }
            semidominators[number as usize] = best;
            least[number as usize] = best;
        }
        semidominators
    }
}
