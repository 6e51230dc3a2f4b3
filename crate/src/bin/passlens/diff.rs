//! `passlens diff`

use std::path::Path;
use std::process::ExitCode;

use passlens::workbench::{Call, Chapter, Error, Query, Report, Workbench};

use crate::arguments::{Diff, DiffFormat};
use crate::input::{self, Source, display_name};
use crate::problem::{Problem, exit_code};
use crate::{folders, listing, output, running, two_runs};

const SECOND_VERSIONS: &str = "give a second file, passes with -p, two of its functions with \
    --function OLD=NEW, or a file that holds @src and @tgt";

pub fn run(arguments: &Diff) -> Result<ExitCode, Problem> {
    let (file, after) = (&*arguments.files.file, arguments.after.as_deref());
    if let Some(after) = after.filter(|after| file.is_dir() && after.is_dir()) {
        return folders::run([file, after], arguments);
    }
    let (format, output) = (&arguments.report, arguments.files.output.as_deref());
    output::spare(output, [file].into_iter().chain(after))?;
    let (text, differs) = match &arguments.pipeline[..] {
        [] | [_] if arguments.at.is_some() => {
            return Err(Problem::usage("--at is for two pipelines"));
        }
        [] if input::is_standard(file) && after.is_some_and(input::is_standard) => {
            return Err(Problem::usage("only one of the two files can be standard input"));
        }
        [] => {
            let (before, after) = (Source::open(file)?, after.map(Source::open).transpose()?);
            let (workbench, query) = of_sources(&before, after.as_ref(), arguments)?;
            answer(&workbench, &query, arguments)?
        }
        [pipeline] => {
            let [workbench] = running::record(&arguments.files, [pipeline], &arguments.run)?;
            answer(&workbench, &query(&workbench, arguments), arguments)?
        }
        [_, _] if arguments.check || arguments.call_graph || call(arguments).is_some() => {
            return Err(Problem::usage(
                "--check, --arg, --given, --seed and --call-graph take one pipeline",
            ));
        }
        [first, second] => {
            let runs = running::record(&arguments.files, [first, second], &arguments.run)?;
            two_runs::run(runs.each_ref(), &title(arguments), arguments.at, format)?
        }
        _ => return Err(Problem::usage("give one pipeline, or two to compare")),
    };
    output::write(output, format.coloured(text, output))?;
    Ok(exit_code(arguments.exit_code && differs))
}

/// Without a second source, both versions are functions of the first.
pub fn of_sources(
    before: &Source,
    after: Option<&Source>,
    arguments: &Diff,
) -> Result<(Workbench, Query), Problem> {
    let read = |source: &Source| source.for_drawing(arguments.files.strict);
    let name = arguments.report.function.as_deref();
    let (mut workbench, name) =
        match Workbench::of_versions(read(before)?, after.map(read).transpose()?, name) {
            Err(error @ Error::NoSecondVersion) => {
                return Err(Problem::usage(format!("{error}; {SECOND_VERSIONS}")));
            }
            found => found?,
        };
    if let (Some(old), Some(new)) = (before.text(), after.and_then(Source::text)) {
        workbench = workbench.with_comments_of([&old, &new]);
    }
    let query = Query { function: name.map(Into::into), ..query(&workbench, arguments) };
    Ok((workbench, query))
}

/// The names of two files, as `diff -u` prints them.
pub fn heading(paths: [&Path; 2]) -> String {
    let [old, new] = paths.map(|path| listing::harmless(&display_name(path)));
    format!("--- {old}\n+++ {new}\n")
}

pub fn title(arguments: &Diff) -> String {
    let name = display_name(&arguments.files.file);
    match (&arguments.after, &arguments.pipeline[..]) {
        (Some(after), _) => format!("{name} → {}", display_name(after)),
        (None, []) => name,
        (None, pipelines) => format!("{name} after {}", pipelines.join(" and after ")),
    }
}

/// Also says whether the versions differ, if `--exit-code` asks.
fn answer(
    workbench: &Workbench,
    query: &Query,
    arguments: &Diff,
) -> Result<(String, bool), Problem> {
    let format = &arguments.report;
    let is_picture = matches!(format.format, DiffFormat::Svg | DiffFormat::Dot);
    let report = if is_picture && !arguments.exit_code {
        Report::default()
    } else {
        workbench.report(query)?
    };
    let differs = report.has_difference();
    let text = match (format.format, &arguments.after) {
        (DiffFormat::Text, Some(after)) if !report.is_empty() => {
            heading([&arguments.files.file, after]) + &report.text()
        }
        (DiffFormat::Html, _) => format.html(&title(arguments), &[Chapter::of("", report)]),
        _ => format.render(|| Ok(report), || workbench.featured(query))?,
    };
    Ok((text, differs))
}

fn query(workbench: &Workbench, arguments: &Diff) -> Query {
    let query = arguments.report.query(workbench.all_steps());
    workbench.set_options(query.options);
    Query {
        check: arguments.check,
        call: call(arguments),
        call_graph: arguments.call_graph,
        ..query
    }
}

fn call(Diff { arguments, givens, seed, .. }: &Diff) -> Option<Call> {
    let is_given = seed.is_some() || !arguments.is_empty() || !givens.is_empty();
    is_given.then(|| Call {
        arguments: Some(arguments.clone()),
        givens: givens.clone(),
        seed: seed.unwrap_or_default(),
    })
}
