//! Which parts of two listings are the same thing, however that was found out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Listing, Part};

/// One of two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The older.
    Before,
    /// The newer.
    After,
}

/// What corresponds to what in two listings.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// By their indices.
    pub blocks: Links,
    /// By their indices.
    pub lines: Links,
    /// By their indices. A value may have a partner where its line has none: one took the other's place.
    pub values: Links,
    /// For each block before that has no partner, the block after that it was merged into.
    pub merge_targets: Vec<Option<usize>>,
    /// For the blocks of each side that have no partner, where they went or came from.
    pub notes: [Vec<Option<String>>; 2],
    /// Both come from one run of our passes, so equal anchors are the same thing, and a new name for
    /// it is a change.
    pub shares_anchors: bool,
    /// The globals that the two call by different names.
    pub renames: Rc<Renames>,
}

/// From the name that a symbol has after to the one that it is compared by.
pub type Renames = FxHashMap<u64, u64>;

/// A one-to-one relation between some of the items before and some after.
#[derive(Clone, Debug)]
pub struct Links([Vec<Option<usize>>; 2]);

impl Side {
    /// Before and after.
    pub const BOTH: [Side; 2] = [Side::Before, Side::After];

    /// The side that this one is not.
    pub fn other(self) -> Side {
        match self {
            Side::Before => Side::After,
            Side::After => Side::Before,
        }
    }
}

impl<T> std::ops::Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> std::ops::IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

impl Pairing {
    /// One in which nothing has a partner yet.
    pub fn new(listings: [&Listing; 2]) -> Pairing {
        let block_counts = listings.map(|listing| listing.blocks.len());
        Pairing {
            blocks: Links::new(block_counts),
            lines: Links::new(listings.map(|listing| listing.lines.len())),
            values: Links::new(listings.map(|listing| listing.values.len())),
            merge_targets: vec![None; block_counts[0]],
            notes: block_counts.map(|count| vec![None; count]),
            shares_anchors: false,
            renames: Rc::default(),
        }
    }

    /// Pairs the parts that have equal anchors.
    pub fn by_anchors(listings: [&Listing; 2]) -> Pairing {
        let mut pairing = Pairing { shares_anchors: true, ..Pairing::new(listings) };
        let [before, after] = listings;
        let key = |listing: &Listing, part| (std::mem::discriminant(&part), listing.anchor(part));
        let later: FxHashMap<_, _> = after.parts().map(|part| (key(after, part), part)).collect();
        for part in before.parts() {
            match (part, later.get(&key(before, part))) {
                (Part::Block(old), Some(&Part::Block(new))) => pairing.blocks.join([old, new]),
                (Part::Line(old), Some(&Part::Line(new))) => pairing.lines.join([old, new]),
                (Part::Value(old), Some(&Part::Value(new))) => pairing.values.join([old, new]),
                _ => continue,
            };
        }
        pairing
    }

    /// The part of the other side that is the same thing.
    pub fn partner(&self, side: Side, part: Part) -> Option<Part> {
        match part {
            Part::Block(index) => self.blocks.partner(side, index).map(Part::Block),
            Part::Line(index) => self.lines.partner(side, index).map(Part::Line),
            Part::Value(index) => self.values.partner(side, index).map(Part::Value),
        }
    }
}

impl Links {
    /// For so many items before and after, none of which has a partner.
    pub fn new(counts: [usize; 2]) -> Links {
        Links(counts.map(|count| vec![None; count]))
    }

    /// The index on the other side.
    pub fn partner(&self, side: Side, index: usize) -> Option<usize> {
        self.0[side][index]
    }

    /// The index before of an item that has a partner, which the two share with no other.
    pub(crate) fn identity(&self, side: Side, index: usize) -> Option<usize> {
        self.partner(side, index).map(|partner| [index, partner][side])
    }

    /// Does nothing, and gives false, if either has a partner.
    pub fn join(&mut self, [before, after]: [usize; 2]) -> bool {
        let is_free = self.0[0][before].is_none() && self.0[1][after].is_none();
        if is_free {
            (self.0[0][before], self.0[1][after]) = (Some(after), Some(before));
        }
        is_free
    }

    /// Gives those that were free to be joined.
    pub(crate) fn join_all(&mut self, mut pairs: Vec<[usize; 2]>) -> Vec<[usize; 2]> {
        pairs.retain(|pair| self.join(*pair));
        pairs
    }

    pub(crate) fn part(&mut self, [before, after]: [usize; 2]) {
        (self.0[0][before], self.0[1][after]) = (None, None);
    }

    /// In the order before.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let partners = self.0[0].iter().enumerate();
        partners.filter_map(|(before, after)| Some([before, (*after)?])).collect()
    }

    /// The items of a side that have no partner.
    pub fn unpaired(&self, side: Side) -> Vec<usize> {
        (0..self.0[side].len()).filter(|index| self.partner(side, *index).is_none()).collect()
    }
}
