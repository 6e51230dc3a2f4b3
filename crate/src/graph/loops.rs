//! Loop nests: the natural loops that passes work on, and a forest that covers every cycle.

use std::ops::Deref;

use super::{DominatorTree, Graph, Lists, NONE, Visit, depth_first};

/// Loops are numbered from zero, each directly before the loops inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LoopId(pub(crate) u32);

/// Loops that are disjoint or nested, each with a header of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LoopForest {
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    /// Arranged so that each loop is one range, which starts with its header.
    blocks: Vec<u32>,
    positions: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Loop {
    parent: Option<LoopId>,
    /// A loop around it at a skew-binary distance, which makes a climb logarithmic.
    jump: LoopId,
    depth: u32,
    start: u32,
    end: u32,
}

/// The loops whose header dominates their body. Irreducible and unreachable cycles are not loops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NaturalLoops(LoopForest);

impl NaturalLoops {
    pub(crate) fn new(graph: &Graph, tree: &DominatorTree) -> Self {
        let mut nesting = Nesting::new(graph.len());
        let mut work = Vec::new();
        for &header in tree.preorder().iter().rev() {
            let predecessors = graph.predecessors(header).iter();
            work.extend(predecessors.filter(|&&latch| tree.dominates(header, latch)));
            while let Some(node) = work.pop() {
                if let Some(member) = nesting.absorb(header, node) {
                    let predecessors = graph.predecessors(member).iter();
                    work.extend(predecessors.filter(|&&node| tree.is_reachable(node)));
                }
            }
        }
        NaturalLoops(nesting.into_forest())
    }
}

impl Deref for NaturalLoops {
    type Target = LoopForest;

    fn deref(&self) -> &LoopForest {
        &self.0
    }
}

impl LoopForest {
    /// Covers every cycle that `roots` reach, reducible or not: a loop is a strongly connected
    /// component, headed by the node that a depth-first search enters first, and its inner loops
    /// are the components that remain without that header. This is Havlak's forest, built in
    /// near-linear time as in Ramalingam's "Identifying Loops in Almost Linear Time".
    pub(crate) fn of_cycles(graph: &Graph, roots: impl IntoIterator<Item = u32>) -> Self {
        let mut nesting = Nesting::new(graph.len());
        let mut numbers = vec![NONE; graph.len()];
        let mut count = 0;
        // An edge can only lie in loops that hold both its ends, so it waits at their common
        // ancestor on the search path, and is followed only once the search leaves that.
        let mut path: Vec<(u32, Vec<(u32, u32)>)> = Vec::new();
        let mut sources = vec![Vec::new(); graph.len()];
        let mut work = Vec::new();
        depth_first(graph, roots, |visit| match visit {
            Visit::Enter { node, .. } => {
                numbers[node as usize] = count;
                path.push((count, Vec::new()));
                count += 1;
            }
            Visit::Revisit { from, to } => {
                let above = path.partition_point(|&(number, _)| number <= numbers[to as usize]);
                if let Some(ancestor) = above.checked_sub(1) {
                    path[ancestor].1.push((from, to));
                }
            }
            Visit::Leave { node, parent } => {
                let (_, waiting) = path.pop().expect("a node is entered before it is left");
                for (from, to) in waiting {
                    sources[nesting.outermost(to) as usize].push(from);
                }
                work.append(&mut sources[node as usize]);
                while let Some(source) = work.pop() {
                    if let Some(member) = nesting.absorb(node, source) {
                        work.append(&mut sources[member as usize]);
                    }
                }
                sources[node as usize].extend(parent);
            }
        });
        nesting.into_forest()
    }

    pub(crate) fn len(&self) -> usize {
        self.loops.len()
    }

    /// Outer loops come before the loops inside them.
    pub(crate) fn loops(&self) -> impl DoubleEndedIterator<Item = LoopId> + Clone + use<> {
        (0..self.len() as u32).map(LoopId)
    }

    pub(crate) fn header(&self, id: LoopId) -> u32 {
        self.blocks(id)[0]
    }

