//! Two positions of a timeline.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{DiffOptions, GraphDiff, Noise, Pair, Status};
use crate::listing::Side;
use crate::timeline::{Change, ChangeKind, Function, FunctionId, Subject, Timeline};

/// What some steps of a timeline did.
pub struct Comparison<'t> {
    timeline: &'t dyn Timeline,
    steps: Range<usize>,
    /// What [`Comparison::status`] leaves out.
    ignored: Noise,
}

impl<'t> Comparison<'t> {
    /// Compares the state before `steps` with the state after them. Steps that the timeline does not
    /// have are left out.
    pub fn new(timeline: &'t dyn Timeline, steps: Range<usize>) -> Comparison<'t> {
        let end = steps.end.min(timeline.step_count());
        Comparison { timeline, steps: steps.start.min(end)..end, ignored: Noise::empty() }
    }

    /// A change in these alone is then no change.
    pub fn ignoring(self, ignored: Noise) -> Comparison<'t> {
        Comparison { ignored, ..self }
    }

    /// The steps that are compared.
    pub fn steps(&self) -> Range<usize> {
        self.steps.clone()
    }

    /// `None` if the function has a body on neither side.
    pub fn function(&self, id: impl Into<FunctionId>, options: DiffOptions) -> Option<GraphDiff> {
        let subject = Subject::Function(id.into());
        Some(self.diff(subject, &self.pair(subject, options)?))
    }

    /// `None` if neither side has the subject.
    pub fn pair(&self, subject: Subject, options: DiffOptions) -> Option<Pair> {
        let ends = self.timeline.ends(subject, self.steps());
        let ignored = self.ignored | options.ignored;
        let listings = ends.map(|position| {
            let listing = self.timeline.listing(subject, position, options)?;
            Some(if ignored.is_empty() { listing } else { Rc::new(listing.ignoring(ignored)) })
        });
        // Operations cannot be paired with basic blocks.
        if options.dataflow && listings.iter().flatten().any(|listing| !listing.offers_dataflow) {
            return self.pair(subject, DiffOptions { dataflow: false, ..options });
        }
        let steps = ends[Side::Before]..ends[Side::After];
        Pair::new(listings, |both| self.timeline.pairing(subject, steps, both))
    }

    /// The diff of a pair that [`Comparison::pair`] gave.
    pub fn diff(&self, subject: Subject, pair: &Pair) -> GraphDiff {
        let mut diff = pair.diff();
        if subject == Subject::CallGraph {
            self.mark_changed_functions(&mut diff);
        }
        diff
    }

    /// The one definition of "changed": the diff shows a change. A timeline may know the answer
    /// without one. `None` if neither side has the subject.
    pub fn status(&self, subject: Subject) -> Option<Status> {
        let ends = self.timeline.ends(subject, self.steps());
        let sides = ends.map(|position| self.timeline.has(subject, position));
        let is_same = || match self.timeline.differs(subject, ends) {
            Some(false) => true,
            Some(true) if self.ignored.is_empty() => false,
            _ => self
                .pair(subject, DiffOptions::default())
                .is_none_or(|pair| self.diff(subject, &pair).status == Status::Same),
        };
        sides.contains(&true).then(|| Status::of(sides, is_same))
    }

    /// A card says only how long its function is, and the function can change and keep its length.
    fn mark_changed_functions(&self, diff: &mut GraphDiff) {
        let is_changed = |function: &Function| {
            self.status(Subject::Function(function.id)) == Some(Status::Changed)
        };
        let changed = self.timeline.functions().into_iter().filter(is_changed);
        let changed: FxHashSet<String> = changed.map(|function| function.name).collect();
        for card in diff.blocks.iter_mut().filter(|card| card.status == Status::Same) {
            if card.after.as_ref().is_some_and(|name| changed.contains(name)) {
                (card.status, diff.status) = (Status::Changed, Status::Changed);
            }
        }
    }

    /// What one step did, found by diffing it.
    pub(crate) fn change(timeline: &dyn Timeline, subject: Subject, step: usize) -> Option<Change> {
        let comparison = Comparison::new(timeline, step..step + 1);
        if comparison.status(subject)? == Status::Same {
            return None;
        }
        let pair = comparison.pair(subject, DiffOptions::default())?;
        let kind = comparison.diff(subject, &pair).change_kind()?;
        Some(Change { step, kind, is_uncertain: false, is_partial: false })
    }
}

impl GraphDiff {
    /// `None` if nothing changed.
    pub(crate) fn change_kind(&self) -> Option<ChangeKind> {
        match self.status {
            Status::Same => None,
            Status::Added => Some(ChangeKind::Added),
            Status::Removed => Some(ChangeKind::Removed),
            Status::Changed if self.has_changed_body() => Some(ChangeKind::Body),
            Status::Changed => Some(ChangeKind::Signature),
        }
    }
}
