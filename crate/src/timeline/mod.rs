//! Versions of a module, with a named step between each two.
//!
//! A *row* is one pass of the pipeline, and *position* `k` is the state after the first `k` rows. A
//! function manager finishes one function before the next, so the module at a position never existed
//! at one moment; it is put together from each global's own chain of versions.

mod history;
mod step;
mod summary;

use std::ops::Range;
use std::rc::Rc;

pub use history::HistoryEntry;
use rustc_hash::FxHashMap;
pub use step::Step;
pub use summary::Summary;

use crate::ir::{Edit, Function, GlobalId, Module};

pub struct Timeline {
    start: Module,
    row_count: usize,
    steps: Vec<Step>,
    /// For each global, the indices of its edits: the step, and the edit within that.
    chains: FxHashMap<GlobalId, Vec<(usize, usize)>>,
}

impl Timeline {
    pub fn new(start: Module, row_count: usize) -> Timeline {
        Timeline { start, row_count, steps: Vec::new(), chains: FxHashMap::default() }
    }

    pub(crate) fn push(&mut self, step: Step) {
        for (index, edit) in step.edits.iter().enumerate() {
            self.chains.entry(edit.global).or_default().push((self.steps.len(), index));
        }
        self.steps.push(step);
    }

    /// The module at position 0.
    pub fn start(&self) -> &Module {
        &self.start
    }

    /// The last position.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// In the order they ran.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn module_at(&self, position: usize) -> Module {
        let mut module = self.start.clone();
        module.replay(
            self.steps.iter().filter(|step| step.row < position).flat_map(|step| &step.edits),
        );
        module
    }

    pub fn function_at(&self, id: GlobalId, position: usize) -> Option<&Rc<Function>> {
        match self.edits_of(id, 0..position).filter(|(_, edit)| !edit.changes.is_empty()).last() {
            Some((_, edit)) => edit.after.as_ref()?.as_function(),
            None => self.start.function(id),
        }
    }

    /// What the given rows did to a global or said about it, in order.
    pub fn edits_of(
        &self,
        id: GlobalId,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (&Step, &Edit)> {
        let chain = self.chains.get(&id).into_iter().flatten();
        chain
            .map(|&(step, edit)| (&self.steps[step], &self.steps[step].edits[edit]))
            .filter(move |(step, _)| rows.contains(&step.row))
    }

    /// Whether one of the rows changed the global.
    pub fn is_changed(&self, id: GlobalId, rows: Range<usize>) -> bool {
        self.edits_of(id, rows).any(|(_, edit)| !edit.changes.is_empty())
    }

    /// Every function that has a body at some position, in text order.
    pub fn functions(&self) -> Vec<GlobalId> {
        let original =
            self.start.functions().filter(|(_, function)| function.has_body()).map(|(id, _)| id);
        let edits = self.steps.iter().flat_map(|step| &step.edits);
        let defined = edits.filter(|edit| {
            edit.after
                .as_ref()
                .and_then(|global| global.as_function())
                .is_some_and(|own| own.has_body())
        });
        let all: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
            original.chain(defined.map(|edit| edit.global)).collect();
        all.into_iter().collect()
    }
}
