//! `passlens run`

use std::process::ExitCode;

use passlens::diagnostic::Diagnostic;
use passlens::interpreter::{self, Ending, Options};
use passlens::ir::Dialect;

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
    let module = input.module().cloned().unwrap_or_default();
    let mut options = Options::default();
    options.steps = arguments.max_steps;
    options.seed = arguments.seed;
    options.stub_calls = arguments.stub_calls;
    options.allow_misaligned = !arguments.files.strict;
    let is_dispatch = !arguments.buffers.is_empty()
        || module.flavour().dialect == Dialect::Spirv && arguments.function.is_none();
    let mut execution = match &arguments.function {
        name if is_dispatch => {
            let entry = input.find_function(name.as_deref().unwrap_or("main"))?;
            crate::dispatch::run(&module, entry, arguments, &options)?
        }
        Some(name) => {
            let id = input.find_function(name)?;
            interpreter::run(&module, id, &arguments.arguments, &options).map_err(Problem::usage)?
        }
        None => interpreter::run_main(&module, &options)
            .map_err(|error| Problem::input(format!("{error}; name another with --function")))?,
    };
    if let (Ending::Returned(result), Some(_), false) =
        (&execution.ending, &arguments.function, is_dispatch)
    {
        execution.output.extend(format!("{result}\n").bytes());
    }
    output::write(arguments.files.output.as_deref(), &execution.output)?;
    execution.events.iter().for_each(|event| say!("note: {event}"));
    let message = format!("the program {}", execution.ending);
    let [span, misaligned] = [execution.place, execution.misaligned]
        .map(|place| place.and_then(|(id, at)| Some(module.function(id)?[at].span)));
    if let Some(span) = misaligned {
        let message = "this access is misaligned, which is undefined behaviour; the run went \
            on, as most processors would";
        say!("{}", source.locate(&Diagnostic::warning(span, message)));
    }
    let problem = || match span {
        Some(span) => source.locate(&Diagnostic::error(span, &message)),
        None => format!("error: {message}"),
    };
    match &execution.ending {
        Ending::Returned(result) if arguments.function.is_some() || result == "void" => {
            Ok(ExitCode::SUCCESS)
        }
        Ending::Returned(result) => match result.parse::<i128>() {
            Ok(status) => Ok(ExitCode::from(status as u8)),
            Err(_) => Err(Problem::Input(problem())),
        },
        Ending::Exited(status) => Ok(ExitCode::from(*status as u8)),
        Ending::Aborted(_) => {
            say!("{}", problem());
            Ok(ExitCode::from(ABORTED))
        }
        _ => Err(Problem::Input(problem())),
    }
}
