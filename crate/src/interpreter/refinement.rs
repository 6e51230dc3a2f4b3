//! Tests that a new version of a function does only what the old one allows. It is no proof.
//!
//! Both run on the same seeded inputs. An input counts only if the old version comes to a defined
//! end on it, and a difference counts only if the old version had no other result to choose from.

use std::collections::BTreeSet;

use super::compute::{FROZEN, PLACEMENT};
use super::datum::{Datum, lane_type};
use super::machine::Machine;
use super::observation::Observation;
use super::outside::pointer_text;
use super::program::Program;
use super::world::World;
use super::{CallError, Ending, Execution, Options, input, literal};
use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{Function, GlobalId, Module};
use crate::verdict::{Agreement, Counterexample, Proof, TestInput, Verdict};

const INPUTS: u64 = 64;

/// The inputs from which one is picked to show, and the longest run that is preferred.
pub(crate) const SAMPLES: u64 = 8;
const READABLE_RUN: u64 = 500;

/// For all runs of the old version of one function, and for each unless it takes no argument.
const STEPS: u64 = 300_000;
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
    before: Program,
    after: Program,
    scope: Scope,
}

/// One input, and how the old version behaved on it.
struct Case {
    id: GlobalId,
    values: Vec<Datum>,
    world: World,
    options: Options,
    before: Observation,
}

/// What one input showed.
enum Trial {
    Agrees,
    Differs(String),
    Inconclusive(String),
}

impl Checker {
    /// Prepares both versions to be run.
    pub fn new(before: &Module, after: &Module, scope: Scope) -> Checker {
        let mut before = Program::new(before.clone(), None);
        let after = Program::new(after.clone(), Some(&before));
        before.other = Some(after.module.clone());
        Checker { before, after, scope }
    }

    /// Checks a function of the module before against the function of the same name in the module
    /// after.
    pub fn check(&self, id: GlobalId) -> Verdict {
        let verdict = self.check_alone(id);
        let callers = match &verdict {
            Verdict::Differs(_) if self.scope == Scope::Module => self.public_callers(id),
            _ => None,
        };
        let Some(callers) = callers else { return verdict };
        let confirmed = callers
            .into_iter()
            .map(|caller| self.check_alone(caller))
            .find(|verdict| matches!(verdict, Verdict::Differs(_)));
        confirmed.unwrap_or_else(|| {
            Verdict::NotChecked(format!(
                "it is internal, and may rely on what its callers do. Called alone, it {verdict}"
            ))
        })
    }

