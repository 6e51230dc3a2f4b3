//! What an instruction is, apart from where it sits.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{
    Attachments, Attributes, BinaryOp, BlockId, CastOp, Constant, Flags, InstId, Metadata, Name,
    Opcode, Operation, Ordering, Symbol, Type,
};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Instruction(InstId),
    Argument(u32),
    Constant(Constant),
}

impl Value {
    pub fn as_instruction(self) -> Option<InstId> {
        match self {
            Value::Instruction(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_constant(self) -> Option<Constant> {
        match self {
            Value::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

impl From<InstId> for Value {
    fn from(id: InstId) -> Value {
        Value::Instruction(id)
    }
}

impl From<Constant> for Value {
    fn from(constant: Constant) -> Value {
        Value::Constant(constant)
    }
}

/// Plain data. One in a function can be changed only through an [`super::Editor`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    pub opcode: Opcode,
    /// The type of the result, or void.
    pub ty: Type,
    pub flags: Flags,
    pub operands: SmallVec<[Value; 2]>,
    /// The successors of a terminator, or the incoming blocks of a phi.
    pub blocks: SmallVec<[BlockId; 2]>,
    pub detail: Detail,
    pub name: Name,
    /// The debug location.
    pub location: Option<Metadata>,
    pub attachments: Attachments,
    /// Those of SPIR-V. Two instructions are the same value only if these are equal.
    pub decorations: Attributes,
    /// The SPIR-V id that it, or what it is a copy of, was read with. Its `OpName` goes by that.
    pub(crate) source: Option<Symbol>,
    pub span: Span,
}

// `SmallVec`'s own `clone` goes item by item.
impl Clone for Instruction {
    fn clone(&self) -> Instruction {
        Instruction {
            operands: SmallVec::from_slice(&self.operands),
            blocks: SmallVec::from_slice(&self.blocks),
            detail: self.detail.clone(),
            ..*self
        }
    }
}

/// What an opcode needs beside its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    #[default]
    None,
    /// The type that a `getelementptr` steps over.
    Element(Type),
    Alloca {
        ty: Type,
        align: Option<Alignment>,
    },
    Access(Access),
    /// The path of `extractvalue` and `insertvalue`, or the weights of a SPIR-V branch.
    Indices(Rc<[u32]>),
    Call(Rc<CallSite>),
    Debug(Rc<DebugRecord>),
    /// The blocks of a phi as they were written, if any was repeated.
    WrittenOrder(Rc<[BlockId]>),
    Opaque(Rc<[Piece]>),
    /// An opaque or debug instruction of SPIR-V.
    Operation(Rc<Operation>),
}

/// A power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Alignment(u8);

impl Alignment {
    pub const BYTE: Alignment = Alignment(0);

    pub fn new(bytes: u64) -> Option<Alignment> {
        bytes.is_power_of_two().then(|| Alignment(bytes.trailing_zeros() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// What is known of an address `offset` bytes past one that is aligned like this.
    pub fn at_offset(self, offset: u64) -> Alignment {
        Alignment(self.0.min(offset.trailing_zeros() as u8))
    }
}

/// How a load, a store, a fence or an atomic operation touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    pub align: Option<Alignment>,
    /// Set for atomic accesses only.
    pub ordering: Option<Ordering>,
    pub failure_ordering: Option<Ordering>,
    pub scope: Option<Symbol>,
    /// The operation of an `atomicrmw`.
    pub operation: Option<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CallSite {
    pub function_type: Type,
    /// The calling convention, if it is not the default.
    pub convention: Attributes,
    /// The attributes of the result, and the callee's address space.
    pub result: Attributes,
    /// One entry for each argument.
    pub arguments: Vec<Attributes>,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// With its quotes.
    pub tag: Symbol,
    pub operand_count: u32,
}

/// `#dbg_value(...)`, or the call of `llvm.dbg.value` that older LLVM writes for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DebugRecord {
    /// `value`, `declare`, `assign`, `label`...
    pub kind: Symbol,
    /// Without the location, which is the instruction's.
    pub arguments: Vec<DebugArgument>,
    /// The attributes of the call, where it is one.
    pub as_call: Option<Attributes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugArgument {
    Node(Metadata),
    /// The next operand.
    Value,
    /// A `!DIArgList` of this many operands.
    List(u32),
    /// The offset that `llvm.dbg.value` had before LLVM 6.
    Offset(Constant),
}

/// A part of the text of an opaque instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Piece {
    Text(Symbol),
    /// The next operand.
    Operand,
    /// The next block.
    Block,
}

impl Instruction {
    pub fn new(opcode: Opcode, ty: Type, operands: impl IntoIterator<Item = Value>) -> Instruction {
        Instruction {
            opcode,
            ty,
            flags: Flags::empty(),
            operands: operands.into_iter().collect(),
            blocks: SmallVec::new(),
            detail: Detail::None,
            name: Name::None,
            location: None,
            attachments: Attachments::NONE,
            decorations: Attributes::NONE,
            source: None,
            span: Span::default(),
        }
    }

    pub fn binary(operation: BinaryOp, ty: Type, left: Value, right: Value) -> Instruction {
        Instruction::new(Opcode::Binary(operation), ty, [left, right])
    }

    pub fn cast(operation: CastOp, value: Value, to: Type) -> Instruction {
        Instruction::new(Opcode::Cast(operation), to, [value])
    }

    pub fn phi(ty: Type, incoming: impl IntoIterator<Item = (BlockId, Value)>) -> Instruction {
        let (blocks, operands) = incoming.into_iter().unzip();
        Instruction { blocks, operands, ..Instruction::new(Opcode::Phi, ty, []) }
    }

    pub fn load(ty: Type, pointer: Value, align: Option<Alignment>) -> Instruction {
        Instruction::new(Opcode::Load, ty, [pointer])
            .with_detail(Detail::Access(Access { align, ..Access::default() }))
    }

    pub fn store(value: Value, pointer: Value, align: Option<Alignment>) -> Instruction {
        Instruction::new(Opcode::Store, Type::VOID, [value, pointer])
            .with_detail(Detail::Access(Access { align, ..Access::default() }))
    }

    pub fn jump(target: BlockId) -> Instruction {
        Instruction { blocks: smallvec![target], ..Instruction::new(Opcode::Jump, Type::VOID, []) }
    }

    pub fn branch(condition: Value, if_true: BlockId, if_false: BlockId) -> Instruction {
        Instruction {
            blocks: smallvec![if_true, if_false],
            ..Instruction::new(Opcode::Branch, Type::VOID, [condition])
        }
    }

    pub fn switch(
        condition: Value,
        default: BlockId,
        cases: impl IntoIterator<Item = (Constant, BlockId)>,
    ) -> Instruction {
        let mut switch = Instruction::new(Opcode::Switch, Type::VOID, [condition]);
        switch.blocks.push(default);
        for (value, target) in cases {
            switch.operands.push(value.into());
            switch.blocks.push(target);
        }
        switch
    }

    pub fn ret(result: Option<Value>) -> Instruction {
        Instruction::new(Opcode::Ret, Type::VOID, result)
    }

    pub fn unreachable() -> Instruction {
        Instruction::new(Opcode::Unreachable, Type::VOID, [])
    }

    pub fn named(self, name: Name) -> Instruction {
        Instruction { name, ..self }
    }

    pub fn with_flags(self, flags: Flags) -> Instruction {
        Instruction { flags, ..self }
    }

    pub fn with_detail(self, detail: Detail) -> Instruction {
        Instruction { detail, ..self }
    }

    pub fn is_terminator(&self) -> bool {
        self.opcode.is_terminator()
            || self.opcode == Opcode::Opaque
                && (!self.blocks.is_empty()
                    || self.operation().is_some_and(|operation| operation.ends_block))
    }

    pub fn operation(&self) -> Option<&Operation> {
        match &self.detail {
            Detail::Operation(operation) => Some(operation),
            _ => None,
        }
    }

    /// Whether this is the SPIR-V instruction, or the extended one, of that name.
    pub fn is_operation(&self, title: &str) -> bool {
        self.operation().is_some_and(|operation| operation.title() == title)
    }

    pub fn is_phi(&self) -> bool {
        self.opcode == Opcode::Phi
    }

    pub fn is_debug(&self) -> bool {
        self.opcode == Opcode::Debug
    }

    pub fn has_result(&self) -> bool {
        self.ty != Type::VOID
    }

    pub fn successors(&self) -> &[BlockId] {
        if self.is_phi() { &[] } else { &self.blocks }
    }

    /// The entries of a phi.
    pub fn incoming(&self) -> impl Iterator<Item = (BlockId, Value)> + '_ {
        self.blocks.iter().copied().zip(self.operands.iter().copied())
    }

    pub fn incoming_from(&self, predecessor: BlockId) -> Option<Value> {
        self.blocks.iter().position(|block| *block == predecessor).map(|index| self.operands[index])
    }

    /// The cases of a switch, without the default.
    pub fn cases(&self) -> impl Iterator<Item = (Constant, BlockId)> + '_ {
        self.incoming().skip(1).filter_map(|(target, value)| Some((value.as_constant()?, target)))
    }

    /// The address of a load, a store or an atomic operation.
    pub fn pointer(&self) -> Option<Value> {
        match self.opcode {
            Opcode::Load | Opcode::CmpXchg | Opcode::AtomicRmw => Some(self.operands[0]),
            Opcode::Store => Some(self.operands[1]),
            _ => None,
        }
    }

    pub fn access(&self) -> Access {
        match self.detail {
            Detail::Access(access) => access,
            _ => Access::default(),
        }
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    pub fn is_simple_access(&self) -> bool {
        matches!(self.opcode, Opcode::Load | Opcode::Store)
            && !self.flags.contains(Flags::VOLATILE)
            && self.access().ordering.is_none()
    }

    /// The type that an `alloca` holds or that a `getelementptr` steps over.
    pub fn element_type(&self) -> Option<Type> {
        match self.detail {
            Detail::Element(ty) | Detail::Alloca { ty, .. } => Some(ty),
            _ => None,
        }
    }

    pub fn indices(&self) -> &[u32] {
        match &self.detail {
            Detail::Indices(indices) => indices,
            _ => &[],
        }
    }

    pub fn call_site(&self) -> Option<&CallSite> {
        match &self.detail {
            Detail::Call(site) => Some(site),
            _ => None,
        }
    }

    pub fn callee(&self) -> Option<Value> {
        self.call_site().map(|_| self.operands[0])
    }

    pub fn arguments(&self) -> &[Value] {
        self.call_site().map_or(&[], |site| &self.operands[1..=site.arguments.len()])
    }

    pub fn debug_record(&self) -> Option<&DebugRecord> {
        match &self.detail {
            Detail::Debug(record) => Some(record),
            _ => None,
        }
    }
}
