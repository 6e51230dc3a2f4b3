//! One record as an instruction: a shared opcode where the meaning is the same, and otherwise
//! opaque.

use std::rc::Rc;

use super::super::{UNREADABLE, opcodes};
use super::body::Body;
use super::{Lifter, storage_class, volatility};
use crate::ir::{
    Alignment, Attributes, BlockId, CallSite, Detail, Effects, Flags, Id, InstId, Instruction,
    Name, Opcode, Operation, Record, Term, Type, TypeKind, Value,
};

impl<'r> Lifter<'r> {
    pub(super) fn instruction(&mut self, body: &mut Body, id: InstId, record: &Record) {
        let (opcode, ty) = (body.function[id].opcode, body.function[id].ty);
        let mut instruction = self.branching(body, record, ty).unwrap_or_else(|| {
            let ids = record.terms.iter().filter_map(Term::as_id);
            let operands: Vec<Value> = ids.map(|id| self.value(body, id, record)).collect();
            let shared = self
                .memory_access(body, record, ty, &operands)
                .or_else(|| self.computation(body, record, ty, &operands));
            shared.unwrap_or_else(|| {
                self.opaque(body, record, opcode == Opcode::Debug, ty, &operands)
            })
        });
        if let Some(initial) = record.id(1)
            && instruction.opcode == Opcode::Alloca
        {
            let store = Instruction::store(self.value(body, initial, record), id.into(), None);
            let store = body.function.allocate(Instruction {
                span: record.span,
                ..store.with_flags(Flags::INITIALIZER)
            });
            body.function.link(store, body.function.block_of(id), body.function.next(id));
        }
        let result = record.result.as_ref();
        instruction.name = match result {
            Some(id) if ty != Type::VOID => self.name(id),
            _ => Name::None,
        };
        instruction.source = result.map(|id| self.context.symbol(id));
        (instruction.decorations, instruction.span) = (self.decorations(result), record.span);
        body.function.set_instruction(id, instruction);
    }

    fn value(&mut self, body: &Body, id: &Id, user: &Record) -> Value {
        if let Some(value) = body.values.get(&**id) {
            return *value;
        }
        // A debug instruction may name another, though that has no value.
        let is_foreign =
            self.definitions.contains_key(&**id) && !self.declared.places.contains_key(id);
        if is_foreign && !self.is_debug(user, true) {
            self.error(user.span, format!("expected a value of this function, found %{id}"));
        }
        self.constant(id).into()
    }

    /// Phis and terminators. A label that is not a block is left out, with an error.
    fn branching(&mut self, body: &Body, record: &Record, ty: Type) -> Option<Instruction> {
        let (opcode, is_label): (Opcode, fn(usize) -> bool) = match record.name {
            "OpPhi" => (Opcode::Phi, |index| index % 2 == 1),
            "OpBranch" => (Opcode::Jump, |_| true),
            "OpBranchConditional" => (Opcode::Branch, |index| index > 0),
            "OpSwitch" => (Opcode::Switch, |index| index > 0),
            "OpReturn" | "OpReturnValue" => (Opcode::Ret, |_| false),
            "OpUnreachable" => (Opcode::Unreachable, |_| false),
            _ => return None,
        };
        let (mut instruction, mut blocks) =
            (Instruction::new(opcode, ty, []), Vec::<Option<BlockId>>::new());
        for (index, term) in record.terms.iter().enumerate() {
            match term {
                Term::Id(id) if is_label(index) => blocks.push(self.block(body, id, record.span)),
                Term::Id(id) => instruction.operands.push(self.value(body, id, record)),
                _ if opcode == Opcode::Switch => {
                    let selector = body.function.type_of(instruction.operands[0], self.context);
                    let ty = self.context.integer_bits(selector).map_or(Type::I32, |_| selector);
                    instruction.operands.push(self.context.integer(ty, term.bits()?.into()).into());
                }
                _ => {}
            }
        }
        if opcode == Opcode::Branch && record.terms.len() > 3 {
            instruction.detail = Detail::Indices(literals(record));
        }
        instruction.blocks = blocks.iter().flatten().copied().collect();
        if blocks.contains(&None) {
            let words = record.terms.iter().cloned().map(Some).collect();
            let operation = Operation {
                name: record.name,
                terms: words,
                effects: Effects::all(),
                has_id: opcode == Opcode::Phi,
                ends_block: opcode != Opcode::Phi,
            };
            let blocks = if operation.ends_block { instruction.blocks } else { Default::default() };
            instruction = Instruction { blocks, ..Instruction::new(Opcode::Opaque, ty, []) }
                .with_detail(Detail::Operation(Rc::new(operation)));
        }
        Some(instruction)
    }

