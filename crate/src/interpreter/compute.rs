//! The instructions that only compute, with poison and undefined bits carried through them.

use smallvec::SmallVec;

use super::choice::{Choices, FAST_MATH, Role};
use super::code::{Offsets, Operation};
use super::datum::{self, Datum, Word};
use super::lane::Lane;
use super::{RunResult, undefined, unsupported, wide};
use crate::eval::{self, Outcome, Scalar, Width};
use crate::ir::{CastOp, Flags, Module, Opcode};

pub(crate) fn compute(
    module: &Module,
    operation: &Operation,
    operands: &[&Datum],
    choices: &mut Choices,
) -> RunResult<Datum> {
    let instruction = &*operation.instruction;
    let mut index = |datum: &Datum| match datum {
        Datum::Word(word)
            if word.undefined == 0 || choices.role == Role::After && !word.is_arbitrary() =>
        {
            if word.free != 0 {
                choices.nondeterminism = choices.freedom;
            }
            usize::try_from(word.bits).ok()
        }
        _ => None,
    };
    match (instruction.opcode, operands) {
        (Opcode::Select, &[condition, if_true, if_false]) => {
            let chosen = select(condition, if_true, if_false, choices)?;
            match operation.to {
                Some(float @ Scalar::Float(_)) if instruction.flags.intersects(Flags::FAST) => {
                    flagged_choice(instruction.flags, float, &chosen, [if_true, if_false], choices)
                }
                _ => Ok(chosen),
            }
        }
        (Opcode::Freeze, &[value]) if value.is_defined() => Ok(value.clone()),
        (Opcode::Freeze, &[value]) => {
            let mut scalars = value.scalars().into_iter();
            Datum::filled(module, instruction.ty, &mut |_, scalar| {
                choices.freeze(scalars.next().unwrap_or(&Datum::Poison), scalar.width())
            })
        }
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
            let apply = |bits: &[u128]| address(offsets, instruction.flags, to.width(), bits);
            let lane = Lane::new("getelementptr", [to, to], &apply);
            lanes(operands, &mut |words| Ok(based_on(lane.evaluate(words, choices)?, words[0])))
        }
        (Opcode::Binary(_) | Opcode::Cast(_) | Opcode::ICmp(_), _) if operation.is_wide => {
            wide::compute(module, operation, operands, choices)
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
            if matches!(opcode, Opcode::Binary(binary) if binary.is_integer_division()) {
                check_poisoned_division(opcode, from, operands, choices)?;
            }
            let (flags, copies_bits) = (instruction.flags, opcode == Opcode::FNeg);
            let apply = |bits: &[u128]| eval::operation(opcode, flags, from, to, bits);
            let lane = Lane::new(opcode.name(), [from, to], &apply);
            let lane = Lane { opcode: Some(opcode), flags, copies_bits, ..lane };
            let keeps_origin = instruction.opcode == Opcode::Cast(CastOp::AddrSpaceCast);
            lanes(operands, &mut |words| {
                let result = lane.evaluate(words, choices)?;
                Ok(if keeps_origin { based_on(result, words[0]) } else { result })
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

/// The pointer `result`, as one that is derived from `base`.
pub(crate) fn based_on(result: Datum, base: Word) -> Datum {
    match result {
        Datum::Word(word) => Datum::Word(Word { origin: base.origin, ..word }),
        other => other,
    }
}

/// A division by poison is undefined, and so is one of poison that some dividend would make so.
fn check_poisoned_division(
    opcode: Opcode,
    ty: Scalar,
    operands: &[&Datum],
    choices: &mut Choices,
) -> RunResult<()> {
    let &[dividend, divisor] = operands else { return Ok(()) };
    let apply = |bits: &[u128]| eval::operation(opcode, Flags::empty(), ty, ty, bits);
    for index in 0..divisor.parts().len().max(1) {
        let Datum::Word(divisor) = divisor.lane(index) else {
            return undefined("division by poison");
        };
        if *dividend.lane(index) == Datum::Poison {
            let worst = [Word::of(ty.width().sign_bit()), *divisor];
            Lane::new(opcode.name(), [ty, ty], &apply).evaluate(&worst, choices)?;
        }
    }
    Ok(())
}

fn select(
    condition: &Datum,
    if_true: &Datum,
    if_false: &Datum,
    choices: &mut Choices,
) -> RunResult<Datum> {
    match condition {
        Datum::Poison => if_true.try_map(&mut |_| Ok(Datum::Poison)),
        Datum::Parts(lanes) => (lanes.iter().enumerate())
            .map(|(at, lane)| select(lane, if_true.lane(at), if_false.lane(at), choices))
            .collect::<RunResult<_>>()
            .map(Datum::Parts),
        Datum::Word(word) => {
            let is_undef = word.undefined != 0 && choices.role != Role::Alone;
            let bit = if word.free != 0 && !is_undef {
                choices.free_branch(word.bits)
            } else {
                word.bits
            };
            let [taken, other] = if bit == 1 { [if_true, if_false] } else { [if_false, if_true] };
            if !is_undef {
                return Ok(taken.clone());
            }
            let mut others = other.scalars().into_iter();
            taken.try_map(&mut |taken| {
                Ok(either(taken, others.next().unwrap_or(taken), choices.role))
            })
        }
    }
}

/// A scalar that can be each of the two.
fn either(a: &Datum, b: &Datum, role: Role) -> Datum {
    let (Datum::Word(a), Datum::Word(b)) = (a, b) else { return Datum::Poison };
    let undefined = match role {
        _ if a.is_arbitrary() || b.is_arbitrary() => {
            return Datum::Word(if a.is_arbitrary() { *a } else { *b });
        }
        Role::After if a.bits == b.bits => a.undefined,
        Role::After => a.bits ^ b.bits,
        // The two might have differed in any bit that was frozen.
        _ => a.bits ^ b.bits | a.undefined | b.undefined | a.free | b.free,
    };
    Datum::Word(Word { undefined, free: a.free | b.free, origin: a.origin, ..Word::of(a.bits) })
}

/// Applies the fast-math flags of a `select` to the value that it has chosen from `arms`.
fn flagged_choice(
    flags: Flags,
    ty: Scalar,
    chosen: &Datum,
    arms: [&Datum; 2],
    choices: &mut Choices,
) -> RunResult<Datum> {
    let apply = |bits: &[u128]| match eval::operation(Opcode::FNeg, flags, ty, ty, bits) {
        Outcome::Bits(_) => Outcome::Bits(bits[0]),
        other => other,
    };
    // Some passes hold the other arm to the flags as well.
    let is_ruled_out =
        |arm: &Datum| matches!(arm, Datum::Word(word) if apply(&[word.bits]) == Outcome::Poison);
    if choices.role == Role::Before && arms.iter().flat_map(|arm| arm.scalars()).any(is_ruled_out) {
        choices.nondeterminism = Some(FAST_MATH);
    }
    let lane = Lane { flags, copies_bits: true, ..Lane::new("select", [ty, ty], &apply) };
    lanes(&[chosen], &mut |words| lane.evaluate(words, choices))
}

/// Without the test of `inbounds`, which needs the memory.
fn address(offsets: &Offsets, flags: Flags, width: Width, operands: &[u128]) -> Outcome {
    let index = offsets.index_width;
    let fits = |value: i128| index.signed(index.wrap(value as u128)) == value;
    let (mut offset, mut wraps, mut is_negative) = (i128::from(offsets.constant), false, false);
    for &(position, index_width, stride) in &offsets.scaled {
        let count = index_width.signed(operands[position]);
        let step = index.signed(index.wrap(count as u128)).wrapping_mul(stride.into());
        offset = offset.wrapping_add(step);
        wraps |= !fits(count) || !fits(step) || !fits(offset);
        is_negative |= step < 0;
    }
    let sum = (operands[0] as i128).wrapping_add(offset);
    let leaves_memory = width.wrap(sum as u128) != sum as u128;
    let is_signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
    if is_signed
        && (wraps || leaves_memory || flags.contains(Flags::NUW) && (is_negative || offset < 0))
    {
        return Outcome::Poison;
    }
    let unsigned_sum = operands[0].saturating_add(index.wrap(offset as u128));
    if flags.contains(Flags::NUW) && unsigned_sum > width.all_ones() {
        return Outcome::Poison;
    }
    Outcome::Bits(width.wrap(sum as u128))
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
                    lane.free |= piece(word.free);
                    lane.origin = word.origin;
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
