//! The one table of passes, from which the command's help, the page's list and the docs come.

use super::*;
use crate::analysis::{
    AliasAnalysis, CallGraph, Cfg, Dominators, Frontiers, Liveness, Loops, PostDominators,
};
use crate::manager::{PassInfo, Preserves, Registry};

/// The file `examples/NAME.ll`. What the pass makes of it is in `tests/expected/examples`.
macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("examples/", $name, ".ll"))
    };
}

/// All our passes, analyses and presets. More can be added to it.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    for info in analyses().into_iter().chain(transforms()) {
        registry.register(info).expect("the table names each pass once");
    }
    for (name, title, pipeline) in PRESETS {
        registry.register_preset(name, title, pipeline).expect("no pass has the name of a preset");
    }
    registry
}

const PRESETS: &[(&str, &str, &str)] = &[("default", "Default", "mem2reg,sccp,simplifycfg,dce")];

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

fn transforms() -> Vec<PassInfo> {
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
