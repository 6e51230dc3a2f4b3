//! `passlens diff`

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use passlens::diff::GraphDiff;
use passlens::timeline::Subject;
use passlens::workbench::{
    self, Chapter, Input, Query, Report, Workbench, differ_only_in_comments,
};

use crate::arguments::{Diff, DiffFormat};
use crate::input::{self, Source, display_name};
use crate::problem::{Problem, exit_code};
use crate::{folders, listing, output, running};

const NO_SECOND_VERSION: &str = "there is nothing to compare this with; give a second file, passes \
    with -p, two of its functions with --function OLD=NEW, or a file that holds @src and @tgt";

/// Two versions, and what is asked of them.
pub struct Versions {
    workbench: Workbench,
    query: Query,
    is_call_graph: bool,
    only_in_comments: bool,
}

pub fn run(arguments: &Diff) -> Result<ExitCode, Problem> {
    let (file, after) = (&*arguments.files.file, arguments.after.as_deref());
    if let Some(after) = after.filter(|after| file.is_dir() && after.is_dir()) {
        return folders::run([file, after], arguments);
    }
    let (format, output) = (&arguments.report, arguments.files.output.as_deref());
    output::spare(output, [file].into_iter().chain(after))?;
    let versions = match &arguments.pipeline {
        Some(pipeline) => {
            let (module, pipeline, options) =
                running::prepare(&arguments.files, Some(pipeline), &arguments.run)?;
            let workbench = Workbench::of_run(module, &pipeline, options)?;
            Versions::new(workbench, format.function.clone(), arguments)
        }
        None if input::is_standard(file) && after.is_some_and(input::is_standard) => {
            return Err(Problem::usage("only one of the two files can be standard input"));
        }
        None => {
            let (before, after) = (Source::open(file)?, after.map(Source::open).transpose()?);
            Versions::of_sources(&before, after.as_ref(), arguments)?
        }
    };
    let is_picture = matches!(format.format, DiffFormat::Svg | DiffFormat::Dot);
    let report =
        if is_picture && !arguments.exit_code { Report::default() } else { versions.report()? };
    let status = exit_code(arguments.exit_code && report.has_difference());
    let text = match (format.format, after) {
        (DiffFormat::Text, Some(after)) if !report.is_empty() => {
            heading([file, after]) + &report.text()
        }
        (DiffFormat::Html, _) => format.html(&title(arguments), &[Chapter::of("", report)]),
        _ => format.render(|| Ok(report), || versions.featured())?,
    };
    output::write(output, format.coloured(text, output))?;
    Ok(status)
}

/// The names of two files, as `diff -u` prints them.
pub fn heading(paths: [&Path; 2]) -> String {
    let [old, new] = paths.map(|path| listing::harmless(&display_name(path)));
    format!("--- {old}\n+++ {new}\n")
}

pub fn title(arguments: &Diff) -> String {
    let name = display_name(&arguments.files.file);
    match (&arguments.after, &arguments.pipeline) {
        (Some(after), _) => format!("{name} → {}", display_name(after)),
        (None, Some(pipeline)) => format!("{name} after {pipeline}"),
        (None, None) => name,
    }
}

impl Versions {
    /// Without a second source, both versions are functions of the first.
    pub fn of_sources(
        before: &Source,
        after: Option<&Source>,
        arguments: &Diff,
    ) -> Result<Versions, Problem> {
        let read = |source: &Source| source.for_drawing(arguments.files.strict);
        let first = read(before)?;
        let inputs = [first.clone(), after.map_or(Ok(first), read)?];
        let name = arguments.report.function.as_deref();
        let (workbench, names) =
            match (name.and_then(|name| Workbench::split_names(&inputs, name)), after) {
                (Some(names), _) => (Workbench::of_functions(inputs, names)?, names),
                (None, None) => {
                    let found = Workbench::of_functions(inputs, Input::PAIR_NAMES);
                    (found.map_err(|_| Problem::usage(NO_SECOND_VERSION))?, Input::PAIR_NAMES)
                }
                (None, Some(after)) => {
                    let versions =
                        Versions::new(Workbench::of_texts(inputs), name.map(Into::into), arguments);
                    let texts = before.text().zip(after.text());
                    let only_in_comments =
                        texts.is_some_and(|(old, new)| differ_only_in_comments([&old, &new]));
                    return Ok(Versions { only_in_comments, ..versions });
                }
            };
        Ok(Versions::new(workbench, Some(names[1].into()), arguments))
    }

    pub fn report(&self) -> workbench::Result<Report> {
        if self.is_call_graph {
            return Ok(Report::of(self.featured()?));
        }
        let mut report = self.workbench.report(&self.query)?;
        report.only_in_comments = self.only_in_comments && !report.has_changes();
        Ok(report)
    }

    fn featured(&self) -> workbench::Result<Rc<GraphDiff>> {
        match self.is_call_graph {
            true => self.workbench.diff(Subject::CallGraph, self.query.steps.clone()),
            false => self.workbench.featured(&self.query),
        }
    }

    fn new(workbench: Workbench, function: Option<String>, arguments: &Diff) -> Versions {
        let query = arguments.report.query(workbench.all_steps());
        let query = Query { function, check: arguments.check, ..query };
        Versions { workbench, query, is_call_graph: arguments.call_graph, only_in_comments: false }
    }
}
