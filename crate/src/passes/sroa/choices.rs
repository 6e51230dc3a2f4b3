//! Slots whose address goes through a phi or a select: the choice moves from the address to the
//! value.

use smallvec::SmallVec;

use super::accesses::is_choice;
use crate::ir::{
    Attachments, BlockId, CastOp, Editor, Effects, InstId, Instruction, Opcode, Place, Type, Value,
};
use crate::passes::utils::{bits, dead, memory};

/// A phi with more entries is not copied for each of its members.
const MAX_ENTRIES: usize = 16;

/// How far below a phi its loads may be.
const MAX_BETWEEN: usize = 64;

/// Splitting a block moves all that follows, so doing it often in a long one takes quadratic time.
const MAX_SPLIT_OFF: usize = 256;

/// Turns `gep (select c, a, b), 1` into `select c, (gep a, 1), (gep b, 1)` wherever it may point
/// into the slot, so that each address has a constant offset. The same goes for a phi, and for an
/// index.
pub(super) fn unfold_addresses(editor: &mut Editor, slot: InstId) {
    let (mut pointers, mut steps) = (vec![slot], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for id in editor.users(pointer) {
            let user = &editor[id];
            let is_step = |id: &InstId| editor[*id].opcode == Opcode::GetElementPtr;
            if is_choice(user) {
                steps.extend(editor.users(id).into_iter().filter(is_step));
            } else if is_step(&id) && varying_indices(user).next().is_some() {
                steps.push(id);
            } else if is_step(&id) || user.opcode == Opcode::Cast(CastOp::BitCast) {
                pointers.push(id);
            }
        }
    }
    for step in steps {
        if editor.contains(step)
            && let Some((index, choice)) = chosen_operand(editor, step)
        {
            unfold(editor, step, index, choice);
        }
    }
}

fn varying_indices(step: &Instruction) -> impl Iterator<Item = usize> {
    (1..step.operands.len()).filter(|index| step.operands[*index].as_constant().is_none())
}

/// The one operand of a `getelementptr` that keeps its offset from being constant, if it is a
/// choice.
fn chosen_operand(editor: &Editor, step: InstId) -> Option<(usize, InstId)> {
    let instruction = &editor[step];
    let mut varying = varying_indices(instruction);
    let index = varying.next().unwrap_or(0);
    let id = instruction.operands[index].as_instruction()?;
    let (choice, base) = (&editor[id], instruction.operands[0]);
    if varying.next().is_some()
        || !is_choice(choice)
        || !editor.context().is_pointer(instruction.ty)
    {
        return None;
    }
    let options = &choice.operands[usize::from(!choice.is_phi())..];
    if index > 0 && options.iter().any(|option| option.as_constant().is_none()) {
        return None;
    }
    // A pointer that steps through a loop would be unfolded for ever.
    let is_settled =
        |value: Value| value.as_instruction().is_none() || is_entry_slot(editor, value);
    let is_in_slot = |value: &Value| {
        let inner = editor.definition(*value).filter(|inner| inner.opcode == instruction.opcode);
        is_settled(inner.map_or(*value, |inner| inner.operands[0]))
    };
    let has_room = |source: &BlockId| editor.insertion_point(*source).is_some();
    let can_unfold = !choice.is_phi()
        || options.len() <= MAX_ENTRIES
            && options.iter().all(is_in_slot)
            && (index == 0 || is_entry_slot(editor, base))
            && choice.blocks.iter().all(has_room);
    can_unfold.then_some((index, id))
}

fn is_entry_slot(editor: &Editor, value: Value) -> bool {
    value.as_instruction().is_some_and(|id| memory::is_fixed_slot(editor, id))
}

fn unfold(editor: &mut Editor, step: InstId, index: usize, choice: InstId) {
    editor.remark(step, |say| {
        format!("{} is computed for each side of {}", say.value(step), say.value(choice))
    });
    let (original, options) = (editor.shared(step), editor.shared(choice));
    let with = |editor: &mut Editor, option: Value, place: Place| {
        let name = editor.context().derived_name(original.name, ".side");
        let mut copy = Instruction::clone(&original).named(name);
        copy.operands[index] = option;
        Value::from(editor.insert(place, copy, step))
    };
    if options.is_phi() {
        let entries: Vec<_> = options
            .incoming()
            .map(|(source, option)| (source, with(editor, option, Place::BeforeTerminator(source))))
            .collect();
        let phi = Instruction::phi(original.ty, entries).named(original.name);
        let phi = editor.insert(Place::After(choice), phi, step);
        editor.replace(step, phi);
    } else {
        let [a, b] = [1, 2].map(|side| with(editor, options.operands[side], Place::Before(step)));
        editor.rewrite(step, select(original.ty, options.operands[0], a, b));
    }
    dead::sweep(editor, [choice.into()]);
}

