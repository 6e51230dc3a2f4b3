//! MIR as rustc dumps it, judged by rustc's own Graphviz files.

use passlens::diagnostic::Severity;
use passlens::diff::GraphDiff;
use passlens::render;
use passlens::timeline::Timeline;
use passlens::workbench::Input;
use passlens_tests::drawn::{self, renumbered};
use passlens_tests::{dumps, oracle, path, read_log};
use tempfile::TempDir;

const EMITTED: &str = include_str!("../samples/rust_mir/emitted.mir");
const SPANS: &str = include_str!("../samples/rust_mir/spans.mir");
const BUILT: &str = include_str!("../samples/rust_mir/built.mir");
const EXAMPLE: &str = include_str!("../../www/src/examples/rust-mir.log");

/// The folder of `-Zdump-mir`, for the bodies and the passes that get through a filter.
fn rustc(filter: &str, flag: &str) -> TempDir {
    let (folder, source) = (TempDir::new().unwrap(), path("programs/bodies.rs"));
    let place = folder.path().to_str().unwrap();
    let dumps = [format!("-Zdump-mir={filter}"), format!("-Zdump-mir-dir={place}")];
    let mut arguments =
        vec!["RUSTC_BOOTSTRAP=1", "rustc", "-O", "--edition=2024", "--crate-type=lib"];
    arguments.extend([
        source.to_str().unwrap(),
        "--emit=mir",
        "--out-dir",
        place,
        flag,
        &dumps[0],
        &dumps[1],
    ]);
    oracle::run("env", &arguments, b"");
    folder
}

fn diff(before: &str, after: &str, function: &str) -> GraphDiff {
    drawn::diff("Rust MIR", [before, after], function)
}

#[test]
fn every_dump_has_the_edges_of_the_graph() {
    let folder = rustc("built | ElaborateDrops | PreCodegen", "-Zdump-mir-graphviz");
    let mut edge_count = 0;
    for entry in std::fs::read_dir(folder.path()).unwrap() {
        let file = entry.unwrap().path();
        if file.to_str().unwrap().ends_with(".after.mir") {
            let [text, graph] = ["mir", "dot"]
                .map(|end| std::fs::read_to_string(file.with_extension(end)).unwrap());
            assert_eq!(Input::read(&text).diagnostics().len(), 0, "{text}");
            let name = &dumps::names(&text)[0];
            let edges = dumps::graphviz_edges(&graph, "bb");
            assert_eq!(dumps::edges("Rust MIR", &text, name), edges, "{text}");
            edge_count += edges.len();
        }
    }
    assert!(edge_count > 200);
}

#[test]
fn a_folder_is_the_timeline_of_each_body() {
    let log = dumps::read_folder(rustc("doubled | size | later", "-Zmir-include-spans").path());
    let names: Vec<String> = log.functions().into_iter().map(|function| function.name).collect();
    for name in ["doubled", "doubled (CTFE)", "{impl#0}::size", "{impl#1}::size::promoted[0]"] {
        assert!(names.contains(&name.into()), "{names:?}");
    }
    // Dumps out of order would show as changes between passes.
    assert!((0..log.step_count()).all(|step| !log.step(step).pass.starts_with('(')));
    let passes = dumps::changing_passes(&log, "later::{closure#0}");
    let place = |pass: &str| passes.iter().position(|other| other == pass).expect(pass);
    assert!(place("SimplifyCfg-initial") < place("ElaborateDrops"));
    assert!(place("ElaborateDrops") < place("StateTransform"));
    assert!(dumps::changing_passes(&log, "{impl#1}::size").contains(&"Inline".into()));
    assert_eq!(log.notes(), []);
}

#[test]
fn each_item_of_a_crate_has_its_own_name() {
    let names = dumps::names(EMITTED);
    let size = "<impl at bodies.rs:28:9: 28:19>::size";
    let others = ["NAMES", "NAMES::{constant#0}", "doubled", "doubled (CTFE)", "fence", size];
    for name in others.map(String::from).into_iter().chain([format!("{size} #2")]) {
        assert!(names.contains(&name), "{name} in {names:?}");
    }
}

#[test]
fn edges_have_the_captions_of_their_terminators() {
    let diff = diff(BUILT, BUILT, "pick");
    for caption in ["1", "otherwise", "real", "imaginary", "return", "unwind"] {
        assert!(diff.edges.iter().any(|edge| edge.label_after == caption), "{caption}");
    }
    assert!(diff.blocks.iter().any(|block| block.label.ends_with("(cleanup)")));
}

#[test]
fn renumbering_is_no_change() {
    let prefixes =
        ["bb", "alloc", "scope ", "bodies.rs:", "DefId(0:", " _", "(_", "*_", "&_", "[_"];
    let other = prefixes.iter().fold(EMITTED.to_owned(), |text, prefix| renumbered(&text, prefix));
    // The return place keeps its number, and so do the parameters and what strings hold.
    let other = other.replace("_9000", "_0").replace("_8999", "_1");
    let other = other.replace("-> bb8999; }", "-> bb1; }");
    assert_eq!(dumps::changed(EMITTED, &other), [""; 0], "{other}");
}

