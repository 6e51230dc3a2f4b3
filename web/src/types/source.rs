//! Source code, and the choices that say how code is shown and compared.

use passlens::{diff, workbench};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Match, Remark, Status};

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Noise {
    Attributes,
    Alignment,
    Metadata,
}

#[derive(Debug, Default, Deserialize, Tsify)]
pub struct NoiseOptions {
    /// Even where it is not the change.
    pub shown: bool,
    /// Left out of the comparison.
    pub ignored: Vec<Noise>,
}

/// The name and the text of each.
#[derive(Debug, Deserialize, Tsify)]
pub struct SourceFiles(pub Vec<(String, String)>);

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourceCode {
    pub path: String,
    pub has_text: bool,
    pub lines: Vec<SourceLine>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SourceLine {
    pub number: u32,
    pub text: Option<String>,
    /// Before and after.
    pub instructions: (usize, usize),
    /// None if neither version has code for it.
    pub status: Option<Status>,
    /// Of any step.
    pub remarks: Vec<Remark>,
}

/// What became of one line of source code.
#[derive(Debug, Serialize, Tsify)]
pub struct LineFate {
    /// Its instructions in the picture.
    pub matches: Vec<Match>,
    pub loss: Option<Loss>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Loss {
    pub step: usize,
    pub pass: String,
    pub uncertain: bool,
}

impl From<NoiseOptions> for diff::DiffOptions {
    fn from(NoiseOptions { shown, ignored }: NoiseOptions) -> diff::DiffOptions {
        let mut options = diff::DiffOptions::default();
        options.shows_noise = shown;
        options.ignored = ignored.into_iter().map(diff::Noise::from).collect();
        options
    }
}

impl From<Noise> for diff::Noise {
    fn from(noise: Noise) -> diff::Noise {
        match noise {
            Noise::Attributes => diff::Noise::ATTRIBUTES,
            Noise::Alignment => diff::Noise::ALIGNMENT,
            Noise::Metadata => diff::Noise::METADATA,
        }
    }
}

impl From<workbench::SourceCode> for SourceCode {
    fn from(code: workbench::SourceCode) -> SourceCode {
        let lines = code.lines.into_iter().map(|line| SourceLine {
            number: line.number,
            instructions: line.instructions.into(),
            status: line.status.map(Into::into),
            text: line.text,
            remarks: line.remarks.into_iter().map(Into::into).collect(),
        });
        SourceCode { path: code.path, has_text: code.has_text, lines: lines.collect() }
    }
}

impl From<workbench::Loss> for Loss {
    fn from(workbench::Loss { step, pass, is_uncertain, .. }: workbench::Loss) -> Loss {
        Loss { step, pass, uncertain: is_uncertain }
    }
}
