//! Who uses each value, and which blocks lead to each block.

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Function, InstId, Instruction, Value};

/// Counts are exact. Lists of users only grow, and are weeded when read, so that dropping a use
/// of a much-used value costs nothing.
#[derive(Default)]
pub(super) struct UseIndex {
    instructions: SecondaryMap<InstId, Uses>,
    arguments: Vec<Uses>,
}

#[derive(Clone, Default)]
struct Uses {
    /// Without debug records.
    count: u32,
    users: SmallVec<[InstId; 2]>,
    /// Weeding searches each user's operands, and a phi can have thousands.
    has_weeds: bool,
}

impl UseIndex {
    pub fn new(function: &Function) -> UseIndex {
        let mut index = UseIndex {
            instructions: SecondaryMap::with_capacity(function.instruction_count()),
            arguments: vec![Uses::default(); function.parameters.len()],
        };
        for id in function.instructions() {
            index.add_all(id, &function[id]);
        }
        index
    }

    pub fn add_all(&mut self, user: InstId, instruction: &Instruction) {
        for operand in &instruction.operands {
            self.add(*operand, user, instruction.is_debug());
        }
    }

    pub fn remove_all(&mut self, instruction: &Instruction) {
        for operand in &instruction.operands {
            self.remove(*operand, instruction.is_debug());
        }
    }

    pub fn add(&mut self, value: Value, user: InstId, is_debug: bool) {
        if let Some(uses) = self.uses(value) {
            uses.count += u32::from(!is_debug);
            if uses.users.last() != Some(&user) {
                uses.users.push(user);
            }
        }
    }

    pub fn remove(&mut self, value: Value, is_debug: bool) {
        if let Some(uses) = self.uses(value) {
            uses.count -= u32::from(!is_debug);
            uses.has_weeds = true;
        }
    }

    pub fn count(&mut self, value: Value) -> u32 {
        self.uses(value).map_or(0, |uses| uses.count)
    }

    /// Each user once, debug records included.
    pub fn users(&mut self, value: Value, function: &Function) -> &[InstId] {
        let Some(uses) = self.uses(value) else { return &[] };
        #[expect(clippy::disallowed_methods, reason = "every pass spends time here")]
        uses.users.sort_unstable();
        uses.users.dedup();
        let is_user = |id: InstId| function.contains(id) && function[id].operands.contains(&value);
        if std::mem::take(&mut uses.has_weeds) {
            uses.users.retain(|id| is_user(*id));
        }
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
#[derive(Default)]
pub(super) struct PredecessorIndex {
    lists: SecondaryMap<BlockId, SmallVec<[BlockId; 2]>>,
}

impl PredecessorIndex {
    pub fn new(function: &Function) -> PredecessorIndex {
        let mut index = PredecessorIndex::default();
        for block in function.blocks() {
            index.add(block, function.successors(block));
        }
        index
    }

    /// `source` must have no edges in the index.
    pub fn add(&mut self, source: BlockId, targets: &[BlockId]) {
        for target in targets {
            if let Some(entry) = self.lists.entry(*target) {
                let blocks = entry.or_default();
                if blocks.last() != Some(&source) {
                    blocks.push(source);
                }
            }
        }
    }

    pub fn remove(&mut self, source: BlockId, targets: &[BlockId]) {
        for target in targets {
            if let Some(list) = self.lists.get_mut(*target)
                && let Some(position) = list.iter().rposition(|block| *block == source)
            {
                list.remove(position);
            }
        }
    }

    pub fn of(&self, block: BlockId) -> &[BlockId] {
        self.lists.get(block).map_or(&[], |list| list)
    }
}
