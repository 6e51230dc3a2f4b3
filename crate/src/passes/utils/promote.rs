//! Turns stack slots into SSA values (Cytron et al., "Efficiently Computing Static Single
//! Assignment Form and the Control Dependence Graph"), with phis only where the slot is live.

use slotmap::SecondaryMap;

use super::{debug, phis};
use crate::analysis::Dominators;
use crate::ir::{
    BlockId, CastOp, Editor, Flags, InstId, Instruction, Intrinsic, Name, Opcode, Place, Type,
    Value,
};

/// The `alloca`s of the entry block, which run once for each call.
pub(crate) fn entry_slots(editor: &Editor) -> Vec<InstId> {
    editor
        .instructions_in(editor.entry())
        .filter(|id| editor[*id].opcode == Opcode::Alloca)
        .collect()
}

/// Why a slot must stay in memory.
pub(crate) fn obstacle(editor: &Editor, slot: InstId) -> Option<&'static str> {
    let alloca = &editor[slot];
    if alloca.operands.iter().any(|count| editor.as_integer(*count) != Some(1)) {
        return Some("it holds several elements");
    }
    if alloca.flags.intersects(Flags::INALLOCA | Flags::SWIFTERROR) {
        return Some("the calling convention needs it");
    }
    if alloca.element_type().is_some_and(|ty| !editor.context().has_constants(ty)) {
        return Some("its type has no undef to start from");
    }
    if needs_forbidden_phi(editor, slot) {
        return Some("it may need a phi, which SPIR-V does not allow for its type");
    }
    editor.users(slot).into_iter().find_map(|id| {
        let user = &editor[id];
        let accessed = match user.opcode {
            Opcode::Store if user.operands[0] == slot.into() => {
                return Some("its address is stored");
            }
            Opcode::Load => user.ty,
            Opcode::Store => editor.ty(user.operands[0]),
            _ if only_marks_lifetime(editor, id) => return None,
            Opcode::GetElementPtr => {
                return Some("its members are addressed one by one, which is work for sroa");
            }
            opcode if opcode.is_call() => return Some("its address is passed to a call"),
            _ => return Some("its address is used as a value"),
        };
        match user.flags.contains(Flags::VOLATILE) {
            true => Some("an access to it is volatile"),
            false => (Some(accessed) != alloca.element_type())
                .then_some("it is accessed as another type"),
        }
    })
}

/// A handle needs no phi if the entry alone stores it, or if it is stored before its loads in their
/// block.
fn needs_forbidden_phi(editor: &Editor, slot: InstId) -> bool {
    if editor[slot].element_type().is_none_or(|ty| editor.module().allows_phi(ty)) {
        return false;
    }
    let (stores, loads): (Vec<InstId>, Vec<InstId>) =
        editor.users(slot).into_iter().partition(|id| editor[*id].opcode == Opcode::Store);
    let is_preceded = |load: &InstId| editor.preceding(*load).any(|id| stores.contains(&id));
    let is_from_entry =
        !stores.is_empty() && stores.iter().all(|store| editor.block_of(*store) == editor.entry());
    !loads
        .iter()
        .all(|load| is_from_entry && editor.block_of(*load) != editor.entry() || is_preceded(load))
}

/// Whether the instruction is a lifetime marker, or a cast of the slot that only markers use.
fn only_marks_lifetime(editor: &Editor, id: InstId) -> bool {
    let is_marker = |id: InstId| {
        editor[id].opcode == Opcode::Call
            && editor.module().intrinsic(&editor[id]).is_some_and(Intrinsic::is_lifetime_marker)
    };
    let is_cast = matches!(
        editor[id].opcode,
        Opcode::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Opcode::GetElementPtr
    );
    is_marker(id) || is_cast && editor.users(id).into_iter().all(is_marker)
}

struct Variable {
    slot: InstId,
    ty: Type,
    reason: Option<u32>,
    declarations: Vec<InstId>,
    storing: Vec<BlockId>,
    /// The blocks that load it before they store it.
    reading: Vec<BlockId>,
    current: Value,
}

struct Promotion {
    variables: Vec<Variable>,
    numbers: SecondaryMap<InstId, usize>,
    /// For each block, its new phis with their variables.
    phis: SecondaryMap<BlockId, Vec<(usize, InstId)>>,
    /// For each block, its successors that have new phis, and its place among their entries.
    entries: SecondaryMap<BlockId, Vec<(BlockId, usize)>>,
}

