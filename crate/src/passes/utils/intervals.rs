//! The range of an instruction's result, from those of its operands. It holds unless the result is
//! poison.

use super::range::Range;
use crate::eval::Width;
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};

/// Wider integers have no range, so that sums and differences of bounds fit in `i128`.
pub(crate) const WIDEST: u32 = 64;

/// The least and the greatest value.
type Bounds = (i128, i128);

/// [`signed`] or [`unsigned`].
type View = fn(Range) -> Bounds;

pub(crate) fn full(width: Width) -> Range {
    Range::between(width, 0, u128::MAX)
}

pub(crate) fn unsigned(range: Range) -> Bounds {
    match range.start <= range.last() {
        true => (range.start as i128, range.last() as i128),
        false => (0, range.width.all_ones() as i128),
    }
}

pub(crate) fn signed(range: Range) -> Bounds {
    let half = range.width.sign_bit();
    let (least, most) = unsigned(range.shifted(half));
    (least - half as i128, most - half as i128)
}

/// The numbers within the bounds, cut to the width.
fn wrapped(width: Width, (least, most): Bounds) -> Range {
    match most.abs_diff(least) < width.all_ones() && least <= most {
        true => Range::between(width, least as u128, most as u128),
        false => full(width),
    }
}

/// The shortest range that holds both.
pub(crate) fn hull(a: Range, b: Range) -> Range {
    let candidates = [
        a,
        b,
        Range::between(a.width, a.start, b.last()),
        Range::between(a.width, b.start, a.last()),
    ];
    let holding = candidates.into_iter().filter(|range| range.contains(a) && range.contains(b));
    holding.min_by_key(|range| range.span).unwrap_or(full(a.width))
}

pub(crate) fn cast(operation: CastOp, from: Range, to: Width) -> Range {
    match operation {
        CastOp::ZExt => wrapped(to, unsigned(from)),
        CastOp::SExt => wrapped(to, signed(from)),
        CastOp::Trunc => wrapped(to, (from.start as i128, (from.start + from.span) as i128)),
        _ => full(to),
    }
}

pub(crate) fn binary(operation: BinaryOp, flags: Flags, a: Range, b: Range) -> Range {
    use BinaryOp::*;
    let width = a.width;
    let ((a_least, a_most), (b_least, b_most)) = (unsigned(a), unsigned(b));
    let ones_up_to = |most: i128| (1 << (128 - most.leading_zeros())) - 1;
    let longest_shift = i128::from(width.bits()) - 1;
    let shifts = [b_least, b_most].map(|amount| amount.min(longest_shift));
    let bounds = match operation {
        Add | Sub | Mul => return arithmetic(operation, flags, a, b),
        Shl => {
            let factors = (1 << shifts[0], 1 << shifts[1]);
            let by_sign = |bounds| corners(bounds, factors, i128::checked_mul);
            let options = [unsigned(a), signed(a)].map(by_sign).into_iter().flatten();
            return shortest(width, options);
        }
        And => Some((0, a_most.min(b_most))),
        Or => Some((a_least.max(b_least), ones_up_to(a_most | b_most))),
        Xor => Some((0, ones_up_to(a_most | b_most))),
        LShr => Some((a_least >> shifts[1], a_most >> shifts[0])),
        AShr => corners(signed(a), shifts.into(), |value, amount| Some(value >> amount)),
        UDiv => Some((a_least / b_most.max(1), a_most / b_least.max(1))),
        URem => Some((0, a_most.min(b_most.max(1) - 1))),
        SDiv if signed(b).0 > 0 => corners(signed(a), signed(b), i128::checked_div),
        SRem if signed(b).0 > 0 => {
            let ((least, most), limit) = (signed(a), b_most - 1);
            Some((least.clamp(-limit, 0), most.clamp(0, limit)))
        }
        _ => None,
    };
    shortest(width, bounds)
}

fn arithmetic(operation: BinaryOp, flags: Flags, a: Range, b: Range) -> Range {
    let exact = match operation {
        BinaryOp::Add => i128::checked_add,
        BinaryOp::Sub => i128::checked_sub,
        _ => i128::checked_mul,
    };
    let view = |(bounds, promise): (View, Flags)| {
        let (least, most) = corners(bounds(a), bounds(b), exact)?;
        let (lowest, highest) = bounds(full(a.width));
        Some(match flags.contains(promise) {
            true => (least.max(lowest), most.min(highest)),
            false => (least, most),
        })
    };
    let views: [(View, Flags); 2] = [(unsigned, Flags::NUW), (signed, Flags::NSW)];
    shortest(a.width, views.into_iter().filter_map(view))
}

/// The bounds of an operation that is monotonic in each operand.
fn corners(a: Bounds, b: Bounds, apply: fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let [w, x, y, z] = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
    Some((w.min(x).min(y).min(z), w.max(x).max(y).max(z)))
}

fn shortest(width: Width, options: impl IntoIterator<Item = Bounds>) -> Range {
    let ranges = options.into_iter().map(|bounds| wrapped(width, bounds));
    ranges.min_by_key(|range| range.span).unwrap_or(full(width))
}

