//! Who uses each value, and which blocks lead to each block.

use std::rc::Rc;

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Function, InstId, Instruction, Value};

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

/// A phi with more entries than this is too costly to search for a use.
const WIDE_PHI: usize = 8;

impl Uses {
    /// Drops those that no longer use `value`. A phi can have thousands of entries, so one wide phi
    /// is not searched: it has the uses that the others do not account for.
    fn prune_stale(&mut self, value: Value, function: &Function) {
        let (mut unaccounted, mut wide_phi) = (self.count as usize, None);
        self.users.retain(|id| {
            if !function.contains(*id) {
                return false;
            }
            let user = &function[*id];
            if wide_phi.is_none() && user.is_phi() && user.operands.len() > WIDE_PHI {
                wide_phi = Some(*id);
                return true;
            }
            let found = user.operands.iter().filter(|operand| **operand == value).count();
            unaccounted -= if user.is_debug() { 0 } else { found };
            found > 0
        });
        if let Some(phi) = wide_phi
            && unaccounted == 0
        {
            self.users.retain(|id| *id != phi);
        }
    }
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
        if let Some(uses) = self.uses(value) {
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
        if let Some(uses) = self.uses(value) {
            uses.count -= u32::from(!is_debug);
            uses.has_stale_users = true;
        }
    }

    pub(crate) fn count(&mut self, value: Value) -> u32 {
        self.uses(value).map_or(0, |uses| uses.count)
    }

    /// False if no debug record uses `value`.
    pub(crate) fn may_have_records(&mut self, value: Value) -> bool {
        self.uses(value).is_some_and(|uses| uses.may_have_records)
    }

    /// Each user once, debug records included, in an order that does not depend on earlier edits.
    pub(crate) fn users(&mut self, value: Value, function: &Function) -> &[InstId] {
        let Some(uses) = self.uses(value) else { return &[] };
        if std::mem::take(&mut uses.is_unsorted) {
            #[expect(clippy::disallowed_methods, reason = "every pass spends time here")]
            uses.users.sort_unstable();
            uses.users.dedup();
        }
        if std::mem::take(&mut uses.has_stale_users) {
            uses.prune_stale(value, function);
        }
        let is_user = |id: InstId| function.contains(id) && function[id].operands.contains(&value);
        debug_assert!(uses.users.iter().all(|id| is_user(*id)), "a use went without `remove`");
        &uses.users
    }

    fn uses(&mut self, value: Value) -> Option<&mut Uses> {
        match value {
            Value::Instruction(id) => Some(self.instructions.entry(id)?.or_default()),
            Value::Argument(index) => self.arguments.get_mut(index as usize),
            Value::Constant(_) => None,
        }
    }
}

/// The distinct predecessors of each block.
pub(super) struct PredecessorIndex {
    lists: SecondaryMap<BlockId, SmallVec<[BlockId; 2]>>,
}

impl PredecessorIndex {
    pub(crate) fn new(function: &Function) -> PredecessorIndex {
        let mut index = PredecessorIndex { lists: function.block_table() };
        for block in function.blocks() {
            index.add(block, function.successors(block));
        }
        index
    }

    /// `source` must have no edges in the index.
    pub(crate) fn add(&mut self, source: BlockId, targets: &[BlockId]) {
        for target in targets {
            if let Some(entry) = self.lists.entry(*target) {
                let blocks = entry.or_default();
                if blocks.last() != Some(&source) {
                    blocks.push(source);
                }
            }
        }
    }

    pub(crate) fn remove(&mut self, source: BlockId, targets: &[BlockId]) {
        for target in targets {
            if let Some(list) = self.lists.get_mut(*target)
                && let Some(position) = list.iter().rposition(|block| *block == source)
            {
                list.remove(position);
            }
        }
    }

    pub(crate) fn of(&self, block: BlockId) -> &[BlockId] {
        self.lists.get(block).map_or(&[], |list| list)
    }
}
