//! Pass logs, as the compilers on this machine print them.

use std::collections::BTreeSet;

use passlens::diff::{Comparison, DiffOptions, Form, LineStatus, Pair, Side, Status};
use passlens::log::{Log, LogError, LogReader};
use passlens::timeline::{Change, ChangeKind, Subject, Timeline};
use passlens_tests::{oracle, path, read_log as read};

fn clang(flags: &[&str]) -> std::process::Output {
    let source = std::fs::read(path("programs/loops.c")).unwrap();
    oracle::attempt("clang-22", &[&["-O2", "-S", "-xc", "-", "-o", "-"], flags].concat(), &source)
}

/// What `opt -O2` prints with these flags, on IR with names or without.
fn printed(has_names: bool, flags: &[&str]) -> String {
    let names = if has_names { "-fno-discard-value-names" } else { "-fdiscard-value-names" };
    let module = clang(&[names, "-emit-llvm", "-Xclang", "-disable-llvm-passes"]).stdout;
    let flags = [&["-O2", "-disable-output"], flags].concat();
    String::from_utf8(oracle::attempt("opt-22", &flags, &module).stderr).unwrap()
}

fn function(log: &Log, name: &str) -> Subject {
    Subject::Function(log.functions().iter().find(|function| function.name == name).unwrap().id)
}

fn grid_changes(log: &Log) -> Vec<Change> {
    log.changes(function(log, "grid"))
}

fn pair(log: &Log, subject: Subject, step: usize) -> Pair {
    Comparison::new(log, step..step + 1).pair(subject, DiffOptions::default()).unwrap()
}

/// The passes that changed the body of `@grid`: those that surely did, and the others.
fn blamed(log: &Log) -> [BTreeSet<String>; 2] {
    [false, true].map(|is_uncertain| {
        let mut changes = grid_changes(log);
        changes.retain(|change| {
            change.kind == ChangeKind::Body && change.is_uncertain == is_uncertain
        });
        changes.iter().map(|change| log.step(change.step).pass.to_owned()).collect()
    })
}

#[test]
fn every_way_of_printing_blames_the_passes_that_whole_modules_show() {
    for has_names in [true, false] {
        let truth = blamed(
            &read(&printed(has_names, &["-print-after-all", "-print-module-scope"])).unwrap(),
        );
        let truth = &truth[0] | &truth[1];
        assert!(truth.len() > 12 && truth.contains("LoopRotatePass"), "{truth:?}");
        for flags in [
            &["-print-after-all"][..],
            &["-print-before-all", "-print-after-all"],
            &["-print-changed"],
            &["-print-changed=quiet"],
            &["-print-changed=diff"],
            &["-print-changed=cdiff-quiet"],
            &["-print-after-all", "-print-pass-numbers"],
        ] {
            let [sure, unsure] = blamed(&read(&printed(has_names, flags)).unwrap());
            assert!(sure.is_subset(&truth), "{flags:?} invents {:?}", &sure - &truth);
            // A pass that deletes its loop prints nothing under -print-changed.
            let missed = &(&truth - &sure) - &unsure;
            assert!(
                missed
                    .iter()
                    .all(|pass| pass == "LoopFullUnrollPass" && flags[0].contains("changed")),
                "{flags:?} misses {missed:?}"
            );
        }
        let [sure, unsure] = blamed(&read(&printed(has_names, &["-print-before-all"])).unwrap());
        assert!((&truth - &(&sure | &unsure)).is_empty());
    }
}

#[test]
fn a_spliced_function_is_near_the_whole_one() {
    for has_names in [true, false] {
        let [parts, whole] = [&[][..], &["-print-module-scope"]].map(|more| {
            read(&printed(has_names, &[&["-print-after-all"], more].concat())).unwrap()
        });
        let partial: Vec<_> =
            grid_changes(&parts).into_iter().filter(|change| change.is_partial).collect();
        assert!(partial.len() >= 4);
        for change in partial {
            let [spliced, real] = [&parts, &whole].map(|log| {
                pair(log, function(log, "grid"), change.step)
                    .listing(Side::After)
                    .unwrap()
                    .lines
                    .len()
            });
            assert!(
                spliced.abs_diff(real) <= 6,
                "step {}: {spliced} instructions, not {real}",
                change.step
            );
        }
    }
}

#[test]
fn pieces_and_line_ends_make_no_difference() {
    let text = printed(true, &["-print-changed"]);
    let (pasted, mut reader) =
        (text.replace('\n', "\r\n").replace("\n  ", "\n\u{a0}\u{a0}"), LogReader::default());
    for piece in pasted.chars().collect::<Vec<_>>().chunks(37) {
        reader.push(&String::from_iter(piece)).unwrap();
    }
    let [whole, pieced] = [read(&text).unwrap(), reader.finish().unwrap()].map(|log| {
        (
            (0..log.step_count())
                .map(|at| (log.step(at).pass.to_owned(), log.step(at).line.unwrap()))
                .collect::<Vec<_>>(),
            grid_changes(&log),
        )
    });
    assert_eq!(whole, pieced);
    assert!(
        whole.0.iter().all(|(pass, line)| text.lines().nth(line - 1).unwrap().contains(&**pass))
    );
}

