//! Interned constants, which are trees.

use super::context::Interner;
use super::{Context, Detail, Flags, GlobalId, Metadata, Name, Opcode, Symbol, Type, TypeKind};

/// Equal constants have equal ids, unless a SPIR-V module declares one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant(u32);

/// What a constant is, apart from its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstantKind {
    /// Zero-extended from a width of at most 128.
    Integer(u128),
    /// An integer of a wider type, as it was written. It never folds.
    WideInteger(Symbol),
    /// The bits of the value in its own format.
    Float(u128),
    /// The null pointer, `none`, or `zeroinitializer` of a type that is not a number.
    Zero,
    /// `undef`: any value, possibly a different one at each use.
    Undef,
    /// `poison`.
    Poison,
    /// The members of a struct, an array or a vector.
    Aggregate(Box<[Constant]>),
    /// An array of `i8` that was written as a string.
    Bytes(Box<[u8]>),
    /// A vector with this constant in every lane.
    Splat(Constant),
    /// The address of a global.
    Global(GlobalId),
    /// The block of that function whose [`super::Block::address`] is this name.
    BlockAddress(GlobalId, Name),
    /// A constant expression.
    Expression(Box<Expression>),
    /// `dso_local_equivalent`, `no_cfi` or `ptrauth` around other constants.
    Wrapped(Symbol, Box<[Constant]>),
    /// Inline assembly: what follows the keyword.
    Assembly(Symbol),
    /// Metadata used as a value.
    Metadata(Metadata),
    /// Stands for a local name that nothing defines.
    Undefined(Name),
    /// A SPIR-V id whose value passes do not know: a specialisation constant, a string, a type.
    Declared(Symbol),
}

/// An instruction on constants, used as a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Expression {
    /// The operation.
    pub opcode: Opcode,
    /// Flags such as `inbounds` and `nsw`.
    pub flags: Flags,
    /// What the opcode needs beside its operands.
    pub detail: Detail,
    /// The operands, in the order that [`Opcode`] gives.
    pub operands: Box<[Constant]>,
    /// The `inrange` mark, if it has one.
    pub in_range: Option<InRange>,
}

/// The `inrange` mark of a `getelementptr`, which no instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Up to LLVM 18: on the operand at this position.
    Operand(u32),
    /// From LLVM 19 on: a range of byte offsets, as written.
    Offsets(Symbol),
}

pub(super) type ConstantTable = Interner<Box<(Type, ConstantKind, Option<Symbol>)>>;

impl Context {
    /// The id of the constant of this type and kind.
    pub fn intern_constant(&self, ty: Type, kind: ConstantKind) -> Constant {
        self.tagged_constant(ty, kind, None)
    }

    /// A constant that equals only those with the same tag.
    pub(crate) fn tagged_constant(
        &self,
        ty: Type,
        kind: ConstantKind,
        tag: Option<Symbol>,
    ) -> Constant {
        let (table, entry) = (&self.constants, (ty, kind, tag));
        Constant(
            table.get_full(&entry).unwrap_or_else(|| table.insert_full(Box::new(entry))).0 as u32,
        )
    }

    /// What the constant is.
    pub fn constant_kind(&self, constant: Constant) -> &ConstantKind {
        &self.constants[constant.0 as usize].1
    }

    /// The type of the constant.
    pub fn constant_type(&self, constant: Constant) -> Type {
        self.constants[constant.0 as usize].0
    }

    /// `value` cut to the width of `ty`, in every lane if that is a vector.
    pub fn integer(&self, ty: Type, value: u128) -> Constant {
        let Ok(small) = u8::try_from(value) else { return self.intern_integer(ty, value) };
        if let Some(known) = self.small_integers.borrow().get(&(ty, small)) {
            return *known;
        }
        let constant = self.intern_integer(ty, value);
        self.small_integers.borrow_mut().insert((ty, small), constant);
        constant
    }

    fn intern_integer(&self, ty: Type, value: u128) -> Constant {
        let kind = match self.type_kind(ty) {
            TypeKind::Vector { element, .. } => {
                return self.splat(ty, self.integer(*element, value));
            }
            TypeKind::Integer(bits @ ..=128) => {
                ConstantKind::Integer(value & u128::MAX >> (128 - bits))
            }
            TypeKind::Integer(129..) => {
                ConstantKind::WideInteger(self.symbol(&(value as i128).to_string()))
            }
            _ => ConstantKind::Integer(value),
        };
        self.intern_constant(ty, kind)
    }

    /// `true` or `false`, as an `i1`.
    pub fn boolean(&self, value: bool) -> Constant {
        self.integer(Type::I1, u128::from(value))
    }

    /// The constant of this type whose bits are all zero.
    pub fn zero(&self, ty: Type) -> Constant {
        match self.type_kind(ty) {
            TypeKind::Integer(_) => self.integer(ty, 0),
            TypeKind::Float(_) => self.intern_constant(ty, ConstantKind::Float(0)),
            _ => self.intern_constant(ty, ConstantKind::Zero),
        }
    }

    /// The `undef` of this type.
    pub fn undef(&self, ty: Type) -> Constant {
        self.intern_constant(ty, ConstantKind::Undef)
    }

