//! Verdicts. The prover is in a module of its own, so JavaScript carries obligations and proofs.

use passlens::verdict;
use passlens::workbench::{self, Workbench};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, from_js, to_js};
use crate::refusal::Thrown;
use crate::types::*;

#[wasm_bindgen]
impl Session {
    /// Tests whether the steps kept what the function does. Nothing if there is nothing to test.
    pub fn test(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Verdict>>> {
        Ok(self.ask_across(function, range, Workbench::test)?.flatten().map(to_js))
    }

    /// What there is to prove, if the verdict is provisional.
    pub fn obligation(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Obligation>>> {
        Ok(self.ask_across(function, range, Workbench::obligation)?.flatten().map(to_js))
    }

    /// The final verdict, given what the prover made of the obligation.
    pub fn conclude(
        &self,
        function: &str,
        range: Ts<Range>,
        proof: Ts<Proof>,
    ) -> Thrown<Option<Ts<Verdict>>> {
        let proof = from_js(proof)?.into();
        let verdict = self.ask_across(function, range, |workbench, subject, steps| {
            workbench.conclude(subject, steps, proof)
        })?;
        Ok(verdict.flatten().map(to_js))
    }

    /// Each change to a function that gets a verdict, in the order of the steps.
    pub fn rewrites(&self) -> Thrown<Vec<Ts<Rewrite>>> {
        let rewrites = self.ask(None, |workbench, _| {
            let rewrites = workbench.rewrites()?.into_iter();
            let named =
                rewrites.map(|(step, it)| Rewrite { step, name: workbench.name(it).into() });
            Ok(named.map(to_js).collect())
        })?;
        Ok(rewrites.unwrap_or_default())
    }

    /// What became of each function, and of what stands outside them.
    pub fn report(
        &self,
        query: Ts<Query>,
        #[wasm_bindgen(unchecked_param_type = "(obligation: Obligation) => Proof")]
        prove: &js_sys::Function,
    ) -> Thrown<Ts<Report>> {
        let query = from_js(query)?;
        let prover = |obligation: &workbench::Obligation| {
            let asked = JsValue::from(to_js::<Obligation>(obligation.clone()));
            let answer = prove.call1(&JsValue::NULL, &asked).ok();
            match answer.and_then(|answer| serde_wasm_bindgen::from_value::<Proof>(answer).ok()) {
                Some(proof) => proof.into(),
                None => verdict::Proof::Abandoned("the prover stopped".into()),
            }
        };
        self.insist(|workbench| Ok(to_js(workbench.report_with(&query.on(workbench)?, &prover)?)))
    }
}
