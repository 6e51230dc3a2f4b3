//! Who uses each value.

use std::rc::Rc;

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Function, InstId, Instruction, Value};

/// Counts are exact. Lists of users only grow, and are pruned when read, so that dropping a use of
/// a much-used value costs nothing.
pub(super) struct UseIndex {
    instructions: SecondaryMap<InstId, Uses>,
    arguments: Vec<Uses>,
}

#[derive(Clone, Default)]
struct Uses {
    /// Without debug records.
    count: u32,
    users: SmallVec<[InstId; 2]>,
    has_stale_users: bool,
    is_unsorted: bool,
    may_have_records: bool,
}

/// The index that an editor leaves behind, which saves the next pass on that function from building
/// one.
pub(crate) struct KeptUses {
    pub(super) function: Rc<Function>,
    pub(super) index: UseIndex,
}

impl UseIndex {
    pub(crate) fn new(function: &Function) -> UseIndex {
        let mut index = UseIndex {
            instructions: function.instruction_table(),
            arguments: vec![Uses::default(); function.parameters.len()],
        };
        for id in function.instructions() {
            index.add_all(id, &function[id]);
        }
        index
    }

    pub(crate) fn add_all(&mut self, user: InstId, instruction: &Instruction) {
        for operand in &instruction.operands {
            self.add(*operand, user, instruction.is_debug());
        }
    }

    pub(crate) fn remove_all(&mut self, instruction: &Instruction) {
        for operand in &instruction.operands {
            self.remove(*operand, instruction.is_debug());
        }
    }

    pub(crate) fn add(&mut self, value: Value, user: InstId, is_debug: bool) {
        if let Value::Instruction(id) = value
            && !self.instructions.contains_key(id)
        {
            self.instructions.insert(id, Uses::default());
        }
        if let Some(uses) = self.existing(value) {
            uses.count += u32::from(!is_debug);
            uses.may_have_records |= is_debug;
            let last = uses.users.last().copied();
            if last != Some(user) {
                uses.is_unsorted |= last > Some(user);
                uses.users.push(user);
            }
        }
    }

    pub(crate) fn remove(&mut self, value: Value, is_debug: bool) {
        if let Some(uses) = self.existing(value) {
            uses.count -= u32::from(!is_debug);
            uses.has_stale_users = true;
        }
    }

    pub(crate) fn count(&mut self, value: Value) -> u32 {
        self.existing(value).map_or(0, |uses| uses.count)
    }

    /// False if nothing uses `value`, not even a debug record.
    pub(crate) fn may_be_used(&mut self, value: Value) -> bool {
        self.existing(value).is_some_and(|uses| uses.count > 0 || uses.may_have_records)
    }

    /// False if no debug record uses `value`.
    pub(crate) fn may_have_records(&mut self, value: Value) -> bool {
        self.existing(value).is_some_and(|uses| uses.may_have_records)
    }

    /// Each user once, debug records included, in an order that does not depend on earlier edits.
    pub(crate) fn users(&mut self, value: Value, is_user: impl Fn(InstId) -> bool) -> &[InstId] {
        let Some(uses) = self.existing(value) else { return &[] };
        if std::mem::take(&mut uses.is_unsorted) {
            #[expect(clippy::disallowed_methods, reason = "every pass spends time here")]
            uses.users.sort_unstable();
            uses.users.dedup();
        }
        if std::mem::take(&mut uses.has_stale_users) {
            uses.users.retain(|id| is_user(*id));
        }
        debug_assert!(uses.users.iter().all(|id| is_user(*id)), "a use went without `remove`");
        &uses.users
    }

    /// `None` for a constant, and for a value that never had a use.
    fn existing(&mut self, value: Value) -> Option<&mut Uses> {
        match value {
            Value::Instruction(id) => self.instructions.get_mut(id),
            Value::Argument(index) => self.arguments.get_mut(index as usize),
            Value::Constant(_) => None,
        }
    }
}
