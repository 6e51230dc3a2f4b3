//! Pairs things by how often they stand in each other's place.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::sorting::Order;

#[derive(Default)]
pub(super) struct Votes(IndexMap<[u64; 2], usize, FxBuildHasher>);

impl Votes {
    pub fn add(&mut self, pair: [u64; 2], weight: usize) {
        *self.0.entry(pair).or_default() += weight;
    }

    /// The pairs with most votes first and, among equals, those that got theirs first.
    pub fn ranked(self) -> Vec<[u64; 2]> {
        let mut counted: Vec<_> = self.0.into_iter().collect();
        counted.order_by(|(_, count)| Reverse(*count));
        counted.into_iter().map(|(pair, _)| pair).collect()
    }
}
