//! The listing of one function.

use rustc_hash::FxHashMap;

use super::{Notation, Peer, notation};
use crate::analysis::Constructs;
use crate::ir::{
    BlockId, Describer, Entity, Flags, Function, GlobalId, InstId, Instruction, Module, Name,
    Opcode,
};
use crate::language::printed::{Identity, Printed};
use crate::listing::{
    Anchor, Block, Edge, EdgeKind, Exit, Form, Line, LineKind, Listing, ListingOptions, Meaning,
    Naming, Region, Text, TokenKind, Value,
};

/// Regions deeper than this are left out, since their tints could not be told apart.
const REGION_DEPTH: usize = 8;

struct Builder<'m> {
    module: &'m Module,
    id: GlobalId,
    function: &'m Function,
    notation: Box<dyn Notation + 'm>,
    options: ListingOptions,
    blocks: FxHashMap<BlockId, usize>,
    values: FxHashMap<Entity, usize>,
    listing: Listing,
}

/// `None` if the function has no body.
pub(crate) fn function_listing(
    module: &Module,
    id: GlobalId,
    options: ListingOptions,
    peer: Peer,
) -> Option<Listing> {
    let function = module.function(id).filter(|function| function.has_body())?;
    let mut builder = Builder {
        module,
        id,
        function,
        notation: notation(module, options, peer),
        options,
        blocks: function.blocks().zip(0..).collect(),
        values: FxHashMap::default(),
        listing: Listing {
            name: module.context().bare_name(function.header().name).into_owned(),
            sigil: "%".into(),
            incomplete: function.incomplete,
            ..Listing::default()
        },
    };
    let signature = builder.notation.signature(function);
    builder.listing.signature = builder.text(signature, None);
    if function.is_graph() {
        builder.add_operations();
    } else {
        builder.add_blocks();
        builder.add_regions();
    }
    builder.add_faults();
    if options.embeds_source
        && let Some(path) = builder.listing.source_file()
    {
        builder.listing.source_text = builder.notation.source_text(function, path);
    }
    Some(builder.listing)
}

