//! Takes a function out of SSA form: each phi, and each value that is used in another block, gets a
//! stack slot. It is the inverse of `mem2reg`.

use rustc_hash::FxHashMap;

use super::utils::{build, cfg};
use crate::ir::{BlockId, Editor, InstId, Instruction, Opcode, Place, Value};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    if editor.is_coroutine {
        return editor.decline(editor.entry(), |_| {
            "a coroutine's values stay: once it is suspended, its frame may be gone".into()
        });
    }
    let leaves_block = |id: &InstId| {
        let is_elsewhere =
            |user: InstId| editor[user].is_phi() || editor.block_of(user) != editor.block_of(*id);
        editor[*id].opcode != Opcode::Alloca && editor.users(*id).into_iter().any(is_elsewhere)
    };
    for id in editor.instructions().filter(leaves_block).collect::<Vec<_>>() {
        match value_obstacle(editor, id) {
            Some(obstacle) => decline(editor, id, obstacle),
            None => demote_value(editor, id),
        }
    }
    for phi in editor.instructions().filter(|id| editor[*id].is_phi()).collect::<Vec<_>>() {
        match phi_obstacle(editor, phi) {
            Some(obstacle) => decline(editor, phi, obstacle),
            None => demote_phi(editor, phi),
        }
    }
}

const NO_ROOM: &str = "exception handling leaves no place for a load or a store";

fn decline(editor: &mut Editor, id: InstId, obstacle: &str) {
    editor.decline(id, |say| format!("{} stays a value: {obstacle}", say.value(id)));
}

fn type_obstacle(editor: &Editor, id: InstId) -> Option<&'static str> {
    editor.module().store_size(editor[id].ty).is_none().then_some("its type has no fixed size")
}

fn value_obstacle(editor: &Editor, id: InstId) -> Option<&'static str> {
    let has_room = |user: InstId| match editor[user].is_phi() {
        true => editor[user].blocks.iter().all(|source| editor.insertion_point(*source).is_some()),
        false => !editor[user].opcode.is_pad(),
    };
    let can_store = editor[id].opcode != Opcode::CallBr
        && editor.insertion_point(editor.block_of(id)).is_some();
    let is_tied = editor[id].is_terminator() && editor[id].opcode != Opcode::Invoke;
    type_obstacle(editor, id)
        .or((is_tied || !can_store || !editor.users(id).into_iter().all(has_room))
            .then_some(NO_ROOM))
}

fn phi_obstacle(editor: &Editor, phi: InstId) -> Option<&'static str> {
    let can_store = |(source, value): (BlockId, Value)| {
        editor.insertion_point(source).is_some() && value != editor.terminator(source).into()
    };
    let has_room = editor.insertion_point(editor.block_of(phi)).is_some()
        && editor[phi].incoming().all(can_store)
        && editor.users(phi).into_iter().all(|user| !editor[user].opcode.is_pad());
    type_obstacle(editor, phi).or((!has_room).then_some(NO_ROOM))
}

fn new_slot(editor: &mut Editor, id: InstId) -> Value {
    let ty = editor[id].ty;
    let slot = build::slot(editor, ty, editor.module().alignment(ty));
    let name = editor.context().derived_name(editor[id].name, ".slot");
    let start = editor.first(editor.entry()).expect("a block ends in a terminator");
    editor.insert(Place::Before(start), slot.named(name), id).into()
}

fn reload(editor: &mut Editor, id: InstId, slot: Value, place: Place) -> Value {
    let load = Instruction::load(editor[id].ty, slot, editor.module().alignment(editor[id].ty));
    let name = editor.context().derived_name(editor[id].name, ".reload");
    editor.insert(place, load.named(name), id).into()
}

fn demote_value(editor: &mut Editor, id: InstId) {
    editor.remark(id, |say| format!("{} is used in another block", say.value(id)));
    let (home, slot) = (editor.block_of(id), new_slot(editor, id));
    let start_of = |editor: &Editor, block| {
        Place::Before(editor.insertion_point(block).expect("that was checked"))
    };
    let place = if editor[id].opcode == Opcode::Invoke {
        let normal = editor[id].blocks[0];
        let name = editor.context().derived_name(editor[normal].name, ".edge");
        let edge = cfg::split_predecessors(editor, normal, &[home], name);
        start_of(editor, edge)
    } else if editor[id].is_phi() {
        start_of(editor, home)
    } else {
        Place::After(id)
    };
    let users = editor.users(id);
    editor.insert(
        place,
        Instruction::store(id.into(), slot, editor.module().alignment(editor[id].ty)),
        id,
    );
    let mut at_end = FxHashMap::default();
    for user in users {
        let instruction = editor.shared(user);
        if !instruction.is_phi() && editor.block_of(user) != home {
            let value = reload(editor, id, slot, Place::Before(user));
            editor.replace_operand(user, id.into(), value);
        }
        for (index, source) in
            instruction.blocks.iter().enumerate().filter(|(index, _)| {
                instruction.is_phi() && instruction.operands[*index] == id.into()
            })
        {
            let value = *at_end
                .entry(*source)
                .or_insert_with(|| reload(editor, id, slot, Place::BeforeTerminator(*source)));
            editor.set_operand(user, index, value);
        }
    }
}

/// Only the phi's own block reads the slot, as it starts, so a store on another edge does no harm.
fn demote_phi(editor: &mut Editor, phi: InstId) {
    editor.remark(phi, |say| format!("each predecessor of {} stores its value", say.value(phi)));
    let (instruction, slot) = (editor.shared(phi), new_slot(editor, phi));
    for (source, value) in instruction.incoming() {
        let store = Instruction::store(value, slot, editor.module().alignment(instruction.ty));
        editor.insert(Place::BeforeTerminator(source), store, phi);
    }
    let start = editor.insertion_point(editor.block_of(phi)).expect("that was checked");
    let value = reload(editor, phi, slot, Place::Before(start));
    editor.replace(phi, value);
}
