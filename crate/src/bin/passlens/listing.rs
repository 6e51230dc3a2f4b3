//! The steps of a log as text.

use std::fmt::Write;

use passlens::workbench::{RemarkRow, StepRow, Workbench};

/// What stands under a step is indented past its number.
const INDENT: &str = "          ";

/// Runs of steps that changed nothing and said nothing take one line, unless all are to be shown.
pub fn steps<'w>(
    rows: &[StepRow],
    shows_all: bool,
    remarks_of: impl Fn(&StepRow) -> Vec<RemarkRow<'w>>,
) -> String {
    let is_quiet = |row: &StepRow| !shows_all && row.changes.is_empty() && row.remark_count == 0;
    let is_alike = |a: &&StepRow, b: &&StepRow| {
        is_quiet(a) && is_quiet(b) && a.step.is_unprinted == b.step.is_unprinted
    };
    let rows: Vec<&StepRow> = rows.iter().filter(|row| row.ran).collect();
    let mut text = String::new();
    for run in rows.chunk_by(is_alike) {
        let (row, count) = (run[0], run.len());
        if !is_quiet(row) || row.step.is_unprinted && count == 1 {
            _ = writeln!(text, "{:>6}  {}: {}", row.index + 1, row.step.pass, row.outcome());
            text += &remarks(&remarks_of(row), INDENT);
        } else {
            let steps = if count == 1 { "step" } else { "steps" };
            let outcome = if row.step.is_unprinted { "not printed" } else { "without change" };
            _ = writeln!(text, "{:>6}  {count} {steps} {outcome}", "…");
        }
    }
    text
}

pub fn sightings(workbench: &Workbench, rows: &[StepRow], wanted: &str) -> String {
    if rows.is_empty() {
        return format!("No line that holds '{wanted}' comes or goes.\n");
    }
    let mut text = String::new();
    for row in rows {
        for sighting in &row.sightings {
            let (number, title) = (row.index + 1, workbench.title(sighting.subject));
            let doubt = if sighting.is_uncertain { " (maybe earlier)" } else { "" };
            _ = writeln!(text, "{number:>6}  {}: @{title}{doubt}", row.step.pass);
            for (sign, lines) in [('-', &sighting.went), ('+', &sighting.came)] {
                for line in lines {
                    _ = writeln!(text, "{sign}{}{}", &INDENT[1..], harmless(line));
                }
            }
        }
    }
    text
}

pub fn strays(rows: &[RemarkRow]) -> String {
    match rows {
        [] => String::new(),
        _ => format!("\nRemarks whose step the log does not tell:\n{}", remarks(rows, "  ")),
    }
}

pub fn remarks(rows: &[RemarkRow], indent: &str) -> String {
    rows.iter().map(|row| format!("{indent}{}\n", harmless(&row.to_string()))).collect()
}

/// Without the characters that a terminal would obey.
pub fn harmless(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
