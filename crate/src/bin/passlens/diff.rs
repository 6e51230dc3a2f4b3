//! `passlens diff`

use std::path::Path;

use passlens::timeline::Subject;
use passlens::workbench::{Query, Report, Workbench};

use crate::arguments::Diff;
use crate::input::{self, Source};
use crate::problem::Problem;
use crate::{output, running};

pub fn run(arguments: &Diff) -> Result<(), Problem> {
    let (file, output) = (&*arguments.files.file, arguments.files.output.as_deref());
    output::spare(output, [file].into_iter().chain(arguments.after.as_deref()))?;
    let workbench = match &arguments.after {
        Some(after) => of_two_files([file, after], arguments.files.strict)?,
        None => {
            let (module, pipeline, options) =
                running::prepare(&arguments.files, arguments.pipeline.as_deref(), &arguments.run)?;
            Workbench::of_run(module, &pipeline, options)?
        }
    };
    let query = Query { check: arguments.check, ..arguments.report.query(workbench.all_steps()) };
    let text = match arguments.call_graph {
        true => {
            let diff = workbench.diff(Subject::CallGraph, query.steps)?;
            arguments.report.render(|| Ok(Report::of(diff.clone())), || Ok(diff.clone()))?
        }
        false => arguments.report.answer(&workbench, &query)?,
    };
    output::write(output, text)
}

fn of_two_files(paths: [&Path; 2], is_strict: bool) -> Result<Workbench, Problem> {
    if paths.into_iter().all(input::is_standard) {
        return Err(Problem::usage("only one of the two files can be standard input"));
    }
    let read = |path| Source::open(path)?.for_drawing(is_strict);
    Ok(Workbench::of_texts([read(paths[0])?, read(paths[1])?]))
}
