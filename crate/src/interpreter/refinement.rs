//! Tests that a new version of a function does only what the old one allows. It is no proof.
//!
//! Both run on the same seeded inputs: first ordinary ones, then hostile memory, poison and `undef`.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::datum::lane_type;
use super::draw::{Flavour, Inputs};
use super::input::{CALLS_RETURN_ESCAPED, CALLS_WRITE};
use super::program::Program;
use super::shrink::shrink;
use super::trial::{Finding, Rewrite, is_mirrored};
use super::{CallError, Ending, Execution, Options};
use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{Function, GlobalId, Module, Opcode, VariableKind};
use crate::verdict::{Agreement, Counterexample, Proof, TestInput, Verdict};

/// Each flavour of input, how many are drawn, and the steps that the old version may spend on them.
const PHASES: [(Flavour, u64, u64); 4] = [
    (Flavour::Ordinary, 32, 150_000),
    (Flavour::Hostile, 32, 100_000),
    (Flavour::Poison, 12, 30_000),
    (Flavour::Undef, 6, 20_000),
];

/// A function gets up to this many times the inputs, while they take this fraction of the steps.
const CHEAP_INPUTS: u64 = 5;
const CHEAP_SHARE: u64 = 20;

/// Once a few runs have reached their limit, the next get twice the longest that ended, and at least this.
const LEAST_STEPS_PER_RUN: u64 = 2_000;

/// What setting up a trial counts as.
const STEPS_PER_TRIAL: u64 = 40;

/// With how many seeds an input from the prover is run, which decide what it leaves open.
const REPLAYS: u64 = 8;

/// The inputs from which one is picked to show, and the longest run that is preferred.
pub(crate) const SAMPLES: u64 = 8;
const READABLE_RUN: u64 = 500;

/// For all runs of the old version of one function, and for each unless it takes no argument.
pub(crate) const STEPS: u64 = 300_000;
const STEPS_PER_RUN: u64 = 25_000;

/// How many public callers are tried for an internal function that differs.
const CALLERS: usize = 8;

/// What the transformation could see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Each function alone, so each must hold for any arguments.
    Function,
    /// The whole module, so an internal function may rely on what its callers do.
    Module,
}

/// Two versions of a module, which need not have been read together.
pub struct Checker {
    pub(super) before: Program,
    pub(super) after: Program,
    pub(super) scope: Scope,
    /// The addresses of the globals that the module after does more with than store to.
    read_after: OnceCell<BTreeSet<u64>>,
}

/// What the inputs so far have shown.
#[derive(Default)]
struct Tally {
    agreed: usize,
    /// The most steps of a run that ended, and how many runs did not.
    longest: u64,
    unfinished: usize,
    /// The first reason of each kind.
    excused: Option<String>,
    skipped: Option<String>,
    /// The arguments and givens that decide all of a run but the layout, and the layouts tried.
    tried: BTreeMap<(Vec<String>, Vec<String>), [bool; 2]>,
}

/// The result of the test, and whether that is "not checked" because a difference was excused.
struct Tested {
    verdict: Verdict,
    is_excused: bool,
}

impl Checker {
    /// Prepares both versions to be run.
    pub fn new(before: &Module, after: &Module, scope: Scope) -> Checker {
        let before = Program::new(before.clone(), None);
        let after = Program::new(after.clone(), Some(&before));
        Checker { before, after, scope, read_after: OnceCell::new() }
    }

    /// Checks a function of the module before against the function of the same name in the module
    /// after.
    pub fn check(&self, id: GlobalId) -> Verdict {
        self.confirmed(id, self.test(id).verdict)
    }

