//! Makes returns into breaks, and makes each break leave one loop or switch at a time.

use rustc_hash::FxHashMap;

use super::super::{cfg, handles, hub, ssa};
use super::stubs;
use crate::analysis::{Cfg, ConstructKind, Constructs, Dominators};
use crate::ir::{
    BlockId, Editor, Flags, InstId, Instruction, IntPredicate, Merge, Opcode, Place, Type,
};
use crate::sorting::Order;

type Edge = (BlockId, BlockId);

/// Whether the function has several returns, or one inside a construct.
pub(crate) fn has_early_return(editor: &Editor) -> bool {
    let mut returns = editor.returns();
    let is_nested = |ret| Constructs::new(editor).around(editor.block_of(ret)).is_some();
    returns.next().is_some_and(|first| returns.next().is_some() || is_nested(first))
}

/// Leaves one return, outside every construct. There must be no unreachable code but stubs.
pub(crate) fn unify_returns(editor: &mut Editor) {
    let (context, body, ty) = (editor.context(), editor.entry(), editor.result_type());
    let returns: Vec<InstId> = editor.returns().collect();
    editor.remark(returns[0], |_| {
        "the body becomes a loop of one iteration, and each return a break out of it".into()
    });
    let entry = editor.create_block(None, context.name("entry"), body);
    let header = editor.create_block(Some(entry), context.name("once"), body);
    for id in
        editor.instructions_in(body).filter(|id| belongs_in_entry(&editor[*id])).collect::<Vec<_>>()
    {
        editor.move_to(id, Place::End(entry));
    }
    editor.insert(Place::End(entry), Instruction::jump(header), body);
    editor.insert(Place::End(header), Instruction::jump(body), body);
    let stub = stubs::new_continue(editor, header, editor.last_block().expect("there is a body"));
    let slot = (ty != Type::VOID && !editor.module().allows_phi(ty) && !context.is_pointer(ty))
        .then(|| handles::new_slot(editor, ty, returns[0]));
    if let Some(slot) = slot {
        for &ret in returns.iter() {
            let store = Instruction::store(editor[ret].operands[0], slot.into(), None);
            editor.insert(Place::Before(ret), store, ret);
        }
    }
    cfg::merge_returns(editor, &returns, "break");
    let exit = editor.last_block().expect("it was just made");
    let ret = editor.terminator(exit);
    if let Some(slot) = slot {
        let phi = editor.first(exit).expect("it has the result");
        editor.rewrite(phi, Instruction::load(ty, slot.into(), None));
    }
    editor.split_block(ret, context.name("return"));
    editor.set_merge(header, Some(Merge::new(exit, Some(stub))));
    leave_one_at_a_time(editor);
}

fn belongs_in_entry(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::Alloca
        || instruction.flags.contains(Flags::INITIALIZER)
        || ["OpVariable", "OpUntypedVariableKHR", "DebugFunctionDefinition"]
            .iter()
            .any(|name| instruction.is_operation(name))
}

/// A `continue` from inside a switch counts as leaving it.
pub(crate) fn leave_one_at_a_time(editor: &mut Editor) {
    let constructs = Constructs::new(editor);
    // The header of the nearest loop or switch around each block's terminator.
    let mut regions = FxHashMap::<BlockId, BlockId>::default();
    let mut exits = FxHashMap::<BlockId, Vec<Edge>>::default();
    for &block in constructs.order() {
        let region = constructs.inside(block).and_then(|construct| match construct.kind {
            ConstructKind::Selection => {
                regions.get(&constructs.around(construct.header)?.header).copied()
            }
            _ => Some(construct.header),
        });
        let Some(region) = region else { continue };
        regions.insert(block, region);
        let ways = editor
            .distinct_successors(block)
            .into_iter()
            .filter(|target| leaves(editor, region, *target));
        exits.entry(region).or_default().extend(ways.map(|target| (block, target)));
    }
    let before = editor.revision();
    for &header in constructs.order().iter().rev() {
        let edges = exits.remove(&header).unwrap_or_default();
        let onward = gather(editor, header, edges);
        if let Some(&outer) =
            constructs.around(header).and_then(|around| regions.get(&around.header))
        {
            exits
                .entry(outer)
                .or_default()
                .extend(onward.into_iter().filter(|(_, target)| leaves(editor, outer, *target)));
        }
    }
    if editor.revision() != before {
        cfg::remove_unreachable(editor, &Cfg::new(editor));
        editor.remark_on_function(|_| "values that no longer dominate their uses get phis".into());
        let dominators = Dominators::new(Cfg::new(editor).into());
        handles::restore_dominance(editor, &dominators);
        ssa::restore_dominance(editor, &dominators);
    }
}

