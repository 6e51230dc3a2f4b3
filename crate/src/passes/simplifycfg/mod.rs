//! Tidies control flow: deletes unreachable blocks, folds branches whose target is known, merges
//! and bypasses blocks that only jump, turns small diamonds into selects, and simplifies switches.
//!
//! Each rule looks at one block and its neighbours, and they run until none applies.

mod blocks;
mod branches;
mod speculation;
pub(super) mod structured;
mod switches;
mod unreachable;

use rustc_hash::FxHashSet;

use super::utils::{cfg, phis};
use crate::analysis::Cfg;
use crate::ir::{BlockId, Editor, Opcode};
use crate::manager::{FunctionPass, PassContext};

pub(super) struct SimplifyCfg {
    /// Only deletes, folds and merges: it makes no selects and no switches.
    pub fast: bool,
}

/// True if it changed something. The block may then be gone.
type Rule = fn(&mut Editor, BlockId, &Headers) -> bool;

/// The targets of back edges.
type Headers = FxHashSet<BlockId>;

/// The rules for a block with this terminator, in the order that they are tried.
fn rules(terminator: Opcode, fast: bool) -> &'static [Rule] {
    match terminator {
        Opcode::Jump => &[blocks::merge_successor, blocks::bypass_narrow],
        Opcode::Switch if fast => &[branches::fold_known, switches::drop_default_cases],
        _ if fast => &[branches::fold_known],
        Opcode::Branch => &[
            branches::fold_known,
            branches::fold_implied,
            switches::absorb_comparison,
            switches::from_tests,
            speculation::make_selects,
            speculation::join_conditions,
        ],
        Opcode::Switch => &[
            branches::fold_known,
            switches::drop_default_cases,
            switches::to_branch,
            switches::absorb_comparison,
            switches::share_empty_cases,
        ],
        Opcode::IndirectBr => &[branches::fold_known],
        Opcode::Invoke => &[branches::call_instead_of_invoke],
        Opcode::Unreachable => &[unreachable::avoid],
        _ => &[],
    }
}

impl FunctionPass for SimplifyCfg {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        if editor.module().is_structured(editor) {
            return structured::run(editor, self.fast);
        }
        loop {
            let graph = context.force::<Cfg>(editor);
            let mut changed = cfg::remove_unreachable(editor, &graph);
            let headers = cfg::cycle_headers(&graph);
            if !self.fast {
                // Not a rule, since a block that grows by merging would be searched again and again.
                for &block in graph.reverse_postorder() {
                    changed |= unreachable::cut_after_call(editor, block);
                }
            }
            let mut pending: Vec<BlockId> =
                graph.reverse_postorder().iter().rev().copied().collect();
            while let Some(block) = pending.pop() {
                if !editor.contains(block) || cfg::remove_if_orphan(editor, block) {
                    continue;
                }
                let lone_source = Some(editor.predecessors(block))
                    .filter(|sources| sources.len() == 1)
                    .map(|sources| sources[0]);
                let rules = rules(editor[editor.terminator(block)].opcode, self.fast);
                if remove_trivial_phis(editor, block, &headers)
                    || rules.iter().any(|rule| rule(editor, block, &headers))
                {
                    changed = true;
                    // A block that has become simpler may complete a pattern that starts just above
                    // it.
                    pending.extend(lone_source.filter(|source| {
                        editor.contains(*source) && editor.successors(*source).len() <= 2
                    }));
                    pending.push(block);
                }
            }
            for &block in graph.reverse_postorder().iter().rev() {
                if editor.contains(block) && editor.predecessors(block).len() > blocks::NARROW_JOIN
                {
                    changed |= blocks::bypass(editor, block, &headers);
                }
            }
            if !changed {
                return;
            }
        }
    }
}

fn remove_trivial_phis(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let Some(phi) = editor.phis(block).find(|phi| phis::only_value(editor, *phi).is_some()) else {
        return false;
    };
    editor.remark(phi, |say| format!("{} can have only one value", say.value(phi)));
    phis::remove_trivial(editor, editor.phi_list(block))
}
