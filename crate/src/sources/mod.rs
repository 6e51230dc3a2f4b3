//! The timelines of a run of our passes, and of two texts.

mod history;
mod lineage;
mod run;
mod texts;

pub use texts::Texts;