/// Promotes slots that have no [`obstacle`].
pub(crate) fn promote(editor: &mut Editor, slots: &[InstId], dominators: &Dominators) {
    if slots.is_empty() {
        return;
    }
    let variables = slots.iter().map(|&slot| {
        editor.remark(slot, |say| {
            format!("{} is only loaded and stored, so it needs no memory", say.value(slot))
        });
        let ty = editor[slot].element_type().expect("a slot is an alloca");
        let (declarations, current) =
            (debug::declarations(editor, slot), editor.context().undef(ty).into());
        Variable {
            slot,
            ty,
            reason: editor.reason(),
            declarations,
            storing: Vec::new(),
            reading: Vec::new(),
            current,
        }
    });
    let numbers = slots.iter().copied().zip(0..).collect();
    let mut promotion = Promotion {
        variables: variables.collect(),
        numbers,
        phis: SecondaryMap::new(),
        entries: SecondaryMap::new(),
    };
    promotion.find_accesses(editor);
    let phis = promotion.place_phis(editor, dominators);
    promotion.rename(editor, dominators);
    for variable in &promotion.variables {
        editor.resume_reason(variable.reason);
        remove_slot(editor, variable.slot);
    }
    for (variable, phi) in phis {
        editor.resume_reason(promotion.variables[variable].reason);
        phis::remove_trivial(editor, [phi]);
    }
    if promotion.variables.iter().any(|variable| !editor.module().allows_phi(variable.ty)) {
        super::handles::keep_in_block(editor);
    }
}

impl Variable {
    /// A block that stores it before every load. It is live only below that.
    fn sole_top(&self, dominators: &Dominators) -> Option<BlockId> {
        let top = *self.storing.iter().min_by_key(|block| dominators.depth(**block))?;
        let is_below = |block: &BlockId| *block != top && dominators.dominates(top, *block);
        self.reading.iter().all(is_below).then_some(top)
    }

    /// Those of `joins` whose phi would be used. This goes from each use straight to its
    /// definition, so a long live range costs nothing.
    fn live_among(&self, mut joins: Vec<BlockId>, dominators: &Dominators) -> Vec<BlockId> {
        if joins.is_empty() {
            return joins;
        }
        let nearest_join = dominators.nearest_of(&joins);
        let nearest = dominators.nearest_of(&[&joins[..], &self.storing].concat());
        let at_start = |block: BlockId| {
            let here = nearest_join(block).filter(|index| joins[*index] == block);
            here.or_else(|| nearest(dominators.parent(block)?))
        };
        let mut pending: Vec<usize> =
            self.reading.iter().filter_map(|block| at_start(*block)).collect();
        let mut is_live = vec![false; joins.len()];
        while let Some(index) = pending.pop() {
            if index < joins.len() && !std::mem::replace(&mut is_live[index], true) {
                pending.extend(dominators.cfg().predecessors(joins[index]).filter_map(&nearest));
            }
        }
        let mut is_live = is_live.into_iter();
        joins.retain(|_| is_live.next() == Some(true));
        joins
    }
}

impl Promotion {
    fn accessed(&self, access: &Instruction) -> Option<usize> {
        self.numbers.get(access.pointer()?.as_instruction()?).copied()
    }

    fn find_accesses(&mut self, editor: &Editor) {
        for block in editor.blocks() {
            for access in editor.instructions_in(block).map(|id| &editor[id]) {
                let Some(number) = self.accessed(access) else { continue };
                let Variable { storing, reading, .. } = &mut self.variables[number];
                if storing.last() == Some(&block) {
                    continue;
                }
                if access.opcode == Opcode::Store {
                    storing.push(block);
                } else if reading.last() != Some(&block) {
                    reading.push(block);
                }
            }
        }
    }

