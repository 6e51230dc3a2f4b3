//! Pictures, and what can be asked about the things in them.

use passlens::diff::{self, Anchor, GraphDiff, LineStatus};
use passlens::render;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Span;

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
pub struct Scene {
    /// Names the picture in later requests.
    pub id: u32,
    pub name: String,
    /// The name, demangled if it is Rust's.
    pub title: String,
    pub width: i32,
    pub height: i32,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    /// The first differing line of each block that differs, in text order.
    pub changes: Vec<Place>,
    pub tally: Tally,
    /// The blocks are the nodes of a graph of tensors.
    pub dataflow: bool,
    /// How many blocks there are before and after, folded or not.
    pub sizes: (usize, usize),
    /// Whether what did not change is folded, where there is enough of it.
    pub folding: bool,
    /// Of the function: one line, or the old and the new.
    pub signature: Vec<SignatureLine>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct Folding {
    /// Without a choice, a large function is folded.
    #[serde(default)]
    pub on: Option<bool>,
    /// The anchors of folds to open, and of blocks and lines to take out of theirs, in turn.
    pub opened: Vec<String>,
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
    pub changed: bool,
    pub target: Option<String>,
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

/// All that is known about one value or block.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Details {
    pub scene: u32,
    pub anchor: String,
    pub title: String,
    pub facts: Vec<String>,
    /// None if neither version in the picture has it.
    pub place: Option<Place>,
    /// Where the input has it.
    pub span: Option<Span>,
    pub line: Option<u32>,
    /// Where the text before and the text after have it, when two are compared.
    pub spans: Vec<Option<Span>>,
    pub events: Vec<Event>,
    /// The function to open, if it is one and has a body.
    pub function: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Event {
    pub row: usize,
    pub pass: String,
    pub what: String,
    pub why: Option<String>,
    /// What the picture of that row calls it, if that can differ from row to row.
    pub anchor: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum OverlayKind {
    Dominators,
    PostDominators,
    Frontier,
    Loops,
    Liveness,
}

/// An analysis in terms of a scene's block indices.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Overlay {
    /// How to read it.
    pub caption: String,
    pub links: Vec<(usize, usize)>,
    pub marks: Vec<Mark>,
    /// Edges to light up, by their index.
    pub edges: Vec<(usize, Tone)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Mark {
    pub block: usize,
    pub tone: Option<Tone>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    Soft,
    Medium,
    Strong,
    /// In another hue than the three above.
    Contrast,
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

impl Tally {
    pub(crate) fn of_lines(diff: &GraphDiff) -> Tally {
        let lines = || diff.blocks.iter().flat_map(|block| &block.lines).chain([&diff.signature]);
        let count = |status| lines().filter(|line| line.status == status).count();
        Tally {
            added: count(LineStatus::Added),
            removed: count(LineStatus::Removed),
            changed: count(LineStatus::Changed),
            moved: count(LineStatus::MovedIn),
        }
    }

    pub(crate) fn of_blocks(diff: &GraphDiff) -> Tally {
        let count = |status| diff.blocks.iter().filter(|block| block.status == status).count();
        Tally {
            added: count(diff::Status::Added),
            removed: count(diff::Status::Removed),
            changed: count(diff::Status::Changed),
            moved: 0,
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
