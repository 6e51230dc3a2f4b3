//! Moving instructions to where they run more often.

use std::rc::Rc;

use crate::ir::{Attachments, Detail, Editor, InstId, Place};

/// Moves an instruction to where it runs on paths that it did not, and drops the promises that only
/// the old place kept.
pub(crate) fn speculate(editor: &mut Editor, id: InstId, place: Place) {
    let context = editor.context();
    let weakened = |attributes| {
        context.edited_attributes(
            attributes,
            &["noundef", "dereferenceable", "dereferenceable_or_null"],
            &[],
        )
    };
    editor.move_to(id, place);
    editor.modify(id, |instruction| {
        instruction.attachments = Attachments::NONE;
        if let Detail::Call(site) = &mut instruction.detail {
            let site = Rc::make_mut(site);
            site.result = weakened(site.result);
            for argument in site.arguments.iter_mut() {
                *argument = weakened(*argument);
            }
        }
    });
}

/// Whether the instruction may run on paths where it did not.
pub(crate) fn can_speculate(editor: &Editor, id: InstId) -> bool {
    let instruction = &editor[id];
    !instruction.is_phi()
        && !instruction.is_debug()
        && instruction.ty != crate::ir::Type::TOKEN
        && editor.effects(id).is_speculatable()
        && !instruction.operands.iter().any(|operand| may_trap(editor, *operand))
}

/// Up to LLVM 14, a constant expression can divide by zero.
pub(crate) fn may_trap(editor: &Editor, value: crate::ir::Value) -> bool {
    use crate::ir::{ConstantKind, Opcode};
    let divides = &mut |kind: &ConstantKind| {
        let ConstantKind::Expression(expression) = kind else { return false };
        matches!(expression.opcode, Opcode::Binary(operation) if operation.is_integer_division())
    };
    value.as_constant().is_some_and(|constant| editor.context().any_part(constant, divides))
}
