//! What the tests of rustc's and GCC's dumps share.

use std::collections::BTreeSet;
use std::path::Path;

use passlens::diagnostic::Severity;
use passlens::diff::{Comparison, DiffOptions, Status};
use passlens::log::Log;
use passlens::timeline::{Subject, Timeline};
use passlens::workbench::{Input, Workbench};

use crate::{drawn, mutation, properties, seeds_or};

pub fn read_folder(folder: &Path) -> Log {
    drawn::read_folder(folder, |bytes| String::from_utf8(bytes).unwrap())
}

/// The numbers of the blocks at both ends of each edge of a Graphviz file, where a node's name has
/// its number after `prefix`.
pub fn graphviz_edges(graph: &str, prefix: &str) -> BTreeSet<[u32; 2]> {
    let number = |node: &str| {
        let rest = node.trim_start().strip_prefix(prefix)?;
        rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
    };
    let edges = graph.lines().filter_map(|line| line.split_once(" -> "));
    edges.filter_map(|(from, to)| Some([number(from)?, number(to)?])).collect()
}

/// The same for a function of a text, which must not differ from itself.
pub fn edges(language: &str, text: &str, function: &str) -> BTreeSet<[u32; 2]> {
    let diff = drawn::diff(language, [text; 2], function);
    assert_eq!(diff.status, Status::Same, "{text}");
    let number = |block: String| block.trim_start_matches(['b', ' ']).parse().unwrap();
    drawn::edges(&diff).into_iter().map(|edge| edge.map(number)).collect()
}

pub fn names(text: &str) -> Vec<String> {
    let entries = Workbench::of_texts([text; 2].map(Input::read)).entries(0..1);
    entries.into_iter().map(|entry| entry.name).collect()
}

/// The names of the functions that differ between two texts.
pub fn changed(before: &str, after: &str) -> Vec<String> {
    let entries = Workbench::of_texts([before, after].map(Input::read)).entries(0..1).into_iter();
    entries.filter(|entry| entry.status != Status::Same).map(|entry| entry.name).collect()
}

/// The passes that change a function of a log. Each of its steps is held to its diff.
pub fn changing_passes(log: &Log, name: &str) -> Vec<String> {
    let function = log.functions().into_iter().find(|function| function.name == name).expect(name);
    let (subject, mut passes) = (Subject::Function(function.id), Vec::new());
    for change in log.changes(subject) {
        let comparison = Comparison::new(log, change.step..change.step + 1);
        let diff = comparison.function(function.id, DiffOptions::default()).unwrap();
        passes.push(log.step(change.step).pass.to_owned());
        assert_eq!(diff.status, Status::Changed, "{name} in {passes:?}");
        assert!(!change.is_uncertain, "{name} in {passes:?}");
    }
    passes
}

/// The first error or warning: its severity, the line that it is on, and its message.
pub fn complaint(text: &str) -> (Severity, &str, String) {
    let input = Input::read(text);
    let first = input.diagnostics().iter().find(|it| it.severity != Severity::Note).expect(text);
    let line = text.lines().nth(first.line_and_column(text).0 - 1).unwrap();
    (first.severity, line.trim(), first.message.clone())
}

/// A text means the same with other line ends, a byte-order mark, tabs, an indent or fences.
pub fn assert_survives_pasting(text: &str) {
    let variants = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{}", text.trim_start()),
        text.replace("\n    ", "\n\t").replace("\n  ", "\n\t"),
        format!("    {}", text.replace('\n', "\n    ")),
        format!("Look:\n```\n{text}```\nWhy?\n"),
    ];
    for variant in variants {
        let input = Input::read(&variant);
        assert!(!input.diagnostics().iter().any(|it| it.is_error()), "{variant}");
        assert_eq!(changed(text, &variant), [""; 0], "{variant}");
    }
}

/// Mutants of some texts and of a log are read and drawn.
pub fn assert_survives_mutation(texts: &[&str], log: &str) {
    let mut logs_read = 0;
    for seed in seeds_or(0..20) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut mutant = |text: &str| {
            let text = (0..3).fold(text.to_owned(), |text, _| mutation::text(&text, &mut random));
            let end = if seed % 4 == 0 { random.usize(..=text.len()) } else { text.len() };
            text[..text.floor_char_boundary(end)].to_owned()
        };
        properties::text(&mutant(texts[seed as usize % texts.len()]));
        logs_read += usize::from(seed % 5 == 0 && properties::log(&mutant(log)));
    }
    assert!(logs_read > 0);
}
