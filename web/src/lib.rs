//! The engine for JavaScript: one [`Session`] holds versions of a module, and its latest pictures.
//! The versions come from a run of our passes, from two texts, or from a pass log.
//!
//! Every call is short, and answers about whatever is there: a request that a newer text or run
//! has overtaken gets an empty answer, never an error.

mod drawing;
mod execution;
mod input;
mod inspect;
mod log;
mod memory;
mod overlay;
mod pipeline;
mod preview;
mod run;
mod running;
mod session;
mod sources;
mod story;
mod texts;
mod trace;
pub mod types;

pub use session::Session;
