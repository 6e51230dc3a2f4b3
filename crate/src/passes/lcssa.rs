//! Makes every value that leaves a loop do so through a phi in an exit block, so that a pass which
//! changes the loop has only those phis to update.

use rustc_hash::FxHashMap;

use super::utils::{dead, ssa};
use crate::analysis::{Dominators, Loop, Loops};
use crate::ir::{BlockId, Editor, InstId, Instruction, Opcode, Place, Type};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (loops, dominators) = (context.get::<Loops>(editor), context.get::<Dominators>(editor));
    let mut exits = FxHashMap::<Loop, Vec<BlockId>>::default();
    let in_loops = editor.blocks().filter(|block| loops.innermost(*block).is_some());
    let mut pending: Vec<InstId> = in_loops
        .flat_map(|block| editor.instructions_in(block))
        .filter(|id| editor[*id].has_result())
        .collect();
    pending.reverse();
    while let Some(id) = pending.pop() {
        let Some(innermost) =
            editor.contains(id).then(|| loops.innermost(editor.block_of(id))).flatten()
        else {
            continue;
        };
        let is_outside = |block: BlockId| {
            !loops.contains(innermost, block) && dominators.cfg().is_reachable(block)
        };
        let outside_uses = |editor: &Editor| -> Vec<(InstId, usize, BlockId)> {
            let uses = editor.users(id).into_iter().flat_map(|user| {
                let indices = (0..editor[user].operands.len())
                    .filter(move |index| editor[user].operands[*index] == id.into());
                indices.map(move |index| {
                    (
                        user,
                        index,
                        if editor[user].is_phi() {
                            editor[user].blocks[index]
                        } else {
                            editor.block_of(user)
                        },
                    )
                })
            });
            uses.filter(|(.., block)| is_outside(*block)).collect()
        };
        if outside_uses(editor).is_empty() {
            continue;
        }
        if editor[id].ty == Type::TOKEN || editor[id].flags.contains(crate::ir::Flags::SWIFTERROR) {
            editor.decline(id, |say| {
                format!("{} leaves its loop, but cannot go through a phi", say.value(id))
            });
            continue;
        }
        editor.remark(id, |say| {
            format!(
                "{} is used outside the loop at {}",
                say.value(id),
                say.block(loops.header(innermost))
            )
        });
        if editor[id].opcode == Opcode::Alloca {
            ssa::remove_lifetime_markers(editor, id.into());
        }
        let (mut variable, mut closing) = (ssa::Updater::new(id, editor[id].ty), Vec::new());
        for &exit in exits.entry(innermost).or_insert_with(|| loops.exit_blocks(innermost)).iter() {
            if dominators.is_available_at(editor, id.into(), editor.terminator(exit)) {
                let phi = Instruction::phi(
                    editor[id].ty,
                    editor.predecessors(exit).iter().map(|source| (*source, id.into())),
                );
                let phi = editor.insert(
                    Place::AfterPhis(exit),
                    phi.named(editor.context().derived_name(editor[id].name, ".lcssa")),
                    id,
                );
                variable.define(exit, phi.into());
                closing.push(phi);
            }
        }
        for (user, index, block) in outside_uses(editor) {
            let value = variable.value_at_end(editor, block);
            editor.set_operand(user, index, value);
        }
        dead::sweep(editor, closing.iter().map(|phi| (*phi).into()));
        pending.extend(closing.into_iter().chain(variable.new_phis));
    }
}
