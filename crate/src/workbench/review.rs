//! Several reports as one document: of the files of a folder, the steps of a log, or two runs.

use std::ops::Range;
use std::rc::Rc;

use super::{Obligation, Origin, Parting, Prover, Query, Report, Result, StepQuery, Workbench};
use crate::diff::{DiffOptions, GraphDiff, Status};
use crate::render::{self, Figure, Picture, Section, Theme, View};
use crate::timeline::Subject;
use crate::verdict::Proof;

/// One part of a review.
#[derive(Debug, Default)]
pub struct Chapter {
    /// It may be empty where there is only one.
    pub heading: String,
    /// What stands above the diffs, such as remarks.
    pub notes: Vec<String>,
    /// The diffs.
    pub report: Report,
}

/// How the pictures of a review are drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Which versions they show.
    pub view: View,
    /// Their colours.
    pub theme: Theme,
    /// Folds what did not change in every function, and not only in the large ones.
    pub fold: bool,
}

/// One self-contained page. A function that is past the limits for a picture is there as text.
pub fn review_html(title: &str, chapters: &[Chapter], look: Look) -> String {
    let figure = |title, diff| Figure {
        title,
        verdict: None,
        notes: Vec::new(),
        diff: Rc::as_ref(diff),
        picture: picture(diff, look),
    };
    let sections = chapters.iter().map(|Chapter { heading, notes, report }| {
        let module = report.module.iter().filter(|diff| diff.status != Status::Same);
        let module = module.map(|diff| figure("Outside functions", diff));
        let functions = report.functions.iter().map(|finding| {
            let notes = finding.observations().into_iter().chain(finding.replay_note()).collect();
            let verdict = finding.verdict.as_ref();
            Figure { verdict, notes, ..figure(&finding.diff.title, &finding.diff) }
        });
        Section { heading, notes, figures: module.chain(functions).collect() }
    });
    let mut sections: Vec<Section> = sections.collect();
    let nothing = ["No function changed.".to_owned()];
    if sections.iter().all(|section| section.notes.is_empty() && section.figures.is_empty()) {
        sections = vec![Section { heading: "", notes: &nothing, figures: Vec::new() }];
    }
    render::html(title, &sections, look.view, look.theme)
}

impl Chapter {
    /// Of two versions of a file.
    pub fn of(heading: &str, report: Report) -> Chapter {
        let notes = report.only_in_comments.then(|| Report::ONLY_IN_COMMENTS.into());
        Chapter { heading: heading.into(), notes: notes.into_iter().collect(), report }
    }
}

impl Workbench {
    /// The review of some steps: of a log step by step, for one subject, and of anything else as a whole.
    pub fn chapters(&self, subject: Subject, steps: Range<usize>) -> Result<Vec<Chapter>> {
        let options = self.source.options.get();
        if matches!(self.source.origin, Origin::Other) && self.timeline().step_count() > 1 {
            let (function, steps) = (Some(self.name(subject).into()), Some(steps));
            let query = StepQuery { function, steps, ..Default::default() };
            return self.step_chapters(&query, options, None);
        }
        let query = Query { steps, only_changes: true, options, ..Query::default() };
        Ok(vec![Chapter::of("", self.report_with(&query, &unasked)?)])
    }

    /// A chapter for each step of a query that changed something or made a remark. With a prover,
    /// each change has its verdict.
    pub fn step_chapters(
        &self,
        query: &StepQuery,
        options: DiffOptions,
        prover: Option<Prover>,
    ) -> Result<Vec<Chapter>> {
        let subjects = query.function.as_deref().map(|name| self.find_all(name)).transpose()?;
        let mut chapters = Vec::new();
        for row in self.select(query)? {
            if row.is_quiet() {
                continue;
            }
            let remarks = self.remark_rows(row.index, subjects.as_deref());
            let notes: Vec<String> = remarks.iter().map(ToString::to_string).collect();
            let mut report = Report::default();
            for change in &row.changes {
                if query.text.is_none()
                    || row.sightings.iter().any(|it| it.subject == change.subject)
                {
                    let steps = row.index..row.index + 1;
                    let compared = self.source.compare(change.subject, steps.clone(), options)?;
                    let verdict = match prover {
                        Some(prover) => self.check_with(change.subject, steps, prover)?,
                        None => None,
                    };
                    self.add_to(&mut report, compared, verdict, Vec::new());
                }
            }
            let heading = format!("Step {}, {}", row.index + 1, row.step.pass);
            chapters.push(Chapter { heading, notes, report });
        }
        let notes: Vec<String> =
            self.stray_remarks(query)?.iter().map(ToString::to_string).collect();
        if !notes.is_empty() {
            let heading = "Remarks whose step the log does not tell".into();
            chapters.push(Chapter { heading, notes, ..Chapter::default() });
        }
        Ok(chapters)
    }
}

impl Parting {
    /// What is known of it, with the diff of its two versions where they part.
    pub fn chapter(&self, runs: [&Workbench; 2], options: DiffOptions) -> Result<Chapter> {
        let query = Query { steps: 0..1, only_changes: true, options, ..Query::default() };
        let mut report = match self.workbench(runs) {
            Some(between) => between.report_with(&query, &unasked)?,
            None => Report::default(),
        };
        report.module.take_if(|_| self.is_function());
        Ok(Chapter { heading: self.title.clone(), notes: vec![self.to_string()], report })
    }
}

/// The prover of a query that asks for no verdict.
fn unasked(_: &Obligation) -> Proof {
    Proof::Abandoned("no proof was asked for".into())
}

fn picture(diff: &Rc<GraphDiff>, look: Look) -> Option<Picture> {
    let is_folded = look.fold || diff.is_large();
    Picture::within_limits(if is_folded { Rc::new(diff.folded(&[]).diff) } else { diff.clone() })
        .ok()
}
