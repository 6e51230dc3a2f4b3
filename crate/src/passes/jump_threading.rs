//! Where a predecessor decides which successor a block takes, sends it straight to that successor
//! through a copy of the block. It threads no edge into or over a loop header, which would give the
//! loop a second entry.

use rustc_hash::FxHashSet;

use super::utils::clone::Duplicator;
use super::utils::pattern::Patterns;
use super::utils::{cfg, clone, implied, phis, simplify};
use crate::analysis::Cfg;
use crate::eval::fold;
use crate::ir::{BinaryOp, BlockId, Editor, Instruction, Opcode, Value};
use crate::manager::{FunctionPass, PassContext};

/// Threading one block may make the next one threadable.
const ROUNDS: usize = 8;
/// How many of a block's own instructions a condition is worked out through.
const DEPTH: u32 = 4;

pub(super) struct JumpThreading {
    /// The most instructions that are copied for one thread.
    pub threshold: usize,
}

impl FunctionPass for JumpThreading {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        let mut declined = FxHashSet::default();
        for _ in 0..ROUNDS {
            let graph = context.force::<Cfg>(editor);
            cfg::remove_unreachable(editor, &graph);
            let (before, headers) = (editor.revision(), cfg::cycle_headers(&graph));
            for &block in graph.reverse_postorder() {
                // A block that has been cut off may be in a cycle of its own, where nothing holds.
                if editor.contains(block) && !cfg::remove_if_orphan(editor, block) {
                    self.thread_through(editor, block, &headers, &mut declined);
                }
            }
            if editor.revision() == before {
                return;
            }
        }
        let graph = context.force::<Cfg>(editor);
        cfg::remove_unreachable(editor, &graph);
    }
}

impl JumpThreading {
    fn thread_through(
        &self,
        editor: &mut Editor,
        block: BlockId,
        headers: &FxHashSet<BlockId>,
        declined: &mut FxHashSet<BlockId>,
    ) {
        let id = editor.terminator(block);
        let terminator = editor.shared(id);
        if !matches!(terminator.opcode, Opcode::Branch | Opcode::Switch) || block == editor.entry()
        {
            return;
        }
        let condition = terminator.operands[0];
        let mut threads =
            indexmap::IndexMap::<BlockId, Vec<BlockId>, rustc_hash::FxBuildHasher>::default();
        for &source in editor.predecessors(block) {
            let known = Edge { editor, source, block }.constant(condition, DEPTH);
            if let Some(target) = known.and_then(|known| cfg::target_of(editor, id, known)) {
                threads.entry(target).or_default().push(source);
            }
        }
        let (mut duplicator, mut made, mut only_target) = (None, Vec::new(), None);
        for (target, sources) in threads {
            if sources.len() == editor.predecessors(block).len() {
                only_target = Some(target);
                break;
            }
            let obstacle = if headers.contains(&block) || headers.contains(&target) {
                Some("it would cross a loop header")
            } else if !sources.iter().all(|source| cfg::can_redirect(editor, *source, block)) {
                Some("an unwind edge or an indirect branch cannot be redirected")
            } else if clone::size(editor, &[block]) > self.threshold + 2 {
                Some("the block is too large to copy")
            } else {
                clone::obstacle(editor, &[block])
            };
            match obstacle {
                None => {
                    let duplicator =
                        duplicator.get_or_insert_with(|| Duplicator::new(editor, block, true));
                    let copy = thread(editor, duplicator, block, &sources, target);
                    made.push((copy, editor.reason()));
                }
                Some(obstacle) if declined.insert(block) => editor.decline(id, |say| {
                    format!("the successor of {} is known, but {obstacle}", say.block(sources[0]))
                }),
                Some(_) => {}
            }
        }
        if let Some(duplicator) = duplicator {
            duplicator.repair(editor);
            tidy(editor, block, &made);
        }
        if let Some(target) = only_target {
            editor.remark(id, |say| {
                format!(
                    "every predecessor of {} goes on to {}",
                    say.block(block),
                    say.block(target)
                )
            });
            cfg::narrow_terminator(editor, block, Instruction::jump(target));
        }
    }
}

fn thread(
    editor: &mut Editor,
    duplicator: &mut Duplicator,
    block: BlockId,
    sources: &[BlockId],
    target: BlockId,
) -> BlockId {
    editor.remark(editor.terminator(block), |say| {
        format!(
            "coming from {}, {} always goes on to {}",
            say.block(sources[0]),
            say.block(block),
            say.block(target)
        )
    });
    let previous = editor.previous_block(block).expect("the entry has no predecessors");
    duplicator.copy_for(editor, sources, (previous, ".thread"), Some(target))
}

