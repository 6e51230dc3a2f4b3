//! An LLVM function as blocks of lines, into which the dump of a loop can be spliced.
//!
//! A loop pass prints the loop, its preheader and its exits. What it did to other blocks is not
//! printed, so the result is the best that can be known, and need not be valid.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::{code, line_digest, names};
use super::renumbering;
use crate::graph::{Graph, reverse_postorder};
use crate::language::log::{Spliced, Splicer};
use crate::sorting::Order;

#[derive(Clone)]
pub(super) struct Body {
    pub(super) header: String,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    /// Without sigil.
    pub label: String,
    /// As the comment on the label lists them.
    pub predecessors: Vec<String>,
    pub lines: Vec<String>,
    /// It was printed after the last change, so no part of that is hidden in it.
    is_seen: bool,
}

impl Splicer for Body {
    fn text(&self) -> String {
        let mut text = self.header.clone();
        for block in &self.blocks {
            text.extend(["\n", &block.label, ":\n"]);
            text.extend(block.lines.iter().flat_map(|line| [line, "\n"]));
        }
        text + "}\n"
    }

    fn splice(&mut self, fragment: &str) -> Spliced {
        let entry = self
            .blocks
            .first()
            .map_or(self.first_number().to_string(), |block| block.label.clone());
        let (mut printed, mut places) = (blocks(fragment, &entry), Vec::new());
        printed.iter_mut().for_each(|block| block.is_seen = true);
        if self.compare(&printed).iter().any(|(_, is_same)| !is_same) {
            places = renumbering::translate(self, &mut printed);
        }
        let compared = self.compare(&printed);
        if compared.iter().all(|(_, is_same)| *is_same) {
            for place in compared.into_iter().filter_map(|(place, _)| place) {
                self.blocks[place].is_seen = true;
            }
            return Spliced::Nothing;
        }
        let is_hidden = compared
            .iter()
            .any(|(place, is_same)| !is_same && place.is_some_and(|at| !self.blocks[at].is_seen));
        self.blocks.iter_mut().for_each(|block| block.is_seen = false);
        self.redirect_edges(&printed);
        self.insert(printed, places);
        renumbering::renumber(self);
        if is_hidden { Spliced::ChangeOutOfSight } else { Spliced::Change }
    }

    /// By the names of its blocks.
    fn may_own(&self, fragment: &str) -> bool {
        let (printed, places) = (blocks(fragment, "0"), self.places());
        let mut names = printed
            .iter()
            .map(|block| &*block.label)
            .filter(|label| label.parse::<u32>().is_err())
            .peekable();
        self.blocks.is_empty()
            || names.peek().is_none()
            || names.any(|label| places.contains_key(label))
    }
}

impl Body {
    pub fn new(function: &str) -> Body {
        let (header, rest) = function.split_once('\n').unwrap_or((function, ""));
        let mut body = Body { header: header.into(), blocks: Vec::new() };
        body.blocks = blocks(rest, &body.first_number().to_string());
        body
    }

    /// The number of blocks that an edge leads back to.
    pub fn loop_count(&self) -> usize {
        let graph = self.graph(&[]);
        let mut ranks = vec![usize::MAX; graph.len()];
        for (rank, node) in reverse_postorder(&graph, self.blocks.len() as u32).iter().enumerate() {
            ranks[*node as usize] = rank;
        }
        let back = graph.edges().filter(|(from, to)| {
            (ranks[*to as usize]..usize::MAX).contains(&ranks[*from as usize])
        });
        back.map(|(_, to)| to).collect::<BTreeSet<_>>().len()
    }

    /// The number that follows those of the arguments.
    pub(super) fn first_number(&self) -> u32 {
        let numbers =
            locals(&self.header).filter(|range| self.header[range.end..].starts_with([',', ')']));
        numbers
            .filter_map(|range| self.header[range].parse::<u32>().ok())
            .max()
            .map_or(0, |last| last.saturating_add(1))
    }

    pub(super) fn places(&self) -> FxHashMap<&str, usize> {
        self.blocks.iter().map(|block| &*block.label).zip(0..).collect()
    }

    /// For each block, the place of its namesake here, and whether that is the same.
    fn compare(&self, printed: &[Block]) -> Vec<(Option<usize>, bool)> {
        let places = self.places();
        let compare = |block: &Block| {
            let place = places.get(&*block.label).copied();
            (place, place.is_some_and(|at| self.blocks[at].digests(false).eq(block.digests(false))))
        };
        printed.iter().map(compare).collect()
    }

