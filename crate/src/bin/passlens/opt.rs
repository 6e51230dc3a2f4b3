//! `passlens opt`

use crate::arguments::Opt;
use crate::problem::Problem;
use crate::trace::Tracer;
use crate::{files, running};

pub fn run(arguments: &Opt) -> Result<(), Problem> {
    let text = arguments.pipeline.as_deref().unwrap_or_default();
    running::pipeline(text)?;
    let module = files::read_module(&arguments.files)?;
    let pipeline = running::pipeline_for(text, &module)?;
    let mut tracer = Tracer::new(&arguments.trace, &pipeline, arguments.run.stop_after)?;
    let module = running::runner(module, &pipeline, &arguments.run)?
        .run(&mut tracer)
        .map_err(Problem::input)?;
    tracer.finish();
    files::write_module(arguments.files.output.as_deref(), &module)?;
    // Freeing a large module takes a while, and the process is about to end.
    std::mem::forget(module);
    Ok(())
}
