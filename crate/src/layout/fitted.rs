//! A layout that fills a given room, for a map.

use super::{Edge, Layout, Node, columns, layout, strips};

/// Boxes at this share of their size, in thousandths, are large enough.
const AMPLE: i64 = 620;

/// In rows as usual, cut into columns, unless that would have to shrink much further than strips.
/// In strips, boxes have one width whatever they ask for.
pub(crate) fn fitted(nodes: &[Node], edges: &[Edge], room: [i32; 2]) -> Layout {
    let dense = strips::in_strips(nodes, edges, room);
    // Rows never fill more of the room than strips do, so they need not be tried.
    if dense.scale_in(room) < AMPLE * 3 / 4 {
        return dense;
    }
    let rows = columns::in_columns(layout(nodes, edges), room);
    if rows.scale_in(room) >= AMPLE.min(dense.scale_in(room) * 4 / 5) { rows } else { dense }
}

impl Layout {
    pub(super) fn scale_in(&self, room: [i32; 2]) -> i64 {
        scale([self.width, self.height], room)
    }
}

/// How far a size must shrink to fit, in thousandths.
pub(super) fn scale(size: [i32; 2], room: [i32; 2]) -> i64 {
    let fits = |side: usize| 1000 * i64::from(room[side]) / i64::from(size[side].max(1));
    fits(0).min(fits(1)).min(1000)
}
