//! A laid-out diff, and where things are in it.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::{Compared, Error, MapOptions, Result, Source, Workbench};
use crate::diff::{BlockDiff, Folded, Form, GraphDiff, Line, LineDiff, LineStatus, Status, Token};
use crate::limits;
use crate::listing::Anchor;
use crate::render::{Picture, View};
use crate::timeline::Subject;

/// Nobody steps through more.
const MOST_MATCHES: usize = 1000;

/// A picture, with all that it was drawn from. Its questions take the view that heights are wanted for.
pub struct Drawing {
    pub(super) source: Rc<Source>,
    /// With nothing folded. Questions are answered from it.
    pub(super) compared: Rc<Compared>,
    /// What has been unfolded, or `None` if folding is off.
    pub(super) opened: Option<Vec<Anchor>>,
    /// With its folds and its lines, which the picture of a map lacks.
    pub(super) folded: Rc<GraphDiff>,
    /// For each block and each edge of the whole diff, its index in the picture.
    pub(super) block_homes: Vec<usize>,
    pub(super) edge_homes: Vec<Option<usize>>,
    pub(super) picture: Picture,
    /// The map that was asked for last.
    pub(super) map: RefCell<Option<(MapOptions, Rc<Drawing>)>>,
}

/// Whether what did not change is folded away.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Folding {
    /// Without a choice, a large function is folded.
    pub on: Option<bool>,
    /// The anchors of folds to open, and of blocks and lines to take out of theirs, in turn.
    pub opened: Vec<Anchor>,
}

/// A height in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The index of the block that it is in.
    pub block: usize,
    /// From the top of the picture.
    pub y: i32,
    /// This is the place of the fold that hides what was asked for.
    pub folded: bool,
}

/// A block whose label, or a line whose text, has what was searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// Of that block or line.
    pub anchor: Anchor,
    /// The same, or that of the fold that it is in.
    pub shown: Anchor,
    /// The index of the block of the picture that has it.
    pub block: usize,
}

/// A block of the whole diff, or a line of it, and where the picture has that.
pub(super) struct Found<'a> {
    pub block: &'a BlockDiff,
    pub line: Option<&'a LineDiff>,
    pub place: Place,
}

impl Folding {
    /// Nothing is folded.
    pub const OFF: Folding = Folding { on: Some(false), opened: Vec::new() };
}

impl Workbench {
    /// Does most of the work of [`Workbench::draw`] ahead of time, for what is likely to be next.
    pub fn prepare(&self, subject: Subject, steps: Range<usize>) -> Result<()> {
        self.compared(subject, steps).map(|compared| self.keep(&compared))
    }

    /// Lays out what the steps did to a subject. Asked for the same again, it gives the same drawing.
    pub fn draw(
        &self,
        subject: Subject,
        steps: Range<usize>,
        folding: Folding,
    ) -> Result<Rc<Drawing>> {
        let compared = self.compared(subject, steps)?;
        let whole = &compared.diff;
        check_size(whole)?;
        self.keep(&compared);
        let is_folded =
            folding.on.unwrap_or_else(|| whole.form != Form::CallGraph && whole.is_large());
        let opened = is_folded.then_some(folding.opened);
        let mut kept = self.drawing.borrow_mut();
        if let Some(kept) = &*kept
            && Rc::ptr_eq(&kept.compared, &compared)
            && kept.opened == opened
        {
            return Ok(kept.clone());
        }
        let (folded, block_homes, edge_homes) =
            match opened.as_ref().map(|opened| whole.condensed(opened)) {
                Some(Folded { diff, blocks, edges }) => (Rc::new(diff), blocks, edges),
                None => {
                    let edges = (0..whole.edges.len()).map(Some).collect();
                    (whole.clone(), (0..whole.blocks.len()).collect(), edges)
                }
            };
        let (source, picture, map) =
            (self.source.clone(), folded.clone().into(), RefCell::default());
        let drawing =
            Drawing { source, compared, opened, folded, block_homes, edge_homes, picture, map };
        Ok(kept.insert(Rc::new(drawing)).clone())
    }
}

