//! Edits and questions that several passes share.

pub mod attributes;
pub mod bits;
pub mod build;
pub mod cfg;
pub mod clone;
pub mod composites;
pub mod dead;
pub mod debug;
pub mod handles;
pub mod hub;
pub mod implied;
pub mod induction;
pub mod intervals;
pub mod memory;
pub mod motion;
pub mod numbering;
pub mod pattern;
pub mod phis;
pub mod promote;
pub mod propagate;
pub mod range;
pub mod simplify;
pub mod ssa;
pub mod structured;
