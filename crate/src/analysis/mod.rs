//! Facts about programs, one analysis a file, and the cache that keeps them.

mod alias;
mod cache;
mod call_graph;
mod cfg;
mod constructs;
mod dominators;
mod frontiers;
mod liveness;
mod loops;
mod post_dominators;
mod verifier;

pub(crate) use alias::may_capture;
pub use alias::{Alias, AliasAnalysis, Base, Location};
pub(crate) use cache::Cache;
pub use cache::{Analyses, Analysis, AnalysisEvent, AnalysisUse, Clock, Level, Subject, Unit};
pub use call_graph::CallGraph;
pub use cfg::Cfg;
pub(crate) use constructs::{Construct, ConstructKind, Constructs};
pub use dominators::Dominators;
pub use frontiers::Frontiers;
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub use post_dominators::PostDominators;
pub(crate) use verifier::{mark_faults, verify_function};