impl Builder<'_> {
    fn add_blocks(&mut self) {
        let (function, context) = (self.function, self.module.context());
        let printed_names = self.notation.printed_block_names(function);
        for (id, printed_name) in function.blocks().zip(printed_names) {
            let label = context.bare_name(function[id].name).into_owned();
            let returns =
                function.last(id).is_some_and(|last| function[last].opcode == Opcode::Ret);
            self.listing.push_block(Block {
                anchor: Entity::Block(id).into(),
                printed_name: context.bare_name(printed_name).into_owned(),
                given_name: matches!(function[id].name, Name::Text(_)).then(|| label.clone()),
                label,
                edges: self.edges(id),
                exit: returns.then_some(Exit::Return),
                span: function[id].span,
                ..Block::default()
            });
            for instruction in function.instructions_in(id) {
                if function[instruction].is_terminator() {
                    self.add_merge(id);
                }
                let position = self.notation.position(function, instruction);
                let location = function[instruction].location;
                self.listing.has_unknown_positions |=
                    location.is_some_and(|location| context.node(location).is_none());
                if self.options.debug_info || !function[instruction].is_debug() {
                    let line = Line { position, ..self.line(instruction) };
                    self.listing.push_line(line);
                }
            }
        }
    }

    /// A SPIR-V header's merge, which is no instruction but a part of the block.
    fn add_merge(&mut self, header: BlockId) {
        let merge = self.function[header].merge.as_ref();
        if let Some(printed) = merge.and_then(|merge| self.notation.merge(self.function, merge)) {
            let (anchor, text) = (Anchor::of_merge(header), self.text(printed, None));
            self.listing.push_line(Line {
                anchor,
                text,
                kind: LineKind::Annotation,
                ..Line::default()
            });
        }
    }

    fn edges(&self, block: BlockId) -> Vec<Edge> {
        let function = self.function;
        let flows = function.successors(block).iter().enumerate();
        let flows = flows.map(|(at, to)| Edge::flow(self.blocks[to], self.edge_label(block, at)));
        let targets = function[block].merge.iter().flat_map(|merge| merge.targets());
        let merges = targets.zip([EdgeKind::Merge, EdgeKind::Continue]);
        let merges =
            merges.map(|(to, kind)| Edge { to: self.blocks[&to], kind, label: String::new() });
        flows.chain(merges).collect()
    }

    fn edge_label(&self, block: BlockId, position: usize) -> String {
        let (module, function) = (self.module, self.function);
        let terminator = &function[function.terminator(block)];
        let is_last = position + 1 == terminator.blocks.len();
        let unwinds = terminator.flags.contains(Flags::UNWINDS_TO_BLOCK);
        let word = match (terminator.opcode, position) {
            (Opcode::Branch, 0) => "T",
            (Opcode::Branch, _) => "F",
            (Opcode::Switch, 0) => "default",
            (Opcode::Switch, _) => {
                return Describer { module, function }.value(terminator.operands[position]);
            }
            (Opcode::Invoke | Opcode::CleanupRet, _) if is_last => "unwind",
            (Opcode::CatchSwitch, _) if is_last && unwinds => "unwind",
            (Opcode::CatchSwitch, _) => "catch",
            _ => "",
        };
        word.to_owned()
    }

    /// A graph of tensors has a card for each instruction, and an edge for each use.
    fn add_operations(&mut self) {
        self.listing.form = Form::Dataflow;
        let function = self.function;
        let is_node = |id: &InstId| !function[*id].is_debug() && !function[*id].is_terminator();
        let nodes: Vec<InstId> = function.instructions().filter(is_node).collect();
        for &id in &nodes {
            let label = self.operation_name(id);
            let operation = function[id].operation().map(|operation| operation.name);
            self.listing.push_block(Block {
                anchor: Entity::from(id).into(),
                printed_name: label.clone(),
                label,
                exit: (operation == Some("OpGraphSetOutputARM")).then_some(Exit::Output),
                span: function[id].span,
                ..Block::default()
            });
            let mut line = self.line(id);
            // The card has its name above it and its type on its edges, and both still count.
            let result = Meaning::Defines(self.value(id.into()));
            line.text.push(TokenKind::Local, result, "");
            let ty = self.notation.meaning(Identity::Type(function[id].ty));
            line.text.push(TokenKind::Type, ty, "");
            self.listing.push_line(line);
        }
        let indices: FxHashMap<InstId, usize> = nodes.iter().copied().zip(0..).collect();
        for (to, id) in nodes.iter().enumerate() {
            for source in function[*id].operands.iter().filter_map(|value| value.as_instruction()) {
                if let Some(&from) = indices.get(&source) {
                    let ty = self.notation.type_text(function[source].ty);
                    self.listing.blocks[from].edges.push(Edge::flow(to, &*ty));
                }
            }
        }
    }

    /// An output has no id, so it goes by its index.
    fn operation_name(&self, id: InstId) -> String {
        let say = Describer { module: self.module, function: self.function };
        let instruction = &self.function[id];
        if instruction.name != Name::None {
            return self.module.context().bare_name(instruction.name).into_owned();
        }
        let indices = instruction.operands.iter().skip(1);
        indices.fold("output".to_owned(), |name, index| name + " " + &say.value(*index))
    }

    fn add_regions(&mut self) {
        let function = self.function;
        if function.blocks().all(|block| function[block].merge.is_none()) {
            return;
        }
        let constructs = Constructs::new(function);
        // For each header, the outermost regions around it and its own.
        let mut chains = FxHashMap::<BlockId, Vec<usize>>::default();
        for &block in constructs.order() {
            let around = constructs.around(block).and_then(|outer| chains.get(&outer.header));
            let (mut chain, index) = (around.cloned().unwrap_or_default(), self.blocks[&block]);
            let regions = &mut self.listing.regions;
            if let Some(merge) = &function[block].merge {
                if chain.len() < REGION_DEPTH {
                    chain.push(regions.len());
                    regions.push(Region {
                        header: index,
                        is_loop: merge.is_loop(),
                        blocks: vec![],
                    });
                }
                chains.insert(block, chain.clone());
            }
            for region in chain {
                regions[region].blocks.push(index);
            }
        }
    }

    fn add_faults(&mut self) {
        let has_blocks = self.listing.form == Form::ControlFlow;
        for fault in self.function.faults() {
            let index = fault.block.and_then(|block| self.blocks.get(&block).copied());
            let index = if has_blocks { index.unwrap_or(0) } else { 0 };
            if let Some(block) = self.listing.blocks.get_mut(index) {
                block.faults.push(fault.message.clone());
            }
        }
    }

    fn line(&mut self, id: InstId) -> Line {
        let instruction = &self.function[id];
        let printed = self.notation.instruction(self.function, id);
        Line {
            anchor: Entity::from(id).into(),
            text: self.text(printed, Some(id)),
            kind: line_kind(self.module, instruction),
            is_call: instruction.opcode.is_call(),
            span: instruction.span,
            position: None,
        }
    }

    /// The first mention of `result` is its definition. Without one, every value is a parameter.
    fn text(&mut self, printed: Printed, result: Option<InstId>) -> Text {
        let mut undefined = result.map(Entity::from);
        printed.into_text(&mut |identity| match identity {
            Identity::Local(Entity::Block(block)) => self.block(Some(block)),
            Identity::Local(value) if result.is_none() => Meaning::Defines(self.value(value)),
            Identity::Local(value) => match undefined.take_if(|result| *result == value) {
                Some(_) => Meaning::Defines(self.value(value)),
                None => Meaning::Uses(self.value(value)),
            },
            Identity::Address(function, label) if function == self.id => {
                let has_label = |block: &BlockId| self.function[*block].address == Some(label);
                self.block(self.function.blocks().find(has_label))
            }
            _ => self.notation.meaning(identity),
        })
    }

    fn block(&self, block: Option<BlockId>) -> Meaning {
        let index = block.and_then(|block| self.blocks.get(&block));
        index.map_or(Meaning::Spelling, |index| Meaning::Block(*index))
    }

    fn value(&mut self, entity: Entity) -> usize {
        let values = &mut self.listing.values;
        *self.values.entry(entity).or_insert_with(|| {
            let name = self.function.name_of(entity);
            values.push(Value {
                anchor: entity.into(),
                name: ["%", &self.module.context().bare_name(name)].concat(),
                naming: if let Name::Text(_) = name { Naming::Given } else { Naming::Arbitrary },
            });
            values.len() - 1
        })
    }
}

fn line_kind(module: &Module, instruction: &Instruction) -> LineKind {
    match instruction.opcode {
        _ if instruction.is_debug() => LineKind::Debug,
        Opcode::Phi => LineKind::Phi,
        Opcode::Jump => LineKind::Jump,
        _ if instruction.is_terminator() => LineKind::Terminator,
        _ if module.effects(instruction).is_removable() => LineKind::Pure,
        _ => LineKind::Effect,
    }
}