#[test]
fn a_step_is_a_change_just_where_its_diff_shows_one() {
    let with_debug_info = clang(&["-g", "-mllvm", "-print-after-all"]).stderr;
    for text in [String::from_utf8(with_debug_info).unwrap(), printed(true, &["-print-changed"])] {
        let log = read(&text).unwrap();
        for subject in [function(&log, "grid"), Subject::Module] {
            let listed: Vec<usize> =
                log.changes(subject).iter().map(|change| change.step).collect();
            let shows_one = |step: &usize| pair(&log, subject, *step).diff().status != Status::Same;
            let shown: Vec<usize> = log.steps_of(subject).into_iter().filter(shows_one).collect();
            assert!(!listed.is_empty() && listed == shown, "{listed:?} {shown:?}");
        }
    }
}

#[test]
fn machine_steps_are_graphs_and_the_whole_log_is_of_the_ir() {
    let log =
        read(&String::from_utf8(clang(&["-mllvm", "-print-after-all"]).stderr).unwrap()).unwrap();
    let grid = function(&log, "grid");
    let mut machine = grid_changes(&log);
    machine.retain(|change| log.step(change.step).is_machine);
    assert!(machine.len() > 5);
    let diff = pair(&log, grid, machine[1].step).diff();
    assert!(
        diff.form == Form::ControlFlow
            && diff.blocks[0].label.starts_with("bb.0")
            && !diff.edges.is_empty()
    );
    let whole =
        Comparison::new(&log, 0..log.step_count()).pair(grid, DiffOptions::default()).unwrap();
    assert!(whole.listing(Side::After).unwrap().signature.string.starts_with("define"));
    assert!((0..log.step_count()).any(|at| log.step(at).pass.ends_with("(codegenprepare)")));
}

#[test]
fn an_instruction_is_followed_through_the_log() {
    let log = read(&printed(false, &["-print-changed=quiet"])).unwrap();
    let (grid, changes) = (function(&log, "grid"), grid_changes(&log));
    let hoist =
        changes.iter().find(|change| log.step(change.step).pass == "LICMPass").unwrap().step;
    let mut lines = pair(&log, grid, hoist).diff().blocks.into_iter().flat_map(|block| block.lines);
    let moved = lines.find(|line| line.status == LineStatus::MovedIn).unwrap();
    let history = log.history(grid, hoist + 1, moved.anchor);
    let event = history.events.iter().find(|event| event.step == hoist).unwrap();
    assert!(event.what.starts_with("moved to") && event.anchor == moved.anchor, "{history:?}");
    assert!(history.events.iter().any(|event| event.step < hoist), "{history:?}");
}

const OLD: &str = "\
*** IR Dump After Fold constants on demand (fold) ***; Function Attrs: nounwind
define i32 @f(i32 %n) #0 {
entry:
  br label %spin, !dbg !4
spin:                                             ; preds = %spin, %entry
  %i = phi i32 [ 0, %entry ], [ %j, %spin ]
  %j = add i32 %i, 1
  br label %spin
}
*** IR Dump After InvalidateAnalysisPass<llvm::A, llvm::B> on f ***
; Function Attrs: nounwind
define i32 @f(i32 %n) #3 {
entry:
  br label %spin, !dbg !9
spin:                                             ; preds = %entry, %spin
  %i = phi i32 [ 0, %entry ], [ %j, %spin ]
  %j = add i32 %i, 1
  br label %spin
}
*** IR Pass PassManager<Function> on f ignored ***
*** IR Dump After IndVarSimplifyPass on Loop at depth 1 containing: %spin<header><latch> ***
; Preheader:
entry:
  br label %spin, !dbg !9

; Loop:
spin:                                             ; preds = %entry, %spin
  %i = phi i32 [ 0, %entry ], [ %j, %spin ]
  %j = add nsw i32 %i, 1
  br label %spin
";

#[test]
fn banners_of_llvm_14() {
    let log = read(OLD).unwrap();
    let passes: Vec<&str> = (0..log.step_count()).map(|at| log.step(at).pass).collect();
    assert_eq!(
        passes,
        [
            "Fold constants on demand (fold)",
            "InvalidateAnalysisPass<llvm::A, llvm::B>",
            "IndVarSimplifyPass"
        ]
    );
    let f = function(&log, "f");
    assert_eq!(
        log.changes(f).iter().map(|change| (change.step, change.is_partial)).collect::<Vec<_>>(),
        [(2, true)]
    );
    let blocks = pair(&log, f, 2).diff().blocks;
    assert_eq!(
        blocks.iter().map(|block| block.status).collect::<Vec<_>>(),
        [Status::Same, Status::Changed]
    );
}

#[test]
fn what_is_wrong_with_a_log_is_said() {
    assert_eq!(read("define void @f() {\n  ret void\n}\n").err(), Some(LogError::NoBanner));
    assert_eq!(read("*** IR Dump After A on f ***\nnothing\n").err(), Some(LogError::NoFunction));
    let said = |text: &str| {
        read(text).unwrap().notes().iter().map(|note| note.message.clone()).collect::<String>()
    };
    assert!(said(&OLD.replacen("  br label %spin\n}\n", "", 1)).contains("-C codegen-units=1"));
    assert!(said(&OLD[..OLD.rfind("}").unwrap()]).contains("cut off"));
}
