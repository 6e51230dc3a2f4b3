//! Two logs, or two pipelines.

use passlens::workbench::{Chapter, Error, Parting, Workbench};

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
    runs[0].set_options(query.options);
    let partings = runs[0].partings(runs[1], format.function.as_deref())?;
    let parted = || partings.iter().filter(|parting| parting.differs());
    let text = match format.format {
        DiffFormat::Json => format!("{}\n", json::partings(&partings)),
        DiffFormat::Text => {
            let mut text = String::new();
            for parting in &partings {
                text += &format!("{parting}\n");
                if format.function.is_some() && parting.divergence.is_some() {
                    text += &parting.chapter(runs, query.options)?.report.text();
                }
            }
            text
        }
        DiffFormat::Html => {
            let chapters = parted().map(|parting| parting.chapter(runs, query.options));
            format.html(title, &chapters.collect::<Result<Vec<_>, _>>()?)
        }
        _ => {
            let between = parted().find_map(|parting| parting.workbench(runs));
            format.answer(&between.ok_or(Error::NoParting)?, &query)?
        }
    };
    Ok((text, partings.iter().any(Parting::differs)))
}
