//! Our own passes, named after their LLVM counterparts.
//!
//! A pass never changes what a program does. When unsure, it leaves the code alone and says why.
//!
//! This file is the one table of passes. The command's help, the page's list and the manual are
//! made from it.

mod adce;
mod break_constant_expr;
mod break_crit_edges;
mod dce;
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
mod tailcallelim;
pub mod utils;
mod verify;

pub use metrics::Metrics;
pub use opt_command::nearest_opt_passes;

use crate::analysis::{
    AliasAnalysis, CallGraph, Cfg, Dominators, Frontiers, Liveness, Loops, PostDominators,
};
use crate::ir::Dialect;
use crate::limits;
use crate::manager::{PassInfo, PassOptions, Preserves, Registry};

/// The file `examples/NAME.ll`. What the pass makes of it is in `tests/expected/examples`.
macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("examples/", $name, ".ll"))
    };
}

/// All our passes, analyses and presets. More can be added to it.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    let analyses = analyses().into_iter().map(|info| info.dialects(Dialect::ALL)).collect();
    for info in [analyses, scalar(), loops(), lowering(), interprocedural()].into_iter().flatten() {
        registry.register(info).expect("the table names each pass once");
    }
    for (name, title, pipeline) in PRESETS {
        registry.register_preset(name, title, pipeline).expect("no pass has the name of a preset");
    }
    registry.vary_preset("default", Dialect::Spirv, SPIRV_DEFAULT);
    registry
}

const PRESETS: &[(&str, &str, &str)] = &[
    (
        "default",
        "Default",
        "sroa,early-cse,sccp,simplifycfg,instcombine,jump-threading,licm,gvn,dse,adce,simplifycfg",
    ),
    ("into-ssa", "Into SSA", "mem2reg,sccp,simplifycfg,dce"),
    (
        "loop-passes",
        "Loops",
        "sroa,simplifycfg,loop-rotate,licm,simple-loop-unswitch,loop-deletion,loop-unroll,instcombine,simplifycfg",
    ),
    (
        "whole-module",
        "Across functions",
        "sroa,ipsccp,function-attrs,inline,sroa,instcombine,simplifycfg,globaldce",
    ),
    (
        "gpu-lowering",
        "GPU lowering",
        "sroa,break-constant-expr,lower-switch,fix-irreducible,single-return<structured>,break-crit-edges",
    ),
];

/// `default` for SPIR-V. Shaders are small, and their compilers inline everything.
const SPIRV_DEFAULT: &str =
    "inline,globaldce,sroa,early-cse,sccp,simplifycfg,licm,gvn,adce,simplifycfg";

const LLVM_AND_SPIRV: &[Dialect] = &[Dialect::Llvm, Dialect::Spirv];
const BREAKS_STRUCTURE: &str = "it would break structured control flow";

fn analyses() -> Vec<PassInfo> {
    vec![
        PassInfo::analysis::<Cfg>("Blocks, edges and their reverse postorder"),
        PassInfo::analysis::<Dominators>("Which blocks lie on every path from the entry")
            .requires(&["cfg"]),
        PassInfo::analysis::<PostDominators>("Which blocks lie on every path to an exit")
            .requires(&["cfg"]),
        PassInfo::analysis::<Frontiers>("Where each block's dominance ends")
            .requires(&["dominators"]),
        PassInfo::analysis::<Loops>("Natural loops and their nesting").requires(&["dominators"]),
        PassInfo::analysis::<Liveness>("The values that are live into and out of each block")
            .requires(&["cfg"]),
        PassInfo::analysis::<CallGraph>("Direct calls, and their strongly connected components"),
        PassInfo::analysis::<AliasAnalysis>("Which pointers can reach the same memory"),
        PassInfo::module(
            "metrics",
            "Counts instructions by opcode, against the last metrics",
            |_| Metrics::default(),
        )
        .read_only(),
        PassInfo::function("verify", "Stops the run if a function is invalid", |_| verify::run)
            .read_only()
            .unskippable(),
    ]
}

