//! GIMPLE as GCC dumps it, judged by GCC's own Graphviz files.

use std::path::Path;

use passlens::diagnostic::Severity;
use passlens::diff::{GraphDiff, Status};
use passlens::render;
use passlens::timeline::Timeline;
use passlens::workbench::Input;
use passlens_tests::drawn::{self, renumbered};
use passlens_tests::{dumps, oracle, path, read_log};
use tempfile::TempDir;

const PLAIN: &str = include_str!("../samples/gimple/plain.gimple");
const LISTED: &str = include_str!("../samples/gimple/listed.gimple");
const SCOPES: &str = include_str!("../samples/gimple/scopes.gimple");
const ORIGINAL: &str = include_str!("../samples/gimple/original.gimple");
const EXAMPLE: &str = include_str!("../../www/src/examples/gimple.log");

const PASSES: [&str; 4] = ["cfg", "ssa", "einline", "optimized"];

/// The folder that some programs leave their dumps in.
fn gcc(programs: &[&str], flags: &[String]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for program in programs {
        let source = path("programs").join(program);
        let output = folder.path().join(program).with_extension("s");
        let mut arguments = vec!["-O2", "-g", "-S", source.to_str().unwrap()];
        arguments.extend(["-o", output.to_str().unwrap()]);
        arguments.extend(flags.iter().map(String::as_str));
        oracle::run(if program.ends_with(".c") { "gcc" } else { "g++" }, &arguments, b"");
    }
    folder
}

fn dump(folder: &Path, ending: &str) -> String {
    let mut files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    std::fs::read_to_string(files.find(|file| file.to_str().unwrap().ends_with(ending)).unwrap())
        .unwrap()
}

/// The functions of a program whose edges in some dump are not those of GCC's graph.
fn misread(program: &str, style: &str) -> Vec<String> {
    let folder = gcc(&[program], &PASSES.map(|pass| format!("-fdump-tree-{pass}-graph{style}")));
    let (mut wrong, mut edge_count) = (Vec::new(), 0);
    for pass in PASSES {
        let [text, graph] = ["", ".dot"].map(|end| dump(folder.path(), &format!("t.{pass}{end}")));
        for part in text.split(";; Function ").skip(1) {
            let (names, rest) = part.split_once(", funcdef_no=").unwrap();
            let (name, number) =
                (names.rsplit('(').next().unwrap(), rest.split(',').next().unwrap());
            let mut edges = dumps::graphviz_edges(&graph, &format!("fn_{number}_basic_block_"));
            // Blocks 0 and 1 stand for the entry and the exit.
            edges.retain(|edge| edge.iter().all(|block| *block > 1));
            edge_count += edges.len();
            let part = format!(";; Function {part}");
            if dumps::edges("GIMPLE", &part, name) != edges {
                let input = Input::read(&part);
                assert!(
                    input.diagnostics().iter().any(|it| it.message.contains("-blocks")),
                    "{part}"
                );
                wrong.push(name.to_owned());
            }
        }
    }
    assert!(edge_count > 20, "{program} {style}");
    wrong.sort();
    wrong.dedup();
    wrong
}

fn diff(before: &str, after: &str, function: &str) -> GraphDiff {
    drawn::diff("GIMPLE", [before, after], function)
}

fn captions(diff: &GraphDiff) -> Vec<&str> {
    diff.edges.iter().map(|edge| &*edge.label_after).collect()
}

#[test]
fn a_dump_with_blocks_has_the_edges_of_the_graph() {
    assert_eq!(misread("jumps.c", "-blocks-lineno"), [""; 0]);
    assert_eq!(misread("overloads.cpp", "-blocks-details-vops-alias-uid-eh"), [""; 0]);
}

#[test]
fn a_plain_dump_has_them_too_or_names_the_flag() {
    assert_eq!(misread("jumps.c", "-details-uid"), ["guarded"]);
    assert_eq!(misread("overloads.cpp", ""), ["_ZN6shapes4areaEi"]);
    let (sure, _) = PLAIN.split_once(";; Function threaded").unwrap();
    assert_eq!(Input::read(sure).diagnostics().len(), 0);
}

#[test]
fn edges_have_their_conditions_and_probabilities() {
    assert_eq!(captions(&diff(PLAIN, PLAIN, "scaled"))[..2], ["T 89%", "F 11%"]);
    assert!(captions(&diff(LISTED, LISTED, "_ZN6shapes4areaEi")).contains(&"EH"));
    let switch = "f (int k)\n{\n  <bb 2> :\n  switch (k) <default: out [75.00%], case 1 ... 3: <L1> [25.00%]>\n\n  \
                  <bb 3> :\n<L1>:\n  g ();\n\n  <bb 4> :\nout:\n  return;\n\n}\n";
    assert_eq!(captions(&diff(switch, switch, "f")), ["default 75%", "1 ... 3 25%", ""]);
}

#[test]
fn renumbering_is_no_change() {
    for text in [PLAIN, LISTED, SCOPES, ORIGINAL] {
        let prefixes = ["D.", "<L", "ivtmp.", "funcdef_no=", " _", "total_1", ".MEM_"];
        let other = prefixes.iter().fold(text.to_owned(), |text, prefix| renumbered(&text, prefix));
        let other = ["(_", "<_", "*_", ")_"].iter().fold(other, |text, it| renumbered(&text, it));
        assert_ne!(text, other);
        assert_eq!(dumps::changed(text, &other), [""; 0], "{other}");
    }
    let moved = PLAIN.replace("<bb 4>", "<bb 44>").replace("(4)", "(44)");
    assert_eq!(dumps::changed(PLAIN, &moved.replace("count: 1", "count: 2")), [""; 0]);
}

