//! Proves that a new version of a function does only what the old one allows.

use crate::ir::{GlobalId, Module};
use crate::verdict::Proof;

/// Tries to prove that the second function refines the first. It reads the two bodies and what they
/// name: declarations, variables and their initialisers, and the bodies of callees.
pub fn prove(_modules: [&Module; 2], _functions: [GlobalId; 2]) -> Proof {
    Proof::Abandoned("the prover does not model its instructions".into())
}