impl Picture {
    /// Lays a diff out, unless it is past a limit.
    pub fn within_limits(diff: Rc<GraphDiff>) -> Result<Picture> {
        check_size(&diff).map(|()| diff.into())
    }
}

impl Drawing {
    /// Whether [`crate::diff::DiffOptions::dataflow`] makes a difference to it.
    pub fn offers_dataflow(&self) -> bool {
        self.compared.pair.offers_dataflow()
    }

    /// With its folds.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The diff with its folds. Even that of a map has lines.
    pub fn folded(&self) -> &GraphDiff {
        &self.folded
    }

    /// The diff with nothing folded.
    pub fn whole(&self) -> &GraphDiff {
        &self.compared.diff
    }

    /// The name of what it shows, as people read it.
    pub fn title(&self) -> String {
        self.whole().title.clone()
    }

    /// The views in which the signature is read whole: one, or the old and the new. Only a function
    /// has one.
    pub fn signature(&self) -> Vec<(Status, View)> {
        match (self.compared.subject, self.whole().signature.status) {
            (Subject::Module | Subject::CallGraph, _) => Vec::new(),
            (_, LineStatus::Same) => vec![(Status::Same, View::After)],
            (_, LineStatus::Added) => vec![(Status::Added, View::After)],
            (_, LineStatus::Removed) => vec![(Status::Removed, View::Before)],
            _ => vec![(Status::Removed, View::Before), (Status::Added, View::After)],
        }
    }

    /// Whether what did not change is folded, where there is enough of it.
    pub fn is_folding(&self) -> bool {
        self.opened.is_some()
    }

    /// How many blocks a view has, folded or not.
    pub fn block_count(&self, view: View) -> usize {
        self.whole().blocks.iter().filter(|block| view.shows(block.status)).count()
    }

