//! The part of a log that concerns one function, as a log of its own.

use std::ops::Range;

use super::LogReader;
use crate::timeline::{Subject, Timeline};

/// A short log that shows what some steps of a long one did to one function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// It is in LLVM's format.
    pub text: String,
    /// For each of its steps, the index of that step in the long log.
    pub steps: Vec<usize>,
}

impl Excerpt {
    /// `None` if the steps did not change the function, or if LLVM's format cannot hold its language.
    pub fn new(log: &dyn Timeline, subject: Subject, steps: Range<usize>) -> Option<Excerpt> {
        let mut excerpt = Excerpt { text: String::new(), steps: Vec::new() };
        for change in log.changes(subject).iter().filter(|change| steps.contains(&change.step)) {
            let Some(after) = log.text(subject, change.step + 1) else { continue };
            // The banners that a reader knows cannot say these, so the name of the pass does.
            let partial = if change.is_partial { " (partial)" } else { "" };
            let earlier = if change.is_uncertain { " (maybe earlier)" } else { "" };
            let pass = [log.step(change.step).pass, partial, earlier].concat();
            if excerpt.steps.is_empty()
                && let Some(before) = log.text(subject, change.step)
            {
                excerpt.text += &format!("; *** IR Dump Before {pass} ***\n{before}\n");
            }
            excerpt.text += &format!("; *** IR Dump After {pass} ***\n{after}\n");
            excerpt.steps.push(change.step);
        }
        let mut reader = LogReader::default();
        reader.push(&excerpt.text).ok()?;
        let read = reader.finish().ok()?;
        (read.step_count() == excerpt.steps.len() && read.functions().len() == 1).then_some(excerpt)
    }
}
