//! `passlens log`

use std::fmt::Write;
use std::io::Read;
use std::path::Path;

use passlens::limits;
use passlens::log::{Change, ChangeKind, Log, LogError, LogFunction, LogReader};
use serde_json::{Value, json};

use crate::arguments::{self, DiffFormat};
use crate::files;
use crate::problem::Problem;

/// For each step, the functions that it changed, and how.
type Changes<'a> = Vec<Vec<(&'a LogFunction, Change)>>;

pub fn run(arguments: &arguments::Log) -> Result<(), Problem> {
    let (log, report) = (read(&arguments.file)?, &arguments.report);
    for note in log.notes() {
        eprintln!("note: {}:{}: {}", files::display_name(&arguments.file), note.line, note.message);
    }
    let wanted: Vec<_> =
        log.functions().iter().zip(0..).filter(|(own, _)| report.wants(own.name())).collect();
    if let Some(problem) = report.no_such_function().filter(|_| wanted.is_empty()) {
        return Err(problem);
    }
    let mut changes: Changes = vec![Vec::new(); log.steps().len()];
    for (function, _) in &wanted {
        function.changes().for_each(|change| changes[change.step].push((function, change)));
    }
    let text = match (arguments.step, report.format) {
        (Some(number), _) => {
            let Some(changed) = changes.get(number.wrapping_sub(1)) else {
                return Err(Problem::usage(format!(
                    "there is no step {number}; the log has steps 1 to {}",
                    changes.len()
                )));
            };
            let named = wanted.iter().map(|(own, _)| *own).filter(|_| report.function.is_some());
            let functions: Vec<_> = named
                .chain(changed.iter().map(|(own, _)| *own).filter(|_| report.function.is_none()))
                .collect();
            step(&functions, number - 1..number, arguments)?
        }
        (None, DiffFormat::Json) => format!("{}\n", as_json(&log, &changes)),
        (None, DiffFormat::Text) => {
            let mut steps: Vec<usize> = match report.function {
                Some(_) => wanted.iter().flat_map(|(_, index)| log.steps_of(*index)).collect(),
                None => (0..changes.len()).collect(),
            };
            steps.sort_unstable();
            steps.dedup();
            listing(&log, &changes, &steps, arguments.all)
        }
        (None, _) => {
            let first = wanted
                .iter()
                .find(|(own, _)| own.changes().any(|change| change.kind == ChangeKind::Body));
            step(&[first.unwrap_or(&wanted[0]).0], 0..changes.len(), arguments)?
        }
    };
    files::write(arguments.output.as_deref(), text)
}

fn read(path: &Path) -> Result<Log, Problem> {
    let name = files::display_name(path);
    let unreadable = |error| Problem::input(format!("cannot read {name}: {error}"));
    let refused = |error| Problem::input(format!("{name}:1:1: {error}"));
    if std::fs::metadata(path).is_ok_and(|file| file.len() > limits::LOG_BYTES) {
        return Err(refused(LogError::TooLarge));
    }
    let (mut source, mut reader) = (files::open(path).map_err(unreadable)?, LogReader::default());
    let (mut decoder, mut bytes) = (encoding_rs::UTF_8.new_decoder(), vec![0; 1 << 20]);
    // No byte grows to more than three, and the decoder holds back only a few.
    let mut text = String::with_capacity(4 * bytes.len());
    loop {
        let count = source.read(&mut bytes).map_err(unreadable)?;
        text.clear();
        _ = decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
        reader.push(&text).map_err(refused)?;
        if count == 0 {
            return reader.finish().map_err(refused);
        }
    }
}

fn step(
    functions: &[&LogFunction],
    steps: std::ops::Range<usize>,
    arguments: &arguments::Log,
) -> Result<String, Problem> {
    let report = &arguments.report;
    let machine: Vec<_> = functions
        .iter()
        .filter_map(|own| Some((own.name(), own.machine_diff(steps.clone())?)))
        .collect();
    match report.format {
        _ if machine.is_empty() => {
            let pairs = functions.iter().filter_map(|own| own.pair(steps.clone()));
            report
                .render(&pairs.map(|pair| (pair.diff(report.options()), None)).collect::<Vec<_>>())
        }
        DiffFormat::Text => Ok(machine
            .iter()
            .map(|(name, diff)| format!("machine IR of @{name}\n{diff}"))
            .collect()),
        DiffFormat::Json => {
            let diffs: Value =
                machine.iter().map(|(name, diff)| json!({"name": name, "diff": diff})).collect();
            Ok(format!("{}\n", json!({"functions": [], "machine": diffs})))
        }
        _ => Err(Problem::usage(
            "this step is on machine IR, which has no picture; use --format text",
        )),
    }
}

fn listing(log: &Log, changes: &Changes, steps: &[usize], shows_all: bool) -> String {
    let mut text = String::new();
    for run in steps.chunk_by(|a, b| !shows_all && changes[*a].is_empty() && changes[*b].is_empty())
    {
        let (number, changed) = (run[0] + 1, &changes[run[0]]);
        let names: Vec<String> =
            changed.iter().map(|(function, change)| described(function, change)).collect();
        _ = match run.len() {
            1 if changed.is_empty() => {
                writeln!(text, "{number:>6}  {}: no change", log.steps()[run[0]].pass)
            }
            1 => writeln!(text, "{number:>6}  {}: {}", log.steps()[run[0]].pass, names.join(", ")),
            count => writeln!(text, "{:>6}  {count} steps without change", "…"),
        };
    }
    text
}

fn described(function: &LogFunction, change: &Change) -> String {
    let kind = match change.kind {
        ChangeKind::Added => Some("added"),
        ChangeKind::Removed => Some("removed"),
        ChangeKind::Signature => Some("signature"),
        ChangeKind::Machine => Some("machine IR"),
        _ => change.is_partial.then_some("partial"),
    };
    let remarks: Vec<&str> =
        kind.into_iter().chain(change.is_uncertain.then_some("maybe earlier")).collect();
    let name = passlens::demangle(function.name()).unwrap_or_else(|| function.name().into());
    if remarks.is_empty() {
        format!("@{name}")
    } else {
        format!("@{name} ({})", remarks.join(", "))
    }
}

fn as_json(log: &Log, changes: &Changes) -> Value {
    let steps = log.steps().iter().zip(changes).map(|(step, changed)| {
        let names = |test: fn(&Change) -> bool| -> Value {
            changed.iter().filter(|(_, change)| test(change)).map(|(function, _)| function.name()).collect()
        };
        json!({
            "pass": *step.pass,
            "changed": names(|change| matches!(change.kind, ChangeKind::Body | ChangeKind::Machine)),
            "uncertain": names(|change| change.is_uncertain && change.kind == ChangeKind::Body),
            "partial": names(|change| change.is_partial),
            "added": names(|change| change.kind == ChangeKind::Added),
            "removed": names(|change| change.kind == ChangeKind::Removed),
            "machine": step.is_machine,
            "line": step.line,
        })
    });
    json!({"steps": steps.collect::<Value>()})
}
