//! Runs one pass on one unit, and checks that it kept to its declaration.

use super::Step;
use super::pass::Instance;
use super::runner::Scope;
use super::{Failure, Observer, PassContext, PassInfo, PassKind, Preserves, Runner};
use crate::analysis::{self, AnalysisUse, Subject, Unit};
use crate::diagnostic::Diagnostic;
use crate::ir::{BlockId, Changes, Edit, Function, GlobalId, Module, ModuleEditor};

const OPTNONE_IS_IGNORED: &str =
    "this function is marked optnone, which makes LLVM skip it; the passes run on it all the same";

impl Runner {
    pub(super) fn run_row(
        &mut self,
        row: usize,
        scope: &Scope,
        observer: &mut dyn Observer,
    ) -> Result<(), Failure> {
        let slots = self.rows[row].slots.clone();
        if let Some(reason) = self.reason_to_skip(row, &scope.unit) {
            let step = Step {
                skipped: Some(reason),
                ..self.empty_step(slots.end - 1, scope, scope.unit.clone())
            };
            observer.after(step, &self.module);
            return Ok(());
        }
        for slot in slots {
            for unit in self.units(self.slots[slot].info.level, &scope.unit) {
                if self.skip_reason(&unit).is_none() {
                    self.run_slot(slot, scope, unit, observer)?;
                }
            }
        }
        Ok(())
    }

    fn reason_to_skip(&mut self, row: usize, unit: &Unit) -> Option<String> {
        let planned = &self.rows[row];
        let info = &self.slots[planned.slots.end - 1].info;
        let reason = planned.skipped.clone().or_else(|| self.skip_reason(unit).map(str::to_owned));
        if reason.is_some() || info.kind != PassKind::Transform || !info.skippable {
            return reason;
        }
        self.transforms_run += 1;
        let limit = self.options.stop_after.filter(|limit| self.transforms_run > *limit)?;
        Some(format!("it would be step {}, and the run stops after {limit}", self.transforms_run))
    }

