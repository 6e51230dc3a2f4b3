//! How often a loop runs.

use rustc_hash::FxHashMap;

use super::cfg;
use super::pattern::Patterns;
use crate::analysis::{Dominators, Loop, Loops};
use crate::eval::fold;
use crate::ir::{
    BinaryOp, BlockId, Constant, Editor, FieldValue, Flags, InstId, IntPredicate, MetadataKind,
    Opcode, Value,
};
use crate::limits;

/// How many instructions deep a loop's test is worked out.
const DEPTH: u32 = 12;

/// A loop in the form that `loop-simplify` gives.
pub(crate) struct SimpleLoop<'a> {
    pub loops: &'a Loops,
    pub id: Loop,
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
}

/// A block that runs on every iteration, and leaves the loop on trip number `trips`, counted from
/// one.
pub(crate) struct TripCount {
    pub exiting: BlockId,
    pub exit: BlockId,
    pub stay: BlockId,
    pub trips: usize,
}

/// Whether the loop holds too deep a nest to be worked on. A remark then says so.
pub(crate) fn declines_depth(editor: &mut Editor, loops: &Loops, id: Loop) -> bool {
    let header = loops.header(id);
    if loops.height(id) == limits::LOOP_LEVELS + 1 {
        editor.decline(header, |say| {
            format!(
                "the loop at {} and those around it are past the limit of {} levels of loops",
                say.block(header),
                limits::LOOP_LEVELS
            )
        });
    }
    loops.is_too_deep(id)
}

