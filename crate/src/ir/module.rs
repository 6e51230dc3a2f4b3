//! Modules and their globals.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use strum::{EnumString, IntoStaticStr};

use super::{
    Attachments, AttributeValue, Attributes, CastOp, Constant, ConstantKind, Context, DataLayout,
    Declarations, Dialect, Function, Instruction, Metadata, Name, Opcode, Symbol, Type, TypeKind,
    Value,
};
use crate::diagnostic::Span;

/// Means the same global in every version of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub(crate) u32);

/// Which tools the module is written for. A pass writes only what those accept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flavour {
    /// The IR that it is written in.
    pub dialect: Dialect,
    /// Also means LLVM 14 or older: no `memory(...)`, `nneg`, `disjoint` or `splat`.
    pub typed_pointers: bool,
    /// LLVM 15 or older, which says `readonly` and `argmemonly` for `memory(...)`.
    pub(crate) old_memory_attributes: bool,
    /// The major and minor version of SPIR-V, if the module states it.
    pub version: Option<(u8, u8)>,
}

/// How the linker treats a global, as in LLVM's language reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Linkage {
    /// Visible to other modules.
    #[default]
    External,
    /// Local to the module, and absent from the symbol table.
    Private,
    /// Local to the module.
    Internal,
    /// A copy of a definition that another module provides.
    AvailableExternally,
    /// Merged with other definitions, which may differ. It may be dropped if unused.
    Linkonce,
    /// Like `Linkonce`, but all definitions are equivalent.
    LinkonceOdr,
    /// Like `Linkonce`, but kept even if unused.
    Weak,
    /// Like `Weak`, but all definitions are equivalent.
    WeakOdr,
    /// A tentative definition, as in C.
    Common,
    /// An array that the linker concatenates with those of the same name.
    Appending,
    /// A declaration that is null if nothing defines it.
    ExternWeak,
}

impl Linkage {
    /// No other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }

    /// It may be dropped when nothing in this module uses it.
    pub fn is_discardable(self) -> bool {
        use Linkage::*;
        matches!(self, Private | Internal | Linkonce | LinkonceOdr | AvailableExternally)
    }
}

/// What functions and variables have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// Its name, without sigil.
    pub name: Name,
    /// How the linker treats it.
    pub linkage: Linkage,
    /// The address space that it lives in.
    pub address_space: u32,
    /// `dso_local`, visibility, `thread_local`, `unnamed_addr`, `addrspace` and the like.
    pub qualifiers: Attributes,
    /// `section`, `comdat`, `align`, `personality` and the like.
    pub placement: Attributes,
    /// Its metadata.
    pub attachments: Attachments,
    /// Where it is in the input.
    pub span: Span,
}

impl Header {
    /// The personality, prefix and prologue.
    pub(crate) fn constants<'c>(
        &self,
        context: &'c Context,
    ) -> impl Iterator<Item = Constant> + use<'c> {
        context.attribute_list(self.placement).iter().filter_map(|attribute| {
            match attribute.value {
                AttributeValue::Constant(constant) => Some(constant),
                _ => None,
            }
        })
    }
}

/// Which kind of global a [`Variable`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum VariableKind {
    /// A variable that may be written.
    Global,
    /// A variable that is never written.
    Constant,
    /// Another name for an address.
    Alias,
    /// A function that a resolver picks at load time.
    IFunc,
}

/// Any global but a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The name, the linkage and the rest that all globals have.
    pub header: Header,
    /// Which kind of global it is.
    pub kind: VariableKind,
    /// The type of its contents.
    pub value_type: Type,
    /// The initial value, the target of an alias or the resolver of an ifunc.
    pub initializer: Option<Constant>,
    /// Its attributes.
    pub attributes: Attributes,
}

/// A named thing at the top level of a module.
#[derive(Clone, Debug)]
pub enum Global {
    /// A variable, an alias or an ifunc.
    Variable(Rc<Variable>),
    /// A function definition or declaration.
    Function(Rc<Function>),
}

impl Global {
    /// The name, the linkage and the rest that all globals have.
    pub fn header(&self) -> &Header {
        match self {
            Global::Variable(variable) => &variable.header,
            Global::Function(function) => &function.header,
        }
    }

    /// The function, if it is one.
    pub fn as_function(&self) -> Option<&Rc<Function>> {
        match self {
            Global::Function(function) => Some(function),
            Global::Variable(_) => None,
        }
    }

    /// Calls `visit` for each constant that the global holds, in its header, initializer or code,
    /// debug records apart.
    pub(crate) fn visit_constants(&self, context: &Context, mut visit: impl FnMut(Constant)) {
        self.header().constants(context).for_each(&mut visit);
        match self {
            Global::Variable(variable) => variable.initializer.into_iter().for_each(visit),
            Global::Function(function) => {
                let operands = function
                    .instructions()
                    .filter(|id| !function[*id].is_debug())
                    .flat_map(|id| &function[id].operands);
                operands.filter_map(|operand| operand.as_constant()).for_each(visit);
            }
        }
    }
}

