//! Why a question has no answer.

use crate::diagnostic::Diagnostic;
use crate::manager::Failure;

/// The answer to a question, or why there is none.
pub type Result<T> = std::result::Result<T, Error>;

/// Each message can be shown as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No function has this name.
    #[error("there is no function '{0}' with a body")]
    NoSuchFunction(String),
    /// The function exists at neither end of the steps.
    #[error("neither version has the function '{0}'")]
    Absent(String),
    /// The input has no function at all.
    #[error("there is no function to draw")]
    NothingToDraw,
    /// The call graph, the interpreter and binaries need all of a module.
    #[error(
        "this needs a whole module of LLVM IR or SPIR-V, which a log or another language does not give"
    )]
    NoModule,
    /// No run has finished, and no texts or log are open.
    #[error("there is no result yet")]
    NoResult,
    /// A module is to run as a program, and has no `main`.
    #[error("there is no function @main")]
    NoMain,
    /// One text is given, and it does not hold both versions of a function.
    #[error("there is nothing to compare this with")]
    NoSecondVersion,
    /// A log has fewer steps.
    #[error("there is no step {step}; the log has steps 1 to {count}")]
    NoSuchStep {
        /// From 1.
        step: usize,
        /// How many there are.
        count: usize,
    },
    /// No step has a pass of this name.
    #[error("no step is of a pass called '{0}'")]
    NoSuchPass(String),
    /// A query leaves no step to show.
    #[error("no step fits")]
    NoStepFound,
    /// Two runs give nothing to show.
    #[error("the runs do not part in any function that both have")]
    NoParting,
    /// A graph is past a limit for pictures.
    #[error(
        "this graph has {count} {what}, and the limit for a picture is {limit}; use the text \
         diff, which has no limit"
    )]
    TooLarge {
        /// "blocks" or "edges"
        what: &'static str,
        /// How many it has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// An argument, such as a pipeline, is wrong.
    #[error(transparent)]
    Invalid(#[from] Diagnostic),
    /// A pass left invalid IR.
    #[error(transparent)]
    PassFailed(#[from] Failure),
}

impl Error {
    /// Whether it only says that something is not there, as may happen to any question that a newer
    /// text has overtaken.
    pub fn is_absence(&self) -> bool {
        matches!(
            self,
            Error::NoSuchFunction(_) | Error::Absent(_) | Error::NoModule | Error::NoResult
        )
    }
}
