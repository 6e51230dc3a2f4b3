//! The one table of passes, from which the command's help, the page's list and the docs come.

use super::*;
use crate::analysis::{
    AliasAnalysis, CallGraph, Cfg, Dominators, Frontiers, Liveness, Loops, PostDominators,
};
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
    for info in [analyses(), scalar(), loops(), lowering(), interprocedural()].into_iter().flatten()
    {
        registry.register(dialects::assign(info)).expect("the table names each pass once");
    }
    for (name, title, pipeline) in PRESETS {
        registry.register_preset(name, title, pipeline).expect("no pass has the name of a preset");
    }
    registry.vary_preset("default", crate::ir::Dialect::Spirv, dialects::SPIRV_DEFAULT);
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
        .example(example!("dce")),
        PassInfo::function("mem2reg", "Turns stack slots into SSA values and phis", |_| {
            mem2reg::run
        })
        .requires(&["dominators"])
        .preserves(Preserves::Cfg)
        .example(example!("mem2reg")),
        PassInfo::function("sccp", "Propagates constants along the paths that can run", |_| {
            sccp::run
        })
        .example(example!("sccp")),
        PassInfo::function(
            "simplifycfg",
            "Merges blocks, folds branches and makes selects",
            |options| simplifycfg::SimplifyCfg { fast: options.flag("fast") },
        )
        .flag("fast", "Only deletes, folds and merges")
        .example(example!("simplifycfg")),
        PassInfo::function("sroa", "Cuts structs and arrays on the stack into SSA values", |_| {
            sroa::run
        })
        .requires(&["dominators"])
        // It seldom adds a branch, and then these are dropped all the same.
        .preserves(Preserves::Only(&["cfg", "dominators"]))
        .example(example!("sroa")),
        PassInfo::function(
            "instcombine",
            "Rewrites instructions into fewer and canonical ones",
            |_| instcombine::run,
        )
        .requires(&["cfg", "alias"])
        .example(example!("instcombine")),
        PassInfo::function("early-cse", "Replaces instructions that repeat one above them", |_| {
            early_cse::run
        })
        .requires(&["dominators"])
        .preserves(Preserves::Cfg)
        .example(example!("early-cse")),
        PassInfo::function(
            "gvn",
            "Replaces repeated values, and loads whose value is known",
            |_| gvn::run,
        )
        .requires(&["dominators", "alias"])
        .preserves(Preserves::Cfg)
        .example(example!("gvn")),
        PassInfo::function("reassociate", "Sorts the terms of sums and products", |_| {
            reassociate::run
        })
        .requires(&["cfg"])
        .preserves(Preserves::Cfg)
        .example(example!("reassociate")),
        PassInfo::function("dse", "Deletes stores that nothing reads", |_| dse::run)
            .requires(&["alias"])
            .preserves(Preserves::Cfg)
            .example(example!("dse")),
        PassInfo::function("adce", "Deletes all that no effect depends on, branches too", |_| {
            adce::run
        })
        .requires(&["post-dominators"])
        .example(example!("adce")),
        PassInfo::function(
            "jump-threading",
            "Skips branches whose way is known from the way in",
            |options| jump_threading::JumpThreading { threshold: threshold(options) },
        )
        .number("threshold", 6, "The most instructions that are copied, beside the test")
        .example(example!("jump-threading")),
        PassInfo::function("tailcallelim", "Turns tail recursion into a loop", |_| {
            tailcallelim::run
        })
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
        .example(example!("loop-simplify")),
        PassInfo::function("lcssa", "Makes values leave loops through phis", |_| lcssa::run)
            .requires(&["loops", "dominators"])
            .preserves(Preserves::Cfg)
            .example(example!("lcssa")),
        PassInfo::function("licm", "Moves what is the same on every trip out of loops", |_| {
            licm::run
        })
        .requires(&["loop-simplify", "lcssa", "loops", "dominators", "alias"])
        .preserves(Preserves::Cfg)
        .example(example!("licm")),
        PassInfo::function(
            "loop-rotate",
            "Moves a loop's test from its top to its bottom",
            |options| loop_rotate::LoopRotate { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "loops"])
        .number("threshold", 16, "The most instructions that a header may have")
        .example(example!("loop-rotate")),
        PassInfo::function(
            "loop-unroll",
            "Writes out loops that run a constant number of times",
            |options| loop_unroll::LoopUnroll { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "lcssa", "loops", "dominators"])
        .number("threshold", 150, "The most instructions that all trips may have")
        .example(example!("loop-unroll")),
        PassInfo::function("loop-deletion", "Deletes loops that end and do nothing", |_| {
            loop_deletion::run
        })
        .requires(&["loop-simplify", "loops", "dominators"])
        .example(example!("loop-deletion")),
        PassInfo::function(
            "simple-loop-unswitch",
            "Moves branches that never change out of loops",
            |options| simple_loop_unswitch::Unswitch { threshold: threshold(options) },
        )
        .requires(&["loop-simplify", "lcssa", "loops", "dominators"])
        .number("threshold", 50, "The most instructions that a loop may have to be copied")
        .example(example!("simple-loop-unswitch")),
    ]
}

fn lowering() -> Vec<PassInfo> {
    vec![
        PassInfo::function("single-return", "Sends every return to one block", |options| {
            single_return::SingleReturn { structured: options.flag("structured") }
        })
        .flag("structured", "Also makes each return leave one loop at a time")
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
        .example(example!("break-constant-expr")),
        PassInfo::function(
            "eliminate-multilevel-break",
            "Makes a branch out of several loops leave one at a time",
            |_| eliminate_multilevel_break::run,
        )
        .example(example!("eliminate-multilevel-break")),
        PassInfo::function("lower-switch", "Turns switches into trees of comparisons", |_| {
            lower_switch::run
        })
        .example(example!("lower-switch")),
        PassInfo::function("break-crit-edges", "Puts a block on each critical edge", |_| {
            break_crit_edges::run
        })
        .example(example!("break-crit-edges")),
        PassInfo::function(
            "reg2mem",
            "Turns phis and values that leave their block into stack slots",
            |_| reg2mem::run,
        )
        .example(example!("reg2mem")),
        PassInfo::function(
            "fix-irreducible",
            "Gives cycles with several entries one header",
            |_| fix_irreducible::run,
        )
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
        .example(example!("inline")),
        PassInfo::scc("function-attrs", "Infers what functions cannot do", |_| function_attrs::run)
            .preserves(Preserves::Cfg)
            .example(example!("function-attrs")),
        PassInfo::module("globaldce", "Deletes globals that nothing can reach", |_| globaldce::run)
            .example(example!("globaldce")),
        PassInfo::module("ipsccp", "Propagates constants through calls and returns", |_| {
            ipsccp::run
        })
        .requires(&["call-graph"])
        .example(example!("ipsccp")),
        PassInfo::module("instnamer", "Names all that has only a number", |_| instnamer::run)
            .preserves(Preserves::All)
            .example(example!("instnamer")),
    ]
}

fn threshold(options: &PassOptions) -> usize {
    options.number("threshold").min(limits::GROWN_FUNCTION_SIZE as u64) as usize
}
