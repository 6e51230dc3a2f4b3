//! Plain numbers for the things in a picture.

use slotmap::{Key, KeyData};

use crate::ir::{Entity, GlobalId};

/// Names a value or a block of one function, or a function, the same in every version that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Anchor(pub u64);

/// The kind is in the two lowest bits. What it pushes out at the top are versions that no slot reaches.
const KIND_BITS: u32 = 2;

/// Tells what only the version before has from what a separately read version after has.
const MARK: u64 = 1 << 63;

/// Tells the line of a SPIR-V header's merge from the block that it belongs to.
const MERGE: u64 = 1 << 62;

/// Tells a fold from the first block or line in it.
const FOLD: u64 = 1 << 61;

impl From<Entity> for Anchor {
    fn from(entity: Entity) -> Anchor {
        match entity {
            Entity::Instruction(id) => Anchor::new(id.data().as_ffi(), 0),
            Entity::Block(id) => Anchor::new(id.data().as_ffi(), 1),
            Entity::Argument(index) => Anchor::new(index.into(), 2),
        }
    }
}

impl From<GlobalId> for Anchor {
    fn from(id: GlobalId) -> Anchor {
        Anchor::new(id.0.into(), 3)
    }
}

impl Anchor {
    fn new(payload: u64, kind: u64) -> Anchor {
        Anchor(payload << KIND_BITS | kind)
    }

    pub(super) fn marked(self) -> Anchor {
        Anchor(self.0 | MARK)
    }

    pub(super) fn of_merge(self) -> Anchor {
        Anchor(self.0 | MERGE)
    }

    pub(super) fn of_fold(self) -> Anchor {
        Anchor(self.0 | FOLD)
    }

    /// Whether it stands for several unchanged blocks or lines of a [`super::Folded`].
    pub fn is_fold(self) -> bool {
        self.0 & FOLD != 0
    }

    /// The first block or line of a fold. Any other anchor is its own.
    pub fn first_in_fold(self) -> Anchor {
        Anchor(self.0 & !FOLD)
    }

    pub(super) fn unmarked(self) -> Anchor {
        Anchor(self.0 & !MARK)
    }

    /// Check it with [`crate::ir::Function::contains`] before use.
    pub fn entity(self) -> Option<Entity> {
        let payload = (self.0 & !MERGE) >> KIND_BITS;
        match self.0 % (1 << KIND_BITS) {
            0 => Some(Entity::Instruction(KeyData::from_ffi(payload).into())),
            1 => Some(Entity::Block(KeyData::from_ffi(payload).into())),
            2 => Some(Entity::Argument(payload as u32)),
            _ => None,
        }
    }

    /// The function that a block of a call graph stands for.
    pub fn global(self) -> Option<GlobalId> {
        self.entity().is_none().then_some(GlobalId((self.0 >> KIND_BITS) as u32))
    }
}
