//! `passlens diff`

use std::path::Path;

use passlens::diff::{Comparison, FunctionPair, Matching, Side, Status};
use passlens::interpreter::{Checker, Scope};
use passlens::ir::{GlobalId, Module};

use crate::arguments::Diff;
use crate::files::{self, Source};
use crate::problem::Problem;
use crate::report::Finding;
use crate::running;

pub fn run(arguments: &Diff) -> Result<(), Problem> {
    let findings = match &arguments.after {
        Some(after) => of_two_files(arguments, after)?,
        None => of_pipeline(arguments)?,
    };
    if let Some(problem) = arguments.report.no_such_function().filter(|_| findings.is_empty()) {
        return Err(problem);
    }
    files::write(arguments.files.output.as_deref(), arguments.report.render(&findings)?)
}

fn of_pipeline(arguments: &Diff) -> Result<Vec<Finding>, Problem> {
    let text = arguments.pipeline.as_deref().unwrap_or_default();
    running::pipeline(text)?;
    let module = files::read_module(&arguments.files)?;
    let pipeline = running::pipeline_for(text, &module)?;
    let runner = running::runner(module, &pipeline, &arguments.run)?;
    let mut timeline = runner.timeline();
    runner.run(&mut timeline).map_err(Problem::input)?;
    let comparison = Comparison::new(&timeline, 0..timeline.row_count());
    if arguments.call_graph {
        return Ok(vec![(comparison.call_graph(), None)]);
    }
    let wanted =
        timeline.functions().into_iter().filter(|id| is_wanted(arguments, timeline.start(), *id));
    let checker = arguments.check.then(|| {
        Checker::new(
            comparison.before(),
            comparison.after(),
            Scope::of_rows(&timeline, 0..timeline.row_count()),
        )
    });
    Ok(wanted
        .filter_map(|id| comparison.pair(id))
        .map(|pair| finding(arguments, &pair, checker.as_ref()))
        .collect())
}

fn of_two_files(arguments: &Diff, after: &Path) -> Result<Vec<Finding>, Problem> {
    let before = &*arguments.files.file;
    if before == Path::new("-") && after == before {
        return Err(Problem::usage("only one of the two files can be standard input"));
    }
    let read = |path| Source::open(path)?.drawable_module(arguments.files.strict);
    let matching = Matching::new(read(before)?, read(after)?);
    if arguments.call_graph {
        return Ok(vec![(matching.call_graph(), None)]);
    }
    let wanted = matching.functions().iter().filter(|ids| {
        let sides = ids.iter().zip([matching.before(), matching.after()]);
        sides.into_iter().any(|(id, module)| id.is_some_and(|id| is_wanted(arguments, module, id)))
    });
    let checker =
        arguments.check.then(|| Checker::new(matching.before(), matching.after(), Scope::Module));
    Ok(wanted
        .filter_map(|ids| matching.pair(*ids))
        .map(|pair| finding(arguments, &pair, checker.as_ref()))
        .collect())
}

fn is_wanted(arguments: &Diff, module: &Module, id: GlobalId) -> bool {
    arguments.report.wants(&module.context().bare_name(module.global_name(id)))
}

fn finding(arguments: &Diff, pair: &FunctionPair, checker: Option<&Checker>) -> Finding {
    let diff = pair.diff(arguments.report.options());
    let checked =
        checker.zip(pair.function(Side::Before)).filter(|_| diff.status == Status::Changed);
    (diff, checked.map(|(checker, (id, _))| checker.check(id)))
}
