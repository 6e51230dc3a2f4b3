//! Pictures, and what can be asked about the things in them.

use passlens::diff::{self, Anchor};
use passlens::render;
use passlens::workbench::{self, Drawing};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Same,
    Changed,
    Added,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum View {
    Unified,
    Before,
    After,
}

/// Numbers of instructions or, in a call graph, of functions.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Tally {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
    pub moved: usize,
}

/// The geometry of a picture, which is the same in all its views.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// Names the picture in later requests.
    pub id: u32,
    pub name: String,
    /// The name as people read it.
    pub title: String,
    pub status: Status,
    pub width: i32,
    pub height: i32,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    /// The first differing line of each block that differs, in text order.
    pub changes: Vec<Place>,
    /// How much there is to see in each of those. It is empty for a function that is not large.
    pub weights: Vec<u32>,
    pub tally: Tally,
    /// What one of its blocks is.
    #[tsify(type = "\"block\" | \"node\" | \"function\" | \"section\"")]
    pub noun: &'static str,
    /// How many blocks there are before and after, folded or not.
    pub sizes: (usize, usize),
    /// Whether what did not change is folded, where there is enough of it.
    pub folding: bool,
    /// Its blocks are cards without instructions.
    pub is_map: bool,
    /// It has a map, or is one.
    pub offers_map: bool,
    /// It can be drawn both as control flow and as dataflow.
    pub offers_dataflow: bool,
    /// Of the function: one line, or the old and the new.
    pub signature: Vec<SignatureLine>,
    /// Both in one line.
    pub brief_signature: Vec<Piece>,
    /// The name of the file that the function is written in.
    pub source_file: Option<String>,
    /// How to get source lines, where the text refers to them and does not have them.
    pub source_advice: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct Folding {
    /// Without a choice, a large function is folded.
    #[serde(default)]
    pub on: Option<bool>,
    /// The anchors of folds to open, and of blocks and lines to take out of theirs, in turn.
    pub opened: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MapOptions {
    /// Of the pane that it should fill.
    pub width: i32,
    pub height: i32,
    /// The anchors of their headers.
    pub folded_loops: Vec<String>,
}

/// A block whose label, or a line whose text, has what was searched for.
#[derive(Debug, Serialize, Tsify)]
pub struct Match {
    pub anchor: String,
    /// Its own anchor, or that of the fold that it is in.
    pub shown: String,
    /// An index into the scene's blocks.
    pub block: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SignatureLine {
    pub status: Status,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Piece {
    /// Whether white space comes before it.
    pub space: bool,
    pub text: String,
    /// "opcode", "type", "local" and so on.
    pub kind: String,
    /// "removed" or "added", if the other version lacks it.
    pub change: Option<Status>,
    pub target: Option<String>,
    /// What a shortened name stands for.
    pub whole: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    /// A fold has that of its first block.
    pub anchor: String,
    pub label: String,
    /// In a call graph, the name of its function.
    pub function: Option<String>,
    pub status: Status,
    pub merged_into: Option<usize>,
    pub faulty: bool,
    pub fold: bool,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub status: Status,
    /// The x and y of each corner in turn.
    pub points: Vec<i32>,
}

/// A height in the picture, within the block of this index.
#[derive(Debug, Serialize, Tsify)]
pub struct Place {
    pub block: usize,
    pub y: i32,
    /// This is the place of the fold that hides what was asked for.
    pub folded: bool,
}

impl From<diff::Status> for Status {
    fn from(status: diff::Status) -> Status {
        match status {
            diff::Status::Same => Status::Same,
            diff::Status::Changed => Status::Changed,
            diff::Status::Added => Status::Added,
            diff::Status::Removed => Status::Removed,
        }
    }
}

impl From<View> for render::View {
    fn from(view: View) -> render::View {
        match view {
            View::Unified => render::View::Unified,
            View::Before => render::View::Before,
            View::After => render::View::After,
        }
    }
}

impl From<diff::Tally> for Tally {
    fn from(diff::Tally { added, removed, changed, moved, .. }: diff::Tally) -> Tally {
        Tally { added, removed, changed, moved }
    }
}

impl From<Folding> for workbench::Folding {
    fn from(Folding { on, opened }: Folding) -> workbench::Folding {
        workbench::Folding { on, opened: parse_anchors(&opened) }
    }
}

impl From<MapOptions> for workbench::MapOptions {
    fn from(MapOptions { width, height, folded_loops }: MapOptions) -> workbench::MapOptions {
        workbench::MapOptions {
            window: [width, height],
            folded_loops: parse_anchors(&folded_loops),
        }
    }
}

impl From<workbench::Place> for Place {
    fn from(workbench::Place { block, y, folded }: workbench::Place) -> Place {
        Place { block, y, folded }
    }
}

impl From<workbench::Match> for Match {
    fn from(workbench::Match { anchor, shown, block }: workbench::Match) -> Match {
        Match { anchor: anchor_text(anchor), shown: anchor_text(shown), block }
    }
}

impl Scene {
    pub(crate) fn new(id: u32, drawing: &Drawing, view: render::View) -> Scene {
        let (picture, diff) = (drawing.picture(), drawing.picture().diff());
        let blocks = diff.blocks.iter().enumerate().map(|(index, block)| {
            let [x, y, width, height] = picture.block_box(index);
            Block {
                anchor: anchor_text(block.anchor.first_in_fold()),
                fold: block.anchor.is_fold(),
                label: block.label.clone(),
                function: drawing.function_of(block).map(String::from),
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
            points: picture.edge_points(index).concat(),
        });
        let pieces =
            |view| render::words(&diff.signature, view).into_iter().map(Into::into).collect();
        let signature = drawing.signature().into_iter();
        let signature = signature
            .map(|(status, view)| SignatureLine { status: status.into(), pieces: pieces(view) });
        let [width, height] = picture.size();
        Scene {
            id,
            offers_dataflow: drawing.offers_dataflow(),
            name: diff.name.clone(),
            title: drawing.title(),
            status: diff.status.into(),
            width,
            height,
            blocks: blocks.collect(),
            edges: edges.collect(),
            changes: drawing.changes(view).into_iter().map(Into::into).collect(),
            weights: if drawing.whole().is_large() { drawing.weights(view) } else { Vec::new() },
            is_map: drawing.is_map(),
            offers_map: drawing.offers_map(),
            tally: drawing.whole().tally().into(),
            noun: diff.form.block_noun(),
            sizes: [render::View::Before, render::View::After]
                .map(|view| drawing.block_count(view))
                .into(),
            folding: drawing.is_folding(),
            brief_signature: pieces(render::View::Unified),
            source_file: drawing.source_name(),
            source_advice: drawing.source_advice().map(Into::into),
            signature: signature.collect(),
        }
    }
}

impl From<render::Word<'_>> for Piece {
    fn from(word: render::Word) -> Piece {
        Piece {
            space: word.follows_space,
            text: word.text.into(),
            kind: word.kind.map_or("", Into::into).into(),
            change: word.change.map(Into::into),
            target: word.target.map(anchor_text),
            whole: word.whole.map(Into::into),
        }
    }
}

/// As the SVG writes it.
pub(crate) fn anchor_text(anchor: Anchor) -> String {
    format!("{:x}", anchor.0)
}

pub(crate) fn parse_anchor(text: &str) -> Option<Anchor> {
    u64::from_str_radix(text, 16).ok().map(Anchor)
}

fn parse_anchors(texts: &[String]) -> Vec<Anchor> {
    texts.iter().filter_map(|text| parse_anchor(text)).collect()
}

/// A kind of file that a picture can be saved as.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Svg,
    Dot,
    Text,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Auto,
    Light,
    Dark,
}

impl From<Theme> for passlens::render::Theme {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::Auto => Self::Auto,
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
        }
    }
}
