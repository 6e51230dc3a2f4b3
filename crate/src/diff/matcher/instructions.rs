//! Pairs parameters and instructions.

use super::Matcher;
use super::candidates::Key;
use super::shape::{DEPTH, Node};
use crate::digest::mix;
use crate::listing::LineKind;
use crate::listing::Side::{self, After, Before};

/// A wider node would be digested once for each of its operands.
const MOST_SPREAD_OPERANDS: usize = 8;

/// A key from a side and one of its nodes.
type NodeKey<'a> = &'a dyn Fn(&Matcher, Side, &Node) -> Option<u64>;

impl Matcher {
    pub(super) fn pair_parameters(&mut self) {
        let [old, new] =
            self.shapes.each_ref().map(|shape| (0..shape.parameter_count).collect::<Vec<_>>());
        if old.len() == new.len() {
            self.nodes.join_all(old.iter().map(|index| [*index; 2]).collect());
        }
        self.join_unique([&old, &new], &|_, _, node| node.name);
        self.join_ordered([&old, &new], &|_, _, node| Some(node.digests[0]));
    }

    /// Pairs the instructions that nothing else in the function resembles, wherever they stand.
    pub(super) fn pair_distinctive(&mut self) {
        let [old, new] = self.all_instructions();
        let lists = [&old[..], &new[..]];
        self.join_unique(lists, &|_, _, node| Some(mix(node.name?, node.digests[2])));
        self.join_unique(lists, &|_, _, node| telling_digest(node, DEPTH));
        self.join_unique(lists, &|_, _, node| Some(mix(node.name?, node.digests[0])));
        self.join_unique(lists, &|_, _, node| telling_digest(node, 2));
        self.spread(self.nodes.pairs());
    }

    /// Passes mostly keep the order of the text. These pairs hold only if their blocks then agree.
    pub(super) fn guess_by_order(&mut self) -> Vec<[usize; 2]> {
        let [old, new] = self.all_instructions();
        let round =
            |depth| self.join_ordered([&old, &new], &|_, _, node| telling_digest(node, depth));
        [DEPTH, 1, 0].into_iter().flat_map(round).collect()
    }

    /// Once the blocks are paired: what stayed in its block, what moved, and what changed.
    pub(super) fn pair_the_rest(&mut self, guesses: &[[usize; 2]]) {
        for &guess in guesses {
            if !self.share_block(guess) {
                self.nodes.part(guess);
            }
        }
        let wired: NodeKey = &|this, side, node| in_body(node, this.wiring(side, node));
        self.within_blocks(&[wired, &|_, _, node| in_body(node, node.digests[1])]);
        self.spread(self.nodes.pairs());

        let [old, new] = self.all_instructions();
        let moved = self.join_unique([&old, &new], &|this, side, node| {
            let is_paired = |operand: &usize| this.nodes.partner(side, *operand).is_some();
            let is_telling = !node.is_bland() && node.operands.iter().all(is_paired);
            if is_telling { wired(this, side, node) } else { None }
        });
        self.spread(moved);
        self.join_unique([&old, &new], &|_, _, node| Some(mix(node.name?, node.operation())));

        self.pair_terminators();
        self.within_blocks(&[
            &|_, _, node| Some(node.digests[0]),
            &|_, _, node| node.name,
            &|this, side, node| {
                let first = this.nodes.shared_key(side, *node.operands.first()?)?;
                in_body(node, mix(node.operation(), first))
            },
        ]);
        self.pair_replacements();
        self.within_blocks(&[&|_, _, node| {
            (node.kind != LineKind::Pure).then(|| node.operation())
        }]);
        self.pair_replacements();
    }

    /// The text of a node, with each operand told by its partner, or else by its own text.
    pub(super) fn wiring(&self, side: Side, node: &Node) -> u64 {
        let operand = |index: &usize| {
            self.nodes
                .shared_key(side, *index)
                .unwrap_or(self.shapes[side].nodes[*index].digests[0])
        };
        node.operands.iter().map(operand).fold(node.digests[0], mix)
    }

