//! The source code of a drawing's function, and what became of each of its lines.

use std::collections::{BTreeMap, BTreeSet};

use super::drawing::counts_line;
use super::remarks::is_same_file;
use super::{Drawing, Match, Origin};
use crate::diff::{DiffOptions, Line, LineStatus, Side, Status};
use crate::listing::{Listing, file_name};
use crate::render::View;
use crate::timeline::Remark;

/// So many lines are shown around one with code, and a gap that is no longer is shown whole.
const CONTEXT_LINES: u32 = 3;
const LONGEST_GAP: u32 = 60;

/// The file that a function is written in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceCode {
    /// As the compiler was given it.
    pub path: String,
    /// The IR embeds its text, a log has recorded it, or it is among the files that were offered.
    pub has_text: bool,
    /// Those that either version has code for and, with the text, those around them. In order.
    pub lines: Vec<SourceLine>,
}

/// One line of source code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// From 1.
    pub number: u32,
    /// Without its line break.
    pub text: Option<String>,
    /// How many instructions come from it, before and after.
    pub instructions: [usize; 2],
    /// What became of those. `None` if there are none.
    pub status: Option<Status>,
    /// What any step said about it, each with that step if it is known.
    pub remarks: Vec<(Option<usize>, Remark)>,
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
        let path = &self.source_path()?;
        let mut remarks = BTreeMap::<u32, Vec<_>>::new();
        for (step, remark) in self.all_remarks() {
            let place =
                remark.source.as_ref().filter(|it| it.line > 0 && is_same_file(&it.file, path));
            if let Some(line) = place.map(|place| place.line) {
                remarks.entry(line).or_default().push((step, remark));
            }
        }
        let mut lines = BTreeMap::new();
        for line in self.whole().blocks.iter().flat_map(|block| &block.lines) {
            for (side, text) in Side::BOTH.into_iter().zip([&line.before, &line.after]) {
                for number in text.iter().flat_map(|text| source_lines(text, path)) {
                    let (instructions, is_same) = lines.entry(number).or_insert(([0; 2], true));
                    instructions[side] += 1;
                    *is_same &= line.status == LineStatus::Same;
                }
            }
        }
        let embedded = self.embedded_source();
        let recorded = self.source.source_file(path).map(|file| &*file.text);
        let text = embedded.as_deref().or(recorded).or_else(|| text_of(path, offered));
        let texts: Vec<&str> = text.iter().flat_map(|text| text.lines()).collect();
        let numbers: BTreeSet<u32> = lines.keys().chain(remarks.keys()).copied().collect();
        let numbers = with_context(numbers.into_iter(), texts.len() as u32);
        let lines = numbers.into_iter().map(|number| {
            let text = texts.get(number as usize - 1).map(|text| (*text).to_owned());
            let remarks = remarks.remove(&number).unwrap_or_default();
            let Some(&(instructions, is_same)) = lines.get(&number) else {
                return SourceLine { number, text, remarks, ..SourceLine::default() };
            };
            let status = Some(Status::of(instructions.map(|count| count > 0), || is_same));
            SourceLine { number, text, instructions, status, remarks }
        });
        Some(SourceCode { path: path.into(), has_text: text.is_some(), lines: lines.collect() })
    }

    /// The name of the file that the function is written in, without its folders.
    pub fn source_name(&self) -> Option<String> {
        Some(file_name(&self.source_path()?).into())
    }

    /// The flag that would give source lines, if the picture refers to them and does not have them.
    pub fn source_advice(&self) -> Option<&'static str> {
        let mut listings =
            Side::BOTH.into_iter().filter_map(|side| self.compared.pair.listing(side));
        let advice = "This has debug locations, and not the metadata that they refer to. LLVM \
            prints their lines with -print-inst-debug-locs, or all of it with -print-module-scope.";
        listings.any(|listing| listing.lacks_positions()).then_some(advice)
    }

    /// The lines of a view that come from a line of the function's file.
    pub fn code_of_source_line(&self, view: View, number: u32) -> Vec<Match> {
        let Some(path) = self.whole().source_file.as_deref() else { return Vec::new() };
        self.matches(view, &|_| false, &|line| {
            let is_from_it = |text: &Line| source_lines(text, path).contains(&number);
            counts_line(view, line) && view.sides(line).any(is_from_it)
        })
    }

    /// `None` if the line has code at the end, or had none in the picture or at the start, or if
    /// a dump on the way does not give its positions.
    pub fn loss_of_source_line(&self, number: u32) -> Option<Loss> {
        let (timeline, subject) = (&self.source.timeline, self.compared.subject);
        let path = self.whole().source_file.as_deref()?;
        let has_it = |position: usize| {
            let listing = timeline.listing(subject, position, DiffOptions::default());
            let Some(listing) = listing else { return Some(false) };
            (!listing.lacks_positions()).then(|| has_source_line(&listing, path, number))
        };
        let [before, after] = timeline.ends(subject, self.compared.steps.clone());
        let mut last_with = [after, before, 0].into_iter().find(|at| has_it(*at) == Some(true))?;
        let mut first_without = timeline.step_count();
        if has_it(first_without)? {
            return None;
        }
        while last_with + 1 < first_without {
            let middle = last_with.midpoint(first_without);
            *if has_it(middle)? { &mut last_with } else { &mut first_without } = middle;
        }
        let change = timeline.changes(subject).into_iter().find(|change| change.step == last_with);
        Some(Loss {
            step: last_with,
            pass: timeline.step(last_with).pass.into(),
            is_uncertain: change.is_some_and(|change| change.is_uncertain),
        })
    }

    /// Where no instruction has a position, the remarks may still name the file.
    fn source_path(&self) -> Option<String> {
        let of_remarks =
            || self.all_remarks().into_iter().find_map(|(_, it)| Some(it.source?.file));
        self.whole().source_file.as_deref().map(Into::into).or_else(of_remarks)
    }

    /// Only another compiler's remarks have positions.
    fn all_remarks(&self) -> Vec<(Option<usize>, Remark)> {
        let steps = 0..self.source.timeline.step_count();
        match self.source.origin {
            Origin::Other => self.source.remarks_across(self.compared.subject, steps),
            Origin::Run(_) | Origin::Texts(..) => Vec::new(),
        }
    }

    fn embedded_source(&self) -> Option<String> {
        let (timeline, subject) = (&self.source.timeline, self.compared.subject);
        let options = DiffOptions { embeds_source: true, ..DiffOptions::default() };
        let mut ends = timeline.ends(subject, self.compared.steps.clone()).into_iter().rev();
        ends.find_map(|position| timeline.listing(subject, position, options)?.source_text.clone())
    }
}

