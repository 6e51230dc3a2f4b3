//! Fails the run if an earlier pass has left a function invalid.

use crate::ir::Editor;
use crate::manager::{PassContext, first_fault};

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    if let Some((_, fault)) = first_fault(editor.module(), editor) {
        context.fail(format!(
            "@{} is invalid: {fault}",
            editor.context().bare_name(editor.header().name)
        ));
    }
}
