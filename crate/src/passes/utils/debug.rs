//! Keeping debug records true when a variable leaves memory.

use std::ops::Range;
use std::rc::Rc;

use crate::ir::{
    Context, DebugArgument, DebugRecord, Detail, Editor, Field, FieldValue, InstId, Instruction,
    Metadata, MetadataKind, Node, Place, Type, Value,
};

/// The `declare` records that say a variable lives in the whole of `slot`.
pub(crate) fn declarations(editor: &Editor, slot: InstId) -> Vec<InstId> {
    let context = editor.context();
    let is_plain = |record: &DebugRecord| match record.arguments[..] {
        [DebugArgument::Value, _, DebugArgument::Node(expression)] => {
            let first = context
                .node(expression)
                .and_then(|node| node.fields.first())
                .map(|field| &field.value);
            match first {
                None => true,
                Some(FieldValue::Text(text)) => context.text(*text) == "DW_OP_LLVM_fragment",
                Some(_) => false,
            }
        }
        _ => false,
    };
    let users = editor.debug_users(slot).into_iter();
    users
        .filter(|id| {
            editor[*id].is_operation("DebugDeclare")
                || editor[*id].debug_record().is_some_and(|record| {
                    context.text(record.kind) == "declare" && is_plain(record)
                })
        })
        .collect()
}

/// Adds a record that the variable of `declaration` has `value` from `place` on.
pub(crate) fn record_value(editor: &mut Editor, declaration: InstId, value: Value, place: Place) {
    let old = editor.shared(declaration);
    if let Some(mut operation) = old.operation().cloned() {
        operation.terms[1] = editor.module().declarations().debug_value.clone();
        let operands = old
            .operands
            .iter()
            .map(|operand| if operand.as_constant().is_some() { *operand } else { value });
        let record = Instruction::new(old.opcode, old.ty, operands);
        editor.insert(
            place,
            record.with_detail(Detail::Operation(Rc::new(operation))),
            declaration,
        );
    }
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

/// Adds a record that these bytes of the slot of `declaration` now live at `pointer`. Bytes of
/// padding, or of a variable whose size is not known, get none.
pub(crate) fn declare_part(
    editor: &mut Editor,
    declaration: InstId,
    pointer: Value,
    bytes: Range<u64>,
) {
    let (context, old) = (editor.context(), editor.shared(declaration));
    let narrowed = || {
        let mut record = old.debug_record()?.clone();
        let [_, DebugArgument::Node(variable), DebugArgument::Node(expression)] =
            &mut record.arguments[..]
        else {
            return None;
        };
        let node = context.node(*expression)?;
        let number = |index: usize| match node.fields.get(index)?.value {
            FieldValue::Text(text) => context.text(text).parse::<u64>().ok(),
            _ => None,
        };
        let (start, size) = match node.fields.is_empty() {
            true => (0, variable_bits(context, *variable)?),
            false => (number(1)?, number(2)?),
        };
        let bits =
            bytes.start.checked_mul(8)?..bytes.end.checked_mul(8).filter(|end| *end <= size)?;
        if bits != (0..size) {
            let (offset, length) = (start.checked_add(bits.start)?, bits.end - bits.start);
            let fields = ["DW_OP_LLVM_fragment", &offset.to_string(), &length.to_string()]
                .map(|text| Field { key: None, value: FieldValue::Text(context.symbol(text)) });
            let fragment = Node { fields: fields.into(), ..node.clone() };
            *expression = context.intern_metadata(MetadataKind::Node(fragment));
        }
        Some(record)
    };
    if let Some(record) = narrowed() {
        let new = Instruction::new(old.opcode, old.ty, [pointer]);
        editor.insert(
            Place::Before(declaration),
            new.with_detail(Detail::Debug(Rc::new(record))),
            declaration,
        );
    }
}

fn variable_bits(context: &Context, variable: Metadata) -> Option<u64> {
    let declared = context.field_reference(variable, "type");
    let aliases = std::iter::successors(declared, |ty| match context.node_kind(*ty) {
        "DIDerivedType" => context.field_reference(*ty, "baseType"),
        _ => None,
    });
    aliases.take(32).find_map(|ty| context.field_text(ty, "size")?.parse().ok())
}

/// Makes some of the records of a value forget it, because it no longer means the same there.
pub(crate) fn forget(
    editor: &mut Editor,
    id: InstId,
    is_affected: impl Fn(&Editor, InstId) -> bool,
) {
    let poison = editor.context().poison(editor[id].ty);
    for record in editor.debug_users(id) {
        if is_affected(editor, record) {
            editor.replace_operand(record, id.into(), poison.into());
        }
    }
}
