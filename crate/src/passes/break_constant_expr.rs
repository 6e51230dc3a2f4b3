//! Turns each constant expression that is an operand into instructions before its user, innermost
//! first.
//!
//! A vector, struct or array that holds one is rebuilt member by member. Operands that must be
//! constant stay so, and neither the CFG nor the initialisers of globals change.

use rustc_hash::FxHashMap;

use crate::ir::{
    Constant, ConstantKind, Context, Detail, Editor, InstId, Instruction, Opcode, Place, Type,
    TypeKind, Value,
};
use crate::manager::{FunctionPass, PassContext};

pub(super) struct BreakConstantExpr {
    /// Rebuilds every constant struct, for back ends that have none.
    pub all_structs: bool,
}

impl FunctionPass for BreakConstantExpr {
    fn run(&mut self, editor: &mut Editor, _: &mut PassContext) {
        for user in editor.instructions().collect::<Vec<_>>() {
            let instruction = editor.shared(user);
            let mut builder = Builder {
                pass: self,
                user,
                place: Place::Before(user),
                built: FxHashMap::default(),
            };
            for (index, operand) in instruction.operands.iter().enumerate() {
                let Some(constant) = operand.as_constant().filter(|constant| {
                    !instruction.is_debug() && self.has_expression(editor.context(), *constant)
                }) else {
                    continue;
                };
                if let Some(reason) = reason_to_stay(editor, &instruction, index)
                    .or_else(|| self.is_stuck(editor.context(), constant))
                {
                    editor.decline(user, |say| {
                        format!("an operand of {} stays constant: {reason}", say.value(user))
                    });
                    continue;
                }
                if instruction.is_phi() {
                    builder.place = Place::BeforeTerminator(instruction.blocks[index]);
                    builder.built.clear();
                }
                editor.remark(user, |say| {
                    format!(
                        "a constant operand of {} is now computed by instructions",
                        say.value(user)
                    )
                });
                let value = builder.build(editor, constant);
                editor.set_operand(user, index, value);
            }
        }
    }
}

impl BreakConstantExpr {
    /// Whether there is something to break in the constant. What `ptrauth` and the like wrap must
    /// stay.
    fn has_expression(&self, context: &Context, constant: Constant) -> bool {
        match context.constant_kind(constant) {
            ConstantKind::Expression(_) => true,
            ConstantKind::Wrapped(..) => false,
            ConstantKind::Aggregate(_) | ConstantKind::Zero
                if self.all_structs && holds_struct(context, context.constant_type(constant)) =>
            {
                true
            }
            _ => context
                .constant_operands(constant)
                .iter()
                .any(|part| self.has_expression(context, *part)),
        }
    }

    fn is_stuck(&self, context: &Context, constant: Constant) -> Option<&'static str> {
        match context.constant_kind(constant) {
            ConstantKind::Expression(expression) if expression.in_range.is_some() => {
                Some("no instruction can carry its inrange")
            }
            ConstantKind::Zero
                if member_total(context, context.constant_type(constant)) > MAX_MEMBERS =>
            {
                Some("it has too many members to rebuild")
            }
            _ => None,
        }
    }
}

/// A `zeroinitializer` is short to write and can be of any size.
const MAX_MEMBERS: u64 = 4096;

/// Builds the operands of one user, sharing equal parts.
struct Builder<'p> {
    pass: &'p BreakConstantExpr,
    user: InstId,
    place: Place,
    built: FxHashMap<Constant, Value>,
}

