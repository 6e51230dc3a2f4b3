//! Loop-invariant code motion: moves what gives the same result on every iteration to before the
//! loop, and what only the code after the loop uses to after it. Memory that the loop loads and
//! stores at one fixed address is kept in a value meanwhile.

mod promotion;
mod sinking;

use rustc_hash::FxHashSet;

use super::utils::induction::SimpleLoop;
use super::utils::{memory, motion, numbering};
use crate::analysis::{AliasAnalysis, Dominators, Location, Loops};
use crate::ir::{BlockId, Editor, Effects, InstId, MemoryAccess, Opcode, Place};
use crate::manager::PassContext;

/// With more instructions that touch memory in a loop, no load or store is moved out of it.
const MAX_ACCESSES: usize = 400;

struct Motion<'a> {
    simple_loop: SimpleLoop<'a>,
    blocks: Vec<BlockId>,
    aliases: &'a AliasAnalysis,
    /// The instructions that read or write memory, unless there are too many.
    accesses: Option<Vec<InstId>>,
    /// What is sure to run, before any effect could end the program, once the loop is entered.
    certain: FxHashSet<InstId>,
}

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (loops, dominators) = (context.get::<Loops>(editor), context.get::<Dominators>(editor));
    let aliases = context.get::<AliasAnalysis>(editor);
    for id in loops.outermost_first().rev() {
        let Some(simple_loop) = SimpleLoop::new(editor, &loops, id) else { continue };
        let blocks = loops.blocks(id);
        let all = blocks.iter().flat_map(|block| editor.instructions_in(*block));
        let accesses =
            all.filter(|id| editor.effects(*id).intersects(Effects::READS | Effects::WRITES));
        let accesses = Some(accesses.take(MAX_ACCESSES + 1).collect::<Vec<_>>());
        let certain = certain(editor, &simple_loop, &blocks, &dominators);
        let accesses = accesses.filter(|all| all.len() <= MAX_ACCESSES);
        let mut motion = Motion { simple_loop, blocks, aliases: &aliases, accesses, certain };
        motion.hoist(editor);
        if editor.is_coroutine {
            editor.decline(motion.simple_loop.header, |_| {
                "nothing moves to the exits of a coroutine's loop, where its frame may be gone"
                    .into()
            });
            continue;
        }
        promotion::promote(editor, &motion);
        if editor.module().dialect().allows_sinking() {
            sinking::sink(editor, &motion);
        }
    }
}

/// Goes through the blocks in order for as long as nothing can leave, loop or stop.
fn certain(
    editor: &Editor,
    simple_loop: &SimpleLoop,
    blocks: &[BlockId],
    dominators: &Dominators,
) -> FxHashSet<InstId> {
    let (graph, mut found) = (dominators.cfg(), FxHashSet::default());
    for &block in blocks {
        let is_on_every_path = dominators.dominates(block, simple_loop.latch);
        for id in editor.instructions_in(block) {
            if is_on_every_path {
                found.insert(id);
            }
            if !editor.effects(id).always_continues() {
                return found;
            }
        }
        let goes_on =
            |target| simple_loop.contains(target) && graph.rank(target) > graph.rank(block);
        if !graph.successors(block).all(goes_on) {
            break;
        }
    }
    found
}

impl Motion<'_> {
    fn hoist(&mut self, editor: &mut Editor) {
        let (place, header) =
            (Place::BeforeTerminator(self.simple_loop.preheader), self.simple_loop.header);
        // What could be hoisted from inner loops is already in their preheaders.
        let direct = self
            .blocks
            .iter()
            .filter(|block| self.simple_loop.loops.innermost(**block) == Some(self.simple_loop.id));
        for id in direct.flat_map(|block| editor.instructions_in(*block)).collect::<Vec<_>>() {
            let is_invariant = editor[id]
                .operands
                .iter()
                .all(|operand| self.simple_loop.is_invariant(editor, *operand));
            if !is_invariant || numbering::dependence(editor, id).is_none() {
                continue;
            }
            if let Some(obstacle) = self.obstacle(editor, id) {
                editor
                    .decline(id, |say| format!("{} stays in the loop: {obstacle}", say.value(id)));
                continue;
            }
            editor.remark(id, |say| {
                format!("{} is invariant in the loop at {}", say.value(id), say.block(header))
            });
            if self.certain.contains(&id) {
                editor.move_to(id, place);
            } else {
                motion::speculate(editor, id, place);
            }
        }
    }

    fn obstacle(&self, editor: &Editor, id: InstId) -> Option<&'static str> {
        let (module, instruction, effects) = (editor.module(), &editor[id], editor.effects(id));
        if !effects.always_continues() {
            return Some("it may not return");
        }
        if effects.contains(Effects::READS) {
            let Some(accesses) = &self.accesses else {
                return Some("the loop touches memory in too many places to compare them");
            };
            let location = Location::of_access(module, editor, instruction);
            let writes = |other: &InstId| {
                editor.effects(*other).contains(Effects::WRITES)
                    && location.as_ref().is_none_or(|location| {
                        self.aliases
                            .access(module, editor, &editor[*other], location)
                            .contains(MemoryAccess::WRITE)
                    })
            };
            if accesses.iter().any(writes) {
                return Some("the loop may write what it reads");
            }
        }
        let is_safe = self.certain.contains(&id)
            || motion::can_speculate(editor, id)
            || instruction.opcode == Opcode::Load
                && memory::is_always_readable(editor, instruction);
        (!is_safe).then_some("it may trap, and the loop may not reach it")
    }
}
