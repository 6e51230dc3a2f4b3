//! The three sources of versions, behind the questions that all of them answer.

use std::ops;
use std::rc::Rc;

use passlens::diff::{Comparison, DiffOptions, FunctionPair, GraphDiff};
use passlens::render;

use crate::input::units;
use crate::log::LogView;
use crate::run::{self, Run};
use crate::texts::Texts;
use crate::types::{FunctionEntry, Range, Span, Tally, TextDiff, Verdict};

#[derive(Clone)]
pub(crate) enum Story {
    Passes(Rc<Run>),
    /// It has one step.
    Texts(Rc<Texts>),
    Log(Rc<LogView>),
}

impl Story {
    pub fn is(&self, other: &Story) -> bool {
        match (self, other) {
            (Story::Passes(own), Story::Passes(other)) => Rc::ptr_eq(own, other),
            (Story::Texts(own), Story::Texts(other)) => Rc::ptr_eq(own, other),
            (Story::Log(own), Story::Log(other)) => Rc::ptr_eq(own, other),
            _ => false,
        }
    }

    pub fn functions(&self, range: Range) -> Vec<FunctionEntry> {
        match self {
            Story::Passes(run) => run::functions(&run.timeline, range),
            Story::Texts(texts) => texts.functions(),
            Story::Log(log) => log.functions(steps(range)),
        }
    }

    pub fn pair(&self, name: &str, range: Range) -> Option<FunctionPair> {
        match self {
            Story::Passes(run) => {
                Comparison::new(&run.timeline, run.rows(range)).pair(run.id(name)?)
            }
            Story::Texts(texts) => texts.pair(name),
            Story::Log(log) => log.function(name)?.pair(steps(range)),
        }
    }

    /// A log does not have the whole module at each step.
    pub fn call_graph(&self, range: Range) -> Option<GraphDiff> {
        match self {
            Story::Passes(run) => {
                Some(Comparison::new(&run.timeline, run.rows(range)).call_graph())
            }
            Story::Texts(texts) => Some(texts.matching.call_graph()),
            Story::Log(_) => None,
        }
    }

    pub fn check(&self, name: &str, range: Range) -> Option<Verdict> {
        match self {
            Story::Passes(run) => run.check(name, range),
            Story::Texts(texts) => texts.check(name),
            Story::Log(_) => None,
        }
    }

    /// One function or, without a name, the module.
    pub fn print(&self, name: Option<&str>, position: usize) -> Option<String> {
        match self {
            Story::Passes(run) => run.print(name, position),
            Story::Texts(texts) => texts.print(name),
            Story::Log(log) => log.function(name?)?.text_at(position),
        }
    }

    /// Counted in the diff, so that it agrees with the picture.
    pub fn tally(&self, name: &str, range: Range) -> Option<Tally> {
        if let Story::Passes(run) = self
            && !run.timeline.is_changed(run.id(name)?, run.rows(range))
        {
            return None;
        }
        let of_machine = |text: String| {
            let count = |sign| text.lines().filter(|line| line.starts_with(sign)).count();
            Tally { added: count('+'), removed: count('-'), ..Tally::default() }
        };
        self.machine_diff(name, range)
            .map(of_machine)
            .or_else(|| Some(Tally::of_lines(&self.diff(name, range)?)))
    }

    pub fn text_diff(&self, name: &str, range: Range) -> Option<TextDiff> {
        const SIGNS: [char; 4] = ['+', '-', '<', '>'];
        if let Some(text) = self.machine_diff(name, range) {
            return Some(TextDiff { text, marks: Vec::new() });
        }
        let diff = self.diff(name, range)?;
        let text = render::text(&diff);
        // The text leaves out unchanged rows only, and each of its lines ends as its row does.
        let mut rows = render::text_rows(&diff).into_iter().filter(|row| SIGNS.contains(&row.sign));
        let (mut marks, mut start) = (Vec::new(), 0);
        for line in text.split('\n') {
            let end = start + units(line);
            if line.starts_with(SIGNS)
                && let Some(row) = rows.next()
            {
                let offset = |byte: usize| end.saturating_sub(units(&row.text[byte..]));
                let changed = row.tokens.iter().filter(|token| token.changed);
                marks.extend(changed.map(|token| Span {
                    from: offset(token.range.start),
                    to: offset(token.range.end),
                }));
            }
            start = end + 1;
        }
        Some(TextDiff { text, marks })
    }

    fn diff(&self, name: &str, range: Range) -> Option<GraphDiff> {
        Some(self.pair(name, range)?.diff(DiffOptions::default()))
    }

    fn machine_diff(&self, name: &str, range: Range) -> Option<String> {
        let Story::Log(log) = self else { return None };
        log.function(name)?.machine_diff(steps(range))
    }
}

pub(crate) fn steps(range: Range) -> ops::Range<usize> {
    range.from.min(range.to)..range.to
}
