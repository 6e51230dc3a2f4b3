//! One lane of an operation on numbers. Arithmetic on floats is an unknown function of its operands.

use super::Executor;
use super::instruction::title;
use crate::eval::{self, Outcome, Width};
use crate::ir::{CastOp, Flags, Instruction, Intrinsic, Opcode};
use crate::prover::formula::Term;
use crate::prover::integer::{self, Computed};
use crate::prover::value::{Kind, Scalar, Scalars, WILD, kinds};
use crate::prover::{Attempt, float, unmodelled};

/// The fast-math flags that allow another result.
const APPROXIMATE: Flags = Flags::FAST.difference(Flags::POISON_GENERATING);

impl<'t> Executor<'_, 't> {
    /// `kinds` are those of the first operand and of the result.
    pub(super) fn arithmetic(
        &mut self,
        instruction: &Instruction,
        kinds: [Kind; 2],
        lane: &[Scalar<'t>],
    ) -> Attempt<Scalar<'t>> {
        let (a, b, flags) = (lane[0], lane[lane.len() - 1], instruction.flags);
        let (poison, width) = (a.poison | b.poison, kinds[1].width());
        let computed = match instruction.opcode {
            _ if a.bits.width() != b.bits.width() => None,
            _ if kinds.iter().any(|kind| matches!(kind, Kind::Float(_))) => {
                return self.on_floats(instruction, kinds, lane);
            }
            Opcode::Binary(operation) => {
                if operation.is_integer_division() {
                    let dividend = Computed { bits: a.bits, poison: a.poison };
                    self.undefined_if(b.poison | integer::traps(operation, dividend, b.bits));
                }
                integer::binary(operation, flags, a.bits, b.bits)
            }
            Opcode::ICmp(predicate) if kinds[0].is_pointer() => {
                self.escape(lane);
                let compared = integer::compare(predicate, flags, a.bits, b.bits);
                let if_apart = self.terms.truth(predicate == crate::ir::IntPredicate::Ne);
                let are_apart =
                    self.terms.truth(predicate.is_equality()) & self.world.are_apart(a, b);
                Some(Computed { bits: are_apart.select(if_apart, compared.bits), ..compared })
            }
            Opcode::ICmp(predicate) => Some(integer::compare(predicate, flags, a.bits, b.bits)),
            Opcode::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
                self.expose(a);
                Some(Computed::of(a.bits.zext(width)))
            }
            Opcode::Cast(CastOp::IntToPtr) => {
                let pointer = Scalar::number(a.bits.zext(width), poison);
                return Ok(Scalar { object: pointer.object.like(WILD.into()), ..pointer });
            }
            Opcode::Cast(operation) => integer::cast(operation, flags, a.bits, width),
            _ => None,
        };
        match computed {
            Some(computed) => Ok(Scalar::number(computed.bits, poison | computed.poison)),
            None => unmodelled(title(instruction)),
        }
    }

    fn on_floats(
        &mut self,
        instruction: &Instruction,
        kinds: [Kind; 2],
        lane: &[Scalar<'t>],
    ) -> Attempt<Scalar<'t>> {
        let (opcode, flags) = (instruction.opcode, instruction.flags);
        let mut bits: Vec<Term> = lane.iter().map(|scalar| scalar.bits).collect();
        let computed = match (opcode, kinds[0]) {
            _ if !self.module.allows_folding(instruction) => {
                return unmodelled("this mode for floats");
            }
            (Opcode::FNeg, _) => Computed::of(float::with_sign(bits[0], !bits[0].is_negative())),
            (Opcode::FCmp(predicate), Kind::Float(kind)) => {
                Computed::of(float::compare(predicate, kind, bits[0], bits[1]))
            }
            _ => {
                if matches!(opcode, Opcode::Binary(it) if it.is_commutative())
                    && rank(bits[0]) > rank(bits[1])
                {
                    bits.swap(0, 1);
                }
                let known = |from, to, bits: &[u128]| {
                    eval::operation(opcode, Flags::empty(), from, to, bits)
                };
                let mut computed = self.opaque_float(opcode.name(), flags, kinds, &bits, known);
                if flags.contains(Flags::NNEG) {
                    computed.poison = computed.poison | bits[0].is_negative();
                }
                computed
            }
        };
        self.float_result(flags, kinds, lane, computed)
    }

    pub(super) fn float_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        flags: Flags,
        kind: Kind,
        lane: &[Scalar<'t>],
    ) -> Attempt<Scalar<'t>> {
        let (kinds, bits) = ([kind; 2], lane.iter().map(|scalar| scalar.bits).collect::<Vec<_>>());
        let computed = match (intrinsic, &bits[..]) {
            _ if bits.iter().any(|it| it.width() != kind.width()) => {
                return unmodelled("this intrinsic");
            }
            (Intrinsic::FAbs, &[a]) => Computed::of(float::with_sign(a, self.terms.truth(false))),
            (Intrinsic::CopySign, &[a, b]) => {
                Computed::of(float::with_sign(a, self.with_free_zero(flags, kind, b).is_negative()))
            }
            // The sign of a zero and the fusing are free in these, so constants have no one result.
            (Intrinsic::MinNum | Intrinsic::MaxNum | Intrinsic::FMulAdd, _) => {
                self.opaque_float(&format!("{intrinsic:?}"), flags, kinds, &bits, |_, _, _| {
                    Outcome::Unsupported
                })
            }
            _ => {
                let known = |from, to, bits: &[u128]| {
                    eval::intrinsic(intrinsic, Flags::empty(), from, to, bits)
                };
                self.opaque_float(&format!("{intrinsic:?}"), flags, kinds, &bits, known)
            }
        };
        self.float_result(flags, kinds, lane, computed)
    }

    /// A `phi`, a `select` or a call, whose flags speak of its result alone.
    pub(super) fn with_fast_math(
        &mut self,
        instruction: &Instruction,
        value: Scalars<'t>,
    ) -> Attempt<Scalars<'t>> {
        if !instruction.flags.intersects(Flags::FAST) {
            return Ok(value);
        }
        let lanes = value.into_iter().zip(kinds(self.module, instruction.ty)?);
        let flagged = |(lane, kind): (Scalar<'t>, Kind)| {
            self.float_result(instruction.flags, [kind; 2], &[lane], Computed::of(lane.bits))
        };
        lanes.map(flagged).collect()
    }

    /// Worked out by `known` if the operands are constants and there is only one right result.
    fn opaque_float(
        &mut self,
        name: &str,
        flags: Flags,
        kinds: [Kind; 2],
        operands: &[Term<'t>],
        known: impl Fn(eval::Scalar, eval::Scalar, &[u128]) -> Outcome,
    ) -> Computed<'t> {
        let name = format!("{name} {kinds:?} {}", (flags & APPROXIMATE).bits());
        let mut unknown = Computed::of(self.terms.apply(&name, operands, kinds[1].width()));
        if matches!(kinds[1], Kind::Integer(_)) {
            unknown.poison = self.terms.apply(&format!("{name} overflows"), operands, 1);
        }
        let bits = self.with_free_nan(kinds[1], unknown.bits);
        let constants: Option<Vec<u128>> = operands.iter().map(|it| it.value()).collect();
        let free = Computed { bits, ..unknown };
        let constants = constants.filter(|_| !flags.intersects(APPROXIMATE));
        let ([Some(from), Some(to)], Some(constants)) = (kinds.map(scalar), constants) else {
            return free;
        };
        match (known(from, to, &constants), kinds[1]) {
            (Outcome::Bits(bits), Kind::Float(kind))
                if float::is_in_class(kind, unknown.bits.like(bits), float::NAN).is_true() =>
            {
                self.world.facts.push(float::is_in_class(kind, unknown.bits, float::NAN));
                free
            }
            (Outcome::Bits(bits), _) => Computed::of(unknown.bits.like(bits)),
            (Outcome::Poison, _) => Computed { poison: self.terms.truth(true), ..unknown },
            _ => free,
        }
    }

    /// An operation that is done again may give another NaN.
    fn with_free_nan(&mut self, kind: Kind, bits: Term<'t>) -> Term<'t> {
        let (Kind::Float(kind), repeats @ 1..) = (kind, self.count_repeat(bits)) else {
            return bits;
        };
        let other = self.terms.apply(&format!("nan {repeats}"), &[bits], bits.width());
        let are_nans = float::is_in_class(kind, bits, float::NAN)
            & float::is_in_class(kind, other, float::NAN);
        (self.chooser.frozen_beside(self.terms.truth(false)) & are_nans).select(other, bits)
    }

    /// Under `nsz`, a zero may have either sign.
    fn with_free_zero(&mut self, flags: Flags, kind: Kind, bits: Term<'t>) -> Term<'t> {
        let (Kind::Float(kind), true) = (kind, flags.contains(Flags::NSZ)) else { return bits };
        let is_flipped = self.chooser.frozen_beside(self.terms.truth(true));
        let is_flipped = is_flipped & float::is_in_class(kind, bits, float::ZERO);
        float::with_sign(bits, bits.is_negative() ^ is_flipped)
    }

    /// Applies `nnan`, `ninf` and `nsz`.
    fn float_result(
        &mut self,
        flags: Flags,
        kinds: [Kind; 2],
        operands: &[Scalar<'t>],
        result: Computed<'t>,
    ) -> Attempt<Scalar<'t>> {
        let context = self.module.context();
        let attributes = context.all_attributes(self.function.attributes());
        if attributes.into_iter().any(|it| context.text(it.key).contains("denormal")) {
            return unmodelled("this mode for floats");
        }
        let is_ruled_out = |kind, bits: Term<'t>| match kind {
            Kind::Float(kind) => float::is_ruled_out(kind, bits, flags),
            _ => bits.terms.truth(false),
        };
        let operands = operands.iter().map(|it| it.poison | is_ruled_out(kinds[0], it.bits));
        let poison = self.terms.any(operands) | result.poison | is_ruled_out(kinds[1], result.bits);
        Ok(Scalar::number(self.with_free_zero(flags, kinds[1], result.bits), poison))
    }
}

/// An order on terms that is the same in both versions, whose choices differ.
fn rank(term: Term) -> u32 {
    term.terms.substitute(&[term], |_, choice| Some(choice.like(0)))[0].id()
}

fn scalar(kind: Kind) -> Option<eval::Scalar> {
    match kind {
        Kind::Float(kind) => Some(eval::Scalar::Float(kind)),
        _ => Width::new(kind.width()).map(eval::Scalar::Integer),
    }
}