/// The parts of a module that no pass changes.
#[derive(Clone, Default)]
pub(crate) struct Preamble {
    /// `source_filename`, `target` and `module asm` lines.
    pub directives: Vec<Symbol>,
    pub data_layout: DataLayout,
    pub named_types: Vec<Type>,
    /// Each name with its selection kind.
    pub comdats: Vec<(Symbol, Symbol)>,
    pub named_metadata: Vec<(Symbol, Vec<Metadata>)>,
    /// Above the number of every metadata node in the input.
    pub next_metadata_number: u32,
    pub next_group_number: u32,
    /// Use-list orders and ThinLTO summaries, which hold only until the module is edited.
    pub valid_until_edit: Vec<Symbol>,
    /// Empty for LLVM IR.
    pub declarations: Declarations,
}

/// One version of a program. A clone shares every function with the original.
#[derive(Clone, Default)]
pub struct Module {
    pub(crate) context: Rc<Context>,
    pub(crate) flavour: Flavour,
    pub(crate) preamble: Rc<Preamble>,
    pub(crate) globals: IndexMap<GlobalId, Global, FxBuildHasher>,
    /// Globals that a pass deleted, as opposed to those that the text never defined.
    pub(crate) removed: FxHashSet<GlobalId>,
    pub(crate) edited: bool,
    /// For each kind of [`super::Changes`], how many edits of that kind led to this version.
    pub(crate) revisions: [u32; 8],
}

impl Module {
    /// The tables of types, constants and names that all versions share.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The dialect and the version that it is written for.
    pub fn flavour(&self) -> Flavour {
        self.flavour
    }

    /// The stated data layout, or the one that the target implies.
    pub fn data_layout(&self) -> &DataLayout {
        &self.preamble.data_layout
    }

    /// In text order.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.iter().map(|(id, global)| (*id, global))
    }

    /// Definitions and declarations, in text order.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, &Rc<Function>)> {
        self.globals().filter_map(|(id, global)| Some((id, global.as_function()?)))
    }

    /// `None` for a global that is used but not defined, of which the worst must be assumed.
    pub fn global(&self, id: GlobalId) -> Option<&Global> {
        self.globals.get(&id)
    }

    /// `None` unless `id` is a function of this version.
    pub fn function(&self, id: GlobalId) -> Option<&Rc<Function>> {
        self.global(id)?.as_function()
    }

    /// `None` unless `id` is a variable, an alias or an ifunc of this version.
    pub fn variable(&self, id: GlobalId) -> Option<&Variable> {
        match self.global(id)? {
            Global::Variable(variable) => Some(variable),
            Global::Function(_) => None,
        }
    }

    pub(crate) fn was_removed(&self, id: GlobalId) -> bool {
        self.removed.contains(&id)
    }

    /// The name of a global.
    pub fn global_name(&self, id: GlobalId) -> Name {
        self.global(id).map_or_else(|| self.context.first_name(id), |global| global.header().name)
    }

    /// Looks a global up by its name without sigil, as [`Context::bare_name`] gives it.
    pub fn find(&self, name: &str) -> Option<GlobalId> {
        let has_name = |global: &Global| self.context.bare_name(global.header().name) == name;
        self.globals().find(|(_, global)| has_name(global)).map(|(id, _)| id)
    }

    /// The type of a function, from its result and its parameters.
    pub fn function_type(&self, function: &Function) -> Type {
        self.context.intern_type(TypeKind::Function {
            result: function.result,
            parameters: function.parameters.iter().map(|parameter| parameter.ty).collect(),
            variadic: function.variadic,
        })
    }

    /// The constant that points at `global`, whose id is `id`.
    pub fn address_of(&self, id: GlobalId, global: &Global) -> Constant {
        let pointee = match global {
            _ if !self.flavour.typed_pointers => Type::UNKNOWN,
            Global::Variable(variable) => variable.value_type,
            Global::Function(function) => self.function_type(function),
        };
        let ty = self.pointer_to(pointee, global.header().address_space);
        self.context.intern_constant(ty, ConstantKind::Global(id))
    }

    /// The global that a call names directly.
    pub fn callee_id(&self, call: &Instruction) -> Option<GlobalId> {
        self.context.as_global(call.callee()?.as_constant()?)
    }

    /// The function that a call names directly, if the call agrees with its type.
    pub fn callee(&self, call: &Instruction) -> Option<&Rc<Function>> {
        let function = self.function(self.callee_id(call)?)?;
        let (result, parameters, variadic) =
            self.context.signature(call.call_site()?.function_type)?;
        let declared = function.parameters.iter().map(|parameter| &parameter.ty);
        (result == function.result && variadic == function.variadic && declared.eq(parameters))
            .then_some(function)
    }

    /// The global that `value` is, behind any constant bit casts.
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        let mut constant = value.as_constant()?;
        while let ConstantKind::Expression(expression) = self.context.constant_kind(constant)
            && expression.opcode == Opcode::Cast(CastOp::BitCast)
        {
            constant = expression.operands[0];
        }
        self.context.as_global(constant)
    }
}
