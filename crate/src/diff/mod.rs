//! Pairs two versions of a function and says what differs.

mod model;

pub use model::*;
