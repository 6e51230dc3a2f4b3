//! Finds the values that are constant on every path that can run, puts the constants in their
//! place, folds the branches on them and deletes the blocks that can never run. Other integers get
//! ranges, which decide comparisons, make signed operations unsigned and remove redundant masks.

use super::utils::pattern::Patterns;
use super::utils::propagate::{self, Fact, Solution};
use super::utils::{bits, cfg, intervals};
use crate::analysis::Cfg;
use crate::ir::{BinaryOp, Editor, InstId, Opcode, Value};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let solution =
        propagate::solve(editor, vec![Fact::Varies; editor.parameters().len()], &|_| None);
    solution.apply(editor);
    if !editor.blocks().all(|block| solution.runs(block)) {
        let graph = context.force::<Cfg>(editor);
        cfg::remove_unreachable(editor, &graph);
    }
    // Ranges turn signed operations into unsigned ones on the same type.
    if !editor.module().dialect().has_signless_integers() {
        return;
    }
    for id in editor.instructions().collect::<Vec<_>>() {
        if matches!(editor[id].opcode, Opcode::Binary(_) | Opcode::Cast(_)) {
            use_ranges(editor, &solution, id);
        }
    }
}

fn use_ranges(editor: &mut Editor, solution: &Solution, id: InstId) {
    let range = |value: Value| solution.fact(value).range(editor.context());
    let is_non_negative = |value: Value| {
        range(value).is_some_and(|range| intervals::signed(range).0 >= 0)
            || bits::is_non_negative(editor, value)
    };
    if let Some(unsigned) = bits::unsigned_form(&editor[id], is_non_negative) {
        editor.remark(id, |say| format!("no operand of {} can be negative", say.value(id)));
        editor.modify(id, |instruction| instruction.opcode = unsigned);
    } else if let Some((masked, mask)) = editor.with_integer(id.into(), BinaryOp::And)
        && let Some(range) = range(masked)
        && (intervals::unsigned(range).1 as u128) < 1 << mask.trailing_ones().min(127)
    {
        editor.remark(id, |say| format!("{} has no bits outside the mask", say.value(masked)));
        editor.replace(id, masked);
    }
}