    fn skip_reason(&self, unit: &Unit) -> Option<&'static str> {
        let Unit::Function(id) = unit else { return None };
        self.module.function(*id).map_or(Some("the function is gone"), |function| {
            self.options.skip_reason(&self.module, function)
        })
    }

    fn empty_step(&self, slot: usize, scope: &Scope, unit: Unit) -> Step {
        let slot = &self.slots[slot];
        Step {
            pass: slot.name.clone(),
            row: slot.row,
            number: None,
            unit,
            nesting: scope.nesting.clone(),
            triggered_by: slot.triggered_by.clone(),
            skipped: None,
            edits: Vec::new(),
            notes: Vec::new(),
            analyses: Vec::new(),
            milliseconds: 0.0,
        }
    }

    fn run_slot(
        &mut self,
        slot: usize,
        scope: &Scope,
        unit: Unit,
        observer: &mut dyn Observer,
    ) -> Result<(), Failure> {
        let info = self.slots[slot].info.clone();
        let mut step = self.empty_step(slot, scope, unit);
        if info.kind == PassKind::Transform {
            let is_counted = info.skippable && step.triggered_by.is_none();
            step.number = is_counted.then_some(self.transforms_run);
            observer.before(info.name, &step.unit, &self.module);
        }
        let (start, first_event) = (self.analyses.0.now(), self.analyses.0.events.len());
        let error = self.invoke(slot, scope, &mut step, observer.wants_journals());
        let cache = &mut self.analyses.0;
        step.milliseconds = (cache.now() - start - cache.milliseconds_since(first_event)).max(0.0);
        let blame = |failure: Failure| Failure {
            pass: Some(info.name.to_owned()),
            row: Some(step.row),
            ..failure
        };
        if let Some(message) = error.or_else(|| broken_promise(&info, &step)) {
            return Err(blame(failure(None, message)));
        }
        self.invalidate(&info, scope, &step);
        self.verify_step().map_err(blame)?;
        // A required result that was there already is not a step of its own, but a reuse by the
        // pass that wanted it.
        let events = &mut self.analyses.0.events;
        let is_reuse =
            info.kind == PassKind::Analysis && step.triggered_by.is_some() && step.edits.is_empty();
        if !is_reuse
            || events[first_event..].iter().any(|event| event.kind == AnalysisUse::Computed)
        {
            step.analyses = std::mem::take(events);
            observer.after(step, &self.module);
        }
        Ok(())
    }

    /// Calls the pass, puts its edits in `step`, and returns the error that it reported, if any.
    fn invoke(
        &mut self,
        index: usize,
        scope: &Scope,
        step: &mut Step,
        recording: bool,
    ) -> Option<String> {
        let (earlier, [slot, ..]) = self.slots.split_at_mut(index) else {
            unreachable!("the slot exists")
        };
        if !std::mem::replace(&mut slot.has_run, true) {
            slot.instance.prepare(&self.module);
        }
        let (info, options) = (&*slot.info, &self.options);
        let mut context = PassContext {
            info,
            analyses: &mut self.analyses,
            earlier,
            options,
            scc: scope.scc.as_ref(),
            error: None,
        };
        let mut module = ModuleEditor::new(&mut self.module, recording, &mut self.kept_uses);
        match (&mut slot.instance, &step.unit) {
            (_, unit) if slot.invalidates => context.analyses.0.drop_result(unit, info.name),
            (Instance::Analysis(compute), unit) => {
                compute(context.analyses, Subject::of_unit(&module, unit))
            }
            (Instance::Module(pass), _) => pass.run(&mut module, &mut context),
            (Instance::Scc(pass), Unit::Scc(members)) => {
                pass.run(&mut module, members, &mut context)
            }
            (Instance::Function(pass), Unit::Function(id)) => module.edit_function(*id, |editor| {
                if recording
                    && self.noted_optnone.insert(*id)
                    && editor.context().has_attribute(editor.attributes(), "optnone")
                {
                    editor.note(|_| OPTNONE_IS_IGNORED.into());
                }
                pass.run(editor, &mut context);
            }),
            _ => unreachable!("a pass runs on units of its own level"),
        }
        (step.edits, step.notes) = module.finish();
        context.error
    }

    fn invalidate(&mut self, info: &PassInfo, scope: &Scope, step: &Step) {
        if !step.changed_anything() {
            return;
        }
        let changed = || step.edits.iter().filter(|edit| !edit.changes.is_empty());
        let enclosing = scope.scc.iter().cloned().chain([Unit::Module]);
        for unit in changed().map(|edit| Unit::Function(edit.global)).chain(enclosing) {
            self.analyses.0.invalidate(&self.module, &unit, |analysis, reads| {
                info.preserves.covers(analysis, reads)
            });
        }
        self.unverified.extend(changed().map(|edit| edit.global));
    }

    fn verify_step(&mut self) -> Result<(), Failure> {
        if self.options.verify_each {
            self.verify_changed()?;
        }
        if !self.options.verify_analyses {
            return Ok(());
        }
        let cache = &self.analyses.0;
        match cache.units().find_map(|unit| cache.first_wrong_result(&self.module, unit)) {
            Some(name) => Err(failure(
                None,
                format!("after it, the cached result of '{name}' differs from a fresh one"),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn verify_changed(&mut self) -> Result<(), Failure> {
        self.unverified.drain(..).try_for_each(|id| verify(&self.module, id))
    }
}

fn verify(module: &Module, id: GlobalId) -> Result<(), Failure> {
    let Some(function) = module.function(id).filter(|function| function.has_valid_body()) else {
        return Ok(());
    };
    let Some((block, fault)) = first_fault(module, function) else {
        return Ok(());
    };
    let [function, block] =
        [function.header().name, function[block].name].map(|name| module.context().bare_name(name));
    Err(failure(Some(id), format!("it left invalid IR in @{function}, block %{block}: {fault}")))
}

/// The first fault that the verifier finds, and its block.
pub(crate) fn first_fault(module: &Module, function: &Function) -> Option<(BlockId, Diagnostic)> {
    analysis::verify_function(module, function, crate::language::type_text).into_iter().next()
}

fn broken_promise(info: &PassInfo, step: &Step) -> Option<String> {
    let changes = step.edits.iter().fold(Changes::empty(), |all, edit| all | edit.changes);
    let is_outside = |edit: &Edit| {
        let has_body = edit
            .after
            .as_ref()
            .and_then(|global| global.as_function())
            .is_some_and(|function| function.has_body());
        matches!(&step.unit, Unit::Scc(members) if has_body && !members.contains(&edit.global))
    };
    let broken = if info.kind == PassKind::Analysis && !changes.is_empty() {
        "it is an analysis, but changed the IR"
    } else if info.preserves == Preserves::Cfg && changes.contains(Changes::CONTROL_FLOW) {
        "it declares that it preserves the CFG, but changed it"
    } else if step.edits.iter().any(is_outside) {
        "it changed a function outside its SCC"
    } else {
        return None;
    };
    Some(broken.to_owned())
}

fn failure(function: Option<GlobalId>, message: String) -> Failure {
    Failure { pass: None, row: None, function, message }
}
