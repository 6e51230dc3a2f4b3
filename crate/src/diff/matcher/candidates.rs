//! Ways to find more pairs among the items that have no partner yet.

use rustc_hash::FxHashMap;

use crate::align;
use crate::digest::mix;
use crate::listing::{Links, Side};

/// The key of an item of a side, if it takes part.
pub(super) type Key<'a> = &'a dyn Fn(Side, usize) -> Option<u64>;

impl Links {
    /// A key that an item shares with its partner alone.
    pub(super) fn shared_key(&self, side: Side, index: usize) -> Option<u64> {
        self.identity(side, index).map(|identity| mix(u64::MAX, identity as u64))
    }

    /// The unpaired items whose key each list has just once.
    pub(super) fn unique(&self, lists: [&[usize]; 2], key: Key) -> Vec<[usize; 2]> {
        let mut found = FxHashMap::<u64, ([usize; 2], [usize; 2])>::default();
        let mut order = Vec::new();
        for side in Side::BOTH {
            for &index in lists[side].iter().filter(|index| self.partner(side, **index).is_none()) {
                let Some(key) = key(side, index) else { continue };
                let (counts, pair) = found.entry(key).or_default();
                counts[side] += 1;
                pair[side] = index;
                if side == Side::Before {
                    order.push(key);
                }
            }
        }
        let candidates = order.iter().map(|key| found[key]);
        candidates.filter(|(counts, _)| *counts == [1, 1]).map(|(_, pair)| pair).collect()
    }

    /// The unpaired items with equal keys that keep their order, among each other and among the pairs.
    pub(super) fn ordered(&self, lists: [&[usize]; 2], key: Key) -> Vec<[usize; 2]> {
        let [(old, old_keys), (new, new_keys)] = Side::BOTH.map(|side| {
            let keyed = |index: usize| {
                Some((index, self.shared_key(side, index).or_else(|| key(side, index))?))
            };
            lists[side].iter().copied().filter_map(keyed).collect::<(Vec<_>, Vec<_>)>()
        });
        let pairs = align::common([old_keys, new_keys]).into_iter();
        let pairs = pairs.map(|[before, after]| [old[before], new[after]]);
        pairs.filter(|[before, _]| self.partner(Side::Before, *before).is_none()).collect()
    }
}
