//! Moves a branch whose condition never changes in a loop out in front of it.
//!
//! If the branch leaves the loop before any effect, it simply moves. Otherwise the loop is copied,
//! and each version keeps one side.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::utils::clone::{self, Copies, Region};
use super::utils::induction::SimpleLoop;
use super::utils::{bits, cfg, debug, motion};
use super::{lcssa, loop_simplify};
use crate::analysis::{Cfg, Loop, Loops};
use crate::ir::{BlockId, Editor, Effects, InstId, Instruction, Opcode, Place, Type, Value};
use crate::limits;
use crate::manager::{FunctionPass, PassContext};

/// Each round can double a loop.
const ROUNDS: usize = 3;

pub(super) struct Unswitch {
    /// The most instructions that a loop may have to be copied.
    pub threshold: usize,
}

impl FunctionPass for Unswitch {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        let mut declined = FxHashSet::default();
        for round in 1..=ROUNDS {
            let loops = context.get::<Loops>(editor);
            // The loops around one that has changed wait for the next round.
            let (before, mut waiting) = (editor.revision(), FxHashSet::<Loop>::default());
            for id in loops.outermost_first().rev() {
                let is_open = !waiting.contains(&id) && !declined.contains(&loops.header(id));
                let outcome = match is_open.then(|| SimpleLoop::new(editor, &loops, id)).flatten() {
                    Some(simple_loop) => {
                        let outcome = self.unswitch(editor, &simple_loop);
                        if let Err(obstacle) = &outcome {
                            simple_loop.decline(editor, "unswitched", obstacle);
                        }
                        outcome
                    }
                    None if is_open => Err("".into()),
                    None => Ok(waiting.contains(&id)),
                };
                match outcome {
                    Ok(true) => waiting.extend(loops.parent(id)),
                    Ok(false) => {}
                    Err(_) => drop(declined.insert(loops.header(id))),
                }
            }
            if editor.revision() == before {
                return;
            }
            let graph = context.force::<Cfg>(editor);
            cfg::remove_unreachable(editor, &graph);
            if round == ROUNDS || !has_invariant_branch(editor, &context.get::<Loops>(editor)) {
                return;
            }
            loop_simplify::run(editor, context);
            lcssa::run(editor, context);
        }
    }
}

impl Unswitch {
    /// Whether it changed the loop.
    fn unswitch(
        &self,
        editor: &mut Editor,
        simple_loop: &SimpleLoop,
    ) -> Result<bool, Cow<'static, str>> {
        if let Some((block, exit)) = early_exit(editor, simple_loop) {
            move_exit(editor, simple_loop, block, exit);
            return Ok(true);
        }
        let blocks = simple_loop.loops.blocks(simple_loop.id);
        let Some(condition) =
            blocks.iter().find_map(|block| invariant_condition(editor, simple_loop, *block))
        else {
            return Ok(false);
        };
        if clone::size(editor, &blocks) > self.threshold {
            return Err("it is too large to copy".into());
        }
        if editor.instruction_count() > limits::GROWN_FUNCTION_SIZE {
            let limit = limits::GROWN_FUNCTION_SIZE;
            return Err(format!("the function is past the limit of {limit} instructions").into());
        }
        if let Some(obstacle) = clone::obstacle(editor, &blocks) {
            return Err(obstacle.into());
        }
        make_versions(editor, simple_loop, &blocks, condition);
        Ok(true)
    }
}

fn has_invariant_branch(editor: &Editor, loops: &Loops) -> bool {
    editor.blocks().any(|block| {
        let branch = &editor[editor.terminator(block)];
        let is_invariant = |loop_id: Loop| match branch.operands[0] {
            Value::Instruction(id) => !loops.contains(loop_id, editor.block_of(id)),
            other => other.as_constant().is_none(),
        };
        branch.opcode == Opcode::Branch && loops.innermost(block).is_some_and(is_invariant)
    })
}

fn invariant_condition(editor: &Editor, simple_loop: &SimpleLoop, block: BlockId) -> Option<Value> {
    let branch = &editor[editor.terminator(block)];
    if branch.opcode != Opcode::Branch {
        return None;
    }
    let condition = *branch.operands.first()?;
    let is_choice = condition.as_constant().is_none() && branch.blocks[0] != branch.blocks[1];
    (is_choice && simple_loop.is_invariant(editor, condition)).then_some(condition)
}

