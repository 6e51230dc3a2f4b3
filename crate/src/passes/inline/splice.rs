//! Puts a copy of the callee in the place of a call.

use super::locations::Relocator;
use super::{attributes, structured, unwinding};
use crate::analysis::Cfg;
use crate::ir::{
    Alignment, AttributeValue, BlockId, Editor, Flags, Function, GlobalId, InstId, Instruction,
    Opcode, Place, Value,
};
use crate::passes::utils::clone::{Copies, Region};
use crate::passes::utils::{build, cfg};

pub(super) fn inline(editor: &mut Editor, call: InstId, id: GlobalId, callee: &Function) {
    attributes::merge(editor, callee);
    adopt_personality(editor, callee);
    let mut copies = Copies::default();
    for index in 0..callee.parameters().len() {
        copies.values.insert(Value::Argument(index as u32), argument(editor, call, index));
    }
    let dialect = editor.module().dialect();
    if dialect.has_merge_blocks() && callee.block_count() > 1 {
        structured::clear_header(editor, call);
    }
    if dialect.has_debug_scope_instructions()
        && callee.instructions().any(|id| callee[id].is_debug())
    {
        structured::resume_debug_state(editor, call);
    }
    let (graph, head) = (Cfg::new(callee), editor.block_of(call));
    // What is unreachable in a SPIR-V callee by now is a stub that its header needs.
    let running: Vec<BlockId> = callee
        .blocks()
        .filter(|block| dialect.has_merge_blocks() || graph.is_reachable(*block))
        .collect();
    let mut relocator = Relocator::new(editor, call, callee);
    let mut body = Region::of_other(id, callee, &running).copy(
        editor,
        head,
        ".i",
        &mut copies,
        |instruction| {
            // A tail call promises not to touch its caller's frame, which is now a larger one.
            instruction.flags -= Flags::TAIL;
            relocator.relocate(instruction) && !instruction.is_operation("DebugFunctionDefinition")
        },
    );
    let first = editor.first(editor.entry()).expect("the entry has a terminator");
    for slot in editor
        .instructions_in(body[0])
        .filter(|id| editor[*id].opcode == Opcode::Alloca)
        .collect::<Vec<_>>()
    {
        editor.move_to(slot, Place::Before(first));
    }
    if editor[call].opcode == Opcode::Invoke {
        unwinding::connect(editor, call, &mut body);
    }
    let returns: Vec<InstId> = body
        .iter()
        .map(|block| editor.terminator(*block))
        .filter(|id| editor[*id].opcode == Opcode::Ret)
        .collect();
    match (&body[..], &returns[..], editor[call].opcode) {
        (&[only], &[ret], Opcode::Call) => splice_straight(editor, call, only, ret),
        _ => splice_blocks(editor, call, &body, &returns, callee),
    }
}

fn splice_straight(editor: &mut Editor, call: InstId, block: BlockId, ret: InstId) {
    while let Some(first) = editor.first(block).filter(|first| *first != ret) {
        editor.move_to(first, Place::Before(call));
    }
    match editor[ret].operands.first() {
        Some(&result) => editor.replace(call, result),
        None => editor.remove(call),
    }
    editor.remove_blocks(&[block]);
}

fn splice_blocks(
    editor: &mut Editor,
    call: InstId,
    body: &[BlockId],
    returns: &[InstId],
    callee: &Function,
) {
    let (head, name) =
        (editor.block_of(call), editor.context().derived_name(callee.header().name, ".exit"));
    let exit = match editor.next(call) {
        Some(next) => editor.split_block(next, name),
        None => {
            let (normal, unwind) = (editor[call].blocks[0], editor[call].blocks[1]);
            editor.remove_incoming(unwind, head);
            cfg::split_predecessors(editor, normal, &[head], name)
        }
    };
    editor.move_block(exit, *body.last().expect("a body has an entry"));
    let results: Vec<(BlockId, Value)> = returns
        .iter()
        .filter_map(|ret| Some((editor.block_of(*ret), *editor[*ret].operands.first()?)))
        .collect();
    for ret in returns.iter() {
        editor.rewrite(*ret, Instruction::jump(exit));
    }
    match results[..] {
        [] => editor.remove(call),
        [(_, result)] => editor.replace(call, result),
        _ => {
            let phi = editor.insert(
                Place::AfterPhis(exit),
                Instruction::phi(editor[call].ty, results).named(editor[call].name),
                call,
            );
            editor.replace(call, phi);
        }
    }
    match editor.last(head).filter(|last| editor[*last].is_terminator()) {
        Some(jump) => editor.rewrite(jump, Instruction::jump(body[0])),
        None => _ = editor.insert(Place::End(head), Instruction::jump(body[0]), head),
    }
    editor.merge_into_predecessor(body[0], head);
}

/// The argument, or for `byval` a copy of what it points at.
fn argument(editor: &mut Editor, call: InstId, index: usize) -> Value {
    let (module, value) = (editor.module(), editor[call].arguments()[index]);
    let Some(AttributeValue::Type(ty)) = module.argument_attribute(&editor[call], index, "byval")
    else {
        return value;
    };
    let declared = module.callee(&editor[call]).and_then(|callee| {
        editor.context().attribute_text(callee.parameters()[index].attributes, "align")
    });
    let promised = [
        declared.and_then(|text| Alignment::new(text.parse().ok()?)),
        build::argument_alignment(editor, &editor[call], index),
    ];
    let align = promised
        .into_iter()
        .chain([module.alignment(ty)])
        .flatten()
        .max()
        .unwrap_or(Alignment::BYTE);
    let first = editor.first(editor.entry()).expect("the entry has a terminator");
    let copy = editor.insert(
        Place::Before(first),
        build::slot(editor, ty, Some(align)).named(editor.context().name("byval")),
        call,
    );
    let length = module.allocation_size(ty).expect("a byval type without a size is an obstacle");
    build::copy_memory(editor, [(copy.into(), align), (value, Alignment::BYTE)], length, call);
    copy.into()
}

fn adopt_personality(editor: &mut Editor, callee: &Function) {
    let context = editor.context();
    let caller_placement = editor.header().placement;
    let personality = context
        .attribute_list(callee.header().placement)
        .iter()
        .find(|attribute| context.text(attribute.key) == "personality");
    if let Some(personality) = personality
        && !context.has_attribute(caller_placement, "personality")
    {
        editor.set_placement(context.intern_attributes(
            &[context.attribute_list(caller_placement), &[*personality]].concat(),
        ));
    }
}
