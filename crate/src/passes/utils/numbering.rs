//! Recognises instructions that compute the same value, along the dominator tree.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::ir::{
    Attributes, Detail, Editor, Effects, Flags, InstId, Instruction, Opcode, Type, Value,
};

/// What an instruction computes, whatever its flags and the order of operands that commute.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Expression {
    opcode: Opcode,
    ty: Type,
    operands: SmallVec<[Value; 2]>,
    detail: Detail,
    decorations: Attributes,
}

impl Expression {
    pub(crate) fn of(instruction: &Instruction) -> Expression {
        let Instruction { mut opcode, ty, .. } = *instruction;
        let mut operands = SmallVec::from_slice(&instruction.operands);
        let swapped = match opcode {
            Opcode::Binary(operation) if operation.is_commutative() => Some(opcode),
            Opcode::ICmp(predicate) => Some(Opcode::ICmp(predicate.swapped())),
            Opcode::FCmp(predicate) => Some(Opcode::FCmp(predicate.swapped())),
            _ => None,
        };
        if let Some(swapped) = swapped
            && order(operands[0]) > order(operands[1])
        {
            operands.swap(0, 1);
            opcode = swapped;
        }
        Expression {
            opcode,
            ty,
            operands,
            detail: instruction.detail.clone(),
            decorations: instruction.decorations,
        }
    }
}

fn order(value: Value) -> (bool, Option<InstId>, u32) {
    let argument = if let Value::Argument(index) = value { index } else { 0 };
    (value.as_constant().is_some(), value.as_instruction(), argument)
}

/// On what, beside its operands, the result of an instruction depends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dependence {
    Nothing,
    Memory,
}

/// `None` if a second run of the instruction cannot be left out. Phis are not judged here.
pub(crate) fn dependence(editor: &Editor, id: InstId) -> Option<Dependence> {
    let (instruction, effects) = (&editor[id], editor.effects(id));
    // A coroutine can resume on another thread, where "pure" calls give other thread-local
    // addresses.
    let may_change_thread = editor.is_coroutine && instruction.opcode.is_call();
    if !instruction.has_result()
        || instruction.ty == Type::TOKEN
        || matches!(instruction.opcode, Opcode::Phi | Opcode::Alloca)
        || effects.intersects(Effects::WRITES | Effects::CONVERGENT | Effects::PINNED)
        || instruction.opcode == Opcode::Load && !instruction.is_simple_access()
        || may_change_thread
    {
        return None;
    }
    Some(if effects.contains(Effects::READS) { Dependence::Memory } else { Dependence::Nothing })
}

/// Replaces `repeated` with `leader`, which computes the same, and says so.
pub(crate) fn replace_repeated(editor: &mut Editor, repeated: InstId, leader: Value) {
    editor.remark(repeated, |say| match leader {
        Value::Constant(_) => format!("{} is {} here", say.value(repeated), say.value(leader)),
        _ => format!("{} repeats {}", say.value(repeated), say.value(leader)),
    });
    if let Value::Instruction(leader) = leader {
        keep_shared_promises(editor, leader, repeated);
    }
    editor.replace(repeated, leader);
}

/// Drops the flags and metadata of `leader` that `other` lacks, so that it can serve both their
/// users.
pub(crate) fn keep_shared_promises(editor: &mut Editor, leader: InstId, other: InstId) {
    let (context, kept, other) = (editor.context(), editor.shared(leader), editor.shared(other));
    let flags = kept.flags - ((Flags::POISON_GENERATING | Flags::FAST) - other.flags);
    if (flags, kept.attachments) != (kept.flags, other.attachments) {
        let attachments = context.filtered_attachments(kept.attachments, |kind, node| {
            context.attachment(other.attachments, kind) == Some(node)
        });
        editor.modify(leader, |instruction| {
            (instruction.flags, instruction.attachments) = (flags, attachments)
        });
    }
}

/// A table for a preorder walk of the dominator tree, which forgets what a block added on leaving
/// it.
pub(crate) struct Scoped<K, V> {
    entries: IndexMap<K, V, FxBuildHasher>,
    /// For each insertion its depth, its place in `entries`, and what stood there.
    shadowed: Vec<(u32, usize, Option<V>)>,
    depth: u32,
}

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        // Most functions then never make the table grow.
        let entries = IndexMap::with_capacity_and_hasher(28, FxBuildHasher);
        Scoped { entries, shadowed: Vec::with_capacity(32), depth: 0 }
    }
}

impl<K: Eq + Hash, V: Copy> Scoped<K, V> {
    pub(crate) fn enter(&mut self, depth: u32) {
        while let Some((_, place, old)) =
            self.shadowed.pop_if(|(scope_depth, ..)| *scope_depth >= depth)
        {
            match old {
                Some(old) => self.entries[place] = old,
                None => _ = self.entries.pop(),
            }
        }
        self.depth = depth;
    }

    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).copied()
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        let (place, old) = self.entries.insert_full(key, value);
        self.shadowed.push((self.depth, place, old));
    }
}
