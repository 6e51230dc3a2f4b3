//! Anchors for the parts of the optimiser's IR. Each is the same in every version of a run.

use slotmap::{Key, KeyData};

use crate::ir::{BlockId, Entity, GlobalId};
use crate::listing::Anchor;

/// The kind is in the two lowest bits. What it pushes out at the top are versions that no slot reaches.
const KIND_BITS: u32 = 2;
const INSTRUCTION: u64 = 0;
const BLOCK: u64 = 1;
const ARGUMENT: u64 = 2;
const GLOBAL: u64 = 3;

/// Tells the line of a SPIR-V header's merge from the block that it belongs to.
const MERGE: u64 = 1 << 61;

/// Above the id of every global.
const FIRST_SETTING: u64 = 1 << 32;

impl From<Entity> for Anchor {
    fn from(entity: Entity) -> Anchor {
        match entity {
            Entity::Instruction(id) => Anchor::tagged(id.data().as_ffi(), INSTRUCTION),
            Entity::Block(id) => Anchor::tagged(id.data().as_ffi(), BLOCK),
            Entity::Argument(index) => Anchor::tagged(index.into(), ARGUMENT),
        }
    }
}

impl From<GlobalId> for Anchor {
    fn from(id: GlobalId) -> Anchor {
        Anchor::tagged(id.0.into(), GLOBAL)
    }
}

impl Anchor {
    fn tagged(payload: u64, kind: u64) -> Anchor {
        Anchor(payload << KIND_BITS | kind)
    }

    pub(super) fn of_merge(header: BlockId) -> Anchor {
        Anchor(Anchor::from(Entity::Block(header)).0 | MERGE)
    }

    /// For what stands outside the functions and is no global.
    pub(super) fn of_setting(index: usize) -> Anchor {
        Anchor::tagged(FIRST_SETTING + index as u64, GLOBAL)
    }

    /// Check it with [`crate::ir::Function::contains`] before use. A merge gives its header.
    pub(crate) fn entity(self) -> Option<Entity> {
        let payload = (self.0 & !MERGE) >> KIND_BITS;
        match self.0 % (1 << KIND_BITS) {
            INSTRUCTION => Some(Entity::Instruction(KeyData::from_ffi(payload).into())),
            BLOCK => Some(Entity::Block(KeyData::from_ffi(payload).into())),
            ARGUMENT => Some(Entity::Argument(payload as u32)),
            _ => None,
        }
    }

    /// The global that a declaration or a card of a call graph stands for.
    pub(crate) fn global(self) -> Option<GlobalId> {
        let id = u32::try_from(self.0 >> KIND_BITS).ok()?;
        (self.0 % (1 << KIND_BITS) == GLOBAL).then_some(GlobalId(id))
    }
}
