//! Keeping memory in a value for the length of a loop: one load before it, and a store at each
//! exit.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Motion;
use crate::analysis::Location;
use crate::ir::{BlockId, Editor, InstId, Instruction, Opcode, Place, Value};
use crate::passes::utils::{dead, memory, ssa};

pub(super) fn promote(editor: &mut Editor, motion: &Motion) {
    let Some(accesses) = &motion.accesses else { return };
    let is_plain_store =
        |id: &&InstId| editor[**id].opcode == Opcode::Store && editor[**id].is_simple_access();
    let stored = accesses.iter().filter(is_plain_store).map(|id| editor[*id].operands[1]);
    let mut pointers: IndexSet<Value, FxBuildHasher> = stored.collect();
    pointers.retain(|pointer| motion.simple_loop.is_invariant(editor, *pointer));
    let exits = motion.simple_loop.loops.exit_blocks(motion.simple_loop.id);
    let is_dedicated = |exit: &BlockId| {
        editor.insertion_point(*exit).is_some()
            && editor.predecessors(*exit).iter().all(|source| motion.simple_loop.contains(*source))
    };
    if exits.is_empty() || !exits.iter().all(is_dedicated) {
        return;
    }
    for pointer in pointers {
        let live = accesses
            .iter()
            .copied()
            .filter(|id| editor.contains(*id) && motion.simple_loop.contains(editor.block_of(*id)));
        let (accesses, others): (Vec<InstId>, Vec<InstId>) =
            live.partition(|id| editor[*id].pointer() == Some(pointer));
        let Some(&store) = accesses.iter().find(|id| editor[**id].opcode == Opcode::Store) else {
            continue;
        };
        match obstacle(editor, motion, store, &accesses, &others) {
            Some(obstacle) => editor.decline(store, |say| {
                format!("the memory at {} is not kept in a value: {obstacle}", say.value(pointer))
            }),
            None => rewrite(editor, motion, store, &accesses, &exits),
        }
    }
}

fn obstacle(
    editor: &Editor,
    motion: &Motion,
    store: InstId,
    accesses: &[InstId],
    others: &[InstId],
) -> Option<&'static str> {
    let (module, ty) = (editor.module(), editor.ty(editor[store].operands[0]));
    let is_alike = |id: &InstId| {
        let access = &editor[*id];
        let accessed =
            if access.opcode == Opcode::Store { editor.ty(access.operands[0]) } else { access.ty };
        access.is_simple_access()
            && accessed == ty
            && module.allows_phi(ty)
            && module.is_only_precision(access.decorations)
    };
    let location = if accesses.iter().all(is_alike) {
        Location::of_access(module, editor, &editor[store])
    } else {
        None
    };
    let is_special =
        |id: InstId| !editor[id].flags.is_empty() && editor[id].opcode == Opcode::Alloca;
    let Some(location) = location.filter(|location| {
        location.size.is_some() && !location.slot(editor).is_some_and(is_special)
    }) else {
        return Some("its accesses are not all plain and of one type");
    };
    if others
        .iter()
        .any(|id| !motion.aliases.access(module, editor, &editor[*id], &location).is_empty())
    {
        return Some("something else in the loop may touch it");
    }
    if motion.aliases.is_private(editor, &location)
        && memory::is_always_readable(editor, &first_load(editor, store, accesses))
    {
        return None;
    }
    let mut all = motion.blocks.iter().flat_map(|block| editor.instructions_in(*block));
    if !all.all(|id| editor.effects(id).always_continues()) {
        return Some("the loop may be left by unwinding");
    }
    // A store where the program had none could race with another thread.
    let is_certain =
        |id: &InstId| editor[*id].opcode == Opcode::Store && motion.certain.contains(id);
    (!accesses.iter().any(is_certain)).then_some("the loop may not store to it at all")
}

/// A load of the memory that promises no more alignment than any of its accesses.
fn first_load(editor: &Editor, store: InstId, accesses: &[InstId]) -> Instruction {
    let ty = editor.ty(editor[store].operands[0]);
    let natural = if editor.module().dialect().has_natural_alignment() {
        editor.module().alignment(ty)
    } else {
        None
    };
    let align = accesses.iter().filter_map(|id| editor[*id].access().align.or(natural)).min();
    Instruction::load(ty, editor[store].operands[1], align)
}

fn rewrite(
    editor: &mut Editor,
    motion: &Motion,
    store: InstId,
    accesses: &[InstId],
    exits: &[BlockId],
) {
    let (pointer, load) = (editor[store].operands[1], first_load(editor, store, accesses));
    editor.remark(store, |say| {
        format!(
            "only plain accesses touch {} in the loop, so it is kept in a value",
            say.value(pointer)
        )
    });
    let (ty, align) = (load.ty, load.access().align);
    let load = load.named(editor.context().name("promoted"));
    let initial = editor.insert(Place::BeforeTerminator(motion.simple_loop.preheader), load, store);
    let mut variable = ssa::Updater::new(initial, ty);
    variable.define(motion.simple_loop.preheader, initial.into());
    for &id in accesses.iter().filter(|id| editor[**id].opcode == Opcode::Store) {
        variable.define(editor.block_of(id), editor[id].operands[0]);
    }
    for &exit in exits {
        let value = variable.value_at_start(editor, exit);
        let place = editor.insertion_point(exit).expect("that was checked");
        editor.insert(Place::Before(place), Instruction::store(value, pointer, align), store);
    }
    let (mut latest, mut values) = (FxHashMap::<BlockId, Value>::default(), Vec::new());
    for &id in accesses {
        let block = editor.block_of(id);
        if editor[id].opcode == Opcode::Store {
            latest.insert(block, editor[id].operands[0]);
        } else {
            values.push((
                id,
                latest
                    .get(&block)
                    .copied()
                    .unwrap_or_else(|| variable.value_at_start(editor, block)),
            ));
        }
    }
    let replaced: FxHashMap<Value, Value> =
        values.iter().map(|(id, value)| (Value::from(*id), *value)).collect();
    for (id, value) in values {
        let chain = std::iter::successors(Some(value), |value| replaced.get(value).copied());
        // Loads that only pass one another round the loop all give what was there before it.
        let end = chain.take(accesses.len() + 1).last().filter(|end| !replaced.contains_key(end));
        editor.replace(id, end.unwrap_or(initial.into()));
    }
    for id in accesses.iter().filter(|id| editor.contains(**id)).copied().collect::<Vec<_>>() {
        editor.remove(id);
    }
    dead::sweep(editor, [initial.into()]);
}
