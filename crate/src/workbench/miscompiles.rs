//! A verdict for each step of a timeline, and the first step that miscompiles.

use std::fmt;

use super::{Result, StepRow, Workbench};
use crate::timeline::{ChangeKind, Subject};
use crate::verdict::Verdict;

/// On what one step did to one function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepVerdict<'w> {
    /// Among all steps, from 0.
    pub step: usize,
    /// As its compiler names it.
    pub pass: &'w str,
    /// The function, as its compiler names it.
    pub name: &'w str,
    /// The same, as people read it.
    pub title: String,
    /// The change may be the work of an earlier step, which the log does not print.
    pub is_uncertain: bool,
    /// Final.
    pub verdict: Verdict,
}

/// In the order of their steps.
#[derive(Clone, Debug, Default)]
pub struct StepVerdicts<'w>(Vec<StepVerdict<'w>>);

impl Workbench {
    /// Checks each change that these steps made to a function.
    pub fn check_steps<'w>(&self, rows: &[StepRow<'w>]) -> Result<StepVerdicts<'w>> {
        let mut verdicts = Vec::new();
        for row in rows {
            for changed in row.changes.iter().filter(|it| is_rewrite(it.subject, it.change.kind)) {
                let Some(verdict) = self.check(changed.subject, row.index..row.index + 1)? else {
                    continue;
                };
                verdicts.push(StepVerdict {
                    step: row.index,
                    pass: row.step.pass,
                    name: changed.name,
                    title: self.title(changed.subject),
                    is_uncertain: changed.change.is_uncertain,
                    verdict,
                });
            }
        }
        Ok(StepVerdicts(verdicts))
    }

    /// Each step with each function whose change in it gets a verdict, in the order of the steps.
    pub fn rewrites(&self) -> Result<Vec<(usize, Subject)>> {
        let changes = self.rows(None)?.into_iter().flat_map(|row| row.changes);
        let rewrites = changes.filter(|it| is_rewrite(it.subject, it.change.kind));
        Ok(rewrites.map(|it| (it.change.step, it.subject)).collect())
    }
}

impl<'w> StepVerdicts<'w> {
    /// Those of one step.
    pub fn of_step(&self, step: usize) -> &[StepVerdict<'w>] {
        let [start, end] = [step, step + 1].map(|at| self.0.partition_point(|it| it.step < at));
        &self.0[start..end]
    }

    /// The first that is "differs".
    pub fn first_miscompile(&self) -> Option<&StepVerdict<'w>> {
        self.0.iter().find(|it| matches!(it.verdict, Verdict::Differs(_)))
    }
}

/// How many there are of each kind, and the first step that miscompiles, on a line each.
impl fmt::Display for StepVerdicts<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let count = |word| self.0.iter().filter(|it| it.verdict.word() == word).count();
        let [proved, agrees, differs, unchecked] =
            ["proved", "agrees", "differs", "not checked"].map(count);
        writeln!(
            formatter,
            "Verdicts: {proved} proved, {agrees} agrees, {differs} differs, {unchecked} not checked."
        )?;
        let Some(StepVerdict { step, pass, title, is_uncertain, .. }) = self.first_miscompile()
        else {
            return match proved + agrees == 0 && unchecked > 0 {
                true => writeln!(formatter, "No step could be checked."),
                false => writeln!(formatter, "No step was found to miscompile."),
            };
        };
        let doubt = if *is_uncertain { ", or an earlier one that is not printed" } else { "" };
        let number = step + 1;
        writeln!(
            formatter,
            "The first step that miscompiles is {number}, {pass} on @{title}{doubt}."
        )
    }
}

fn is_rewrite(subject: Subject, kind: ChangeKind) -> bool {
    matches!(subject, Subject::Function(_))
        && matches!(kind, ChangeKind::Body | ChangeKind::Signature)
}
