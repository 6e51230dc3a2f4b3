//! The result of a diff: plain data that the renderers draw.

use std::ops::Range;
use std::rc::Rc;

use crate::listing::{Anchor, EdgeKind, Exit, Form, Noise, Position, TokenKind};

/// How a function, block or edge differs between two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// Both have it, and it differs in names at most.
    Same,
    /// Never the status of an edge.
    Changed,
    /// Only the version after has it.
    Added,
    /// Only the version before has it.
    Removed,
}

impl Status {
    /// "same", "changed", "added" or "removed".
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Of something that these sides have. `is_same` is asked only if both do.
    pub fn of(sides: [bool; 2], is_same: impl FnOnce() -> bool) -> Status {
        match sides {
            [false, _] => Status::Added,
            [_, false] => Status::Removed,
            _ if is_same() => Status::Same,
            _ => Status::Changed,
        }
    }
}

/// The union of two versions of one function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphDiff {
    /// Without sigil or quotes.
    pub name: String,
    /// The name as people read it.
    pub title: String,
    /// The source file that the function itself is written in.
    pub source_file: Option<Rc<str>>,
    /// Of the function as a whole.
    pub status: Status,
    /// The text ended before the function did.
    pub incomplete: bool,
    /// The line that heads the picture.
    pub signature: LineDiff,
    /// In text order, so the first is an entry.
    pub blocks: Vec<BlockDiff>,
    /// One per distinct pair of blocks, grouped by source, in successor order. Merge and continue
    /// edges come after all those.
    pub edges: Vec<EdgeDiff>,
    /// Each before those inside it.
    pub constructs: Vec<ConstructDiff>,
    /// What the blocks and edges stand for.
    pub form: Form,
}

/// A region of either version, such as a SPIR-V loop or selection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConstructDiff {
    /// The index of the block that it starts with.
    pub header: usize,
    /// Whether control comes back to its header.
    pub is_loop: bool,
    /// Never changed.
    pub status: Status,
    /// Those that it holds in either version, in order. The merge block is none of them.
    pub blocks: Vec<usize>,
}

/// One block on either side or both.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockDiff {
    /// Its name within the diff.
    pub anchor: Anchor,
    /// The heading of the card. An unnamed block keeps the number it had in the input.
    pub label: String,
    /// Its name in the printed text before.
    pub before: Option<String>,
    /// Its name in the printed text after.
    pub after: Option<String>,
    /// The index of the block that took over this removed one.
    pub merged_into: Option<usize>,
    /// Changed if a line or the label of an edge out of it is.
    pub status: Status,
    /// How its newest version leaves the function, if it does.
    pub exit: Option<Exit>,
    /// Where the block went or came from: "merged into for.body", "unreachable".
    pub note: Option<String>,
    /// What the verifier objects to in this block.
    pub faults: Vec<String>,
    /// The lines of the function's source file that it has code for, on either side, in order.
    pub source_lines: Vec<u32>,
    /// In unified order: either side alone reads in its own order.
    pub lines: Vec<LineDiff>,
}

/// All edges of one kind from one block to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeDiff {
    /// The index of a block.
    pub from: usize,
    /// The index of a block.
    pub to: usize,
    /// Whether anything goes this way.
    pub kind: EdgeKind,
    /// Never changed.
    pub status: Status,
    /// "T", "F", "1, 2", "default" or "unwind"; empty where there is nothing to say.
    pub label_before: String,
    /// The same for the version after.
    pub label_after: String,
}

/// One instruction on either side or both.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineDiff {
    /// Its name within the diff.
    pub anchor: Anchor,
    /// It tells which sides there are.
    pub status: LineStatus,
    /// The line as it was.
    pub before: Option<Line>,
    /// The line as it is.
    pub after: Option<Line>,
}

/// How a line differs between two versions.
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

/// Highlighted text of any length.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// Without line breaks.
    pub text: String,
    /// In order and disjoint; what lies between them is white space.
    pub tokens: Vec<Token>,
    /// The source code that it comes from.
    pub position: Option<Rc<Position>>,
    /// Its first global is what it calls.
    pub is_call: bool,
}

/// A word or a sign of a [`Line`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    /// Byte offsets into the line's text.
    pub range: Range<usize>,
    /// Its role, by which it is coloured.
    pub kind: TokenKind,
    /// The other side has no such token here.
    pub changed: bool,
    /// The value or block that the token names.
    pub target: Option<Anchor>,
    /// Empty for the code itself.
    pub noise: Noise,
    /// For a mangled name: what it stands for, and on a second line its symbol.
    pub whole: Option<Rc<str>>,
}

/// Numbers of lines or, in a call graph, of functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Those that only the version after has.
    pub added: usize,
    /// Those that only the version before has.
    pub removed: usize,
    /// Those that changed in place.
    pub changed: usize,
    /// Those that stand elsewhere now, changed or not.
    pub moved: usize,
}

impl Tally {
    /// A moved line counts where it went.
    pub(super) fn count(&mut self, line: LineStatus) {
        match line {
            LineStatus::Added => self.added += 1,
            LineStatus::Removed => self.removed += 1,
            LineStatus::Changed => self.changed += 1,
            LineStatus::MovedIn => self.moved += 1,
            LineStatus::Same | LineStatus::MovedOut => {}
        }
    }
}

impl GraphDiff {
    /// How much differs.
    pub fn tally(&self) -> Tally {
        if self.form == Form::CallGraph {
            let count = |status| self.blocks.iter().filter(|block| block.status == status).count();
            let [added, removed, changed] =
                [Status::Added, Status::Removed, Status::Changed].map(count);
            return Tally { added, removed, changed, moved: 0 };
        }
        let mut tally = Tally::default();
        for line in self.blocks.iter().flat_map(|block| &block.lines).chain([&self.signature]) {
            tally.count(line.status);
        }
        tally
    }

    /// Whether a block or an edge differs, as opposed to the signature alone.
    pub fn has_changed_body(&self) -> bool {
        self.blocks.iter().any(|block| block.status != Status::Same)
            || self.edges.iter().any(|edge| edge.status != Status::Same)
    }
}

impl Line {
    /// The first token of a kind.
    pub(crate) fn first(&self, kind: TokenKind) -> Option<&str> {
        let token = self.tokens.iter().find(|token| token.kind == kind)?;
        Some(&self.text[token.range.clone()])
    }
}

impl LineDiff {
    /// The side after or, without one, the side before.
    pub fn newest(&self) -> Option<&Line> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

/// Tells what only the version before has from what a separately read version after has.
const ONLY_BEFORE: u64 = 1 << 63;

/// Tells a fold from the first block or line in it.
const FOLD: u64 = 1 << 62;

impl Anchor {
    /// That of the signature, which no part of a listing has.
    pub(super) const SIGNATURE: Anchor = Anchor(FOLD - 1);

    pub(super) fn only_before(self) -> Anchor {
        Anchor(self.0 | ONLY_BEFORE)
    }

    pub(super) fn of_fold(self) -> Anchor {
        Anchor(self.0 | FOLD)
    }

    /// Whether it stands for several blocks or lines of a [`super::Folded`].
    pub fn is_fold(self) -> bool {
        self.0 & FOLD != 0
    }

    /// The first block or line of a fold. Any other anchor stays as it is.
    pub fn first_in_fold(self) -> Anchor {
        Anchor(self.0 & !FOLD)
    }
}