    /// The name by which to ask for the function that a card of a call graph stands for.
    pub fn function_of<'a>(&self, card: &'a BlockDiff) -> Option<&'a str> {
        let name = card.after.as_ref().or(card.before.as_ref())?;
        let is_listed =
            self.whole().form == Form::CallGraph && self.source.catalog.exactly(name).is_some();
        is_listed.then_some(name)
    }

    /// The first differing line of each block that differs or has a fault, in text order.
    pub fn changes(&self, view: View) -> Vec<Place> {
        let is_notable =
            |block: &BlockDiff| block.status != Status::Same || !block.faults.is_empty();
        let blocks = self.picture.diff().blocks.iter().enumerate();
        let notable = blocks.filter(|(_, block)| view.shows(block.status) && is_notable(block));
        let places = notable.map(|(index, block)| {
            let first = block.lines.iter().position(|line| line.status != LineStatus::Same);
            self.place_of_row(view, index, first.filter(|line| *line > 0))
        });
        places.collect()
    }

    /// Where the picture has a block or a line. A moved line counts where it went.
    pub fn place(&self, view: View, anchor: Anchor) -> Option<Place> {
        Some(self.find(view, anchor)?.place)
    }

    /// The labels and lines of a view that hold `query` in any case, in the order of the text.
    pub fn search(&self, view: View, query: &str) -> Vec<Match> {
        let query = query.trim().to_lowercase();
        let holds = |text: &str| !query.is_empty() && text.to_lowercase().contains(&query);
        let names_it = |token: &Token| token.whole.as_deref().is_some_and(holds);
        let has_it = |side: &Line| holds(&side.text) || side.tokens.iter().any(names_it);
        self.matches(view, &|block| holds(&format!("{}:", block.label)), &|line| {
            counts_line(view, line) && view.sides(line).any(has_it)
        })
    }

    /// The labels and lines of a view that pass a test, in the order of the text.
    pub(super) fn matches(
        &self,
        view: View,
        takes_label: &dyn Fn(&BlockDiff) -> bool,
        takes_line: &dyn Fn(&LineDiff) -> bool,
    ) -> Vec<Match> {
        let blocks = self.whole().blocks.iter().enumerate();
        let found =
            blocks.filter(|(_, block)| view.shows(block.status)).flat_map(|(index, block)| {
                let label = takes_label(block).then_some((index, None, block.anchor));
                let lines = block.lines.iter().enumerate().filter(|(_, line)| takes_line(line));
                label.into_iter().chain(lines.map(move |(at, line)| (index, Some(at), line.anchor)))
            });
        let matches = found.take(MOST_MATCHES).map(|(index, line, anchor)| Match {
            anchor,
            shown: self.shown(index, line).0,
            block: self.block_homes[index],
        });
        matches.collect()
    }

    /// The block or line after this one in the order of the text, or before it. Without one, the first
    /// or the last.
    pub fn neighbour(&self, view: View, anchor: Option<Anchor>, forward: bool) -> Option<Anchor> {
        let mut all = Vec::new();
        for block in self.whole().blocks.iter().filter(|block| view.shows(block.status)) {
            let lines = if self.is_map() { &[] } else { &block.lines[..] };
            let lines = lines.iter().filter(|line| counts_line(view, line));
            all.push(block.anchor);
            all.extend(lines.map(|line| line.anchor).filter(|line| *line != block.anchor));
        }
        if !forward {
            all.reverse();
        }
        // A map has no lines, so one stands for its block.
        let block = anchor.filter(|_| self.is_map()).and_then(|anchor| self.find(view, anchor));
        let anchor = block.map(|found| found.block.anchor).or(anchor);
        let next = all.iter().position(|other| Some(*other) == anchor).map_or(0, |at| at + 1);
        all.get(next).copied().or(anchor)
    }

    pub(super) fn find(&self, view: View, anchor: Anchor) -> Option<Found<'_>> {
        let find = |counts: &dyn Fn(&LineDiff) -> bool| {
            self.whole().blocks.iter().enumerate().find_map(|(index, block)| {
                let line =
                    || block.lines.iter().position(|line| line.anchor == anchor && counts(line));
                Some((index, if block.anchor == anchor { None } else { Some(line()?) }))
            })
        };
        let (index, line) = find(&|line| counts_line(view, line))
            .or_else(|| find(&|line| counts_line(View::Unified, line)))?;
        let (block, (shown, row)) = (&self.whole().blocks[index], self.shown(index, line));
        let place = Place {
            folded: shown.is_fold(),
            ..self.place_of_row(view, self.block_homes[index], row)
        };
        Some(Found { block, line: line.map(|line| &block.lines[line]), place })
    }

    /// What the picture has for a block or line of the whole, and which of its lines that is.
    fn shown(&self, block: usize, line: Option<usize>) -> (Anchor, Option<usize>) {
        let home = &self.picture.diff().blocks[self.block_homes[block]];
        let (Some(line), false) = (line, home.anchor.is_fold() || self.is_map()) else {
            return (home.anchor, None);
        };
        // Each line of the picture is the next of the whole, or a fold that starts with it.
        let mut row = 0;
        for passed in &self.whole().blocks[block].lines[1..=line] {
            let next =
                home.lines.get(row + 1).map(|next| (next.anchor.first_in_fold(), next.status));
            row += usize::from(next == Some((passed.anchor, passed.status)));
        }
        (home.lines[row].anchor, Some(row))
    }

    /// The top of a line of the picture, or without one of the block.
    fn place_of_row(&self, view: View, block: usize, line: Option<usize>) -> Place {
        let top = self.picture.block_box(block)[1];
        let y = line.map_or(top, |line| self.picture.line_top(view, block, line));
        Place { block, y, folded: false }
    }
}

/// Whether the view has the line, and it is not the shadow of one that moved.
pub(super) fn counts_line(view: View, line: &LineDiff) -> bool {
    match view {
        View::Before => line.before.is_some(),
        View::After => line.after.is_some(),
        View::Unified => line.status != LineStatus::MovedOut,
    }
}

fn check_size(diff: &GraphDiff) -> Result<()> {
    let sizes = [
        ("blocks", diff.blocks.len(), limits::DRAWN_BLOCKS),
        ("edges", diff.edges.len(), limits::DRAWN_EDGES),
    ];
    match sizes.into_iter().find(|(_, count, limit)| count > limit) {
        Some((what, count, limit)) => Err(Error::TooLarge { what, count, limit }),
        None => Ok(()),
    }
}
