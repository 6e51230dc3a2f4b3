//! What some steps did to a whole program, for a command or a script to print.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Call, Compared, Error, Obligation, Origin, Outcome, Prover, Result, Workbench};
use crate::diagnostic::Diagnostic;
use crate::diff::{DiffOptions, GraphDiff, LineStatus, Status};
use crate::listing::{Part, Side};
use crate::render;
use crate::timeline::Subject;
use crate::verdict::Verdict;

/// What a report is to hold.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// The steps to compare across.
    pub steps: Range<usize>,
    /// Leaves out all but what is so called.
    pub function: Option<String>,
    /// Leaves out the functions that did not change, unless one is named or gets a verdict.
    pub only_changes: bool,
    /// Asks for verdicts.
    pub check: bool,
    /// Has the verdict be of this input alone, and says how either version ran on it.
    pub call: Option<Call>,
    /// Asks for the call graph in place of the functions.
    pub call_graph: bool,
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
    /// It is of two texts that differ only in comments.
    pub only_in_comments: bool,
    is_checked: bool,
}

/// What became of one function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finding {
    /// With nothing folded.
    pub diff: Rc<GraphDiff>,
    /// If one was asked for, and there is something to test.
    pub verdict: Option<Verdict>,
    /// Before and after, if the query has a call.
    pub outcomes: Vec<Outcome>,
    /// Those with which `passlens diff` runs both versions on the input on which they differ.
    pub replay_flags: Option<String>,
    /// What a log leaves open about the diff, in sentences.
    pub caveats: Vec<&'static str>,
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
        self.report_with(query, &Obligation::prove)
    }

    /// The same, for a face whose prover runs elsewhere.
    pub fn report_with(&self, query: &Query, prover: Prover) -> Result<Report> {
        let mut steps = self.source.comparison(query.steps.clone()).steps();
        let has_unprinted = steps.any(|step| self.timeline().step(step).is_unprinted);
        let is_checked = query.check || query.call.is_some();
        let mut report = Report { has_unprinted, is_checked, ..Report::default() };
        if query.call_graph {
            report.functions.push(Finding::of(self.featured(query)?));
            return Ok(report);
        }
        for subject in self.subjects(query.function.as_deref())? {
            let Some(status) = self.source.status(subject, query.steps.clone()) else { continue };
            let (verdict, outcomes) = self.verdict_for(subject, query, prover)?;
            // Debug information may differ where nothing else does.
            let may_differ = status != Status::Same || query.options.debug_info;
            let is_wanted = !query.only_changes || query.function.is_some() || verdict.is_some();
            if !is_wanted && !may_differ {
                continue;
            }
            let compared = self.source.compare(subject, query.steps.clone(), query.options)?;
            if is_wanted || compared.diff.status != Status::Same {
                self.add_to(&mut report, compared, verdict, outcomes);
            }
        }
        report.only_in_comments = self.only_in_comments.get() && !report.has_changes();
        Ok(report)
    }

    /// The diff for a picture of a query: of the function that it names, or else the first to show.
    pub fn featured(&self, query: &Query) -> Result<Rc<GraphDiff>> {
        let subject = match query.call_graph {
            true => Subject::CallGraph,
            false => self.choose(query.function.as_deref(), query.steps.clone())?,
        };
        Ok(self.source.compare(subject, query.steps.clone(), query.options)?.diff)
    }

    fn verdict_for(
        &self,
        subject: Subject,
        query: &Query,
        prover: Prover,
    ) -> Result<(Option<Verdict>, Vec<Outcome>)> {
        if let Some(call) = &query.call {
            let (trial, _) = self.source.trial(subject, query.steps.clone(), call.clone())?;
            return match trial.problem {
                Some(problem) => Err(Diagnostic::error(Default::default(), problem).into()),
                None => Ok((trial.verdict, trial.outcomes)),
            };
        }
        match query.check.then(|| self.check_with(subject, query.steps.clone(), prover)) {
            Some(Err(Error::NoModule)) | None => Ok((None, Vec::new())),
            Some(verdict) => Ok((verdict?, Vec::new())),
        }
    }

    pub(super) fn add_to(
        &self,
        report: &mut Report,
        compared: Compared,
        verdict: Option<Verdict>,
        outcomes: Vec<Outcome>,
    ) {
        if compared.subject == Subject::Module {
            report.declarations = declarations(&compared);
            report.module = Some(compared.diff);
        } else {
            let caveats = self.gaps(compared.subject, compared.steps);
            let replay_flags = verdict.as_ref().and_then(|verdict| self.replay_flags(verdict));
            report.functions.push(Finding {
                verdict,
                outcomes,
                replay_flags,
                caveats,
                ..Finding::of(compared.diff)
            });
        }
    }

    fn replay_flags(&self, verdict: &Verdict) -> Option<String> {
        let Verdict::Differs(found) = verdict else { return None };
        // `passlens diff` does not take a log.
        if matches!(self.source.origin, Origin::Other) {
            return None;
        }
        let names = self.source.catalog.both_names(self.find(&found.function).ok()?);
        Some(found.input.replay_flags(&names))
    }

    /// Those that are so called or, without a name, all functions and what stands outside them.
    pub(super) fn subjects(&self, name: Option<&str>) -> Result<Vec<Subject>> {
        match name {
            Some(name) => self.find_all(name),
            None => Ok(self.source.catalog.functions().chain([Subject::Module]).collect()),
        }
    }
}

impl Finding {
    fn of(diff: Rc<GraphDiff>) -> Finding {
        Finding {
            diff,
            verdict: None,
            outcomes: Vec::new(),
            replay_flags: None,
            caveats: Vec::new(),
        }
    }

    /// The lines that stand under its diff.
    pub fn notes(&self) -> Vec<String> {
        let verdict = self.verdict.iter().map(|it| format!("{} check: {it}", it.sign()));
        self.observations().into_iter().chain(verdict).chain(self.replay_note()).collect()
    }

    /// The lines before its verdict.
    pub(super) fn observations(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.caveats.iter().map(|it| format!("note: {it}")).collect();
        for (side, outcome) in ["before", "after"].into_iter().zip(&self.outcomes) {
            notes.push(format!("{side}: {}", outcome.ending));
            notes.extend(outcome.effects.lines().map(|line| format!("  {line}")));
        }
        notes
    }

    /// The line after its verdict.
    pub(super) fn replay_note(&self) -> Option<String> {
        let flags = self.replay_flags.as_ref().filter(|_| self.outcomes.is_empty())?;
        Some(format!("repeat it with: {flags}"))
    }
}

impl Report {
    pub(super) const ONLY_IN_COMMENTS: &str = "The two differ only in comments.";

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
        if self.is_checked { self.has_miscompile() } else { self.has_changes() }
    }

    /// Whether a verdict is "differs".
    pub fn has_miscompile(&self) -> bool {
        self.functions.iter().any(|finding| matches!(finding.verdict, Some(Verdict::Differs(_))))
    }

    /// Each diff as text, with its verdict.
    pub fn text(&self) -> String {
        let module = self.module.iter().map(|diff| render::text(diff));
        let functions = self.functions.iter().map(|finding| {
            let notes = finding.notes().into_iter().map(|note| note + "\n");
            render::text(&finding.diff) + &notes.collect::<String>()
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
