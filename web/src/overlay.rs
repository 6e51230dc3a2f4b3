//! Turns what the analyses know into arrows, tints and tags on a drawing's blocks.

use std::collections::{BTreeMap, BTreeSet};

use passlens::analysis::{Analyses, CallGraph, Subject};
use passlens::diff::{self, Anchor, BlockFacts, Side};
use passlens::ir::Module;
use passlens::render::View;

use crate::drawing::Drawing;
use crate::inspect::plural;
use crate::story::Story;
use crate::types::{Mark, Overlay, OverlayKind, Tone};

/// Liveness grows as blocks times values, so past this only the selected block gets it.
const MOST_LIVE_BLOCKS: usize = 3000;
const MOST_LIVE_NAMES: usize = 24;

impl Drawing {
    /// Of the version after, except in the view of the one before. A call graph gets its SCCs.
    pub fn overlay(&self, view: View, kind: OverlayKind, selected: Option<Anchor>) -> Overlay {
        let pair = match (&self.pair, &self.story) {
            (Some(pair), _) => pair,
            (_, Story::Passes(run)) => {
                return self.components(&run.timeline.module_at(self.range.from));
            }
            (_, Story::Texts(texts)) => return self.components(texts.matching.before()),
            (_, Story::Log(_)) => return Overlay::default(),
        };
        let side = if view == View::Before { Side::Before } else { Side::After };
        // The analyses know only the version's own names for things.
        let own = |anchor| pair.entity(side, anchor).map(Anchor::from);
        let blocks = &self.whole.blocks;
        let chosen = selected.and_then(|anchor| own(self.find(anchor)?.block.anchor));
        let facts = pair.function(side).map_or(Vec::new(), |(function, _)| {
            diff::overlay(pair.module(side), function, |block| {
                kind == OverlayKind::Liveness
                    && (blocks.len() <= MOST_LIVE_BLOCKS || Some(block) == chosen)
            })
        });
        let mut painter = Painter {
            indices: blocks
                .iter()
                .zip(0..)
                .filter_map(|(block, index)| Some((own(block.anchor)?.0, index)))
                .collect(),
            chosen: facts.iter().find(|own| Some(own.block) == chosen),
            facts: &facts,
            overlay: Overlay::default(),
        };
        let caption = match kind {
            OverlayKind::Dominators => painter.tree(|own| own.dominator, "dominates"),
            OverlayKind::PostDominators => painter.tree(|own| own.post_dominator, "post-dominates"),
            OverlayKind::Frontier => painter.frontier(),
            OverlayKind::Loops => painter.loops(),
            OverlayKind::Liveness => {
                painter.liveness(selected.and_then(own).filter(|own| Some(*own) != chosen))
            }
        };
        self.fold_overlay(Overlay { caption: format!("{side:?}: {caption}"), ..painter.overlay })
    }

