//! Pairs arguments and instructions.

use super::Matcher;
use super::links::Key;
use super::shape::{DEPTH, Node};
use crate::digest::mix;

/// A key from a side and one of its nodes.
type NodeKey<'a> = &'a dyn Fn(&Matcher, usize, &Node) -> Option<u64>;

impl Matcher {
    pub(super) fn pair_arguments(&mut self) {
        let [old, new] =
            self.shapes.each_ref().map(|shape| (0..shape.argument_count).collect::<Vec<_>>());
        if old.len() == new.len() {
            old.iter().for_each(|index| _ = self.nodes.join([*index; 2]));
        }
        self.join_unique([&old, &new], &|_, _, node| node.name);
        self.join_ordered([&old, &new], &|_, _, node| Some(node.digests[0]));
    }

    /// Those that leave no doubt, wherever they stand.
    pub(super) fn pair_distinctive(&mut self) {
        let [old, new] = self.all_instructions();
        let lists = [&old[..], &new[..]];
        let deep = |depth: usize| {
            move |_: &Matcher, _, node: &Node| Some(node.digests[depth]).filter(|_| !node.is_jump)
        };
        self.join_unique(lists, &|_, _, node| Some(mix(node.name?, node.digests[2])));
        self.join_unique(lists, &deep(DEPTH));
        self.join_unique(lists, &|_, _, node| Some(mix(node.name?, node.digests[0])));
        self.join_unique(lists, &deep(2));
        self.spread(self.nodes.pairs());
    }

    /// Passes mostly keep the order of the text. These pairs hold only if their blocks then agree.
    pub(super) fn guess_by_order(&mut self) -> Vec<[usize; 2]> {
        let [old, new] = self.all_instructions();
        let round = |depth: usize| {
            self.join_ordered([&old, &new], &|_, _, node| {
                Some(node.digests[depth]).filter(|_| !node.is_jump)
            })
        };
        [DEPTH, 1, 0].into_iter().flat_map(round).collect()
    }

    /// Once the blocks are paired: what stayed in its block, what moved, and what changed.
    pub(super) fn pair_the_rest(&mut self, guesses: &[[usize; 2]]) {
        let strays: Vec<_> =
            guesses.iter().copied().filter(|pair| !self.share_block(*pair)).collect();
        strays.into_iter().for_each(|pair| self.nodes.part(pair));
        let wired: NodeKey =
            &|this, side, node| Some(this.wiring(side, node)).filter(|_| !node.is_terminator);
        let is_code = |node: &Node| !node.is_terminator;
        self.within_blocks(&[wired, &|_, _, node| Some(node.digests[1]).filter(|_| is_code(node))]);
        self.spread(self.nodes.pairs());
        let [old, new] = self.all_instructions();
        let moved = self.join_unique([&old, &new], &|this, side, node| {
            let is_anchored =
                node.operands.iter().all(|operand| this.nodes.partner(side, *operand).is_some());
            wired(this, side, node).filter(|_| is_anchored)
        });
        self.spread(moved);
        self.join_unique([&old, &new], &|_, _, node| Some(mix(node.name?, node.kind)));
        self.pair_terminators();
        self.within_blocks(&[
            &|_, _, node| Some(node.digests[0]).filter(|_| is_code(node)),
            &|_, _, node| node.name,
            &|this, side, node| {
                Some(mix(node.kind, this.nodes.identity(side, *node.operands.first()?)?))
                    .filter(|_| is_code(node))
            },
        ]);
        self.pair_replacements();
        self.within_blocks(&[&|_, _, node| {
            Some(node.kind).filter(|_| is_code(node) && (node.is_phi || node.has_effect))
        }]);
        self.pair_replacements();
    }

    /// The text of a node, with each operand told by its partner, or else by its looks.
    pub(super) fn wiring(&self, side: usize, node: &Node) -> u64 {
        let operand = |index: &usize| {
            self.nodes.identity(side, *index).unwrap_or(self.shapes[side].nodes[*index].digests[0])
        };
        node.operands.iter().map(operand).fold(node.digests[0], mix)
    }

