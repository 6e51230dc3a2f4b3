//! Utilities that several passes share. [`ssa`], [`clone`] and [`fold`] serve passes in other crates
//! too.

pub(super) mod attributes;
pub(super) mod bits;
pub(super) mod build;
pub(super) mod cfg;
pub mod clone;
pub(super) mod composites;
pub(super) mod dead;
pub(super) mod debug;
mod funnel;
pub(super) mod handles;
pub(super) mod hub;
pub(super) mod implied;
pub(super) mod induction;
pub(super) mod intervals;
pub(super) mod memory;
pub(super) mod motion;
pub(super) mod numbering;
pub(super) mod pattern;
pub(super) mod phis;
pub(super) mod promote;
pub(super) mod propagate;
pub(super) mod range;
pub(super) mod simplify;
pub mod ssa;
pub(super) mod structured;

pub use crate::eval::fold;
