//! What differs between LLVM IR and SPIR-V, as far as passes care.

use super::{
    Attributes, Declarations, Function, GlobalId, Instruction, Module, Opcode, Type, TypeKind,
};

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

    /// Whether an overflow or a long shift gives poison, which any value may stand for. In SPIR-V it
    /// gives some value, and all its uses must agree on which.
    pub fn has_poison(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether branches may become a switch. SPIR-V's is a construct, and takes no boolean.
    pub fn allows_new_switches(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// As people write it.
    pub const fn title(self) -> &'static str {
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

    /// Whether a pass may work the instruction out, or put an equal value in its place. Decorations such
    /// as `NoContraction` and `NonUniform` forbid that, and so do SPIR-V's modes of rounding and flushing.
    pub fn allows_folding(&self, instruction: &Instruction) -> bool {
        let is_mode = |name: &str| {
            name.starts_with("Denorm")
                || name.starts_with("RoundingMode")
                || name.starts_with("FloatingPointMode")
        };
        let is_arithmetic = matches!(
            instruction.opcode,
            Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::FCmp(_)
        );
        let may_be_float = matches!(instruction.opcode, Opcode::FCmp(_))
            || self.context().float_kind(self.context().scalar_type(instruction.ty)).is_some();
        !self.is_spirv()
            || self.is_only_precision(instruction.decorations)
                && !(is_arithmetic
                    && may_be_float
                    && self.declarations().capabilities.iter().any(|own| is_mode(own)))
    }

    /// Whether the decorations say no more than that less precision would do.
    pub(crate) fn is_only_precision(&self, decorations: Attributes) -> bool {
        self.context()
            .attribute_list(decorations)
            .iter()
            .all(|own| self.context().text(own.key) == "RelaxedPrecision")
    }

    /// What a typed pointer points at.
    pub fn pointee(&self, pointer: Type) -> Option<Type> {
        match self.context().type_kind(pointer) {
            TypeKind::Pointer { pointee, .. } => *pointee,
            _ => None,
        }
    }

    /// `Private`, `StorageBuffer` and the like for a SPIR-V variable, and otherwise "".
    pub fn storage_class(&self, variable: GlobalId) -> &str {
        let definition = self
            .declarations()
            .globals
            .get(&variable)
            .and_then(|(id, _)| self.declarations().definition(id));
        definition.filter(|own| own.name.contains("Variable")).map_or("", |own| own.spelling(0))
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
