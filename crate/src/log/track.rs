//! The versions of one function in a log, or of what stands outside the functions.

use std::ops::Range;
use std::rc::Rc;

use super::documents::Documents;
use crate::diff::{self, Pair};
use crate::language::Language;
use crate::language::log::{Fingerprint, Splicer};
use crate::listing::{Listing, ListingOptions, Pairing};
use crate::timeline::{Change, ChangeKind, Document};

#[derive(Default)]
pub(super) struct Track {
    /// Empty for what stands outside the functions.
    pub name: String,
    pub module: usize,
    /// In the order of the log, with at most one at a position.
    pub versions: Vec<Version>,
    pub documents: Documents,
    /// The steps that ran on it and not on all of its module. They are listed once the log is read.
    pub steps: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Version {
    pub position: usize,
    pub content: Content,
    pub language: &'static Language,
    pub module: usize,
    pub fingerprint: Fingerprint,
    /// How its diff with the version before differs. One without is kept for its new names.
    pub change: Option<ChangeKind>,
    pub is_uncertain: bool,
    pub is_partial: bool,
}

#[derive(Clone)]
pub(super) enum Content {
    Absent,
    /// With what it refers to by number and a digest of that, where the dump had it.
    Alone(Rc<str>, Option<(Rc<str>, u64)>),
    /// To be spliced into the version before.
    Fragment(Rc<str>),
    /// It means nothing without its module, among whose functions it has this index.
    InModule(Rc<str>, usize),
}

impl Track {
    pub fn index_at(&self, position: usize) -> Option<usize> {
        self.versions.partition_point(|version| version.position <= position).checked_sub(1)
    }

    pub fn exists_at(&self, position: usize) -> bool {
        self.index_at(position).is_some_and(|index| self.versions[index].exists())
    }

    pub fn changes(&self) -> Vec<Change> {
        let change = |version: &Version| {
            Some(Change {
                step: version.position.checked_sub(1)?,
                kind: version.change?,
                is_uncertain: version.is_uncertain,
                is_partial: version.is_partial,
            })
        };
        self.versions.iter().filter_map(change).collect()
    }

    /// The IR and the machine code of a function have too little in common to make a good diff, and
    /// so have two modules. Of several such stages, the first that the steps changed is shown.
    pub fn ends(&self, steps: Range<usize>) -> [usize; 2] {
        let [first, end] = [steps.start, steps.end]
            .map(|position| self.versions.partition_point(|version| version.position <= position));
        let changed = (first..end).find(|index| self.versions[*index].change.is_some());
        let Some(shown) = changed.or(first.checked_sub(1)) else { return [steps.start, steps.end] };
        let is_other = |index: &usize| !self.versions[*index].shares_stage(&self.versions[shown]);
        let stage_start = (first.saturating_sub(1)..shown).rfind(is_other).map(|index| index + 1);
        let start =
            stage_start.filter(|index| *index < shown).map(|index| self.versions[index].position);
        let next_stage = (shown..end).find(is_other).map(|index| self.versions[index].position);
        [start.unwrap_or(steps.start), next_stage.map_or(steps.end, |position| position - 1)]
    }

    /// Whether the diff of two versions shows a change, if that is known without making it.
    pub fn differs(&self, [old, new]: [usize; 2]) -> Option<bool> {
        match new.checked_sub(old) {
            Some(0) => Some(false),
            Some(1) => Some(self.versions[new].change.is_some()),
            _ => self.versions[old].differs_from(&self.versions[new]),
        }
    }

    /// What the diff of the last version with the one before it shows.
    pub fn latest_change(&self) -> Option<ChangeKind> {
        let [.., old, new] = &self.versions[..] else {
            return self.versions.last().filter(|only| only.exists()).map(|_| ChangeKind::Added);
        };
        match (old.exists(), new.exists()) {
            (false, false) => None,
            (false, true) => Some(ChangeKind::Added),
            (true, false) => Some(ChangeKind::Removed),
            _ if old.module != new.module && self.name.is_empty() => None,
            _ => match old.differs_from(new) {
                Some(differs) => differs.then_some(ChangeKind::Body),
                None => self
                    .pair([self.versions.len() - 2, self.versions.len() - 1])?
                    .diff()
                    .change_kind(),
            },
        }
    }

    pub fn pair(&self, versions: [usize; 2]) -> Option<Pair> {
        let listings = versions.map(|index| self.listing(index, Default::default()).map(Rc::new));
        Pair::new(listings, |listings| self.pairing(versions, listings))
    }

    pub fn pairing(&self, versions: [usize; 2], listings: [&Listing; 2]) -> Pairing {
        // The globals of a function that stands alone are only names.
        let has_globals = self.name.is_empty()
            || versions
                .iter()
                .any(|index| matches!(self.versions[*index].content, Content::InModule(..)));
        let documents = versions.map(|index| has_globals.then(|| self.document(index)).flatten());
        let renames = match documents {
            [Some(old), Some(new)] => self.documents.renames([old, new]),
            _ => Rc::default(),
        };
        diff::pair_by_structure(listings, renames)
    }

