//! What is known of whether one version of a function refines another.

use crate::wording::plural;

/// The result of comparing two versions of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The new version refines the old one on every input. The text says what that rests on, if on
    /// more than the two bodies.
    Proved(Option<String>),
    /// A test found no difference. It is no proof.
    Agrees(Agreement),
    /// The new version does something that the old one does not allow.
    Differs(Counterexample),
    /// Nothing is known, for this reason.
    NotChecked(String),
}

/// How far two versions were seen to agree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreement {
    /// The different inputs that both versions ran on.
    pub inputs: usize,
    /// It is proved for the runs that take no loop more often than this.
    pub bound: Option<u32>,
    /// What ended the proof, if one was tried.
    pub unproved: Option<String>,
}

/// An input on which the interpreter saw the two versions differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The function that was checked, or a caller of it.
    pub function: String,
    /// What to run both versions on, with stubbed calls, to see it again.
    pub input: TestInput,
    /// The first difference, in sentences.
    pub difference: String,
}

/// All that decides a run of a function. docs/interpreter.md gives the syntax of its texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestInput {
    /// A literal for each parameter.
    pub arguments: Vec<String>,
    /// Facts about the world, such as `@g = [i32 7]` or `@next returns 1, 0`.
    pub givens: Vec<String>,
    /// Decides the rest of memory, and of what unknown functions do.
    pub seed: u64,
}

/// What the prover found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Refinement holds on every input. The text says what that rests on.
    Complete(Option<String>),
    /// It holds on the runs that take no loop more often than this.
    Bounded(u32),
    /// It may fail on one of these inputs. Only the interpreter can say that it does.
    Suspect(Vec<TestInput>),
    /// What ended the proof.
    Abandoned(String),
}

impl TestInput {
    /// The flags with which `passlens diff` runs both versions on it, quoted for a POSIX shell.
    pub fn replay_flags(&self, function: &str) -> String {
        let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
        let mut flags = format!("--function {}", quoted(function));
        for (flag, texts) in [("arg", &self.arguments), ("given", &self.givens)] {
            flags.extend(texts.iter().map(|text| format!(" --{flag} {}", quoted(text))));
        }
        format!("{flags} --seed {}", self.seed)
    }
}

impl Verdict {
    /// "proved", "agrees", "differs" or "not checked".
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Proved(_) => "proved",
            Verdict::Agrees(_) => "agrees",
            Verdict::Differs(_) => "differs",
            Verdict::NotChecked(_) => "not checked",
        }
    }

    /// A sign for plain text, which tells the four apart at a glance.
    pub fn sign(&self) -> char {
        match self {
            Verdict::Proved(_) => '✓',
            Verdict::Agrees(_) => '≈',
            Verdict::Differs(_) => '✗',
            Verdict::NotChecked(_) => '?',
        }
    }

    /// "proved for every input", "agrees on 64 inputs", "differs on @f(3)" or "not checked".
    pub fn summary(&self) -> String {
        match self {
            Verdict::Agrees(Agreement { bound: Some(bound), .. }) => {
                format!("agrees up to {}", plural(*bound as usize, "iteration"))
            }
            Verdict::Agrees(agreement) => {
                format!("agrees on {}", plural(agreement.inputs, "input"))
            }
            Verdict::Differs(found) => {
                format!("differs on @{}({})", found.function, found.input.arguments.join(", "))
            }
            Verdict::Proved(_) => "proved for every input".into(),
            Verdict::NotChecked(_) => self.word().into(),
        }
    }

    /// In sentences: what a proof rests on, why there is none, or the first difference.
    pub fn detail(&self) -> Option<String> {
        match self {
            Verdict::Proved(premise) => premise.clone(),
            Verdict::Agrees(Agreement { bound: Some(bound), inputs, .. }) => Some(format!(
                "This is a test, not a proof: it is proved only where no loop goes round more than \
                 {}, and tested on {}.",
                plural(*bound as usize, "time"),
                plural(*inputs, "input")
            )),
            Verdict::Agrees(agreement) => agreement
                .unproved
                .as_ref()
                .map(|reason| format!("This is a test, not a proof: {reason}.")),
            Verdict::Differs(found) if found.input.givens.is_empty() => {
                Some(found.difference.clone())
            }
            Verdict::Differs(found) => {
                Some(format!("Given: {}. {}", found.input.givens.join("; "), found.difference))
            }
            Verdict::NotChecked(reason) => Some(reason.clone()),
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let separator = if matches!(self, Verdict::NotChecked(_)) { ":" } else { "." };
        match self.detail() {
            Some(detail) => write!(formatter, "{}{separator} {detail}", self.summary()),
            None => formatter.write_str(&self.summary()),
        }
    }
}