    /// In SPIR-V, which has no poison, this is `undef`.
    pub fn poison(&self, ty: Type) -> Constant {
        let lacks_poison = self.lacks_poison.get();
        self.intern_constant(
            ty,
            if lacks_poison { ConstantKind::Undef } else { ConstantKind::Poison },
        )
    }

    /// A vector of `element` in every lane, spelled out so that LLVM 14 reads it.
    pub fn splat(&self, vector: Type, element: Constant) -> Constant {
        match self.vector_shape(vector) {
            _ if self.is_zero(element) => self.zero(vector),
            Some((length @ ..=1024, false)) => {
                self.aggregate(vector, vec![element; length as usize])
            }
            _ => self.intern_constant(vector, ConstantKind::Splat(element)),
        }
    }

    /// A struct, an array or a vector of these members.
    pub fn aggregate(&self, ty: Type, members: Vec<Constant>) -> Constant {
        if members.iter().all(|member| self.is_zero(*member)) {
            return self.zero(ty);
        }
        self.intern_constant(ty, ConstantKind::Aggregate(members.into()))
    }

    /// The value of a scalar integer constant, zero-extended.
    pub fn as_integer(&self, constant: Constant) -> Option<u128> {
        match self.constant_kind(constant) {
            ConstantKind::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The value of a scalar integer constant, sign-extended.
    pub fn as_signed(&self, constant: Constant) -> Option<i128> {
        let value = self.as_integer(constant)?;
        let spare = 128 - self.integer_bits(self.constant_type(constant))?;
        Some((value << spare) as i128 >> spare)
    }

    /// The global that the constant is the address of, without looking through casts.
    pub fn as_global(&self, constant: Constant) -> Option<GlobalId> {
        match self.constant_kind(constant) {
            ConstantKind::Global(id) => Some(*id),
            _ => None,
        }
    }

    /// The one value in all lanes of a vector.
    pub fn as_splat(&self, constant: Constant) -> Option<Constant> {
        let ty = self.constant_type(constant);
        self.vector_shape(ty)?;
        match self.constant_kind(constant) {
            ConstantKind::Splat(element) => Some(*element),
            ConstantKind::Zero => Some(self.zero(self.scalar_type(ty))),
            ConstantKind::Aggregate(lanes) => {
                lanes.first().copied().filter(|first| lanes.iter().all(|lane| lane == first))
            }
            _ => None,
        }
    }

    /// Whether a constant may stand for any value of the type. LLVM's intrinsics take no constant
    /// tile.
    pub(crate) fn has_constants(&self, ty: Type) -> bool {
        !matches!(self.type_kind(ty), TypeKind::Other(name) if self.text(*name) == "x86_amx")
    }

    /// Whether all bits are zero.
    pub fn is_zero(&self, constant: Constant) -> bool {
        use ConstantKind::*;
        matches!(self.constant_kind(constant), Integer(0) | Float(0) | Zero)
    }

    /// Whether the whole constant is `undef` or `poison`.
    pub fn is_undef_or_poison(&self, constant: Constant) -> bool {
        matches!(self.constant_kind(constant), ConstantKind::Undef | ConstantKind::Poison)
    }

    /// A member of a constant struct, array or vector, however that was written.
    pub fn member(&self, constant: Constant, index: u64) -> Option<Constant> {
        let whole = self.constant_type(constant);
        if index >= self.member_count(whole)? {
            return None;
        }
        let ty = self.member_type(whole, index)?;
        match self.constant_kind(constant) {
            ConstantKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstantKind::Bytes(bytes) => {
                Some(self.integer(ty, u128::from(*bytes.get(index as usize)?)))
            }
            ConstantKind::Splat(element) => Some(*element),
            ConstantKind::Zero => Some(self.zero(ty)),
            ConstantKind::Undef => Some(self.undef(ty)),
            ConstantKind::Poison => Some(self.poison(ty)),
            _ => None,
        }
    }

    /// The constants that this one is directly made of.
    pub(crate) fn constant_operands(&self, constant: Constant) -> &[Constant] {
        match self.constant_kind(constant) {
            ConstantKind::Aggregate(parts) | ConstantKind::Wrapped(_, parts) => parts,
            ConstantKind::Splat(element) => std::slice::from_ref(element),
            ConstantKind::Expression(expression) => &expression.operands,
            _ => &[],
        }
    }

    /// Whether `test` holds for the constant or any part of it. Readers bound the depth.
    pub(crate) fn any_part(
        &self,
        constant: Constant,
        test: &mut impl FnMut(&ConstantKind) -> bool,
    ) -> bool {
        test(self.constant_kind(constant))
            || self.constant_operands(constant).iter().any(|part| self.any_part(*part, test))
    }

    /// Calls `visit` for each mention of a global in the constant.
    pub(crate) fn visit_globals(&self, constant: Constant, visit: &mut impl FnMut(GlobalId)) {
        self.any_part(constant, &mut |kind| {
            if let ConstantKind::Global(id) | ConstantKind::BlockAddress(id, _) = kind {
                visit(*id);
            }
            false
        });
    }
}