/// For a minimum or a maximum.
pub(crate) fn extremum(intrinsic: Intrinsic, a: Range, b: Range) -> Option<Range> {
    let (bounds, pick): (View, fn(i128, i128) -> i128) = match intrinsic {
        Intrinsic::UMin => (unsigned, Ord::min),
        Intrinsic::UMax => (unsigned, Ord::max),
        Intrinsic::SMin => (signed, Ord::min),
        Intrinsic::SMax => (signed, Ord::max),
        _ => return None,
    };
    let (first, second) = (bounds(a), bounds(b));
    Some(wrapped(a.width, (pick(first.0, second.0), pick(first.1, second.1))))
}

/// The answer of a comparison, if it is the same for all values of both.
pub(crate) fn compare(predicate: IntPredicate, a: Range, b: Range) -> Option<bool> {
    use IntPredicate::*;
    let bounds = if predicate.is_signed() { signed } else { unsigned };
    let ((a_least, a_most), (b_least, b_most)) = (bounds(a), bounds(b));
    match predicate {
        Eq => a.lies_in(Some(b)).filter(|is_inside| !is_inside || b.span == 0),
        Ult | Slt if a_most < b_least => Some(true),
        Ult | Slt => (a_least >= b_most).then_some(false),
        Ugt | Sgt => compare(predicate.swapped(), b, a),
        Ne | Uge | Sge | Ule | Sle => compare(predicate.inverse(), a, b).map(|holds| !holds),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{self, Outcome, Scalar};
    use crate::ir::Opcode;

    const WIDTH: Width = Width::new(3).unwrap();

    fn ranges() -> impl Iterator<Item = Range> + Clone {
        (0..64).map(|number| Range::between(WIDTH, number / 8, number % 8))
    }

    fn members(range: Range) -> impl Iterator<Item = u128> + Clone {
        (0..=range.span).map(move |step| range.width.wrap(range.start + step))
    }

    fn pairs<T: Copy>(
        first: impl Iterator<Item = T>,
        second: impl Iterator<Item = T> + Clone,
    ) -> impl Iterator<Item = (T, T)> {
        first.flat_map(move |a| second.clone().map(move |b| (a, b)))
    }

    #[track_caller]
    fn assert_holds(range: Range, outcome: Outcome, case: impl std::fmt::Debug) {
        if let Outcome::Bits(bits) = outcome {
            assert!(range.contains(Range::between(range.width, bits, bits)), "{case:?}: {range:?}");
        }
    }

    #[test]
    fn a_range_holds_every_result_on_three_bits() {
        use BinaryOp::*;
        let scalar = Scalar::Integer(WIDTH);
        let plain = [Add, Sub, Mul, Shl, And, Or, Xor, LShr, AShr, UDiv, URem, SDiv, SRem];
        let flagged = pairs(0..3, 0..2).map(|(i, j)| (plain[i], [Flags::NSW, Flags::NUW][j]));
        let cases: Vec<_> =
            plain.into_iter().map(|op| (op, Flags::empty())).chain(flagged).collect();
        for (a, b) in pairs(ranges(), ranges()) {
            assert!(hull(a, b).contains(a) && hull(a, b).contains(b));
            for &(operation, flags) in &cases {
                let range = binary(operation, flags, a, b);
                for (x, y) in pairs(members(a), members(b)) {
                    let opcode = Opcode::Binary(operation);
                    let outcome = eval::operation(opcode, flags, scalar, scalar, &[x, y]);
                    assert_holds(range, outcome, (operation, flags, a, b));
                }
            }
            for intrinsic in [Intrinsic::UMin, Intrinsic::UMax, Intrinsic::SMin, Intrinsic::SMax] {
                let range = extremum(intrinsic, a, b).unwrap();
                for (x, y) in pairs(members(a), members(b)) {
                    let outcome =
                        eval::intrinsic(intrinsic, Flags::empty(), scalar, scalar, &[x, y]);
                    assert_holds(range, outcome, (intrinsic, a, b));
                }
            }
        }
    }

    #[test]
    fn a_cast_holds_every_result() {
        let casts = [(CastOp::ZExt, 5), (CastOp::SExt, 5), (CastOp::Trunc, 2)];
        for (range, (operation, bits)) in ranges().flat_map(|range| casts.map(|to| (range, to))) {
            let to = Width::new(bits).unwrap();
            for value in members(range) {
                let [from, into] = [WIDTH, to].map(Scalar::Integer);
                let outcome =
                    eval::operation(Opcode::Cast(operation), Flags::empty(), from, into, &[value]);
                assert_holds(cast(operation, range, to), outcome, (operation, range));
            }
        }
    }

    #[test]
    fn a_comparison_is_decided_just_where_all_values_agree() {
        use IntPredicate::*;
        for (a, b) in pairs(ranges(), ranges()) {
            for predicate in [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle] {
                let always = |answer: &bool| {
                    pairs(members(a), members(b))
                        .all(|(x, y)| eval::compare_integers(predicate, WIDTH, x, y) == *answer)
                };
                let expected = [true, false].into_iter().find(always);
                assert_eq!(compare(predicate, a, b), expected, "{predicate:?} {a:?} {b:?}");
            }
        }
    }
}
