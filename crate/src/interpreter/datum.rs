//! The values of a running program.

use std::rc::Rc;

use super::{Ending, RunResult, unsupported, wide};
use crate::eval::{Scalar, Width};
use crate::ir::{Module, Type, TypeKind};
use crate::limits::RUN_VALUE_MEMBERS;

/// What undefined bits hold. Not zero, so that a program that relies on them gives a visibly wrong
/// result.
pub(crate) const GARBAGE: u128 = u128::MAX / 3 * 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    Word(Word),
    /// Of a scalar; an aggregate has it member by member.
    Poison,
    Parts(Rc<[Datum]>),
}

/// An integer, the bits of a float, or an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub bits: u128,
    /// The bits that may be anything, at each use anew. In `bits` they have one of the values that
    /// they may have.
    pub undefined: u128,
    /// The bits that are the same at each use, but might as rightly have been otherwise.
    pub free: u128,
    /// The parameter of the function under test that this pointer is based on, from 1; or else 0.
    pub origin: u8,
    pub known: Known,
}

/// What the masks of a word cannot say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Known {
    #[default]
    Nothing,
    /// It is `undef` itself, and so can have every value.
    Arbitrary,
    /// Its free bits are not all zero, as in the result of `strcmp` for different strings.
    NotZero,
}

impl Word {
    pub(crate) const fn of(bits: u128) -> Word {
        Word { bits, undefined: 0, free: 0, origin: 0, known: Known::Nothing }
    }

    pub(crate) fn undef(width: Width) -> Word {
        Word {
            undefined: width.all_ones(),
            known: Known::Arbitrary,
            ..Word::of(width.wrap(GARBAGE))
        }
    }

    pub(crate) fn is_arbitrary(self) -> bool {
        self.known == Known::Arbitrary
    }
}

impl Datum {
    /// Also the result of an instruction that returns void.
    pub(crate) const ZERO: Datum = Datum::of(0);

    pub(crate) const fn of(bits: u128) -> Datum {
        Datum::Word(Word::of(bits))
    }

    pub(crate) fn undef(width: Width) -> Datum {
        Datum::Word(Word::undef(width))
    }

    /// A value of type `ty`, each of whose scalars comes from `leaf`.
    pub(crate) fn filled(
        module: &Module,
        ty: Type,
        leaf: &mut dyn FnMut(Type, Scalar) -> Datum,
    ) -> RunResult<Datum> {
        members(module, ty)?;
        fill(module, ty, leaf)
    }

    pub(crate) fn parts(&self) -> &[Datum] {
        match self {
            Datum::Parts(parts) => parts,
            _ => &[],
        }
    }

    /// In the order of [`Datum::filled`].
    pub(crate) fn scalars(&self) -> Vec<&Datum> {
        match self {
            Datum::Parts(parts) => parts.iter().flat_map(Datum::scalars).collect(),
            scalar => vec![scalar],
        }
    }

    /// It has neither poison nor undefined bits.
    pub(crate) fn is_defined(&self) -> bool {
        match self {
            Datum::Word(word) => word.undefined == 0,
            Datum::Poison => false,
            Datum::Parts(parts) => parts.iter().all(Datum::is_defined),
        }
    }

    /// It is defined, and has no free bits.
    pub(crate) fn is_certain(&self) -> bool {
        match self {
            Datum::Word(word) => word.undefined | word.free == 0,
            Datum::Poison => false,
            Datum::Parts(parts) => parts.iter().all(Datum::is_certain),
        }
    }

    /// A scalar counts for every lane.
    pub(crate) fn lane(&self, index: usize) -> &Datum {
        self.parts().get(index).unwrap_or(self)
    }

    pub(crate) fn try_map(
        &self,
        change: &mut dyn FnMut(&Datum) -> RunResult<Datum>,
    ) -> RunResult<Datum> {
        match self {
            Datum::Parts(parts) => parts
                .iter()
                .map(|part| part.try_map(change))
                .collect::<RunResult<_>>()
                .map(Datum::Parts),
            scalar => change(scalar),
        }
    }
}

/// How many members a value of this type has at all its levels, unless that is past the limit.
pub(crate) fn members(module: &Module, ty: Type) -> RunResult<u64> {
    fn count(module: &Module, ty: Type, most: u64) -> Option<u64> {
        let total = match module.context().resolved(ty) {
            TypeKind::Struct { fields, .. } => fields.iter().try_fold(0, |sum, field| {
                Some(sum + 1 + count(module, *field, most.checked_sub(sum + 1)?)?)
            })?,
            TypeKind::Array { length: 0, .. } => 0,
            TypeKind::Array { element, length } => {
                length.checked_mul(1 + count(module, *element, most)?)?
            }
            TypeKind::Vector { element, length, .. } => {
                u64::from(*length) * (1 + count(module, *element, most)?)
            }
            _ => wide::bits(module, ty).unwrap_or(0),
        };
        (total <= most).then_some(total)
    }
    count(module, ty, RUN_VALUE_MEMBERS)
        .ok_or_else(|| Ending::Limit(format!("{RUN_VALUE_MEMBERS} members in one value")))
}

fn fill(
    module: &Module,
    ty: Type,
    leaf: &mut dyn FnMut(Type, Scalar) -> Datum,
) -> RunResult<Datum> {
    let context = module.context();
    if let Some(bits) = wide::bits(module, ty) {
        return Ok(Datum::Parts(
            (0..bits).map(|_| leaf(Type::I1, Scalar::Integer(wide::BIT))).collect(),
        ));
    }
    let Some(count) = context.member_count(ty) else {
        return Ok(leaf(ty, scalar(module, ty)?));
    };
    let member = |index| context.member_type(ty, index).unwrap_or(Type::UNKNOWN);
    let parts = (0..count).map(|index| fill(module, member(index), leaf));
    parts.collect::<RunResult<_>>().map(Datum::Parts)
}

/// The type of a scalar or of a vector's lanes. A pointer is an integer as wide as an address.
pub(crate) fn lane_type(module: &Module, ty: Type) -> Option<Scalar> {
    let context = module.context();
    if context.vector_shape(ty).is_some_and(|(_, scalable)| scalable) {
        return None;
    }
    match context.address_space(context.scalar_type(ty)) {
        Some(space) => Width::new(module.data_layout().pointer_bits(space)).map(Scalar::Integer),
        None => Scalar::of(context, ty),
    }
}

pub(crate) fn scalar(module: &Module, ty: Type) -> RunResult<Scalar> {
    lane_type(module, ty).map_or_else(|| unsupported_type(module, ty), Ok)
}

pub(crate) fn unsupported_type<T>(module: &Module, ty: Type) -> RunResult<T> {
    unsupported(format!("the type {}", crate::language::type_text(module, ty)))
}
