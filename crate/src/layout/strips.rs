//! The densest layout: boxes stand one below the other in their own order, in columns of one width.
//!
//! An edge to the next box drops straight down. Any other runs in a lane beside the column, and
//! reaches another column by a track above them all.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::structure::{Kind, Structure};
use super::{Edge, Layout, Node, Route};
use crate::sorting::Order;

/// Of every box.
const WIDTH: i32 = 240;
const ROW_GAP: i32 = 15;
/// Between a column and its nearest lane or track, and between the lanes of two columns.
const CLEARANCE: i32 = 18;
const COLUMN_GAP: i32 = 12;
const SPACING: i32 = 7;
/// A guess at what a column's lanes add to its width.
const TYPICAL_LANES: i32 = 110;

/// In the number of columns that comes nearest to fitting `room`, a width and a height.
pub(super) fn in_strips(nodes: &[Node], edges: &[Edge], room: [i32; 2]) -> Layout {
    let structure = Structure::new(nodes, edges);
    let length: i32 = nodes.iter().map(|node| node.height + ROW_GAP).sum();
    let [width, height] = room.map(i64::from);
    let guess = (i64::from(length) * width / (i64::from(WIDTH + TYPICAL_LANES) * height)).isqrt();
    let in_count = |count: i64| strips(nodes, edges, &structure, length / count.max(1) as i32 + 1);
    let mut best = in_count(guess);
    for count in [guess - 1, guess + 1] {
        let other = in_count(count);
        if other.scale_in(room) > best.scale_in(room) {
            best = other;
        }
    }
    best
}

#[derive(Clone, Copy)]
struct Spot {
    column: usize,
    row: usize,
    top: i32,
}

/// Lines that keep apart where their spans overlap. Short ones lie innermost.
#[derive(Default)]
struct Lanes {
    /// The group of each line, such as one side of a column, and its first and last position there.
    spans: Vec<(usize, usize, usize)>,
    known: FxHashMap<(usize, u64), usize>,
}

fn strips(nodes: &[Node], edges: &[Edge], structure: &Structure, length: i32) -> Layout {
    let spots = spots(nodes, length);
    let count = spots.last().map_or(1, |spot| spot.column + 1);
    let (mut lanes, mut tracks, mut ways) = (Lanes::default(), Lanes::default(), Vec::new());
    for (edge, index) in edges.iter().zip(0..) {
        let (from, to) = (spots[edge.from as usize], spots[edge.to as usize]);
        if edge.to == edge.from + 1 && from.column == to.column {
            ways.push(None);
            continue;
        }
        let (kind, node, class) = structure.bundle_key(edges, index);
        let net = u64::from(node) << 16 | u64::from(class) << 8 | kind as u64;
        // As in any picture, back edges and cases are on the left.
        let side = |spot: Spot| 2 * spot.column + usize::from(kind == Kind::Forward);
        // An edge arrives in the upper half of a row, and leaves from the lower.
        let (start, end) = (2 * from.row + 1, 2 * to.row);
        ways.push(Some(if from.column == to.column {
            let lane = lanes.cover(side(from), net, start.min(end)..=start.max(end));
            (lane, lane, None)
        } else {
            let (first, last) = (side(from).min(side(to)), side(from).max(side(to)));
            let track = tracks.cover(0, net, first..=last);
            (
                lanes.cover(side(from), net, 0..=start),
                lanes.cover(side(to), net, 0..=end),
                Some(track),
            )
        }));
    }
    let (lane_levels, widths) = lanes.stack(2 * count);
    let (track_levels, track_counts) = tracks.stack(1);

    let (mut lefts, mut right) = (Vec::new(), COLUMN_GAP);
    for sides in widths.chunks(2) {
        lefts.push(right + CLEARANCE + SPACING * sides[0]);
        right += WIDTH + 2 * CLEARANCE + SPACING * (sides[0] + sides[1]) + COLUMN_GAP;
    }
    let top = COLUMN_GAP + CLEARANCE + SPACING * track_counts[0];
    let (mut boxes, mut bottom) = (Vec::new(), 0);
    for (node, spot) in nodes.iter().zip(&spots) {
        boxes.push([lefts[spot.column], top + spot.top, WIDTH, node.height]);
        bottom = bottom.max(top + spot.top + node.height);
    }

    // The side of the column that a lane belongs to, and the lane itself.
    let positions = |lane: usize| {
        let (side, distance) = (lanes.spans[lane].0, CLEARANCE + SPACING * lane_levels[lane]);
        let left = lefts[side / 2];
        if side % 2 == 0 {
            (left, left - distance)
        } else {
            (left + WIDTH, left + WIDTH + distance)
        }
    };
    let mut routes = Vec::new();
    for ((edge, way), kind) in edges.iter().zip(ways).zip(&structure.kinds) {
        let ([left, y, _, height], target) = (boxes[edge.from as usize], boxes[edge.to as usize]);
        // Edges of different classes have ports of their own.
        let port = i32::from(edge.class % 4).max(1) - 1;
        let mut points = Vec::new();
        if let Some((first, last, track)) = way {
            let ((start, out), (end, back)) = (positions(first), positions(last));
            let (leaves, arrives) = (y + height - 5 - 4 * port, target[1] + 9 + 5 * port);
            points.extend([[start, leaves], [out, leaves]]);
            if let Some(track) = track {
                let y = top - CLEARANCE - SPACING * track_levels[track];
                points.extend([[out, y], [back, y]]);
            }
            points.extend([[back, arrives], [end, arrives]]);
        } else {
            let x = left + WIDTH / 2 + 20 * (port - 1);
            points.extend([[x, y + height], [x, target[1]]]);
        }
        routes.push(Route { label: points[0], points, is_back: *kind == Kind::Back });
    }
    Layout { width: right, height: bottom + CLEARANCE + COLUMN_GAP, boxes, routes }
}

