//! Where a block or a value occurs in an instruction.
//!
//! A phi or a switch can have thousands of entries, and passes edit them one at a time. Such an
//! instruction gets a table when it is first searched, so that an edit does not cost its width.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Changes, Editor, EventKind};
use crate::ir::{BlockId, InstId, Instruction, Value};
use crate::sorting::Order;

/// A list of up to this many entries is simply searched.
pub(super) const NARROW: usize = 32;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Operand(Value),
    Block(BlockId),
}

/// The positions of equal parts are a doubly linked list. Operand `i` is node `2i`, and block `i`
/// is node `2i + 1`.
#[derive(Default)]
pub(super) struct Table {
    heads: FxHashMap<Part, u32>,
    links: Vec<[u32; 2]>,
    /// Where each entry belongs. Empty until an edit puts the entries out of order.
    ranks: Vec<u32>,
}

impl Editor<'_> {
    /// The value that a phi takes from `predecessor`.
    pub fn incoming_from(&self, phi: InstId, predecessor: BlockId) -> Option<Value> {
        self.block_position(phi, predecessor).map(|index| self[phi].operands[index])
    }

    /// The indices at which `value` is an operand of `user`, in order.
    pub(crate) fn operand_positions(&self, user: InstId, value: Value) -> SmallVec<[usize; 2]> {
        self.positions(user, Part::Operand(value), usize::MAX)
    }

    /// The indices at which a phi or a terminator names `block`, in order.
    pub(crate) fn block_positions(&self, id: InstId, block: BlockId) -> SmallVec<[usize; 2]> {
        self.positions(id, Part::Block(block), usize::MAX)
    }

    pub(super) fn block_position(&self, id: InstId, block: BlockId) -> Option<usize> {
        self.positions(id, Part::Block(block), 1).pop()
    }

    pub(super) fn has_operand(&self, user: InstId, value: Value) -> bool {
        match &self[user].operands {
            operands if operands.len() <= NARROW => operands.contains(&value),
            _ => !self.positions(user, Part::Operand(value), 1).is_empty(),
        }
    }

    fn positions(&self, id: InstId, part: Part, most: usize) -> SmallVec<[usize; 2]> {
        let (instruction, mut found) = (&self[id], SmallVec::new());
        if instruction.operands.len() <= NARROW {
            match part {
                Part::Operand(value) => search(&instruction.operands, value, &mut found),
                Part::Block(block) => search(&instruction.blocks, block, &mut found),
            }
            return found;
        }
        let mut tables = self.tables.borrow_mut();
        let table = tables.entry(id).or_insert_with(|| Table::new(instruction));
        let mut node = table.heads.get(&part).copied().unwrap_or(NONE);
        while node != NONE && found.len() < most {
            found.push(node as usize / 2);
            node = table.links[node as usize][1];
        }
        found.order();
        found
    }

    /// Keeps the table true when one part takes the place of another, comes or goes.
    pub(super) fn update_table(&mut self, id: InstId, index: usize, [old, new]: [Option<Part>; 2]) {
        let Some(table) = self.tables.get_mut().get_mut(&id) else { return };
        if let Some(old) = old {
            table.unlink(old, index);
        }
        if let Some(new) = new {
            table.link(new, index);
        }
    }

    /// Appends an entry to a phi or a switch. Once order is restored, it follows `neighbour`.
    pub(super) fn push_entry(
        &mut self,
        id: InstId,
        (block, value): (BlockId, Value),
        neighbour: Option<usize>,
    ) {
        let index = self[id].operands.len();
        if let Some(neighbour) = neighbour {
            let ranks = self.ranks(id);
            ranks.push(ranks[neighbour]);
        } else if let Some(table) = self.tables.get_mut().get_mut(&id)
            && !table.ranks.is_empty()
        {
            table.ranks.push(NONE);
        }
        // `set_operand` keeps the index of uses, and sees whether a global comes or goes.
        let placeholder = Value::from(self.context().boolean(false));
        let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(id);
        instruction.blocks.push(block);
        instruction.operands.push(placeholder);
        for part in [Part::Block(block), Part::Operand(placeholder)] {
            self.update_table(id, index, [None, Some(part)]);
        }
        self.set_operand(id, index, value);
        self.record(id, EventKind::Changed);
    }

    /// Drops an entry of a phi or a switch. In a wide one the last entry fills the gap, until order
    /// is restored.
    pub(super) fn remove_entry(&mut self, id: InstId, index: usize) {
        let placeholder = Value::from(self.context().boolean(false));
        self.set_operand(id, index, placeholder);
        self.record(id, EventKind::Changed);
        if !self.is_wide(id) {
            self.tables.get_mut().remove(&id);
            let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(id);
            instruction.blocks.remove(index);
            instruction.operands.remove(index);
            return;
        }
        self.ranks(id).swap_remove(index);
        let last = self[id].operands.len() - 1;
        let [gone, moved] = [index, last]
            .map(|at| [Part::Block(self[id].blocks[at]), Part::Operand(self[id].operands[at])]);
        for (gone, moved) in gone.into_iter().zip(moved) {
            self.update_table(id, last, [Some(moved), None]);
            if index != last {
                self.update_table(id, index, [Some(gone), Some(moved)]);
            }
        }
        let instruction = self.write(Changes::INSTRUCTIONS).instruction_mut(id);
        instruction.blocks.swap_remove(index);
        instruction.operands.swap_remove(index);
    }

    /// Whether the instruction has many entries, or is still out of order from when it had.
    pub(super) fn is_wide(&self, id: InstId) -> bool {
        self[id].operands.len() > NARROW
            || self.tables.borrow().get(&id).is_some_and(|table| !table.ranks.is_empty())
    }

    /// Drops the instruction's table, and puts its entries back in order, so that a diff shows only
    /// those that changed.
    pub(super) fn restore_order(&mut self, id: InstId) {
        let Some(table) = self.tables.get_mut().remove(&id) else { return };
        if table.ranks.is_empty() {
            return;
        }
        let mut order: Vec<usize> = (0..table.ranks.len()).collect();
        order.order_by(|index| table.ranks[*index]);
        let old = self.shared(id);
        let new = self.write(Changes::INSTRUCTIONS).instruction_mut(id);
        for (to, from) in order.into_iter().enumerate() {
            (new.blocks[to], new.operands[to]) = (old.blocks[from], old.operands[from]);
        }
    }

    pub(super) fn restore_all_orders(&mut self) {
        while let Some(id) = self.reordered.pop() {
            self.restore_order(id);
        }
    }

    fn ranks(&mut self, id: InstId) -> &mut Vec<u32> {
        let instruction = &self.function[id];
        let table = self.tables.get_mut().entry(id).or_insert_with(|| Table::new(instruction));
        if table.ranks.is_empty() {
            table.ranks.extend(0..instruction.operands.len() as u32);
            self.reordered.push(id);
        }
        &mut table.ranks
    }
}

