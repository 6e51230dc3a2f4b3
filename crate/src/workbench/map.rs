//! The map of a drawing: the same graph in small cards, laid out to fill a window.

use std::cell::RefCell;
use std::rc::Rc;

use super::Drawing;
use crate::diff::{Form, Outline};
use crate::listing::Anchor;
use crate::render::Picture;

/// So few blocks are taken in at a glance as they are.
const MOST_WITHOUT_MAP: usize = 12;
/// With more, no card could be read, and their markup would only weigh the page down.
const MOST_WITH_MAP: usize = 10_000;

/// What a map is laid out for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapOptions {
    /// The width and height that it should fill, in pixels.
    pub window: [i32; 2],
    /// The anchors of the headers of the loops that are one card each.
    pub folded_loops: Vec<Anchor>,
}

impl Drawing {
    /// Whether it has a map, or is one.
    pub fn offers_map(&self) -> bool {
        let (whole, shown) = (self.whole(), self.folded());
        whole.form != Form::Declarations
            && whole.blocks.len() > MOST_WITHOUT_MAP
            && shown.blocks.len().max(shown.edges.len() / 2) <= MOST_WITH_MAP
    }

    /// Whether its blocks are cards without instructions.
    pub fn is_map(&self) -> bool {
        self.picture().is_map()
    }

    /// It has the same folds, and answers the same questions: a line's place is that of its card.
    /// Asked for the same again, it gives the same drawing.
    // The site loads it at its first call.
    #[inline(never)]
    pub fn map(&self, options: MapOptions) -> Option<Rc<Drawing>> {
        if !self.offers_map() || self.is_map() {
            return None;
        }
        let mut kept = self.map.borrow_mut();
        if let Some((_, map)) = kept.as_ref().filter(|(known, _)| *known == options) {
            return Some(map.clone());
        }
        let Outline { diff, summaries, blocks, edges } =
            Outline::new(self.whole(), &self.folded, &self.block_homes, &options.folded_loops);
        let map = Rc::new(Drawing {
            source: self.source.clone(),
            compared: self.compared.clone(),
            opened: self.opened.clone(),
            folded: self.folded.clone(),
            block_homes: self.block_homes.iter().map(|home| blocks[*home]).collect(),
            edge_homes: self.edge_homes.iter().map(|home| edges[(*home)?]).collect(),
            picture: Picture::map(diff, summaries, options.window),
            map: RefCell::default(),
        });
        *kept = Some((options, map.clone()));
        Some(map)
    }
}
