//! Gives each block a row and a position in it, and each long edge a lane.
//!
//! Regions are built from the inside out. Each is rigid once built, and is packed by its outline.

mod lanes;

use std::ops::Range;

use super::Edge;
use super::shape::Shape;
use super::structure::{BOTTOM, Kind, Structure};
use crate::sorting::Order;

/// Clear space on each side of a box.
const BOX_MARGIN: i32 = 14;
/// How strongly a branch's first successor leans left and its last right.
const LEAN: i32 = 40;
/// Siblings may always be this wide before they wrap.
const SHELF_WIDTH: i64 = 1800;
/// A typical row's height, to aim for a squarish region before heights are known.
const ROW_HEIGHT: i64 = 220;
/// A side branch that would be pushed out further than this makes the spine wait instead.
const FURTHEST_PUSH: i32 = 500;

pub(super) struct Placement {
    pub(super) blocks: Vec<Spot>,
    pub(super) lanes: Vec<Lane>,
    /// For each edge, the first edge of its bundle.
    pub(super) bundles: Vec<u32>,
    /// For each edge that passes rows, an index into `lanes`.
    pub(super) lane_of: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) left: i32,
    pub(super) right: i32,
    pub(super) row: i32,
}

pub(super) struct Lane {
    pub(super) x: i32,
    pub(super) rows: Range<i32>,
    /// Until the end, `x` and `rows` are relative to this region's head.
    region: u32,
}

pub(super) fn place(widths: &[i32], edges: &[Edge], structure: &Structure) -> Placement {
    let mut placer = Placer {
        widths,
        edges,
        structure,
        links: (0..=structure.root).map(|node| Link { head: node, x: 0, row: 0 }).collect(),
        shapes: (0..=structure.root).map(|_| Shape::default()).collect(),
        sides: vec![0; structure.root as usize],
        lanes: Vec::new(),
        bundles: vec![0; edges.len()],
        lane_of: vec![None; edges.len()],
    };
    for &head in structure.order.iter().rev().filter(|&&node| !structure.is_loop_end(node)) {
        placer.build_region(head);
    }
    // The root has a row of its own, which is not drawn.
    let mut lanes = std::mem::take(&mut placer.lanes);
    for lane in &mut lanes {
        let (x, row) = placer.position(lane.region);
        lane.x += x;
        lane.rows = lane.rows.start + row - 1..lane.rows.end + row - 1;
    }
    let spot = |(node, &width): (u32, &i32)| {
        let (x, row) = placer.position(node);
        Spot { left: x - width / 2, right: x - width / 2 + width, row: row - 1 }
    };
    let blocks = (0..).zip(widths).map(spot).collect();
    Placement { blocks, lanes, bundles: placer.bundles, lane_of: placer.lane_of }
}

struct Placer<'a> {
    widths: &'a [i32],
    edges: &'a [Edge],
    structure: &'a Structure,
    /// A union-find forest with offsets, so that moving a region moves all it holds.
    links: Vec<Link>,
    shapes: Vec<Shape>,
    /// Where the lanes into a node run: -1 on the left, 1 on the right, 0 wherever is shortest.
    sides: Vec<i32>,
    lanes: Vec<Lane>,
    bundles: Vec<u32>,
    lane_of: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
struct Link {
    head: u32,
    x: i32,
    row: i32,
}

/// A finished region on its way into its parent.
struct Member {
    head: u32,
    shape: Shape,
    x: i32,
    row: i32,
    /// Where its incoming edges come from, on average.
    pull: i32,
    /// The first row that those edges pass, or its own if they pass none.
    lane_top: i32,
    side: i32,
}

