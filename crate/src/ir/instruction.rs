//! What an instruction is, apart from where it sits.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{
    Attachments, Attributes, BinaryOp, BlockId, CastOp, Constant, Flags, InstId, Metadata, Name,
    Opcode, Operation, Ordering, Symbol, Type,
};
use crate::diagnostic::Span;

/// Anything that can be an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The result of an instruction.
    Instruction(InstId),
    /// The argument at this position.
    Argument(u32),
    /// A constant, or the address of a global.
    Constant(Constant),
}

impl Value {
    /// The instruction, if the value is the result of one.
    pub fn as_instruction(self) -> Option<InstId> {
        match self {
            Value::Instruction(id) => Some(id),
            _ => None,
        }
    }

    /// The constant, if the value is one.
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
    /// What it does.
    pub opcode: Opcode,
    /// The type of the result, or void.
    pub ty: Type,
    /// Flags such as `nsw` and `volatile`.
    pub flags: Flags,
    /// Its operands, in the order that [`Opcode`] gives.
    pub operands: SmallVec<[Value; 2]>,
    /// The successors of a terminator, or the incoming blocks of a phi.
    pub blocks: SmallVec<[BlockId; 2]>,
    /// What the opcode needs beside its operands.
    pub detail: Detail,
    /// The name of its result.
    pub name: Name,
    /// The debug location.
    pub location: Option<Metadata>,
    /// Its metadata, without the debug location.
    pub attachments: Attachments,
    /// Those of SPIR-V. Two instructions are the same value only if these are equal.
    pub decorations: Attributes,
    /// The SPIR-V id that it, or what it is a copy of, was read with. Its `OpName` goes by that.
    pub(crate) source: Option<Symbol>,
    /// Where it is in the input.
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
    /// The opcode needs nothing more.
    #[default]
    None,
    /// The type that a `getelementptr` steps over.
    Element(Type),
    /// The slot of an `alloca`.
    Alloca {
        /// The type of one element.
        ty: Type,
        /// The alignment, if it is stated.
        align: Option<Alignment>,
    },
    /// How a load, a store, a fence or an atomic operation touches memory.
    Access(Access),
    /// The path of `extractvalue` and `insertvalue`, or the weights of a SPIR-V branch.
    Indices(Rc<[u32]>),
    /// The signature and the attributes of a call.
    Call(Rc<CallSite>),
    /// The contents of a debug record.
    Debug(Rc<DebugRecord>),
    /// The blocks of a phi as they were written, if any was repeated.
    WrittenOrder(Rc<[BlockId]>),
    /// The text of an instruction that the reader does not know.
    Opaque(Rc<[Piece]>),
    /// An opaque or debug instruction of SPIR-V.
    Operation(Rc<Operation>),
}

/// A power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Alignment(u8);

impl Alignment {
    /// An alignment of one byte.
    pub const BYTE: Alignment = Alignment(0);

    /// `None` unless `bytes` is a power of two.
    pub fn new(bytes: u64) -> Option<Alignment> {
        bytes.is_power_of_two().then(|| Alignment(bytes.trailing_zeros() as u8))
    }

    /// The alignment in bytes.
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
    /// The alignment, if it is stated.
    pub align: Option<Alignment>,
    /// Set for atomic accesses only.
    pub ordering: Option<Ordering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Option<Ordering>,
    /// The `syncscope`, if it is stated.
    pub scope: Option<Symbol>,
    /// The operation of an `atomicrmw`.
    pub operation: Option<Symbol>,
}

/// What a call states beside its callee and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CallSite {
    /// The type that the callee is called with.
    pub function_type: Type,
    /// The calling convention, if it is not the default.
    pub convention: Attributes,
    /// The attributes of the result, and the callee's address space.
    pub result: Attributes,
    /// One entry for each argument.
    pub arguments: Vec<Attributes>,
    /// The function attributes of the call.
    pub attributes: Attributes,
    /// The operand bundles, whose operands follow the arguments.
    pub bundles: Vec<Bundle>,
}

/// An operand bundle of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// With its quotes.
    pub tag: Symbol,
    /// How many of the call's operands belong to it.
    pub operand_count: u32,
}

/// `#dbg_value(...)`, or the call of `llvm.dbg.value` that older LLVM writes for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DebugRecord {
    /// `value`, `declare`, `assign`, `label`...
    pub kind: Symbol,
    /// Without the location, which is the instruction's.
    pub(crate) arguments: Vec<DebugArgument>,
    /// The attributes of the call, where it is one.
    pub(crate) as_call: Option<Attributes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DebugArgument {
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
    /// Text that is printed as it is.
    Text(Symbol),
    /// The next operand.
    Operand,
    /// The next block.
    Block,
}

impl Instruction {
    /// An unnamed instruction without flags, blocks or detail. `ty` is the type of its result.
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

