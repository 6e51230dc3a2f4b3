//! The constructors of terms, which simplify as they build. Each looks only a step or two down.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::sum::Sum;
use super::term::{Op, Term, all_ones};

impl<'t> Not for Term<'t> {
    type Output = Term<'t>;

    fn not(self) -> Term<'t> {
        match self.op() {
            Op::Constant(value) => self.like(!value),
            Op::Not => self.operands()[0],
            _ => self.terms.node(Op::Not, self.width(), &[self]),
        }
    }
}

impl<'t> BitAnd for Term<'t> {
    type Output = Term<'t>;

    fn bitand(self, other: Term<'t>) -> Term<'t> {
        lattice(Op::And, self, other)
    }
}

impl<'t> BitOr for Term<'t> {
    type Output = Term<'t>;

    fn bitor(self, other: Term<'t>) -> Term<'t> {
        lattice(Op::Or, self, other)
    }
}

impl<'t> BitXor for Term<'t> {
    type Output = Term<'t>;

    fn bitxor(self, other: Term<'t>) -> Term<'t> {
        let (a, b) = ordered(self, other);
        match (a.value(), b.value(), a.as_binary(Op::Xor)) {
            (Some(x), Some(y), _) => a.like(x ^ y),
            (_, Some(0), _) => a,
            (_, Some(y), _) if y == all_ones(a.width()) => !a,
            (_, Some(y), Some((inner, known))) if let Some(x) = known.value() => {
                inner ^ a.like(x ^ y)
            }
            _ if a == b => a.like(0),
            _ if are_opposite(a, b) => a.like(u128::MAX),
            _ => a.terms.node(Op::Xor, a.width(), &[a, b]),
        }
    }
}

/// `And` and `Or`, each of which is the other with zeros and ones exchanged.
fn lattice<'t>(op: Op, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    let ((a, b), ones) = (ordered(a, b), all_ones(a.width()));
    let (dual, absorbing) = if op == Op::And { (Op::Or, 0) } else { (Op::And, ones) };
    match (a.value(), b.value()) {
        (Some(x), Some(y)) => return a.like(if op == Op::And { x & y } else { x | y }),
        (_, Some(y)) if y == absorbing => return b,
        (_, Some(y)) if y == ones ^ absorbing => return a,
        _ if a == b => return a,
        _ if are_opposite(a, b) => return a.like(absorbing),
        _ => {}
    }
    for (whole, part) in [(a, b), (b, a)] {
        match (whole.as_binary(op), whole.as_binary(dual)) {
            (Some((x, y)), _) if x == part || y == part => return whole,
            (Some((x, y)), _) if are_opposite(x, part) || are_opposite(y, part) => {
                return a.like(absorbing);
            }
            (_, Some((x, y))) if x == part || y == part => return part,
            _ => {}
        }
    }
    // Where two branches join, the condition is again what it was before they parted.
    if let (Some((p, q)), Some((r, s))) = (a.as_binary(dual), b.as_binary(dual)) {
        for [shared, x, twin, y] in [[p, q, r, s], [p, q, s, r], [q, p, r, s], [q, p, s, r]] {
            if shared == twin && are_opposite(x, y) {
                return shared;
            }
        }
    }
    a.terms.node(op, a.width(), &[a, b])
}

/// The operands of a commutative operation in one order, with a constant last.
fn ordered<'t>(a: Term<'t>, b: Term<'t>) -> (Term<'t>, Term<'t>) {
    let key = |term: Term| (term.value().is_some(), term.id);
    if key(a) <= key(b) { (a, b) } else { (b, a) }
}

fn are_opposite(a: Term, b: Term) -> bool {
    let negates = |a: Term, b: Term| a.op() == Op::Not && a.operands()[0].id == b.id;
    negates(a, b) || negates(b, a)
}

impl<'t> Term<'t> {
    pub(crate) fn equals(self, other: Term<'t>) -> Term<'t> {
        let (a, b) = ordered(self, other);
        if a.width() == 1 {
            return !(a ^ b);
        }
        if let Some(difference) = Sum::of(a).plus(Sum::of(b), u128::MAX).as_constant() {
            return a.terms.truth(difference == 0);
        }
        if b.value().is_some() {
            if let Some((high, low)) = a.as_binary(Op::Concat)
                && (high.value().is_some() || low.value().is_some())
            {
                let rest = b.extract(low.width(), high.width());
                return high.equals(rest) & low.equals(b.extract(0, low.width()));
            }
            if let Some((condition, x, y)) = a.as_choice_of_constants() {
                return condition.select(x.equals(b), y.equals(b));
            }
        }
        a.terms.node(Op::Eq, 1, &[a, b])
    }

    pub(crate) fn ult(self, other: Term<'t>) -> Term<'t> {
        match (self.value(), other.value()) {
            (Some(x), Some(y)) => self.terms.truth(x < y),
            (Some(x), _) if x >= other.upper_bound() => self.terms.truth(false),
            (_, Some(y)) if y > self.upper_bound() => self.terms.truth(true),
            (Some(x), _) => !other.ult(self.like(x + 1)),
            (_, Some(1)) => self.is_zero(),
            _ if self == other || other.is_false() => self.terms.truth(false),
            _ => self.terms.node(Op::Ult, 1, &[self, other]),
        }
    }

    /// `a` if this truth value holds, and else `b`.
    pub(crate) fn select(self, a: Term<'t>, b: Term<'t>) -> Term<'t> {
        match self.op() {
            Op::Constant(value) => return if value == 1 { a } else { b },
            Op::Not => return (!self).select(b, a),
            _ => {}
        }
        let arm = |term: Term<'t>, index: usize| match (term.op(), term.operands()) {
            (Op::Ite, operands) if operands[0] == self => operands[index],
            _ => term,
        };
        let (a, b) = (arm(a, 1), arm(b, 2));
        match (a.width(), a.value(), b.value()) {
            _ if a == b => a,
            (1, Some(1), _) => self | b,
            (1, Some(0), _) => !self & b,
            (1, _, Some(1)) => !self | a,
            (1, _, Some(0)) => self & a,
            (width, ..) => self.terms.node(Op::Ite, width, &[self, a, b]),
        }
    }