impl<'a> SimpleLoop<'a> {
    /// `None`, with a remark, if `loop-simplify` could not bring the loop into form.
    pub(crate) fn new(editor: &mut Editor, loops: &'a Loops, id: Loop) -> Option<SimpleLoop<'a>> {
        if declines_depth(editor, loops, id) {
            return None;
        }
        let header = loops.header(id);
        let (latches, entering): (Vec<BlockId>, Vec<BlockId>) =
            editor.predecessors(header).iter().partition(|source| loops.contains(id, **source));
        if let (&[latch], &[preheader]) = (&latches[..], &entering[..])
            && editor[editor.terminator(preheader)].opcode == Opcode::Jump
        {
            return Some(SimpleLoop { loops, id, preheader, header, latch });
        }
        editor.decline(header, |say| {
            format!("the loop at {} has no preheader or no single latch", say.block(header))
        });
        None
    }

    pub(crate) fn contains(&self, block: BlockId) -> bool {
        self.loops.contains(self.id, block)
    }

    /// Whether the value is computed outside the loop.
    pub(crate) fn is_invariant(&self, editor: &Editor, value: Value) -> bool {
        value.as_instruction().is_none_or(|id| !self.contains(editor.block_of(id)))
    }

    pub(crate) fn decline(&self, editor: &mut Editor, verb: &str, obstacle: &str) {
        editor.decline(self.header, |say| {
            format!("the loop at {} is not {verb}: {obstacle}", say.block(self.header))
        });
    }

    /// Whether the loop's metadata has a hint such as `llvm.loop.mustprogress`.
    pub(crate) fn has_hint(&self, editor: &Editor, hint: &str) -> bool {
        let context = editor.context();
        let hints =
            context.attachment(editor[editor.terminator(self.latch)].attachments, "llvm.loop");
        let is_named = |node| {
            let first = context.node(node).and_then(|node| node.fields.first());
            matches!(first.map(|field| &field.value), Some(FieldValue::Reference(name))
                if matches!(context.metadata_kind(*name), Some(MetadataKind::String(text))
                    if context.text(*text).trim_matches('"') == hint))
        };
        hints
            .and_then(|hints| context.node(hints))
            .is_some_and(|node| node.references().any(is_named))
    }

    /// Finds a constant trip count of at most `most` by running the loop's counters.
    pub(crate) fn trip_count(
        &self,
        editor: &Editor,
        dominators: &Dominators,
        most: usize,
    ) -> Option<TripCount> {
        let mut tests: Vec<_> = self.tests(editor, dominators).collect();
        let on_edge = |phi: InstId, source| Some((phi, editor.incoming_from(phi, source)?));
        let starts = editor.phis(self.header).filter_map(|phi| on_edge(phi, self.preheader));
        let mut known: Known = starts.map(|(phi, start)| (phi, start.as_constant())).collect();
        for trips in 1..=most {
            let mut leaving = None;
            tests.retain(|&(exiting, stay, exit)| {
                let branch = &editor[editor.terminator(exiting)];
                let condition = self.evaluate(editor, &mut known, branch.operands[0], DEPTH);
                let target =
                    condition.and_then(|constant| cfg::target_for(branch, editor, constant.into()));
                if target == Some(exit) {
                    leaving.get_or_insert(TripCount { exiting, exit, stay, trips });
                }
                target.is_some()
            });
            if leaving.is_some() || tests.is_empty() {
                return leaving;
            }
            let steps = editor.phis(self.header).filter_map(|phi| on_edge(phi, self.latch));
            known = steps
                .map(|(phi, next)| (phi, self.evaluate(editor, &mut known, next, DEPTH)))
                .collect();
        }
        None
    }

    /// Whether a counter is sure to reach its bound, or else to overflow, which would be undefined.
    pub(crate) fn counts_to_a_bound(&self, editor: &Editor, dominators: &Dominators) -> bool {
        use IntPredicate::*;
        let ends = |stays_while: IntPredicate, counter: Value, bound: Value| {
            let (step, flags) = self.step_of(editor, counter)?;
            if !self.is_invariant(editor, bound) {
                return None;
            }
            let by_one = match stays_while {
                Ne => step % 2 != 0,
                Slt | Ult => step == 1,
                Sgt | Ugt => step == -1,
                _ => false,
            };
            Some(by_one || step != 0 && flags.intersects(Flags::NSW | Flags::NUW))
        };
        self.tests(editor, dominators).any(|(exiting, stay, _)| {
            let branch = &editor[editor.terminator(exiting)];
            editor.comparison(branch.operands[0]).is_some_and(|(predicate, a, b)| {
                let predicate =
                    if branch.blocks[0] == stay { predicate } else { predicate.inverse() };
                ends(predicate, a, b).or_else(|| ends(predicate.swapped(), b, a)) == Some(true)
            })
        })
    }

    /// What each iteration adds to a header phi, given the phi or its next value.
    fn step_of(&self, editor: &Editor, counter: Value) -> Option<(i128, Flags)> {
        let phi = editor.with_integer(counter, BinaryOp::Add).map_or(counter, |(phi, _)| phi);
        let id = phi
            .as_instruction()
            .filter(|id| editor[*id].is_phi() && editor.block_of(*id) == self.header)?;
        let next = editor
            .incoming_from(id, self.latch)
            .filter(|next| counter == phi || counter == *next)?;
        let (base, step) = editor.with_integer(next, BinaryOp::Add)?;
        (base == phi).then_some((editor.width(phi)?.signed(step), editor.flags(next)))
    }

    /// The branches that run once on every iteration and can leave: their block, the successor in
    /// the loop and the exit.
    fn tests(
        &self,
        editor: &Editor,
        dominators: &Dominators,
    ) -> impl Iterator<Item = (BlockId, BlockId, BlockId)> {
        let above = std::iter::successors(Some(self.latch), |block| dominators.parent(*block));
        let mut blocks: Vec<BlockId> = above.take_while(|block| self.contains(*block)).collect();
        blocks.retain(|block| self.loops.innermost(*block) == Some(self.id));
        blocks.into_iter().rev().filter_map(move |block| {
            let branch = &editor[editor.terminator(block)];
            let (Opcode::Branch, &[a, b]) = (branch.opcode, &branch.blocks[..]) else {
                return None;
            };
            let (stay, exit) = if self.contains(a) { (a, b) } else { (b, a) };
            (!self.contains(exit)).then_some((block, stay, exit))
        })
    }

    fn evaluate(
        &self,
        editor: &Editor,
        known: &mut Known,
        value: Value,
        depth: u32,
    ) -> Option<Constant> {
        let Some(id) = value.as_instruction() else { return value.as_constant() };
        if let Some(result) = known.get(&id) {
            return *result;
        }
        if depth == 0 || editor[id].is_phi() {
            return None;
        }
        let operands = editor[id]
            .operands
            .iter()
            .map(|operand| self.evaluate(editor, known, *operand, depth - 1));
        let operands: Option<Vec<Constant>> = operands.collect();
        let result =
            operands.and_then(|all| fold::with_operands(editor.module(), &editor[id], &all));
        known.insert(id, result);
        result
    }
}

/// The values of one iteration, as far as they have been asked for.
type Known = FxHashMap<InstId, Option<Constant>>;
