//! The flags that make each compiler print its dumps and its remarks.

use super::is_source_name;
use crate::listing::file_name;

/// All but `size-info` and `asm-printer`, which count instructions after every pass and in every block.
/// LLVM's patterns have no negation.
const TELLING_ANALYSES: &str = "^([^sa]|s[^i]|si[^z]|a[^s]|as[^m])";

/// rustc takes names, and no pattern.
const RUSTC_REMARKS: &str = "inline licm gvn loop-vectorize slp-vectorizer loop-unroll loop-idiom \
    loop-delete loop-distribute loop-interchange tailcallelim transform-warning";

/// It prints each instruction's place as a comment. A function's dump has no metadata to look that up in.
pub(super) const LOCATIONS: &str = "-print-inst-debug-locs";

/// With one of these, the user has chosen how the dumps are printed.
const DUMP_FLAGS: [&str; 3] = ["-print-changed", "-print-after", "-print-before"];

/// A program whose log can be recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Compiler {
    /// The driver, for any of its languages.
    Clang,
    /// LLVM's optimiser.
    Opt,
    /// LLVM's back ends.
    Llc,
    /// Rust's compiler.
    Rustc,
    /// The optimiser of SPIRV-Tools.
    SpirvOpt,
    /// `mlir-opt`, or any tool that is built like it.
    MlirOpt,
    /// Rust's compiler, for its passes on MIR.
    RustcMir,
    /// The driver, for its passes on GIMPLE.
    Gcc,
    /// Binaryen's optimiser.
    WasmOpt,
}

/// Where a compiler leaves its dumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// On standard error.
    Printed,
    /// In [`Invocation::dump_folder`].
    Folder,
    /// In its working folder, under names that start so.
    WorkingFolder(&'static str),
}

/// What decides the flags, besides the compiler.
#[derive(Clone, Copy, Debug)]
pub struct Invocation<'a> {
    /// The user's own. No flag is added that one of them sets.
    pub arguments: &'a [&'a str],
    /// What the compiler prints for [`Compiler::help_arguments`].
    pub help: &'a str,
    /// A file into which the compiler may write remarks as YAML.
    pub remark_file: &'a str,
    /// An empty folder, into which it may write its dumps.
    pub dump_folder: &'a str,
}

impl Compiler {
    /// Of the name of its file, such as `clang++-22` or `opt.exe`, and of its arguments.
    pub fn of_command(name: &str, arguments: &[&str]) -> Option<Compiler> {
        let name = name.strip_suffix(".exe").unwrap_or(name);
        let unversioned = name.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.');
        let stem = unversioned.strip_suffix('-').unwrap_or(unversioned);
        let ends_in = |ends: &[&str]| ends.iter().any(|end| stem.ends_with(end));
        let dumps_mir =
            arguments.iter().any(|it| it.trim_start_matches("-Z").starts_with("dump-mir"));
        match stem.parse() {
            Ok(Compiler::Rustc) if dumps_mir => Some(Compiler::RustcMir),
            Ok(compiler) => Some(compiler),
            _ if ends_in(&["clang", "clang++", "clang-cl"]) => Some(Compiler::Clang),
            _ if ends_in(&["gcc", "g++", "gfortran"]) => Some(Compiler::Gcc),
            // A project on MLIR calls its own tool so, as in `iree-opt`.
            _ => ends_in(&["-opt"]).then_some(Compiler::MlirOpt),
        }
    }

    /// Where it leaves its dumps, given [`Compiler::flags`] and [`Compiler::environment`].
    pub fn destination(self) -> Destination {
        match self {
            Compiler::RustcMir | Compiler::Gcc => Destination::Folder,
            Compiler::WasmOpt => Destination::WorkingFolder("byn-"),
            _ => Destination::Printed,
        }
    }

    /// The name and the value of a variable that it needs.
    pub fn environment(self) -> Option<(&'static str, &'static str)> {
        match self {
            // A stable rustc takes no -Z flag otherwise.
            Compiler::RustcMir => Some(("RUSTC_BOOTSTRAP", "1")),
            Compiler::WasmOpt => Some(("BINARYEN_PASS_DEBUG", "3")),
            _ => None,
        }
    }

