//! The append-only tables that every version of a module shares.

use std::cell::{Cell, RefCell};

use elsa::index_set::FrozenIndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attribute::AttributeTable;
use super::constant::ConstantTable;
use super::metadata::MetadataTable;
use super::types::TypeTable;
use super::{Constant, GlobalId, Name, Type};

pub(super) type Interner<T> = FrozenIndexSet<T, FxBuildHasher>;

/// Interned text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

/// Owns what is interned. It only grows, so `&Context` is enough to add to it and an id never
/// dangles.
#[derive(Default)]
pub struct Context {
    symbols: Interner<String>,
    global_ids: RefCell<FxHashMap<Name, GlobalId>>,
    global_names: RefCell<Vec<Name>>,
    pub(crate) lacks_poison: Cell<bool>,
    pub(super) types: TypeTable,
    pub(super) constants: ConstantTable,
    /// Integers below 256, by type and value, which passes and readers ask for all the time.
    pub(super) small_integers: RefCell<FxHashMap<(Type, u8), Constant>>,
    pub(super) attributes: AttributeTable,
    pub(super) metadata: MetadataTable,
}

impl Context {
    /// Interns a text.
    pub fn symbol(&self, text: &str) -> Symbol {
        self.find_symbol(text)
            .unwrap_or_else(|| Symbol(self.symbols.insert_full(text.to_owned()).0 as u32))
    }

    /// The symbol for `text`, if anything has used it.
    pub(crate) fn find_symbol(&self, text: &str) -> Option<Symbol> {
        self.symbols.get_full(text).map(|(index, _)| Symbol(index as u32))
    }

    /// The text of a symbol.
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol.0 as usize]
    }

    /// The identity of the global that is first called `name`, whether or not it is defined yet.
    pub(crate) fn global_id(&self, name: Name) -> GlobalId {
        *self.global_ids.borrow_mut().entry(name).or_insert_with(|| {
            let mut names = self.global_names.borrow_mut();
            names.push(name);
            GlobalId(names.len() as u32 - 1)
        })
    }

    /// Every global that any version defines or mentions.
    pub(crate) fn global_ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.global_names.borrow().len() as u32).map(GlobalId)
    }

    pub(crate) fn find_global_id(&self, name: Name) -> Option<GlobalId> {
        self.global_ids.borrow().get(&name).copied()
    }

    /// Lets `name` find a global that was minted under another.
    pub(crate) fn alias_global_id(&self, name: Name, id: GlobalId) {
        self.global_ids.borrow_mut().insert(name, id);
    }

    /// The name under which `id` was minted.
    pub(crate) fn first_name(&self, id: GlobalId) -> Name {
        self.global_names.borrow()[id.0 as usize]
    }
}
