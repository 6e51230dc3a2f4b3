//! The parts of a SPIR-V module as lines of a listing. Types and constants that are only numbers get
//! their friendly names, so that they read well, and all are compared by what they declare.

mod declarations;
mod positions;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lower::{Declarer, Part, Spelling, spell, spell_merge};
use super::text;
use crate::digest::{mix, of_text};
use crate::ir::{
    AttributeValue, Attributes, ConstantKind, Entity, Function, GlobalId, Id, InstId, Merge,
    Module, Name, Record, Term, Type, Value,
};
use crate::language::printed::{Identity, Printed, PrintedToken};
use crate::language::ssa::Notation;
use crate::listing::{Listing, Meaning, Noise, Position, TokenKind};
use crate::sorting::Order;

pub(crate) struct Lister<'m> {
    module: &'m Module,
    declarer: Declarer<'m>,
    out: Printed,
    /// By id, and how many more levels of definitions they hold.
    meanings: FxHashMap<(Id, u8), Meaning>,
    /// By the ids that the input gave them, once one is asked for.
    globals: Option<FxHashMap<Id, GlobalId>>,
    in_effect: positions::InEffect,
}

impl Notation for Lister<'_> {
    /// The definition, with its parameters on the same line.
    fn signature(&mut self, function: &Function) -> Printed {
        let id = self.module.context().global_id(function.header().name);
        self.global(id);
        if let Some(frame) = self.module.declarations().frame(id) {
            self.token(TokenKind::Punctuation, Identity::Spelling, "=");
            self.token(TokenKind::Opcode, Identity::Spelling, frame.definition.name);
            frame.definition.ty.iter().for_each(|ty| self.declared(TokenKind::Type, ty));
            frame.definition.terms.iter().take(1).for_each(|control| self.term(control));
            self.parameters(function, &frame.parameters);
            self.decorations_of(&frame.definition);
        }
        std::mem::take(&mut self.out)
    }

    fn instruction(&mut self, function: &Function, id: InstId) -> Printed {
        let instruction = &function[id];
        let mut spelling = spell(self.module, function, id);
        match instruction.operation() {
            // A node's card has its name above it, and its type on its edges.
            Some(operation) if function.is_graph() && operation.name == "OpExtInst" => {
                self.token(TokenKind::Opcode, Identity::Spelling, operation.title());
                self.parts(function, spelling.parts.split_off(2));
            }
            _ if function.is_graph() && !instruction.is_debug() => {
                self.spelled(function, Spelling { ty: None, ..spelling });
            }
            _ => {
                if instruction.name != Name::None {
                    self.local(function, id.into());
                    self.token(TokenKind::Punctuation, Identity::Spelling, "=");
                }
                // An initializer has a line of its own, as the store that it is.
                if spelling.name == "OpVariable" {
                    spelling.parts.truncate(1);
                }
                self.spelled(function, spelling);
            }
        }
        let first = self.out.tokens.len();
        self.decorations(instruction.decorations);
        self.out.mark_noise(first, Noise::METADATA);
        std::mem::take(&mut self.out)
    }

    fn position(&mut self, function: &Function, id: InstId) -> Option<Rc<Position>> {
        self.resolve(function, id)
    }

    fn source_text(&self, _: &Function, path: &str) -> Option<String> {
        self.embedded(path)
    }

    fn merge(&mut self, function: &Function, merge: &Merge) -> Option<Printed> {
        self.spelled(function, spell_merge(merge));
        Some(std::mem::take(&mut self.out))
    }

    fn meaning(&mut self, identity: Identity) -> Meaning {
        let context = self.module.context();
        match identity {
            Identity::Global(id) => Meaning::named(&context.bare_name(context.first_name(id))),
            Identity::Declared(id) => self.declared_meaning(context.text(id), declarations::DEPTH),
            Identity::Type(ty) => {
                let id = self.declarer.ty(ty);
                self.declared_meaning(&id, declarations::DEPTH)
            }
            Identity::Bits(bits) => Meaning::Digest(mix(of_text("literal"), bits)),
            // The parameter of a declaration.
            Identity::Local(_) => Meaning::ANY,
            _ => Meaning::Spelling,
        }
    }

    fn printed_block_names(&self, function: &Function) -> Vec<Name> {
        function.blocks().map(|block| function[block].name).collect()
    }

    /// `%uint`, or for a tensor its shape and element, as in `4×8 f32`.
    fn type_text(&mut self, ty: Type) -> Rc<str> {
        let (declared, id) = (self.module.declarations(), self.declarer.ty(ty));
        let tensor = declared.definition(&id).filter(|record| record.name == "OpTypeTensorARM");
        let shape = tensor.and_then(|tensor| self.tensor(tensor));
        shape.unwrap_or_else(|| format!("%{}", declared.friendly.get(&id).unwrap_or(&id))).into()
    }

    fn declarations(&mut self) -> Listing {
        self.list_declarations()
    }
}

