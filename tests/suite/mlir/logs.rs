//! Every way of printing a pipeline blames the same passes.

use passlens::log::Log;
use passlens::timeline::{Subject, Timeline};
use passlens_tests::{drawn, read_log};

use super::{MODULES, REGIONS, opt, printed_log};

const PASSES: [&str; 6] = [
    "symbol-dce",
    "func.func(cse)",
    "symbol-dce",
    "func.func(lower-affine)",
    "func.func(convert-scf-to-cf)",
    "symbol-dce",
];
const BEFORE: &str = "--mlir-print-ir-before-all";
const AFTER: &str = "--mlir-print-ir-after-all";

fn pipeline(passes: &[&str]) -> String {
    format!("--pass-pipeline=builtin.module({})", passes.join(","))
}

/// Each change to a function, with the flag of its pass.
fn changes(log: &Log) -> Vec<String> {
    let mut changes = Vec::new();
    for function in log.functions() {
        for change in log.changes(Subject::Function(function.id)) {
            let flag = log.step(change.step).pass.rsplit(['(', ' ']).next().unwrap();
            let mark = if change.is_uncertain { "?" } else { "" };
            changes.push(format!("{} {}{mark}", function.name, flag.trim_end_matches(')')));
        }
    }
    changes.sort();
    changes
}

/// The same, from what `mlir-opt` gives after each part of the pipeline.
fn true_changes() -> Vec<String> {
    let functions = |count: usize| {
        let text = opt(REGIONS, &[&pipeline(&PASSES[..count]), "--mlir-print-local-scope"]);
        text.split("func.func @").skip(1).map(String::from).collect::<Vec<_>>()
    };
    let versions: Vec<_> = (1..=PASSES.len()).map(functions).collect();
    let mut changes = Vec::new();
    for (pair, pass) in versions.windows(2).zip(&PASSES[1..]) {
        let flag = pass.trim_start_matches("func.func(").trim_end_matches(')');
        let changed = pair[0].iter().zip(&pair[1]).filter(|(old, new)| old != new);
        changes
            .extend(changed.map(|(old, _)| format!("{} {flag}", old.split('(').next().unwrap())));
    }
    changes.sort();
    changes
}

#[test]
fn each_way_of_printing_blames_the_passes_that_changed_a_function() {
    let (expected, pipeline) = (true_changes(), pipeline(&PASSES));
    assert_eq!(expected.len(), 7, "{expected:?}");
    let in_order = "--mlir-disable-threading";
    for flags in [
        &[AFTER][..],
        &[BEFORE],
        &[BEFORE, AFTER],
        &[BEFORE, AFTER, in_order],
        &[AFTER, "--mlir-print-debuginfo"],
        &[AFTER, "--mlir-print-op-generic"],
        &[AFTER, "--mlir-print-ir-module-scope", "--mlir-print-debuginfo", in_order],
        &[BEFORE, AFTER, "--mlir-print-ir-after-change"],
    ] {
        let log = read_log(&printed_log(REGIONS, &[flags, &[&pipeline]].concat())).unwrap();
        assert_eq!(changes(&log), expected, "{flags:?}");
        assert_eq!(log.changes(Subject::Module), [], "{flags:?}");
    }

    let folder = tempfile::tempdir().unwrap();
    let tree = format!("--mlir-print-ir-tree-dir={}", folder.path().display());
    opt(REGIONS, &[BEFORE, AFTER, &tree, &pipeline]);
    let log = drawn::read_folder(folder.path(), |bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(changes(&log), expected);
    assert_eq!(log.step_count(), 3 + 3 * 7);
}

#[test]
fn threads_that_take_turns_make_one_step_of_each_pass() {
    let dump = |moment: &str, pass: &str, name: &str, value: u8| {
        format!(
            "// -----// IR Dump {moment} {pass} //----- //\nfunc.func @{name}() {{\n  \
             acme.set {value}\n  return\n}}\n\n"
        )
    };
    let text = [
        dump("Before", "A (a)", "f", 0),
        dump("Before", "A (a)", "g", 0),
        dump("After", "A (a)", "f", 1),
        dump("Before", "B (b)", "f", 1),
        dump("After", "A (a)", "g", 1),
        dump("Before", "B (b)", "g", 1),
        dump("After", "B (b)", "g", 2),
        dump("After", "B (b)", "f", 1),
    ];
    let log = read_log(&text.concat()).unwrap();
    assert_eq!(changes(&log), ["f a", "g a", "g b"]);
    assert_eq!(log.step_count(), 4);
}

#[test]
fn namesakes_in_nested_modules_keep_their_own_histories() {
    for nested in ["builtin.module(canonicalize)", "builtin.module(func.func(canonicalize))"] {
        let pipeline = pipeline(&["cse", "func.func(canonicalize)", nested, "symbol-dce"]);
        let log = read_log(&printed_log(
            MODULES,
            &[BEFORE, AFTER, "--mlir-disable-threading", &pipeline],
        ))
        .unwrap();
        assert_eq!(changes(&log), ["fill cse", "right::step canonicalize"], "{nested}");
        assert_eq!(log.functions().len(), 4);
        assert_eq!(log.changes(Subject::Module).len(), 1);
    }
}

#[test]
fn banners_of_older_and_newer_versions_name_their_passes() {
    for (banner, pass) in [
        ("// *** IR Dump {} CSE ***", "CSE"),
        ("// *** IR Dump {} CSE *** ('func' operation: @f)", "CSE"),
        ("// -----// IR Dump {} CSE //----- //", "CSE"),
        ("// -----// IR Dump {} CSEPass: cse{depth=2} //----- //", "CSEPass: cse"),
    ] {
        let dumps = [("Before", 1), ("After", 2)].map(|(moment, value)| {
            format!(
                "{}\r\nfunc @f() {{\r\n  acme.set {value}\r\n}}\r\n\r\n",
                banner.replacen("{}", moment, 1)
            )
        });
        let log = read_log(&dumps.concat()).unwrap();
        assert_eq!((log.step_count(), log.step(0).pass, changes(&log).len()), (1, pass, 1));
        assert!(passlens::log::is_pass_called(pass, "cse"));
    }
}

#[test]
fn a_pass_that_fails_is_a_step_and_its_message_is_no_code() {
    let source = "func.func @f() {\n  \"acme.op\"() : () -> ()\n  return\n}\n";
    let flags = [
        "--allow-unregistered-dialect",
        "--mlir-print-ir-after-failure",
        "--mlir-print-ir-before-all",
        "--transform-interpreter",
    ];
    let log = read_log(&printed_log(source, &flags)).unwrap();
    assert!(log.step(log.step_count() - 1).pass.contains("Failed"));
    assert_eq!((log.functions().len(), changes(&log)), (1, vec![]));
}
