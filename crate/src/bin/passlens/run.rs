//! `passlens run`

use std::process::ExitCode;

use passlens::diagnostic::Diagnostic;
use passlens::interpreter::Options;
use passlens::workbench::{Error, ExitStatus, Invocation};

use crate::arguments::Interpret;
use crate::input::Source;
use crate::output;
use crate::problem::{Problem, say};

/// What a shell gives for a process that aborted.
const ABORTED: u8 = 134;

pub fn run(arguments: &Interpret) -> Result<ExitCode, Problem> {
    output::spare(arguments.files.output.as_deref(), [&*arguments.files.file])?;
    let source = Source::open(&arguments.files.file)?;
    let input = source.for_passes(arguments.files.strict)?;
    let end = input.invoke(&invocation(arguments)).map_err(|error| match error {
        Error::NoMain => Problem::input(format!("{error}; name another with --function")),
        error => error.into(),
    })?;
    output::write(arguments.files.output.as_deref(), &end.output)?;
    for event in &end.events {
        say!("note: {event}");
    }
    if let Some(warning) = &end.warning {
        say!("{}", source.locate(warning));
    }
    let message = |error: Diagnostic| match error.span.is_empty() {
        true => format!("error: {error}"),
        false => source.locate(&error),
    };
    match end.status {
        ExitStatus::Exited(status) => Ok(ExitCode::from(status)),
        ExitStatus::Aborted(error) => {
            say!("{}", message(error));
            Ok(ExitCode::from(ABORTED))
        }
        ExitStatus::Failed(error) => Err(Problem::Input(message(error))),
    }
}

fn invocation(arguments: &Interpret) -> Invocation {
    let mut options = Options::default();
    options.steps = arguments.max_steps;
    options.seed = arguments.seed;
    options.stub_calls = arguments.stub_calls;
    options.allow_misaligned = !arguments.files.strict;
    Invocation {
        function: arguments.function.clone(),
        arguments: arguments.arguments.clone(),
        givens: arguments.givens.clone(),
        buffers: arguments.buffers.clone(),
        groups: arguments.groups.clone(),
        options,
    }
}
