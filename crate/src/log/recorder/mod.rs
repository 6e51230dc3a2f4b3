//! Turns dumps into steps, and lays each change at the step that made it.
//!
//! A log may leave work out: it prints only a loop, nothing for a deleted one, or only some passes.
//! The change then shows at a later step, and is marked as uncertain there.

mod dumps;
mod modules;
mod notes;
mod remarks;
mod scopes;
mod versions;

use std::rc::Rc;

use modules::Modules;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;
use smallvec::SmallVec;

use super::remarks::RemarkFile;
use super::{Log, LogError, LogStep};
use crate::language::Language;
use crate::language::log::{Banner, Dump, Lack, Moment, Splicer, Unit};
use crate::timeline::{ChangeKind, Document};

/// A log with fewer different passes may be that of `-print-after=NAME`.
const LEAST_PASSES_OF_A_PIPELINE: usize = 4;

#[derive(Default)]
pub(super) struct Recorder {
    log: Log,
    /// Whose banners the log has.
    owner: Option<&'static Language>,
    /// For each function of the log.
    states: Vec<State>,
    /// The functions of each name, in the order of their modules.
    namesakes: FxHashMap<String, SmallVec<[usize; 1]>>,
    modules: Modules,
    scopes: Scopes,
    passes: FxHashSet<Rc<str>>,
    /// The function that was last named or printed alone, which a loop of no named function is in.
    current: Option<usize>,
    /// The function that fragments are being spliced into.
    spliced: Option<(usize, Box<dyn Splicer>)>,
    /// The last module that was read as one document, with the function that each of its own is.
    document: Option<(Rc<dyn Document>, Vec<usize>)>,
    /// The digest of what stood outside the functions when that was last printed.
    printed_declarations: u64,
    /// What has come of the last step, if its result has not.
    open: Option<Moment>,
    /// The steps that were announced and got no dump.
    announced_only: Vec<usize>,
    last_number: Option<u64>,
    last_inlining: Option<usize>,
    evidence: Evidence,
    /// How many remarks were printed before the last banner.
    older_remarks: usize,
}

/// What the banners so far say about how the log was made.
#[derive(Default)]
struct Evidence {
    /// A pass that changed nothing has printed a dump.
    prints_unchanged: bool,
    /// A pass that is left out would have left a trace.
    shows_gaps: bool,
    /// Some dump is of a kind that passes which change things may go without.
    may_miss_changes: bool,
    has_filtered: bool,
    /// A banner is of a kind that comes only where every pass has one.
    names_every_pass: bool,
}

/// What is known of a function's latest state.
#[derive(Default)]
struct State {
    /// Of its last dump and of its last fragment, as they were printed.
    printed: [u64; 2],
    /// The last step that ran on it.
    last_step: Option<(usize, Shown)>,
    /// A step may have changed more than was printed since its last whole dump.
    is_uncertain: bool,
    /// A step was announced on it since then, and got no dump.
    was_passed_over: bool,
    /// A dump of its whole module has had it.
    is_placed: bool,
}

/// How much of a step's result was printed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Nothing,
    Fragment,
    All,
}

/// Where a dump stands in the log.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The step whose result it is, unless it shows the state before a step.
    after: Option<usize>,
    banner: &'a Banner,
    line: usize,
    language: &'static Language,
    is_last: bool,
}

/// What a dump turned out to hold.
#[derive(Default)]
struct Contents {
    functions: Vec<usize>,
    is_module: bool,
    is_fragment: bool,
    /// It is all there, and has no function.
    is_bodiless: bool,
}

