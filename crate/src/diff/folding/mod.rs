//! Folds what did not change, as a text diff does: regions become one block, and runs one line.

mod lines;
mod outline;
mod regions;

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use outline::{Outline, Role, Summary};

use super::{Anchor, BlockDiff, ConstructDiff, EdgeDiff, EdgeKind, GraphDiff};
use super::{Form, Line, LineDiff, LineStatus, Status, Token, TokenKind};
use crate::sorting::Order;

/// Past either of these, a function no longer fits a few screens.
const MANY_BLOCKS: usize = 40;
const MANY_LINES: usize = 400;

/// A diff with less in it. A block or line that stands for others has an [`Anchor::is_fold`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folded {
    /// What is left to draw.
    pub diff: GraphDiff,
    /// For each block of the whole diff, the index of the block that shows it or stands for it.
    pub blocks: Vec<usize>,
    /// The same for each edge, unless it lies within a fold.
    pub edges: Vec<Option<usize>>,
}

impl GraphDiff {
    /// Whether it reads better folded.
    pub fn is_large(&self) -> bool {
        let lines: usize = self.blocks.iter().map(|block| block.lines.len()).sum();
        self.blocks.len() > MANY_BLOCKS || lines > MANY_LINES
    }

    /// Keeps every change and fault with some context. Without any, it keeps the entry, the
    /// headers of the loops and the returns.
    ///
    /// Each anchor in `opened` is taken in turn: a fold's opens it, and that of a block or line
    /// takes it out of its fold. Neither disturbs any other fold.
    pub fn folded(&self, opened: &[Anchor]) -> Folded {
        self.fold_all(opened, false)
    }

    /// The same for a reader who can open folds: long runs of lines with one fate fold too, unless
    /// the whole function came or went.
    pub fn condensed(&self, opened: &[Anchor]) -> Folded {
        self.fold_all(opened, self.status == Status::Changed)
    }

    fn fold_all(&self, opened: &[Anchor], folds_changes: bool) -> Folded {
        let regions = regions::regions(self, opened);
        let mut region_of = vec![None; self.blocks.len()];
        for region in &regions {
            region.iter().for_each(|block| region_of[*block] = Some(region));
        }
        let (mut blocks, mut homes) = (Vec::new(), Vec::new());
        for (index, block) in self.blocks.iter().enumerate() {
            if let Some(region) = region_of[index].filter(|region| region[0] != index) {
                homes.push(homes[region[0]]);
                continue;
            }
            homes.push(blocks.len());
            blocks.push(match region_of[index] {
                Some(region) => self.fold(region),
                None => lines::fold(block, opened, folds_changes),
            });
        }
        for block in &mut blocks {
            block.merged_into = block.merged_into.map(|target| homes[target]);
        }
        let is_fold = |block: usize| region_of[block].is_some();
        let (edges, edge_homes) = self.folded_edges(&homes, &is_fold);
        let shown = self.constructs.iter().filter(|construct| !is_fold(construct.header));
        let constructs = shown.map(|construct| {
            let holds = |block: &usize| construct.blocks.binary_search(block).is_ok();
            // A fold that reaches beyond the construct is left outside its shading.
            let inside = construct.blocks.iter().filter(|block| {
                region_of[**block].is_none_or(|fold| fold[0] == **block && fold.iter().all(holds))
            });
            let blocks = inside.map(|block| homes[*block]).collect();
            ConstructDiff { header: homes[construct.header], blocks, ..*construct }
        });
        let constructs = constructs.collect();
        Folded {
            diff: self.with_graph(blocks, edges, constructs),
            blocks: homes,
            edges: edge_homes,
        }
    }

    fn with_graph(
        &self,
        blocks: Vec<BlockDiff>,
        edges: Vec<EdgeDiff>,
        constructs: Vec<ConstructDiff>,
    ) -> GraphDiff {
        GraphDiff {
            name: self.name.clone(),
            title: self.title.clone(),
            source_file: self.source_file.clone(),
            signature: self.signature.clone(),
            constructs,
            blocks,
            edges,
            ..*self
        }
    }

