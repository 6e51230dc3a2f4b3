//! Integers of more than 128 bits, as far as packed bit fields need them.
//!
//! Such a value is held bit by bit, the lowest first, and lies in memory as a vector of `i1` would.

use super::choice::Choices;
use super::code::Operation;
use super::compute::regrouped;
use super::datum::{Datum, Word};
use super::{RunResult, unsupported};
use crate::eval::Width;
use crate::ir::{BinaryOp, CastOp, IntPredicate, Module, Opcode, Type};

pub(crate) const BIT: Width = Width::new(1).expect("it is a width");

const WIDEST: u32 = 4096;

pub(crate) fn bits(module: &Module, ty: Type) -> Option<u64> {
    let bits = module.context().integer_bits(ty).filter(|bits| (129..=WIDEST).contains(bits));
    if module.data_layout().is_big_endian() { None } else { bits.map(u64::from) }
}

/// From its decimal digits.
pub(crate) fn constant(text: &str, width: u64) -> RunResult<Datum> {
    let (digits, mut bits) = (text.trim_start_matches('-'), vec![0; width as usize]);
    let mut multiply_and_add = |factor: u32, mut carry: u32, flip: u32| {
        for bit in &mut bits {
            carry += (*bit ^ flip) * factor;
            (*bit, carry) = (carry & 1, carry >> 1);
        }
    };
    for digit in digits.chars() {
        let Some(digit) = digit.to_digit(10) else {
            return unsupported("a wide hexadecimal constant");
        };
        multiply_and_add(10, digit, 0);
    }
    if digits != text {
        multiply_and_add(1, 1, 1);
    }
    Ok(Datum::Parts(bits.into_iter().map(|bit| Datum::of(bit.into())).collect()))
}

pub(crate) fn compute(
    module: &Module,
    operation: &Operation,
    operands: &[&Datum],
    choices: &mut Choices,
) -> RunResult<Datum> {
    let instruction = &*operation.instruction;
    let width = module.context().integer_bits(instruction.ty).filter(|bits| *bits <= WIDEST);
    let Some(width) = width.map(|bits| bits as usize) else {
        return unsupported("this cast of a wide integer");
    };
    let finish = |bits: Vec<Datum>| match operation.to {
        Some(narrow) => {
            regrouped(&Datum::Parts(bits.into()), BIT, narrow.width(), false).swap_remove(0)
        }
        None => Datum::Parts(bits.into()),
    };
    let split = |value: &Datum| -> Option<Vec<Word>> {
        let parts = operation.from.map_or_else(
            || value.parts().to_vec(),
            |narrow| regrouped(value, narrow.width(), BIT, false),
        );
        parts
            .into_iter()
            .map(|part| if let Datum::Word(word) = part { Some(word) } else { None })
            .collect()
    };
    let Some((a, b)) = split(operands[0]).zip(split(operands[operands.len() - 1])) else {
        return Ok(finish(vec![Datum::Poison; width]));
    };
    if !instruction.flags.is_empty() {
        choices.nondeterminism = Some("the flags of a wide integer operation");
    }
    if a.iter().chain(&b).any(|bit| bit.free != 0) {
        choices.nondeterminism = choices.freedom;
    }
    let shift = b
        .iter()
        .rev()
        .fold(0usize, |sum, bit| sum.saturating_mul(2).saturating_add(bit.bits as usize));
    let (zero, sign) = (Word::default(), a.last().copied().unwrap_or_default());
    let is = |word: Word, bit| word.bits == bit && word.undefined == 0;
    let bit = |at: usize| {
        let [x, y] = [&a, &b].map(|bits| bits.get(at).copied().unwrap_or_default());
        let either = x.undefined | y.undefined;
        Some(match instruction.opcode {
            Opcode::Cast(CastOp::Trunc | CastOp::ZExt) => x,
            Opcode::Cast(CastOp::SExt) => a.get(at).copied().unwrap_or(sign),
            Opcode::Binary(BinaryOp::Shl) => at.checked_sub(shift).map_or(zero, |from| a[from]),
            Opcode::Binary(BinaryOp::LShr) => {
                a.get(at.saturating_add(shift)).copied().unwrap_or(zero)
            }
            Opcode::Binary(BinaryOp::AShr) => {
                a.get(at.saturating_add(shift)).copied().unwrap_or(sign)
            }
            Opcode::Binary(BinaryOp::And) => Word {
                bits: x.bits & y.bits,
                undefined: if is(x, 0) || is(y, 0) { 0 } else { either },
                ..zero
            },
            Opcode::Binary(BinaryOp::Or) => Word {
                bits: x.bits | y.bits,
                undefined: if is(x, 1) || is(y, 1) { 0 } else { either },
                ..zero
            },
            Opcode::Binary(BinaryOp::Xor) => {
                Word { bits: x.bits ^ y.bits, undefined: either, ..zero }
            }
            Opcode::ICmp(predicate) if predicate.is_equality() => Word {
                bits: (a.iter().zip(&b).all(|(x, y)| x.bits == y.bits)
                    == (predicate == IntPredicate::Eq))
                    .into(),
                undefined: a.iter().chain(&b).any(|bit| bit.undefined != 0).into(),
                ..zero
            },
            _ => return None,
        })
    };
    let is_shift = matches!(
        instruction.opcode,
        Opcode::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
    );
    match (0..width).map(|at| bit(at).map(Datum::Word)).collect() {
        _ if is_shift && shift >= width => Ok(finish(vec![Datum::Poison; width])),
        Some(bits) => Ok(finish(bits)),
        None => unsupported(format!("{} on more than 128 bits", instruction.opcode.name())),
    }
}