/// Simplifies the copies of `block`, each under the remark that made it.
fn tidy(editor: &mut Editor, block: BlockId, copies: &[(BlockId, Option<u32>)]) {
    for &(copy, reason) in copies {
        editor.resume_reason(reason);
        simplify::all(editor, editor.instructions_in(copy).collect::<Vec<_>>());
    }
    phis::remove_trivial(editor, editor.phi_list(block));
    for &(copy, reason) in copies {
        if let &[source] = editor.predecessors(copy)
            && editor[editor.terminator(source)].opcode == Opcode::Jump
        {
            editor.resume_reason(reason);
            editor.merge_into_predecessor(copy, source);
        }
    }
}

/// What is known in `block` when control has come from `source`.
struct Edge<'a, 'm> {
    editor: &'a Editor<'m>,
    source: BlockId,
    block: BlockId,
}

impl Edge<'_, '_> {
    /// The constant that a value of the block, or from above it, has.
    fn constant(&self, value: Value, depth: u32) -> Option<Value> {
        let editor = self.editor;
        let Some(definition) = self.local(value).filter(|definition| !definition.is_phi()) else {
            return self.constant_on_entry(self.on_entry(value)?);
        };
        if depth == 0 {
            return None;
        }
        // What else we know of a value holds unless it is poison, and then its freeze can be
        // anything.
        if definition.opcode == Opcode::Freeze {
            let operand = self.on_entry(definition.operands[0])?.as_constant()?;
            return fold::is_well_defined(editor.context(), operand).then_some(operand.into());
        }
        if let Some((operation, sides)) = editor.logical(value) {
            let [a, b] = sides.map(|side| self.constant(side, depth - 1));
            let decisive = Some(editor.context().boolean(operation == BinaryOp::Or).into());
            return if a == decisive || b == decisive {
                decisive
            } else {
                if a == b { a } else { None }
            };
        }
        if !matches!(
            definition.opcode,
            Opcode::Binary(_)
                | Opcode::Cast(_)
                | Opcode::ICmp(_)
                | Opcode::FCmp(_)
                | Opcode::Select
        ) {
            return None;
        }
        let mut translated = definition.clone();
        for operand in &mut translated.operands {
            *operand = self.constant(*operand, depth - 1).or_else(|| self.on_entry(*operand))?;
        }
        match (simplify::result(editor, &translated), translated.opcode, &translated.operands[..]) {
            (Some(result), ..) if result.as_constant().is_some() => Some(result),
            (_, Opcode::ICmp(predicate), &[a, b]) if definition.ty == crate::ir::Type::I1 => {
                self.implied(|fact| implied::by_fact(editor, fact, (predicate, a, b)))
            }
            _ => None,
        }
    }

    /// The value that stands for `value` at the end of the source, if one does.
    fn on_entry(&self, value: Value) -> Option<Value> {
        match self.local(value) {
            Some(definition) if definition.is_phi() => {
                self.editor.incoming_from(value.as_instruction()?, self.source)
            }
            Some(_) => None,
            None => Some(value),
        }
    }

    fn constant_on_entry(&self, value: Value) -> Option<Value> {
        let (editor, ty) = (self.editor, self.editor.ty(value));
        if value.as_constant().is_some() {
            return Some(value);
        }
        if ty != crate::ir::Type::I1 {
            let facts = implied::facts_on_edge(editor, self.source, self.block);
            let (_, bits) = facts.into_iter().find(|(subject, _)| *subject == value)?;
            return Some(editor.constant(ty, bits));
        }
        let comparison = editor.comparison(value);
        self.implied(|fact| match fact {
            (subject, bits) if subject == value => Some(bits == 1),
            _ => implied::by_fact(editor, fact, comparison?),
        })
    }

    fn implied(&self, asked: impl Fn(implied::Fact) -> Option<bool>) -> Option<Value> {
        let holds = implied::on_edge(self.editor, self.source, self.block, asked)?;
        Some(self.editor.context().boolean(holds).into())
    }

    fn local(&self, value: Value) -> Option<&Instruction> {
        let id = value.as_instruction().filter(|id| self.editor.block_of(*id) == self.block)?;
        Some(&self.editor[id])
    }
}
