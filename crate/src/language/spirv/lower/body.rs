//! One function as records, in an order that SPIR-V accepts whatever order passes left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowerer;
use super::instructions::{Part, Spelling, initializer, spell, spell_merge};
use crate::graph::{self, DominatorTree, Graph};
use crate::ir::{
    BlockId, ConstantKind, Entity, Frame, Function, GlobalId, Id, InstId, Name, Opcode, Record,
    Symbol, Term, Value,
};
use crate::sorting::Order;

impl Lowerer<'_> {
    pub(super) fn function(
        &mut self,
        id: GlobalId,
        function: &Function,
        frame: &Frame,
        out: &mut Vec<Record>,
    ) {
        let blocks = if function.edited { arrange(function) } else { as_read(function) };
        let ids = self.name_locals(function, frame, &blocks);
        let mut definition = frame.definition.clone();
        definition.result = Some(self.declarer.global(id));
        out.push(definition);
        for (parameter, index) in frame.parameters.iter().zip(0..) {
            self.lead(function, parameter.result.as_deref(), out);
            out.push(Record {
                result: ids.get(&Entity::Argument(index)).cloned(),
                ..parameter.clone()
            });
        }
        let text = |source: Option<Symbol>| source.map(|source| self.module.context().text(source));
        for (block, instructions) in blocks {
            if !function.is_graph {
                self.lead(function, text(function[block].source), out);
                out.push(Record {
                    result: Some(ids[&block.into()].clone()),
                    ..Record::new("OpLabel", [])
                });
            }
            for id in instructions {
                let Some(spelling) = self.declare_or_value(function, id) else { continue };
                self.lead(function, text(function[id].source), out);
                if let Some(merge) = function[block].merge.as_ref()
                    && function.next(id).is_none()
                {
                    out.push(self.record(spell_merge(merge), None, &ids));
                }
                out.push(self.record(spelling, ids.get(&id.into()), &ids));
            }
        }
        if !function.is_graph && !function.incomplete {
            out.extend(frame.tail.iter().cloned());
            out.push(Record::new("OpFunctionEnd", []));
        }
    }

    /// Gives ids that are unique in the module, and notes who holds each id of the input.
    fn name_locals(
        &mut self,
        function: &Function,
        frame: &Frame,
        blocks: &Layout,
    ) -> FxHashMap<Entity, Id> {
        let context = self.module.context();
        let text = |source: Option<Symbol>| source.map(|source| context.text(source));
        let arguments = frame.parameters.iter().zip(0..function.parameters.len() as u32);
        let arguments =
            arguments.map(|(record, index)| (Entity::Argument(index), record.result.as_deref()));
        let labelled = if function.is_graph { &[] } else { &blocks[..] };
        let labels =
            labelled.iter().map(|(block, _)| ((*block).into(), text(function[*block].source)));
        let has_id = |id: &&InstId| {
            function[**id].has_result()
                || function[**id].source.is_some()
                || function[**id].operation().is_some_and(|operation| operation.has_id)
        };
        let values = blocks
            .iter()
            .flat_map(|(_, ids)| ids)
            .filter(has_id)
            .map(|id| ((*id).into(), text(function[*id].source)));
        let mut ids = FxHashMap::default();
        for (entity, source) in arguments.chain(labels).chain(values) {
            let wanted = match function.name_of(entity) {
                Name::None => source.unwrap_or_default().into(),
                Name::Number(number) => number.to_string().into(),
                Name::Text(name) => Id::from(context.text(name)),
            };
            let id = self.claim(wanted, source);
            if let Some(source) = source {
                self.holders.entry(source.into()).or_default().push(id.clone());
            }
            ids.insert(entity, id);
        }
        ids
    }

    /// Debug instructions that name local values may have gone stale in a function that changed.
    fn lead(&mut self, function: &Function, source: Option<&str>, out: &mut Vec<Record>) {
        let Some((id, records)) =
            source.and_then(|id| self.module.declarations().leads.get_key_value(id))
        else {
            return;
        };
        if self.led.insert(id.clone()) {
            out.extend(
                records
                    .iter()
                    .filter(|record| !function.edited || record.result.is_none())
                    .cloned(),
            );
        }
    }

    /// `DebugDeclare` takes memory only. Where inlining has put a value in its place, it is a
    /// `DebugValue`.
    fn declare_or_value(&self, function: &Function, id: InstId) -> Option<Spelling> {
        let (context, mut spelling) = (self.module.context(), spell(self.module, function, id));
        if !function.edited || !function[id].is_debug() {
            return Some(spelling);
        }
        let is_lost = |value: &Value| {
            value
                .as_constant()
                .is_some_and(|constant| *context.constant_kind(constant) == ConstantKind::Undef)
        };
        if function[id].operands.iter().any(is_lost) {
            return None;
        }
        if function[id].is_operation("DebugDeclare") {
            let place = *function[id].operands.get(2)?;
            let is_memory = match place {
                Value::Instruction(id) => function[id].opcode == Opcode::Alloca,
                Value::Argument(_) => true,
                Value::Constant(constant) => {
                    matches!(context.constant_kind(constant), ConstantKind::Global(_))
                }
            };
            if !is_memory && context.is_pointer(function.type_of(place, context)) {
                return None;
            } else if !is_memory {
                spelling.parts[1] = Part::Term(self.module.declarations().debug_value.clone()?);
            }
        }
        Some(spelling)
    }

    fn record(
        &mut self,
        spelling: Spelling,
        result: Option<&Id>,
        ids: &FxHashMap<Entity, Id>,
    ) -> Record {
        let local = |entity: Option<Entity>| {
            entity.and_then(|entity| ids.get(&entity)).cloned().unwrap_or_else(|| "lost".into())
        };
        let terms = spelling.parts.into_iter().map(|part| match part {
            Part::Value(Value::Constant(constant)) => Term::Id(self.declarer.constant(constant)),
            Part::Value(value) => Term::Id(local(value.as_entity())),
            Part::Block(block) => Term::Id(local(Some(block.into()))),
            Part::Term(term) => term,
        });
        let record = Record::new(spelling.name, terms);
        let ty = if spelling.name == super::super::UNREADABLE { None } else { spelling.ty };
        Record { ty: ty.map(|ty| self.declarer.ty(ty)), result: result.cloned(), ..record }
    }
}

