//! Two versions of one function, with what corresponds to what.

use std::rc::Rc;

use super::content::Likeness;
use super::pairing::{Pairing, Version};
use super::{Anchor, DiffOptions, GraphDiff, compare, matcher};
use crate::ir::{Entity, Function, GlobalId, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// At least one of the two has a body.
pub struct FunctionPair {
    pub(super) modules: [Rc<Module>; 2],
    pub(super) ids: [Option<GlobalId>; 2],
    pub(super) pairing: Pairing,
}

impl FunctionPair {
    pub(super) fn by_structure(
        modules: [Rc<Module>; 2],
        ids: [Option<GlobalId>; 2],
        likeness: Rc<Likeness>,
    ) -> Option<FunctionPair> {
        let mut pair = FunctionPair { modules, ids, pairing: Pairing::default() };
        pair.pairing = match [Side::Before, Side::After].map(|side| pair.version(side)) {
            [Some(before), Some(after)] => matcher::pair([before, after], &likeness),
            [None, None] => return None,
            _ => Pairing::default(),
        };
        pair.pairing.likeness = Some(likeness);
        Some(pair)
    }

    pub fn diff(&self, options: DiffOptions) -> GraphDiff {
        let [before, after] = [Side::Before, Side::After].map(|side| self.version(side));
        compare::compare(before, after, &self.pairing, options).expect("one side has a body")
    }

    pub fn module(&self, side: Side) -> &Module {
        &self.modules[side as usize]
    }

    /// `None` if that side has no body.
    pub fn function(&self, side: Side) -> Option<(GlobalId, &Function)> {
        self.ids[side as usize].zip(self.version(side).map(|version| version.function))
    }

    /// What the diff calls a part of one side. Partners have the same anchor.
    pub fn anchor(&self, side: Side, entity: impl Into<Entity>) -> Anchor {
        match side {
            Side::Before => self.pairing.anchor_before(entity.into()),
            Side::After => entity.into().into(),
        }
    }

    /// The part of one side that has this anchor.
    pub fn entity(&self, side: Side, anchor: Anchor) -> Option<Entity> {
        let own = anchor.unmarked().entity()?;
        let candidates = [self.pairing.before(own).filter(|_| side == Side::Before), Some(own)];
        let (_, function) = self.function(side)?;
        candidates
            .into_iter()
            .flatten()
            .find(|entity| function.contains(*entity) && self.anchor(side, *entity) == anchor)
    }

    fn version(&self, side: Side) -> Option<Version<'_>> {
        Version::of(self.module(side), self.ids[side as usize]?)
    }
}
