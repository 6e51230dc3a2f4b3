//! Puts a listing together in text order, in which a block may be named before it comes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Listed;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::listing::{
    Anchor, Block, Edge, EdgeKind, Form, Line, Listing, Meaning, Naming, Region, Value,
};

/// The anchors of values that no line gives its own start here.
const UNANCHORED: u64 = 1 << 40;
/// Those of lines that go by their places start here, and the other ones of a dataflow graph here.
const PLACED: u64 = 1 << 32;
const OF_DATAFLOW: u64 = 1 << 33;

/// Stands for a block, which may come later or never.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(usize);

/// Hands out anchors, and resolves labels at the end.
#[derive(Default)]
pub struct Builder {
    /// Until [`Builder::finish`], its edges and tokens lead to labels and not to blocks.
    pub listing: Listing,
    /// Those so far.
    pub diagnostics: Vec<Diagnostic>,
    labels: Vec<Target>,
    named_labels: FxHashMap<String, Label>,
    named_values: FxHashMap<String, usize>,
    /// For each region that is open, its index, unless it lies too deep to be kept.
    open_regions: Vec<Option<usize>>,
    anchors: u64,
    line_starts: FxHashSet<u32>,
}

struct Target {
    name: String,
    block: Option<usize>,
}

impl Label {
    /// That of a token which names the block.
    pub fn meaning(self) -> Meaning {
        Meaning::Block(self.0)
    }
}

impl Builder {
    /// Of the function of this name, without sigil or quotes.
    pub fn new(name: &str) -> Builder {
        Builder {
            listing: Listing { name: name.into(), ..Listing::default() },
            ..Builder::default()
        }
    }

    /// The index of the value of this name, which is added if it is new.
    pub fn value(&mut self, name: &str, naming: Naming) -> usize {
        if let Some(known) = self.named_values.get(name) {
            return *known;
        }
        let index = self.new_value(name, naming);
        self.named_values.insert(name.into(), index);
        index
    }

    /// Adds a value, for a language in which several may have one name.
    pub fn new_value(&mut self, name: &str, naming: Naming) -> usize {
        let index = self.listing.values.len();
        let anchor = Anchor(UNANCHORED + index as u64);
        self.listing.values.push(Value { anchor, name: name.into(), naming });
        index
    }

    /// The label of this name, which is added if it is new.
    pub fn label(&mut self, name: &str) -> Label {
        if let Some(known) = self.named_labels.get(name) {
            return *known;
        }
        let label = self.new_label(name);
        self.named_labels.insert(name.into(), label);
        label
    }

    /// Adds a label, for a language in which several may have one name, or none.
    pub fn new_label(&mut self, name: &str) -> Label {
        self.labels.push(Target { name: name.into(), block: None });
        Label(self.labels.len() - 1)
    }

    /// Starts the block of a label, under that label's name. It takes the lines and edges from now on.
    pub fn start_block(&mut self, label: Label, span: Span) -> &mut Block {
        let (index, anchor) = (self.listing.blocks.len(), self.next_anchor());
        let name = self.labels[label.0].name.clone();
        let block =
            Block { anchor, label: name.clone(), printed_name: name, span, ..Block::default() };
        self.listing.push_block(block);
        self.alias(label, span);
        let kept = self.open_regions.iter().take(limits::NESTING_DEPTH).flatten();
        for region in kept {
            self.listing.regions[*region].blocks.push(index);
        }
        &mut self.listing.blocks[index]
    }

    /// Makes one more label stand for the current block.
    pub fn alias(&mut self, label: Label, span: Span) {
        let target = &mut self.labels[label.0];
        if target.block.is_none() {
            target.block = self.listing.blocks.len().checked_sub(1);
        } else {
            let message = format!("{}{} is defined twice", self.listing.sigil, target.name);
            self.fault(span, message);
        }
    }

    /// The current block, unless none has been started.
    pub fn block(&mut self) -> Option<&mut Block> {
        self.listing.blocks.last_mut()
    }

