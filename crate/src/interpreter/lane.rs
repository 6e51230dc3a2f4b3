//! One lane of an operation, with undefined and free bits carried through it.

use smallvec::SmallVec;

use super::choice::{Choices, Role};
use super::datum::{Datum, Known, Word};
use super::{RunResult, undefined, unsupported};
use crate::eval::{self, FloatClass, Outcome, Scalar, Width};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, Opcode};

/// How many combinations of its operands' values one operation is tried on.
const COMBINATIONS: usize = 216;

type Bits = SmallVec<[u128; 4]>;

pub(crate) struct Lane<'a> {
    /// For the message, if it is not supported.
    pub name: &'a str,
    /// With it, fewer bits of the result are taken to vary.
    pub opcode: Option<Opcode>,
    pub flags: Flags,
    pub from: Scalar,
    pub to: Scalar,
    /// Like `fneg`, it keeps the payload of a NaN.
    pub copies_bits: bool,
    pub apply: &'a dyn Fn(&[u128]) -> Outcome,
}

impl<'a> Lane<'a> {
    pub(crate) fn new(
        name: &'a str,
        [from, to]: [Scalar; 2],
        apply: &'a dyn Fn(&[u128]) -> Outcome,
    ) -> Lane<'a> {
        Lane { name, opcode: None, flags: Flags::empty(), from, to, copies_bits: false, apply }
    }

    pub(crate) fn evaluate(&self, words: &[Word], choices: &mut Choices) -> RunResult<Datum> {
        let bits: Bits = words.iter().map(|word| word.bits).collect();
        let Some(mut result) = self.settle((self.apply)(&bits))?.map(Word::of) else {
            // Another value of an operand may be worse than poison.
            if words.iter().any(|word| word.undefined != 0) {
                self.with_undef(words, 0, choices)?;
            }
            if words.iter().any(|word| word.free != 0) {
                choices.nondeterminism = choices.freedom;
            }
            return Ok(Datum::Poison);
        };
        if words.iter().any(|word| word.undefined != 0) {
            let Some(varied) = self.with_undef(words, result.bits, choices)? else {
                return Ok(Datum::Poison);
            };
            result = varied;
        }
        let ignores_sign = self.flags.contains(Flags::NSZ) && choices.role == Role::Before;
        if ignores_sign || words.iter().any(|word| word.free != 0) {
            result.free = self.free_bits(words, result.bits, choices);
        }
        if let Scalar::Float(kind) = self.to {
            self.loosen(kind, words, &mut result, choices);
        }
        Ok(Datum::Word(result))
    }

    /// `None` is poison.
    fn settle(&self, outcome: Outcome) -> RunResult<Option<u128>> {
        match outcome {
            Outcome::Bits(bits) => Ok(Some(bits)),
            Outcome::Poison => Ok(None),
            Outcome::Undefined(what) => undefined(what),
            Outcome::Unsupported => unsupported(format!("{} on this type", self.name)),
        }
    }

    /// If some value of `undef` gives poison or undefined behaviour, that is what happens.
    fn with_undef(
        &self,
        words: &[Word],
        bits: u128,
        choices: &mut Choices,
    ) -> RunResult<Option<Word>> {
        if choices.role == Role::Alone {
            return Ok(Some(Word { undefined: self.dependent_bits(words), ..Word::of(bits) }));
        }
        let values = words.iter().map(|word| match choices.role {
            Role::After if word.undefined == 0 => [word.bits][..].into(),
            Role::After if !word.is_arbitrary() => {
                [word.bits, word.bits ^ word.undefined][..].into()
            }
            _ => extremes(word.bits, word.undefined),
        });
        let outcomes = self.outcomes(&values.collect::<Vec<Bits>>());
        let results = outcomes.into_iter().map(|outcome| self.settle(outcome));
        let results = results.collect::<RunResult<Vec<_>>>()?;
        let Some(results) = results.into_iter().collect::<Option<Vec<u128>>>() else {
            return Ok(None);
        };
        if choices.role == Role::After {
            let bits = results[choices.any(results.len())];
            let changes = results.iter().map(|other| other ^ bits);
            let undefined = changes.max_by_key(|change| change.count_ones()).unwrap_or(0);
            return Ok(Some(Word { undefined, ..Word::of(bits) }));
        }
        let undefined = match is_exhausted(words.iter().map(|word| word.undefined)) {
            true => results.iter().fold(0, |all, other| all | other ^ bits),
            false => self.dependent_bits(words),
        };
        Ok(Some(Word { undefined, ..Word::of(bits) }))
    }

    fn free_bits(&self, words: &[Word], bits: u128, choices: &mut Choices) -> u128 {
        // From here on, `undefined` stands for the free bits, since they spread in the same way.
        let mut words: SmallVec<[Word; 4]> =
            words.iter().map(|word| Word { undefined: word.free, ..*word }).collect();
        let sign = self.from.width().sign_bit();
        let is_near_zero = |word: &Word| self.from.width().signed(word.bits).unsigned_abs() <= 1;
        let is_sign_test = matches!(self.opcode, Some(Opcode::ICmp(_)))
            && words.iter().any(|word| word.free == 0 && is_near_zero(word));
        for word in &mut words {
            if self.flags.contains(Flags::NSZ) && self.class(word.bits) == Some(FloatClass::Zero) {
                word.undefined |= sign;
                choices.freedom = Some(ZERO_SIGN);
            }
            // Against -1, 0 and 1, the odd numbers behave as all numbers but zero do.
            if is_sign_test && word.known == Known::NotZero {
                (word.bits, word.undefined) = (word.bits | 1, word.undefined & !1);
            }
        }
        let values: Vec<Bits> =
            words.iter().map(|word| extremes(word.bits, word.undefined)).collect();
        let mut seen = 0;
        for outcome in self.outcomes(&values) {
            match outcome {
                Outcome::Bits(other) => seen |= other ^ bits,
                _ => choices.nondeterminism = choices.freedom,
            }
        }
        // One NaN is as good as another, so only its sign counts.
        let masks = words.iter().map(|word| match self.class(word.bits) {
            Some(FloatClass::QuietNan) if word.undefined & !nan_bits(self.from) == 0 => sign,
            _ => word.undefined,
        });
        if is_exhausted(masks) { seen } else { self.dependent_bits(&words) }
    }

    /// The sign and the payload of a NaN are free, and with `nsz` the sign of a zero.
    fn loosen(&self, kind: FloatKind, words: &[Word], result: &mut Word, choices: &mut Choices) {
        let sign = self.to.width().sign_bit();
        let (free, freedom) = match eval::float_class(kind, result.bits) {
            Some(FloatClass::Zero) if self.flags.contains(Flags::NSZ) => {
                result.bits ^= if choices.flips_zero() { sign } else { 0 };
                (sign, ZERO_SIGN)
            }
            Some(FloatClass::QuietNan | FloatClass::SignallingNan) if !self.copies_bits => {
                let is_signalling =
                    |word: &Word| self.class(word.bits) == Some(FloatClass::SignallingNan);
                let quiet = if words.iter().any(is_signalling) { eval::quiet_bit(kind) } else { 0 };
                (nan_bits(self.to) | quiet, "the bits of a NaN")
            }
            Some(FloatClass::Subnormal) if choices.flushes_denormals => {
                choices.nondeterminism = Some("whether denormals are flushed");
                return;
            }
            _ => return,
        };
        if choices.role == Role::Before {
            result.free |= free;
            choices.freedom = Some(freedom);
        }
    }

    /// Of an operand, if it is a float.
    fn class(&self, bits: u128) -> Option<FloatClass> {
        let Scalar::Float(kind) = self.from else { return None };
        eval::float_class(kind, bits)
    }

    /// For each way to take one of the values of each operand.
    fn outcomes(&self, values: &[Bits]) -> Vec<Outcome> {
        let count = values.iter().fold(1usize, |count, values| count.saturating_mul(values.len()));
        let combination = |mut number: usize| -> Bits {
            let digits = values.iter().map(|values| {
                let value = values[number % values.len()];
                number /= values.len();
                value
            });
            digits.collect()
        };
        (0..count.min(COMBINATIONS)).map(|number| (self.apply)(&combination(number))).collect()
    }

    /// At least the bits of the result that depend on undefined bits of the operands.
    fn dependent_bits(&self, words: &[Word]) -> u128 {
        let all = self.to.width().all_ones();
        self.opcode.and_then(|opcode| spread(opcode, self.from.width(), words)).unwrap_or(all) & all
    }
}

