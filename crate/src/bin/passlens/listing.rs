//! The steps of a log as text.

use std::fmt::Write;

use passlens::workbench::{RemarkRow, StepRow, StepVerdict, StepVerdicts, Workbench};

/// What stands under a step is indented past its number.
const INDENT: &str = "          ";

/// Runs of steps that changed nothing and said nothing take one line, unless all are to be shown.
pub fn steps<'w>(
    mut rows: Vec<StepRow>,
    shows_all: bool,
    remarks_of: impl Fn(&StepRow) -> Vec<RemarkRow<'w>>,
    verdicts: Option<&StepVerdicts>,
) -> String {
    rows.retain(|row| row.ran);
    let mut text = String::new();
    for (group, is_folded) in StepRow::groups(&rows) {
        if is_folded && !shows_all {
            let steps = if group.len() == 1 { "step" } else { "steps" };
            let outcome = if group[0].step.is_unprinted { "not printed" } else { "without change" };
            _ = writeln!(text, "{:>6}  {} {steps} {outcome}", "…", group.len());
            continue;
        }
        for row in group {
            _ = writeln!(text, "{:>6}  {}: {}", row.index + 1, row.step.pass, row.outcome());
            text += &checks(row, verdicts);
            text += &remarks(&remarks_of(row), INDENT);
        }
    }
    text
}

pub fn sightings(
    workbench: &Workbench,
    rows: &[StepRow],
    wanted: &str,
    verdicts: Option<&StepVerdicts>,
) -> String {
    if rows.is_empty() {
        return format!("No line that holds '{wanted}' comes or goes.\n");
    }
    let mut text = String::new();
    for row in rows {
        for sighting in &row.sightings {
            let (number, title) = (row.index + 1, workbench.title(sighting.subject));
            let uncertainty = if sighting.is_uncertain { " (maybe earlier)" } else { "" };
            _ = writeln!(text, "{number:>6}  {}: @{title}{uncertainty}", row.step.pass);
            for (sign, lines) in [('-', &sighting.went), ('+', &sighting.came)] {
                for line in lines {
                    _ = writeln!(text, "{sign}{}{}", &INDENT[1..], harmless(line));
                }
            }
        }
        text += &checks(row, verdicts);
    }
    text
}

pub fn conclusion(verdicts: &StepVerdicts) -> String {
    verdicts.to_string().lines().fold("\n".into(), |text, line| text + &harmless(line) + "\n")
}

fn checks(row: &StepRow, verdicts: Option<&StepVerdicts>) -> String {
    let mut text = String::new();
    for StepVerdict { title, verdict, .. } in verdicts.iter().flat_map(|it| it.of_step(row.index)) {
        let line = harmless(&format!("@{title}: {verdict}"));
        _ = writeln!(text, "{}{}{line}", verdict.sign(), &INDENT[1..]);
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
