//! The intrinsics that we know by name.

use strum::EnumString;

use super::{Instruction, Module, Name};

/// Named without `llvm.` and without the suffixes that spell types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Intrinsic {
    #[strum(serialize = "lifetime.start")]
    LifetimeStart,
    #[strum(serialize = "lifetime.end")]
    LifetimeEnd,
    Assume,
    Memcpy,
    Memmove,
    Memset,
    Trap,
    StackSave,
    StackRestore,
    LocalEscape,
    #[strum(serialize = "va_start")]
    VaStart,
    #[strum(serialize = "va_end")]
    VaEnd,
    #[strum(serialize = "va_copy")]
    VaCopy,
    #[strum(disabled)]
    Deoptimize,
    #[strum(serialize = "experimental.noalias.scope.decl")]
    NoAliasScopeDeclaration,
    Expect,
    Abs,
    SMax,
    SMin,
    UMax,
    UMin,
    SCmp,
    UCmp,
    Ctpop,
    Ctlz,
    Cttz,
    BSwap,
    BitReverse,
    Fshl,
    Fshr,
    #[strum(serialize = "sadd.with.overflow")]
    SAddWithOverflow,
    #[strum(serialize = "uadd.with.overflow")]
    UAddWithOverflow,
    #[strum(serialize = "ssub.with.overflow")]
    SSubWithOverflow,
    #[strum(serialize = "usub.with.overflow")]
    USubWithOverflow,
    #[strum(serialize = "smul.with.overflow")]
    SMulWithOverflow,
    #[strum(serialize = "umul.with.overflow")]
    UMulWithOverflow,
    #[strum(serialize = "sadd.sat")]
    SAddSat,
    #[strum(serialize = "uadd.sat")]
    UAddSat,
    #[strum(serialize = "ssub.sat")]
    SSubSat,
    #[strum(serialize = "usub.sat")]
    USubSat,
    FAbs,
    CopySign,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    Fma,
    FMulAdd,
    MinNum,
    MaxNum,
    /// Any other function whose name starts with `llvm.`.
    #[strum(disabled)]
    Other,
}

impl Intrinsic {
    /// `None` if the name is not an intrinsic's.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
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
