//! All that is known about one value, block or function of a drawing.

use std::rc::Rc;

use super::{Drawing, Origin, Place};
use crate::diagnostic::Span;
use crate::diff::{DiffOptions, EdgeKind, Form, Status};
use crate::listing::{Anchor, Listing, Part, Side};
use crate::render::View;
use crate::timeline::{Event, Subject};
use crate::wording::plural;

/// What a card about a selection says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// The line, or the name of the block or value.
    pub title: String,
    /// Short sentences, such as "2 uses before, 1 after".
    pub facts: Vec<String>,
    /// The line of the function's source file that it comes from.
    pub source_line: Option<u32>,
    /// `None` if neither version in the picture has it.
    pub place: Option<Place>,
    /// Where each text that the timeline was made from has it: the one of a run, or both of two.
    pub spans: Vec<Option<Span>>,
    /// Its history, with the pass of each event.
    pub events: Vec<(String, Event)>,
    /// The name of the function to open, if it is one and has a body.
    pub function: Option<String>,
}

/// A part of the listing at some position.
struct Located {
    position: usize,
    listing: Rc<Listing>,
    part: Part,
}

impl Drawing {
    /// `None` if no version of the subject has the anchor.
    pub fn inspect(&self, view: View, anchor: Anchor) -> Option<Details> {
        let found = self.find(view, anchor);
        let Located { position, listing, part } = self.locate(anchor)?;
        let shown = found.as_ref().and_then(|found| found.line?.newest());
        let title = match part {
            _ if listing.form == Form::CallGraph => found.as_ref()?.block.label.clone(),
            Part::Line(line) => {
                shown.map_or(&listing.lines[line].text.string, |line| &line.text).clone()
            }
            Part::Block(block) => format!("{}:", listing.blocks[block].label),
            Part::Value(value) => listing.values[value].name.clone(),
        };
        let mut facts = match part {
            _ if listing.form == Form::CallGraph => self.call_facts(anchor),
            _ if listing.form == Form::Declarations => Vec::new(),
            Part::Line(_) | Part::Block(_) if found.is_none() => {
                vec!["Neither version in this picture has it.".into()]
            }
            Part::Block(_) => self.edge_facts(anchor),
            Part::Line(line) if !defines_own_value(&listing, line) => Vec::new(),
            Part::Line(_) | Part::Value(_) => vec![self.uses(anchor)],
        };
        let position_of = |line: usize| listing.lines[line].position.as_deref();
        let origin = if let Part::Line(line) = part { position_of(line) } else { None };
        facts.extend(origin.map(|origin| format!("From {origin}")));
        let file = self.whole().source_file.as_deref();
        let source_line = origin.zip(file).and_then(|(origin, file)| origin.line_in(file));
        let timeline = &self.source.timeline;
        let history = timeline.history(self.compared.subject, position, listing.anchor(part));
        if history.is_cut_short {
            facts.push("The function is large, so only the nearer steps were followed.".into());
        }
        let with_pass = |event: Event| (timeline.step(event.step).pass.to_owned(), event);
        Some(Details {
            title,
            facts,
            source_line,
            place: found.as_ref().map(|found| found.place),
            spans: self.spans(anchor),
            events: history.events.into_iter().map(with_pass).collect(),
            function: found.and_then(|found| self.function_of(found.block)).map(String::from),
        })
    }

    /// What this drawing calls the thing that was selected in another of the same subject: itself, or
    /// else what it was merged into or replaced by. `None` if nothing is left of it, or there yet.
    pub fn follow(&self, previous: &Drawing, anchor: Anchor) -> Option<Anchor> {
        let (subject, timeline) = (self.compared.subject, &self.source.timeline);
        if subject != previous.compared.subject {
            return None;
        }
        let is_same_timeline = Rc::ptr_eq(&self.source, &previous.source);
        if timeline.first_position(subject, anchor).is_some() && self.has(anchor) {
            return Some(anchor);
        }
        let from =
            if is_same_timeline { previous.locate(anchor) } else { self.locate_in_run(anchor) }?;
        let ends = timeline.ends(subject, self.compared.steps.clone());
        let side = if from.position < ends[Side::After] { Side::Before } else { Side::After };
        let (here, steps) = match from.position <= ends[side] {
            true => (Side::Before, from.position..ends[side]),
            false => (Side::After, ends[side]..from.position),
        };
        if steps.is_empty() {
            return Some(self.compared.pair.anchor(side, from.part));
        }
        let pair = self.source.comparison(steps).pair(subject, DiffOptions::default())?;
        let part = pair.listing(here)?.find(from.listing.anchor(from.part))?;
        let part = pair.counterpart(here, part).or_else(|| pair.replacement(here, part))?;
        let anchor = pair.listing(here.other())?.anchor(part);
        let part = self.compared.pair.listing(side)?.find(anchor)?;
        Some(self.compared.pair.anchor(side, part))
    }

