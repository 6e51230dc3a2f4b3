//! Tokens of two separately read modules, told apart by what they stand for.
//!
//! The names and numbers of types, metadata, attribute groups and private globals drift from one
//! text to the next, so each is replaced by a digest of its content.

use rustc_hash::FxHashMap;

use super::{DiffOptions, TokenKind};
use crate::digest::{mix, of_bytes, of_text};
use crate::ir::{
    AttributeValue, Constant, ConstantKind, Field, FieldValue, GlobalId, Metadata, MetadataKind,
    Module, Name, Type, TypeKind,
};
use crate::syntax::{Identity, ListedToken, Listing, Printer};

/// Metadata has cycles, so only so many levels of it count.
const METADATA_DEPTH: u8 = 10;

/// What can be compared in two modules. What only one of the texts defines is taken to be the same.
#[derive(Default)]
pub(super) struct Likeness {
    has_types: bool,
    has_metadata: bool,
    has_groups: bool,
    /// For each side, what its paired globals go by. The others go by their names.
    pub globals: [FxHashMap<GlobalId, u64>; 2],
}

impl Likeness {
    pub fn new(modules: [&Module; 2]) -> Likeness {
        let both = |test: fn(&Module) -> bool| modules.into_iter().all(test);
        Likeness {
            has_types: both(|module| !module.preamble.named_types.is_empty()),
            has_metadata: both(|module| module.context().defines_metadata()),
            has_groups: both(|module| module.context().defines_groups()),
            globals: Default::default(),
        }
    }
}

pub(super) struct Digester<'a> {
    module: &'a Module,
    likeness: &'a Likeness,
    side: usize,
    options: DiffOptions,
    types: FxHashMap<(Type, bool), u64>,
    nodes: FxHashMap<(Metadata, u8), u64>,
}

impl<'a> Digester<'a> {
    pub fn new(
        module: &'a Module,
        likeness: &'a Likeness,
        side: usize,
        options: DiffOptions,
    ) -> Self {
        Digester {
            module,
            likeness,
            side,
            options,
            types: FxHashMap::default(),
            nodes: FxHashMap::default(),
        }
    }

    /// All values and blocks of a function get the same digest.
    pub fn token(&mut self, listing: &Listing, token: &ListedToken) -> u64 {
        match token.identity {
            Identity::Local(_) => 0,
            // The block of a `blockaddress`.
            _ if token.kind == TokenKind::Label => 0,
            Identity::Spelling => of_text(&listing.text[token.range.clone()]),
            Identity::Content(digest) => digest,
            Identity::Type(ty) => self.ty(ty, false),
            Identity::Global(id) => self.global(id),
            Identity::Metadata(node) if self.likeness.has_metadata => {
                self.metadata(node, METADATA_DEPTH)
            }
            Identity::Group(number) if self.likeness.has_groups => self.group(number),
            Identity::Metadata(_) | Identity::Group(_) => 1,
        }
    }

    pub fn listing(&mut self, listing: &Listing) -> u64 {
        listing.tokens.iter().fold(1, |sum, token| mix(sum, self.token(listing, token)))
    }

    fn global(&self, id: GlobalId) -> u64 {
        let by_name = || of_text(&self.module.context().bare_name(self.module.global_name(id)));
        self.likeness.globals[self.side].get(&id).copied().unwrap_or_else(by_name)
    }

