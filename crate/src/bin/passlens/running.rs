//! From the command line to what a run needs.

use std::rc::Rc;
use std::time::Instant;

use passlens::ir::Module;
use passlens::manager::{Pipeline, RunOptions};
use passlens::workbench::{pipeline_for, run_notes};

use crate::arguments::{Files, Run};
use crate::input;
use crate::problem::{Problem, located, say};

pub fn prepare(
    files: &Files,
    pipeline: Option<&str>,
    arguments: &Run,
) -> Result<(Module, Pipeline, RunOptions), Problem> {
    let (text, mut registry) = (pipeline.unwrap_or_default(), passlens::passes::registry());
    let misread = |error| Problem::Usage(located(&error, "<pipeline>", text));
    // A slip in the pipeline is reported before a large input is read.
    Pipeline::parse(text, &registry).map_err(misread)?;
    let module = input::read_module(files)?;
    let pipeline = pipeline_for(&module, text, &mut registry).map_err(misread)?;
    let options = options(arguments);
    for note in run_notes(&module, &pipeline, &options) {
        say!("note: {note}");
    }
    Ok((module, pipeline, options))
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
