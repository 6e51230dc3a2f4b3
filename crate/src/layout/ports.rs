//! Chooses where each edge leaves its source and meets its target, with as few bends as it can.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::place::{Placement, Spot};
use super::structure::{Kind, Structure};
use super::{Edge, Node};
use crate::graph::Lists;
use crate::sorting::Order;

/// Ports keep this far from a box's corners, and from each other.
const INSET: i32 = 18;
const SPACING: i32 = 18;
/// How many places are tried on each side of the one that a port prefers.
const NEARBY_PORTS: i32 = 16;
/// What an edge keeps from boxes and lanes when it drops straight down.
const CLEARANCE: i32 = 10;
/// Vertical lines nearer than this look like one.
pub(super) const NEAR: i32 = 4;

/// The vertical parts of an edge. Parts of one *net* may lie on each other; no others may.
#[derive(Clone, Copy)]
pub(super) struct Wire {
    pub(super) kind: Kind,
    pub(super) start: i32,
    pub(super) lane: Option<i32>,
    pub(super) end: i32,
    /// The nets in the channels below the source and above the target.
    pub(super) start_net: u32,
    pub(super) end_net: u32,
}

/// Each node's width, with room for its ports and their labels.
pub(super) fn widths(nodes: &[Node], edges: &[Edge], structure: &Structure) -> Vec<i32> {
    let mut above = vec![0; nodes.len()];
    for (edge, &kind) in edges.iter().zip(&structure.kinds) {
        if kind == Kind::Fan {
            above[edge.to as usize] += SPACING + edge.label_width;
        }
    }
    let width = |(index, node): (u32, &Node)| {
        let below: i32 = exits(edges, structure, index).iter().map(|exit| exit.room).sum();
        node.width.max(2 * INSET + below.max(above[index as usize]))
    };
    (0..).zip(nodes).map(width).collect()
}

pub(super) fn connect(edges: &[Edge], structure: &Structure, placement: &Placement) -> Vec<Wire> {
    let wire = |index: usize| Wire {
        kind: structure.kinds[index],
        start: 0,
        lane: placement.lane_of[index].map(|lane| placement.lanes[lane as usize].x),
        end: 0,
        start_net: placement.bundles[index],
        end_net: placement.bundles[index],
    };
    let mut router = Router {
        edges,
        blocks: &placement.blocks,
        wires: (0..edges.len()).map(wire).collect(),
        lanes: placement.lanes.iter().map(|l| ((l.x, l.rows.start), l.rows.end)).collect(),
    };
    for node in 0..structure.block_count {
        router.leave(node, exits(edges, structure, node));
    }
    router.straighten();
    router.join_arrivals();
    router.arrive();
    router.wires
}

/// A port on the bottom of a box.
struct Exit {
    edges: Vec<u32>,
    /// What it needs to its right.
    room: i32,
    x: i32,
}

fn exits(edges: &[Edge], structure: &Structure, node: u32) -> Vec<Exit> {
    let mut exits: Vec<Exit> = Vec::new();
    for &index in structure.departures.get(node) {
        let key = structure.bundle_key(edges, index);
        let is_fan = key.0 == Kind::Fan;
        let shares = |exit: &&mut Exit| is_fan && structure.bundle_key(edges, exit.edges[0]) == key;
        if let Some(exit) = exits.iter_mut().find(shares) {
            exit.edges.push(index);
        } else {
            let label = if is_fan { 0 } else { edges[index as usize].label_width };
            exits.push(Exit { edges: vec![index], room: SPACING + label, x: 0 });
        }
    }
    exits
}

struct Router<'a> {
    edges: &'a [Edge],
    blocks: &'a [Spot],
    wires: Vec<Wire>,
    /// From a lane's position and first row to the row after its last.
    lanes: BTreeMap<(i32, i32), i32>,
}

