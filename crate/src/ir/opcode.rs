//! The operations that passes understand.

use strum::{EnumString, IntoStaticStr};

/// What an instruction does. Each variant gives its operands; blocks are in `Instruction::blocks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Opcode {
    /// left, right
    #[strum(disabled)]
    Binary(BinaryOp),
    FNeg,
    #[strum(disabled)]
    Cast(CastOp),
    /// left, right
    ICmp(IntPredicate),
    /// left, right
    FCmp(FloatPredicate),
    /// condition, value if true, value if false
    Select,
    Freeze,
    /// One value for each block, and one block for each distinct predecessor.
    Phi,
    /// The number of elements, if it was given.
    Alloca,
    /// pointer
    Load,
    /// value, pointer
    Store,
    /// base, indices
    GetElementPtr,
    Fence,
    /// pointer, expected, new
    CmpXchg,
    /// pointer, value
    AtomicRmw,
    /// vector, index
    ExtractElement,
    /// vector, element, index
    InsertElement,
    /// first, second, mask
    ShuffleVector,
    /// aggregate
    ExtractValue,
    /// aggregate, member
    InsertValue,
    /// callee, arguments, operands of bundles
    Call,
    #[strum(serialize = "va_arg")]
    VaArg,
    /// Clauses: an array is a filter, anything else a catch.
    LandingPad,
    /// parent, arguments
    CatchPad,
    /// parent, arguments
    CleanupPad,
    /// A debug record or debug intrinsic. Its operands keep nothing alive.
    #[strum(disabled)]
    Debug,
    /// An instruction that we only carry. It is a terminator if it has blocks.
    #[strum(disabled)]
    Opaque,

    /// The result, if there is one.
    Ret,
    /// An unconditional branch to one block.
    #[strum(disabled)]
    Jump,
    /// condition; the blocks for true and for false
    #[strum(serialize = "br")]
    Branch,
    /// condition, case values; the default block, case blocks
    Switch,
    /// address; possible blocks
    IndirectBr,
    /// As for `Call`; the normal block, the unwind block.
    Invoke,
    /// As for `Call`; the fall-through block, indirect blocks.
    CallBr,
    Resume,
    /// parent; handlers, then the unwind block if [`Flags::UNWINDS_TO_BLOCK`] is set
    CatchSwitch,
    /// pad; one block
    CatchRet,
    /// pad; the unwind block, if there is one
    CleanupRet,
    Unreachable,
}

impl Opcode {
    pub fn name(self) -> &'static str {
        match self {
            Opcode::Binary(operation) => operation.into(),
            Opcode::Cast(operation) => operation.into(),
            Opcode::Jump => "br",
            Opcode::Debug => "debug",
            Opcode::Opaque => "opaque",
            _ => self.into(),
        }
    }

    /// The opcode of that name. A comparison gets its default predicate, and `br` is `Branch`.
    pub(crate) fn from_name(name: &str) -> Option<Opcode> {
        let binary = |_| name.parse().map(Opcode::Binary);
        name.parse().or_else(binary).or_else(|_| name.parse().map(Opcode::Cast)).ok()
    }

    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Ret | Jump
                | Branch
                | Switch
                | IndirectBr
                | Invoke
                | CallBr
                | Resume
                | CatchSwitch
                | CatchRet
                | CleanupRet
                | Unreachable
        )
    }

    /// Whether it must come first in its block, after the phis, and be reached by unwinding only.
    pub fn is_pad(self) -> bool {
        matches!(
            self,
            Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch
        )
    }

    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Call | Opcode::Invoke | Opcode::CallBr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        use BinaryOp::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn is_integer_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, UDiv | SDiv | URem | SRem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FPTrunc,
    FPExt,
    FPToUI,
    FPToSI,
    UIToFP,
    SIToFP,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    BitCast,
    AddrSpaceCast,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum IntPredicate {
    #[default]
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Ugt => Ule,
            Uge => Ult,
            Ult => Uge,
            Ule => Ugt,
            Sgt => Sle,
            Sge => Slt,
            Slt => Sge,
            Sle => Sgt,
        }
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        match self {
            Eq | Ne => self,
            Ugt => Ult,
            Uge => Ule,
            Ult => Ugt,
            Ule => Uge,
            Sgt => Slt,
            Sge => Sle,
            Slt => Sgt,
            Sle => Sge,
        }
    }

    pub fn is_signed(self) -> bool {
        use IntPredicate::*;
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, IntPredicate::Eq | IntPredicate::Ne)
    }
}

/// As a number, the bits from the lowest say: holds if equal, if greater, if less, if unordered.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr, strum::FromRepr,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum FloatPredicate {
    #[default]
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}

impl FloatPredicate {
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::from_repr(self as u8 ^ 0b1111).expect("every four bits are a predicate")
    }

    pub fn swapped(self) -> FloatPredicate {
        let bits = self as u8;
        FloatPredicate::from_repr(bits & 0b1001 | (bits & 0b10) << 1 | (bits & 0b100) >> 1)
            .expect("every four bits are a predicate")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const VOLATILE = 1 << 15;
        const WEAK = 1 << 16;
        const TAIL = 1 << 17;
        const MUSTTAIL = 1 << 18;
        const NOTAIL = 1 << 19;
        const INALLOCA = 1 << 20;
        const SWIFTERROR = 1 << 21;
        const CLEANUP = 1 << 22;
        const UNWINDS_TO_BLOCK = 1 << 23;
        /// A `musttail` call that passes on its caller's variable arguments.
        const FORWARDS_VARARGS = 1 << 24;
        /// A store that SPIR-V writes as the initializer of the variable just before it.
        const INITIALIZER = 1 << 25;

        const FAST = 0b111_1111 << 8;
        /// The flags that make a result poison when they are not true.
        const POISON_GENERATING = 0b1111_1111 | Self::NNAN.bits() | Self::NINF.bits();
    }
}