impl Recorder {
    /// The banner is of the logs of `owner`.
    pub fn record(
        &mut self,
        owner: &'static Language,
        banner: &Banner,
        line: usize,
        text: &str,
        is_last: bool,
    ) {
        self.owner = Some(owner);
        self.weigh(banner);
        self.locate_remarks(Some(banner));
        let text = &*self.without_remarks(text);
        if banner.moment == Moment::Ignored {
            return;
        }
        let is_first = self.log.steps.is_empty() && self.states.is_empty();
        let (language, mut dump) = owner.split(text);
        let subject = self.name_pieces(&mut dump, text, banner, line);
        let resumed = subject.and_then(|subject| self.resumed_step(subject, banner));
        let continued = resumed.or_else(|| self.continued_step(banner));
        let is_result = banner.moment.is_result();
        let after =
            is_result.then(|| continued.unwrap_or_else(|| self.add_step(&banner.pass, line)));
        let has_start = matches!(dump, Dump::Patches(_)) || matches!(banner.unit, Unit::Within(_));
        let contents = self.take(dump, text, Place { after, banner, line, language, is_last });
        if is_first
            && banner.moment == Moment::After
            && !contents.functions.is_empty()
            && !has_start
        {
            self.note_lack(line, Lack::Start);
        }
        let unit = self.unit(&banner.unit, &contents);
        if let Some(&[only]) = unit.as_deref() {
            self.current = Some(only);
        }
        self.open =
            matches!(banner.moment, Moment::Announced | Moment::Before).then_some(banner.moment);
        let step = match (after.or(continued), self.open) {
            (Some(step), _) => step,
            (None, Some(_)) => self.add_step(&banner.pass, line),
            (None, None) => return,
        };
        if let (Some(subject), Moment::Before) = (subject, banner.moment) {
            self.scopes.running.insert(subject, step);
        }
        self.log.steps[step].language = Some(language);
        self.ran(step, unit, banner, &contents);
    }

    pub fn finish(mut self, remarks: Vec<RemarkFile>) -> Result<Log, LogError> {
        self.locate_remarks(None);
        if self.log.functions.is_empty() {
            let is_filtered = self.evidence.has_filtered;
            return Err(if is_filtered { LogError::AllFiltered } else { LogError::NoFunction });
        }
        let has_change = self.log.functions.iter().any(|track| !track.changes().is_empty());
        if self.evidence.has_filtered && !has_change {
            return Err(LogError::AllFiltered);
        }
        match (self.open, self.log.steps.len().checked_sub(1)) {
            (Some(Moment::Before), Some(last)) => {
                self.log.steps[last].is_unprinted = true;
                self.note_lack(self.log.steps[last].line, Lack::End);
            }
            (Some(_), Some(last)) => self.announced_only.push(last),
            _ => {}
        }
        for &step in &self.announced_only {
            self.log.steps[step].is_unprinted = self.evidence.may_miss_changes;
        }
        if !self.evidence.shows_gaps && self.passes.len() < LEAST_PASSES_OF_A_PIPELINE {
            self.mark_all_uncertain();
        }
        self.log.index_steps();
        let coverage = self.coverage();
        self.log.place_remarks(remarks, coverage);
        self.log.modules = self.modules.into_names();
        Ok(self.log)
    }

    /// Takes what a banner says about the log as a whole.
    fn weigh(&mut self, banner: &Banner) {
        let has_dump = matches!(banner.moment, Moment::Before | Moment::After);
        self.evidence.may_miss_changes |= has_dump && !banner.misses_no_change;
        self.evidence.has_filtered |= banner.moment == Moment::Filtered;
        self.evidence.names_every_pass |=
            matches!(banner.moment, Moment::Start | Moment::Unchanged | Moment::Announced);
        self.evidence.shows_gaps |= banner.number.is_some()
            || matches!(banner.moment, Moment::Start | Moment::End | Moment::Unchanged);
        if banner.moment == Moment::Start && !self.states.is_empty() {
            self.start_module();
        }
        if let Unit::Within(module) = &banner.unit {
            self.go_on_in(module);
        }
        let Some(number) = banner.number else { return };
        match self.last_number.replace(number) {
            Some(last) if number < last => self.start_module(),
            Some(last) if number - last > 1 => {
                self.states.iter_mut().for_each(|state| state.is_uncertain = true);
            }
            _ => {}
        }
    }

