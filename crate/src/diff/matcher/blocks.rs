//! Pairs blocks, and finds those that were merged, split or cloned.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Matcher;
use crate::digest::mix;
use crate::listing::LineKind;
use crate::listing::Side::{self, After, Before};
use crate::sorting::Order;

/// For each block of a side, the block of the other that has most of its instructions.
type Favourites = [Vec<Option<usize>>; 2];

/// What the paired instructions say about two blocks.
#[derive(Clone, Copy)]
struct Vote {
    shared: usize,
    /// The first node after that they share.
    first: usize,
}

impl Matcher {
    pub(super) fn pair_blocks(&mut self) {
        let votes = self.votes();
        let mut ranked: Vec<_> = votes.iter().map(|(pair, vote)| (*pair, *vote)).collect();
        ranked.order_by(|(_, vote)| (Reverse(vote.shared), vote.first));
        let mut favourites: Favourites =
            self.shapes.each_ref().map(|shape| vec![None; shape.blocks.len()]);
        for (pair, _) in &ranked {
            for side in Side::BOTH {
                favourites[side][pair[side]].get_or_insert(pair[side.other()]);
            }
        }
        let favours =
            |side: Side, pair: [usize; 2]| favourites[side][pair[side]] == Some(pair[side.other()]);

        self.blocks.join([0, 0]);
        let [old, new] = Side::BOTH.map(|side| self.blocks.unpaired(side));
        let mut named =
            self.blocks.unique([&old, &new], &|side, index| self.shapes[side].blocks[index].name);
        // A front end's numbered names shift when the source is edited.
        named.retain(|pair| {
            votes.contains_key(pair)
                || Side::BOTH.iter().any(|side| favourites[*side][pair[*side]].is_none())
        });
        self.blocks.join_all(named);

        // A merged block is paired with the first block that went into it.
        let mut heads: Vec<_> = ranked.iter().filter(|(pair, _)| favours(Before, *pair)).collect();
        heads.order_by(|(_, vote)| vote.first);
        self.blocks.join_all(heads.into_iter().map(|(pair, _)| *pair).collect());
        let pairs = ranked.iter().map(|(pair, _)| *pair);
        self.blocks.join_all(pairs.filter(|pair| favours(After, *pair)).collect());

        self.follow_edges(&|this, side, block| Some(this.outline(side, block)), true);
        self.follow_edges(&|_, side, block| favourites[side][block].is_none().then_some(0), false);
        for before in self.blocks.unpaired(Before) {
            self.merge_targets[before] = favourites[Before][before];
        }
        for after in self.blocks.unpaired(After) {
            self.split_sources[after] = favourites[After][after];
        }
        self.merge_empty_blocks();
        self.drop_distant_relations();
    }

    /// The block after that a block before became or went into.
    pub(super) fn image(&self, before: usize) -> Option<usize> {
        self.blocks.partner(Before, before).or(self.merge_targets[before])
    }

