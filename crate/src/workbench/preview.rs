//! A run on one function alone, which answers for it while the run on the module goes on.

use std::cell::RefCell;
use std::rc::Rc;

use super::Workbench;
use crate::ir::{GlobalId, Module};
use crate::manager::{Pipeline, RunOptions, Runner};

/// With fewer instructions, the whole run is over as soon as a preview would be.
const LEAST_INSTRUCTIONS: usize = 10_000;

/// Runs a pipeline of function passes on whichever function is asked for.
pub struct Preview {
    module: Module,
    pipeline: Pipeline,
    options: RunOptions,
    latest: RefCell<Option<(String, Rc<Workbench>)>>,
}

impl Preview {
    pub(super) fn new(
        module: &Module,
        pipeline: &Pipeline,
        options: &RunOptions,
    ) -> Option<Preview> {
        let sizes = || module.functions().map(|(_, function)| function.instruction_count());
        if sizes().sum::<usize>() < LEAST_INSTRUCTIONS.max(2 * sizes().max()?) {
            return None;
        }
        let preview = Preview {
            module: module.clone(),
            pipeline: pipeline.clone(),
            options: options.clone(),
            latest: RefCell::default(),
        };
        preview.runner(module.functions().next()?.0).is_some().then_some(preview)
    }

    /// A workbench that is right about the function of this name, and about no other. `None` if the
    /// run fails, which the run on the module will do too, and report.
    pub fn of(&self, name: &str) -> Option<Rc<Workbench>> {
        let mut latest = self.latest.borrow_mut();
        if latest.as_ref().is_none_or(|(previewed, _)| previewed != name) {
            let workbench = Workbench::of_runner(self.runner(self.module.find(name)?)?).ok()?;
            *latest = Some((name.into(), Rc::new(workbench)));
        }
        latest.as_ref().map(|(_, workbench)| workbench.clone())
    }

    fn runner(&self, id: GlobalId) -> Option<Runner> {
        Runner::new(self.module.clone(), &self.pipeline, self.options.clone())
            .ok()?
            .for_function(id)
    }
}
