//! What can be told from the bits of a float: its class, its sign and its order.

use super::formula::{Term, all_ones};
use crate::ir::{Flags, FloatKind, FloatPredicate};

/// Masks of classes, as `llvm.is.fpclass` numbers them.
pub(super) const NAN: u32 = 0x3;
const INFINITE: u32 = 0x204;
pub(super) const ZERO: u32 = 0x60;

pub(super) fn is_in_class(kind: FloatKind, bits: Term, classes: u32) -> Term {
    let fraction_bits = match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Float => 23,
        FloatKind::Double => 52,
        _ => 112,
    };
    let exponent = bits.extract(fraction_bits, bits.width() - 1 - fraction_bits);
    let (is_least, is_greatest) = (exponent.is_zero(), exponent.is(all_ones(exponent.width())));
    let (is_whole, is_quiet) =
        (bits.extract(0, fraction_bits).is_zero(), bits.bit(fraction_bits - 1));
    let is_nan = is_greatest & !is_whole;
    // Each pair of classes: what both share, and the bit that tells the first from the second.
    let pairs = [
        (is_nan, is_quiet, [1, 0]),
        (is_greatest & is_whole, bits.is_negative(), [2, 9]),
        (!is_greatest & !is_least, bits.is_negative(), [3, 8]),
        (is_least & !is_whole, bits.is_negative(), [4, 7]),
        (is_least & is_whole, bits.is_negative(), [5, 6]),
    ];
    bits.terms.any(pairs.map(|(shared, is_first, numbers)| {
        let [first, second] = numbers.map(|number| bits.terms.truth(classes >> number & 1 == 1));
        shared & is_first.select(first, second)
    }))
}

/// Whether `nnan` or `ninf` makes poison of an operation with this operand or result.
pub(super) fn is_ruled_out(kind: FloatKind, bits: Term, flags: Flags) -> Term {
    let classes = |flag, classes| if flags.contains(flag) { classes } else { 0 };
    match classes(Flags::NNAN, NAN) | classes(Flags::NINF, INFINITE) {
        0 => bits.terms.truth(false),
        classes => is_in_class(kind, bits, classes),
    }
}

pub(super) fn compare<'t>(
    predicate: FloatPredicate,
    kind: FloatKind,
    a: Term<'t>,
    b: Term<'t>,
) -> Term<'t> {
    let is_unordered = is_in_class(kind, a, NAN) | is_in_class(kind, b, NAN);
    let are_zeros = is_in_class(kind, a, ZERO) & is_in_class(kind, b, ZERO);
    // As unsigned numbers, these are in the order of the floats.
    let [x, y] = [a, b].map(|bits| bits.is_negative().select(!bits, bits ^ bits.sign_bit()));
    let holds_if = |bit: u8| a.terms.truth(predicate as u8 >> bit & 1 == 1);
    let if_unequal = x.ult(y).select(holds_if(2), holds_if(1));
    is_unordered.select(holds_if(3), (are_zeros | a.equals(b)).select(holds_if(0), if_unequal))
}

pub(super) fn with_sign<'t>(bits: Term<'t>, is_negative: Term<'t>) -> Term<'t> {
    is_negative.concat(bits.extract(0, bits.width() - 1))
}
