//! The steps of a run and their remarks, in words.

use passlens::analysis::{AnalysisUse, Level, Unit};
use passlens::ir::{self, GlobalId};
use passlens::timeline::Step;

use crate::run::Run;
use crate::types::{Range, Remark, Trace, TraceStep, anchor_text};

const MOST_REMARKS: usize = 30;
const MOST_MEMBERS: usize = 6;

impl Run {
    /// A page of the steps in `range`. With a function, only those whose unit holds it.
    pub fn trace(&self, only: Option<GlobalId>, range: Range, start: usize, count: usize) -> Trace {
        let rows = self.rows(range);
        let (mut trace, mut component) = (Trace::default(), None);
        for (step, number) in self.timeline.steps().iter().zip(&self.numbers) {
            if step.unit.level() == Level::Scc {
                component = Some(&step.unit);
            }
            if !rows.contains(&step.row) || only.is_some_and(|id| !holds(&step.unit, id)) {
                continue;
            }
            if trace.total >= start && trace.steps.len() < count {
                trace.steps.push(self.describe(step, *number, component, only));
            }
            trace.total += 1;
        }
        trace
    }

    /// What one row said about one function.
    pub fn remarks(&self, id: GlobalId, row: usize) -> Vec<Remark> {
        let edits = self.timeline.edits_of(id, row..row + 1);
        edits.flat_map(|(_, edit)| &edit.journal.remarks).map(remark).collect()
    }

    /// `component` is the SCC that a pass ran on last.
    fn describe(
        &self,
        step: &Step,
        number: Option<usize>,
        component: Option<&Unit>,
        only: Option<GlobalId>,
    ) -> TraceStep {
        let edits = || step.edits.iter().filter(|edit| only.is_none_or(|id| id == edit.global));
        let changed = || edits().filter(|edit| !edit.changes.is_empty()).map(|edit| edit.global);
        let remarks = || step.notes.iter().chain(edits().flat_map(|edit| &edit.journal.remarks));
        let analyses = |kind| {
            let mut names = Vec::<String>::new();
            for event in step.analyses.iter().filter(|event| event.kind == kind) {
                if !names.iter().any(|name| name == event.analysis) {
                    names.push(event.analysis.into());
                }
            }
            names
        };
        let own = if let Unit::Function(id) = step.unit { Some(id) } else { None };
        let unit_name = |level: &Level| match component {
            _ if *level == step.unit.level() => self.unit_name(&step.unit),
            Some(unit) if *level == Level::Scc && own.is_some_and(|id| holds(unit, id)) => {
                self.unit_name(unit)
            }
            _ => <&str>::from(level).into(),
        };
        TraceStep {
            number,
            pass: step.pass.to_string(),
            row: step.row,
            path: step.nesting.iter().map(unit_name).collect(),
            function: (own.into_iter().chain(changed()).map(|id| self.name(id)))
                .find(|name| self.id(name).is_some()),
            triggered_by: step.triggered_by.as_deref().map(Into::into),
            skipped: step.skipped.clone(),
            changed: changed().count(),
            milliseconds: step.total_milliseconds(),
            computed: analyses(AnalysisUse::Computed),
            reused: analyses(AnalysisUse::Reused),
            dropped: analyses(AnalysisUse::Dropped),
            remarks: remarks().take(MOST_REMARKS).map(remark).collect(),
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
}

fn holds(unit: &Unit, id: GlobalId) -> bool {
    match unit {
        Unit::Module => true,
        Unit::Scc(members) => members.contains(&id),
        Unit::Function(own) => *own == id,
    }
}

fn remark(remark: &ir::Remark) -> Remark {
    Remark {
        kind: <&str>::from(remark.kind).into(),
        message: remark.message.clone(),
        anchor: remark.subject.map(|subject| anchor_text(subject.into())),
    }
}
