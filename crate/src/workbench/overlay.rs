//! Turns what is known of a graph into arrows, tints and tags on a drawing's blocks.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Drawing;
use crate::diff::{self, BlockFacts, Form};
use crate::graph;
use crate::listing::{Anchor, Listing, Naming, Part, Side};
use crate::render::View;
use crate::wording::plural;

/// Liveness grows as blocks times values, so past this only the selected block gets it.
const MOST_LIVE_BLOCKS: usize = 3000;
const MOST_LIVE_NAMES: usize = 24;

/// The analyses that can be drawn over a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OverlayKind {
    /// The dominator tree.
    Dominators,
    /// The post-dominator tree.
    PostDominators,
    /// Where the dominance of the selected block ends.
    Frontier,
    /// The natural loops.
    Loops,
    /// The values that are live into each block.
    Liveness,
}

/// An analysis in terms of the indices of a picture's blocks and edges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay {
    /// How to read it.
    pub caption: String,
    /// Arrows from one block to another.
    pub links: Vec<(usize, usize)>,
    /// Tints and tags.
    pub marks: Vec<Mark>,
    /// Edges to light up.
    pub edges: Vec<(usize, Tone)>,
}

/// A tint and a tag on one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its index.
    pub block: usize,
    /// `None` leaves it untinted.
    pub tone: Option<Tone>,
    /// It may be empty.
    pub text: String,
}

/// How strongly something is tinted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The faintest.
    Soft,
    /// The usual.
    Medium,
    /// The deepest.
    Strong,
    /// In another hue than the three above.
    Contrast,
}

impl Drawing {
    /// Of the version after, except in the view of the one before. A call graph gets its SCCs.
    pub fn overlay(&self, view: View, kind: OverlayKind, selected: Option<Anchor>) -> Overlay {
        let (pair, form) = (&self.compared.pair, self.whole().form);
        let side = if view == View::Before || form == Form::CallGraph {
            Side::Before
        } else {
            Side::After
        };
        let listing = pair.shared_listing(side);
        let block_of = |anchor: Anchor| {
            (0..listing.blocks.len()).find(|block| pair.anchor(side, Part::Block(*block)) == anchor)
        };
        let mut painter = Painter {
            listing: &listing,
            facts: diff::block_facts(&listing),
            chosen: selected.and_then(|anchor| block_of(self.find(view, anchor)?.block.anchor)),
            overlay: Overlay::default(),
        };
        let caption = match kind {
            _ if form == Form::Declarations => return Overlay::default(),
            _ if form == Form::CallGraph => painter.components(),
            OverlayKind::Dominators => painter.tree(|facts| facts.dominator, "dominates"),
            OverlayKind::PostDominators => {
                painter.tree(|facts| facts.post_dominator, "post-dominates")
            }
            OverlayKind::Frontier => painter.frontier(),
            OverlayKind::Loops => painter.loops(),
            OverlayKind::Liveness => {
                let is_selected =
                    |value: &usize| Some(pair.anchor(side, Part::Value(*value))) == selected;
                painter.liveness((0..listing.values.len()).find(is_selected))
            }
        };
        let caption =
            if form == Form::CallGraph { caption } else { format!("{side:?}: {caption}") };

        let indices = self.block_indices();
        let index = |block: usize| indices[&pair.anchor(side, Part::Block(block))];
        let Overlay { mut links, mut marks, .. } = painter.overlay;
        links.iter_mut().for_each(|link| *link = (index(link.0), index(link.1)));
        marks.iter_mut().for_each(|mark| mark.block = index(mark.block));
        self.fold_overlay(Overlay { caption, links, marks, edges: Vec::new() })
    }

    /// The index of each block of the whole diff, by its anchor.
    pub(super) fn block_indices(&self) -> FxHashMap<Anchor, usize> {
        self.whole().blocks.iter().map(|block| block.anchor).zip(0..).collect()
    }

    /// From the indices of the whole diff to those of the picture. A fold takes the first tint
    /// of any block in it, and no tag, which would be true of one block only.
    pub(super) fn fold_overlay(&self, overlay: Overlay) -> Overlay {
        let mut sizes = vec![0; self.picture().diff().blocks.len()];
        for home in &self.block_homes {
            sizes[*home] += 1;
        }
        let mut tinted = BTreeSet::new();
        let marks = overlay.marks.into_iter().filter_map(|mark| {
            let block = self.block_homes[mark.block];
            if sizes[block] == 1 {
                return Some(Mark { block, ..mark });
            }
            let is_first = mark.tone.is_some() && tinted.insert(block);
            is_first.then(|| Mark { block, tone: mark.tone, text: String::new() })
        });
        let homes = |(from, to): (usize, usize)| (self.block_homes[from], self.block_homes[to]);
        let links: BTreeSet<_> = overlay.links.into_iter().map(homes).collect();
        let edges = overlay.edges.into_iter();
        Overlay {
            caption: overlay.caption,
            marks: marks.collect(),
            links: links.into_iter().filter(|(from, to)| from != to).collect(),
            edges: edges.filter_map(|(edge, tone)| Some((self.edge_homes[edge]?, tone))).collect(),
        }
    }
}

