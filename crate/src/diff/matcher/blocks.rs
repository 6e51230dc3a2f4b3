//! Pairs blocks, and finds those that were merged, split or cloned.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Matcher;
use crate::digest::mix;
use crate::sorting::Order;

/// For each block of a side, the block of the other that has most of its instructions.
type Favourites = [Vec<Option<usize>>; 2];

impl Matcher {
    pub(super) fn pair_blocks(&mut self) {
        // For two blocks, how many instructions they share, and the first of those after.
        let mut votes = BTreeMap::<[usize; 2], (usize, usize)>::new();
        for pair in self
            .nodes
            .pairs()
            .into_iter()
            .filter(|[before, _]| *before >= self.shapes[0].argument_count)
        {
            let (count, first) = votes
                .entry([0, 1].map(|side| self.shapes[side].nodes[pair[side]].block))
                .or_insert((0, pair[1]));
            (*count, *first) = (*count + 1, pair[1].min(*first));
        }
        let mut ranked: Vec<_> = votes.iter().map(|(pair, vote)| (*pair, *vote)).collect();
        ranked.order_by(|(_, (count, first))| (Reverse(*count), *first));
        let mut favourites: Favourites =
            self.shapes.each_ref().map(|shape| vec![None; shape.blocks.len()]);
        for (pair, _) in &ranked {
            [0, 1]
                .into_iter()
                .for_each(|side| _ = favourites[side][pair[side]].get_or_insert(pair[1 - side]));
        }

        self.blocks.join([0, 0]);
        let [old, new] = [0, 1].map(|side| self.blocks.single(side));
        let mut named =
            self.blocks.unique([&old, &new], &|side, index| self.shapes[side].blocks[index].name);
        // A front end's numbered names shift when the source is edited.
        named.retain(|pair| {
            votes.contains_key(pair)
                || favourites[0][pair[0]].is_none()
                || favourites[1][pair[1]].is_none()
        });
        self.blocks.join_all(named);

        // Of the blocks that went into one, the first lives on.
        let mut heads: Vec<_> = ranked
            .iter()
            .filter(|([before, after], _)| favourites[0][*before] == Some(*after))
            .collect();
        heads.order_by(|(_, (_, first))| *first);
        self.blocks.join_all(heads.into_iter().map(|(pair, _)| *pair).collect());
        self.blocks.join_all(
            ranked
                .iter()
                .map(|(pair, _)| *pair)
                .filter(|[before, after]| favourites[1][*after] == Some(*before))
                .collect(),
        );

        self.follow_edges(&favourites);
        for before in self.blocks.single(0) {
            self.heirs[before] = favourites[0][before];
        }
        for after in self.blocks.single(1) {
            self.sources[after] = favourites[1][after];
        }
        self.find_heirs_of_empty_blocks();
        self.drop_distant_relations();
    }

    /// The block after that a block before became or went into.
    pub(super) fn image(&self, before: usize) -> Option<usize> {
        self.blocks.partner(0, before).or(self.heirs[before])
    }