impl Router<'_> {
    fn leave(&mut self, node: u32, mut exits: Vec<Exit>) {
        let spot = self.blocks[node as usize];
        let (low, high) = spot.ports();
        // Ports stand in the order of where their edges head, so that those do not cross at once.
        exits.order_by(|exit| self.heading(exit, spot));
        let aside = if exits.len() > 1 { (high - low) / 4 } else { 0 };
        let mut least = low;
        for exit in &mut exits {
            let heading = self.heading(exit, spot);
            let bent = spot.middle() + aside * (heading - spot.middle()).signum();
            exit.x = least.max(if (low..=high).contains(&heading) { heading } else { bent });
            least = exit.x + exit.room;
        }
        let mut next = None;
        for exit in exits.iter_mut().rev() {
            exit.x = exit.x.min(next.map_or(high, |next| next - exit.room));
            next = Some(exit.x);
        }
        for exit in exits {
            let lane = self.wires[exit.edges[0] as usize].lane;
            let below = spot.row + 1..spot.row + 2;
            let mut nearby = [0, 2, -2, 4, -4, 6, -6].into_iter().map(|step| exit.x + step);
            let is_clear = |&x: &i32| lane == Some(x) || !self.meets_lane(x, NEAR, &below);
            let x = nearby.find(is_clear).expect("lanes are further apart than the steps reach");
            let net = self.wires[exit.edges[0] as usize].start_net;
            for edge in exit.edges {
                let wire = &mut self.wires[edge as usize];
                (wire.start, wire.start_net) = (x, net);
                if wire.lane.is_none() {
                    wire.end_net = net;
                }
            }
        }
    }

    /// The point nearest to the middle of `source` from which the exit could go straight down.
    fn heading(&self, exit: &Exit, source: Spot) -> i32 {
        let [edge] = exit.edges[..] else { return source.middle() };
        let (low, high) = self.blocks[self.edges[edge as usize].to as usize].ports();
        self.wires[edge as usize].lane.unwrap_or(source.middle().clamp(low, high))
    }

    /// Takes an edge out of its lane, or its bundle, where nothing lies in the direct way.
    fn straighten(&mut self) {
        let mut order: Vec<u32> = (0..self.blocks.len() as u32).collect();
        order.order_by(|&node| self.blocks[node as usize].left);
        let by_row = order.iter().map(|&node| (self.blocks[node as usize].row as u32, node));
        let row_count = self.blocks.iter().map(|spot| spot.row + 1).max().unwrap_or(0);
        let rows = Lists::new(row_count as usize, by_row);
        let meets_box = |x: i32, row: i32| {
            let row = rows.get(row as u32);
            let next = row.partition_point(|&n| self.blocks[n as usize].right + CLEARANCE < x);
            row.get(next).is_some_and(|&n| self.blocks[n as usize].left - CLEARANCE <= x)
        };
        let mut net_sizes = vec![0; self.edges.len()];
        for wire in self.wires.iter().filter(|wire| wire.lane.is_some()) {
            net_sizes[wire.end_net as usize] += 1;
        }
        for (index, edge) in self.edges.iter().enumerate() {
            let mut wire = self.wires[index];
            if wire.kind != Kind::Forward {
                continue;
            }
            let target = self.blocks[edge.to as usize];
            let passed = self.blocks[edge.from as usize].row + 1..target.row;
            if wire.lane.is_some() {
                // A shared lane stays, so a line beside it would only be one more to cross.
                if net_sizes[wire.end_net as usize] > 1
                    || passed.clone().any(|row| meets_box(wire.start, row))
                    || self.meets_lane(wire.start, CLEARANCE, &passed)
                {
                    continue;
                }
                self.lanes.insert((wire.start, passed.start), passed.end);
                wire.lane = Some(wire.start);
                wire.start_net = (self.edges.len() + index) as u32;
            }
            if (target.ports().0..=target.ports().1).contains(&wire.start) {
                wire.start_net = (self.edges.len() + index) as u32;
                wire.end_net = wire.start_net;
            }
            self.wires[index] = wire;
        }
    }

    /// Lines into one block that would cross above it become one line there.
    fn join_arrivals(&mut self) {
        let (edges, blocks) = (self.edges, self.blocks);
        let key = |&index: &usize| (edges[index].to, edges[index].class);
        let mut order: Vec<usize> = (0..edges.len()).collect();
        order.retain(|&index| self.wires[index].kind == Kind::Forward);
        order.order_by(key);
        for arrivals in order.chunk_by(|a, b| key(a) == key(b)) {
            let spot = blocks[edges[arrivals[0]].to as usize];
            let (low, high) = spot.ports();
            let incoming = |index: usize| self.wires[index].lane.unwrap_or(self.wires[index].start);
            let first = incoming(arrivals[0]);
            let lines = arrivals.iter().map(|&index| incoming(index));
            let is_straight = lines.clone().all(|x| (low..=high).contains(&x));
            if is_straight || lines.clone().all(|x| x == first) {
                continue;
            }
            let net = (2 * edges.len() + arrivals[0]) as u32;
            for &index in arrivals {
                let wire = &mut self.wires[index];
                wire.end_net = net;
                if wire.lane.is_none() {
                    wire.start_net = net;
                }
            }
        }
    }

    fn arrive(&mut self) {
        let (edges, blocks) = (self.edges, self.blocks);
        let mut taken = descents(edges, blocks, &self.wires);
        let incoming = |wire: &Wire| wire.lane.unwrap_or(wire.start);
        // Edges that can come straight down choose first, and then the nearest.
        let mut order: Vec<usize> = (0..edges.len()).collect();
        order.order_by(|&index| {
            (incoming(&self.wires[index]) - blocks[edges[index].to as usize].middle()).abs()
        });
        let mut ports = FxHashMap::default();
        let mut swept = vec![[0; 3]; blocks.len()];
        for index in order {
            let (wire, spot) = (&mut self.wires[index], blocks[edges[index].to as usize]);
            let (from, net) = (incoming(wire), wire.end_net);
            let label = if wire.kind == Kind::Fan { edges[index].label_width } else { 0 };
            wire.end = *ports.entry((edges[index].to, net)).or_insert_with(|| {
                let x =
                    free_port(spot, from, &mut swept[edges[index].to as usize], |x, distance| {
                        let room = if distance > 0 { distance + label } else { 0 };
                        let near = (spot.row, x - distance)..=(spot.row, x + room);
                        taken.range(near).all(|(_, &other)| other == net)
                    });
                // Later ports keep off the label too.
                for covered in (x..=x + label).step_by(2 * NEAR as usize) {
                    taken.entry((spot.row, covered)).or_insert(net);
                }
                x
            });
        }
    }

    fn meets_lane(&self, x: i32, distance: i32, rows: &Range<i32>) -> bool {
        let mut limit = (x + distance, rows.end);
        // Lanes at one position are disjoint, so only the last to start in time can reach the rows.
        while let Some((&(at, top), &bottom)) = self.lanes.range(..limit).next_back()
            && at >= x - distance
        {
            if top < rows.end && bottom > rows.start {
                return true;
            }
            limit = (if top < rows.end { at - 1 } else { at }, rows.end);
        }
        false
    }
}

