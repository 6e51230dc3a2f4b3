//! Aggressive dead code elimination (Cytron et al., section 7.1): assumes that everything is dead,
//! and keeps only what an effect needs, as data or as a branch that decides whether it runs.
//!
//! Unlike `dce` it deletes cycles of phis and whole branches. Loops stay, since they may never end.

use slotmap::SecondaryMap;

use super::utils::cfg;
use super::utils::structured::{self, folding};
use crate::analysis::{Cfg, PostDominators};
use crate::ir::{BlockId, Editor, InstId, Opcode};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let graph = context.force::<Cfg>(editor);
    cfg::remove_unreachable(editor, &graph);
    let (graph, below) = (context.force::<Cfg>(editor), context.get::<PostDominators>(editor));
    let needed = mark(editor, &graph, &below);
    let is_dead = |id: &InstId| {
        !needed.contains_key(*id) && !editor[*id].is_debug() && editor[*id].opcode != Opcode::Jump
    };
    let (branches, values): (Vec<_>, Vec<_>) =
        editor.instructions().filter(is_dead).partition(|id| editor[*id].is_terminator());
    for id in values.into_iter().rev() {
        editor.remark(id, |say| format!("no effect depends on {}", say.value(id)));
        editor.remove(id);
    }
    for &id in &branches {
        let block = editor.block_of(id);
        let target = any_successor(editor, &below, block);
        let Some(fold) = folding::plan(editor, block, target) else { continue };
        editor
            .remark(id, |say| format!("no effect depends on which way {} goes", say.block(block)));
        fold.apply(editor, block, target);
    }
    if !branches.is_empty() {
        let graph = context.force::<Cfg>(editor);
        cfg::remove_unreachable(editor, &graph);
    }
}

/// All that lies between a dead branch and its post-dominator is dead, so any successor will do.
fn any_successor(editor: &Editor, below: &PostDominators, block: BlockId) -> BlockId {
    let targets = editor.successors(block);
    below.parent(block).filter(|join| targets.contains(join)).unwrap_or(targets[0])
}

/// In structured control flow, only a whole selection can go.
fn shapes_structure(editor: &Editor, below: &PostDominators, block: BlockId) -> bool {
    editor[editor.terminator(block)].opcode != Opcode::Jump
        && structured::applies(editor)
        && (editor[block].merge.as_ref().is_none_or(|merge| merge.is_loop())
            || folding::plan(editor, block, any_successor(editor, below, block)).is_none())
}

fn mark(editor: &Editor, graph: &Cfg, below: &PostDominators) -> SecondaryMap<InstId, ()> {
    let is_root = |id: &InstId| match editor[*id].opcode {
        Opcode::Jump | Opcode::Branch | Opcode::Switch => {
            let block = editor.block_of(*id);
            editor[block].address.is_some()
                || shapes_structure(editor, below, block)
                || graph.successors(block).any(|target| graph.rank(target) <= graph.rank(block))
        }
        _ => !editor.effects(*id).is_removable(),
    };
    let mut pending: Vec<InstId> = editor.instructions().filter(is_root).collect();
    // A block's entry is taken out once the branches that decide on it are marked.
    let (mut needed, mut deciders) = (editor.instruction_table(), below.control_dependences());
    while let Some(id) = pending.pop() {
        if needed.insert(id, ()).is_some() {
            continue;
        }
        let instruction = &editor[id];
        pending.extend(instruction.operands.iter().filter_map(|operand| operand.as_instruction()));
        let sources: &[BlockId] = if instruction.is_phi() { &instruction.blocks } else { &[] };
        for block in sources.iter().copied().chain([editor.block_of(id)]) {
            let deciding = deciders.remove(block).into_iter().flatten();
            pending.extend(deciding.map(|decider| editor.terminator(decider)));
        }
    }
    needed
}
