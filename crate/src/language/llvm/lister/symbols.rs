//! What the types, attribute groups, metadata and globals on a line stand for.

use std::rc::Rc;

use super::Lister;
use crate::digest::{mix, of_text};
use crate::ir::{Field, FieldValue, GlobalId, Metadata, Name, Node, Opcode, Type, TypeKind};
use crate::language::printed::Identity;
use crate::language::ssa::{Peer, is_literal};
use crate::listing::{Definition, Meaning, Symbol, Text, TokenKind};

/// Definitions have cycles, so each level that is followed takes some of this.
pub(super) const DEPTH: u8 = 32;
const TUPLE_COST: u8 = 1;
/// Each literal is a declaration too, so a change that lies deeper still shows there.
const LITERAL_COST: u8 = 8;
/// Debug information leads to all of a program.
const DEBUG_COST: u8 = 8;

/// The depth of a type behind a typed pointer, which may hold that pointer.
const POINTEE: u8 = 0;

impl Lister<'_> {
    pub(super) fn meaning_within(&mut self, identity: Identity, depth: u8) -> Meaning {
        match identity {
            Identity::Type(ty) => self.type_meaning(ty, DEPTH),
            Identity::Group(number) => self.cached(identity, DEPTH, |this| this.group(number)),
            Identity::Metadata(id) => self.cached(identity, depth, |this| this.metadata(id, depth)),
            Identity::Global(id) => self.cached(identity, depth, |this| this.global(id, depth)),
            Identity::Address(function, label) => self.address(function, label),
            // The parameter of a declaration.
            Identity::Local(_) => Meaning::ANY,
            Identity::Spelling | Identity::Declared(_) | Identity::Bits(_) => Meaning::Spelling,
        }
    }

    /// What has been printed, with the definitions of its symbols down to a depth.
    pub(super) fn take_text(&mut self, depth: u8) -> Text {
        self.printer.take().into_text(&mut |identity| self.meaning_within(identity, depth))
    }

    fn cached(
        &mut self,
        identity: Identity,
        depth: u8,
        compute: impl FnOnce(&mut Self) -> Meaning,
    ) -> Meaning {
        if let Some(known) = self.meanings.get(&(identity, depth)) {
            return known.clone();
        }
        let meaning = compute(self);
        self.meanings.insert((identity, depth), meaning.clone());
        meaning
    }

    /// A type that holds no named struct is what it says.
    fn type_meaning(&mut self, ty: Type, depth: u8) -> Meaning {
        self.cached(Identity::Type(ty), depth, |this| {
            let (shape, parts, depth) = match this.module.context().type_kind(ty) {
                TypeKind::Named(name) => return this.named_struct(ty, *name, depth),
                TypeKind::Struct { fields, packed } => (u64::from(*packed), fields.to_vec(), depth),
                TypeKind::Array { element, length } => (mix(2, *length), vec![*element], depth),
                TypeKind::Vector { element, length, scalable } => {
                    (mix(3 + u64::from(*scalable), (*length).into()), vec![*element], depth)
                }
                TypeKind::Function { result, parameters, variadic } => {
                    (5 + u64::from(*variadic), [&[*result], &parameters[..]].concat(), depth)
                }
                TypeKind::Pointer { space, pointee: Some(pointee) } => {
                    (mix(7, (*space).into()), vec![*pointee], POINTEE)
                }
                _ => return Meaning::Spelling,
            };
            let mut text = Text::default();
            this.push_types(&mut text, &parts, depth);
            if text.tokens.iter().all(|token| matches!(token.meaning, Meaning::Spelling)) {
                return Meaning::Spelling;
            }
            text.push(TokenKind::Type, Meaning::Digest(shape), "");
            Meaning::defined("type", Definition::Implied(text))
        })
    }

    fn named_struct(&mut self, ty: Type, name: Name, depth: u8) -> Meaning {
        let context = self.module.context();
        // LLVM tells structs of one name apart by a number at the end.
        let stem = context.bare_name(name);
        let stem = stem.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches('.');
        let (stem, mut text) = (format!("%{stem}"), Text::default());
        let body = context.struct_body(ty).map(|body| context.type_kind(body));
        let Some(TypeKind::Struct { fields, packed }) = body else { return Meaning::named(&stem) };
        if depth == POINTEE {
            text.push(TokenKind::Type, Meaning::Digest(fields.len() as u64), "");
            return Meaning::defined(&stem, Definition::Implied(text));
        }
        let [open, close] = if *packed { ["<{", "}>"] } else { ["{", "}"] };
        text.push(TokenKind::Type, Meaning::ANY, &self.printer.type_text(ty));
        text.push_word(TokenKind::Punctuation, Meaning::Spelling, "=");
        text.push_word(TokenKind::Keyword, Meaning::Spelling, "type");
        text.push_word(TokenKind::Punctuation, Meaning::Spelling, open);
        self.push_types(&mut text, fields, depth);
        text.push_word(TokenKind::Punctuation, Meaning::Spelling, close);
        Meaning::defined(&stem, Definition::Declared(text))
    }

    fn push_types(&mut self, text: &mut Text, types: &[Type], depth: u8) {
        for (index, ty) in types.iter().enumerate() {
            if index > 0 {
                text.push(TokenKind::Punctuation, Meaning::Spelling, ",");
            }
            let meaning = self.type_meaning(*ty, depth);
            text.push_word(TokenKind::Type, meaning, &self.printer.type_text(*ty));
        }
    }

    fn group(&mut self, number: u32) -> Meaning {
        let context = self.module.context();
        if !context.defines_groups() && context.group(number).is_none() {
            return Meaning::named("#");
        }
        self.printer.group_in_order(context.group(number).unwrap_or_default());
        Meaning::defined("#", Definition::Inline(self.take_text(DEPTH)))
    }

    fn metadata(&mut self, id: Metadata, depth: u8) -> Meaning {
        let context = self.module.context();
        let Some(node) = context.node(id) else {
            return if context.defines_metadata() { Meaning::ANY } else { Meaning::named("!") };
        };
        let is_debug = |id: Metadata| context.node_kind(id).starts_with("DI");
        let cost = if is_debug(id) { DEBUG_COST } else { TUPLE_COST };
        let Some(depth) = depth.checked_sub(cost) else { return Meaning::ANY };
        // Loop metadata holds debug locations.
        let counts = |field: &&Field| match field.value {
            FieldValue::Reference(target) => self.options.debug_info || !is_debug(target),
            _ => true,
        };
        let fields = node.fields.iter().filter(counts).cloned().collect();
        self.printer.node_definition(id, &Node { fields, ..*node });
        let text = self.printer.take().into_text(&mut |identity| match identity {
            Identity::Metadata(inner) if inner == id => Meaning::ANY,
            _ => self.meaning_within(identity, depth),
        });
        let instance = (node.distinct && !is_debug(id)).then(|| mix(0, id.index().into()));
        let definition = Definition::Declared(text);
        Meaning::Symbol(Rc::new(Symbol { name: of_text("!"), definition, instance }))
    }

    /// A literal counts by what it holds, and any other global by its name.
    fn global(&mut self, id: GlobalId, depth: u8) -> Meaning {
        let (module, context) = (self.module, self.module.context());
        let name = context.bare_name(context.first_name(id));
        let is_by_content =
            self.peer == Peer::OtherText && module.global(id).is_some_and(is_literal);
        let (Some(variable), true) = (module.variable(id), is_by_content) else {
            return Meaning::named(&name);
        };
        let Some(depth) = depth.checked_sub(LITERAL_COST) else { return Meaning::ANY };
        self.printer.literal_definition(variable);
        let text = self.printer.take().into_text(&mut |identity| match identity {
            Identity::Global(inner) if inner == id => Meaning::ANY,
            _ => self.meaning_within(identity, depth),
        });
        let has_address = !context.has_attribute(variable.header.qualifiers, "unnamed_addr");
        let instance = has_address.then(|| mix(1, id.0.into()));
        let definition = Definition::Declared(text);
        Meaning::Symbol(Rc::new(Symbol { name: of_text(&name), definition, instance }))
    }

    /// The block of another function goes by its place among the targets of that function's first
    /// `indirectbr`, which neither names nor the order of blocks change.
    fn address(&self, id: GlobalId, label: Name) -> Meaning {
        let place = self.module.function(id).and_then(|function| {
            let mut endings = function.blocks().filter_map(|block| function.last(block));
            let jump = endings.find(|last| function[*last].opcode == Opcode::IndirectBr)?;
            function[jump].blocks.iter().position(|block| function[*block].address == Some(label))
        });
        match (place, self.peer) {
            (Some(place), Peer::OtherText) => Meaning::Digest(mix(1, place as u64)),
            _ => Meaning::Digest(of_text(&self.module.context().bare_name(label))),
        }
    }
}