/// Each method paints one overlay on the blocks of a listing, and returns its caption.
struct Painter<'a> {
    listing: &'a Listing,
    facts: Vec<BlockFacts>,
    chosen: Option<usize>,
    overlay: Overlay,
}

type Parent = fn(&BlockFacts) -> Option<usize>;

impl Painter<'_> {
    fn components(&mut self) -> String {
        let graph = self.listing.graph();
        for members in graph::strongly_connected_components(&graph) {
            if members.len() > 1 || graph.successors(members[0]).contains(&members[0]) {
                members.iter().for_each(|block| self.mark(*block as usize, Some(Tone::Medium), ""));
            }
        }
        "SCCs are numbered in the order of the visit, callees first. Those with a cycle are shaded."
            .into()
    }

    fn tree(&mut self, parent: Parent, verb: &str) -> String {
        let links = self
            .facts
            .iter()
            .enumerate()
            .filter_map(|(block, facts)| Some((parent(facts)?, block)));
        self.overlay.links = links.collect();
        match self.chosen {
            Some(root) => {
                let count = self.shade_below(root, parent);
                format!("the selected block strictly {verb} {}.", plural(count, "block"))
            }
            None => format!("an arrow goes to each block from the nearest that {verb} it."),
        }
    }

    fn frontier(&mut self) -> String {
        let Some(root) = self.chosen else {
            for block in 0..self.facts.len() {
                if let size @ 1.. = self.facts[block].frontier.len() {
                    self.mark(block, None, &format!("{size} in its frontier"));
                }
            }
            return "select a block to see where its dominance ends.".into();
        };
        self.shade_below(root, |facts| facts.dominator);
        let frontier = std::mem::take(&mut self.facts[root].frontier);
        frontier.iter().for_each(|block| self.mark(*block, Some(Tone::Contrast), "frontier"));
        let size = plural(frontier.len(), "block");
        format!("the selected block dominates the shaded ones, and its frontier has {size}.")
    }

    fn loops(&mut self) -> String {
        let mut count = 0;
        for (block, facts) in std::mem::take(&mut self.facts).into_iter().enumerate() {
            let Some(&header) = facts.loops.first() else { continue };
            let depth = facts.loops.len();
            let tone = [Tone::Soft, Tone::Medium, Tone::Strong][depth.min(3) - 1];
            count += usize::from(header == block);
            let text =
                if header == block { format!("loop header, depth {depth}") } else { String::new() };
            self.mark(block, Some(tone), &text);
        }
        match count {
            0 => "there is no natural loop.".into(),
            _ => format!("{}, shaded by depth.", plural(count, "natural loop")),
        }
    }

    fn liveness(&mut self, selected: Option<usize>) -> String {
        let (listing, chosen) = (self.listing, self.chosen);
        let is_large = listing.blocks.len() > MOST_LIVE_BLOCKS;
        let live = diff::live_values(listing, |block| !is_large || Some(block) == chosen);
        for (block, (live_in, live_out)) in live.live_in.iter().zip(&live.live_out).enumerate() {
            let is_live =
                selected.is_some_and(|value| live_in.contains(&value) || live_out.contains(&value));
            let names =
                live_in.iter().take(MOST_LIVE_NAMES).map(|value| &*listing.values[*value].name);
            let names = names.collect::<Vec<_>>().join(" ");
            let text = match live_in.len() {
                0 => String::new(),
                count if count > MOST_LIVE_NAMES => format!("{count} live: {names} …"),
                count => format!("{count} live: {names}"),
            };
            self.mark(block, is_live.then_some(Tone::Medium), &text);
        }
        let has_physical = listing.values.iter().any(|value| value.naming == Naming::Fixed);
        let values = if has_physical { "virtual registers" } else { "values" };
        match selected {
            _ if is_large => format!(
                "the {values} live on entry, which in a function this large are given for the \
                 selected block only."
            ),
            Some(value) if listing.values[value].naming != Naming::Fixed => {
                "the selected value is live into or out of the shaded blocks.".into()
            }
            _ => format!("the {values} live on entry to each block. Select one to see its range."),
        }
    }

    /// Shades a subtree, and returns the number of blocks in it beside the root.
    fn shade_below(&mut self, root: usize, parent: Parent) -> usize {
        let mut children = vec![Vec::new(); self.facts.len()];
        for (block, facts) in self.facts.iter().enumerate() {
            if let Some(parent) = parent(facts) {
                children[parent].push(block);
            }
        }
        let (mut waiting, mut count) = (vec![root], 0);
        while let Some(block) = waiting.pop() {
            self.mark(block, Some(Tone::Medium), "");
            waiting.append(&mut children[block]);
            count += 1;
        }
        count - 1
    }

    fn mark(&mut self, block: usize, tone: Option<Tone>, text: &str) {
        self.overlay.marks.push(Mark { block, tone, text: text.into() });
    }
}
