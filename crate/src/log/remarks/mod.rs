//! The optimisation remarks of a log, and the step and function that each is about.
//!
//! A remark is put on a step only where the log leaves no other choice. The rest are strays.

mod merging;
mod ordering;
mod placing;
mod yaml;

use indexmap::IndexSet;
pub(super) use placing::Coverage;
use rustc_hash::FxBuildHasher;
pub use yaml::RemarkFile;
pub(super) use yaml::starts_remark;

use crate::language::log::{PrintedRemark, RemarkKind};
use crate::timeline::{FunctionId, Remark, RemarkSource, StrayRemark};

/// A log may have millions, with few different texts among them.
#[derive(Default)]
pub(super) struct Remarks {
    /// Once the log is read, in the order of their steps, with the strays last.
    records: Vec<Record>,
    strings: IndexSet<Box<str>, FxBuildHasher>,
}

/// Its texts are indices of strings, and those that it lacks are empty.
#[derive(Clone, Copy)]
struct Record {
    kind: RemarkKind,
    message: u32,
    pass: u32,
    file: u32,
    line: u32,
    column: u32,
    function: Option<u32>,
    place: Place,
}

/// What is known of the step that made a remark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::log) enum Place {
    Unknown,
    /// It was printed just before this step's result.
    Before(u32),
    /// It was printed just after this step was announced, and no result of that follows.
    After(u32),
    /// It is of this step or an earlier one.
    Late(u32),
    /// It may be of a step from the first to the second.
    Perhaps([u32; 2]),
    Certain(u32),
}

impl Remarks {
    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub fn add(&mut self, printed: &PrintedRemark) {
        // rustc indents the further lines of a message.
        let lines: Vec<&str> = printed.message.trim().lines().map(str::trim).collect();
        let record = Record {
            kind: printed.kind,
            message: self.intern(&lines.join("\n")),
            pass: self.intern(printed.pass),
            file: self.intern(printed.file),
            line: printed.line,
            column: printed.column,
            function: None,
            place: if printed.is_late { Place::Late(0) } else { Place::Unknown },
        };
        self.records.push(record);
    }

    /// Gives a place to all from the `first` on, which were printed before the step `next` ended.
    pub fn put(&mut self, first: usize, place: Place, next: u32) {
        for record in &mut self.records[first..] {
            record.place =
                if let Place::Late(_) = record.place { Place::Late(next) } else { place };
        }
    }

    pub fn of_step(&self, step: usize) -> impl Iterator<Item = Remark> {
        let start = self.records.partition_point(|record| record.step() < step);
        let records = self.records[start..].iter().take_while(move |record| record.step() == step);
        records.map(|record| self.remark(record))
    }

    pub fn strays(&self) -> Vec<StrayRemark> {
        let start = self.records.partition_point(|record| record.step() < usize::MAX);
        let strays = self.records[start..].iter().map(|record| StrayRemark {
            remark: self.remark(record),
            steps: match record.place {
                Place::Perhaps([first, last]) => Some(first as usize..=last as usize),
                _ => None,
            },
        });
        strays.collect()
    }

    fn remark(&self, record: &Record) -> Remark {
        let text = |index| self.text(index).to_owned();
        let Record { line, column, .. } = *record;
        Remark {
            kind: record.kind.into(),
            message: text(record.message),
            anchor: None,
            function: record.function.map(|index| FunctionId(index as usize)),
            pass: Some(text(record.pass)).filter(|pass| !pass.is_empty()),
            source: (line > 0).then(|| RemarkSource { file: text(record.file), line, column }),
        }
    }

    fn text(&self, index: u32) -> &str {
        &self.strings[index as usize]
    }

    fn intern(&mut self, text: &str) -> u32 {
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(text.into()).0) as u32
    }
}

impl Record {
    /// A stray comes after every step.
    fn step(&self) -> usize {
        if let Place::Certain(step) = self.place { step as usize } else { usize::MAX }
    }
}
