//! Pipelines, their runs and what the runs record.

use passlens::analysis::Clock;
use passlens::{manager, timeline, workbench};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Level, Note, Span, Status, anchor_text};
use crate::text::units;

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
#[serde(rename_all = "camelCase")]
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
    pub edited: usize,
    pub milliseconds: f64,
}

/// Two positions in a pipeline. Position k is after the first k rows.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, Tsify)]
pub struct Range {
    pub from: usize,
    pub to: usize,
    /// What stands in the place of the version after.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub against: Option<Against>,
}

/// Another function, of this run or of the second.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, Tsify)]
pub struct Against {
    pub function: String,
    pub second: bool,
    /// The second run came first, and so is the version before.
    pub earlier: bool,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FunctionEntry {
    /// False for the entry of what stands outside the functions.
    pub is_function: bool,
    pub name: String,
    /// The name as people read it.
    pub title: String,
    /// Demangled and not shortened, if it is mangled.
    pub demangled: Option<String>,
    pub status: Status,
    /// "12 blocks" or, in a log, "7 changes".
    pub size: String,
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
    pub edited: usize,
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
    /// "applied", "declined" or "note" or, from LLVM, "passed", "missed", "analysis" or "remark".
    pub kind: String,
    pub message: String,
    pub anchor: Option<String>,
    /// The name that it is signed with.
    pub pass: Option<String>,
    /// The file and the line that it is about.
    pub source: Option<(String, u32)>,
    /// The index of its step, where that is known and several were asked about.
    pub step: Option<usize>,
}

impl RunOptions {
    pub(crate) fn with_clock(self, clock: Clock) -> manager::RunOptions {
        let mut options = manager::RunOptions::default();
        options.skip_rows = self.skip;
        options.skip_from = self.skip_from;
        options.skip_after = self.skip_after;
        options.stop_after = self.stop_after;
        options.only_functions = self.functions;
        options.verify_each = self.verify_each;
        options.honour_optnone = self.honour_optnone;
        options.clock = Some(clock);
        options
    }
}

impl From<Range> for std::ops::Range<usize> {
    fn from(Range { from, to, .. }: Range) -> Self {
        from.min(to)..to
    }
}

impl From<std::ops::Range<usize>> for Range {
    fn from(steps: std::ops::Range<usize>) -> Range {
        Range { from: steps.start, to: steps.end, against: None }
    }
}

impl From<Range> for workbench::Positions {
    fn from(Range { from, to, against }: Range) -> Self {
        let against = against.map(|Against { function, second, earlier }| workbench::Against {
            function,
            is_of_second_run: second,
            is_earlier: earlier,
        });
        workbench::Positions { from, to, against }
    }
}

impl From<workbench::RunOutcome> for Outcome {
    fn from(outcome: workbench::RunOutcome) -> Outcome {
        let rows = outcome.rows.iter().map(|row| RowOutcome {
            ran: row.ran,
            failed: row.failed,
            edited: row.edited,
            milliseconds: row.milliseconds,
        });
        Outcome {
            rows: rows.collect(),
            changed: outcome.changed,
            steps: outcome.steps,
            milliseconds: outcome.rows.iter().map(|row| row.milliseconds).sum(),
            problem: outcome.problem,
            remark: outcome.remark,
        }
    }
}

impl From<workbench::Entry> for FunctionEntry {
    fn from(entry: workbench::Entry) -> FunctionEntry {
        let workbench::Entry { subject, name, title, demangled, status, size, .. } = entry;
        let is_function = matches!(subject, timeline::Subject::Function(_));
        FunctionEntry { is_function, name, title, demangled, status: status.into(), size }
    }
}

impl From<workbench::TextDiff> for TextDiff {
    fn from(workbench::TextDiff { text, marks }: workbench::TextDiff) -> TextDiff {
        let (mut byte, mut unit) = (0, 0);
        let mut advance = |to: usize| {
            unit += units(&text[byte..to.max(byte)]);
            byte = to.max(byte);
            unit
        };
        let marks =
            marks.iter().map(|mark| Span { from: advance(mark.start), to: advance(mark.end) });
        TextDiff { marks: marks.collect(), text }
    }
}

impl From<workbench::Trace> for Trace {
    fn from(trace: workbench::Trace) -> Trace {
        Trace { steps: trace.steps.into_iter().map(Into::into).collect(), total: trace.total }
    }
}

impl From<workbench::TraceStep> for TraceStep {
    fn from(step: workbench::TraceStep) -> TraceStep {
        let [computed, reused, dropped] =
            step.analyses.map(|names| names.into_iter().map(Into::into).collect());
        TraceStep {
            number: step.number,
            pass: step.pass,
            row: step.row,
            path: step.path,
            function: step.function,
            triggered_by: step.triggered_by,
            skipped: step.skipped,
            edited: step.edited,
            milliseconds: step.milliseconds,
            computed,
            reused,
            dropped,
            remarks: step.remarks.into_iter().map(Into::into).collect(),
            remark_count: step.remark_count,
        }
    }
}

impl From<timeline::Remark> for Remark {
    fn from(remark: timeline::Remark) -> Remark {
        Remark::from((None, remark))
    }
}

impl From<(Option<usize>, timeline::Remark)> for Remark {
    fn from((step, remark): (Option<usize>, timeline::Remark)) -> Remark {
        let timeline::Remark { kind, message, anchor, pass, source, .. } = remark;
        let source = source.map(|source| (source.file, source.line));
        Remark { kind: kind.into(), message, anchor: anchor.map(anchor_text), pass, source, step }
    }
}
