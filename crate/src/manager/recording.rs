//! All that a run did: the versions of a module, and the steps between them.
//!
//! A *row* is one pass of the pipeline, and *position* `k` is the state after the first `k` rows. A
//! function manager finishes one function before the next, so the module at a position never
//! existed at one moment; it is put together from each global's own chain of versions.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Pipeline, Step};
use crate::ir::{Edit, Function, GlobalId, Module};

/// The two ends of a picture, and of the row whose lines are being counted.
const KEPT_MODULES: usize = 4;

/// An [`super::Observer`] that keeps everything. It is a timeline with one step for each row.
pub struct Recording {
    start: Module,
    /// The pass of each row.
    passes: Vec<&'static str>,
    steps: Vec<Step>,
    /// For each global, the indices of its edits: the step, and the edit within that.
    chains: FxHashMap<GlobalId, Vec<(usize, usize)>>,
    /// Those that were last asked for, by their position.
    modules: RefCell<Vec<(usize, Rc<Module>)>>,
}

impl Recording {
    pub(crate) fn new(start: Module, pipeline: &Pipeline) -> Recording {
        Recording::of_passes(start, pipeline.rows().iter().map(|row| row.info.name).collect())
    }

    pub(super) fn of_passes(start: Module, passes: Vec<&'static str>) -> Recording {
        let (steps, chains, modules) = Default::default();
        Recording { start, passes, steps, chains, modules }
    }

    pub(super) fn push(&mut self, step: Step) {
        for (index, edit) in step.edits.iter().enumerate() {
            self.chains.entry(edit.global).or_default().push((self.steps.len(), index));
        }
        self.steps.push(step);
        self.modules.get_mut().clear();
    }

    /// The module at position 0.
    pub fn start(&self) -> &Module {
        &self.start
    }

    /// The last position.
    pub fn row_count(&self) -> usize {
        self.passes.len()
    }

    pub(crate) fn pass(&self, row: usize) -> &'static str {
        self.passes[row]
    }

    /// In the order they ran.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The module after the given number of rows.
    pub fn module_at(&self, position: usize) -> Rc<Module> {
        let mut kept = self.modules.borrow_mut();
        if let Some((_, module)) = kept.iter().find(|(at, _)| *at == position) {
            return module.clone();
        }
        let mut module = self.start.clone();
        let steps = self.steps.iter().filter(|step| step.row < position);
        module.replay(steps.flat_map(|step| &step.edits));
        kept.truncate(KEPT_MODULES - 1);
        kept.insert(0, (position, Rc::new(module)));
        kept[0].1.clone()
    }

    /// One function after the given number of rows.
    pub(crate) fn function_at(&self, id: GlobalId, position: usize) -> Option<&Rc<Function>> {
        match self.edits_of(id, 0..position).filter(|(_, edit)| !edit.changes.is_empty()).last() {
            Some((_, edit)) => edit.after.as_ref()?.as_function(),
            None => self.start.function(id),
        }
    }

    /// What the given rows did to a global or said about it, in order.
    pub(crate) fn edits_of(
        &self,
        id: GlobalId,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (&Step, &Edit)> {
        let chain = self.chains.get(&id).into_iter().flatten();
        chain
            .map(|&(step, edit)| (&self.steps[step], &self.steps[step].edits[edit]))
            .filter(move |(step, _)| rows.contains(&step.row))
    }

    /// Whether one of the rows edited the global. A later one may have undone that.
    pub fn is_edited(&self, id: GlobalId, rows: Range<usize>) -> bool {
        self.edits_of(id, rows).any(|(_, edit)| !edit.changes.is_empty())
    }
}
