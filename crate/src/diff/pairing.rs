//! Which parts of two versions are the same thing, however that was found out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Anchor;
use super::content::Likeness;
use crate::ir::{BlockId, Entity, Function, GlobalId, Module};

#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

impl Version<'_> {
    pub fn of(module: &Module, id: GlobalId) -> Option<Version<'_>> {
        module
            .function(id)
            .filter(|function| function.has_body())
            .map(|function| Version { module, function })
    }
}

#[derive(Default)]
pub(super) struct Pairing {
    forward: FxHashMap<Entity, Entity>,
    backward: FxHashMap<Entity, Entity>,
    /// From a block before to the block after that took it over.
    pub heirs: FxHashMap<BlockId, BlockId>,
    /// Where a block before went.
    pub fates: FxHashMap<BlockId, String>,
    /// Where a block after came from.
    pub origins: FxHashMap<BlockId, String>,
    /// Set if the versions were read apart, so that no id means the same in both.
    pub likeness: Option<Rc<Likeness>>,
}

impl Pairing {
    /// Does nothing if either has a partner already.
    pub fn join(&mut self, before: Entity, after: Entity) {
        if !self.forward.contains_key(&before) && !self.backward.contains_key(&after) {
            self.forward.insert(before, after);
            self.backward.insert(after, before);
        }
    }

    pub fn after(&self, before: impl Into<Entity>) -> Option<Entity> {
        self.forward.get(&before.into()).copied()
    }

    pub fn before(&self, after: impl Into<Entity>) -> Option<Entity> {
        self.backward.get(&after.into()).copied()
    }

    /// That of its partner, or else one that nothing after has.
    pub fn anchor_before(&self, before: Entity) -> Anchor {
        match self.after(before) {
            Some(after) => after.into(),
            None if self.likeness.is_some() => Anchor::from(before).marked(),
            None => before.into(),
        }
    }

    pub fn block_after(&self, before: BlockId) -> Option<BlockId> {
        as_block(self.after(before)?)
    }

    pub fn block_before(&self, after: BlockId) -> Option<BlockId> {
        as_block(self.before(after)?)
    }
}

fn as_block(entity: Entity) -> Option<BlockId> {
    match entity {
        Entity::Block(block) => Some(block),
        _ => None,
    }
}
