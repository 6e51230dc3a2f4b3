//! The engine for JavaScript: one [`Session`] holds a module, its latest run and its latest pictures.
//!
//! Every call is short, and answers about whatever is there: a request that a newer text or run
//! has overtaken gets an empty answer, never an error.

mod drawing;
mod execution;
mod input;
mod inspect;
mod overlay;
mod pipeline;
mod run;
mod running;
mod session;
mod trace;
pub mod types;

pub use session::Session;
