//! The operations on words that are made of the basic ones.

use super::term::{Op, Term, all_ones};

impl<'t> Term<'t> {
    /// Truth values of which at least one holds just when this does.
    pub(crate) fn alternatives(self) -> Vec<Term<'t>> {
        const MOST: usize = 32;
        let (mut waiting, mut found) = (vec![self], Vec::new());
        while let Some(truth) = waiting.pop() {
            match (truth.as_binary(Op::Or), (!truth).as_binary(Op::And)) {
                _ if found.len() + waiting.len() >= MOST => found.push(truth),
                (Some((a, b)), _) => waiting.extend([a, b]),
                (_, Some((a, b))) => waiting.extend([!a, !b]),
                _ => found.push(truth),
            }
        }
        found
    }

    pub(crate) fn is_zero(self) -> Term<'t> {
        self.equals(self.like(0))
    }

    pub(crate) fn is(self, value: u128) -> Term<'t> {
        self.equals(self.like(value))
    }

    pub(crate) fn bit(self, index: u32) -> Term<'t> {
        self.extract(index, 1)
    }

    pub(crate) fn is_negative(self) -> Term<'t> {
        self.bit(self.width() - 1)
    }

    /// The least signed number of this width.
    pub(crate) fn sign_bit(self) -> Term<'t> {
        self.like(1 << (self.width() - 1))
    }

    pub(crate) fn ule(self, other: Term<'t>) -> Term<'t> {
        !other.ult(self)
    }

    pub(crate) fn slt(self, other: Term<'t>) -> Term<'t> {
        if other.is_false() {
            return self.is_negative();
        }
        (self ^ self.sign_bit()).ult(other ^ self.sign_bit())
    }

    /// Extended with zeros, or cut.
    pub(crate) fn zext(self, width: u32) -> Term<'t> {
        match width.checked_sub(self.width()) {
            Some(added @ 1..) => self.terms.constant(added, 0).concat(self),
            _ => self.extract(0, width),
        }
    }

    /// Extended with its sign, or cut.
    pub(crate) fn sext(self, width: u32) -> Term<'t> {
        match width.checked_sub(self.width()) {
            Some(added @ 1..) => {
                let zeros = self.terms.constant(added, 0);
                self.is_negative().select(!zeros, zeros).concat(self)
            }
            _ => self.extract(0, width),
        }
    }

    pub(crate) fn negated_if(self, condition: Term<'t>) -> Term<'t> {
        condition.select(-self, self)
    }

    pub(crate) fn abs(self) -> Term<'t> {
        self.negated_if(self.is_negative())
    }

    pub(crate) fn sdiv(self, divisor: Term<'t>) -> Term<'t> {
        self.abs().udiv(divisor.abs()).negated_if(self.is_negative() ^ divisor.is_negative())
    }

    pub(crate) fn srem(self, divisor: Term<'t>) -> Term<'t> {
        self.abs().urem(divisor.abs()).negated_if(self.is_negative())
    }

    pub(crate) fn is_multiple_of(self, power_of_two: u128) -> Term<'t> {
        match power_of_two.trailing_zeros().min(self.width()) {
            0 => self.terms.truth(true),
            bits => self.low_bits(bits).is_zero(),
        }
    }

    pub(crate) fn add_overflows(self, other: Term<'t>, is_signed: bool) -> Term<'t> {
        let (a, b) = if self.id < other.id { (self, other) } else { (other, self) };
        let [x, y, sum] = [a, b, a + b].map(Term::is_negative);
        match (is_signed, a.value().is_some()) {
            (true, _) => (x ^ sum) & (y ^ sum),
            (false, true) => (!a).ult(b),
            (false, false) => (!b).ult(a),
        }
    }

    pub(crate) fn sub_overflows(self, other: Term<'t>, is_signed: bool) -> Term<'t> {
        let [x, y, difference] = [self, other, self - other].map(Term::is_negative);
        if is_signed { (x ^ y) & (x ^ difference) } else { self.ult(other) }
    }

    pub(crate) fn mul_overflows(self, other: Term<'t>, is_signed: bool) -> Term<'t> {
        let is_first = (self.value().is_some(), self.id) < (other.value().is_some(), other.id);
        let (a, b) = if is_first { (self, other) } else { (other, self) };
        let (width, ones) = (a.width(), all_ones(a.width()));
        if !is_signed {
            return match b.value() {
                Some(factor) => a.like(ones / factor.max(1)).ult(a),
                None if width <= 64 => {
                    !(a.zext(2 * width) * b.zext(2 * width)).extract(width, width).is_zero()
                }
                None => !b.is_zero() & a.like(ones).udiv(b).ult(a),
            };
        }
        match b.value().filter(|factor| *factor <= ones / 2) {
            Some(0 | 1) => a.terms.truth(false),
            Some(factor) => {
                let least = ((ones / 2 + 1) / factor).wrapping_neg();
                a.slt(a.like(least)) | a.like(ones / 2 / factor).slt(a)
            }
            None if width <= 64 => {
                let product = a.sext(2 * width) * b.sext(2 * width);
                !product.equals(product.extract(0, width).sext(2 * width))
            }
            None => {
                let most = a.like(ones / 2) + (a.is_negative() ^ b.is_negative()).zext(width);
                !b.is_zero() & most.udiv(b.abs()).ult(a.abs())
            }
        }
    }

    pub(crate) fn count_ones(self) -> Term<'t> {
        let narrow = self.width().ilog2() + 1;
        let bits = (0..self.width()).map(|index| self.bit(index).zext(narrow));
        bits.fold(self.terms.constant(narrow, 0), |sum, bit| sum + bit).zext(self.width())
    }

    pub(crate) fn trailing_zeros(self) -> Term<'t> {
        let none = self.like(self.width().into());
        let from_the_top = (0..self.width()).rev();
        from_the_top
            .fold(none, |count, index| self.bit(index).select(self.like(index.into()), count))
    }

    pub(crate) fn leading_zeros(self) -> Term<'t> {
        self.reversed(1).trailing_zeros()
    }

    /// With its pieces of this many bits in the opposite order.
    pub(crate) fn reversed(self, piece: u32) -> Term<'t> {
        let pieces = (0..self.width() / piece).map(|index| self.extract(index * piece, piece));
        pieces.reduce(Term::concat).unwrap_or(self)
    }
}
