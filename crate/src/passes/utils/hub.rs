//! Leads many edges through one block, which carries on to each one's old target.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{cfg, ssa};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{BlockId, Editor, InstId, Instruction, Place, Type, Value};
use crate::limits;

/// The target of each source.
type Ways = IndexMap<BlockId, BlockId, FxBuildHasher>;

/// Runs `add_hubs`, and then repairs the values that no longer dominate their uses. All is undone
/// if the phis would pass a limit, which `add_hubs` is given so that it can stop early.
pub(crate) fn within_limit(editor: &mut Editor, add_hubs: fn(&mut Editor, usize)) {
    let room = 8 * editor.instruction_count() + limits::ADDED_PHI_ENTRIES;
    let (start, limit) = (editor.revision(), editor.added_phi_entries() + room);
    let fits = editor.attempt(&mut |editor| {
        add_hubs(editor, limit);
        if editor.added_phi_entries() > limit {
            return false;
        }
        if editor.revision() == start {
            return true;
        }
        editor.remark_on_function(|_| "values that no longer dominate their uses get phis".into());
        let dominators = Dominators::new(Cfg::new(editor).into());
        ssa::restore_dominance_until(editor, &dominators, limit)
    });
    if !fits {
        editor.decline(editor.entry(), |_| {
            format!(
                "the function stays as it is: its new phis would pass the limit of {room} entries"
            )
        });
    }
}

/// Each edge must pass [`cfg::can_redirect`], and they must have two targets or more. Values may be
/// left not dominating their uses.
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
    let mut ways = Ways::default();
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
    carry_values(editor, &ways, hub);
    for (&source, &target) in &ways {
        editor.remove_incoming(target, source);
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

/// Takes what the phis of the targets get along `ways` through phis in the hub. Only one target is
/// taken at a time, so all share these: the first of a type with the first, and so on.
fn carry_values(editor: &mut Editor, ways: &Ways, hub: BlockId) {
    let mut carriers = FxHashMap::<Type, Vec<InstId>>::default();
    for (index, (&source, &target)) in ways.iter().enumerate() {
        let mut counts = FxHashMap::<Type, usize>::default();
        for phi in editor.phi_list(target) {
            let ty = editor[phi].ty;
            let (count, carriers) =
                (counts.entry(ty).or_default(), carriers.entry(ty).or_default());
            if *count == carriers.len() {
                let poison = Value::from(editor.context().poison(ty));
                let carrier = Instruction::phi(ty, ways.keys().map(|source| (*source, poison)));
                carriers.push(editor.insert(Place::End(hub), carrier.named(editor[phi].name), phi));
            }
            let carrier = carriers[*count];
            *count += 1;
            if editor.incoming_from(phi, hub).is_none() {
                editor.add_incoming(phi, hub, carrier.into());
            }
            let value = editor.incoming_from(phi, source);
            editor.set_operand(
                carrier,
                index,
                value.expect("a phi has an entry for each predecessor"),
            );
        }
    }
}
