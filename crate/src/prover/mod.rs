//! Proves that a new version of a function, the target, does only what the old one, the source,
//! allows.
//!
//! Both are run on symbolic inputs, and a SAT solver looks for an input on which they part. It is
//! sound before it is strong: what it does not model ends the proof. It refutes nothing by itself,
//! and only names inputs for the interpreter to try. docs/prover.md says what it assumes.
//!
//! ```
//! use passlens::verdict::Proof;
//!
//! let text = "define i8 @src(i8 %x) { %y = mul i8 %x, 4  ret i8 %y }
//!             define i8 @tgt(i8 %x) { %y = shl i8 %x, 2  ret i8 %y }";
//! let module = passlens::read(text).into_result()?;
//! let functions = ["src", "tgt"].map(|name| module.find(name).unwrap());
//! assert_eq!(passlens::prover::prove([&module; 2], functions), Proof::Complete(None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod choices;
mod execution;
mod float;
mod formula;
mod integer;
mod interface;
mod memory;
mod promises;
mod refinement;
mod search;
#[cfg(test)]
mod tests;
mod twins;
mod value;
mod witness;
mod world;

use formula::{OverBudget, Terms};
use interface::{Interface, Version};
use refinement::Obligation;
use search::Search;
use world::{Inputs, World};

use crate::ir::{GlobalId, Module};
use crate::limits::{PROOF_ITERATIONS, PROOF_WORK};
use crate::verdict::{Proof, TestInput};

/// What a proof rests on if the function calls one that has a body.
pub(crate) const SAME_CALLEES: &str =
    "It takes each function that it calls to do the same in both versions.";

/// Tries to prove that the second function refines the first. It reads the two bodies, and the
/// declarations, variables and initialisers that they name.
pub fn prove(modules: [&Module; 2], functions: [GlobalId; 2]) -> Proof {
    let versions = [0, 1].map(|side| {
        let function = modules[side].function(functions[side]).filter(|it| it.has_valid_body())?;
        Some(Version { module: modules[side], function })
    });
    let [Some(source), Some(target)] = versions else {
        return Proof::Abandoned("it needs a valid body in both versions".into());
    };
    let terms = &Terms::new(PROOF_WORK);
    let proof = Interface::between(source, target)
        .and_then(|interface| Prover { terms, source, target, interface }.deepen());
    proof.unwrap_or_else(|stop| Proof::Abandoned(stop.reason()))
}

/// Why a proof, or one path of a run, goes no further.
enum Stop {
    Unproved(String),
    OverBudget,
}

type Attempt<T> = Result<T, Stop>;

fn unmodelled<T>(what: impl std::fmt::Display) -> Attempt<T> {
    Err(Stop::Unproved(format!("the prover does not model {what}")))
}

impl From<OverBudget> for Stop {
    fn from(_: OverBudget) -> Stop {
        Stop::OverBudget
    }
}

impl Stop {
    fn reason(self) -> String {
        match self {
            Stop::Unproved(reason) => reason,
            Stop::OverBudget => "a proof would take more work than the prover may spend".into(),
        }
    }
}

struct Prover<'a> {
    terms: &'a Terms,
    source: Version<'a>,
    target: Version<'a>,
    interface: Interface,
}

/// What one bound on loops and one kind of input showed.
enum Finding {
    Suspect(Vec<TestInput>),
    Holds(Coverage),
}

struct Coverage {
    /// Every run is within the bound.
    is_complete: bool,
    is_empty: bool,
    could_meet_undef: bool,
    calls_a_definition: bool,
}

