//! Interned types.

use std::cell::RefCell;

use strum::{EnumString, IntoStaticStr};

use super::context::Interner;
use super::{Context, Name, Symbol};

/// The id of an interned type. [`Context::type_kind`] says what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// The result of what returns nothing.
    Void,
    /// The type of a block.
    Label,
    /// The type of metadata that is passed as a value.
    Metadata,
    /// A value that cannot go through a phi or a select.
    Token,
    /// An integer of this many bits.
    Integer(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// `pointee` is set in modules with typed pointers only.
    Pointer {
        /// The address space.
        space: u32,
        /// The type that it points to, where pointers are typed.
        pointee: Option<Type>,
    },
    /// A vector.
    Vector {
        /// The type of each lane.
        element: Type,
        /// The number of lanes.
        length: u32,
        /// Whether the length is multiplied by `vscale`.
        scalable: bool,
    },
    /// An array.
    Array {
        /// The type of each element.
        element: Type,
        /// The number of elements.
        length: u64,
    },
    /// A struct without a name.
    Struct {
        /// The types of its fields.
        fields: Box<[Type]>,
        /// Whether it has no padding.
        packed: bool,
    },
    /// A nominal struct; [`Context::resolved`] gives its body, if it has one.
    Named(Name),
    /// The signature of a function.
    Function {
        /// The type that it returns.
        result: Type,
        /// The types of its parameters.
        parameters: Box<[Type]>,
        /// Whether more arguments may follow.
        variadic: bool,
    },
    /// A `target("name", ...)` extension type.
    Target {
        /// The name that the target gives it.
        name: Symbol,
        /// Its type parameters.
        types: Box<[Type]>,
        /// Its integer parameters.
        integers: Box<[u32]>,
    },
    /// A type that is only a keyword to us, such as `x86_amx`.
    Other(Symbol),
    /// The type of something that could not be read. It agrees with every type.
    Unknown,
}

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum FloatKind {
    /// IEEE 754 binary16.
    Half,
    /// The upper 16 bits of a binary32.
    BFloat,
    /// IEEE 754 binary32.
    Float,
    /// IEEE 754 binary64.
    Double,
    /// The 80-bit format of the x87.
    #[strum(serialize = "x86_fp80")]
    X87,
    /// IEEE 754 binary128.
    Fp128,
    /// PowerPC's pair of doubles.
    #[strum(serialize = "ppc_fp128")]
    DoubleDouble,
}

impl FloatKind {
    /// The width of the format.
    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X87 => 80,
            FloatKind::Fp128 | FloatKind::DoubleDouble => 128,
        }
    }
}

impl Type {
    /// `void`.
    pub const VOID: Type = Type(0);
    /// `label`.
    pub const LABEL: Type = Type(1);
    /// `metadata`.
    pub const METADATA: Type = Type(2);
    /// `token`.
    pub const TOKEN: Type = Type(3);
    /// The type of something that could not be read.
    pub const UNKNOWN: Type = Type(4);
    /// `i1`, the type of conditions.
    pub const I1: Type = Type(5);
    /// `i8`.
    pub const I8: Type = Type(6);
    /// `i32`.
    pub const I32: Type = Type(7);
    /// `i64`.
    pub const I64: Type = Type(8);
    /// The opaque pointer of address space 0. Passes ask [`super::Module::pointer_to`] instead.
    pub(crate) const PTR: Type = Type(9);
}

pub(super) struct TypeTable {
    /// Each with the tag that tells it from others of its kind.
    kinds: Interner<Box<(TypeKind, Option<Symbol>)>>,
    /// By the number of a named struct.
    bodies: RefCell<Vec<Option<Type>>>,
}

impl Default for TypeTable {
    fn default() -> Self {
        use TypeKind::*;
        let kinds = Interner::default();
        // In the order of the constants of `Type`.
        for kind in [Void, Label, Metadata, Token, Unknown]
            .into_iter()
            .chain([1, 8, 32, 64].map(Integer))
            .chain([Pointer { space: 0, pointee: None }])
        {
            kinds.insert(Box::new((kind, None)));
        }
        TypeTable { kinds, bodies: RefCell::default() }
    }
}

