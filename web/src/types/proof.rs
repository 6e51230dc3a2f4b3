//! What the engine and the prover send each other. Both crates compile this file.

use passlens::{verdict, workbench};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct Obligation {
    texts: (String, String),
    functions: (usize, usize),
    abridged: bool,
}

#[derive(Debug, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Proof {
    Complete(Option<String>),
    Bounded(u32),
    Suspect(Vec<TestInput>),
    Abandoned(String),
}

#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct TestInput {
    arguments: Vec<String>,
    givens: Vec<String>,
    /// Its high and its low half, since a number of JavaScript cannot hold it.
    seed: (u32, u32),
}

impl From<workbench::Obligation> for Obligation {
    fn from(
        workbench::Obligation { texts, functions, is_abridged }: workbench::Obligation,
    ) -> Self {
        Obligation { texts: texts.into(), functions: functions.into(), abridged: is_abridged }
    }
}

impl From<Obligation> for workbench::Obligation {
    fn from(Obligation { texts, functions, abridged }: Obligation) -> Self {
        Self { texts: texts.into(), functions: functions.into(), is_abridged: abridged }
    }
}

impl From<verdict::Proof> for Proof {
    fn from(proof: verdict::Proof) -> Self {
        let input = |verdict::TestInput { arguments, givens, seed }| TestInput {
            arguments,
            givens,
            seed: ((seed >> 32) as u32, seed as u32),
        };
        match proof {
            verdict::Proof::Complete(premise) => Proof::Complete(premise),
            verdict::Proof::Bounded(bound) => Proof::Bounded(bound),
            verdict::Proof::Suspect(inputs) => {
                Proof::Suspect(inputs.into_iter().map(input).collect())
            }
            verdict::Proof::Abandoned(reason) => Proof::Abandoned(reason),
        }
    }
}

impl From<Proof> for verdict::Proof {
    fn from(proof: Proof) -> Self {
        let input = |TestInput { arguments, givens, seed: (high, low) }| verdict::TestInput {
            arguments,
            givens,
            seed: u64::from(high) << 32 | u64::from(low),
        };
        match proof {
            Proof::Complete(premise) => Self::Complete(premise),
            Proof::Bounded(bound) => Self::Bounded(bound),
            Proof::Suspect(inputs) => Self::Suspect(inputs.into_iter().map(input).collect()),
            Proof::Abandoned(reason) => Self::Abandoned(reason),
        }
    }
}
