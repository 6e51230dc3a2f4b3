//! Deletes each instruction whose result is unused and that has no effect, and then those that only
//! it used. It does not delete dead cycles of phis.

use super::utils::dead;
use crate::ir::{Editor, InstId};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    for id in editor.instructions().collect::<Vec<InstId>>() {
        if !editor.contains(id) {
            continue;
        }
        if dead::is_dead(editor, id) {
            editor.remark(id, |say| format!("{} is never used and has no effect", say.value(id)));
            dead::remove_with_operands(editor, id);
        } else if editor[id].has_result()
            && !editor[id].is_terminator()
            && !editor[id].opcode.is_pad()
            && !editor.is_used(id)
        {
            editor.decline(id, |say| {
                format!("{} is never used, but may have an effect", say.value(id))
            });
        }
    }
}
