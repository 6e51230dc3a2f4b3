//! Which passes apply to SPIR-V, and why the others do not.

use crate::ir::Dialect;
use crate::manager::{PassInfo, PassKind};

/// `default` for SPIR-V. Shaders are small, and their compilers inline everything.
pub(super) const SPIRV_DEFAULT: &str =
    "inline,globaldce,sroa,early-cse,sccp,simplifycfg,licm,gvn,adce,simplifycfg";

/// Tells one of our passes its dialects.
pub(super) fn assign(info: PassInfo) -> PassInfo {
    let reason = match info.name {
        _ if info.kind == PassKind::Analysis => return info.dialects(Dialect::ALL),
        "mem2reg"
        | "sroa"
        | "sccp"
        | "simplifycfg"
        | "dce"
        | "adce"
        | "early-cse"
        | "gvn"
        | "licm"
        | "inline"
        | "globaldce"
        | "instnamer"
        | "single-return"
        | "eliminate-multilevel-break" => return info.dialects(Dialect::ALL),
        "instcombine" | "reassociate" => {
            "its rules rely on LLVM's poison and its signless integers"
        }
        "jump-threading"
        | "loop-rotate"
        | "loop-unroll"
        | "loop-deletion"
        | "simple-loop-unswitch"
        | "lower-switch"
        | "break-crit-edges" => "it would break structured control flow",
        "loop-simplify" => "a structured loop has one back edge and one merge block already",
        "fix-irreducible" => "structured control flow is never irreducible",
        "lcssa" | "reg2mem" => "pointers and images cannot go through phis or memory",
        "tailcallelim" => "shaders have no recursion",
        "break-constant-expr" => {
            "its only constant expressions are for specialisation, and must stay"
        }
        "function-attrs" => "it has none of LLVM's attributes",
        "dse" => "it does not know what barriers, emits and images read",
        "ipsccp" => "shaders pass their arguments through memory; inline first",
        _ => return info,
    };
    info.limited_because(reason)
}
