//! Instructions as one-line listings for pictures. Types and constants that are only numbers get
//! their friendly names, so that they read well, and all are compared by what they declare.

use super::lower::{Declarer, Part, Spelling, spell, spell_merge};
use super::text;
use crate::ir::{
    AttributeValue, ConstantKind, Entity, Function, Id, InstId, Merge, Module, Name, Record, Term,
    Type, Value,
};
use crate::syntax::listing::{Identity, ListedToken, Listing, TokenKind};

pub(crate) struct Printer<'m> {
    module: &'m Module,
    declarer: Declarer<'m>,
    out: Listing,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module) -> Printer<'m> {
        Printer { module, declarer: Declarer::new(module), out: Listing::default() }
    }

    pub fn take(&mut self) -> Listing {
        std::mem::take(&mut self.out)
    }

    /// The definition, with its parameters on the same line.
    pub fn signature(&mut self, function: &Function) {
        let context = self.module.context();
        let (name, id) = (function.header().name, context.global_id(function.header().name));
        self.id(TokenKind::Global, Identity::Global(id), &context.bare_name(name));
        let Some(frame) = self.module.declarations().frame(id) else { return };
        self.token(TokenKind::Punctuation, Identity::Spelling, "=");
        self.token(TokenKind::Opcode, Identity::Spelling, frame.definition.name);
        frame.definition.ty.iter().for_each(|ty| self.declared(TokenKind::Type, ty));
        frame.definition.terms.iter().take(1).for_each(|control| self.term(control));
        for (parameter, index) in function.parameters().iter().zip(0..) {
            self.token(
                TokenKind::Punctuation,
                Identity::Spelling,
                if index == 0 { "(" } else { "," },
            );
            self.ty(parameter.ty);
            self.local(function, Entity::Argument(index));
        }
        if !function.parameters().is_empty() {
            self.token(TokenKind::Punctuation, Identity::Spelling, ")");
        }
    }

    pub fn instruction(&mut self, function: &Function, id: InstId) {
        let (context, instruction) = (self.module.context(), &function[id]);
        if function.is_graph() && instruction.operation().is_some_and(|own| own.name == "OpExtInst")
        {
            // A node's card has its name above it, and its type on its edges.
            self.token(
                TokenKind::Opcode,
                Identity::Spelling,
                instruction.operation().map_or("", |own| own.title()),
            );
            return self.parts(function, spell(self.module, function, id).parts.split_off(2));
        } else if function.is_graph() && !instruction.is_debug() {
            return self
                .spelled(function, Spelling { ty: None, ..spell(self.module, function, id) });
        } else if instruction.name != Name::None {
            self.local(function, id.into());
            self.token(TokenKind::Punctuation, Identity::Spelling, "=");
        }
        let mut spelling = spell(self.module, function, id);
        // An initializer has a line of its own, as the store that it is.
        spelling.parts.truncate(if spelling.name == "OpVariable" { 1 } else { usize::MAX });
        self.spelled(function, spelling);
        for (decoration, index) in context.attribute_list(instruction.decorations).iter().zip(0..) {
            self.token(TokenKind::Metadata, Identity::Spelling, if index == 0 { ";" } else { "," });
            self.token(TokenKind::Metadata, Identity::Spelling, context.text(decoration.key));
            if let AttributeValue::Word(value) = decoration.value {
                self.token(TokenKind::Metadata, Identity::Spelling, context.text(value));
            }
        }
    }

    pub fn merge(&mut self, function: &Function, merge: &Merge) {
        self.spelled(function, spell_merge(merge));
    }

    /// `%uint`, or for a tensor its shape and element, as in `4×8 f32`.
    pub fn type_text(&mut self, ty: Type) -> String {
        let (declared, id) = (self.module.declarations(), self.declarer.ty(ty));
        let tensor = declared.definition(&id).filter(|own| own.name == "OpTypeTensorARM");
        tensor
            .and_then(|tensor| self.tensor(tensor))
            .unwrap_or_else(|| format!("%{}", declared.friendly.get(&id).unwrap_or(&id)))
    }

    fn tensor(&self, tensor: &Record) -> Option<String> {
        let declared = self.module.declarations();
        let operand = |record: &Record, index| declared.definition(record.id(index)?);
        let element = operand(tensor, 0)?;
        let element = match element.name {
            "OpTypeBool" => "bool".to_owned(),
            "OpTypeInt" => format!("i{}", element.bits(0)?),
            _ if element.terms.len() > 1 => element.spelling(1).to_owned(),
            _ => format!("f{}", element.bits(0)?),
        };
        let size = |own: Option<&Record>| {
            own.filter(|own| own.name == "OpConstant").and_then(|own| own.bits(0))
        };
        let sizes: Vec<Option<u64>> = match (operand(tensor, 2), size(operand(tensor, 1))) {
            (Some(shape), _) if !shape.terms.is_empty() => {
                (0..shape.terms.len()).map(|index| size(operand(shape, index))).collect()
            }
            (_, Some(rank @ ..=16)) => vec![None; rank as usize],
            _ => return Some(format!("* {element}")),
        };
        let sizes: Vec<String> =
            sizes.iter().map(|size| size.map_or("?".into(), |size| size.to_string())).collect();
        Some(format!("{} {element}", sizes.join("×")))
    }

    fn spelled(&mut self, function: &Function, spelling: Spelling) {
        if spelling.name != super::UNREADABLE {
            self.token(TokenKind::Opcode, Identity::Spelling, spelling.name);
            spelling.ty.into_iter().for_each(|ty| self.ty(ty));
        }
        self.parts(function, spelling.parts);
    }

    fn parts(&mut self, function: &Function, parts: Vec<Part>) {
        for part in parts {
            match part {
                Part::Value(value) => self.value(function, value),
                Part::Block(block) => self.local(function, block.into()),
                Part::Term(term) => self.term(&term),
            }
        }
    }

    fn value(&mut self, function: &Function, value: Value) {
        let context = self.module.context();
        match (value, value.as_entity()) {
            (Value::Constant(constant), _) => match context.constant_kind(constant) {
                ConstantKind::Global(id) => {
                    self.id(
                        TokenKind::Global,
                        Identity::Global(*id),
                        &context.bare_name(self.module.global_name(*id)),
                    );
                }
                _ => {
                    let id = self.declarer.constant(constant);
                    self.declared(TokenKind::Literal, &id);
                }
            },
            (_, entity) => entity.into_iter().for_each(|entity| self.local(function, entity)),
        }
    }

    fn local(&mut self, function: &Function, entity: Entity) {
        let kind =
            if matches!(entity, Entity::Block(_)) { TokenKind::Label } else { TokenKind::Local };
        let name = self.module.context().bare_name(function.name_of(entity));
        self.id(kind, Identity::Local(entity), name.trim_matches('"'));
    }

    fn term(&mut self, term: &Term) {
        let mut text = String::new();
        text::print_term(&mut text, term);
        let kind = match text.bytes().next() {
            Some(b'"') => TokenKind::String,
            Some(b'0'..=b'9' | b'-' | b'%') => TokenKind::Literal,
            _ => TokenKind::Keyword,
        };
        self.token(kind, Identity::Spelling, &text.replace(['\n', '\r'], " "));
    }

    fn ty(&mut self, ty: Type) {
        let id = self.declarer.ty(ty);
        self.declared(TokenKind::Type, &id);
    }

    fn declared(&mut self, kind: TokenKind, id: &Id) {
        let declared = self.module.declarations();
        let identity = declared
            .digests
            .get(id)
            .map_or(Identity::Spelling, |digest| Identity::Content(*digest));
        self.id(kind, identity, declared.friendly.get(id).unwrap_or(id));
    }

    fn id(&mut self, kind: TokenKind, identity: Identity, name: &str) {
        self.token(kind, identity, &format!("%{name}"));
    }

    fn token(&mut self, kind: TokenKind, identity: Identity, text: &str) {
        let out = &mut self.out;
        if !out.text.is_empty() && !out.text.ends_with('(') && !matches!(text, "," | ")") {
            out.text.push(' ');
        }
        out.tokens.push(ListedToken {
            range: out.text.len()..out.text.len() + text.len(),
            kind,
            identity,
        });
        out.text.push_str(text);
    }
}