/// Whether each access through the phi or the select can be made through its operands instead.
pub(super) fn can_resolve(editor: &Editor, choice: InstId) -> bool {
    let users = editor.users(choice);
    if !users.iter().all(|id| editor[*id].is_simple_access()) {
        return false;
    }
    if editor[choice].is_phi() {
        return can_load_earlier(editor, choice, &users);
    }
    // A slot that is split off from the entry would no longer be static.
    let can_branch = |id: InstId| {
        let is_movable = |(count, later): (usize, InstId)| {
            count < MAX_SPLIT_OFF && editor[later].opcode != Opcode::Alloca
        };
        editor.following(id).enumerate().all(is_movable)
    };
    users.iter().all(|id| can_load_both(editor, choice, *id) || can_branch(*id))
}

/// Whether the users are loads that would give the same at the end of each predecessor.
fn can_load_earlier(editor: &Editor, phi: InstId, users: &[InstId]) -> bool {
    let is_quiet = |id: &InstId| {
        editor.effects(*id).always_continues() && !editor.effects(*id).contains(Effects::WRITES)
    };
    let below = editor.following(phi).filter(|id| !editor[*id].is_debug() && !editor[*id].is_phi());
    let reached = below.take(MAX_BETWEEN).take_while(is_quiet).filter(|id| users.contains(id));
    let is_safe = |load: InstId, (source, pointer): (BlockId, Value)| match editor
        [editor.terminator(source)]
    .opcode
    {
        Opcode::Jump => true,
        Opcode::Branch | Opcode::Switch => {
            memory::is_always_readable(editor, &through(editor, load, pointer))
        }
        _ => false,
    };
    reached.count() == users.len()
        && users.iter().all(|load| editor[phi].incoming().all(|entry| is_safe(*load, entry)))
}

fn can_load_both(editor: &Editor, select: InstId, access: InstId) -> bool {
    let is_readable =
        |pointer: &Value| memory::is_always_readable(editor, &through(editor, access, *pointer));
    editor[access].opcode == Opcode::Load && editor[select].operands[1..].iter().all(is_readable)
}

/// Replaces a phi or a select that passes [`can_resolve`].
pub(super) fn resolve(editor: &mut Editor, choice: InstId) {
    editor.remark(choice, |say| {
        format!("each address that {} chooses from gets its own accesses", say.value(choice))
    });
    for access in editor.users(choice) {
        // An operand may be one of the loads, which is replaced by now.
        let options = editor.shared(choice);
        let (ty, name) = (editor[access].ty, editor[access].name);
        if options.is_phi() {
            let entries: Vec<_> = options
                .incoming()
                .map(|(source, pointer)| {
                    (source, copy(editor, access, pointer, Place::BeforeTerminator(source)))
                })
                .collect();
            let phi = Instruction::phi(ty, entries).named(name);
            let phi = editor.insert(Place::After(choice), phi, access);
            editor.replace(access, phi);
        } else if can_load_both(editor, choice, access) {
            let place = Place::Before(access);
            let [a, b] = [1, 2].map(|side| copy(editor, access, options.operands[side], place));
            editor.rewrite(access, select(ty, options.operands[0], a, b));
        } else {
            branch_around(editor, access, &options);
        }
    }
    editor.remove(choice);
}

/// Gives each side of the select a block with its own copy of the access.
fn branch_around(editor: &mut Editor, access: InstId, select: &Instruction) {
    let (context, head) = (editor.context(), editor.block_of(access));
    let mut condition = select.operands[0];
    // A select may choose by undef, but a branch may not.
    if !bits::is_well_defined(editor, condition) {
        let frozen = Instruction::new(Opcode::Freeze, Type::I1, [condition]);
        condition = editor
            .insert(Place::Before(access), frozen.named(context.name("frozen")), access)
            .into();
    }
    let rest = editor.split_block(access, context.name("chosen"));
    let (mut previous, mut entries) = (head, SmallVec::<[_; 2]>::new());
    for (name, pointer) in ["choose.true", "choose.false"].into_iter().zip(&select.operands[1..]) {
        previous = editor.create_block(Some(previous), context.name(name), access);
        entries.push((previous, copy(editor, access, *pointer, Place::End(previous))));
        editor.insert(Place::End(previous), Instruction::jump(rest), access);
    }
    editor.rewrite(
        editor.terminator(head),
        Instruction::branch(condition, entries[0].0, entries[1].0),
    );
    if editor[access].has_result() {
        editor.rewrite(access, Instruction::phi(editor[access].ty, entries));
    } else {
        editor.remove(access);
    }
}

fn copy(editor: &mut Editor, access: InstId, pointer: Value, place: Place) -> Value {
    let name = editor.context().derived_name(editor[access].name, ".side");
    editor.insert(place, through(editor, access, pointer).named(name), access).into()
}

/// The access with another address, and without what its metadata promised of the chosen one.
fn through(editor: &Editor, access: InstId, pointer: Value) -> Instruction {
    let mut copy = Instruction { attachments: Attachments::NONE, ..editor[access].clone() };
    copy.operands[usize::from(copy.opcode == Opcode::Store)] = pointer;
    copy
}

fn select(ty: Type, condition: Value, a: Value, b: Value) -> Instruction {
    Instruction::new(Opcode::Select, ty, [condition, a, b])
}
