//! Versions of a program, with a named step between each two, whoever made them.
//!
//! *Position* `k` is the state after the first `k` steps. A run of our passes, two texts and a pass
//! log are all timelines, and whatever is built on this interface works for each.

mod document;
mod standalone;

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

pub use document::{DefinedFunction, Document};
pub use standalone::{Gap, Standalone};

use crate::ir::{GlobalId, Module};
use crate::listing::{Anchor, Listing, ListingOptions, Pairing};

/// Where versions come from.
pub trait Timeline {
    /// The last position.
    fn step_count(&self) -> usize;

    /// One of the steps, from 0.
    fn step(&self, index: usize) -> Step<'_>;

    /// Every function that has a body at some position, in the order in which they appear.
    fn functions(&self) -> Vec<Function>;

    /// Whether [`Timeline::listing`] would give one.
    fn has(&self, subject: Subject, position: usize) -> bool;

    /// `None` if the subject does not exist at that position, or is not known.
    fn listing(
        &self,
        subject: Subject,
        position: usize,
        options: ListingOptions,
    ) -> Option<Rc<Listing>>;

    /// A function or the whole module, in its own language.
    fn text(&self, subject: Subject, position: usize) -> Option<String>;

    /// A text that can be read alone and has the subject, so with its module if that is needed.
    fn readable_text(&self, _subject: Subject, position: usize) -> Option<String> {
        self.text(Subject::Module, position)
    }

    /// Gives a function's printed text at each position where that may be new, in order, and an empty
    /// one where it has none. A text that is dear to make is left out if it and the one before it are
    /// made of parts for none of which `is_wanted` holds.
    fn visit_texts(
        &self,
        function: FunctionId,
        _is_wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(usize, &str),
    ) {
        let subject = Subject::Function(function);
        let changes = self.changes(subject);
        for position in [0].into_iter().chain(changes.iter().map(|change| change.step + 1)) {
            let text = self.has(subject, position).then(|| self.text(subject, position));
            visit(position, &text.flatten().unwrap_or_default());
        }
    }

    /// What corresponds to what in the listings before and after some steps.
    fn pairing(&self, subject: Subject, steps: Range<usize>, listings: [&Listing; 2]) -> Pairing;

    /// The steps after which the subject's diff shows a change, in order.
    fn changes(&self, subject: Subject) -> Vec<Change>;

    /// The two positions that show best what some steps did.
    fn ends(&self, _subject: Subject, steps: Range<usize>) -> [usize; 2] {
        [steps.start, steps.end]
    }

    /// Whether the diff of two positions shows a change, if that is known without making it.
    fn differs(&self, _subject: Subject, _positions: [usize; 2]) -> Option<bool> {
        None
    }

    /// The steps that ran on the subject, or changed it.
    fn steps_of(&self, _subject: Subject) -> Vec<usize> {
        (0..self.step_count()).collect()
    }

    /// "12 blocks", for a list of functions.
    fn size(&self, function: FunctionId, positions: [usize; 2]) -> String;

    /// All that happened to a part of the listing at a position, before and after that.
    fn history(&self, _subject: Subject, _position: usize, _anchor: Anchor) -> History {
        History::default()
    }

    /// Where anchors mean the same at every position, the first one that has this anchor.
    fn first_position(&self, _subject: Subject, _anchor: Anchor) -> Option<usize> {
        None
    }

    /// What a step said about a function, and what it may have: see [`Remark::function`].
    fn remarks(&self, _function: FunctionId, _step: usize) -> Vec<Remark> {
        Vec::new()
    }

    /// All that a step said.
    fn step_remarks(&self, step: usize) -> Vec<Remark> {
        self.functions().iter().flat_map(|function| self.remarks(function.id, step)).collect()
    }

    /// The remarks that could be of more than one step, or of none that the timeline has.
    fn stray_remarks(&self) -> Vec<StrayRemark> {
        Vec::new()
    }

    /// The source files that were recorded with it.
    fn sources(&self) -> &[SourceFile] {
        &[]
    }