    pub(crate) fn extract(self, low: u32, width: u32) -> Term<'t> {
        if width == self.width() {
            return self;
        }
        if let Some((condition, a, b)) = self.as_choice_of_constants() {
            return condition.select(a.extract(low, width), b.extract(low, width));
        }
        match (self.op(), &self.operands()[..]) {
            (Op::Constant(value), _) => self.terms.constant(width, value >> low),
            (Op::Extract(start), &[whole]) => whole.extract(start + low, width),
            (Op::And | Op::Or | Op::Xor, &[a, b])
                if a.op() == Op::Concat && b.value().is_some() =>
            {
                self.with_operands(&[a.extract(low, width), b.extract(low, width)])
            }
            (Op::Concat, &[high, rest]) => match rest.width() {
                split if low >= split => high.extract(low - split, width),
                split if low + width <= split => rest.extract(low, width),
                split => {
                    high.extract(0, low + width - split).concat(rest.extract(low, split - low))
                }
            },
            _ => self.terms.node(Op::Extract(low), width, &[self]),
        }
    }

    /// This above `low`.
    pub(crate) fn concat(self, low: Term<'t>) -> Term<'t> {
        let width = self.width() + low.width();
        match (self.op(), low.op(), low.as_binary(Op::Concat)) {
            (Op::Constant(x), Op::Constant(y), _) => {
                self.terms.constant(width, x << low.width() | y)
            }
            (Op::Constant(_), _, Some((middle, rest))) if middle.value().is_some() => {
                self.concat(middle).concat(rest)
            }
            (Op::Extract(upper), Op::Extract(start), _)
                if upper == start + low.width() && self.operands() == low.operands() =>
            {
                low.operands()[0].extract(start, width)
            }
            _ => self.terms.node(Op::Concat, width, &[self, low]),
        }
    }

    pub(crate) fn shift_left(self, amount: Term<'t>) -> Term<'t> {
        match amount.value() {
            _ if self.is_false() => self,
            Some(amount) if amount >= self.width().into() => self.like(0),
            Some(amount) => self * self.like(1 << amount),
            None => self.terms.node(Op::Shl, self.width(), &[self, amount]),
        }
    }

    pub(crate) fn lshr(self, amount: Term<'t>) -> Term<'t> {
        let width = self.width();
        match amount.value() {
            _ if self.is_false() => self,
            Some(amount) if amount >= width.into() => self.like(0),
            Some(amount) => self.extract(amount as u32, width - amount as u32).zext(width),
            None => self.terms.node(Op::LShr, width, &[self, amount]),
        }
    }

    pub(crate) fn ashr(self, amount: Term<'t>) -> Term<'t> {
        let width = self.width();
        match amount.value().map(|amount| amount.min(u128::from(width) - 1) as u32) {
            Some(amount) => self.extract(amount, width - amount).sext(width),
            None => self.terms.node(Op::AShr, width, &[self, amount]),
        }
    }

    pub(crate) fn udiv(self, divisor: Term<'t>) -> Term<'t> {
        match (self.value(), divisor.value()) {
            (_, Some(0)) => self.like(u128::MAX),
            (Some(x), Some(y)) => self.like(x / y),
            (_, Some(y)) if y.is_power_of_two() => self.lshr(self.like(y.ilog2().into())),
            _ => self.terms.node(Op::UDiv, self.width(), &[self, divisor]),
        }
    }

    pub(crate) fn urem(self, divisor: Term<'t>) -> Term<'t> {
        match (self.value(), divisor.value()) {
            (_, Some(0)) => self,
            (Some(x), Some(y)) => self.like(x % y),
            (_, Some(y)) if y.is_power_of_two() => self & self.like(y - 1),
            _ => self.terms.node(Op::URem, self.width(), &[self, divisor]),
        }
    }

    fn as_choice_of_constants(self) -> Option<(Term<'t>, Term<'t>, Term<'t>)> {
        match (self.op(), &self.operands()[..]) {
            (Op::Ite, &[condition, a, b]) if a.value().and(b.value()).is_some() => {
                Some((condition, a, b))
            }
            _ => None,
        }
    }

    /// No value of the term is above this.
    fn upper_bound(self) -> u128 {
        match (self.as_binary(Op::Concat), self.as_binary(Op::And)) {
            (Some((high, low)), _) if high.is_false() => all_ones(low.width()),
            (_, Some((_, mask))) if let Some(mask) = mask.value() => mask,
            _ => all_ones(self.width()),
        }
    }
}
