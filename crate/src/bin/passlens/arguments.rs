//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use passlens::log::Compiler;
use passlens::spirv::Version;

/// Shows what a compiler pass did. The passes are our own, named after their LLVM counterparts.
#[derive(Parser)]
#[command(version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Runs passes and prints the result
    Opt(Opt),
    /// Shows what passes did to each function, or how two files or folders differ
    Diff(Diff),
    /// Lists the steps in another compiler's pass log, shows one, or compares two logs
    Log(Log),
    /// Runs your own compiler, and keeps its dumps, remarks and source files as one log
    Record(Record),
    /// Runs main or another function in the interpreter
    Run(Interpret),
    /// Lists the passes
    Passes(Passes),
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub files: Files,
    /// Passes, as in 'mem2reg,cgscc(inline,function(sccp))' or 'default'
    #[arg(short, long = "passes", value_name = "PIPELINE")]
    pub pipeline: Option<String>,
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub trace: Trace,
}

#[derive(Args)]
pub struct Diff {
    #[command(flatten)]
    pub files: Files,
    /// The version after, of which FILE is the version before. Without it or passes, FILE holds
    /// @src and @tgt
    #[arg(conflicts_with_all = ["pipeline", "Run"])]
    pub after: Option<PathBuf>,
    /// Passes, as in 'mem2reg,cgscc(inline,function(sccp))' or 'default'. Given twice, it says
    /// where the two pipelines part
    #[arg(short, long = "passes", value_name = "PIPELINE")]
    pub pipeline: Vec<String>,
    /// Of two pipelines, compares the first after N passes with the second after M
    #[arg(long, value_name = "N,M", value_parser = positions, requires = "pipeline")]
    pub at: Option<[usize; 2]>,
    /// Shows the call graph instead of a function
    #[arg(long, conflicts_with = "function")]
    pub call_graph: bool,
    /// Proves each changed function right, or finds an input that breaks it, or else tests it
    #[arg(long, conflicts_with = "call_graph")]
    pub check: bool,
    /// Runs both versions of --function on one input, of which this is the next argument
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true, requires = "function")]
    pub arguments: Vec<String>,
    /// A fact about the world of that input, as in '@g = [i32 7]' or '@next returns 1, 0'
    #[arg(long = "given", value_name = "FACT", requires = "function")]
    pub givens: Vec<String>,
    /// Decides what the buffers of that input hold, and what unknown functions return
    #[arg(long, value_name = "N", requires = "function")]
    pub seed: Option<u64>,
    /// Exits with 3 if the versions differ or, with --check, if a verdict is "differs"
    #[arg(long)]
    pub exit_code: bool,
    #[command(flatten)]
    pub report: Report,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Log {
    /// What opt, clang, llc, rustc or spirv-opt printed, a folder of dumps, or - for standard input.
    /// Its .opt.yaml may follow it. Given two logs, it says where they part
    #[arg(required = true, value_name = "LOG")]
    pub files: Vec<PathBuf>,
    /// Shows what this step did, or these together. Steps count from 1, as they are listed
    #[arg(long, value_name = "N|N..M", value_parser = steps)]
    pub step: Option<[usize; 2]>,
    /// Lists only the steps of this pass, as in loop-vectorize or LoopVectorizePass
    #[arg(long, value_name = "NAME")]
    pub pass: Option<String>,
    /// Lists only the steps at which a line that holds TEXT, mangled or not, comes or goes
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "all")]
    pub find: Option<String>,
    /// Of two logs, compares the first after step N with the second after step M. Step 0 is the start
    #[arg(long, value_name = "N,M", value_parser = positions)]
    pub at: Option<[usize; 2]>,
    /// Gives each change a verdict, and names the first step that miscompiles
    #[arg(long)]
    pub check: bool,
    /// Exits with 3 if two logs part or, with --check, if a verdict is "differs"
    #[arg(long)]
    pub exit_code: bool,
    /// Lists the steps that changed nothing too
    #[arg(long, conflicts_with = "step")]
    pub all: bool,
    /// Writes to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Record {
    /// Writes the log to this file
    #[arg(short, long, value_name = "LOG")]
    pub output: PathBuf,
    /// What a compiler of another name acts as: clang, opt, llc, rustc, rustc-mir, gcc, spirv-opt,
    /// mlir-opt or wasm-opt
    #[arg(long = "as", value_name = "COMPILER")]
    pub kind: Option<Compiler>,
    /// The compiler and its arguments, as in -- clang -O2 -c a.c
    #[arg(last = true, required = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct Report {
    /// The function to show. A picture without one shows the first that changed. OLD=NEW
    /// compares two functions of texts
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    #[arg(long, default_value = "text")]
    pub format: DiffFormat,
    /// Adds boxes and edge points to the JSON
    #[arg(long)]
    pub layout: bool,
    /// Folds unchanged blocks and lines in an SVG or DOT, as the page does
    #[arg(long)]
    pub fold: bool,
    /// The side that an SVG shows
    #[arg(long, default_value = "unified")]
    pub view: View,
    /// The colours of an SVG
    #[arg(long, default_value = "auto")]
    pub theme: Theme,
    /// Shows and compares debug locations and records
    #[arg(long)]
    pub debug_info: bool,
    /// Shows attributes, alignment and metadata where they are not the change too
    #[arg(long)]
    pub details: bool,
    /// Draws an MLIR function of one block as dataflow, with a node for each operation
    #[arg(long)]
    pub dataflow: bool,
    /// Leaves these out of the comparison
    #[arg(long, value_name = "ROLE", value_delimiter = ',')]
    pub ignore: Vec<Role>,
    /// When text is coloured. With auto, on a terminal unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Args)]
