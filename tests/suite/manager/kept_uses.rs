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
        assert_eq!(
            editor.use_count(id) as usize,
            operands.filter(|operand| **operand == value).count()
        );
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
fn uses_are_exact_as_wide_phis_gain_and_lose_entries() {
    fn shuffle_entries(editor: &mut Editor, context: &mut PassContext) {
        let (phis, others): (Vec<InstId>, Vec<InstId>) =
            editor.instructions().partition(|id| editor[*id].is_phi());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let phi = phis[random.usize(..phis.len())];
            editor.set_operand(phi, random.usize(..12), others[random.usize(..12)]);
            audit(editor, context);
        }
    }
    let each = |line: fn(usize) -> String| (0..12).map(line).collect::<Vec<_>>();
    let values = each(|n| format!("%v{n} = add i32 %x, {n}\n")).concat();
    let cases = each(|n| format!("i32 {n}, label %b{n}\n")).concat();
    let blocks = each(|n| format!("b{n}:\nbr label %end\n")).concat();
    let entries = each(|n| format!("[%v{n}, %b{n}]")).join(", ");
    let text = format!(
        "define i32 @f(i32 %x) {{\n{values}switch i32 %v0, label %b0 [\n{cases}]\n{blocks}end:\n\
         %p = phi i32 {entries}\n%q = phi i32 {entries}\n%r = add i32 %v1, %v1\nret i32 %r\n}}"
    );
    let registry = with([pass("shuffle", shuffle_entries)]);
    let pipeline = Pipeline::parse("shuffle", &registry).unwrap();
    let result = Runner::new(module(&text), &pipeline, RunOptions::default()).unwrap().run(&mut ());
    assert_ne!(passlens::print(&result.unwrap()), passlens::print(&module(&text)));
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
