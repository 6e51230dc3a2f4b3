//! The one table of passes, from which the command's help, the page's list and the docs come.

use super::*;
use crate::analysis::{CallGraph, Cfg, Dominators, Frontiers, Liveness, Loops, PostDominators};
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
        PassInfo::function("single-return", "Sends every return to one block", |_| {
            single_return::run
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
        .example(example!("break-constant-expr")),
    ]
}