    /// The file into which these arguments may have it write assembly.
    pub fn assembly_file(self, arguments: &[&str]) -> Option<String> {
        if self != Compiler::Llc && !(self == Compiler::Clang && arguments.contains(&"-S")) {
            return None;
        }
        let after_flag = arguments.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| pair[1]);
        let joined = || arguments.iter().find_map(|argument| argument.strip_prefix("-o="));
        if let Some(named) = after_flag.or_else(joined) {
            return Some(named.into());
        }
        let is_input =
            |it: &&&str| is_source_name(it) || it.ends_with(".ll") || it.ends_with(".bc");
        let input = arguments.iter().find(is_input)?;
        // llc writes beside its input, and clang into the working folder.
        let input = if self == Compiler::Llc { input } else { file_name(input) };
        Some(format!("{}.s", input.rsplit_once('.')?.0))
    }

    /// The arguments that make it list LLVM's options, with nothing on its standard input.
    pub fn help_arguments(self) -> Option<&'static [&'static str]> {
        match self {
            Compiler::Clang => Some(&["-mllvm", "--help-hidden", "-fsyntax-only", "-xc", "-"]),
            Compiler::Opt | Compiler::Llc => Some(&["--help-hidden"]),
            Compiler::Rustc => Some(&["-Cllvm-args=--help-hidden", "-"]),
            _ => None,
        }
    }

    /// The flags to add to the user's.
    pub fn flags(self, invocation: &Invocation) -> Vec<String> {
        let is_set = |flag: &str| {
            let mut options = invocation.arguments.iter().flat_map(|it| it.split(['=', ' ']));
            options.any(|option| option.replacen("--", "-", 1).starts_with(flag))
        };
        let mut llvm = Vec::new();
        llvm.extend((!DUMP_FLAGS.iter().any(|flag| is_set(flag))).then_some("-print-changed"));
        llvm.extend(
            (invocation.help.contains(LOCATIONS) && !is_set(LOCATIONS)).then_some(LOCATIONS),
        );
        let llvm = llvm.into_iter();
        let has = |flag: &str| {
            let mut names = invocation.arguments.iter().filter_map(|it| it.split('=').next());
            names.any(|name| name.trim_start_matches('-') == flag.trim_start_matches('-'))
        };
        let unless_given =
            |(flag, value): (&str, &str)| (!has(flag)).then(|| format!("{flag}={value}"));
        let mut flags: Vec<String> = Vec::new();
        match self {
            // Remarks make clang track source lines, without putting any into its output.
            Compiler::Clang => {
                flags.extend(llvm.flat_map(|flag| ["-mllvm".into(), flag.into()]));
                let remarks = [
                    ("-Rpass", ".*"),
                    ("-Rpass-missed", ".*"),
                    ("-Rpass-analysis", TELLING_ANALYSES),
                ];
                flags.extend(remarks.into_iter().filter_map(unless_given));
                flags.extend(
                    (!has("-fdiscard-value-names")).then(|| "-fno-discard-value-names".into()),
                );
            }
            // The printed remarks tell the step, and the YAML tells their kind.
            Compiler::Opt | Compiler::Llc => {
                flags.extend(llvm.map(Into::into));
                let remarks = [
                    ("-pass-remarks", ".*"),
                    ("-pass-remarks-missed", ".*"),
                    ("-pass-remarks-analysis", TELLING_ANALYSES),
                ];
                flags.extend(remarks.into_iter().filter_map(unless_given));
                if !has("-pass-remarks-output") && !has("-pass-remarks-format") {
                    let file = [
                        ("-pass-remarks-output", invocation.remark_file),
                        ("-pass-remarks-filter", TELLING_ANALYSES),
                    ];
                    flags.extend(file.into_iter().filter_map(unless_given));
                }
            }
            // Several codegen units would print their dumps at once.
            Compiler::Rustc => {
                flags.extend(llvm.map(|flag| format!("-Cllvm-args={flag}")));
                let options = [
                    ("codegen-units", "1"),
                    ("remark", RUSTC_REMARKS),
                    ("debuginfo", "line-tables-only"),
                ];
                for (option, value) in options {
                    let is_given = has(option) || has(&format!("-C{option}"));
                    if !(is_given || option == "debuginfo" && has("-g")) {
                        flags.push(format!("-C{option}={value}"));
                    }
                }
            }
            Compiler::SpirvOpt => flags.extend((!has("--print-all")).then(|| "--print-all".into())),
            // Threads would print the passes of several functions in no fixed order.
            Compiler::MlirOpt => {
                if !is_set("-mlir-print-ir-after") && !is_set("-mlir-print-ir-before") {
                    flags.extend(["before", "after"].map(|it| format!("--mlir-print-ir-{it}-all")));
                }
                flags.extend(
                    (!has("--mlir-disable-threading")).then(|| "--mlir-disable-threading".into()),
                );
            }
            Compiler::RustcMir => {
                for (option, value) in [("dump-mir", "all"), ("mir-include-spans", "yes")] {
                    if !has(option) && !has(&format!("-Z{option}")) {
                        flags.push(format!("-Z{option}={value}"));
                    }
                }
                flags.push(format!("-Zdump-mir-dir={}", invocation.dump_folder));
            }
            // Only -blocks tells every edge.
            Compiler::Gcc => {
                flags.extend(
                    (!is_set("-fdump-tree-")).then(|| "-fdump-tree-all-blocks-lineno".into()),
                );
                flags.extend(["-dumpdir".into(), format!("{}/", invocation.dump_folder)]);
            }
            Compiler::WasmOpt => {}
        }
        flags
    }
}
