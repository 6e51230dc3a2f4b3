//! What the tests share.

pub mod drawn;
pub mod dumps;
pub mod expressions;
pub mod functions;
pub mod mutation;
pub mod oracle;
pub mod programs;
pub mod properties;
pub mod seeds;
pub mod shaders;
pub mod shapes;
pub mod spirv_tools;

use std::ops::Range;
use std::path::{Path, PathBuf};

use passlens::diff::{Comparison, DiffOptions, GraphDiff};
use passlens::interpreter::{Checker, Scope};
use passlens::ir::Module;
use passlens::log::{Log, LogError, LogReader};
use passlens::manager::{Pipeline, Recording, RunOptions, Runner};
use passlens::prover;
use passlens::timeline::Timeline;
use passlens::verdict::Verdict;

/// Reads text that must be free of errors.
pub fn module(text: &str) -> Module {
    passlens::read(text).into_result().unwrap_or_else(|error| {
        let (line, column) = error.line_and_column(text);
        panic!("{line}:{column}: {error}\n{}", text.lines().nth(line - 1).unwrap_or_default())
    })
}

/// Options that check every step and every cached analysis.
pub fn checked() -> RunOptions {
    let mut options = RunOptions::default();
    options.verify_each = true;
    options.verify_analyses = true;
    options
}

/// Runs our passes with every check on.
pub fn record(text: &str, pipeline: &str) -> Recording {
    let parsed =
        Pipeline::parse(pipeline, &passlens::passes::registry()).expect("the pipeline parses");
    let runner = Runner::new(module(text), &parsed, checked()).expect("the options are valid");
    let mut timeline = runner.timeline();
    runner.run(&mut timeline).unwrap_or_else(|failure| panic!("{pipeline}: {failure}\n{text}"));
    timeline
}

pub fn result(timeline: &Recording) -> String {
    passlens::print(&timeline.module_at(timeline.row_count()))
}

pub fn optimise(text: &str, pipeline: &str) -> String {
    result(&record(text, pipeline))
}

/// Each remark as a line: `pass: kind: message`.
pub fn remarks(timeline: &Recording) -> Vec<String> {
    let lines = timeline.steps().iter().flat_map(|step| {
        let all = step.edits.iter().flat_map(|edit| &edit.journal.remarks).chain(&step.notes);
        all.map(|remark| {
            format!("{}: {}: {}", step.pass, <&str>::from(remark.kind), remark.message)
        })
    });
    lines.collect()
}

/// The diff of each function across some steps.
pub fn function_diffs(timeline: &dyn Timeline, steps: Range<usize>) -> Vec<GraphDiff> {
    let (comparison, functions) = (Comparison::new(timeline, steps), timeline.functions());
    functions
        .iter()
        .filter_map(|function| comparison.function(function.id, DiffOptions::default()))
        .collect()
}

/// The test and the proof of a function that has one name in both modules.
pub fn verdict(before: &Module, after: &Module, name: &str) -> Verdict {
    let ids = [before, after].map(|module| module.find(name).expect("both have the function"));
    let checker = Checker::new(before, after, Scope::Module);
    checker.conclude(ids[0], checker.check(ids[0]), prover::prove([before, after], ids))
}

/// Those of `PASSLENS_SEEDS=START..END`, or else the usual ones.
pub fn seeds_or(usual: Range<u64>) -> Range<u64> {
    std::env::var("PASSLENS_SEEDS").map_or(usual, |text| {
        let (start, end) = text.split_once("..").expect("the seeds are START..END");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

pub fn read_log(text: &str) -> Result<Log, LogError> {
    let mut reader = LogReader::default();
    reader.push(text)?;
    reader.finish()
}

/// A path within the `tests` folder.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The `.ll` files of a folder within `tests`, sorted, with their text.
pub fn inputs(folder: &str) -> Vec<(PathBuf, String)> {
    files_ending(folder, "ll")
}

fn files_ending(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let entries = std::fs::read_dir(path(folder)).expect("the folder exists");
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no inputs");
    paths
        .into_iter()
        .map(|path| (path.clone(), std::fs::read_to_string(path).expect("it is text")))
        .collect()
}
