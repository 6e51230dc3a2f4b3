//! Runs one module as a program, a function or a compute shader.

use super::{Error, Input, Result};
use crate::diagnostic::Diagnostic;
use crate::interpreter::{self, Buffer, CallError, Checker, Ending, Execution, Options, Scope};
use crate::ir::{Dialect, GlobalId, InstId, Module};
use crate::verdict::TestInput;

/// What to run.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// Without one, `main` runs: as a program in LLVM IR, and as a compute shader in SPIR-V.
    pub function: Option<String>,
    /// Literals.
    pub arguments: Vec<String>,
    /// Facts about the world of a function, such as `@g = [i32 7]` or `@next returns 1, 0`.
    pub givens: Vec<String>,
    /// With any, the function runs as a compute shader.
    pub buffers: Vec<Buffer>,
    /// The number of workgroups in each dimension. One that is left out is 1.
    pub groups: Vec<u32>,
    /// The limits of the run.
    pub options: Options,
}

/// What a run left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Termination {
    /// What it printed, then a function's result or a shader's buffers.
    pub output: Vec<u8>,
    /// Stubbed calls and volatile accesses in order, and then what the buffers of pointers hold.
    pub events: Vec<String>,
    /// About undefined behaviour that it went on from.
    pub warning: Option<Diagnostic>,
    /// How it ended.
    pub status: ExitStatus,
}

/// How a run ended. An error has an empty span if no instruction is to blame.
#[derive(Clone, Debug)]
pub enum ExitStatus {
    /// It came to its end, with this status.
    Exited(u8),
    /// It trapped or aborted.
    Aborted(Diagnostic),
    /// It had undefined behaviour, or could not be run to its end.
    Failed(Diagnostic),
}

impl Input {
    /// Runs it in the interpreter.
    pub fn invoke(&self, invocation: &Invocation) -> Result<Termination> {
        let module = self.module().ok_or(Error::NoModule)?;
        let starts_as_shader = match module.dialect() {
            Dialect::Llvm => false,
            Dialect::Spirv => invocation.function.is_none(),
        };
        let execution = match invocation.function.as_deref() {
            name if starts_as_shader || !invocation.buffers.is_empty() => {
                dispatch(module, self.find_function(name.unwrap_or("main"))?, invocation)?
            }
            Some(name) => call(module, self.find_function(name)?, invocation)?,
            None => {
                interpreter::run_main(module, &invocation.options).map_err(|_| Error::NoMain)?
            }
        };
        let span = |(id, at): (GlobalId, InstId)| Some(module.function(id)?[at].span);
        let place = execution.place.and_then(span).unwrap_or_default();
        let error = || Diagnostic::error(place, format!("the program {}", execution.ending));
        let status = match (&execution.ending, execution.status) {
            (Ending::Returned(_), _) if invocation.function.is_some() => ExitStatus::Exited(0),
            (_, Some(status)) => ExitStatus::Exited(status),
            (Ending::Aborted(_), None) => ExitStatus::Aborted(error()),
            (_, None) => ExitStatus::Failed(error()),
        };
        let misaligned = "this access is misaligned, which is undefined behaviour; the run went \
            on, as most processors would";
        let warning =
            execution.misaligned.and_then(span).map(|span| Diagnostic::warning(span, misaligned));
        let events = [execution.events, execution.buffers].concat();
        Ok(Termination { output: execution.output, events, warning, status })
    }
}

fn call(module: &Module, function: GlobalId, invocation: &Invocation) -> Result<Execution> {
    let Invocation { arguments, givens, options, .. } = invocation;
    let mut execution = if givens.is_empty() {
        interpreter::run(module, function, arguments, options)?
    } else {
        let input =
            TestInput { arguments: arguments.clone(), givens: givens.clone(), seed: options.seed };
        let checker = Checker::new(module, module, Scope::Function);
        let ([execution, _], _) = checker.run(function, &input, options)?;
        execution
    };
    if let Ending::Returned(result) = &execution.ending {
        execution.output.extend(format!("{result}\n").bytes());
    }
    Ok(execution)
}

fn dispatch(module: &Module, entry: GlobalId, invocation: &Invocation) -> Result<Execution> {
    let groups = [0, 1, 2].map(|axis| invocation.groups.get(axis).copied().unwrap_or(1));
    let mut buffers = invocation.buffers.clone();
    let mut execution =
        interpreter::dispatch(module, entry, groups, &mut buffers, &invocation.options)?;
    if let Ending::Returned(_) = execution.ending {
        for Buffer { set, binding, words } in &buffers {
            let words: Vec<String> = words.iter().map(u32::to_string).collect();
            execution.output.extend(format!("{set}.{binding}={}\n", words.join(",")).bytes());
        }
    }
    Ok(execution)
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Error {
        Error::Invalid(Diagnostic::error(Default::default(), error.message))
    }
}
