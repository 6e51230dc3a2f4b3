//! Sums and products in one normal form, since a SAT solver is slow to see that they reassociate.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::{SmallVec, smallvec};

use super::term::{Op, Term, all_ones};

/// A longer sum or product is taken as one term, which keeps a chain of them linear in size.
const MOST_PARTS: usize = 12;

/// A constant, and terms with their coefficients in the order of the terms.
pub(super) struct Sum<'t> {
    constant: Term<'t>,
    parts: SmallVec<[(Term<'t>, u128); 4]>,
}

impl<'t> Sum<'t> {
    pub(super) fn of(term: Term<'t>) -> Sum<'t> {
        let mut sum = Sum { constant: term.like(0), parts: SmallVec::new() };
        let mut waiting: SmallVec<[(Term, u128); 4]> = smallvec![(term, 1)];
        for _ in 0..4 * MOST_PARTS {
            let Some((part, factor)) = waiting.pop() else { return sum };
            match (part.op(), &part.operands()[..]) {
                (Op::Constant(value), _) => sum.add_constant(value.wrapping_mul(factor)),
                (Op::Add, &[a, b]) => waiting.extend([(a, factor), (b, factor)]),
                (Op::Mul, &[a, b]) if let Some(value) = b.value() => {
                    waiting.push((a, value.wrapping_mul(factor)));
                }
                (Op::Not, &[a]) => {
                    sum.add_constant(factor.wrapping_neg());
                    waiting.push((a, factor.wrapping_neg()));
                }
                _ => sum.add_part(part, factor),
            }
        }
        Sum { constant: term.like(0), parts: smallvec![(term, 1)] }
    }

    /// This and `factor` times `other`.
    pub(super) fn plus(mut self, other: Sum<'t>, factor: u128) -> Sum<'t> {
        self.add_constant(other.constant.value().unwrap_or(0).wrapping_mul(factor));
        for (part, coefficient) in other.parts {
            self.add_part(part, coefficient.wrapping_mul(factor));
        }
        self
    }

    pub(super) fn as_constant(&self) -> Option<u128> {
        self.constant.value().filter(|_| self.parts.is_empty())
    }

    fn add_constant(&mut self, value: u128) {
        self.constant = self.constant.like(self.constant.value().unwrap_or(0).wrapping_add(value));
    }

    fn add_part(&mut self, part: Term<'t>, factor: u128) {
        let index = self.parts.partition_point(|(known, _)| known.id < part.id);
        if self.parts.get(index).is_none_or(|(known, _)| *known != part) {
            self.parts.insert(index, (part, 0));
        }
        let coefficient = &mut self.parts[index].1;
        *coefficient = coefficient.wrapping_add(factor) & all_ones(part.width());
        if *coefficient == 0 {
            self.parts.remove(index);
        }
    }

    fn term(self) -> Term<'t> {
        let (terms, width) = (self.constant.terms, self.constant.width());
        if let [(part, factor)] = self.parts[..]
            && factor == all_ones(width)
            && self.constant.value() == Some(factor)
        {
            return !part;
        }
        let scaled = self.parts.iter().map(|&(part, factor)| match factor {
            1 => part,
            _ => terms.node(Op::Mul, width, &[part, part.like(factor)]),
        });
        let all = scaled.chain(Some(self.constant).filter(|constant| !constant.is_false()));
        all.reduce(|sum, part| terms.node(Op::Add, width, &[sum, part])).unwrap_or(self.constant)
    }
}

impl<'t> Add for Term<'t> {
    type Output = Term<'t>;

    fn add(self, other: Term<'t>) -> Term<'t> {
        Sum::of(self).plus(Sum::of(other), 1).term()
    }
}

impl<'t> Sub for Term<'t> {
    type Output = Term<'t>;

    fn sub(self, other: Term<'t>) -> Term<'t> {
        Sum::of(self).plus(Sum::of(other), u128::MAX).term()
    }
}

impl<'t> Neg for Term<'t> {
    type Output = Term<'t>;

    fn neg(self) -> Term<'t> {
        self.like(0) - self
    }
}

impl<'t> Mul for Term<'t> {
    type Output = Term<'t>;

    fn mul(self, other: Term<'t>) -> Term<'t> {
        let (mut coefficient, mut factors) = (1u128, SmallVec::<[Term; 4]>::new());
        let mut waiting: SmallVec<[Term; 4]> = smallvec![self, other];
        while let Some(factor) = waiting.pop() {
            match (factor.value(), factor.as_binary(Op::Mul)) {
                (Some(value), _) => coefficient = coefficient.wrapping_mul(value),
                (_, Some((a, b))) if factors.len() + waiting.len() < MOST_PARTS => {
                    waiting.extend([a, b]);
                }
                _ => factors.insert(factors.partition_point(|known| known.id < factor.id), factor),
            }
        }
        let multiply = |a, b| self.terms.node(Op::Mul, self.width(), &[a, b]);
        let product = factors.into_iter().reduce(multiply).unwrap_or(self.like(1));
        Sum::of(self.like(0)).plus(Sum::of(product), coefficient).term()
    }
}

impl<'t> Term<'t> {
    /// The lowest bits, worked out from those of each part if it is a sum. That is how an offset
    /// from an aligned address is seen to be aligned.
    pub(crate) fn low_bits(self, width: u32) -> Term<'t> {
        let Sum { constant, parts } = Sum::of(self);
        parts.into_iter().fold(constant.extract(0, width), |sum, (part, factor)| {
            sum + part.extract(0, width) * sum.like(factor)
        })
    }
}
