//! Leads many edges through one block, which carries on to each one's old target.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cfg;
use crate::ir::{BlockId, Editor, Instruction, Place, Type, Value};

/// Each edge must pass [`cfg::can_redirect`], and they must have two targets or more. Values may be
/// left not dominating their uses; [`super::ssa::restore_dominance`] repairs that.
pub(crate) fn route(
    editor: &mut Editor,
    edges: &[(BlockId, BlockId)],
    name: &str,
    previous: BlockId,
) -> BlockId {
    let context = editor.context();
    let targets: IndexSet<BlockId, FxBuildHasher> =
        edges.iter().map(|(_, target)| *target).collect();
    // A phi tells edges apart by their source, so a second edge from one block needs a block of its
    // own.
    let mut ways = IndexMap::<BlockId, BlockId, FxBuildHasher>::default();
    for &(mut source, target) in edges {
        if ways.contains_key(&source) {
            source = cfg::split_predecessors(
                editor,
                target,
                &[source],
                context.derived_name(editor[target].name, ".edge"),
            );
        }
        ways.insert(source, target);
    }
    let origin = editor.terminator(edges[0].0);
    let hub = editor.create_block(Some(previous), context.name(name), origin);
    let ty = if targets.len() == 2 { Type::I1 } else { Type::I32 };
    let number = |target: &BlockId| {
        context.integer(ty, targets.get_index_of(target).expect("it is a target") as u128)
    };
    let choice =
        Instruction::phi(ty, ways.iter().map(|(source, target)| (*source, number(target).into())));
    let choice = editor.insert(
        Place::End(hub),
        choice.named(context.name(&format!("{name}.target"))),
        origin,
    );
    for &target in &targets {
        for phi in editor.phi_list(target) {
            let values: FxHashMap<BlockId, Value> = editor[phi].incoming().collect();
            let poison = Value::from(context.poison(editor[phi].ty));
            let entries = ways.iter().map(|(source, destination)| {
                (*source, if *destination == target { values[source] } else { poison })
            });
            let carried = editor.insert(
                Place::End(hub),
                Instruction::phi(editor[phi].ty, entries).named(editor[phi].name),
                phi,
            );
            editor.add_incoming(phi, hub, carried.into());
        }
        editor.retain_incoming(target, |source| ways.get(&source) != Some(&target));
    }
    for (&source, &target) in &ways {
        editor.redirect(source, target, hub);
    }
    let dispatch = match ty {
        Type::I1 => Instruction::branch(choice.into(), targets[1], targets[0]),
        _ => Instruction::switch(
            choice.into(),
            targets[0],
            targets.iter().skip(1).map(|target| (number(target), *target)),
        ),
    };
    editor.insert(Place::End(hub), dispatch, origin);
    hub
}
