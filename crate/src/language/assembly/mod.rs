//! Assembly for x86-64, AArch64 and RISC-V, as compilers and Compiler Explorer print it.
//!
//! The text lists no edges. They come from the branches, the jump tables and the exception tables,
//! and from what can be told about the calls that never return.

mod aarch64;
mod calls;
mod data;
mod detection;
mod flow;
mod function;
mod guesses;
mod instruction_set;
mod jump_tables;
mod log;
mod operands;
mod outline;
mod program;
mod riscv;
mod statement;
mod symbols;
mod unwinding;
mod x86;

use std::ops::Range;

pub(super) use log::trailer;
use program::Program;

use super::{Language, readers};
use crate::diagnostic::{Diagnostic, Severity};
use crate::listing::{Listing, ListingOptions, Naming};
use crate::reader::{self, Listed, Parsed, Reader};

pub(super) const TITLE: &str = "assembly";

pub(super) static LANGUAGE: Language = Language {
    title: TITLE,
    extension: "s",
    is_back_end: true,
    dialect: None,
    recognises: detection::is_assembly,
    code: statement::code,
    read: |text| readers::read(TITLE, text),
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &log::AssemblyLog,
};

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<Program>(text)
}

impl Reader for Program {
    const EXPECTED: &str = "a label and its instructions";

    fn outline(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Program {
        outline::program(text, diagnostics)
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.functions.iter().map(|function| function.span.range()).collect()
    }

    fn function(&self, text: &str, index: usize, _: ListingOptions) -> Listed {
        function::list(self, text, &self.functions[index])
    }

    fn declarations(&self, text: &str, _: ListingOptions) -> Listing {
        data::list(self, text)
    }

    fn naming(&self, index: usize) -> Naming {
        program::naming(&self.functions[index].name)
    }
}