    /// The block that stands for a region, and names its first and last.
    fn fold(&self, region: &[usize]) -> BlockDiff {
        const MOST_COLUMNS: usize = 18;
        let [first, last] = [0, region.len() - 1].map(|at| &self.blocks[region[at]]);
        let [from, to] = [first, last].map(|block| match block.label.chars().count() {
            ..=MOST_COLUMNS => block.label.clone(),
            _ => block.label.chars().take(MOST_COLUMNS - 1).chain(['…']).collect(),
        });
        let anchor = first.anchor.of_fold();
        let between = if region.len() > 2 { " … " } else { ", " };
        BlockDiff {
            source_lines: Vec::new(),
            anchor,
            label: format!("{} unchanged {}s", region.len(), self.form.block_noun()),
            before: None,
            after: None,
            merged_into: None,
            status: Status::Same,
            exit: None,
            note: None,
            faults: Vec::new(),
            lines: vec![remark(anchor, LineStatus::Same, format!("{from}{between}{to}"))],
        }
    }

    /// One edge for each pair of the blocks that are left, in the order that a diff promises.
    fn folded_edges(
        &self,
        homes: &[usize],
        is_fold: &dyn Fn(usize) -> bool,
    ) -> (Vec<EdgeDiff>, Vec<Option<usize>>) {
        let mut order: Vec<_> = self.edges.iter().zip(0..).collect();
        order.order_by(|(edge, _)| (edge.kind != EdgeKind::Flow, homes[edge.from]));
        let (mut edges, mut edge_homes) = (Vec::<EdgeDiff>::new(), vec![None; self.edges.len()]);
        let (mut known, mut bundles) = (FxHashMap::default(), FxHashSet::default());
        for (edge, index) in order {
            let (from, to) = (homes[edge.from], homes[edge.to]);
            if is_fold(edge.from) && (from == to || edge.kind != EdgeKind::Flow) {
                continue;
            }
            edge_homes[index] = Some(match known.entry((from, to, edge.kind, edge.status)) {
                Entry::Occupied(home) => {
                    bundles.insert(*home.get());
                    *home.get()
                }
                Entry::Vacant(home) => {
                    edges.push(EdgeDiff { from, to, ..edge.clone() });
                    *home.insert(edges.len() - 1)
                }
            });
        }
        for (edge, home) in self.edges.iter().zip(&edge_homes) {
            let Some(home) = *home else { continue };
            // A label names one branch, which a fold or a bundle hides. A tensor's type still holds.
            if bundles.contains(&home) || (is_fold(edge.from) && self.form != Form::Dataflow) {
                edges[home].label_before.clear();
                edges[home].label_after.clear();
            }
        }
        (edges, edge_homes)
    }
}

impl BlockDiff {
    fn with_lines(&self, lines: Vec<LineDiff>) -> BlockDiff {
        BlockDiff {
            label: self.label.clone(),
            source_lines: self.source_lines.clone(),
            before: self.before.clone(),
            after: self.after.clone(),
            note: self.note.clone(),
            faults: self.faults.clone(),
            lines,
            ..*self
        }
    }
}

fn is_quiet(block: &BlockDiff) -> bool {
    block.status == Status::Same && block.faults.is_empty()
}

/// A line that is no IR.
fn remark(anchor: Anchor, status: LineStatus, text: String) -> LineDiff {
    let token = Token {
        range: 0..text.len(),
        kind: TokenKind::Punctuation,
        changed: false,
        target: None,
        noise: Default::default(),
        whole: None,
    };
    let line = Line { text, tokens: vec![token], ..Line::default() };
    let before = (!matches!(status, LineStatus::Added | LineStatus::MovedIn)).then(|| line.clone());
    let after = (!matches!(status, LineStatus::Removed | LineStatus::MovedOut)).then_some(line);
    LineDiff { anchor, status, before, after }
}