    fn place_phis(&mut self, editor: &mut Editor, dominators: &Dominators) -> Vec<(usize, InstId)> {
        let (cfg, mut meeting_points, mut placed) =
            (dominators.cfg(), dominators.meeting_points(), Vec::new());
        for (number, variable) in self.variables.iter().enumerate() {
            // What the entry block alone stores reaches everywhere.
            if variable.reading.is_empty()
                || variable.storing.iter().all(|block| *block == editor.entry())
            {
                continue;
            }
            editor.resume_reason(variable.reason);
            let top = variable.sole_top(dominators);
            let is_below_top =
                |block| top.is_none_or(|top| top != block && dominators.dominates(top, block));
            let joins = meeting_points(&variable.storing, &is_below_top);
            for block in variable.live_among(joins, dominators) {
                let name = match editor[variable.slot].name {
                    Name::Text(name) => {
                        editor.fresh_name(&format!("{}.", editor.context().text(name)))
                    }
                    _ => Name::None,
                };
                let poison = Value::from(editor.context().poison(variable.ty));
                let mut phi = Instruction::phi(
                    variable.ty,
                    cfg.predecessors(block).map(|source| (source, poison)),
                );
                // The phi takes over the variable's `OpName` and its precision.
                if editor.module().is_only_precision(editor[variable.slot].decorations) {
                    (phi.source, phi.decorations) =
                        (editor[variable.slot].source, editor[variable.slot].decorations);
                }
                let last = self.phis.get(block).and_then(|phis| phis.last());
                let phi = editor.insert(
                    last.map_or(Place::AfterPhis(block), |(_, last)| Place::After(*last)),
                    phi.named(name),
                    variable.slot,
                );
                if last.is_none() {
                    for (index, source) in cfg.predecessors(block).enumerate() {
                        push(&mut self.entries, source, (block, index));
                    }
                }
                push(&mut self.phis, block, (number, phi));
                placed.push((number, phi));
            }
        }
        placed
    }

    /// Walks the dominator tree with the value that each variable has.
    fn rename(&mut self, editor: &mut Editor, dominators: &Dominators) {
        let mut shadowed: Vec<(u32, usize, Value)> = Vec::new();
        for block in dominators.preorder() {
            let depth = dominators.depth(block);
            while let Some((_, number, value)) =
                shadowed.pop_if(|(scope_depth, ..)| *scope_depth >= depth)
            {
                self.variables[number].current = value;
            }
            let mut assign = |variables: &mut [Variable],
                              editor: &mut Editor,
                              number: usize,
                              value,
                              place: Option<InstId>| {
                let variable = &mut variables[number];
                shadowed.push((depth, number, std::mem::replace(&mut variable.current, value)));
                editor.resume_reason(variable.reason);
                for (declaration, place) in variable
                    .declarations
                    .iter()
                    .filter_map(|declaration| Some((*declaration, place?)))
                {
                    debug::record_value(editor, declaration, value, Place::Before(place));
                }
            };
            let mut next = editor.insertion_point(block);
            for &(number, phi) in self.phis.get(block).into_iter().flatten() {
                assign(&mut self.variables, editor, number, phi.into(), next);
            }
            while let Some(id) = next {
                next = editor.next(id);
                let Some(number) = self.accessed(&editor[id]) else { continue };
                if editor[id].opcode == Opcode::Store {
                    assign(&mut self.variables, editor, number, editor[id].operands[0], Some(id));
                    editor.remove(id);
                } else {
                    editor.resume_reason(self.variables[number].reason);
                    editor.replace(id, self.variables[number].current);
                }
            }
            for &(successor, index) in self.entries.get(block).into_iter().flatten() {
                for &(number, phi) in &self.phis[successor] {
                    editor.resume_reason(self.variables[number].reason);
                    editor.set_operand(phi, index, self.variables[number].current);
                }
            }
        }
    }
}

/// Deletes a slot with what still mentions it: markers, records, and accesses that never run.
fn remove_slot(editor: &mut Editor, slot: InstId) {
    for user in editor.users(slot) {
        if editor[user].opcode != Opcode::Load {
            for marker in editor.users(user) {
                editor.remove(marker);
            }
        }
        editor.remove(user);
    }
    for record in editor.debug_users(slot) {
        if editor[record].is_operation("DebugDeclare")
            || editor[record]
                .debug_record()
                .is_some_and(|record| editor.context().text(record.kind) == "declare")
        {
            editor.remove(record);
        }
    }
    editor.remove(slot);
}

fn push<T>(lists: &mut SecondaryMap<BlockId, Vec<T>>, block: BlockId, item: T) {
    lists.entry(block).expect("the block exists").or_default().push(item);
}
