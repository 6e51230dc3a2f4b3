//! Two logs, or two pipelines.

use passlens::workbench::{Chapter, Error, Partings, Workbench};

use crate::arguments::{self, DiffFormat};
use crate::json;
use crate::problem::Problem;

/// Also says whether the two differ.
pub fn run(
    runs: [&Workbench; 2],
    title: &str,
    at: Option<[usize; 2]>,
    format: &arguments::Report,
) -> Result<(String, bool), Problem> {
    let query = format.query(0..1);
    if let Some(positions) = at {
        let between = Workbench::between(runs, positions, None)?;
        between.set_options(query.options);
        let report = between.report(&query)?;
        let differs = report.has_difference();
        let text = match format.format {
            DiffFormat::Html => format.html(title, &[Chapter::of("", report)]),
            _ => format.render(|| Ok(report), || between.featured(&query))?,
        };
        return Ok((text, differs));
    }
    let partings = Partings::new(runs, &query)?;
    let text = match format.format {
        DiffFormat::Json => format!("{}\n", json::partings(&partings.list)),
        DiffFormat::Text => partings.text()?,
        DiffFormat::Html => format.html(title, &partings.chapters()?),
        _ => format.render(|| Err(Error::NoParting), || partings.featured())?,
    };
    Ok((text, partings.has_difference()))
}
