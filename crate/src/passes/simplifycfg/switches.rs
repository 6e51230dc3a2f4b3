//! Switches that can be smaller, and comparisons that belong in one.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::Headers;
use super::blocks::jump_target;
use crate::ir::{
    Attachments, BinaryOp, BlockId, Constant, Editor, InstId, Instruction, IntPredicate, Opcode,
    Place, Type, Value,
};
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::{cfg, dead, implied};
use crate::sorting::Order;

/// The most values that one comparison may add to a switch, and the most comparisons that make one.
const MAX_VALUES_PER_TEST: u128 = 8;
const MAX_TESTS: usize = 64;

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

/// Turns a switch with one case, or one run of cases with one target, into a comparison and a
/// branch.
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

/// Turns a branch on `x == 1 || x == 5`, or on `x != 1 && x != 5`, into a switch.
pub(super) fn from_tests(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(block);
    if editor[id].opcode != Opcode::Branch
        || !editor.module().flavour().dialect.allows_new_switches()
    {
        return false;
    }
    let Some((operation, value, cases)) = tested_values(editor, editor[id].operands[0]) else {
        return false;
    };
    editor
        .remark(id, |say| format!("the branch only compares {} with constants", say.value(value)));
    let (context, ty, matched) =
        (editor.context(), editor.ty(value), usize::from(operation == BinaryOp::And));
    let (target, default) = (editor[id].blocks[matched], editor[id].blocks[1 - matched]);
    let cases = cases.into_iter().map(|case| (context.integer(ty, case), target));
    cfg::narrow_terminator(editor, block, Instruction::switch(value, default, cases));
    true
}

/// The one value that a chain of `||` or `&&` tests, and the constants at which the chain stops
/// early.
fn tested_values(editor: &Editor, condition: Value) -> Option<(BinaryOp, Value, Vec<u128>)> {
    let (operation, _) = editor.logical(condition)?;
    let (mut pending, mut tested, mut cases) = (vec![condition], None, Vec::new());
    for _ in 0..2 * MAX_TESTS {
        let Some(part) = pending.pop() else {
            cases.order();
            cases.dedup();
            return Some((operation, tested?, cases));
        };
        if let Some((_, sides)) = editor.logical(part).filter(|(inner, _)| *inner == operation) {
            pending.extend(sides);
            (editor.use_count(part) == 1).then_some(())?;
            continue;
        }
        let (predicate, left, right) = editor.comparison(part)?;
        let stops = if operation == BinaryOp::And { predicate.inverse() } else { predicate };
        let (value, range) = implied::tested_range(editor, (stops, left, right))?;
        if *tested.get_or_insert(value) != value
            || range.span >= MAX_VALUES_PER_TEST
            || editor.width(value).is_none()
        {
            return None;
        }
        cases.extend((0..=range.span).map(|step| range.shifted(step).start));
    }
    None
}

/// Lets the cases whose blocks only jump to one place, with the same values, share one block.
pub(super) fn share_empty_cases(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(block);
    if editor[id].opcode != Opcode::Switch {
        return false;
    }
    let mut sides = FxHashMap::<BlockId, Vec<Value>>::default();
    let mut targets = IndexSet::<BlockId, FxBuildHasher>::default();
    for &side in editor.successors(block) {
        if editor.first(side) == Some(editor.terminator(side))
            && editor.predecessors(side) == [block]
            && editor[side].address.is_none()
            && let Some(target) = jump_target(editor, side)
        {
            sides.insert(side, Vec::new());
            targets.insert(target);
        }
    }
    if sides.len() == targets.len() {
        return false;
    }
    for &side in &editor.distinct_successors(block) {
        if let Some(values) = sides.get_mut(&side) {
            let phis = editor.phis(editor.successors(side)[0]);
            values.extend(phis.filter_map(|phi| editor.incoming_from(phi, side)));
        }
    }
    let mut firsts = FxHashMap::default();
    let mut switch = Instruction::clone(&editor[id]);
    for side in &mut switch.blocks {
        if let Some(values) = sides.get(side) {
            *side = *firsts.entry((jump_target(editor, *side), values)).or_insert(*side);
        }
    }
    if switch.blocks == editor[id].blocks {
        return false;
    }
    editor.remark(id, |_| "cases that only pass the same values on share one block".into());
    editor.rewrite(id, switch);
    true
}