impl Placer<'_> {
    fn build_region(&mut self, head: u32) {
        let structure = self.structure;
        let mut shape = Shape::default();
        let reach = self.reach(head);
        shape.occupy(0, -reach, reach);
        // Cases that fall through stand in many groups, but one lane serves them all.
        let mut cases = Vec::new();
        let rank = |node: &u32| structure.ranks[*node as usize];
        for group in structure.children.get(head).chunk_by(|a, b| rank(a) == rank(b)) {
            if structure.is_loop_end(group[0]) {
                self.reserve_lanes(head, &mut shape, std::mem::take(&mut cases));
                self.links[group[0] as usize] = Link { head, x: 0, row: shape.rows().end - 1 };
            } else {
                self.place_group(head, &mut shape, group);
            }
            let arrivals = group.iter().flat_map(|&node| structure.arrivals.get(node));
            let is_case = |&edge: &u32| {
                structure.kinds[edge as usize] == Kind::Fan
                    && self.edges[edge as usize].from == head
            };
            let (from_switch, others): (Vec<u32>, _) = arrivals.copied().partition(is_case);
            cases.extend(from_switch);
            self.reserve_lanes(head, &mut shape, others);
        }
        self.reserve_lanes(head, &mut shape, cases);
        self.shapes[head as usize] = shape;
    }

    /// Puts regions of one rank side by side, centred under their dominator if there is room.
    fn place_group(&mut self, head: u32, shape: &mut Shape, group: &[u32]) {
        let structure = self.structure;
        let is_bottom = structure.ranks[group[0] as usize] == BOTTOM;
        let floor = if is_bottom { shape.rows().end } else { 1 };
        let mut members: Vec<_> = group.iter().map(|&node| self.member(node, floor)).collect();
        members.order_by(|member| (member.pull, structure.arrivals.get(member.head).first()));
        if members.len() > 1 {
            self.choose_sides(shape, &mut members);
        }
        let dominators = group.iter().filter_map(|&node| structure.dominators.parent(node));
        let preferred = mean(dominators.map(|node| self.position(node).0));
        let pull = mean(members.iter().map(|member| member.pull));

        let mut packed = Shape::default();
        for shelf in shelves(&mut members, shape) {
            // The lane that starts highest runs outermost, so it must end outermost too.
            shelf.order_by(|member| member.side * (member.row - member.lane_top));
            let floor = packed.rows().end;
            for member in shelf.iter_mut() {
                member.row = member.row.max(floor);
            }
            packed.merge(self.pack_shelf(shelf));
        }
        let x = match shape.clearance(&packed) {
            Some((left, right)) if left < preferred && preferred < right => {
                if pull - left < right - pull { left } else { right }
            }
            _ => preferred,
        };
        packed.translate(x, 0);
        shape.merge(packed);
        for member in members {
            self.links[member.head as usize] = Link { head, x: member.x + x, row: member.row };
        }
    }

    /// Sends the lanes of several members, such as a big loop's exits, down the nearer side, and puts
    /// those that start highest last, for the lowest shelves.
    fn choose_sides(&mut self, shape: &Shape, members: &mut [Member]) {
        for member in members.iter_mut() {
            if let Some((left, right)) = shape.extent(member.lane_top..member.row) {
                // Back edges and cases run on the left, so a near tie goes to the right.
                let pull = member.pull + 2 * LEAN;
                member.side = if pull - left < right - pull { -1 } else { 1 };
                self.sides[member.head as usize] = member.side;
            }
        }
        members.order_by(|member| member.row - member.lane_top);
    }

    fn member(&mut self, head: u32, floor: i32) -> Member {
        let structure = self.structure;
        let above = structure.acyclic.predecessors(head).iter();
        let row = above.map(|&node| self.position(node).1 + 1).fold(floor, i32::max);
        let pull = mean(structure.arrivals.get(head).iter().map(|&edge| self.origin(edge)));
        let edges = self.edges;
        let sources = structure.arrivals.get(head).iter().map(|&e| edges[e as usize].from);
        let lane_top = sources.map(|node| self.position(node).1 + 1).fold(row, i32::min);
        let shape = std::mem::take(&mut self.shapes[head as usize]);
        Member { head, shape, x: 0, row, pull, lane_top, side: 0 }
    }

    /// Packs outward from the spine, which stays at zero. Without one, the shelf is centred.
    fn pack_shelf(&self, shelf: &mut [Member]) -> Shape {
        let spine = spine(shelf);
        for member in shelf.iter_mut() {
            member.shape.translate(0, member.row);
        }
        if let Some(spine) = spine {
            self.lower_spine(shelf, spine);
        }
        let first = spine.unwrap_or(0);
        let mut packed = std::mem::take(&mut shelf[first].shape);
        for index in (first + 1..shelf.len()).chain((0..first).rev()) {
            let neighbour = &shelf[if index > first { index - 1 } else { index + 1 }];
            let step = self.reach(neighbour.head) + self.reach(shelf[index].head);
            let (left, right) = packed.clearance(&shelf[index].shape).unwrap_or_default();
            let x = match index > first {
                true => right.max(neighbour.x + step),
                false => left.min(neighbour.x - step),
            };
            shelf[index].x = x;
            shelf[index].shape.translate(x, 0);
            packed.merge(std::mem::take(&mut shelf[index].shape));
        }
        if spine.is_none() {
            let middle = shelf[shelf.len() - 1].x / 2;
            packed.translate(-middle, 0);
            for member in shelf {
                member.x -= middle;
            }
        }
        packed
    }

    /// Keeps a ladder of `else if`s from becoming a staircase, each rung outside the next.
    fn lower_spine(&self, shelf: &mut [Member], spine: usize) {
        let mut row = shelf[spine].row;
        for (index, side) in shelf.iter().enumerate().filter(|&(index, _)| index != spine) {
            let Some((left, right)) = shelf[spine].shape.clearance(&side.shape) else { continue };
            let (side_left, side_right) = side.shape.extent(side.shape.rows()).unwrap_or_default();
            let push = if index < spine { -left - side_right } else { right + side_left };
            if push - self.reach(shelf[spine].head) > FURTHEST_PUSH {
                row = row.max(side.shape.rows().end - 1);
            }
        }
        let spine = &mut shelf[spine];
        spine.shape.translate(0, row - spine.row);
        spine.row = row;
    }

    /// Roughly where an edge leaves its source.
    fn origin(&mut self, edge: u32) -> i32 {
        let from = self.edges[edge as usize].from;
        let siblings = self.structure.departures.get(from);
        let (index, count) =
            (siblings.partition_point(|&e| e < edge) as i32, siblings.len() as i32);
        self.position(from).0 + LEAN * (2 * index + 1 - count) / (count - 1).max(1)
    }

    /// A node's centre and row, relative to the head of the outermost region built around it.
    fn position(&mut self, mut node: u32) -> (i32, i32) {
        let (mut x, mut row) = (0, 0);
        while self.links[node as usize].head != node {
            let link = self.links[node as usize];
            let next = self.links[link.head as usize];
            let skip = Link { head: next.head, x: link.x + next.x, row: link.row + next.row };
            self.links[node as usize] = skip;
            (node, x, row) = (skip.head, x + skip.x, row + skip.row);
        }
        (x, row)
    }

    fn reach(&self, node: u32) -> i32 {
        self.widths.get(node as usize).map_or(0, |width| width / 2 + BOX_MARGIN)
    }
}