impl Context {
    /// The id of the type with this structure.
    pub fn intern_type(&self, kind: TypeKind) -> Type {
        self.tagged_type(kind, None)
    }

    /// A type of this kind that equals only those with the same tag. That is how SPIR-V's signed
    /// integers, nominal structs and decorated arrays differ from otherwise equal types.
    pub(crate) fn tagged_type(&self, kind: TypeKind, tag: Option<Symbol>) -> Type {
        let (kinds, kind) = (&self.types.kinds, (kind, tag));
        let index = kinds.get_full(&kind).unwrap_or_else(|| kinds.insert_full(Box::new(kind))).0;
        Type(index as u32)
    }

    /// The structure of a type.
    pub fn type_kind(&self, ty: Type) -> &TypeKind {
        &self.types.kinds[ty.0 as usize].0
    }

    /// Like [`Context::type_kind`], but sees through the name of a struct that has a body.
    pub fn resolved(&self, ty: Type) -> &TypeKind {
        match self.type_kind(ty) {
            named @ TypeKind::Named(_) => {
                self.struct_body(ty).map_or(named, |body| self.type_kind(body))
            }
            kind => kind,
        }
    }

    pub(crate) fn struct_body(&self, named: Type) -> Option<Type> {
        *self.types.bodies.borrow().get(named.0 as usize)?
    }

    pub(crate) fn set_struct_body(&self, named: Type, body: Option<Type>) {
        let (mut bodies, index) = (self.types.bodies.borrow_mut(), named.0 as usize);
        if bodies.len() <= index {
            bodies.resize(index + 1, None);
        }
        bodies[index] = body;
    }

    /// The integer type of this width.
    pub fn integer_type(&self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern_type(TypeKind::Integer(bits)),
        }
    }

    /// The width of a scalar integer type.
    pub fn integer_bits(&self, ty: Type) -> Option<u32> {
        match self.type_kind(ty) {
            TypeKind::Integer(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The format of a scalar floating-point type.
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        match self.type_kind(ty) {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The address space of a scalar pointer type.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match self.type_kind(ty) {
            TypeKind::Pointer { space, .. } => Some(*space),
            _ => None,
        }
    }

    /// Whether it is a scalar pointer type.
    pub fn is_pointer(&self, ty: Type) -> bool {
        self.address_space(ty).is_some()
    }

    /// Whether it is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(
            self.type_kind(ty),
            TypeKind::Array { .. } | TypeKind::Struct { .. } | TypeKind::Named(_)
        )
    }

    /// The length of a vector type, and whether it is scalable.
    pub fn vector_shape(&self, ty: Type) -> Option<(u32, bool)> {
        match self.type_kind(ty) {
            TypeKind::Vector { length, scalable, .. } => Some((*length, *scalable)),
            _ => None,
        }
    }

    /// The element of a vector type; any other type itself.
    pub fn scalar_type(&self, ty: Type) -> Type {
        match self.type_kind(ty) {
            TypeKind::Vector { element, .. } => *element,
            _ => ty,
        }
    }

    /// `element`, in a vector as long as `shape` if that is one.
    pub fn shaped_like(&self, shape: Type, element: Type) -> Type {
        self.vector_shape(shape).map_or(element, |(length, scalable)| {
            self.intern_type(TypeKind::Vector { element, length, scalable })
        })
    }

    /// The number of members of a struct, an array or a fixed vector.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self.resolved(ty) {
            TypeKind::Struct { fields, .. } => Some(fields.len() as u64),
            TypeKind::Array { length, .. } => Some(*length),
            TypeKind::Vector { length, scalable: false, .. } => Some(u64::from(*length)),
            _ => None,
        }
    }

    /// The type of a member. Only a struct's index is checked against its bounds.
    pub fn member_type(&self, ty: Type, index: u64) -> Option<Type> {
        match self.resolved(ty) {
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// The result, the parameters and whether more may follow.
    pub fn signature(&self, function_type: Type) -> Option<(Type, &[Type], bool)> {
        match self.type_kind(function_type) {
            TypeKind::Function { result, parameters, variadic } => {
                Some((*result, parameters, *variadic))
            }
            _ => None,
        }
    }
}
