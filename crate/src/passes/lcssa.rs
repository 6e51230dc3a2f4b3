//! Makes every value that leaves a loop do so through a phi in an exit block, so that a pass which
//! changes the loop has only those phis to update.

use rustc_hash::{FxHashMap, FxHashSet};

use super::utils::{dead, induction, ssa};
use crate::analysis::{Dominators, Loop, Loops};
use crate::ir::{BlockId, Editor, InstId, Instruction, Opcode, Place, Type};
use crate::manager::PassContext;
use crate::sorting::Order;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (loops, dominators) = (context.get::<Loops>(editor), context.get::<Dominators>(editor));
    let mut exits = FxHashMap::<Loop, Vec<BlockId>>::default();
    let mut too_deep = FxHashSet::default();
    let mut meeting_points = None;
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
                editor.operand_positions(user, id.into()).into_iter().map(move |index| {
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
        let uses = outside_uses(editor);
        if uses.is_empty() || too_deep.contains(&innermost) {
            continue;
        }
        if induction::declines_depth(editor, &loops, innermost) {
            too_deep.insert(innermost);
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
        let exits = exits.entry(innermost).or_insert_with(|| loops.exit_blocks(innermost));
        let mut variable = ssa::Updater::new(id, editor[id].ty);
        let (mut closing, mut closed) = (Vec::new(), Vec::new());
        for &exit in &exits_towards(editor, &loops, innermost, exits, &uses) {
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
                closed.push(exit);
            }
        }
        // The value changes only at the exits and where they meet, so the search for it starts there
        // and not at a distant use.
        let home = editor.block_of(id);
        let meeting_points = meeting_points.get_or_insert_with(|| dominators.meeting_points());
        let joins =
            meeting_points(&closed, &|block| block != home && dominators.dominates(home, block));
        closed.extend(joins);
        let nearest = dominators.nearest_of(&closed);
        for (user, index, block) in outside_uses(editor) {
            let start = nearest(block).map_or(block, |index| closed[index]);
            let value = variable.value_at_end(editor, start);
            editor.set_operand(user, index, value);
        }
        dead::sweep(editor, closing.iter().map(|phi| (*phi).into()));
        pending.extend(closing.into_iter().chain(variable.new_phis));
    }
}

/// The exits that may lead to the uses, in order. In a loop with many exits, each value is mostly
/// used just after one of them, and a short search finds that.
fn exits_towards(
    editor: &Editor,
    loops: &Loops,
    left: Loop,
    exits: &[BlockId],
    uses: &[(InstId, usize, BlockId)],
) -> Vec<BlockId> {
    let mut pending: Vec<BlockId> = uses.iter().map(|(.., block)| *block).collect();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(block) = pending.pop() {
        if loops.contains(left, block) || !seen.insert(block) {
            continue;
        }
        if seen.len() + pending.len() > exits.len() {
            return exits.to_vec();
        }
        let sources = editor.predecessors(block);
        if sources.iter().any(|source| loops.contains(left, *source)) {
            found.push(block);
        }
        pending.extend(sources);
    }
    found.order_by(|exit| loops.position(*exit));
    found
}
