//! WebAssembly, judged by what Binaryen makes of the same modules.

use std::path::Path;
use std::process::Command;

use passlens::log::dump_order;
use passlens::readers::wasm_text;
use passlens::timeline::{Subject, Timeline};
use passlens::workbench::Input;
use passlens_tests::drawn::{self, captioned_edges, changed, messages};
use passlens_tests::{mutation, oracle, path, properties};

const FOLDED: &str = include_str!("../samples/wasm/folded.wat");
const FLAT: &str = include_str!("../samples/wasm/flat.wat");
const PROPOSALS: &str = include_str!("../samples/wasm/proposals.wat");
const NOTHING: [&str; 0] = [];

fn edges(text: &str, function: &str) -> Vec<String> {
    captioned_edges(&drawn::diff("WebAssembly", [text; 2], function))
}

/// A linked module of `branches.c`.
fn compile(folder: &Path) -> Vec<u8> {
    let (source, module) = (path("programs/branches.c"), folder.join("a.wasm"));
    let link = "-Wl,--no-entry,--export-all,--allow-undefined";
    let files = [source.to_str().unwrap(), "-o", module.to_str().unwrap()];
    oracle::run("clang-22", &[&["--target=wasm32", "-nostdlib", link], &files[..]].concat(), b"");
    std::fs::read(module).unwrap()
}

#[test]
fn flat_folded_and_binary_forms_are_the_same() {
    assert_eq!(changed([FOLDED, FLAT]), NOTHING);
    for (text, names) in [(FOLDED, &["-g"][..]), (FOLDED, &[]), (PROPOSALS, &["-g"])] {
        let binary =
            oracle::run("wasm-as", &[&["-", "-all", "-o", "-"], names].concat(), text.as_bytes());
        let flat = wasm_text(&binary).unwrap();
        assert_eq!(changed([text, &flat]), NOTHING, "{flat}");
        assert_eq!(messages(&flat), []);
    }
    let pasted = format!("\u{feff}```wat\n{FLAT}```\n").replace('\n', "\r\n").replace("  ", "\t");
    assert_eq!(changed([FLAT, &pasted]), NOTHING);
}

#[test]
fn each_edit_shows_where_it_is() {
    for (old, new, place) in [
        ("offset=0x10", "offset=0x14", "sum"),
        ("offset=0x10", "offset=0x10 align=1", "sum"),
        ("f64.const 1.5", "f64.const 1.5000000000000002", "sum"),
        ("(i32.eqz (local.get $count))", "(i32.eqz (local.get $total))", "sum"),
        ("(br $again)", "(br $done)", "sum"),
        ("(local $total i32)", "(local $total i32) (local i64)", "sum"),
        ("$zero $one $other", "$one $zero $other", "pick"),
        ("return_call $sum", "return_call $pick", "pick"),
        ("(local.get 0) (i32.const 0)", "(i32.const 0) (local.get 0)", "pick"),
        ("\"hi", "\"ho", "[module]"),
        ("\"env\"", "\"host\"", "[module]"),
        ("\"memory\") 1", "\"memory\") 2", "[module]"),
        ("(export \"sum\")", "", "[module]"),
        ("$sum $pick)", "$pick $sum)", "[module]"),
        ("(mut i32) (i32.const 0)", "(mut i32) (i32.const 1)", "[module]"),
    ] {
        assert_eq!(changed([FOLDED, &FOLDED.replace(old, new)]), [place], "{new}");
    }
    assert_eq!(changed([PROPOSALS, &PROPOSALS.replace("$pair $right", "$pair 1")]), NOTHING);
    assert_eq!(changed([PROPOSALS, &PROPOSALS.replace("$pair $right", "$pair $left")]), ["length"]);
    assert_eq!(changed([PROPOSALS, &PROPOSALS.replace("(mut i32)", "i32")]), ["[module]"]);
}

#[test]
fn structured_control_makes_captioned_edges_and_regions() {
    assert_eq!(
        edges(FOLDED, "sum"),
        ["entry again", "again done T", "again next2 F", "next2 again"]
    );
    let pick = ["entry zero 0", "entry one 1", "entry other default", "one other", "other then4 T"];
    assert_eq!(edges(FOLDED, "pick"), [&pick[..], &["other else5 F", "then4 end6"]].concat());
    assert_eq!(edges(PROPOSALS, "table"), ["entry try1", "entry caught catch"]);
    assert!(edges(PROPOSALS, "length").contains(&"next end null".into()));
    assert_eq!(edges(PROPOSALS, "legacy").iter().filter(|it| it.ends_with(" catch")).count(), 2);
    let regions = |name| {
        let constructs = drawn::diff("WebAssembly", [FOLDED; 2], name).constructs;
        constructs.into_iter().map(|it| (it.is_loop, it.blocks)).collect::<Vec<_>>()
    };
    assert_eq!([regions("sum"), regions("pick")], [[(true, vec![1, 2])], [(false, vec![3, 4, 5])]]);
}

