//! A laid-out diff, kept so that its text can be fetched block by block.

use std::rc::Rc;

use passlens::diff::{self, Anchor, BlockDiff, Folded, FunctionPair, GraphDiff};
use passlens::diff::{Line, LineDiff, LineStatus};
use passlens::render::{Picture, View};

use crate::story::Story;
use crate::types::{Block, Edge, Folding, Match, Piece, Place, Range, Scene, SignatureLine};
use crate::types::{Status, Tally, anchor_text, parse_anchor};

/// Nobody steps through more.
const MOST_MATCHES: usize = 1000;

pub(crate) struct Drawing {
    pub id: u32,
    pub story: Story,
    /// Both are None for the call graph.
    pub function: Option<String>,
    pub pair: Option<Rc<FunctionPair>>,
    pub range: Range,
    /// The view that heights within blocks are given for.
    pub view: View,
    /// The diff with nothing folded. Questions are answered from it.
    pub whole: Rc<GraphDiff>,
    /// What has been unfolded, or None if folding is off.
    opened: Option<Vec<Anchor>>,
    /// For each block and each edge of the whole, its index in the picture.
    pub block_homes: Vec<usize>,
    pub edge_homes: Vec<Option<usize>>,
    pub picture: Picture,
}

/// A block of the whole diff, or a line of it, and where the picture has that.
pub(crate) struct Found<'a> {
    pub block: &'a BlockDiff,
    pub line: Option<&'a LineDiff>,
    pub place: Place,
}

impl Drawing {
    /// None if the function has a body at neither end of the range, or is too large. One of `kept`
    /// is taken if it is the same picture, and lends its diff if it is only folded otherwise.
    pub fn new(
        id: u32,
        story: &Story,
        function: Option<String>,
        range: Range,
        folding: Option<Folding>,
        kept: &mut Vec<Drawing>,
    ) -> Option<Drawing> {
        let is_alike =
            |own: &Drawing| own.story.is(story) && own.function == function && own.range == range;
        let (pair, whole) = match (kept.iter().find(|own| is_alike(own)), &function) {
            (Some(alike), _) => (alike.pair.clone(), alike.whole.clone()),
            (None, Some(name)) => {
                let pair = Rc::new(story.pair(name, range)?);
                (Some(pair.clone()), pair.diff(Default::default()).into())
            }
            (None, None) => (None, story.call_graph(range)?.into()),
        };
        if Picture::objection(&whole).is_some() {
            return None;
        }
        let opened: Option<Vec<_>> = folding
            .filter(|folding| folding.on.unwrap_or_else(|| pair.is_some() && whole.is_large()))
            .map(|folding| folding.opened.iter().filter_map(|own| parse_anchor(own)).collect());
        if let Some(index) = kept.iter().position(|own| is_alike(own) && own.opened == opened) {
            return Some(kept.remove(index));
        }
        let (picture, block_homes, edge_homes) = match opened.as_ref().map(|own| whole.folded(own))
        {
            Some(Folded { diff, blocks, edges, .. }) => (diff.into(), blocks, edges),
            None => (
                whole.clone().into(),
                (0..whole.blocks.len()).collect(),
                (0..whole.edges.len()).map(Some).collect(),
            ),
        };
        Some(Drawing {
            id,
            story: story.clone(),
            function,
            pair,
            range,
            view: View::Unified,
            whole,
            opened,
            block_homes,
            edge_homes,
            picture,
        })
    }

    pub fn scene(&self) -> Scene {
        let diff = self.picture.diff();
        let blocks = diff.blocks.iter().enumerate().map(|(index, block)| {
            let [x, y, width, height] = self.picture.block_box(index);
            Block {
                anchor: anchor_text(block.anchor.first_in_fold()),
                fold: block.anchor.is_fold(),
                label: block.label.clone(),
                function: block
                    .after
                    .as_ref()
                    .or(block.before.as_ref())
                    .filter(|_| self.pair.is_none())
                    .cloned(),
                status: block.status.into(),
                merged_into: block.merged_into,
                faulty: !block.faults.is_empty(),
                x,
                y,
                width,
                height,
            }
        });
        let edges = diff.edges.iter().enumerate().map(|(index, edge)| Edge {
            from: edge.from,
            to: edge.to,
            status: edge.status.into(),
            points: self.picture.edge_points(index).concat(),
        });
        let [width, height] = self.picture.size();
        let size =
            |view: View| self.whole.blocks.iter().filter(|own| view.shows(own.status)).count();
        Scene {
            sizes: (size(View::Before), size(View::After)),
            dataflow: diff.is_dataflow,
            folding: self.opened.is_some(),
            id: self.id,
            name: diff.name.clone(),
            title: passlens::demangle(&diff.name).unwrap_or_else(|| diff.name.clone()),
            width,
            height,
            blocks: blocks.collect(),
            edges: edges.collect(),
            changes: self.changes(),
            signature: self.signature(),
            tally: if self.function.is_some() {
                Tally::of_lines(diff)
            } else {
                Tally::of_blocks(diff)
            },
        }
    }

