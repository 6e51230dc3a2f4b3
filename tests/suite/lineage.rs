//! The diff of two versions whose history is known.

use passlens::diff::{Comparison, DiffOptions, GraphDiff, LineStatus, Status};
use passlens_tests::record;

fn diff(text: &str, pipeline: &str) -> GraphDiff {
    let timeline = record(text, pipeline);
    let comparison = Comparison::new(&timeline, 0..timeline.row_count());
    comparison.function(timeline.start().find("f").unwrap(), DiffOptions::default()).unwrap()
}

fn lines(diff: &GraphDiff) -> Vec<LineStatus> {
    diff.blocks.iter().flat_map(|block| &block.lines).map(|line| line.status).collect()
}

#[test]
fn renumbering_is_no_change() {
    let text =
        "define i8 @f(i8 %0) { %2 = add i8 %0, 1  %3 = mul i8 %0, 3  br label %4  4: ret i8 %3 }";
    let diff = diff(text, "dce");
    assert_eq!(
        lines(&diff),
        [LineStatus::Removed, LineStatus::Same, LineStatus::Same, LineStatus::Same]
    );
    let block = &diff.blocks[1];
    assert_eq!(
        (block.status, block.before.as_deref(), block.after.as_deref()),
        (Status::Same, Some("4"), Some("3"))
    );
}

#[test]
fn only_the_changed_token_is_marked() {
    let diff =
        diff("define i8 @f(i8 %x) { %c = add i8 1, 2  %y = mul nsw i8 %x, %c  ret i8 %y }", "sccp");
    let line = &diff.blocks[0].lines[1];
    let marked = [&line.before, &line.after].map(|side| {
        let side = side.as_ref().unwrap();
        side.tokens
            .iter()
            .filter(|token| token.changed)
            .map(|token| &side.text[token.range.clone()])
            .collect::<Vec<_>>()
    });
    assert_eq!(marked, [["%c"], ["3"]]);
    assert_eq!(lines(&diff), [LineStatus::Removed, LineStatus::Changed, LineStatus::Same]);
}

#[test]
fn blocks_say_where_they_went_and_edges_follow() {
    let text = "declare void @g()
        define void @f() { entry: br i1 true, label %taken, label %dead
        taken: call void @g() ret void  dead: call void @g() ret void }";
    let diff = diff(text, "simplifycfg");
    let blocks: Vec<_> =
        diff.blocks.iter().map(|block| (&*block.label, block.status, block.merged_into)).collect();
    assert_eq!(
        blocks,
        [
            ("entry", Status::Changed, None),
            ("taken", Status::Removed, Some(0)),
            ("dead", Status::Removed, None)
        ]
    );
    let edges: Vec<_> =
        diff.edges.iter().map(|edge| (edge.to, edge.status, &*edge.label_before)).collect();
    assert_eq!(edges, [(1, Status::Removed, "T"), (2, Status::Removed, "F")]);
}

#[test]
fn a_hoisted_instruction_is_moved_and_not_replaced() {
    let text = "declare i1 @g(i8)
        define void @f(i8 %x) { entry: br label %loop
        loop: %y = add i8 %x, 1  %c = call i1 @g(i8 %y)  br i1 %c, label %loop, label %done  done: ret void }";
    let mut changed = lines(&diff(text, "licm"));
    changed.retain(|status| *status != LineStatus::Same);
    assert_eq!(changed, [LineStatus::MovedIn, LineStatus::MovedOut]);
}

#[test]
fn a_range_of_passes_shows_only_their_work() {
    let timeline =
        record("define i8 @f(i8 %x) { %unused = mul i8 %x, %x  ret i8 %x }", "sccp,dce,sccp");
    let f = timeline.start().find("f").unwrap();
    let status =
        |rows| Comparison::new(&timeline, rows).function(f, DiffOptions::default()).unwrap().status;
    assert_eq!(
        [0..1, 1..2, 2..3, 0..3].map(status),
        [Status::Same, Status::Changed, Status::Same, Status::Changed]
    );
}
