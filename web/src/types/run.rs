//! Pipelines, their runs and what the runs record.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Level, Note, Span, Status};

#[derive(Debug, Serialize, Tsify)]
pub struct ParsedPipeline {
    pub rows: Vec<ParsedRow>,
    pub error: Option<Note>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ParsedRow {
    pub name: String,
    /// The name with its options.
    pub text: String,
    pub level: Level,
    /// The managers that the text puts around it, outermost first.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Group {
    /// Tells one manager from the others at its depth.
    pub id: usize,
    pub name: String,
    pub level: Level,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunOptions {
    /// Indices of rows.
    pub skip: Vec<usize>,
    #[serde(default)]
    pub skip_from: Option<String>,
    #[serde(default)]
    pub skip_after: Option<String>,
    #[serde(default)]
    pub stop_after: Option<usize>,
    /// Empty means all.
    pub functions: Vec<String>,
    pub verify_each: bool,
    pub honour_optnone: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Progress {
    /// From 0 to 1.
    pub fraction: f64,
    /// Present once the run is over.
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Outcome {
    pub rows: Vec<RowOutcome>,
    /// The number of functions.
    pub changed: usize,
    /// The number of steps that `stopAfter` counts.
    pub steps: usize,
    pub milliseconds: f64,
    /// Why the run stopped early or could not start.
    pub problem: Option<String>,
    /// Something that the user may not expect.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct RowOutcome {
    pub ran: bool,
    pub failed: bool,
    /// The number of functions.
    pub changed: usize,
    pub milliseconds: f64,
}

/// Two positions in a pipeline. Position k is after the first k rows.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
pub struct Range {
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FunctionEntry {
    pub name: String,
    /// The name, demangled if it is Rust's.
    pub title: String,
    pub status: Status,
    /// "12 blocks" or, in a log, "7 changes".
    pub size: String,
}

impl FunctionEntry {
    pub(crate) fn new(name: String, status: Status, size: String) -> FunctionEntry {
        FunctionEntry {
            title: passlens::demangle(&name).unwrap_or_else(|| name.clone()),
            name,
            status,
            size,
        }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct TextDiff {
    pub text: String,
    /// The tokens that changed, in order.
    pub marks: Vec<Span>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Trace {
    pub steps: Vec<TraceStep>,
    pub total: usize,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TraceStep {
    /// What `stopAfter` counts; a step that another one asked for has none.
    pub number: Option<usize>,
    pub pass: String,
    pub row: usize,
    /// The units of the managers around it, outermost first.
    pub path: Vec<String>,
    /// A function that shows what the step did.
    pub function: Option<String>,
    pub triggered_by: Option<String>,
    /// Why it did not run.
    pub skipped: Option<String>,
    /// The number of functions.
    pub changed: usize,
    pub milliseconds: f64,
    pub computed: Vec<String>,
    pub reused: Vec<String>,
    pub dropped: Vec<String>,
    /// The first few of `remarkCount`.
    pub remarks: Vec<Remark>,
    pub remark_count: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Remark {
    /// "applied", "declined" or "note".
    pub kind: String,
    pub message: String,
    pub anchor: Option<String>,
}
