//! The index of uses, which one pass hands on to the next.

use std::collections::BTreeSet;

use passlens::ir::{Dialect, InstId, Module, Value};
use passlens::manager::PassKind;
use passlens_tests::programs::program;
use passlens_tests::{inputs, module};

use super::*;

/// Compares the index with a search of the whole function.
fn audit(editor: &mut Editor, _: &mut PassContext) {
    for id in editor.instructions() {
        let value = Value::from(id);
        let (records, users): (BTreeSet<InstId>, BTreeSet<InstId>) = editor
            .instructions()
            .filter(|user| editor[*user].operands.contains(&value))
            .partition(|user| editor[*user].is_debug());
        assert!(editor.users(id).iter().eq(&users));
        assert!(editor.debug_users(id).iter().eq(&records));
        let operands = users.iter().flat_map(|user| &editor[*user].operands);
        assert_eq!(editor.use_count(id) as usize, operands.filter(|own| **own == value).count());
    }
}

/// Texts, each with passes in a random order.
fn cases() -> Vec<(String, Vec<&'static str>)> {
    let registry = with([]);
    let transforms = registry
        .passes()
        .filter(|info| info.kind == PassKind::Transform && info.dialects.contains(&Dialect::Llvm));
    let names: Vec<&str> = transforms.map(|info| info.name).collect();
    let texts = inputs("files").into_iter().map(|(_, text)| text).chain((0..6).map(program));
    let mut random = fastrand::Rng::with_seed(1);
    let mut passes = || {
        let mut passes = vec!["sroa", "simplifycfg"];
        passes.extend((0..12).map(|_| names[random.usize(..names.len())]));
        passes
    };
    texts.map(|text| (text, passes())).collect()
}

fn apply(module: Module, pipeline: &str) -> Module {
    let pipeline = Pipeline::parse(pipeline, &with([pass("audit", audit)])).unwrap();
    Runner::new(module, &pipeline, RunOptions::default()).unwrap().run(&mut ()).unwrap()
}

#[test]
fn uses_are_exact_after_every_pass() {
    for (text, passes) in cases() {
        apply(module(&text), &format!("audit,{},audit", passes.join(",audit,")));
    }
}

#[test]
fn a_pipeline_does_what_its_passes_do_one_by_one() {
    let passes = ["sroa", "early-cse", "simplifycfg", "instcombine", "sccp", "gvn", "simplifycfg"];
    for (text, _) in cases() {
        let apart = passes.into_iter().fold(module(&text), apply);
        let together = apply(module(&text), &passes.join(","));
        assert_eq!(passlens::print(&together), passlens::print(&apart));
    }
}
