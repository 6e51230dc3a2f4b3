//! Floating point in software, so that every machine gives the same bits.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::{Outcome, Scalar, Width};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, Intrinsic, Opcode};

/// Evaluates `$body` with `$F` as the software type of `$kind`.
macro_rules! with_type {
    ($kind:expr, $F:ident => $body:expr) => {
        with_type!($kind, $F => $body; Half: Half, BFloat: BFloat, Float: Single, Double: Double,
            X87: X87DoubleExtended, Fp128: Quad)
    };
    ($kind:expr, $F:ident => $body:expr; $($name:ident: $type:ty),*) => {
        match $kind {
            $(FloatKind::$name => {
                type $F = $type;
                $body
            })*
            FloatKind::DoubleDouble => return Outcome::Unsupported,
        }
    };
}

pub(crate) fn operation(
    opcode: Opcode,
    flags: Flags,
    kind: FloatKind,
    to: Scalar,
    operands: &[u128],
) -> Outcome {
    if let (Opcode::Cast(_), Scalar::Float(target), &[bits]) = (opcode, to, operands) {
        // Every format fits in a quad, so this rounds once.
        let wide: Quad = with_type!(kind, F => F::from_bits(bits).convert(&mut false).value);
        return with_type!(target, F => checked::<F>(flags, wide.convert(&mut false).value));
    }
    with_type!(kind, F => typed_operation::<F>(opcode, flags, to, operands))
}

pub(crate) fn from_integer(
    operation: CastOp,
    flags: Flags,
    from: Width,
    to: FloatKind,
    value: u128,
) -> Outcome {
    let bits = with_type!(to, F => match operation {
        CastOp::SIToFP => F::from_i128(from.signed(value)).value.to_bits(),
        _ => F::from_u128(value).value.to_bits(),
    });
    Outcome::poison_if(flags.contains(Flags::NNEG) && from.is_negative(value), bits)
}

pub(crate) fn intrinsic(
    intrinsic: Intrinsic,
    flags: Flags,
    kind: FloatKind,
    arguments: &[u128],
) -> Outcome {
    match (intrinsic, kind, arguments) {
        // IEEE 754 fixes the square root exactly, so the host's will do.
        (Intrinsic::Sqrt, FloatKind::Float, &[bits]) => {
            square_root::<Single>(flags, f32::from_bits(bits as u32).sqrt().to_bits().into())
        }
        (Intrinsic::Sqrt, FloatKind::Double, &[bits]) => {
            square_root::<Double>(flags, f64::from_bits(bits as u64).sqrt().to_bits().into())
        }
        _ => with_type!(kind, F => typed_intrinsic::<F>(intrinsic, flags, arguments)),
    }
}

/// Whether every machine treats the value alike: NaNs have free payloads, and denormals may be
/// flushed.
pub(crate) fn is_portable(kind: FloatKind, bits: u128) -> bool {
    fn is_unportable<F: Float>(value: F) -> bool {
        value.is_nan() || value.is_denormal()
    }
    let test = || with_type!(kind, F => Outcome::poison_if(is_unportable(F::from_bits(bits)), 0));
    test() == Outcome::Bits(0)
}

/// The kinds of value that `llvm.is.fpclass` tells apart, without the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatClass {
    SignallingNan,
    QuietNan,
    Infinite,
    Normal,
    Subnormal,
    Zero,
}

/// `None` for a format that we cannot compute with.
pub(crate) fn float_class(kind: FloatKind, bits: u128) -> Option<FloatClass> {
    fn of<F: Float>(value: F) -> FloatClass {
        match () {
            _ if value.is_signaling() => FloatClass::SignallingNan,
            _ if value.is_nan() => FloatClass::QuietNan,
            _ if value.is_infinite() => FloatClass::Infinite,
            _ if value.is_zero() => FloatClass::Zero,
            _ if value.is_denormal() => FloatClass::Subnormal,
            _ => FloatClass::Normal,
        }
    }
    Some(match kind {
        FloatKind::Half => of(Half::from_bits(bits)),
        FloatKind::BFloat => of(BFloat::from_bits(bits)),
        FloatKind::Float => of(Single::from_bits(bits)),
        FloatKind::Double => of(Double::from_bits(bits)),
        FloatKind::X87 => of(X87DoubleExtended::from_bits(bits)),
        FloatKind::Fp128 => of(Quad::from_bits(bits)),
        FloatKind::DoubleDouble => return None,
    })
}

