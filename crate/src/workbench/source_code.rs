//! The source code of a drawing's function, and what became of each of its lines.

use std::collections::BTreeMap;

use super::drawing::counts_line;
use super::{Drawing, Match};
use crate::diff::{DiffOptions, Line, LineStatus, Side};
use crate::listing::{Listing, file_name};
use crate::render::View;

/// The file that a function is written in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceCode {
    /// As the compiler was given it.
    pub path: String,
    /// If the IR embeds it, a log has recorded it, or it is among the files that were offered.
    pub text: Option<String>,
    /// Those that either version has code for, in order.
    pub lines: Vec<SourceLine>,
}

/// One line of source code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// From 1.
    pub number: u32,
    /// How many instructions come from it, before and after.
    pub instructions: [usize; 2],
    /// Whether one of them is part of the change.
    pub is_changed: bool,
}

/// The step after which no instruction comes from a line any more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Its index.
    pub step: usize,
    /// As its compiler names it.
    pub pass: String,
    /// A log does not print what some earlier step did, so that may be to blame.
    pub is_uncertain: bool,
}

impl Drawing {
    /// `None` if no line has a position. `offered` has the names and texts of files that the user gave.
    pub fn source_code(&self, offered: &[(String, String)]) -> Option<SourceCode> {
        let path = self.whole().source_file.as_deref()?;
        let mut lines = BTreeMap::new();
        for line in self.whole().blocks.iter().flat_map(|block| &block.lines) {
            for (side, text) in Side::BOTH.into_iter().zip([&line.before, &line.after]) {
                for number in text.iter().flat_map(|text| source_lines(text, path)) {
                    let blank = SourceLine { number, instructions: [0; 2], is_changed: false };
                    let entry = lines.entry(number).or_insert(blank);
                    entry.instructions[side] += 1;
                    entry.is_changed |= line.status != LineStatus::Same;
                }
            }
        }
        let text = self.embedded_source().or_else(|| text_of(path, offered));
        Some(SourceCode { path: path.into(), text, lines: lines.into_values().collect() })
    }

    /// The flag that would give source lines, if the picture refers to them and does not have them.
    pub fn source_advice(&self) -> Option<&'static str> {
        let listings = Side::BOTH.into_iter().filter_map(|side| self.compared.pair.listing(side));
        let advice = "This has debug locations, and not the metadata that they refer to. LLVM \
            prints their lines with -print-inst-debug-locs, or all of it with -print-module-scope.";
        let is_unresolved = listings.into_iter().any(|listing| listing.has_unknown_positions);
        (is_unresolved && self.whole().source_file.is_none()).then_some(advice)
    }

    /// The lines of a view that come from a line of the function's file.
    pub fn from_source_line(&self, view: View, number: u32) -> Vec<Match> {
        let Some(path) = self.whole().source_file.as_deref() else { return Vec::new() };
        self.matches(view, &|_| false, &|line| {
            let is_from_it = |text: &Line| source_lines(text, path).contains(&number);
            counts_line(view, line) && view.sides(line).any(is_from_it)
        })
    }

    /// `None` if the line has code at the end, or had none in the picture or at the start.
    pub fn loss_of_source_line(&self, number: u32) -> Option<Loss> {
        let (timeline, subject) = (&self.source.timeline, self.compared.subject);
        let path = self.whole().source_file.as_deref()?;
        let has_it = |position: usize| {
            let listing = timeline.listing(subject, position, DiffOptions::default());
            listing.is_some_and(|listing| has_source_line(&listing, path, number))
        };
        let [before, after] = timeline.ends(subject, self.compared.steps.clone());
        let mut last_with = [after, before, 0].into_iter().find(|position| has_it(*position))?;
        let mut first_without = timeline.step_count();
        if has_it(first_without) {
            return None;
        }
        while last_with + 1 < first_without {
            let middle = last_with.midpoint(first_without);
            *if has_it(middle) { &mut last_with } else { &mut first_without } = middle;
        }
        let change = timeline.changes(subject).into_iter().find(|change| change.step == last_with);
        Some(Loss {
            step: last_with,
            pass: timeline.step(last_with).pass.into(),
            is_uncertain: change.is_some_and(|change| change.is_uncertain),
        })
    }

    fn embedded_source(&self) -> Option<String> {
        let (timeline, subject) = (&self.source.timeline, self.compared.subject);
        let options = DiffOptions { embeds_source: true, ..DiffOptions::default() };
        let mut ends = timeline.ends(subject, self.compared.steps.clone()).into_iter().rev();
        ends.find_map(|position| timeline.listing(subject, position, options)?.source_text.clone())
    }
}

/// Each once, with those of the calls that it was inlined through.
fn source_lines(line: &Line, path: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for position in line.position.iter().flat_map(|position| position.chain()) {
        if *position.file == *path && !numbers.contains(&position.line) {
            numbers.push(position.line);
        }
    }
    numbers
}

fn has_source_line(listing: &Listing, path: &str, number: u32) -> bool {
    let mut positions = listing.lines.iter().flat_map(|line| &line.position).flat_map(|inner| inner.chain());
    positions.any(|position| position.line == number && *position.file == *path)
}

/// By its whole path or else, since a browser tells no more of a file, by its name.
fn text_of(path: &str, files: &[(String, String)]) -> Option<String> {
    let exact = files.iter().find(|(name, _)| name == path);
    let found = exact.or_else(|| files.iter().find(|(name, _)| file_name(name) == file_name(path)));
    found.map(|(_, text)| text.clone())
}
