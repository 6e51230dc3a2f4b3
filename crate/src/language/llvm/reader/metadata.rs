//! Metadata nodes and attachments.

use smallvec::SmallVec;

use super::super::lexer::Token;
use super::{Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::ir::{Attachments, Field, FieldValue, Metadata, MetadataKind, Node, Symbol};

pub(super) type AttachmentList = SmallVec<[(Symbol, Metadata); 2]>;

impl Reader<'_> {
    pub(super) fn metadata_definition(&mut self) -> Read<()> {
        let span = self.span();
        let id = self.numbered()?;
        self.expect(Token::Equals)?;
        self.skip_metadata_type();
        let node = self.node()?;
        if !self.context.define_metadata(id, MetadataKind::Node(node)) {
            return Err(Diagnostic::error(span, "this metadata node is defined twice"));
        }
        Ok(())
    }

    pub(super) fn named_metadata(&mut self) -> Read<()> {
        let name = self.context.symbol(&self.take()[1..]);
        for token in [Token::Equals, Token::Bang, Token::OpenBrace] {
            self.expect(token)?;
        }
        let nodes = self.list(Token::CloseBrace, Self::metadata)?;
        self.preamble().named_metadata.push((name, nodes));
        Ok(())
    }

    /// `!kind !node`
    pub(super) fn attachment(&mut self) -> Read<(Symbol, Metadata)> {
        if self.token() != Token::MetadataName {
            return self.expected("metadata such as !dbg !7");
        }
        let kind = self.context.symbol(&self.take()[1..]);
        Ok((kind, self.metadata()?))
    }

    /// The attachments of a function, which have no commas between them.
    pub(super) fn bare_attachments(&mut self) -> Read<Attachments> {
        let mut list = AttachmentList::new();
        while self.token() == Token::MetadataName {
            list.push(self.attachment()?);
        }
        Ok(self.context.intern_attachments(&list))
    }

    pub(super) fn is_at_metadata(&self) -> bool {
        matches!(self.token(), Token::MetadataNumber | Token::MetadataName | Token::Bang)
            || self.word() == "distinct"
    }

    /// A reference, a node in place, a string or a typed constant.
    pub(super) fn metadata(&mut self) -> Read<Metadata> {
        self.skip_metadata_type();
        let kind = match self.token() {
            Token::MetadataNumber => return self.numbered(),
            Token::Bang if self.peek() == Token::String => {
                self.take();
                MetadataKind::String(self.quoted()?)
            }
            _ if self.is_at_metadata() => MetadataKind::Node(self.nested(Self::node)?),
            _ if self.is_at_type() => MetadataKind::Value(self.typed_constant()?),
            _ => return self.expected("metadata"),
        };
        Ok(self.context.intern_metadata(kind))
    }

    fn numbered(&mut self) -> Read<Metadata> {
        let span = self.span();
        let number = self.number_after_sigil()?;
        if let Some(id) = self.numbered_metadata.get(&number) {
            return Ok(*id);
        }
        let id = self.context.reserve_metadata();
        self.context.set_metadata_number(id, number);
        self.numbered_metadata.insert(number, id);
        self.mentions.metadata.insert(number, span);
        let next = &mut self.preamble().next_metadata_number;
        *next = (*next).max(number + 1);
        Ok(id)
    }

    fn node(&mut self) -> Read<Node> {
        let distinct = self.eat_word("distinct");
        if self.token() == Token::MetadataName {
            let kind = Some(self.context.symbol(&self.take()[1..]));
            self.expect(Token::OpenParen)?;
            return Ok(Node {
                kind,
                distinct,
                fields: self.list(Token::CloseParen, Self::field)?.into(),
            });
        }
        if !self.eat(Token::Bang) {
            return self.expected("a metadata node such as !{}");
        }
        Ok(Node { kind: None, distinct, fields: self.elements()? })
    }

    fn elements(&mut self) -> Read<Box<[Field]>> {
        self.expect(Token::OpenBrace)?;
        let elements = self.list(Token::CloseBrace, |reader| {
            let value = match reader.eat_word("null") {
                true => FieldValue::Text(reader.context.symbol("null")),
                false => FieldValue::Reference(reader.metadata()?),
            };
            Ok(Field { key: None, value })
        })?;
        Ok(elements.into())
    }

    fn field(&mut self) -> Read<Field> {
        let key = (self.token() == Token::Label)
            .then(|| self.context.symbol(self.take().trim_end_matches(':')));
        let value =
            if self.token() == Token::OpenBrace && key == self.context.find_symbol("operands") {
                FieldValue::List(self.elements()?)
            } else if self.is_at_metadata() || self.is_at_type() {
                FieldValue::Reference(self.metadata()?)
            } else {
                let start = self.span().start as usize;
                loop {
                    if !matches!(
                        self.token(),
                        Token::Word | Token::Integer | Token::String | Token::Float
                    ) {
                        return self.expected("the value of a field");
                    }
                    self.take();
                    if !self.eat(Token::Bar) {
                        break FieldValue::Text(self.tidy_symbol(self.text_from(start)));
                    }
                }
            };
        Ok(Field { key, value })
    }
}
