//! The engine for JavaScript. A [`Session`] holds a workbench and its latest pictures, and translates
//! arguments and results. It decides nothing itself.

mod memory;
mod parts;
mod pipeline;
mod readers;
mod refusal;
mod session;
mod text;
pub mod types;

pub use session::Session;
