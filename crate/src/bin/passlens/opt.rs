//! `passlens opt`

use passlens::manager::Runner;

use crate::arguments::Opt;
use crate::problem::Problem;
use crate::trace::Tracer;
use crate::{output, running};

pub fn run(arguments: &Opt) -> Result<(), Problem> {
    let text = arguments.pipeline.as_deref().unwrap_or_default();
    let module = running::read(&arguments.files, &[text])?;
    let (pipeline, options) = running::prepare(&module, text, &arguments.run)?;
    let mut tracer = Tracer::new(&arguments.trace, &pipeline, arguments.run.stop_after)?;
    let runner = Runner::new(module, &pipeline, options).map_err(Problem::usage)?;
    let module = runner.run(&mut tracer).map_err(Problem::input)?;
    tracer.finish();
    output::write_module(arguments.files.output.as_deref(), &module)?;
    // Freeing a large module takes a while, and the process is about to end.
    std::mem::forget(module);
    Ok(())
}
