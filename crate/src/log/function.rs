//! The versions of one function in a log.

use std::ops::Range;
use std::rc::Rc;

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};

use crate::diff::{FunctionPair, Matching};
use crate::ir::{Global, GlobalId, Module};
use crate::syntax::log::Body;

#[derive(Default)]
pub struct LogFunction {
    pub(super) name: String,
    /// Each list is in the order of the log, with at most one version at a position.
    pub(super) versions: Vec<Version>,
    pub(super) machine: Vec<Version>,
}

pub(super) struct Version {
    pub position: usize,
    pub text: Text,
    pub kind: ChangeKind,
    pub is_uncertain: bool,
    pub is_partial: bool,
}

pub(super) enum Text {
    Absent,
    Whole(Box<str>),
    /// To be spliced into the version before.
    Fragment(Box<str>),
    /// A SPIR-V function means nothing without its module, in which it has this place.
    InModule(Rc<str>, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    Added,
    Body,
    /// Its attributes, parameters or linkage alone.
    Signature,
    Removed,
    Machine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    pub step: usize,
    pub kind: ChangeKind,
    /// It may be the work, or partly, of an earlier step that printed only a fragment, or nothing.
    pub is_uncertain: bool,
    /// Only a loop was printed, and the rest of the function is as it was last seen.
    pub is_partial: bool,
}

impl LogFunction {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Those of the IR in order, then those of the machine IR.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        self.versions.iter().chain(&self.machine).filter_map(
            |&Version { position, kind, is_uncertain, is_partial, .. }| {
                Some(Change { step: position.checked_sub(1)?, kind, is_uncertain, is_partial })
            },
        )
    }

    pub fn exists_at(&self, position: usize) -> bool {
        let latest = index_at(&self.versions, position).map(|index| &self.versions[index].text);
        latest.is_some_and(|text| !matches!(text, Text::Absent))
    }

    /// The IR before and after the steps. `None` if there is neither.
    pub fn pair(&self, steps: Range<usize>) -> Option<FunctionPair> {
        pair(
            [steps.start, steps.end].map(|position| self.read(index_at(&self.versions, position)?)),
        )
    }

    /// The machine IR if there is any yet, and else the IR.
    pub fn text_at(&self, position: usize) -> Option<String> {
        self.machine_at(position)
            .map(String::from)
            .or_else(|| self.text(index_at(&self.versions, position)?))
    }

    /// A unified diff, if the steps changed the machine IR and nothing else.
    pub fn machine_diff(&self, steps: Range<usize>) -> Option<String> {
        let is_changed =
            |versions| index_at(versions, steps.start) != index_at(versions, steps.end);
        (is_changed(&self.machine) && !is_changed(&self.versions)).then(|| {
            let [before, after] = [steps.start, steps.end]
                .map(|position| self.machine_at(position).unwrap_or_default());
            let input = InternedInput::new(before, after);
            let mut diff = Diff::compute(Algorithm::Histogram, &input);
            diff.postprocess_lines(&input);
            diff.unified_diff(
                &BasicLineDiffPrinter(&input.interner),
                UnifiedDiffConfig::default(),
                &input,
            )
            .to_string()
        })
    }

    fn machine_at(&self, position: usize) -> Option<&str> {
        match &self.machine[index_at(&self.machine, position)?].text {
            Text::Whole(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn text(&self, index: usize) -> Option<String> {
        let base = self.versions[..=index]
            .iter()
            .rposition(|own| !matches!(own.text, Text::Fragment(_)))?;
        let text: &str = match &self.versions[base].text {
            Text::Whole(text) => text,
            Text::InModule(text, _) => text,
            _ => return None,
        };
        if base == index {
            return Some(text.into());
        }
        let mut body = Body::new(text);
        for version in &self.versions[base + 1..=index] {
            if let Text::Fragment(fragment) = &version.text {
                body.splice(fragment);
            }
        }
        Some(body.text())
    }

    pub(super) fn read(&self, index: usize) -> Option<(Module, GlobalId)> {
        let version = &self.versions[index];
        let mut module = crate::read(&self.text(index)?).module;
        let place = if let Text::InModule(_, place) = version.text { place } else { 0 };
        let (id, _) =
            module.functions().filter(|(_, own)| own.has_body() || module.is_spirv()).nth(place)?;
        // What is wrong with a spliced function is not the compiler's fault.
        if let Some(Global::Function(function)) =
            module.globals.get_mut(&id).filter(|_| version.is_partial)
        {
            let function = Rc::make_mut(function);
            function.faults.clear();
            function.incomplete = true;
        }
        Some((module, id))
    }
}

pub(super) fn pair(versions: [Option<(Module, GlobalId)>; 2]) -> Option<FunctionPair> {
    let ids = versions.each_ref().map(|own| own.as_ref().map(|(_, id)| *id));
    let [before, after] = versions.map(|own| own.map(|(module, _)| module).unwrap_or_default());
    Matching::new(before, after).pair(ids)
}

pub(super) fn index_at(versions: &[Version], position: usize) -> Option<usize> {
    versions.partition_point(|version| version.position <= position).checked_sub(1)
}
