//! A laid-out diff, kept so that its text can be fetched block by block.

use passlens::diff::{self, FunctionPair, Line, LineStatus};
use passlens::render::{Picture, View};

use crate::story::Story;
use crate::types::{
    Block, Edge, Piece, Place, Range, Scene, SignatureLine, Status, Tally, anchor_text,
};

pub(crate) struct Drawing {
    pub id: u32,
    pub story: Story,
    /// Both are None for the call graph.
    pub function: Option<String>,
    pub pair: Option<FunctionPair>,
    pub range: Range,
    /// The view that heights within blocks are given for.
    pub view: View,
    pub picture: Picture,
}

impl Drawing {
    /// None if the function has a body at neither end of the range.
    pub fn new(id: u32, story: Story, function: Option<String>, range: Range) -> Option<Drawing> {
        let pair = function.as_ref().map(|name| story.pair(name, range));
        let diff = match &pair {
            Some(pair) => pair.as_ref()?.diff(Default::default()),
            None => story.call_graph(range)?,
        };
        Some(Drawing {
            id,
            story,
            function,
            pair: pair.flatten(),
            range,
            view: View::Unified,
            picture: diff.into(),
        })
    }

    pub fn scene(&self) -> Scene {
        let diff = self.picture.diff();
        let blocks = diff.blocks.iter().enumerate().map(|(index, block)| {
            let [x, y, width, height] = self.picture.block_box(index);
            Block {
                anchor: anchor_text(block.anchor),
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
        Scene {
            id: self.id,
            name: diff.name.clone(),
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

    /// The top of a line, or without one of the block.
    pub fn place(&self, block: usize, line: Option<usize>) -> Place {
        let top = self.picture.block_box(block)[1];
        Place { block, y: line.map_or(top, |line| self.picture.line_top(self.view, block, line)) }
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
