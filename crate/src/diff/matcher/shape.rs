//! One version as plain numbers. They come from its printed tokens, so any dialect will do.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diff::content::{Digester, Likeness};
use crate::diff::pairing::Version;
use crate::diff::{DiffOptions, TokenKind};
use crate::digest::{mix, of_text};
use crate::ir::{BlockId, Entity, Name, Opcode};
use crate::syntax::Printer;

/// So many levels of operands go into the deepest digest.
pub(super) const DEPTH: usize = 3;

pub(super) struct Shape {
    /// The arguments, then the instructions in layout order.
    pub nodes: Vec<Node>,
    pub argument_count: usize,
    pub blocks: Vec<Block>,
    pub debug: Vec<Node>,
}

pub(super) struct Node {
    pub entity: Entity,
    /// First all of its text but the local names, then that with ever more levels of operands.
    pub digests: [u64; DEPTH + 1],
    /// The opcode, with the callee of a call.
    pub kind: u64,
    pub name: Option<u64>,
    pub block: usize,
    pub operands: SmallVec<[usize; 2]>,
    pub users: SmallVec<[usize; 2]>,
    /// Successors, or the sources of a phi.
    pub targets: SmallVec<[usize; 2]>,
    pub is_jump: bool,
    pub is_phi: bool,
    pub is_terminator: bool,
    pub has_effect: bool,
}

pub(super) struct Block {
    pub id: BlockId,
    pub name: Option<u64>,
    /// The name up to each of its dots, longest first. A copy is named by adding to it.
    pub stems: Vec<u64>,
    pub nodes: Range<usize>,
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
}

impl Shape {
    pub fn new(Version { module, function }: Version, likeness: &Likeness, side: usize) -> Shape {
        let context = module.context();
        let mut digester = Digester::new(module, likeness, side, DiffOptions::default());
        let mut printer = Printer::for_picture(module, false);
        let name = |name: Name| match name {
            Name::Text(text) => Some(of_text(context.text(text))),
            // SPIR-V's tools keep ids from pass to pass.
            Name::Number(number) if module.is_spirv() => Some(number.into()),
            _ => None,
        };
        let arguments = (0..function.parameters().len() as u32).map(Entity::Argument);
        let code = function.instructions().filter(|id| !function[*id].is_debug());
        let values: FxHashMap<Entity, usize> =
            arguments.chain(code.map(Entity::from)).zip(0..).collect();
        let places: FxHashMap<BlockId, usize> = function.blocks().zip(0..).collect();
        let parameters = function.parameters().iter().zip(0..);
        let nodes = parameters.map(|(own, index)| {
            Node::new(Entity::Argument(index), digester.ty(own.ty, false), name(own.name))
        });
        let mut shape = Shape {
            nodes: nodes.collect(),
            argument_count: function.parameters().len(),
            blocks: Vec::new(),
            debug: Vec::new(),
        };
        for block in function.blocks() {
            let start = shape.nodes.len();
            for id in function.instructions_in(block) {
                let instruction = &function[id];
                printer.instruction(function, id);
                let listing = printer.take();
                let first = |kind| listing.tokens.iter().find(|token| token.kind == kind);
                let telling = first(TokenKind::Opcode)
                    .into_iter()
                    .chain(first(TokenKind::Global).filter(|_| instruction.opcode.is_call()));
                let node = Node {
                    kind: telling.fold(0, |sum, token| mix(sum, digester.token(&listing, token))),
                    block: shape.blocks.len(),
                    operands: instruction
                        .operands
                        .iter()
                        .filter_map(|own| values.get(&own.as_entity()?).copied())
                        .collect(),
                    targets: instruction.blocks.iter().map(|target| places[target]).collect(),
                    is_jump: instruction.opcode == Opcode::Jump,
                    is_phi: instruction.is_phi(),
                    is_terminator: instruction.is_terminator(),
                    has_effect: !instruction.is_terminator()
                        && !module.effects(instruction).is_removable(),
                    ..Node::new(id.into(), digester.listing(&listing), name(instruction.name))
                };
                if instruction.is_debug() { &mut shape.debug } else { &mut shape.nodes }.push(node);
            }
            let text = context.bare_name(function[block].name);
            shape.blocks.push(Block {
                id: block,
                name: name(function[block].name),
                stems: text
                    .rmatch_indices('.')
                    .take(3)
                    .map(|(end, _)| of_text(&text[..end]))
                    .collect(),
                nodes: start..shape.nodes.len(),
                successors: function
                    .successors(block)
                    .iter()
                    .map(|target| places[target])
                    .collect(),
                predecessors: Vec::new(),
            });
        }
        shape.connect();
        shape
    }

    fn connect(&mut self) {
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
        for depth in 1..=DEPTH {
            for index in 0..self.nodes.len() {
                let node = &self.nodes[index];
                let below =
                    node.operands.iter().map(|operand| match *operand < self.argument_count {
                        true => *operand as u64,
                        false => self.nodes[*operand].digests[depth - 1],
                    });
                self.nodes[index].digests[depth] = below.fold(node.digests[0], mix);
            }
        }
    }

    /// Whether the two differ in names at most.
    pub fn equals(&self, other: &Shape) -> bool {
        let is_alike = |(a, b): (&Node, &Node)| {
            (a.digests[0], a.block, &a.operands, &a.targets)
                == (b.digests[0], b.block, &b.operands, &b.targets)
        };
        (self.nodes.len(), self.argument_count, self.blocks.len())
            == (other.nodes.len(), other.argument_count, other.blocks.len())
            && self.nodes.iter().zip(&other.nodes).all(is_alike)
    }

    pub fn terminator(&self, block: usize) -> Option<usize> {
        self.blocks[block].nodes.clone().last().filter(|last| self.nodes[*last].is_terminator)
    }
}

impl Node {
    fn new(entity: Entity, digest: u64, name: Option<u64>) -> Node {
        Node {
            entity,
            digests: [digest; DEPTH + 1],
            kind: 0,
            name,
            block: usize::MAX,
            operands: SmallVec::new(),
            users: SmallVec::new(),
            targets: SmallVec::new(),
            is_jump: false,
            is_phi: false,
            is_terminator: false,
            has_effect: false,
        }
    }
}

/// Names that were handed out anew mostly stand for other instructions, and then none is believed.
pub(super) fn drop_misleading_names(shapes: &mut [Shape; 2]) {
    let kinds: FxHashMap<u64, u64> =
        shapes[0].nodes.iter().filter_map(|node| Some((node.name?, node.kind))).collect();
    let verdicts =
        shapes[1].nodes.iter().filter_map(|node| Some(*kinds.get(&node.name?)? == node.kind));
    let (kept, all) =
        verdicts.fold((0, 0), |(kept, all), is_kept| (kept + usize::from(is_kept), all + 1));
    if all >= 4 && kept * 3 < all * 2 {
        for shape in shapes {
            shape.nodes.iter_mut().for_each(|node| node.name = None);
            shape.blocks.iter_mut().for_each(|block| block.name = None);
        }
    }
}
