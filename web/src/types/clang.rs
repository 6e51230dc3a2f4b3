//! What the page's own clang is asked to do.

use passlens::log;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Deserialize, Tsify)]
pub struct ClangRequest {
    pub text: String,
    /// "C", "C++" or "LLVM IR".
    pub language: String,
    /// Without one it only makes IR, for our passes.
    pub level: Option<String>,
    pub disabled: Vec<String>,
    pub flags: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClangPlan {
    /// The names of the text, and of the IR that it writes.
    pub input: String,
    pub output: String,
    /// The program first.
    pub arguments: Vec<String>,
    /// One line for a shell, which does the same with the user's clang.
    pub command: String,
    /// That of pasted IR, if clang has no cost model for it.
    pub foreign_target: Option<String>,
}

impl ClangRequest {
    pub(crate) fn plan(&self) -> Result<ClangPlan, &'static str> {
        let ClangRequest { text, language, level, disabled, flags } = self;
        let request =
            log::ClangRequest { text, language, level: level.as_deref(), disabled, flags };
        let log::ClangPlan { input, output, arguments, command, foreign_target, .. } =
            request.plan()?;
        Ok(ClangPlan {
            input: input.into(),
            output: output.into(),
            arguments,
            command,
            foreign_target,
        })
    }
}
