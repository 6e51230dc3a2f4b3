//! Moving out of a loop what only the code after it uses.

use super::Motion;
use crate::ir::{Editor, InstId, Instruction, Place};
use crate::passes::utils::{debug, motion};

/// Takes each instruction whose one user is the phi that carries it out of the loop.
pub(super) fn sink(editor: &mut Editor, motion: &Motion) {
    let simple_loop = &motion.simple_loop;
    let direct = motion
        .blocks
        .iter()
        .filter(|block| simple_loop.loops.innermost(**block) == Some(simple_loop.id));
    let all: Vec<InstId> = direct.flat_map(|block| editor.instructions_in(*block)).collect();
    for id in all.into_iter().rev() {
        if editor.use_count(id) != 1 || !motion::can_speculate(editor, id) {
            continue;
        }
        let carrier = editor.users(id)[0];
        let exit = editor.block_of(carrier);
        let is_carrier = editor[carrier].is_phi()
            && editor[carrier].blocks.len() == 1
            && !simple_loop.contains(exit);
        if !is_carrier || editor.pad(exit).is_some() {
            continue;
        }
        let Some(place) = editor.insertion_point(exit) else { continue };
        let source = editor[carrier].blocks[0];
        editor.remark(id, |say| format!("only the last iteration's {} is used", say.value(id)));
        debug::forget(editor, id, |_, _| true);
        for operand in
            editor.shared(id).operands.iter().filter_map(|operand| operand.as_instruction())
        {
            if simple_loop.contains(editor.block_of(operand)) {
                let is_carrier =
                    |user: &InstId| editor[*user].is_phi() && editor.block_of(*user) == exit;
                let existing = editor.users(operand).into_iter().find(is_carrier);
                let phi = existing.unwrap_or_else(|| {
                    let name = editor.context().derived_name(editor[operand].name, ".lcssa");
                    let phi = Instruction::phi(editor[operand].ty, [(source, operand.into())]);
                    editor.insert(Place::AfterPhis(exit), phi.named(name), operand)
                });
                editor.replace_operand(id, operand.into(), phi.into());
            }
        }
        editor.move_to(id, Place::Before(place));
        editor.replace(carrier, id);
    }
}
