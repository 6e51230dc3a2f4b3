//! The `passlens` command.

#![expect(clippy::disallowed_methods, reason = "the command is no part of the download")]

mod arguments;
mod buffer;
mod colour;
mod diff;
mod dump_files;
mod folders;
mod input;
mod json;
mod listing;
mod log;
mod log_input;
mod opt;
mod output;
mod passes;
mod problem;
mod record;
mod report;
mod run;
mod running;
mod trace;
mod two_runs;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

/// Passes make and drop many small things, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let success = |()| ExitCode::SUCCESS;
    let outcome = match Arguments::parse().command {
        Command::Opt(arguments) => opt::run(&arguments).map(success),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Record(arguments) => record::run(&arguments),
        Command::Log(arguments) => log::run(&arguments),
        Command::Passes(arguments) => passes::run(&arguments).map(success),
    };
    outcome.unwrap_or_else(problem::Problem::report)
}
