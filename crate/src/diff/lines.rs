//! Compares the lines of two blocks.

use super::tokens::TokenComparer;
use super::{LineDiff, LineStatus, Pair};
use crate::align;
use crate::listing::{Anchor, Form, Part, Side};

pub(super) struct LineComparer<'a> {
    pair: &'a Pair,
    tokens: TokenComparer<'a>,
}

impl<'a> LineComparer<'a> {
    pub fn new(pair: &'a Pair) -> Self {
        LineComparer { pair, tokens: TokenComparer::new(pair) }
    }

    pub fn signature(&mut self) -> LineDiff {
        let texts = Side::BOTH.map(|side| Some(&self.pair.listing(side)?.signature));
        self.tokens.compare(Anchor::SIGNATURE, texts, self.pair.pairing.shares_anchors)
    }

    /// The lines of a block that either side may lack.
    pub fn block(&mut self, blocks: [Option<usize>; 2]) -> Vec<LineDiff> {
        let [old, new] = Side::BOTH.map(|side| self.shown_lines(side, blocks[side]));
        if self.pair.listings.iter().any(|listing| listing.form == Form::Declarations) {
            return self.in_any_order(&old, &new);
        }
        // Lines that kept their order are the common subsequence; other pairs have moved.
        let partners = old.iter().map(|line| self.pair.pairing.lines.partner(Side::Before, *line));
        let kept = align::common_of_distinct(
            &partners.collect::<Vec<_>>(),
            &new.iter().copied().map(Some).collect::<Vec<_>>(),
        );
        let mut lines = Vec::with_capacity(old.len().max(new.len()));
        let [mut old_next, mut new_next] = [0, 0];
        for [old_at, new_at] in kept.into_iter().chain([[old.len(), new.len()]]) {
            lines.extend(old[old_next..old_at].iter().map(|line| self.alone(Side::Before, *line)));
            lines.extend(new[new_next..new_at].iter().map(|line| self.alone(Side::After, *line)));
            if old_at < old.len() {
                lines.push(self.line([Some(old[old_at]), Some(new[new_at])]));
            }
            [old_next, new_next] = [old_at + 1, new_at + 1];
        }
        lines
    }

    /// The lines that are gone, then those after, each with its partner wherever that stood.
    fn in_any_order(&mut self, old: &[usize], new: &[usize]) -> Vec<LineDiff> {
        let links = &self.pair.pairing.lines;
        let removed = old.iter().filter(|line| links.partner(Side::Before, **line).is_none());
        let removed = removed.map(|line| [Some(*line), None]);
        let kept = new.iter().map(|line| [links.partner(Side::After, *line), Some(*line)]);
        removed.chain(kept).map(|sides| self.line(sides)).collect()
    }

    /// An assumed declaration is shown only beside a real one.
    fn shown_lines(&self, side: Side, block: Option<usize>) -> Vec<usize> {
        let lines =
            block.map_or(0..0, |block| self.pair.listings[side].blocks[block].lines.clone());
        let is_real = |line: &usize| {
            let partner = self.pair.pairing.lines.partner(side, *line);
            !self.pair.is_assumed(side, *line)
                || partner.is_some_and(|partner| !self.pair.is_assumed(side.other(), partner))
        };
        lines.filter(is_real).collect()
    }

    /// A line that the other side lacks, or has elsewhere.
    fn alone(&mut self, side: Side, line: usize) -> LineDiff {
        let partner = self.pair.pairing.lines.partner(side, line);
        let diff = match side {
            Side::Before => self.line([Some(line), partner]),
            Side::After => self.line([partner, Some(line)]),
        };
        match (side, partner) {
            (_, None) => diff,
            (Side::Before, _) => LineDiff { status: LineStatus::MovedOut, after: None, ..diff },
            (Side::After, _) => LineDiff { status: LineStatus::MovedIn, before: None, ..diff },
        }
    }

    fn line(&mut self, indices: [Option<usize>; 2]) -> LineDiff {
        let pair = self.pair;
        let lines = Side::BOTH.map(|side| Some(&pair.listings[side].lines[indices[side]?]));
        let anchor = match indices {
            [_, Some(new)] => pair.anchor(Side::After, Part::Line(new)),
            [old, None] => pair.anchor(Side::Before, Part::Line(old.expect("a line has a side"))),
        };
        let texts = lines.map(|line| Some(&line?.text));
        // A new name for the very same instruction shows where it is defined, and not at its uses.
        let [old_anchor, new_anchor] = lines.map(|line| Some(line?.anchor));
        let compares_names = pair.pairing.shares_anchors && old_anchor == new_anchor;
        let mut diff = match indices {
            [Some(old), Some(new)]
                if pair.is_assumed(Side::Before, old) || pair.is_assumed(Side::After, new) =>
            {
                self.tokens.unmarked(anchor, LineStatus::Same, texts)
            }
            _ => self.tokens.compare(anchor, texts, compares_names),
        };
        for (side, line) in [&mut diff.before, &mut diff.after].into_iter().zip(lines) {
            if let (Some(side), Some(line)) = (side, line) {
                (side.position, side.is_call) = (line.position.clone(), line.is_call);
            }
        }
        diff
    }
}
