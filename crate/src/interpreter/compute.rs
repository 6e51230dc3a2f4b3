//! The instructions that only compute, with poison and undefined bits carried through them.

use smallvec::SmallVec;

use super::code::{Offsets, Operation};
use super::datum::{self, Datum, Word};
use super::{RunResult, undefined, unsupported, wide};
use crate::eval::{self, Outcome, Scalar, Width};
use crate::ir::{BinaryOp, CastOp, Flags, Module, Opcode};

/// What makes a run nondeterministic, if anything: another result may then be just as correct.
pub(crate) type Nondeterminism = Option<&'static str>;

pub(crate) const PLACEMENT: &str = "where objects lie in memory";
pub(crate) const FROZEN: &str = "a freeze of poison or undef";

pub(crate) fn compute(
    module: &Module,
    operation: &Operation,
    operands: &[&Datum],
    nondeterminism: &mut Nondeterminism,
) -> RunResult<Datum> {
    let instruction = &*operation.instruction;
    let index = |datum: &Datum| match datum {
        Datum::Word(Word { bits, undefined: 0 }) => usize::try_from(*bits).ok(),
        _ => None,
    };
    match (instruction.opcode, operands) {
        (Opcode::Select, &[condition, if_true, if_false]) => {
            if instruction.flags.intersects(Flags::FAST) {
                *nondeterminism = Some("fast-math flags");
            }
            select(condition, if_true, if_false, nondeterminism)
        }
        (Opcode::Freeze, &[value]) => value.try_map(&mut |scalar| {
            Ok(match scalar {
                Datum::Word(Word { undefined: 0, .. }) => scalar.clone(),
                _ => {
                    *nondeterminism = Some(FROZEN);
                    Datum::of(if let Datum::Word(word) = scalar { word.bits } else { 0 })
                }
            })
        }),
        (Opcode::ExtractValue, &[whole]) => {
            Ok(instruction.indices().iter().fold(whole, |part, at| part.lane(*at as usize)).clone())
        }
        (Opcode::InsertValue, &[whole, part]) => Ok(inserted(whole, instruction.indices(), part)),
        (Opcode::ExtractElement, &[vector, at]) => {
            Ok(index(at).and_then(|at| vector.parts().get(at)).map_or(Datum::Poison, Datum::clone))
        }
        (Opcode::InsertElement, &[vector, lane, at]) => {
            match index(at).filter(|at| *at < vector.parts().len()) {
                Some(at) => Ok(inserted(vector, &[at as u32], lane)),
                None => vector.try_map(&mut |_| Ok(Datum::Poison)),
            }
        }
        (Opcode::ShuffleVector, &[first, second, mask]) => mask.try_map(&mut |at| {
            let lane = index(at).and_then(|at| first.parts().iter().chain(second.parts()).nth(at));
            Ok(lane.map_or(Datum::Poison, Datum::clone))
        }),
        (Opcode::GetElementPtr, _) => {
            let (Some(offsets), Some(to)) = (&operation.offsets, operation.to) else {
                return unsupported("the size of a type that the text does not define");
            };
            lanes(operands, &mut |words| Ok(address(offsets, instruction.flags, to.width(), words)))
        }
        (Opcode::Binary(_) | Opcode::Cast(_) | Opcode::ICmp(_), _) if operation.is_wide => {
            wide::compute(module, operation, operands, nondeterminism)
        }
        (Opcode::Cast(CastOp::BitCast), &[value]) if operation.from != operation.to => {
            let (from, to) = lane_types(module, operation)?;
            let is_vector = module.context().vector_shape(instruction.ty).is_some();
            let lanes =
                regrouped(value, from.width(), to.width(), module.data_layout().is_big_endian());
            Ok(if is_vector { Datum::Parts(lanes.into()) } else { lanes[0].clone() })
        }
        (Opcode::Cast(CastOp::BitCast), &[value]) => {
            let is_vector = module.context().vector_shape(instruction.ty).is_some();
            Ok(match value {
                Datum::Parts(_) if is_vector => value.clone(),
                _ if is_vector => Datum::Parts([value.clone()].into()),
                _ => value.lane(0).clone(),
            })
        }
        (Opcode::Binary(operation), &[_, divisor])
            if operation.is_integer_division()
                && (*divisor == Datum::Poison || divisor.parts().contains(&Datum::Poison)) =>
        {
            undefined("division by poison")
        }
        // Some divisors make the division undefined even when the dividend is poison.
        (Opcode::Binary(division), &[Datum::Poison, Datum::Word(divisor)])
            if division.is_integer_division() =>
        {
            let (from, to) = lane_types(module, operation)?;
            let worst = [from.width().sign_bit(), divisor.bits];
            match eval::operation(instruction.opcode, crate::ir::Flags::empty(), from, to, &worst) {
                eval::Outcome::Undefined(kind) => undefined(kind),
                _ => Ok(Datum::Poison),
            }
        }
        (
            Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_),
            _,
        ) => {
            let (from, to) = lane_types(module, operation)?;
            let opcode = match instruction.opcode {
                Opcode::Cast(
                    CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast,
                ) => Opcode::Cast(CastOp::Trunc),
                opcode => opcode,
            };
            lanes(operands, &mut |words| {
                let bits = [words[0].bits, words[words.len() - 1].bits];
                let outcome =
                    eval::operation(opcode, instruction.flags, from, to, &bits[..words.len()]);
                let is_undefined = words.iter().any(|word| word.undefined != 0);
                let mask =
                    is_undefined.then(|| undefined_bits(opcode, from.width(), to.width(), words));
                settle(outcome, instruction.flags, to, mask, nondeterminism)
                    .unwrap_or_else(|| unsupported(format!("{} on this type", opcode.name())))
            })
        }
        (opcode, _) => unsupported(format!("the instruction {}", opcode.name())),
    }
}

