//! What an editor did and why: the lineage of instructions and blocks, and remarks.

use crate::ir::{
    BlockId, ConstantKind, Entity, FloatKind, Function, GlobalId, InstId, Module, Name, Value,
};

/// The record of one pass on one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Journal {
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    pub subject: Entity,
    pub kind: EventKind,
    /// The index of the remark that says why.
    pub remark: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    Created(Origin),
    /// Its operands, flags, targets or name changed.
    Changed,
    /// It left this block.
    Moved(BlockId),
    ReplacedBy(Value),
    MergedInto(BlockId),
    Removed,
}

/// Where a new instruction or block comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// It was made to do some of the work of this one.
    CreatedFrom(Entity),
    ClonedFrom(Entity),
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

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    pub kind: RemarkKind,
    pub subject: Option<Entity>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum RemarkKind {
    /// Why something was changed.
    Applied,
    /// Why something was left alone.
    Declined,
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

    pub fn block(&self, block: BlockId) -> String {
        self.entity(block)
    }

    pub fn global(&self, id: GlobalId) -> String {
        let sigil = self.module.dialect().global_sigil();
        format!("{sigil}{}", self.module.context().bare_name(self.module.global_name(id)))
    }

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
