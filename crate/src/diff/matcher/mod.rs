//! Pairs two listings that have no history in common.
//!
//! Instructions come first: those whose text is unique in the function, down through their operands.
//! Pairs then spread along uses, and the order of the text settles the rest. Each pair votes for its
//! two blocks, and the blocks without a vote follow their edges. Last, what is left in paired blocks
//! is matched more loosely, and becomes the changed lines.
//!
//! Every round hashes, sorts or diffs once, so the whole is near-linear.

mod blocks;
mod candidates;
mod instructions;
mod shape;
mod values;

use std::rc::Rc;

use shape::Shape;

use super::keys::Keys;
use crate::align;
use crate::graph;
use crate::listing::Side::{self, After, Before};
use crate::listing::{Form, Links, Listing, Pairing, Renames};

struct Matcher {
    shapes: [Shape; 2],
    nodes: Links,
    blocks: Links,
    /// For each block before that has no partner, the block after that took it over.
    merge_targets: Vec<Option<usize>>,
    /// For each block after that has no partner, the block before that it was split from.
    split_sources: Vec<Option<usize>>,
}

pub(super) fn pair(listings: [&Listing; 2], renames: Rc<Renames>) -> Pairing {
    let mut keys = Keys::new(listings, &renames);
    let mut shapes = Side::BOTH.map(|side| Shape::new(listings[side], side, &mut keys));
    shape::drop_misleading_names(&mut shapes);
    let block_counts = shapes.each_ref().map(|shape| shape.blocks.len());
    let mut matcher = Matcher {
        nodes: Links::new(shapes.each_ref().map(|shape| shape.nodes.len())),
        blocks: Links::new(block_counts),
        merge_targets: vec![None; block_counts[Before]],
        split_sources: vec![None; block_counts[After]],
        shapes,
    };
    if let Some([nodes, blocks]) = shape::isomorphism(&matcher.shapes) {
        (matcher.nodes, matcher.blocks) = (nodes, blocks);
    } else if !block_counts.contains(&0) {
        matcher.pair_parameters();
        matcher.pair_distinctive();
        let guesses = matcher.guess_by_order();
        matcher.pair_blocks();
        matcher.pair_the_rest(&guesses);
    }

    let mut pairing = Pairing { renames: renames.clone(), ..Pairing::new(listings) };
    matcher.record_lines(&mut pairing);
    matcher.record_values(listings, &mut pairing);
    match listings[After].form {
        Form::Dataflow => pair_operations(listings, &mut pairing),
        _ => matcher.record_blocks(listings, &mut pairing),
    }
    pairing
}

/// In a dataflow graph each block goes with its first line. A removed one was taken over by the
/// old one that its users use now.
pub(crate) fn pair_operations(listings: [&Listing; 2], pairing: &mut Pairing) {
    let sources = listings.map(|listing| {
        let mut sources = vec![None; listing.values.len()];
        for (index, block) in listing.blocks.iter().enumerate() {
            let defined = listing.lines[block.lines.start].text.defined();
            defined.for_each(|value| sources[value] = Some(index));
        }
        sources
    });
    for lines in pairing.lines.pairs() {
        let blocks = Side::BOTH.map(|side| listings[side].block_of(lines[side]));
        if Side::BOTH.map(|side| listings[side].blocks[blocks[side]].lines.start) == lines {
            pairing.blocks.join(blocks);
        }
    }
    for lines in pairing.lines.pairs() {
        let [old, new] = Side::BOTH.map(|side| listings[side].lines[lines[side]].text.used());
        for (old, new) in old.zip(new) {
            if let (Some(old), Some(new)) = (sources[Before][old], sources[After][new])
                && pairing.blocks.partner(Before, old).is_none()
                && pairing.blocks.partner(After, new).is_some()
            {
                pairing.merge_targets[old] = Some(new);
                pairing.notes[Before][old] =
                    Some(format!("now {}", listings[After].blocks[new].label));
            }
        }
    }
}

impl Matcher {
    fn record_lines(&self, pairing: &mut Pairing) {
        for pair in self.nodes.pairs().into_iter().filter(|pair| self.is_one_instruction(*pair)) {
            if let [Some(old), Some(new)] = self.both(pair).map(|node| node.line) {
                pairing.lines.join([old, new]);
            }
        }
        // Debug records have no say in the matching, and go by their order.
        let keys = Side::BOTH.map(|side| {
            self.shapes[side].debug.iter().map(|record| self.wiring(side, record)).collect()
        });
        for records in align::common(keys) {
            let lines = Side::BOTH.map(|side| self.shapes[side].debug[records[side]].line);
            if let [Some(old), Some(new)] = lines {
                pairing.lines.join([old, new]);
            }
        }
    }

    /// Whether two paired nodes are one instruction that changed. Otherwise one only took the other's
    /// place, as the code of an inlined function takes that of its call.
    fn is_one_instruction(&self, pair: [usize; 2]) -> bool {
        let [old, new] = self.both(pair);
        let shares_operand = || {
            let mut partners =
                old.operands.iter().filter_map(|node| self.nodes.partner(Before, *node));
            partners.any(|partner| new.operands.iter().take(8).any(|node| *node == partner))
        };
        match (old.callee, new.callee) {
            _ if old.opcode == new.opcode => true,
            (None, None) if old.is_terminator() && new.is_terminator() => true,
            (None, None) => old.name.is_some() && old.name == new.name || shares_operand(),
            (old, new) => old == new,
        }
    }

    fn record_blocks(&self, listings: [&Listing; 2], pairing: &mut Pairing) {
        pairing.blocks = self.blocks.clone();
        let reachable = reachable_blocks(listings[Before]);
        for old in self.blocks.unpaired(Before) {
            pairing.merge_targets[old] = self.merge_targets[old];
            pairing.notes[Before][old] = match self.merge_targets[old] {
                Some(target) => Some(format!("merged into {}", listings[After].mention(target))),
                None => (!reachable[old]).then(|| "unreachable".into()),
            };
        }
        for (new, source) in self.split_sources.iter().enumerate() {
            let note = |source| format!("split from {}", listings[Before].mention(source));
            pairing.notes[After][new] = source.map(note);
        }
        for (new, original) in self.clones() {
            let note = format!("cloned from {}", listings[Before].mention(original));
            pairing.notes[After][new] = Some(note);
        }
    }

    fn both(&self, pair: [usize; 2]) -> [&shape::Node; 2] {
        Side::BOTH.map(|side| &self.shapes[side].nodes[pair[side]])
    }
}

/// For each block, whether the entry leads to it.
pub(crate) fn reachable_blocks(listing: &Listing) -> Vec<bool> {
    let mut reachable = vec![false; listing.blocks.len()];
    if !reachable.is_empty() {
        for block in graph::reverse_postorder(&listing.graph(), 0) {
            reachable[block as usize] = true;
        }
    }
    reachable
}
