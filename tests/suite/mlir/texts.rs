//! The graphs of one text, and the diffs of two.

use std::collections::BTreeSet;

use passlens::diff::{DiffOptions, EdgeKind, Form, GraphDiff, LineStatus, Status};
use passlens::timeline::Subject;
use passlens::workbench::{Input, Workbench};
use passlens_tests::drawn::{self, renumbered};

use super::{ANNOTATIONS, DIALECTS, LOCATIONS, MODULES, REGIONS, opt};

const FUNCTIONS: [&str; 6] = ["positives", "gcd", "choose", "spread", "shift", "layer"];

fn diff(before: &str, after: &str, function: &str) -> GraphDiff {
    drawn::diff("MLIR", [before, after], function)
}

fn compared(before: &str, after: &str) -> Workbench {
    let inputs = [before, after].map(Input::read);
    for input in &inputs {
        assert_eq!((input.language(), input.diagnostics()), ("MLIR", &[][..]));
    }
    Workbench::of_texts(inputs)
}

/// The functions that differ, and `[module]` if the declarations do.
fn changed(before: &str, after: &str) -> Vec<String> {
    let workbench = compared(before, after);
    let functions = workbench.timeline().functions().into_iter().map(|it| Subject::Function(it.id));
    let subjects = functions.chain([Subject::Module]);
    let changed = subjects.filter(|subject| workbench.status(*subject, 0..1) != Ok(Status::Same));
    changed.map(|subject| workbench.name(subject).to_owned()).collect()
}

fn names(text: &str) -> Vec<String> {
    compared(text, text).timeline().functions().into_iter().map(|function| function.name).collect()
}

/// Each edge as `from -caption> to`, or as `from ~ to` for a tie to a region.
fn shape(diff: &GraphDiff) -> BTreeSet<String> {
    let edges = diff.edges.iter().map(|edge| {
        let [from, to] = [edge.from, edge.to].map(|end| &diff.blocks[end].label);
        match edge.kind {
            EdgeKind::Flow => format!("{from} -{}> {to}", edge.label_after),
            _ => format!("{from} ~ {to}"),
        }
    });
    edges.collect()
}

#[test]
fn structured_operations_are_loops_and_branches_in_every_form() {
    let texts = [REGIONS.into(), opt(REGIONS, &[]), opt(REGIONS, &["--mlir-print-op-generic"])];
    for (function, edges) in [
        (
            "positives",
            "entry -> scf.for, scf.for -T> for.body, scf.for -F> for.end, for.body -T> then, \
             for.body -F> else, then -> if.end, else -> if.end, if.end -> scf.for",
        ),
        ("gcd", "entry -> scf.while, scf.while -T> do, scf.while -F> while.end, do -> scf.while"),
        (
            "choose",
            "entry -2> case, entry -7> case, entry -default> case, case -> index_switch.end",
        ),
        (
            "shift",
            "entry -> affine.for, affine.for -T> for.body, affine.for -F> for.end, \
             for.body -T> then, for.body -F> if.end, then -> if.end, if.end -> affine.for",
        ),
        ("layer", "entry ~ generic.region, entry -> generic.end"),
    ] {
        for text in &texts {
            let expected = edges.split(", ").map(String::from).collect();
            assert_eq!(shape(&diff(text, text, function)), expected, "{text}");
        }
    }
    for text in &texts {
        let spread = diff(text, text, "spread");
        assert_eq!(spread.constructs.iter().filter(|construct| construct.is_loop).count(), 2);
        let shape = shape(&spread);
        assert!(shape.contains("parallel.body -> scf.parallel"), "{shape:?}");
        assert!(shape.contains("parallel.body ~ reduce.region"), "{shape:?}");
        assert!(shape.contains("forall.body -> scf.forall"), "{shape:?}");
    }
}

#[test]
fn blocks_have_the_predecessors_that_mlir_lists() {
    let lowering = ["--lower-affine", "--convert-scf-to-cf"];
    let custom = opt(REGIONS, &lowering);
    let generic = opt(&custom, &["--mlir-print-op-generic"]);
    for function in &FUNCTIONS[..5] {
        let body = custom.split(&format!("func.func @{function}(")).nth(1).unwrap();
        let mut listed = BTreeSet::new();
        for line in body.split("\n  }").next().unwrap().lines() {
            let Some((label, sources)) = line.split_once("//") else { continue };
            let name =
                |text: &str| text.split(['(', ':', ',']).next().unwrap().replace("bb0", "entry");
            let target = name(label.trim_start_matches([' ', '^']));
            listed.extend(sources.split('^').skip(1).map(|source| [name(source), target.clone()]));
        }
        let [custom, generic] = [&custom, &generic].map(|text| diff(text, text, function));
        assert_eq!(drawn::edges(&custom), listed, "{function}");
        assert_eq!(shape(&generic), shape(&custom), "{function}");
    }
}

