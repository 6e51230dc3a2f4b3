//! Two texts that were read apart: what counts as a change, and how well their parts are paired.

use passlens::diff::{Comparison, DiffOptions, GraphDiff, LineStatus, Side, Status};
use passlens::listing::Part;
use passlens::sources::Texts;
use passlens::timeline::{Subject, Timeline};
use passlens_tests::programs::program;
use passlens_tests::{function_diffs, module, optimise, oracle, record};

fn diffs(before: &str, after: &str) -> Vec<GraphDiff> {
    function_diffs(&Texts::of_modules(module(before), module(after)), 0..1)
}

/// The lines that differ, each with the status of its block's line.
fn changes(before: &str, after: &str) -> Vec<String> {
    let lines =
        diffs(before, after).into_iter().flat_map(|diff| diff.blocks).flat_map(|block| block.lines);
    let differing =
        lines.filter(|line| !matches!(line.status, LineStatus::Same | LineStatus::MovedOut));
    differing
        .map(|line| format!("{:?} {}", line.status, line.after.or(line.before).unwrap().text))
        .collect()
}

/// Without any name that LLVM can take away.
fn stripped(text: &str) -> String {
    String::from_utf8(oracle::run("opt-22", &["-S", "-passes=strip-nondebug"], text.as_bytes()))
        .unwrap()
}

fn canonical(text: &str) -> String {
    String::from_utf8(oracle::run("opt-22", &["-S"], text.as_bytes())).unwrap()
}

const LOOP: &str = r#"%pair = type { i32, i32 }
@.str = private constant [2 x i8] c"a\00"
declare void @use(ptr)
define i32 @f(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %scale = mul i32 %n, 3
  %at = getelementptr %pair, ptr %p, i32 %i, i32 1
  %old = load i32, ptr %at, !tbaa !0
  %new = add nsw i32 %old, %scale
  store i32 %new, ptr %at
  call void @use(ptr @.str) #0
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %i
}
attributes #0 = { nounwind }
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
"#;

#[test]
fn names_and_numbers_are_no_change() {
    let drifted = LOOP
        .replace("%pair", "%pair.7")
        .replace(".str", ".str.3")
        .replace("#0", "#4")
        .replace("!0", "!9");
    let (done, body) = ("done:\n  ret i32 %i\n", "body:\n");
    let reordered = LOOP.replace(done, "").replace(body, &format!("{done}{body}"));
    for other in [drifted, stripped(&reordered).replace(", align 4", "")] {
        assert_eq!(diffs(LOOP, &other)[0].status, Status::Same, "{other}");
    }
    for seed in 0..4 {
        let text = canonical(&optimise(&program(seed), "mem2reg"));
        assert!(
            diffs(&text, &stripped(&text)).iter().all(|diff| diff.status == Status::Same),
            "seed {seed}"
        );
    }
}

#[test]
fn a_small_edit_marks_its_own_line_alone() {
    for (old, new, line) in [
        ("add nsw", "add", "= add i32"),
        ("%old, %scale", "%scale, %old", "= add nsw"),
        ("mul i32 %n, 3", "shl i32 %n, 2", "= shl"),
        ("\"int\"", "\"long\"", "= load"),
        ("{ i32, i32 }", "{ i64, i32 }", "= getelementptr"),
        ("nounwind", "cold", "call void"),
        ("c\"a", "c\"b", "call void"),
    ] {
        let edited = LOOP.replace(old, new);
        for got in [changes(LOOP, &edited), changes(&stripped(LOOP), &stripped(&edited))] {
            assert!(
                got.len() == 1 && got[0].starts_with("Changed") && got[0].contains(line),
                "{new}: {got:?}"
            );
        }
    }
}

#[test]
fn moves_merges_splits_and_clones_are_told() {
    let hoisted = LOOP
        .replace("  %scale = mul i32 %n, 3\n", "")
        .replace("entry:\n", "entry:\n  %scale = mul i32 %n, 3\n");
    assert_eq!(changes(&stripped(LOOP), &stripped(&hoisted)), ["MovedIn %3 = mul i32 %1, 3"]);

    let split = LOOP
        .replace("  call void @use(ptr @", "  br label %rest\nrest:\n  call void @use(ptr @")
        .replace("%next, %body", "%next, %rest");
    let notes = |before: &str, after: &str| -> Vec<String> {
        diffs(&stripped(before), &stripped(after))
            .remove(0)
            .blocks
            .into_iter()
            .filter_map(|block| block.note)
            .collect()
    };
    assert_eq!(notes(LOOP, &split), ["split from %6"]);
    assert_eq!(notes(&split, LOOP), ["merged into %6"]);

    let body = LOOP.split_once("body:\n").unwrap().1.split_once("  %next").unwrap().0;
    let copy = ["%scale", "%at", "%old", "%new"]
        .iter()
        .fold(body.replace("%i,", "0,"), |text, name| text.replace(name, &format!("{name}2")));
    let peeled = LOOP
        .replace("entry:\n", &format!("entry:\n  br label %first\nfirst:\n{copy}"))
        .replace("0, %entry", "1, %first");
    assert!(
        notes(
            &LOOP.replace("  %next = add i32 %i, 1\n", "").replace("%next", "1"),
            &peeled.replace("  %next = add i32 %i, 1\n", "").replace("%next", "1")
        )
        .contains(&"cloned from %6".into())
    );
}

/// Our own passes record what became of what. The matcher gets the printed texts, without names.
#[test]
fn the_matcher_finds_what_lineage_knows() {
    // For each block and line of `@f` before, whether it is a line, and its partner.
    let partners = |timeline: &dyn Timeline| {
        let f = timeline.functions().into_iter().find(|function| function.name == "f").unwrap();
        let comparison = Comparison::new(timeline, 0..timeline.step_count());
        let pair = comparison.pair(Subject::Function(f.id), DiffOptions::default()).unwrap();
        let parts = pair.listing(Side::Before).unwrap().parts();
        let parts = parts.filter(|part| !matches!(part, Part::Value(_)));
        let partner = |part| pair.part(Side::After, pair.anchor(Side::Before, part));
        parts.map(|part| (matches!(part, Part::Line(_)), partner(part))).collect::<Vec<_>>()
    };
    // Blocks, then instructions: how many were paired rightly, and how many lived on.
    let mut counts = [[0; 2]; 2];
    let pipelines = [
        "simplifycfg",
        "sccp,dce",
        "instcombine",
        "gvn",
        "licm",
        "loop-rotate",
        "jump-threading",
        "inline",
    ];
    for (pipeline, seed) in pipelines.iter().cycle().zip(0..24) {
        let timeline = record(&optimise(&program(seed), "mem2reg"), pipeline);
        let [before, after] = [0, timeline.row_count()]
            .map(|position| module(&stripped(&passlens::print(&timeline.module_at(position)))));
        let [known, guessed] = [partners(&timeline), partners(&Texts::of_modules(before, after))];
        for (known, guessed) in known.iter().zip(&guessed).filter(|(known, _)| known.1.is_some()) {
            counts[usize::from(known.0)][0] += usize::from(known == guessed);
            counts[usize::from(known.0)][1] += 1;
        }
    }
    println!("blocks {:?}, instructions {:?}", counts[0], counts[1]);
    assert!(
        counts[0][0] * 100 >= counts[0][1] * 90 && counts[1][0] * 100 >= counts[1][1] * 93,
        "{counts:?}"
    );
}
