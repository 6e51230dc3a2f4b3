//! RISC-V, of either width.

use super::instruction_set::{Flow, InstructionSet, Writes, is_among, is_numbered, starts_among};
use super::statement::{Instruction, names};

pub(super) static RISCV: InstructionSet = InstructionSet {
    register,
    flow,
    writes,
    keywords: "rne rtz rdn rup rmm dyn r w rw iorw e8 e16 e32 e64 m1 m2 m4 m8 mf2 mf4 mf8 ta tu ma mu",
    result: "a0",
};

fn register(word: &str) -> Option<&str> {
    const FILES: [(&str, u8); 9] = [
        ("a", 8),
        ("s", 12),
        ("t", 7),
        ("fa", 8),
        ("fs", 12),
        ("ft", 12),
        ("x", 32),
        ("f", 32),
        ("v", 32),
    ];
    let is_register = FILES.iter().any(|(prefix, count)| is_numbered(word, prefix, *count));
    (is_register || is_among(word, "zero ra sp gp tp fp v0.t")).then_some(word)
}

fn flow<'t>(mnemonic: &str, instruction: Instruction<'t>) -> Flow<'t> {
    let (first, operands) = (instruction.first_operand(), instruction.operands);
    let has_link = register(first).is_some() && operands.contains(',');
    let target = instruction.operands_after(usize::from(has_link));
    let is_unlinked = has_link && matches!(first, "zero" | "x0");
    let is_return = || names(operands).any(|name| matches!(name, "ra" | "x1"));
    match mnemonic.strip_prefix("c.").unwrap_or(mnemonic) {
        "j" | "tail" => Flow::Jump(operands),
        "jump" => Flow::Jump(first),
        "jal" if is_unlinked => Flow::Jump(target),
        "jal" | "call" => Flow::Call(target),
        "jalr" if !is_unlinked => Flow::Call(""),
        "jr" | "jalr" if is_return() => Flow::Return,
        "jr" | "jalr" => Flow::Indirect,
        "ret" | "mret" | "sret" | "cm.popret" | "cm.popretz" => Flow::Return,
        "unimp" => Flow::Trap,
        "ebreak" => Flow::Breakpoint,
        name if is_among(name, "beqz bnez blez bgez bltz bgtz") => {
            Flow::Branch(instruction.operands_after(1))
        }
        name if is_among(name, "beq bne blt bge bltu bgeu bgt ble bgtu bleu") => {
            Flow::Branch(instruction.operands_after(2))
        }
        _ => Flow::Next,
    }
}

fn writes(mnemonic: &str, _: Instruction) -> Writes {
    let name = mnemonic.strip_prefix("c.").unwrap_or(mnemonic);
    let is_vector_store = starts_among(name, "vse vsse vsox vsux vsm.v vs1r vs2r vs4r vs8r")
        && !starts_among(name, "vset vsext");
    if is_vector_store || is_among(name, "sb sh sw sd fsh fsw fsd swsp sdsp csrw csrs csrc") {
        Writes::Nothing
    } else {
        Writes::First(1)
    }
}
