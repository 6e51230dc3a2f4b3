//! Follows one line or block through a log, by matching each version with the next.

use super::track::Track;
use crate::diff::{GraphDiff, LineStatus, Pair, Status};
use crate::listing::{Anchor, Part, Side};
use crate::timeline::{Event, History};

/// The lines that are matched in each direction, which is a few seconds' work.
const MOST_LINES: usize = 400_000;

impl Track {
    /// The life of a part of the version at `position`.
    pub fn history(&self, position: usize, anchor: Anchor) -> History {
        let mut history = History::default();
        if let Some(start) = self.index_at(position) {
            self.follow(start, anchor, Side::Before, &mut history);
            history.events.reverse();
            self.follow(start, anchor, Side::After, &mut history);
        }
        history
    }

    /// Goes from version to version towards one side, until the part has no counterpart.
    fn follow(&self, mut index: usize, mut anchor: Anchor, towards: Side, history: &mut History) {
        let (here, mut work) = (towards.other(), 0);
        while let Some(next) = self.neighbour(index, towards) {
            if work > MOST_LINES {
                history.is_cut_short = true;
                return;
            }
            let Some(pair) = self.pair([index.min(next), index.max(next)]) else { return };
            let Some(part) = pair.listing(here).and_then(|listing| listing.find(anchor)) else {
                return;
            };
            let newer = &self.versions[index.max(next)];
            if newer.change.is_some() {
                history.events.extend(event(&pair, here, part, newer.position - 1));
            }
            let (Some(counterpart), Some(there)) =
                (pair.counterpart(here, part), pair.listing(towards))
            else {
                return;
            };
            (index, anchor, work) = (next, there.anchor(counterpart), work + there.lines.len());
        }
    }

    fn neighbour(&self, index: usize, towards: Side) -> Option<usize> {
        let next = if towards == Side::Before { index.checked_sub(1)? } else { index + 1 };
        (self.versions.get(next)?.module == self.versions[index].module).then_some(next)
    }
}

/// What the step between the two versions did to a part of one.
fn event(pair: &Pair, side: Side, part: Part, step: usize) -> Option<Event> {
    let anchor = pair.anchor(side, part);
    let text = |side: Side, part: Part| match part {
        Part::Line(line) => Some(pair.listing(side)?.lines[line].text.string.clone()),
        Part::Block(_) | Part::Value(_) => None,
    };
    let (what, detail) = match (part, side) {
        (Part::Value(_), _) => return None,
        (Part::Block(_), _) => (block_event(&pair.diff(), anchor)?, None),
        _ if pair.counterpart(side, part).is_some() => line_event(pair.diff(), anchor)?,
        (_, Side::After) => ("created".into(), text(side, part)),
        (_, Side::Before) => {
            let replacement = pair.replacement(side, part).and_then(|part| text(Side::After, part));
            ("removed".into(), replacement.map(|line| format!("in its place: {line}")))
        }
    };
    Some(Event { step, what, detail, anchor })
}

fn block_event(diff: &GraphDiff, anchor: Anchor) -> Option<String> {
    let block = diff.blocks.iter().find(|block| block.anchor == anchor)?;
    let what = match block.status {
        Status::Same => return None,
        Status::Changed => "changed",
        Status::Added => "created",
        Status::Removed => "removed",
    };
    Some(block.note.clone().unwrap_or_else(|| what.into()))
}

fn line_event(diff: GraphDiff, anchor: Anchor) -> Option<(String, Option<String>)> {
    diff.blocks.into_iter().find_map(|block| {
        let mut lines = block.lines.into_iter();
        let line = lines.find(|line| line.anchor == anchor && line.after.is_some())?;
        let what = match line.status {
            LineStatus::Changed => "changed".into(),
            LineStatus::MovedIn => format!("moved to %{}", block.label),
            _ => return None,
        };
        Some((what, line.after.map(|line| line.text)))
    })
}
