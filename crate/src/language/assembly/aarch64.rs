//! AArch64.

use super::instruction_set::{Flow, InstructionSet, Writes, is_among, is_numbered, starts_among};
use super::statement::Instruction;

pub(super) static AARCH64: InstructionSet = InstructionSet {
    register,
    flow,
    writes,
    keywords: "lsl lsr asr ror msl uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx mul vl ish ishld ishst \
        sy eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le al",
    result: "0",
};

const CONDITIONS: &str =
    "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le any none first last nlast";

/// A general register goes by its number, and a vector register may have lanes after a dot.
fn register(word: &str) -> Option<&str> {
    let name = word.split('.').next()?;
    let has = |prefixes: &str| prefixes.split(' ').any(|prefix| is_numbered(name, prefix, 32));
    if has("x w") {
        return Some(&name[1..]);
    }
    (has("v q d s h b z p") || is_among(name, "sp wsp xzr wzr lr fp")).then_some(name)
}

fn flow<'t>(mnemonic: &str, instruction: Instruction<'t>) -> Flow<'t> {
    // GCC leaves out the dot of `b.eq`.
    let condition = ["b.", "bc.", "b"].iter().find_map(|start| mnemonic.strip_prefix(start));
    match mnemonic {
        "b" => Flow::Jump(instruction.operands),
        "bl" => Flow::Call(instruction.operands),
        "blr" | "blraa" | "blrab" | "blraaz" | "blrabz" => Flow::Call(""),
        "br" | "braa" | "brab" | "braaz" | "brabz" => Flow::Indirect,
        "ret" | "retaa" | "retab" | "eret" => Flow::Return,
        "cbz" | "cbnz" => Flow::Branch(instruction.operands_after(1)),
        "tbz" | "tbnz" => Flow::Branch(instruction.operands_after(2)),
        "udf" => Flow::Trap,
        "brk" | "hlt" => Flow::Breakpoint,
        _ if mnemonic.strip_prefix("cb").is_some_and(|rest| is_among(rest, CONDITIONS)) => {
            Flow::Branch(instruction.operands_after(2))
        }
        _ if condition.is_some_and(|rest| is_among(rest, CONDITIONS)) => {
            Flow::Branch(instruction.operands)
        }
        _ => Flow::Next,
    }
}

fn writes(mnemonic: &str, _: Instruction) -> Writes {
    const UPDATES: &str =
        "movk bfi bfm bfxil bit bif bsl ins mla mls fmla fmls cas sli sri usra ssra udot sdot";
    match mnemonic {
        // An exclusive store says whether it took place.
        _ if starts_among(mnemonic, "stxr stlxr stxp stlxp") => Writes::First(1),
        "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" | "msr" | "prfm" => Writes::Nothing,
        _ if starts_among(mnemonic, "st fcmp fccmp") => Writes::Nothing,
        _ if starts_among(mnemonic, "ldp ldnp ldxp ldaxp") => Writes::First(2),
        _ if starts_among(mnemonic, UPDATES) => Writes::UpdatesFirst,
        _ => Writes::First(1),
    }
}
