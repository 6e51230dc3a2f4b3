//! Walks a pipeline over a module, one pass on one unit at a time, so that it can stop and resume.

use std::rc::Rc;

use super::plan::{PlannedRow, Slot, plan};
use super::{Pipeline, PipelineNode, Recording, RunOptions, Step};
use crate::analysis::{Analyses, Cache, CallGraph, Level, Subject, Unit};
use crate::diagnostic::Diagnostic;
use crate::ir::{GlobalId, KeptUses, Module};

/// Watches a run. `()` watches nothing, and a [`Recording`] records everything.
pub trait Observer {
    /// Whether steps should carry journals and remarks, which take time to write.
    fn wants_journals(&self) -> bool {
        false
    }

    /// Called before a pass runs on a unit.
    fn before(&mut self, _pass: &str, _unit: &Unit, _module: &Module) {}

    /// Not called for a step that failed, so an observer sees only good versions.
    fn after(&mut self, _step: Step, _module: &Module) {}
}

impl Observer for () {}

impl Observer for Recording {
    fn wants_journals(&self) -> bool {
        true
    }

    fn after(&mut self, step: Step, _: &Module) {
        self.push(step);
    }
}

/// A pass left invalid IR, or did not keep to what it declared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} failed: {message}", pass.as_deref().map_or("a pass".into(), |pass| format!("'{pass}'")))]
#[non_exhaustive]
pub struct Failure {
    /// Unknown if only the result was verified.
    pub pass: Option<String>,
    /// The row of the pipeline that failed, if that is known.
    pub row: Option<usize>,
    /// The function that it failed on, if that is known.
    pub function: Option<GlobalId>,
    /// What went wrong.
    pub message: String,
}

/// One run of a pipeline over a module.
pub struct Runner {
    pub(super) module: Module,
    pub(super) options: RunOptions,
    pub(super) analyses: Analyses,
    pub(super) kept_uses: Option<KeptUses>,
    pub(super) slots: Vec<Slot>,
    pub(super) rows: Vec<PlannedRow>,
    /// The name of each row's pass.
    passes: Vec<&'static str>,
    pub(super) transforms_run: usize,
    /// Functions that changed and have not been verified since.
    pub(super) unverified: indexmap::IndexSet<GlobalId, rustc_hash::FxBuildHasher>,
    /// Functions that already have the note that `optnone` is ignored.
    pub(super) noted_optnone: rustc_hash::FxHashSet<GlobalId>,
    /// If set, no other function is visited.
    only: Option<GlobalId>,
    /// The next one is last.
    tasks: Vec<Task>,
    progress: f64,
}

/// Where a pass runs.
#[derive(Clone)]
pub(super) struct Scope {
    pub unit: Unit,
    pub scc: Option<Unit>,
    pub nesting: Rc<[Level]>,
}

struct Task {
    nodes: Rc<[PipelineNode]>,
    next: usize,
    scope: Scope,
    /// The part of the whole run that each row below stands for.
    share: f64,
}

impl Runner {
    /// Fails if the options name something that is not there, or skip a pass that cannot be.
    pub fn new(
        module: Module,
        pipeline: &Pipeline,
        options: RunOptions,
    ) -> Result<Runner, Diagnostic> {
        let (slots, rows) = plan(&module, pipeline, &options)?;
        let scope = Scope { unit: Unit::Module, scc: None, nesting: [Level::Module].into() };
        let tasks = vec![Task {
            nodes: pipeline.nodes().into(),
            next: 0,
            scope,
            share: 1.0 / rows.len().max(1) as f64,
        }];
        let mut cache = Cache::default();
        cache.clock = options.clock.clone();
        Ok(Runner {
            module,
            options,
            analyses: Analyses(cache),
            kept_uses: None,
            slots,
            rows,
            passes: pipeline.rows().iter().map(|row| row.info.name).collect(),
            transforms_run: 0,
            unverified: Default::default(),
            noted_optnone: Default::default(),
            only: None,
            tasks,
            progress: 0.0,
        })
    }

    /// A runner that gives one function's result sooner, by leaving out the others. `None` if they
    /// could matter: a pass works on a module or an SCC, or steps are counted.
    pub(crate) fn for_function(self, id: GlobalId) -> Option<Runner> {
        let mut active = self.slots.iter().filter(|slot| self.rows[slot.row].skipped.is_none());
        let is_apart = active.all(|slot| slot.info.level == Level::Function);
        (is_apart && self.options.stop_after.is_none()).then_some(Runner { only: Some(id), ..self })
    }

    /// An empty timeline that starts at the current module, to pass to [`Runner::step`].
    pub fn timeline(&self) -> Recording {
        Recording::of_passes(self.module.clone(), self.passes.clone())
    }

    /// Runs to the end.
    pub fn run(mut self, observer: &mut dyn Observer) -> Result<Module, Failure> {
        while self.step(observer)? {}
        Ok(self.module)
    }

    /// Runs one pass on one unit, with what it requires. False once all is done; a failure ends the
    /// run too.
    pub fn step(&mut self, observer: &mut dyn Observer) -> Result<bool, Failure> {
        let outcome = match self.next_pass() {
            Some((row, scope)) => self.run_row(row, &scope, observer).map(|()| true),
            None => self.verify_changed().map(|()| false),
        };
        if outcome.is_err() {
            self.tasks.clear();
        }
        outcome
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.tasks.is_empty() { 1.0 } else { self.progress.min(1.0) }
    }

    fn next_pass(&mut self) -> Option<(usize, Scope)> {
        loop {
            let task = self.tasks.last_mut()?;
            let (nodes, share, scope) = (task.nodes.clone(), task.share, task.scope.clone());
            task.next += 1;
            match nodes.get(task.next - 1) {
                None => drop(self.tasks.pop()),
                Some(PipelineNode::Pass(row)) => {
                    self.progress += share;
                    return Some((*row, scope));
                }
                Some(PipelineNode::Manager { level, children, .. }) => {
                    self.enter(*level, children.as_slice().into(), &scope, share)
                }
            }
        }
    }

    fn enter(&mut self, level: Level, nodes: Rc<[PipelineNode]>, outer: &Scope, share: f64) {
        let units = self.units(level, &outer.unit);
        let nesting: Rc<[Level]> = outer.nesting.iter().copied().chain([level]).collect();
        let share = share / units.len().max(1) as f64;
        self.tasks.extend(units.into_iter().rev().map(|unit| {
            let scc = if level == Level::Scc { Some(unit.clone()) } else { outer.scc.clone() };
            Task {
                nodes: nodes.clone(),
                next: 0,
                scope: Scope { unit, scc, nesting: nesting.clone() },
                share,
            }
        }));
    }

    /// The units of `level` within `outer`, or around it, in the order they are visited.
    pub(super) fn units(&mut self, level: Level, outer: &Unit) -> Vec<Unit> {
        match level {
            _ if level == outer.level() => vec![outer.clone()],
            Level::Module => vec![Unit::Module],
            Level::Function => {
                let functions = outer.functions(&self.module).into_iter();
                functions
                    .filter(|id| self.only.is_none_or(|only| only == *id))
                    .map(Unit::Function)
                    .collect()
            }
            Level::Scc => {
                let graph = self.analyses.get::<CallGraph>(Subject::of_module(&self.module));
                let components =
                    graph.components().iter().map(|members| Unit::Scc(members.clone()));
                components.filter(|unit| !unit.functions(&self.module).is_empty()).collect()
            }
        }
    }
}
