//! The values of a running program.

use std::rc::Rc;

use super::{Running, unsupported, wide};
use crate::eval::{Scalar, Width};
use crate::ir::{Module, Type};

/// What undefined bits hold. Not zero, so that a program that relies on them gives itself away.
pub const GARBAGE: u128 = u128::MAX / 3 * 2;

/// Scalars in one value.
const MOST_PARTS: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Word(Word),
    /// Of a scalar; an aggregate has it member by member.
    Poison,
    Parts(Rc<[Datum]>),
}

/// An integer, the bits of a float, or an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub bits: u128,
    /// The bits that may be anything. In `bits` they have one of the values that they may have.
    pub undefined: u128,
}

impl Datum {
    /// Also stands for the result of what has none.
    pub const ZERO: Datum = Datum::of(0);

    pub const fn of(bits: u128) -> Datum {
        Datum::Word(Word { bits, undefined: 0 })
    }

    pub fn undef(width: Width) -> Datum {
        Datum::Word(Word { bits: width.wrap(GARBAGE), undefined: width.all_ones() })
    }

    /// A value of type `ty`, each of whose scalars comes from `leaf`.
    pub fn filled(
        module: &Module,
        ty: Type,
        leaf: &mut dyn FnMut(Type, Scalar) -> Datum,
    ) -> Running<Datum> {
        fill(module, ty, leaf, &mut { MOST_PARTS })
    }

    pub fn parts(&self) -> &[Datum] {
        match self {
            Datum::Parts(parts) => parts,
            _ => &[],
        }
    }

    /// A scalar counts for every lane.
    pub fn lane(&self, index: usize) -> &Datum {
        self.parts().get(index).unwrap_or(self)
    }

    pub fn try_map(&self, change: &mut dyn FnMut(&Datum) -> Running<Datum>) -> Running<Datum> {
        match self {
            Datum::Parts(parts) => parts
                .iter()
                .map(|part| part.try_map(change))
                .collect::<Running<_>>()
                .map(Datum::Parts),
            scalar => change(scalar),
        }
    }
}

fn fill(
    module: &Module,
    ty: Type,
    leaf: &mut dyn FnMut(Type, Scalar) -> Datum,
    budget: &mut u64,
) -> Running<Datum> {
    let context = module.context();
    if let Some(bits) = wide::bits(module, ty) {
        return Ok(Datum::Parts(
            (0..bits).map(|_| leaf(Type::I1, Scalar::Integer(wide::BIT))).collect(),
        ));
    }
    let Some(count) = context.member_count(ty) else {
        return Ok(leaf(ty, scalar(module, ty)?));
    };
    let Some(left) = budget.checked_sub(count) else {
        return unsupported(format!("values of more than {MOST_PARTS} members"));
    };
    *budget = left;
    let member = |index| context.member_type(ty, index).unwrap_or(Type::UNKNOWN);
    let parts = (0..count).map(|index| fill(module, member(index), leaf, budget));
    parts.collect::<Running<_>>().map(Datum::Parts)
}

/// The type of a scalar or of a vector's lanes. A pointer is an integer as wide as an address.
pub fn lane_type(module: &Module, ty: Type) -> Option<Scalar> {
    let context = module.context();
    if context.vector_shape(ty).is_some_and(|(_, scalable)| scalable) {
        return None;
    }
    match context.address_space(context.scalar_type(ty)) {
        Some(space) => Width::new(module.data_layout().pointer_bits(space)).map(Scalar::Integer),
        None => Scalar::of(context, ty),
    }
}

pub fn scalar(module: &Module, ty: Type) -> Running<Scalar> {
    lane_type(module, ty).map_or_else(|| unsupported_type(module, ty), Ok)
}

pub fn unsupported_type<T>(module: &Module, ty: Type) -> Running<T> {
    unsupported(format!("the type {}", crate::syntax::type_text(module, ty)))
}
