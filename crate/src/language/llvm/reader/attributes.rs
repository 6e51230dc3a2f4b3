//! Attributes. Any word is one, so the place decides which words end a list.

use smallvec::SmallVec;

use super::super::keywords;
use super::super::lexer::Token;
use super::{Read, Reader};
use crate::ir::{Attribute, AttributeValue, Attributes};

pub(super) type AttributeList = SmallVec<[Attribute; 6]>;

impl Reader<'_> {
    /// Attributes up to a token that is none, or a word for which `ends` holds.
    pub(super) fn attribute_list(
        &mut self,
        ends: impl Fn(&Self, &str) -> bool,
    ) -> Read<AttributeList> {
        let mut list = AttributeList::new();
        while match self.token() {
            Token::Word => !ends(self, self.word()),
            token => matches!(token, Token::String | Token::Group),
        } {
            list.push(self.attribute()?);
        }
        Ok(list)
    }

    pub(super) fn attributes(&mut self, ends: impl Fn(&Self, &str) -> bool) -> Read<Attributes> {
        let list = self.attribute_list(ends)?;
        Ok(self.context.intern_attributes(&list))
    }

    /// The attributes before a result type.
    pub(super) fn attributes_before_type(&mut self) -> Read<AttributeList> {
        self.attribute_list(|_, word| keywords::starts_type(word))
    }

    /// Takes the attributes whose key passes `test` out of `list`.
    pub(super) fn extract(
        &self,
        list: &mut AttributeList,
        test: fn(&str) -> bool,
    ) -> AttributeList {
        let (taken, left) =
            list.iter().copied().partition(|attribute| test(self.context.text(attribute.key)));
        *list = left;
        taken
    }

    /// The space that `addrspace(...)` in the list names.
    pub(super) fn space_in(&self, attributes: Attributes) -> Option<u32> {
        self.space_number(self.context.attribute_text(attributes, "addrspace")?)
    }

    pub(super) fn attribute(&mut self) -> Read<Attribute> {
        let span = self.span();
        if self.token() == Token::Group {
            let number = self.group_number()?;
            self.mentions.groups.entry(number).or_insert(span);
            return Ok(Attribute {
                key: self.context.symbol("#"),
                value: AttributeValue::Group(number),
            });
        }
        if !matches!(self.token(), Token::Word | Token::String) {
            return self.expected("an attribute");
        }
        let key = self.take();
        let value = match (key, self.token()) {
            ("prefix" | "prologue" | "personality", _) => {
                AttributeValue::Constant(self.typed_constant()?)
            }
            (_, Token::Equals) => {
                self.take();
                if !matches!(self.token(), Token::String | Token::Integer) {
                    return self.expected("the value of the attribute");
                }
                AttributeValue::Assigned(self.context.symbol(self.take()))
            }
            (
                "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype",
                Token::OpenParen,
            ) => {
                self.take();
                let ty = self.ty()?;
                self.expect(Token::CloseParen)?;
                AttributeValue::Type(ty)
            }
            ("comdat", Token::OpenParen) => {
                self.take();
                let name = self.comdat_name()?;
                self.expect(Token::CloseParen)?;
                self.mentions.comdats.entry(name).or_insert(span);
                AttributeValue::Parenthesised(name)
            }
            (_, Token::OpenParen) => {
                let inside = self.parenthesised()?;
                AttributeValue::Parenthesised(self.tidy_symbol(inside))
            }
            ("align" | "cc", _) => {
                AttributeValue::Word(self.context.symbol(self.expect(Token::Integer)?))
            }
            ("section" | "partition" | "gc" | "code_model", _) => {
                AttributeValue::Word(self.quoted()?)
            }
            _ => AttributeValue::None,
        };
        Ok(Attribute { key: self.context.symbol(key), value })
    }

    pub(super) fn attribute_group(&mut self) -> Read<()> {
        self.take();
        let number = self.group_number()?;
        self.expect(Token::Equals)?;
        self.expect(Token::OpenBrace)?;
        // A second definition adds to the first.
        let mut list = AttributeList::from_slice(
            self.context.attribute_list(self.context.group(number).unwrap_or_default()),
        );
        while !self.eat(Token::CloseBrace) {
            if self.token() == Token::Group || keywords::starts_entity(self.word()) {
                return self.expected("an attribute or '}'");
            }
            list.push(self.attribute()?);
        }
        self.context.define_group(number, self.context.intern_attributes(&list));
        Ok(())
    }

    fn group_number(&mut self) -> Read<u32> {
        if self.token() != Token::Group {
            return self.expected(Token::Group.description());
        }
        let number = self.number_after_sigil()?;
        if number >= self.module.preamble.next_group_number {
            self.preamble().next_group_number = number + 1;
        }
        Ok(number)
    }
}
