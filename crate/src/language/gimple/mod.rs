//! GCC's GIMPLE, as `-fdump-tree-PASS` prints it, and the trees of `-fdump-tree-original`.
//!
//! A dump is made to be read by people, and has no grammar. A line is its variables, its blocks and
//! its words. Only with `-blocks` does a dump list all edges; without, they follow from the text.

mod body;
mod edges;
mod function;
mod lines;
mod location;
mod log;
mod sections;
mod sequence;
mod spelling;
mod statement;
mod variables;

use std::ops::Range;

use sections::Section;

use super::{Language, readers, start_of};
use crate::diagnostic::{Diagnostic, Severity};
use crate::listing::ListingOptions;
use crate::reader::{self, Listed, Parsed, Reader};

pub(super) const TITLE: &str = "GIMPLE";

const UNTOLD_EDGES: &str = "this dump does not tell which calls never return or where exceptions go, \
    so an edge may be wrong or missing; with -blocks, as in -fdump-tree-all-blocks, GCC lists them all";

pub(super) static LANGUAGE: Language = Language {
    title: TITLE,
    extension: "gimple",
    is_back_end: false,
    dialect: None,
    recognises: is_gimple,
    code: |line| if line.trim_start().starts_with(";;") { "" } else { line },
    read: |text| readers::read(TITLE, text),
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &log::GimpleLog,
};

struct GimpleReader(Vec<Section>);

pub(super) fn read(text: &str) -> Parsed {
    reader::read::<GimpleReader>(text)
}

/// The dump of the gimplifier has no headings, and only its temporaries tell it from C.
fn is_gimple(text: &str) -> bool {
    let (start, mut has_body) = (start_of(text), false);
    reader::lines(start, 0..start.len()).any(|(line, _)| {
        let line = location::split(line).1;
        has_body |= line == "{";
        line.starts_with(sections::HEADING) && line.contains(", funcdef_no=")
            || line == sections::TREE_MARK
            || sections::block_number(line).is_some()
            || has_body && names_temporary(line)
    })
}

fn names_temporary(line: &str) -> bool {
    let last = line.rsplit([' ', '<']).next().unwrap_or(line).trim_end_matches([';', ':', '>']);
    last.strip_prefix("D.").is_some_and(super::dumped::is_number) && line.ends_with([';', ':'])
        || line.starts_with("_1 = ") && line.ends_with(';')
}

impl Reader for GimpleReader {
    const EXPECTED: &str =
        "a function's signature and its body in braces, as -fdump-tree-PASS prints";

    fn outline(text: &str, _: &mut Vec<Diagnostic>) -> GimpleReader {
        GimpleReader(sections::find(text))
    }

    fn places(&self) -> Vec<Range<usize>> {
        let start = |section: &Section| section.heading.as_ref().unwrap_or(&section.code).start;
        self.0.iter().map(|section| start(section)..section.code.end).collect()
    }

    fn function(&self, text: &str, index: usize, options: ListingOptions) -> Listed {
        function::list(text, &self.0[index], options)
    }
}