    /// From each pair to its users, and to the operands in its own block.
    fn spread(&mut self, mut pairs: Vec<[usize; 2]>) {
        let mut next = 0;
        while let Some(&pair) = pairs.get(next) {
            next += 1;
            let key = |side: Side, index: usize| {
                let node = &self.shapes[side].nodes[index];
                (node.operands.len() <= MOST_SPREAD_OPERANDS).then(|| self.wiring(side, node))
            };
            let mut found = self.nodes.unique(self.both(pair).map(|node| &node.users[..]), &key);
            found.extend(self.operands(pair).filter(|operands| {
                let ([old, new], [old_user, new_user]) = (self.both(*operands), self.both(pair));
                (old.block, new.block, old.digests[0])
                    == (old_user.block, new_user.block, new.digests[0])
            }));
            pairs.extend(self.nodes.join_all(found));
        }
    }

    /// What stands where another stood, as the operand of a pair, took its place. So its users have
    /// not changed.
    fn pair_replacements(&mut self) {
        let mut pairs = self.nodes.pairs();
        while let Some(pair) = pairs.pop() {
            let found = self.operands(pair).filter(|operands| {
                let [old, new] = self.both(*operands);
                self.share_block(*operands) && old.is_phi() == new.is_phi()
            });
            let found = found.collect();
            pairs.extend(self.nodes.join_all(found));
        }
    }

    /// A block ends as the last of those that were merged into it did, or else as its partner did.
    fn pair_terminators(&mut self) {
        for (after, members) in self.members().into_iter().enumerate() {
            let Some(ending) = self.shapes[After].terminator(after) else { continue };
            let new = &self.shapes[After].nodes[ending];
            let merit = |candidate: &usize| {
                let old = &self.shapes[Before].nodes[*candidate];
                let targets = old.targets.iter().map(|block| self.image(*block));
                (
                    targets.eq(new.targets.iter().copied().map(Some)),
                    old.digests[0] == new.digests[0],
                    self.blocks.partner(Before, old.block).is_some(),
                )
            };
            let candidates =
                members.iter().filter_map(|block| self.shapes[Before].terminator(*block));
            let unpaired = candidates.filter(|old| self.nodes.partner(Before, *old).is_none());
            if let Some(best) = unpaired.max_by_key(merit) {
                self.nodes.join([best, ending]);
            }
        }
    }

    /// The instructions that stand in the same places among the operands of two nodes.
    fn operands(&self, pair: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let [old, new] = self.both(pair).map(|node| &node.operands);
        let count = if old.len() == new.len() { old.len() } else { 0 };
        let pairs = old.iter().zip(new).take(count).map(|(old, new)| [*old, *new]);
        pairs.filter(|pair| self.both(*pair).iter().all(|node| node.line.is_some()))
    }

    /// Whether neither has left its block, though that may have been merged or split.
    fn share_block(&self, pair: [usize; 2]) -> bool {
        let [before, after] = self.both(pair).map(|node| node.block);
        self.image(before) == Some(after) || self.split_sources[after] == Some(before)
    }

    fn within_blocks(&mut self, rounds: &[NodeKey]) {
        for (after, members) in self.members().into_iter().enumerate() {
            let old =
                members.iter().flat_map(|block| self.shapes[Before].blocks[*block].nodes.clone());
            let old: Vec<usize> = old.collect();
            let new: Vec<usize> = self.shapes[After].blocks[after].nodes.clone().collect();
            for key in rounds {
                let has_unpaired = |side, list: &[usize]| {
                    list.iter().any(|index| self.nodes.partner(side, *index).is_none())
                };
                if has_unpaired(Before, &old) && has_unpaired(After, &new) {
                    self.join_ordered([&old, &new], key);
                }
            }
        }
    }

    fn all_instructions(&self) -> [Vec<usize>; 2] {
        self.shapes.each_ref().map(|shape| (shape.parameter_count..shape.nodes.len()).collect())
    }

    fn join_unique(&mut self, lists: [&[usize]; 2], key: NodeKey) -> Vec<[usize; 2]> {
        let key: Key = &|side, index| key(self, side, &self.shapes[side].nodes[index]);
        let found = self.nodes.unique(lists, key);
        self.nodes.join_all(found)
    }

    fn join_ordered(&mut self, lists: [&[usize]; 2], key: NodeKey) -> Vec<[usize; 2]> {
        let key: Key = &|side, index| key(self, side, &self.shapes[side].nodes[index]);
        let found = self.nodes.ordered(lists, key);
        self.nodes.join_all(found)
    }
}

fn telling_digest(node: &Node, depth: usize) -> Option<u64> {
    (!node.is_bland()).then_some(node.digests[depth])
}

/// The key, unless the node is a terminator, which waits for its own round.
fn in_body(node: &Node, key: u64) -> Option<u64> {
    (!node.is_terminator()).then_some(key)
}
