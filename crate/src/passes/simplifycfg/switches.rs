//! Switches that can be smaller, and comparisons that belong in one.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::Headers;
use crate::ir::{
    BinaryOp, BlockId, Constant, Editor, InstId, Instruction, IntPredicate, Opcode, Place, Type,
    Value,
};
use crate::passes::utils::{cfg, dead};
use crate::sorting::Order;

/// Drops the cases that go where the default goes.
pub(super) fn drop_default_cases(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(block);
    let switch = editor.shared(id);
    if switch.opcode != Opcode::Switch || !switch.blocks[1..].contains(&switch.blocks[0]) {
        return false;
    }
    let default = switch.blocks[0];
    editor.remark(id, |say| {
        format!("the cases that go to {} are covered by the default", say.block(default))
    });
    let cases = switch.cases().filter(|(_, target)| *target != default);
    cfg::narrow_terminator(editor, block, Instruction::switch(switch.operands[0], default, cases));
    true
}

/// Turns a switch with one case, or one run of cases with one target, into a comparison and a branch.
pub(super) fn to_branch(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let (context, id) = (editor.context(), editor.terminator(block));
    let switch = editor.shared(id);
    let (Opcode::Switch, &[default, target, ref others @ ..]) = (switch.opcode, &switch.blocks[..])
    else {
        return false;
    };
    if others.iter().any(|other| *other != target) {
        return false;
    }
    let Some(mut cases) =
        switch.cases().map(|(case, _)| context.as_signed(case)).collect::<Option<Vec<i128>>>()
    else {
        return false;
    };
    cases.order();
    let (mut value, ty) = (switch.operands[0], editor.ty(switch.operands[0]));
    let (low, count) =
        (context.integer(ty, cases[0] as u128), context.integer(ty, cases.len() as u128));
    if cases.windows(2).any(|pair| pair[0] + 1 != pair[1]) || context.is_zero(count) {
        return false;
    }
    editor.remark(id, |_| {
        format!(
            "a switch with {} is a comparison",
            if others.is_empty() { "one case" } else { "one run of cases" }
        )
    });
    let (predicate, bound) =
        if others.is_empty() { (IntPredicate::Eq, low) } else { (IntPredicate::Ult, count) };
    if !others.is_empty() && !context.is_zero(low) {
        let shifted = Instruction::binary(
            BinaryOp::Add,
            ty,
            value,
            context.integer(ty, cases[0].wrapping_neg() as u128).into(),
        );
        value = editor.insert(Place::Before(id), shifted.named(context.name("offset")), id).into();
    }
    let test = Instruction::new(Opcode::ICmp(predicate), Type::I1, [value, bound.into()])
        .named(context.name("case"));
    let test = editor.insert(Place::Before(id), test, id);
    cfg::narrow_terminator(editor, block, Instruction::branch(test.into(), target, default));
    true
}

/// A terminator that compares one value with constants.
struct Choice {
    value: Value,
    cases: SmallVec<[(Constant, BlockId); 1]>,
    default: BlockId,
    comparison: Option<InstId>,
}

/// Where the default of a choice only makes another choice on the same value, makes them one switch.
pub(super) fn absorb_comparison(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let Some(next) = default_of(editor, block).filter(|_| !editor.module().is_spirv()) else {
        return false;
    };
    if next == block
        || editor.predecessors(next) != [block]
        || editor[next].address.is_some()
        || editor.phis(next).next().is_some()
    {
        return false;
    }
    let Some(second) =
        choice(editor, next).filter(|own| cfg::body(editor, next).take(2).eq(own.comparison))
    else {
        return false;
    };
    let Some(mut first) = choice(editor, block).filter(|own| own.value == second.value) else {
        return false;
    };
    let targets = editor.distinct_successors(next);
    let is_shared = |target: &BlockId| editor.successors(block).contains(target);
    let agrees = |target: &BlockId| {
        editor
            .phis(*target)
            .all(|phi| editor[phi].incoming_from(block) == editor[phi].incoming_from(next))
    };
    if first.cases.iter().any(|(_, target)| *target == next)
        || !targets.iter().filter(|own| is_shared(own)).all(agrees)
    {
        return false;
    }
    let id = editor.terminator(block);
    editor.remark(id, |say| {
        format!(
            "{} and {} both compare {} with constants",
            say.block(block),
            say.block(next),
            say.value(first.value)
        )
    });
    let tested: FxHashSet<Constant> = first.cases.iter().map(|(case, _)| *case).collect();
    first.cases.extend(second.cases.into_iter().filter(|(case, _)| !tested.contains(case)));
    let switch = Instruction::switch(first.value, second.default, first.cases);
    for target in targets {
        if switch.blocks.contains(&target) && !editor.successors(block).contains(&target) {
            editor.rename_incoming(target, next, block);
        } else {
            editor.remove_incoming(target, next);
        }
    }
    editor.rewrite(id, switch);
    editor.absorb_block(next, block);
    dead::sweep(editor, first.comparison.map(Value::from));
    true
}

fn default_of(editor: &Editor, block: BlockId) -> Option<BlockId> {
    let terminator = &editor[editor.terminator(block)];
    if terminator.opcode == Opcode::Switch {
        Some(terminator.blocks[0])
    } else {
        choice(editor, block).map(|own| own.default)
    }
}

fn choice(editor: &Editor, block: BlockId) -> Option<Choice> {
    let terminator = &editor[editor.terminator(block)];
    let condition = *terminator.operands.first()?;
    if terminator.opcode == Opcode::Switch {
        return Some(Choice {
            value: condition,
            cases: terminator.cases().collect(),
            default: terminator.blocks[0],
            comparison: None,
        });
    }
    let id = condition
        .as_instruction()
        .filter(|id| terminator.opcode == Opcode::Branch && editor.use_count(*id) == 1)?;
    let (Opcode::ICmp(predicate), &[value, case]) = (editor[id].opcode, &editor[id].operands[..])
    else {
        return None;
    };
    let case = case
        .as_constant()
        .filter(|_| predicate.is_equality() && editor.as_integer(case).is_some())?;
    let equal = usize::from(predicate == IntPredicate::Ne);
    Some(Choice {
        value,
        cases: smallvec![(case, terminator.blocks[equal])],
        default: terminator.blocks[1 - equal],
        comparison: Some(id),
    })
}