#[test]
fn operands_stand_on_the_line_that_takes_them() {
    let text =
        "(func $f (param i32)\n;;@ a.c:4:9\n(call $g (i32.load (local.get 0)) (i32.const 2)))";
    let diff = drawn::diff("WebAssembly", [text; 2], "f");
    let line = diff.blocks[0].lines[0].after.as_ref().unwrap();
    assert_eq!((&*line.text, &diff.blocks[0].source_lines), ("call $g (i32.load $0) 2", &vec![4]));
}

#[test]
fn a_folder_of_binaryen_changes_where_its_files_do() {
    for names in [&["-g"][..], &[]] {
        let folder = tempfile::tempdir().unwrap();
        compile(folder.path());
        let mut command = Command::new("wasm-opt");
        command.args(["-O", "a.wasm", "-o", "b.wasm"]).args(names).env("BINARYEN_PASS_DEBUG", "3");
        assert!(command.current_dir(&folder).output().unwrap().status.success());
        let log = drawn::read_folder(folder.path(), |bytes| wasm_text(&bytes).unwrap());
        let subjects = log.functions().into_iter().map(|it| Subject::Function(it.id));
        let changes = subjects.chain([Subject::Module]).flat_map(|subject| log.changes(subject));
        let changing: std::collections::BTreeSet<usize> = changes.map(|it| it.step).collect();

        let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = files.filter(|it| it.to_str().unwrap().contains("byn-")).collect();
        files.sort();
        let steps = files.windows(2).filter(|pair| !pair[1].to_str().unwrap().contains("-before"));
        let differs =
            |pair: &[_]| std::fs::read(&pair[0]).unwrap() != std::fs::read(&pair[1]).unwrap();
        let differing: Vec<bool> = steps.map(differs).collect();
        assert_eq!((log.step_count(), log.functions().len()), (differing.len(), 7));
        assert!(changing.iter().all(|step| differing[*step]));
        // These can change the bytes by numbering alone, or by a `block` or `else` without effect.
        let unseen =
            (0..differing.len()).filter(|step| differing[*step] && !changing.contains(step));
        for pass in unseen.map(|step| log.step(step).pass) {
            assert!(
                pass.starts_with("reorder-") || ["merge-blocks", "vacuum"].contains(&pass),
                "{pass}"
            );
        }
    }
}

#[test]
fn a_dump_in_two_forms_is_one_step() {
    let names = ["byn-010-dce.wast", "byn-010-dce.wasm", "a.wasm", "byn-009-before.wat"];
    assert_eq!(dump_order(&names), [3, 1]);
}

#[test]
fn a_damaged_binary_keeps_the_functions_before_the_damage() {
    let binary = compile(tempfile::tempdir().unwrap().path());
    let cut = wasm_text(&binary[..binary.len() * 2 / 3]).unwrap();
    let byte = format!("damaged at byte {}", binary.len() * 2 / 3);
    assert!(messages(&cut).iter().any(|(_, message)| message.contains(&byte)));
    assert!(!changed([&wasm_text(&binary).unwrap(), &cut]).contains(&"forward".into()));
    assert!(wasm_text(&binary[..20]).unwrap_err().contains("at byte 10"));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut bytes = binary.clone();
        bytes[random.usize(8..binary.len())] = random.u8(..);
        if let Ok(text) = wasm_text(&bytes) {
            assert_eq!(Input::read(&text).language(), "WebAssembly");
        }
    }
}

#[test]
fn a_fault_is_located_and_the_rest_is_drawn() {
    let said = |old, new| messages(&FOLDED.replace(old, new));
    assert_eq!(said("(br $again)", "(br $gone)"), [(18, "label $gone is not defined".into())]);
    assert_eq!(
        said("(local.set $scale", "(local.set $x"),
        [(12, "local $x is not defined".into())]
    );
    let unclosed = FOLDED.replace("(local.get $total))\n", "(local.get $total)\n");
    assert_eq!(messages(&unclosed)[0].0, 20);
    assert_eq!(changed([FOLDED, &unclosed]), ["sum"]);
}

#[test]
fn thousands_of_nested_blocks_need_no_stack() {
    let cases: String = (0..3000).map(|case| format!(" {case}")).collect();
    let (open, close) = ("(block ".repeat(3000), ") (call $g) (return)".repeat(3000));
    let text = format!("(func $f (param i32) {open} (br_table{cases} (local.get 0)) {close})");
    let small = std::thread::Builder::new().stack_size(256 << 10);
    assert_eq!(small.spawn(move || edges(&text, "f").len()).unwrap().join().unwrap(), 3000);
}

#[test]
fn mutated_texts_and_logs_hold_their_properties() {
    let log = std::fs::read_to_string(path("../www/src/examples/wasm.log")).unwrap();
    assert!(properties::log(&log));
    for seed in passlens_tests::seeds_or(0..16) {
        let random = &mut fastrand::Rng::with_seed(seed);
        for text in [FOLDED, FLAT, PROPOSALS] {
            properties::text(&mutation::text(&mutation::text(text, random), random));
        }
        if seed % 4 == 0 {
            properties::log(&mutation::text(&log, random));
        }
    }
}
