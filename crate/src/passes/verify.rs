//! Fails the run if an earlier pass has left a function invalid.

use crate::analysis;
use crate::ir::Editor;
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    if let Some((_, fault)) = analysis::verify_function(editor.module(), editor).first() {
        context.fail(format!(
            "@{} is invalid: {fault}",
            editor.context().bare_name(editor.header().name)
        ));
    }
}
