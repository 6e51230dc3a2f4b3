//! Constants and constant expressions.

use super::super::float;
use super::super::lexer::Token;
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Constant, ConstantKind, Detail, Expression, GlobalId, InRange, Opcode, Type, TypeKind, Value,
};

impl Reader<'_> {
    pub(super) fn typed_constant(&mut self) -> Read<Constant> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// With [`Type::UNKNOWN`], any constant that can be read without its type.
    pub(super) fn constant(&mut self, ty: Type) -> Read<Constant> {
        let start = self.span();
        let context = self.context;
        let kind = match self.token() {
            Token::Integer => return self.integer(ty),
            Token::Float => {
                let bits = context.float_kind(ty).and_then(|kind| float::parse(self.slice(), kind));
                let Some(bits) = bits else {
                    return self.expected(&format!("an exact value of type {}", self.spell(ty)));
                };
                self.take();
                ConstantKind::Float(bits)
            }
            Token::Global => {
                self.require_type(ty, context.is_pointer(ty))?;
                ConstantKind::Global(self.global_reference()?)
            }
            Token::Bytes => {
                let bytes = self.bytes();
                let found = context
                    .intern_type(TypeKind::Array { element: Type::I8, length: bytes.len() as u64 });
                self.check_type(ty, found, start)?;
                ConstantKind::Bytes(bytes.into())
            }
            Token::OpenBrace | Token::OpenBracket | Token::OpenAngle => {
                self.nested(|reader| reader.aggregate(ty))?
            }
            Token::Word => return self.nested(|reader| reader.keyword_constant(ty)),
            _ if ty == Type::METADATA => ConstantKind::Metadata(self.metadata()?),
            _ => return self.expected(&format!("a value of type {}", self.spell(ty))),
        };
        Ok(context.intern_constant(ty, kind))
    }

    pub(super) fn global_reference(&mut self) -> Read<GlobalId> {
        let span = self.span();
        let id = self.context.global_id(self.name(Token::Global)?);
        self.mentions.globals.entry(id).or_insert(span);
        Ok(id)
    }

    /// Fails, at the text since `start`, unless a `found` can stand for a `wanted`.
    pub(super) fn check_type(&self, wanted: Type, found: Type, start: Span) -> Read<()> {
        if self.context.types_agree(wanted, found) {
            return Ok(());
        }
        let message = format!(
            "expected a value of type {}, found one of type {}",
            self.spell(wanted),
            self.spell(found)
        );
        Err(Diagnostic::error(self.span_from(start), message))
    }

    fn require_type(&self, ty: Type, fits: bool) -> Read<()> {
        if fits || ty == Type::UNKNOWN {
            Ok(())
        } else {
            self.expected(&format!("a value of type {}", self.spell(ty)))
        }
    }

    fn integer(&mut self, ty: Type) -> Read<Constant> {
        let Some(bits) = self.context.integer_bits(ty) else {
            return self.expected(&format!("a value of type {}", self.spell(ty)));
        };
        let text = self.take();
        if bits > 128 {
            return Ok(self
                .context
                .intern_constant(ty, ConstantKind::WideInteger(self.context.symbol(text))));
        }
        // Too many digits wrap, as in LLVM.
        let parse = |digits: &str, radix: u32| {
            let digits = digits.chars().filter_map(|digit| digit.to_digit(radix));
            digits
                .fold(0u128, |sum, digit| sum.wrapping_mul(radix.into()).wrapping_add(digit.into()))
        };
        let value = match text.as_bytes()[0] {
            b'-' => parse(text, 10).wrapping_neg(),
            b'u' => parse(&text[3..], 16),
            // The highest bit that is set is the sign.
            b's' => match parse(&text[3..], 16) {
                0 => 0,
                value => value | u128::MAX << value.ilog2(),
            },
            _ => parse(text, 10),
        };
        Ok(self.context.integer(ty, value))
    }

    fn aggregate(&mut self, ty: Type) -> Read<ConstantKind> {
        let (context, start) = (self.context, self.span());
        let packed = self.token() == Token::OpenAngle
            && self.peek() == Token::OpenBrace
            && self.eat(Token::OpenAngle);
        let (close, fits) = match (self.token(), context.resolved(ty)) {
            (Token::OpenBrace, TypeKind::Struct { packed: wanted, .. }) => {
                (Token::CloseBrace, packed == *wanted)
            }
            (Token::OpenBrace, kind) => (Token::CloseBrace, matches!(kind, TypeKind::Named(_))),
            (Token::OpenBracket, kind) => {
                (Token::CloseBracket, matches!(kind, TypeKind::Array { .. }))
            }
            (_, kind) => (Token::CloseAngle, matches!(kind, TypeKind::Vector { .. })),
        };
        self.require_type(ty, fits)?;
        self.take();
        let mut index = 0;
        let members = self.list(close, |reader| {
            let start = reader.span();
            let member = reader.typed_constant()?;
            let wanted = context.member_type(ty, index).unwrap_or(Type::UNKNOWN);
            index += 1;
            reader.check_type(wanted, context.constant_type(member), start).map(|()| member)
        })?;
        if packed {
            self.expect(Token::CloseAngle)?;
        }
        match context.member_count(ty) {
            Some(count) if count != index => Err(Diagnostic::error(
                self.span_from(start),
                format!("expected {count} members, found {index}"),
            )),
            _ => Ok(ConstantKind::Aggregate(members.into())),
        }
    }

    fn keyword_constant(&mut self, ty: Type) -> Read<Constant> {
        let (context, word) = (self.context, self.word());
        let (fits, constant) = match word {
            "true" | "false" => (ty == Type::I1, context.boolean(word == "true")),
            "null" => (context.is_pointer(ty), context.zero(ty)),
            "none" => (ty == Type::TOKEN, context.zero(ty)),
            "zeroinitializer" => (context.is_value_type(ty), context.zero(ty)),
            "undef" => (context.is_value_type(ty), context.undef(ty)),
            "poison" => (context.is_value_type(ty), context.poison(ty)),
            _ => return self.compound_constant(ty),
        };
        self.require_type(ty, fits)?;
        self.take();
        Ok(constant)
    }

    fn compound_constant(&mut self, ty: Type) -> Read<Constant> {
        let (context, start, word) = (self.context, self.span(), self.word());
        let kind = match word {
            "splat" => {
                self.require_type(ty, context.vector_shape(ty).is_some())?;
                self.take();
                self.expect(Token::OpenParen)?;
                let element = self.typed_constant()?;
                self.expect(Token::CloseParen)?;
                self.check_type(context.scalar_type(ty), context.constant_type(element), start)?;
                ConstantKind::Splat(element)
            }
            "blockaddress" => self.block_address()?,
            "dso_local_equivalent" | "no_cfi" => {
                self.take();
                ConstantKind::Wrapped(context.symbol(word), [self.constant(ty)?].into())
            }
            "ptrauth" => {
                self.take();
                self.expect(Token::OpenParen)?;
                ConstantKind::Wrapped(
                    context.symbol(word),
                    self.list(Token::CloseParen, Self::typed_constant)?.into(),
                )
            }
            "asm" => {
                self.take();
                let start = self.span().start as usize;
                while self.eat(Token::Word) {}
                for token in [Token::String, Token::Comma, Token::String] {
                    self.expect(token)?;
                }
                ConstantKind::Assembly(self.tidy_symbol(self.text_from(start)))
            }
            _ => {
                // Where a value is missing, the next instruction starts here.
                let is_expression = |opcode: &Opcode| {
                    !opcode.is_terminator()
                        && !matches!(opcode, Opcode::Store | Opcode::Call | Opcode::Fence)
                };
                let Some(opcode) = Opcode::from_name(word).filter(is_expression) else {
                    return self.expected(&format!("a value of type {}", self.spell(ty)));
                };
                let (found, expression) = self.expression(opcode)?;
                self.check_type(ty, found, start)?;
                let ty = if ty == Type::UNKNOWN { found } else { ty };
                return Ok(
                    context.intern_constant(ty, ConstantKind::Expression(Box::new(expression)))
                );
            }
        };
        Ok(context.intern_constant(ty, kind))
    }

    fn block_address(&mut self) -> Read<ConstantKind> {
        self.take();
        self.expect(Token::OpenParen)?;
        let function = self.global_reference()?;
        self.expect(Token::Comma)?;
        let span = self.span();
        let label = self.name(Token::Local)?;
        self.expect(Token::CloseParen)?;
        self.mentions.block_addresses.entry(function).or_default().entry(label).or_insert(span);
        Ok(ConstantKind::BlockAddress(function, label))
    }

    fn expression(&mut self, opcode: Opcode) -> Read<(Type, Expression)> {
        let start = self.span();
        self.take();
        let flags = self.flags();
        let opcode = self.with_predicate(opcode)?;
        let (mut detail, mut in_range, mut cast_to) = (Detail::None, None, Type::UNKNOWN);
        if self.eat_word("inrange") {
            let offsets = self.parenthesised()?;
            in_range = Some(InRange::Offsets(self.tidy_symbol(offsets)));
        }
        self.expect(Token::OpenParen)?;
        if opcode == Opcode::GetElementPtr {
            detail = Detail::Element(self.accessed_type()?);
        }
        let (mut operands, mut indices) = (Vec::new(), Vec::new());
        self.list(Token::CloseParen, |reader| {
            if reader.eat_word("inrange") {
                in_range = Some(InRange::Operand(operands.len() as u32));
            }
            match reader.token() {
                Token::Integer => indices.push(reader.number()?),
                _ => operands.push(reader.typed_constant()?),
            }
            if let Opcode::Cast(_) = opcode {
                reader.expect_word("to")?;
                cast_to = reader.value_type()?;
            }
            Ok(())
        })?;
        if !indices.is_empty() {
            detail = Detail::Indices(indices.into());
        }
        let typed: Vec<_> = operands
            .iter()
            .map(|operand| (self.context.constant_type(*operand), Value::from(*operand)))
            .collect();
        let ty = self.module.result_type(opcode, &detail, &typed, cast_to);
        let ty = ty.map_err(|problem| Diagnostic::error(self.span_from(start), problem))?;
        Ok((ty, Expression { opcode, flags, detail, operands: operands.into(), in_range }))
    }
}
