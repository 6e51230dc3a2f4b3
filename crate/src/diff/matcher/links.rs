//! A one-to-one relation between the items of two sides, and ways to extend it.

use rustc_hash::FxHashMap;

use crate::align;
use crate::digest::mix;

/// The key of an item of a side, if it takes part.
pub(super) type Key<'a> = &'a dyn Fn(usize, usize) -> Option<u64>;

pub(super) struct Links([Vec<Option<usize>>; 2]);

impl Links {
    pub fn new(counts: [usize; 2]) -> Links {
        Links(counts.map(|count| vec![None; count]))
    }

    pub fn partner(&self, side: usize, index: usize) -> Option<usize> {
        self.0[side][index]
    }

    /// A number that an item shares with its partner alone.
    pub fn identity(&self, side: usize, index: usize) -> Option<u64> {
        self.partner(side, index).map(|other| mix(u64::MAX, [index, other][side] as u64))
    }

    /// Does nothing if either has a partner.
    pub fn join(&mut self, [before, after]: [usize; 2]) -> bool {
        let is_free = self.0[0][before].is_none() && self.0[1][after].is_none();
        if is_free {
            (self.0[0][before], self.0[1][after]) = (Some(after), Some(before));
        }
        is_free
    }

    /// Gives those that were free to be joined.
    pub fn join_all(&mut self, mut pairs: Vec<[usize; 2]>) -> Vec<[usize; 2]> {
        pairs.retain(|pair| self.join(*pair));
        pairs
    }

    pub fn part(&mut self, [before, after]: [usize; 2]) {
        (self.0[0][before], self.0[1][after]) = (None, None);
    }

    /// In the order before.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        self.0[0]
            .iter()
            .enumerate()
            .filter_map(|(before, after)| Some([before, (*after)?]))
            .collect()
    }

    pub fn single(&self, side: usize) -> Vec<usize> {
        (0..self.0[side].len()).filter(|index| self.partner(side, *index).is_none()).collect()
    }

    /// The single items whose key each list has just once.
    pub fn unique(&self, lists: [&[usize]; 2], key: Key) -> Vec<[usize; 2]> {
        let (mut found, mut order) =
            (FxHashMap::<u64, ([usize; 2], [usize; 2])>::default(), Vec::new());
        for (side, list) in lists.into_iter().enumerate() {
            for &index in list.iter().filter(|index| self.partner(side, **index).is_none()) {
                let Some(key) = key(side, index) else { continue };
                let (counts, pair) = found.entry(key).or_default();
                (counts[side], pair[side]) = (counts[side] + 1, index);
                order.extend((side == 0).then_some(key));
            }
        }
        order
            .iter()
            .map(|key| found[key])
            .filter(|(counts, _)| *counts == [1, 1])
            .map(|(_, pair)| pair)
            .collect()
    }

    /// The single items with equal keys that keep their order, among each other and among the pairs.
    pub fn ordered(&self, lists: [&[usize]; 2], key: Key) -> Vec<[usize; 2]> {
        let keyed = [0, 1].map(|side| {
            let key = |index: usize| {
                Some((index, self.identity(side, index).or_else(|| key(side, index))?))
            };
            lists[side].iter().copied().filter_map(key).collect::<(Vec<_>, Vec<_>)>()
        });
        let [(old, old_keys), (new, new_keys)] = keyed;
        let pairs = align::common([old_keys, new_keys])
            .into_iter()
            .map(|[before, after]| [old[before], new[after]]);
        pairs.filter(|[before, _]| self.partner(0, *before).is_none()).collect()
    }
}
