//! What it takes to record a compiler's run: its flags, and what to make of all that it prints.
//!
//! Nothing here starts a program or opens a file.

mod clang;
mod compiler;
mod transcript;

pub use clang::{ClangPlan, ClangRequest};
pub use compiler::{Compiler, Destination, Invocation};
pub use transcript::{Transcript, assembly_step, is_source_name};
