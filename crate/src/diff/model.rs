//! The result of a diff: plain data that the renderers draw without knowing any IR.

use std::ops::Range;

use super::Anchor;
pub use crate::syntax::TokenKind;

/// How a function, block or edge differs between two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Same,
    /// Never the status of an edge.
    Changed,
    Added,
    Removed,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Same => "same",
            Status::Changed => "changed",
            Status::Added => "added",
            Status::Removed => "removed",
        }
    }
}

/// The union of two versions of one function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphDiff {
    /// Without sigil or quotes.
    pub name: String,
    pub status: Status,
    /// The text ended before the function did.
    pub incomplete: bool,
    pub signature: LineDiff,
    /// In text order, so the first is an entry.
    pub blocks: Vec<BlockDiff>,
    /// One per distinct pair of blocks, grouped by source, in successor order. SPIR-V's merge and
    /// continue edges come after all those.
    pub edges: Vec<EdgeDiff>,
    /// Each before those inside it.
    pub constructs: Vec<ConstructDiff>,
    /// The blocks are the nodes of an SPV_ARM_graph graph, and the edges carry tensors.
    pub is_dataflow: bool,
}

/// A SPIR-V loop or selection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConstructDiff {
    pub header: usize,
    pub is_loop: bool,
    /// Never changed.
    pub status: Status,
    /// Those that it holds in either version, in order. The merge block is none of them.
    pub blocks: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EdgeKind {
    /// Control or data goes this way.
    Flow,
    /// From a header to its merge block.
    Merge,
    /// From a loop's header to its continue target.
    Continue,
}

impl EdgeKind {
    pub fn as_str(self) -> &'static str {
        match self {
            EdgeKind::Flow => "flow",
            EdgeKind::Merge => "merge",
            EdgeKind::Continue => "continue",
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockDiff {
    pub anchor: Anchor,
    /// The heading of the card. An unnamed block keeps the number it had in the input.
    pub label: String,
    /// The block's name in the printed text of each version that has it.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The index of the block that took over this removed one.
    pub merged_into: Option<usize>,
    pub status: Status,
    /// Where the block went or came from: "merged into for.body", "unreachable".
    pub note: Option<String>,
    /// What the verifier objects to in this block.
    pub faults: Vec<String>,
    /// In unified order: either side alone reads in its own order.
    pub lines: Vec<LineDiff>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeDiff {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub status: Status,
    /// "T", "F", "1, 2", "default" or "unwind" on each side; empty where there is nothing to say.
    pub label_before: String,
    pub label_after: String,
}

/// One instruction on either side or both.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineDiff {
    pub anchor: Anchor,
    pub status: LineStatus,
    pub before: Option<Line>,
    pub after: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineStatus {
    /// Has both sides.
    Same,
    /// Has both sides, with the differing tokens marked.
    Changed,
    /// Has only `after`.
    Added,
    /// Has only `before`.
    Removed,
    /// Has only `after`; a `MovedOut` line with the same anchor stands elsewhere.
    MovedIn,
    /// Has only `before`. The tokens that changed on the way are marked on both lines.
    MovedOut,
}

/// Highlighted text without line breaks, of any length.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    pub text: String,
    /// In order and disjoint; what lies between them is white space.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    /// Byte offsets into the line's text.
    pub range: Range<usize>,
    pub kind: TokenKind,
    pub changed: bool,
    /// The value or block that the token names.
    pub target: Option<Anchor>,
}