fn scalar() -> Vec<PassInfo> {
    vec![
        PassInfo::function("dce", "Deletes instructions that have no effect and no use", |_| {
            dce::run
        })
        .preserves(Preserves::Cfg)
        .dialects(LLVM_AND_SPIRV)
        .example(example!("dce")),
        PassInfo::function("mem2reg", "Turns stack slots into SSA values and phis", |_| {
            mem2reg::run
        })
        .requires(&["dominators"])
        .preserves(Preserves::Cfg)
        .dialects(LLVM_AND_SPIRV)
        .example(example!("mem2reg")),
        PassInfo::function("sccp", "Propagates constants along the paths that can run", |_| {
            sccp::run
        })
        .dialects(LLVM_AND_SPIRV)
        .example(example!("sccp")),
        PassInfo::function(
            "simplifycfg",
            "Merges blocks, folds branches and makes selects",
            |options| simplifycfg::SimplifyCfg { fast: options.flag("fast") },
        )
        .flag("fast", "Only deletes, folds and merges")
        .dialects(LLVM_AND_SPIRV)
        .example(example!("simplifycfg")),
        PassInfo::function("sroa", "Cuts structs and arrays on the stack into SSA values", |_| {
            sroa::run
        })
        .requires(&["dominators"])
        // It seldom adds a branch, and then these are dropped all the same.
        .preserves(Preserves::Only(&["cfg", "dominators"]))
        .dialects(LLVM_AND_SPIRV)
        .example(example!("sroa")),
        PassInfo::function(
            "instcombine",
            "Rewrites instructions into fewer and canonical ones",
            |_| instcombine::run,
        )
        .requires(&["cfg", "alias"])
        .limited_because("its rules rely on LLVM's poison and its signless integers")
        .in_opt(|_| Some("instcombine<no-verify-fixpoint>"))
        .example(example!("instcombine")),
        PassInfo::function("early-cse", "Replaces instructions that repeat one above them", |_| {
            early_cse::run
        })
        .requires(&["dominators"])
        .preserves(Preserves::Cfg)
        .dialects(LLVM_AND_SPIRV)
        .example(example!("early-cse")),
        PassInfo::function(
            "gvn",
            "Replaces repeated values, and loads whose value is known",
            |_| gvn::run,
        )
        .requires(&["dominators", "alias"])
        .preserves(Preserves::Cfg)
        .dialects(LLVM_AND_SPIRV)
        .example(example!("gvn")),
        PassInfo::function("reassociate", "Sorts the terms of sums and products", |_| {
            reassociate::run
        })
        .requires(&["cfg"])
        .preserves(Preserves::Cfg)
        .limited_because("its rules rely on LLVM's poison and its signless integers")
        .example(example!("reassociate")),
        PassInfo::function("dse", "Deletes stores that nothing reads", |_| dse::run)
            .requires(&["alias"])
            .preserves(Preserves::Cfg)
            .limited_because("it does not know what barriers, emits and images read")
            .example(example!("dse")),
        PassInfo::function(
            "adce",
            "Deletes the code and branches that no effect depends on",
            |_| adce::run,
        )
        .requires(&["post-dominators"])
        .dialects(LLVM_AND_SPIRV)
        .example(example!("adce")),
        PassInfo::function(
            "jump-threading",
            "Skips branches whose outcome the predecessor decides",
            |options| jump_threading::JumpThreading { threshold: threshold(options) },
        )
        .number("threshold", 6, "The most instructions that are copied, beside the test")
        .limited_because(BREAKS_STRUCTURE)
        .example(example!("jump-threading")),
        PassInfo::function("tailcallelim", "Turns tail recursion into a loop", |_| {
            tailcallelim::run
        })
        .limited_because("shaders have no recursion")
        .example(example!("tailcallelim")),
    ]
}

fn loops() -> Vec<PassInfo> {
    vec![
        PassInfo::function(
            "loop-simplify",
            "Gives loops a preheader, one back edge and their own exits",
            |_| loop_simplify::run,
        )
        .requires(&["loops"])
        .limited_because("a structured loop has one back edge and one merge block already")
        .example(example!("loop-simplify")),
        PassInfo::function("lcssa", "Makes values leave loops through phis", |_| lcssa::run)
            .requires(&["loops", "dominators"])
            .preserves(Preserves::Cfg)
            .limited_because("pointers and images cannot go through phis or memory")
            .example(example!("lcssa")),
        PassInfo::function("licm", "Moves loop-invariant code out of loops", |_| licm::run)
            .requires(&["loop-simplify", "lcssa", "loops", "dominators", "alias"])
            .preserves(Preserves::Cfg)
            .dialects(LLVM_AND_SPIRV)
            .in_opt(|_| Some("loop-mssa(licm)"))
            .example(example!("licm")),
        PassInfo::function(
            "loop-rotate",
            "Moves a loop's test from its top to its bottom",
            |options| loop_rotate::LoopRotate { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "loops"])
        .number("threshold", 16, "The most instructions that a header may have")
        .limited_because(BREAKS_STRUCTURE)
        .example(example!("loop-rotate")),
        PassInfo::function(
            "loop-unroll",
            "Fully unrolls loops that run a constant number of times",
            |options| loop_unroll::LoopUnroll { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "lcssa", "loops", "dominators"])
        .number("threshold", 150, "The most instructions that all iterations may have")
        .limited_because(BREAKS_STRUCTURE)
        .in_opt(|_| Some("loop(loop-unroll-full)"))
        .example(example!("loop-unroll")),
        PassInfo::function("loop-deletion", "Deletes loops that end and do nothing", |_| {
            loop_deletion::run
        })
        .requires(&["loop-simplify", "loops", "dominators"])
        .limited_because(BREAKS_STRUCTURE)
        .example(example!("loop-deletion")),
        PassInfo::function(
            "simple-loop-unswitch",
            "Moves branches that never change out of loops",
            |options| simple_loop_unswitch::Unswitch { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "lcssa", "loops", "dominators"])
        .number("threshold", 50, "The most instructions that a loop may have to be copied")
        .limited_because(BREAKS_STRUCTURE)
        .in_opt(|_| Some("loop-mssa(simple-loop-unswitch<nontrivial>)"))
        .example(example!("simple-loop-unswitch")),
    ]
}