impl Builder<'_> {
    fn build(&mut self, editor: &mut Editor, constant: Constant) -> Value {
        let context = editor.context();
        if !self.pass.has_expression(context, constant)
            || self.pass.is_stuck(context, constant).is_some()
        {
            return constant.into();
        }
        if let Some(value) = self.built.get(&constant) {
            return *value;
        }
        let ty = context.constant_type(constant);
        let value = match context.constant_kind(constant) {
            ConstantKind::Expression(expression) => {
                let mut instruction = Instruction::new(
                    expression.opcode,
                    ty,
                    expression.operands.iter().map(|operand| Value::from(*operand)),
                )
                .with_flags(expression.flags)
                .with_detail(expression.detail.clone());
                for (index, operand) in expression.operands.iter().enumerate() {
                    if reason_to_stay(editor, &instruction, index).is_none() {
                        instruction.operands[index] = self.build(editor, *operand);
                    }
                }
                self.emit(editor, instruction)
            }
            ConstantKind::Splat(element) => {
                let (poison, lane) =
                    (Value::from(context.poison(ty)), self.build(editor, *element));
                let first = self.emit(
                    editor,
                    Instruction::new(
                        Opcode::InsertElement,
                        ty,
                        [poison, lane, context.zero(Type::I32).into()],
                    ),
                );
                let mask = context.zero(context.shaped_like(ty, Type::I32));
                self.emit(
                    editor,
                    Instruction::new(Opcode::ShuffleVector, ty, [first, poison, mask.into()]),
                )
            }
            _ => self.rebuild(editor, constant, ty),
        };
        self.built.insert(constant, value);
        value
    }

    /// Starts from the members that can stay constant, and inserts the others.
    fn rebuild(&mut self, editor: &mut Editor, constant: Constant, ty: Type) -> Value {
        let context = editor.context();
        let members: Vec<Constant> =
            (0..).map_while(|index| context.member(constant, index)).collect();
        let is_all = self.pass.all_structs && holds_struct(context, ty);
        let is_inserted = |member: Constant| is_all || self.pass.has_expression(context, member);
        let start = if members.iter().all(|member| is_inserted(*member)) {
            context.poison(ty)
        } else {
            let hole = |member: &Constant| {
                if is_inserted(*member) {
                    context.poison(context.constant_type(*member))
                } else {
                    *member
                }
            };
            context.aggregate(ty, members.iter().map(hole).collect())
        };
        let inserted: Vec<(Constant, u32)> =
            members.into_iter().zip(0..).filter(|(member, _)| is_inserted(*member)).collect();
        inserted.into_iter().fold(start.into(), |whole, (member, index)| {
            let part = self.build(editor, member);
            let instruction = match context.vector_shape(ty) {
                Some(_) => Instruction::new(
                    Opcode::InsertElement,
                    ty,
                    [whole, part, context.integer(Type::I32, index.into()).into()],
                ),
                None => Instruction::new(Opcode::InsertValue, ty, [whole, part])
                    .with_detail(Detail::Indices([index].into())),
            };
            self.emit(editor, instruction)
        })
    }

    fn emit(&self, editor: &mut Editor, instruction: Instruction) -> Value {
        editor.insert(self.place, instruction, self.user).into()
    }
}

fn reason_to_stay(editor: &Editor, user: &Instruction, index: usize) -> Option<&'static str> {
    let (module, context) = (editor.module(), editor.context());
    match user.opcode {
        Opcode::Opaque => Some("we do not know the instruction"),
        Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad => {
            Some("nothing may come before a pad")
        }
        Opcode::Switch if index > 0 => Some("it is a case"),
        Opcode::ShuffleVector if index == 2 => Some("it is a shuffle mask"),
        Opcode::Phi
            if editor[editor.terminator(user.blocks[index])].opcode == Opcode::CatchSwitch =>
        {
            Some("the incoming block ends in a catchswitch")
        }
        Opcode::GetElementPtr if index > 1 => {
            let field = |index: &Value| editor.as_integer(*index).unwrap_or(0) as u64;
            let indexed = user.operands[2..index]
                .iter()
                .try_fold(user.element_type()?, |ty, index| context.member_type(ty, field(index)));
            (!matches!(
                context.resolved(indexed?),
                TypeKind::Array { .. } | TypeKind::Vector { .. }
            ))
            .then_some("it indexes a struct")
        }
        opcode if opcode.is_call() && index > 0 => {
            let callee = user.operands[0].as_constant().map(|callee| context.constant_kind(callee));
            if matches!(callee, Some(ConstantKind::Assembly(_))) {
                Some("inline assembly may need an immediate")
            } else if index > user.arguments().len() && module.intrinsic(user).is_none() {
                Some("it is in an operand bundle")
            } else {
                let name =
                    module.callee_id(user).map(|id| context.bare_name(module.global_name(id)));
                let needs_constants = name.is_some_and(|name| {
                    CONSTANT_INTRINSICS.iter().any(|prefix| name.starts_with(prefix))
                });
                (needs_constants || module.argument_attribute(user, index - 1, "immarg").is_some())
                    .then_some("the callee needs a constant")
            }
        }
        _ => None,
    }
}

/// Intrinsics that need constants without saying so by `immarg`.
const CONSTANT_INTRINSICS: &[&str] = &[
    "llvm.eh.",
    "llvm.coro.id",
    "llvm.localrecover",
    "llvm.gcroot",
    "llvm.init.trampoline",
    "llvm.instrprof.",
    "llvm.experimental.gc.",
];

fn holds_struct(context: &Context, ty: Type) -> bool {
    match context.resolved(ty) {
        TypeKind::Array { element, .. } => holds_struct(context, *element),
        kind => matches!(kind, TypeKind::Struct { .. }),
    }
}

fn member_total(context: &Context, ty: Type) -> u64 {
    match context.resolved(ty) {
        TypeKind::Array { element, length } if holds_struct(context, *element) => {
            length.saturating_mul(member_total(context, *element))
        }
        TypeKind::Struct { fields, .. } => {
            let add = |total: u64, field: &Type| {
                Some(total.saturating_add(member_total(context, *field)))
                    .filter(|sum| *sum <= MAX_MEMBERS)
            };
            fields.iter().try_fold(1, add).unwrap_or(u64::MAX)
        }
        _ => 1,
    }
}
