//! Seeded random graphs for property tests.

use super::Graph;

/// SplitMix64.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % u64::from(bound)) as u32
    }

    /// Mostly short forward edges, as in code, with a varying share that go anywhere.
    pub(crate) fn graph(&mut self, most_nodes: u32) -> Graph {
        let count = 1 + self.below(most_nodes);
        let wildness = 1 + self.below(8);
        let mut edges = Vec::new();
        for from in 0..count {
            for _ in 0..[0, 1, 1, 1, 2, 2, 2, 2, 2, 4][self.below(10) as usize] {
                let wild = self.below(wildness) == 0;
                let to = if wild { self.below(count) } else { from + 1 + self.below(3) };
                if to < count {
                    edges.push((from, to));
                }
            }
        }
        Graph::new(count as usize, edges)
    }
}
