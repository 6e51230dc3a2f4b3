//! What a running pass can ask the manager.

use std::any::Any;
use std::rc::Rc;

use super::plan::Slot;
use super::{PassInfo, RunOptions};
use crate::analysis::{Analyses, Analysis, Subject, Unit};
use crate::ir::{Editor, GlobalId, Module};

/// A running pass's access to analyses, earlier passes and the options of the run.
pub struct PassContext<'r> {
    pub(super) info: &'r PassInfo,
    pub(super) analyses: &'r mut Analyses,
    pub(super) earlier: &'r [Slot],
    pub(super) options: &'r RunOptions,
    pub(super) scc: Option<&'r Unit>,
    /// Set by the first thing that makes this run a failure.
    pub(super) error: Option<String>,
}

impl PassContext<'_> {
    /// A result that the pass declared it requires, true of the function as it is now.
    pub fn get<A: Analysis>(&mut self, editor: &Editor) -> Rc<A> {
        self.get_for(Subject::of_editor(editor))
    }

    /// Like [`PassContext::get`], for a module, an SCC or a function that is not being edited.
    pub fn get_for<A: Analysis>(&mut self, subject: Subject) -> Rc<A> {
        if !self.info.requires.contains(&A::NAME) {
            self.fail(format!("it asked for '{}' without requiring it", A::NAME));
        }
        self.analyses.get(subject)
    }

    /// Any result, declared or not, true of the function as it is now.
    pub fn force<A: Analysis>(&mut self, editor: &Editor) -> Rc<A> {
        self.analyses.get(Subject::of_editor(editor))
    }

    /// Forgets a result, and those built on it.
    pub fn drop<A: Analysis>(&mut self, editor: &Editor) {
        self.analyses.drop::<A>(Subject::of_editor(editor));
    }

    /// A result for the SCC or the module around this unit, if one is cached.
    pub fn enclosing<A: Analysis>(&mut self, module: &Module) -> Option<Rc<A>> {
        let unit = [self.scc, Some(&Unit::Module)]
            .into_iter()
            .flatten()
            .find(|unit| unit.level() == A::LEVEL)?;
        self.analyses.cached(Subject::of_unit(module, unit))
    }

    /// The cache itself, to force or drop results of any unit.
    pub fn analyses(&mut self) -> &mut Analyses {
        self.analyses
    }

    /// The last pass of type `P` that stands before this one in the pipeline and has run.
    pub fn last<P: Any>(&self) -> Option<&P> {
        self.earlier
            .iter()
            .rev()
            .filter(|slot| slot.has_run)
            .find_map(|slot| slot.instance.as_any().downcast_ref())
    }

    /// Whether the function has a valid body, and the options of this run leave it to the passes.
    pub fn may_change(&self, module: &Module, id: GlobalId) -> bool {
        module.function(id).is_some_and(|function| {
            function.has_body() && self.options.skip_reason(module, function).is_none()
        })
    }

    /// Ends the run after this pass, with an error that names it.
    pub fn fail(&mut self, message: String) {
        self.error.get_or_insert(message);
    }
}
