//! Runs of integers, which may wrap around.

use crate::eval::Width;
use crate::ir::IntPredicate;

/// `start` and the `span` values after it. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub width: Width,
    pub start: u128,
    pub span: u128,
}

impl Range {
    /// From `first` up to and with `last`.
    pub(crate) fn between(width: Width, first: u128, last: u128) -> Range {
        Range { width, start: width.wrap(first), span: width.wrap(last.wrapping_sub(first)) }
    }

    /// The values `x` for which `x PREDICATE bound` holds, if there are any.
    pub(crate) fn satisfying(width: Width, predicate: IntPredicate, bound: u128) -> Option<Range> {
        use IntPredicate::*;
        let least = if predicate.is_signed() { width.sign_bit() } else { 0 };
        let most = width.wrap(least.wrapping_sub(1));
        match predicate {
            Eq => Some(Range::between(width, bound, bound)),
            Ule | Sle => Some(Range::between(width, least, bound)),
            Uge | Sge => Some(Range::between(width, bound, most)),
            Ne | Ult | Slt | Ugt | Sgt => {
                Range::satisfying(width, predicate.inverse(), bound)?.complement()
            }
        }
    }

    pub(crate) fn last(self) -> u128 {
        self.width.wrap(self.start.wrapping_add(self.span))
    }

    pub(crate) fn is_full(self) -> bool {
        self.span == self.width.all_ones()
    }

    pub(crate) fn complement(self) -> Option<Range> {
        let (first, last) = (self.last().wrapping_add(1), self.start.wrapping_sub(1));
        (!self.is_full()).then(|| Range::between(self.width, first, last))
    }

    pub(crate) fn shifted(self, by: u128) -> Range {
        Range { start: self.width.wrap(self.start.wrapping_add(by)), ..self }
    }

    pub(crate) fn contains(self, inner: Range) -> bool {
        let distance = self.width.wrap(inner.start.wrapping_sub(self.start));
        self.is_full() || distance <= self.span && inner.span <= self.span - distance
    }

    /// Whether a value from `self` lies in `tested`, if all of them give one answer.
    pub(crate) fn lies_in(self, tested: Option<Range>) -> Option<bool> {
        match tested {
            Some(tested) if tested.contains(self) => Some(true),
            Some(tested) => tested.complement()?.contains(self).then_some(false),
            None => Some(false),
        }
    }

    /// The values of both, if they form one run.
    pub(crate) fn union(self, other: Range) -> Option<Range> {
        let extended = |first: Range, second: Range| {
            let distance = self.width.wrap(second.start.wrapping_sub(first.start));
            let reach = distance.saturating_add(second.span).min(self.width.all_ones());
            (distance <= first.span.saturating_add(1))
                .then_some(Range { span: first.span.max(reach), ..first })
        };
        extended(self, other).or_else(|| extended(other, self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::compare_integers;

    fn members(range: Option<Range>) -> u16 {
        range.map_or(0, |range| {
            (0..=range.span).fold(0, |all, step| all | 1 << range.width.wrap(range.start + step))
        })
    }

    #[test]
    fn agrees_with_sets_of_three_bit_integers() {
        use IntPredicate::*;
        let width = Width::new(3).unwrap();
        for (predicate, bound) in [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
            .into_iter()
            .flat_map(|predicate| (0..8).map(move |bound| (predicate, bound)))
        {
            let holding = (0..8).filter(|x| compare_integers(predicate, width, *x, bound));
            let expected = holding.fold(0, |all, x| all | 1 << x);
            assert_eq!(members(Range::satisfying(width, predicate, bound)), expected);
        }
        let all: Vec<Range> = (0..64).map(|n| Range::between(width, n / 8, n % 8)).collect();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (*a, *b))) {
            let [x, y] = [a, b].map(|range| members(Some(range)));
            assert_eq!(a.contains(b), x & y == y);
            let is_one_run = all.iter().any(|range| members(Some(*range)) == x | y);
            assert_eq!(members(a.union(b)), if is_one_run { x | y } else { 0 });
        }
    }
}
