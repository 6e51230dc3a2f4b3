//! Our own passes, named after their LLVM counterparts.
//!
//! A pass never changes what a program does. When unsure, it leaves the code alone and says why.

mod adce;
mod break_constant_expr;
mod break_crit_edges;
mod dce;
mod dialects;
mod dse;
mod early_cse;
mod eliminate_multilevel_break;
mod fix_irreducible;
mod function_attrs;
mod globaldce;
mod gvn;
mod inline;
mod instcombine;
mod instnamer;
mod ipsccp;
mod jump_threading;
mod lcssa;
mod licm;
mod loop_deletion;
mod loop_rotate;
mod loop_simplify;
mod loop_unroll;
mod lower_switch;
mod mem2reg;
mod metrics;
mod opt_command;
mod reassociate;
mod reg2mem;
mod sccp;
mod simple_loop_unswitch;
mod simplifycfg;
mod single_return;
mod sroa;
mod table;
mod tailcallelim;
mod utils;
mod verify;

pub use metrics::Metrics;
pub use opt_command::nearest_opt_passes;
pub use table::registry;
