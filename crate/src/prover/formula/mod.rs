//! Formulas over bit vectors, and whether they can be true. Nothing here knows an IR.

mod circuit;
mod simplify;
mod solver;
mod sum;
mod term;
#[cfg(test)]
mod tests;
mod words;

pub(super) use solver::{Answer, Model, Solver};
pub(super) use term::{Choice, ChoiceKind, Term, Terms, all_ones};

/// The work that a proof may take has been spent.
#[derive(Clone, Copy, Debug)]
pub(super) struct OverBudget;
