//! From the command line to what a run needs.

use std::rc::Rc;
use std::time::Instant;

use passlens::diagnostic::Diagnostic;
use passlens::ir::Module;
use passlens::manager::{Pipeline, RunOptions};
use passlens::workbench::{Workbench, pipeline_for, run_notes};

use crate::arguments::{Files, Run};
use crate::input;
use crate::problem::{Problem, located, say};

/// A slip in a pipeline is reported before a large input is read.
pub fn read(files: &Files, pipelines: &[&str]) -> Result<Module, Problem> {
    for text in pipelines {
        Pipeline::parse(text, &passlens::passes::registry())
            .map_err(|error| misread(&error, text))?;
    }
    input::read_module(files)
}

/// Prints what the user may not expect of the run.
pub fn prepare(
    module: &Module,
    text: &str,
    arguments: &Run,
) -> Result<(Pipeline, RunOptions), Problem> {
    let pipeline = pipeline_for(module, text, &mut passlens::passes::registry())
        .map_err(|error| misread(&error, text))?;
    let options = options(arguments);
    for note in run_notes(module, &pipeline, &options) {
        say!("note: {note}");
    }
    Ok((pipeline, options))
}

/// Runs each pipeline on the input.
pub fn record<const N: usize>(
    files: &Files,
    pipelines: [&str; N],
    arguments: &Run,
) -> Result<[Workbench; N], Problem> {
    let (module, mut runs) = (read(files, &pipelines)?, Vec::new());
    for text in pipelines {
        let (pipeline, options) = prepare(&module, text, arguments)?;
        runs.push(Workbench::of_run(module.clone(), &pipeline, options)?);
    }
    Ok(runs.try_into().unwrap_or_else(|_| unreachable!("each pipeline has given a run")))
}

fn misread(error: &Diagnostic, text: &str) -> Problem {
    Problem::Usage(located(error, "<pipeline>", text))
}

fn options(arguments: &Run) -> RunOptions {
    let start = Instant::now();
    let mut options = RunOptions::default();
    options.skip = arguments.skip.clone();
    options.skip_from = arguments.skip_from.clone();
    options.skip_after = arguments.skip_after.clone();
    options.only_functions = arguments.only.clone();
    options.stop_after = arguments.stop_after;
    options.honour_optnone = arguments.honour_optnone;
    options.verify_each = arguments.verify_each;
    options.verify_analyses = arguments.verify_analyses;
    options.clock = Some(Rc::new(move || start.elapsed().as_secs_f64() * 1000.0));
    options
}