pub(crate) fn lane_types(module: &Module, operation: &Operation) -> RunResult<(Scalar, Scalar)> {
    match (operation.from, operation.to) {
        (Some(from), Some(to)) => Ok((from, to)),
        (None, _) => datum::unsupported_type(module, operation.operand_type),
        _ => datum::unsupported_type(module, operation.instruction.ty),
    }
}

/// Applies `compute` to each lane in which no operand is poison.
pub(crate) fn lanes(
    operands: &[&Datum],
    compute: &mut dyn FnMut(&[Word]) -> RunResult<Datum>,
) -> RunResult<Datum> {
    let mut lane = |index: usize| {
        let mut words = SmallVec::<[Word; 4]>::new();
        for operand in operands {
            let Datum::Word(word) = operand.lane(index) else { return Ok(Datum::Poison) };
            words.push(*word);
        }
        compute(&words)
    };
    match operands.iter().map(|operand| operand.parts().len()).max() {
        Some(count @ 1..) => (0..count).map(lane).collect::<RunResult<_>>().map(Datum::Parts),
        _ => lane(0),
    }
}

/// The value of an outcome, if it is supported. `mask` is given if an operand had undefined bits.
pub(crate) fn settle(
    outcome: Outcome,
    flags: Flags,
    to: Scalar,
    mask: Option<u128>,
    nondeterminism: &mut Nondeterminism,
) -> Option<RunResult<Datum>> {
    if flags.intersects(Flags::FAST - Flags::POISON_GENERATING) {
        *nondeterminism = Some("fast-math flags");
    }
    Some(match outcome {
        Outcome::Bits(bits) => {
            if matches!(to, Scalar::Float(kind) if !eval::is_portable(kind, bits)) {
                *nondeterminism = Some("the bits of a NaN or a denormal");
            }
            Ok(Datum::Word(Word { bits, undefined: to.width().wrap(mask.unwrap_or(0)) }))
        }
        Outcome::Poison => {
            *nondeterminism = mask.map(|_| "the value of undef").or(*nondeterminism);
            Ok(Datum::Poison)
        }
        Outcome::Undefined(what) => undefined(what),
        Outcome::Unsupported => return None,
    })
}

/// At least the bits of the result that depend on undefined bits of the operands.
fn undefined_bits(opcode: Opcode, from: Width, to: Width, words: &[Word]) -> u128 {
    let (a, b) = (words[0], words[words.len() - 1]);
    let either = a.undefined | b.undefined;
    let shift = (b.undefined == 0 && b.bits < from.bits().into()).then_some(b.bits as u32);
    match (opcode, shift) {
        (Opcode::Binary(BinaryOp::And), _) => {
            either & (a.bits | a.undefined) & (b.bits | b.undefined)
        }
        (Opcode::Binary(BinaryOp::Or), _) => {
            either & (!a.bits | a.undefined) & (!b.bits | b.undefined)
        }
        (Opcode::Binary(BinaryOp::Xor) | Opcode::Cast(CastOp::Trunc | CastOp::ZExt), _) => either,
        (Opcode::Binary(BinaryOp::Mul), _) if words.contains(&Word::default()) => 0,
        (Opcode::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), _) => {
            either | either.wrapping_neg()
        }
        (Opcode::Binary(BinaryOp::Shl), Some(shift)) => either << shift,
        (Opcode::Binary(BinaryOp::LShr), Some(shift)) => either >> shift,
        (Opcode::Binary(BinaryOp::AShr), Some(shift)) => (from.signed(either) >> shift) as u128,
        (Opcode::Cast(CastOp::SExt), _) => from.signed(either) as u128,
        (Opcode::ICmp(predicate), _) => {
            let differing = (a.bits ^ b.bits) & !either;
            let bias = if predicate.is_signed() { from.sign_bit() } else { 0 };
            let [low, high] = [0, u128::MAX].map(|fill| {
                [a, b].map(|word| (word.bits ^ bias) & !word.undefined | fill & word.undefined)
            });
            let answers = [(low[0], high[1]), (high[0], low[1])]
                .map(|(x, y)| eval::compare_integers(predicate, from, x ^ bias, y ^ bias));
            u128::from(if predicate.is_equality() {
                differing == 0
            } else {
                answers[0] != answers[1]
            })
        }
        _ => to.all_ones(),
    }
}

