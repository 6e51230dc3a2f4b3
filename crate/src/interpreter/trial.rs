//! Runs both versions of a function on one input, and judges what they do.
//!
//! An input counts only if the version before comes to a defined end on it. A difference counts
//! only if no other choice that was open to the version before would remove it.

use std::rc::Rc;

use super::choice::{Choices, FROZEN, PLACEMENT, Role, Strategy};
use super::constants::Constants;
use super::datum::Datum;
use super::difference::{Comparer, Difference};
use super::machine::Machine;
use super::observation::Observation;
use super::refinement::{Checker, STEPS};
use super::world::World;
use super::{CallError, Ending, Options, input};
use crate::ir::GlobalId;
use crate::verdict::TestInput;

/// How many runs of the version before may go into the search for one that explains a difference.
const GUESSES: usize = 8;
const LEAVES: usize = 128;

/// The two versions of one function.
pub(crate) struct Rewrite<'a> {
    pub checker: &'a Checker,
    pub old: GlobalId,
    pub new: GlobalId,
    pub constants: Rc<Constants>,
}

pub(crate) enum Finding {
    Agrees,
    Differs(String),
    /// They differ, but perhaps rightly.
    Excused(String),
    /// The input does not count.
    Skipped(String),
}

/// One input, and how the version before behaved on it.
pub(crate) struct Trial<'a> {
    rewrite: &'a Rewrite<'a>,
    arguments: Vec<Datum>,
    pub world: World,
    options: Options,
    pub before: Observation,
    /// Once it has been run.
    pub after: Option<Observation>,
    /// Of all runs of the version before.
    pub steps: u64,
}

/// Whether this seed lays objects out in the second way, with no more alignment than they ask for.
pub(crate) fn is_mirrored(seed: u64) -> bool {
    seed % 4 == 3
}

impl<'a> Rewrite<'a> {
    pub(crate) fn new(checker: &'a Checker, old: GlobalId, new: GlobalId) -> Rewrite<'a> {
        let constants = Rc::new(Constants::of(&[(&checker.before, old), (&checker.after, new)]));
        Rewrite { checker, old, new, constants }
    }

    /// Runs the version before. The seed is that of `input`.
    pub(crate) fn begin(
        &'a self,
        input: &TestInput,
        options: &Options,
    ) -> Result<Trial<'a>, CallError> {
        let (checker, options) = (self.checker, Options { seed: input.seed, ..*options });
        let mut world = World::new(&checker.before, self.constants.clone(), input.seed);
        let arguments =
            input::read(&[&checker.before, &checker.after], &mut world, self.old, input)?;
        let choices = Choices::new(Role::Before, Strategy::Seeded, input.seed);
        let before = self.run(&mut world, &options, &arguments, choices, is_mirrored(input.seed));
        let steps = before.steps;
        Ok(Trial { rewrite: self, arguments, world, options, before, after: None, steps })
    }

    fn run(
        &self,
        world: &mut World,
        options: &Options,
        arguments: &[Datum],
        choices: Choices,
        is_mirrored: bool,
    ) -> Observation {
        let (before, after) = (&self.checker.before, &self.checker.after);
        let (program, counterpart, id) = match choices.role {
            Role::After => (after, before, self.new),
            _ => (before, after, self.old),
        };
        let mut machine = Machine::new(program, world, options);
        machine.counterpart = Some(counterpart);
        machine.choices = choices;
        machine.memory.is_mirrored = is_mirrored;
        machine.memory.keeps_initial = true;
        machine.run(id, arguments.to_vec())
    }
}

