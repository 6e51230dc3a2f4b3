//! Runs pipelines of passes. It knows no pass in particular.

mod context;
mod options;
mod pass;
mod pipeline;
mod plan;
mod record;
mod recording;
mod registry;
mod runner;
mod step;
mod walker;

pub use context::PassContext;
pub use options::RunOptions;
pub use pass::{
    FunctionPass, ModulePass, PassInfo, PassKind, PassOption, PassOptions, Preserves, SccPass,
};
pub use pipeline::{Pipeline, PipelineNode, Row};
pub use record::Step;
pub use recording::Recording;
pub use registry::{Preset, Registry, RegistryError};
pub use runner::{Failure, Observer, Runner};
pub(crate) use step::first_fault;
pub use walker::Walker;
