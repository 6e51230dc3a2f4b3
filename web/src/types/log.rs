//! Pass logs.

use passlens::log::{self, Log};
use passlens::timeline::Timeline;
use passlens::workbench::StepRow;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Default, Serialize, Tsify)]
pub struct LogSummary {
    pub steps: usize,
    pub functions: usize,
    /// Each with its line.
    pub notes: Vec<(usize, String)>,
    /// Why there is no log.
    pub problem: Option<String>,
}

/// A step, as it concerns one function.
#[derive(Debug, Serialize, Tsify)]
pub struct LogRow {
    /// The index among all steps.
    pub step: usize,
    pub pass: String,
    pub line: usize,
    pub changed: bool,
    pub machine: bool,
    /// Only a loop was printed.
    pub partial: bool,
    /// The change may be an earlier step's.
    pub uncertain: bool,
    /// The log does not say what it did.
    pub unprinted: bool,
}

/// A part of a log, as a log of its own.
#[derive(Debug, Serialize, Tsify)]
pub struct Excerpt {
    pub text: String,
    /// For each of its steps, the index of that step in the whole log.
    pub steps: Vec<usize>,
}

impl From<log::Excerpt> for Excerpt {
    fn from(log::Excerpt { text, steps, .. }: log::Excerpt) -> Excerpt {
        Excerpt { text, steps }
    }
}

impl From<&Log> for LogSummary {
    fn from(log: &Log) -> LogSummary {
        LogSummary {
            steps: log.step_count(),
            functions: log.functions().len(),
            notes: log.notes().iter().map(|note| (note.line, note.message.clone())).collect(),
            problem: None,
        }
    }
}

impl From<&StepRow<'_>> for LogRow {
    fn from(row: &StepRow) -> LogRow {
        let change = row.changes.first().map(|changed| changed.change);
        LogRow {
            step: row.index,
            pass: row.step.pass.into(),
            line: row.step.line.unwrap_or_default(),
            changed: change.is_some(),
            machine: row.step.is_machine,
            partial: change.is_some_and(|change| change.is_partial),
            uncertain: change.is_some_and(|change| change.is_uncertain),
            unprinted: row.step.is_unprinted,
        }
    }
}
