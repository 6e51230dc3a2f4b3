//! Metadata. Only nodes that something refers to are printed.

use super::Printer;
use crate::ir::{Attachments, Field, FieldValue, Metadata, MetadataKind, Node};
use crate::language::printed::Identity;
use crate::listing::{Noise, TokenKind};
use crate::sorting::Order;

impl Printer<'_> {
    pub(super) fn all_metadata(&mut self) {
        for (name, nodes) in &self.module.preamble.named_metadata {
            self.mark(&format!("!{} = !{{", self.context.text(*name)));
            self.separated(nodes.iter().copied(), Self::metadata);
            self.line("}");
        }
        self.paragraph();
        // Printing a node can add more to the list, so they are sorted afterwards.
        let head = self.take();
        let mut lines = Vec::new();
        while let Some((&id, &number)) = self.nodes.get_index(lines.len()) {
            let start = self.out.text.len();
            if let Some(node) = self.context.node(id) {
                self.node_definition(id, node);
                self.newline();
            }
            lines.push((number, start..self.out.text.len()));
        }
        lines.order_by(|(number, _)| *number);
        let unsorted = std::mem::replace(&mut self.out, head).text;
        self.out.text.extend(lines.into_iter().map(|(_, range)| &unsorted[range]));
    }

    pub(crate) fn node_definition(&mut self, id: Metadata, node: &Node) {
        self.metadata(id);
        self.mark(" = ");
        self.node(node);
    }

    /// `separator` comes before each.
    pub(super) fn attachments(&mut self, attachments: Attachments, separator: &str) {
        for (kind, node) in self.context.attachment_list(attachments) {
            self.attachment(self.context.text(*kind), *node, separator);
        }
    }

    pub(super) fn attachment(&mut self, kind: &str, node: Metadata, separator: &str) {
        let (is_location, start) = (matches!(kind, "dbg" | "DIAssignID"), self.out.tokens.len());
        if is_location && !self.shows_locations {
            return;
        }
        self.mark(separator);
        self.formatted(TokenKind::Metadata, Identity::Spelling, format_args!("!{kind}"));
        self.space();
        self.metadata(node);
        if is_location {
            for token in self.out.tokens[start..].iter_mut() {
                token.kind = TokenKind::Location;
            }
        } else {
            self.out.mark_noise(start, Noise::METADATA);
        }
    }

    pub(super) fn metadata(&mut self, id: Metadata) {
        let context = self.context;
        let written_number = context.metadata_number(id);
        match context.metadata_kind(id) {
            Some(MetadataKind::String(text)) => {
                self.formatted(
                    TokenKind::String,
                    Identity::Spelling,
                    format_args!("!{}", context.text(*text)),
                );
            }
            Some(MetadataKind::Value(constant)) => self.typed_constant(self.surviving(*constant)),
            Some(MetadataKind::Node(_))
                if self.is_excerpt && context.node_kind(id).starts_with("DI") =>
            {
                self.mark("!{}")
            }
            Some(MetadataKind::Node(node))
                if written_number.is_none() && context.node_kind(id) == "DIExpression" =>
            {
                self.node(node)
            }
            _ => {
                let number = *self.nodes.entry(id).or_insert_with(|| {
                    written_number.unwrap_or_else(|| {
                        self.next_node_number += 1;
                        self.next_node_number - 1
                    })
                });
                self.formatted(
                    TokenKind::Metadata,
                    Identity::Metadata(id),
                    format_args!("!{number}"),
                );
            }
        }
    }

    /// Metadata keeps no global alive, so one that it mentions may be gone.
    pub(super) fn surviving(&self, constant: crate::ir::Constant) -> crate::ir::Constant {
        let mut is_stale = false;
        self.context.visit_globals(constant, &mut |id| is_stale |= self.module.was_removed(id));
        if is_stale { self.context.poison(self.context.constant_type(constant)) } else { constant }
    }

    pub(crate) fn node(&mut self, node: &Node) {
        if node.distinct {
            self.lead("distinct");
        }
        let kind = node.kind.map_or("", |kind| self.context.text(kind));
        self.formatted(TokenKind::Metadata, Identity::Spelling, format_args!("!{kind}"));
        self.fields(&node.fields, if node.kind.is_some() { ["(", ")"] } else { ["{", "}"] });
    }

    fn fields(&mut self, fields: &[Field], [open, close]: [&str; 2]) {
        let context = self.context;
        self.mark(open);
        self.separated(fields, |printer, field| {
            if let Some(key) = field.key {
                printer.token(TokenKind::Keyword, context.text(key));
                printer.mark(": ");
            }
            match &field.value {
                FieldValue::Text(text) => printer.token(TokenKind::Literal, context.text(*text)),
                FieldValue::List(fields) => printer.fields(fields, ["{", "}"]),
                FieldValue::Reference(target) => match context.metadata_kind(*target) {
                    Some(MetadataKind::Value(constant))
                        if printer.surviving(*constant) != *constant =>
                    {
                        printer.number("null")
                    }
                    _ => printer.metadata(*target),
                },
            }
        });
        self.mark(close);
    }
}
