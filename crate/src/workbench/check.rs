//! Which functions get the interpreter's verdict, and that verdict.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Error, Result, Source, Workbench};
use crate::diff::{Comparison, DiffOptions, LineStatus, Status};
use crate::interpreter::{Checker, Scope};
use crate::ir::{GlobalId, Module};
use crate::listing::Side;
use crate::prover::prove;
use crate::timeline::Subject;
use crate::verdict::Verdict;

/// A checker takes long to make, and serves every function over the same steps.
pub(super) struct KeptChecker {
    steps: Range<usize>,
    checker: OnceCell<Checker>,
    affected: OnceCell<Affected>,
}

/// The functions before that a change outside the functions may affect.
enum Affected {
    All,
    Only(FxHashSet<GlobalId>),
}

impl Workbench {
    /// Tests whether the steps kept what a function does. `None` if there is nothing to test: only one
    /// version has it, or neither it nor any global that it reaches has changed.
    pub fn check(&self, subject: Subject, steps: Range<usize>) -> Result<Option<Verdict>> {
        let Subject::Function(function) = subject else { return Ok(None) };
        let (source, steps) = (&self.source, self.source.comparison(steps).steps());
        let modules = || source.modules(steps.clone());
        // What the diff ignores can still change what the function does.
        let status = Comparison::new(self.timeline(), steps.clone()).status(subject);
        let status = status.ok_or_else(|| source.absent(subject))?;
        let Some(id) = self.timeline().global(function, steps.start) else { return Ok(None) };
        let mut kept = self.checker.borrow_mut();
        kept.take_if(|kept| kept.steps != steps);
        let (checker, affected) = Default::default();
        let kept =
            kept.get_or_insert_with(|| KeptChecker { steps: steps.clone(), checker, affected });
        let is_wanted = match status {
            Status::Changed => true,
            Status::Same => match kept.affected.get_or_init(|| source.affected(steps.clone())) {
                Affected::All => true,
                Affected::Only(globals) => globals.contains(&id),
            },
            Status::Added | Status::Removed => false,
        };
        if !is_wanted {
            return Ok(None);
        }
        let [before, after] = modules()?;
        let is_wide = self.timeline().is_interprocedural(steps.clone());
        let scope = if is_wide { Scope::Module } else { Scope::Function };
        let checker = kept.checker.get_or_init(|| Checker::new(&before, &after, scope));
        let tested = checker.check(id);
        let new = self.timeline().global(function, steps.end);
        let Some(new) = new.filter(|_| !matches!(tested, Verdict::Differs(_))) else {
            return Ok(Some(tested));
        };
        Ok(Some(checker.conclude(id, tested, prove([&before, &after], [id, new]))))
    }
}

impl Source {
    pub(super) fn modules(&self, steps: Range<usize>) -> Result<[Rc<Module>; 2]> {
        match [steps.start, steps.end].map(|position| self.timeline.module(position)) {
            [Some(before), Some(after)] => Ok([before, after]),
            _ => Err(Error::NoModule),
        }
    }

    /// A setting such as the data layout affects every function, and an unused global none.
    fn affected(&self, steps: Range<usize>) -> Affected {
        let mut changed = FxHashSet::default();
        let is_changed = self.status(Subject::Module, steps.clone()) == Some(Status::Changed);
        let compared = is_changed
            .then(|| self.compare(Subject::Module, steps.clone(), DiffOptions::default()));
        let (Some(Ok(compared)), Some(module)) = (compared, self.timeline.module(steps.start))
        else {
            return Affected::Only(changed);
        };
        let listing = compared.pair.listing(Side::Before);
        let originals: FxHashMap<_, _> = listing
            .iter()
            .flat_map(|listing| listing.parts().map(|part| (part, listing.anchor(part))))
            .map(|(part, anchor)| (compared.pair.anchor(Side::Before, part), anchor))
            .collect();
        let lines = compared.diff.blocks.iter().flat_map(|block| &block.lines);
        for line in lines.filter(|line| line.status != LineStatus::Same) {
            match originals.get(&line.anchor).unwrap_or(&line.anchor).global() {
                Some(_) if line.status == LineStatus::Added => {}
                Some(id) => _ = changed.insert(id),
                None => return Affected::All,
            }
        }
        Affected::Only(users(&module, changed))
    }
}

/// These globals, and those that lead to one of them through initialisers, aliases and calls.
fn users(module: &Module, mut reached: FxHashSet<GlobalId>) -> FxHashSet<GlobalId> {
    let (context, mut users) = (module.context(), FxHashMap::<GlobalId, Vec<GlobalId>>::default());
    for (user, global) in module.globals() {
        global.visit_constants(context, |constant| {
            context.visit_globals(constant, &mut |used| users.entry(used).or_default().push(user));
        });
    }
    let mut waiting: Vec<GlobalId> =
        context.global_ids().filter(|id| reached.contains(id)).collect();
    while let Some(used) = waiting.pop() {
        waiting
            .extend(users.remove(&used).into_iter().flatten().filter(|user| reached.insert(*user)));
    }
    reached
}
