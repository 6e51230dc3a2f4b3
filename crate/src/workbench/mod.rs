//! The top layer: it opens input, lists and selects functions, and answers every question.
//!
//! The command and the page only translate its arguments and results, so that they cannot disagree.
//!
//! ```
//! use passlens::diff::Status;
//! use passlens::workbench::{Input, Workbench};
//!
//! let inputs = [1, 2].map(|result| Input::read(&format!("define i8 @f() {{ ret i8 {result} }}")));
//! let workbench = Workbench::of_texts(inputs);
//! let diff = workbench.diff(workbench.find("@f")?, workbench.all_steps())?;
//! assert_eq!(diff.status, Status::Changed);
//! # Ok::<(), passlens::workbench::Error>(())
//! ```

mod catalog;
mod check;
mod comments;
mod contrast;
mod drawing;
mod error;
mod execution;
mod files;
mod input;
mod inspect;
mod invocation;
mod map;
mod miscompiles;
mod navigation;
mod needle;
mod obligation;
mod opening;
mod overlay;
mod partings;
mod preview;
mod remarks;
mod renamed;
mod report;
mod review;
mod rewrite;
mod run;
mod runs;
mod search;
mod selection;
mod source_code;
mod steps;
mod text_diff;
mod trace;
mod weights;
mod workspace;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use catalog::Catalog;
pub use catalog::Entry;
pub use check::{Prover, Tested};
pub use contrast::{Against, Positions};
pub use drawing::{Drawing, Folding, Match, Place};
pub use error::{Error, Result};
pub use execution::{Call, Outcome, Trial};
pub use files::{FileReport, FileReports};
pub use input::{Input, Location, Tolerance};
pub use inspect::Details;
pub use invocation::{ExitStatus, Invocation, Termination};
pub use map::MapOptions;
pub use miscompiles::{StepVerdict, StepVerdicts};
pub use obligation::Obligation;
pub use overlay::{Mark, Overlay, OverlayKind, Tone};
pub use partings::Partings;
pub use preview::Preview;
pub use remarks::RemarkRow;
pub use report::{Declaration, Finding, Query, Report};
pub use review::{Chapter, Look, review_html};
pub use run::{RowOutcome, Run, RunOutcome, pipeline_for, run_notes};
pub use runs::Parting;
use rustc_hash::FxHashMap;
pub use search::Sighting;
pub use selection::StepQuery;
pub use source_code::{Loss, SourceCode, SourceLine};
pub use steps::{StepChange, StepRow};
pub use text_diff::TextDiff;
pub use trace::{Trace, TraceStep};
pub use workspace::{Shown, Workspace};

use crate::diff::{Comparison, DiffOptions, GraphDiff, Pair, Status, Tally};
pub use crate::language::source_language;
use crate::listing::Side;
use crate::manager::Recording;
use crate::sources::Texts;
use crate::timeline::{Subject, Timeline};

/// The picture on screen, and the one that is about to replace it.
const KEPT_DIFFS: usize = 2;

/// One timeline, and all that can be asked of it.
pub struct Workbench {
    source: Rc<Source>,
    /// Those that were last drawn.
    diffs: RefCell<Vec<Rc<Compared>>>,
    drawing: RefCell<Option<Rc<Drawing>>>,
    checks: RefCell<check::Checks>,
    /// It is of two texts that differ, and do so in nothing else.
    only_in_comments: Cell<bool>,
}

/// What a workbench shares with its drawings.
struct Source {
    timeline: Rc<dyn Timeline>,
    catalog: Catalog,
    origin: Origin,
    options: Cell<DiffOptions>,
    statuses: RefCell<Statuses>,
}

type Statuses = FxHashMap<(Subject, Range<usize>), Option<Status>>;

/// What a timeline was made from, as far as that says more than the timeline does.
enum Origin {
    Run(Rc<Recording>),
    Texts(Rc<Texts>, [Input; 2]),
    Other,
}

/// What some steps did to one subject.
struct Compared {
    subject: Subject,
    steps: Range<usize>,
    pair: Pair,
    diff: Rc<GraphDiff>,
}

impl Workbench {
    /// Of any timeline, such as a log.
    pub fn new(timeline: impl Timeline + 'static) -> Workbench {
        Workbench::with_origin(Rc::new(timeline), Origin::Other)
    }

    /// Of the version before and the version after, errors and all.
    pub fn of_texts(inputs: [Input; 2]) -> Workbench {
        let texts = Rc::new(Texts::new(inputs.each_ref().map(Input::document)));
        Workbench::with_origin(texts.clone(), Origin::Texts(texts, inputs))
    }

    fn with_origin(timeline: Rc<dyn Timeline>, origin: Origin) -> Workbench {
        let catalog = Catalog::new(&*timeline);
        let (options, statuses) = Default::default();
        let source = Rc::new(Source { timeline, catalog, origin, options, statuses });
        let (diffs, drawing, checks, only_in_comments) = Default::default();
        Workbench { source, diffs, drawing, checks, only_in_comments }
    }

    /// Says what counts in every later answer, and what its diffs show.
    pub fn set_options(&self, options: DiffOptions) {
        let old = self.source.options.replace(options);
        if old != options {
            self.diffs.take();
        }
        if old.ignored != options.ignored {
            self.source.statuses.take();
        }
    }

    /// Its steps, and what is known of each.
    pub fn timeline(&self) -> &dyn Timeline {
        &*self.source.timeline
    }

    /// From the first position to the last.
    pub fn all_steps(&self) -> Range<usize> {
        0..self.timeline().step_count()
    }

