//! The flags that make each compiler print its dumps and its remarks.

/// All but `size-info` and `asm-printer`, which count instructions after every pass and in every block.
/// LLVM's patterns have no negation.
const TELLING_ANALYSES: &str = "^([^sa]|s[^i]|si[^z]|a[^s]|as[^m])";

/// rustc takes names, and no pattern.
const RUSTC_REMARKS: &str = "inline licm gvn loop-vectorize slp-vectorizer loop-unroll loop-idiom \
    loop-delete loop-distribute loop-interchange tailcallelim transform-warning";

/// It prints each instruction's place as a comment. A function's dump has no metadata to look that up in.
const LOCATIONS: &str = "-print-inst-debug-locs";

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
}

impl Compiler {
    /// Of the name of its file, such as `clang++-22` or `opt.exe`.
    pub fn of_program(name: &str) -> Option<Compiler> {
        let name = name.strip_suffix(".exe").unwrap_or(name);
        let unversioned = name.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.');
        let stem = unversioned.strip_suffix('-').unwrap_or(unversioned);
        let is_clang = ["clang", "clang++", "clang-cl"].iter().any(|end| stem.ends_with(end));
        if is_clang { Some(Compiler::Clang) } else { stem.parse().ok() }
    }

    /// The arguments that make it list LLVM's options, with nothing on its standard input.
    pub fn help_arguments(self) -> Option<&'static [&'static str]> {
        match self {
            Compiler::Clang => Some(&["-mllvm", "--help-hidden", "-fsyntax-only", "-xc", "-"]),
            Compiler::Opt | Compiler::Llc => Some(&["--help-hidden"]),
            Compiler::Rustc => Some(&["-Cllvm-args=--help-hidden", "-"]),
            Compiler::SpirvOpt => None,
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
        }
        flags
    }
}
