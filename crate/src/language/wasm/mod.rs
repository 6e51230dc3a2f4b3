//! WebAssembly, as flat or folded text. A binary is printed as text first.
//!
//! All forms of one module have the same listings. `block` and `end` only make edges, and operands
//! stand on the line of the instruction that takes them. Nothing is validated.

mod binary;
mod blocks;
mod branches;
mod control;
mod declarations;
mod function;
mod immediates;
mod instructions;
mod log;
mod module;
mod operators;
mod stack;
mod tree;
mod types;

use std::ops::Range;

pub(super) use binary::{MAGIC, print as print_binary};
use module::Module;

use super::{Language, readers, start_of};
use crate::diagnostic::{Diagnostic, Severity};
use crate::listing::{Listing, ListingOptions, Naming};
use crate::reader::{self, Listed, Parsed, Reader};

pub(super) const TITLE: &str = "WebAssembly";

pub(super) static LANGUAGE: Language = Language {
    title: TITLE,
    extension: "wat",
    is_back_end: false,
    dialect: None,
    recognises,
    code,
    read: |text| readers::read(TITLE, text),
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &log::BinaryenLog,
};

/// What the lists in a module start with.
const FIELDS: [&str; 12] = [
    "func", "type", "rec", "import", "export", "global", "memory", "table", "tag", "elem", "data",
    "start",
];

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<Module>(text)
}

fn recognises(text: &str) -> bool {
    let text = start_of(text);
    let mut tokens = tree::Lexer::new(text, 0).map(|span| &text[span.range()]);
    let is_head = |word| FIELDS.contains(&word) || matches!(word, "module" | "component");
    tokens.next() == Some("(") && tokens.next().is_some_and(is_head)
}

fn code(line: &str) -> &str {
    let end = tree::Lexer::new(line, 0).last().map_or(0, |last| last.end);
    &line[..end as usize]
}

impl Reader for Module {
    const EXPECTED: &str = "a module with a field such as '(func ...)'";

    fn outline(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Module {
        Module::new(text, diagnostics)
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.bodies.iter().map(|field| self.fields[*field].span.range()).collect()
    }

    fn function(&self, text: &str, index: usize, _: ListingOptions) -> Listed {
        function::list(self, text, &self.fields[self.bodies[index]])
    }

    fn declarations(&self, text: &str, _: ListingOptions) -> Listing {
        declarations::list(self, text)
    }

    fn naming(&self, index: usize) -> Naming {
        self.entity(&self.fields[self.bodies[index]]).map_or(Naming::Arbitrary, |it| it.naming)
    }
}