/// Line numbers in order, with those around them that a file of `length` lines has.
fn with_context(numbers: impl Iterator<Item = u32>, length: u32) -> Vec<u32> {
    let (mut all, mut previous) = (Vec::new(), None::<u32>);
    for number in numbers {
        let is_near = previous.replace(number).is_some_and(|last| number - last <= LONGEST_GAP);
        let next = all.last().map_or(1, |last: &u32| last.saturating_add(1));
        let first = if is_near { next } else { next.max(number.saturating_sub(CONTEXT_LINES)) };
        all.extend(first..=number.saturating_add(CONTEXT_LINES).min(length));
        if all.last().is_none_or(|last| *last < number) {
            all.push(number);
        }
    }
    all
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
    let mut positions =
        listing.lines.iter().flat_map(|line| &line.position).flat_map(|inner| inner.chain());
    positions.any(|position| position.line == number && *position.file == *path)
}

/// By its whole path or else, since a browser tells no more of a file, by its name.
fn text_of<'f>(path: &str, files: &'f [(String, String)]) -> Option<&'f str> {
    let exact = files.iter().find(|(name, _)| name == path);
    let found = exact.or_else(|| files.iter().find(|(name, _)| file_name(name) == file_name(path)));
    found.map(|(_, text)| &**text)
}
