//! Keeping debug records true when a variable leaves memory.

use std::rc::Rc;

use crate::ir::{
    DebugArgument, DebugRecord, Detail, Editor, FieldValue, InstId, Instruction, Place, Type, Value,
};

/// The `declare` records that say a variable lives in the whole of `slot`.
pub fn declarations(editor: &Editor, slot: InstId) -> Vec<InstId> {
    let context = editor.context();
    let is_plain = |record: &DebugRecord| match record.arguments[..] {
        [DebugArgument::Value, _, DebugArgument::Node(expression)] => {
            let first = context
                .node(expression)
                .and_then(|node| node.fields.first())
                .map(|field| &field.value);
            first.is_none_or(|first| matches!(first, FieldValue::Text(text) if context.text(*text) == "DW_OP_LLVM_fragment"))
        }
        _ => false,
    };
    let users = editor.debug_users(slot).into_iter();
    users
        .filter(|id| {
            editor[*id]
                .debug_record()
                .is_some_and(|own| context.text(own.kind) == "declare" && is_plain(own))
        })
        .collect()
}

/// Adds a record that the variable of `declaration` has `value` from `place` on.
pub fn record_value(editor: &mut Editor, declaration: InstId, value: Value, place: Place) {
    let old = editor.shared(declaration);
    let Some(record) = old.debug_record() else { return };
    if record.as_call.is_some() {
        editor.declare("llvm.dbg.value", Type::VOID, &[Type::METADATA; 3]);
    }
    let record = DebugRecord { kind: editor.context().symbol("value"), ..record.clone() };
    editor.insert(
        place,
        Instruction::new(old.opcode, old.ty, [value]).with_detail(Detail::Debug(Rc::new(record))),
        declaration,
    );
}