fn lowering() -> Vec<PassInfo> {
    vec![
        PassInfo::function("single-return", "Sends every return to one block", |options| {
            single_return::SingleReturn { structured: options.flag("structured") }
        })
        .flag("structured", "Also makes each return leave one loop at a time")
        .dialects(LLVM_AND_SPIRV)
        .in_opt(|options| {
            Some(if options.flag("structured") {
                "mergereturn,unify-loop-exits"
            } else {
                "mergereturn"
            })
        })
        .example(example!("single-return")),
        PassInfo::function(
            "break-constant-expr",
            "Turns constant expressions into instructions",
            |options| break_constant_expr::BreakConstantExpr {
                all_structs: options.flag("all-structs"),
            },
        )
        .flag("all-structs", "Rebuilds every constant struct too")
        .preserves(Preserves::Cfg)
        .limited_because("its only constant expressions are for specialisation, and must stay")
        .in_opt(|_| None)
        .example(example!("break-constant-expr")),
        PassInfo::function(
            "eliminate-multilevel-break",
            "Makes a branch out of several loops leave one at a time",
            |_| eliminate_multilevel_break::run,
        )
        .dialects(LLVM_AND_SPIRV)
        .in_opt(|_| Some("unify-loop-exits"))
        .example(example!("eliminate-multilevel-break")),
        PassInfo::function("lower-switch", "Turns switches into trees of comparisons", |_| {
            lower_switch::run
        })
        .limited_because(BREAKS_STRUCTURE)
        .example(example!("lower-switch")),
        PassInfo::function("break-crit-edges", "Puts a block on each critical edge", |_| {
            break_crit_edges::run
        })
        .limited_because(BREAKS_STRUCTURE)
        .example(example!("break-crit-edges")),
        PassInfo::function(
            "reg2mem",
            "Turns phis and values that leave their block into stack slots",
            |_| reg2mem::run,
        )
        .limited_because("pointers and images cannot go through phis or memory")
        .example(example!("reg2mem")),
        PassInfo::function(
            "fix-irreducible",
            "Gives cycles with several entries one header",
            |_| fix_irreducible::run,
        )
        .limited_because("structured control flow is never irreducible")
        .example(example!("fix-irreducible")),
    ]
}

fn interprocedural() -> Vec<PassInfo> {
    vec![
        PassInfo::scc("inline", "Replaces calls with the bodies of small callees", |options| {
            inline::Inline::new(options.number("threshold"), options.flag("ignore-noinline"))
        })
        .number("threshold", 45, "The most instructions that a call may add")
        .flag("ignore-noinline", "Inlines functions marked noinline too")
        .dialects(LLVM_AND_SPIRV)
        .example(example!("inline")),
        PassInfo::scc("function-attrs", "Infers what functions cannot do", |_| function_attrs::run)
            .preserves(Preserves::Cfg)
            .limited_because("it has none of LLVM's attributes")
            .example(example!("function-attrs")),
        PassInfo::module("globaldce", "Deletes globals that nothing can reach", |_| globaldce::run)
            .dialects(LLVM_AND_SPIRV)
            .example(example!("globaldce")),
        PassInfo::module("ipsccp", "Propagates constants through calls and returns", |_| {
            ipsccp::run
        })
        .requires(&["call-graph"])
        .limited_because("shaders pass their arguments through memory; inline first")
        .example(example!("ipsccp")),
        PassInfo::module("instnamer", "Names everything that has only a number", |_| {
            instnamer::run
        })
        .preserves(Preserves::All)
        .dialects(LLVM_AND_SPIRV)
        .in_opt(|_| Some("function(instnamer)"))
        .example(example!("instnamer")),
    ]
}

fn threshold(options: &PassOptions) -> usize {
    options.number("threshold").min(limits::GROWN_FUNCTION_SIZE as u64) as usize
}
