//! Literal numbers, spelled as SPIRV-Tools spells them.

use crate::ir::{Record, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Integer { bits: u32, signed: bool },
    Float { exponent: u32, fraction: u32 },
}

impl Format {
    pub(crate) const WORD: Format = Format::Integer { bits: 32, signed: false };
    pub(crate) const SINGLE: Format = Format::Float { exponent: 8, fraction: 23 };
    const DOUBLE: Format = Format::Float { exponent: 11, fraction: 52 };

    /// The format of a scalar type.
    pub(crate) fn of(definition: &Record) -> Option<Format> {
        let bits = definition.bits(0).filter(|bits| (1..=64).contains(bits))? as u32;
        let exponent = match (definition.name, bits, definition.spelling(1)) {
            ("OpTypeInt", _, _) => {
                return Some(Format::Integer { bits, signed: definition.bits(1) != Some(0) });
            }
            ("OpTypeFloat", 16, "") | ("OpTypeFloat", 8, "Float8E5M2EXT") => 5,
            ("OpTypeFloat", 32, "") | ("OpTypeFloat", 16, "BFloat16KHR") => 8,
            ("OpTypeFloat", 64, "") => 11,
            ("OpTypeFloat", 8, "Float8E4M3EXT") => 4,
            _ => return None,
        };
        Some(Format::Float { exponent, fraction: bits - 1 - exponent })
    }

    pub(crate) fn is_wide(self) -> bool {
        match self {
            Format::Integer { bits, .. } => bits > 32,
            Format::Float { .. } => self == Format::DOUBLE,
        }
    }

    pub(crate) fn title(self) -> String {
        match self {
            Format::Integer { bits, signed: true } => format!("a signed number of {bits} bits"),
            Format::Integer { bits, .. } => format!("an unsigned number of {bits} bits"),
            Format::Float { exponent, fraction } => {
                format!("a floating-point number of {} bits", 1 + exponent + fraction)
            }
        }
    }

    /// The literal with these bits.
    pub(crate) fn term(self, bits: u64) -> Term {
        let spelling = match self {
            Format::Integer { bits: width, signed: true } => sign_extended(bits, width).to_string(),
            Format::Integer { .. } => bits.to_string(),
            Format::Float { exponent, fraction } => spell_float(bits, exponent, fraction),
        };
        self.spelled(&spelling, bits)
    }

    /// The literal, which keeps its spelling.
    pub(crate) fn parse(self, text: &str) -> Option<Term> {
        let is_negative = text.starts_with('-');
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let hexadecimal = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let bits = match self {
            Format::Integer { bits, signed } => {
                let radix = if digits.starts_with('0') { 8 } else { 10 };
                let (digits, radix) = hexadecimal.map_or((digits, radix), |digits| (digits, 16));
                let size = u128::from(u64::from_str_radix(digits, radix).ok()?);
                let limit = match (signed, is_negative) {
                    (true, true) => (1 << (bits - 1)) + 1,
                    (true, false) if radix != 16 => 1 << (bits - 1),
                    (false, true) => 0,
                    _ => 1 << bits,
                };
                let size = (size < limit).then_some(size as u64)?;
                if is_negative { size.wrapping_neg() } else { size }
            }
            Format::Float { exponent, fraction } => {
                let size = match hexadecimal {
                    Some(digits) => parse_hexadecimal(digits, exponent, fraction)?,
                    None if self == Format::DOUBLE => {
                        digits.parse().ok().filter(|number: &f64| number.is_finite())?.to_bits()
                    }
                    None => {
                        let single =
                            digits.parse().ok().filter(|number: &f32| number.is_finite())?;
                        let (significand, power) = split(single.to_bits().into(), 8, 23);
                        join(significand, power, exponent, fraction)?
                    }
                };
                size | u64::from(is_negative) << (exponent + fraction)
            }
        };
        Some(self.spelled(text, bits))
    }

    fn spelled(self, spelling: &str, mut bits: u64) -> Term {
        if let Format::Integer { bits: width, signed: true } = self {
            bits = sign_extended(bits, width) as u64;
        }
        let is_wide = self.is_wide();
        let bits = if is_wide { bits } else { bits & u64::from(u32::MAX) };
        Term::Literal { spelling: spelling.into(), bits, is_wide }
    }
}

fn sign_extended(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// Decimal for ordinary singles and doubles. In hexadecimal, the exponent above the largest stands
/// for infinities and NaNs, so every bit survives.
fn spell_float(bits: u64, exponent: u32, fraction: u32) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    let (significand, power) = split(bits, exponent, fraction);
    let sign = if bits >> (exponent + fraction) & 1 == 1 { "-" } else { "" };
    let decimal = match fraction {
        _ if significand == 0 => return format!("{sign}0"),
        23 if single.is_normal() => format!("{single:?}"),
        52 if double.is_normal() => format!("{double:?}"),
        _ => {
            let top = significand.ilog2();
            let digits = format!("{:016x}", (u128::from(significand) << (64 - top)) as u64);
            let digits = digits.trim_end_matches('0');
            let point = if digits.is_empty() { "" } else { "." };
            return format!("{sign}0x1{point}{digits}p{:+}", power + i64::from(top));
        }
    };
    decimal.strip_suffix(".0").unwrap_or(&decimal).to_owned()
}

fn parse_hexadecimal(text: &str, exponent: u32, fraction: u32) -> Option<u64> {
    let (digits, power) = text.split_once(['p', 'P'])?;
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    let part = &part[..part.floor_char_boundary(15)];
    let significand = u64::from_str_radix(&format!("{whole}{part}"), 16).ok()?;
    let power = i64::from(power.parse::<i32>().ok()?) - 4 * part.len() as i64;
    join(significand, power, exponent, fraction)
}

/// The magnitude as a whole number times a power of two.
fn split(bits: u64, exponent: u32, fraction: u32) -> (u64, i64) {
    let biased = (bits >> fraction & ((1 << exponent) - 1)) as i64;
    let significand = bits & ((1 << fraction) - 1) | u64::from(biased != 0) << fraction;
    (significand, biased.max(1) - ((1 << (exponent - 1)) - 1) - i64::from(fraction))
}

/// The reverse of [`split`], rounded towards zero. `None` if it is too large.
fn join(significand: u64, power: i64, exponent: u32, fraction: u32) -> Option<u64> {
    let Some(top) = significand.checked_ilog2() else { return Some(0) };
    let bias = (1 << (exponent - 1)) - 1;
    let biased = power + i64::from(top) + bias;
    let shift = power - (biased.max(1) - bias - i64::from(fraction));
    let aligned = match shift {
        0.. => significand << shift,
        -63..0 => significand >> -shift,
        _ => 0,
    };
    (biased < 1 << exponent)
        .then(|| (biased.max(0) as u64) << fraction | aligned & ((1 << fraction) - 1))
}