fn spots(nodes: &[Node], length: i32) -> Vec<Spot> {
    let (mut spots, mut passed) = (Vec::new(), 0);
    let mut next = Spot { column: 0, row: 0, top: 0 };
    for node in nodes {
        if next.row > 0 && passed + node.height / 2 > length * (next.column as i32 + 1) {
            next = Spot { column: next.column + 1, row: 0, top: 0 };
        }
        spots.push(next);
        passed += node.height + ROW_GAP;
        next = Spot { row: next.row + 1, top: next.top + node.height + ROW_GAP, ..next };
    }
    spots
}

impl Lanes {
    /// Makes the one line that a net has in a group reach over `span`, and returns its index.
    fn cover(&mut self, group: usize, net: u64, span: RangeInclusive<usize>) -> usize {
        let (first, last) = span.into_inner();
        let index = *self.known.entry((group, net)).or_insert(self.spans.len());
        match self.spans.get_mut(index) {
            Some(known) => *known = (group, known.1.min(first), known.2.max(last)),
            None => self.spans.push((group, first, last)),
        }
        index
    }

    /// The level of each line, and the number of levels in each group.
    fn stack(&self, groups: usize) -> (Vec<i32>, Vec<i32>) {
        let mut order: Vec<usize> = (0..self.spans.len()).collect();
        order.order_by(|&line| self.spans[line].2 - self.spans[line].1);
        let (mut levels, mut counts) = (vec![0; order.len()], vec![0; groups]);
        // For each position in each group, a bit for each of the lowest levels that is taken.
        let mut taken = vec![Vec::<u64>::new(); groups];
        for line in order {
            let (group, first, last) = self.spans[line];
            let taken = &mut taken[group];
            taken.resize(taken.len().max(last + 1), 0);
            let span = &mut taken[first..=last];
            let free = span.iter().fold(0, |all, bits| all | bits).trailing_ones();
            levels[line] = if free < u64::BITS { free as i32 } else { counts[group] };
            for bits in span {
                *bits |= 1u64.checked_shl(free).unwrap_or(0);
            }
            counts[group] = counts[group].max(levels[line] + 1);
        }
        (levels, counts)
    }
}
