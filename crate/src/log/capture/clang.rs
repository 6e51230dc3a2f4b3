//! The arguments with which the page runs its own clang.

use super::{Compiler, Invocation};

/// It has only this target's cost model, and vectorises nothing without SIMD.
const TARGET: &str = "wasm32-wasip1";

/// What clang is asked to do with one text.
#[derive(Clone, Copy, Debug)]
pub struct ClangRequest<'a> {
    /// The text itself.
    pub text: &'a str,
    /// "C", "C++" or "LLVM IR".
    pub language: &'a str,
    /// Such as "O2". Without one it only makes IR, for our passes.
    pub level: Option<&'a str>,
    /// Passes, by their names in a pipeline.
    pub disabled: &'a [String],
    /// The user's own, as a shell would take them.
    pub flags: &'a str,
}

/// One run of clang.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClangPlan {
    /// The name of the text.
    pub input: &'static str,
    /// The name of the IR that it writes.
    pub output: &'static str,
    /// The program first.
    pub arguments: Vec<String>,
    /// One line for a shell, which does the same with the user's clang.
    pub command: String,
    /// That of pasted IR, if clang has no cost model for it.
    pub foreign_target: Option<String>,
}

impl ClangRequest<'_> {
    /// An error says what is wrong with the flags.
    pub fn plan(&self) -> Result<ClangPlan, &'static str> {
        let user_flags = shlex::split(self.flags).ok_or("a quote in the flags is not closed")?;
        let (program, input) = match self.language {
            "C" => ("clang", "input.c"),
            "C++" => ("clang++", "input.cpp"),
            _ => ("clang", "input.ll"),
        };
        // Another target would change the sizes that the IR counts on.
        let joined = user_flags.iter().rev().find_map(|flag| flag.strip_prefix("--target="));
        let named =
            joined.or_else(|| Some(&*user_flags.windows(2).rfind(|two| two[0] == "-target")?[1]));
        let target = self.triple().unwrap_or(TARGET);
        let is_foreign = |target: &&str| !target.starts_with("wasm");
        let mut arguments = vec![program.to_owned(), format!("--target={target}")];
        let foreign_target = Some(named.unwrap_or(target)).filter(is_foreign).map(String::from);
        arguments.extend(foreign_target.is_none().then(|| "-msimd128".into()));
        arguments.extend(self.pass_flags(&user_flags));
        arguments.extend(user_flags);
        let output = "output.ll";
        arguments.extend(["-S", "-emit-llvm", input, "-o", output].map(String::from));

        let quoted = shlex::try_join(arguments.iter().map(String::as_str));
        let mut command = quoted.map_err(|_| "the flags hold a zero byte")?;
        if self.level.is_some() {
            command += " 2> passes.log";
            // It then names each pass that can be disabled, but only if some name is given.
            let naming = ["-mllvm", "-opt-disable=none", "-mllvm", "-opt-disable-enable-verbosity"];
            arguments.extend(naming.map(String::from));
        }
        Ok(ClangPlan { input, output, arguments, command, foreign_target })
    }

    fn pass_flags(&self, user_flags: &[String]) -> Vec<String> {
        let Some(level) = self.level else {
            // At -O0 every function would be marked so that nothing is inlined.
            let flags = "-O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers \
                -gline-tables-only -fno-discard-value-names";
            return flags.split(' ').map(String::from).collect();
        };
        // A loop pass then prints its whole function, so that no change is laid at a later step.
        let mut flags = vec![format!("-{level}"), "-mllvm".into(), "-print-loop-func-scope".into()];
        if !self.disabled.is_empty() {
            flags.extend(["-mllvm".into(), format!("-opt-disable={}", self.disabled.join(","))]);
        }
        flags.extend(Compiler::Clang.flags(&Invocation {
            arguments: &user_flags.iter().map(String::as_str).collect::<Vec<_>>(),
            help: super::compiler::LOCATIONS,
            remark_file: "",
            dump_folder: "",
        }));
        flags
    }

    fn triple(&self) -> Option<&str> {
        let mut lines = self.text.lines().filter(|_| self.language == "LLVM IR");
        let line = lines.find(|line| line.trim_start().starts_with("target triple"))?;
        line.split('"').nth(1).filter(|triple| !triple.is_empty())
    }
}
