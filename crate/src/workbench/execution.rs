//! Runs both versions of a drawing's function, and turns their paths into overlays.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::rewrite::Rewrite;
use super::{Compared, Drawing, Error, Mark, Origin, Overlay, Result, Source, Tone};
use crate::interpreter::{Checker, Ending, Execution, Options, SAMPLES, Scope};
use crate::ir::{Entity, GlobalId, Module};
use crate::language::type_text;
use crate::listing::{Anchor, Side};
use crate::timeline::Subject;
use crate::verdict::{TestInput, Verdict};

/// Under a second's work.
const MOST_STEPS: u64 = 5_000_000;
const MOST_BYTES: u64 = 32 << 20;
const SHOWN_OUTPUT: usize = 4000;
const SHOWN_EVENTS: usize = 50;

/// What to call a function with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// Literals. Without them an input is picked, whose seed is this one or soon after.
    pub arguments: Option<Vec<String>>,
    /// Facts about the world, such as `@g = [i32 7]` or `@next returns 1, 0`.
    pub givens: Vec<String>,
    /// Decides what buffers hold and what unknown functions return.
    pub seed: u64,
}

/// Both versions of a function on one input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trial {
    /// The name and the type of each.
    pub parameters: Vec<(String, String)>,
    /// With the arguments that were picked, if none were given.
    pub call: Call,
    /// Those with which `passlens diff` repeats it. None for a log, which that does not take.
    pub flags: String,
    /// The seed from which another input would be picked.
    pub next_seed: u64,
    /// Why nothing ran.
    pub problem: Option<String>,
    /// Before and after.
    pub outcomes: Vec<Outcome>,
    /// On this input alone.
    pub verdict: Option<Verdict>,
    /// The blocks and edges that ran, for the unified view and for those before and after.
    pub paths: [Overlay; 3],
}

/// How one run went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// "returns 42"
    pub ending: String,
    /// It ended in undefined behaviour, at a limit, or at something that cannot be run.
    pub failed: bool,
    /// The instruction at which it ended early, if that is in the picture.
    pub anchor: Option<Anchor>,
    /// Or else the function in which it did.
    pub elsewhere: Option<String>,
    /// How many ran.
    pub instructions: u64,
    /// The start of what it printed, its first unknown calls, and the buffers that it wrote.
    pub effects: String,
}

/// Of both versions.
pub(super) struct Runs {
    executions: [Execution; 2],
    rewrite: Rewrite,
}

/// How often each block and each edge of the whole diff ran, by its index.
struct Counts {
    blocks: Vec<u64>,
    edges: Vec<u64>,
}

impl Source {
    /// Runs both versions on one input. The trial has no paths, and its outcomes no places.
    pub(super) fn trial(
        &self,
        subject: Subject,
        steps: Range<usize>,
        mut call: Call,
    ) -> Result<(Trial, Option<Runs>)> {
        let Subject::Function(function) = subject else { return Err(Error::NoModule) };
        let rewrite = match self.rewrite(function, steps)? {
            Ok(rewrite) => rewrite,
            Err(problem) => {
                return Ok((Trial { problem: Some(problem), ..Trial::default() }, None));
            }
        };
        let ([before, after], id) = (&rewrite.modules, rewrite.functions[0]);
        let (checker, parameters) =
            (Checker::new(before, after, Scope::Function), parameters(before, id));
        if call.arguments.is_none() {
            let blank = (vec![String::new(); parameters.len()], 0);
            let (arguments, seed) = checker.sample(id, call.seed).unwrap_or(blank);
            call = Call { arguments: Some(arguments), seed, ..call };
        }
        let options = Options {
            steps: MOST_STEPS,
            memory: MOST_BYTES,
            seed: call.seed,
            stub_calls: true,
            ..Options::default()
        };
        let arguments = call.arguments.clone().unwrap_or_default();
        let input = TestInput { arguments, givens: call.givens.clone(), seed: call.seed };
        let result = checker.run(id, &input, &options);
        let flags = match self.origin {
            Origin::Run(_) | Origin::Texts(..) => {
                input.replay_flags(&self.catalog.both_names(subject))
            }
            Origin::Other => String::new(),
        };
        let next_seed = call.seed.saturating_add(SAMPLES);
        let trial = Trial { parameters, next_seed, call, flags, ..Trial::default() };
        Ok(match result {
            Ok((executions, verdict)) => {
                let outcomes = executions.iter().map(outcome).collect();
                let verdict = Some(rewrite.qualified(verdict));
                (Trial { outcomes, verdict, ..trial }, Some(Runs { executions, rewrite }))
            }
            Err(error) => (Trial { problem: Some(error.message), ..trial }, None),
        })
    }
}

