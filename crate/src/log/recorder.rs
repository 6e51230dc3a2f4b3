//! Turns dumps into steps, and lays each change at the step that made it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{ChangeKind, LogFunction, Text, Version};
use super::{Log, LogNote, LogStep};
use crate::digest::{mix, of_text};
use crate::syntax::log::{Banner, Body, Dump, Moment, News, Printed, Unit, digests};

/// A spliced function is kept whole if it is this small, or after so many fragments in a row.
const SMALL_BYTES: usize = 4096;
const MOST_FRAGMENTS: usize = 16;

const INTERLEAVED: &str = "dumps are mixed up here, as when several threads print at once, so some \
    changes may be lost or misplaced; rustc prints in order with -C codegen-units=1";

#[derive(Default)]
pub(super) struct Recorder {
    log: Log,
    /// For each function of the log.
    traces: Vec<Trace>,
    indices: FxHashMap<String, usize>,
    passes: FxHashSet<Rc<str>>,
    /// The digest of the name of the module that was last printed whole, and of every such name.
    module: u64,
    modules: FxHashSet<u64>,
    /// The function that was last named or printed alone, which a loop of no named function is in.
    current: Option<usize>,
    /// The function that fragments are being spliced into.
    spliced: Option<(usize, Body)>,
    /// The last step, if only its "before" dump has come.
    is_open: bool,
    /// The last dump was of a whole module. Only such a dump shows that a function is gone.
    is_module_fresh: bool,
    last_inlining: Option<usize>,
    /// Whether a pass that changed nothing has printed a dump.
    prints_all: bool,
}

/// What is known of a function's latest state.
#[derive(Default)]
struct Trace {
    module: u64,
    /// Of its last dump and of its last fragment, as they were printed.
    printed: [u64; 2],
    /// Of its header and of its body.
    digests: [u64; 2],
    /// The last step that ran on it.
    last_step: Option<(usize, Shown)>,
    /// A step may have changed more than was printed since its last whole dump.
    is_doubtful: bool,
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
struct Place {
    /// The step whose result it is, unless it shows the state before a step.
    after: Option<usize>,
    line: usize,
}

impl Recorder {
    pub fn record(&mut self, banner: &Banner, line: usize, text: &str, is_last: bool) {
        if banner.moment == Moment::Ignored {
            return;
        }
        let dump = Dump::new(text);
        if dump.is_cut_off {
            self.note(
                line,
                if is_last {
                    "the log is cut off within this dump, whose last function is left out"
                } else {
                    INTERLEAVED
                },
            );
        }
        if self.log.steps.is_empty()
            && self.traces.is_empty()
            && banner.moment == Moment::After
            && !dump.functions.is_empty()
        {
            self.note(line, "the log starts after its first pass, so what that did is unknown; -print-changed has the start too");
        }
        let is_result = !matches!(banner.moment, Moment::Before | Moment::Between);
        let continues =
            self.is_open && self.log.steps.last().is_some_and(|step| *step.pass == banner.pass);
        let after = is_result.then(|| {
            if continues { self.log.steps.len() - 1 } else { self.add_step(&banner.pass, line) }
        });
        let printed = self.take(&dump, text, &banner.unit, Place { after, line });
        let is_printed = !printed.is_empty();
        let unit: Option<Vec<usize>> = match &banner.unit {
            Unit::Module => None,
            Unit::Unnamed if dump.module.is_some() => None,
            Unit::Functions(names) if dump.module.is_some() || !is_printed => {
                Some(names.iter().filter_map(|name| self.indices.get(name).copied()).collect())
            }
            Unit::Loop(name) => Some(self.owner(name.as_deref()).into_iter().collect()),
            Unit::Unnamed if !is_printed => Some(self.current.into_iter().collect()),
            _ => Some(printed),
        };
        if let Some(&[only]) = unit.as_deref() {
            self.current = Some(only);
        }
        self.is_open = banner.moment == Moment::Before;
        let Some(step) = after.or_else(|| self.is_open.then(|| self.add_step(&banner.pass, line)))
        else {
            return;
        };
        let shown = match banner.moment {
            Moment::After if dump.fragment.is_some() => Shown::Fragment,
            Moment::After if is_printed => Shown::All,
            Moment::Unchanged => Shown::All,
            _ => Shown::Nothing,
        };
        let is_hidden = is_result
            && shown == Shown::Nothing
            && (unit.is_some() || banner.moment == Moment::Silent);
        for index in unit.clone().unwrap_or_else(|| (0..self.traces.len()).collect()) {
            self.traces[index].last_step = Some((step, shown));
            self.traces[index].is_doubtful |= is_hidden;
        }
        self.is_module_fresh = dump.module.is_some();
        let step = &mut self.log.steps[step];
        step.is_machine = dump.machine.is_some();
        step.unit = unit.map(|unit| unit.into_iter().map(|index| index as u32).collect());
    }

    pub fn finish(mut self) -> Log {
        if let Some(line) = self.log.steps.last().filter(|_| self.is_open).map(|step| step.line) {
            self.note(line, "the log ends before its last pass, so what that did is unknown; -print-after-all has the end too");
        }
        self.log
    }

