//! Our own passes, named after their LLVM counterparts.
//!
//! A pass never changes what a program does. When unsure, it leaves the code alone and says why.

mod break_constant_expr;
mod dce;
mod eliminate_multilevel_break;
mod function_attrs;
mod globaldce;
mod inline;
mod instnamer;
mod ipsccp;
mod lcssa;
mod loop_simplify;
mod mem2reg;
mod metrics;
mod sccp;
mod simplifycfg;
mod single_return;
mod table;
#[allow(dead_code)]
mod utils;
mod verify;

pub use metrics::Metrics;
pub use table::registry;
