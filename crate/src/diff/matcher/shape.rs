//! One listing as plain numbers.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diff::keys::Keys;
use crate::digest::{mix, of_text};
use crate::graph::{self, Graph, Visit};
use crate::listing::Side::{self, After, Before};
use crate::listing::{self, Form, LineKind, Links, Listing, Meaning, Naming, TokenKind};

/// So many levels of operands go into the deepest digest.
pub(super) const DEPTH: usize = 3;

type Indices = SmallVec<[usize; 2]>;

#[derive(Default)]
pub(super) struct Shape {
    /// The parameters, then the lines in text order.
    pub nodes: Vec<Node>,
    pub parameter_count: usize,
    /// Those of the listing. A dataflow graph has one, with all its lines.
    pub blocks: Vec<Block>,
    pub debug: Vec<Node>,
    /// For each value of the listing.
    pub definition_counts: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Node {
    /// A parameter has none.
    pub line: Option<usize>,
    pub kind: LineKind,
    /// First all of its text but the local names, then that with ever more levels of operands.
    pub digests: [u64; DEPTH + 1],
    pub opcode: u64,
    /// Set for any call.
    pub callee: Option<u64>,
    pub name: Option<u64>,
    pub block: usize,
    /// Values of the listing.
    pub defined: Indices,
    pub used: Indices,
    /// The nodes that define what it uses, where only one can.
    pub operands: Indices,
    pub users: Indices,
    /// Successors, or the sources of a phi.
    pub targets: Indices,
}

#[derive(Default)]
pub(super) struct Block {
    pub name: Option<u64>,
    /// The name up to each of its dots, longest first. A copy is named by adding to it.
    pub stems: Vec<u64>,
    pub nodes: Range<usize>,
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
}

impl Shape {
    pub fn new(listing: &Listing, side: Side, keys: &mut Keys) -> Shape {
        let mut shape = Shape::default();
        shape.add_parameters(listing, side, keys);
        let blocks: Vec<(Block, Range<usize>)> = match listing.form {
            Form::Dataflow => vec![(Block::default(), 0..listing.lines.len())],
            _ => listing
                .blocks
                .iter()
                .map(|block| (Block::new(block), block.lines.clone()))
                .collect(),
        };
        for (block, lines) in blocks {
            let start = shape.nodes.len();
            for line in lines {
                let node =
                    Node { block: shape.blocks.len(), ..Node::new(listing, line, side, keys) };
                if node.kind == LineKind::Debug { &mut shape.debug } else { &mut shape.nodes }
                    .push(node);
            }
            shape.blocks.push(Block { nodes: start..shape.nodes.len(), ..block });
        }
        shape.find_operands(listing.values.len());
        shape.find_predecessors_and_users();
        shape.deepen_digests();
        shape
    }

    pub fn terminator(&self, block: usize) -> Option<usize> {
        self.blocks[block].nodes.clone().last().filter(|last| self.nodes[*last].is_terminator())
    }

    fn add_parameters(&mut self, listing: &Listing, side: Side, keys: &mut Keys) {
        let mut ty = 0;
        for token in &listing.signature.tokens {
            if let Meaning::Defines(value) = token.meaning {
                self.nodes.push(Node {
                    digests: [ty; DEPTH + 1],
                    name: given_name(listing, value),
                    block: usize::MAX,
                    defined: [value].into_iter().collect(),
                    ..Node::default()
                });
            } else if token.kind == TokenKind::Type {
                ty = keys.token(side, &listing.signature, token);
            }
        }
        self.parameter_count = self.nodes.len();
    }

    /// A value with several definitions is traced only within a block.
    fn find_operands(&mut self, value_count: usize) {
        let (mut counts, mut latest) = (vec![0; value_count], vec![None; value_count]);
        for (index, node) in self.nodes.iter().enumerate() {
            for &value in &node.defined {
                counts[value] += 1;
                latest[value] = Some((index, usize::MAX));
            }
        }
        for (index, node) in self.nodes.iter_mut().chain(&mut self.debug).enumerate() {
            let definition = |value: &usize| {
                let (definition, block) = latest[*value]?;
                (counts[*value] == 1 || block == node.block).then_some(definition)
            };
            node.operands = node.used.iter().filter_map(definition).collect();
            if node.kind != LineKind::Debug {
                for &value in &node.defined {
                    latest[value] = Some((index, node.block));
                }
            }
        }
        self.definition_counts = counts;
    }

    fn find_predecessors_and_users(&mut self) {
        for from in 0..self.blocks.len() {
            for to in self.blocks[from].successors.clone() {
                if self.blocks[to].predecessors.last() != Some(&from) {
                    self.blocks[to].predecessors.push(from);
                }
            }
        }
        for user in 0..self.nodes.len() {
            for operand in self.nodes[user].operands.clone() {
                if self.nodes[operand].users.last() != Some(&user) {
                    self.nodes[operand].users.push(user);
                }
            }
        }
    }

    fn deepen_digests(&mut self) {
        for depth in 1..=DEPTH {
            for index in 0..self.nodes.len() {
                let below = |operand: &usize| match *operand < self.parameter_count {
                    true => *operand as u64,
                    false => self.nodes[*operand].digests[depth - 1],
                };
                let node = &self.nodes[index];
                self.nodes[index].digests[depth] =
                    node.operands.iter().map(below).fold(node.digests[0], mix);
            }
        }
    }

