//! What an editor did and why: the lineage of instructions and blocks, and remarks.

use crate::ir::{
    BlockId, ConstantKind, Entity, FloatKind, Function, GlobalId, InstId, Module, Name, Value,
};

/// The record of one pass on one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Journal {
    /// The edits, in the order they were made.
    pub events: Vec<Event>,
    /// The remarks, in the order they were made.
    pub remarks: Vec<Remark>,
}

/// One edit to one instruction, block or argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What was edited.
    pub subject: Entity,
    /// What happened to it.
    pub kind: EventKind,
    /// The index of the remark that says why.
    pub remark: Option<u32>,
}

/// What an edit did to its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It is new.
    Created(Origin),
    /// Its operands, flags, targets or name changed.
    Changed,
    /// It left this block.
    Moved(BlockId),
    /// Its users now use this value.
    ReplacedBy(Value),
    /// The block's instructions or its role went to this block.
    MergedInto(BlockId),
    /// It was deleted.
    Removed,
}

/// Where a new instruction or block comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// It was made to do some of the work of this one.
    CreatedFrom(Entity),
    /// It is a copy of this one.
    ClonedFrom(Entity),
    /// It is the second half of this block.
    SplitFrom(BlockId),
    /// It was copied out of this function.
    InlinedFrom(GlobalId),
}

impl From<InstId> for Origin {
    fn from(id: InstId) -> Origin {
        Origin::CreatedFrom(id.into())
    }
}

impl From<BlockId> for Origin {
    fn from(id: BlockId) -> Origin {
        Origin::CreatedFrom(id.into())
    }
}

/// A pass's explanation of what it did or left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Whether it explains an edit, a refusal or neither.
    pub kind: RemarkKind,
    /// What it is about; `None` for the function as a whole.
    pub subject: Option<Entity>,
    /// The text that the user sees.
    pub message: String,
}

/// What a remark explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum RemarkKind {
    /// Why something was changed.
    Applied,
    /// Why something was left alone.
    Declined,
    /// Information that explains no edit.
    Note,
}

/// Names things in remarks, the way the picture does.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub(crate) module: &'a Module,
    pub(crate) function: &'a Function,
}

impl Describer<'_> {
    /// `%sum`, `@table` or `42`. An instruction without a result goes by its opcode.
    pub fn value(&self, value: impl Into<Value>) -> String {
        let context = self.module.context();
        let constant = match value.into() {
            Value::Instruction(id) => return self.entity(id),
            Value::Argument(index) => return self.entity(Entity::Argument(index)),
            Value::Constant(constant) => constant,
        };
        let ty = context.constant_type(constant);
        match context.constant_kind(constant) {
            ConstantKind::Integer(bit) if context.integer_bits(ty) == Some(1) => {
                (*bit == 1).to_string()
            }
            ConstantKind::Integer(_) => context.as_signed(constant).unwrap_or_default().to_string(),
            ConstantKind::Float(bits) if context.float_kind(ty) == Some(FloatKind::Double) => {
                format!("{:?}", f64::from_bits(*bits as u64))
            }
            ConstantKind::Float(bits) if context.float_kind(ty) == Some(FloatKind::Float) => {
                format!("{:?}", f32::from_bits(*bits as u32))
            }
            ConstantKind::Zero if context.is_pointer(ty) => "null".into(),
            ConstantKind::Zero => "zero".into(),
            ConstantKind::Undef => "undef".into(),
            ConstantKind::Poison => "poison".into(),
            ConstantKind::Global(id) => self.global(*id),
            ConstantKind::Declared(id) => format!("%{}", context.text(*id)),
            _ => "a constant".into(),
        }
    }

    /// The label of a block, such as `%entry`.
    pub fn block(&self, block: BlockId) -> String {
        self.entity(block)
    }

    /// The name of a global, such as `@main`.
    pub fn global(&self, id: GlobalId) -> String {
        let sigil = self.module.dialect().global_sigil();
        format!("{sigil}{}", self.module.context().bare_name(self.module.global_name(id)))
    }

    /// The name of an instruction, a block or an argument.
    pub fn entity(&self, entity: impl Into<Entity>) -> String {
        match entity.into() {
            gone if !self.function.contains(gone) => "something since removed".into(),
            Entity::Instruction(id) if self.function[id].name == Name::None => {
                let instruction = &self.function[id];
                format!(
                    "the {}",
                    instruction
                        .operation()
                        .map_or(instruction.opcode.name(), |operation| operation.title())
                )
            }
            entity => {
                format!("%{}", self.module.context().bare_name(self.function.name_of(entity)))
            }
        }
    }
}