type Layout = Vec<(BlockId, Vec<InstId>)>;

/// Without the stores that are written as initializers.
fn as_read(function: &Function) -> Layout {
    let is_written = |id: &InstId| {
        function.previous(*id).and_then(|previous| initializer(function, previous)) != Some(*id)
    };
    function
        .blocks()
        .map(|block| (block, function.instructions_in(block).filter(is_written).collect()))
        .collect()
}

/// Variables first, blocks after their dominators, and no debug instruction before a value that it
/// names.
fn arrange(function: &Function) -> Layout {
    let mut layout = as_read(function);
    let Some((_, entry)) = layout.first_mut() else { return layout };
    entry.order_by(|id| function[*id].opcode != Opcode::Alloca);
    let numbers: FxHashMap<BlockId, u32> = function.blocks().zip(0..).collect();
    let edges = function
        .blocks()
        .flat_map(|block| function.successors(block).iter().map(move |target| (block, *target)));
    let cfg = Graph::new(layout.len(), edges.map(|(from, to)| (numbers[&from], numbers[&to])));
    let dominators = DominatorTree::new(&cfg, 0);
    let is_reachable = |node: u32| node == 0 || dominators.parent(node).is_some();
    let mut seen = FxHashSet::default();
    for ((block, instructions), node) in layout.iter_mut().zip(0..) {
        instructions.retain(|id| {
            let is_available = |value: InstId| match function.block_of(value) {
                home if home == *block => seen.contains(&value),
                home => {
                    is_reachable(node)
                        && is_reachable(numbers[&home])
                        && dominators.dominates(numbers[&home], node)
                }
            };
            let mut values =
                function[*id].operands.iter().filter_map(|operand| operand.as_instruction());
            (!function[*id].is_debug() || values.all(is_available)) && seen.insert(*id)
        });
    }
    if cfg.nodes().any(|node| dominators.parent(node) > Some(node)) {
        let ranks: FxHashMap<u32, usize> =
            graph::reverse_postorder(&cfg, 0).into_iter().zip(0..).collect();
        layout.order_by(|(block, _)| ranks.get(&numbers[block]).copied().unwrap_or(usize::MAX));
    }
    layout
}