    /// Joins the verdict of [`Checker::check`] with what the prover found. A suspect input counts
    /// only if the interpreter sees the difference too.
    pub fn conclude(&self, id: GlobalId, tested: Verdict, proof: Proof) -> Verdict {
        let (bound, unproved) = match proof {
            _ if matches!(tested, Verdict::Differs(_)) => return tested,
            Proof::Complete(premise) => return Verdict::Proved(premise),
            Proof::Bounded(bound) => (Some(bound), None),
            Proof::Abandoned(reason) => (None, Some(reason)),
            Proof::Suspect(inputs) => match self.replay(id, &inputs) {
                Some(verdict) => return self.confirmed(id, verdict),
                None => (
                    None,
                    Some("the prover cannot rule out a difference, though no run shows one".into()),
                ),
            },
        };
        let hides_difference = || {
            let again = self.test(id);
            again.is_excused || matches!(again.verdict, Verdict::Differs(_))
        };
        match tested {
            Verdict::Agrees(agreement) => {
                Verdict::Agrees(Agreement { bound, unproved, ..agreement })
            }
            _ if bound.is_some() && !hides_difference() => {
                Verdict::Agrees(Agreement { bound, ..Agreement::default() })
            }
            _ => tested,
        }
    }

    /// Runs both versions on one input, and judges it as [`Checker::check`] would.
    pub fn run(
        &self,
        id: GlobalId,
        input: &TestInput,
        options: &Options,
    ) -> Result<([Execution; 2], Verdict), CallError> {
        let rewrite = self.rewrite(id).map_err(|message| CallError { message })?;
        let mut trial = rewrite.begin(input, options)?;
        let verdict = match trial.judge() {
            Finding::Agrees => Verdict::Agrees(Agreement { inputs: 1, ..Agreement::default() }),
            Finding::Differs(difference) => self.counterexample(id, (input.clone(), difference)),
            Finding::Excused(reason) | Finding::Skipped(reason) => Verdict::NotChecked(reason),
        };
        let after = trial.after.take().unwrap_or_else(|| trial.run_after(options.steps));
        Ok(([trial.before.execution, after.execution], verdict))
    }

    /// Arguments and a seed to show the function with: of a few from `first_seed` on, those that
    /// take it to its end through most blocks.
    pub fn sample(&self, id: GlobalId, first_seed: u64) -> Option<(Vec<String>, u64)> {
        let rewrite = Rewrite::new(self, id, self.counterpart(id).unwrap_or(id));
        let inputs = Inputs::of(&rewrite);
        let cases = (first_seed..first_seed.saturating_add(SAMPLES)).rev().filter_map(|seed| {
            let input = inputs.draw(Flavour::Ordinary, seed)?;
            let run = rewrite.begin(&input, &limited(STEPS_PER_RUN)).ok()?.before.execution;
            let length = Some(run.instructions).filter(|count| *count < READABLE_RUN);
            Some(((matches!(run.ending, Ending::Returned(_)), run.blocks.len(), length), input))
        });
        cases.max_by_key(|(score, _)| *score).map(|(_, input)| (input.arguments, input.seed))
    }

    /// Whether what is left in the internal variable at this address matters. A pass that sees the
    /// whole module may drop the stores to one that nothing reads, or change its type.
    pub(super) fn compares_internal(&self, address: u64) -> bool {
        let size = |program: &Program| {
            let variable =
                program.variable_at(address).filter(|it| it.kind == VariableKind::Global)?;
            program.module.bit_size(variable.value_type)
        };
        size(&self.before).is_some_and(|bits| size(&self.after) == Some(bits))
            && (self.scope == Scope::Function
                || self.read_after.get_or_init(|| read_globals(&self.after)).contains(&address))
    }

    /// A difference in an internal function counts only if a public caller shows one too.
    fn confirmed(&self, id: GlobalId, verdict: Verdict) -> Verdict {
        let callers = match &verdict {
            Verdict::Differs(_) if self.scope == Scope::Module => self.public_callers(id),
            _ => None,
        };
        let Some(callers) = callers else { return verdict };
        let confirmed = callers
            .into_iter()
            .map(|caller| self.test(caller).verdict)
            .find(|verdict| matches!(verdict, Verdict::Differs(_)));
        confirmed.unwrap_or_else(|| {
            Verdict::NotChecked(format!(
                "it is internal, and may rely on what its callers do. Called alone, it {verdict}"
            ))
        })
    }

