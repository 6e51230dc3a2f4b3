//! What is known of the bits of an integer. All of it holds unless the value is poison.

use super::pattern::Patterns;
use super::range::Range;
use crate::eval::{Width, fold};
use crate::ir::{BinaryOp, CastOp, Editor, Flags, Instruction, Opcode, Value};

/// How many definitions are looked through.
const DEPTH: u32 = 5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KnownBits {
    pub zeros: u128,
    pub ones: u128,
}

pub(crate) fn known(editor: &Editor, value: Value) -> KnownBits {
    known_within(editor, value, DEPTH)
}

/// Whether all the bits of `mask` are clear in the value.
pub(crate) fn are_clear(editor: &Editor, value: Value, mask: u128) -> bool {
    known(editor, value).zeros & mask == mask
}

pub(crate) fn is_non_negative(editor: &Editor, value: Value) -> bool {
    editor.width(value).is_some_and(|width| are_clear(editor, value, width.sign_bit()))
}

/// The unsigned operation that can stand for a signed one, because no operand is negative.
pub(crate) fn unsigned_form(
    instruction: &Instruction,
    is_non_negative: impl Fn(Value) -> bool,
) -> Option<Opcode> {
    let (unsigned, signed_operands) = match instruction.opcode {
        Opcode::Binary(BinaryOp::SDiv) => (Opcode::Binary(BinaryOp::UDiv), 2),
        Opcode::Binary(BinaryOp::SRem) => (Opcode::Binary(BinaryOp::URem), 2),
        Opcode::Binary(BinaryOp::AShr) => (Opcode::Binary(BinaryOp::LShr), 1),
        Opcode::Cast(CastOp::SExt) => (Opcode::Cast(CastOp::ZExt), 1),
        Opcode::Cast(CastOp::SIToFP) => (Opcode::Cast(CastOp::UIToFP), 1),
        _ => return None,
    };
    let operands = &instruction.operands[..signed_operands];
    operands.iter().all(|operand| is_non_negative(*operand)).then_some(unsigned)
}

/// A range that holds the value.
pub(crate) fn range(editor: &Editor, value: Value, width: Width) -> Range {
    if let Some((CastOp::SExt, narrow)) = editor.cast(value)
        && let Some(half) = editor.width(narrow).map(Width::sign_bit)
        && !is_non_negative(editor, narrow)
    {
        return Range::between(width, half.wrapping_neg(), half - 1);
    }
    if let Some((_, divisor @ 1..)) = editor.with_integer(value, BinaryOp::URem) {
        return Range::between(width, 0, divisor - 1);
    }
    let KnownBits { zeros, ones } = known(editor, value);
    Range::between(width, ones, !zeros)
}

/// Whether the value is never undef or poison.
pub(crate) fn is_well_defined(editor: &Editor, value: Value) -> bool {
    is_well_defined_within(editor, value, DEPTH)
}

fn is_well_defined_within(editor: &Editor, value: Value, depth: u32) -> bool {
    use BinaryOp::*;
    let context = editor.context();
    let definition = match value {
        Value::Constant(constant) => return fold::is_well_defined(context, constant),
        Value::Argument(index) => {
            return context
                .has_attribute(editor.parameters()[index as usize].attributes, "noundef");
        }
        Value::Instruction(id) => &editor[id],
    };
    match definition.opcode {
        Opcode::Freeze | Opcode::Alloca => true,
        Opcode::Load => context.attachment(definition.attachments, "noundef").is_some(),
        Opcode::Binary(Shl | LShr | AShr) => {
            let amount = editor.integer(definition.operands[1]).zip(editor.width(value));
            depth > 0
                && definition.flags.is_empty()
                && amount.is_some_and(|(amount, width)| amount < width.bits().into())
                && is_well_defined_within(editor, definition.operands[0], depth - 1)
        }
        Opcode::Binary(Add | Sub | Mul | And | Or | Xor)
        | Opcode::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt)
        | Opcode::ICmp(_)
        | Opcode::Select => {
            depth > 0
                && definition.flags.is_empty()
                && definition
                    .operands
                    .iter()
                    .all(|part| is_well_defined_within(editor, *part, depth - 1))
        }
        _ => {
            definition.call_site().is_some_and(|site| context.has_attribute(site.result, "noundef"))
        }
    }
}

