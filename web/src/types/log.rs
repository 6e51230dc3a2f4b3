//! Pass logs.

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
}
