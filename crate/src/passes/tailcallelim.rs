//! Turns a function's calls to itself, just before it returns, into a loop.
//!
//! A call whose result is only added to, multiplied or combined bitwise before the return counts
//! too: that operation moves into an accumulator.

use super::utils::{cfg, memory, motion, phis, simplify};
use crate::analysis::{AliasAnalysis, Location};
use crate::ir::{
    AttributeValue, BinaryOp, BlockId, Editor, Effects, Flags, InstId, Instruction, Opcode, Place,
    Value,
};
use crate::manager::PassContext;

struct TailCall {
    call: InstId,
    /// The instruction that combines the result with something else.
    accumulation: Option<(InstId, BinaryOp)>,
}

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let is_recursive = |id: &InstId| {
        editor[*id].opcode == Opcode::Call
            && editor.module().callee_id(&editor[*id]) == Some(editor.id())
    };
    let calls: Vec<InstId> = editor.instructions().filter(is_recursive).collect();
    if calls.is_empty() {
        return;
    }
    let (aliases, mut found) = (context.force::<AliasAnalysis>(editor), Vec::<TailCall>::new());
    let of_function = function_obstacle(editor);
    let mut operation = None;
    for call in calls {
        let judged = of_function.or_else(|| call_obstacle(editor, &aliases, call));
        let judged = judged.map_or_else(|| in_tail_position(editor, call), Err).and_then(|tail| {
            let is_other = |(_, found)| *operation.get_or_insert(found) != found;
            if tail.accumulation.is_some_and(is_other) {
                return Err("another call accumulates with a different operation");
            }
            Ok(tail)
        });
        match judged {
            Ok(tail) => found.push(tail),
            Err(obstacle) => {
                editor.decline(call, |_| format!("the recursive call stays: {obstacle}"))
            }
        }
    }
    if !found.is_empty() {
        make_loop(editor, &found, operation);
    }
}

fn function_obstacle(editor: &Editor) -> Option<&'static str> {
    let (module, context) = (editor.module(), editor.context());
    let is_special = |attribute: &crate::ir::Attribute| {
        matches!(attribute.value, AttributeValue::Type(_)) && context.text(attribute.key) != "sret"
            || matches!(context.text(attribute.key), "swifterror" | "swiftasync" | "byval")
    };
    let mut parameters = editor
        .parameters()
        .iter()
        .flat_map(|parameter| context.attribute_list(parameter.attributes));
    if context.attribute_text(editor.attributes(), "\"disable-tail-calls\"") == Some("\"true\"") {
        return Some("the function is marked disable-tail-calls");
    }
    if module.is_interposable(editor.header()) {
        return Some("the linker may put another definition in this one's place");
    }
    if editor.is_variadic() || parameters.any(is_special) {
        return Some("not all of its arguments can go through phis");
    }
    editor.instructions().find_map(|id| match editor[id].opcode {
        Opcode::Alloca if !memory::is_fixed_slot(editor, id) || !editor[id].flags.is_empty() => {
            Some("the stack would grow with each iteration")
        }
        _ if editor[id].ty == crate::ir::Type::TOKEN
            || editor[id].flags.contains(Flags::MUSTTAIL)
            || module.intrinsic(&editor[id]).is_some_and(|intrinsic| {
                matches!(
                    intrinsic,
                    crate::ir::Intrinsic::LocalEscape | crate::ir::Intrinsic::Deoptimize
                )
            })
            || module.call_has_attribute(&editor[id], "returns_twice") =>
        {
            Some("something in the function is tied to its frame")
        }
        _ => None,
    })
}

fn call_obstacle(editor: &Editor, aliases: &AliasAnalysis, call: InstId) -> Option<&'static str> {
    let (module, instruction) = (editor.module(), &editor[call]);
    let site = instruction.call_site()?;
    if site.function_type != module.function_type(editor)
        || !site.bundles.is_empty()
        || instruction.flags.contains(Flags::NOTAIL)
    {
        return Some("it is not a plain call");
    }
    if editor.effects(call).contains(Effects::CONVERGENT) {
        return Some("it is convergent, and threads may meet differently in a loop");
    }
    let location = |pointer: Value| Location::new(module, editor, pointer, None);
    let mut slots =
        editor.instructions_in(editor.entry()).filter(|id| editor[*id].opcode == Opcode::Alloca);
    let sees_frame = slots.any(|slot| !aliases.is_private(editor, &location(slot.into())))
        || instruction
            .arguments()
            .iter()
            .any(|argument| location(*argument).slot(editor).is_some());
    (sees_frame && !instruction.flags.contains(Flags::TAIL))
        .then_some("it may use this call's stack slots")
}

