//! A run in progress, which goes on one slice of time after another.

use std::collections::BTreeSet;
use std::rc::Rc;

use passlens::analysis::Clock;
use passlens::manager::{self, Failure, Pipeline, Registry, Runner};
use passlens::timeline::Timeline;

use crate::input::Input;
use crate::preview::Preview;
use crate::run::{self, Run};
use crate::types::{FunctionEntry, Outcome, Range, RowOutcome, RunOptions};

pub(crate) struct Running {
    input: Rc<Input>,
    pipeline: Pipeline,
    options: manager::RunOptions,
    /// None once it has ended, or if it could not start.
    runner: Option<Runner>,
    timeline: Timeline,
    problem: Option<String>,
    failed_row: Option<usize>,
}

impl Running {
    pub fn new(
        input: Rc<Input>,
        pipeline: &str,
        registry: &Registry,
        chosen: RunOptions,
        clock: Clock,
    ) -> Running {
        let mut options = manager::RunOptions::default();
        options.skip_rows = chosen.skip;
        options.skip_from = chosen.skip_from;
        options.skip_after = chosen.skip_after;
        options.stop_after = chosen.stop_after;
        options.only_functions = chosen.functions;
        options.verify_each = chosen.verify_each;
        options.honour_optnone = chosen.honour_optnone;
        options.clock = Some(clock);

        let parsed = Pipeline::parse(pipeline, registry);
        let mut running = Running {
            timeline: Timeline::new(input.module.clone(), 0),
            input,
            pipeline: parsed.clone().unwrap_or_default(),
            options,
            runner: None,
            problem: None,
            failed_row: None,
        };
        match parsed {
            Ok(_) => running.start(),
            Err(error) => running.problem = Some(format!("No pass ran: {error}")),
        }
        running
    }

    /// Takes at least one step, and more while `has_time`. True once the run is over.
    pub fn advance(&mut self, has_time: impl Fn() -> bool) -> bool {
        while let Some(runner) = &mut self.runner {
            match runner.step(&mut self.timeline) {
                Ok(true) if has_time() => {}
                Ok(true) => return false,
                Ok(false) => self.runner = None,
                Err(failure) => self.fail(failure),
            }
        }
        true
    }

    pub fn preview(&self) -> Option<Preview> {
        self.runner.as_ref().and_then(|_| Preview::new(&self.input, &self.pipeline, &self.options))
    }

    /// One that the run has not reached counts as unchanged.
    pub fn functions(&self, range: Range) -> Vec<FunctionEntry> {
        run::functions(&self.timeline, range)
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.runner.as_ref().map_or(1.0, Runner::progress)
    }

    pub fn finish(self) -> (Run, Outcome) {
        let mut rows = vec![RowOutcome::default(); self.pipeline.rows().len()];
        let mut changed = BTreeSet::new();
        for step in self.timeline.steps() {
            let row = &mut rows[step.row];
            row.ran |= step.skipped.is_none();
            row.milliseconds += step.total_milliseconds();
            for edit in step.edits.iter().filter(|edit| !edit.changes.is_empty()) {
                let is_function = self.input.module.variable(edit.global).is_none();
                row.changed += usize::from(is_function && changed.insert((step.row, edit.global)));
            }
        }
        if let Some(index) = self.failed_row {
            rows[index].failed = true;
        }
        let remark = self.optnone_remark();
        let run = Run::new(self.input, self.timeline, &self.pipeline);
        let outcome = Outcome {
            milliseconds: rows.iter().map(|row| row.milliseconds).sum(),
            rows,
            changed: changed.iter().map(|(_, id)| id).collect::<BTreeSet<_>>().len(),
            steps: run.numbers.iter().flatten().count(),
            problem: self.problem,
            remark,
        };
        (run, outcome)
    }

    fn start(&mut self) {
        let module = &self.input.module;
        self.timeline = Timeline::new(module.clone(), self.pipeline.rows().len());
        match Runner::new(module.clone(), &self.pipeline, self.options.clone()) {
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

    fn optnone_remark(&self) -> Option<String> {
        let module = &self.input.module;
        let is_marked = module.functions().any(|(_, function)| {
            function.has_body() && module.context().has_attribute(function.attributes(), "optnone")
        });
        (is_marked && !self.options.honour_optnone).then(|| {
            "This module has optnone functions, which opt would skip. Here the passes run on them."
                .into()
        })
    }
}
