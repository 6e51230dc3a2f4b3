//! Pass logs, as the compilers on this machine print them.

use std::collections::BTreeSet;

use passlens::diff::{DiffOptions, Side, Status};
use passlens::log::{ChangeKind, Log, LogError, LogFunction, LogReader};
use passlens_tests::{oracle, path};

fn read(text: &str) -> Result<Log, LogError> {
    let mut reader = LogReader::default();
    reader.push(text)?;
    reader.finish()
}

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

fn grid(log: &Log) -> &LogFunction {
    log.functions().iter().find(|function| function.name() == "grid").unwrap()
}

/// The passes that changed the body of `@grid`: those that surely did, and the others.
fn blamed(log: &Log) -> [BTreeSet<String>; 2] {
    [false, true].map(|is_uncertain| {
        let changes = grid(log)
            .changes()
            .filter(|own| own.kind == ChangeKind::Body && own.is_uncertain == is_uncertain);
        changes.map(|change| log.steps()[change.step].pass.to_string()).collect()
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
        let partial: Vec<_> = grid(&parts).changes().filter(|change| change.is_partial).collect();
        assert!(partial.len() >= 4);
        for change in partial {
            let [spliced, real] = [&parts, &whole].map(|log| {
                let pair = grid(log).pair(change.step..change.step + 1).unwrap();
                pair.function(Side::After).unwrap().1.instruction_count()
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
            log.steps().iter().map(|step| (step.pass.clone(), step.line)).collect::<Vec<_>>(),
            grid(&log).changes().collect::<Vec<_>>(),
        )
    });
    assert_eq!(whole, pieced);
    assert!(
        whole.0.iter().all(|(pass, line)| text.lines().nth(line - 1).unwrap().contains(&**pass))
    );
}

#[test]
fn machine_steps_are_text_diffs() {
    let log =
        read(&String::from_utf8(clang(&["-mllvm", "-print-after-all"]).stderr).unwrap()).unwrap();
    let machine: Vec<_> =
        grid(&log).changes().filter(|change| change.kind == ChangeKind::Machine).collect();
    assert!(machine.len() > 5 && machine.iter().all(|change| log.steps()[change.step].is_machine));
    let diff = grid(&log).machine_diff(machine[1].step..machine[1].step + 1).unwrap();
    assert!(diff.starts_with("@@") && diff.contains("\n+"), "{diff}");
    assert!(log.steps().iter().any(|step| step.pass.ends_with("(codegenprepare)")));
}

#[test]
fn an_instruction_is_followed_through_the_log() {
    let log = read(&printed(false, &["-print-changed=quiet"])).unwrap();
    let hoist = grid(&log)
        .changes()
        .find(|change| &*log.steps()[change.step].pass == "LICMPass")
        .unwrap()
        .step;
    let pair = grid(&log).pair(hoist..hoist + 1).unwrap();
    let mut lines =
        pair.diff(DiffOptions::default()).blocks.into_iter().flat_map(|block| block.lines);
    let moved = lines.find(|line| line.status == passlens::diff::LineStatus::MovedIn).unwrap();
    let history = grid(&log).history(hoist + 1, pair.entity(Side::After, moved.anchor).unwrap());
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
    let passes: Vec<&str> = log.steps().iter().map(|step| &*step.pass).collect();
    assert_eq!(
        passes,
        [
            "Fold constants on demand (fold)",
            "InvalidateAnalysisPass<llvm::A, llvm::B>",
            "IndVarSimplifyPass"
        ]
    );
    let function = &log.functions()[0];
    assert_eq!(
        function.changes().map(|own| (own.step, own.is_partial)).collect::<Vec<_>>(),
        [(2, true)]
    );
    let blocks = function.pair(0..3).unwrap().diff(DiffOptions::default()).blocks;
    assert_eq!(
        blocks.iter().map(|block| block.status).collect::<Vec<_>>(),
        [Status::Same, Status::Changed]
    );
}

#[test]
fn what_is_wrong_with_a_log_is_said() {
    assert_eq!(read("define void @f() {\n  ret void\n}\n").err(), Some(LogError::NoBanner));
    assert_eq!(
        read("*** IR Dump After A on f ***\n+  ret void\n").err(),
        Some(LogError::NoFunction)
    );
    let said = |text: &str| {
        read(text).unwrap().notes().iter().map(|note| note.message.clone()).collect::<String>()
    };
    assert!(said(&OLD.replacen("  br label %spin\n}\n", "", 1)).contains("-C codegen-units=1"));
    assert!(said(&OLD[..OLD.rfind("}").unwrap()]).contains("cut off"));
}