#[test]
fn any_other_edit_is_a_change() {
    let quote = SPANS.replacen("const 2_u32", "const '\"' as u32", 1);
    assert_eq!(dumps::changed(&quote, &quote.replace("3:14", "3:15")), [""; 0]);
    let edits = [
        (SPANS, "let mut _2: u32;", "let mut _2: i32;", "quarter"),
        (SPANS, "Div(copy _2", "Div(copy _1", "quarter"),
        (SPANS, "scope 1 (inlined", "let _7: u8;\nscope 1 (inlined", "quarter"),
        (BUILT, "Box<str>;", "Box<other::str>;", "pick"),
        (BUILT, " (cleanup)", "", "pick"),
        (EMITTED, "const 2_usize;", "const 3_usize;", "NAMES::{constant#0}"),
        (&quote, "' as u32", "' as u8", "half"),
        (EMITTED, "a // -> bb1", "a // -> bb2", "total"),
        (EMITTED, "}} */", "}}  nop */", "fence"),
    ];
    for (text, old, new, function) in edits {
        assert_eq!(dumps::changed(text, &text.replacen(old, new, 1)), [function], "{new}");
    }
}

#[test]
fn an_allocation_is_compared_by_its_bytes() {
    let text = "fn f() -> &&u8 {\n    bb0: {\n        _0 = const {alloc7: &&u8};\n        return;\n    }\n}\n\n\
                alloc7 (size: 8, align: 8) {\n    ╾─alloc9<imm>─╼ │ ╾──╼\n}\n\n\
                alloc9 (size: 1, align: 1) {\n    7b │ {\n}\n";
    assert_eq!(
        dumps::changed(text, &text.replace("alloc9", "alloc10").replace("10<imm>─", "10<imm>")),
        [""; 0]
    );
    assert!(render::text(&diff(text, &text.replace("7b", "7c"), "f")).contains("7c"));
}

#[test]
fn a_long_chain_of_allocations_is_followed_only_so_far() {
    let count = 2000;
    let uses: String = (0..count).map(|at| format!("_1 = const {{alloc{at}: &u8}};\n")).collect();
    let allocation =
        |at: u32| format!("alloc{at} (size: 8) {{\n╾alloc{}╼ │ .\n}}\n", at.saturating_sub(1));
    let allocations: String = (0..count).map(allocation).collect();
    let text = format!("fn f() -> () {{\nbb0: {{\n{uses}return;\n}}\n}}\n{allocations}");
    assert_eq!(dumps::changed(&text, &text), [""; 0]);
}

#[test]
fn a_local_has_its_type_and_its_name_where_it_is_assigned() {
    let text =
        render::text(&diff(BUILT, &BUILT.replace("Some).0: u32);", "Some).1: u32);"), "pick"));
    assert!(text.contains("_6: u32 = copy ((_2 as Some).1: u32) // count"), "{text}");
    assert!(!text.contains("let mut"));
}

#[test]
fn spans_are_positions_with_the_calls_that_were_inlined() {
    let diff = diff(SPANS, SPANS, "quarter");
    let position = diff.blocks[0].lines[1].after.as_ref().unwrap().position.as_ref().unwrap();
    assert_eq!(position.to_string(), "half.rs:3:5, inlined at half.rs:7:10");
}

#[test]
fn the_forms_of_older_compilers_are_read() {
    let text = "promoted[0] in f: &u8 = {\n    bb0: {\n        return;\n    }\n}\n\n\
                fn f(_1: [closure@a.rs:1:2: 1:4]) -> () {\n    bb0: {\n        \
                _2 = const g(move _1) -> bb1; // bb0[0]: scope 0 at a.rs:2:5: 2:9\n    }\n    bb1: {\n        \
                switchInt(_2) -> [false: bb2, otherwise: bb0];\n    }\n    bb2: {\n        panic(const \"no\");\n    }\n}\n";
    assert_eq!(dumps::edges("Rust MIR", text, "f"), [[0, 1], [1, 0], [1, 2]].into());
    assert_eq!(dumps::edges("Rust MIR", text, "promoted[0] in f").len(), 0);
}

#[test]
fn bad_text_gets_a_located_note_and_the_rest_is_drawn() {
    let lost = BUILT.replacen("goto -> bb", "goto -> bb9", 1);
    let (severity, line, message) = dumps::complaint(&lost);
    assert!(
        severity == Severity::Error
            && line.starts_with("goto -> bb9")
            && message.ends_with("is not defined")
    );
    let open = SPANS.replacen("return;", "", 1);
    assert_eq!(
        dumps::complaint(&open),
        (Severity::Error, "bb0: {", "bb0 does not end in a terminator".into())
    );
    assert_eq!(dumps::changed(SPANS, &open), ["half"]);
    let cut = &BUILT[..BUILT.find("Gt(").unwrap()];
    assert!(dumps::complaint(cut).1.starts_with("fn pick("));
    assert!(diff(BUILT, cut, "pick").incomplete);
    let log = read_log(&EXAMPLE[..EXAMPLE.rfind("bb4").unwrap()]).unwrap();
    assert!(log.notes()[0].message.contains("cut off"));
}

#[test]
fn rust_is_not_taken_for_mir() {
    assert_ne!(Input::read(include_str!("../programs/bodies.rs")).language(), "Rust MIR");
}

#[test]
fn pasted_and_mutated_text_is_read() {
    let texts = [EMITTED, SPANS, BUILT];
    texts.into_iter().for_each(dumps::assert_survives_pasting);
    dumps::assert_survives_mutation(&texts, EXAMPLE);
}
