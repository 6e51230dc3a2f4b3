//! Each pass on each unit of a run, in words.

use std::ops::Range;

use super::{Origin, Workbench};
use crate::analysis::{AnalysisUse, Level, Unit};
use crate::ir::GlobalId;
use crate::manager::{Recording, Step};
use crate::timeline::{Remark, Subject};

const MOST_REMARKS: usize = 30;
const MOST_MEMBERS: usize = 6;

/// A page of the steps of a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trace {
    /// Those on the page.
    pub steps: Vec<TraceStep>,
    /// How many there are on all pages.
    pub total: usize,
}

/// One pass on one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceStep {
    /// What `stop_after` counts; a step that another one asked for has none.
    pub number: Option<usize>,
    /// Its name.
    pub pass: String,
    /// The row of the pipeline that it ran for.
    pub row: usize,
    /// The units of the managers around it, outermost first.
    pub path: Vec<String>,
    /// A function that shows what the step did.
    pub function: Option<String>,
    /// The pass that required it.
    pub triggered_by: Option<String>,
    /// Why it did not run.
    pub skipped: Option<String>,
    /// The number of globals that it edited.
    pub edited: usize,
    /// With the time of its analyses.
    pub milliseconds: f64,
    /// The analyses that it computed, reused and dropped.
    pub analyses: [Vec<&'static str>; 3],
    /// The first few.
    pub remarks: Vec<Remark>,
    /// How many there are.
    pub remark_count: usize,
}

/// Puts the steps of a recording into words.
struct Describer<'r> {
    recording: &'r Recording,
}

impl Workbench {
    /// A page of the steps that these rows took. With a function, only those whose unit holds it.
    /// `None` unless the timeline is a run of our passes.
    pub fn trace(&self, subject: Subject, rows: Range<usize>, page: Range<usize>) -> Option<Trace> {
        let Origin::Run(recording) = &self.source.origin else { return None };
        let only = match subject {
            Subject::Function(function) => self.timeline().global(function, 0),
            Subject::Module | Subject::CallGraph => None,
        };
        let (mut trace, mut component) = (Trace::default(), None);
        for step in recording.steps() {
            if step.unit.level() == Level::Scc {
                component = Some(&step.unit);
            }
            if !rows.contains(&step.row) || only.is_some_and(|id| !holds(&step.unit, id)) {
                continue;
            }
            if page.contains(&trace.total) {
                trace.steps.push(Describer { recording }.describe(step, component, only));
            }
            trace.total += 1;
        }
        Some(trace)
    }
}

impl Describer<'_> {
    /// `component` is the SCC that a pass ran on last.
    fn describe(&self, step: &Step, component: Option<&Unit>, only: Option<GlobalId>) -> TraceStep {
        let edits = || step.edits.iter().filter(|edit| only.is_none_or(|id| id == edit.global));
        let edited = || edits().filter(|edit| !edit.changes.is_empty()).map(|edit| edit.global);
        let remarks = || step.notes.iter().chain(edits().flat_map(|edit| &edit.journal.remarks));
        let analyses = |kind| {
            let mut names = Vec::new();
            for event in step.analyses.iter().filter(|event| event.kind == kind) {
                if !names.contains(&event.analysis) {
                    names.push(event.analysis);
                }
            }
            names
        };
        let function = if let Unit::Function(id) = step.unit { Some(id) } else { None };
        let unit_name = |level: &Level| match component {
            _ if *level == step.unit.level() => self.unit_name(&step.unit),
            Some(unit) if *level == Level::Scc && function.is_some_and(|id| holds(unit, id)) => {
                self.unit_name(unit)
            }
            _ => <&str>::from(level).into(),
        };
        let has_body = |id: &GlobalId| {
            self.recording.start().function(*id).is_some_and(|found| found.has_body())
        };
        TraceStep {
            number: step.number,
            pass: step.pass.to_string(),
            row: step.row,
            path: step.nesting.iter().map(unit_name).collect(),
            function: function.into_iter().chain(edited()).find(has_body).map(|id| self.name(id)),
            triggered_by: step.triggered_by.as_deref().map(Into::into),
            skipped: step.skipped.clone(),
            edited: edited().count(),
            milliseconds: step.total_milliseconds(),
            analyses: [AnalysisUse::Computed, AnalysisUse::Reused, AnalysisUse::Dropped]
                .map(analyses),
            remarks: remarks().take(MOST_REMARKS).map(Remark::from).collect(),
            remark_count: remarks().count(),
        }
    }

    fn unit_name(&self, unit: &Unit) -> String {
        match unit {
            Unit::Module => "module".into(),
            Unit::Function(id) => format!("function @{}", self.name(*id)),
            Unit::Scc(members) => {
                let names =
                    members.iter().take(MOST_MEMBERS).map(|id| format!("@{}", self.name(*id)));
                let rest = members.len().saturating_sub(MOST_MEMBERS);
                let more = (rest > 0).then(|| format!("{rest} more"));
                format!("scc {}", names.chain(more).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn name(&self, id: GlobalId) -> String {
        let module = self.recording.start();
        module.context().bare_name(module.global_name(id)).into_owned()
    }
}

fn holds(unit: &Unit, id: GlobalId) -> bool {
    match unit {
        Unit::Module => true,
        Unit::Scc(members) => members.contains(&id),
        Unit::Function(function) => *function == id,
    }
}