/// A block that is reached before any effect and leaves on an invariant condition, and where to.
fn early_exit(editor: &Editor, simple_loop: &SimpleLoop) -> Option<(BlockId, BlockId)> {
    let mut block = simple_loop.header;
    loop {
        // The threads that leave at once would no longer take part in a convergent operation.
        let is_harmless = |id: InstId| {
            editor.effects(id).is_removable() && !editor.effects(id).contains(Effects::CONVERGENT)
        };
        if !cfg::body(editor, block).all(is_harmless) {
            return None;
        }
        match (editor[editor.terminator(block)].opcode, editor.successors(block)) {
            (Opcode::Jump, &[next]) if editor.predecessors(next).len() == 1 => block = next,
            _ => break,
        }
    }
    invariant_condition(editor, simple_loop, block)?;
    let exit =
        editor.successors(block).iter().copied().find(|target| !simple_loop.contains(*target))?;
    let is_known = |phi: InstId| {
        let value = editor.incoming_from(phi, block);
        value.is_some_and(|value| {
            simple_loop.is_invariant(editor, value) && !motion::may_trap(editor, value)
        })
    };
    let has_token = || {
        let mut all = simple_loop
            .loops
            .blocks(simple_loop.id)
            .into_iter()
            .flat_map(|block| editor.instructions_in(block));
        all.any(|id| {
            editor[id].ty == Type::TOKEN || editor[id].flags.contains(crate::ir::Flags::SWIFTERROR)
        })
    };
    (editor.phis(exit).all(is_known) && !has_token()).then_some((block, exit))
}

fn move_exit(editor: &mut Editor, simple_loop: &SimpleLoop, block: BlockId, exit: BlockId) {
    let branch = editor.shared(editor.terminator(block));
    editor.remark(editor.terminator(block), |say| {
        format!(
            "{} never changes in the loop, so the exit on it is taken at once or never",
            say.value(branch.operands[0])
        )
    });
    for phi in editor.phi_list(exit) {
        let value =
            editor.incoming_from(phi, block).expect("a phi has an entry for each predecessor");
        editor.add_incoming(phi, simple_loop.preheader, value);
    }
    let [if_true, if_false] =
        [0, 1].map(|side| if branch.blocks[side] == exit { exit } else { simple_loop.header });
    editor.rewrite(
        editor.terminator(simple_loop.preheader),
        Instruction::branch(branch.operands[0], if_true, if_false),
    );
    let stay = branch.blocks[usize::from(branch.blocks[0] == exit)];
    cfg::narrow_terminator(editor, block, Instruction::jump(stay));
}

/// The original runs where the condition is true, and a copy where it is false.
fn make_versions(
    editor: &mut Editor,
    simple_loop: &SimpleLoop,
    blocks: &[BlockId],
    condition: Value,
) {
    editor.remark(simple_loop.header, |say| {
        format!(
            "{} never changes in the loop at {}, so each of its values gets a loop",
            say.value(condition),
            say.block(simple_loop.header)
        )
    });
    for id in blocks.iter().flat_map(|block| editor.instructions_in(*block)).collect::<Vec<_>>() {
        debug::forget(editor, id, |editor, record| !simple_loop.contains(editor.block_of(record)));
    }
    let mut copies = Copies::default();
    Region::new(editor, blocks).copy(
        editor,
        blocks[blocks.len() - 1],
        ".false",
        &mut copies,
        |_| true,
    );
    for &block in blocks {
        clone::extend_phis(editor, block, &copies, |target| !simple_loop.contains(target));
    }
    let (context, entry) = (editor.context(), editor.terminator(simple_loop.preheader));
    // The loop might never have reached the branch, and a branch on poison is undefined.
    let tested = match bits::is_well_defined(editor, condition) {
        true => condition,
        false => {
            let frozen = Instruction::new(Opcode::Freeze, Type::I1, [condition])
                .named(context.name("frozen"));
            editor.insert(Place::Before(entry), frozen, entry).into()
        }
    };
    editor.rewrite(
        entry,
        Instruction::branch(tested, simple_loop.header, copies.block(simple_loop.header)),
    );
    for &block in blocks {
        if invariant_condition(editor, simple_loop, block) == Some(condition) {
            for (version, side) in [(block, 0), (copies.block(block), 1)] {
                let target = editor.successors(version)[side];
                cfg::narrow_terminator(editor, version, Instruction::jump(target));
            }
        }
    }
}
