//! Two versions of one function, with what corresponds to what.

use std::rc::Rc;

use super::{GraphDiff, compare, declarations, matcher};
use crate::listing::{Anchor, Form, LineKind, Listing, Pairing, Part, Renames, Side, TokenKind};

/// Two listings and their pairing. At least one of the two is there.
pub struct Pair {
    /// A version that is not there has an empty listing.
    pub(super) listings: [Rc<Listing>; 2],
    pub(super) exists: [bool; 2],
    pub(super) pairing: Pairing,
}

/// Pairs two listings that know nothing of each other.
pub fn pair_by_structure(listings: [&Listing; 2], renames: Rc<Renames>) -> Pairing {
    match listings.map(|listing| listing.form) {
        [old, new] if old != new => Pairing::new(listings),
        [Form::Declarations | Form::CallGraph, _] => declarations::pair(listings, renames),
        [Form::ControlFlow | Form::Dataflow, _] => matcher::pair(listings, renames),
    }
}

impl Pair {
    /// `pair` is asked only if both listings are there. `None` if neither is.
    pub fn new(
        listings: [Option<Rc<Listing>>; 2],
        pair: impl FnOnce([&Listing; 2]) -> Pairing,
    ) -> Option<Pair> {
        let exists = listings.each_ref().map(Option::is_some);
        let listings = listings.map(Option::unwrap_or_default);
        let both = listings.each_ref().map(|listing| &**listing);
        let pairing = match exists {
            [true, true] => pair(both),
            [false, false] => return None,
            _ => Pairing { shares_anchors: true, ..Pairing::new(both) },
        };
        Some(Pair { listings, exists, pairing })
    }

    /// What differs between the two.
    pub fn diff(&self) -> GraphDiff {
        compare::compare(self)
    }

    /// `None` if that version does not have the function.
    pub fn listing(&self, side: Side) -> Option<&Listing> {
        self.exists[side].then(|| &*self.listings[side])
    }

    /// Whether each version that is there can be listed as dataflow.
    pub fn offers_dataflow(&self) -> bool {
        Side::BOTH.iter().filter_map(|side| self.listing(*side)).all(|it| it.offers_dataflow)
    }

    /// The same, and empty where that version does not have the function.
    pub(crate) fn shared_listing(&self, side: Side) -> Rc<Listing> {
        self.listings[side].clone()
    }

    /// What the diff calls a part of one side. Partners have the same anchor.
    pub fn anchor(&self, side: Side, part: Part) -> Anchor {
        let anchor = self.listings[side].anchor(part);
        match (side, self.pairing.partner(side, part)) {
            (Side::After, _) => anchor,
            (Side::Before, Some(partner)) => self.listings[Side::After].anchor(partner),
            (Side::Before, None) if self.pairing.shares_anchors => anchor,
            (Side::Before, None) => anchor.only_before(),
        }
    }

    /// The part of one side that the diff calls by this anchor.
    pub fn part(&self, side: Side, anchor: Anchor) -> Option<Part> {
        self.listings[side].parts().find(|part| self.anchor(side, *part) == anchor)
    }

    /// The partner of a part, if the pairing is certain. A call is not the call of another
    /// function that stands in its place, though the diff shows the two as one changed line.
    pub fn counterpart(&self, side: Side, part: Part) -> Option<Part> {
        let partner = self.pairing.partner(side, part)?;
        let (Part::Line(line), Part::Line(other)) = (part, partner) else { return Some(partner) };
        let callees = [(side, line), (side.other(), other)].map(|(side, line)| {
            let line = &self.listings[side].lines[line];
            let callee = line.text.first(TokenKind::Global)?;
            line.is_call.then(|| line.text.spelling(callee))
        });
        let is_recorded = self.pairing.shares_anchors;
        let is_other_call = matches!(callees, [Some(old), Some(new)] if old != new);
        (is_recorded || !is_other_call).then_some(partner)
    }

    /// What stands on the other side for a part that has no counterpart: the block that it was merged
    /// into, or the line whose value took the place of its own.
    pub fn replacement(&self, side: Side, part: Part) -> Option<Part> {
        let [listing, other] = [side, side.other()].map(|side| &self.listings[side]);
        match part {
            Part::Block(block) if side == Side::Before => {
                self.pairing.merge_targets[block].map(Part::Block)
            }
            Part::Line(line) => self.pairing.partner(side, part).or_else(|| {
                let value = listing.lines[line].text.defined().next()?;
                let partner = self.pairing.values.partner(side, value);
                other.find(other.values[partner.or_else(|| self.stand_in(side, value))?].anchor)
            }),
            Part::Block(_) | Part::Value(_) => None,
        }
    }

    /// The value that the other side has in the place of this one, in a line that uses it.
    fn stand_in(&self, side: Side, value: usize) -> Option<usize> {
        self.pairing.lines.pairs().into_iter().find_map(|lines| {
            let [here, there] =
                [side, side.other()].map(|side| &self.listings[side].lines[lines[side]].text);
            let place = here.used().position(|used| used == value)?;
            (here.used().count() == there.used().count()).then(|| there.used().nth(place))?
        })
    }

    pub(super) fn both(&self) -> [&Listing; 2] {
        self.listings.each_ref().map(|listing| &**listing)
    }

    /// Whether a line stands for a declaration that its text lacks.
    pub(super) fn is_assumed(&self, side: Side, line: usize) -> bool {
        self.listings[side].lines[line].kind == LineKind::Assumed
    }
}
