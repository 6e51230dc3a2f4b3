//! x86-64, in AT&T and in Intel syntax.

use super::instruction_set::{Flow, InstructionSet, Writes, is_among, is_numbered, starts_among};
use super::statement::{Instruction, names};

pub(super) static X86: InstructionSet = InstructionSet {
    register,
    flow,
    writes,
    keywords: "byte word dword qword tbyte xmmword ymmword zmmword ptr offset flat short",
    result: "ax",
};

const CONDITIONS: &str = "a ae b be c e g ge l le na nae nb nbe nc ne ng nge nl nle no np ns nz o p pe po s z cxz ecxz rcxz";

fn register(word: &str) -> Option<&str> {
    const LEGACY: [&str; 8] = ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp"];
    let is_part = |name: &&str| match word.strip_suffix(['l', 'h']) {
        Some(low) => low == *name || name.strip_suffix('x') == Some(low),
        None => word.strip_prefix(['r', 'e']).unwrap_or(word) == *name,
    };
    let whole = word.strip_suffix(['b', 'w', 'd']).unwrap_or(word);
    let is_other = ["xmm", "ymm", "zmm"].iter().any(|prefix| is_numbered(word, prefix, 32))
        || ["k", "mm", "tmm"].iter().any(|prefix| is_numbered(word, prefix, 8))
        || matches!(word, "rip" | "st" | "fs" | "gs" | "es");
    let is_extended = is_numbered(whole, "r", 32) && !is_numbered(whole, "r", 8);
    LEGACY.into_iter().find(is_part).or(is_extended.then_some(whole)).or(is_other.then_some(word))
}

fn flow<'t>(mnemonic: &str, instruction: Instruction<'t>) -> Flow<'t> {
    let operand = instruction.operands;
    let target =
        operand.strip_prefix("short ").or(operand.strip_prefix("SHORT ")).unwrap_or(operand);
    match mnemonic {
        "jmp" | "jmpq" | "jmpl" => direct(target).map_or(Flow::Indirect, Flow::Jump),
        "call" | "callq" | "calll" => Flow::Call(direct(target).unwrap_or_default()),
        "ret" | "retq" | "retl" | "iret" | "iretq" | "sysret" | "sysretq" => Flow::Return,
        "ud1" | "ud1l" | "ud2" => Flow::Trap,
        "int3" => Flow::Breakpoint,
        "loop" | "loope" | "loopne" | "xbegin" => Flow::Branch(target),
        _ if mnemonic.strip_prefix('j').is_some_and(|rest| is_among(rest, CONDITIONS)) => {
            Flow::Branch(target)
        }
        _ => Flow::Next,
    }
}

/// The label or symbol that an operand goes to, which may be by way of the global offset table.
fn direct(operand: &str) -> Option<&str> {
    if let Some((front, _)) = operand.split_once("@GOTPCREL") {
        let symbol = front.split_once("rip + ").or(front.split_once("PTR ")).map(|(_, it)| it);
        return Some(symbol.unwrap_or(front).trim_start_matches('*'));
    }
    let lower = operand.to_ascii_lowercase();
    let is_indirect = lower.starts_with(['*', '[', '%'])
        || lower.contains("word ptr")
        || register(&lower).is_some();
    (!is_indirect).then_some(operand)
}

fn writes(mnemonic: &str, instruction: Instruction) -> Writes {
    let count = instruction.operands.split(',').count();
    let is_comparison = starts_among(mnemonic, "test ucomi comi vucomi vcomi ptest vptest kortest")
        || is_among(mnemonic, "cmp cmpb cmpw cmpl cmpq bt btw btl btq");
    let is_implicit = count == 1 && starts_among(mnemonic, "mul imul div idiv push nop f out");
    if is_comparison || is_implicit {
        return Writes::Nothing;
    }
    let mut words = names(instruction.operands);
    let is_zeroing =
        starts_among(mnemonic, "xor pxor") && count == 2 && words.next() == words.next();
    let overwrites = is_zeroing
        || starts_among(mnemonic, "mov lea pop set cvt lzcnt tzcnt pshuf pmov pextr sqrt k")
        || starts_among(mnemonic, "andn rorx sarx shlx shrx bzhi bextr pdep pext") && count > 2
        || mnemonic.starts_with("imul") && count == 3
        || mnemonic.starts_with('v') && !starts_among(mnemonic, "vfm vfnm vpternlog");
    match (instruction.operands.contains('%'), overwrites) {
        (true, true) => Writes::Last,
        (true, false) => Writes::UpdatesLast,
        (false, true) => Writes::First(1),
        (false, false) => Writes::UpdatesFirst,
    }
}
