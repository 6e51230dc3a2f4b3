//! Shows what a compiler pass did, as a diff of control-flow graphs.
//!
//! ```
//! use passlens::diff::{Comparison, DiffOptions, Status};
//! use passlens::manager::{Pipeline, RunOptions, Runner};
//!
//! let module = passlens::read("define i32 @f(i32 %x) { %unused = mul i32 %x, %x  ret i32 %x }").into_result()?;
//! let f = module.find("f").unwrap();
//! let pipeline = Pipeline::parse("dce", &passlens::passes::registry())?;
//! let runner = Runner::new(module, &pipeline, RunOptions::default())?;
//! let mut timeline = runner.timeline();
//! let result = runner.run(&mut timeline)?;
//! assert!(!passlens::print(&result).contains("mul"));
//!
//! let diff = Comparison::new(&timeline, 0..1).function(f, DiffOptions::default()).unwrap();
//! assert_eq!(diff.status, Status::Changed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod align;
pub mod analysis;
pub mod diagnostic;
pub mod diff;
mod digest;
mod eval;
mod graph;
pub mod interpreter;
pub mod ir;
mod language;
mod layout;
pub mod limits;
pub mod listing;
pub mod log;
pub mod manager;
mod names;
pub mod passes;
pub mod prover;
pub mod reader;
pub mod render;
mod sorting;
pub mod sources;
pub mod spirv;
pub mod timeline;
pub mod verdict;
mod wording;
pub mod workbench;

pub use language::{Reading, print, print_function, read, readers, type_text};
pub use names::demangle;