fn known_within(editor: &Editor, value: Value, depth: u32) -> KnownBits {
    let Some(width) = editor.width(value) else { return KnownBits::default() };
    if let Some(bits) = editor.integer(value) {
        return KnownBits { zeros: width.wrap(!bits), ones: bits };
    }
    if depth == 0 {
        return KnownBits::default();
    }
    let Some(definition) = editor.definition(value) else {
        return KnownBits::default();
    };
    let operand = |index: usize| known_within(editor, definition.operands[index], depth - 1);
    let common =
        |a: KnownBits, b: KnownBits| KnownBits { zeros: a.zeros & b.zeros, ones: a.ones & b.ones };
    let KnownBits { zeros, ones } = match definition.opcode {
        Opcode::Binary(operation) => {
            let amount = editor
                .integer(definition.operands[1])
                .filter(|amount| *amount < width.bits().into());
            binary(operation, definition.flags, width, [operand(0), operand(1)], amount)
        }
        Opcode::Cast(operation @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc))
            if let Some(from) = editor.width(definition.operands[0]) =>
        {
            let KnownBits { zeros, ones } = operand(0);
            match operation {
                CastOp::SExt => {
                    KnownBits { zeros: from.signed(zeros) as u128, ones: from.signed(ones) as u128 }
                }
                _ => KnownBits { zeros: zeros | !from.all_ones(), ones },
            }
        }
        Opcode::Select => common(operand(1), operand(2)),
        // A phi may be part of a cycle, so the search past it is shallow.
        Opcode::Phi if definition.operands.len() <= 4 => {
            let entries = definition.operands.iter();
            let entries = entries.map(|entry| known_within(editor, *entry, (depth - 1).min(1)));
            entries.reduce(common).unwrap_or_default()
        }
        _ => KnownBits::default(),
    };
    KnownBits { zeros: width.wrap(zeros), ones: width.wrap(ones) }
}

/// `amount` is the right operand, if it is a constant that a shift can take.
fn binary(
    operation: BinaryOp,
    flags: Flags,
    width: Width,
    [a, b]: [KnownBits; 2],
    amount: Option<u128>,
) -> KnownBits {
    use BinaryOp::*;
    let low = |count: u32| 1u128.checked_shl(count).map_or(u128::MAX, |bit| bit - 1);
    let [most_a, most_b] = [a, b].map(|known| width.wrap(!known.zeros));
    let [low_a, low_b] = [a, b].map(|known| known.zeros.trailing_ones());
    let above = |most: Option<u128>| most.map_or(0, |most| !low(128 - most.leading_zeros()));
    let sign = if flags.contains(Flags::NSW) { a.zeros & b.zeros & width.sign_bit() } else { 0 };
    let (zeros, ones) = match (operation, amount) {
        (And, _) => (a.zeros | b.zeros, a.ones & b.ones),
        (Or, _) => (a.zeros & b.zeros, a.ones | b.ones),
        (Xor, _) => (a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros),
        (Shl, Some(amount)) => (a.zeros << amount | low(amount as u32), a.ones << amount),
        (Shl, None) => (low(low_a), 0),
        (LShr, Some(amount)) => (!(most_a >> amount), a.ones >> amount),
        (AShr, Some(amount)) => {
            ((width.signed(a.zeros) >> amount) as u128, (width.signed(a.ones) >> amount) as u128)
        }
        (LShr | UDiv, _) => (above(Some(most_a)), 0),
        (URem, _) => (above(Some(most_a.min(most_b))), 0),
        (Add, _) => (low(low_a.min(low_b)) | above(most_a.checked_add(most_b)) | sign, 0),
        (Sub, _) => (low(low_a.min(low_b)), 0),
        (Mul, _) => (low(low_a + low_b) | above(most_a.checked_mul(most_b)) | sign, 0),
        _ => (0, 0),
    };
    KnownBits { zeros, ones }
}