    /// An order of the blocks that does not depend on that of the text, as far as the entry leads.
    fn search_order(&self) -> Vec<usize> {
        let edges =
            self.blocks.iter().zip(0..).flat_map(|(block, from)| {
                block.successors.iter().map(move |to| (from, *to as u32))
            });
        let (graph, mut order) = (Graph::new(self.blocks.len(), edges), Vec::new());
        graph::depth_first(&graph, graph.nodes(), |visit| {
            if let Visit::Enter { node, .. } = visit {
                order.push(node as usize);
            }
        });
        order
    }
}

impl Block {
    fn new(block: &listing::Block) -> Block {
        let name = block.given_name.as_deref();
        let dots =
            name.iter().flat_map(|name| name.rmatch_indices('.').map(|(end, _)| &name[..end]));
        Block {
            name: name.map(of_text),
            stems: dots.take(3).map(of_text).collect(),
            successors: block.successors().collect(),
            ..Block::default()
        }
    }
}

impl Node {
    fn new(listing: &Listing, index: usize, side: Side, keys: &mut Keys) -> Node {
        let line = &listing.lines[index];
        let text = &line.text;
        let mut first = |kind| text.first(kind).map_or(0, |token| keys.token(side, text, token));
        Node {
            line: Some(index),
            kind: line.kind,
            opcode: first(TokenKind::Opcode),
            callee: line.is_call.then(|| first(TokenKind::Global)),
            digests: [keys.text(side, text); DEPTH + 1],
            name: text.defined().next().and_then(|value| given_name(listing, value)),
            defined: text.defined().collect(),
            used: text.used().collect(),
            targets: text.targets().collect(),
            ..Node::default()
        }
    }

    /// The opcode, with the callee of a call.
    pub fn operation(&self) -> u64 {
        mix(self.opcode, self.callee.unwrap_or(0))
    }

    pub fn is_terminator(&self) -> bool {
        self.kind.is_terminator()
    }

    pub fn is_phi(&self) -> bool {
        self.kind == LineKind::Phi
    }

    /// Whether its text is too common to tell anything about where it stands.
    pub fn is_bland(&self) -> bool {
        matches!(self.kind, LineKind::Jump | LineKind::Annotation)
    }
}

fn given_name(listing: &Listing, value: usize) -> Option<u64> {
    let value = &listing.values[value];
    (value.naming == Naming::Given).then(|| of_text(&value.name))
}

/// The pairs of nodes and of blocks, if the two differ at most in names and in the order of blocks.
pub(super) fn isomorphism(shapes: &[Shape; 2]) -> Option<[Links; 2]> {
    let [old, new] = shapes
        .each_ref()
        .map(|shape| (shape.nodes.len(), shape.parameter_count, shape.blocks.len()));
    if old != new {
        return None;
    }
    let in_text_order = || shapes.each_ref().map(|shape| (0..shape.blocks.len()).collect());
    isomorphism_in_order(shapes, in_text_order())
        .or_else(|| isomorphism_in_order(shapes, shapes.each_ref().map(Shape::search_order)))
}

fn isomorphism_in_order(shapes: &[Shape; 2], orders: [Vec<usize>; 2]) -> Option<[Links; 2]> {
    let [old, new] = shapes;
    let mut nodes = Links::new([old.nodes.len(); 2]);
    let mut blocks = Links::new([old.blocks.len(); 2]);
    for parameter in 0..old.parameter_count {
        nodes.join([parameter; 2]);
    }
    for (&before, &after) in orders[Before].iter().zip(&orders[After]) {
        blocks.join([before, after]);
        for pair in old.blocks[before].nodes.clone().zip(new.blocks[after].nodes.clone()) {
            nodes.join(pair.into());
        }
    }
    let maps_to = |links: &Links, old: &[usize], new: &[usize]| {
        old.iter().map(|index| links.partner(Before, *index)).eq(new.iter().copied().map(Some))
    };
    let has_twin = |(index, node): (usize, &Node)| {
        nodes.partner(Before, index).map(|twin| &new.nodes[twin]).is_some_and(|twin| {
            node.digests[0] == twin.digests[0]
                && maps_to(&nodes, &node.operands, &twin.operands)
                && maps_to(&blocks, &node.targets, &twin.targets)
        })
    };
    let keeps_edges = |[before, after]: [usize; 2]| {
        maps_to(&blocks, &old.blocks[before].successors, &new.blocks[after].successors)
    };
    let holds =
        old.nodes.iter().enumerate().all(has_twin) && blocks.pairs().into_iter().all(keeps_edges);
    holds.then_some([nodes, blocks])
}

/// Names that were handed out anew mostly stand for other instructions, and then none is believed.
pub(super) fn drop_misleading_names(shapes: &mut [Shape; 2]) {
    let named = shapes[Before].nodes.iter().filter_map(|node| Some((node.name?, node.operation())));
    let operations: FxHashMap<u64, u64> = named.collect();
    let (mut kept, mut shared) = (0, 0);
    for node in &shapes[After].nodes {
        if let Some(operation) = node.name.and_then(|name| operations.get(&name)) {
            shared += 1;
            kept += usize::from(*operation == node.operation());
        }
    }
    if shared >= 4 && kept * 3 < shared * 2 {
        for shape in shapes {
            shape.nodes.iter_mut().for_each(|node| node.name = None);
            shape.blocks.iter_mut().for_each(|block| block.name = None);
        }
    }
}
