//! Edits and questions that several passes share.

pub mod cfg;
pub mod dead;
pub mod debug;
pub mod motion;
pub mod phis;
pub mod promote;
pub mod propagate;