    /// Variables, access chains, and loads and stores that say no more than an alignment.
    fn memory_access(
        &mut self,
        body: &Body,
        record: &Record,
        ty: Type,
        operands: &[Value],
    ) -> Option<Instruction> {
        let context = self.context;
        let pointer = |ty: Type| match context.type_kind(ty) {
            TypeKind::Pointer { space, pointee } => Some((*space, *pointee)),
            _ => None,
        };
        let base = || pointer(body.function.type_of(*operands.first()?, context));
        let alignment = |mask: usize| match (record.spelling(mask), record.bits(mask + 1)) {
            ("", _) => Some(None),
            ("Aligned", Some(bytes)) => Alignment::new(bytes).map(Some),
            _ => None,
        };
        let access = match (record.name, operands) {
            ("OpVariable", _) if record.bits(0) == Some(storage_class("Function").into()) => {
                let detail = Detail::Alloca { ty: pointer(ty)?.1?, align: None };
                return Some(Instruction::new(Opcode::Alloca, ty, []).with_detail(detail));
            }
            ("OpAccessChain" | "OpInBoundsAccessChain", [base_pointer, indices @ ..]) => {
                let leading = [*base_pointer, context.integer(Type::I32, 0).into()];
                let chain = Instruction::new(
                    Opcode::GetElementPtr,
                    ty,
                    leading.into_iter().chain(indices.iter().copied()),
                );
                let flags =
                    if record.name == "OpAccessChain" { Flags::empty() } else { Flags::INBOUNDS };
                return Some(chain.with_detail(Detail::Element(base()?.1?)).with_flags(flags));
            }
            ("OpLoad", &[address]) => Instruction::load(ty, address, alignment(1)?),
            ("OpStore", &[address, value]) => Instruction::store(value, address, alignment(2)?),
            _ => return None,
        };
        let is_volatile = base().is_some_and(|(space, _)| self.memory.is_volatile(space));
        Some(access.with_flags(if is_volatile { Flags::VOLATILE } else { Flags::empty() }))
    }

    fn computation(
        &mut self,
        body: &Body,
        record: &Record,
        ty: Type,
        operands: &[Value],
    ) -> Option<Instruction> {
        let context = self.context;
        let type_of = |value: &Value| body.function.type_of(*value, context);
        let made = |opcode| Instruction::new(opcode, ty, operands.iter().copied());
        let path = || Some(literals(record)).filter(|path| !path.is_empty()).map(Detail::Indices);
        let is_transparent = |value| context.member_count(type_of(value)).is_some();
        match (record.name, operands) {
            ("OpSelect", _) => return Some(made(Opcode::Select)),
            ("OpCompositeExtract", [whole]) if is_transparent(whole) => {
                return Some(made(Opcode::ExtractValue).with_detail(path()?));
            }
            ("OpCompositeInsert", [part, whole]) if is_transparent(whole) => {
                return Some(
                    Instruction::new(Opcode::InsertValue, ty, [*whole, *part]).with_detail(path()?),
                );
            }
            ("OpFunctionCall", [_, arguments @ ..]) => {
                let callee = self.definitions.get(&**record.id(0)?)?;
                if callee.name != "OpFunction" {
                    return None;
                }
                let site = CallSite {
                    function_type: *self.declared.types.get(callee.id(1)?)?,
                    convention: Attributes::NONE,
                    result: Attributes::NONE,
                    arguments: vec![Attributes::NONE; arguments.len()],
                    attributes: Attributes::NONE,
                    bundles: Vec::new(),
                };
                return Some(made(Opcode::Call).with_detail(Detail::Call(Rc::new(site))));
            }
            _ => {}
        }
        let from = type_of(operands.first()?);
        context.primitive_bits(from).and(context.primitive_bits(ty))?;
        let on_booleans = context.scalar_type(from) == Type::I1;
        if opcodes::shared(record.name, !on_booleans).next().is_some() {
            let wanted = if on_booleans { "numbers" } else { "booleans" };
            self.error(
                record.span,
                format!("expected {wanted} as the operands of {}", record.name),
            );
        }
        opcodes::shared_opcode(context, record.name, from, ty).map(made)
    }

    fn opaque(
        &self,
        body: &Body,
        record: &Record,
        is_debug: bool,
        ty: Type,
        operands: &[Value],
    ) -> Instruction {
        let context = self.context;
        let takes_pointer = || {
            operands
                .iter()
                .any(|operand| context.is_pointer(body.function.type_of(*operand, context)))
        };
        let mut effects = match self.import(record) {
            _ if is_debug => Effects::empty(),
            // A graph computes its outputs and does nothing else.
            Some(_) if body.function.is_graph && ty != Type::VOID => Effects::empty(),
            Some(import)
                if opcodes::is_pure_set(&import)
                    && ty != Type::VOID
                    && !takes_pointer()
                    && record.spelling(1).parse::<u32>().is_err() =>
            {
                Effects::empty()
            }
            Some(_) => opcodes::ANYTHING,
            None if volatility::has_volatile_operand(record) => opcodes::ANYTHING,
            None if record.name.ends_with("Read") && self.memory.has_volatile() => {
                opcodes::ANYTHING
            }
            None => opcodes::effects(record.name, record.result.is_some()),
        };
        // All invocations of a group compute a cooperative matrix together.
        if let TypeKind::Other(name) = context.type_kind(ty)
            && context.text(*name).contains("Cooperative")
        {
            effects |= Effects::CONVERGENT;
        }
        let ends_block = opcodes::ends_block(record.name)
            || record.name == UNREADABLE && record.spelling(0).starts_with("OpBranch");
        let terms =
            record.terms.iter().map(|term| term.as_id().is_none().then(|| term.clone())).collect();
        let operation = Operation {
            name: record.name,
            terms,
            effects,
            has_id: record.result.is_some(),
            ends_block,
        };
        let opcode = if is_debug { Opcode::Debug } else { Opcode::Opaque };
        Instruction::new(opcode, ty, operands.iter().copied())
            .with_detail(Detail::Operation(Rc::new(operation)))
    }
}

fn literals(record: &Record) -> Rc<[u32]> {
    record.terms.iter().filter_map(|term| Some(term.bits()? as u32)).collect()
}
