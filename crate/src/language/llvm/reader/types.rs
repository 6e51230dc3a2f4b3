//! Types and their definitions.

use rustc_hash::FxHashMap;

use super::super::keywords;
use super::super::lexer::Token;
use super::{Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::ir::{Type, TypeKind};
use crate::limits;

/// How large a type is when it is spelled out, which aliases and stars can hide.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: usize,
    parts: usize,
}

impl Reader<'_> {
    pub(super) fn ty(&mut self) -> Read<Type> {
        self.common_type().map_or_else(|| self.any_type(), Ok)
    }

    /// A fast path for the most common types.
    fn common_type(&mut self) -> Option<Type> {
        let ty = match self.word() {
            "ptr" if !self.module.flavour.typed_pointers => Type::PTR,
            "i1" => Type::I1,
            "i8" => Type::I8,
            "i32" => Type::I32,
            "i64" => Type::I64,
            _ => return None,
        };
        let is_whole = matches!(
            self.text.as_bytes().get(self.span().end as usize..)?,
            [b',', ..] | [b' ', b'%' | b'@' | b'0'..=b'9', ..]
        );
        (is_whole && self.depth < limits::NESTING_DEPTH).then(|| {
            self.cursor.advance();
            ty
        })
    }

    fn any_type(&mut self) -> Read<Type> {
        let start = self.span();
        let mut ty = self.nested(Self::base_type)?;
        for _ in self.depth..limits::NESTING_DEPTH {
            ty = match self.token() {
                Token::Star => {
                    self.take();
                    self.module.pointer_to(ty, 0)
                }
                Token::Word if self.word() == "addrspace" => {
                    let space = self.address_space()?.unwrap_or(0);
                    if !self.eat(Token::Star) {
                        return self.expected("'*'");
                    }
                    self.module.pointer_to(ty, space)
                }
                Token::OpenParen => self.nested(|reader| reader.function_type(ty))?,
                _ if self.depth + self.extent(ty).depth > limits::NESTING_DEPTH => break,
                _ => return Ok(ty),
            };
        }
        Err(self.too_deep(self.span_from(start)))
    }

    fn extent(&mut self, ty: Type) -> Extent {
        let (one, more) = match self.context.type_kind(ty) {
            TypeKind::Pointer { pointee: Some(inner), .. }
            | TypeKind::Vector { element: inner, .. }
            | TypeKind::Array { element: inner, .. } => (Some(inner), &[][..]),
            TypeKind::Struct { fields: all, .. } | TypeKind::Target { types: all, .. } => {
                (None, &**all)
            }
            TypeKind::Function { result, parameters, .. } => (Some(result), &**parameters),
            _ => return Extent { depth: 1, parts: 1 },
        };
        if let Some(known) = self.type_extents.get(&ty) {
            return *known;
        }
        let mut whole = Extent { depth: 1, parts: 1 };
        for part in one.into_iter().chain(more) {
            let inner = self.extent(*part);
            whole.depth = whole.depth.max(inner.depth + 1);
            whole.parts = whole.parts.saturating_add(inner.parts);
        }
        self.type_extents.insert(ty, whole);
        whole
    }

    /// A type that values can have.
    pub(super) fn value_type(&mut self) -> Read<Type> {
        if let Some(ty) = self.common_type() {
            return Ok(ty);
        }
        let start = self.span();
        let ty = self.any_type()?;
        if !self.context.is_value_type(ty) {
            let message =
                format!("expected a type that a value can have, found {}", self.spell(ty));
            return Err(Diagnostic::error(self.span_from(start), message));
        }
        Ok(ty)
    }

    pub(super) fn is_at_type(&self) -> bool {
        matches!(
            self.token(),
            Token::Local | Token::OpenBrace | Token::OpenBracket | Token::OpenAngle
        ) || keywords::starts_type(self.word())
    }

    /// `addrspace(1)`, if that comes next.
    pub(super) fn address_space(&mut self) -> Read<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let start = self.span();
        let inside = self.parenthesised()?;
        let space = self.space_number(inside);
        space.map(Some).ok_or_else(|| {
            Diagnostic::error(self.span_from(start), "expected the number of an address space")
        })
    }

    pub(super) fn space_number(&self, text: &str) -> Option<u32> {
        let layout = self.module.data_layout();
        match text {
            "\"A\"" => Some(layout.alloca_space),
            "\"G\"" => Some(layout.global_space),
            "\"P\"" => Some(layout.program_space),
            _ => text.parse().ok(),
        }
    }

    fn base_type(&mut self) -> Read<Type> {
        let kind = match self.token() {
            Token::Word => return self.keyword_type(),
            Token::Local => {
                let span = self.span();
                let name = self.name(Token::Local)?;
                if let Some(aliased) = self.type_aliases.get(&name) {
                    return Ok(*aliased);
                }
                self.mentions.types.entry(name).or_insert(span);
                TypeKind::Named(name)
            }
            Token::OpenBrace => self.struct_type(false)?,
            Token::OpenBracket => {
                self.take();
                let (length, element) = self.length_and_element()?;
                self.expect(Token::CloseBracket)?;
                TypeKind::Array { element, length }
            }
            Token::OpenAngle => {
                self.take();
                let kind = if self.token() == Token::OpenBrace {
                    self.struct_type(true)?
                } else {
                    self.vector_type()?
                };
                self.expect(Token::CloseAngle)?;
                kind
            }
            _ => return self.expected("a type"),
        };
        Ok(self.context.intern_type(kind))
    }

    fn keyword_type(&mut self) -> Read<Type> {
        let word = self.word();
        let ty = match word {
            "ptr" => {
                self.take();
                let space = self.address_space()?.unwrap_or(0);
                return Ok(self.module.pointer_to(Type::I8, space));
            }
            "target" => return self.target_type(),
            "void" => Type::VOID,
            "label" => Type::LABEL,
            "metadata" => Type::METADATA,
            "token" => Type::TOKEN,
            "x86_mmx" | "x86_amx" => {
                self.context.intern_type(TypeKind::Other(self.context.symbol(word)))
            }
            _ => match (keywords::integer_width(word), word.parse()) {
                (Some(bits @ 1..=0x80_0000), _) => self.context.integer_type(bits),
                (Some(_), _) => return self.expected("an integer type of 1 to 8388608 bits"),
                (_, Ok(kind)) => self.context.intern_type(TypeKind::Float(kind)),
                _ => return self.expected("a type"),
            },
        };
        self.take();
        Ok(ty)
    }

    fn struct_type(&mut self, packed: bool) -> Read<TypeKind> {
        self.expect(Token::OpenBrace)?;
        Ok(TypeKind::Struct {
            fields: self.list(Token::CloseBrace, Self::value_type)?.into(),
            packed,
        })
    }

    fn vector_type(&mut self) -> Read<TypeKind> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let start = self.span();
        let (length, element) = self.length_and_element()?;
        if length == 0
            || self.context.is_aggregate(element)
            || self.context.vector_shape(element).is_some()
        {
            return Err(Diagnostic::error(
                self.span_from(start),
                "expected one or more numbers or pointers in a vector",
            ));
        }
        Ok(TypeKind::Vector { element, length, scalable })
    }

    fn length_and_element<Length: std::str::FromStr>(&mut self) -> Read<(Length, Type)> {
        let length = self.number()?;
        self.expect_word("x")?;
        Ok((length, self.value_type()?))
    }

    fn target_type(&mut self) -> Read<Type> {
        self.take();
        self.expect(Token::OpenParen)?;
        let name = self.quoted()?;
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        while self.eat(Token::Comma) {
            match self.token() {
                Token::Integer => integers.push(self.number()?),
                _ => types.push(self.ty()?),
            }
        }
        self.expect(Token::CloseParen)?;
        Ok(self.context.intern_type(TypeKind::Target {
            name,
            types: types.into(),
            integers: integers.into(),
        }))
    }

    fn function_type(&mut self, result: Type) -> Read<Type> {
        self.take();
        let written = self.list(Token::CloseParen, |reader| {
            if reader.eat(Token::Ellipsis) { Ok(None) } else { reader.ty().map(Some) }
        })?;
        let variadic = written.last() == Some(&None);
        let parameters = written.into_iter().flatten().collect();
        Ok(self.context.intern_type(TypeKind::Function { result, parameters, variadic }))
    }

    pub(super) fn type_definition(&mut self) -> Read<()> {
        let span = self.span();
        let name = self.name(Token::Local)?;
        self.expect(Token::Equals)?;
        if self.word() != "type" && keywords::starts_instruction(self.word()) {
            return Err(Diagnostic::error(
                span,
                "expected this instruction inside a function: define void @f() { ... }",
            ));
        }
        self.expect_word("type")?;
        let named = self.context.intern_type(TypeKind::Named(name));
        if self.mentions.defined_types.insert(named, span).is_some() {
            return Err(Diagnostic::error(span, "this type is defined twice"));
        }
        if !self.eat_word("opaque") {
            let body = self.ty()?;
            if !matches!(self.context.type_kind(body), TypeKind::Struct { .. }) {
                if self.extent(body).parts > limits::TYPE_ALIAS_PARTS {
                    let message = format!(
                        "this alias stands for a type of more than {} parts, which is the limit",
                        limits::TYPE_ALIAS_PARTS
                    );
                    self.type_aliases.insert(name, Type::UNKNOWN);
                    return Err(Diagnostic::error(span, message));
                }
                self.type_aliases.insert(name, body);
                return Ok(());
            }
            self.context.set_struct_body(named, Some(body));
        }
        self.preamble().named_types.push(named);
        Ok(())
    }

    /// Makes a struct opaque if it holds itself or nests too deeply, so that walks over types end.
    pub(super) fn check_named_types(&mut self) {
        let mut heights = FxHashMap::default();
        for (named, span) in self.mentions.defined_types.clone() {
            if self.height(named, limits::STRUCT_DEPTH, &mut heights).is_none() {
                self.context.set_struct_body(named, None);
                let message = format!(
                    "expected a struct that does not contain itself, nor more than the limit of \
                     {} levels of others",
                    limits::STRUCT_DEPTH
                );
                self.report(Diagnostic::error(span, message));
            }
        }
    }

    fn height(&self, ty: Type, room: usize, known: &mut FxHashMap<Type, usize>) -> Option<usize> {
        if let Some(height) = known.get(&ty) {
            return (*height <= room).then_some(*height);
        }
        let members = match self.context.resolved(ty) {
            TypeKind::Struct { fields, .. } => fields,
            TypeKind::Array { element, .. } => std::slice::from_ref(element),
            _ => return Some(0),
        };
        let mut height = 0;
        for member in members {
            height = height.max(1 + self.height(*member, room.checked_sub(1)?, known)?);
        }
        known.insert(ty, height);
        Some(height)
    }
}