impl Prover<'_> {
    /// Unrolls further while that is cheap. Inputs with undefined bits come last, since they cost
    /// most and make the least telling counterexamples.
    fn deepen(&self) -> Attempt<Proof> {
        let has_poison = self.source.module.dialect().has_poison();
        let plain = if has_poison { Inputs::Poison } else { Inputs::Defined };
        let mut bounded = Err(Stop::Unproved("no run ends within the bound on loops".into()));
        for bound in PROOF_ITERATIONS {
            let work = self.terms.work_left();
            let mut finding = self.attempt(bound, plain);
            if let Ok(Finding::Holds(Coverage {
                could_meet_undef: true, is_empty: false, ..
            })) = finding
            {
                finding = self.attempt_with_undef(bound, work - self.terms.work_left());
            }
            match finding {
                Ok(Finding::Suspect(inputs)) => return Ok(Proof::Suspect(inputs)),
                Ok(Finding::Holds(coverage)) if coverage.is_complete => {
                    return Ok(Proof::Complete(
                        coverage.calls_a_definition.then(|| SAME_CALLEES.into()),
                    ));
                }
                Ok(Finding::Holds(coverage)) if coverage.is_empty => {}
                Ok(Finding::Holds(_)) => bounded = Ok(Proof::Bounded(bound)),
                Err(stop) => return bounded.or(Err(stop)),
            }
            if (work - self.terms.work_left()) * 16 > self.terms.work_left() {
                break;
            }
        }
        bounded
    }

    /// With a good guess of the source's choices, this takes little more than it took without.
    fn attempt_with_undef(&self, bound: u32, spent: u64) -> Attempt<Finding> {
        let most = PROOF_WORK / 4 + 4 * spent;
        match self.terms.limited(most, || self.attempt(bound, Inputs::PoisonOrUndef)) {
            Err(Stop::OverBudget) => Err(Stop::Unproved(
                "it holds where no input is undef, but the prover could not finish the other \
                 cases, which noundef would rule out"
                    .into(),
            )),
            finding => finding,
        }
    }

    fn attempt(&self, bound: u32, inputs: Inputs) -> Attempt<Finding> {
        let (terms, interface) = (self.terms, &self.interface);
        let world = &mut World::new(
            terms,
            self.source.module.data_layout(),
            inputs,
            interface.tracks_origins,
        );
        // The target goes first, since the source's stack slots may lie where the target's do.
        let target = execution::run(world, self.target, Some(interface), bound)?;
        let source = execution::run(world, self.source, None, bound)?;
        let mut obligations =
            refinement::obligations(terms, [&source, &target], &interface.restricted)?;
        let unmodelled: Vec<_> = source.unmodelled.iter().chain(&target.unmodelled).collect();
        let beyond_bound = [&source.beyond_bound[..], &target.beyond_bound].concat();
        let is_unmodelled = terms.any(unmodelled.iter().map(|(guard, _)| *guard));

        // Where the source goes out of sight, it might do anything.
        let out_of_sight = source.unmodelled.iter().map(|(guard, _)| *guard);
        let excuses = source.undefined.iter().chain(&source.beyond_bound).copied();
        let mut search = Search::new(terms, &world.facts, excuses.chain(out_of_sight).collect());
        if let Some(model) = search.counterexample(&obligations, terms.truth(true))? {
            let is_plain = witness::is_plain(world, &source.taken);
            let plainer = search.counterexample(&obligations, is_plain).ok().flatten();
            let taken = [&source.taken, &target.taken];
            return Ok(Finding::Suspect(witness::inputs(
                world,
                self.source,
                taken,
                &plainer.unwrap_or(model),
            )));
        }

        if !is_unmodelled.is_false() {
            obligations.push(Obligation::never(is_unmodelled));
            search.excuse([&source.undefined[..], &source.beyond_bound].concat());
            if let Some(model) = search.counterexample(&obligations, terms.truth(true))? {
                let met =
                    unmodelled.iter().find(|(guard, _)| !model.fill_in(&[*guard])[0].is_false());
                return Err(Stop::Unproved(met.unwrap_or(&unmodelled[0]).1.clone()));
            }
        }
        obligations.push(Obligation::never(terms.any(beyond_bound.clone())));
        search.excuse(source.undefined.clone());
        let is_complete = beyond_bound.is_empty()
            || search.counterexample(&obligations, terms.truth(true))?.is_none();
        search.excuse([source.undefined, beyond_bound].concat());
        Ok(Finding::Holds(Coverage {
            is_complete,
            is_empty: !is_complete && !search.has_a_run()?,
            could_meet_undef: world.could_meet_undef,
            calls_a_definition: source.calls_a_definition || target.calls_a_definition,
        }))
    }
}