#[test]
fn any_other_edit_is_a_change() {
    let edits = [
        ("_4 * by_12(D)", "_4 * count_9(D)", "scaled"),
        ("int _5;\n  int _6;", "long int _5;\n  int _6;", "scaled"),
        ("total_13(4), 0(2)", "0(4), total_13(2)", "scaled"),
        ("[89.00%]", "[88.00%]", "scaled"),
        ("= total_2;", "= total_3;", "dispatch"),
        ("->second_1", "->second_2", "dispatch"),
        ("{&first, &second}", "{&second, &first}", "threaded"),
        ("# %l0\n}", "# %l0\n{", "threaded"),
        ("[a.c:1:2]", "[a.c:1:3]", "guarded"),
        ("int guarded", "__attribute__((cold))\nint guarded", "guarded"),
    ];
    for (old, new, function) in edits {
        assert_eq!(dumps::changed(PLAIN, &PLAIN.replacen(old, new, 1)), [function], "{new}");
    }
    let retyped = diff(PLAIN, &PLAIN.replace(edits[1].0, edits[1].1), "scaled");
    assert!(render::text(&retyped).contains("long int _5 = _4 * by_12(D);"));
}

#[test]
fn a_global_may_be_named_as_a_version_of_a_variable_is() {
    let text = ";; Function f (f)\nint f (int n)\n{\n  <bb 2> :\n  _3 = n_1;\n  return _3;\n}\n";
    assert_eq!(dumps::changed(text, &text.replace("n_1", "n_2")), ["f"]);
}

#[test]
fn locations_are_positions_and_no_change() {
    let diff = diff(LISTED, &renumbered(LISTED, ".cpp:"), "_ZN6shapes4areaEi");
    assert_eq!(diff.status, Status::Same);
    assert_eq!(diff.source_file.as_deref(), Some("overloads.cpp"));
    assert!(diff.blocks[0].source_lines.contains(&13));
}

#[test]
fn a_folder_is_the_timeline_of_each_translation_unit() {
    let flags = ["-fdump-tree-all-graph", "-fdump-ipa-all", "-fdump-rtl-expand"].map(String::from);
    let log = dumps::read_folder(gcc(&["jumps.c", "overloads.cpp"], &flags).path());
    let passes = dumps::changing_passes(&log, "scaled");
    assert_eq!(passes[..4], ["gimple", "lower", "cfg", "ssa"]);
    assert!(passes.contains(&"ivopts".into()) && !passes.contains(&"nothrow".into()));
    // An overload is followed from the dump that has only its signature.
    assert!(dumps::changing_passes(&log, "_ZN6shapes4areaEi").contains(&"eh".into()));
    let functions = log.functions();
    let areas = functions.iter().filter(|function| function.name.contains("area"));
    assert_eq!(
        areas.map(|it| it.module.as_deref()).collect::<Vec<_>>(),
        [Some("overloads.cpp"); 2]
    );
    assert!((0..log.step_count()).all(|step| !log.step(step).is_unprinted));
    assert!(matches!(log.notes(), [only] if only.message.contains("-blocks")), "{:?}", log.notes());
}

#[test]
fn bad_text_gets_a_located_note_and_the_rest_is_drawn() {
    let lost = PLAIN.replacen("goto <bb 13>;", "goto <bb 99>;", 1);
    assert_eq!(
        dumps::complaint(&lost),
        (Severity::Error, "goto <bb 99>; [100.00%]", "bb 99 is not defined".into())
    );
    assert_eq!(dumps::changed(PLAIN, &lost), ["dispatch"]);
    let cut = &PLAIN[..PLAIN.find("ivtmp.14_15 = ").unwrap()];
    assert_eq!(dumps::complaint(cut).1, "int scaled (const int * items, int count, int by)");
    assert!(diff(PLAIN, cut, "scaled").incomplete);
    let log = read_log(&EXAMPLE[..EXAMPLE.rfind("<bb 4>").unwrap()]).unwrap();
    assert!(log.notes()[0].message.contains("cut off"));
}

#[test]
fn a_function_may_be_named_as_a_temporary_is() {
    let text = SCOPES.replace("int scaled", "int _40");
    assert_eq!(diff(&text, &text, "_40").status, Status::Same);
}

#[test]
fn code_without_blocks_is_a_text_diff_with_its_scopes() {
    let diff = diff(SCOPES, &SCOPES.replace("i = i + 1", "i = i + 2"), "scaled");
    let text = render::text(&diff);
    let changed: Vec<&str> = text.lines().filter(|line| line.starts_with(['-', '+'])).collect();
    assert_eq!((diff.blocks.len(), changed), (1, vec!["-   · i = i + 1;", "+   · i = i + 2;"]));
}

#[test]
fn c_is_not_taken_for_gimple() {
    for source in ["jumps.c", "library.c", "overloads.cpp"] {
        let text = std::fs::read_to_string(path("programs").join(source)).unwrap();
        assert_ne!(Input::read(&text).language(), "GIMPLE");
    }
}

#[test]
fn pasted_and_mutated_text_is_read() {
    let texts = [PLAIN, LISTED, SCOPES, ORIGINAL];
    texts.into_iter().for_each(dumps::assert_survives_pasting);
    dumps::assert_survives_mutation(&texts, EXAMPLE);
}