    pub fn listing(&self, index: usize, options: ListingOptions) -> Option<Listing> {
        let (version, document) = (&self.versions[index], self.document(index)?);
        if self.name.is_empty() {
            return Some(document.declarations(options));
        }
        let function =
            if let Content::InModule(_, function) = version.content { function } else { 0 };
        let mut listing =
            (function < document.functions().len()).then(|| document.listing(function, options))?;
        // What is wrong with a function that we put together is not the compiler's fault.
        if version.is_partial {
            listing.blocks.iter_mut().for_each(|block| block.faults.clear());
            listing.incomplete = true;
        }
        Some(listing)
    }

    /// The text to show a user.
    pub fn printed(&self, index: usize) -> Option<String> {
        match self.versions[index].content {
            Content::InModule(_, function) if !self.name.is_empty() => {
                Some(self.document(index)?.text(Some(function)))
            }
            Content::Alone(_, None) | Content::Fragment(_) => {
                Some(self.versions[index].language.log.for_reading(&self.code(index)?))
            }
            _ => self.text(index),
        }
    }

    /// Splicing is slow, so fragments are passed over until one of them, or their base, is wanted.
    pub fn visit_texts(
        &self,
        is_wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(usize, &str),
    ) {
        let mut splicer: Option<Box<dyn Splicer>> = None;
        for (index, Version { position, content, language, .. }) in self.versions.iter().enumerate()
        {
            let format = language.log;
            splicer.take_if(|_| !matches!(content, Content::Fragment(_)));
            match (content, &mut splicer) {
                (Content::Absent, _) => visit(*position, ""),
                (Content::Alone(code, _), _) => visit(*position, code),
                (Content::InModule(module, at), _) => {
                    visit(*position, format.function_text(module, *at));
                }
                (Content::Fragment(fragment), Some(splicer)) => {
                    splicer.splice(fragment);
                    visit(*position, &splicer.text());
                }
                (Content::Fragment(fragment), None) => {
                    let before = index.checked_sub(1).map(|index| &self.versions[index].content);
                    if is_wanted(fragment)
                        || matches!(before, Some(Content::Alone(base, _)) if is_wanted(base))
                    {
                        splicer = self.splicer_at(index);
                        visit(*position, &splicer.as_ref().map_or(String::new(), |it| it.text()));
                    }
                }
            }
        }
    }

    /// The code alone, with any fragments spliced in.
    pub fn code(&self, index: usize) -> Option<Rc<str>> {
        match &self.versions[index].content {
            Content::Absent => None,
            Content::Alone(code, _) | Content::InModule(code, _) => Some(code.clone()),
            Content::Fragment(_) => Some(self.splicer_at(index)?.text().into()),
        }
    }

    /// The last whole version, with the fragments up to this index spliced in.
    fn splicer_at(&self, index: usize) -> Option<Box<dyn Splicer>> {
        let is_base = |version: &Version| !matches!(version.content, Content::Fragment(_));
        let base = self.versions[..=index].iter().rposition(is_base)?;
        let code = self.code(base)?;
        let mut splicer = self.versions[base].language.log.splicer(&self.name, Some(&code))?;
        for version in &self.versions[base + 1..=index] {
            if let Content::Fragment(fragment) = &version.content {
                splicer.splice(fragment);
            }
        }
        Some(splicer)
    }

    /// The code with all that it refers to.
    pub fn text(&self, index: usize) -> Option<String> {
        let definitions = match &self.versions[index].content {
            Content::Alone(_, Some((definitions, _))) => definitions,
            _ => "",
        };
        Some([&self.code(index)?, definitions].concat())
    }

    fn document(&self, index: usize) -> Option<Rc<dyn Document>> {
        let text = match &self.versions[index].content {
            Content::InModule(module, _) => module.clone(),
            _ => self.text(index)?.into(),
        };
        Some(self.documents.read(self.versions[index].language, text))
    }
}

impl Version {
    pub fn exists(&self) -> bool {
        !matches!(self.content, Content::Absent)
    }

    pub fn shares_stage(&self, other: &Version) -> bool {
        self.language == other.language && self.module == other.module
    }

    /// What the digests say, if they settle it.
    pub fn differs_from(&self, other: &Version) -> Option<bool> {
        let [old, new] = [self.fingerprint, other.fingerprint];
        let definitions = [self, other].map(|version| match version.content {
            Content::Alone(_, Some((_, digest))) => Some(digest),
            _ => None,
        });
        let has_other_definitions = matches!(definitions, [Some(old), Some(new)] if old != new);
        if self.language != other.language || old.loose != new.loose {
            Some(true)
        } else {
            (old.exact == new.exact && old.exact != 0 && !has_other_definitions).then_some(false)
        }
    }
}
