//! One version of one function as plain data, in any language.
//!
//! This is all that matching, diffing, folding, overlays, search and drawing know. Values and blocks
//! are identities, never spellings, so renumbering is no change. A line may define several values,
//! and a value may be defined on several lines.

mod pairing;
mod position;
#[cfg(feature = "serde")]
mod sharing;
mod text;

use std::ops::Range;
use std::rc::Rc;

pub use pairing::{Links, Pairing, Renames, Side};
pub use position::Position;
pub(crate) use position::file_name;
#[cfg(feature = "serde")]
pub use sharing::with_shared_symbols;
pub use text::{Definition, Meaning, Noise, Symbol, Text, Token, TokenKind};

use crate::diagnostic::Span;
use crate::graph::Graph;

/// Names a block, a line or a value within a listing. A value shares the anchor of the first line
/// that defines it. The two highest bits are left to the diff.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Anchor(pub u64);

/// A function, or what a module has outside its functions.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Listing {
    /// Without sigil or quotes.
    pub name: String,
    /// What its blocks and edges stand for.
    pub form: Form,
    /// What stands before a block's label where the text refers to it.
    pub sigil: String,
    /// The values that it defines are the parameters.
    pub signature: Text,
    /// In text order, so the first is the entry.
    pub blocks: Vec<Block>,
    /// Block after block.
    pub lines: Vec<Line>,
    /// What [`Meaning::Defines`] and [`Meaning::Uses`] are indices into.
    pub values: Vec<Value>,
    /// Each before those inside it.
    pub regions: Vec<Region>,
    /// Its language can also list it as dataflow, with [`ListingOptions::dataflow`].
    pub offers_dataflow: bool,
    /// The text ended before the function did, or left some of it out.
    pub incomplete: bool,
    /// Some line refers to a source position that the text does not give.
    pub has_unknown_positions: bool,
    /// That of [`Listing::source_file`], if the text embeds it and it was asked for.
    pub source_text: Option<String>,
}

/// What the blocks and edges of a listing stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Form {
    /// Basic blocks, and the jumps between them.
    #[default]
    ControlFlow,
    /// Each block is one operation, and each edge a value.
    Dataflow,
    /// Each block is a function, and each edge a call.
    CallGraph,
    /// Each line declares one thing, and their order means nothing.
    Declarations,
}

/// A basic block, or whatever else the listing's [`Form`] says.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    /// Its name within the listing.
    pub anchor: Anchor,
    /// The heading of its card.
    pub label: String,
    /// Its name in printed text, which may number it anew.
    pub printed_name: String,
    /// The part of its label that another version is likely to keep. A number is none.
    pub given_name: Option<String>,
    /// Indices into the listing's lines.
    pub lines: Range<usize>,
    /// In successor order. Several may lead to one block.
    pub edges: Vec<Edge>,
    /// How it leaves the function, if it does.
    pub exit: Option<Exit>,
    /// A few words beside its label.
    pub note: Option<String>,
    /// What is wrong with it.
    pub faults: Vec<String>,
    /// Where the text has its label.
    pub span: Span,
}

/// The ways out of a graph that the layout keeps at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Exit {
    /// The function returns.
    Return,
    /// A dataflow graph gives a result.
    Output,
}

/// An edge out of a block.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edge {
    /// The index of a block.
    pub to: usize,
    /// Whether anything goes this way.
    pub kind: EdgeKind,
    /// "T", "default" or "62%"; empty where there is nothing to say.
    pub label: String,
}

/// What an edge stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum EdgeKind {
    /// Control or data goes this way.
    Flow,
    /// From a header to its merge block.
    Merge,
    /// From a loop's header to its continue target.
    Continue,
    /// From an operation to a region that it holds. Whether control goes there is not known.
    Region,
}

/// One instruction or declaration.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// Its name within the listing.
    pub anchor: Anchor,
    /// What it says.
    pub text: Text,
    /// What it does, as far as matching cares.
    pub kind: LineKind,
    /// Its first global is what it calls.
    pub is_call: bool,
    /// Where the text has it.
    pub span: Span,
    /// The source code that it comes from.
    pub position: Option<Rc<Position>>,
}

/// What a line does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LineKind {
    /// It only computes its results.
    #[default]
    Pure,
    /// It must stay even if nothing uses its results.
    Effect,
    /// Each value that it uses comes from the block that it names next.
    Phi,
    /// It only passes control to one block.
    Jump,
    /// Any other way to end a block.
    Terminator,
    /// It says something about its block, and does nothing.
    Annotation,
    /// It is there for debuggers.
    Debug,
    /// It stands for a declaration that the text uses and lacks, and is taken to equal any.
    Assumed,
}

/// A local value or a register. In a listing of declarations, a global.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Value {
    /// Its name within the listing.
    pub anchor: Anchor,
    /// With its sigil, unless it is a global.
    pub name: String,
    /// How far that name can be trusted in another version.
    pub naming: Naming,
}

/// What a name says about the thing that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Naming {
    /// Nothing: it is a number, or is handed out in order.
    #[default]
    Arbitrary,
    /// Another version is likely to keep it, and is free not to.
    Given,
    /// It is the thing's identity, as for a physical register or a public function.
    Fixed,
}

/// Blocks that belong together, such as a SPIR-V construct.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Region {
    /// The index of the block that it starts with.
    pub header: usize,
    /// Whether control comes back to its header.
    pub is_loop: bool,
    /// With those of the regions inside it.
    pub blocks: Vec<usize>,
}

/// One of the things in a listing, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// In [`Listing::blocks`].
    Block(usize),
    /// In [`Listing::lines`].
    Line(usize),
    /// In [`Listing::values`].
    Value(usize),
}