pub struct Interpret {
    #[command(flatten)]
    pub files: Files,
    /// Calls this function instead of main, and prints its result
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The next argument: -3, 1.5, true, <1, 2>, or for a pointer null, buffer, "text", [i64 1, 2]
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true, requires = "function")]
    pub arguments: Vec<String>,
    /// A fact about the world of that call, as in '@g = [i32 7]' or '@next returns 1, 0'
    #[arg(long = "given", value_name = "FACT", requires = "function")]
    pub givens: Vec<String>,
    /// A buffer of a compute shader, as in 0.1=7,-2,0*16. Each is printed as it ends up
    #[arg(long = "buffer", value_name = "SET.BINDING=WORDS", value_parser = crate::buffer::parse)]
    pub buffers: Vec<passlens::interpreter::Buffer>,
    /// How many workgroups of a compute shader run
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',')]
    pub groups: Vec<u32>,
    /// Makes up the results of unknown functions, and lists their calls on standard error
    #[arg(long)]
    pub stub_calls: bool,
    /// Decides what buffers hold and what stubbed calls return
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Gives up after so many instructions
    #[arg(long, value_name = "N", default_value_t = passlens::limits::RUN_STEPS)]
    pub max_steps: u64,
}

#[derive(Args)]
pub struct Passes {
    #[arg(long, default_value = "text")]
    pub format: ListFormat,
}

#[derive(Args)]
pub struct Files {
    /// LLVM IR, SPIR-V assembly or a binary, or - for standard input. Two files may be machine IR
    pub file: PathBuf,
    /// Writes to this file instead of standard output. opt writes a binary to one that ends in .spv
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Refuses text that would be repaired with a warning
    #[arg(long)]
    pub strict: bool,
    /// The version of SPIR-V assembly that states none, as in spv1.3 or vulkan1.2
    #[arg(long, value_name = "ENV", value_parser = environment)]
    pub target_env: Option<Version>,
}

fn steps(text: &str) -> Result<[usize; 2], &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last].map(str::parse) {
        [Ok(first), Ok(last)] if first <= last => Ok([first, last]),
        _ => Err("expected a number, or two in rising order as in 12..40"),
    }
}

fn positions(text: &str) -> Result<[usize; 2], &'static str> {
    let parse = |(first, second): (&str, &str)| Some([first.parse().ok()?, second.parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected a step of either log, as in 170,168")
}

fn environment(name: &str) -> Result<Version, &'static str> {
    Version::of_environment(name).ok_or(
        "expected spv1.0 to spv1.6, vulkan1.0 to vulkan1.4, or an OpenGL or OpenCL \
         version such as opencl2.2",
    )
}

#[derive(Args)]
#[command(next_help_heading = "Choosing what runs")]
pub struct Run {
    /// Leaves out these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Leaves out this pass and all after it
    #[arg(long, value_name = "PASS")]
    pub skip_from: Option<String>,
    /// Leaves out all after this pass
    #[arg(long, value_name = "PASS")]
    pub skip_after: Option<String>,
    /// Changes no other function; may be repeated
    #[arg(long, value_name = "FUNCTION")]
    pub only: Vec<String>,
    /// Runs only the first N transforms, each on one unit, for bisecting
    #[arg(long, value_name = "N")]
    pub stop_after: Option<usize>,
    /// Leaves functions marked optnone alone, as LLVM does
    #[arg(long)]
    pub honour_optnone: bool,
    /// Verifies after every pass, so that a failure names it
    #[arg(long)]
    pub verify_each: bool,
    /// After every pass, computes each cached analysis again and compares (slow)
    #[arg(long)]
    pub verify_analyses: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Watching the run, on standard error")]
pub struct Trace {
    /// Prints the IR before these passes, or 'all'
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub print_before: Vec<String>,
    /// Prints the IR after these passes, or 'all'
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub print_after: Vec<String>,
    /// Prints the IR after each pass that changed it
    #[arg(long)]
    pub print_changed: bool,
    /// Prints what each pass did or declined, and why
    #[arg(long)]
    pub remarks: bool,
    /// Prints each step, with what triggered it and the analyses it used
    #[arg(long)]
    pub trace: bool,
    /// Prints the time of each pass and analysis
    #[arg(long)]
    pub time_passes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DiffFormat {
    Text,
    Json,
    Svg,
    Dot,
    /// One self-contained page of every changed function or step
    Html,
    /// The IR after a step of a log
    Ir,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    #[value(alias = "attribute")]
    Attributes,
    Alignment,
    Metadata,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    Unified,
    Before,
    After,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Theme {
    Auto,
    Light,
    Dark,
}
