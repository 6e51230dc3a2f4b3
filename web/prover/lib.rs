//! The prover for JavaScript. It is a module of its own, so that the first picture does not wait for
//! it and a long proof holds up nothing else.

#[path = "../src/types/proof.rs"]
mod proof;

use passlens::workbench;
use proof::{Obligation, Proof};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn prove(obligation: Ts<Obligation>) -> Result<Ts<Proof>, JsError> {
    console_error_panic_hook::set_once();
    let obligation = workbench::Obligation::from(obligation.to_rust()?);
    Ok(Proof::from(obligation.prove()).into_ts()?)
}
