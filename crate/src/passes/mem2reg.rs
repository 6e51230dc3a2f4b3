//! Turns each stack slot that is only loaded and stored, whole, into SSA values and phis.

use super::utils::promote;
use crate::analysis::Dominators;
use crate::ir::Editor;
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let dominators = context.get::<Dominators>(editor);
    // Promoting a slot that held the address of another can free that one too.
    loop {
        let mut slots = promote::entry_slots(editor);
        slots.retain(|slot| promote::obstacle(editor, *slot).is_none());
        if slots.is_empty() {
            break;
        }
        promote::promote(editor, &slots, &dominators);
    }
    for slot in promote::entry_slots(editor) {
        if let Some(obstacle) = promote::obstacle(editor, slot) {
            editor.decline(slot, |say| format!("{} stays in memory: {obstacle}", say.value(slot)));
        }
    }
}
