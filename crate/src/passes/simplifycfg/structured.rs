//! The rules for SPIR-V, where merge blocks and continue targets must be kept.

use super::blocks::{self, jump_target};
use super::{Headers, Rule, branches, remove_trivial_phis, speculation};
use crate::analysis::Cfg;
use crate::ir::{BlockId, Editor, Merge, Opcode};
use crate::passes::utils::cfg;
use crate::passes::utils::structured::{self, stubs};

const FAST_RULES: &[Rule] = &[remove_trivial_phis, merge_successor];
const OTHER_RULES: &[Rule] = &[bypass, drop_selection, dissolve_loop, make_selects];

/// Branches are folded first and apart, so that the other rules meet no dead code but stubs.
pub(in crate::passes) fn run(editor: &mut Editor, fast: bool) {
    let other_rules = if fast { &[] } else { OTHER_RULES };
    let rules = || FAST_RULES.iter().chain(other_rules);
    let headers = Headers::default();
    loop {
        let before = editor.revision();
        for block in Cfg::new(editor).reverse_postorder() {
            branches::fold_known(editor, *block, &headers);
        }
        let graph = Cfg::new(editor);
        cfg::remove_unreachable(editor, &graph);
        let mut pending: Vec<BlockId> = graph.reverse_postorder().iter().rev().copied().collect();
        while let Some(block) = pending.pop() {
            if !editor.contains(block) {
                continue;
            }
            let lone_source = <[BlockId; 1]>::try_from(editor.predecessors(block));
            if rules().any(|rule| rule(editor, block, &headers)) {
                pending.extend(lone_source.into_iter().flatten().filter(|source| {
                    editor.contains(*source) && editor.successors(*source).len() <= 2
                }));
                pending.push(block);
            }
        }
        if editor.revision() == before {
            return;
        }
    }
}

fn merge_successor(editor: &mut Editor, block: BlockId, headers: &Headers) -> bool {
    let is_free = |next: &BlockId| {
        editor.predecessors(*next).len() == 1 && structured::may_merge(editor, block, *next)
    };
    let Some(next) = jump_target(editor, block).filter(is_free) else { return false };
    let header = editor.header_of(next);
    blocks::merge_successor(editor, block, headers);
    if let Some(header) = header {
        let merge =
            editor[header].merge.clone().map(|old| Merge { continue_target: Some(block), ..old });
        editor.set_merge(header, merge);
    }
    true
}

/// Lets a conditional branch break, continue or end its selection directly.
fn bypass(editor: &mut Editor, block: BlockId, headers: &Headers) -> bool {
    let (Some(target), &[source]) = (jump_target(editor, block), editor.predecessors(block)) else {
        return false;
    };
    editor[block].merge.is_none()
        && editor.header_of(block).is_none()
        && editor.header_of(target).is_some()
        && editor[editor.terminator(source)].opcode == Opcode::Branch
        && keeps_targets_distinct(editor, source, target)
        && blocks::bypass(editor, block, headers)
}

/// SPIR-V 1.6 requires the two targets of a branch to differ. They may both become the merge block
/// of a selection, because the next round folds that branch.
fn keeps_targets_distinct(editor: &Editor, source: BlockId, target: BlockId) -> bool {
    let merge = editor[source].merge.as_ref();
    !editor.has_edge(source, target)
        || merge.is_some_and(|merge| merge.block == target && !merge.is_loop())
}

/// A branch that either leaves for good or goes straight to its merge block needs no merge.
fn drop_selection(editor: &mut Editor, header: BlockId, _: &Headers) -> bool {
    let Some(merge) = plain_selection(editor, header) else { return false };
    let leaves = |target: &BlockId| *target != merge && editor.header_of(*target).is_some();
    let [a, b] = editor.successors(header) else { return false };
    let is_exit = *a == merge && leaves(b) || *b == merge && leaves(a);
    if !is_exit || editor.predecessors(merge) != [header] {
        return false;
    }
    editor.remark(header, |say| {
        format!("{} only breaks or continues, which needs no selection", say.block(header))
    });
    editor.set_merge(header, None);
    true
}

/// A loop that never repeats, and is left only at its end, is straight code.
fn dissolve_loop(editor: &mut Editor, header: BlockId, _: &Headers) -> bool {
    let Some(Merge { block, continue_target: Some(stub), .. }) = editor[header].merge else {
        return false;
    };
    let is_straight = match *editor.predecessors(block) {
        [] => true,
        [last] => {
            jump_target(editor, last).is_some() && structured::ends_body(editor, header, last)
        }
        _ => false,
    };
    if !stubs::is_stub(editor, stub) || jump_target(editor, header).is_none() || !is_straight {
        return false;
    }
    editor.remark(header, |say| {
        format!("the loop at {} never repeats, and has no early break", say.block(header))
    });
    editor.set_merge(header, None);
    editor.remove_blocks(&[stub]);
    true
}

fn make_selects(editor: &mut Editor, header: BlockId, headers: &Headers) -> bool {
    let Some(merge) = plain_selection(editor, header) else { return false };
    let is_side = |side: &BlockId| {
        *side == merge
            || editor.header_of(*side).is_none()
                && editor[*side].merge.is_none()
                && jump_target(editor, *side) == Some(merge)
    };
    editor.successors(header).iter().all(is_side)
        && editor.predecessors(merge).len() == 2
        && speculation::make_selects(editor, header, headers)
}

/// The merge block of an `if` that does not ask to stay one.
fn plain_selection(editor: &Editor, header: BlockId) -> Option<BlockId> {
    let merge = editor[header].merge.as_ref().filter(|merge| !merge.is_loop())?;
    let is_kept = merge.control.iter().any(|term| term.spelling().contains("DontFlatten"));
    (editor[editor.terminator(header)].opcode == Opcode::Branch && !is_kept).then_some(merge.block)
}
