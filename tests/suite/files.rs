//! Passes on files, against recorded output. `UPDATE_EXPECT=1 cargo test` records it again.
//!
//! LLVM must accept each result, and a module with a `main` must behave the same under `lli`.

use std::path::PathBuf;

use expect_test::expect_file;
use passlens::manager::PassKind;
use passlens_tests::{inputs, oracle, path, record, remarks, result};

/// Each file in `files` starts with `; passes: PIPELINE`.
#[test]
fn files_give_their_recorded_output() {
    for (file, text) in inputs("files") {
        let pipeline = text.lines().next().and_then(|line| line.strip_prefix("; passes: "));
        let expected = path("expected/files").join(file.file_name().unwrap());
        check(&text, pipeline.unwrap_or_else(|| panic!("{file:?} names no passes")), expected);
    }
}

#[test]
fn every_transform_has_an_example_that_it_changes() {
    for info in
        passlens::passes::registry().passes().filter(|info| info.kind == PassKind::Transform)
    {
        let example = info.example.unwrap_or_else(|| panic!("{} has no example", info.name));
        let timeline = record(example, info.name);
        let pass_steps = timeline.steps().iter().filter(|step| &*step.pass == info.name);
        assert!(
            pass_steps.clone().any(|step| step.changed_anything()),
            "{} leaves its example alone",
            info.name
        );
        assert!(
            pass_steps.flat_map(|step| &step.edits).any(|edit| !edit.journal.remarks.is_empty()),
            "{} is silent",
            info.name
        );
        check(example, info.name, path("expected/examples").join(format!("{}.ll", info.name)));
    }
}

fn check(text: &str, pipeline: &str, expected: PathBuf) {
    let timeline = record(text, pipeline);
    let output = result(&timeline);
    oracle::assemble(&output, oracle::version(text));
    if text.contains("@main(") {
        assert_eq!(
            oracle::behaviour(&output),
            oracle::behaviour(text),
            "{expected:?} behaves differently"
        );
    }
    let remarks: String = remarks(&timeline).iter().map(|remark| format!("; {remark}\n")).collect();
    expect_file![expected].assert_eq(&format!("{remarks}\n{output}"));
}