    fn test(&self, id: GlobalId) -> Tested {
        let rewrite = match self.rewrite(id) {
            Ok(rewrite) => rewrite,
            Err(reason) => {
                return Tested { verdict: Verdict::NotChecked(reason), is_excused: false };
            }
        };
        let mut tally = Tally::default();
        let found = tally.search(&rewrite).err();
        let is_excused = found.is_none() && tally.excused.is_some();
        let verdict = match (found, tally.excused) {
            (Some((input, difference)), _) => {
                self.counterexample(id, shrink(&rewrite, input, difference))
            }
            (None, Some(reason)) => Verdict::NotChecked(reason),
            _ if tally.agreed > 0 => {
                Verdict::Agrees(Agreement { inputs: tally.agreed, ..Agreement::default() })
            }
            _ => Verdict::NotChecked(
                tally.skipped.unwrap_or_else(|| "the interpreter cannot make its arguments".into()),
            ),
        };
        Tested { verdict, is_excused }
    }

    /// The prover cannot say what `undef` becomes or what a callee writes, so several are tried.
    /// `None` if no run shows a difference, not even one that is excused.
    fn replay(&self, id: GlobalId, suspects: &[TestInput]) -> Option<Verdict> {
        let (rewrite, mut tally) = (self.rewrite(id).ok()?, Tally::default());
        for suspect in suspects {
            let mut spent = 0;
            for extra in [&[][..], &[CALLS_WRITE], &[CALLS_WRITE, CALLS_RETURN_ESCAPED]] {
                for offset in 0..REPLAYS {
                    let mut input =
                        TestInput { seed: suspect.seed.wrapping_add(offset), ..suspect.clone() };
                    input.givens.extend(extra.iter().map(|given| given.to_string()));
                    match tally.add(&rewrite, input, STEPS.saturating_sub(spent)) {
                        Ok(steps) => spent += steps,
                        Err((input, difference)) => {
                            return Some(
                                self.counterexample(id, shrink(&rewrite, input, difference)),
                            );
                        }
                    }
                }
            }
        }
        tally.excused.map(Verdict::NotChecked)
    }

    fn counterexample(&self, id: GlobalId, (input, difference): (TestInput, String)) -> Verdict {
        Verdict::Differs(Counterexample { function: self.before.name(id), input, difference })
    }

    fn rewrite(&self, id: GlobalId) -> Result<Rewrite<'_>, String> {
        Ok(Rewrite::new(self, id, self.counterpart(id)?))
    }

    /// The same function in the module after, if the two can be run alike.
    fn counterpart(&self, id: GlobalId) -> Result<GlobalId, String> {
        let (before, after) = (&self.before.module, &self.after.module);
        let is_related = std::ptr::eq(before.context(), after.context());
        let new = if is_related { Some(id) } else { after.find(&self.before.name(id)) };
        let defined = |module: &'_ Module, id| {
            module.function(id).filter(|function| function.has_body()).cloned()
        };
        let (Some(old), Some((new, function))) =
            (defined(before, id), new.and_then(|new| Some((new, defined(after, new)?))))
        else {
            return Err("only one version has it".into());
        };
        // Type names differ between texts, so sizes are compared instead.
        let shape = |module: &Module, function: &Function| -> Vec<_> {
            let types = function
                .parameters()
                .iter()
                .map(|parameter| parameter.ty)
                .chain([function.result_type()]);
            types.map(|ty| (lane_type(module, ty), module.bit_size(ty))).collect()
        };
        match () {
            _ if !old.has_valid_body() => Err("the version before is not valid".into()),
            _ if !function.has_valid_body() => Err("the version after is not valid".into()),
            _ if shape(before, &old) != shape(after, &function) => {
                Err("its signature changed".into())
            }
            _ => Ok(new),
        }
    }

    /// The nearest callers that other modules can call. `None` if the function is one, or has no
    /// caller.
    fn public_callers(&self, id: GlobalId) -> Option<Vec<GlobalId>> {
        let module = &self.before.module;
        let is_public =
            |id| module.function(id).is_some_and(|function| !function.header().linkage.is_local());
        let graph = Analyses::default().get::<CallGraph>(Subject::of_module(module));
        let (mut reached, mut seen, mut next) = (vec![id], BTreeSet::from([id]), 0);
        while let Some(&callee) = reached.get(next) {
            if !is_public(callee) {
                reached.extend(graph.callers(callee).filter(|caller| seen.insert(*caller)));
            }
            next += 1;
        }
        (reached.len() > 1).then(|| {
            reached.into_iter().filter(|caller| is_public(*caller)).take(CALLERS).collect()
        })
    }
}

