//! What the passes said, with the names by which users know their functions and files.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::{Result, Source, StepQuery, Workbench};
use crate::log::is_pass_called;
use crate::sorting::Order;
use crate::timeline::{Remark, RemarkSource, SourceFile, StrayRemark, Subject};

/// A remark, as a list shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RemarkRow<'w> {
    /// What was said.
    pub remark: Remark,
    /// Its function as the compiler names it, if that is known.
    pub function: Option<&'w str>,
    /// For a stray, the first and the last step that may have made it, from 0.
    pub candidates: Option<RangeInclusive<usize>>,
    title: Option<String>,
}

impl Workbench {
    /// What a step said about these subjects, or about a function that is not known.
    pub fn remark_rows(&self, step: usize, subjects: Option<&[Subject]>) -> Vec<RemarkRow<'_>> {
        let remarks = self.timeline().step_remarks(step).into_iter();
        let wanted = remarks.filter(|remark| may_concern(remark, subjects));
        wanted.map(|remark| self.remark_row(remark, None)).collect()
    }

    /// What some steps said about a subject, each with its step, and what they may have said. What was
    /// missed comes first.
    pub fn remarks_across(
        &self,
        subject: Subject,
        steps: Range<usize>,
    ) -> Vec<(Option<usize>, Remark)> {
        self.source.remarks_across(subject, steps)
    }

    /// The remarks whose step the log does not tell, and that may be of a query's function and pass.
    /// A search for text has none.
    pub fn stray_remarks(&self, query: &StepQuery) -> Result<Vec<RemarkRow<'_>>> {
        let subjects = query.function.as_deref().map(|name| self.find_all(name)).transpose()?;
        let may_be_of = |stray: &StrayRemark, wanted: &str| {
            let first = stray.steps.as_ref().map(|steps| self.timeline().step(*steps.start()).pass);
            let mut names = first.into_iter().chain(stray.remark.pass.as_deref());
            names.any(|name| is_pass_called(name, wanted))
        };
        let wanted = self.timeline().stray_remarks().into_iter().filter(|stray| {
            query.text.is_none()
                && may_concern(&stray.remark, subjects.as_deref())
                && query.pass.as_deref().is_none_or(|pass| may_be_of(stray, pass))
        });
        Ok(wanted.map(|stray| self.remark_row(stray.remark, stray.steps)).collect())
    }

    /// The recorded file that a remark or a line means by this name, unless several could be meant.
    pub fn source_file(&self, name: &str) -> Option<&SourceFile> {
        self.source.source_file(name)
    }

    fn remark_row(
        &self,
        remark: Remark,
        candidates: Option<RangeInclusive<usize>>,
    ) -> RemarkRow<'_> {
        let (catalog, subject) = (&self.source.catalog, remark.function.map(Subject::Function));
        let function = subject.map(|subject| catalog.symbol(subject));
        let title = subject.map(|subject| catalog.title(subject));
        RemarkRow { remark, function, candidates, title }
    }
}

impl Source {
    pub(super) fn remarks_across(
        &self,
        subject: Subject,
        steps: Range<usize>,
    ) -> Vec<(Option<usize>, Remark)> {
        let Subject::Function(function) = subject else { return Vec::new() };
        let mut found = Vec::new();
        for step in self.timeline.steps_of(subject).into_iter().filter(|it| steps.contains(it)) {
            found.extend(
                self.timeline.remarks(function, step).into_iter().map(|it| (Some(step), it)),
            );
        }
        let is_whole = steps == (0..self.timeline.step_count());
        for StrayRemark { remark, steps: candidates } in self.timeline.stray_remarks() {
            let overlaps =
                |it: RangeInclusive<usize>| *it.start() < steps.end && steps.start <= *it.end();
            if may_concern(&remark, Some(&[subject])) && candidates.map_or(is_whole, overlaps) {
                found.push((None, remark));
            }
        }
        found.order_by(|(_, remark)| usize::from(remark.kind != "missed"));
        found
    }

    pub(super) fn source_file(&self, name: &str) -> Option<&SourceFile> {
        let wanted = parts_from_the_end(name).take_while(|part| *part != "..");
        let fits = |file: &&SourceFile| {
            let mut parts = parts_from_the_end(&file.path);
            wanted.clone().all(|part| parts.next() == Some(part))
        };
        let sources = self.timeline.sources();
        let mut found = sources.iter().filter(fits);
        let only = found.next().filter(|_| found.next().is_none() && wanted.clone().count() > 0);
        sources.iter().find(|file| file.path == name).or(only)
    }
}

/// Whether two names of files can mean one: the shorter is the end of the longer.
pub(super) fn is_same_file(first: &str, second: &str) -> bool {
    parts_from_the_end(first)
        .zip(parts_from_the_end(second))
        .all(|(a, b)| a == b || a == ".." || b == "..")
}

fn parts_from_the_end(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// Without subjects, every remark counts.
pub(super) fn may_concern(remark: &Remark, subjects: Option<&[Subject]>) -> bool {
    match (remark.function, subjects) {
        (Some(function), Some(subjects)) => subjects.contains(&Subject::Function(function)),
        _ => true,
    }
}

/// "a.c:7:3: missed in @f: loop not vectorized", on one line.
impl fmt::Display for RemarkRow<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Remark { kind, message, source, .. } = &self.remark;
        if let Some(RemarkSource { file, line, column }) = source {
            write!(formatter, "{file}:{line}:{column}: ")?;
        }
        formatter.write_str(kind)?;
        if let Some(title) = &self.title {
            write!(formatter, " in @{title}")?;
        }
        write!(formatter, ": {}", message.replace('\n', "; "))?;
        match self.candidates.as_ref().map(|steps| [steps.start() + 1, steps.end() + 1]) {
            Some([first, last]) if first == last => write!(formatter, " (perhaps step {first})"),
            Some([first, last]) => write!(formatter, " (one of steps {first} to {last})"),
            None => Ok(()),
        }
    }
}
