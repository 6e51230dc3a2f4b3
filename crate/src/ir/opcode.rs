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
    /// operand
    FNeg,
    /// operand
    #[strum(disabled)]
    Cast(CastOp),
    /// left, right
    ICmp(IntPredicate),
    /// left, right
    FCmp(FloatPredicate),
    /// condition, value if true, value if false
    Select,
    /// operand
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
    /// No operands.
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
    /// The pointer to the argument list.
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
    /// The exception.
    Resume,
    /// parent; handlers, then the unwind block if [`Flags::UNWINDS_TO_BLOCK`] is set
    CatchSwitch,
    /// pad; one block
    CatchRet,
    /// pad; the unwind block, if there is one
    CleanupRet,
    /// No operands.
    Unreachable,
}

impl Opcode {
    /// The name in LLVM IR.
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

    /// Whether it ends a block.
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

    /// Whether it is `Call`, `Invoke` or `CallBr`.
    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Call | Opcode::Invoke | Opcode::CallBr)
    }
}

/// An operation on two values of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum BinaryOp {
    /// Integer addition.
    Add,
    /// Integer subtraction.
    Sub,
    /// Integer multiplication.
    Mul,
    /// Unsigned division.
    UDiv,
    /// Signed division, rounded towards zero.
    SDiv,
    /// Unsigned remainder.
    URem,
    /// Signed remainder, with the sign of the dividend.
    SRem,
    /// Shift left.
    Shl,
    /// Shift right, filling with zeros.
    LShr,
    /// Shift right, filling with the sign.
    AShr,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Floating-point addition.
    FAdd,
    /// Floating-point subtraction.
    FSub,
    /// Floating-point multiplication.
    FMul,
    /// Floating-point division.
    FDiv,
    /// Floating-point remainder, like C's `fmod`.
    FRem,
}

impl BinaryOp {
    /// Whether it works on floating-point values.
    pub fn is_float(self) -> bool {
        use BinaryOp::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    /// Whether its operands can be exchanged.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    /// Whether it is an integer division or remainder, which can trap.
    pub fn is_integer_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, UDiv | SDiv | URem | SRem)
    }
}

/// A conversion from one type to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CastOp {
    /// To a narrower integer.
    Trunc,
    /// To a wider integer, filling with zeros.
    ZExt,
    /// To a wider integer, filling with the sign.
    SExt,
    /// To a narrower float.
    FPTrunc,
    /// To a wider float.
    FPExt,
    /// From a float to an unsigned integer.
    FPToUI,
    /// From a float to a signed integer.
    FPToSI,
    /// From an unsigned integer to a float.
    UIToFP,
    /// From a signed integer to a float.
    SIToFP,
    /// From a pointer to an integer.
    PtrToInt,
    /// From a pointer to its address, without capturing its provenance.
    PtrToAddr,
    /// From an integer to a pointer.
    IntToPtr,
    /// The same bits as another type.
    BitCast,
    /// To a pointer in another address space.
    AddrSpaceCast,
}

/// The condition of an integer comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum IntPredicate {
    /// Equal.
    #[default]
    Eq,
    /// Not equal.
    Ne,
    /// Unsigned greater than.
    Ugt,
    /// Unsigned greater or equal.
    Uge,
    /// Unsigned less than.
    Ult,
    /// Unsigned less or equal.
    Ule,
    /// Signed greater than.
    Sgt,
    /// Signed greater or equal.
    Sge,
    /// Signed less than.
    Slt,
    /// Signed less or equal.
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

    /// Whether it orders its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        use IntPredicate::*;
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    /// Whether it is `Eq` or `Ne`.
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
    /// Never true.
    #[default]
    False,
    /// Ordered and equal.
    Oeq,
    /// Ordered and greater than.
    Ogt,
    /// Ordered and greater or equal.
    Oge,
    /// Ordered and less than.
    Olt,
    /// Ordered and less or equal.
    Ole,
    /// Ordered and not equal.
    One,
    /// Ordered: neither operand is a NaN.
    Ord,
    /// Unordered: an operand is a NaN.
    Uno,
    /// Unordered or equal.
    Ueq,
    /// Unordered or greater than.
    Ugt,
    /// Unordered, greater or equal.
    Uge,
    /// Unordered or less than.
    Ult,
    /// Unordered, less or equal.
    Ule,
    /// Unordered or not equal.
    Une,
    /// Always true.
    True,
}

