//! Pass logs, and lists of steps.

use passlens::log::{self, Log};
use passlens::timeline::Timeline;
use passlens::workbench::{self, StepRow, Workbench};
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

/// Where a log opens.
#[derive(Debug, Serialize, Tsify)]
pub struct Opening {
    pub function: String,
    pub step: usize,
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
    /// The language that it left, if we have no verdicts for that.
    #[serde(rename = "onlyDrawn")]
    #[tsify(type = "string | undefined")]
    pub only_drawn: Option<&'static str>,
    /// Only a loop was printed.
    pub partial: bool,
    /// The change may be an earlier step's.
    pub uncertain: bool,
    /// The log does not say what it did.
    pub unprinted: bool,
    /// How many it made.
    pub remarks: usize,
    /// It changed nothing and said nothing, so a list leaves it out at first.
    pub folded: bool,
}

/// What one step did to the lines of one function that hold a text.
#[derive(Debug, Serialize, Tsify)]
pub struct Sighting {
    pub step: usize,
    pub pass: String,
    /// The name of its entry, and that name as people read it.
    pub function: String,
    pub title: String,
    /// The first of the lines that came and of those that went, and how many there are.
    pub came: Option<(String, usize)>,
    pub went: Option<(String, usize)>,
    pub uncertain: bool,
}

/// How one function fares in two runs.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Parting {
    /// The name of its entry in either run.
    pub names: (Option<String>, Option<String>),
    pub title: String,
    pub is_function: bool,
    pub differs: bool,
    /// The first pass after which it is not the same, and the position of either run after that.
    pub pass: Option<(String, (usize, usize))>,
    /// "parts at LICMPass (steps 170 and 168)"
    pub outcome: String,
    /// Those to show first.
    pub positions: (usize, usize),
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
            ..LogSummary::default()
        }
    }
}

impl LogRow {
    pub(crate) fn new(row: &StepRow, folded: bool) -> LogRow {
        let change = row.changes.first().map(|changed| changed.change);
        LogRow {
            step: row.index,
            pass: row.step.pass.into(),
            line: row.step.line.unwrap_or_default(),
            changed: change.is_some(),
            machine: row.step.is_machine,
            only_drawn: row.step.only_drawn,
            partial: change.is_some_and(|change| change.is_partial),
            uncertain: change.is_some_and(|change| change.is_uncertain),
            unprinted: row.step.is_unprinted,
            remarks: row.remark_count,
            folded,
        }
    }
}

impl Sighting {
    pub(crate) fn new(workbench: &Workbench, found: workbench::Sighting) -> Sighting {
        let summary = |lines: Vec<String>| Some((lines.first()?.clone(), lines.len()));
        Sighting {
            step: found.step,
            pass: workbench.timeline().step(found.step).pass.into(),
            function: workbench.name(found.subject).into(),
            title: workbench.title(found.subject),
            came: summary(found.came),
            went: summary(found.went),
            uncertain: found.is_uncertain,
        }
    }
}

impl Parting {
    pub(crate) fn new(runs: [&Workbench; 2], parting: workbench::Parting) -> Parting {
        let name = |side: usize| Some(runs[side].name(parting.subjects[side]?).into());
        let divergence = parting.divergence.clone();
        Parting {
            names: (name(0), name(1)),
            is_function: parting.is_function(),
            differs: parting.differs(),
            pass: divergence.and_then(|it| Some((it.pass?, it.positions.into()))),
            outcome: parting.outcome(),
            positions: parting.positions(runs).into(),
            title: parting.title,
        }
    }
}
