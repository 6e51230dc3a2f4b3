//! The functions of a timeline, and the names by which users ask for them.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Error, Result};
use crate::diff::Status;
use crate::listing::Listing;
use crate::names::{Detail, demangle, is_called, shortened};
use crate::timeline::{Function, FunctionId, Subject, Timeline};

/// A line of the list of functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What to ask about.
    pub subject: Subject,
    /// No other entry has it.
    pub name: String,
    /// The name as people read it: demangled, and no longer than tells it from the others.
    pub title: String,
    /// Demangled and not shortened, if it is mangled.
    pub demangled: Option<String>,
    /// Over the steps that were asked for. One that is gone before them counts as removed.
    pub status: Status,
    /// "12 blocks" or, in a log, "7 changes".
    pub size: String,
}

pub(super) type StatusOf<'a> = &'a dyn Fn(Subject, Range<usize>) -> Option<Status>;

#[derive(Default)]
pub(super) struct Catalog {
    /// By a name that no other has.
    functions: IndexMap<String, Function, FxBuildHasher>,
    indices: FxHashMap<FunctionId, usize>,
    titles: OnceCell<Vec<Title>>,
}

struct Title {
    short: String,
    demangled: Option<String>,
}

impl Catalog {
    pub fn new(timeline: &dyn Timeline) -> Catalog {
        let mut catalog = Catalog::default();
        for function in timeline.functions() {
            let is_taken =
                |key: &str| catalog.functions.contains_key(key) || key == Listing::MODULE_NAME;
            let mut key = match &function.module {
                Some(module) if is_taken(&function.name) => format!("{} ({module})", function.name),
                _ => function.name.clone(),
            };
            // Unnamed functions of two versions can share a number.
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
                demangled: self.title_of(subject).and_then(|title| title.demangled.clone()),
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

    /// What `--function` takes for it: `OLD=NEW` if its versions have different names.
    pub fn both_names(&self, subject: Subject) -> String {
        match self.function(subject).and_then(|(_, function)| function.former_name.as_ref()) {
            Some(former) => format!("{former}={}", self.symbol(subject)),
            None => self.symbol(subject).into(),
        }
    }

    pub fn title(&self, subject: Subject) -> String {
        match (subject, self.title_of(subject)) {
            (_, Some(title)) => title.short.clone(),
            (Subject::Module, _) => "Outside functions".into(),
            _ => "call graph".into(),
        }
    }

    fn title_of(&self, subject: Subject) -> Option<&Title> {
        let Subject::Function(id) = subject else { return None };
        self.titles.get_or_init(|| self.all_titles()).get(*self.indices.get(&id)?)
    }

    fn all_titles(&self) -> Vec<Title> {
        let demangled: Vec<Option<String>> =
            self.functions.values().map(|function| demangle(&function.name)).collect();
        let wholes: Vec<&str> = demangled.iter().flatten().map(String::as_str).collect();
        let mut labels = shortened(&wholes, Detail::Parameters).into_iter();
        let mut copies = FxHashMap::<String, usize>::default();
        let titles = self.functions.iter().zip(demangled).map(|((key, function), demangled)| {
            let Some(label) = demangled.as_ref().and_then(|_| labels.next()) else {
                return Title { short: key.clone(), demangled };
            };
            let mut short = label + &key[function.name.len()..];
            // The variants of a constructor, and Rust's instances, differ only when mangled.
            let copy = copies.entry(short.clone()).or_default();
            *copy += 1;
            if *copy > 1 {
                short += &format!(" #{copy}");
            }
            Title { short, demangled }
        });
        titles.collect()
    }

    fn function(&self, subject: Subject) -> Option<(&String, &Function)> {
        let Subject::Function(id) = subject else { return None };
        self.functions.get_index(*self.indices.get(&id)?)
    }
}
