//! Shows what a compiler pass did, as a diff of control-flow graphs.

pub mod diff;
#[allow(dead_code, unused_imports)]
pub(crate) mod graph;
