//! Runs both versions of a function, and turns their paths into overlays.

use std::collections::BTreeMap;

use passlens::diff::{FunctionPair, Side};
use passlens::interpreter::{self, Checker, Ending, Options, Scope};

use crate::drawing::Drawing;
use crate::types::{Call, Execution, Mark, Overlay, Paths, Tone, Trial, anchor_text};

/// Under a second's work.
const MOST_STEPS: u64 = 5_000_000;
const MOST_BYTES: u64 = 32 << 20;
const SHOWN_OUTPUT: usize = 4000;
const SHOWN_EVENTS: usize = 50;

pub(crate) const SIDES: [Side; 2] = [Side::Before, Side::After];

/// How often each block and each edge of the whole diff ran, by its index.
struct Counts {
    blocks: Vec<u64>,
    edges: Vec<u64>,
}

impl Drawing {
    /// None for a call graph.
    pub fn execute(&self, mut call: Call) -> Option<Trial> {
        let pair = self.pair.as_ref()?;
        let Some((id, _)) = pair.function(Side::Before) else {
            return Some(Trial {
                scene: self.id,
                problem: Some("only one version has it".into()),
                ..Trial::default()
            });
        };
        let [before, after] = SIDES.map(|side| pair.module(side));
        let checker = Checker::new(before, after, Scope::Function);
        let parameters = before.function(id).into_iter().flat_map(|function| function.parameters());
        let parameters: Vec<_> = parameters
            .map(|own| {
                (
                    format!("%{}", before.context().bare_name(own.name)),
                    passlens::type_text(before, own.ty),
                )
            })
            .collect();
        if call.arguments.as_ref().is_none_or(|own| own.len() != parameters.len()) {
            let sample = checker.sample(id, call.seed.into());
            let (arguments, seed) = sample.unwrap_or((vec![String::new(); parameters.len()], 0));
            call = Call { arguments: Some(arguments), seed: seed as u32 };
        }
        let mut options = Options::default();
        (options.steps, options.memory) = (MOST_STEPS, MOST_BYTES);
        (options.seed, options.stub_calls) = (call.seed.into(), true);
        let outcome = checker.run(id, call.arguments.as_deref().unwrap_or_default(), &options);
        let trial = Trial { scene: self.id, parameters, call, ..Trial::default() };
        let (runs, verdict) = match outcome {
            Ok(outcome) => outcome,
            Err(error) => return Some(Trial { problem: Some(error.message), ..trial }),
        };
        let [old, new] = [0, 1].map(|index| self.counts(&runs[index], pair, SIDES[index]));
        Some(Trial {
            runs: runs.iter().zip(SIDES).map(|(run, side)| describe(run, pair, side)).collect(),
            verdict: Some(verdict.into()),
            paths: Paths {
                unified: self.fold_overlay(path(&old, &new)),
                before: self.fold_overlay(path(&old, &old)),
                after: self.fold_overlay(path(&new, &new)),
            },
            ..trial
        })
    }

    fn counts(&self, run: &interpreter::Execution, pair: &FunctionPair, side: Side) -> Counts {
        let (diff, key) = (&self.whole, |block| pair.anchor(side, block).0);
        let blocks: BTreeMap<_, _> =
            run.blocks.iter().map(|(block, count)| (key(*block), *count)).collect();
        let edges: BTreeMap<_, _> =
            run.edges.iter().map(|(from, to, count)| ([key(*from), key(*to)], *count)).collect();
        let ends =
            diff.edges.iter().map(|edge| [edge.from, edge.to].map(|end| diff.blocks[end].anchor.0));
        Counts {
            blocks: diff
                .blocks
                .iter()
                .map(|block| blocks.get(&block.anchor.0).copied().unwrap_or(0))
                .collect(),
            edges: ends.map(|ends| edges.get(&ends).copied().unwrap_or(0)).collect(),
        }
    }
}

/// What only the version before ran has another hue.
fn path(before: &Counts, after: &Counts) -> Overlay {
    let taken = |before: &[u64], after: &[u64]| -> Vec<_> {
        let pairs = before.iter().copied().zip(after.iter().copied()).enumerate();
        let tone = |new| if new > 0 { Tone::Medium } else { Tone::Contrast };
        pairs
            .filter(|(_, counts)| *counts != (0, 0))
            .map(|(index, (old, new))| (index, tone(new), old, new))
            .collect()
    };
    let marks = taken(&before.blocks, &after.blocks).into_iter().map(|(block, tone, old, new)| {
        let text = if old == new { format!("{new}×") } else { format!("{old}× → {new}×") };
        Mark { block, tone: Some(tone), text }
    });
    let edges =
        taken(&before.edges, &after.edges).into_iter().map(|(index, tone, ..)| (index, tone));
    Overlay { marks: marks.collect(), edges: edges.collect(), ..Overlay::default() }
}

fn describe(run: &interpreter::Execution, pair: &FunctionPair, side: Side) -> Execution {
    let (module, id) = (pair.module(side), pair.function(side).map(|(id, _)| id));
    let mut effects =
        String::from_utf8_lossy(&run.output[..run.output.len().min(SHOWN_OUTPUT)]).into_owned();
    if !effects.is_empty() && !effects.ends_with('\n') {
        effects.push('\n');
    }
    effects.extend(run.events.iter().take(SHOWN_EVENTS).map(|event| format!("[{event}]\n")));
    if run.output.len() > SHOWN_OUTPUT || run.events.len() > SHOWN_EVENTS {
        effects.push('…');
    }
    let name = |other| module.context().bare_name(module.global_name(other)).into_owned();
    Execution {
        ending: run.ending.to_string(),
        failed: matches!(
            run.ending,
            Ending::Undefined(_) | Ending::Limit(_) | Ending::Unsupported(_)
        ),
        anchor: run
            .place
            .filter(|(own, _)| Some(*own) == id)
            .map(|(_, at)| anchor_text(pair.anchor(side, at))),
        elsewhere: run.place.filter(|(own, _)| Some(*own) != id).map(|(other, _)| name(other)),
        instructions: run.instructions as f64,
        effects,
    }
}