    /// A struct behind a typed pointer may hold that pointer, so there its members do not count.
    pub fn ty(&mut self, ty: Type, is_pointee: bool) -> u64 {
        if let Some(known) = self.types.get(&(ty, is_pointee)) {
            return *known;
        }
        let context = self.module.context();
        let has_types = self.likeness.has_types;
        let body = context.struct_body(ty).filter(|_| has_types);
        let mut all = |start: u64, types: &[Type]| {
            types.iter().fold(start, |sum, own| mix(sum, self.ty(*own, is_pointee)))
        };
        let digest = match (context.type_kind(ty), body) {
            (_, Some(body)) if is_pointee => mix(2, context.member_count(body).unwrap_or(0)),
            (_, Some(body)) => all(3, &[body]),
            (TypeKind::Named(Name::Text(name)), _) if !has_types => of_text(
                context
                    .text(*name)
                    .trim_end_matches(|own: char| own.is_ascii_digit())
                    .trim_end_matches('.'),
            ),
            (TypeKind::Named(_), _) => 4,
            (TypeKind::Struct { fields, packed }, _) => all(5 + u64::from(*packed), fields),
            (TypeKind::Array { element, length }, _) => all(mix(7, *length), &[*element]),
            (TypeKind::Vector { element, length, scalable }, _) => {
                all(mix(8 + u64::from(*scalable), (*length).into()), &[*element])
            }
            (TypeKind::Function { result, parameters, variadic }, _) => {
                let start = all(10 + u64::from(*variadic), &[*result]);
                all(start, parameters)
            }
            (TypeKind::Pointer { space, pointee: Some(pointee) }, _) => {
                mix(mix(12, (*space).into()), self.ty(*pointee, true))
            }
            _ => of_text(&Printer::for_picture(self.module, false).type_text(ty)),
        };
        self.types.insert((ty, is_pointee), digest);
        digest
    }

    pub fn constant(&mut self, constant: Constant) -> u64 {
        let context = self.module.context();
        let own = match context.constant_kind(constant) {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => {
                mix(*bits as u64, (bits >> 64) as u64)
            }
            ConstantKind::Bytes(bytes) => of_bytes(bytes),
            ConstantKind::Global(id) => self.global(*id),
            ConstantKind::WideInteger(text) => of_text(context.text(*text)),
            ConstantKind::Expression(expression) => of_text(expression.opcode.name()),
            ConstantKind::Undef | ConstantKind::Poison => 1,
            _ => 0,
        };
        let start = mix(self.ty(context.constant_type(constant), false), own);
        context
            .constant_operands(constant)
            .iter()
            .fold(start, |sum, part| mix(sum, self.constant(*part)))
    }

    fn group(&self, number: u32) -> u64 {
        let context = self.module.context();
        let digests = context.attribute_list(context.group(number).unwrap_or_default()).iter().map(
            |attribute| {
                use AttributeValue::{Assigned, Parenthesised, Word};
                let value = match attribute.value {
                    Parenthesised(text) | Word(text) | Assigned(text) => context.text(text),
                    _ => "",
                };
                mix(of_text(context.text(attribute.key)), of_text(value))
            },
        );
        digests.fold(0, u64::wrapping_add)
    }

    fn metadata(&mut self, id: Metadata, depth: u8) -> u64 {
        let context = self.module.context();
        let node = match context.metadata_kind(id) {
            Some(MetadataKind::String(text)) => return of_text(context.text(*text)),
            Some(MetadataKind::Value(constant)) => return self.constant(*constant),
            Some(MetadataKind::Node(node)) if depth > 0 => node,
            _ => return 0,
        };
        if let Some(known) = self.nodes.get(&(id, depth)) {
            return *known;
        }
        let digest = mix(of_text(context.node_kind(id)), self.fields(&node.fields, depth - 1));
        self.nodes.insert((id, depth), digest);
        digest
    }

    fn fields(&mut self, fields: &[Field], depth: u8) -> u64 {
        let context = self.module.context();
        fields.iter().fold(1, |sum, field| {
            let value = match &field.value {
                FieldValue::Text(text) => of_text(context.text(*text)),
                // Loop metadata holds debug locations.
                FieldValue::Reference(node)
                    if !self.options.debug_info && context.node_kind(*node).starts_with("DI") =>
                {
                    return sum;
                }
                FieldValue::Reference(node) => self.metadata(*node, depth),
                FieldValue::List(fields) => self.fields(fields, depth),
            };
            mix(mix(sum, field.key.map_or(0, |key| of_text(context.text(key)))), value)
        })
    }
}
