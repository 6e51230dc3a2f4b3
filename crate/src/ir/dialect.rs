//! What differs between LLVM IR and SPIR-V, as far as passes care.
//!
//! Every decision is an exhaustive match, so a new dialect does not compile until it has made each.

use super::{
    Attributes, Declarations, Function, GlobalId, Instruction, Module, Opcode, Type, TypeKind,
};

/// The IR that a module is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// LLVM IR.
    #[default]
    Llvm,
    /// SPIR-V.
    Spirv,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Dialect] = &[Dialect::Llvm, Dialect::Spirv];

    /// Whether an overflow or a long shift gives poison, which any value may stand for. In SPIR-V
    /// it gives some value, and all its uses must agree on which.
    pub fn has_poison(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether an object may lie at null in an address space other than the first.
    pub(crate) fn has_null_objects(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether branches may become a switch. SPIR-V's is a construct, and takes no boolean.
    pub(crate) fn allows_new_switches(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a block can name a merge block and a continue target. Those must stay even when they
    /// are unreachable, as stubs. [`Module::is_structured`] says whether one function must have
    /// them.
    pub(crate) fn has_merge_blocks(self) -> bool {
        match self {
            Dialect::Llvm => false,
            Dialect::Spirv => true,
        }
    }

    /// Whether one integer type serves signed and unsigned operations alike.
    pub(crate) fn has_signless_integers(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a load or store that states no alignment has that of its type.
    pub(crate) fn has_natural_alignment(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a vector's lanes are packed bit by bit in memory. Otherwise each has an address.
    pub(crate) fn packs_vector_lanes(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a global can be another name for an address.
    pub(crate) fn has_global_aliases(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether local linkage hides a global variable from the outside. A shader's buffers are
    /// visible even if no entry point lists them.
    pub(crate) fn hides_local_variables(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether an external declaration that nothing uses may be deleted.
    pub(crate) fn drops_unused_declarations(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether an instruction that the reader does not know may be a terminator.
    pub(crate) fn has_opaque_terminators(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a load may be added on one path to make a later load redundant.
    pub(crate) fn allows_load_insertion(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether an instruction may be copied from a loop to its exits.
    pub(crate) fn allows_sinking(self) -> bool {
        match self {
            Dialect::Llvm => true,
            Dialect::Spirv => false,
        }
    }

    /// Whether a debug instruction sets the scope and line of the instructions after it.
    pub(crate) fn has_debug_scope_instructions(self) -> bool {
        match self {
            Dialect::Llvm => false,
            Dialect::Spirv => true,
        }
    }

    /// What precedes the name of a global.
    pub(crate) fn global_sigil(self) -> char {
        match self {
            Dialect::Llvm => '@',
            Dialect::Spirv => '%',
        }
    }

    /// Examples of terminators, for error messages.
    pub(crate) fn common_terminators(self) -> &'static str {
        match self {
            Dialect::Llvm => "br or ret",
            Dialect::Spirv => "OpBranch or OpReturn",
        }
    }

    /// Whether a module can be written as a binary.
    pub const fn has_binary(self) -> bool {
        match self {
            Dialect::Llvm => false,
            Dialect::Spirv => true,
        }
    }

    /// The name that people write.
    pub const fn title(self) -> &'static str {
        match self {
            Dialect::Llvm => "LLVM IR",
            Dialect::Spirv => "SPIR-V",
        }
    }
}

impl Module {
    /// The IR that the module was read from, and prints in.
    pub fn dialect(&self) -> Dialect {
        self.flavour.dialect
    }

    pub(crate) fn declarations(&self) -> &Declarations {
        &self.preamble.declarations
    }

    /// Whether the function must keep to the rules of structured control flow. Kernels need not.
    pub fn is_structured(&self, function: &Function) -> bool {
        match self.dialect() {
            Dialect::Llvm => false,
            Dialect::Spirv => {
                !self.declarations().has_capability("Kernel")
                    || self.declarations().has_capability("Shader")
                    || function.blocks().any(|block| function[block].merge.is_some())
            }
        }
    }

    /// Whether a pass may work the instruction out, or put an equal value in its place. Decorations
    /// such as `NoContraction` and `NonUniform` forbid that, and so do SPIR-V's modes of rounding
    /// and flushing.
    pub fn allows_folding(&self, instruction: &Instruction) -> bool {
        match self.dialect() {
            Dialect::Llvm => true,
            Dialect::Spirv => {
                self.is_only_precision(instruction.decorations)
                    && !self.depends_on_float_mode(instruction)
            }
        }
    }

    fn depends_on_float_mode(&self, instruction: &Instruction) -> bool {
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
        is_arithmetic
            && may_be_float
            && self.declarations().capabilities.iter().any(|capability| is_mode(capability))
    }

    /// Whether the decorations say no more than that less precision would do.
    pub(crate) fn is_only_precision(&self, decorations: Attributes) -> bool {
        self.context()
            .attribute_list(decorations)
            .iter()
            .all(|decoration| self.context().text(decoration.key) == "RelaxedPrecision")
    }

    /// What a typed pointer points at.
    pub fn pointee(&self, pointer: Type) -> Option<Type> {
        match self.context().type_kind(pointer) {
            TypeKind::Pointer { pointee, .. } => *pointee,
            _ => None,
        }
    }

    /// `Private`, `StorageBuffer` and the like for a SPIR-V variable, and otherwise "".
    pub(crate) fn storage_class(&self, variable: GlobalId) -> &str {
        let definition = self
            .declarations()
            .globals
            .get(&variable)
            .and_then(|(id, _)| self.declarations().definition(id));
        definition
            .filter(|record| record.name.contains("Variable"))
            .map_or("", |record| record.spelling(0))
    }

    /// Whether a pass may make a phi of this type.
    pub fn allows_phi(&self, ty: Type) -> bool {
        ty != Type::TOKEN && !self.declarations().handles.contains(&ty)
    }

    /// Whether a pass may make a select of this type on one boolean.
    pub fn allows_select(&self, ty: Type) -> bool {
        match self.dialect() {
            Dialect::Llvm => true,
            Dialect::Spirv => match self.context().type_kind(ty) {
                TypeKind::Integer(_) | TypeKind::Float(_) => true,
                TypeKind::Vector { .. } => self.flavour.version >= Some((1, 4)),
                _ => false,
            },
        }
    }
}