/// The net of each line that comes down into a channel, by channel and position.
pub(super) fn descents(
    edges: &[Edge],
    blocks: &[Spot],
    wires: &[Wire],
) -> BTreeMap<(i32, i32), u32> {
    let mut descents = Vec::new();
    for (edge, wire) in edges.iter().zip(wires) {
        let (below, above) = (blocks[edge.from as usize].row + 1, blocks[edge.to as usize].row);
        descents.push(((below, wire.start), wire.start_net));
        descents.extend(wire.lane.map(|x| ((below.max(above), x), wire.end_net)));
    }
    descents.into_iter().collect()
}

/// A port for a line that comes from `from`: under it if possible, else on its side of the middle.
/// `swept` has how far from the left the box is known to be full, for each spacing that is tried.
fn free_port(
    spot: Spot,
    from: i32,
    swept: &mut [i32; 3],
    is_free: impl Fn(i32, i32) -> bool,
) -> i32 {
    let (low, high) = spot.ports();
    if (low..=high).contains(&from) && is_free(from, NEAR) {
        return from;
    }
    let preferred = if (low..=high).contains(&from) { from } else { spot.middle() };
    let side = if from < spot.middle() { -1 } else { 1 };
    let top = spot.left + NEAR..=spot.right - NEAR;
    for ((distance, step), swept) in
        [(SPACING - 1, SPACING), (NEAR, 2), (0, 1)].into_iter().zip(swept)
    {
        if !top.contains(&(top.start() + *swept)) {
            continue;
        }
        let outward = |side: i32| {
            let positions = (0..NEARBY_PORTS).map(move |count| preferred + side * step * count);
            positions.take_while(|x| top.contains(x))
        };
        if let Some(x) = outward(side).chain(outward(-side)).find(|&x| is_free(x, distance)) {
            return x;
        }
        // A crowded box fills from the left, so that it is searched only once.
        while top.contains(&(top.start() + *swept)) {
            let x = top.start() + *swept;
            *swept += step;
            if is_free(x, distance) {
                return x;
            }
        }
    }
    preferred
}

impl Spot {
    fn middle(self) -> i32 {
        self.left + (self.right - self.left) / 2
    }

    fn ports(self) -> (i32, i32) {
        (self.left + INSET, self.right - INSET)
    }
}
