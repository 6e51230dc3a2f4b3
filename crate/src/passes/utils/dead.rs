//! Deleting what nothing needs.

use crate::ir::{Editor, InstId, Value};

/// Whether the instruction is unused and has no effect.
pub(crate) fn is_dead(editor: &Editor, id: InstId) -> bool {
    !editor.is_used(id) && !editor[id].is_debug() && editor.effects(id).is_removable()
}

/// Deletes an instruction, and then whatever is dead without it.
pub(crate) fn remove_with_operands(editor: &mut Editor, id: InstId) {
    let removed = editor.shared(id);
    editor.remove(id);
    sweep(editor, removed.operands.iter().copied());
}

/// Deletes those of `values` that are dead, and then whatever is dead without them.
pub(crate) fn sweep(editor: &mut Editor, values: impl IntoIterator<Item = Value>) {
    let mut pending: Vec<InstId> = values.into_iter().filter_map(Value::as_instruction).collect();
    while let Some(id) = pending.pop() {
        if editor.contains(id) && is_dead(editor, id) {
            pending
                .extend(editor[id].operands.iter().filter_map(|operand| operand.as_instruction()));
            editor.remove(id);
        }
    }
}
