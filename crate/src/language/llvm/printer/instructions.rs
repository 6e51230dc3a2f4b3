//! Instructions.

use rustc_hash::FxHashMap;

use super::super::keywords;
use super::Printer;
use crate::ir::{
    Access, Alignment, BlockId, CallSite, DebugArgument, DebugRecord, Detail, Flags, Function,
    InstId, Instruction, Opcode, Piece, Type, TypeKind, Value,
};
use crate::language::printed::Identity;
use crate::listing::{Noise, TokenKind};
use crate::sorting::Order;

impl Printer<'_> {
    pub(crate) fn instruction(&mut self, function: &Function, id: InstId) {
        let instruction = &function[id];
        if instruction.has_result() {
            self.local(function, id.into());
            self.mark(" = ");
        }
        if let Some((word, _)) =
            keywords::TAIL_KINDS.iter().find(|(_, flag)| instruction.flags.contains(*flag))
        {
            self.lead(word);
        }
        match &instruction.detail {
            Detail::Debug(record) if record.as_call.is_none() => {
                return self.debug(function, instruction, record);
            }
            Detail::Debug(record) => self.debug(function, instruction, record),
            Detail::Opaque(pieces) => self.opaque(function, instruction, pieces),
            _ => {
                self.token(TokenKind::Opcode, instruction.opcode.name());
                if matches!(instruction.opcode, Opcode::Load | Opcode::Store)
                    && instruction.access().ordering.is_some()
                {
                    self.trail("atomic");
                }
                self.modifiers(instruction.opcode, instruction.flags);
                if !matches!(instruction.opcode, Opcode::Unreachable | Opcode::Fence) {
                    self.space();
                }
                self.operands(function, id);
            }
        }
        if let Some(location) = instruction.location {
            self.attachment("dbg", location, ", ");
        }
        self.attachments(instruction.attachments, ", ");
    }

    fn operands(&mut self, function: &Function, id: InstId) {
        let instruction = &function[id];
        let operands = &instruction.operands[..];
        match (instruction.opcode, &instruction.detail) {
            (_, Detail::Call(site)) => self.call(function, instruction, site),
            (_, Detail::Access(access)) => self.memory_access(function, instruction, access),
            (_, Detail::Alloca { ty, align }) => {
                self.ty(*ty);
                for count in operands {
                    self.mark(", ");
                    self.typed_value(function, *count);
                }
                self.alignment(*align);
                if let Some(space @ 1..) = self.context.address_space(instruction.ty) {
                    self.mark(", ");
                    self.token(TokenKind::Keyword, &format!("addrspace({space})"));
                }
            }
            (Opcode::Binary(_) | Opcode::ICmp(_) | Opcode::FCmp(_), _) => {
                self.typed_value(function, operands[0]);
                self.mark(", ");
                self.value(function, operands[1]);
            }
            (Opcode::Cast(_), _) => {
                self.typed_value(function, operands[0]);
                self.cast_target(instruction.ty);
            }
            (Opcode::Phi, _) => self.phi(function, id),
            (Opcode::VaArg, _) => {
                self.typed_value(function, operands[0]);
                self.mark(", ");
                self.ty(instruction.ty);
            }
            (opcode, _) if opcode.is_pad() => self.pad(function, instruction),
            (opcode, _) if opcode.is_terminator() => self.terminator(function, instruction),
            (_, detail) => {
                if let Detail::Element(element) = detail {
                    self.ty(*element);
                    self.mark(", ");
                }
                self.typed_values(function, operands);
                self.indices(detail);
            }
        }
    }

    fn phi(&mut self, function: &Function, id: InstId) {
        let (phi, block) = (&function[id], function.block_of(id));
        let mut entries = Vec::with_capacity(phi.blocks.len());
        for (source, value) in phi.incoming() {
            let edges = self.repeated_edges.get(&(source, block)).copied().unwrap_or(1);
            entries.extend(std::iter::repeat_n((source, value), edges));
        }
        if let Detail::WrittenOrder(order) = &phi.detail
            && order.len() == entries.len()
        {
            // Each entry takes the next place that its block had in the input.
            let mut places = FxHashMap::<BlockId, Vec<usize>>::default();
            for (place, source) in order.iter().enumerate().rev() {
                places.entry(*source).or_default().push(place);
            }
            entries.order_by(|(source, _)| {
                places.get_mut(source).and_then(Vec::pop).unwrap_or(usize::MAX)
            });
        }
        self.ty(phi.ty);
        self.space();
        self.separated(entries, |printer, (source, value)| {
            printer.mark("[ ");
            printer.value(function, value);
            printer.mark(", ");
            printer.local(function, source.into());
            printer.mark(" ]");
        });
    }

    fn memory_access(&mut self, function: &Function, instruction: &Instruction, access: &Access) {
        if let Some(operation) = access.operation {
            self.lead(self.context.text(operation));
        }
        if instruction.opcode == Opcode::Load {
            self.ty(instruction.ty);
            self.mark(", ");
        }
        self.typed_values(function, &instruction.operands);
        if let Some(scope) = access.scope {
            self.trail(&format!("syncscope({})", self.context.text(scope)));
        }
        for ordering in access.ordering.into_iter().chain(access.failure_ordering) {
            self.trail(ordering.into());
        }
        self.alignment(access.align);
    }

    fn alignment(&mut self, align: Option<Alignment>) {
        if let Some(align) = align {
            self.noise(Noise::ALIGNMENT, |printer| {
                printer.mark(", ");
                printer.marked(TokenKind::Keyword, Identity::Spelling, |out| {
                    out.push_str("align ");
                    out.push_str(itoa::Buffer::new().format(align.bytes()));
                });
            });
        }
    }

    fn call(&mut self, function: &Function, call: &Instruction, site: &CallSite) {
        self.attributes_before(site.convention);
        self.noise(Noise::ATTRIBUTES, |printer| printer.attributes_before(site.result));
        let (_, parameters, variadic) =
            self.context.signature(site.function_type).unwrap_or((call.ty, &[], true));
        self.ty(if variadic { site.function_type } else { call.ty });
        self.space();
        self.value(function, call.operands[0]);
        self.mark("(");
        self.separated(call.arguments().iter().enumerate(), |printer, (index, argument)| {
            let ty = function.type_of(*argument, printer.context);
            if parameters.get(index) == Some(&Type::METADATA) && ty != Type::METADATA {
                printer.ty(Type::METADATA);
                printer.space();
            }
            printer.ty(ty);
            printer.attributes_after(site.arguments[index]);
            printer.space();
            printer.value(function, *argument);
        });
        if call.flags.contains(Flags::FORWARDS_VARARGS) {
            self.mark(if site.arguments.is_empty() { "..." } else { ", ..." });
        }
        self.mark(")");
        self.attributes_after(site.attributes);
        if !site.bundles.is_empty() {
            let mut rest = &call.operands[1 + site.arguments.len()..];
            self.mark(" [ ");
            self.separated(&site.bundles, |printer, bundle| {
                let operands;
                (operands, rest) = rest.split_at(bundle.operand_count as usize);
                printer.token(TokenKind::String, printer.context.text(bundle.tag));
                printer.mark("(");
                printer.typed_values(function, operands);
                printer.mark(")");
            });
            self.mark(" ]");
        }
        if let [normal, others @ ..] = &call.blocks[..] {
            self.continuation(10);
            self.lead("to");
            self.label(function, *normal);
            match call.opcode {
                Opcode::Invoke => self.unwind_target(function, others.first()),
                _ => self.label_list(function, others),
            }
        }
    }

    fn debug(&mut self, function: &Function, instruction: &Instruction, record: &DebugRecord) {
        let kind = self.context.text(record.kind);
        if record.as_call.is_some() {
            self.token(TokenKind::Opcode, "call");
            self.space();
            self.ty(Type::VOID);
            self.space();
            self.formatted(TokenKind::Global, Identity::Spelling, format_args!("@llvm.dbg.{kind}"));
        } else {
            self.formatted(TokenKind::Opcode, Identity::Spelling, format_args!("#dbg_{kind}"));
        }
        self.mark("(");
        let location = match record.as_call {
            None => instruction.location.map(DebugArgument::Node),
            Some(_) => None,
        };
        let mut operands = instruction.operands.iter().copied();
        self.separated(record.arguments.iter().copied().chain(location), |printer, argument| {
            if record.as_call.is_some() && !matches!(argument, DebugArgument::Offset(_)) {
                printer.ty(Type::METADATA);
                printer.space();
            }
            let print_value = |printer: &mut Self, value: Value| {
                printer.typed_value(
                    function,
                    value
                        .as_constant()
                        .map_or(value, |constant| printer.surviving(constant).into()),
                );
            };
            match argument {
                DebugArgument::Node(node) => printer.metadata(node),
                DebugArgument::Offset(offset) => printer.typed_constant(offset),
                DebugArgument::Value => printer.separated(operands.next(), print_value),
                DebugArgument::List(count) => {
                    printer.token(TokenKind::Metadata, "!DIArgList");
                    printer.mark("(");
                    printer.separated(operands.by_ref().take(count as usize), print_value);
                    printer.mark(")");
                }
            }
        });
        self.mark(")");
        self.attributes_after(record.as_call.unwrap_or_default());
    }

    fn opaque(&mut self, function: &Function, instruction: &Instruction, pieces: &[Piece]) {
        let (mut operands, mut blocks) = (instruction.operands.iter(), instruction.blocks.iter());
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) => match self.context.text(*text) {
                    " " => self.space(),
                    text => self.token(
                        if index == 0 { TokenKind::Opcode } else { TokenKind::Keyword },
                        text,
                    ),
                },
                Piece::Operand => self
                    .separated(operands.next(), |printer, value| printer.value(function, *value)),
                Piece::Block => self.separated(blocks.next(), |printer, block| {
                    printer.local(function, (*block).into())
                }),
            }
        }
    }

    fn pad(&mut self, function: &Function, pad: &Instruction) {
        if pad.opcode == Opcode::LandingPad {
            self.ty(pad.ty);
            if pad.flags.contains(Flags::CLEANUP) {
                self.continuation(10);
                self.token(TokenKind::Keyword, "cleanup");
            }
            for clause in &pad.operands {
                let ty = self.context.type_kind(function.type_of(*clause, self.context));
                self.continuation(10);
                self.lead(if matches!(ty, TypeKind::Array { .. }) { "filter" } else { "catch" });
                self.typed_value(function, *clause);
            }
            return;
        }
        self.lead("within");
        self.value(function, pad.operands[0]);
        if pad.opcode == Opcode::CatchSwitch {
            let handler_count =
                pad.blocks.len() - usize::from(pad.flags.contains(Flags::UNWINDS_TO_BLOCK));
            self.label_list(function, &pad.blocks[..handler_count]);
            self.unwind_target(function, pad.blocks.get(handler_count));
        } else {
            self.mark(" [");
            self.typed_values(function, &pad.operands[1..]);
            self.mark("]");
        }
    }

    fn terminator(&mut self, function: &Function, instruction: &Instruction) {
        let (operands, blocks) = (&instruction.operands[..], &instruction.blocks[..]);
        match instruction.opcode {
            Opcode::Ret if operands.is_empty() => self.ty(Type::VOID),
            Opcode::CatchRet | Opcode::CleanupRet => {
                self.lead("from");
                self.value(function, operands[0]);
                if instruction.opcode == Opcode::CleanupRet {
                    return self.unwind_target(function, blocks.first());
                }
                self.space();
                self.lead("to");
                self.label(function, blocks[0]);
            }
            Opcode::IndirectBr => {
                self.typed_value(function, operands[0]);
                self.mark(",");
                self.label_list(function, blocks);
            }
            Opcode::Switch => {
                for (index, (target, value)) in instruction.incoming().enumerate() {
                    if index > 0 {
                        self.continuation(4);
                    }
                    self.typed_value(function, value);
                    self.mark(", ");
                    self.label(function, target);
                    if index == 0 {
                        self.mark(" [");
                    }
                }
                self.continuation(2);
                self.mark("]");
            }
            _ => {
                self.typed_values(function, operands);
                if !operands.is_empty() && !blocks.is_empty() {
                    self.mark(", ");
                }
                self.separated(blocks, |printer, block| printer.label(function, *block));
            }
        }
    }

    fn unwind_target(&mut self, function: &Function, target: Option<&BlockId>) {
        self.trail("unwind");
        match target {
            Some(target) => {
                self.space();
                self.label(function, *target);
            }
            None => self.trail("to caller"),
        }
    }

    fn label_list(&mut self, function: &Function, blocks: &[BlockId]) {
        self.mark(" [");
        self.separated(blocks, |printer, block| printer.label(function, *block));
        self.mark("]");
    }

    fn label(&mut self, function: &Function, block: BlockId) {
        self.ty(Type::LABEL);
        self.space();
        self.local(function, block.into());
    }

    fn typed_values(&mut self, function: &Function, values: &[Value]) {
        self.separated(values, |printer, value| printer.typed_value(function, *value));
    }

    fn typed_value(&mut self, function: &Function, value: Value) {
        self.ty(function.type_of(value, self.context));
        self.space();
        self.value(function, value);
    }

    fn value(&mut self, function: &Function, value: Value) {
        match value {
            Value::Constant(constant) => self.constant(constant),
            Value::Instruction(id) => self.local(function, id.into()),
            Value::Argument(index) => self.local(function, crate::ir::Entity::Argument(index)),
        }
    }
}
