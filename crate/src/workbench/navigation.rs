//! Where to go in a timeline, and what to know about the place.

use std::ops::Range;

use super::{Origin, Report, Result, Workbench};
use crate::diff::Status;
use crate::timeline::{Change, Subject};

impl Workbench {
    /// What is so called or, without a name, the default subject.
    pub fn choose(&self, name: Option<&str>, steps: Range<usize>) -> Result<Subject> {
        name.map_or_else(|| self.first_to_show(steps), |name| self.find(name))
    }

    /// The steps to show of `next` for a user who has chosen `steps` of `last`. `None` means all.
    ///
    /// Most steps of a log run on one function. Unless the chosen ones changed the next function too,
    /// this is the closest run of the same pass that did.
    pub fn steps_for(
        &self,
        [last, next]: [Subject; 2],
        steps: Range<usize>,
    ) -> Option<Range<usize>> {
        let timeline = self.timeline();
        if !matches!(self.source.origin, Origin::Other) {
            return self.status(next, steps.clone()).is_ok().then_some(steps);
        }
        let changes: Vec<usize> = timeline.changes(next).iter().map(|change| change.step).collect();
        if changes.iter().any(|step| steps.contains(step)) {
            return Some(steps);
        }
        let chosen: Vec<usize> =
            timeline.steps_of(last).into_iter().filter(|step| steps.contains(step)).collect();
        let [chosen] = chosen[..] else { return None };
        let runs = |subject| {
            let is_same =
                move |step: &usize| timeline.step(*step).pass == timeline.step(chosen).pass;
            timeline.steps_of(subject).into_iter().filter(is_same)
        };
        let place = runs(last).position(|step| step == chosen)?;
        let changing =
            runs(next).enumerate().filter(|(_, step)| changes.binary_search(step).is_ok());
        let (_, step) = changing.min_by_key(|(index, _)| index.abs_diff(place))?;
        Some(step..step + 1)
    }

    /// What the diff of some steps leaves out, and what a log leaves open about them, in sentences.
    pub fn caveats(&self, subject: Subject, steps: Range<usize>) -> Vec<String> {
        let mut caveats: Vec<String> =
            self.gaps(subject, steps.clone()).into_iter().map(Into::into).collect();
        if self.only_in_comments.get() && self.status(subject, steps) == Ok(Status::Same) {
            caveats.push(Report::ONLY_IN_COMMENTS.into());
        }
        let ignored = self.source.options.get().ignored;
        let kinds: Vec<String> =
            ignored.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        if !kinds.is_empty() {
            caveats.push(format!("Left out of the comparison: {}.", kinds.join(", ")));
        }
        caveats
    }

    pub(super) fn gaps(&self, subject: Subject, steps: Range<usize>) -> Vec<&'static str> {
        let timeline = self.timeline();
        if !matches!(self.source.origin, Origin::Other) || steps == self.all_steps() {
            return Vec::new();
        }
        let changes: Vec<Change> =
            timeline.changes(subject).into_iter().filter(|one| steps.contains(&one.step)).collect();
        let is_unprinted = |step: usize| steps.contains(&step) && timeline.step(step).is_unprinted;
        let mut caveats = Vec::new();
        if changes.is_empty() && timeline.steps_of(subject).into_iter().any(is_unprinted) {
            caveats
                .push("The log does not say what this pass did. Any change shows at a later step.");
        }
        if changes.last().is_some_and(|change| change.is_partial) {
            caveats.push(
                "This pass printed only its loop. The rest of the function is as it was last seen.",
            );
        }
        if changes.first().is_some_and(|change| change.is_uncertain) {
            caveats.push(
                "Some of this change may be the work of an earlier pass that printed only a loop, \
                 or nothing.",
            );
        }
        caveats
    }
}
