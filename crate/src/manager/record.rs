//! One run of one pass on one unit.

use std::rc::Rc;

use crate::analysis::{AnalysisEvent, Level, Unit};
use crate::ir::{Edit, Remark};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub pass: Rc<str>,
    /// The row of the pipeline that it ran for.
    pub row: usize,
    pub unit: Unit,
    /// The managers around it, outermost first.
    pub nesting: Rc<[Level]>,
    /// The pass that required it.
    pub triggered_by: Option<Rc<str>>,
    /// Why it did not run.
    pub skipped: Option<String>,
    pub edits: Vec<Edit>,
    /// Remarks on no global in particular.
    pub notes: Vec<Remark>,
    pub analyses: Vec<AnalysisEvent>,
    /// Without the time of the analyses and of the passes that it triggered.
    pub milliseconds: f64,
}

impl Step {
    pub fn changed_anything(&self) -> bool {
        self.edits.iter().any(|edit| !edit.changes.is_empty())
    }

    /// With the time of its analyses.
    pub fn total_milliseconds(&self) -> f64 {
        self.milliseconds + self.analyses.iter().map(|event| event.milliseconds).sum::<f64>()
    }
}
