//! Deletes a loop that has no effect, computes nothing that is used after it, and is sure to end.

use super::utils::cfg;
use super::utils::induction::SimpleLoop;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{BlockId, Editor, InstId, Value};
use crate::manager::PassContext;

/// Iterations that are run on constants to see that a loop ends.
const MAX_TRIPS: usize = 256;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (loops, dominators) = (context.get::<Loops>(editor), context.get::<Dominators>(editor));
    let (mut bypassed, mut may_not_end) = (Vec::new(), rustc_hash::FxHashSet::default());
    // All loops are judged before any edit, inner loops first.
    for id in loops.outermost_first().rev() {
        let simple_loop = SimpleLoop::new(editor, &loops, id);
        let ends = !may_not_end.contains(&id)
            && simple_loop
                .as_ref()
                .is_some_and(|simple_loop| ends(editor, simple_loop, &dominators));
        if !ends {
            may_not_end.extend(loops.parent(id));
        }
        let Some(simple_loop) = simple_loop else { continue };
        match outcome(editor, &simple_loop) {
            Ok(outcome) if ends => bypassed.push((simple_loop, outcome)),
            Ok(_) => simple_loop.decline(editor, "deleted", "it may never end"),
            Err(obstacle) => simple_loop.decline(editor, "deleted", obstacle),
        }
    }
    for (simple_loop, (exit, results)) in &bypassed {
        editor.remark(simple_loop.header, |say| {
            format!(
                "the loop at {} ends, has no effect and leaves no result",
                say.block(simple_loop.header)
            )
        });
        for (phi, value) in results.iter() {
            editor.add_incoming(*phi, simple_loop.preheader, *value);
        }
        editor.remove_incoming(simple_loop.header, simple_loop.preheader);
        editor.redirect(simple_loop.preheader, simple_loop.header, *exit);
    }
    if !bypassed.is_empty() {
        let graph = context.force::<Cfg>(editor);
        let unreachable: Vec<BlockId> = graph.unreachable_blocks().collect();
        editor.remove_blocks(&unreachable);
    }
}

/// The loop's only exit, and what each phi there gets from it.
type Outcome = (BlockId, Vec<(InstId, Value)>);

fn outcome(editor: &Editor, simple_loop: &SimpleLoop) -> Result<Outcome, &'static str> {
    let blocks = simple_loop.loops.blocks(simple_loop.id);
    for id in blocks.iter().flat_map(|block| editor.instructions_in(*block)) {
        let is_branch = editor[id].is_terminator()
            && cfg::can_redirect(editor, editor.block_of(id), simple_loop.header);
        let effects = editor.effects(id) - crate::ir::Effects::PINNED;
        if !effects.is_removable()
            || editor[id].is_terminator() && !is_branch
            || editor[id].opcode.is_pad()
        {
            return Err("it has an effect");
        }
        if editor.users(id).into_iter().any(|user| !simple_loop.contains(editor.block_of(user))) {
            return Err("a value that it computes is used after it");
        }
    }
    let (&[exit], true) = (
        &simple_loop.loops.exit_blocks(simple_loop.id)[..],
        blocks.iter().all(|block| editor[*block].address.is_none()),
    ) else {
        return Err("it does not have exactly one exit");
    };
    let result = |phi: InstId| {
        let mut values = editor[phi].incoming().filter(|(source, _)| simple_loop.contains(*source));
        let (_, first) = values.next()?;
        values.all(|(_, value)| value == first).then_some((phi, first))
    };
    let results = match editor.pad(exit) {
        None => editor.phis(exit).map(result).collect::<Option<_>>(),
        Some(_) => None,
    };
    Ok((exit, results.ok_or("a value depends on which exit is taken")?))
}

/// Whether the loop ends if it has no effect, and its inner loops end.
fn ends(editor: &Editor, simple_loop: &SimpleLoop, dominators: &Dominators) -> bool {
    let (context, graph) = (editor.context(), dominators.cfg());
    let is_irreducible = |block: BlockId| {
        let mut targets = graph.successors(block);
        targets.any(|target| {
            graph.rank(target) <= graph.rank(block) && !dominators.dominates(target, block)
        })
    };
    ["mustprogress", "willreturn"].iter().any(|key| context.has_attribute(editor.attributes(), key))
        || !simple_loop.loops.blocks(simple_loop.id).into_iter().any(is_irreducible)
            && (simple_loop.has_hint(editor, "llvm.loop.mustprogress")
                || simple_loop.counts_to_a_bound(editor, dominators)
                || simple_loop.trip_count(editor, dominators, MAX_TRIPS).is_some())
}
