//! Folding what did not change.

use std::collections::BTreeSet;

use passlens::diff::{GraphDiff, LineStatus, Status};
use passlens::render::{Picture, Theme, View};
use passlens_tests::{function_diffs, programs, record};

fn diffs(text: &str, pipeline: &str) -> Vec<GraphDiff> {
    let timeline = record(text, pipeline);
    (0..timeline.row_count()).flat_map(|row| function_diffs(&timeline, row..row + 1)).collect()
}

/// Blocks `b0` and on in a row, of which one has a dead instruction.
fn chain(count: usize, dead: usize) -> GraphDiff {
    let block = |at| {
        let code = if at == dead { "%dead = add i8 1, 2" } else { "" };
        format!("b{at}: {code} br label %b{}\n", at + 1)
    };
    let blocks: String = (0..count).map(block).collect();
    diffs(&format!("define void @f() {{ {blocks} b{count}: ret void }}"), "dce").remove(0)
}

fn labels(diff: &GraphDiff) -> String {
    diff.blocks.iter().map(|block| &*block.label).collect::<Vec<_>>().join(", ")
}

fn reachable(diff: &GraphDiff, start: usize) -> BTreeSet<usize> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(block) = waiting.pop() {
        let targets = diff.edges.iter().filter(|edge| edge.from == block).map(|edge| edge.to);
        waiting.extend(targets.filter(|to| found.insert(*to)));
    }
    found
}

#[test]
fn a_change_keeps_its_neighbours() {
    let folded = chain(20, 10).folded(&[]);
    assert_eq!(labels(&folded.diff), "9 unchanged blocks, b9, b10, b11, 9 unchanged blocks");
    let edges: Vec<_> = folded.diff.edges.iter().map(|edge| (edge.from, edge.to)).collect();
    assert_eq!(edges, [(0, 1), (1, 2), (2, 3), (3, 4)]);
    let svg = Picture::from(folded.diff).svg(View::Unified, Theme::Auto);
    assert!(svg.contains("b12 … b20"));
    assert_eq!(svg.matches("data-block=").count(), 3);
}

#[test]
fn without_a_change_the_entry_the_loops_and_the_return_stay() {
    assert_eq!(labels(&chain(20, 99).folded(&[]).diff), "b0, 19 unchanged blocks, b20");
    let text = "define void @f(i1 %c) { entry: br label %head
        head: br i1 %c, label %body, label %end
        body: br label %latch  latch: br label %head  end: ret void }";
    let folded = diffs(text, "dce")[0].folded(&[]).diff;
    assert_eq!(labels(&folded), "entry, head, 2 unchanged blocks, end");
}

#[test]
fn a_long_run_with_one_fate_folds_for_those_who_can_open_it() {
    let slots: String = (0..40).map(|at| format!("%slot{at} = alloca i8\n")).collect();
    let whole = diffs(&format!("define void @f() {{ {slots} ret void }}"), "dce").remove(0);
    assert_eq!(whole.folded(&[]).diff.blocks[0].lines.len(), 41);
    let lines = |opened: &[_]| whole.condensed(opened).diff.blocks.remove(0).lines;
    let [fold, _] = &lines(&[])[..] else { panic!("a fold and the return are left") };
    assert_eq!(fold.before.as_ref().unwrap().text, "40 removed lines: alloca");
    assert!(fold.status == LineStatus::Removed && fold.after.is_none());
    assert_eq!(lines(&[fold.anchor]).len(), 41);
    // One line comes out with three on each side, between two folds.
    assert_eq!(lines(&[whole.blocks[0].lines[20].anchor]).len(), 10);
}

#[test]
fn a_fold_opens_whole_or_gives_up_one_block() {
    let whole = chain(9, 7);
    let taken = whole.blocks[2].lines[0].anchor;
    let folded = whole.folded(&[taken]).diff;
    assert_eq!(labels(&folded), "2 unchanged blocks, b2, 3 unchanged blocks, b6, b7, b8, b9");
    let opened = whole.folded(&[taken, folded.blocks[2].anchor]).diff;
    assert_eq!(labels(&opened), "2 unchanged blocks, b2, b3, b4, b5, b6, b7, b8, b9");
}

#[test]
fn the_cases_of_a_changed_switch_fold_together() {
    let cases: String = (0..50).map(|at| format!("i8 {at}, label %c{at} ")).collect();
    let bodies: String = (0..50).map(|at| format!("c{at}: br label %end\n")).collect();
    let text = format!(
        "define void @f(i8 %x) {{ entry: %dead = add i8 1, 2
         switch i8 %x, label %end [{cases}] {bodies} end: ret void }}"
    );
    let folded = diffs(&text, "dce")[0].folded(&[]).diff;
    assert_eq!((&*labels(&folded), folded.edges.len()), ("entry, 51 unchanged blocks", 1));
    assert_eq!(folded.edges[0].label_after, "");
}

#[test]
fn long_runs_of_lines_fold_around_a_change() {
    let calls = "call void @g()\n".repeat(40);
    let text = format!(
        "declare void @g() define void @f() {{ {calls} %dead = add i8 1, 2 {calls} ret void }}"
    );
    let whole = diffs(&text, "dce").remove(0);
    let shape = |opened: &[_]| -> String {
        let lines = whole.folded(opened).diff.blocks.remove(0).lines;
        let parts = lines.iter().map(|line| match &line.after {
            Some(side) if line.anchor.is_fold() => side.text.replace(" unchanged lines", ""),
            Some(_) => ".".into(),
            None => "-".into(),
        });
        parts.collect()
    };
    assert_eq!(shape(&[]), "...34...-...35...");
    assert_eq!(shape(&[whole.blocks[0].lines[20].anchor]), "...14.......13...-...35...");
    let first = whole.folded(&[]).diff.blocks[0].lines[3].anchor;
    assert_eq!(shape(&[first]), format!("{}-...35...", ".".repeat(40)));
}

#[test]
fn folding_keeps_every_change_and_what_leads_to_what() {
    let mut folds = 0;
    for seed in 0..25 {
        for whole in diffs(&programs::program(seed), "dce,sccp,early-cse,simplifycfg,licm") {
            let folded = whole.folded(&[]);
            let differing = |diff: &GraphDiff| {
                let lines = diff.blocks.iter().flat_map(|block| &block.lines);
                let edges = diff.edges.iter().filter(|edge| edge.status != Status::Same);
                (lines.filter(|line| line.status != LineStatus::Same).count(), edges.count())
            };
            assert_eq!(differing(&folded.diff), differing(&whole), "seed {seed}");
            let changed =
                || (0..whole.blocks.len()).filter(|at| whole.blocks[*at].status != Status::Same);
            for from in changed() {
                let really = reachable(&whole, from);
                let drawn = reachable(&folded.diff, folded.blocks[from]);
                for to in changed() {
                    assert_eq!(
                        drawn.contains(&folded.blocks[to]),
                        really.contains(&to),
                        "seed {seed}"
                    );
                }
            }
            let anchors = folded.diff.blocks.iter().map(|block| block.anchor);
            let all: Vec<_> = anchors.filter(|anchor| anchor.is_fold()).collect();
            assert_eq!(labels(&whole.folded(&all).diff), labels(&whole), "seed {seed}");
            folds += all.len();
        }
    }
    assert!(folds > 20, "only {folds} folds were tested");
}
