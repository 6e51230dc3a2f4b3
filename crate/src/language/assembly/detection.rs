//! Tells assembly from other text, and its instruction set from the others.

use super::aarch64::AARCH64;
use super::instruction_set::{Flow, InstructionSet, is_among};
use super::riscv::RISCV;
use super::statement::{Instruction, Statement, is_in_name, names, statements};
use super::x86::X86;
use crate::language::start_of;

/// So many instructions tell their set.
const SAMPLE: usize = 2000;

/// Those of other sets whose registers or branches are spelled like ours.
const FOREIGN_MNEMONICS: &str = "bx blx mflr mtlr bctr beqlr bnelr entry retw retw.n ret.n l32i \
    l32i.n s_endpgm s_setpc_b64 end_function jirl rts allocframe jumpr";

/// RISC-V may call its registers `x1` and so on, as AArch64 does.
const RISCV_MNEMONICS: &str = "addi li mv lui auipc lw sw ld sd jal jalr slli";

pub(super) fn is_assembly(text: &str) -> bool {
    const DIRECTIVES: &str = ".text .globl .global .section .intel_syntax .p2align .cfi_startproc";
    let (text, mut has_label, mut count) = (start_of(text), false, 0);
    for (statement, _) in statements(text) {
        match statement {
            Statement::Directive(name, rest) if is_among(name, DIRECTIVES) => {
                return !rest.ends_with(['{', ';']);
            }
            Statement::Directive(".file", rest) if rest.starts_with('"') => return true,
            Statement::Directive(..) => {}
            Statement::Label(_) => has_label = true,
            Statement::Instruction(instruction) if !is_other_code(instruction) => count += 1,
            Statement::Instruction(_) | Statement::Assignment(..) => return false,
        }
    }
    count > usize::from(!has_label) && instruction_set(text).is_some()
}

/// `None` if it is another. Any will do for a text without instructions.
pub(super) fn instruction_set(text: &str) -> Option<&'static InstructionSet> {
    let instructions = statements(text).filter_map(|(statement, _)| match statement {
        Statement::Instruction(instruction) => Some(instruction),
        _ => None,
    });
    let sample: Vec<Instruction> = instructions.take(SAMPLE).collect();
    if sample.iter().any(|instruction| is_foreign(*instruction)) {
        return None;
    }
    let has_riscv = sample.iter().any(|it| is_among(it.mnemonic, RISCV_MNEMONICS));
    // Of those with the most votes, the last is taken.
    let sets = if has_riscv { [&AARCH64, &X86, &RISCV] } else { [&RISCV, &AARCH64, &X86] };
    let votes = sets.map(|set| (sample.iter().filter(|it| could_be(set, **it)).count(), set));
    let (count, set) = votes.into_iter().max_by_key(|(count, _)| *count)?;
    let with_operands = sample.iter().filter(|it| !it.operands.is_empty()).count();
    (2 * count > with_operands || sample.is_empty()).then_some(set)
}

fn could_be(set: &InstructionSet, instruction: Instruction) -> bool {
    let is_symbol =
        |target: &str| target.chars().all(is_in_name) || target.contains(['(', '@', ':']);
    match set.flow_of(instruction) {
        Flow::Jump(target) | Flow::Branch(target) | Flow::Call(target) => is_symbol(target),
        Flow::Return => names(instruction.operands).count() <= 3,
        Flow::Trap | Flow::Breakpoint => true,
        // Nearly every set has an `sp`.
        Flow::Next | Flow::Indirect => names(instruction.operands).any(|name| {
            set.register_of(name).is_some() && (name != "sp" || has_only_sp(instruction))
        }),
    }
}

fn has_only_sp(instruction: Instruction) -> bool {
    instruction.operands.starts_with("sp, sp") || instruction.operands.starts_with("sp,sp")
}

fn is_foreign(instruction: Instruction) -> bool {
    let first = instruction.first_operand();
    // MIPS and LoongArch write `$a0`, SPARC `%o0`, m68k `%d0`, s390 `%r2`, and 32-bit Arm `r0`.
    let is_foreign_register =
        is_among(first, "$sp $ra $fp $zero $a0 %o0 %g1 %d0 %a0 %r2 %r1 r0 r1")
            && instruction.operands.contains(',')
            && !instruction.operands.contains(" %e")
            && !instruction.operands.contains(" %r")
            || first == "%r14" && instruction.mnemonic == "br";
    is_foreign_register
        || is_among(instruction.mnemonic, FOREIGN_MNEMONICS)
        || instruction.mnemonic == "blr" && instruction.operands.is_empty()
}

/// Lines of LLVM IR, C or Rust can look like a mnemonic and its operands.
fn is_other_code(instruction: Instruction) -> bool {
    const TYPES: &str = "void label ptr i1 i8 i16 i32 i64 float double";
    let first = instruction.operands.split(' ').next().unwrap_or_default();
    let is_demangled = instruction.operands.contains('(') && !instruction.operands.contains(" @");
    is_among(instruction.mnemonic, "{ } return int let fn unreachable")
        && !instruction.operands.starts_with(['$', '0', '3'])
        || instruction.operands.ends_with('{')
        || is_among(first, TYPES) && !is_demangled
}

pub(super) fn is_mach_o(text: &str) -> bool {
    start_of(text).contains("__TEXT,__text")
}
