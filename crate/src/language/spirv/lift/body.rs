//! The blocks of a function, or the one block of a graph.

use rustc_hash::FxHashMap;

use super::super::{UNREADABLE, grammar, opcodes};
use super::{Lifter, ends_body};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    BlockId, ConstantKind, Fault, Frame, Function, GlobalId, Header, Id, InstId, Instruction, Item,
    Merge, Name, Opcode, Parameter, Record, Type, TypeKind, Value,
};

pub(super) struct Body<'r> {
    pub function: Function,
    pub values: FxHashMap<&'r str, Value>,
    blocks: FxHashMap<&'r str, BlockId>,
    /// Records that wait for the ids after them, with their places.
    instructions: Vec<(InstId, &'r Record)>,
    merges: Vec<(BlockId, &'r Record)>,
}

impl<'r> Lifter<'r> {
    pub(super) fn declare_function(&mut self, records: &[Record]) -> GlobalId {
        let (definition, context) = (&records[0], self.context);
        let id = definition.result.clone().unwrap_or_default();
        let name = self.global_name(&id);
        let global = context.global_id(name);
        let parameters =
            records.iter().filter(|record| record.name == "OpFunctionParameter").cloned().collect();
        let frame = Frame { definition: definition.clone(), parameters, tail: Vec::new() };
        self.declared.items.push(Item::Function(global, Box::new(frame)));
        self.declared
            .constants
            .insert(id.clone(), context.intern_constant(Type::PTR, ConstantKind::Global(global)));
        self.declared.globals.insert(global, (id, name));
        global
    }

    pub(super) fn body(&mut self, id: GlobalId, records: &'r [Record]) -> Function {
        let (definition, last) = (&records[0], &records[records.len() - 1]);
        let mut body = Body {
            function: self.signature(id, definition.span.to(last.span), definition),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            instructions: Vec::new(),
            merges: Vec::new(),
        };
        let (first_error, ending) = (
            self.diagnostics.len(),
            if body.function.is_graph { "OpGraphEndARM" } else { "OpFunctionEnd" },
        );
        if last.name != ending {
            body.function.incomplete = true;
            self.error(last.span, format!("expected {ending} after this"));
        }
        let tail = self.place(&mut body, &records[1..]);
        let place = definition.result.as_ref().and_then(|id| self.declared.places.get(id));
        if let Some(Item::Function(_, frame)) = place.map(|place| &mut self.declared.items[*place])
        {
            frame.tail = tail;
        }
        for (id, record) in std::mem::take(&mut body.instructions) {
            self.instruction(&mut body, id, record);
        }
        for (header, record) in std::mem::take(&mut body.merges) {
            body.function.block_mut(header).merge = self.merge(&body, record);
        }
        match body.function.is_graph {
            true => self.check_graph(records),
            false => self.check_signature(&body.function, definition),
        }
        // The parser and the index of ids have said what is wrong with these.
        let is_broken = |record: &&Record| {
            record.name == UNREADABLE
                || record.uses().any(|id| !self.definitions.contains_key(&**id))
        };
        let broken = records.iter().filter(is_broken).map(|record| {
            Diagnostic::error(
                record.span,
                "an instruction cannot be read, or uses an id that nothing defines",
            )
        });
        let errors = broken.chain(self.diagnostics[first_error..].iter().cloned());
        let starts: Vec<BlockId> = body.function.blocks().collect();
        for Diagnostic { span, message, .. } in errors.take(crate::limits::DIAGNOSTICS) {
            let after =
                starts.partition_point(|block| body.function[*block].span.start <= span.start);
            body.function.faults.push(Fault { block: starts[..after].last().copied(), message });
        }
        body.function
    }

    fn signature(&mut self, id: GlobalId, span: Span, definition: &Record) -> Function {
        let (context, (source, name)) = (self.context, self.declared.globals[&id].clone());
        let header = Header { name, linkage: self.linkage(&source), span, ..Header::default() };
        let is_graph = definition.name == "OpGraphARM";
        let result = if is_graph { Type::VOID } else { self.result_type(definition) };
        let mut function = Function::declaration(header, result, Vec::new());
        let hints = definition.spelling(0).split('|').filter_map(|control| match control {
            "Inline" => Some("alwaysinline"),
            "DontInline" => Some("noinline"),
            _ => None,
        });
        let keys = hints.chain(["convergent", "nounwind"]);
        function.attributes = context
            .intern_attributes(&keys.map(|key| context.spelled_attribute(key)).collect::<Vec<_>>());
        (function.is_graph, function.next_number) = (is_graph, self.next_number);
        function
    }

    fn check_signature(&mut self, function: &Function, definition: &Record) {
        let Some(ty) = definition.id(1).map(|id| self.ty(id, definition.span)) else { return };
        let is_unknown = *self.context.type_kind(ty) == TypeKind::Unknown;
        let parameter_types = || function.parameters.iter().map(|parameter| &parameter.ty);
        let agrees = |(result, parameters, _): (Type, &[Type], bool)| {
            result == function.result && parameter_types().eq(parameters)
        };
        if !is_unknown && !self.context.signature(ty).is_some_and(agrees) {
            self.error(
                definition.span,
                "expected the result and the parameters that the function's type has",
            );
        }
    }

    /// Makes the blocks, and an empty instruction for each record. Gives the debug instructions at
    /// the end.
    fn place(&mut self, body: &mut Body<'r>, records: &'r [Record]) -> Vec<Record> {
        let (mut open, mut waiting) = (None, Vec::<&Record>::new());
        if body.function.is_graph {
            open =
                Some(self.open_block(body, self.context.name("graph"), body.function.header.span));
        }
        for (index, record) in records.iter().enumerate() {
            let is_debug = self.is_debug(record, body.function.is_graph);
            // Phis come first in a block, and nothing stands between blocks.
            let precedes_phi = || {
                records[index..]
                    .iter()
                    .find(|record| !self.is_debug(record, false))
                    .is_some_and(|record| record.name == "OpPhi")
            };
            let is_at_top =
                |block| body.function.last(block).is_none_or(|last| body.function[last].is_phi());
            if is_debug
                && (!waiting.is_empty()
                    || open.is_none_or(|block| is_at_top(block) && precedes_phi()))
            {
                waiting.push(record);
                continue;
            }
            if let Some(id) = record.result.clone()
                && !waiting.is_empty()
            {
                self.declared.leads.insert(id, waiting.drain(..).cloned().collect());
            }
            let id = record.result.as_deref().unwrap_or_default();
            match (record.name, open) {
                ("OpFunctionEnd", _) => {}
                ("OpFunctionParameter", _) if !body.function.has_body() => {
                    body.values.insert(id, Value::Argument(body.function.parameters.len() as u32));
                    let (ty, attributes) =
                        (self.result_type(record), self.decorations(record.result.as_ref()));
                    body.function.parameters.push(Parameter {
                        name: self.name(id),
                        ty,
                        attributes,
                        span: record.span,
                    });
                }
                ("OpLabel", _) => {
                    let block = self.open_block(body, self.name(id), record.span);
                    body.function.block_mut(block).source = Some(self.context.symbol(id));
                    body.blocks.insert(id, block);
                    open = Some(block);
                }
                (UNREADABLE, None) => {}
                (name, None) => {
                    self.error(record.span, format!("expected an OpLabel before this {name}"))
                }
                ("OpSelectionMerge" | "OpLoopMerge", Some(block)) => {
                    let next =
                        records[index + 1..].iter().find(|record| !record.name.ends_with("Line"));
                    if next.is_some_and(|next| next.name != UNREADABLE && !is_terminator(next)) {
                        self.error(
                            record.span,
                            format!("expected a branch directly after the {}", record.name),
                        );
                    }
                    body.merges.push((block, record));
                }
                (_, Some(block)) => {
                    self.reserve(body, block, record, is_debug);
                    if is_terminator(record) && (!body.function.is_graph || ends_body(record)) {
                        open = None;
                    }
                }
            }
        }
        waiting.into_iter().cloned().collect()
    }

    fn open_block(&self, body: &mut Body, name: Name, span: Span) -> BlockId {
        let (previous, block) = (body.function.last_block(), body.function.allocate_block(name));
        body.function.block_mut(block).span = span;
        body.function.link_block(block, previous);
        block
    }

    fn reserve(&mut self, body: &mut Body<'r>, block: BlockId, record: &'r Record, is_debug: bool) {
        let is_misplaced = matches!(
            grammar::class(record.name),
            "Type-Declaration" | "Constant-Creation" | "Annotation" | "Mode-Setting" | "Debug"
        );
        if is_misplaced && !is_debug || record.name == "OpFunctionParameter" {
            self.error(record.span, format!("expected no {} inside a block", record.name));
        }
        let opcode = match record.name {
            "OpPhi" => Opcode::Phi,
            _ if is_debug => Opcode::Debug,
            _ => Opcode::Opaque,
        };
        let is_unreadable = record.name == UNREADABLE && record.result.is_some();
        let ty = if is_unreadable { Type::UNKNOWN } else { self.result_type(record) };
        let id = body.function.allocate(Instruction::new(opcode, ty, []));
        body.function.link(id, block, None);
        body.instructions.push((id, record));
        let span = body.function[block].span.to(record.span);
        body.function.block_mut(block).span = span;
        if let Some(result) = record.result.as_ref()
            && ty != Type::VOID
        {
            body.values.entry(result).or_insert(id.into());
        }
    }

    fn merge(&mut self, body: &Body, record: &Record) -> Option<Merge> {
        let count = 1 + usize::from(record.name == "OpLoopMerge");
        let targets: Vec<BlockId> = record
            .uses()
            .take(count)
            .map(|id| self.block(body, id, record.span))
            .collect::<Option<_>>()?;
        Some(Merge {
            block: targets[0],
            continue_target: targets.get(1).copied(),
            control: record.terms[count..].into(),
        })
    }

    pub(super) fn block(&mut self, body: &Body, id: &Id, span: Span) -> Option<BlockId> {
        let block = body.blocks.get(&**id).copied();
        if block.is_none() && self.definitions.contains_key(&**id) {
            self.error(span, format!("expected a block of this function, found %{id}"));
        }
        block
    }

    /// The name of the set of an extended instruction.
    pub(super) fn import(&self, record: &Record) -> Option<std::borrow::Cow<'r, str>> {
        if !record.name.starts_with("OpExtInst") {
            return None;
        }
        let set = record.id(0)?;
        Some(self.definitions.get(&**set)?.text(0))
    }

    /// In a function, a non-semantic instruction that we do not know may print or stop, so it does
    /// not count as a debug record.
    pub(super) fn is_debug(&self, record: &Record, in_graph: bool) -> bool {
        let describes = |import: &str| {
            opcodes::is_debug_set(import) || in_graph && import.starts_with("NonSemantic.")
        };
        matches!(record.name, "OpLine" | "OpNoLine")
            || self.import(record).is_some_and(|import| describes(&import))
    }
}

fn is_terminator(record: &Record) -> bool {
    let name = record.name;
    name.starts_with("OpBranch")
        || name.starts_with("OpReturn")
        || matches!(name, "OpSwitch" | "OpUnreachable")
        || opcodes::ends_block(name)
}
