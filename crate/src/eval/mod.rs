//! The one meaning of each operation, on the bits of scalars.
//!
//! The constant folder is built on it, and so is anything else that runs instructions.

pub(crate) mod address;
mod contract;
mod float;
pub mod fold;
mod integer;
pub(crate) mod spirv;

pub(crate) use contract::Contract;
pub(crate) use float::{FloatClass, class_bit, float_class, quiet_bit};
pub(crate) use integer::{Width, compare as compare_integers};

use crate::ir::{CastOp, Context, Flags, FloatKind, Intrinsic, Opcode, Type};

/// A type whose values fit in 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Integer(Width),
    Float(FloatKind),
}

impl Scalar {
    /// The type itself, or the element of a vector.
    pub(crate) fn of(context: &Context, ty: Type) -> Option<Scalar> {
        let ty = context.scalar_type(ty);
        Width::of(context, ty)
            .map(Scalar::Integer)
            .or_else(|| context.float_kind(ty).map(Scalar::Float))
    }

    pub(crate) fn width(self) -> Width {
        match self {
            Scalar::Integer(width) => width,
            Scalar::Float(kind) => {
                Width::new(kind.bits()).expect("no float is wider than 128 bits")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Zero-extended.
    Bits(u128),
    Poison,
    /// Undefined behaviour, and of what kind.
    Undefined(&'static str),
    /// We cannot compute it.
    Unsupported,
}

impl Outcome {
    fn poison_if(is_poison: bool, bits: u128) -> Outcome {
        if is_poison { Outcome::Poison } else { Outcome::Bits(bits) }
    }
}

/// One lane of an arithmetic operation, a comparison or a cast, on operands that are not poison.
pub(crate) fn operation(
    opcode: Opcode,
    flags: Flags,
    from: Scalar,
    to: Scalar,
    operands: &[u128],
) -> Outcome {
    use Scalar::{Float, Integer};
    match (opcode, from, to, operands) {
        (Opcode::Binary(operation), Integer(width), _, &[a, b]) => {
            integer::binary(operation, flags, width, a, b)
        }
        (Opcode::ICmp(predicate), Integer(width), _, &[a, b]) => {
            let signs_differ = width.is_negative(a) != width.is_negative(b);
            Outcome::poison_if(
                flags.contains(Flags::SAMESIGN) && signs_differ,
                integer::compare(predicate, width, a, b).into(),
            )
        }
        (Opcode::Cast(CastOp::BitCast), _, _, &[bits]) => Outcome::Bits(bits),
        (Opcode::Cast(operation), Integer(from), Integer(to), &[bits]) => {
            integer::cast(operation, flags, from, to, bits)
        }
        (Opcode::Cast(operation), Integer(from), Float(to), &[bits]) => {
            float::from_integer(operation, flags, from, to, bits)
        }
        (_, Float(kind), ..) => float::operation(opcode, flags, kind, to, operands),
        _ => Outcome::Unsupported,
    }
}

/// One lane of a pure intrinsic with a scalar result, on arguments that are not poison.
pub(crate) fn intrinsic(
    intrinsic: Intrinsic,
    flags: Flags,
    from: Scalar,
    to: Scalar,
    arguments: &[u128],
) -> Outcome {
    match (from, to) {
        (Scalar::Integer(from), Scalar::Integer(to)) => {
            integer::intrinsic(intrinsic, from, to, arguments)
        }
        (Scalar::Float(kind), Scalar::Float(_)) => {
            float::intrinsic(intrinsic, flags, kind, arguments)
        }
        _ => Outcome::Unsupported,
    }
}

pub(crate) use integer::with_overflow;
