//! The timelines of a run of our passes, of two texts, and of two positions of any others.

mod across;
mod divergence;
mod history;
mod lineage;
mod run;
mod texts;

pub(crate) use across::{Across, partners};
pub(crate) use divergence::diverge;
pub use divergence::{Annotations, Divergence};
pub use texts::Texts;