impl Drawing {
    /// Runs both versions on one input. Arguments of another number are replaced by picked ones.
    pub fn execute(&self, call: Call) -> Result<Trial> {
        let Compared { subject, steps, .. } = &*self.compared;
        let trial = |call| self.source.trial(*subject, steps.clone(), call);
        let (seed, count) = (call.seed, call.arguments.as_ref().map(Vec::len));
        let (mut trial, runs) = match trial(call)? {
            (first, None) if count.is_some_and(|count| count != first.parameters.len()) => {
                trial(Call { seed, ..Call::default() })?
            }
            result => result,
        };
        let Some(runs) = runs else { return Ok(trial) };
        let anchors = Side::BOTH.map(|side| self.anchors(side));
        for side in Side::BOTH {
            runs.locate_ending(side, &anchors[side], &mut trial.outcomes[side as usize]);
        }
        let [old, new] = Side::BOTH.map(|side| self.counts(&runs.executions[side], &anchors[side]));
        let paths = [[&old, &new], [&old, &old], [&new, &new]]
            .map(|counts| self.fold_overlay(path(counts)));
        Ok(Trial { paths, ..trial })
    }

    /// What the diff calls the parts of one side, by what their listing calls them.
    fn anchors(&self, side: Side) -> FxHashMap<Anchor, Anchor> {
        let (pair, listing) = (&self.compared.pair, self.compared.pair.shared_listing(side));
        let mut anchors = FxHashMap::default();
        for part in listing.parts() {
            anchors.entry(listing.anchor(part)).or_insert_with(|| pair.anchor(side, part));
        }
        anchors
    }

    fn counts(&self, run: &Execution, anchors: &FxHashMap<Anchor, Anchor>) -> Counts {
        let (diff, indices) = (self.whole(), self.block_indices());
        let index = |block| indices.get(anchors.get(&Entity::Block(block).into())?).copied();
        let mut blocks = vec![0; diff.blocks.len()];
        for &(block, count) in &run.blocks {
            if let Some(index) = index(block) {
                blocks[index] = count;
            }
        }
        let taken = run
            .edges
            .iter()
            .filter_map(|(from, to, count)| Some(([index(*from)?, index(*to)?], *count)));
        let taken: FxHashMap<[usize; 2], u64> = taken.collect();
        let edges =
            diff.edges.iter().map(|edge| taken.get(&[edge.from, edge.to]).copied().unwrap_or(0));
        Counts { blocks, edges: edges.collect() }
    }
}

impl Runs {
    fn locate_ending(
        &self,
        side: Side,
        anchors: &FxHashMap<Anchor, Anchor>,
        outcome: &mut Outcome,
    ) {
        let Some((id, at)) = self.executions[side].place else { return };
        let module = &self.rewrite.modules[side];
        if id == self.rewrite.functions[side] {
            outcome.anchor = anchors.get(&Entity::from(at).into()).copied();
        } else {
            outcome.elsewhere = Some(module.context().bare_name(module.global_name(id)).into());
        }
    }
}

fn parameters(module: &Module, id: GlobalId) -> Vec<(String, String)> {
    let parameters = module.function(id).into_iter().flat_map(|function| function.parameters());
    let described = parameters.map(|parameter| {
        (
            format!("%{}", module.context().bare_name(parameter.name)),
            type_text(module, parameter.ty),
        )
    });
    described.collect()
}

/// What only the version before ran has another hue.
fn path([before, after]: [&Counts; 2]) -> Overlay {
    let taken = |before: &[u64], after: &[u64]| -> Vec<_> {
        let pairs = before.iter().copied().zip(after.iter().copied()).enumerate();
        let tone = |new| if new > 0 { Tone::Medium } else { Tone::Contrast };
        let run = pairs.filter(|(_, counts)| *counts != (0, 0));
        run.map(|(index, (old, new))| (index, tone(new), old, new)).collect()
    };
    let marks = taken(&before.blocks, &after.blocks).into_iter().map(|(block, tone, old, new)| {
        let text = if old == new { format!("{new}×") } else { format!("{old}× → {new}×") };
        Mark { block, tone: Some(tone), text }
    });
    let edges =
        taken(&before.edges, &after.edges).into_iter().map(|(index, tone, ..)| (index, tone));
    Overlay { marks: marks.collect(), edges: edges.collect(), ..Overlay::default() }
}

fn outcome(run: &Execution) -> Outcome {
    let mut effects =
        String::from_utf8_lossy(&run.output[..run.output.len().min(SHOWN_OUTPUT)]).into_owned();
    if !effects.is_empty() && !effects.ends_with('\n') {
        effects.push('\n');
    }
    effects.extend(run.events.iter().take(SHOWN_EVENTS).map(|event| format!("[{event}]\n")));
    if run.output.len() > SHOWN_OUTPUT || run.events.len() > SHOWN_EVENTS {
        effects.push_str("…\n");
    }
    effects.extend(run.buffers.iter().map(|buffer| format!("{buffer}\n")));
    Outcome {
        ending: run.ending.to_string(),
        failed: matches!(
            run.ending,
            Ending::Undefined(_) | Ending::Limit(_) | Ending::Unsupported(_)
        ),
        anchor: None,
        elsewhere: None,
        instructions: run.instructions,
        effects,
    }
}
