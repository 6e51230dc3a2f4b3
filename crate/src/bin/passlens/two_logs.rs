//! `passlens log` on two logs.

use passlens::workbench::{Error, Parting, Workbench};

use crate::arguments::{self, DiffFormat};
use crate::json;
use crate::problem::Problem;

pub fn run(runs: [&Workbench; 2], arguments: &arguments::Log) -> Result<String, Problem> {
    let report = &arguments.report;
    if let Some(positions) = arguments.at {
        let between = Workbench::between(runs, positions, None)?;
        return report.answer(&between, &report.query(between.all_steps()));
    }
    let partings = runs[0].partings(runs[1], report.function.as_deref())?;
    let diff_of = |parting: &Parting| {
        let between = parting.workbench(runs)?;
        let query = report.query(between.all_steps());
        Some(report.answer(&between, &query))
    };
    match report.format {
        DiffFormat::Json => Ok(format!("{}\n", json::partings(&partings))),
        DiffFormat::Text => {
            let mut text = String::new();
            for parting in &partings {
                text += &format!("{parting}\n");
                if report.function.is_some() {
                    text += &diff_of(parting).transpose()?.unwrap_or_default();
                }
            }
            Ok(text)
        }
        _ => partings.iter().find_map(diff_of).unwrap_or(Err(Error::NoParting.into())),
    }
}