    /// Joins the verdict of [`Checker::check`] with what the prover found. A suspect input counts
    /// only if the interpreter sees the difference too.
    pub fn conclude(&self, id: GlobalId, tested: Verdict, proof: Proof) -> Verdict {
        let (bound, unproved) = match proof {
            _ if matches!(tested, Verdict::Differs(_)) => return tested,
            Proof::Complete(premise) => return Verdict::Proved(premise),
            Proof::Bounded(bound) => (Some(bound), None),
            Proof::Abandoned(reason) => (None, Some(reason)),
            Proof::Suspect(inputs) => {
                for input in inputs {
                    let replayed = self.run(id, &input, &limited(STEPS, input.seed));
                    if let Ok((_, verdict @ Verdict::Differs(_))) = replayed {
                        return verdict;
                    }
                }
                (None, Some("the prover found a difference that no run shows".into()))
            }
        };
        match tested {
            Verdict::Agrees(agreement) => {
                Verdict::Agrees(Agreement { bound, unproved, ..agreement })
            }
            _ if bound.is_some() => Verdict::Agrees(Agreement { bound, ..Agreement::default() }),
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
        let options = &Options { seed: input.seed, ..*options };
        let new = self.counterpart(id).map_err(|message| CallError { message })?;
        let mut case = self.case(id, input, options.clone())?;
        let (trial, after) = self.trial(&mut case, new);
        let after = after.unwrap_or_else(|| {
            Machine::new(&self.after, &mut case.world, options).run(new, case.values, &[])
        });
        let verdict = match trial {
            Trial::Agrees => Verdict::Agrees(Agreement { inputs: 1, ..Agreement::default() }),
            Trial::Differs(difference) => self.counterexample(id, input.clone(), difference),
            Trial::Inconclusive(reason) => Verdict::NotChecked(reason),
        };
        Ok(([case.before.execution, after.execution], verdict))
    }

    /// Arguments and a seed to show the function with: of a few from `first_seed` on, those that
    /// take it to its end through most blocks.
    pub fn sample(&self, id: GlobalId, first_seed: u64) -> Option<(Vec<String>, u64)> {
        let cases = (first_seed..first_seed.saturating_add(SAMPLES)).rev().filter_map(|seed| {
            let arguments = self.arguments(id, seed)?;
            let run = self
                .case(
                    id,
                    &TestInput { arguments: arguments.clone(), givens: Vec::new(), seed },
                    limited(STEPS_PER_RUN, seed),
                )
                .ok()?
                .before
                .execution;
            let length = Some(run.instructions).filter(|count| *count < READABLE_RUN);
            Some((
                (matches!(run.ending, Ending::Returned(_)), run.blocks.len(), length),
                (arguments, seed),
            ))
        });
        cases.max_by_key(|(score, _)| *score).map(|(_, input)| input)
    }

    fn check_alone(&self, id: GlobalId) -> Verdict {
        let new = match self.counterpart(id) {
            Ok(new) => new,
            Err(reason) => return Verdict::NotChecked(reason),
        };
        let (mut agreed, mut spent, mut reason, mut tried) = (0, 0, None, BTreeSet::new());
        for seed in 0..INPUTS {
            let arguments = self
                .arguments(id, seed)
                .filter(|arguments| spent < STEPS && !tried.contains(arguments));
            let Some(arguments) = arguments else { continue };
            let steps = if arguments.is_empty() { STEPS } else { STEPS_PER_RUN };
            let Ok(mut case) = self.case(
                id,
                &TestInput { arguments: arguments.clone(), givens: Vec::new(), seed },
                limited(steps, seed),
            ) else {
                continue;
            };
            spent += case.before.steps;
            match self.trial(&mut case, new).0 {
                Trial::Agrees => agreed += 1,
                Trial::Differs(difference) => {
                    return self.counterexample(
                        id,
                        TestInput { arguments, givens: Vec::new(), seed },
                        difference,
                    );
                }
                Trial::Inconclusive(why) => reason = reason.or(Some(why)),
            }
            if !case.world.was_consulted() {
                tried.insert(arguments);
            }
        }
        match agreed {
            0 => Verdict::NotChecked(
                reason.unwrap_or_else(|| "the interpreter cannot make its arguments".into()),
            ),
            inputs => Verdict::Agrees(Agreement { inputs, ..Agreement::default() }),
        }
    }

    fn arguments(&self, id: GlobalId, seed: u64) -> Option<Vec<String>> {
        let module = &self.before.module;
        // Not the world's own seed, or the first numbers in memory would repeat the arguments.
        let mut world = World::new(&self.before, id, seed);
        world.random.seed(!seed);
        literal::drawn(module, &mut world, module.function(id)?.parameters())
    }

    fn case(&self, id: GlobalId, input: &TestInput, options: Options) -> Result<Case, CallError> {
        let mut world = World::new(&self.before, id, options.seed);
        let values = input::read(&[&self.before, &self.after], &mut world, id, input)?;
        let before = Machine::new(&self.before, &mut world, &options).run(id, values.clone(), &[]);
        Ok(Case { id, values, world, options, before })
    }

    /// Also gives the run of the new version, if it was run.
    fn trial(&self, case: &mut Case, new: GlobalId) -> (Trial, Option<Observation>) {
        let ending = &case.before.execution.ending;
        if matches!(ending, Ending::Undefined(_) | Ending::Limit(_) | Ending::Unsupported(_)) {
            return (Trial::Inconclusive(format!("the version before {ending}")), None);
        }
        // No pass makes a function this much slower, so what takes longer does not end.
        let endless = case.before.steps.saturating_mul(20).saturating_add(STEPS);
        case.options.steps = endless.min(case.options.steps.saturating_add(20 * STEPS));
        let mut machine = Machine::new(&self.after, &mut case.world, &case.options);
        machine.is_strict = false;
        let after = machine.run(new, case.values.clone(), &case.before.addresses());
        let trial = match &after.execution.ending {
            Ending::Limit(_) if after.steps > endless => self.judge(case, &after),
            ending @ (Ending::Limit(_) | Ending::Unsupported(_)) => {
                Trial::Inconclusive(format!("the version after {ending}"))
            }
            _ => self.judge(case, &after),
        };
        (trial, Some(after))
    }

    fn judge(&self, case: &mut Case, after: &Observation) -> Trial {
        let Case { id, values, world, options, before } = case;
        let again = |world: &mut World, is_mirrored| {
            let mut machine = Machine::new(&self.before, world, options);
            machine.memory.is_mirrored = is_mirrored;
            machine.run(*id, values.clone(), &after.addresses())
        };
        // The version after may have touched memory that the one before did not.
        let wider = (after.addresses() != before.addresses()).then(|| again(world, false));
        let before = wider.as_ref().unwrap_or(before);
        let name = |world: &World, address| pointer_text(&self.before, world, address);
        let Some(difference) = before.difference(after, world, &name) else { return Trial::Agrees };
        let nondeterminism = before
            .nondeterminism
            .or(after.nondeterminism.filter(|cause| *cause != FROZEN))
            .or_else(|| {
                let mirrored = again(world, true);
                before.difference(&mirrored, world, &name).map(|_| PLACEMENT)
            });
        nondeterminism.map_or(Trial::Differs(difference), |nondeterminism| {
            Trial::Inconclusive(format!("the result depends on {nondeterminism}"))
        })
    }

    fn counterexample(&self, id: GlobalId, input: TestInput, difference: String) -> Verdict {
        Verdict::Differs(Counterexample { function: self.before.name(id), input, difference })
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

fn limited(steps: u64, seed: u64) -> Options {
    Options { steps, depth: 500, memory: 16 << 20, seed, stub_calls: true, allow_misaligned: false }
}