    /// The block of this anchor, or else its line. A moved line counts where it went.
    pub fn find(&self, anchor: Anchor) -> Option<Found<'_>> {
        let is_it = |line: &LineDiff| line.anchor == anchor && self.counts_line(line);
        let is_any = |line: &LineDiff| line.anchor == anchor && line.status != LineStatus::MovedOut;
        let find = |is_it: &dyn Fn(&LineDiff) -> bool| {
            self.whole.blocks.iter().enumerate().find_map(|(index, block)| {
                if block.anchor == anchor {
                    return Some((index, None));
                }
                Some((index, Some(block.lines.iter().position(is_it)?)))
            })
        };
        let (index, line) = find(&is_it).or_else(|| find(&is_any))?;
        let (block, home) = (&self.whole.blocks[index], self.block_homes[index]);
        let (shown, row) = self.shown(index, line);
        let place = Place { folded: shown.is_fold(), ..self.place(home, row) };
        Some(Found { block, line: line.map(|line| &block.lines[line]), place })
    }

    /// The labels and lines of this view that hold `query` in any case, in the order of the text.
    pub fn search(&self, query: &str) -> Vec<Match> {
        let query = query.trim().to_lowercase();
        let holds = |text: &str| !query.is_empty() && text.to_lowercase().contains(&query);
        let blocks = self.whole.blocks.iter().enumerate();
        let blocks = blocks.filter(|(_, block)| self.view.shows(block.status));
        let found = blocks.flat_map(|(index, block)| {
            let lines = block.lines.iter().enumerate().filter(|(_, line)| {
                let before = line.before.iter().filter(|_| self.view != View::After);
                let after = line.after.iter().filter(|_| self.view != View::Before);
                self.counts_line(line) && before.chain(after).any(|side| holds(&side.text))
            });
            let label = holds(&format!("{}:", block.label)).then_some((index, None, block.anchor));
            label.into_iter().chain(lines.map(move |(at, line)| (index, Some(at), line.anchor)))
        });
        let describe = |(index, line, anchor)| Match {
            anchor: anchor_text(anchor),
            shown: anchor_text(self.shown(index, line).0),
            block: self.block_homes[index],
        };
        found.take(MOST_MATCHES).map(describe).collect()
    }

    /// Whether the view has the line, and it is not the shadow of one that moved.
    pub fn counts_line(&self, line: &LineDiff) -> bool {
        match self.view {
            View::Before => line.before.is_some(),
            View::After => line.after.is_some(),
            View::Unified => line.status != LineStatus::MovedOut,
        }
    }

    /// What the picture has for a block or line of the whole, and which of its lines that is.
    fn shown(&self, block: usize, line: Option<usize>) -> (Anchor, Option<usize>) {
        let home = &self.picture.diff().blocks[self.block_homes[block]];
        let Some(line) = line.filter(|_| !home.anchor.is_fold()) else {
            return (home.anchor, None);
        };
        // Each line of the picture is the next of the whole, or a fold that starts with it.
        let mut row = 0;
        for own in &self.whole.blocks[block].lines[1..=line] {
            let next = home.lines.get(row + 1).map(|next| next.anchor.first_in_fold());
            row += usize::from(next == Some(own.anchor));
        }
        (home.lines[row].anchor, Some(row))
    }

    /// The top of a line of the picture, or without one of the block.
    fn place(&self, block: usize, line: Option<usize>) -> Place {
        let top = self.picture.block_box(block)[1];
        let y = line.map_or(top, |line| self.picture.line_top(self.view, block, line));
        Place { block, y, folded: false }
    }

    fn signature(&self) -> Vec<SignatureLine> {
        let line = &self.picture.diff().signature;
        let sides = match line.status {
            _ if self.function.is_none() => Vec::new(),
            LineStatus::Same => vec![(Status::Same, &line.after)],
            _ => vec![(Status::Removed, &line.before), (Status::Added, &line.after)],
        };
        let convert = |(status, side): (Status, &Option<Line>)| {
            Some(SignatureLine { status, pieces: pieces(side.as_ref()?) })
        };
        sides.into_iter().filter_map(convert).collect()
    }

    fn changes(&self) -> Vec<Place> {
        let blocks = self.picture.diff().blocks.iter().enumerate();
        let differing = blocks.filter(|(_, block)| {
            self.view.shows(block.status)
                && (block.status != diff::Status::Same || !block.faults.is_empty())
        });
        differing
            .map(|(index, block)| {
                let first = block.lines.iter().position(|line| line.status != LineStatus::Same);
                self.place(index, first.filter(|line| *line > 0))
            })
            .collect()
    }
}

fn pieces(line: &Line) -> Vec<Piece> {
    let pieces = line.tokens.iter().map(|token| Piece {
        space: line.text[..token.range.start].ends_with(' '),
        text: line.text[token.range.clone()].into(),
        kind: format!("{:?}", token.kind).to_lowercase(),
        changed: token.changed,
        target: token.target.map(anchor_text),
    });
    pieces.collect()
}