    /// The functions in text order. What stands outside them comes last, if any step changes it.
    pub fn entries(&self, steps: Range<usize>) -> Vec<Entry> {
        let status = |subject, steps| self.source.status(subject, steps);
        self.source.catalog.entries(self.timeline(), steps, &status)
    }

    /// The subject that an [`Entry`] has this name for, or else the first function that is so called.
    pub fn find(&self, name: &str) -> Result<Subject> {
        self.source.catalog.exactly(name).map_or_else(|| Ok(self.find_all(name)?[0]), Ok)
    }

    /// Every subject that is so called, and at least one. A name may have its sigil, or be demangled.
    pub fn find_all(&self, name: &str) -> Result<Vec<Subject>> {
        self.source.catalog.find_all(name)
    }

    /// What [`Workbench::find`] takes for a subject.
    pub fn name(&self, subject: Subject) -> &str {
        self.source.catalog.key(subject)
    }

    /// A subject's name as people read it.
    pub fn title(&self, subject: Subject) -> String {
        self.source.catalog.title(subject)
    }

    /// The default subject: the first that changed, or else the first that was
    /// added or removed, or else the first function.
    pub fn first_to_show(&self, steps: Range<usize>) -> Result<Subject> {
        let status = |subject, steps| self.source.status(subject, steps);
        self.source.catalog.first_to_show(self.timeline(), steps, &status)
    }

    /// Whether the diff shows a change. This is the one meaning of "changed".
    pub fn status(&self, subject: Subject, steps: Range<usize>) -> Result<Status> {
        self.source.status(subject, steps).ok_or_else(|| self.source.absent(subject))
    }

    /// What the steps did to a subject.
    pub fn diff(&self, subject: Subject, steps: Range<usize>) -> Result<Rc<GraphDiff>> {
        Ok(self.compared(subject, steps)?.diff.clone())
    }

    /// Counted in the diff, so that it agrees with the picture. `None` if nothing changed.
    pub fn tally(&self, subject: Subject, steps: Range<usize>) -> Result<Option<Tally>> {
        let ends = self.timeline().ends(subject, self.source.comparison(steps.clone()).steps());
        if self.timeline().differs(subject, ends) == Some(false) {
            return Ok(None);
        }
        let diff = self.diff(subject, steps)?;
        Ok((diff.status != Status::Same).then(|| diff.tally()))
    }

    /// A function, or for any other subject the whole module, in its own language.
    pub fn text(&self, subject: Subject, position: usize) -> Result<String> {
        let position = position.min(self.timeline().step_count());
        self.timeline().text(subject, position).ok_or_else(|| self.source.absent(subject))
    }

    /// The whole module as a SPIR-V binary.
    pub fn binary(&self, position: usize) -> Result<Vec<u8>> {
        let module = self.timeline().module(position).ok_or(Error::NoModule)?;
        Ok(crate::spirv::write_binary(&module)?)
    }

    /// What stands within some bytes of one of two texts, as their diff calls it.
    pub fn locate(&self, side: Side, bytes: Range<usize>) -> Option<Location> {
        let Origin::Texts(texts, inputs) = &self.source.origin else { return None };
        let (function, part) = inputs[side].find(bytes)?;
        let subject = Subject::Function(texts.function_at(side, function)?);
        let pair = &self.compared(subject, self.all_steps()).ok()?.pair;
        let anchor = part.map(|(part, _)| pair.anchor(side, part));
        Some(Location { function: self.name(subject).into(), anchor })
    }

    /// It is kept only if it gets drawn, so that counting lines does not push the picture out.
    fn compared(&self, subject: Subject, steps: Range<usize>) -> Result<Rc<Compared>> {
        let steps = self.source.comparison(steps).steps();
        let is_it = |kept: &&Rc<Compared>| kept.subject == subject && kept.steps == steps;
        match self.diffs.borrow().iter().find(is_it) {
            Some(kept) => Ok(kept.clone()),
            None => self.source.compare(subject, steps, self.source.options.get()).map(Rc::new),
        }
    }

    fn keep(&self, compared: &Rc<Compared>) {
        let mut kept = self.diffs.borrow_mut();
        kept.retain(|other| !Rc::ptr_eq(other, compared));
        kept.truncate(KEPT_DIFFS - 1);
        kept.insert(0, compared.clone());
    }
}

impl Source {
    fn comparison(&self, steps: Range<usize>) -> Comparison<'_> {
        Comparison::new(&*self.timeline, steps).ignoring(self.options.get().ignored)
    }

    fn compare(
        &self,
        subject: Subject,
        steps: Range<usize>,
        options: DiffOptions,
    ) -> Result<Compared> {
        let comparison = self.comparison(steps);
        let pair = comparison.pair(subject, options).ok_or_else(|| self.absent(subject))?;
        let diff = comparison.diff(subject, &pair).legible(options.shows_noise);
        let diff = Rc::new(GraphDiff { title: self.catalog.title(subject), ..diff });
        Ok(Compared { subject, steps: comparison.steps(), pair, diff })
    }

    fn status(&self, subject: Subject, steps: Range<usize>) -> Option<Status> {
        let comparison = self.comparison(steps);
        let mut statuses = self.statuses.borrow_mut();
        *statuses.entry((subject, comparison.steps())).or_insert_with(|| comparison.status(subject))
    }

    fn absent(&self, subject: Subject) -> Error {
        match subject {
            Subject::Function(_) => Error::Absent(self.catalog.key(subject).into()),
            Subject::Module | Subject::CallGraph => Error::NoModule,
        }
    }
}
