//! Constants and constant expressions.

use super::super::{float, keywords, string};
use super::Printer;
use crate::ir::{
    Constant, ConstantKind, Detail, Expression, Flags, FloatKind, GlobalId, InRange, Name, Opcode,
    Type, TypeKind,
};
use crate::language::printed::Identity;
use crate::listing::TokenKind;

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Constant) {
        self.ty(self.context.constant_type(constant));
        self.space();
        self.constant(constant);
    }

    pub(super) fn constant(&mut self, constant: Constant) {
        let context = self.context;
        let ty = context.constant_type(constant);
        match context.constant_kind(constant) {
            ConstantKind::Integer(bit) if ty == Type::I1 => self.number(*bit == 1),
            ConstantKind::Integer(_) => {
                let value = context.as_signed(constant).unwrap_or_default();
                match i64::try_from(value) {
                    Ok(small) => self.token(TokenKind::Literal, itoa::Buffer::new().format(small)),
                    Err(_) => self.number(value),
                }
            }
            ConstantKind::WideInteger(text) => self.number(context.text(*text)),
            ConstantKind::Float(bits) => self
                .number(float::print(*bits, context.float_kind(ty).unwrap_or(FloatKind::Double))),
            ConstantKind::Zero if context.is_pointer(ty) => self.number("null"),
            ConstantKind::Zero if ty == Type::TOKEN => self.number("none"),
            ConstantKind::Zero => self.number("zeroinitializer"),
            ConstantKind::Undef => self.number("undef"),
            ConstantKind::Poison => self.number("poison"),
            ConstantKind::Aggregate(members) => self.aggregate(ty, members),
            ConstantKind::Bytes(bytes) => {
                self.marked(TokenKind::String, Identity::Spelling, |out| {
                    out.push_str("c\"");
                    string::escape(bytes, out);
                    out.push('"');
                })
            }
            ConstantKind::Splat(element) => self.applied("splat", &[*element]),
            ConstantKind::Global(id) => self.global(*id),
            ConstantKind::BlockAddress(function, label) => {
                self.block_address(ty, *function, *label)
            }
            ConstantKind::Expression(expression) => self.expression(ty, expression),
            ConstantKind::Wrapped(keyword, parts) => match (context.text(*keyword), &**parts) {
                (keyword @ ("dso_local_equivalent" | "no_cfi"), [global]) => {
                    self.lead(keyword);
                    self.constant(*global);
                }
                (keyword, _) => self.applied(keyword, parts),
            },
            ConstantKind::Assembly(text) => {
                self.lead("asm");
                self.token(TokenKind::String, context.text(*text));
            }
            ConstantKind::Metadata(metadata) => self.metadata(*metadata),
            ConstantKind::Declared(id) => {
                self.name(TokenKind::Local, Identity::Spelling, "%", crate::ir::Name::Text(*id))
            }
            ConstantKind::Undefined(name) => {
                self.name(TokenKind::Local, Identity::Spelling, "%", *name)
            }
        }
    }

    /// The flags and the predicate that follow an opcode, each with a space before it.
    pub(super) fn modifiers(&mut self, opcode: Opcode, mut flags: Flags) {
        for (word, flag) in keywords::FLAGS.iter().take_while(move |_| !flags.is_empty()) {
            if flags.contains(*flag) {
                flags -= *flag;
                self.trail(word);
            }
        }
        match opcode {
            Opcode::ICmp(predicate) => self.trail(predicate.into()),
            Opcode::FCmp(predicate) => self.trail(predicate.into()),
            _ => {}
        }
    }

    pub(super) fn indices(&mut self, detail: &Detail) {
        if let Detail::Indices(indices) = detail {
            for index in indices.iter() {
                self.mark(", ");
                self.number(index);
            }
        }
    }

    pub(super) fn cast_target(&mut self, ty: Type) {
        self.trail("to");
        self.space();
        self.ty(ty);
    }

    fn aggregate(&mut self, ty: Type, members: &[Constant]) {
        let (open, close) = match self.context.resolved(ty) {
            TypeKind::Array { .. } => ("[", "]"),
            TypeKind::Vector { .. } => ("<", ">"),
            TypeKind::Struct { packed: true, .. } => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        };
        self.mark(open);
        self.separated(members.iter().copied(), Self::typed_constant);
        self.mark(close);
    }

    fn applied(&mut self, keyword: &str, operands: &[Constant]) {
        self.lead(keyword);
        self.mark("(");
        self.separated(operands.iter().copied(), Self::typed_constant);
        self.mark(")");
    }

    fn block_address(&mut self, ty: Type, id: GlobalId, label: Name) {
        let (module, for_picture) = (self.module, self.for_picture);
        let labels = self.addressed_blocks.entry(id).or_insert_with(|| {
            let Some(function) = module.function(id) else { return Default::default() };
            let blocks = function
                .blocks()
                .map(|block| &function[block])
                .zip(Printer::printed_block_names(function));
            blocks
                .filter_map(|(block, printed)| {
                    Some((block.address?, if for_picture { block.name } else { printed }))
                })
                .collect()
        });
        let Some(name) = labels.get(&label).copied() else {
            // The block is gone, so nothing jumps there. Its address only has to differ from null.
            self.token(TokenKind::Opcode, "inttoptr");
            self.mark(" (");
            self.typed_constant(self.context.integer(Type::I32, 1));
            self.cast_target(ty);
            return self.mark(")");
        };
        self.token(TokenKind::Keyword, "blockaddress");
        self.mark("(");
        self.global(id);
        self.mark(", ");
        self.name(TokenKind::Label, Identity::Address(id, label), "%", name);
        self.mark(")");
    }

    fn expression(&mut self, ty: Type, expression: &Expression) {
        self.token(TokenKind::Opcode, expression.opcode.name());
        self.modifiers(expression.opcode, expression.flags);
        if let Some(InRange::Offsets(offsets)) = expression.in_range {
            self.trail(&format!("inrange({})", self.context.text(offsets)));
        }
        self.mark(" (");
        if let Detail::Element(element) = expression.detail {
            self.ty(element);
            self.mark(", ");
        }
        self.separated(expression.operands.iter().zip(0..), |printer, (operand, position)| {
            if expression.in_range == Some(InRange::Operand(position)) {
                printer.lead("inrange");
            }
            printer.typed_constant(*operand);
        });
        self.indices(&expression.detail);
        if let Opcode::Cast(_) = expression.opcode {
            self.cast_target(ty);
        }
        self.mark(")");
    }
}
