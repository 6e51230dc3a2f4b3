//! What differs between LLVM IR and SPIR-V, as far as passes care.

use super::{Declarations, Function, Module, Type, TypeKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    #[default]
    Llvm,
    Spirv,
}

impl Dialect {
    pub const ALL: &[Dialect] = &[Dialect::Llvm, Dialect::Spirv];

    /// As people write it.
    pub fn title(self) -> &'static str {
        match self {
            Dialect::Llvm => "LLVM IR",
            Dialect::Spirv => "SPIR-V",
        }
    }
}

impl Module {
    pub fn is_spirv(&self) -> bool {
        self.flavour.dialect == Dialect::Spirv
    }

    pub(crate) fn declarations(&self) -> &Declarations {
        &self.preamble.declarations
    }

    /// Whether the function must keep to the rules of structured control flow. Kernels need not.
    pub fn is_structured(&self, function: &Function) -> bool {
        self.is_spirv()
            && (!self.declarations().has_capability("Kernel")
                || self.declarations().has_capability("Shader")
                || function.blocks().any(|block| function[block].merge.is_some()))
    }

    /// Whether a pass may make a phi of this type.
    pub fn allows_phi(&self, ty: Type) -> bool {
        ty != Type::TOKEN && !self.declarations().handles.contains(&ty)
    }

    /// Whether a pass may make a select of this type on one boolean.
    pub fn allows_select(&self, ty: Type) -> bool {
        match self.context().type_kind(ty) {
            _ if !self.is_spirv() => true,
            TypeKind::Integer(_) | TypeKind::Float(_) => true,
            TypeKind::Vector { .. } => self.flavour.version >= Some((1, 4)),
            _ => false,
        }
    }
}
