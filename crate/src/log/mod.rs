//! Another compiler's pass log as a timeline.
//!
//! A log is read in pieces, and only the text of each new version of a function is kept. That text
//! is parsed when it is to be shown. Position `k` is the state after the first `k` steps.
//!
//! ```
//! use passlens::diff::{DiffOptions, Status};
//! use passlens::log::LogReader;
//!
//! let mut reader = LogReader::default();
//! for (pass, result) in [("First", 1), ("Second", 2)] {
//!     reader.push(&format!("*** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n  ret i8 {result}\n}}\n"))?;
//! }
//! let log = reader.finish()?;
//! assert_eq!(&*log.steps()[1].pass, "Second");
//! let pair = log.functions()[0].pair(1..2).unwrap();
//! assert_eq!(pair.diff(DiffOptions::default()).status, Status::Changed);
//! # Ok::<(), passlens::log::LogError>(())
//! ```

mod function;
mod history;
mod reader;
mod recorder;

use std::rc::Rc;

use crate::sorting::Order;
pub use crate::syntax::foreign::is_log;
pub use function::{Change, ChangeKind, LogFunction};
pub use history::{LogEvent, LogHistory};
pub use reader::{LogError, LogReader};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Log {
    steps: Vec<LogStep>,
    functions: Vec<LogFunction>,
    notes: Vec<LogNote>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogStep {
    pub pass: Rc<str>,
    /// Of its first banner, from 1.
    pub line: usize,
    /// It ran on machine IR, which is compared as text.
    pub is_machine: bool,
    /// The indices of the functions that it ran on; `None` for all.
    unit: Option<SmallVec<[u32; 2]>>,
}

/// Something that the log cannot tell, or that was wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogNote {
    pub line: usize,
    pub message: String,
}

impl Log {
    pub fn steps(&self) -> &[LogStep] {
        &self.steps
    }

    /// In the order in which they first appear.
    pub fn functions(&self) -> &[LogFunction] {
        &self.functions
    }

    pub fn notes(&self) -> &[LogNote] {
        &self.notes
    }

    /// The indices of the steps that ran on the function of this index, or changed it.
    pub fn steps_of(&self, function: usize) -> Vec<usize> {
        let ran = self.steps.iter().zip(0..).filter(|(step, _)| {
            step.unit.as_ref().is_none_or(|unit| unit.contains(&(function as u32)))
        });
        let changing = self
            .functions
            .get(function)
            .into_iter()
            .flat_map(|own| own.changes())
            .map(|change| change.step);
        let mut all: Vec<usize> = ran.map(|(_, index)| index).chain(changing).collect();
        all.order();
        all.dedup();
        all
    }
}