/// What goes into a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ListingOptions {
    /// Shows and compares debug locations and debug records.
    pub debug_info: bool,
    /// What a diff leaves out of the comparison.
    pub ignored: Noise,
    /// A picture has the noise that did not change too.
    pub shows_noise: bool,
    /// Fills in [`Listing::source_text`].
    pub embeds_source: bool,
    /// A function that [offers it](Listing::offers_dataflow) is listed with one block for each operation.
    pub dataflow: bool,
}

impl Listing {
    /// What the listing of a module's declarations is called, as in the banners of LLVM's logs.
    pub const MODULE_NAME: &str = "[module]";

    /// An empty listing of what a module has outside its functions.
    pub fn of_declarations() -> Listing {
        let mut signature = Text::default();
        signature.push(TokenKind::Keyword, Meaning::Spelling, "outside functions");
        let name = Listing::MODULE_NAME.into();
        Listing { name, form: Form::Declarations, signature, ..Listing::default() }
    }

    /// Starts a block, which takes the lines that are added from now on.
    pub fn push_block(&mut self, block: Block) {
        let end = self.lines.len();
        self.blocks.push(Block { lines: end..end, ..block });
    }

    /// Adds a line to the last block.
    pub fn push_line(&mut self, line: Line) {
        self.lines.push(line);
        if let Some(block) = self.blocks.last_mut() {
            block.lines.end = self.lines.len();
        }
    }

    /// The part that has an anchor. A line goes before the value that it defines.
    pub fn find(&self, anchor: Anchor) -> Option<Part> {
        self.parts().find(|part| self.anchor(*part) == anchor)
    }

    /// The lines, then the blocks, then the values.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        let lines = (0..self.lines.len()).map(Part::Line);
        let blocks = (0..self.blocks.len()).map(Part::Block);
        lines.chain(blocks).chain((0..self.values.len()).map(Part::Value))
    }

    /// What a part is called within this listing.
    pub fn anchor(&self, part: Part) -> Anchor {
        match part {
            Part::Block(index) => self.blocks[index].anchor,
            Part::Line(index) => self.lines[index].anchor,
            Part::Value(index) => self.values[index].anchor,
        }
    }

    /// Where the text has a part. `None` for a parameter, and for what a pass made.
    pub fn span(&self, part: Part) -> Option<Span> {
        let span = match part {
            Part::Block(index) => self.blocks[index].span,
            Part::Line(index) => self.lines[index].span,
            Part::Value(_) => return None,
        };
        (!span.is_empty()).then_some(span)
    }

    /// The index of the block that holds a line.
    pub fn block_of(&self, line: usize) -> usize {
        self.blocks.partition_point(|block| block.lines.end <= line)
    }

    /// A block as the text refers to it, such as `%entry`.
    pub fn mention(&self, block: usize) -> String {
        format!("{}{}", self.sigil, self.blocks[block].label)
    }

    /// The source file that the function itself is written in.
    pub fn source_file(&self) -> Option<&Rc<str>> {
        let first = self.lines.iter().find_map(|line| line.position.as_ref())?;
        first.chain().last().map(|outermost| &outermost.file)
    }

    /// Its lines have source positions, and the text gives none of them.
    pub(crate) fn lacks_positions(&self) -> bool {
        self.has_unknown_positions && self.source_file().is_none()
    }

    /// A copy in which these kinds of noise are comments, which are shown and never compared.
    pub(crate) fn ignoring(&self, ignored: Noise) -> Listing {
        let mut listing = self.clone();
        listing.signature.ignore(ignored);
        for line in &mut listing.lines {
            line.text.ignore(ignored);
            let is_shown = |token: &&Token| !token.range.is_empty();
            let mut shown = line.text.tokens.iter().filter(is_shown);
            if self.form == Form::Declarations && shown.all(|token| token.noise.intersects(ignored))
            {
                line.kind = LineKind::Assumed;
            }
        }
        listing
    }

    /// Makes comments of the locals that it only names, since nothing in it defines them.
    pub(crate) fn ignore_undefined_locals(&mut self) {
        for token in self.lines.iter_mut().flat_map(|line| &mut line.text.tokens) {
            if token.kind == TokenKind::Local && matches!(token.meaning, Meaning::Spelling) {
                token.kind = TokenKind::Comment;
            }
        }
    }

    /// The edges along which control or data may go.
    pub(crate) fn graph(&self) -> Graph {
        self.graph_of(&[EdgeKind::Flow, EdgeKind::Region])
    }

    pub(crate) fn graph_of(&self, kinds: &[EdgeKind]) -> Graph {
        let edges = self.blocks.iter().zip(0..).flat_map(|(block, from)| {
            let edges = block.edges.iter().filter(|edge| kinds.contains(&edge.kind));
            edges.map(move |edge| (from, edge.to as u32))
        });
        Graph::new(self.blocks.len(), edges)
    }
}

impl Block {
    /// The blocks that control or data goes to, once for each edge.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().filter(|edge| edge.kind == EdgeKind::Flow).map(|edge| edge.to)
    }
}

impl Edge {
    /// An edge along which control or data goes.
    pub fn flow(to: usize, label: impl Into<String>) -> Edge {
        Edge { to, kind: EdgeKind::Flow, label: label.into() }
    }
}

impl EdgeKind {
    /// "flow", "merge", "continue" or "region".
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl Form {
    /// What one of its blocks is called.
    pub fn block_noun(self) -> &'static str {
        match self {
            Form::ControlFlow => "block",
            Form::Dataflow => "node",
            Form::CallGraph => "function",
            Form::Declarations => "section",
        }
    }
}

impl LineKind {
    /// Whether a line of this kind may pass control to another block.
    pub fn is_terminator(self) -> bool {
        matches!(self, LineKind::Jump | LineKind::Terminator)
    }
}
