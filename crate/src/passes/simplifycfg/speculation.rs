//! Branches that cost more than running both of their sides.

use super::Headers;
use super::blocks::jump_target;
use crate::ir::{
    BinaryOp, BlockId, CastOp, Editor, InstId, Instruction, Opcode, Place, Type, Value,
};
use crate::passes::utils::{cfg, motion};

/// The most instructions and selects that may replace a branch whose sides meet alone.
const DIAMOND_BUDGET: usize = 5;
/// The same, where other edges keep the meeting block apart.
const SHARED_JOIN_BUDGET: usize = 2;
/// The most instructions, the comparison included, that a second condition may need.
const CONDITION_BUDGET: usize = 2;

/// Turns a diamond or a triangle with cheap sides into selects.
pub(super) fn make_selects(editor: &mut Editor, head: BlockId, _: &Headers) -> bool {
    let id = editor.terminator(head);
    let branch = editor.shared(id);
    let (Opcode::Branch, &[if_true, if_false]) = (branch.opcode, &branch.blocks[..]) else {
        return false;
    };
    let side_target = |side: BlockId| {
        let target = jump_target(editor, side)?;
        is_private(editor, side, head).then_some(target)
    };
    // The block that control comes from on each side: the side itself, or the head where there is
    // none.
    let (join, sources) = match [if_true, if_false].map(side_target) {
        [Some(a), Some(b)] if a == b && if_true != if_false => (a, [if_true, if_false]),
        [Some(a), _] if a == if_false => (a, [if_true, head]),
        [_, Some(b)] if b == if_true => (b, [head, if_false]),
        _ => return false,
    };
    let sides: Vec<BlockId> = sources.into_iter().filter(|source| *source != head).collect();
    let values = |editor: &Editor, phi: InstId| {
        sources.map(|source| {
            editor.incoming_from(phi, source).expect("a phi has an entry for each predecessor")
        })
    };
    let budget =
        if editor.predecessors(join).len() == 2 { DIAMOND_BUDGET } else { SHARED_JOIN_BUDGET };
    let Some(work) = sides.iter().map(|side| cost(editor, *side, budget)).sum::<Option<usize>>()
    else {
        return false;
    };
    let differing: Vec<[Value; 2]> =
        editor.phis(join).map(|phi| values(editor, phi)).filter(|[a, b]| a != b).collect();
    if join == head
        || !editor.phis(join).all(|phi| editor.module().allows_select(editor[phi].ty))
        || work + differing.len() > budget
        || differing.iter().flatten().any(|value| motion::may_trap(editor, *value))
    {
        return false;
    }
    editor.remark(id, |say| {
        format!(
            "both sides of the branch on {} are cheap and safe to run, so selects replace it",
            say.value(branch.operands[0])
        )
    });
    for &side in &sides {
        hoist(editor, side, id);
    }
    for phi in editor.phi_list(join) {
        let value = match values(editor, phi) {
            [a, b] if a == b => a,
            [a, b] => {
                let name = editor.context().derived_name(editor[phi].name, ".sel");
                let select =
                    Instruction::new(Opcode::Select, editor[phi].ty, [branch.operands[0], a, b])
                        .named(name);
                editor
                    .insert(
                        Place::Before(id),
                        Instruction { location: branch.location, ..select },
                        phi,
                    )
                    .into()
            }
        };
        editor.set_incoming(phi, head, value);
    }
    for &side in &sides {
        editor.remove_incoming(join, side);
    }
    editor.rewrite(id, Instruction::jump(join));
    for side in sides {
        editor.absorb_block(side, head);
    }
    true
}

/// Joins two conditions that share a target, as in `a && b`, into one branch.
pub(super) fn join_conditions(editor: &mut Editor, second: BlockId, _: &Headers) -> bool {
    let &[first] = editor.predecessors(second) else { return false };
    let (id, later_id) = (editor.terminator(first), editor.terminator(second));
    let (earlier, later) = (editor.shared(id), editor.shared(later_id));
    if earlier.opcode != Opcode::Branch
        || later.opcode != Opcode::Branch
        || !is_private(editor, second, first)
    {
        return false;
    }
    let goes_on = usize::from(earlier.blocks[1] == second);
    let common = earlier.blocks[1 - goes_on];
    let Some(common_side) = later.blocks.iter().position(|target| *target == common) else {
        return false;
    };
    let other = later.blocks[1 - common_side];
    let agrees =
        |phi: InstId| editor.incoming_from(phi, first) == editor.incoming_from(phi, second);
    let is_cheap =
        cost(editor, second, CONDITION_BUDGET).is_some_and(|work| work <= CONDITION_BUDGET);
    if common == second
        || other == common
        || !is_cheap
        || !editor.phis(common).all(agrees)
        || motion::may_trap(editor, later.operands[0])
    {
        return false;
    }
    editor.remark(id, |say| {
        format!(
            "{} and {} both branch to {}, and the second test is cheap and safe",
            say.block(first),
            say.block(second),
            say.block(common)
        )
    });
    hoist(editor, second, id);
    // A select, unlike `and` or `or`, does not let poison in the second condition through.
    let context = editor.context();
    let mut operands =
        [earlier.operands[0], later.operands[0], context.boolean(common_side == 0).into()];
    operands.swap(1, 1 + goes_on);
    let select = Instruction::new(Opcode::Select, Type::I1, operands).named(context.name("both"));
    let condition = editor.insert(Place::Before(id), select, later_id);
    editor.remove_incoming(common, second);
    editor.rename_incoming(other, second, first);
    let attachments = context.filtered_attachments(later.attachments, |kind, _| {
        kind == "llvm.loop" && earlier.attachments == Default::default()
    });
    editor.rewrite(
        id,
        Instruction {
            attachments,
            ..Instruction::branch(condition.into(), later.blocks[0], later.blocks[1])
        },
    );
    editor.absorb_block(second, first);
    true
}

/// Whether only `source` leads to the block, and nothing else knows of it.
fn is_private(editor: &Editor, block: BlockId, source: BlockId) -> bool {
    block != source
        && editor.predecessors(block) == [source]
        && editor[block].address.is_none()
        && editor.phis(block).next().is_none()
}

/// What running the block's body always would cost, or `None` if that is not safe or far over
/// budget.
fn cost(editor: &Editor, block: BlockId, budget: usize) -> Option<usize> {
    let mut total = 0;
    for (count, id) in cfg::body(editor, block).enumerate() {
        let instruction = &editor[id];
        if count > 2 * budget || !motion::can_speculate(editor, id) {
            return None;
        }
        total += match instruction.opcode {
            Opcode::Cast(CastOp::BitCast | CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr) => {
                0
            }
            Opcode::Binary(operation)
                if operation.is_integer_division()
                    || matches!(operation, BinaryOp::FDiv | BinaryOp::FRem) =>
            {
                4
            }
            _ => 1,
        };
    }
    Some(total)
}

/// Debug records stay behind and go with the block, since they would be untrue on the other path.
fn hoist(editor: &mut Editor, block: BlockId, before: InstId) {
    for id in cfg::body(editor, block).collect::<Vec<_>>() {
        motion::speculate(editor, id, Place::Before(before));
    }
}
