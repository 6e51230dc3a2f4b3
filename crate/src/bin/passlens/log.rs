//! `passlens log`

use passlens::workbench::{Query, StepRow, Workbench};

use crate::arguments::{self, DiffFormat};
use crate::log_input::{self, LogFiles};
use crate::problem::Problem;
use crate::{json, listing, output};

pub fn run(arguments: &arguments::Log) -> Result<(), Problem> {
    let (report, output) = (&arguments.report, arguments.output.as_deref());
    let logs = log_input::grouped(&arguments.files)?;
    output::spare(output, logs.iter().flat_map(LogFiles::paths))?;
    let [log] = &logs[..] else { return Err(Problem::usage("give one log")) };
    let workbench = log.read()?;
    let text = match (arguments.step, report.format) {
        (Some(number), _) => {
            let query =
                Query { only_changes: true, ..report.query(workbench.numbered_step(number)?) };
            report.answer(&workbench, &query)?
        }
        (None, DiffFormat::Json | DiffFormat::Text) => list(&workbench, arguments)?,
        (None, _) => report.answer(&workbench, &report.query(workbench.all_steps()))?,
    };
    output::write(output, text)
}

fn list(workbench: &Workbench, arguments: &arguments::Log) -> Result<String, Problem> {
    let name = arguments.report.function.as_deref();
    let subjects = name.map(|name| workbench.find_all(name)).transpose()?;
    let remarks_of = |row: &StepRow| match row.remark_count {
        0 => Vec::new(),
        _ => workbench.remark_rows(row.index, subjects.as_deref()),
    };
    let (rows, strays) = (workbench.rows(name)?, workbench.stray_remarks(name)?);
    Ok(match arguments.report.format {
        DiffFormat::Json => {
            json::steps(rows.iter().map(|row| json::step(row, &remarks_of(row))), &strays)
        }
        _ => listing::steps(&rows, arguments.all, remarks_of) + &listing::strays(&strays),
    })
}
