//! Another compiler's pass log as a timeline.
//!
//! A log is read in pieces, and only the text of each new version of a function is kept. That text
//! is parsed when it is to be shown.
//!
//! ```
//! use passlens::diff::{Comparison, DiffOptions, Status};
//! use passlens::log::LogReader;
//! use passlens::timeline::Timeline;
//!
//! let mut reader = LogReader::default();
//! for (pass, result) in [("First", 1), ("Second", 2)] {
//!     reader.push(&format!("*** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n  ret i8 {result}\n}}\n"))?;
//! }
//! let log = reader.finish()?;
//! assert_eq!(log.step(1).pass, "Second");
//! let diff = Comparison::new(&log, 1..2).function(log.functions()[0].id, DiffOptions::default());
//! assert_eq!(diff.unwrap().status, Status::Changed);
//! # Ok::<(), passlens::log::LogError>(())
//! ```

mod attachments;
mod capture;
mod documents;
mod excerpt;
mod folder;
mod history;
mod interruptions;
mod pass_names;
mod prefix;
mod reader;
mod recorder;
mod remarks;
mod source_files;
mod standalone;
mod track;

use std::ops::Range;
use std::rc::Rc;

pub use capture::{
    ClangPlan, ClangRequest, Compiler, Destination, Invocation, Transcript, assembly_step,
    is_source_name,
};
pub use excerpt::Excerpt;
pub use folder::dump_order;
pub use pass_names::{is_pass_called, pass_name_holds};
pub use reader::{LogError, LogReader};
pub use remarks::RemarkFile;
use remarks::Remarks;
use smallvec::SmallVec;
pub use source_files::source_section;
use track::Track;

use crate::language::Language;
pub use crate::language::is_log;
pub use crate::language::log::dump_heading;
use crate::listing::{Anchor, Listing, ListingOptions, Pairing};
use crate::sorting::Order;
use crate::timeline::{
    Change, Function, FunctionId, History, Remark, SourceFile, Standalone, Step, StrayRemark,
    Subject, Timeline,
};
use crate::wording::plural;

/// A log that has been read.
#[derive(Default)]
pub struct Log {
    steps: Vec<LogStep>,
    /// In the order in which they first appear.
    functions: Vec<Track>,
    /// What stands outside the functions, where whole modules are printed.
    declarations: Track,
    /// The name of each module, if a dump gives it.
    modules: Vec<Option<String>>,
    notes: Vec<LogNote>,
    remarks: Remarks,
    sources: Vec<SourceFile>,
    /// The steps that ran on all of a module.
    module_steps: Vec<usize>,
    /// Some dump is a diff, which has the body of a function and not its signature.
    has_patches: bool,
    index: standalone::Index,
}

struct LogStep {
    pass: Rc<str>,
    line: usize,
    /// That of its dump.
    language: Option<&'static Language>,
    is_unprinted: bool,
    /// Its banner says so.
    is_unchanged: bool,
    /// The indices of the functions that it ran on; `None` for all of its module.
    unit: Option<SmallVec<[u32; 2]>>,
    module: usize,
}

/// Something that the log cannot tell, or that was wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogNote {
    /// From 1.
    pub line: usize,
    /// What it is, and which flag helps.
    pub message: String,
}

impl Log {
    /// Each is given once.
    pub fn notes(&self) -> &[LogNote] {
        &self.notes
    }

    /// Lists for each function the steps that ran on it.
    fn index_steps(&mut self) {
        for (index, step) in self.steps.iter().enumerate() {
            let Some(unit) = &step.unit else {
                self.module_steps.push(index);
                continue;
            };
            for &function in unit {
                self.functions[function as usize].steps.push(index as u32);
            }
        }
    }

    /// The steps that ran on a function, in order.
    fn steps_on(&self, function: usize) -> Vec<usize> {
        let Some(track) = self.functions.get(function) else { return Vec::new() };
        let wide = self.module_steps.iter().copied();
        let wide = wide.filter(|step| self.steps[*step].module == track.module);
        let mut steps: Vec<usize> =
            track.steps.iter().map(|step| *step as usize).chain(wide).collect();
        steps.order();
        steps
    }

    /// A log does not have the whole module at each step, and so has no call graph.
    fn track(&self, subject: Subject) -> Option<&Track> {
        match subject {
            Subject::Function(id) => self.functions.get(id.0),
            Subject::Module => Some(&self.declarations),
            Subject::CallGraph => None,
        }
    }
}

impl Timeline for Log {
    fn step_count(&self) -> usize {
        self.steps.len()
    }

