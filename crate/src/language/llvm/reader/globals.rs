//! Variables, aliases, comdats and the headers of functions.

use std::rc::Rc;

use super::super::lexer::Token;
use super::super::{keywords, scan};
use super::attributes::AttributeList;
use super::cursor::Cursor;
use super::metadata::AttachmentList;
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Attachments, Constant, Function, Global, GlobalId, Header, Linkage, Name, Parameter, Type,
    Variable, VariableKind,
};

impl Reader<'_> {
    pub(super) fn variable(&mut self) -> Read<()> {
        let (name, span) = self.global_name()?;
        self.expect(Token::Equals)?;
        let linkage = self.linkage();
        let qualifiers = self.attributes(|_, word| {
            word.parse::<VariableKind>().is_ok() || keywords::starts_type(word)
        })?;
        let kind = self.keyword("'global', 'constant', 'alias' or 'ifunc'")?;
        let mut address_space = self.space_in(qualifiers).unwrap_or(0);
        let (value_type, initializer) = if matches!(kind, VariableKind::Alias | VariableKind::IFunc)
        {
            let (value_type, target) = self.alias_target()?;
            address_space =
                self.context.address_space(self.context.constant_type(target)).unwrap_or(0);
            (value_type, Some(target))
        } else {
            let ty = self.value_type()?;
            let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            (ty, if is_declaration { None } else { Some(self.constant(ty)?) })
        };
        let (mut placement, mut attachments) = (AttributeList::new(), AttachmentList::new());
        while self.eat(Token::Comma) {
            match self.token() {
                Token::MetadataName => attachments.push(self.attachment()?),
                _ => placement.push(self.attribute()?),
            }
        }
        let attributes = self.attributes(|_, _| true)?;
        let header = Header {
            name,
            linkage: linkage.unwrap_or_default(),
            address_space,
            qualifiers,
            placement: self.context.intern_attributes(&placement),
            attachments: self.context.intern_attachments(&attachments),
            span,
        };
        self.define(Global::Variable(Rc::new(Variable {
            header,
            kind,
            value_type,
            initializer,
            attributes,
        })))?;
        Ok(())
    }

    fn alias_target(&mut self) -> Read<(Type, Constant)> {
        let value_type = self.aliased_type()?;
        // An expression may come without its type.
        let ty = if self.is_at_type() { self.ty()? } else { Type::UNKNOWN };
        Ok((value_type, self.constant(ty)?))
    }

    pub(super) fn comdat(&mut self) -> Read<()> {
        let name = self.comdat_name()?;
        self.expect(Token::Equals)?;
        self.expect_word("comdat")?;
        let selection = self.context.symbol(self.expect(Token::Word)?);
        // Variants of a constructor have one demangled name.
        if self.cursor.demangled.is_none()
            || !self.module.preamble.comdats.contains(&(name, selection))
        {
            self.preamble().comdats.push((name, selection));
        }
        Ok(())
    }

    /// Reads the header, and notes where the body is.
    pub(super) fn function(&mut self) -> Read<()> {
        let is_definition = self.take() == "define";
        let attachments = self.bare_attachments()?;
        let mut function = self.function_header(attachments)?;
        if !is_definition {
            return self.define(Global::Function(Rc::new(function))).map(drop);
        }
        function.header.attachments = self.bare_attachments()?;
        self.expect(Token::OpenBrace)?;
        let start = self.cursor.previous_end as usize;
        let end = scan::end_of_body(self.text, start);
        self.cursor = Cursor::new(self.text, end, self.cursor.demangled);
        function.incomplete = !self.eat(Token::CloseBrace);
        match self.define(Global::Function(Rc::new(function))) {
            Ok(id) => self.bodies.push((id, start..end)),
            Err(error) => self.report(error),
        }
        Ok(())
    }

    fn function_header(&mut self, attachments: Attachments) -> Read<Function> {
        let context = self.context;
        let linkage = self.linkage().unwrap_or_default();
        let mut before = self.attributes_before_type()?;
        let mut qualifiers = self.extract(&mut before, keywords::is_visibility);
        let convention = self.extract(&mut before, keywords::is_convention);
        let result = self.ty()?;
        let (name, span) = self.global_name()?;
        self.expect(Token::OpenParen)?;
        let parameters = self.list(Token::CloseParen, Self::parameter)?;
        let mut after = self.attribute_list(|_, word| {
            keywords::starts_entity(word) || keywords::starts_instruction(word)
        })?;
        qualifiers.extend(
            self.extract(&mut after, |word| word.ends_with("unnamed_addr") || word == "addrspace"),
        );
        let placement =
            context.intern_attributes(&self.extract(&mut after, keywords::is_placement));
        let qualifiers = context.intern_attributes(&qualifiers);
        let address_space =
            self.space_in(qualifiers).unwrap_or(self.module.data_layout().program_space);
        let header =
            Header { name, linkage, address_space, qualifiers, placement, attachments, span };
        let variadic = parameters.last() == Some(&None);
        let mut function =
            Function::declaration(header, result, parameters.into_iter().flatten().collect());
        function.variadic = variadic;
        function.convention = context.intern_attributes(&convention);
        function.result_attributes = context.intern_attributes(&before);
        function.attributes = context.intern_attributes(&after);
        Ok(function)
    }

    /// `None` for `...`.
    fn parameter(&mut self) -> Read<Option<Parameter>> {
        if self.eat(Token::Ellipsis) {
            return if self.token() == Token::CloseParen {
                Ok(None)
            } else {
                self.expected("')' after '...'")
            };
        }
        let start = self.span();
        let ty = if self.eat_word("metadata") { Type::METADATA } else { self.value_type()? };
        let attributes = self.attributes(|_, word| keywords::starts_type(word))?;
        let name = if self.token() == Token::Local { self.name(Token::Local)? } else { Name::None };
        Ok(Some(Parameter { name, ty, attributes, span: self.span_from(start) }))
    }

    fn linkage(&mut self) -> Option<Linkage> {
        let linkage = self.word().parse().ok()?;
        self.take();
        Some(linkage)
    }

    fn global_name(&mut self) -> Read<(Name, Span)> {
        let span = self.span();
        let name = match self.name(Token::Global)? {
            Name::None => Name::Number(self.next_global_number),
            name => name,
        };
        if let Name::Number(number) = name {
            self.next_global_number = number + 1;
        }
        if self.cursor.demangled.is_some()
            && self.module.global(self.context.global_id(name)).is_some()
        {
            let message = "expected a new name, but demangling has made two the same; \
                every use goes to the first";
            self.report(Diagnostic::warning(span, message));
            let name = self.context.bare_name(name);
            let numbered = (2..).map(|count| self.context.name(&format!("{name}.{count}")));
            return Ok((
                numbered
                    .take(8)
                    .find(|name| self.context.find_global_id(*name).is_none())
                    .unwrap_or_else(|| self.context.name(&format!("{name}.{}", span.start))),
                span,
            ));
        }
        Ok((name, span))
    }

    fn define(&mut self, global: Global) -> Read<GlobalId> {
        let Header { name, span, .. } = *global.header();
        let id = self.context.global_id(name);
        if self.module.global(id).is_some() {
            return Err(Diagnostic::error(
                span,
                format!("@{} is defined twice", self.context.bare_name(name)),
            ));
        }
        self.module.globals.insert(id, global);
        Ok(id)
    }
}