fn search<T: PartialEq>(items: &[T], wanted: T, found: &mut SmallVec<[usize; 2]>) {
    for (index, item) in items.iter().enumerate() {
        if *item == wanted {
            found.push(index);
        }
    }
}

impl Table {
    fn new(instruction: &Instruction) -> Table {
        let mut table = Table::default();
        for (index, operand) in instruction.operands.iter().enumerate() {
            table.link(Part::Operand(*operand), index);
        }
        for (index, block) in instruction.blocks.iter().enumerate() {
            table.link(Part::Block(*block), index);
        }
        table
    }

    fn link(&mut self, part: Part, index: usize) {
        let node = node(part, index);
        if self.links.len() <= node {
            self.links.resize(node + 1, [NONE; 2]);
        }
        let next = self.heads.insert(part, node as u32).unwrap_or(NONE);
        self.links[node] = [NONE, next];
        if next != NONE {
            self.links[next as usize][0] = node as u32;
        }
    }

    fn unlink(&mut self, part: Part, index: usize) {
        let [previous, next] = self.links[node(part, index)];
        if next != NONE {
            self.links[next as usize][0] = previous;
        }
        if previous == NONE {
            self.heads.insert(part, next);
        } else {
            self.links[previous as usize][1] = next;
        }
    }
}

fn node(part: Part, index: usize) -> usize {
    2 * index + usize::from(matches!(part, Part::Block(_)))
}
