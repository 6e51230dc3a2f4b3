//! The values and blocks of the function being read, which may be used before they are defined.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::lexer::Token;
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    BlockId, ConstantKind, Entity, Fault, Function, InstId, Instruction, Name, Opcode, Type,
    TypeKind, Value,
};
use crate::sorting::Order;

pub(super) struct Locals {
    pub function: Function,
    /// The block that instructions go to.
    pub block: Option<BlockId>,
    names: FxHashMap<Name, Entity>,
    /// What has been used and not yet defined, with its first use.
    forward_references: IndexMap<Name, (Span, Option<BlockId>), FxBuildHasher>,
    /// In the order of the text.
    pub loose_names: Vec<LooseName>,
}

/// A `%name` that an opaque instruction holds as text, since it was not known as a value there.
pub(super) struct LooseName {
    pub name: Name,
    pub span: Span,
    /// Its place among the pieces of the instruction.
    pub piece: usize,
}

impl Locals {
    pub(crate) fn new(mut function: Function, likely_statements: usize) -> Locals {
        function.reserve_instructions(likely_statements);
        let names = FxHashMap::with_capacity_and_hasher(likely_statements, FxBuildHasher);
        Locals {
            function,
            block: None,
            names,
            forward_references: IndexMap::default(),
            loose_names: Vec::new(),
        }
    }

    pub(crate) fn find(&self, name: Name) -> Option<Entity> {
        self.names.get(&name).copied()
    }

    pub(crate) fn fault(&mut self, block: Option<BlockId>, message: &str) {
        self.function.faults.push(Fault { block, message: message.to_owned() });
    }

    fn entity(
        &mut self,
        name: Name,
        span: Span,
        placeholder: impl FnOnce(&mut Function) -> Entity,
    ) -> Entity {
        *self.names.entry(name).or_insert_with(|| {
            self.forward_references.insert(name, (span, self.block));
            placeholder(&mut self.function)
        })
    }
}