    fn step(&self, index: usize) -> Step<'_> {
        let LogStep { ref pass, line, language, is_unprinted, .. } = self.steps[index];
        let is_machine = language.is_some_and(|language| language.is_back_end);
        let only_drawn = language.and_then(Language::only_drawn);
        Step { pass, line: Some(line), is_machine, only_drawn, is_unprinted }
    }

    fn functions(&self) -> Vec<Function> {
        let module_name = |module: usize| match &self.modules[module] {
            Some(name)
                if self.modules.iter().flatten().filter(|other| *other == name).count() == 1 =>
            {
                name.clone()
            }
            _ => format!("module {}", module + 1),
        };
        let modules: Vec<String> = (0..self.modules.len()).map(module_name).collect();
        let functions = self.functions.iter().enumerate().map(|(index, track)| Function {
            id: FunctionId(index),
            name: track.name.clone(),
            former_name: None,
            module: (modules.len() > 1).then(|| modules[track.module].clone()),
        });
        functions.collect()
    }

    fn has(&self, subject: Subject, position: usize) -> bool {
        self.track(subject).is_some_and(|track| track.exists_at(position))
    }

    fn listing(
        &self,
        subject: Subject,
        position: usize,
        options: ListingOptions,
    ) -> Option<Rc<Listing>> {
        let track = self.track(subject)?;
        track.listing(track.index_at(position)?, options).map(Rc::new)
    }

    fn text(&self, subject: Subject, position: usize) -> Option<String> {
        let track = self.track(subject)?;
        track.printed(track.index_at(position)?)
    }

    fn readable_text(&self, subject: Subject, position: usize) -> Option<String> {
        let track = self.track(subject)?;
        track.text(track.index_at(position)?)
    }

    fn visit_texts(
        &self,
        function: FunctionId,
        is_wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(usize, &str),
    ) {
        if let Some(track) = self.functions.get(function.0) {
            track.visit_texts(is_wanted, visit);
        }
    }

    fn pairing(&self, subject: Subject, steps: Range<usize>, listings: [&Listing; 2]) -> Pairing {
        let versions = self.track(subject).and_then(|track| {
            Some((track, [track.index_at(steps.start)?, track.index_at(steps.end)?]))
        });
        match versions {
            Some((track, versions)) => track.pairing(versions, listings),
            None => Pairing::new(listings),
        }
    }

    fn changes(&self, subject: Subject) -> Vec<Change> {
        self.track(subject).map_or(Vec::new(), Track::changes)
    }

    fn ends(&self, subject: Subject, steps: Range<usize>) -> [usize; 2] {
        self.track(subject).map_or([steps.start, steps.end], |track| track.ends(steps))
    }

    fn differs(&self, subject: Subject, positions: [usize; 2]) -> Option<bool> {
        let track = self.track(subject)?;
        track.differs([track.index_at(positions[0])?, track.index_at(positions[1])?])
    }

    fn steps_of(&self, subject: Subject) -> Vec<usize> {
        let mut steps = match subject {
            Subject::Function(id) => self.steps_on(id.0),
            Subject::Module | Subject::CallGraph => self.module_steps.clone(),
        };
        steps.extend(self.changes(subject).iter().map(|change| change.step));
        steps.order();
        steps.dedup();
        steps
    }

    fn size(&self, function: FunctionId, _: [usize; 2]) -> String {
        plural(self.changes(Subject::Function(function)).len(), "change")
    }

    fn remarks(&self, function: FunctionId, step: usize) -> Vec<Remark> {
        let ran_on_it = || {
            let unit = self.steps[step].unit.as_ref();
            unit.is_none_or(|unit| unit.contains(&(function.0 as u32)))
        };
        let remarks = self.remarks.of_step(step);
        remarks.filter(|it| it.function.map_or_else(ran_on_it, |id| id == function)).collect()
    }

    fn step_remarks(&self, step: usize) -> Vec<Remark> {
        self.remarks.of_step(step).collect()
    }

    fn stray_remarks(&self) -> Vec<StrayRemark> {
        self.remarks.strays()
    }

    fn sources(&self) -> &[SourceFile] {
        &self.sources
    }

    fn standalone(&self, function: FunctionId, steps: Range<usize>) -> Option<Standalone> {
        self.put_together(self.functions.get(function.0)?, steps)
    }

    fn is_interprocedural(&self, steps: Range<usize>) -> bool {
        self.module_steps.iter().any(|step| steps.contains(step))
    }

    fn history(&self, subject: Subject, position: usize, anchor: Anchor) -> History {
        self.track(subject).map_or_else(History::default, |track| track.history(position, anchor))
    }
}