    fn has(&self, anchor: Anchor) -> bool {
        Side::BOTH.into_iter().any(|side| self.compared.pair.part(side, anchor).is_some())
    }

    /// In the newer version of the picture that has it, or else anywhere in a run.
    fn locate(&self, anchor: Anchor) -> Option<Located> {
        let (pair, subject) = (&self.compared.pair, self.compared.subject);
        let ends = self.source.timeline.ends(subject, self.compared.steps.clone());
        let in_picture = [Side::After, Side::Before].into_iter().find_map(|side| {
            let part = pair.part(side, anchor)?;
            Some(Located { position: ends[side], listing: pair.shared_listing(side), part })
        });
        in_picture.or_else(|| self.locate_in_run(anchor))
    }

    /// At the first position that has it.
    fn locate_in_run(&self, anchor: Anchor) -> Option<Located> {
        let (timeline, subject) = (&self.source.timeline, self.compared.subject);
        let position = timeline.first_position(subject, anchor)?;
        let listing = match position == self.compared.steps.start {
            true => self.compared.pair.shared_listing(Side::Before),
            false => timeline.listing(subject, position, DiffOptions::default())?,
        };
        Some(Located { position, part: listing.find(anchor)?, listing })
    }

    fn spans(&self, anchor: Anchor) -> Vec<Option<Span>> {
        let span = |listing: &Listing, part| match (self.compared.subject, part) {
            (Subject::CallGraph, Part::Line(line)) => listing.span(Part::Block(line)),
            _ => listing.span(part),
        };
        let pair = &self.compared.pair;
        match self.source.origin {
            Origin::Run(_) => {
                let original = self.locate_in_run(anchor).filter(|found| found.position == 0);
                vec![original.and_then(|found| span(&found.listing, found.part))]
            }
            Origin::Texts(..) => {
                Side::BOTH.map(|side| span(pair.listing(side)?, pair.part(side, anchor)?)).into()
            }
            Origin::Other => Vec::new(),
        }
    }

    fn uses(&self, anchor: Anchor) -> String {
        let pair = &self.compared.pair;
        let counts = Side::BOTH.map(|side| {
            let Some(listing) = pair.listing(side) else { return 0 };
            let used = listing.lines.iter().flat_map(|line| line.text.used());
            used.filter(|value| pair.anchor(side, Part::Value(*value)) == anchor).count()
        });
        before_and_after(counts, "use")
    }

    fn edge_facts(&self, anchor: Anchor) -> Vec<String> {
        let block = self.whole().blocks.iter().find(|block| block.anchor == anchor);
        let faults = block.into_iter().flat_map(|block| block.faults.iter().cloned());
        let predecessors = before_and_after(self.degree(anchor, true), "predecessor");
        [predecessors].into_iter().chain(faults).collect()
    }

    fn call_facts(&self, anchor: Anchor) -> Vec<String> {
        let [callers, callees] = [true, false].map(|is_inward| self.degree(anchor, is_inward));
        vec![before_and_after(callers, "caller"), before_and_after(callees, "callee")]
    }

    /// How many edges go into a block, or out of it, before and after.
    fn degree(&self, anchor: Anchor, is_inward: bool) -> [usize; 2] {
        let diff = self.whole();
        [Status::Added, Status::Removed].map(|absent| {
            let edges = diff
                .edges
                .iter()
                .filter(|edge| edge.status != absent && edge.kind == EdgeKind::Flow);
            let ends = edges.map(|edge| if is_inward { edge.to } else { edge.from });
            ends.filter(|end| diff.blocks[*end].anchor == anchor).count()
        })
    }
}

fn defines_own_value(listing: &Listing, line: usize) -> bool {
    let line = &listing.lines[line];
    line.text.defined().any(|value| listing.values[value].anchor == line.anchor)
}

fn before_and_after([before, after]: [usize; 2], noun: &str) -> String {
    match before == after {
        true => plural(after, noun),
        false => format!("{} before, {after} after", plural(before, noun)),
    }
}
