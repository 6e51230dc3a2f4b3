//! An input that is being edited, with the run on it, and which result answers meanwhile.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use super::opening::is_foreign;
use super::{
    Entry, Error, Input, Parting, Positions, Preview, Result, Run, RunOutcome, Workbench,
    pipeline_for,
};
use crate::diff::DiffOptions;
use crate::language::print;
use crate::manager::{Registry, RunOptions, Runner};
use crate::sorting::Order;
use crate::timeline::Subject;

/// The state behind an interactive face. `T` is what that face keeps beside each text.
pub struct Workspace<T> {
    registry: Registry,
    /// What passes run on.
    input: Option<(Input, T)>,
    run: Option<(Run, T)>,
    /// The run, the two texts or the log that was finished last.
    shown: Option<Shown<T>>,
    /// Answers while nothing is shown.
    preview: Option<(Preview, T)>,
    /// Another run, which what is shown can be compared with.
    second: Option<Rc<Workbench>>,
    /// The last comparison with another function or run, and what it was made of.
    contrast: RefCell<Option<(Subject, Positions, Shown<T>)>>,
    /// What counts in the diffs of whatever answers.
    pub options: DiffOptions,
    /// The names and texts of the source files that the user gave.
    pub source_files: Vec<(String, String)>,
}

/// A workbench, with the texts that its spans point into.
#[derive(Clone)]
pub struct Shown<T> {
    /// What answers questions.
    pub workbench: Rc<Workbench>,
    /// One for a run, two for two texts, and none for a log.
    pub texts: Vec<T>,
}

impl<T: Clone> Workspace<T> {
    /// An empty one, which runs these passes.
    pub fn new(registry: Registry) -> Workspace<T> {
        let (input, run, shown, preview, options, source_files) = Default::default();
        let (second, contrast) = Default::default();
        Workspace { registry, input, run, shown, preview, second, contrast, options, source_files }
    }

    /// With the presets for the dialect of the input.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// What passes run on, if its language has any.
    pub fn input(&self) -> Option<&(Input, T)> {
        self.input.as_ref()
    }

    /// Makes this the input, and says whether it did. The last good input stays in place of one with
    /// errors, unless `accepts_errors`.
    pub fn offer(&mut self, input: Input, text: T, accepts_errors: bool) -> bool {
        let has_errors = input.diagnostics().iter().any(|diagnostic| diagnostic.is_error());
        if has_errors && !accepts_errors && self.input.is_some() {
            return false;
        }
        if let Some(module) = input.module() {
            self.registry.set_dialect(module.dialect());
        }
        self.input = Some((input, text));
        true
    }

    /// The text of the input after a pipeline, with nothing recorded.
    pub fn optimised(&mut self, pipeline: &str) -> Result<String> {
        let module = self.input.as_ref().and_then(|(input, _)| input.module());
        let module = module.ok_or(Error::NoModule)?.clone();
        let pipeline = pipeline_for(&module, pipeline, &mut self.registry)?;
        let runner = Runner::new(module, &pipeline, RunOptions::default())?;
        Ok(print(&runner.run(&mut ())?))
    }

    /// Drops any run in progress. The last finished one answers questions until this one ends.
    pub fn start(&mut self, pipeline: &str, options: RunOptions) {
        self.run = self.input.as_ref().and_then(|(input, text)| {
            let run = Run::new(input.module()?.clone(), pipeline, &mut self.registry, options);
            Some((run, text.clone()))
        });
    }

    /// Has the run in progress answer for any one function from now on, and says whether it can.
    pub fn preview(&mut self) -> bool {
        let Some((run, text)) = &self.run else { return false };
        let Some(preview) = run.preview() else { return false };
        let preview = Some((preview, text.clone()));
        self.show(None);
        self.preview = preview;
        true
    }

    /// Goes on with the run while `has_time`. Gives its outcome, or else how far it is, from 0 to 1.
    pub fn advance(&mut self, has_time: impl Fn() -> bool) -> ControlFlow<RunOutcome, f64> {
        let Some((mut run, text)) = self.run.take() else {
            return ControlFlow::Break(RunOutcome::default());
        };
        if !run.advance(has_time) {
            let fraction = run.fraction();
            self.run = Some((run, text));
            return ControlFlow::Continue(fraction);
        }
        let (workbench, outcome) = run.finish();
        self.show(Some(Shown { workbench: Rc::new(workbench), texts: vec![text] }));
        ControlFlow::Break(outcome)
    }