/// The one bit that a value has in the masks of `llvm.is.fpclass` and `nofpclass`.
pub(crate) fn class_bit(kind: FloatKind, bits: u128) -> Option<u32> {
    let [positive, negative] = match float_class(kind, bits)? {
        FloatClass::SignallingNan => [0, 0],
        FloatClass::QuietNan => [1, 1],
        FloatClass::Infinite => [9, 2],
        FloatClass::Normal => [8, 3],
        FloatClass::Subnormal => [7, 4],
        FloatClass::Zero => [6, 5],
    };
    Some(1 << if bits >> (kind.bits() - 1) == 0 { positive } else { negative })
}

/// The bit that is set in a quiet NaN. The payload lies below it.
pub(crate) fn quiet_bit(kind: FloatKind) -> u128 {
    1 << match kind {
        FloatKind::Half => 9,
        FloatKind::BFloat => 6,
        FloatKind::Float => 22,
        FloatKind::Double | FloatKind::DoubleDouble => 51,
        FloatKind::X87 => 62,
        FloatKind::Fp128 => 111,
    }
}

fn typed_operation<F: Float>(
    opcode: Opcode,
    flags: Flags,
    to: Scalar,
    operands: &[u128],
) -> Outcome {
    let Some([a, b, _]) = allowed::<F>(flags, operands) else { return Outcome::Poison };
    let result = match (opcode, to) {
        (Opcode::FNeg, _) => -a,
        (Opcode::Binary(BinaryOp::FAdd), _) => (a + b).value,
        (Opcode::Binary(BinaryOp::FSub), _) => (a - b).value,
        (Opcode::Binary(BinaryOp::FMul), _) => (a * b).value,
        (Opcode::Binary(BinaryOp::FDiv), _) => (a / b).value,
        (Opcode::Binary(BinaryOp::FRem), _) => a.c_fmod(b).value,
        (Opcode::FCmp(predicate), _) => {
            let bit = match a.partial_cmp(&b) {
                Some(Ordering::Equal) => 0,
                Some(Ordering::Greater) => 1,
                Some(Ordering::Less) => 2,
                None => 3,
            };
            return Outcome::Bits(u128::from(predicate as u8 >> bit & 1));
        }
        (Opcode::Cast(operation), Scalar::Integer(width)) => {
            let converted = match operation {
                CastOp::FPToSI => a.to_i128(width.bits() as usize).map(|value| value as u128),
                _ => a.to_u128(width.bits() as usize),
            };
            return Outcome::poison_if(
                converted.status.contains(Status::INVALID_OP),
                width.wrap(converted.value),
            );
        }
        _ => return Outcome::Unsupported,
    };
    checked(flags, result)
}

fn typed_intrinsic<F: Float>(intrinsic: Intrinsic, flags: Flags, arguments: &[u128]) -> Outcome {
    let Some([a, b, c]) = allowed::<F>(flags, arguments) else { return Outcome::Poison };
    let result = match intrinsic {
        Intrinsic::FAbs => a.abs(),
        Intrinsic::CopySign => a.copy_sign(b),
        Intrinsic::Floor => a.round_to_integral(Round::TowardNegative).value,
        Intrinsic::Ceil => a.round_to_integral(Round::TowardPositive).value,
        Intrinsic::Trunc => a.round_to_integral(Round::TowardZero).value,
        Intrinsic::Round => a.round_to_integral(Round::NearestTiesToAway).value,
        Intrinsic::Fma => a.mul_add(b, c).value,
        // It may be fused or not; not fusing is what a machine without the instruction does.
        Intrinsic::FMulAdd => ((a * b).value + c).value,
        Intrinsic::MinNum => a.min(b),
        Intrinsic::MaxNum => a.max(b),
        _ => return Outcome::Unsupported,
    };
    checked(flags, result)
}

fn square_root<F: Float>(flags: Flags, bits: u128) -> Outcome {
    checked(flags, Some(F::from_bits(bits)).filter(|root| !root.is_nan()).unwrap_or(F::NAN))
}

/// The operands, padded with zeros, unless a fast-math flag rules one out.
fn allowed<F: Float>(flags: Flags, operands: &[u128]) -> Option<[F; 3]> {
    let values =
        [0, 1, 2].map(|index| operands.get(index).map_or(F::ZERO, |bits| F::from_bits(*bits)));
    values.iter().all(|value| checked(flags, *value) != Outcome::Poison).then_some(values)
}

fn checked<F: Float>(flags: Flags, value: F) -> Outcome {
    let is_ruled_out = flags.contains(Flags::NNAN) && value.is_nan()
        || flags.contains(Flags::NINF) && value.is_infinite();
    Outcome::poison_if(is_ruled_out, value.to_bits())
}