    /// From the indices of the whole diff to those of the picture. A fold takes the first tint
    /// of any block in it, and no tag, which would be true of one block only.
    pub fn fold_overlay(&self, overlay: Overlay) -> Overlay {
        let is_fold = |block: usize| self.picture.diff().blocks[block].anchor.is_fold();
        let mut tinted = BTreeSet::new();
        let marks = overlay.marks.into_iter().filter_map(|mark| {
            let block = self.block_homes[mark.block];
            if !is_fold(block) {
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

    fn components(&self, module: &Module) -> Overlay {
        let graph = Analyses::default().get::<CallGraph>(Subject::of_module(module));
        let blocks = self.whole.blocks.iter().enumerate();
        let recursive = blocks
            .filter(|(_, block)| block.anchor.global().is_some_and(|id| graph.is_recursive(id)));
        let mark = |(block, _)| Mark { block, tone: Some(Tone::Medium), text: String::new() };
        self.fold_overlay(Overlay {
            caption: "SCCs are numbered in the order of the visit, callees first. \
                      Those with a cycle are shaded."
                .into(),
            marks: recursive.map(mark).collect(),
            ..Overlay::default()
        })
    }
}

/// Each method paints one overlay and returns its caption.
struct Painter<'a> {
    indices: BTreeMap<u64, usize>,
    facts: &'a [BlockFacts],
    chosen: Option<&'a BlockFacts>,
    overlay: Overlay,
}

type Parent = fn(&BlockFacts) -> Option<Anchor>;

impl Painter<'_> {
    fn tree(&mut self, parent: Parent, verb: &str) -> String {
        for own in self.facts {
            let ends = parent(own).and_then(|from| self.index(from).zip(self.index(own.block)));
            self.overlay.links.extend(ends);
        }
        match self.chosen {
            Some(root) => {
                let count = self.shade_below(root.block, parent);
                format!("the selected block strictly {verb} {}.", plural(count, "block"))
            }
            None => format!("an arrow goes to each block from the nearest that {verb} it."),
        }
    }

    fn frontier(&mut self) -> String {
        let Some(root) = self.chosen else {
            for own in self.facts.iter().filter(|own| !own.frontier.is_empty()) {
                self.mark(own.block, None, format!("{} in its frontier", own.frontier.len()));
            }
            return "select a block to see where its dominance ends.".into();
        };
        self.shade_below(root.block, |own| own.dominator);
        for block in &root.frontier {
            self.mark(*block, Some(Tone::Contrast), "frontier".into());
        }
        let size = plural(root.frontier.len(), "block");
        format!("the selected block dominates the shaded ones, and its frontier has {size}.")
    }

    fn loops(&mut self) -> String {
        let mut count = 0;
        for own in self.facts {
            let Some(&header) = own.loops.first() else { continue };
            let depth = own.loops.len();
            let tone = [Tone::Soft, Tone::Medium, Tone::Strong][depth.min(3) - 1];
            count += usize::from(header == own.block);
            let text = (header == own.block).then(|| format!("loop header, depth {depth}"));
            self.mark(own.block, Some(tone), text.unwrap_or_default());
        }
        match count {
            0 => "there is no natural loop.".into(),
            _ => format!("{}, shaded by depth.", plural(count, "natural loop")),
        }
    }

    fn liveness(&mut self, value: Option<Anchor>) -> String {
        for own in self.facts {
            let is_live = own.live_in.iter().chain(&own.live_out).any(|live| Some(live.0) == value);
            let names: Vec<_> =
                own.live_in.iter().take(MOST_LIVE_NAMES).map(|live| &*live.1).collect();
            let text = match own.live_in.len() {
                0 => String::new(),
                count if count > names.len() => format!("{count} live: {} …", names.join(" ")),
                count => format!("{count} live: {}", names.join(" ")),
            };
            self.mark(own.block, is_live.then_some(Tone::Medium), text);
        }
        match value {
            _ if self.indices.len() > MOST_LIVE_BLOCKS => {
                "the values live on entry, which in a function this large are given for the selected block only."
            }
            Some(_) => "the selected value is live into or out of the shaded blocks.",
            None => "the values live on entry to each block. Select one to see its range.",
        }
        .into()
    }

    /// Shades a subtree, and returns the number of blocks in it beside the root.
    fn shade_below(&mut self, root: Anchor, parent: Parent) -> usize {
        let mut children = BTreeMap::<u64, Vec<Anchor>>::new();
        for own in self.facts {
            if let Some(parent) = parent(own) {
                children.entry(parent.0).or_default().push(own.block);
            }
        }
        let (mut waiting, mut count) = (vec![root], 0);
        while let Some(block) = waiting.pop() {
            self.mark(block, Some(Tone::Medium), String::new());
            waiting.extend(children.remove(&block.0).unwrap_or_default());
            count += 1;
        }
        count - 1
    }

    fn mark(&mut self, block: Anchor, tone: Option<Tone>, text: String) {
        self.overlay.marks.extend(self.index(block).map(|block| Mark { block, tone, text }));
    }

    fn index(&self, block: Anchor) -> Option<usize> {
        self.indices.get(&block.0).copied()
    }
}