impl Trial<'_> {
    /// Runs the version after, unless the input does not count.
    pub(crate) fn judge(&mut self) -> Finding {
        if let Some(reason) = fault(&self.before) {
            return Finding::Skipped(reason);
        }
        // No pass makes a function this much slower, so what takes longer does not end.
        let endless = self.before.steps.saturating_mul(20).saturating_add(STEPS);
        let after = self.run_after(endless.min(self.options.steps.saturating_add(20 * STEPS)));
        let finding = match &after.execution.ending {
            Ending::Limit(_) if after.steps > endless => self.compare(&after),
            ending @ (Ending::Limit(_) | Ending::Unsupported(_)) => {
                Finding::Skipped(format!("the version after {ending}"))
            }
            _ => self.compare(&after),
        };
        self.after = Some(after);
        finding
    }

    pub(crate) fn run_after(&mut self, steps: u64) -> Observation {
        let (seed, options) = (self.options.seed, Options { steps, ..self.options });
        let choices = Choices::new(Role::After, Strategy::Seeded, seed);
        self.rewrite.run(&mut self.world, &options, &self.arguments, choices, is_mirrored(seed))
    }

    fn compare(&mut self, after: &Observation) -> Finding {
        let difference = match difference(self.rewrite, &mut self.world, &self.before, after) {
            Difference::None => return Finding::Agrees,
            Difference::Excused(cause) => return excused(cause),
            Difference::Found(difference) => difference,
        };
        if self.before.choices.has_chosen
            && let Some(finding) = self.guess(after).or_else(|| self.exhaust(after))
        {
            return finding;
        }
        let cause = self.before.choices.nondeterminism.or(after.choices.nondeterminism);
        let cause = cause.or_else(|| {
            let moved = self.rerun(Strategy::Seeded, !is_mirrored(self.options.seed));
            let difference = self::difference(self.rewrite, &mut self.world, &self.before, &moved);
            (difference != Difference::None).then_some(PLACEMENT)
        });
        cause.map_or(Finding::Differs(difference), excused)
    }

    /// Lets `freeze` give the values that the version after shows.
    fn guess(&mut self, after: &Observation) -> Option<Finding> {
        let passed = after.events.iter().flat_map(|event| &event.arguments);
        let shown = after.result.iter().chain(passed).flat_map(|seen| seen.value.scalars());
        let shown =
            shown.filter_map(
                |scalar| if let Datum::Word(word) = scalar { Some(word.bits) } else { None },
            );
        let shown: Vec<u128> = shown.take(256).collect();
        let mut guesses = vec![after.choices.frozen.clone(), shown.clone()];
        for value in [0, 1, u128::MAX].into_iter().chain(shown) {
            if guesses.len() < GUESSES && !guesses.contains(&vec![value]) {
                guesses.push(vec![value]);
            }
        }
        for values in guesses {
            if self.before.choices.frozen.is_empty() || self.steps > STEPS {
                break;
            }
            let before = self.rerun(Strategy::Replay(values), is_mirrored(self.options.seed));
            if matches!(before.execution.ending, Ending::Undefined(_)) {
                return fault(&before).map(Finding::Skipped);
            }
            if fault(&before).is_none()
                && difference(self.rewrite, &mut self.world, &before, after) == Difference::None
            {
                return Some(Finding::Agrees);
            }
        }
        None
    }

    /// Makes every choice of the version before in turn. `None` if each shows a difference.
    fn exhaust(&mut self, after: &Observation) -> Option<Finding> {
        let (mut path, mut cause) = (Vec::new(), None);
        for _ in 0..LEAVES {
            let before = self.rerun(Strategy::Exhaustive(path), is_mirrored(self.options.seed));
            let choices = &before.choices;
            let open = choices.freedom.unwrap_or(FROZEN);
            if let Some(reason) = fault(&before) {
                let is_real =
                    matches!(before.execution.ending, Ending::Undefined(_)) && !choices.is_forced;
                return Some(if is_real { Finding::Skipped(reason) } else { excused(open) });
            }
            match difference(self.rewrite, &mut self.world, &before, after) {
                Difference::None if !choices.is_forced => return Some(Finding::Agrees),
                Difference::None => cause = Some(open),
                Difference::Excused(excuse) => cause = Some(excuse),
                Difference::Found(_) => cause = cause.or(choices.nondeterminism),
            }
            let Some(next) = choices.next_path() else { return cause.map(excused) };
            if self.steps > STEPS {
                break;
            }
            path = next;
        }
        Some(excused(self.before.choices.freedom.unwrap_or(FROZEN)))
    }

    fn rerun(&mut self, strategy: Strategy, is_mirrored: bool) -> Observation {
        let choices = Choices::new(Role::Before, strategy, self.options.seed);
        let run =
            self.rewrite.run(&mut self.world, &self.options, &self.arguments, choices, is_mirrored);
        self.steps += run.steps;
        run
    }
}

fn difference(
    rewrite: &Rewrite,
    world: &mut World,
    before: &Observation,
    after: &Observation,
) -> Difference {
    let checker = rewrite.checker;
    Comparer::new(&checker.before, world, &|start| checker.compares_internal(start))
        .compare(before, after)
}

/// Why a run of the version before says nothing of the version after.
fn fault(before: &Observation) -> Option<String> {
    let ending = &before.execution.ending;
    let is_faulty =
        matches!(ending, Ending::Undefined(_) | Ending::Limit(_) | Ending::Unsupported(_));
    is_faulty.then(|| format!("the version before {ending}"))
}

fn excused(cause: &str) -> Finding {
    Finding::Excused(format!("the result depends on {cause}"))
}
