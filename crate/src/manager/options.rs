//! How a pipeline is run.

use crate::analysis::Clock;
use crate::ir::{Function, Module};

/// What a run leaves out, and what it checks.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Passes to leave out, by name.
    pub skip: Vec<String>,
    /// Rows to leave out, by index.
    pub skip_rows: Vec<usize>,
    /// Leaves out the first pass of this name and all after it.
    pub skip_from: Option<String>,
    /// Leaves out all after the first pass of this name.
    pub skip_after: Option<String>,
    /// If any are named, passes change no other function.
    pub only_functions: Vec<String>,
    /// Leaves functions marked `optnone` alone, as LLVM does.
    pub honour_optnone: bool,
    /// Verifies what each step changed, so that a failure names the pass. Otherwise only the result
    /// is verified.
    pub verify_each: bool,
    /// After each step, computes every cached result again and compares. For tests.
    pub verify_analyses: bool,
    /// Skips all transforms after this many have run, each on one unit. For bisecting.
    pub stop_after: Option<usize>,
    /// Without one, every time is 0.
    pub clock: Option<Clock>,
}

impl RunOptions {
    /// Why passes leave this function alone.
    pub(super) fn skip_reason(&self, module: &Module, function: &Function) -> Option<&'static str> {
        let context = module.context();
        let is_named = |wanted: &String| {
            crate::names::is_called(&context.bare_name(function.header().name), wanted)
        };
        if !function.has_valid_body() {
            Some("the function has an error")
        } else if !self.only_functions.is_empty() && !self.only_functions.iter().any(is_named) {
            Some("the function is not among those chosen")
        } else if self.honour_optnone && context.has_attribute(function.attributes(), "optnone") {
            Some("the function is marked optnone")
        } else {
            None
        }
    }
}
