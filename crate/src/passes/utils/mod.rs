//! Edits and questions that several passes share.

pub mod build;
pub mod cfg;
pub mod clone;
pub mod dead;
pub mod debug;
pub mod hub;
pub mod motion;
pub mod phis;
pub mod promote;
pub mod propagate;
pub mod ssa;