    /// A binary operation on two values of type `ty`.
    pub fn binary(operation: BinaryOp, ty: Type, left: Value, right: Value) -> Instruction {
        Instruction::new(Opcode::Binary(operation), ty, [left, right])
    }

    /// A cast of `value` to the type `to`.
    pub fn cast(operation: CastOp, value: Value, to: Type) -> Instruction {
        Instruction::new(Opcode::Cast(operation), to, [value])
    }

    /// A phi with one value for each distinct predecessor.
    pub fn phi(ty: Type, incoming: impl IntoIterator<Item = (BlockId, Value)>) -> Instruction {
        let (blocks, operands) = incoming.into_iter().unzip();
        Instruction { blocks, operands, ..Instruction::new(Opcode::Phi, ty, []) }
    }

    /// A load that is neither volatile nor atomic.
    pub fn load(ty: Type, pointer: Value, align: Option<Alignment>) -> Instruction {
        Instruction::new(Opcode::Load, ty, [pointer])
            .with_detail(Detail::Access(Access { align, ..Access::default() }))
    }

    /// A store that is neither volatile nor atomic.
    pub fn store(value: Value, pointer: Value, align: Option<Alignment>) -> Instruction {
        Instruction::new(Opcode::Store, Type::VOID, [value, pointer])
            .with_detail(Detail::Access(Access { align, ..Access::default() }))
    }

    /// An unconditional branch.
    pub fn jump(target: BlockId) -> Instruction {
        Instruction { blocks: smallvec![target], ..Instruction::new(Opcode::Jump, Type::VOID, []) }
    }

    /// A conditional branch.
    pub fn branch(condition: Value, if_true: BlockId, if_false: BlockId) -> Instruction {
        Instruction {
            blocks: smallvec![if_true, if_false],
            ..Instruction::new(Opcode::Branch, Type::VOID, [condition])
        }
    }

    /// A switch with a default block and its cases.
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

    /// A return, with a value unless the function returns void.
    pub fn ret(result: Option<Value>) -> Instruction {
        Instruction::new(Opcode::Ret, Type::VOID, result)
    }

    /// An `unreachable`.
    pub fn unreachable() -> Instruction {
        Instruction::new(Opcode::Unreachable, Type::VOID, [])
    }

    /// Sets the name of the result. The editor makes it unique.
    pub fn named(self, name: Name) -> Instruction {
        Instruction { name, ..self }
    }

    /// Sets the flags.
    pub fn with_flags(self, flags: Flags) -> Instruction {
        Instruction { flags, ..self }
    }

    /// Sets the detail.
    pub fn with_detail(self, detail: Detail) -> Instruction {
        Instruction { detail, ..self }
    }

    /// Whether it ends a block.
    pub fn is_terminator(&self) -> bool {
        self.opcode.is_terminator()
            || self.opcode == Opcode::Opaque
                && (!self.blocks.is_empty()
                    || self.operation().is_some_and(|operation| operation.ends_block))
    }

    /// The SPIR-V operation, if it has no shared opcode.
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

    /// Whether it is a phi.
    pub fn is_phi(&self) -> bool {
        self.opcode == Opcode::Phi
    }

    /// Whether it is a debug record.
    pub fn is_debug(&self) -> bool {
        self.opcode == Opcode::Debug
    }

    /// Whether its type is not void.
    pub fn has_result(&self) -> bool {
        self.ty != Type::VOID
    }

    /// The targets of a terminator, one for each edge. Empty for any other instruction.
    pub fn successors(&self) -> &[BlockId] {
        if self.is_phi() { &[] } else { &self.blocks }
    }

    /// The entries of a phi.
    pub fn incoming(&self) -> impl Iterator<Item = (BlockId, Value)> + '_ {
        self.blocks.iter().copied().zip(self.operands.iter().copied())
    }

    /// The value that a phi takes from `predecessor`.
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

    /// How it touches memory. The default for an instruction that is not an access.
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

    /// The indices of [`Detail::Indices`], or none.
    pub fn indices(&self) -> &[u32] {
        match &self.detail {
            Detail::Indices(indices) => indices,
            _ => &[],
        }
    }

    /// The signature and the attributes, if it is a call.
    pub fn call_site(&self) -> Option<&CallSite> {
        match &self.detail {
            Detail::Call(site) => Some(site),
            _ => None,
        }
    }

    /// The operand that is called, if it is a call.
    pub fn callee(&self) -> Option<Value> {
        self.call_site().map(|_| self.operands[0])
    }

    /// The arguments of a call, without the callee and the operands of bundles.
    pub fn arguments(&self) -> &[Value] {
        self.call_site().map_or(&[], |site| &self.operands[1..=site.arguments.len()])
    }

    /// The contents, if it is a debug record.
    pub fn debug_record(&self) -> Option<&DebugRecord> {
        match &self.detail {
            Detail::Debug(record) => Some(record),
            _ => None,
        }
    }
}
