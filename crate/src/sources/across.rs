//! A position of one timeline and a position of another, as a timeline of one step.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diff::{self, Comparison};
use crate::ir::{GlobalId, Module};
use crate::listing::{Links, Listing, ListingOptions, Pairing, Side};
use crate::names::rust_path;
use crate::timeline::{Change, Function, FunctionId, SourceFile, Step, Subject, Timeline};

/// One function, as either of two timelines has it.
pub(crate) type Partners = [Option<Function>; 2];

pub(crate) struct Across {
    pub timelines: [Rc<dyn Timeline>; 2],
    pub positions: [usize; 2],
    pub functions: Vec<Partners>,
}

/// Pairs functions by name: those of the first timeline in their order, and then the new ones.
pub(crate) fn partners(timelines: [&dyn Timeline; 2]) -> Vec<Partners> {
    let functions = timelines.map(Timeline::functions);
    let mut links = Links::new(functions.each_ref().map(Vec::len));
    // The hash in a Rust name changes with the compiler and its flags.
    let keys: [fn(&str) -> Option<String>; 2] = [|name| Some(name.into()), rust_path];
    for key in keys {
        let mut waiting = FxHashMap::<String, VecDeque<usize>>::default();
        for old in links.unpaired(Side::Before) {
            if let Some(key) = key(&functions[0][old].name) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in links.unpaired(Side::After) {
            let namesakes = key(&functions[1][new].name).and_then(|key| waiting.get_mut(&key));
            if let Some(old) = namesakes.and_then(VecDeque::pop_front) {
                links.join([old, new]);
            }
        }
    }
    let kept = (0..functions[0].len()).map(|old| [Some(old), links.partner(Side::Before, old)]);
    let added = links.unpaired(Side::After).into_iter().map(|new| [None, Some(new)]);
    let both = |indices: [Option<usize>; 2]| {
        Side::BOTH.map(|side| Some(functions[side][indices[side]?].clone()))
    };
    kept.chain(added).map(both).collect()
}

impl Across {
    /// The timeline at one of the two ends, what that calls a subject, and the position in it.
    fn end(&self, subject: Subject, position: usize) -> Option<(&dyn Timeline, Subject, usize)> {
        let side = position.min(1);
        let subject = match subject {
            Subject::Function(id) => Subject::Function(self.id(id, side)?),
            // What only one side knows has not been added or removed.
            _ if self.knows(subject) => subject,
            _ => return None,
        };
        Some((&*self.timelines[side], subject, self.positions[side]))
    }

    fn id(&self, function: FunctionId, side: usize) -> Option<FunctionId> {
        Some(self.functions.get(function.0)?[side].as_ref()?.id)
    }

    fn knows(&self, subject: Subject) -> bool {
        Side::BOTH.iter().all(|&side| self.timelines[side].has(subject, self.positions[side]))
    }
}

impl Timeline for Across {
    fn step_count(&self) -> usize {
        1
    }

    fn step(&self, _: usize) -> Step<'_> {
        Step::default()
    }

    fn functions(&self) -> Vec<Function> {
        let functions = self.functions.iter().enumerate().filter_map(|(index, [old, new])| {
            let newest = new.as_ref().or(old.as_ref())?;
            let former_name = old.as_ref().map(|old| &old.name).filter(|old| **old != newest.name);
            Some(Function {
                id: FunctionId(index),
                former_name: former_name.cloned(),
                ..newest.clone()
            })
        });
        functions.collect()
    }

    fn has(&self, subject: Subject, position: usize) -> bool {
        self.end(subject, position).is_some_and(|(timeline, subject, at)| timeline.has(subject, at))
    }

    fn listing(
        &self,
        subject: Subject,
        position: usize,
        options: ListingOptions,
    ) -> Option<Rc<Listing>> {
        let (timeline, subject, position) = self.end(subject, position)?;
        timeline.listing(subject, position, options)
    }

    fn text(&self, subject: Subject, position: usize) -> Option<String> {
        let (timeline, subject, position) = self.end(subject, position)?;
        timeline.text(subject, position)
    }

    fn pairing(&self, _: Subject, steps: Range<usize>, listings: [&Listing; 2]) -> Pairing {
        match steps.is_empty() {
            true => Pairing::by_anchors(listings),
            false => diff::pair_by_structure(listings, Rc::default()),
        }
    }

    fn changes(&self, subject: Subject) -> Vec<Change> {
        Comparison::change(self, subject, 0).into_iter().collect()
    }

    fn size(&self, function: FunctionId, _: [usize; 2]) -> String {
        let size = |side: usize| {
            Some(self.timelines[side].size(self.id(function, side)?, [self.positions[side]; 2]))
        };
        size(0).or_else(|| size(1)).unwrap_or_default()
    }

    fn sources(&self) -> &[SourceFile] {
        self.timelines[Side::After].sources()
    }

    /// The checker pairs functions by name, so it must not see two that are paired otherwise.
    fn module(&self, position: usize) -> Option<Rc<Module>> {
        let is_renamed = |partners: &Partners| matches!(partners, [Some(old), Some(new)] if old.name != new.name);
        let side = position.min(1);
        let is_by_name = !self.functions.iter().any(is_renamed);
        is_by_name.then(|| self.timelines[side].module(self.positions[side]))?
    }

    fn global(&self, function: FunctionId, position: usize) -> Option<GlobalId> {
        let side = position.min(1);
        self.timelines[side].global(self.id(function, side)?, self.positions[side])
    }
}
