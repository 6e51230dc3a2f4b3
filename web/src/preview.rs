//! A run on one function alone, which answers for it while the run on the module goes on.

use std::cell::RefCell;
use std::rc::Rc;

use passlens::ir::GlobalId;
use passlens::manager::{Pipeline, RunOptions, Runner};

use crate::input::Input;
use crate::run::Run;

/// With fewer instructions, the whole run is over as soon as a preview would be.
const LEAST_INSTRUCTIONS: usize = 10_000;

pub(crate) struct Preview {
    input: Rc<Input>,
    pipeline: Pipeline,
    options: RunOptions,
    latest: RefCell<Option<(GlobalId, Rc<Run>)>>,
}

impl Preview {
    /// None if it would save little, or if one function's result depends on the others.
    pub fn new(input: &Rc<Input>, pipeline: &Pipeline, options: &RunOptions) -> Option<Preview> {
        let sizes = || input.module.functions().map(|(_, function)| function.instruction_count());
        if sizes().sum::<usize>() < LEAST_INSTRUCTIONS.max(2 * sizes().max()?) {
            return None;
        }
        let preview = Preview {
            input: input.clone(),
            pipeline: pipeline.clone(),
            options: options.clone(),
            latest: RefCell::default(),
        };
        preview.runner(input.module.functions().next()?.0).is_some().then_some(preview)
    }

    pub fn run_on(&self, name: &str) -> Option<Rc<Run>> {
        let id = self.input.module.find(name)?;
        let mut latest = self.latest.borrow_mut();
        if latest.as_ref().is_none_or(|(own, _)| *own != id) {
            let runner = self.runner(id)?;
            let mut timeline = runner.timeline();
            // The run on the module meets the same failure, and reports it.
            runner.run(&mut timeline).ok()?;
            *latest = Some((id, Rc::new(Run::new(self.input.clone(), timeline, &self.pipeline))));
        }
        latest.as_ref().map(|(_, run)| run.clone())
    }

    fn runner(&self, id: GlobalId) -> Option<Runner> {
        let module = self.input.module.clone();
        Runner::new(module, &self.pipeline, self.options.clone()).ok()?.for_function(id)
    }
}
