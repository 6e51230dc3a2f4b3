//! Metadata: generic nodes whose fields point at other nodes and at constants.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

use super::context::Interner;
use super::{Constant, Context, Symbol};

/// The id of a metadata node, string or value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata(u32);

impl Metadata {
    /// A number that no other node of its context has.
    pub(crate) fn index(self) -> u32 {
        self.0
    }
}

/// What a piece of metadata is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MetadataKind {
    /// With its quotes and escapes.
    String(Symbol),
    /// A constant.
    Value(Constant),
    /// A tuple or a specialised node.
    Node(Node),
}

/// A metadata tuple, or a specialised node such as `!DILocation(...)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// `DILocation` and the like; a tuple has none.
    pub kind: Option<Symbol>,
    /// Whether it is `distinct`, and so differs from every other node.
    pub distinct: bool,
    /// Its fields, in the order they were written.
    pub fields: Box<[Field]>,
}

/// One field of a metadata node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its name; the fields of a tuple have none.
    pub key: Option<Symbol>,
    /// Its contents.
    pub value: FieldValue,
}

/// What a field of a metadata node holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldValue {
    /// A number, a string, flags or `null`, as written.
    Text(Symbol),
    /// Other metadata.
    Reference(Metadata),
    /// `{a, b}`
    List(Box<[Field]>),
}

/// An interned list of `!kind !node` pairs, without the debug location of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attachments(u32);

impl Attachments {
    /// The empty list.
    pub const NONE: Attachments = Attachments(0);
}

#[derive(Default)]
struct Entry {
    /// The number in the input.
    number: Cell<Option<u32>>,
    kind: OnceCell<Rc<MetadataKind>>,
}

pub(super) struct MetadataTable {
    entries: FrozenVec<Box<Entry>>,
    unique: RefCell<FxHashMap<Rc<MetadataKind>, Metadata>>,
    attachments: Interner<Vec<(Symbol, Metadata)>>,
}

impl Default for MetadataTable {
    fn default() -> Self {
        let attachments = Interner::default();
        attachments.insert(Vec::new());
        MetadataTable { entries: FrozenVec::new(), unique: RefCell::default(), attachments }
    }
}

impl Node {
    /// Every node, string and value that the fields point at.
    pub fn references(&self) -> impl Iterator<Item = Metadata> + '_ {
        let flat = self.fields.iter().flat_map(|field| match &field.value {
            FieldValue::List(fields) => fields,
            _ => std::slice::from_ref(field),
        });
        flat.filter_map(|field| match field.value {
            FieldValue::Reference(target) => Some(target),
            _ => None,
        })
    }
}

impl Context {
    /// Equal content gives an equal id, unless the node is distinct.
    pub(crate) fn intern_metadata(&self, kind: MetadataKind) -> Metadata {
        if let Some(known) = self.metadata.unique.borrow().get(&kind) {
            return *known;
        }
        let id = self.reserve_metadata();
        let kind = self.metadata.entries[id.0 as usize].kind.get_or_init(|| Rc::new(kind));
        if !matches!(**kind, MetadataKind::Node(Node { distinct: true, .. })) {
            self.metadata.unique.borrow_mut().insert(kind.clone(), id);
        }
        id
    }

    /// An id whose content comes later, which is how cycles are built.
    pub(crate) fn reserve_metadata(&self) -> Metadata {
        self.metadata.entries.push(Box::default());
        Metadata(self.metadata.entries.len() as u32 - 1)
    }

    /// Fills a reserved id. False if it had content already.
    pub(crate) fn define_metadata(&self, id: Metadata, kind: MetadataKind) -> bool {
        self.metadata.entries[id.0 as usize].kind.set(Rc::new(kind)).is_ok()
    }

    /// `None` where the input refers to a node that it does not define.
    pub fn metadata_kind(&self, id: Metadata) -> Option<&MetadataKind> {
        self.metadata.entries[id.0 as usize].kind.get().map(|kind| &**kind)
    }

    /// The node, unless `id` is a string, a value or undefined.
    pub fn node(&self, id: Metadata) -> Option<&Node> {
        match self.metadata_kind(id)? {
            MetadataKind::Node(node) => Some(node),
            _ => None,
        }
    }

    /// `DILocation` and the like, or "" for anything else.
    pub fn node_kind(&self, id: Metadata) -> &str {
        self.node(id).and_then(|node| node.kind).map_or("", |kind| self.text(kind))
    }

    /// The field `key` of a node.
    pub fn field(&self, id: Metadata, key: &str) -> Option<&FieldValue> {
        let has_key = |field: &&Field| field.key.is_some_and(|symbol| self.text(symbol) == key);
        self.node(id)?.fields.iter().find(has_key).map(|field| &field.value)
    }

    /// The metadata that the field `key` refers to.
    pub fn field_reference(&self, id: Metadata, key: &str) -> Option<Metadata> {
        match self.field(id, key)? {
            FieldValue::Reference(target) => Some(*target),
            _ => None,
        }
    }

    /// The field `key` as written, if it is plain text.
    pub fn field_text(&self, id: Metadata, key: &str) -> Option<&str> {
        match self.field(id, key)? {
            FieldValue::Text(text) => Some(self.text(*text)),
            _ => None,
        }
    }

    /// Whether the input defines any numbered node.
    pub(crate) fn defines_metadata(&self) -> bool {
        self.metadata
            .entries
            .iter()
            .any(|entry| entry.number.get().is_some() && entry.kind.get().is_some())
    }

    pub(crate) fn metadata_number(&self, id: Metadata) -> Option<u32> {
        self.metadata.entries[id.0 as usize].number.get()
    }

    pub(crate) fn set_metadata_number(&self, id: Metadata, number: u32) {
        self.metadata.entries[id.0 as usize].number.set(Some(number));
    }

    pub(crate) fn intern_attachments(&self, list: &[(Symbol, Metadata)]) -> Attachments {
        if list.is_empty() {
            return Attachments::NONE;
        }
        let lists = &self.metadata.attachments;
        Attachments(
            lists.get_full(list).unwrap_or_else(|| lists.insert_full(list.to_vec())).0 as u32,
        )
    }

    /// Each kind with its node.
    pub fn attachment_list(&self, attachments: Attachments) -> &[(Symbol, Metadata)] {
        &self.metadata.attachments[attachments.0 as usize]
    }

    /// The node that is attached as `kind`, such as `"range"`.
    pub fn attachment(&self, attachments: Attachments, kind: &str) -> Option<Metadata> {
        let found =
            self.attachment_list(attachments).iter().find(|(symbol, _)| self.text(*symbol) == kind);
        found.map(|(_, node)| *node)
    }

    /// The attachments whose kind and node pass `keep`.
    pub fn filtered_attachments(
        &self,
        attachments: Attachments,
        keep: impl Fn(&str, Metadata) -> bool,
    ) -> Attachments {
        let list = self.attachment_list(attachments).iter().copied();
        self.intern_attachments(
            &list.filter(|(kind, node)| keep(self.text(*kind), *node)).collect::<Vec<_>>(),
        )
    }
}
