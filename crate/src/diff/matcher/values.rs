//! Pairs values, once the lines that mention them are paired.

use rustc_hash::FxHashMap;

use super::Matcher;
use crate::diff::votes::Votes;
use crate::listing::Side::{self, After, Before};
use crate::listing::{Listing, Naming, Pairing};

/// A definition says more about a value than a use does.
const DEFINITION_WEIGHT: usize = 2;

impl Matcher {
    /// A value with one definition goes with that, so that a use of another value is a change. One
    /// with several, or none, goes with the value that most often stands in its place.
    pub(super) fn record_values(&self, listings: [&Listing; 2], pairing: &mut Pairing) {
        pair_fixed_values(listings, pairing);
        let is_free =
            |side: Side, value: usize| listings[side].values[value].naming != Naming::Fixed;
        let is_ssa = |side: Side, value: usize| self.shapes[side].definition_counts[value] == 1;
        let mut votes = Votes::default();
        for pair in self.nodes.pairs() {
            let [old, new] = self.both(pair);
            let definitions = old.defined.iter().zip(&new.defined).map(|values| (values, true));
            let uses = old.used.iter().zip(&new.used).map(|values| (values, false));
            let aligned_uses = if old.used.len() == new.used.len() { usize::MAX } else { 0 };
            for ((&old, &new), is_definition) in definitions.chain(uses.take(aligned_uses)) {
                if !is_free(Before, old) || !is_free(After, new) {
                    continue;
                }
                if !is_ssa(Before, old) || !is_ssa(After, new) {
                    let weight = if is_definition { DEFINITION_WEIGHT } else { 1 };
                    votes.add([old as u64, new as u64], weight);
                } else if is_definition {
                    pairing.values.join([old, new]);
                }
            }
        }
        for pair in votes.ranked() {
            pairing.values.join(pair.map(|value| value as usize));
        }
    }
}

fn pair_fixed_values(listings: [&Listing; 2], pairing: &mut Pairing) {
    let [old, new] = listings.map(|listing| {
        let values = listing.values.iter().enumerate();
        let fixed = values.filter(|(_, value)| value.naming == Naming::Fixed);
        fixed.map(|(index, value)| (&*value.name, index))
    });
    let later: FxHashMap<&str, usize> = new.collect();
    for (name, before) in old {
        if let Some(&after) = later.get(name) {
            pairing.values.join([before, after]);
        }
    }
}
