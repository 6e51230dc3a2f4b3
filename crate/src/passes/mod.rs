//! Our own passes, named after their LLVM counterparts.
//!
//! A pass never changes what a program does. When unsure, it leaves the code alone and says why.

mod break_constant_expr;
mod dce;
mod mem2reg;
mod sccp;
mod simplifycfg;
mod single_return;
mod table;
#[allow(dead_code)]
mod utils;

pub use table::registry;
