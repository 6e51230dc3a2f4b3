//! What it takes to record a compiler's run: its flags, and what to make of all that it prints.
//!
//! Nothing here starts a program or opens a file.

mod compiler;
mod transcript;

pub use compiler::{Compiler, Invocation};
pub use transcript::{Transcript, is_source_name};