/// Whether a branch to `target` from directly within the loop or switch at `region` leaves that.
fn leaves(editor: &Editor, region: BlockId, target: BlockId) -> bool {
    let Some((header, merge)) =
        editor.header_of(target).and_then(|header| Some((header, editor[header].merge.as_ref()?)))
    else {
        return false;
    };
    match header == region {
        // A back edge, to a header that is also a merge block.
        _ if target == region => false,
        true => merge.block == target,
        false => merge.is_loop() || editor[editor.terminator(header)].opcode == Opcode::Switch,
    }
}

/// Leads all exits of a region through a new merge block, if any goes further. Gives the edges
/// onward.
fn gather(editor: &mut Editor, header: BlockId, mut edges: Vec<Edge>) -> Vec<Edge> {
    let Some(merge) = editor[header].merge.clone() else { return Vec::new() };
    let Some(&(source, far)) = edges.iter().find(|(_, target)| *target != merge.block) else {
        return Vec::new();
    };
    editor.remark(source, |say| {
        let kind = if merge.is_loop() { "loop" } else { "switch" };
        format!(
            "the edge from {} to {} leaves more than the {kind} at {}",
            say.block(source),
            say.block(far),
            say.block(header)
        )
    });
    edges.order_by(|(_, target)| *target != merge.block);
    let previous = editor.previous_block(merge.block).expect("a merge block is no entry");
    let block = if edges.iter().all(|(_, target)| *target == far) {
        let sources: Vec<BlockId> = edges.iter().map(|(source, _)| *source).collect();
        let block = cfg::split_predecessors(editor, far, &sources, editor.context().name("merge"));
        editor.move_block(block, previous);
        block
    } else {
        hub::route(editor, &edges, "merge", previous)
    };
    editor.set_merge(header, Some(Merge { block, ..merge.clone() }));
    let tests = test_in_turn(editor, block);
    let onward = tests
        .into_iter()
        .flat_map(|test| editor.successors(test).iter().map(move |target| (test, *target)));
    onward.collect()
}

/// A switch would be one more construct to leave, so each of its cases becomes a branch. Gives the
/// blocks.
fn test_in_turn(editor: &mut Editor, hub: BlockId) -> Vec<BlockId> {
    let (context, end, mut blocks) = (editor.context(), editor.terminator(hub), vec![hub]);
    let switch = editor.shared(end);
    if switch.opcode == Opcode::Switch {
        for (case, target) in switch.cases() {
            let (block, rest) =
                (editor.block_of(end), editor.split_block(end, context.name("merge.next")));
            let jump = editor.terminator(block);
            let test = Instruction::new(
                Opcode::ICmp(IntPredicate::Eq),
                Type::I1,
                [switch.operands[0], case.into()],
            );
            let test =
                editor.insert(Place::Before(jump), test.named(context.name("merge.test")), end);
            editor.rewrite(jump, Instruction::branch(test.into(), target, rest));
            editor.modify(end, |switch| {
                switch.operands.remove(1);
                switch.blocks.remove(1);
            });
            editor.rename_incoming(target, rest, block);
            blocks.push(rest);
        }
    }
    if switch.opcode == Opcode::Switch {
        editor.rewrite(end, Instruction::jump(switch.blocks[0]));
    }
    blocks
}
