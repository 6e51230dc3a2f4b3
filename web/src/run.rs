//! A finished run, and what can be asked of it without a picture.

use std::collections::BTreeMap;
use std::ops;
use std::rc::Rc;

use passlens::interpreter::{Checker, Scope};
use passlens::ir::GlobalId;
use passlens::manager::{PassKind, Pipeline};
use passlens::timeline::Timeline;

use crate::input::Input;
use crate::inspect::plural;
use crate::types::{FunctionEntry, Range, Status, Verdict};

pub(crate) struct Run {
    pub input: Rc<Input>,
    pub timeline: Timeline,
    /// For each step, its place among those that `stop_after` counts.
    pub numbers: Vec<Option<usize>>,
    /// A function goes by its first name throughout, even if a pass gives it another.
    ids: BTreeMap<String, GlobalId>,
}

impl Run {
    pub fn new(input: Rc<Input>, timeline: Timeline, pipeline: &Pipeline) -> Run {
        let mut count = 0;
        let numbers = timeline.steps().iter().map(|step| {
            let pass = &pipeline.rows()[step.row].info;
            let is_own = step.triggered_by.is_none() && step.skipped.is_none();
            (is_own && pass.kind == PassKind::Transform && pass.skippable).then(|| {
                count += 1;
                count
            })
        });
        let mut run = Run { input, numbers: numbers.collect(), timeline, ids: BTreeMap::new() };
        run.ids = run.timeline.functions().into_iter().map(|id| (run.name(id), id)).collect();
        run
    }

    pub fn id(&self, name: &str) -> Option<GlobalId> {
        self.ids.get(name).copied()
    }

    pub fn name(&self, id: GlobalId) -> String {
        name(&self.timeline, id)
    }

    /// The rows of `range` that this run has.
    pub fn rows(&self, range: Range) -> ops::Range<usize> {
        rows(&self.timeline, range)
    }

    pub fn check(&self, name: &str, range: Range) -> Option<Verdict> {
        let (id, rows) = (self.id(name)?, self.rows(range));
        if !self.timeline.is_changed(id, rows.clone()) {
            return None;
        }
        let [before, after] = [rows.start, rows.end].map(|at| self.timeline.module_at(at));
        Some(Checker::new(&before, &after, Scope::of_rows(&self.timeline, rows)).check(id).into())
    }

    /// One function or, without a name, the module.
    pub fn print(&self, name: Option<&str>, position: usize) -> Option<String> {
        let module = self.timeline.module_at(position);
        match name {
            Some(name) => Some(passlens::print_function(&module, module.function(self.id(name)?)?)),
            None => Some(passlens::print(&module)),
        }
    }
}

/// In text order. One that neither end of the range has counts as removed.
pub(crate) fn functions(timeline: &Timeline, range: Range) -> Vec<FunctionEntry> {
    let rows = rows(timeline, range);
    let entry = |id| {
        let [before, after] = [rows.start, rows.end]
            .map(|at| timeline.function_at(id, at).filter(|own| own.has_body()));
        let status = match (before, after) {
            (_, None) => Status::Removed,
            (None, _) => Status::Added,
            _ if timeline.is_changed(id, rows.clone()) => Status::Changed,
            _ => Status::Same,
        };
        let blocks = before.or(after).map_or(0, |function| function.block_count());
        FunctionEntry::new(name(timeline, id), status, plural(blocks, "block"))
    };
    timeline.functions().into_iter().map(entry).collect()
}

fn name(timeline: &Timeline, id: GlobalId) -> String {
    let module = timeline.start();
    module.context().bare_name(module.global_name(id)).into_owned()
}

fn rows(timeline: &Timeline, range: Range) -> ops::Range<usize> {
    let end = range.to.min(timeline.row_count());
    range.from.min(end)..end
}
