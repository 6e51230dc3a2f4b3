//! Scalar replacement of aggregates: cuts a stack slot into the pieces that are accessed one by
//! one, and turns each piece that is only loaded and stored whole into SSA values.
//!
//! It goes by bytes and not by the slot's type, so unions, `memcpy` and `memset` are cut too.

mod accesses;
mod choices;
mod members;
mod pieces;
mod rewrite;

use super::utils::promote;
use crate::analysis::Dominators;
use crate::ir::{Dialect, Editor, InstId};
use crate::manager::PassContext;

/// Cutting one slot shows how to cut another that it is copied to. Longer chains are left.
const ROUNDS: usize = 12;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let mut obstacles = Vec::new();
    for _ in 0..ROUNDS {
        let before = editor.revision();
        obstacles.clear();
        let (whole, others): (Vec<InstId>, Vec<InstId>) =
            promote::entry_slots(editor).into_iter().partition(|slot| {
                promote::obstacle(editor, *slot).is_none() && !accesses::is_aggregate(editor, *slot)
            });
        promote::promote(editor, &whole, &context.get::<Dominators>(editor));
        let mut uncut = Vec::new();
        for slot in others {
            match split(editor, slot) {
                Ok(()) => {}
                Err(_) if promote::obstacle(editor, slot).is_none() => uncut.push(slot),
                Err(obstacle) => obstacles.push((slot, obstacle)),
            }
        }
        // Cutting one slot may have changed how another is used.
        uncut.retain(|slot| promote::obstacle(editor, *slot).is_none());
        promote::promote(editor, &uncut, &context.get::<Dominators>(editor));
        if editor.revision() == before {
            break;
        }
    }
    for (slot, obstacle) in obstacles {
        editor.decline(slot, |say| format!("{} stays in memory: {obstacle}", say.value(slot)));
    }
}

fn split(editor: &mut Editor, slot: InstId) -> Result<(), &'static str> {
    match editor.module().dialect() {
        Dialect::Llvm => split_by_offsets(editor, slot),
        Dialect::Spirv => members::split(editor, slot),
    }
}

fn split_by_offsets(editor: &mut Editor, slot: InstId) -> Result<(), &'static str> {
    let uses = match accesses::of(editor, slot) {
        Ok(uses) => uses,
        Err(obstacle) => {
            choices::unfold_addresses(editor, slot);
            return Err(obstacle);
        }
    };
    let users = uses.accesses.iter().map(|access| access.id);
    let chosen: Vec<InstId> = users.filter(|id| accesses::is_choice(&editor[*id])).collect();
    if !chosen.is_empty() && chosen.iter().all(|id| choices::can_resolve(editor, *id)) {
        for id in chosen {
            if editor.contains(id) {
                choices::resolve(editor, id);
            }
        }
        return Ok(());
    }
    let pieces = pieces::of(editor, slot, &uses.accesses)?;
    editor.remark(slot, |say| match pieces.len() {
        0 => format!("{} is never accessed", say.value(slot)),
        1 => format!("{} is accessed as one value", say.value(slot)),
        count => format!("{} is accessed as {count} separate pieces", say.value(slot)),
    });
    rewrite::replace(editor, slot, uses, &pieces);
    Ok(())
}
