//! Comparisons that a branch or an access further up the dominator tree decides.

use rustc_hash::FxHashSet;

use crate::eval::Width;
use crate::ir::{Editor, Flags, InstId, Instruction, Opcode, Type, Value};
use crate::passes::utils::implied::{self, Comparison};
use crate::passes::utils::numbering::Scoped;
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::range::Range;

/// How many `getelementptr`s lie between an access and the pointer that it shows not to be null.
const DEPTH: usize = 4;

const NOT_NULL: Range = Range { width: Width::new(1).unwrap(), start: 1, span: 0 };

#[derive(Default)]
pub(super) struct Conditions {
    /// A pointer has one bit here, which is clear if it is null.
    ranges: Scoped<Value, Range>,
    /// The pointers that are compared with null. Nothing is recorded of the others.
    tested: FxHashSet<Value>,
}

impl Conditions {
    pub(crate) fn new(editor: &Editor) -> Conditions {
        let context = editor.context();
        let mut conditions = Conditions::default();
        let allows_null = |key: &&str| context.has_attribute(editor.attributes(), key);
        if !["null_pointer_is_valid", "\"null-pointer-is-valid\""].iter().any(allows_null) {
            let tests = editor.instructions().filter_map(|id| editor.comparison(id.into()));
            let with_constants = tests.filter(|(.., right)| right.as_constant().is_some());
            let pointers = with_constants.map(|(_, left, _)| left);
            conditions
                .tested
                .extend(pointers.filter(|left| context.address_space(editor.ty(*left)) == Some(0)));
        }
        conditions
    }

    pub(crate) fn enter(&mut self, depth: u32) {
        self.ranges.enter(depth);
    }

    /// Notes a comparison that holds from here on.
    pub(crate) fn assume(&mut self, editor: &Editor, comparison: Comparison) {
        let Some((value, range)) = implied::tested_range(editor, comparison) else { return };
        let both = self
            .ranges
            .get(&value)
            .and_then(|known| known.complement()?.union(range.complement()?)?.complement());
        self.ranges.insert(value, both.unwrap_or(range));
    }

    /// Notes that the address of a plain load or store is not null.
    pub(crate) fn pass(&mut self, editor: &Editor, access: &Instruction) {
        if self.tested.is_empty() || !access.is_simple_access() {
            return;
        }
        // An `inbounds` offset from null is null or poison.
        let base = |pointer: &Value| {
            let step = editor.definition(*pointer)?;
            (step.opcode == Opcode::GetElementPtr && step.flags.contains(Flags::INBOUNDS))
                .then(|| step.operands[0])
        };
        for pointer in std::iter::successors(access.pointer(), base).take(DEPTH) {
            if self.tested.contains(&pointer) && touches_bytes(editor, access) {
                self.ranges.insert(pointer, NOT_NULL);
            }
        }
    }

    /// The result of the instruction, if it is a comparison that is decided.
    pub(crate) fn answer(&self, editor: &Editor, id: InstId) -> Option<bool> {
        let comparison = editor.comparison(id.into())?;
        if editor[id].ty != Type::I1 || !editor.module().allows_folding(&editor[id]) {
            return None;
        }
        let (value, wanted) = implied::tested_range(editor, comparison)?;
        self.ranges.get(&value)?.lies_in(Some(wanted))
    }
}

/// An access of no bytes may have any address.
fn touches_bytes(editor: &Editor, access: &Instruction) -> bool {
    let ty = if access.has_result() { access.ty } else { editor.ty(access.operands[0]) };
    editor.module().store_size(ty) > Some(0)
}
