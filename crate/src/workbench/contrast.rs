//! Compares a function with something other than an earlier version of itself.

use super::{Error, Input, Origin, Result, Workbench};
use crate::timeline::Subject;

/// What a diff is across.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Positions {
    /// Of the version before.
    pub from: usize,
    /// Of the version after.
    pub to: usize,
    /// What stands in the place of the version after.
    pub against: Option<Against>,
}

/// Another function, of this run or of a second one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Against {
    /// As its workbench names it.
    pub function: String,
    /// If not, both functions are taken after the steps, or from one text each.
    pub is_of_second_run: bool,
    /// The second run came first, and so is the version before.
    pub is_earlier: bool,
}

impl Workbench {
    /// A workbench of one step, from one function to another. Where whole modules are known, the two
    /// can be run and checked.
    pub fn of_two_functions(&self, subjects: [Subject; 2], position: usize) -> Result<Workbench> {
        let names = subjects.map(|subject| self.source.catalog.symbol(subject));
        let absent = |error| match error {
            Error::NoSuchFunction(name) => Error::Absent(name),
            error => error,
        };
        match &self.source.origin {
            Origin::Texts(_, inputs) => {
                Workbench::of_functions(inputs.clone(), names).map_err(absent)
            }
            Origin::Run(_) => {
                let text = self.text(Subject::Module, position)?;
                Workbench::of_functions([&text; 2].map(|text| Input::read(text)), names)
                    .map_err(absent)
            }
            Origin::Other => Workbench::between([self; 2], [position; 2], Some(subjects)),
        }
    }
}
