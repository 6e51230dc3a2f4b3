//! Two timelines side by side.

use passlens::diff::Status;
use passlens::workbench::{Error, Workbench};
use passlens_tests::{read_log, record};

/// A log of `@f`, from words such as `A` for a pass without change and `B2` for one that makes it
/// return 2. `C?` prints no result.
fn log(steps: &str) -> Workbench {
    let function = |result: &str| format!("define i8 @f() {{\n  ret i8 {result}\n}}\n");
    let dumps = steps.split(' ').map(|step| match step.split_at(1) {
        (pass, "") => format!("*** IR Dump After {pass} on f omitted because no change ***\n"),
        (pass, "?") => format!("*** IR Pass {pass} invalidated ***\n"),
        (pass, result) => format!("*** IR Dump After {pass} on f ***\n{}", function(result)),
    });
    let text = format!("*** IR Dump At Start ***\n{}{}", function("0"), dumps.collect::<String>());
    Workbench::new(read_log(&text).unwrap())
}

#[test]
fn the_first_pass_that_differs_is_found_from_either_side() {
    for (first, second, expected) in [
        ("A1 B C2", "A1 B C2", None),
        ("A1 X B C2", "A1 B C2 Y", None),
        ("A1 B2 C3", "A1 B4 C3", Some(("B", [2, 2], true))),
        ("A1 B C2", "A1 B3 C4", Some(("B", [2, 2], false))),
        ("A1 B2 C3", "A1 C4 D B", Some(("B", [2, 1], false))),
        ("A X1 B C", "A B C2", Some(("X", [2, 1], false))),
        ("A B A1 B", "A B A B A1", Some(("A", [3, 3], true))),
        ("A1 B? C2", "A1 B C", Some(("B", [2, 2], false))),
        ("A1 B? C2", "A1 B? C3", Some(("C", [3, 3], false))),
        ("A1", "A1 B C2", Some(("C", [1, 3], false))),
        ("A1 C2 D3", "A1 B C B C2 D4", Some(("D", [3, 6], false))),
    ] {
        let runs = [log(first), log(second)];
        for [one, other] in [[0, 1], [1, 0]] {
            let parting = runs[one].partings(&runs[other], None).unwrap().remove(0);
            let found = parting.divergence.as_ref().map(|it| {
                (
                    it.pass.as_deref().unwrap(),
                    [it.positions[one], it.positions[other]],
                    it.ends_alike,
                )
            });
            assert_eq!(found, expected, "{first} against {second}, from side {one}");
        }
    }
}

const MODULE: &str = "define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %unused = mul i32 %v, %v
  ret i32 %v
}
define void @same() {
  ret void
}";

#[test]
fn two_of_our_pipelines_part_and_any_two_positions_are_compared() {
    let [long, short] =
        ["sccp,dce,mem2reg", "sccp,mem2reg"].map(|passes| Workbench::new(record(MODULE, passes)));
    let partings = long.partings(&short, None).unwrap();
    let said: Vec<String> = partings.iter().map(ToString::to_string).collect();
    assert_eq!(said, ["@f: parts at dce (steps 2 and 1)", "@same: the same throughout"]);
    let there = partings[0].workbench([&long, &short]).unwrap();
    assert_eq!(there.diff(there.find("f").unwrap(), 0..1).unwrap().tally().added, 1);

    let at = |positions| Workbench::between([&long, &short], positions, None);
    let status = |it: Workbench| it.status(it.find("f").unwrap(), 0..1).unwrap();
    assert_eq!(
        [[1, 0], [0, 2]].map(|ends| status(at(ends).unwrap())),
        [Status::Same, Status::Changed]
    );
    let ends = at([3, 2]).unwrap();
    let verdict = ends.check(ends.find("f").unwrap(), 0..1).unwrap().unwrap();
    assert!(["agrees", "proved"].contains(&verdict.word()), "{verdict}");
    assert_eq!(at([0, 3]).err(), Some(Error::NoSuchStep { step: 3, count: 2 }));
}

#[test]
fn timelines_of_different_kinds_may_differ_from_the_start() {
    let (ours, theirs) = (Workbench::new(record(MODULE, "dce")), log("A1"));
    let said: Vec<String> =
        ours.partings(&theirs, None).unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(said, ["@f: differs from the start", "@same: only in the first run"]);
    assert_eq!(ours.partings(&theirs, Some("g")).err(), Some(Error::NoSuchFunction("g".into())));
}
