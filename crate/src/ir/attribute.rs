//! Attributes, kept as interned text except where they refer to a type or a constant.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::context::Interner;
use super::effects::Promises;
use super::intrinsic_table::Listing;
use super::{Constant, Context, Symbol, Type};

/// An interned list of attributes, in the order they were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(u32);

impl Attributes {
    /// The empty list.
    pub const NONE: Attributes = Attributes(0);
}

/// One attribute of a function, a parameter, a call or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// The key of a string attribute includes its quotes.
    pub key: Symbol,
    /// What follows the key.
    pub value: AttributeValue,
}

/// The argument of an attribute, by how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeValue {
    /// The key alone.
    None,
    /// `key(text)`
    Parenthesised(Symbol),
    /// `key text`
    Word(Symbol),
    /// `key=text`
    Assigned(Symbol),
    /// `key(type)`
    Type(Type),
    /// `key type constant`
    Constant(Constant),
    /// `#number`, which stands for the attributes of that group.
    Group(u32),
}

pub(super) struct AttributeTable {
    lists: Interner<Vec<Attribute>>,
    groups: RefCell<BTreeMap<u32, Attributes>>,
    pub(super) promises: RefCell<FxHashMap<Attributes, Promises>>,
    /// By the name of an intrinsic.
    pub(super) listings: RefCell<FxHashMap<Symbol, Listing>>,
}

impl Default for AttributeTable {
    fn default() -> Self {
        let lists = Interner::default();
        lists.insert(Vec::new());
        AttributeTable {
            lists,
            groups: RefCell::default(),
            promises: RefCell::default(),
            listings: RefCell::default(),
        }
    }
}

impl Context {
    /// The id of a list of attributes.
    pub fn intern_attributes(&self, list: &[Attribute]) -> Attributes {
        if list.is_empty() {
            return Attributes::NONE;
        }
        let lists = &self.attributes.lists;
        Attributes(
            lists.get_full(list).unwrap_or_else(|| lists.insert_full(list.to_vec())).0 as u32,
        )
    }

    /// The list as written, with its references to groups.
    pub fn attribute_list(&self, attributes: Attributes) -> &[Attribute] {
        &self.attributes.lists[attributes.0 as usize]
    }

    /// The list with each group replaced by its members. A group that is missing has none.
    pub fn all_attributes(&self, attributes: Attributes) -> impl Iterator<Item = &Attribute> {
        self.attribute_list(attributes).iter().flat_map(|attribute| match attribute.value {
            AttributeValue::Group(number) => {
                self.attribute_list(self.group(number).unwrap_or_default())
            }
            _ => std::slice::from_ref(attribute),
        })
    }

    /// The value of the attribute `key`, if the list has it.
    pub fn attribute(&self, attributes: Attributes, key: &str) -> Option<AttributeValue> {
        let found =
            self.all_attributes(attributes).find(|attribute| self.text(attribute.key) == key);
        found.map(|attribute| attribute.value)
    }

    /// Whether the list has the attribute `key`.
    pub fn has_attribute(&self, attributes: Attributes, key: &str) -> bool {
        self.attribute(attributes, key).is_some()
    }

    /// The argument of an attribute such as `align 8` or `memory(none)`.
    pub fn attribute_text(&self, attributes: Attributes, key: &str) -> Option<&str> {
        use AttributeValue::*;
        match self.attribute(attributes, key)? {
            Parenthesised(text) | Word(text) | Assigned(text) => Some(self.text(text)),
            _ => Option::None,
        }
    }

    /// An attribute from its spelling: `nounwind` or `memory(read)`.
    pub fn spelled_attribute(&self, spelling: &str) -> Attribute {
        match spelling.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
            Some((key, text)) => Attribute {
                key: self.symbol(key),
                value: AttributeValue::Parenthesised(self.symbol(text)),
            },
            None => Attribute { key: self.symbol(spelling), value: AttributeValue::None },
        }
    }

    /// `attributes` without the keys in `removed`, and with `added`. A list that used a group still
    /// does.
    pub fn edited_attributes(
        &self,
        attributes: Attributes,
        removed: &[&str],
        added: &[Attribute],
    ) -> Attributes {
        let is_kept = |attribute: &Attribute| {
            !removed.contains(&self.text(attribute.key))
                && added.iter().all(|new| new.key != attribute.key)
        };
        let written = self.attribute_list(attributes);
        if added.is_empty() && self.all_attributes(attributes).all(is_kept) {
            return attributes;
        }
        let kept = self.all_attributes(attributes).copied().filter(is_kept);
        let edited = self.intern_attributes(&added.iter().copied().chain(kept).collect::<Vec<_>>());
        let grouped =
            written.iter().any(|attribute| matches!(attribute.value, AttributeValue::Group(_)));
        if !grouped || edited == Attributes::NONE {
            return edited;
        }
        let value = AttributeValue::Group(self.group_for(edited));
        self.intern_attributes(&[Attribute { key: self.symbol("#"), value }])
    }

    pub(crate) fn defines_groups(&self) -> bool {
        !self.attributes.groups.borrow().is_empty()
    }

    pub(crate) fn group(&self, number: u32) -> Option<Attributes> {
        self.attributes.groups.borrow().get(&number).copied()
    }

    pub(crate) fn define_group(&self, number: u32, attributes: Attributes) {
        self.attributes.groups.borrow_mut().insert(number, attributes);
    }

    /// New groups are numbered from here, clear of dangling numbers in filtered text. Printers
    /// renumber them.
    pub(crate) const FIRST_NEW_GROUP: u32 = 1 << 30;

    fn group_for(&self, attributes: Attributes) -> u32 {
        let mut groups = self.attributes.groups.borrow_mut();
        let known =
            groups.iter().find(|(_, group)| **group == attributes).map(|(number, _)| *number);
        known.unwrap_or_else(|| {
            let number = Self::FIRST_NEW_GROUP + attributes.0;
            groups.insert(number, attributes);
            number
        })
    }
}