    /// Has this answer from now on.
    pub fn show(&mut self, shown: Option<Shown<T>>) {
        (self.shown, self.preview) = (shown, None);
        self.contrast.take();
    }

    /// Takes what another workspace shows as the second run.
    pub fn set_second(&mut self, other: Option<&Workspace<T>>) {
        self.second = other.and_then(|other| Some(other.shown.as_ref()?.workbench.clone()));
        self.contrast.take();
    }

    /// Where each function parts from the second run, with both workbenches. Those that part come
    /// first, and among them those that the user wrote.
    pub fn partings(&self) -> Result<(Vec<Parting>, [Rc<Workbench>; 2])> {
        let (first, second) =
            (self.find(None)?.0.workbench, self.second.clone().ok_or(Error::NoResult)?);
        let mut partings = first.partings(&second, None)?;
        partings.order_by(|it| {
            (!it.differs(), it.divergence.is_none(), !it.is_function(), is_foreign(&it.name))
        });
        Ok((partings, [first, second]))
    }

    /// Like [`Workspace::find`], and it gives the steps that lead across some positions there.
    pub fn find_across(
        &self,
        function: Option<&str>,
        positions: Positions,
    ) -> Result<(Shown<T>, Subject, Range<usize>)> {
        let (shown, subject) = self.find(function)?;
        if positions.against.is_none() || subject == Subject::CallGraph {
            return Ok((shown, subject, positions.from.min(positions.to)..positions.to));
        }
        let mut kept = self.contrast.borrow_mut();
        let contrast = match kept.take() {
            Some((of, across, contrast)) if of == subject && across == positions => contrast,
            _ => self.contrast(shown, subject, &positions)?,
        };
        *kept = Some((subject, positions, contrast.clone()));
        contrast.workbench.set_options(self.options);
        let subject = match subject {
            Subject::Module => subject,
            _ => contrast.workbench.first_to_show(0..1).map_err(|_| Error::NoResult)?,
        };
        Ok((contrast, subject, 0..1))
    }

    fn contrast(
        &self,
        shown: Shown<T>,
        subject: Subject,
        positions: &Positions,
    ) -> Result<Shown<T>> {
        let Shown { workbench: first, mut texts } = shown;
        let against = positions.against.as_ref().ok_or(Error::NoResult)?;
        let workbench = if against.is_of_second_run {
            let second = self.second.as_deref().ok_or(Error::NoResult)?;
            let mut runs = [&*first, second];
            let mut subjects = [subject, second.find(&against.function)?];
            let [from, to] = runs.map(|run| run.timeline().step_count());
            let mut positions = [positions.from.min(from), positions.to.min(to)];
            if against.is_earlier {
                runs.reverse();
                subjects.reverse();
                positions.reverse();
            }
            Workbench::between(runs, positions, Some(subjects))?
        } else {
            first.of_two_functions([subject, first.find(&against.function)?], positions.to)?
        };
        // Only two texts are read as they were, so that their spans still hold.
        if texts.len() != 2 {
            texts.clear();
        }
        Ok(Shown { workbench: Rc::new(workbench), texts })
    }

    /// What answers for a function or, without one, for the whole module, and its subject there.
    pub fn find(&self, function: Option<&str>) -> Result<(Shown<T>, Subject)> {
        let previewed = || {
            let (preview, text) = self.preview.as_ref()?;
            Some(Shown { workbench: preview.of(function?)?, texts: vec![text.clone()] })
        };
        let shown = self.shown.clone().or_else(previewed).ok_or(Error::NoResult)?;
        shown.workbench.set_options(self.options);
        let subject = function.map_or(Ok(Subject::CallGraph), |name| shown.workbench.find(name))?;
        Ok((shown, subject))
    }

    /// The functions of what is shown, or else of the run as far as it has come.
    pub fn entries(&self, steps: Range<usize>) -> Vec<Entry> {
        match (self.find(None).ok(), &self.run) {
            (Some((shown, _)), _) => shown.workbench.entries(steps),
            (None, Some((run, _))) => run.entries(steps),
            (None, None) => Vec::new(),
        }
    }

    /// The name of the entry that is so called or, without a name, of the default one.
    pub fn choose(&self, function: Option<&str>, steps: Range<usize>) -> Result<String> {
        match (self.find(None).ok(), &self.run) {
            (Some((Shown { workbench, .. }, _)), _) => {
                Ok(workbench.name(workbench.choose(function, steps)?).into())
            }
            (None, Some((run, _))) => run.choose(function, steps),
            (None, None) => Err(Error::NoResult),
        }
    }
}