    pub(crate) fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.0 as usize].parent
    }

    /// One for an outermost loop.
    pub(crate) fn depth(&self, id: LoopId) -> u32 {
        self.loops[id.0 as usize].depth
    }

    /// The header and then the rest, inner loops included.
    pub(crate) fn blocks(&self, id: LoopId) -> &[u32] {
        let Loop { start, end, .. } = self.loops[id.0 as usize];
        &self.blocks[start as usize..end as usize]
    }

    pub(crate) fn innermost(&self, node: u32) -> Option<LoopId> {
        self.innermost[node as usize]
    }

    /// The outermost loop that holds loop `id` but not `node`.
    pub(crate) fn outermost_without(&self, mut id: LoopId, node: u32) -> Option<LoopId> {
        if self.contains(id, node) {
            return None;
        }
        while let Loop { parent: Some(parent), jump, .. } = self.loops[id.0 as usize]
            && !self.contains(parent, node)
        {
            id = if self.contains(jump, node) { parent } else { jump };
        }
        Some(id)
    }

    pub(crate) fn contains(&self, id: LoopId, node: u32) -> bool {
        let Loop { start, end, .. } = self.loops[id.0 as usize];
        (start..end).contains(&self.positions[node as usize])
    }
}

fn jump_below(loops: &[Loop], parent: LoopId) -> LoopId {
    let first = &loops[parent.0 as usize];
    let second = &loops[first.jump.0 as usize];
    let third = &loops[second.jump.0 as usize];
    if first.depth - second.depth == second.depth - third.depth { second.jump } else { parent }
}

/// Collects loops from the inside out.
struct Nesting {
    /// The header of the innermost loop around a node, other than the one it heads.
    enclosing: Vec<u32>,
    is_header: Vec<bool>,
    /// Union-find links toward the header of the outermost loop found so far.
    links: Vec<u32>,
}

impl Nesting {
    fn new(len: usize) -> Self {
        let links = (0..len as u32).collect();
        Nesting { enclosing: vec![NONE; len], is_header: vec![false; len], links }
    }

    fn outermost(&mut self, mut node: u32) -> u32 {
        while self.links[node as usize] != node {
            let skip = self.links[self.links[node as usize] as usize];
            self.links[node as usize] = skip;
            node = skip;
        }
        node
    }

    /// Puts `node`, or the loop around it, into `header`'s loop, and returns it if it is new there.
    fn absorb(&mut self, header: u32, node: u32) -> Option<u32> {
        self.is_header[header as usize] = true;
        let member = self.outermost(node);
        (member != header).then(|| {
            self.links[member as usize] = header;
            self.enclosing[member as usize] = header;
            member
        })
    }

    fn into_forest(self) -> LoopForest {
        let len = self.enclosing.len();
        let pairs = self.enclosing.iter().copied().zip(0..);
        let members = Lists::new(len, pairs.clone().filter(|&(header, _)| header != NONE));
        let outermost =
            pairs.filter(|&(outer, node)| outer == NONE && self.is_header[node as usize]);
        let mut stack: Vec<(u32, Option<LoopId>)> =
            outermost.map(|(_, node)| (node, None)).collect();
        stack.reverse();

        let (mut loops, mut blocks) = (Vec::<Loop>::new(), Vec::new());
        let (mut innermost, mut positions) = (vec![None; len], vec![NONE; len]);
        while let Some((node, mut around)) = stack.pop() {
            let position = blocks.len() as u32;
            if self.is_header[node as usize] {
                let depth = around.map_or(1, |parent| loops[parent.0 as usize].depth + 1);
                let jump =
                    around.map_or(LoopId(loops.len() as u32), |parent| jump_below(&loops, parent));
                loops.push(Loop { parent: around, jump, depth, start: position, end: position });
                around = Some(LoopId(loops.len() as u32 - 1));
                stack.extend(members.get(node).iter().rev().map(|&member| (member, around)));
            }
            let id = around.expect("only members of loops are stacked");
            loops[id.0 as usize].end = position + 1;
            blocks.push(node);
            innermost[node as usize] = around;
            positions[node as usize] = position;
        }
        for index in (0..loops.len()).rev() {
            if let Loop { parent: Some(LoopId(parent)), end, .. } = loops[index] {
                loops[parent as usize].end = end.max(loops[parent as usize].end);
            }
        }
        LoopForest { loops, innermost, blocks, positions }
    }
}
