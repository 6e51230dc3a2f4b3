//! The functions of a timeline, and the names by which users ask for them.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Error, Result};
use crate::diff::Status;
use crate::listing::Listing;
use crate::names::{demangle, is_called};
use crate::timeline::{Function, FunctionId, Subject, Timeline};

/// A line of the list of functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What to ask about.
    pub subject: Subject,
    /// No other entry has it.
    pub name: String,
    /// The name as people read it.
    pub title: String,
    /// Over the steps that were asked for. One that is gone before them counts as removed.
    pub status: Status,
    /// "12 blocks" or, in a log, "7 changes".
    pub size: String,
}

pub(super) type StatusOf<'a> = &'a dyn Fn(Subject, Range<usize>) -> Option<Status>;

pub(super) struct Catalog {
    /// By a name that no other has.
    functions: IndexMap<String, Function, FxBuildHasher>,
    indices: FxHashMap<FunctionId, usize>,
}

impl Catalog {
    pub fn new(timeline: &dyn Timeline) -> Catalog {
        let mut catalog = Catalog { functions: IndexMap::default(), indices: FxHashMap::default() };
        for function in timeline.functions() {
            let is_taken =
                |key: &str| catalog.functions.contains_key(key) || key == Listing::MODULE_NAME;
            let mut key = match &function.module {
                Some(module) if is_taken(&function.name) => format!("{} ({module})", function.name),
                _ => function.name.clone(),
            };
            // A number can mean one function before and another after.
            while is_taken(&key) {
                key.push('′');
            }
            catalog.indices.insert(function.id, catalog.functions.len());
            catalog.functions.insert(key, function);
        }
        catalog
    }

    pub fn functions(&self) -> impl Iterator<Item = Subject> {
        self.functions.values().map(|function| Subject::Function(function.id))
    }

    pub fn entries(
        &self,
        timeline: &dyn Timeline,
        steps: Range<usize>,
        status: StatusOf,
    ) -> Vec<Entry> {
        let entry = |subject: Subject, size: String| {
            let fallback = if timeline.has(subject, 0) { Status::Removed } else { Status::Same };
            let status = status(subject, steps.clone()).unwrap_or(fallback);
            Entry {
                subject,
                name: self.key(subject).into(),
                title: self.title(subject),
                status,
                size,
            }
        };
        let functions = self.functions.values().map(|function| {
            entry(
                Subject::Function(function.id),
                timeline.size(function.id, [steps.start, steps.end]),
            )
        });
        let module = (!timeline.changes(Subject::Module).is_empty())
            .then(|| entry(Subject::Module, "globals and settings".into()));
        functions.chain(module).collect()
    }

    pub fn first_to_show(
        &self,
        timeline: &dyn Timeline,
        steps: Range<usize>,
        status: StatusOf,
    ) -> Result<Subject> {
        let entries = self.entries(timeline, steps.clone(), status);
        let is_shown = |entry: &&Entry| status(entry.subject, steps.clone()).is_some();
        let changed = entries.iter().find(|entry| entry.status == Status::Changed);
        let first = changed
            .or_else(|| entries.iter().filter(is_shown).find(|entry| entry.status != Status::Same))
            .or_else(|| entries.iter().find(is_shown));
        first.map(|entry| entry.subject).ok_or(Error::NothingToDraw)
    }

    pub fn find_all(&self, wanted: &str) -> Result<Vec<Subject>> {
        if wanted == Listing::MODULE_NAME {
            return Ok(vec![Subject::Module]);
        }
        let exact = self.functions.get(wanted);
        let is_namesake = |function: &&Function| {
            let mut names = function.former_name.iter().chain([&function.name]);
            exact.is_none_or(|exact| exact.id != function.id)
                && names.any(|name| is_called(name, wanted))
        };
        let found = exact.into_iter().chain(self.functions.values().filter(is_namesake));
        let found: Vec<Subject> = found.map(|function| Subject::Function(function.id)).collect();
        if found.is_empty() { Err(Error::NoSuchFunction(wanted.into())) } else { Ok(found) }
    }

    pub fn exactly(&self, key: &str) -> Option<Subject> {
        self.functions.get(key).map(|function| Subject::Function(function.id))
    }

    pub fn key(&self, subject: Subject) -> &str {
        match subject {
            Subject::Module => Listing::MODULE_NAME,
            _ => self.function(subject).map_or("", |(key, _)| key),
        }
    }

    /// The name that its compiler gives a subject, which another may share.
    pub fn symbol(&self, subject: Subject) -> &str {
        self.function(subject).map_or(self.key(subject), |(_, function)| &function.name)
    }

    pub fn title(&self, subject: Subject) -> String {
        match (subject, self.function(subject)) {
            (_, Some((key, function))) => match demangle(&function.name) {
                Some(path) => path + &key[function.name.len()..],
                None => key.clone(),
            },
            (Subject::Module, _) => "Outside functions".into(),
            _ => "call graph".into(),
        }
    }

    fn function(&self, subject: Subject) -> Option<(&String, &Function)> {
        let Subject::Function(id) = subject else { return None };
        self.functions.get_index(*self.indices.get(&id)?)
    }
}