    /// Compares all that the dump shows with what is known. Gives the functions that it shows.
    fn take(&mut self, dump: &Dump, text: &str, unit: &Unit, place: Place) -> Vec<usize> {
        let module = dump.module.map(of_text);
        // A function that an earlier dump of its whole module lacked was made by a pass.
        let is_complete = module
            .map_or(self.modules.contains(&self.module), |module| !self.modules.insert(module));
        if !is_complete
            && self.modules.len() > 1
            && dump.module.is_some_and(|name| name.contains("cgu"))
        {
            self.note(place.line, "the log has several codegen units, whose dumps can be mixed up; rustc prints one with -C codegen-units=1");
        }
        self.module = module.unwrap_or(self.module);
        let (mut shown, mut whole) = (Vec::new(), None::<Rc<str>>);
        for (position, printed) in dump.functions.iter().enumerate() {
            let index = self.index(printed.name);
            shown.push(index);
            self.traces[index].module = self.module;
            let raw = mix(of_text(printed.text), of_text(printed.attributes));
            if std::mem::replace(&mut self.traces[index].printed, [raw, 0])[0] == raw {
                self.prints_all |= dump.functions.len() == 1 && dump.module.is_none();
            } else if dump.is_spirv {
                let text =
                    Text::InModule(whole.get_or_insert_with(|| Rc::from(text)).clone(), position);
                self.update(index, text, [0, raw], is_complete, place);
            } else {
                let text = printed.standalone();
                let digests = digests(&text);
                let is_bystander = match unit {
                    Unit::Functions(names) => {
                        dump.module.is_some() && names.iter().all(|name| name != printed.name)
                    }
                    Unit::Loop(name) => self.owner(name.as_deref()) != Some(index),
                    _ => false,
                };
                self.traces[index].is_doubtful |=
                    is_bystander && !self.is_module_fresh || self.has_lost_a_loop(index, &text);
                // The inliner empties a function that it has used up, and does not print it.
                let last = self.traces[index].last_step.map(|(step, _)| step);
                let inliner = self.last_inlining.filter(|step| {
                    is_bystander
                        && !self.is_module_fresh
                        && last < Some(*step)
                        && Body::is_emptied(&text)
                });
                let place = Place { after: inliner.or(place.after), ..place };
                self.update(index, Text::Whole(text.into()), digests, is_complete, place);
            }
            self.traces[index].is_doubtful = false;
            self.spliced.take_if(|(own, _)| *own == index);
        }
        if module.is_some() && !dump.is_cut_off {
            self.remove_all_but(&shown, place);
        }
        shown.extend(dump.machine.as_ref().map(|printed| self.take_machine(printed, place)));
        let name = if let Unit::Loop(name) = unit { name.as_deref() } else { None };
        shown.extend(dump.fragment.and_then(|fragment| self.take_fragment(fragment, name, place)));
        shown
    }

    /// Adds a version, if it differs from the last.
    fn update(
        &mut self,
        index: usize,
        text: Text,
        digests: [u64; 2],
        is_complete: bool,
        place: Place,
    ) -> Option<&mut Version> {
        let is_present = self.log.functions[index]
            .versions
            .last()
            .map(|last| !matches!(last.text, Text::Absent));
        let old = std::mem::replace(&mut self.traces[index].digests, digests);
        let kind = match (is_present, &text) {
            (Some(true), Text::Absent) => ChangeKind::Removed,
            (_, Text::Absent) => return None,
            (Some(true), _) if old[1] != digests[1] => ChangeKind::Body,
            (Some(true), _) if old[0] != digests[0] => ChangeKind::Signature,
            (Some(true), _) => return None,
            _ => ChangeKind::Added,
        };
        let position =
            if is_present.is_none() && !is_complete { 0 } else { self.blamed(index, place) + 1 };
        if kind == ChangeKind::Body
            && position > 0
            && self.log.steps[position - 1].pass.contains("Inlin")
        {
            self.last_inlining = Some(position - 1);
        }
        let is_uncertain = match kind {
            ChangeKind::Body => self.traces[index].is_doubtful,
            ChangeKind::Removed => !self.is_module_fresh,
            _ => false,
        };
        Some(push(
            &mut self.log.functions[index].versions,
            Version { position, text, kind, is_uncertain, is_partial: false },
        ))
    }

    /// The step that made a change which shows at this place.
    fn blamed(&mut self, index: usize, place: Place) -> usize {
        let partial = self.log.functions[index].versions.last().filter(|last| last.is_partial);
        match (place.after, self.traces[index].last_step) {
            // This is the rest of what a loop pass did.
            (None, Some((_, Shown::Fragment)))
                if let Some(last @ Version { position: 1.., .. }) = partial =>
            {
                last.position - 1
            }
            (Some(step), _) | (None, Some((step, Shown::Nothing | Shown::Fragment))) => step,
            (None, None) if self.is_open => self.log.steps.len() - 1,
            _ => {
                const UNPRINTED: &str = "(passes that the log leaves out)";
                let is_there = self.log.steps.last().is_some_and(|step| step.line == place.line);
                if is_there {
                    self.log.steps.len() - 1
                } else {
                    self.add_step(UNPRINTED, place.line)
                }
            }
        }
    }

