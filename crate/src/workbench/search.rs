//! The steps at which lines with some text come and go. Only printed text is searched, and none is parsed.
//!
//! A line that only gets other operands, flags or numbers has neither come nor gone. It is taken for
//! the same as long as it has the same opcode, and the same word where the text is.

use rustc_hash::FxHashMap;

use super::needle::{Hit, Needle};
use super::{Result, Workbench};
use crate::digest::{mix, of_text};
use crate::sorting::Order;
use crate::timeline::{FunctionId, Subject};

/// What one step did to the lines of one function that hold a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting<'w> {
    /// From 0.
    pub step: usize,
    /// The function.
    pub subject: Subject,
    /// As its compiler names it.
    pub name: &'w str,
    /// The lines that came, as they are printed after the step.
    pub came: Vec<String>,
    /// The lines that went, as they were printed before it.
    pub went: Vec<String>,
    /// It may be the work of an earlier step, whose result a log does not print.
    pub is_uncertain: bool,
}

/// A line that holds the text, with two digests: of all but its numbers, and of what it is taken for.
struct Line {
    text: String,
    keys: [u64; 2],
}

impl Workbench {
    /// Each step at which a line that holds `text`, mangled or demangled, comes or goes, in order. It
    /// looks in what is so called or, without a name, in every function. Case counts.
    pub fn search(&self, text: &str, name: Option<&str>) -> Result<Vec<Sighting<'_>>> {
        let (needle, mut sightings) = (Needle::new(text), Vec::new());
        for subject in self.subjects(name)? {
            if let (Subject::Function(function), false) = (subject, text.trim().is_empty()) {
                self.search_in(function, &needle, &mut sightings);
            }
        }
        sightings.order_by(|sighting| sighting.step);
        Ok(sightings)
    }

    fn search_in<'w>(&'w self, function: FunctionId, needle: &Needle, all: &mut Vec<Sighting<'w>>) {
        let (subject, mut old) = (Subject::Function(function), Vec::new());
        let (name, changes) =
            (self.source.catalog.symbol(subject), self.timeline().changes(subject));
        let is_wanted = |text: &str| !needle.hits(text).is_empty();
        self.timeline().visit_texts(function, &is_wanted, &mut |position, text| {
            let new: Vec<Line> = needle.hits(text).iter().map(Line::new).collect();
            if let Ok(at) = changes.binary_search_by_key(&position, |change| change.step + 1) {
                let [went, came] = unpaired([&old, &new]);
                let (step, is_uncertain) = (changes[at].step, changes[at].is_uncertain);
                if !came.is_empty() || !went.is_empty() {
                    all.push(Sighting { step, subject, name, came, went, is_uncertain });
                }
            }
            old = new;
        });
    }
}

impl Line {
    fn new(Hit { line, word }: &Hit) -> Line {
        // A name keeps its digits, but those of a value drift.
        let word = if word.contains('@') { of_text(word) } else { without_numbers(word) };
        let identity = mix(of_text(opcode(line)), word);
        Line { text: (*line).into(), keys: [mix(identity, without_numbers(line)), identity] }
    }
}

/// The lines of either side that have no partner. Those that are most alike are paired first.
fn unpaired(sides: [&[Line]; 2]) -> [Vec<String>; 2] {
    let mut left = sides.map(|lines| lines.iter().collect::<Vec<_>>());
    for key in 0..2 {
        let mut surplus = FxHashMap::<u64, isize>::default();
        for (lines, sign) in left.iter().zip([-1, 1]) {
            for line in lines {
                *surplus.entry(line.keys[key]).or_default() += sign;
            }
        }
        for (lines, sign) in left.iter_mut().zip([-1, 1]) {
            lines.retain(|line| {
                let count = surplus.entry(line.keys[key]).or_default();
                let is_left = count.signum() == sign;
                *count -= if is_left { sign } else { 0 };
                is_left
            });
        }
    }
    left.map(|lines| lines.iter().map(|line| line.text.clone()).collect())
}

/// The first word after the result, but for the flags that may stand before an opcode.
fn opcode(line: &str) -> &str {
    let is_assignment = !line.starts_with("define ");
    let rest = line.split_once(" = ").filter(|_| is_assignment).map_or(line, |(_, rest)| rest);
    let mut words = rest.split([' ', '(']);
    let is_flag = |word: &&str| ["tail", "musttail", "notail", "nsw", "nuw"].contains(word);
    let opcode = words.find(|word| !is_flag(word)).unwrap_or_default();
    // Where operators stand between operands, this is a name such as `sum_12`, whose number drifts.
    let unnumbered = opcode.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == ';');
    match opcode {
        _ if opcode.ends_with(':') => "label",
        _ if unnumbered.ends_with(['_', '.']) => unnumbered,
        _ => opcode,
    }
}

fn without_numbers(text: &str) -> u64 {
    let parts = text.split(|sign: char| sign.is_ascii_digit()).filter(|part| !part.is_empty());
    parts.fold(0, |sum, part| mix(sum, of_text(part)))
}
