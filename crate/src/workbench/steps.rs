//! The steps of a timeline as a list, with what each changed.

use std::fmt;
use std::ops::Range;

use super::remarks::may_concern;
use super::{Error, Result, Sighting, Workbench};
use crate::diff::Status;
use crate::language::Language;
use crate::timeline::{Change, ChangeKind, Step, Subject};

/// One step, as it concerns the subjects that were asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepRow<'w> {
    /// Among all steps, from 0.
    pub index: usize,
    /// What is known of it.
    pub step: Step<'w>,
    /// Whether it ran on one of those subjects.
    pub ran: bool,
    /// Empty if it changed none of them, or did not print what it did.
    pub changes: Vec<StepChange<'w>>,
    /// How many remarks it made about them.
    pub remark_count: usize,
    /// What [`Workbench::select`] found of a text.
    pub sightings: Vec<Sighting<'w>>,
}

/// What a step did to one subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepChange<'w> {
    /// A function, or what stands outside them.
    pub subject: Subject,
    /// As its compiler names it.
    pub name: &'w str,
    /// How much, and how surely.
    pub change: Change,
    title: String,
    /// The language that a back end left it in.
    back_end: Option<&'static str>,
}

impl Workbench {
    /// Every step, with its changes to what is so called or, without a name, to anything.
    pub fn rows(&self, name: Option<&str>) -> Result<Vec<StepRow<'_>>> {
        Ok(self.rows_of(&self.subjects(name)?, name.is_none()))
    }

    /// The steps that ran on one subject, or changed it.
    pub fn rows_on(&self, subject: Subject) -> Vec<StepRow<'_>> {
        self.rows_of(&[subject], false).into_iter().filter(|row| row.ran).collect()
    }

    /// The range of the one step that has this number. Users count from 1.
    pub fn numbered_step(&self, step: usize) -> Result<Range<usize>> {
        let count = self.timeline().step_count();
        (1..=count).contains(&step).then(|| step - 1..step).ok_or(Error::NoSuchStep { step, count })
    }

    /// The range from one numbered step to another, with both.
    pub fn numbered_steps(&self, first: usize, last: usize) -> Result<Range<usize>> {
        Ok(self.numbered_step(first)?.start..self.numbered_step(last)?.end)
    }

    /// Without the changes that are only in what the options leave out.
    pub(super) fn changes(&self, subject: Subject) -> Vec<Change> {
        let mut changes = self.timeline().changes(subject);
        if !self.source.options.get().ignored.is_empty() {
            changes.retain(|it| {
                self.source.status(subject, it.step..it.step + 1) != Some(Status::Same)
            });
        }
        changes
    }

    /// How many lines a function's text has at each position where that may be new.
    pub fn sizes(&self, subject: Subject) -> Vec<(usize, usize)> {
        let mut sizes = Vec::new();
        if let Subject::Function(function) = subject {
            self.timeline().visit_texts(function, &|_| true, &mut |position, text| {
                let code = Language::of_text(text).code;
                let is_code = |line: &&str| !code(line).trim().is_empty();
                sizes.push((position, text.lines().filter(is_code).count()));
            });
        }
        sizes
    }

    fn rows_of(&self, subjects: &[Subject], is_all: bool) -> Vec<StepRow<'_>> {
        let (timeline, catalog) = (self.timeline(), &self.source.catalog);
        let row = |index| {
            let (step, changes) = (timeline.step(index), Vec::new());
            StepRow { index, step, ran: is_all, changes, remark_count: 0, sightings: Vec::new() }
        };
        let mut rows: Vec<StepRow> = self.all_steps().map(row).collect();
        for &subject in subjects {
            for step in if is_all { Vec::new() } else { timeline.steps_of(subject) } {
                rows[step].ran = true;
            }
            for change in self.changes(subject) {
                let (row, name) = (&mut rows[change.step], catalog.symbol(subject));
                let title = catalog.title(subject);
                let back_end = row.step.only_drawn.filter(|_| row.step.is_machine);
                row.changes.push(StepChange { subject, name, change, title, back_end });
            }
        }
        for row in rows.iter_mut().filter(|row| row.ran) {
            let (remarks, wanted) =
                (timeline.step_remarks(row.index), (!is_all).then_some(subjects));
            row.remark_count = remarks.iter().filter(|remark| may_concern(remark, wanted)).count();
        }
        rows
    }
}

impl<'w> StepRow<'w> {
    /// Whether it changed nothing and said nothing.
    pub fn is_quiet(&self) -> bool {
        self.changes.is_empty() && self.remark_count == 0
    }

    /// Splits a list for folding: quiet steps together, unless only some were printed, and each other
    /// alone. It also says of each group whether to fold it.
    pub fn groups(rows: &[Self]) -> impl Iterator<Item = (&[Self], bool)> {
        let is_alike = |a: &Self, b: &Self| {
            a.is_quiet() && b.is_quiet() && a.step.is_unprinted == b.step.is_unprinted
        };
        // One step that hides its result may be the one that is looked for.
        let folds =
            |group: &[Self]| group.len() > 1 || group[0].is_quiet() && !group[0].step.is_unprinted;
        rows.chunk_by(is_alike).map(move |group| (group, folds(group)))
    }

    /// The names of the functions that it changed in this way.
    pub fn functions(&self, kind: ChangeKind) -> Vec<&'w str> {
        self.functions_where(|change| change.kind == kind)
    }

    /// Those whose body may have been changed by an earlier step instead.
    pub fn uncertain_functions(&self) -> Vec<&'w str> {
        self.functions_where(|change| change.is_uncertain && change.kind == ChangeKind::Body)
    }

    /// Those of which it printed only a part.
    pub fn partial_functions(&self) -> Vec<&'w str> {
        self.functions_where(|change| change.is_partial)
    }

    /// Whether it changed what stands outside the functions.
    pub fn changes_module(&self) -> bool {
        self.changes.iter().any(|change| change.subject == Subject::Module)
    }

    fn functions_where(&self, test: impl Fn(Change) -> bool) -> Vec<&'w str> {
        let functions = self.changes.iter().filter(|change| change.subject != Subject::Module);
        functions.filter(|change| test(change.change)).map(|change| change.name).collect()
    }

    /// What it changed, or else "no change" or "not printed".
    pub fn outcome(&self) -> String {
        match &self.changes[..] {
            [] if self.step.is_unprinted => "not printed".into(),
            [] => "no change".into(),
            changes => changes.iter().map(StepChange::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}

/// "@f (partial, maybe earlier)"
impl fmt::Display for StepChange<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.change.kind {
            ChangeKind::Added => Some("added"),
            ChangeKind::Removed => Some("removed"),
            ChangeKind::Signature => Some("signature"),
            ChangeKind::Body if self.back_end.is_some() => self.back_end,
            ChangeKind::Body => self.change.is_partial.then_some("partial"),
        };
        match self.subject {
            Subject::Function(_) => write!(formatter, "@{}", self.title)?,
            Subject::Module | Subject::CallGraph => write!(formatter, "outside functions")?,
        }
        let uncertainty = self.change.is_uncertain.then_some("maybe earlier");
        match kind.into_iter().chain(uncertainty).collect::<Vec<_>>() {
            remarks if remarks.is_empty() => Ok(()),
            remarks => write!(formatter, " ({})", remarks.join(", ")),
        }
    }
}
