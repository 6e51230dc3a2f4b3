//! Runs of the interpreter, and what they show.

use passlens::{verdict, workbench};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Overlay, anchor_text};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, Tsify)]
pub struct Call {
    /// Literals. Without them the engine picks an input, and its seed is this one or soon after.
    pub arguments: Option<Vec<String>>,
    /// Facts about the world, such as `@g = [i32 7]` or `@next returns 1, 0`.
    #[serde(default)]
    pub givens: Vec<String>,
    /// Decides what buffers hold and what unknown functions return.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum VerdictKind {
    Proved,
    Agrees,
    Differs,
    Unchecked,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Verdict {
    pub kind: VerdictKind,
    /// "proved for every input", "agrees on 64 inputs", "differs on @f(3)" or "not checked".
    pub summary: String,
    /// What a proof rests on, why there is none, or the first difference.
    pub detail: String,
    /// The function to call, and how, to see the difference.
    pub example: Option<(String, Call)>,
    /// It is the test's, and the prover has yet to be asked.
    pub provisional: bool,
}

/// What one step did to one function.
#[derive(Debug, Serialize, Tsify)]
pub struct Rewrite {
    /// From 0.
    pub step: usize,
    pub name: String,
}

/// Both versions of a function on one input.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub scene: u32,
    /// The name and the type of each.
    pub parameters: Vec<(String, String)>,
    pub call: Call,
    /// Those with which `passlens diff` repeats it.
    pub flags: String,
    /// The seed from which another input would be picked.
    pub next_seed: u32,
    /// Why nothing ran.
    pub problem: Option<String>,
    /// Before and after.
    pub runs: Vec<Execution>,
    pub verdict: Option<Verdict>,
    pub paths: Paths,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Paths {
    pub unified: Overlay,
    pub before: Overlay,
    pub after: Overlay,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Execution {
    /// "returns 42"
    pub ending: String,
    /// It ended in undefined behaviour, at a limit, or at something that cannot be run.
    pub failed: bool,
    /// The instruction at which it ended early, if that is in the picture.
    pub anchor: Option<String>,
    /// Or else the function in which it did.
    pub elsewhere: Option<String>,
    pub instructions: f64,
    /// The start of what it printed, its first unknown calls, and the buffers that it wrote.
    pub effects: String,
}

impl From<verdict::Verdict> for Verdict {
    fn from(verdict: verdict::Verdict) -> Verdict {
        let (summary, detail) = (verdict.summary(), verdict.detail().unwrap_or_default());
        let (kind, example) = match verdict {
            verdict::Verdict::Proved(_) => (VerdictKind::Proved, None),
            verdict::Verdict::Agrees(_) => (VerdictKind::Agrees, None),
            verdict::Verdict::Differs(found) => {
                let verdict::TestInput { arguments, givens, seed } = found.input;
                let call = Call { arguments: Some(arguments), givens, seed: seed as u32 };
                (VerdictKind::Differs, Some((found.function, call)))
            }
            verdict::Verdict::NotChecked(_) => (VerdictKind::Unchecked, None),
        };
        Verdict { kind, summary, detail, example, provisional: false }
    }
}

impl From<workbench::Tested> for Verdict {
    fn from(tested: workbench::Tested) -> Verdict {
        Verdict { provisional: tested.awaits_proof, ..tested.verdict.into() }
    }
}

impl From<Call> for workbench::Call {
    fn from(Call { arguments, givens, seed }: Call) -> workbench::Call {
        workbench::Call { arguments, givens, seed: seed.into() }
    }
}

impl Trial {
    pub(crate) fn new(scene: u32, trial: workbench::Trial) -> Trial {
        let [unified, before, after] = trial.paths.map(Overlay::from);
        Trial {
            scene,
            parameters: trial.parameters,
            call: Call {
                arguments: trial.call.arguments,
                givens: trial.call.givens,
                seed: trial.call.seed as u32,
            },
            flags: trial.flags,
            next_seed: trial.next_seed as u32,
            problem: trial.problem,
            runs: trial.outcomes.into_iter().map(Into::into).collect(),
            verdict: trial.verdict.map(Into::into),
            paths: Paths { unified, before, after },
        }
    }
}

impl From<workbench::Outcome> for Execution {
    fn from(outcome: workbench::Outcome) -> Execution {
        Execution {
            ending: outcome.ending,
            failed: outcome.failed,
            anchor: outcome.anchor.map(anchor_text),
            elsewhere: outcome.elsewhere,
            instructions: outcome.instructions as f64,
            effects: outcome.effects,
        }
    }
}
