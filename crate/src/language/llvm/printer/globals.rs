//! Variables, functions and attributes.

use super::super::keywords;
use super::{Printer, numbering};
use crate::ir::{
    Attribute, AttributeValue, Attributes, Context, Entity, Function, Header, Linkage, Name,
    Variable, VariableKind,
};
use crate::language::printed::Identity;
use crate::listing::{Noise, TokenKind};
use crate::sorting::Order;

impl Printer<'_> {
    pub(crate) fn variable(&mut self, variable: &Variable) {
        let header = &variable.header;
        self.defined_name(header);
        self.mark(" = ");
        if header.linkage != Linkage::External || variable.initializer.is_none() {
            self.lead(header.linkage.into());
        }
        self.attributes_before(header.qualifiers);
        self.lead(variable.kind.into());
        self.ty(variable.value_type);
        match (variable.kind, variable.initializer) {
            (_, None) => {}
            (VariableKind::Alias | VariableKind::IFunc, Some(target)) => {
                self.mark(", ");
                self.typed_constant(target);
            }
            (_, Some(initializer)) => {
                self.space();
                self.constant(initializer);
            }
        }
        for attribute in self.context.attribute_list(header.placement) {
            let first = self.out.tokens.len();
            self.mark(", ");
            self.attribute(attribute, false);
            if self.context.text(attribute.key) == "align" {
                self.out.mark_noise(first, Noise::ALIGNMENT);
            }
        }
        self.attachments(header.attachments, ", ");
        self.attributes_after(variable.attributes);
    }

    /// A constant's name and what it holds, without linkage and placement.
    pub(crate) fn literal_definition(&mut self, variable: &Variable) {
        self.defined_name(&variable.header);
        self.mark(" = ");
        self.separated(variable.initializer, Self::typed_constant);
    }

    /// The attributes of a group: keywords, then strings, each in alphabetical order.
    pub(crate) fn group_in_order(&mut self, group: Attributes) {
        let context = self.context;
        let mut sorted = context.attribute_list(group).to_vec();
        sorted.order_by(|attribute| {
            let key = context.text(attribute.key);
            (key.starts_with('"'), key)
        });
        for (index, attribute) in sorted.iter().enumerate() {
            if index > 0 {
                self.space();
            }
            self.noise(Noise::ATTRIBUTES, |printer| printer.attribute(attribute, false));
        }
    }

    pub(crate) fn function(&mut self, function: &Function) {
        self.local_numbers = numbering::local_numbers(function);
        self.repeated_edges = numbering::repeated_edges(function);
        self.signature(function);
        if !function.has_body() {
            return self.newline();
        }
        self.line(" {");
        for block in function.blocks() {
            let name = numbering::printed_name(function, block.into(), &self.local_numbers);
            if block != function.entry() {
                self.newline();
            }
            if block != function.entry() || name != self.implied_entry_name(function) {
                self.name(TokenKind::Label, Identity::Local(block.into()), "", name);
                self.line(":");
            }
            for id in function.instructions_in(block) {
                if self.is_excerpt && function[id].is_debug() {
                    continue;
                }
                let is_record =
                    function[id].debug_record().is_some_and(|record| record.as_call.is_none());
                self.mark(if is_record { "    " } else { "  " });
                self.instruction(function, id);
                self.newline();
            }
        }
        if !self.module.edited && !self.is_excerpt {
            for order in &function.use_orders {
                self.line(&format!("  {}", self.context.text(*order)));
            }
        }
        self.line("}");
    }

    /// The function as another module would declare it.
    pub(super) fn declaration_of(&mut self, function: &Function) {
        let Header { name, address_space, qualifiers, .. } = function.header;
        let header = Header { name, address_space, qualifiers, ..Header::default() };
        self.local_numbers = numbering::local_numbers(function);
        self.signature_with(function, &header, false);
    }

    /// The number that an entry block without a label gets.
    fn implied_entry_name(&self, function: &Function) -> Name {
        let mut names = (0..function.parameters.len() as u32).map(|index| {
            numbering::printed_name(function, Entity::Argument(index), &self.local_numbers)
        });
        match names.rfind(|name| matches!(name, Name::Number(_))) {
            Some(Name::Number(last)) => Name::Number(last + 1),
            _ => Name::Number(0),
        }
    }

    pub(crate) fn signature(&mut self, function: &Function) {
        self.signature_with(function, &function.header, function.has_body());
    }

    fn signature_with(&mut self, function: &Function, header: &Header, has_body: bool) {
        let context = self.context;
        self.token(TokenKind::Keyword, if has_body { "define" } else { "declare" });
        if !has_body {
            self.attachments(header.attachments, " ");
        }
        self.space();
        if header.linkage != Linkage::External {
            self.lead(header.linkage.into());
        }
        let qualifiers = context.attribute_list(header.qualifiers).iter().copied();
        let (before, after): (Vec<_>, Vec<_>) =
            qualifiers.partition(|qualifier| keywords::is_visibility(context.text(qualifier.key)));
        let visibility = context.intern_attributes(&before);
        self.noise(Noise::ATTRIBUTES, |printer| printer.attributes_before(visibility));
        self.attributes_before(function.convention);
        self.noise(Noise::ATTRIBUTES, |printer| {
            printer.attributes_before(function.result_attributes)
        });
        self.ty(function.result);
        self.space();
        self.defined_name(header);
        self.mark("(");
        self.separated(function.parameters.iter().zip(0..), |printer, (parameter, index)| {
            printer.ty(parameter.ty);
            printer.attributes_after(parameter.attributes);
            if parameter.name != Name::None {
                printer.space();
                printer.local(function, Entity::Argument(index));
            }
        });
        if function.variadic {
            self.mark(if function.parameters.is_empty() { "..." } else { ", ..." });
        }
        self.mark(")");
        for attributes in [context.intern_attributes(&after), function.attributes, header.placement]
        {
            self.attributes_after(attributes);
        }
        if has_body {
            self.attachments(header.attachments, " ");
        }
    }

    fn defined_name(&mut self, header: &Header) {
        // Of two texts, a global may have been given the name that another was read under.
        if self.is_excerpt {
            return self.name(TokenKind::Global, Identity::Spelling, "@", header.name);
        }
        self.global(self.context.global_id(header.name));
    }

    /// Each with a space after it.
    pub(super) fn attributes_before(&mut self, attributes: Attributes) {
        for attribute in self.context.attribute_list(attributes) {
            self.attribute(attribute, false);
            self.space();
        }
    }

    /// Each with a space before it.
    pub(super) fn attributes_after(&mut self, attributes: Attributes) {
        for attribute in self.context.attribute_list(attributes) {
            self.space();
            self.noise(Noise::ATTRIBUTES, |printer| printer.attribute(attribute, false));
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        let mut groups: Vec<_> = self.groups.drain(..).collect();
        groups.order_by(|(_, printed)| *printed);
        for (number, printed) in groups {
            if let Some(group) = self.context.group(number) {
                self.mark(&format!("attributes #{printed} = {{"));
                for attribute in self.context.attribute_list(group) {
                    self.space();
                    self.attribute(attribute, true);
                }
                self.line(" }");
            }
        }
    }

    fn attribute(&mut self, attribute: &Attribute, in_group: bool) {
        let context = self.context;
        let (key, first) = (context.text(attribute.key), self.out.tokens.len());
        let mut spell = |before: &str, text, after: &str| {
            self.formatted(
                TokenKind::Keyword,
                Identity::Spelling,
                format_args!("{key}{before}{}{after}", context.text(text)),
            );
        };
        match attribute.value {
            // The one attribute that is spelled differently in a group.
            AttributeValue::Parenthesised(text) if in_group && key == "alignstack" => {
                spell("=", text, "")
            }
            AttributeValue::Parenthesised(text) => spell("(", text, ")"),
            AttributeValue::Word(text) if key == "align" => {
                spell(" ", text, "");
                self.out.mark_noise(first, Noise::ALIGNMENT);
            }
            AttributeValue::Word(text) => spell(" ", text, ""),
            AttributeValue::Assigned(text) => spell("=", text, ""),
            AttributeValue::None => self.token(TokenKind::Keyword, key),
            AttributeValue::Type(ty) => {
                self.token(TokenKind::Keyword, key);
                self.mark("(");
                self.ty(ty);
                self.mark(")");
            }
            AttributeValue::Constant(constant) => {
                self.lead(key);
                self.typed_constant(constant);
            }
            AttributeValue::Group(number) => {
                let printed = *self.groups.entry(number).or_insert_with(|| {
                    let is_new = number >= Context::FIRST_NEW_GROUP;
                    self.next_group_number += u32::from(is_new);
                    if is_new { self.next_group_number - 1 } else { number }
                });
                self.formatted(
                    TokenKind::Metadata,
                    Identity::Group(number),
                    format_args!("#{printed}"),
                );
            }
        }
    }
}
