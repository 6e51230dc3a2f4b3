//! Which functions get a verdict, and that verdict: first the test's, and then with the proof.
//!
//! [`Workbench::check`] does it all. A face whose prover runs elsewhere calls [`Workbench::test`],
//! hands on the [`Workbench::obligation`], and brings the proof to [`Workbench::conclude`].

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::Rewrite;
use super::{Obligation, Result, Source, Workbench};
use crate::diff::{Comparison, DiffOptions, LineStatus, Status};
use crate::interpreter::Checker;
use crate::ir::{GlobalId, Module};
use crate::listing::Side;
use crate::timeline::Subject;
use crate::verdict::{Proof, Verdict};

/// Each holds two modules. One that is dropped is tested again if its proof comes after all.
const MOST_OPEN_CASES: usize = 32;

/// What stands for [`Obligation::prove`], so that a face need not link the prover.
pub type Prover<'p> = &'p dyn Fn(&Obligation) -> Proof;

/// What is known of a function so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tested {
    /// That of the test, or else the final one.
    pub verdict: Verdict,
    /// The prover has yet to be asked, and may change the verdict.
    pub awaits_proof: bool,
}

type Key = (Subject, Range<usize>);

#[derive(Default)]
pub(super) struct Checks {
    shared: Option<Shared>,
    /// The latest is last.
    open: VecDeque<(Key, Rc<Case>)>,
    settled: FxHashMap<Key, Option<Verdict>>,
}

/// What takes long to make, and serves every function over the same steps.
struct Shared {
    steps: Range<usize>,
    checker: OnceCell<Rc<Checker>>,
    affected: OnceCell<Affected>,
}

/// The functions before that a change outside the functions may affect.
enum Affected {
    All,
    Only(FxHashSet<GlobalId>),
}

/// A function that has been tested, and waits for its proof.
struct Case {
    rewrite: Rewrite,
    checker: Rc<Checker>,
    tested: Verdict,
}

enum Stage {
    Open(Rc<Case>),
    Settled(Option<Verdict>),
}

impl Workbench {
    /// Tests and tries to prove that the steps kept what a function does. `None` if there is nothing
    /// to check: only one version has it, or neither it nor any global that it reaches has changed.
    pub fn check(&self, subject: Subject, steps: Range<usize>) -> Result<Option<Verdict>> {
        self.check_with(subject, steps, &Obligation::prove)
    }

    pub(super) fn check_with(
        &self,
        subject: Subject,
        steps: Range<usize>,
        prover: Prover,
    ) -> Result<Option<Verdict>> {
        match self.obligation(subject, steps.clone())? {
            Some(obligation) => self.conclude(subject, steps, prover(&obligation)),
            None => Ok(self.test(subject, steps)?.map(|tested| tested.verdict)),
        }
    }

    /// The first half of [`Workbench::check`].
    pub fn test(&self, subject: Subject, steps: Range<usize>) -> Result<Option<Tested>> {
        Ok(match self.stage(&self.key(subject, steps))? {
            Stage::Open(case) => Some(Tested { verdict: case.tested.clone(), awaits_proof: true }),
            Stage::Settled(verdict) => {
                verdict.map(|verdict| Tested { verdict, awaits_proof: false })
            }
        })
    }

    /// What there is to prove, if the verdict awaits a proof.
    pub fn obligation(&self, subject: Subject, steps: Range<usize>) -> Result<Option<Obligation>> {
        let Stage::Open(case) = self.stage(&self.key(subject, steps))? else { return Ok(None) };
        let Rewrite { modules: [before, after], functions, .. } = &case.rewrite;
        Ok(Some(Obligation::new([before, after], *functions)))
    }

    /// The final verdict, given what the prover made of the obligation.
    pub fn conclude(
        &self,
        subject: Subject,
        steps: Range<usize>,
        proof: Proof,
    ) -> Result<Option<Verdict>> {
        let key = self.key(subject, steps);
        let verdict = match self.stage(&key)? {
            Stage::Open(case) => Some(case.concluded(proof)),
            Stage::Settled(verdict) => return Ok(verdict),
        };
        let mut checks = self.checks.borrow_mut();
        checks.open.retain(|(other, _)| *other != key);
        checks.settled.insert(key, verdict.clone());
        Ok(verdict)
    }

    fn key(&self, subject: Subject, steps: Range<usize>) -> Key {
        (subject, self.source.comparison(steps).steps())
    }

    /// Runs the test, unless that has been done.
    fn stage(&self, key: &Key) -> Result<Stage> {
        let checks = &mut *self.checks.borrow_mut();
        if let Some(verdict) = checks.settled.get(key) {
            return Ok(Stage::Settled(verdict.clone()));
        }
        if let Some((_, case)) = checks.open.iter().find(|(other, _)| other == key) {
            return Ok(Stage::Open(case.clone()));
        }
        let (subject, steps) = key.clone();
        checks.shared.take_if(|shared| shared.steps != steps);
        let (checker, affected) = Default::default();
        let shared = checks.shared.get_or_insert(Shared { steps, checker, affected });
        let stage = self.source.test(subject, shared)?;
        match &stage {
            Stage::Settled(verdict) => _ = checks.settled.insert(key.clone(), verdict.clone()),
            Stage::Open(case) => {
                if checks.open.len() == MOST_OPEN_CASES {
                    checks.open.pop_front();
                }
                checks.open.push_back((key.clone(), case.clone()));
            }
        }
        Ok(stage)
    }
}

impl Case {
    fn concluded(&self, proof: Proof) -> Verdict {
        let id = self.rewrite.functions[0];
        self.rewrite.qualified(self.checker.conclude(id, self.tested.clone(), proof))
    }
}

impl Source {
    fn test(&self, subject: Subject, shared: &Shared) -> Result<Stage> {
        let Subject::Function(function) = subject else { return Ok(Stage::Settled(None)) };
        let steps = || shared.steps.clone();
        // What the diff ignores can still change what the function does.
        let status = Comparison::new(&*self.timeline, steps()).status(subject);
        let is_wanted = match status.ok_or_else(|| self.absent(subject))? {
            Status::Changed => true,
            Status::Same => self.timeline.global(function, steps().start).is_some_and(|id| {
                match shared.affected.get_or_init(|| self.affected(steps())) {
                    Affected::All => true,
                    Affected::Only(globals) => globals.contains(&id),
                }
            }),
            Status::Added | Status::Removed => false,
        };
        if !is_wanted {
            return Ok(Stage::Settled(None));
        }
        let rewrite = match self.rewrite(function, steps())? {
            Ok(rewrite) => rewrite,
            Err(reason) => return Ok(Stage::Settled(Some(Verdict::NotChecked(reason)))),
        };
        let [before, after] = &rewrite.modules;
        let prepare = || Rc::new(Checker::new(before, after, rewrite.scope));
        let checker =
            if rewrite.is_whole { shared.checker.get_or_init(prepare).clone() } else { prepare() };
        let case = Case { tested: checker.check(rewrite.functions[0]), rewrite, checker };
        Ok(match (&case.tested, case.rewrite.doubt()) {
            (Verdict::Differs(_), _) => Stage::Settled(Some(case.rewrite.qualified(case.tested))),
            (_, Some(doubt)) => {
                Stage::Settled(Some(case.concluded(Proof::Abandoned(doubt.into()))))
            }
            (_, None) => Stage::Open(Rc::new(case)),
        })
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
