//! Tests that a new version of a function does only what the old one allows. It is no proof.
//!
//! Both run on the same seeded inputs. An input counts only if the old version comes to a defined
//! end on it, and a difference counts only if the old version had no other result to choose from.

use std::collections::BTreeSet;

use super::machine::Machine;
use super::observation::Observation;
use super::program::Program;
use super::world::World;
use super::{Ending, Options, literal};
use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{Function, GlobalId, Module};

const INPUTS: u64 = 64;

/// For all runs of the old version of one function, and for each unless it takes no argument.
const STEPS: u64 = 500_000;
const STEPS_PER_RUN: u64 = 25_000;

/// So many public callers are tried for an internal function that differs.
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

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// On so many different inputs.
    Agrees(usize),
    Differs(Counterexample),
    /// With the reason.
    NotChecked(String),
}

/// [`super::run`] repeats it, given the seed and stubbed calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The function that was checked, or a caller of it.
    pub function: String,
    pub arguments: Vec<String>,
    pub seed: u64,
    /// The first difference, in sentences.
    pub difference: String,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Verdict::Agrees(1) => write!(formatter, "agrees on 1 input"),
            Verdict::Agrees(count) => write!(formatter, "agrees on {count} inputs"),
            Verdict::Differs(Counterexample { function, arguments, difference, .. }) => {
                write!(formatter, "differs on @{function}({}). {difference}", arguments.join(", "))
            }
            Verdict::NotChecked(reason) => write!(formatter, "not checked: {reason}"),
        }
    }
}

/// Two versions of a module, which need not have been read together.
pub struct Checker {
    before: Program,
    after: Program,
    scope: Scope,
}

/// What one input showed.
enum Trial {
    Agrees,
    Differs(String),
    Void(String),
}

impl Checker {
    pub fn new(before: &Module, after: &Module, scope: Scope) -> Checker {
        let mut before = Program::new(before.clone(), None);
        let after = Program::new(after.clone(), Some(&before));
        before.other = Some(after.module.clone());
        Checker { before, after, scope }
    }

    /// Checks a function of the module before against its namesake.
    pub fn check(&self, id: GlobalId) -> Verdict {
        let verdict = self.check_alone(id);
        let callers = match &verdict {
            Verdict::Differs(_) if self.scope == Scope::Module => self.public_callers(id),
            _ => None,
        };
        let Some(callers) = callers else { return verdict };
        let confirmed = callers
            .into_iter()
            .map(|own| self.check_alone(own))
            .find(|own| matches!(own, Verdict::Differs(_)));
        confirmed.unwrap_or_else(|| {
            Verdict::NotChecked(format!(
                "it is internal, and may rely on what its callers do. Called alone, it {verdict}"
            ))
        })
    }

    /// Runs both versions on one input, and says what differs, as [`Checker::check`] judges it.
    pub fn run(
        &self,
        id: GlobalId,
        arguments: &[String],
        options: &Options,
    ) -> Result<([super::Execution; 2], Verdict), super::CallError> {
        let new = self.counterpart(id).map_err(|message| super::CallError { message })?;
        let mut world = World::new(&self.before, id, options.seed);
        let texts: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let values = literal::arguments(&self.before, &mut world, id, &texts)?;
        let before = Machine::new(&self.before, &mut world, options).run(id, values.clone());
        let mut machine = Machine::new(&self.after, &mut world, options);
        machine.is_strict = matches!(before.execution.ending, Ending::Undefined(_));
        let after = machine.run(new, values.clone());
        let verdict = match self.trial([id, new], &values, &mut world, options, &before) {
            Trial::Agrees => Verdict::Agrees(1),
            Trial::Differs(difference) => {
                self.counterexample(id, arguments.to_vec(), options.seed, difference)
            }
            Trial::Void(reason) => Verdict::NotChecked(reason),
        };
        Ok(([before.execution, after.execution], verdict))
    }

    fn check_alone(&self, id: GlobalId) -> Verdict {
        let (module, new) = match self.counterpart(id) {
            Ok(new) => (&self.before.module, new),
            Err(reason) => return Verdict::NotChecked(reason),
        };
        let parameters = module.function(id).map_or(&[][..], |function| function.parameters());
        let steps = if parameters.is_empty() { STEPS } else { STEPS_PER_RUN };
        let (mut agreed, mut spent, mut reason, mut tried) = (0, 0, None, BTreeSet::new());
        for seed in 0..INPUTS {
            let mut world = World::new(&self.before, id, seed);
            let Some(arguments) = literal::drawn(module, &mut world, parameters) else {
                return Verdict::NotChecked("the interpreter cannot make its arguments".into());
            };
            if tried.contains(&arguments) || spent >= STEPS {
                continue;
            }
            // From the start again, so that the seed and the arguments alone repeat the run.
            world.random.seed(seed);
            let texts: Vec<&str> = arguments.iter().map(String::as_str).collect();
            let Ok(values) = literal::arguments(&self.before, &mut world, id, &texts) else {
                continue;
            };
            let options = Options { steps, depth: 500, memory: 16 << 20, seed, stub_calls: true };
            let before = Machine::new(&self.before, &mut world, &options).run(id, values.clone());
            spent += before.steps;
            match self.trial([id, new], &values, &mut world, &options, &before) {
                Trial::Agrees => agreed += 1,
                Trial::Differs(difference) => {
                    return self.counterexample(id, arguments, seed, difference);
                }
                Trial::Void(why) => reason = reason.or(Some(why)),
            }
            if !world.was_consulted() {
                tried.insert(arguments);
            }
        }
        match agreed {
            0 => Verdict::NotChecked(reason.unwrap_or_else(|| "no input could be made".into())),
            count => Verdict::Agrees(count),
        }
    }

