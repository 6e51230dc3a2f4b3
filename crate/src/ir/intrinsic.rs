//! The intrinsics that we know by name.

use strum::EnumString;

use super::{Instruction, Module, Name};

/// Named without `llvm.` and without the suffixes that spell types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Intrinsic {
    /// `llvm.lifetime.start`.
    #[strum(serialize = "lifetime.start")]
    LifetimeStart,
    /// `llvm.lifetime.end`.
    #[strum(serialize = "lifetime.end")]
    LifetimeEnd,
    /// `llvm.assume`.
    Assume,
    /// `llvm.memcpy`.
    Memcpy,
    /// `llvm.memmove`.
    Memmove,
    /// `llvm.memset`.
    Memset,
    /// `llvm.trap`.
    Trap,
    /// `llvm.stacksave`.
    StackSave,
    /// `llvm.stackrestore`.
    StackRestore,
    /// `llvm.localescape`.
    LocalEscape,
    /// `llvm.va_start`.
    #[strum(serialize = "va_start")]
    VaStart,
    /// `llvm.va_end`.
    #[strum(serialize = "va_end")]
    VaEnd,
    /// `llvm.va_copy`.
    #[strum(serialize = "va_copy")]
    VaCopy,
    /// `llvm.experimental.deoptimize`.
    #[strum(disabled)]
    Deoptimize,
    /// `llvm.experimental.noalias.scope.decl`.
    #[strum(serialize = "experimental.noalias.scope.decl")]
    NoAliasScopeDeclaration,
    /// `llvm.expect`.
    Expect,
    /// `llvm.abs`.
    Abs,
    /// `llvm.smax`.
    SMax,
    /// `llvm.smin`.
    SMin,
    /// `llvm.umax`.
    UMax,
    /// `llvm.umin`.
    UMin,
    /// `llvm.scmp`.
    SCmp,
    /// `llvm.ucmp`.
    UCmp,
    /// `llvm.ctpop`.
    Ctpop,
    /// `llvm.ctlz`.
    Ctlz,
    /// `llvm.cttz`.
    Cttz,
    /// `llvm.bswap`.
    BSwap,
    /// `llvm.bitreverse`.
    BitReverse,
    /// `llvm.fshl`.
    Fshl,
    /// `llvm.fshr`.
    Fshr,
    /// `llvm.sadd.with.overflow`.
    #[strum(serialize = "sadd.with.overflow")]
    SAddWithOverflow,
    /// `llvm.uadd.with.overflow`.
    #[strum(serialize = "uadd.with.overflow")]
    UAddWithOverflow,
    /// `llvm.ssub.with.overflow`.
    #[strum(serialize = "ssub.with.overflow")]
    SSubWithOverflow,
    /// `llvm.usub.with.overflow`.
    #[strum(serialize = "usub.with.overflow")]
    USubWithOverflow,
    /// `llvm.smul.with.overflow`.
    #[strum(serialize = "smul.with.overflow")]
    SMulWithOverflow,
    /// `llvm.umul.with.overflow`.
    #[strum(serialize = "umul.with.overflow")]
    UMulWithOverflow,
    /// `llvm.sadd.sat`.
    #[strum(serialize = "sadd.sat")]
    SAddSat,
    /// `llvm.uadd.sat`.
    #[strum(serialize = "uadd.sat")]
    UAddSat,
    /// `llvm.ssub.sat`.
    #[strum(serialize = "ssub.sat")]
    SSubSat,
    /// `llvm.usub.sat`.
    #[strum(serialize = "usub.sat")]
    USubSat,
    /// `llvm.fabs`.
    FAbs,
    /// `llvm.copysign`.
    CopySign,
    /// `llvm.sqrt`.
    Sqrt,
    /// `llvm.floor`.
    Floor,
    /// `llvm.ceil`.
    Ceil,
    /// `llvm.trunc`.
    Trunc,
    /// `llvm.round`.
    Round,
    /// `llvm.fma`.
    Fma,
    /// `llvm.fmuladd`.
    FMulAdd,
    /// `llvm.minnum`.
    MinNum,
    /// `llvm.maxnum`.
    MaxNum,
    /// Any other function whose name starts with `llvm.`.
    #[strum(disabled)]
    Other,
}

impl Intrinsic {
    /// `None` if the name is not an intrinsic's.
    pub(crate) fn from_name(name: &str) -> Option<Intrinsic> {
        let mut base = name.strip_prefix("llvm.")?;
        // Its suffix can be any type, `isVoid` included.
        if base.starts_with("experimental.deoptimize") {
            return Some(Intrinsic::Deoptimize);
        }
        // A suffix that spells a type has a digit. So `memcpy.inline` is not taken for `memcpy`.
        while let Some((front, suffix)) = base.rsplit_once('.')
            && suffix.contains(|c: char| c.is_ascii_digit())
        {
            base = front;
        }
        Some(base.parse().unwrap_or(Intrinsic::Other))
    }

    /// Whether it only computes its result from its arguments, and never traps.
    pub fn is_pure(self) -> bool {
        (Intrinsic::Expect as u8..Intrinsic::Other as u8).contains(&(self as u8))
    }

    /// Whether it is `llvm.lifetime.start` or `llvm.lifetime.end`.
    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
    }
}

impl Module {
    /// The intrinsic that `call` calls, declared or not. A call with too few arguments is `Other`.
    pub fn intrinsic(&self, call: &Instruction) -> Option<Intrinsic> {
        use Intrinsic::*;
        let Name::Text(name) = self.context.first_name(self.callee_id(call)?) else { return None };
        let intrinsic = Intrinsic::from_name(self.context.text(name))?;
        let needed = match intrinsic {
            Trap | StackSave | LocalEscape | Deoptimize | Other => 0,
            Memcpy | Memmove | Memset => 4,
            Fshl | Fshr | Fma | FMulAdd => 3,
            Ctpop | BSwap | BitReverse | FAbs | Sqrt | Floor | Ceil | Trunc | Round => 1,
            _ if intrinsic.is_pure() || intrinsic == VaCopy => 2,
            _ => 1,
        };
        Some(if call.arguments().len() < needed { Other } else { intrinsic })
    }
}
