//! Replaces a loop that runs a small, constant number of times with that many copies of its body.
//!
//! The count is found by running the loop's counters on constants, so any arithmetic will do.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::utils::clone::{self, Copies, Region};
use super::utils::induction::{SimpleLoop, TripCount};
use super::utils::{cfg, debug, simplify};
use super::{lcssa, loop_simplify};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{BlockId, Editor, InstId, Instruction, Value};
use crate::limits;
use crate::manager::{FunctionPass, PassContext};

pub(super) struct LoopUnroll {
    /// The most instructions that all the copies of one loop may have.
    pub threshold: usize,
}

impl FunctionPass for LoopUnroll {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        let mut declined = FxHashSet::default();
        // Each round takes the innermost loops, and those around them are innermost in the next.
        loop {
            let (loops, dominators) =
                (context.get::<Loops>(editor), context.get::<Dominators>(editor));
            let outer: FxHashSet<_> =
                loops.outermost_first().filter_map(|id| loops.parent(id)).collect();
            let mut unrolled = Vec::new();
            for id in loops.outermost_first().filter(|id| !outer.contains(id)) {
                if declined.contains(&loops.header(id)) {
                    continue;
                }
                let made = SimpleLoop::new(editor, &loops, id).and_then(|simple_loop| {
                    match self.plan(editor, &simple_loop, &dominators) {
                        Ok(count) => Some(unroll(editor, &simple_loop, &count)),
                        Err(obstacle) => {
                            simple_loop.decline(editor, "unrolled", &obstacle);
                            None
                        }
                    }
                });
                match made {
                    Some(blocks) => unrolled.extend(blocks),
                    None => drop(declined.insert(loops.header(id))),
                }
            }
            if unrolled.is_empty() {
                return;
            }
            tidy(editor, context, &unrolled);
            if outer.is_empty() {
                return;
            }
            loop_simplify::run(editor, context);
            lcssa::run(editor, context);
        }
    }
}

impl LoopUnroll {
    fn plan(
        &self,
        editor: &Editor,
        simple_loop: &SimpleLoop,
        dominators: &Dominators,
    ) -> Result<TripCount, Cow<'static, str>> {
        let blocks = simple_loop.loops.blocks(simple_loop.id);
        if simple_loop.has_hint(editor, "llvm.loop.unroll.disable") {
            return Err("its metadata asks for that".into());
        }
        if let Some(obstacle) = clone::obstacle(editor, &blocks) {
            return Err(obstacle.into());
        }
        if !cfg::can_redirect(editor, simple_loop.latch, simple_loop.header) {
            return Err("its back edge cannot be redirected".into());
        }
        let room = limits::GROWN_FUNCTION_SIZE.saturating_sub(editor.instruction_count());
        let size: usize = blocks.iter().map(|block| editor.instructions_in(*block).count()).sum();
        let most = self.threshold / clone::size(editor, &blocks).max(1);
        // The last iteration may leave at the header, and so costs little.
        let count = simple_loop.trip_count(editor, dominators, most + 1);
        let count = count.ok_or("it has no constant trip count that is small enough")?;
        if count.trips > room / size + 1 {
            let limit = limits::GROWN_FUNCTION_SIZE;
            return Err(format!("the function would pass the limit of {limit} instructions").into());
        }
        Ok(count)
    }
}

/// Gives the blocks of all iterations. The original ones are the first.
fn unroll(editor: &mut Editor, simple_loop: &SimpleLoop, count: &TripCount) -> Vec<BlockId> {
    let SimpleLoop { header, latch, .. } = *simple_loop;
    editor.remark(header, |say| {
        let times = if count.trips == 1 { "once".into() } else { format!("{} times", count.trips) };
        format!(
            "the test in {} runs {times}, so the loop is fully unrolled",
            say.block(count.exiting)
        )
    });
    let (context, back) = (editor.context(), editor.terminator(latch));
    editor.modify(back, |back| {
        back.attachments =
            context.filtered_attachments(back.attachments, |kind, _| kind != "llvm.loop");
    });
    let mut blocks = simple_loop.loops.blocks(simple_loop.id);
    for id in blocks.iter().flat_map(|block| editor.instructions_in(*block)).collect::<Vec<_>>() {
        debug::forget(editor, id, |editor, record| !simple_loop.contains(editor.block_of(record)));
    }
    let (region, originals) = (Region::new(editor, &blocks), blocks.clone());
    let carried: Vec<(InstId, Value)> = editor
        .phis(header)
        .filter_map(|phi| Some((phi, editor.incoming_from(phi, latch)?)))
        .collect();
    let mut trips = vec![Copies::default()];
    for number in 1..count.trips {
        let mut copies = Copies::default();
        copies.values.extend(
            carried.iter().map(|(phi, next)| (Value::from(*phi), trips[number - 1].value(*next))),
        );
        let previous = blocks[blocks.len() - 1];
        blocks.extend(region.copy(editor, previous, &format!(".{number}"), &mut copies, |_| true));
        for &block in &originals {
            clone::extend_phis(editor, block, &copies, |target| !simple_loop.contains(target));
        }
        trips.push(copies);
    }
    editor.remove_incoming(header, latch);
    for (number, copies) in trips.iter().enumerate() {
        let next = trips.get(number + 1);
        let target = if next.is_some() { copies.block(count.stay) } else { count.exit };
        cfg::narrow_terminator(editor, copies.block(count.exiting), Instruction::jump(target));
        if let Some(next) = next {
            editor.redirect(copies.block(latch), copies.block(header), next.block(header));
        }
    }
    blocks
}

fn tidy(editor: &mut Editor, context: &mut PassContext, blocks: &[BlockId]) {
    let graph = context.force::<Cfg>(editor);
    cfg::remove_unreachable(editor, &graph);
    editor.remark_on_function(|_| "each iteration's counters are constants, and fold".into());
    let left = blocks.iter().filter(|block| editor.contains(**block));
    simplify::all(
        editor,
        left.flat_map(|block| editor.instructions_in(*block)).collect::<Vec<_>>(),
    );
    for &block in blocks {
        if editor.contains(block) {
            cfg::merge_chain(editor, block);
        }
    }
}