/// Wraps siblings, in order, as words wrap into lines, but no narrower than what is `above` them.
fn shelves<'a>(members: &'a mut [Member], above: &Shape) -> Vec<&'a mut [Member]> {
    if members.len() <= 3 {
        return vec![members];
    }
    let size = |shape: &Shape| {
        let (left, right) = shape.extent(shape.rows()).unwrap_or_default();
        (i64::from(right - left), i64::from(shape.height()))
    };
    let sizes: Vec<_> = members.iter().map(|member| size(&member.shape)).collect();
    let area: i64 = sizes.iter().map(|(width, height)| width * height * ROW_HEIGHT).sum();
    let limit = (2 * area).isqrt().max(SHELF_WIDTH).max(size(above).0);
    let (mut shelves, mut rest) = (Vec::new(), members);
    let (mut used, mut count) = (0, 0);
    for (width, _) in sizes {
        if count > 0 && used + width > limit {
            let (shelf, after) = rest.split_at_mut(count);
            shelves.push(shelf);
            (rest, used, count) = (after, 0, 0);
        }
        (used, count) = (used + width, count + 1);
    }
    shelves.push(rest);
    shelves
}

/// The member that is so much taller than the others that it is the main path and not a side
/// branch.
fn spine(shelf: &[Member]) -> Option<usize> {
    let height = |index: usize| shelf[index].shape.height();
    let tallest = (0..shelf.len()).max_by_key(|&index| height(index))?;
    let mut others = (0..shelf.len()).filter(|&index| index != tallest);
    others.all(|index| 2 * height(index) < height(tallest)).then_some(tallest)
}

fn mean(values: impl Iterator<Item = i32>) -> i32 {
    let (sum, count) = values.fold((0, 0), |(sum, count), x| (sum + i64::from(x), count + 1));
    (sum / i64::max(count, 1)) as i32
}
