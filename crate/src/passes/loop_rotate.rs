//! Turns a loop that tests at its top into one that tests at its bottom, behind a guard: the header
//! is copied in front of the loop, and the original becomes the end of each iteration.
//!
//! The body then runs whenever the loop is entered, which lets `licm` move more out of it.

use super::utils::induction::SimpleLoop;
use super::utils::{cfg, clone, phis, simplify};
use crate::analysis::Loops;
use crate::ir::{Editor, Opcode};
use crate::manager::{FunctionPass, PassContext};

pub(super) struct LoopRotate {
    /// The most instructions that a header may have.
    pub threshold: usize,
}

impl FunctionPass for LoopRotate {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        // No new block outlives a rotation, so the result stays true enough for the loops around.
        let loops = context.get::<Loops>(editor);
        for id in loops.outermost_first().rev() {
            let Some(simple_loop) = SimpleLoop::new(editor, &loops, id) else { continue };
            let leaves = |block| {
                editor.successors(block).iter().any(|target| !simple_loop.contains(*target))
            };
            if leaves(simple_loop.latch) || !leaves(simple_loop.header) {
                continue;
            }
            match self.obstacle(editor, &simple_loop) {
                Some(obstacle) => simple_loop.decline(editor, "rotated", obstacle),
                None => rotate(editor, &simple_loop),
            }
        }
    }
}

impl LoopRotate {
    fn obstacle(&self, editor: &Editor, simple_loop: &SimpleLoop) -> Option<&'static str> {
        if editor[editor.terminator(simple_loop.header)].opcode != Opcode::Branch {
            return Some("its header does not end in a plain branch");
        }
        if clone::size(editor, &[simple_loop.header]) > self.threshold {
            return Some("its header is too large to copy");
        }
        clone::obstacle(editor, &[simple_loop.header])
    }
}

fn rotate(editor: &mut Editor, simple_loop: &SimpleLoop) {
    let SimpleLoop { preheader, header, latch, .. } = *simple_loop;
    editor.remark(header, |say| {
        format!(
            "the test in {} moves to the end of its loop, and a copy guards the entry",
            say.block(header)
        )
    });
    let guard = clone::duplicate_for(editor, header, &[preheader], (preheader, ".first"), None);
    simplify::all(editor, editor.instructions_in(guard).collect::<Vec<_>>());
    let test = editor.shared(editor.terminator(guard));
    // Where the loop is known never to run, that is left for `simplifycfg` to find.
    let known = cfg::target_for(&test, editor, test.operands[0])
        .filter(|target| simple_loop.contains(*target));
    if let Some(body) = known {
        cfg::narrow_terminator(editor, guard, crate::ir::Instruction::jump(body));
    }
    editor.merge_into_predecessor(guard, preheader);

    let (context, back) = (editor.context(), editor.terminator(latch));
    let [hints, others] = [true, false].map(|wanted| {
        context.filtered_attachments(editor[back].attachments, |kind, _| {
            (kind == "llvm.loop") == wanted
        })
    });
    let test = editor.terminator(header);
    let all = [editor[test].attachments, hints]
        .map(|attachments| context.attachment_list(attachments))
        .concat();
    editor.modify(back, |back| back.attachments = others);
    if context.attachment(editor[test].attachments, "llvm.loop").is_none() {
        editor.modify(test, |test| test.attachments = context.intern_attachments(&all));
    }
    if editor[back].opcode == Opcode::Jump {
        editor.merge_into_predecessor(header, latch);
    } else {
        phis::remove_trivial(editor, editor.phi_list(header));
        editor.move_block(header, latch);
    }
}
