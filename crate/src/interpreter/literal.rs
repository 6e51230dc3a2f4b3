//! Arguments and results as text.

use super::datum::{Datum, lane_type};
use crate::eval::{self, FloatClass, Outcome, Scalar};
use crate::ir::{CastOp, Flags, FloatKind, Module, Opcode, Parameter, Type, TypeKind};

/// A buffer or a list, with its suffixes ` of N` and ` at K`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BufferText<'a> {
    pub contents: &'a str,
    pub size: Option<u64>,
    pub misalignment: u8,
}

impl<'a> BufferText<'a> {
    pub(crate) fn of(text: &'a str) -> BufferText<'a> {
        fn suffix<'t, N: std::str::FromStr>(text: &'t str, word: &str) -> (&'t str, Option<N>) {
            let parts = text.rsplit_once(word);
            let parts = parts.and_then(|(rest, number)| Some((rest, Some(number.parse().ok()?))));
            parts.unwrap_or((text, None))
        }
        let (text, misalignment) = suffix(text, " at ");
        let (contents, size) = suffix(text, " of ");
        BufferText { contents, size, misalignment: misalignment.unwrap_or(0) }
    }
}

impl std::fmt::Display for BufferText<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.contents)?;
        if let Some(size) = self.size {
            write!(formatter, " of {size}")?;
        }
        match self.misalignment {
            0 => Ok(()),
            bytes => write!(formatter, " at {bytes}"),
        }
    }
}

pub(crate) fn parameter_name(module: &Module, parameter: &Parameter) -> String {
    format!("%{}", module.context().bare_name(parameter.name))
}

/// `pointer` formats an address other than null.
pub(crate) fn text(
    module: &Module,
    ty: Type,
    value: &Datum,
    pointer: &dyn Fn(u64) -> String,
) -> String {
    let context = module.context();
    let (word, scalar) = match (value, lane_type(module, ty)) {
        _ if ty == Type::VOID => return "void".into(),
        (Datum::Parts(parts), _) => {
            let member = |(part, index)| {
                text(module, context.member_type(ty, index).unwrap_or(ty), part, pointer)
            };
            let [open, close] = brackets(module, ty);
            return format!(
                "{open}{}{close}",
                parts.iter().zip(0..).map(member).collect::<Vec<_>>().join(", ")
            );
        }
        (Datum::Word(word), Some(scalar)) => (word, scalar),
        _ => return "poison".into(),
    };
    match scalar {
        _ if word.undefined == scalar.width().all_ones() => "undef".into(),
        _ if word.undefined != 0 => {
            format!("{:#x} with undef bits {:#x}", word.bits & !word.undefined, word.undefined)
        }
        _ if context.is_pointer(ty) && word.bits == 0 => "null".into(),
        _ if context.is_pointer(ty) => pointer(word.bits as u64),
        Scalar::Integer(width) if width.bits() == 1 => (word.bits == 1).to_string(),
        Scalar::Integer(width) => width.signed(word.bits).to_string(),
        Scalar::Float(kind) if has_payload(kind, word.bits) => format!("{:#x}", word.bits),
        Scalar::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(word.bits as u32)),
        Scalar::Float(_) => match converted(word.bits, scalar, Scalar::Float(FloatKind::Double)) {
            Some(bits) => format!("{:?}", f64::from_bits(bits as u64)),
            None => format!("{:#x}", word.bits),
        },
    }
}

/// Whether it is a NaN other than the one that `NaN` stands for.
fn has_payload(kind: FloatKind, bits: u128) -> bool {
    matches!(eval::float_class(kind, bits), Some(FloatClass::QuietNan | FloatClass::SignallingNan))
        && float_bits(f64::NAN, Scalar::Float(kind)) != Some(bits)
}

pub(crate) fn float_bits(value: f64, to: Scalar) -> Option<u128> {
    converted(value.to_bits().into(), Scalar::Float(FloatKind::Double), to)
}

fn converted(bits: u128, from: Scalar, to: Scalar) -> Option<u128> {
    match eval::operation(Opcode::Cast(CastOp::FPExt), Flags::empty(), from, to, &[bits]) {
        Outcome::Bits(bits) => Some(bits),
        _ => None,
    }
}

pub(crate) fn brackets(module: &Module, ty: Type) -> [char; 2] {
    match module.context().resolved(ty) {
        TypeKind::Vector { .. } => ['<', '>'],
        TypeKind::Array { .. } => ['[', ']'],
        _ => ['{', '}'],
    }
}

/// An integer must fit as a signed or as an unsigned one. A float in hexadecimal is its bits.
pub(crate) fn number(scalar: Scalar, text: &str) -> Option<u128> {
    if matches!(scalar, Scalar::Float(_)) && !text.starts_with("0x") {
        return float_bits(text.parse().ok()?, scalar);
    }
    let width = scalar.width();
    let digits = text.strip_prefix('-').unwrap_or(text);
    let size = match (digits, digits.strip_prefix("0x")) {
        ("true" | "false", _) if width.bits() == 1 => u128::from(digits == "true"),
        (_, Some(hexadecimal)) => u128::from_str_radix(hexadecimal, 16).ok()?,
        _ => digits.parse().ok()?,
    };
    match text.starts_with('-') {
        true => (size <= width.sign_bit()).then(|| width.wrap(size.wrapping_neg())),
        false => (size <= width.all_ones()).then_some(size),
    }
}

/// At the commas outside brackets and quotes. The parts are trimmed.
pub(crate) fn split(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|character| {
        is_quoted ^= character == '"';
        if !is_quoted {
            depth += i64::from("<[{".contains(character)) - i64::from(">]}".contains(character));
        }
        character == ',' && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}
