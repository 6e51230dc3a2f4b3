//! From the command line to a runner.

use std::rc::Rc;
use std::time::Instant;

use passlens::diagnostic::Diagnostic;
use passlens::ir::Module;
use passlens::manager::{Pipeline, RunOptions, Runner};

use crate::arguments::Run;
use crate::problem::{Problem, located};

pub fn pipeline(text: &str) -> Result<Pipeline, Problem> {
    Pipeline::parse(text, &passlens::passes::registry()).map_err(|error| in_pipeline(&error, text))
}

/// The pipeline with its presets as they are for the module's dialect. Says which passes do not apply.
pub fn pipeline_for(text: &str, module: &Module) -> Result<Pipeline, Problem> {
    let (mut registry, dialect) = (passlens::passes::registry(), module.flavour().dialect);
    registry.set_dialect(dialect);
    let pipeline = Pipeline::parse(text, &registry).map_err(|error| in_pipeline(&error, text))?;
    for row in pipeline.rows() {
        row.info
            .objection_to(dialect)
            .inspect(|why| eprintln!("note: {} is skipped, since {why}", row.info.name));
    }
    Ok(pipeline)
}

pub fn runner(module: Module, pipeline: &Pipeline, arguments: &Run) -> Result<Runner, Problem> {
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
    if !arguments.honour_optnone && !pipeline.rows().is_empty() {
        note_optnone(&module);
    }
    Runner::new(module, pipeline, options).map_err(Problem::usage)
}

fn note_optnone(module: &Module) {
    let is_marked = |function: &passlens::ir::Function| {
        module.context().has_attribute(function.attributes(), "optnone")
    };
    if module.functions().any(|(_, function)| function.has_body() && is_marked(function)) {
        eprintln!(
            "note: passes run on functions marked optnone too; --honour-optnone skips those, as LLVM does"
        );
    }
}

fn in_pipeline(error: &Diagnostic, text: &str) -> Problem {
    Problem::Usage(located(error, "<pipeline>", text))
}
