//! Pairs two versions of a function that have no history in common.
//!
//! Instructions come first: those that look alike, down through their operands, and are the only
//! ones that do. Pairs then spread along uses, and the order of the text settles the rest. Each pair
//! votes for its two blocks, and the blocks without a vote follow their edges. Last, what is left in
//! paired blocks is matched more loosely, and becomes the changed lines.
//!
//! Every round hashes, sorts or diffs once, so the whole is near-linear.

mod blocks;
mod instructions;
mod links;
mod shape;

use links::Links;
use shape::Shape;

use super::content::Likeness;
use super::pairing::{Pairing, Version};
use crate::analysis::Cfg;
use crate::ir::{Describer, Entity};

struct Matcher {
    /// Before and after.
    shapes: [Shape; 2],
    nodes: Links,
    blocks: Links,
    /// For each block before that has no partner, the block after that took it over.
    heirs: Vec<Option<usize>>,
    /// For each block after that has no partner, the block before that it was split from.
    sources: Vec<Option<usize>>,
}

pub(super) fn pair(versions: [Version; 2], likeness: &Likeness) -> Pairing {
    let mut shapes = [0, 1].map(|side| Shape::new(versions[side], likeness, side));
    shape::drop_misleading_names(&mut shapes);
    let block_counts = shapes.each_ref().map(|shape| shape.blocks.len());
    let mut matcher = Matcher {
        nodes: Links::new(shapes.each_ref().map(|shape| shape.nodes.len())),
        blocks: Links::new(block_counts),
        heirs: vec![None; block_counts[0]],
        sources: vec![None; block_counts[1]],
        shapes,
    };
    if matcher.shapes[0].equals(&matcher.shapes[1]) {
        (0..matcher.shapes[0].nodes.len()).for_each(|index| _ = matcher.nodes.join([index; 2]));
        (0..block_counts[0]).for_each(|index| _ = matcher.blocks.join([index; 2]));
    } else {
        matcher.pair_arguments();
        matcher.pair_distinctive();
        let guesses = matcher.guess_by_order();
        matcher.pair_blocks();
        matcher.pair_the_rest(&guesses);
    }
    matcher.pairing(versions)
}

impl Matcher {
    fn pairing(&self, versions: [Version; 2]) -> Pairing {
        let ([old, new], mut pairing) = (&self.shapes, Pairing::default());
        for [before, after] in self.nodes.pairs() {
            pairing.join(old.nodes[before].entity, new.nodes[after].entity);
        }
        for [before, after] in self.blocks.pairs() {
            pairing.join(old.blocks[before].id.into(), new.blocks[after].id.into());
        }
        // Debug records have no say in the matching, and go by their order.
        for [before, after] in crate::align::common([0, 1].map(|side| self.debug_keys(side))) {
            pairing.join(old.debug[before].entity, new.debug[after].entity);
        }
        let name = |side: usize, block: usize| {
            let Version { module, function } = versions[side];
            Describer { module, function }.entity(Entity::Block(self.shapes[side].blocks[block].id))
        };
        let cfg = Cfg::new(versions[0].function);
        for index in self.blocks.single(0) {
            let id = old.blocks[index].id;
            if let Some(heir) = self.heirs[index] {
                pairing.heirs.insert(id, new.blocks[heir].id);
                pairing.fates.insert(id, format!("merged into {}", name(1, heir)));
            } else if !cfg.is_reachable(id) {
                pairing.fates.insert(id, "unreachable".into());
            }
        }
        for (index, original) in self.clones() {
            pairing
                .origins
                .insert(new.blocks[index].id, format!("cloned from {}", name(0, original)));
        }
        for (block, source) in new.blocks.iter().zip(&self.sources) {
            if let Some(source) = source {
                pairing
                    .origins
                    .entry(block.id)
                    .or_insert_with(|| format!("split from {}", name(0, *source)));
            }
        }
        pairing
    }

    fn debug_keys(&self, side: usize) -> Vec<u64> {
        self.shapes[side].debug.iter().map(|record| self.wiring(side, record)).collect()
    }
}
