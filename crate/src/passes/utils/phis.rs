//! Trivial phis, which have only one value.

use crate::eval::fold;
use crate::ir::{ConstantKind, Editor, InstId, Value};

/// The one value that a phi can have, which is then available wherever the phi is, in reachable
/// code.
pub(crate) fn only_value(editor: &Editor, phi: InstId) -> Option<Value> {
    let context = editor.context();
    let kind = |value: Value| value.as_constant().map(|constant| context.constant_kind(constant));
    let (mut only, mut has_undef, mut has_poison) = (None, false, false);
    let is_stub = |source| {
        editor.module().dialect().has_merge_blocks()
            && super::structured::stubs::is_stub(editor, source)
    };
    for (_, value) in
        editor[phi].incoming().filter(|(source, value)| *value != phi.into() && !is_stub(*source))
    {
        match kind(value) {
            Some(ConstantKind::Undef) => has_undef = true,
            Some(ConstantKind::Poison) => has_poison = true,
            _ if *only.get_or_insert(value) != value => return None,
            _ => {}
        }
    }
    match only {
        None if has_undef => Some(context.undef(editor[phi].ty).into()),
        None => Some(context.poison(editor[phi].ty).into()),
        Some(value) if !has_undef && !has_poison => Some(value),
        // Undef may become any value, but not poison. An instruction might not dominate the phi.
        Some(Value::Constant(constant))
            if !has_undef || fold::is_well_defined(context, constant) =>
        {
            only
        }
        Some(Value::Argument(_)) if !has_undef => only,
        Some(_) => None,
    }
}

/// Replaces those of `phis` that have only one value, and then the phis that this leaves so.
pub(crate) fn remove_trivial(editor: &mut Editor, phis: impl IntoIterator<Item = InstId>) -> bool {
    let (mut pending, mut changed): (Vec<InstId>, _) = (phis.into_iter().collect(), false);
    pending.reverse();
    while let Some(phi) = pending.pop() {
        let Some(value) = editor.contains(phi).then(|| only_value(editor, phi)).flatten() else {
            continue;
        };
        // Only in code that never runs can a phi's one value come after it in its own block.
        if value.as_instruction().is_some_and(|id| editor.block_of(id) == editor.block_of(phi)) {
            continue;
        }
        pending.extend(editor.users(phi).into_iter().filter(|user| editor[*user].is_phi()));
        editor.replace(phi, value);
        changed = true;
    }
    changed
}
