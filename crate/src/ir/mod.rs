//! One SSA form for every dialect.
//!
//! A [`Module`] can hold a wrong or incomplete program; the verifier judges it. Types, constants,
//! attributes and metadata are interned in a [`Context`] that all versions of a module share.
//! Every change goes through an [`Editor`].

mod attribute;
mod constant;
mod context;
mod data_layout;
mod declarations;
mod dialect;
mod editor;
mod effects;
mod function;
mod instruction;
mod intrinsic;
mod intrinsic_table;
mod linking;
mod metadata;
mod module;
mod name;
mod opcode;
mod record;
mod triple;
mod types;
mod typing;

pub use attribute::{Attribute, AttributeValue, Attributes};
pub use constant::{Constant, ConstantKind, Expression, InRange};
pub use context::{Context, Symbol};
pub use data_layout::DataLayout;
pub(crate) use data_layout::LayoutSource;
pub(crate) use declarations::{Declarations, Frame, Item, Numbering, RUNTIME_LENGTH};
pub use dialect::Dialect;
pub(crate) use editor::KeptUses;
pub use editor::{
    Changes, Describer, Edit, Editor, Event, EventKind, Journal, ModuleEditor, NameManager, Origin,
    Place, Remark, RemarkKind,
};
pub use effects::{Effects, MemoryAccess, MemoryEffects};
pub use function::{Block, BlockId, Entity, Fault, Function, InstId, Merge, Parameter};
pub(crate) use instruction::DebugArgument;
pub use instruction::{
    Access, Alignment, Bundle, CallSite, DebugRecord, Detail, Instruction, Piece, Value,
};
pub use intrinsic::Intrinsic;
pub use metadata::{Attachments, Field, FieldValue, Metadata, MetadataKind, Node};
pub(crate) use module::Preamble;
pub use module::{Flavour, Global, GlobalId, Header, Linkage, Module, Variable, VariableKind};
pub use name::Name;
pub use opcode::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Opcode, Ordering};
pub use record::{Id, Operation, Record, Term};
pub use types::{FloatKind, Type, TypeKind};
