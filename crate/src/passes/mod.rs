//! Our own passes, named after their LLVM counterparts.
//!
//! A pass never changes what a program does. When unsure, it leaves the code alone and says why.

mod dce;
mod table;
mod utils;

pub use table::registry;
