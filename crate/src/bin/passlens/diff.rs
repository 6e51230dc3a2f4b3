//! `passlens diff`

use passlens::timeline::Subject;
use passlens::workbench::{Input, Query, Report, Workbench};

use crate::arguments::Diff;
use crate::input::{self, Source};
use crate::problem::Problem;
use crate::{output, running};

const NO_SECOND_VERSION: &str = "there is nothing to compare this with; give a second file, passes \
    with -p, two of its functions with --function OLD=NEW, or a file that holds @src and @tgt";

pub fn run(arguments: &Diff) -> Result<(), Problem> {
    let (file, output) = (&*arguments.files.file, arguments.files.output.as_deref());
    output::spare(output, [file].into_iter().chain(arguments.after.as_deref()))?;
    let (workbench, function) = match (&arguments.after, &arguments.pipeline) {
        (None, Some(pipeline)) => {
            let (module, pipeline, options) =
                running::prepare(&arguments.files, Some(pipeline), &arguments.run)?;
            (Workbench::of_run(module, &pipeline, options)?, arguments.report.function.clone())
        }
        _ => of_texts(arguments)?,
    };
    let steps = workbench.all_steps();
    let query = Query { function, check: arguments.check, ..arguments.report.query(steps) };
    let text = match arguments.call_graph {
        true => {
            let diff = workbench.diff(Subject::CallGraph, query.steps)?;
            arguments.report.render(|| Ok(Report::of(diff.clone())), || Ok(diff.clone()))?
        }
        false => arguments.report.answer(&workbench, &query)?,
    };
    output::write(output, text)
}

/// With the name of the function that is asked for.
fn of_texts(arguments: &Diff) -> Result<(Workbench, Option<String>), Problem> {
    let (file, after) = (&*arguments.files.file, arguments.after.as_deref());
    if input::is_standard(file) && after.is_some_and(input::is_standard) {
        return Err(Problem::usage("only one of the two files can be standard input"));
    }
    let read = |path| Source::open(path)?.for_drawing(arguments.files.strict);
    let before = read(file)?;
    let inputs = [before.clone(), after.map_or(Ok(before), read)?];
    let name = arguments.report.function.as_deref();
    let (workbench, names) =
        match (name.and_then(|name| Workbench::split_names(&inputs, name)), after) {
            (None, Some(_)) => return Ok((Workbench::of_texts(inputs), name.map(Into::into))),
            (Some(names), _) => (Workbench::of_functions(inputs, names)?, names),
            (None, None) => {
                let found = Workbench::of_functions(inputs, Input::PAIR_NAMES);
                (found.map_err(|_| Problem::usage(NO_SECOND_VERSION))?, Input::PAIR_NAMES)
            }
        };
    Ok((workbench, Some(names[1].into())))
}