#[test]
fn lowering_to_blocks_keeps_each_block_and_its_body() {
    let [before, after] = [opt(REGIONS, &[]), opt(REGIONS, &["--convert-scf-to-cf"])];
    for function in ["positives", "gcd", "choose"] {
        let diff = diff(&before, &after, function);
        let text = passlens::render::text(&diff);
        assert!(diff.blocks.iter().all(|block| block.status != Status::Removed), "{text}");
        for line in diff.blocks.iter().flat_map(|block| &block.lines) {
            let Some(old) = line.before.as_ref().map(|line| &line.text) else { continue };
            let is_body = ["arith.", "memref.", "call "].iter().any(|name| old.contains(name));
            assert!(!is_body || line.status == LineStatus::Same, "{old}\n{text}");
        }
    }
}

#[test]
fn names_aliases_locations_and_layout_are_no_change() {
    let source = REGIONS.replace("!row = memref<?xf32>", "").replace("!row", "memref<?xf32>");
    let printed = opt(REGIONS, &[]);
    let nothing = Vec::<String>::new();
    assert_eq!(changed(REGIONS, &source), nothing);
    assert_eq!(changed(REGIONS, &printed), nothing);
    for flags in [
        &["--mlir-print-local-scope"][..],
        &["--mlir-print-debuginfo"],
        &["--mlir-print-unique-ssa-ids"],
        &["--mlir-print-debuginfo", "--mlir-print-local-scope"],
    ] {
        assert_eq!(changed(&printed, &opt(REGIONS, flags)), nothing, "{flags:?}");
    }
    let lowered = opt(REGIONS, &["--convert-scf-to-cf"]);
    let other = ["%", "%arg", "^bb", "#map"]
        .iter()
        .fold(lowered.clone(), |text, prefix| renumbered(&text, prefix));
    assert_eq!(changed(&lowered, &other.replace("%cst", "%cst_1")), nothing);
    for variant in
        [REGIONS.replace('\n', "\r\n"), format!("\u{feff}{REGIONS}"), REGIONS.replace("  ", "\t")]
    {
        assert_eq!(changed(REGIONS, &variant), nothing);
    }
    let fenced = format!("```mlir\n{REGIONS}```\n");
    assert_eq!(diff(REGIONS, &fenced, "layer").status, Status::Same);
}

#[test]
fn an_abbreviated_attribute_equals_its_alias() {
    let inline = opt(ANNOTATIONS, &["--mlir-print-local-scope"]);
    assert_eq!(changed(ANNOTATIONS, &renumbered(&inline, "distinct[")), Vec::<String>::new());
    assert_eq!(changed(ANNOTATIONS, &inline.replace("count = 4", "count = 8")), ["spin"]);
}

#[test]
fn every_real_change_shows() {
    for (old, new, subject) in [
        ("subf %sum, %x", "subf %x, %sum", "positives"),
        ("cmpf ogt", "cmpf oge", "positives"),
        ("0.0 : f32", "0.5 : f32", "positives"),
        ("%c0 to %n step %c1\n", "%c1 to %n step %c0\n", "positives"),
        ("store %more,", "store %sum,", "positives"),
        ("scf.yield %more", "scf.yield %sum", "positives"),
        ("%last#0", "%last#1", "gcd"),
        ("(%x = %a, %y = %b)", "(%y = %a, %x = %b)", "gcd"),
        ("^body(%x: i32, %y: i32)", "^body(%y: i32, %x: i32)", "gcd"),
        ("case 7", "case 8", "choose"),
        ("^late(%x : f32)", "^late(%sum : f32)", "spread"),
        ("^early, ^late(%x : f32)", "^late(%x : f32), ^early", "spread"),
        ("d0 + 1", "d0 + 2", "shift"),
        ("d0 - 2 >= 0", "d0 - 2 == 0", "shift"),
        ("mulf %x, %y", "mulf %x, %out", "layer"),
        ("[\"parallel\"]", "[\"reduction\"]", "layer"),
        ("} -> tensor<8xf32>", "} -> tensor<9xf32>", "layer"),
        ("dense<[1, 2]>", "dense<[1, 3]>", "[module]"),
        ("private @report(f32)", "private @report(f64)", "[module]"),
    ] {
        assert_eq!(changed(REGIONS, &REGIONS.replacen(old, new, 1)), [subject], "{new}");
    }
    let text =
        passlens::render::text(&diff(REGIONS, &REGIONS.replace("d0 + 1", "d0 + 2"), "shift"));
    assert!(text.contains("d0 + 1") && text.contains("d0 + 2"), "{text}");
}

