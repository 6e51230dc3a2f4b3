//! A run of our passes, which may go on one slice of time after another.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::catalog::Catalog;
use super::{Entry, Origin, Preview, Result, Workbench};
use crate::diagnostic::Diagnostic;
use crate::diff::{Comparison, Status};
use crate::ir::Module;
use crate::manager::{Failure, Pipeline, Recording, Registry, RunOptions, Runner};
use crate::timeline::Subject;

/// A run in progress.
pub struct Run {
    pipeline: Pipeline,
    options: RunOptions,
    /// `None` once it has ended, or if it could not start.
    runner: Option<Runner>,
    recording: Recording,
    problem: Option<String>,
    failed_row: Option<usize>,
}

/// How a run went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOutcome {
    /// One for each pass of the pipeline.
    pub rows: Vec<RowOutcome>,
    /// The number of functions that changed, from the start to the end.
    pub changed: usize,
    /// The number of steps that [`RunOptions::stop_after`] counts.
    pub steps: usize,
    /// Why the run stopped early or could not start.
    pub problem: Option<String>,
    /// Something that the user may not expect.
    pub remark: Option<String>,
}

/// How one pass of a pipeline went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RowOutcome {
    /// It was not skipped.
    pub ran: bool,
    /// It ended the run.
    pub failed: bool,
    /// The number of functions that it edited.
    pub edited: usize,
    /// With the time of its analyses.
    pub milliseconds: f64,
}

/// A pipeline with its presets as they are for the module's dialect.
pub fn pipeline_for(
    module: &Module,
    text: &str,
    registry: &mut Registry,
) -> std::result::Result<Pipeline, Diagnostic> {
    registry.set_dialect(module.flavour().dialect);
    Pipeline::parse(text, registry)
}

/// What a user may not expect of a run: the passes that are skipped, and the functions that are not.
pub fn run_notes(module: &Module, pipeline: &Pipeline, options: &RunOptions) -> Vec<String> {
    let skipped = pipeline.rows().iter().filter_map(|row| {
        let why = row.info.skip_reason(module.flavour().dialect)?;
        Some(format!("{} is skipped, since {why}", row.info.name))
    });
    skipped.chain(optnone_remark(module, pipeline, options)).collect()
}

impl Workbench {
    /// Of a whole run, which must not fail.
    pub fn of_run(module: Module, pipeline: &Pipeline, options: RunOptions) -> Result<Workbench> {
        Workbench::of_runner(Runner::new(module, pipeline, options)?)
    }

    pub(super) fn of_runner(runner: Runner) -> Result<Workbench> {
        let mut recording = runner.timeline();
        runner.run(&mut recording)?;
        Ok(Workbench::of_recording(recording))
    }

    fn of_recording(recording: Recording) -> Workbench {
        let recording = Rc::new(recording);
        Workbench::with_origin(recording.clone(), Origin::Run(recording))
    }
}

impl Run {
    /// A run that cannot start is over at once, and its outcome says why.
    pub fn new(
        module: Module,
        pipeline: &str,
        registry: &mut Registry,
        options: RunOptions,
    ) -> Run {
        let parsed = pipeline_for(&module, pipeline, registry);
        let problem = parsed.as_ref().err().map(|error| format!("No pass ran: {error}"));
        let pipeline = parsed.unwrap_or_default();
        let recording = Recording::new(module, &pipeline);
        let mut run = Run { pipeline, options, runner: None, recording, problem, failed_row: None };
        if run.problem.is_none() {
            run.start();
        }
        run
    }

    /// Takes at least one step, and more while `has_time`. True once the run is over.
    pub fn advance(&mut self, has_time: impl Fn() -> bool) -> bool {
        while let Some(runner) = &mut self.runner {
            match runner.step(&mut self.recording) {
                Ok(true) if has_time() => {}
                Ok(true) => return false,
                Ok(false) => self.runner = None,
                Err(failure) => self.fail(failure),
            }
        }
        true
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.runner.as_ref().map_or(1.0, Runner::progress)
    }

    /// `None` if it would save little, or if one function's result depends on the others.
    pub fn preview(&self) -> Option<Preview> {
        self.runner.as_ref()?;
        Preview::new(self.recording.start(), &self.pipeline, &self.options)
    }

    /// As far as it has come: a function that it has not reached counts as unchanged.
    pub fn entries(&self, steps: Range<usize>) -> Vec<Entry> {
        let status = |subject, steps| Comparison::new(&self.recording, steps).status(subject);
        Catalog::new(&self.recording).entries(&self.recording, steps, &status)
    }

    /// The name of the entry that is so called or, without a name, of the first to show so far.
    pub fn choose(&self, name: Option<&str>, steps: Range<usize>) -> Result<String> {
        let catalog = Catalog::new(&self.recording);
        let status = |subject, steps| Comparison::new(&self.recording, steps).status(subject);
        let subject = match name {
            Some(name) => catalog.find_all(name)?[0],
            None => catalog.first_to_show(&self.recording, steps, &status)?,
        };
        Ok(catalog.key(subject).into())
    }

    /// What it has done, which is all once [`Run::advance`] has said so.
    pub fn finish(self) -> (Workbench, RunOutcome) {
        let rows = self.row_outcomes();
        let remark = optnone_remark(self.recording.start(), &self.pipeline, &self.options);
        let steps = self.recording.steps().iter().filter(|step| step.number.is_some()).count();
        let workbench = Workbench::of_recording(self.recording);
        let is_changed = |subject: &Subject| {
            workbench.status(*subject, workbench.all_steps()) != Ok(Status::Same)
        };
        let changed = workbench.source.catalog.functions().filter(is_changed).count();
        (workbench, RunOutcome { rows, changed, steps, problem: self.problem, remark })
    }

    fn row_outcomes(&self) -> Vec<RowOutcome> {
        let mut rows = vec![RowOutcome::default(); self.pipeline.rows().len()];
        let mut edited = BTreeSet::new();
        for step in self.recording.steps() {
            let row = &mut rows[step.row];
            row.ran |= step.skipped.is_none();
            row.milliseconds += step.total_milliseconds();
            for edit in step.edits.iter().filter(|edit| !edit.changes.is_empty()) {
                let is_function = self.recording.start().variable(edit.global).is_none();
                row.edited += usize::from(is_function && edited.insert((step.row, edit.global)));
            }
        }
        if let Some(index) = self.failed_row {
            rows[index].failed = true;
        }
        rows
    }

    fn start(&mut self) {
        let module = self.recording.start().clone();
        self.recording = Recording::new(module.clone(), &self.pipeline);
        match Runner::new(module, &self.pipeline, self.options.clone()) {
            Ok(runner) => self.runner = Some(runner),
            Err(error) => self.problem = Some(format!("No pass ran. In the run options, {error}")),
        }
    }

    fn fail(&mut self, failure: Failure) {
        if failure.pass.is_none() && !self.options.verify_each {
            // Only the result was verified. A second, slower run finds the pass to blame.
            self.options.verify_each = true;
            return self.start();
        }
        self.runner = None;
        self.failed_row = failure.row;
        self.problem = Some(format!("{failure}. This is the last good version."));
    }
}

fn optnone_remark(module: &Module, pipeline: &Pipeline, options: &RunOptions) -> Option<String> {
    let is_marked = module.functions().any(|(_, function)| {
        function.has_body() && module.context().has_attribute(function.attributes(), "optnone")
    });
    let remark =
        "This module has optnone functions, which opt would skip. Here the passes run on them.";
    (is_marked && !options.honour_optnone && !pipeline.rows().is_empty()).then(|| remark.into())
}
