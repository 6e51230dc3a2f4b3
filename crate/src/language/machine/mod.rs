//! LLVM's machine IR for any target, as `llc` dumps it and as `.mir` files hold it.
//!
//! No target's instructions are known. A line is its registers, its blocks and its words, and the
//! edges are those that the successor lists give.

mod function;
mod log;
mod operands;
mod sections;

use std::ops::Range;

pub(crate) use log::MachineLog;
use sections::Section;
pub(super) use sections::is_machine_ir;

use crate::diagnostic::Diagnostic;
use crate::listing::ListingOptions;
use crate::reader::{self, Listed, Parsed, Reader};

/// The LLVM IR at the head of a `.mir` file is what the code came from, and no part of it.
struct MachineReader(Vec<Section>);

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<MachineReader>(text)
}

/// The comments of a `.mir` file are those of YAML.
pub(super) fn code(line: &str) -> &str {
    if line == "#" || line.starts_with("# ") { "" } else { super::llvm::code(line) }
}

impl Reader for MachineReader {
    const EXPECTED: &str = "a machine function with a block such as 'bb.0:'";

    fn outline(text: &str, _: &mut Vec<Diagnostic>) -> MachineReader {
        MachineReader(sections::find(text))
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.0.iter().map(|section| section.whole.clone()).collect()
    }

    fn function(&self, text: &str, index: usize, options: ListingOptions) -> Listed {
        function::list(text, &self.0[index], options)
    }
}