#[test]
fn a_location_that_is_an_attribute_is_compared() {
    let text = "func.func @f() {\n  \"a.b\"() {at = loc(\"a\":1:2)} : () -> ()\n  return\n}\n";
    assert_eq!(changed(text, &text.replace(":1:2", ":3:2")), ["f"]);
}

#[test]
fn only_namesakes_are_qualified_and_any_body_is_drawn() {
    for text in [MODULES.into(), opt(MODULES, &["--mlir-print-op-generic"])] {
        assert_eq!(names(&text), ["step", "left::step", "right::step", "fill"]);
    }
    assert_eq!(names(DIALECTS), ["counter", "transform.sequence", "sum", "(top level)"]);
    let sum = shape(&diff(DIALECTS, DIALECTS, "sum"));
    assert_eq!(
        Vec::from_iter(sum),
        ["entry -> reduce.end", "entry ~ reduce.region", "reduce.end -> done"]
    );
    assert_eq!(diff(DIALECTS, DIALECTS, "transform.sequence").blocks[0].lines.len(), 3);
    assert_eq!(changed(DIALECTS, &DIALECTS.replace("%next", "%later")), Vec::<String>::new());
    assert_eq!(changed(DIALECTS, &DIALECTS.replace("[1, 0]", "[0, 1]")), ["sum"]);
}

#[test]
fn a_module_may_be_empty_and_its_resources_count() {
    assert_eq!(changed("func.func @f() { return }", "module {\n}\n"), ["f"]);
    let with = |blob: &str| {
        format!("{MODULES}{{-#\n  dialect_resources: {{ builtin: {{ w: \"{blob}\" }} }}\n#-}}\n")
    };
    assert_eq!(changed(&with("0x04"), &with("0x04").replace('\n', "\r\n")), Vec::<String>::new());
    assert_eq!(changed(&with("0x04"), &with("0x05")), ["[module]"]);
}

#[test]
fn locations_give_positions_and_count_only_when_asked() {
    let lines = diff(LOCATIONS, LOCATIONS, "f").blocks.remove(0).lines;
    let positions = lines.iter().map(|line| line.after.as_ref().unwrap().position.as_ref());
    let positions: Vec<String> = positions.flatten().map(ToString::to_string).collect();
    assert_eq!(positions, ["lib.py:3:5, inlined at main.py:10:3", "main.py:11:2", "main.py:12:4"]);

    let workbench = compared(LOCATIONS, &LOCATIONS.replace("10:3", "14:3"));
    let subject = workbench.find("f").unwrap();
    assert_eq!(workbench.diff(subject, 0..1).unwrap().status, Status::Same);
    let mut options = DiffOptions::default();
    options.debug_info = true;
    workbench.set_options(options);
    assert_eq!(workbench.diff(subject, 0..1).unwrap().status, Status::Changed);
}

#[test]
fn a_function_of_one_block_can_be_seen_as_dataflow() {
    let workbench = compared(&opt(REGIONS, &[]), &opt(REGIONS, &["--cse"]));
    let mut options = DiffOptions::default();
    options.dataflow = true;
    workbench.set_options(options);
    let diff = |name| workbench.diff(workbench.find(name).unwrap(), 0..1).unwrap();
    assert_eq!(diff("gcd").form, Form::ControlFlow);
    let layer = diff("layer");
    assert_eq!(layer.form, Form::Dataflow);
    let nodes = layer.blocks.iter().map(|node| (node.status, node.lines.len()));
    let (same, changed, removed) = (Status::Same, Status::Changed, Status::Removed);
    let expected = [
        (same, 1),
        (same, 1),
        (same, 1),
        (same, 6),
        (same, 1),
        (removed, 1),
        (changed, 1),
        (same, 1),
    ];
    assert_eq!(Vec::from_iter(nodes), expected, "{}", passlens::render::text(&layer));
    assert_eq!(layer.edges.iter().filter(|edge| edge.to == 3).count(), 3);
}
