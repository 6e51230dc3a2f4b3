//! Starts a block only when a line needs one, so that `end end end` makes one and not three.

use crate::diagnostic::Span;
use crate::limits;
use crate::listing::{Exit, Line, Listing, Meaning, Naming, Region, Text, TokenKind};
use crate::reader::{Builder, Label, Listed};

/// A place that control can go to.
#[derive(Clone)]
pub(super) struct Target {
    pub label: Label,
    /// The id that the text gives it, or else what it is, such as "loop".
    pub name: String,
    pub naming: Naming,
}

pub(super) struct Blocks {
    pub builder: Builder,
    /// What the next block stands for.
    waiting: Vec<Target>,
    /// The current block takes the next line.
    is_open: bool,
    open_regions: usize,
}

impl Blocks {
    pub fn new(name: &str) -> Blocks {
        let mut builder = Builder::new(name);
        builder.listing.sigil = "$".into();
        Blocks { builder, waiting: Vec::new(), is_open: false, open_regions: 0 }
    }

    pub fn target(&mut self, role: &str) -> Target {
        Target { label: self.builder.new_label(role), name: role.into(), naming: Naming::Arbitrary }
    }

    /// Whether the line before or some branch leads here.
    pub fn is_entered(&self) -> bool {
        self.is_open || !self.waiting.is_empty()
    }

    /// The code from here on is that of a target.
    pub fn place(&mut self, target: Target) {
        if std::mem::take(&mut self.is_open) {
            self.builder.edge(target.label, "");
        }
        self.waiting.push(target);
    }

    /// Goes to a label without a line that says so. Gives the targets that now stand for that label.
    pub fn skip_to(&mut self, label: Label) -> Vec<Target> {
        if std::mem::take(&mut self.is_open) {
            self.builder.edge(label, "");
        }
        std::mem::take(&mut self.waiting)
    }

    /// Puts back what [`Blocks::skip_to`] gave, straight after another call of that.
    pub fn resume(&mut self, targets: Vec<Target>) {
        self.waiting = targets;
    }

    /// The index of the block that takes the next line, which is started if need be.
    pub fn current(&mut self, span: Span) -> usize {
        if !std::mem::replace(&mut self.is_open, true) {
            let (index, mut waiting) = (self.count(), std::mem::take(&mut self.waiting));
            let last = waiting.pop().unwrap_or_else(|| self.target("dead"));
            let named = waiting.iter().chain([&last]).rfind(|it| it.naming == Naming::Given);
            let block = self.builder.start_block(last.label, span);
            block.given_name = named.map(|target| target.name.clone());
            block.label = match named {
                Some(target) => target.name.clone(),
                None if index == 0 => last.name,
                None => format!("{}{index}", last.name),
            };
            for target in waiting {
                self.builder.alias(target.label, span);
            }
        }
        self.count() - 1
    }

    pub fn line(&mut self, line: Line) {
        self.current(line.span);
        self.is_open = !line.kind.is_terminator();
        self.builder.line(line);
    }

    pub fn fault(&mut self, span: Span, message: String) {
        self.current(span);
        self.builder.fault(span, message);
    }

    pub fn mark_return(&mut self) {
        if let Some(block) = self.builder.block() {
            block.exit = Some(Exit::Return);
        }
    }

    pub fn count(&self) -> usize {
        self.builder.listing.blocks.len()
    }

    /// `None` if it lies too deep to be kept.
    pub fn open_region(&mut self, header: usize, is_loop: bool) -> Option<usize> {
        let regions = &mut self.builder.listing.regions;
        (self.open_regions < limits::NESTING_DEPTH).then(|| {
            self.open_regions += 1;
            regions.push(Region { header, is_loop, blocks: Vec::new() });
            regions.len() - 1
        })
    }

    pub fn close_region(&mut self, index: usize, is_kept: bool) {
        self.open_regions -= 1;
        let (end, region) = (self.count(), &mut self.builder.listing.regions[index]);
        region.blocks.extend((region.header..end).filter(|_| is_kept));
    }

    pub fn finish(self) -> Listed {
        let (mut listing, diagnostics) = self.builder.finish();
        let mut taken = rustc_hash::FxHashSet::default();
        for (index, block) in listing.blocks.iter_mut().enumerate() {
            if !taken.insert(block.label.clone()) {
                block.label = format!("{}.{index}", block.label);
            }
            block.printed_name = block.label.clone();
        }
        for index in 0..listing.lines.len() {
            if listing.lines[index].text.targets().next().is_some() {
                listing.lines[index].text = with_labels(&listing.lines[index].text, &listing);
            }
        }
        (listing, diagnostics)
    }
}

/// A branch names the card that it leads to, which is known only at the end.
fn with_labels(old: &Text, listing: &Listing) -> Text {
    let (mut text, mut end) = (Text::default(), 0);
    for token in &old.tokens {
        text.string.push_str(&old.string[end..token.range.start]);
        end = token.range.end;
        match token.meaning {
            Meaning::Block(block) => {
                text.push(TokenKind::Label, Meaning::Block(block), &listing.mention(block));
            }
            _ => text.push(token.kind, token.meaning.clone(), old.spelling(token)),
        }
        text.mark_noise(text.tokens.len() - 1, token.noise);
    }
    text
}
