//! `passlens log`

use std::process::ExitCode;

use passlens::workbench::{Obligation, Prover, Query, StepQuery, StepRow, Workbench};

use crate::arguments::{self, DiffFormat};
use crate::log_input::{self, LogFiles};
use crate::problem::{Problem, exit_code};
use crate::{input, json, listing, output, two_runs};

pub fn run(arguments: &arguments::Log) -> Result<ExitCode, Problem> {
    let output = arguments.output.as_deref();
    let logs = log_input::grouped(&arguments.files)?;
    output::spare(output, logs.iter().flat_map(LogFiles::paths))?;
    let picks_steps =
        arguments.step.is_some() || arguments.pass.is_some() || arguments.find.is_some();
    let names: Vec<String> = logs.iter().map(|log| input::display_name(log.path)).collect();
    let title = names.join(" → ");
    let (text, differs) = match &logs[..] {
        [_] if arguments.at.is_some() => return Err(Problem::usage("--at is for two logs")),
        [_] if arguments.exit_code && !arguments.check => {
            return Err(Problem::usage("--exit-code is for two logs, or for one with --check"));
        }
        [log] => of_one(&log.read()?, &title, arguments)?,
        [_, _] if picks_steps || arguments.check => {
            return Err(Problem::usage(
                "--step, --pass, --find and --check are for one log; two take --at N,M",
            ));
        }
        [first, second] => {
            let runs = [&first.read()?, &second.read()?];
            two_runs::run(runs, &title, arguments.at, &arguments.report)?
        }
        _ => return Err(Problem::usage("give one log, or two to compare")),
    };
    output::write(output, arguments.report.coloured(text, output))?;
    Ok(exit_code(arguments.exit_code && differs))
}

/// Also says whether a verdict is "differs".
fn of_one(
    workbench: &Workbench,
    title: &str,
    arguments: &arguments::Log,
) -> Result<(String, bool), Problem> {
    let report = &arguments.report;
    workbench.set_options(report.options());
    let steps = match arguments.step {
        Some([0, 0]) if report.format == DiffFormat::Ir => Some(0..0),
        Some([first, last]) => Some(workbench.numbered_steps(first, last)?),
        None => None,
    };
    let (pass, text) = (arguments.pass.clone(), arguments.find.clone());
    let query = StepQuery { function: report.function.clone(), pass, text, steps };
    let is_list = query.steps.is_none() || query.is_filter();
    match report.format {
        DiffFormat::Text | DiffFormat::Json if is_list => list(workbench, &query, arguments),
        DiffFormat::Text | DiffFormat::Json => show(workbench, &query, arguments),
        DiffFormat::Html => {
            let prover = arguments.check.then_some::<Prover>(&Obligation::prove);
            let chapters = workbench.step_chapters(&query, report.options(), prover)?;
            let differs = chapters.iter().any(|chapter| chapter.report.has_miscompile());
            Ok((report.html(title, &chapters), differs))
        }
        _ if arguments.check => Err(Problem::usage("--check goes with text, json or html")),
        DiffFormat::Ir => {
            Ok((workbench.text_after(workbench.span(&query)?, query.function.as_deref())?, false))
        }
        DiffFormat::Svg | DiffFormat::Dot => {
            Ok((report.answer(workbench, &report.query(workbench.span(&query)?))?, false))
        }
    }
}

fn list(
    workbench: &Workbench,
    query: &StepQuery,
    arguments: &arguments::Log,
) -> Result<(String, bool), Problem> {
    let name = query.function.as_deref();
    let subjects = name.map(|name| workbench.find_all(name)).transpose()?;
    let remarks_of = |row: &StepRow| match row.remark_count {
        0 => Vec::new(),
        _ => workbench.remark_rows(row.index, subjects.as_deref()),
    };
    let (rows, strays) = (workbench.select(query)?, workbench.stray_remarks(query)?);
    let verdicts = arguments.check.then(|| workbench.check_steps(&rows)).transpose()?;
    let verdicts = verdicts.as_ref();
    let conclusion = verdicts.map(listing::conclusion).unwrap_or_default();
    let text = match (arguments.report.format, &query.text) {
        (DiffFormat::Json, _) => {
            json::steps(rows.iter().map(|row| json::step(row, &remarks_of(row), verdicts)), &strays)
        }
        (_, Some(text)) => listing::sightings(workbench, &rows, text, verdicts) + &conclusion,
        (_, None) => {
            let shows_all = arguments.all || query.is_filter();
            let steps = listing::steps(rows, shows_all, remarks_of, verdicts);
            steps + &listing::strays(&strays) + &conclusion
        }
    };
    Ok((text, verdicts.is_some_and(|verdicts| verdicts.first_miscompile().is_some())))
}

/// The diff across some steps, with what they said.
fn show(
    workbench: &Workbench,
    query: &StepQuery,
    arguments::Log { report, check, .. }: &arguments::Log,
) -> Result<(String, bool), Problem> {
    let steps = workbench.span(query)?;
    let subjects = query.function.as_deref().map(|name| workbench.find_all(name)).transpose()?;
    let rows = workbench.select(query)?.into_iter().filter(|row| row.ran);
    let remarks: Vec<_> =
        rows.flat_map(|row| workbench.remark_rows(row.index, subjects.as_deref())).collect();
    let diffs =
        workbench.report(&Query { only_changes: true, check: *check, ..report.query(steps) })?;
    if report.format == DiffFormat::Json {
        let mut answer = json::report(&diffs, report.layout)?;
        answer["remarks"] = remarks.iter().map(json::remark).collect();
        return Ok((format!("{answer}\n"), diffs.has_miscompile()));
    }
    let gap = if remarks.is_empty() { "" } else { "\n" };
    Ok(([&listing::remarks(&remarks, ""), gap, &diffs.text()].concat(), diffs.has_miscompile()))
}