fn in_tail_position(editor: &Editor, call: InstId) -> Result<TailCall, &'static str> {
    const LATER_WORK: &str = "work is left to do after it";
    let block = editor.block_of(call);
    let (mut result, mut accumulation) = (Value::from(call), None);
    for id in
        editor.following(call).filter(|id| !editor[*id].is_debug() && !editor[*id].is_terminator())
    {
        use BinaryOp::*;
        let instruction = &editor[id];
        let uses =
            |value: Value| instruction.operands.iter().filter(|operand| **operand == value).count();
        match instruction.opcode {
            Opcode::Binary(operation @ (Add | Mul | And | Or | Xor))
                if accumulation.is_none() && uses(result) == 1 =>
            {
                (result, accumulation) = (id.into(), Some((id, operation)));
            }
            _ if uses(call.into()) + uses(result) > 0 => return Err(LATER_WORK),
            _ if motion::can_speculate(editor, id) => {}
            _ if editor.module().intrinsic(instruction)
                == Some(crate::ir::Intrinsic::LifetimeEnd) => {}
            _ => return Err(LATER_WORK),
        }
    }
    // The return may lie behind blocks that only pass the result on.
    let mut current = block;
    for _ in 0..8 {
        let end = &editor[editor.terminator(current)];
        match (end.opcode, &end.blocks[..]) {
            (Opcode::Ret, _) if end.operands.iter().all(|operand| *operand == result) => {
                return Ok(TailCall { call, accumulation });
            }
            (Opcode::Jump, &[next]) if cfg::body(editor, next).next().is_none() => {
                let carrier = editor
                    .phis(next)
                    .find(|phi| editor.incoming_from(*phi, current) == Some(result));
                (result, current) = (carrier.map_or(result, Value::from), next);
            }
            _ => break,
        }
    }
    Err(LATER_WORK)
}

fn make_loop(editor: &mut Editor, calls: &[TailCall], operation: Option<BinaryOp>) {
    let (context, first, ty) = (editor.context(), calls[0].call, editor.result_type());
    editor.remark(first, |_| match operation {
        None => {
            "the call is the last thing that the function does, so it becomes a jump back".into()
        }
        Some(_) => {
            "what is left to do after the call moves into an accumulator, so it becomes a jump back"
                .into()
        }
    });
    let (entry, header) = split_entry(editor, first);
    let carry = |editor: &mut Editor, start: Value, name| {
        let phi = Instruction::phi(editor.ty(start), []).named(name);
        let phi = editor.insert(Place::AfterPhis(header), phi, first);
        editor.replace_uses(start, phi);
        editor.add_incoming(phi, entry, start);
        phi
    };
    let mut arguments = Vec::new();
    for (index, parameter) in editor.parameters().to_vec().into_iter().enumerate() {
        arguments.push(carry(
            editor,
            Value::Argument(index as u32),
            context.derived_name(parameter.name, ".tail"),
        ));
    }
    let accumulator = operation.map(|operation| {
        let neutral = match operation {
            BinaryOp::Mul => 1,
            BinaryOp::And => u128::MAX,
            _ => 0,
        };
        (carry(editor, context.integer(ty, neutral).into(), context.name("accumulator")), operation)
    });
    for &TailCall { call, accumulation } in calls {
        let block = editor.block_of(call);
        for (phi, argument) in arguments.iter().zip(editor[call].arguments().to_vec()) {
            editor.add_incoming(*phi, block, argument);
        }
        for successor in editor.distinct_successors(block) {
            editor.remove_incoming(successor, block);
        }
        if let Some((phi, _)) = accumulator {
            editor.add_incoming(phi, block, accumulation.map_or(phi, |(step, _)| step).into());
            if let Some((step, _)) = accumulation {
                editor.replace_operand(step, call.into(), phi.into());
                editor.modify(step, |step| step.flags = Flags::empty());
                super::utils::debug::forget(editor, step, |_, _| true);
            }
        }
        editor.rewrite(editor.terminator(block), Instruction::jump(header));
        editor.remove(call);
    }
    if let Some((phi, operation)) = accumulator {
        for ret in editor.returns().collect::<Vec<_>>() {
            let total = Instruction::binary(operation, ty, phi.into(), editor[ret].operands[0]);
            let total = editor.insert(Place::Before(ret), total.named(context.name("total")), ret);
            editor.set_operand(ret, 0, total);
            simplify::all(editor, [total]);
        }
    }
    phis::remove_trivial(editor, arguments);
    let graph = crate::analysis::Cfg::new(editor);
    cfg::remove_unreachable(editor, &graph);
}

/// Leaves the entry with its stack slots alone, and gives it and the block that has the rest.
fn split_entry(editor: &mut Editor, origin: InstId) -> (BlockId, BlockId) {
    let header = editor.entry();
    let entry = editor.create_block(None, editor.context().name("start"), origin);
    let slots = editor.instructions_in(header).filter(|id| editor[*id].opcode == Opcode::Alloca);
    for slot in slots.collect::<Vec<_>>() {
        editor.move_to(slot, Place::End(entry));
    }
    editor.insert(Place::End(entry), Instruction::jump(header), header);
    (entry, header)
}
