//! Symbolic values. A vector or an aggregate is the list of its scalars.

use super::formula::{Term, Terms};
use super::{Attempt, unmodelled};
use crate::ir::{FloatKind, Module, Type, TypeKind};
use crate::language::type_text;

/// Scalars in one value.
const MOST_LEAVES: usize = 256;

/// An object's number has one bit for each of these classes, above 14 that tell it from others.
pub(super) const GLOBAL: u32 = 1 << 14;
/// A stack slot whose address escapes.
pub(super) const LOCAL: u32 = 1 << 15;
/// A stack slot that nothing outside can reach.
pub(super) const PRIVATE: u32 = 1 << 16;
pub(super) const OBJECT_BITS: u32 = 17;

/// In the place of an object: it is a number, or null. This and the next two are in both classes of
/// slots, which no real object is.
pub(super) const NUMBER: u32 = (1 << OBJECT_BITS) - 1;
/// In the place of an object: it was made by `inttoptr`.
pub(super) const WILD: u32 = NUMBER - 1;

/// In the place of an object, in memory: it was stored with a type that does not fill its bytes.
pub(super) const PADDED: u32 = NUMBER - 2;

/// An object that has no bytes.
pub(super) const NOWHERE: u32 = 0;

pub(super) const ORIGIN_BITS: u32 = 8;

/// A number, a pointer, or a piece of memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scalar<'t> {
    /// For a pointer, its address.
    pub bits: Term<'t>,
    pub poison: Term<'t>,
    /// The object that a pointer may access.
    pub object: Term<'t>,
    /// The parameter that a pointer is based on, counted from 1, if an attribute makes that matter.
    pub origin: Term<'t>,
}

pub(super) type Scalars<'t> = Vec<Scalar<'t>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Integer(u32),
    Float(FloatKind),
    Pointer(u32),
}

/// One scalar of a type, and its place in memory.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub kind: Kind,
    /// `None` for the lanes of a vector that do not start at a byte each.
    pub offset: Option<u64>,
}

impl<'t> Scalar<'t> {
    pub(super) fn number(bits: Term<'t>, poison: Term<'t>) -> Scalar<'t> {
        let object = bits.terms.constant(OBJECT_BITS, NUMBER.into());
        Scalar { bits, poison, object, origin: bits.terms.constant(ORIGIN_BITS, 0) }
    }

    pub(super) fn defined(bits: Term<'t>) -> Scalar<'t> {
        Scalar::number(bits, bits.terms.truth(false))
    }

    pub(super) fn poison(terms: &'t Terms, width: u32) -> Scalar<'t> {
        Scalar::number(terms.constant(width, 0), terms.truth(true))
    }

    pub(super) fn poisoned_if(self, condition: Term<'t>) -> Scalar<'t> {
        Scalar { poison: self.poison | condition, ..self }
    }

    pub(super) fn select(condition: Term<'t>, a: Scalar<'t>, b: Scalar<'t>) -> Scalar<'t> {
        let (a, b) = (a.parts(), b.parts());
        Scalar::from_parts(&[0, 1, 2, 3].map(|index| condition.select(a[index], b[index])))
    }

    /// Whether it is null or was made from a number, and so names no object.
    pub(super) fn is_wild(self) -> Term<'t> {
        self.object.extract(OBJECT_BITS - 2, 2).is(3)
    }

    pub(super) fn parts(self) -> [Term<'t>; 4] {
        [self.bits, self.poison, self.object, self.origin]
    }

    pub(super) fn from_parts(parts: &[Term<'t>]) -> Scalar<'t> {
        Scalar { bits: parts[0], poison: parts[1], object: parts[2], origin: parts[3] }
    }
}

/// Whether an object is of one of the classes above.
pub(super) fn is_in_class(object: Term, class: u32) -> Term {
    object.bit(class.ilog2())
}

pub(super) fn select_all<'t>(
    condition: Term<'t>,
    a: &[Scalar<'t>],
    b: &[Scalar<'t>],
) -> Scalars<'t> {
    a.iter().zip(b).map(|(a, b)| Scalar::select(condition, *a, *b)).collect()
}

impl Kind {
    pub(super) fn width(self) -> u32 {
        match self {
            Kind::Integer(bits) | Kind::Pointer(bits) => bits,
            Kind::Float(kind) => kind.bits(),
        }
    }

    pub(super) fn is_pointer(self) -> bool {
        matches!(self, Kind::Pointer(_))
    }
}

pub(super) fn kinds(module: &Module, ty: Type) -> Attempt<Vec<Kind>> {
    Ok(leaves(module, ty)?.into_iter().map(|leaf| leaf.kind).collect())
}

/// The kind of a scalar type, or of a vector's lanes.
pub(super) fn lane_kind(module: &Module, ty: Type) -> Attempt<Kind> {
    let layout = module.data_layout();
    Ok(match module.context().resolved(module.context().scalar_type(ty)) {
        TypeKind::Integer(bits @ ..=128) => Kind::Integer(*bits),
        TypeKind::Float(kind) if !matches!(kind, FloatKind::X87 | FloatKind::DoubleDouble) => {
            Kind::Float(*kind)
        }
        // In LLVM's other address spaces, null may be an address like any other.
        TypeKind::Pointer { space, .. }
            if (*space == 0 || !module.dialect().has_null_objects())
                && layout.pointer_bits(0) == layout.index_bits(0)
                && layout.pointer_bits(0) <= 64 =>
        {
            Kind::Pointer(layout.pointer_bits(0))
        }
        _ => return unmodelled(format!("the type {}", type_text(module, ty))),
    })
}

pub(super) fn leaves(module: &Module, ty: Type) -> Attempt<Vec<Leaf>> {
    let (context, mut found, mut waiting) = (module.context(), Vec::new(), vec![(ty, Some(0))]);
    for _ in 0..4 * MOST_LEAVES {
        let Some((part, offset)) = waiting.pop() else { return Ok(found) };
        let is_vector = context.vector_shape(part).is_some();
        match context.member_count(part) {
            Some(count) if count.saturating_add(found.len() as u64) > MOST_LEAVES as u64 => break,
            Some(count) => {
                let is_packed = is_vector && lane_kind(module, part)?.width() % 8 != 0;
                for index in (0..count).rev() {
                    let member = context.member_type(part, index).unwrap_or(Type::UNKNOWN);
                    let within = module.member_offset(part, index).filter(|_| !is_packed);
                    waiting.push((member, offset.zip(within).map(|(start, at)| start + at)));
                }
            }
            None if is_vector => break,
            None if matches!(part, Type::VOID | Type::METADATA) => {}
            None => found.push(Leaf { kind: lane_kind(module, part)?, offset }),
        }
    }
    unmodelled(format!("the type {}", type_text(module, ty)))
}

/// Where the scalars of the member at `path` lie among those of the whole.
pub(super) fn member_range(
    module: &Module,
    mut ty: Type,
    path: impl IntoIterator<Item = u64>,
) -> Attempt<std::ops::Range<usize>> {
    let (context, mut start) = (module.context(), 0);
    for index in path {
        if context.member_count(ty).is_none_or(|count| index >= count) {
            return unmodelled("an index outside its aggregate");
        }
        let member = |index| context.member_type(ty, index).unwrap_or(Type::UNKNOWN);
        for earlier in 0..index {
            start += leaves(module, member(earlier))?.len();
        }
        ty = member(index);
    }
    Ok(start..start + leaves(module, ty)?.len())
}
