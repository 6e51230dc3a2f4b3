//! rustc's MIR, as `--emit=mir` and `-Zdump-mir` print it.
//!
//! The format is not stable, so no list of statements is known. A line is its locals, its blocks and
//! its words, and the edges are those that follow the arrow of a terminator.

mod comments;
mod function;
mod items;
mod locals;
mod log;
mod spelling;
mod statement;

use std::ops::Range;

use items::Item;

use super::{Language, readers, start_of};
use crate::diagnostic::{Diagnostic, Severity};
use crate::listing::{ListingOptions, Naming};
use crate::reader::{self, Listed, Parsed, Reader};

pub(super) const TITLE: &str = "Rust MIR";

pub(super) static LANGUAGE: Language = Language {
    title: TITLE,
    extension: "mir",
    is_back_end: false,
    dialect: None,
    recognises: is_mir,
    code: comments::code,
    read: |text| readers::read(TITLE, text),
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &log::MirLog,
};

struct MirReader {
    items: Vec<Item>,
    closures: spelling::Closures,
}

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<MirReader>(text)
}

fn is_mir(text: &str) -> bool {
    const STARTS: [&str; 4] = [
        "// WARNING: This output format is intended for human consumers only",
        "// MIR for `",
        "let mut _0: ",
        "bb0: {",
    ];
    let start = start_of(text);
    let mut lines = reader::lines(start, 0..start.len());
    lines.any(|(line, _)| STARTS.iter().any(|sign| line.starts_with(sign)))
}

impl Reader for MirReader {
    const EXPECTED: &str = "a function with a block such as 'bb0: {'";

    fn outline(text: &str, diagnostics: &mut Vec<Diagnostic>) -> MirReader {
        let (items, stray) = items::find(text);
        if let Some(span) = stray {
            let message = "this block is in no function, and is left out; give the text from the \
                           line that starts with 'fn' on";
            diagnostics.push(Diagnostic::warning(span, message));
        }
        MirReader { closures: spelling::closures(text, &items), items }
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.items.iter().map(Item::whole).collect()
    }

    fn function(&self, text: &str, index: usize, options: ListingOptions) -> Listed {
        function::list(text, &self.items[index], &self.closures, options)
    }

    /// An impl is named by its place, which moves when the source is edited.
    fn naming(&self, index: usize) -> Naming {
        if self.items[index].name.contains("<impl at ") { Naming::Given } else { Naming::Fixed }
    }
}