    /// Adds a line to the current block, and gives it its anchor.
    pub fn line(&mut self, line: Line) {
        // By its place, so that it is the same whether the function is listed as dataflow or not.
        let anchor = match !line.span.is_empty() && self.line_starts.insert(line.span.start) {
            true => Anchor(PLACED + u64::from(line.span.start)),
            false => self.next_anchor(),
        };
        if let Some(value) = line.text.defined().next().map(|index| &mut self.listing.values[index])
            && value.anchor.0 >= UNANCHORED
            && value.naming != Naming::Fixed
        {
            value.anchor = anchor;
        }
        self.listing.push_line(Line { anchor, ..line });
    }

    /// Adds an edge along which control leaves the current block.
    pub fn edge(&mut self, to: Label, caption: impl Into<String>) {
        if let Some(from) = self.listing.blocks.len().checked_sub(1) {
            self.edge_from(from, to, EdgeKind::Flow, caption);
        }
    }

    /// Adds an edge of any kind to the block of any index.
    pub fn edge_from(
        &mut self,
        from: usize,
        to: Label,
        kind: EdgeKind,
        caption: impl Into<String>,
    ) {
        self.listing.blocks[from].edges.push(Edge { to: to.0, kind, label: caption.into() });
    }

    /// The next block is the header of a region, which holds all blocks until it is closed.
    pub fn open_region(&mut self, is_loop: bool) {
        let is_kept = self.open_regions.len() < limits::NESTING_DEPTH;
        self.open_regions.push(is_kept.then_some(self.listing.regions.len()));
        if is_kept {
            let header = self.listing.blocks.len();
            self.listing.regions.push(Region { header, is_loop, blocks: Vec::new() });
        }
    }

    /// Closes the region that was opened last.
    pub fn close_region(&mut self) {
        self.open_regions.pop();
    }

    /// Reports an error, and marks the current block with it. The text can still be drawn.
    pub fn fault(&mut self, span: Span, message: impl Into<String>) {
        let block = self.listing.blocks.len().checked_sub(1);
        self.fault_in(block, span, message.into());
    }

    /// Says that the text ends before the function does, which is at this place.
    pub fn cut_off(&mut self, span: Span) {
        let message = "the text ends before this function does; it is drawn as far as it goes";
        self.listing.incomplete = true;
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    /// A label without a block is a fault, unless the listing is incomplete.
    pub fn finish(mut self) -> Listed {
        for token in &mut self.listing.signature.tokens {
            if let Meaning::Block(label) = token.meaning {
                token.meaning = self.labels[label].block.map_or(Meaning::Spelling, Meaning::Block);
            }
        }
        let mut missing = Vec::new();
        for (index, block) in self.listing.blocks.iter_mut().enumerate() {
            for line in &mut self.listing.lines[block.lines.clone()] {
                for token in &mut line.text.tokens {
                    let Meaning::Block(label) = token.meaning else { continue };
                    let target = self.labels[label].block;
                    token.meaning = target.map_or(Meaning::Spelling, Meaning::Block);
                    missing.extend(target.is_none().then_some((label, index, line.span)));
                }
            }
            block.edges.retain_mut(|edge| {
                let target = self.labels[edge.to].block;
                missing.extend(target.is_none().then_some((edge.to, index, block.span)));
                edge.to = target.unwrap_or_default();
                target.is_some()
            });
        }
        let mut is_reported = vec![self.listing.incomplete; self.labels.len()];
        for (label, block, span) in missing {
            if !std::mem::replace(&mut is_reported[label], true) {
                let name = &self.labels[label].name;
                let message = format!("{}{name} is not defined", self.listing.sigil);
                self.fault_in(Some(block), span, message);
            }
        }
        self.listing.regions.retain(|region| !region.blocks.is_empty());
        (self.listing, self.diagnostics)
    }

    fn fault_in(&mut self, block: Option<usize>, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::error(span, &message));
        if let Some(block) = block {
            self.listing.blocks[block].faults.push(message);
        }
    }

    fn next_anchor(&mut self) -> Anchor {
        self.anchors += 1;
        Anchor(self.anchors + if self.listing.form == Form::Dataflow { OF_DATAFLOW } else { 0 })
    }
}
