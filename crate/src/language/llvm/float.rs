//! Floating-point literals. LLVM writes a `float` as the `double` of the same value.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::ir::FloatKind;

/// The bits of a literal, or `None` if it is no exact value of that type.
pub(super) fn parse(text: &str, kind: FloatKind) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else {
        return from_double(text.parse::<f64>().ok()?.to_bits(), kind);
    };
    let digits = |digits: &str| u128::from_str_radix(digits, 16).ok();
    match (hex.split_at(1), kind) {
        (("H", rest), FloatKind::Half) | (("R", rest), FloatKind::BFloat) => {
            digits(rest).filter(|bits| bits >> 16 == 0)
        }
        (("K", rest), FloatKind::X87) => digits(rest).filter(|bits| bits >> 80 == 0),
        // The low half comes first.
        (("L", rest), FloatKind::Fp128) | (("M", rest), FloatKind::DoubleDouble) => {
            match rest.split_at_checked(16) {
                Some((low, "")) => digits(low),
                Some((low, high)) if high.len() <= 16 => Some(digits(high)? << 64 | digits(low)?),
                Some(_) => None,
                None => Some(digits(rest)? << 64),
            }
        }
        _ => from_double(u64::from_str_radix(hex, 16).ok()?, kind),
    }
}

pub(super) fn print(bits: u128, kind: FloatKind) -> String {
    let double = match kind {
        FloatKind::Half => return format!("0xH{bits:04X}"),
        FloatKind::BFloat => return format!("0xR{bits:04X}"),
        FloatKind::X87 => return format!("0xK{bits:020X}"),
        FloatKind::Fp128 => return format!("0xL{:032X}", bits.rotate_left(64)),
        FloatKind::DoubleDouble => return format!("0xM{:032X}", bits.rotate_left(64)),
        FloatKind::Double => bits as u64,
        FloatKind::Float => widen(bits as u32),
    };
    let value = f64::from_bits(double);
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e') {
        Some((digits, exponent)) if decimal.parse() == Ok(value) => {
            let (sign, exponent) =
                exponent.strip_prefix('-').map_or(('+', exponent), |rest| ('-', rest));
            format!("{digits}e{sign}{exponent:0>2}")
        }
        _ => format!("0x{double:016X}"),
    }
}

fn from_double(bits: u64, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::Double => Some(u128::from(bits)),
        FloatKind::Float => narrow::<Single>(bits),
        FloatKind::Half => narrow::<Half>(bits),
        FloatKind::BFloat => narrow::<BFloat>(bits),
        _ => None,
    }
}

fn narrow<To: Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<To>,
{
    let double = Double::from_bits(u128::from(bits));
    if double.is_nan() {
        // By hand, because a conversion would make a signalling NaN quiet.
        let dropped = 53 - To::PRECISION;
        let payload = (bits & ((1 << 52) - 1)) >> dropped;
        let sign = u128::from(bits >> 63) << (To::BITS - 1);
        return (bits.trailing_zeros() as usize >= dropped)
            .then(|| sign | To::INFINITY.to_bits() | u128::from(payload));
    }
    let mut loses_information = false;
    let narrowed: To = double.convert(&mut loses_information).value;
    (!loses_information).then(|| narrowed.to_bits())
}

fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => {
            u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29
        }
        value => f64::from(value).to_bits(),
    }
}