/// A terminator that compares one value with constants.
struct Choice {
    value: Value,
    cases: SmallVec<[(Constant, BlockId); 1]>,
    default: BlockId,
    comparison: Option<InstId>,
}

/// Where the default of a choice only makes another choice on the same value, makes them one
/// switch.
pub(super) fn absorb_comparison(editor: &mut Editor, block: BlockId, _: &Headers) -> bool {
    if !editor.module().dialect().allows_new_switches() {
        return false;
    }
    // The whole chain goes at once, since other rules would look at every case after each link.
    let mut changed = false;
    while absorb_default(editor, block) {
        changed = true;
    }
    changed
}

fn absorb_default(editor: &mut Editor, block: BlockId) -> bool {
    let Some(next) = default_of(editor, block) else { return false };
    if next == block
        || editor.predecessors(next) != [block]
        || editor[next].address.is_some()
        || editor.phis(next).next().is_some()
    {
        return false;
    }
    let Some(second) =
        choice(editor, next).filter(|choice| cfg::body(editor, next).take(2).eq(choice.comparison))
    else {
        return false;
    };
    let id = editor.terminator(block);
    let is_switch = editor[id].opcode == Opcode::Switch;
    let first = if is_switch { None } else { choice(editor, block) };
    let value = first.as_ref().map_or(editor[id].operands[0], |first| first.value);
    if value != second.value {
        return false;
    }
    let targets = editor.distinct_successors(next);
    let is_shared = |target: &BlockId| editor.has_edge(block, *target);
    let agrees = |target: &BlockId| {
        editor
            .phis(*target)
            .all(|phi| editor.incoming_from(phi, block) == editor.incoming_from(phi, next))
    };
    if editor.block_positions(id, next).len() > 1
        || !targets.iter().filter(|target| is_shared(target)).all(agrees)
    {
        return false;
    }
    editor.remark(id, |say| {
        format!(
            "{} and {} both compare {} with constants",
            say.block(block),
            say.block(next),
            say.value(value)
        )
    });
    let gained: Vec<BlockId> =
        targets.iter().copied().filter(|target| !editor.has_edge(block, *target)).collect();
    if let Some(first) = &first {
        editor.rewrite(id, Instruction::switch(value, next, first.cases.iter().copied()));
    } else if editor[id].attachments != Attachments::NONE {
        editor.modify(id, |switch| switch.attachments = Attachments::NONE);
    }
    for (case, target) in second.cases {
        // The operand at 0 is the value that is tested, which may be a constant too.
        if editor.operand_positions(id, case.into()).iter().all(|index| *index == 0) {
            editor.add_case(id, case, target);
        }
    }
    editor.redirect(block, next, second.default);
    for target in gained {
        if editor.has_edge(block, target) {
            editor.rename_incoming(target, next, block);
        }
    }
    for target in targets {
        editor.remove_incoming(target, next);
    }
    editor.absorb_block(next, block);
    dead::sweep(editor, first.and_then(|first| first.comparison).map(Value::from));
    true
}

fn default_of(editor: &Editor, block: BlockId) -> Option<BlockId> {
    let terminator = &editor[editor.terminator(block)];
    if terminator.opcode == Opcode::Switch {
        Some(terminator.blocks[0])
    } else {
        choice(editor, block).map(|choice| choice.default)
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
    if !predicate.is_equality() || editor.as_integer(case).is_none() {
        return None;
    }
    let case = case.as_constant()?;
    let equal = usize::from(predicate == IntPredicate::Ne);
    Some(Choice {
        value,
        cases: smallvec![(case, terminator.blocks[equal])],
        default: terminator.blocks[1 - equal],
        comparison: Some(id),
    })
}