impl FloatPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::from_repr(self as u8 ^ 0b1111).expect("every four bits are a predicate")
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> FloatPredicate {
        let bits = self as u8;
        FloatPredicate::from_repr(bits & 0b1001 | (bits & 0b10) << 1 | (bits & 0b100) >> 1)
            .expect("every four bits are a predicate")
    }
}

/// The memory ordering of an atomic operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ordering {
    /// Atomic, with no ordering at all.
    Unordered,
    /// C++'s `memory_order_relaxed`.
    Monotonic,
    /// C++'s `memory_order_acquire`.
    Acquire,
    /// C++'s `memory_order_release`.
    Release,
    /// C++'s `memory_order_acq_rel`.
    AcqRel,
    /// C++'s `memory_order_seq_cst`.
    SeqCst,
}

bitflags::bitflags! {
    /// The keywords that modify an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// No unsigned wrap.
        const NUW = 1;
        /// No signed wrap.
        const NSW = 1 << 1;
        /// A division or a right shift loses no bits.
        const EXACT = 1 << 2;
        /// The operands of an `or` have no set bit in common.
        const DISJOINT = 1 << 3;
        /// The operand of a cast is not negative.
        const NNEG = 1 << 4;
        /// The operands of a comparison have the same sign.
        const SAMESIGN = 1 << 5;
        /// An address stays within its object.
        const INBOUNDS = 1 << 6;
        /// Address arithmetic does not wrap, with signed offsets.
        const NUSW = 1 << 7;
        /// Floating-point operations may be reassociated.
        const REASSOC = 1 << 8;
        /// No operand or result is a NaN.
        const NNAN = 1 << 9;
        /// No operand or result is infinite.
        const NINF = 1 << 10;
        /// The sign of a zero does not matter.
        const NSZ = 1 << 11;
        /// A division may use the reciprocal.
        const ARCP = 1 << 12;
        /// Operations may be fused.
        const CONTRACT = 1 << 13;
        /// Library functions may be approximated.
        const AFN = 1 << 14;
        /// The access may not be removed, repeated or reordered with other volatile ones.
        const VOLATILE = 1 << 15;
        /// A `cmpxchg` may fail spuriously.
        const WEAK = 1 << 16;
        /// The callee does not use the stack slots of its caller.
        const TAIL = 1 << 17;
        /// The call must be compiled as a tail call.
        const MUSTTAIL = 1 << 18;
        /// The call must not be compiled as a tail call.
        const NOTAIL = 1 << 19;
        /// The slot holds the arguments of a call.
        const INALLOCA = 1 << 20;
        /// The slot holds a Swift error.
        const SWIFTERROR = 1 << 21;
        /// A landing pad is entered even if no clause matches.
        const CLEANUP = 1 << 22;
        /// The last block of a `catchswitch` is its unwind target.
        const UNWINDS_TO_BLOCK = 1 << 23;
        /// A `musttail` call that passes on its caller's variable arguments.
        const FORWARDS_VARARGS = 1 << 24;
        /// A store that SPIR-V writes as the initializer of the variable just before it.
        const INITIALIZER = 1 << 25;

        /// All the fast-math flags.
        const FAST = 0b111_1111 << 8;
        /// The flags that make a result poison when they are not true.
        const POISON_GENERATING = 0b1111_1111 | Self::NNAN.bits() | Self::NINF.bits();
    }
}