impl<'m> Lister<'m> {
    pub fn new(module: &'m Module) -> Lister<'m> {
        Lister {
            module,
            declarer: Declarer::new(module),
            out: Printed::default(),
            meanings: FxHashMap::default(),
            globals: None,
            in_effect: Default::default(),
        }
    }

    fn parameters(&mut self, function: &Function, records: &[Record]) {
        for (parameter, index) in function.parameters().iter().zip(0..) {
            let sign = if index == 0 { "(" } else { "," };
            self.token(TokenKind::Punctuation, Identity::Spelling, sign);
            self.ty(parameter.ty);
            self.local(function, Entity::Argument(index));
            if let Some(record) = records.get(index as usize) {
                self.decorations_of(record);
            }
        }
        if !function.parameters().is_empty() {
            self.token(TokenKind::Punctuation, Identity::Spelling, ")");
        }
    }

    fn decorations_of(&mut self, record: &Record) {
        let decorations = &self.module.declarations().decorations;
        if let Some(decorations) = record.result.as_ref().and_then(|id| decorations.get(id)) {
            self.decorations(*decorations);
        }
    }

    /// In the order of their names, since that of the text means nothing.
    fn decorations(&mut self, decorations: Attributes) {
        let context = self.module.context();
        let mut sorted = context.attribute_list(decorations).to_vec();
        sorted.order_by(|decoration| context.text(decoration.key));
        for (decoration, index) in sorted.iter().zip(0..) {
            self.token(TokenKind::Metadata, Identity::Spelling, if index == 0 { ";" } else { "," });
            self.token(TokenKind::Metadata, Identity::Spelling, context.text(decoration.key));
            if let AttributeValue::Word(value) = decoration.value {
                self.token(TokenKind::Metadata, Identity::Spelling, context.text(value));
            }
        }
    }

    fn global(&mut self, id: GlobalId) {
        let name = self.module.context().bare_name(self.module.global_name(id));
        self.id(TokenKind::Global, Identity::Global(id), &name);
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
        let size =
            |record: Option<&Record>| record.filter(|record| record.name == "OpConstant")?.bits(0);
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
                ConstantKind::Global(id) => self.global(*id),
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
        let identity = term.bits().map_or(Identity::Spelling, Identity::Bits);
        self.token(kind, identity, &text.replace(['\n', '\r'], " "));
    }

    fn ty(&mut self, ty: Type) {
        let id = self.declarer.ty(ty);
        self.declared(TokenKind::Type, &id);
    }

    fn declared(&mut self, kind: TokenKind, id: &Id) {
        let declared = self.module.declarations();
        let identity = Identity::Declared(self.module.context().symbol(id));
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
        out.tokens.push(PrintedToken {
            range: out.text.len()..out.text.len() + text.len(),
            kind,
            identity,
            noise: Noise::empty(),
        });
        out.text.push_str(text);
    }
}
