//! Two versions of a function from a timeline that has no modules, made fit to run.

/// Each version with what it names, as far as that is known.
#[derive(Clone, Debug, Default)]
pub struct Standalone {
    /// Before and after. Each can be read alone.
    pub texts: [String; 2],
    /// The index of the function among those with a body in either text.
    pub functions: [usize; 2],
    /// What the texts lack.
    pub gaps: Vec<Gap>,
}

/// Something that a log does not tell, by what that does to a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// Nothing can be checked, for this reason.
    Obstacle(String),
    /// Neither a proof nor a difference counts, for this reason.
    Doubt(String),
    /// A difference may be no fault of these steps, for this reason.
    Excuse(String),
    /// A sentence on what a proof rests on.
    Premise(String),
}

impl Standalone {
    /// Of a function that cannot be put together.
    pub fn hindered(reason: impl Into<String>) -> Standalone {
        Standalone { gaps: vec![Gap::Obstacle(reason.into())], ..Standalone::default() }
    }
}