const ZERO_SIGN: &str = "the sign of a zero";

/// The sign and the payload.
fn nan_bits(scalar: Scalar) -> u128 {
    let Scalar::Float(kind) = scalar else { return 0 };
    scalar.width().sign_bit() | (eval::quiet_bit(kind) - 1)
}

/// The values at which an operation is likeliest to overflow, if the bits of `mask` may vary.
fn extremes(bits: u128, mask: u128) -> Bits {
    let mut values = Bits::from_slice(&[bits]);
    let Some(top) = mask.checked_ilog2().map(|place| 1 << place) else { return values };
    for fill in [0, mask, top, mask ^ top, mask & mask.wrapping_neg()] {
        let value = bits & !mask | fill;
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

/// Whether [`extremes`] gives every value of operands with these masks.
fn is_exhausted(mut masks: impl ExactSizeIterator<Item = u128>) -> bool {
    masks.len() <= 3 && masks.all(|mask| mask.count_ones() <= 2)
}

/// `None` if any bit of the result may depend on the undefined bits of the operands.
fn spread(opcode: Opcode, from: Width, words: &[Word]) -> Option<u128> {
    let (a, b) = (words[0], words[words.len() - 1]);
    let either = a.undefined | b.undefined;
    let known = (b.undefined == 0).then_some(b.bits);
    let shift = known.filter(|bits| *bits < from.bits().into()).map(|bits| bits as u32);
    let up_to = |most: u128| u128::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    let upwards = either | either.wrapping_neg();
    Some(match opcode {
        Opcode::Binary(BinaryOp::And) => either & (a.bits | a.undefined) & (b.bits | b.undefined),
        Opcode::Binary(BinaryOp::Or) => either & (!a.bits | a.undefined) & (!b.bits | b.undefined),
        Opcode::Binary(BinaryOp::Xor) | Opcode::Cast(CastOp::Trunc | CastOp::ZExt) => either,
        Opcode::Binary(BinaryOp::Add | BinaryOp::Sub) => upwards,
        Opcode::Binary(BinaryOp::Mul) => {
            let factor = words.iter().find(|word| word.undefined == 0).map_or(1, |word| word.bits);
            upwards.checked_shl(factor.trailing_zeros()).unwrap_or(0)
        }
        Opcode::Binary(BinaryOp::UDiv) => up_to((a.bits | a.undefined).checked_div(known?)?),
        Opcode::Binary(BinaryOp::URem) => up_to(known?.checked_sub(1)?),
        Opcode::Binary(BinaryOp::SRem) if known == Some(1) => 0,
        Opcode::Binary(BinaryOp::Shl) => either << shift?,
        Opcode::Binary(BinaryOp::LShr) => either >> shift?,
        Opcode::Binary(BinaryOp::AShr) => (from.signed(either) >> shift?) as u128,
        Opcode::Cast(CastOp::SExt) => from.signed(either) as u128,
        Opcode::ICmp(predicate) if predicate.is_equality() => {
            u128::from((a.bits ^ b.bits) & !either == 0)
        }
        Opcode::ICmp(predicate) => {
            let bias = if predicate.is_signed() { from.sign_bit() } else { 0 };
            let [low, high] = [0, u128::MAX].map(|fill| {
                [a, b].map(|word| (word.bits ^ bias) & !word.undefined | fill & word.undefined)
            });
            let answers = [(low[0], high[1]), (high[0], low[1])]
                .map(|(x, y)| eval::compare_integers(predicate, from, x ^ bias, y ^ bias));
            u128::from(answers[0] != answers[1])
        }
        _ => return None,
    })
}
