//! Machine IR as `llc` prints it, judged by the successor lists in the text.

use std::collections::BTreeSet;

use passlens::diff::{GraphDiff, LineStatus, Status};
use passlens::render::View;
use passlens::timeline::Timeline;
use passlens::workbench::{Folding, Input, OverlayKind, Tolerance, Workbench};
use passlens_tests::drawn::{self, renumbered};
use passlens_tests::{oracle, path, read_log};

const TARGETS: [&str; 4] = ["x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu", "wasm32"];

/// What `llc` prints on standard output and on standard error.
fn llc(target: &str, flags: &[&str]) -> [String; 2] {
    let source = std::fs::read(path("programs/loops.c")).unwrap();
    let arguments =
        ["-O2", "-S", "-emit-llvm", "-g", &format!("--target={target}"), "-xc", "-", "-o", "-"];
    let output = oracle::attempt("llc-22", flags, &oracle::run("clang-22", &arguments, &source));
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

/// The dumps of `@grid` in a log.
fn dumps(log: &str) -> Vec<&str> {
    let starts = log.match_indices("# Machine code for function grid:").map(|(at, _)| &log[at..]);
    starts.map(|dump| &dump[..dump.find("grid.\n").unwrap() + 6]).collect()
}

fn diff(before: &str, after: &str) -> GraphDiff {
    drawn::diff("machine IR", [before, after], "grid")
}

fn listed_edges(dump: &str) -> BTreeSet<[String; 2]> {
    let name = |rest: &str| {
        format!("bb.{}", rest.split(|next: char| !next.is_ascii_digit()).next().unwrap())
    };
    let (mut edges, mut block) = (BTreeSet::new(), String::new());
    for line in dump.lines().map(|line| line.rsplit('\t').next().unwrap().trim()) {
        if let Some(rest) = line.strip_prefix("bb.") {
            block = name(rest);
        } else if let Some(list) = line.strip_prefix("successors:") {
            edges.extend(list.split("%bb.").skip(1).map(|rest| [block.clone(), name(rest)]));
        }
    }
    edges
}

#[test]
fn every_dump_has_the_edges_that_it_lists_and_renumbering_is_no_change() {
    for target in TARGETS {
        let [_, log] = llc(target, &["-print-changed=quiet"]);
        let dumps = dumps(&log);
        assert!(dumps.len() > 8, "{target}");
        for pair in dumps.windows(2) {
            assert_eq!(drawn::edges(&diff(pair[0], pair[1])), listed_edges(pair[1]), "{target}");
            let other = renumbered(&renumbered(pair[1], "bb."), "%").replace("6B\t", "60B\t");
            let diff = diff(pair[1], &other);
            assert_eq!(diff.status, Status::Same, "{target}\n{}", passlens::render::text(&diff));
        }
    }
}

#[test]
fn a_mir_file_has_the_same_graph_with_or_without_its_lists() {
    for target in &TARGETS[..3] {
        let [full, simple] = [&[][..], &["-simplify-mir"]].map(|more| {
            let [file, _] = llc(target, &[&["-stop-after=block-placement"], more].concat());
            drawn::edges(&diff(&file, &file))
        });
        let [_, log] = llc(target, &["-print-after=block-placement"]);
        assert_eq!([&full, &simple], [&listed_edges(dumps(&log)[0]); 2], "{target}");
    }
}

const FUNCTION: &str = "\
# Machine code for function grid: NoPHIs
bb.0.entry:
  successors: %bb.1(0x80000000)
  liveins: $edi
  %0:gr32 = COPY $edi
  %1:gr32 = MOV32ri 0
bb.1.loop:
  successors: %bb.1(0x60000000), %bb.2(0x20000000)
  %1:gr32 = ADD32rr %1:gr32(tied-def 0), %0:gr32, implicit-def $eflags
  JCC_1 %bb.1, 5, implicit $eflags
bb.2:
  $eax = COPY %1:gr32
  RET 0, $eax
# End machine code for function grid.
";

#[test]
fn a_small_edit_marks_its_own_line_alone() {
    for (old, new, line) in [
        ("$eax = COPY %1", "$eax = COPY %0", "$eax = COPY %0"),
        ("COPY $edi", "COPY $esi", "%0:gr32 = COPY $esi"),
        ("%0:gr32 = COPY", "%0:gr64 = COPY", "%0:gr64 = COPY $edi"),
        ("JCC_1 %bb.1", "JCC_1 %bb.2", "JCC_1 %bb.2, 5, implicit $eflags"),
    ] {
        let lines = diff(FUNCTION, &FUNCTION.replace(old, new))
            .blocks
            .into_iter()
            .flat_map(|block| block.lines);
        let differing = lines.filter(|line| line.status != LineStatus::Same);
        let differing: Vec<_> =
            differing.map(|line| (line.status, line.after.unwrap().text)).collect();
        assert_eq!(differing, [(LineStatus::Changed, line.to_owned())]);
    }
    let likelier = diff(FUNCTION, &FUNCTION.replace("0x60000000", "0x70000000"));
    assert_eq!(
        (likelier.blocks[1].status, &*likelier.edges[1].label_after),
        (Status::Changed, "88%")
    );
}

#[test]
fn overlays_know_loops_and_registers_with_several_definitions() {
    let workbench = Workbench::of_texts([FUNCTION; 2].map(Input::read));
    let drawing = workbench.draw(workbench.find("grid").unwrap(), 0..1, Folding::OFF).unwrap();
    let tags = |kind| -> Vec<String> {
        drawing.overlay(View::After, kind, None).marks.into_iter().map(|mark| mark.text).collect()
    };
    assert_eq!(tags(OverlayKind::Loops), ["loop header, depth 1"]);
    assert_eq!(tags(OverlayKind::Liveness), ["", "2 live: %0 %1", "1 live: %1"]);
}

#[test]
fn a_fault_is_located_and_the_rest_is_drawn() {
    let text = FUNCTION.replace("JCC_1 %bb.1", "JCC_1 %bb.7");
    let input = Input::read(&text);
    let said = input.judge(Tolerance::Drawable).unwrap();
    assert_eq!((said[0].line_and_column(&text).0, &*said[0].message), (10, "%bb.7 is not defined"));
    assert!(Input::read_for_passes(FUNCTION).diagnostics()[0].message.contains("machine IR"));
}

#[test]
fn each_way_of_printing_gives_the_same_machine_steps() {
    let changing = |flag| {
        let log = read_log(&llc(TARGETS[0], &[flag])[1]).unwrap();
        let grid = log.functions().into_iter().find(|function| function.name == "grid").unwrap();
        let changes = log.changes(passlens::timeline::Subject::Function(grid.id));
        let steps =
            changes.iter().map(|change| log.step(change.step)).filter(|step| step.is_machine);
        // Only a log that has the IR too shows what the selector did.
        steps
            .map(|step| step.pass.to_owned())
            .filter(|pass| !pass.contains("isel)"))
            .collect::<Vec<_>>()
    };
    let whole = changing("-print-changed");
    assert!(whole.len() > 8 && whole.iter().all(|pass| pass.ends_with(')')), "{whole:?}");
    assert_eq!(changing("-print-changed=diff"), whole);
    // That one prints nothing after an analysis, though this one drops `killed` flags.
    let printed: Vec<_> =
        whole.into_iter().filter(|pass| !pass.contains("liveintervals")).collect();
    assert_eq!(changing("-print-after-all"), printed);
}