impl Tally {
    /// Ends at the first input that shows a difference, and gives the two as its error.
    fn search(&mut self, rewrite: &Rewrite) -> Result<(), (TestInput, String)> {
        let inputs = Inputs::of(rewrite);
        let mut spent = 0;
        for input in inputs.enumerated() {
            if spent < STEPS / 4 {
                spent += self.add(rewrite, input, self.steps_per_run())?;
            }
        }
        for (flavour, count, budget) in PHASES.into_iter().filter(|phase| inputs.has(phase.0)) {
            let mut spent = 0;
            for seed in 0..count * CHEAP_INPUTS {
                if spent >= if seed < count { budget } else { budget / CHEAP_SHARE } {
                    break;
                }
                // Each flavour has seeds of its own, or their numbers would be the same.
                let Some(input) = inputs.draw(flavour, seed + 1000 * flavour as u64) else { break };
                let is_only_run = input.arguments.is_empty() && flavour == Flavour::Ordinary;
                spent += self.add(
                    rewrite,
                    input,
                    if is_only_run { STEPS } else { self.steps_per_run() },
                )?;
            }
        }
        Ok(())
    }

    /// A few inputs on which a loop goes on and on must not use up the steps of all the others.
    fn steps_per_run(&self) -> u64 {
        match self.unfinished {
            0..=2 => STEPS_PER_RUN,
            _ => (2 * self.longest).clamp(LEAST_STEPS_PER_RUN, STEPS_PER_RUN),
        }
    }

    /// Tries one input, unless that is nothing new. Gives the steps that it took.
    fn add(
        &mut self,
        rewrite: &Rewrite,
        input: TestInput,
        steps: u64,
    ) -> Result<u64, (TestInput, String)> {
        let (key, layout) =
            ((input.arguments.clone(), input.givens.clone()), usize::from(is_mirrored(input.seed)));
        let known = self.tried.get(&key).copied();
        if known.is_some_and(|layouts| layouts[layout]) {
            return Ok(1);
        }
        let Ok(mut trial) = rewrite.begin(&input, &limited(steps)) else {
            return Ok(STEPS_PER_TRIAL);
        };
        let finding = trial.judge();
        match trial.before.execution.ending {
            Ending::Limit(_) => self.unfinished += 1,
            _ => self.longest = self.longest.max(trial.before.steps),
        }
        let is_consulted = trial.world.was_consulted();
        match finding {
            Finding::Agrees => self.agreed += usize::from(known.is_none() || is_consulted),
            Finding::Differs(difference) => return Err((input, difference)),
            Finding::Excused(reason) => _ = self.excused.get_or_insert(reason),
            Finding::Skipped(reason) => _ = self.skipped.get_or_insert(reason),
        }
        let has_chosen = trial.after.as_ref().unwrap_or(&trial.before).choices.has_chosen;
        if !is_consulted {
            self.tried.entry(key).or_default()[layout] = !has_chosen;
        }
        // One huge allocation counts for more than the limit, though it is never made.
        Ok(trial.steps - trial.before.steps.saturating_sub(steps) + STEPS_PER_TRIAL)
    }
}

/// The addresses of the globals that an instruction uses other than as the address of a store.
fn read_globals(program: &Program) -> BTreeSet<u64> {
    let (context, mut read) = (program.module.context(), BTreeSet::new());
    for (_, function) in program.module.functions() {
        for instruction in function.instructions().map(|id| &function[id]) {
            let count = if instruction.opcode == Opcode::Store { 1 } else { usize::MAX };
            for constant in
                instruction.operands.iter().take(count).filter_map(|it| it.as_constant())
            {
                context.visit_globals(constant, &mut |id| read.extend(program.address(id)));
            }
        }
    }
    read
}

/// The seed is left to the input.
pub(crate) fn limited(steps: u64) -> Options {
    Options {
        steps,
        depth: 500,
        memory: 16 << 20,
        seed: 0,
        stub_calls: true,
        allow_misaligned: false,
    }
}
