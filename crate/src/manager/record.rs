//! One run of one pass on one unit.

use std::rc::Rc;

use crate::analysis::{AnalysisEvent, Level, Unit};
use crate::ir::{Edit, Remark};

/// What one pass did on one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The name of the pass.
    pub pass: Rc<str>,
    /// The row of the pipeline that it ran for.
    pub row: usize,
    /// What [`super::RunOptions::stop_after`] counts, from 1. An analysis has none, and neither has a
    /// step that is skipped, that cannot be skipped, or that another pass required.
    pub number: Option<usize>,
    /// What it ran on.
    pub unit: Unit,
    /// The managers around it, outermost first.
    pub nesting: Rc<[Level]>,
    /// The pass that required it.
    pub triggered_by: Option<Rc<str>>,
    /// Why it did not run.
    pub skipped: Option<String>,
    /// What it changed, or remarked on, by global.
    pub edits: Vec<Edit>,
    /// Remarks on no global in particular.
    pub notes: Vec<Remark>,
    /// The results that it computed, reused or dropped.
    pub analyses: Vec<AnalysisEvent>,
    /// Without the time of the analyses and of the passes that it triggered.
    pub milliseconds: f64,
}

impl Step {
    /// Whether it changed the module.
    pub fn changed_anything(&self) -> bool {
        self.edits.iter().any(|edit| !edit.changes.is_empty())
    }

    /// With the time of its analyses.
    pub fn total_milliseconds(&self) -> f64 {
        self.milliseconds + self.analyses.iter().map(|event| event.milliseconds).sum::<f64>()
    }
}