fn select(
    condition: &Datum,
    if_true: &Datum,
    if_false: &Datum,
    nondeterminism: &mut Nondeterminism,
) -> RunResult<Datum> {
    match condition {
        Datum::Poison => if_true.try_map(&mut |_| Ok(Datum::Poison)),
        Datum::Parts(lanes) => (lanes.iter().enumerate())
            .map(|(at, lane)| select(lane, if_true.lane(at), if_false.lane(at), nondeterminism))
            .collect::<RunResult<_>>()
            .map(Datum::Parts),
        Datum::Word(word) => {
            if word.undefined != 0 && if_true != if_false {
                *nondeterminism = Some("the value of undef");
            }
            Ok(if word.bits == 1 { if_true } else { if_false }.clone())
        }
    }
}

/// Without the test of `inbounds`, which needs the memory.
fn address(offsets: &Offsets, flags: Flags, width: Width, words: &[Word]) -> Datum {
    let index = offsets.index_width;
    let fits = |value: i128| index.signed(index.wrap(value as u128)) == value;
    let (mut offset, mut wraps, mut is_negative) = (i128::from(offsets.constant), false, false);
    for &(position, index_width, stride) in &offsets.scaled {
        let count = index_width.signed(words[position].bits);
        let step = index.signed(index.wrap(count as u128)).wrapping_mul(stride.into());
        offset = offset.wrapping_add(step);
        wraps |= !fits(count) || !fits(step) || !fits(offset);
        is_negative |= step < 0;
    }
    let sum = (words[0].bits as i128).wrapping_add(offset);
    let leaves_memory = width.wrap(sum as u128) != sum as u128;
    let is_signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
    if is_signed
        && (wraps || leaves_memory || flags.contains(Flags::NUW) && (is_negative || offset < 0))
    {
        return Datum::Poison;
    }
    let is_undefined = words.iter().any(|word| word.undefined != 0);
    Datum::Word(Word {
        bits: width.wrap(sum as u128),
        undefined: if is_undefined { width.all_ones() } else { 0 },
    })
}

fn inserted(whole: &Datum, path: &[u32], part: &Datum) -> Datum {
    let [first, rest @ ..] = path else { return part.clone() };
    let parts = whole.parts().iter().zip(0..);
    Datum::Parts(
        parts
            .map(
                |(member, at)| {
                    if at == *first { inserted(member, rest, part) } else { member.clone() }
                },
            )
            .collect(),
    )
}

/// The same bits in lanes of another width. The last lane is padded with zeros.
pub(crate) fn regrouped(value: &Datum, from: Width, to: Width, is_big_endian: bool) -> Vec<Datum> {
    let count = value.parts().len().max(1);
    let (mut lanes, mut filled) = (Vec::new(), to.bits());
    for index in 0..count {
        let source = value.lane(if is_big_endian { count - 1 - index } else { index });
        let mut taken = 0;
        while taken < from.bits() {
            if filled == to.bits() {
                lanes.push(Datum::ZERO);
                filled = 0;
            }
            let length = (from.bits() - taken).min(to.bits() - filled);
            let piece = |bits: u128| (bits >> taken & u128::MAX >> (128 - length)) << filled;
            match (lanes.last_mut(), source) {
                (Some(Datum::Word(lane)), Datum::Word(word)) => {
                    lane.bits |= piece(word.bits);
                    lane.undefined |= piece(word.undefined);
                }
                (Some(lane), _) => *lane = Datum::Poison,
                (None, _) => {}
            }
            (taken, filled) = (taken + length, filled + length);
        }
    }
    if is_big_endian {
        lanes.reverse();
    }
    lanes
}