    /// The open step, if the banner is of the same one. Otherwise that step is closed.
    fn continued_step(&mut self, banner: &Banner) -> Option<usize> {
        let (open, last) = (self.open?, self.log.steps.len().checked_sub(1)?);
        let goes_on = match (open, banner.moment) {
            (_, Moment::Start | Moment::Announced | Moment::End)
            | (Moment::Before, Moment::Before) => false,
            _ => *self.log.steps[last].pass == banner.pass,
        };
        self.evidence.shows_gaps |= goes_on;
        if goes_on {
            return Some(last);
        }
        let is_announced = open == Moment::Announced;
        self.announced_only.extend(is_announced.then_some(last));
        for index in self.functions_of(last) {
            self.states[index].was_passed_over |= is_announced;
            // The next result is that of two passes.
            self.states[index].is_uncertain |= !is_announced && banner.moment == Moment::After;
        }
        None
    }

    /// The functions that a step ran on, or `None` for all.
    fn unit(&self, unit: &Unit, contents: &Contents) -> Option<Vec<usize>> {
        let is_printed = !contents.functions.is_empty() || contents.is_bodiless;
        match unit {
            Unit::Module => None,
            Unit::Unnamed if contents.is_module => None,
            Unit::Functions(names) if contents.is_module || !is_printed => {
                Some(names.iter().filter_map(|name| self.find(name)).collect())
            }
            Unit::Loop(name) => Some(self.owner(name.as_deref()).into_iter().collect()),
            Unit::Unnamed if !is_printed => Some(self.current.into_iter().collect()),
            Unit::Functions(_) | Unit::Unnamed | Unit::Within(_) => {
                Some(contents.functions.clone())
            }
        }
    }

    /// Notes that a step ran on a unit, and how much of its result is known.
    fn ran(&mut self, step: usize, unit: Option<Vec<usize>>, banner: &Banner, contents: &Contents) {
        let moment = banner.moment;
        let shown = match moment {
            Moment::After if contents.is_fragment => Shown::Fragment,
            Moment::After if !contents.functions.is_empty() || contents.is_bodiless => Shown::All,
            Moment::Unchanged => Shown::All,
            _ => Shown::Nothing,
        };
        let is_unprinted = match moment {
            Moment::Unprinted | Moment::Filtered => true,
            Moment::After if matches!(banner.unit, Unit::Within(_)) => false,
            // A module pass prints nothing if no function gets through the filter.
            Moment::After => shown == Shown::Nothing && unit.is_some(),
            _ => false,
        };
        let recorded = &mut self.log.steps[step];
        recorded.unit = unit.map(|unit| unit.into_iter().map(|index| index as u32).collect());
        (recorded.is_unprinted, recorded.module) = (is_unprinted, self.modules.current);
        recorded.is_unchanged = moment == Moment::Unchanged;
        for index in self.functions_of(step) {
            self.states[index].last_step = Some((step, shown));
            self.states[index].is_uncertain |= is_unprinted;
        }
        if moment != Moment::Announced {
            self.modules.is_fresh = contents.is_module;
        }
    }

    fn functions_of(&self, step: usize) -> Vec<usize> {
        match &self.log.steps[step].unit {
            Some(unit) => unit.iter().map(|index| *index as usize).collect(),
            None => self.members().collect(),
        }
    }

    fn mark_all_uncertain(&mut self) {
        let mut first_step = None;
        for track in self.log.functions.iter_mut().chain([&mut self.log.declarations]) {
            let changed = track.versions.iter_mut().filter(|version| version.position > 0);
            for version in changed.filter(|version| version.change == Some(ChangeKind::Body)) {
                version.is_uncertain = true;
                first_step = Some(first_step.unwrap_or(usize::MAX).min(version.position - 1));
            }
        }
        if let Some(step) = first_step {
            self.note_lack(self.log.steps[step].line, Lack::Passes);
        }
    }

    fn add_step(&mut self, pass: &str, line: usize) -> usize {
        let pass = self.passes.get(pass).cloned().unwrap_or_else(|| pass.into());
        self.passes.insert(pass.clone());
        self.log.steps.push(LogStep {
            pass,
            line,
            language: None,
            is_unprinted: false,
            is_unchanged: false,
            unit: Some(SmallVec::new()),
            module: self.modules.current,
        });
        self.log.steps.len() - 1
    }
}