    /// For each block after, the blocks before whose image it is.
    pub(super) fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.sources.len()];
        for before in 0..self.heirs.len() {
            self.image(before).inspect(|after| members[*after].push(before));
        }
        members
    }

    /// Pairs the single neighbours of paired blocks: first those that look alike, then any.
    fn follow_edges(&mut self, favourites: &Favourites) {
        for is_loose in [false, true] {
            let mut pairs = self.blocks.pairs();
            let mut next = 0;
            while let Some(&[before, after]) = pairs.get(next) {
                next += 1;
                let [old, new] = &self.shapes;
                // If blocks were merged, the edges out are those of the last.
                let ending = new.terminator(after).and_then(|own| self.nodes.partner(1, own));
                let tail = ending.map_or(before, |own| old.nodes[own].block);
                let is_open =
                    |side: usize, index: usize| !is_loose || favourites[side][index].is_none();
                let key = |side, index| {
                    is_open(side, index)
                        .then(|| if is_loose { 0 } else { self.outline(side, index) })
                };
                let successors =
                    [&old.blocks[tail].successors[..], &new.blocks[after].successors[..]];
                let mut found = self.blocks.ordered(successors, &key);
                if !is_loose {
                    found.extend(self.blocks.unique(successors, &key));
                }
                found.extend(self.blocks.unique(
                    [&old.blocks[before].predecessors, &new.blocks[after].predecessors],
                    &key,
                ));
                pairs.extend(self.blocks.join_all(found));
            }
        }
    }

    /// A digest of a block's size and ending, and of where it leads as far as that is known.
    fn outline(&self, side: usize, index: usize) -> u64 {
        let (shape, block) = (&self.shapes[side], &self.shapes[side].blocks[index]);
        let ending = shape.terminator(index).map_or(0, |own| shape.nodes[own].digests[0]);
        let targets = block
            .successors
            .iter()
            .take(2)
            .map(|target| self.blocks.identity(side, *target).unwrap_or(0));
        targets.fold(mix(ending, block.nodes.len() as u64), mix)
    }

    /// A block of which nothing is left went into the one before it or, if it only passed control on,
    /// into the one after it.
    fn find_heirs_of_empty_blocks(&mut self) {
        let shape = &self.shapes[0];
        let is_idle = |index: usize| {
            shape.nodes[shape.blocks[index].nodes.clone()].iter().all(|node| !node.has_effect)
        };
        let mut waiting: Vec<usize> =
            (0..shape.blocks.len()).filter(|index| self.image(*index).is_some()).collect();
        while let Some(known) = waiting.pop() {
            if let [next] = shape.blocks[known].successors[..]
                && shape.blocks[next].predecessors.len() == 1
                && self.image(next).is_none()
                && is_idle(next)
            {
                self.heirs[next] = self.image(known);
                waiting.push(next);
            }
        }
        waiting.extend((0..shape.blocks.len()).filter(|index| self.image(*index).is_some()));
        while let Some(known) = waiting.pop() {
            for &previous in &shape.blocks[known].predecessors {
                if self.image(previous).is_none()
                    && shape.blocks[previous].successors.len() == 1
                    && is_idle(previous)
                {
                    self.heirs[previous] = self.image(known);
                    waiting.push(previous);
                }
            }
        }
    }

    /// A block is merged into a neighbour, and split off one. Other votes were for moves, or chance.
    fn drop_distant_relations(&mut self) {
        let [old, new] = &self.shapes;
        let origin = |after: usize| self.blocks.partner(1, after).or(self.sources[after]);
        let is_merged = |before: usize| {
            let block = &old.blocks[before];
            block
                .predecessors
                .iter()
                .chain(&block.successors)
                .any(|own| *own != before && self.image(*own) == self.heirs[before])
        };
        let is_split = |after: usize| {
            let block = &new.blocks[after];
            let is_near = |own: &usize| {
                *own != after && origin(*own).is_none_or(|own| Some(own) == self.sources[after])
            };
            block.predecessors.iter().chain(&block.successors).any(is_near)
        };
        let heirs = self
            .heirs
            .iter()
            .zip(0..)
            .map(|(heir, before)| heir.filter(|_| is_merged(before)))
            .collect();
        let sources = self
            .sources
            .iter()
            .zip(0..)
            .map(|(source, after)| source.filter(|_| is_split(after)))
            .collect();
        (self.heirs, self.sources) = (heirs, sources);
    }

    /// Each new block that repeats the instructions of an old one, with that.
    pub(super) fn clones(&self) -> Vec<(usize, usize)> {
        let body = |side: usize, index: usize| {
            let shape = &self.shapes[side];
            let code = shape.nodes[shape.blocks[index].nodes.clone()]
                .iter()
                .filter(|node| !node.is_phi && !node.is_terminator);
            code.fold((0, 0), |(sum, count), node| (mix(sum, node.kind), count + 1))
        };
        let (mut by_body, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (index, block) in self.shapes[0].blocks.iter().enumerate().rev() {
            let own = body(0, index);
            by_body.insert(own, index);
            by_name.extend(block.name.map(|name| (name, (index, own))));
        }
        let original = |after: usize| {
            let (own, block) = (body(1, after), &self.shapes[1].blocks[after]);
            let is_new =
                block.nodes.clone().filter(|node| self.nodes.partner(1, *node).is_none()).count()
                    * 2
                    > block.nodes.len();
            let namesake = block
                .stems
                .iter()
                .filter_map(|stem| by_name.get(stem))
                .find(|(_, other)| *other == own && own.1 > 0);
            let found = namesake
                .map(|(index, _)| *index)
                .or(by_body.get(&own).copied().filter(|_| own.1 > 1));
            Some((after, found.filter(|_| is_new)?))
        };
        self.blocks.single(1).into_iter().filter_map(original).collect()
    }
}