    /// From each pair to its users, and to the operands in its own block.
    fn spread(&mut self, mut pairs: Vec<[usize; 2]>) {
        let mut next = 0;
        while let Some(&pair) = pairs.get(next) {
            next += 1;
            let [old, new] = [0, 1].map(|side| &self.shapes[side].nodes[pair[side]]);
            let key = |side: usize, index: usize| {
                let node = &self.shapes[side].nodes[index];
                // A wide node would be digested once for each of its operands.
                (node.operands.len() <= 8).then(|| self.wiring(side, node))
            };
            let mut found = self.nodes.unique([&old.users, &new.users], &key);
            found.extend(self.nearby_operands(pair).filter(|[a, b]| {
                self.shapes[0].nodes[*a].digests[0] == self.shapes[1].nodes[*b].digests[0]
            }));
            pairs.extend(self.nodes.join_all(found));
        }
    }

    /// What stands where another stood, as the operand of a pair, is that one changed. So its users are not.
    fn pair_replacements(&mut self) {
        let mut pairs = self.nodes.pairs();
        while let Some(pair) = pairs.pop() {
            let operands = self.operands(pair).filter(|own| self.share_block(*own));
            let found = operands
                .filter(|[a, b]| self.shapes[0].nodes[*a].is_phi == self.shapes[1].nodes[*b].is_phi)
                .collect();
            pairs.extend(self.nodes.join_all(found));
        }
    }

    /// A block ends as the last of those that were merged into it did, or else as its partner did.
    fn pair_terminators(&mut self) {
        for (after, members) in self.members().into_iter().enumerate() {
            let Some(new) = self.shapes[1].terminator(after) else { continue };
            let image = |block: &usize| self.image(*block);
            let wanted: Vec<_> =
                self.shapes[1].nodes[new].targets.iter().copied().map(Some).collect();
            let candidates = members.iter().filter_map(|block| self.shapes[0].terminator(*block));
            let best =
                candidates.filter(|old| self.nodes.partner(0, *old).is_none()).max_by_key(|old| {
                    let node = &self.shapes[0].nodes[*old];
                    let is_alike = node.digests[0] == self.shapes[1].nodes[new].digests[0];
                    (
                        node.targets.iter().map(image).eq(wanted.iter().copied()),
                        is_alike,
                        self.blocks.partner(0, node.block).is_some(),
                    )
                });
            best.inspect(|old| _ = self.nodes.join([*old, new]));
        }
    }

    fn operands(&self, pair: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let [old, new] = [0, 1].map(|side| &self.shapes[side].nodes[pair[side]].operands);
        let pairs =
            old.iter().zip(new).filter(move |_| old.len() == new.len()).map(|(a, b)| [*a, *b]);
        pairs.filter(|[a, b]| {
            *a >= self.shapes[0].argument_count && *b >= self.shapes[1].argument_count
        })
    }

    fn nearby_operands(&self, pair: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let block = |side: usize, index: usize| self.shapes[side].nodes[index].block;
        self.operands(pair).filter(move |own| {
            [0, 1].into_iter().all(|side| block(side, own[side]) == block(side, pair[side]))
        })
    }

    /// Whether neither has left its block, though that may have been merged or split.
    fn share_block(&self, pair: [usize; 2]) -> bool {
        let [before, after] = [0, 1].map(|side| self.shapes[side].nodes[pair[side]].block);
        self.image(before) == Some(after) || self.sources[after] == Some(before)
    }

    fn within_blocks(&mut self, rounds: &[NodeKey]) {
        for (after, members) in self.members().into_iter().enumerate() {
            let old: Vec<usize> = members
                .iter()
                .flat_map(|block| self.shapes[0].blocks[*block].nodes.clone())
                .collect();
            let new: Vec<usize> = self.shapes[1].blocks[after].nodes.clone().collect();
            for by in rounds {
                let has_single = |side, list: &[usize]| {
                    list.iter().any(|index| self.nodes.partner(side, *index).is_none())
                };
                if has_single(0, &old) && has_single(1, &new) {
                    self.join_ordered([&old, &new], by);
                }
            }
        }
    }

    fn all_instructions(&self) -> [Vec<usize>; 2] {
        self.shapes.each_ref().map(|shape| (shape.argument_count..shape.nodes.len()).collect())
    }

    fn join_unique(&mut self, lists: [&[usize]; 2], by: NodeKey) -> Vec<[usize; 2]> {
        let key: Key = &|side, index| by(self, side, &self.shapes[side].nodes[index]);
        let found = self.nodes.unique(lists, key);
        self.nodes.join_all(found)
    }

    fn join_ordered(&mut self, lists: [&[usize]; 2], by: NodeKey) -> Vec<[usize; 2]> {
        let key: Key = &|side, index| by(self, side, &self.shapes[side].nodes[index]);
        let found = self.nodes.ordered(lists, key);
        self.nodes.join_all(found)
    }
}
