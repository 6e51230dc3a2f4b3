//! Finds the values that are constant on every path that can run, puts the constants in their place,
//! folds the branches on them and deletes the blocks that can never run. A signed operation
//! whose operands are then known not to be negative becomes unsigned.

use super::utils::propagate::{self, Fact};
use super::utils::{bits, cfg};
use crate::analysis::Cfg;
use crate::ir::Editor;
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let solution =
        propagate::solve(editor, vec![Fact::Varies; editor.parameters().len()], &|_| None);
    solution.apply(editor);
    if !editor.blocks().all(|block| solution.runs(block)) {
        let graph = context.force::<Cfg>(editor);
        cfg::remove_unreachable(editor, &graph);
    }
    // SPIR-V's unsigned operations want unsigned types too.
    if editor.module().is_spirv() {
        return;
    }
    for id in editor.instructions().collect::<Vec<_>>() {
        if let Some(unsigned) = bits::unsigned_form(editor, &editor[id]) {
            editor.remark(id, |say| format!("no operand of {} can be negative", say.value(id)));
            editor.modify(id, |own| own.opcode = unsigned);
        }
    }
}