impl Reader<'_> {
    pub(super) fn typed_value(&mut self, locals: &mut Locals) -> Read<(Type, Value)> {
        let ty = self.value_type()?;
        Ok((ty, self.value(locals, ty)?))
    }

    pub(super) fn value(&mut self, locals: &mut Locals, ty: Type) -> Read<Value> {
        if self.token() != Token::Local {
            return self.constant(ty).map(Value::from);
        }
        let span = self.span();
        let name = self.name(Token::Local)?;
        let placeholder = |function: &mut Function| {
            function.allocate(Instruction::new(Opcode::Opaque, ty, []).named(name)).into()
        };
        let value = match locals.entity(name, span, placeholder) {
            Entity::Instruction(id) => Value::Instruction(id),
            Entity::Argument(index) => Value::Argument(index),
            Entity::Block(_) => {
                return Err(Diagnostic::error(span, "expected a value, found the name of a block"));
            }
        };
        match (locals.function.type_of(value, self.context), value) {
            // The uses of an opaque instruction are all that tells its type.
            (Type::UNKNOWN, Value::Instruction(id)) => locals.function.instruction_mut(id).ty = ty,
            (found, Value::Instruction(id)) if self.points_to_unknown(found) => {
                self.check_type(ty, found, span)?;
                locals.function.instruction_mut(id).ty = ty;
            }
            (found, _) => self.check_type(ty, found, span)?,
        }
        Ok(value)
    }

    /// As does a typed pointer into a struct whose definition is missing.
    fn points_to_unknown(&self, ty: Type) -> bool {
        self.module.flavour.typed_pointers
            && matches!(
                self.context.type_kind(self.context.scalar_type(ty)),
                TypeKind::Pointer { pointee: Some(Type::UNKNOWN), .. }
            )
    }

    /// `label %name`
    pub(super) fn label(&mut self, locals: &mut Locals) -> Read<BlockId> {
        self.expect_word("label")?;
        self.block_reference(locals)
    }

    pub(super) fn block_reference(&mut self, locals: &mut Locals) -> Read<BlockId> {
        let span = self.span();
        let name = self.name(Token::Local)?;
        match locals.entity(name, span, |function| function.allocate_block(name).into()) {
            Entity::Block(block) => Ok(block),
            _ => Err(Diagnostic::error(span, "expected a block, found the name of a value")),
        }
    }

    pub(super) fn define_parameters(&mut self, locals: &mut Locals) {
        for index in 0..locals.function.parameters.len() {
            let parameter = &locals.function.parameters[index];
            let (name, _) = self.claim(locals, parameter.name, parameter.span, |_| true);
            locals.function.parameters[index].name = name;
            locals.names.insert(name, Entity::Argument(index as u32));
        }
    }

    /// Starts a block.
    pub(super) fn define_block(&mut self, locals: &mut Locals, name: Name, span: Span) -> BlockId {
        let (name, forward_references) =
            self.claim(locals, name, span, |entity| matches!(entity, Entity::Block(_)));
        let function = &mut locals.function;
        let block = match forward_references {
            Some(Entity::Block(block)) => block,
            _ => function.allocate_block(name),
        };
        function.block_mut(block).span = span;
        function.link_block(block, function.last_block());
        locals.names.insert(name, block.into());
        locals.block = Some(block);
        block
    }

    pub(super) fn define_instruction(
        &mut self,
        locals: &mut Locals,
        mut instruction: Instruction,
    ) -> InstId {
        if !instruction.has_result() {
            return locals.function.allocate(instruction);
        }
        let span = instruction.span;
        let (name, forward_references) = self.claim(locals, instruction.name, span, |entity| {
            matches!(entity, Entity::Instruction(_))
        });
        instruction.name = name;
        let Some(Entity::Instruction(id)) = forward_references else {
            let id = locals.function.allocate(instruction);
            locals.names.insert(name, id.into());
            return id;
        };
        let used_as = locals.function[id].ty;
        if instruction.ty == Type::UNKNOWN {
            instruction.ty = used_as;
        } else if !self.context.types_agree(used_as, instruction.ty) {
            let [wanted, found] = [used_as, instruction.ty].map(|ty| self.spell(ty));
            let message = format!(
                "expected a result of type {wanted}, as it is used above, found one of type {found}"
            );
            self.report_fault(locals, Diagnostic::error(span, message));
        } else if self.points_to_unknown(instruction.ty) {
            instruction.ty = used_as;
        }
        locals.function.set_instruction(id, instruction);
        id
    }

    /// The name that a definition gets, and the placeholder that waited for it.
    fn claim(
        &mut self,
        locals: &mut Locals,
        wanted: Name,
        span: Span,
        fits: fn(Entity) -> bool,
    ) -> (Name, Option<Entity>) {
        let next = locals.function.next_number;
        let name = if wanted == Name::None { Name::Number(next) } else { wanted };
        let known = locals.find(name);
        if let Name::Number(number) = name {
            locals.function.next_number = next.max(number + 1);
        }
        if known.is_some_and(|entity| {
            !fits(entity) || locals.forward_references.swap_remove(&name).is_none()
        }) {
            let message = format!(
                "expected a new name, found %{}, which is taken",
                self.context.bare_name(name)
            );
            self.report_fault(locals, Diagnostic::error(span, message));
            // A number that no text can use keeps the second one apart.
            return (Name::Number(1 << 31 | span.start), None);
        }
        if matches!(name, Name::Number(number) if number < next) && !locals.function.edited {
            self.report(Diagnostic::warning(
                span,
                format!("expected %{next} or a higher number; the function is renumbered"),
            ));
            locals.function.edited = true;
        }
        (name, known)
    }

    /// Substitutes a placeholder for each name that was never defined.
    pub(super) fn settle_awaited(&mut self, locals: &mut Locals) {
        let mut stand_ins = FxHashMap::default();
        let mut forward_references: Vec<_> = locals.forward_references.drain(..).collect();
        forward_references.order_by(|(_, (span, _))| *span);
        for (name, (span, user)) in forward_references {
            match locals.names[&name] {
                Entity::Instruction(id) => {
                    let constant = self
                        .context
                        .intern_constant(locals.function[id].ty, ConstantKind::Undefined(name));
                    stand_ins.insert(Value::from(id), Value::from(constant));
                    locals.function.free(id);
                }
                Entity::Block(block) => {
                    locals.function.link_block(block, locals.function.last_block())
                }
                Entity::Argument(_) => {}
            }
            if !locals.function.incomplete {
                locals.block = user;
                let message = format!(
                    "%{} is used but not defined in this function",
                    self.context.bare_name(name)
                );
                self.report_fault(locals, Diagnostic::error(span, message));
            }
        }
        if stand_ins.is_empty() {
            return;
        }
        for id in locals.function.instructions().collect::<Vec<_>>() {
            for operand in &mut locals.function.instruction_mut(id).operands {
                *operand = stand_ins.get(operand).copied().unwrap_or(*operand);
            }
        }
    }

    /// Reports a diagnostic, and marks the current block with it.
    pub(super) fn report_fault(&mut self, locals: &mut Locals, diagnostic: Diagnostic) {
        locals.fault(locals.block, &diagnostic.message);
        self.report(diagnostic);
    }
}
