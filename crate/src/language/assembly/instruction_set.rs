//! What must be known of an instruction set to draw its code.

use super::statement::Instruction;

/// All functions take mnemonics and registers in lower case.
pub(super) struct InstructionSet {
    /// The one name of all parts of a register, such as "ax" for `eax`. `None` if it is no register.
    pub register: fn(&str) -> Option<&str>,
    pub flow: for<'t> fn(&str, Instruction<'t>) -> Flow<'t>,
    pub writes: fn(&str, Instruction) -> Writes,
    /// The words in operands that are neither registers nor symbols, with spaces between them.
    pub keywords: &'static str,
    /// Where a call leaves its result.
    pub result: &'static str,
}

/// Where control goes after an instruction. A target is a label or a symbol, as it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow<'t> {
    Next,
    Jump(&'t str),
    /// To the target, or else to the next instruction.
    Branch(&'t str),
    /// To the address in a register or in memory.
    Indirect,
    /// Of a callee that is not named, if it is empty.
    Call(&'t str),
    Return,
    Trap,
    /// A debugger can go on after it, but compilers use it as a trap too.
    Breakpoint,
}

/// Which operands an instruction writes, if they are registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes {
    Nothing,
    /// So many at the start.
    First(usize),
    Last,
    /// It reads that one too.
    UpdatesFirst,
    UpdatesLast,
}

impl InstructionSet {
    pub fn flow_of<'t>(&self, instruction: Instruction<'t>) -> Flow<'t> {
        (self.flow)(&instruction.mnemonic.to_ascii_lowercase(), instruction)
    }

    pub fn register_of(&self, word: &str) -> Option<String> {
        (self.register)(&word.to_ascii_lowercase()).map(str::to_owned)
    }
}

impl Flow<'_> {
    pub fn falls_through(self) -> bool {
        matches!(self, Flow::Next | Flow::Branch(_) | Flow::Call(_) | Flow::Breakpoint)
    }
}

/// Whether a word is among those of a list with spaces between them.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(super) fn starts_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|start| word.starts_with(start))
}

/// Whether a word is this prefix and a number below the count.
pub(super) fn is_numbered(word: &str, prefix: &str, count: u8) -> bool {
    let number = word.strip_prefix(prefix).and_then(|digits| digits.parse::<u8>().ok());
    number.is_some_and(|number| number < count)
}
