//! What some steps did to a whole program, for a command or a script to print.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Compared, Error, Result, Workbench};
use crate::diff::{DiffOptions, GraphDiff, LineStatus, Status};
use crate::interpreter::Verdict;
use crate::listing::{Part, Side};
use crate::render;
use crate::timeline::Subject;

/// What a report is to hold.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// The steps to compare across.
    pub steps: Range<usize>,
    /// Leaves out all but what is so called.
    pub function: Option<String>,
    /// Leaves out the functions that did not change, unless one is named or gets a verdict.
    pub only_changes: bool,
    /// Asks the interpreter for verdicts.
    pub check: bool,
    /// What counts in the diffs.
    pub options: DiffOptions,
}

/// What the steps did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In text order.
    pub functions: Vec<Finding>,
    /// The diff of what stands outside them, if that is known and was asked for.
    pub module: Option<Rc<GraphDiff>>,
    /// Each line of that diff.
    pub declarations: Vec<Declaration>,
    /// A log does not say what one of the steps did, so it may have changed more.
    pub has_unprinted: bool,
    /// It is of two texts that [differ only in comments](super::differ_only_in_comments).
    pub only_in_comments: bool,
    is_checked: bool,
}

/// What became of one function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Its name as people read it.
    pub title: String,
    /// With nothing folded.
    pub diff: Rc<GraphDiff>,
    /// If one was asked for, and there is something to test.
    pub verdict: Option<Verdict>,
}

/// What became of one thing outside the functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// That of a global without its sigil, or words such as "target datalayout".
    pub name: String,
    /// A new name for a private global is no change.
    pub status: Status,
}

impl Workbench {
    /// The diffs of all functions, and of what stands outside them.
    pub fn report(&self, query: &Query) -> Result<Report> {
        let mut steps = self.source.comparison(query.steps.clone()).steps();
        let has_unprinted = steps.any(|step| self.timeline().step(step).is_unprinted);
        let mut report = Report { has_unprinted, is_checked: query.check, ..Report::default() };
        for subject in self.subjects(query.function.as_deref())? {
            let Some(status) = self.source.status(subject, query.steps.clone()) else { continue };
            let verdict = match query.check.then(|| self.check(subject, query.steps.clone())) {
                Some(Err(Error::NoModule)) | None => None,
                Some(verdict) => verdict?,
            };
            // Debug information may differ where nothing else does.
            let may_differ = status != Status::Same || query.options != DiffOptions::default();
            let is_wanted = !query.only_changes || query.function.is_some() || verdict.is_some();
            if !is_wanted && !may_differ {
                continue;
            }
            let compared = self.source.compare(subject, query.steps.clone(), query.options)?;
            if !is_wanted && compared.diff.status == Status::Same {
                continue;
            }
            self.add_to(&mut report, compared, verdict);
        }
        Ok(report)
    }

    /// The diff for a picture of a query: of the function that it names, or else the first to show.
    pub fn featured(&self, query: &Query) -> Result<Rc<GraphDiff>> {
        let subject = match &query.function {
            Some(name) => self.find(name)?,
            None => self.first_to_show(query.steps.clone())?,
        };
        Ok(self.source.compare(subject, query.steps.clone(), query.options)?.diff)
    }

    pub(super) fn add_to(&self, report: &mut Report, compared: Compared, verdict: Option<Verdict>) {
        if compared.subject == Subject::Module {
            report.declarations = declarations(&compared);
            report.module = Some(compared.diff);
        } else {
            let title = self.title(compared.subject);
            report.functions.push(Finding { title, diff: compared.diff, verdict });
        }
    }

    /// Those that are so called or, without a name, all functions and what stands outside them.
    pub(super) fn subjects(&self, name: Option<&str>) -> Result<Vec<Subject>> {
        match name {
            Some(name) => self.find_all(name),
            None => Ok(self.source.catalog.functions().chain([Subject::Module]).collect()),
        }
    }
}

impl Report {
    pub(super) const ONLY_IN_COMMENTS: &str = "The two differ only in comments.";

    /// Of a single diff, such as the call graph's.
    pub fn of(diff: Rc<GraphDiff>) -> Report {
        let finding = Finding { title: diff.name.clone(), diff, verdict: None };
        Report { functions: vec![finding], ..Report::default() }
    }

    /// Whether it has no diff at all.
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.module.is_none()
    }

    /// Whether one of its diffs shows a change.
    pub fn has_changes(&self) -> bool {
        let mut diffs = self.functions.iter().map(|finding| &finding.diff).chain(&self.module);
        diffs.any(|diff| diff.status != Status::Same)
    }

    /// What a script is to stop at: a verdict of "differs" if verdicts were asked for, or else any change.
    pub fn has_difference(&self) -> bool {
        let differs = |finding: &Finding| matches!(finding.verdict, Some(Verdict::Differs(_)));
        if self.is_checked { self.functions.iter().any(differs) } else { self.has_changes() }
    }

    /// Each diff as text, with its verdict.
    pub fn text(&self) -> String {
        let module = self.module.iter().map(|diff| render::text(diff));
        let functions = self.functions.iter().map(|Finding { diff, verdict, .. }| match verdict {
            Some(verdict) => format!("{}check: {verdict}\n", render::text(diff)),
            None => render::text(diff),
        });
        match module.chain(functions).collect::<Vec<_>>() {
            texts if texts.is_empty() && self.has_unprinted => {
                "The log does not print what this did.\n".into()
            }
            texts if texts.is_empty() && self.only_in_comments => {
                format!("{}\n", Report::ONLY_IN_COMMENTS)
            }
            texts if texts.is_empty() => "No function changed.\n".into(),
            texts => texts.join("\n"),
        }
    }
}

fn declarations(compared: &Compared) -> Vec<Declaration> {
    let mut names = FxHashMap::default();
    for side in Side::BOTH {
        let Some(listing) = compared.pair.listing(side) else { continue };
        for (index, line) in listing.lines.iter().enumerate() {
            let name = line.text.defined().next().map(|value| &listing.values[value].name);
            names.extend(name.map(|name| (compared.pair.anchor(side, Part::Line(index)), name)));
        }
    }
    let lines = compared.diff.blocks.iter().flat_map(|block| &block.lines);
    let declarations = lines.filter_map(|line| {
        let sides = [line.before.is_some(), line.after.is_some()];
        let status = Status::of(sides, || line.status == LineStatus::Same);
        Some(Declaration { name: (*names.get(&line.anchor)?).clone(), status })
    });
    declarations.collect()
}
