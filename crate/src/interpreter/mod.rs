//! Runs functions, and tests whether one version of a function refines another.
//!
//! Each operation means what it means to the constant folder. Poison is tracked for each value and
//! `undef` for each bit, and undefined behaviour ends a run at its instruction. Calls live on a
//! stack of our own, so no program can overflow the native one.
//!
//! ```
//! use passlens::interpreter::{Ending, Options, run};
//!
//! let module = passlens::read("define i8 @f(i8 %x) { %y = add nsw i8 %x, 1  ret i8 %y }").into_result()?;
//! let f = module.find("f").unwrap();
//! assert_eq!(run(&module, f, &["41"], &Options::default())?.ending, Ending::Returned("42".into()));
//! assert_eq!(run(&module, f, &["127"], &Options::default())?.ending, Ending::Returned("poison".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod bounds;
mod buffers;
mod choice;
mod code;
mod compute;
mod constants;
mod contract;
mod datum;
mod difference;
mod draw;
mod escape;
mod format;
mod input;
mod intrinsics;
mod lane;
mod libc;
mod literal;
mod machine;
mod memory;
mod observation;
mod outside;
mod program;
mod promises;
mod refinement;
mod shader;
mod shrink;
mod spirv;
mod stub;
mod trial;
mod wide;
mod world;

pub(crate) use refinement::SAMPLES;
pub use refinement::{Checker, Scope};
pub use shader::{Buffer, dispatch};

use machine::Machine;
use program::Program;
use world::World;

use crate::ir::{BlockId, GlobalId, InstId, Module};
use crate::limits;
use crate::verdict::TestInput;

/// The limits of a run, and how it treats the outside world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Instructions. Copying or clearing 64 bytes counts as one.
    pub steps: u64,
    /// Calls in progress.
    pub depth: usize,
    /// Bytes of live memory and of output.
    pub memory: u64,
    /// Decides what buffers hold and what unknown functions return.
    pub seed: u64,
    /// Generates the results of unknown functions and the values of external variables. Without it,
    /// they end the run.
    pub stub_calls: bool,
    /// Goes on after a misaligned access, as most processors do, though it is undefined behaviour.
    pub allow_misaligned: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            steps: limits::RUN_STEPS,
            depth: limits::RUN_DEPTH,
            memory: limits::RUN_BYTES,
            seed: 0,
            stub_calls: false,
            allow_misaligned: false,
        }
    }
}

/// How a run came to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The result as a literal, or `void`.
    Returned(String),
    /// It called `exit` with this status.
    Exited(i32),
    /// It trapped, aborted, or called an unknown function that does not return.
    Aborted(String),
    /// It had undefined behaviour, of this kind.
    Undefined(String),
    /// Which limit it reached.
    Limit(String),
    /// What the interpreter cannot run.
    Unsupported(String),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Ending::Returned(value) if value == "void" => write!(formatter, "returns"),
            Ending::Returned(value) => write!(formatter, "returns {value}"),
            Ending::Exited(status) => write!(formatter, "exits with status {status}"),
            Ending::Aborted(how) => write!(formatter, "ends in {how}"),
            Ending::Undefined(what) => write!(formatter, "has undefined behaviour: {what}"),
            Ending::Limit(limit) => write!(formatter, "reaches the limit of {limit}"),
            Ending::Unsupported(what) => {
                write!(formatter, "needs {what}, which the interpreter does not have")
            }
        }
    }
}

/// What one run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Execution {
    /// How it ended.
    pub ending: Ending,
    /// The status that a process would have, if it called `exit`, or returned nothing or a number.
    pub status: Option<u8>,
    /// The instruction at which it ended, unless it returned.
    pub place: Option<(GlobalId, InstId)>,
    /// The first misaligned access, where those are allowed.
    pub misaligned: Option<(GlobalId, InstId)>,
    /// What it printed.
    pub output: Vec<u8>,
    /// Stubbed calls and volatile accesses, in order.
    pub events: Vec<String>,
    /// What each buffer that it wrote to holds afterwards, as in `%p holds [i32 1, 4, 9]`.
    pub buffers: Vec<String>,
    /// Executed in all functions, with phis and without debug records.
    pub instructions: u64,
    /// How often each block of the function was entered, recursion included. Zeros are left out.
    pub blocks: Vec<(BlockId, u64)>,
    /// Each edge of the function that was taken: its source, its target and how often.
    pub edges: Vec<(BlockId, BlockId, u64)>,
}

/// The function or its arguments are not fit to run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct CallError {
    /// Why the call cannot be made.
    pub message: String,
}

/// Calls a function with literals such as `-3`, `1.5`, `true`, `<1, 2>` or, for a pointer, `null`,
/// `buffer`, `"text"` and `[i64 1, 2]`.
pub fn run(
    module: &Module,
    function: GlobalId,
    arguments: &[impl AsRef<str>],
    options: &Options,
) -> Result<Execution, CallError> {
    let arguments = arguments.iter().map(|text| text.as_ref().into()).collect();
    let input = TestInput { arguments, givens: Vec::new(), seed: options.seed };
    run_input(module, function, &input, options)
}

/// As [`run`], with givens. The seed is that of `input`.
pub fn run_input(
    module: &Module,
    function: GlobalId,
    input: &TestInput,
    options: &Options,
) -> Result<Execution, CallError> {
    let (program, options) =
        (Program::new(module.clone(), None), &Options { seed: input.seed, ..*options });
    let mut world = World::alone(&program, function, input.seed);
    let arguments = input::read(&[&program], &mut world, function, input)?;
    Ok(Machine::new(&program, &mut world, options).run(function, arguments).execution)
}

/// Runs the module's constructors and then `main`, which gets no argument beyond its name.
pub fn run_main(module: &Module, options: &Options) -> Result<Execution, CallError> {
    let main = module.find("main").filter(|id| module.function(*id).is_some_and(|f| f.has_body()));
    let main = main.ok_or(CallError { message: "there is no function @main".into() })?;
    let program = Program::new(module.clone(), None);
    let mut world = World::alone(&program, main, options.seed);
    Ok(Machine::new(&program, &mut world, options).run_main(main).execution)
}

/// Anything that can end a run early gives the ending as its error.
type RunResult<T> = Result<T, Ending>;

fn undefined<T>(what: impl Into<String>) -> RunResult<T> {
    Err(Ending::Undefined(what.into()))
}

fn unsupported<T>(what: impl Into<String>) -> RunResult<T> {
    Err(Ending::Unsupported(what.into()))
}