    /// Where only changes are printed, a pass that deletes its loop prints nothing.
    fn has_lost_a_loop(&self, index: usize, text: &str) -> bool {
        let last = self.log.functions[index].versions.last().filter(|_| !self.prints_all);
        matches!(last, Some(Version { text: Text::Whole(old), .. }) if Body::new(old).loop_count() > Body::new(text).loop_count())
    }

    fn remove_all_but(&mut self, shown: &[usize], place: Place) {
        let shown: BTreeSet<usize> = shown.iter().copied().collect();
        for index in (0..self.traces.len()).filter(|index| !shown.contains(index)) {
            if self.traces[index].module == self.module
                && self.update(index, Text::Absent, [0; 2], true, place).is_some()
            {
                self.traces[index].printed = [0; 2];
            }
        }
    }

    fn take_machine(&mut self, printed: &Printed, place: Place) -> usize {
        let (index, text) = (self.index(printed.name), printed.machine_text());
        let last = self.log.functions[index].machine.last();
        if !matches!(last, Some(Version { text: Text::Whole(old), .. }) if **old == text) {
            let position = self.blamed(index, place) + 1;
            let version = Version {
                position,
                text: Text::Whole(text.into()),
                kind: ChangeKind::Machine,
                is_uncertain: false,
                is_partial: false,
            };
            push(&mut self.log.functions[index].machine, version);
        }
        index
    }

    fn take_fragment(&mut self, fragment: &str, name: Option<&str>, place: Place) -> Option<usize> {
        let index = match self.owner(name) {
            Some(index) => index,
            None => self.index(name.unwrap_or("unknown")),
        };
        let raw = of_text(fragment.trim_end());
        if std::mem::replace(&mut self.traces[index].printed[1], raw) == raw {
            self.prints_all = true;
            return Some(index);
        }
        let function = &self.log.functions[index];
        let mut body = self
            .spliced
            .take()
            .filter(|(own, _)| *own == index)
            .map(|(_, body)| body)
            .unwrap_or_else(|| {
                let last =
                    function.versions.len().checked_sub(1).and_then(|last| function.text(last));
                Body::new(
                    &last.unwrap_or_else(|| format!("define void @\"{}\"() {{", function.name)),
                )
            });
        if name.is_none() && !body.may_own(fragment) {
            self.note(place.line, "this loop is of a function that the log does not name, and is left out; -print-module-scope prints it all");
            return None;
        }
        let news = body.splice(fragment);
        if news != News::Nothing {
            let text = body.text();
            let (digests, recent) =
                (digests(&text), function.versions.iter().rev().take(MOST_FRAGMENTS));
            // A fragment needs a version before it that stays, and that it was spliced into.
            let is_light = text.len() > SMALL_BYTES
                && place.after.is_some()
                && digests != self.traces[index].digests
                && recent
                    .take_while(|own| !matches!(own.text, Text::Absent))
                    .any(|own| matches!(own.text, Text::Whole(_)))
                && function.versions.last().is_some_and(|last| Some(last.position) <= place.after);
            let text =
                if is_light { Text::Fragment(fragment.into()) } else { Text::Whole(text.into()) };
            if let Some(version) = self.update(index, text, digests, false, place) {
                version.is_partial = true;
                version.is_uncertain &= news == News::ChangeOutOfSight;
                self.traces[index].is_doubtful = true;
                self.traces[index].printed[0] = 0;
            }
        }
        self.spliced = Some((index, body));
        Some(index)
    }

    fn owner(&self, name: Option<&str>) -> Option<usize> {
        name.map_or(self.current, |name| self.indices.get(name).copied())
    }

    fn index(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.into(), self.traces.len());
            self.log.functions.push(LogFunction { name: name.into(), ..LogFunction::default() });
            self.traces.push(Trace::default());
            self.traces.len() - 1
        })
    }

    fn add_step(&mut self, pass: &str, line: usize) -> usize {
        let pass = self.passes.get(pass).cloned().unwrap_or_else(|| pass.into());
        self.passes.insert(pass.clone());
        self.log.steps.push(LogStep {
            pass,
            line,
            is_machine: false,
            unit: Some(Default::default()),
        });
        self.log.steps.len() - 1
    }

    /// Each message is given once.
    fn note(&mut self, line: usize, message: &str) {
        if self.log.notes.iter().all(|note| note.message != message) {
            self.log.notes.push(LogNote { line, message: message.into() });
        }
    }
}

/// A later look at the result of the same step takes the place of the earlier one.
fn push(versions: &mut Vec<Version>, mut version: Version) -> &mut Version {
    if let Some(last) = versions.pop_if(|last| last.position >= version.position) {
        (version.position, version.is_uncertain) = (last.position, last.is_uncertain);
        version.kind = if version.kind == ChangeKind::Removed { version.kind } else { last.kind };
    }
    versions.push(version);
    versions.last_mut().expect("it was just pushed")
}