    /// Makes the blocks outside agree with the predecessors that the fragment lists. One that leads
    /// into the fragment unlisted is gone, unless it now leads to another of its blocks.
    fn redirect_edges(&mut self, printed: &[Block]) {
        let inside: FxHashSet<&str> = printed.iter().map(|block| &*block.label).collect();
        let listed: Vec<(&str, &str)> = printed
            .iter()
            .flat_map(|block| block.predecessors.iter().map(|from| (&**from, &*block.label)))
            .collect();
        let (edges, sources): (FxHashSet<_>, FxHashSet<_>) =
            listed.iter().map(|edge| (*edge, edge.0)).unzip();
        let is_denied = |from: &str, to: &str| inside.contains(to) && !edges.contains(&(from, to));
        let is_gone = |(index, block): &(usize, &Block)| {
            let is_known =
                *index == 0 || inside.contains(&*block.label) || sources.contains(&*block.label);
            !is_known && block.successors().any(|to| is_denied(&block.label, to))
        };
        let gone: FxHashSet<String> = self
            .blocks
            .iter()
            .enumerate()
            .filter(is_gone)
            .map(|(_, block)| block.label.clone())
            .collect();
        let places: FxHashMap<String, usize> =
            self.blocks.iter().map(|block| block.label.clone()).zip(0..).collect();
        for (from, to) in listed.iter().filter(|(from, _)| !inside.contains(from)) {
            let Some(block) = places.get(*from).map(|place| &mut self.blocks[*place]) else {
                continue;
            };
            if block.successors().any(|target| target == *to) {
                continue;
            }
            let old = block
                .successors()
                .find(|target| gone.contains(*target) || is_denied(from, target))
                .map(String::from);
            match (old, block.lines.last_mut()) {
                (Some(old), _) => block.rename(&|name| name == old, to),
                // A rotated loop has a guard, which is not printed.
                (None, Some(last)) => {
                    *last = last.replacen(
                        "  br label ",
                        &format!("  br i1 %unknown, label %{to}, label "),
                        1,
                    )
                }
                _ => {}
            }
        }
        // The phis of the blocks after the fragment name those that are gone.
        for (from, to) in
            printed.iter().flat_map(|block| block.successors().map(move |to| (block, to)))
        {
            if !inside.contains(to)
                && let Some(place) = places.get(to)
            {
                self.blocks[*place].rename(&|name| gone.contains(name), &from.label);
            }
        }
        self.blocks
            .iter_mut()
            .filter(|block| gone.contains(&block.label))
            .for_each(|block| block.lines.clear());
    }

    /// `places` has, for each new block whose number tells it, the block that it goes before.
    fn insert(&mut self, printed: Vec<Block>, places: Vec<Option<usize>>) {
        let known = self.places();
        let old_places: Vec<Option<usize>> =
            printed.iter().map(|block| known.get(&*block.label).copied()).collect();
        let roots: Vec<String> = printed.iter().map(|block| block.label.clone()).collect();
        let (mut added, mut previous) = (Vec::new(), None);
        for ((block, old), place) in printed.into_iter().zip(&old_places).zip(places) {
            match old {
                Some(old) => self.blocks[*old] = block,
                None => {
                    let first =
                        old_places.iter().flatten().next().copied().unwrap_or(self.blocks.len());
                    added.push((place.or(previous).unwrap_or(first).max(1), block));
                }
            }
            previous = old.map(|old| old + 1).or(previous);
        }
        let old = std::mem::take(&mut self.blocks).into_iter().enumerate();
        let mut all: Vec<_> =
            added.into_iter().chain(old.filter(|(_, block)| !block.lines.is_empty())).collect();
        all.order_by(|(place, _)| *place);
        self.blocks = all.into_iter().map(|(_, block)| block).collect();
        let reached: FxHashSet<u32> =
            reverse_postorder(&self.graph(&roots), self.blocks.len() as u32).into_iter().collect();
        let mut indices = 0..;
        self.blocks.retain(|_| indices.next().is_some_and(|index| reached.contains(&index)));
    }

    /// With one more node, which leads to the entry and to `roots`.
    fn graph(&self, roots: &[String]) -> Graph {
        let (places, start) = (self.places(), self.blocks.len() as u32);
        let place = |label: &str| places.get(label).map(|place| *place as u32);
        let edges = self.blocks.iter().zip(0..).flat_map(|(block, from)| {
            block.successors().filter_map(place).map(move |to| (from, to))
        });
        let first = roots.iter().filter_map(|label| place(label)).chain([0]).map(|to| (start, to));
        Graph::new(self.blocks.len() + 1, edges.chain(first))
    }
}

impl Block {
    pub fn digests(&self, is_blind: bool) -> impl Iterator<Item = u64> {
        self.lines.iter().map(move |line| line_digest(line.trim(), is_blind))
    }

    fn rename(&mut self, is_old: &dyn Fn(&str) -> bool, new: &str) {
        self.lines
            .iter_mut()
            .for_each(|line| *line = renamed(line, &mut |name| is_old(name).then(|| new.into())));
    }

    pub fn successors(&self) -> impl Iterator<Item = &str> {
        let lines = self.lines.iter().filter(|line| line.contains("label %"));
        lines.flat_map(|line| {
            locals(line)
                .filter(|range| line[..range.start].ends_with("label %"))
                .map(|range| &line[range])
        })
    }
}

/// Lines before any label belong to `entry`.
fn blocks(text: &str, entry: &str) -> Vec<Block> {
    let (mut blocks, mut is_open) = (Vec::<Block>::new(), false);
    for line in text.lines() {
        let content = code(line).trim_end();
        if content.starts_with(' ') {
            if !is_open {
                blocks.push(Block { label: entry.into(), ..Block::default() });
            }
            is_open = true;
            // The comment may be the instruction's source position.
            blocks.last_mut().expect("a block is open").lines.push(line.trim_end().into());
        } else if let Some(label) =
            content.strip_suffix(':').filter(|label| label.starts_with('"') || !label.contains(' '))
        {
            let comment = &line[content.len()..];
            let predecessors = locals(comment).map(|range| comment[range].into()).collect();
            blocks.push(Block { label: label.into(), predecessors, ..Block::default() });
            is_open = true;
        } else if !content.is_empty() {
            // The closing brace, or what the compiler had to say next.
            break;
        }
    }
    // An exit is printed once for each edge to it.
    let mut seen = FxHashSet::default();
    blocks.retain(|block| seen.insert(block.label.clone()));
    blocks
}

/// The names after each `%` outside strings.
pub(super) fn locals(line: &str) -> impl Iterator<Item = Range<usize>> {
    names(line, [b'%'; 3])
}

pub(super) fn renamed(line: &str, rename: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for range in locals(line) {
        if let Some(name) = rename(&line[range.clone()]) {
            text.extend([&line[done..range.start], &name]);
            done = range.end;
        }
    }
    text + &line[done..]
}