    /// The whole program, if it is known and can be run.
    fn module(&self, _position: usize) -> Option<Rc<Module>> {
        None
    }

    /// What [`Timeline::module`] calls a function.
    fn global(&self, _function: FunctionId, _position: usize) -> Option<GlobalId> {
        None
    }

    /// Where there is no module, what is known of a function before and after some steps. `None`
    /// unless both have it.
    fn standalone(&self, _function: FunctionId, _steps: Range<usize>) -> Option<Standalone> {
        None
    }

    /// Whether the steps may have relied on what a function's callers do.
    fn is_interprocedural(&self, _steps: Range<usize>) -> bool {
        true
    }
}

/// What a listing or a diff is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// One function.
    Function(FunctionId),
    /// What stands outside the functions: globals, declarations, the data layout and the like.
    Module,
    /// Which function calls which.
    CallGraph,
}

/// Means the same function at every position of one timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

/// In a run of our passes, a function goes by its id in the module.
impl From<GlobalId> for FunctionId {
    fn from(id: GlobalId) -> FunctionId {
        FunctionId(id.0 as usize)
    }
}

/// A function of a timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// What the timeline's methods take.
    pub id: FunctionId,
    /// Without sigil or quotes. Several functions may have one name.
    pub name: String,
    /// What an earlier version calls it, if that differs.
    pub former_name: Option<String>,
    /// The module that it is in, where a log has several.
    pub module: Option<String>,
}

/// One pass of a timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step<'t> {
    /// As its compiler names it.
    pub pass: &'t str,
    /// Of its first banner in a log, from 1.
    pub line: Option<usize>,
    /// It is of one of LLVM's back ends, and left machine IR or assembly.
    pub is_machine: bool,
    /// The language that it left, if we have no passes and no verdicts for that.
    pub only_drawn: Option<&'static str>,
    /// A log says that it ran and not what it did, so it may have changed anything that it ran on.
    pub is_unprinted: bool,
}

/// What one step did to one subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its index.
    pub step: usize,
    /// How much changed.
    pub kind: ChangeKind,
    /// It may be the work, or partly, of an earlier step that printed only a fragment, or nothing.
    pub is_uncertain: bool,
    /// Only a part was printed, and the rest of the function is as it was last seen.
    pub is_partial: bool,
}

/// How much of a subject changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It did not exist before.
    Added,
    /// A block or an edge changed.
    Body,
    /// Its attributes, parameters or linkage alone.
    Signature,
    /// It does not exist after.
    Removed,
}

/// The life of one line or block.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// In the order of their steps.
    pub events: Vec<Event>,
    /// The function is so large that only the nearer steps were followed.
    pub is_cut_short: bool,
}

/// What one step did to a line or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Its index.
    pub step: usize,
    /// "created from %sum", "merged into %entry"
    pub what: String,
    /// The remark that says why or, in a log, the line as the step left it.
    pub detail: Option<String>,
    /// What the diff of that step alone calls the line or block.
    pub anchor: Anchor,
}

/// Something that a pass said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// "applied", "declined" or "note" from our passes. From LLVM's, "passed", "missed" or
    /// "analysis", or just "remark" where the log does not say which.
    pub kind: &'static str,
    /// One sentence.
    pub message: String,
    /// The line or block that it is about.
    pub anchor: Option<Anchor>,
    /// `None` if its step ran on several functions, and a log does not say which it is about.
    pub function: Option<FunctionId>,
    /// The name that it is signed with, such as "loop-vectorize".
    pub pass: Option<String>,
    /// The place in the user's source that it is about.
    pub source: Option<RemarkSource>,
}

/// Where a remark points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RemarkSource {
    /// As the compiler spells it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 for the whole line.
    pub column: u32,
}

/// A file of the program's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Where it was when it was compiled.
    pub path: String,
    /// Each line ends in a line feed.
    pub text: String,
}

/// A remark whose step is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrayRemark {
    /// What was said.
    pub remark: Remark,
    /// The first and the last step that may have made it, if any may have.
    pub steps: Option<RangeInclusive<usize>>,
}