    fn trial(
        &self,
        [id, new]: [GlobalId; 2],
        values: &[super::datum::Datum],
        world: &mut World,
        options: &Options,
        before: &Observation,
    ) -> Trial {
        let ending = &before.execution.ending;
        if matches!(ending, Ending::Undefined(_) | Ending::Limit(_) | Ending::Unsupported(_)) {
            return Trial::Void(format!("the version before {ending}"));
        }
        // No pass makes a function this much slower, so what runs out does not end.
        let ample = Options {
            steps: before.steps.saturating_mul(20).saturating_add(STEPS),
            ..options.clone()
        };
        let mut machine = Machine::new(&self.after, world, &ample);
        machine.is_strict = false;
        let after = machine.run_showing(new, values.to_vec(), &before.addresses());
        let new_ending = &after.execution.ending;
        if matches!(new_ending, Ending::Unsupported(_))
            || matches!(new_ending, Ending::Limit(_)) && after.steps <= ample.steps
        {
            return Trial::Void(format!("the version after {new_ending}"));
        }
        let again = |world: &mut World, is_mirrored| {
            let mut machine = Machine::new(&self.before, world, &ample);
            machine.memory.is_mirrored = is_mirrored;
            machine.run_showing(id, values.to_vec(), &after.addresses())
        };
        // The version after may have touched memory that the one before did not.
        let wider = (after.addresses() != before.addresses()).then(|| again(world, false));
        let before = wider.as_ref().unwrap_or(before);
        let name =
            |world: &World, address| super::outside::pointer_text(&self.before, world, address);
        let Some(difference) = before.difference(&after, world, &name) else {
            return Trial::Agrees;
        };
        let depends_on_addresses = |world: &mut World| {
            let mirrored = again(world, true);
            before.difference(&mirrored, world, &name).map(|_| "where objects lie in memory")
        };
        match before
            .doubt
            .or(after.doubt.filter(|own| *own != super::compute::FROZEN))
            .or_else(|| depends_on_addresses(world))
        {
            Some(doubt) => Trial::Void(format!("the result depends on {doubt}")),
            None => Trial::Differs(difference),
        }
    }

    fn counterexample(
        &self,
        id: GlobalId,
        arguments: Vec<String>,
        seed: u64,
        difference: String,
    ) -> Verdict {
        Verdict::Differs(Counterexample {
            function: self.before.name(id),
            arguments,
            seed,
            difference,
        })
    }

    /// The same function in the module after, if the two can be run alike.
    fn counterpart(&self, id: GlobalId) -> Result<GlobalId, String> {
        let (before, after) = (&self.before.module, &self.after.module);
        let is_related = std::ptr::eq(before.context(), after.context());
        let new = if is_related { Some(id) } else { after.find(&self.before.name(id)) };
        let defined =
            |module: &'_ Module, id| module.function(id).filter(|own| own.has_body()).cloned();
        let (Some(old), Some((new, function))) =
            (defined(before, id), new.and_then(|new| Some((new, defined(after, new)?))))
        else {
            return Err("only one version has it".into());
        };
        // Names of types differ between texts, so their sizes stand for them.
        let shape = |module: &Module, function: &Function| -> Vec<_> {
            let types =
                function.parameters().iter().map(|own| own.ty).chain([function.result_type()]);
            types.map(|ty| (super::datum::lane_type(module, ty), module.bit_size(ty))).collect()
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

    /// The nearest callers that other modules can call. `None` if the function is one, or has no caller.
    fn public_callers(&self, id: GlobalId) -> Option<Vec<GlobalId>> {
        let module = &self.before.module;
        let is_public =
            |id| module.function(id).is_some_and(|own| !own.header().linkage.is_local());
        let graph = Analyses::default().get::<CallGraph>(Subject::of_module(module));
        let (mut reached, mut seen, mut next) = (vec![id], BTreeSet::from([id]), 0);
        while let Some(&callee) = reached.get(next) {
            if !is_public(callee) {
                reached.extend(graph.callers(callee).filter(|caller| seen.insert(*caller)));
            }
            next += 1;
        }
        (reached.len() > 1)
            .then(|| reached.into_iter().filter(|own| is_public(*own)).take(CALLERS).collect())
    }
}
