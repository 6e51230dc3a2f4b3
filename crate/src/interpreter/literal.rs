//! Arguments and results as text.

use super::CallError;
use super::datum::{Datum, lane_type};
use super::memory::Byte;
use super::program::Program;
use super::world::World;
use crate::eval::Contract;
use crate::eval::{self, Outcome, Scalar, Width};
use crate::ir::{CastOp, Flags, FloatKind, GlobalId, Module, Opcode, Parameter, Type, TypeKind};

pub(crate) fn arguments(
    program: &Program,
    world: &mut World,
    id: GlobalId,
    texts: &[&str],
) -> Result<Vec<Datum>, CallError> {
    let (module, name) = (&program.module, program.name(id));
    let Some(function) = module.function(id).filter(|function| function.has_body()) else {
        return Err(CallError { message: format!("@{name} has no body") });
    };
    let parameters = function.parameters();
    if parameters.len() != texts.len() {
        let (count, ending) = (parameters.len(), if parameters.len() == 1 { "" } else { "s" });
        return Err(CallError {
            message: format!("@{name} takes {count} argument{ending}, not {}", texts.len()),
        });
    }
    let mut values: Vec<Datum> = Vec::new();
    for (parameter, text) in parameters.iter().zip(texts) {
        let (text, name) = (text.trim(), parameter_name(module, parameter));
        let is_meant = |candidate: &Parameter| {
            candidate.ty == parameter.ty && parameter_name(module, candidate) == text
        };
        let same =
            parameters[..values.len()].iter().position(is_meant).map(|index| values[index].clone());
        world.has_aliases |= same.is_some();
        let size = Contract::of(module.context(), parameter.attributes).dereferenceable;
        let value =
            same.or_else(|| Reader { module, world, name: &name, size }.value(parameter.ty, text));
        values.push(value.ok_or_else(|| {
            let ty = crate::language::type_text(module, parameter.ty);
            let pointers = "; a pointer is null, buffer, \"text\" or a list such as [i32 1, 2]";
            let hint = if module.context().is_pointer(parameter.ty) { pointers } else { "" };
            CallError { message: format!("'{text}' is no {ty} for {name}{hint}") }
        })?);
    }
    Ok(values)
}

/// Literals for one call, or `None` if a parameter has a type that we cannot make.
pub(crate) fn drawn(
    module: &Module,
    world: &mut World,
    parameters: &[Parameter],
) -> Option<Vec<String>> {
    let context = module.context();
    let may_alias = |candidate: &Parameter| {
        let is_exclusive = |key| context.has_attribute(candidate.attributes, key);
        context.is_pointer(candidate.ty)
            && !["noalias", "byval", "sret", "readonly", "readnone", "writeonly"]
                .into_iter()
                .any(is_exclusive)
    };
    let literals = parameters.iter().enumerate().map(|(index, parameter)| {
        let earlier = parameters[..index]
            .iter()
            .rfind(|candidate| may_alias(candidate) && candidate.ty == parameter.ty);
        if let Some(earlier) = earlier
            && may_alias(parameter)
            && world.random.u8(..4) == 0
        {
            return Some(parameter_name(module, earlier));
        }
        let promise = Contract::of(context, parameter.attributes);
        let value =
            Datum::filled(module, parameter.ty, &mut |ty, scalar| match context.is_pointer(ty) {
                true => Datum::of((world.random.u8(..12) > 0 || !promise.allows(0)).into()),
                false => Datum::of(world.number(scalar, &promise)),
            });
        Some(text(module, parameter.ty, &value.ok()?, &|_| "buffer".into()))
    });
    literals.collect()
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
        Scalar::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(word.bits as u32)),
        Scalar::Float(_) => match converted(word.bits, scalar, Scalar::Float(FloatKind::Double)) {
            Some(bits) => format!("{:?}", f64::from_bits(bits as u64)),
            None => format!("{:#x}", word.bits),
        },
    }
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

fn brackets(module: &Module, ty: Type) -> [char; 2] {
    match module.context().resolved(ty) {
        TypeKind::Vector { .. } => ['<', '>'],
        TypeKind::Array { .. } => ['[', ']'],
        _ => ['{', '}'],
    }
}

struct Reader<'a> {
    module: &'a Module,
    world: &'a mut World,
    /// The name and the least size of a buffer.
    name: &'a str,
    size: u64,
}

impl Reader<'_> {
    fn value(&mut self, ty: Type, text: &str) -> Option<Datum> {
        let (module, context, text) = (self.module, self.module.context(), text.trim());
        match (text, context.member_count(ty)) {
            ("poison", _) => Datum::filled(module, ty, &mut |_, _| Datum::Poison).ok(),
            ("undef", _) => {
                Datum::filled(module, ty, &mut |_, scalar| Datum::undef(scalar.width())).ok()
            }
            (_, Some(count)) => {
                let [open, close] = brackets(module, ty);
                let parts = split(text.strip_prefix(open)?.strip_suffix(close)?);
                (parts.len() as u64 == count).then_some(())?;
                let parts = parts
                    .into_iter()
                    .zip(0..)
                    .map(|(part, at)| self.value(context.member_type(ty, at)?, part));
                parts.collect::<Option<_>>().map(Datum::Parts)
            }
            _ if context.is_pointer(ty) => {
                self.pointer(text).map(|address| Datum::of(address.into()))
            }
            _ => number(lane_type(module, ty)?, text).map(Datum::of),
        }
    }

    fn pointer(&mut self, text: &str) -> Option<u64> {
        let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let bytes = match (text, between('"', '"'), between('[', ']')) {
            ("null" | "0", ..) => return Some(0),
            ("buffer", ..) => Vec::new(),
            (_, Some(string), _) => string.bytes().chain([0]).collect(),
            (_, _, list) => self.list(list?.trim())?,
        };
        let address = self.world.buffer(self.size.max(bytes.len() as u64), self.name.into());
        for (byte, at) in bytes.into_iter().zip(address..) {
            self.world.decided(at, Byte::UNDECIDED, Some(Byte::of(byte)));
        }
        Some(address)
    }

    /// Reads `i64 1, 2`. Without a type, the numbers are `i32` or, with a point, `double`.
    fn list(&self, text: &str) -> Option<Vec<u8>> {
        let named = |name: &str| match name.strip_prefix('i') {
            Some(bits) => Width::new(bits.parse().ok()?).map(Scalar::Integer),
            None => name.parse().ok().map(Scalar::Float),
        };
        let typed = text.split_once(' ').and_then(|(name, rest)| Some((named(name)?, rest)));
        let (scalar, text) = typed
            .or_else(|| Some((named(if text.contains('.') { "double" } else { "i32" })?, text)))?;
        let size = scalar.width().bits().div_ceil(8).next_power_of_two() as usize;
        let mut bytes = Vec::new();
        for part in split(text) {
            let bits = number(scalar, part.trim())?;
            match self.module.data_layout().is_big_endian() {
                true => bytes.extend(&bits.to_be_bytes()[16 - size..]),
                false => bytes.extend(&bits.to_le_bytes()[..size]),
            }
        }
        Some(bytes)
    }
}

/// An integer must fit as a signed or as an unsigned one.
fn number(scalar: Scalar, text: &str) -> Option<u128> {
    let Scalar::Integer(width) = scalar else { return float_bits(text.parse().ok()?, scalar) };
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

/// At the commas outside brackets.
fn split(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|character| {
        depth += i32::from("<[{".contains(character)) - i32::from(">]}".contains(character));
        character == ',' && depth == 0
    });
    parts.filter(|part| !part.trim().is_empty()).collect()
}