    /// For each block after, the blocks before whose image it is.
    pub(super) fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.split_sources.len()];
        for before in 0..self.merge_targets.len() {
            if let Some(after) = self.image(before) {
                members[after].push(before);
            }
        }
        members
    }

    /// Each new block that repeats the instructions of an old one, with that.
    pub(super) fn clones(&self) -> Vec<(usize, usize)> {
        let (mut by_body, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (index, block) in self.shapes[Before].blocks.iter().enumerate().rev() {
            let body = self.body(Before, index);
            by_body.insert(body, index);
            by_name.extend(block.name.map(|name| (name, (index, body))));
        }
        let original = |after: usize| {
            let (body @ (_, length), block) =
                (self.body(After, after), &self.shapes[After].blocks[after]);
            let new = block.nodes.clone().filter(|node| self.nodes.partner(After, *node).is_none());
            if new.count() * 2 <= block.nodes.len() || length == 0 {
                return None;
            }
            let mut namesakes = block.stems.iter().filter_map(|stem| by_name.get(stem));
            match namesakes.find(|(_, other)| *other == body) {
                Some((namesake, _)) => Some((after, *namesake)),
                None if length > 1 => Some((after, *by_body.get(&body)?)),
                None => None,
            }
        };
        self.blocks.unpaired(After).into_iter().filter_map(original).collect()
    }

    fn votes(&self) -> BTreeMap<[usize; 2], Vote> {
        let mut votes = BTreeMap::new();
        for pair in self.nodes.pairs() {
            let nodes = self.both(pair);
            if nodes[Before].line.is_some() {
                let vote = Vote { shared: 0, first: pair[After] };
                let vote = votes.entry(nodes.map(|node| node.block)).or_insert(vote);
                *vote = Vote { shared: vote.shared + 1, first: vote.first.min(pair[After]) };
            }
        }
        votes
    }

    /// Pairs the neighbours of paired blocks that have equal keys. With `in_any_order`, successors
    /// may have changed places.
    fn follow_edges(
        &mut self,
        key: &dyn Fn(&Matcher, Side, usize) -> Option<u64>,
        in_any_order: bool,
    ) {
        let (mut pairs, mut next) = (self.blocks.pairs(), 0);
        while let Some(&[before, after]) = pairs.get(next) {
            next += 1;
            let ([old, new], key) = (&self.shapes, |side, block| key(self, side, block));
            // If blocks were merged, the edges out are those of the last.
            let ending = new.terminator(after).and_then(|node| self.nodes.partner(After, node));
            let tail = ending.map_or(before, |node| old.nodes[node].block);
            let successors = [&old.blocks[tail].successors[..], &new.blocks[after].successors[..]];
            let predecessors =
                [&old.blocks[before].predecessors[..], &new.blocks[after].predecessors[..]];
            let mut found = self.blocks.ordered(successors, &key);
            if in_any_order {
                found.extend(self.blocks.unique(successors, &key));
            }
            found.extend(self.blocks.unique(predecessors, &key));
            pairs.extend(self.blocks.join_all(found));
        }
    }

    /// A digest of a block's size and ending, and of where it leads as far as that is known.
    fn outline(&self, side: Side, index: usize) -> u64 {
        let (shape, block) = (&self.shapes[side], &self.shapes[side].blocks[index]);
        let ending = shape.terminator(index).map_or(0, |node| shape.nodes[node].digests[0]);
        let targets = block.successors.iter().take(2);
        let targets = targets.map(|target| self.blocks.shared_key(side, *target).unwrap_or(0));
        targets.fold(mix(ending, block.nodes.len() as u64), mix)
    }

    /// A digest of the operations between a block's phis and its terminator, and their number.
    fn body(&self, side: Side, index: usize) -> (u64, usize) {
        let shape = &self.shapes[side];
        let nodes = shape.nodes[shape.blocks[index].nodes.clone()].iter();
        let code = nodes.filter(|node| matches!(node.kind, LineKind::Pure | LineKind::Effect));
        code.fold((0, 0), |(sum, count), node| (mix(sum, node.operation()), count + 1))
    }

    /// A block of which nothing is left went into the one before it or, if it only passed control on,
    /// into the one after it.
    fn merge_empty_blocks(&mut self) {
        let shape = &self.shapes[Before];
        let is_idle = |index: usize| {
            let nodes = &shape.nodes[shape.blocks[index].nodes.clone()];
            nodes.iter().all(|node| node.kind != LineKind::Effect)
        };
        let mut waiting: Vec<usize> =
            (0..shape.blocks.len()).filter(|index| self.image(*index).is_some()).collect();
        while let Some(known) = waiting.pop() {
            if let [next] = shape.blocks[known].successors[..]
                && shape.blocks[next].predecessors.len() == 1
                && self.image(next).is_none()
                && is_idle(next)
            {
                self.merge_targets[next] = self.image(known);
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
                    self.merge_targets[previous] = self.image(known);
                    waiting.push(previous);
                }
            }
        }
    }

    /// A block is merged into a neighbour, and split off one. Other votes were for moves, or chance.
    fn drop_distant_relations(&mut self) {
        let neighbours = |side: Side, index: usize| {
            let block = &self.shapes[side].blocks[index];
            let all = block.predecessors.iter().chain(&block.successors).copied();
            all.filter(move |neighbour| *neighbour != index)
        };
        let merge_target = |before: usize| {
            let target = self.merge_targets[before]?;
            neighbours(Before, before)
                .any(|block| self.image(block) == Some(target))
                .then_some(target)
        };
        let split_source = |after: usize| {
            let source = self.split_sources[after]?;
            let origin = |block| self.blocks.partner(After, block).or(self.split_sources[block]);
            let mut origins = neighbours(After, after).map(origin);
            origins.any(|origin| origin.is_none_or(|origin| origin == source)).then_some(source)
        };
        (self.merge_targets, self.split_sources) = (
            (0..self.merge_targets.len()).map(merge_target).collect(),
            (0..self.split_sources.len()).map(split_source).collect(),
        );
    }
}
