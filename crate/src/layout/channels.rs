//! Stacks the horizontal parts of edges in the channels between rows, which fixes every height.
//!
//! Channel `n` lies above row `n`. All that a net does in one channel shares one track.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::place::Placement;
use super::ports::{NEAR, Wire, descents};
use super::structure::Kind;
use super::{Edge, Layout, Node, Route};
use crate::sorting::Order;

const MARGIN: i32 = 16;
const TRACK_SPACING: i32 = 9;
/// Space above a channel's first track and below its last, where the arrowheads are.
const ABOVE_TRACKS: i32 = 13;
const BELOW_TRACKS: i32 = 17;
const LABEL_HEIGHT: i32 = 12;
const LABEL_OFFSET: i32 = 5;
/// Two runs on one track keep this far apart.
const RUN_GAP: i32 = 8;
/// A channel with more runs than this, or a run with more ends, is not compared pair by pair.
const SIFTED_RUNS: usize = 16;
const SIFTED_ENDS: usize = 16;

pub(super) fn route(
    nodes: &[Node],
    edges: &[Edge],
    placement: &Placement,
    wires: &[Wire],
) -> Layout {
    let blocks = &placement.blocks;
    let (runs, run_of) = runs(edges, placement, wires);
    let row_count = blocks.iter().map(|spot| spot.row as usize + 1).max().unwrap_or(0);
    let mut channels = vec![Channel::default(); row_count + 1];
    let tracks = assign_tracks(&runs, &mut channels);
    for (node, spot) in nodes.iter().zip(blocks) {
        let height = &mut channels[spot.row as usize].row_height;
        *height = node.height.max(*height);
    }
    for (edge, wire) in edges.iter().zip(wires).filter(|(edge, _)| edge.label_width > 0) {
        match wire.kind {
            Kind::Fan => channels[blocks[edge.to as usize].row as usize].lower_labels = true,
            _ => channels[blocks[edge.from as usize].row as usize + 1].upper_labels = true,
        }
    }
    let height = stack(&mut channels);

    let lefts = blocks.iter().map(|spot| spot.left).chain(wires.iter().filter_map(|w| w.lane));
    let shift = MARGIN - lefts.min().unwrap_or(0);
    let boxes: Vec<_> = (nodes.iter().zip(blocks))
        .map(|(node, spot)| {
            let top = channels[spot.row as usize].row_top;
            [spot.left + shift, top, spot.right - spot.left, node.height]
        })
        .collect();
    let track_height =
        |run: usize| channels[runs[run].channel as usize].first_track + TRACK_SPACING * tracks[run];
    let mut right = boxes.iter().map(|[x, _, width, _]| x + width).max().unwrap_or(0);
    let mut routes = Vec::with_capacity(edges.len());
    for ((edge, wire), turns) in edges.iter().zip(wires).zip(run_of) {
        let [_, top, _, height] = boxes[edge.from as usize];
        let start = [wire.start + shift, top + height];
        let end = [wire.end + shift, boxes[edge.to as usize][1]];
        let mut points = vec![start];
        let mut x = start[0];
        for (run, next) in turns.into_iter().zip([wire.lane.unwrap_or(wire.start), wire.end]) {
            if let Some(y) = run.map(track_height) {
                points.extend([[x, y], [next + shift, y]]);
                x = next + shift;
                right = right.max(x);
            }
        }
        points.push(end);
        let label = match wire.kind {
            Kind::Fan => [end[0] + LABEL_OFFSET + 2, end[1] - LABEL_HEIGHT],
            _ => [start[0] + LABEL_OFFSET, start[1] + LABEL_HEIGHT - 1],
        };
        right = right.max(label[0] + edge.label_width);
        routes.push(Route { points, label, is_back: wire.kind == Kind::Back });
    }
    Layout { width: right + MARGIN, height, boxes, routes }
}

/// A channel and the row below it.
#[derive(Clone, Default)]
struct Channel {
    track_count: i32,
    upper_labels: bool,
    lower_labels: bool,
    row_height: i32,
    first_track: i32,
    row_top: i32,
}

/// The horizontal extent of one net in one channel.
struct Run {
    channel: i32,
    left: i32,
    right: i32,
    /// Of two runs that overlap, the lesser lies higher.
    precedence: (Turn, i32),
    ends: Vec<End>,
}

/// A vertical line that meets a run.
#[derive(Clone, Copy, PartialEq)]
struct End {
    x: i32,
    goes_up: bool,
    /// It is a lane that passes the whole channel, so no order of the runs avoids it.
    goes_through: bool,
}

/// In the order, from the top of a channel, that avoids most crossings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Upward,
    Leftward,
    Rightward,
    /// Starts a lane where another ends, so it must lie below that one's run.
    UnderLane,
    Downward,
}

/// The runs, and for each edge those that take it into its lane and to its target.
fn runs(
    edges: &[Edge],
    placement: &Placement,
    wires: &[Wire],
) -> (Vec<Run>, Vec<[Option<usize>; 2]>) {
    let descents = descents(edges, &placement.blocks, wires);
    let row = |node: u32| placement.blocks[node as usize].row;
    let mut runs: Vec<Run> = Vec::new();
    let mut known = FxHashMap::default();
    let mut add =
        |channel: i32, net: u32, from: i32, to: i32, back: Option<Turn>, through: Option<i32>| {
            if from == to {
                return None;
            }
            let mut near = descents.range((channel, to - NEAR)..=(channel, to + NEAR));
            let precedence = match back {
                Some(Turn::Upward) => (Turn::Upward, -to),
                Some(turn) => (turn, from),
                None if near.any(|(_, &other)| other != net) => (Turn::UnderLane, to),
                None if to < from => (Turn::Leftward, to),
                None => (Turn::Rightward, -to),
            };
            let index = *known.entry((channel, net)).or_insert_with(|| {
                runs.push(Run { channel, left: from, right: from, precedence, ends: Vec::new() });
                runs.len() - 1
            });
            let run = &mut runs[index];
            (run.left, run.right) = (run.left.min(from.min(to)), run.right.max(from.max(to)));
            run.precedence = run.precedence.max(precedence);
            for (x, goes_up) in
                [(from, back != Some(Turn::Downward)), (to, back == Some(Turn::Upward))]
            {
                let end = End { x, goes_up, goes_through: through == Some(x) };
                if run.ends.len() <= SIFTED_ENDS && !run.ends.contains(&end) {
                    run.ends.push(end);
                }
            }
            Some(index)
        };
    let turns = |((edge, wire), shared): ((&Edge, &Wire), &Option<u32>)| {
        let back = |turn| (wire.kind == Kind::Back).then_some(turn);
        let lane = wire.lane.unwrap_or(wire.start);
        let through = |channel: i32| {
            let shared = &placement.lanes[(*shared)? as usize];
            (shared.rows.start < channel && channel < shared.rows.end).then_some(shared.x)
        };
        let (below, above) = (row(edge.from) + 1, row(edge.to));
        [
            add(below, wire.start_net, wire.start, lane, back(Turn::Upward), through(below)),
            add(above, wire.end_net, lane, wire.end, back(Turn::Downward), through(above)),
        ]
    };
    let run_of = edges.iter().zip(wires).zip(&placement.lane_of).map(turns).collect();
    (runs, run_of)
}

/// Drops each run onto those before it, like a falling brick.
fn assign_tracks(runs: &[Run], channels: &mut [Channel]) -> Vec<i32> {
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.order_by(|&run| (runs[run].channel, runs[run].precedence));
    let mut tracks = vec![0; runs.len()];
    for members in order.chunk_by_mut(|&a, &b| runs[a].channel == runs[b].channel) {
        sift(runs, members);
        let channel = &mut channels[runs[members[0]].channel as usize];
        // The first free track, from each position up to the next.
        let mut skyline = BTreeMap::from([(i32::MIN, 0)]);
        for &run in members.iter() {
            let (left, right) = (runs[run].left, runs[run].right + RUN_GAP);
            let at = |x: i32| skyline.range(..=x).next_back().map_or(0, |(_, &track)| track);
            let (mut track, after) = (at(left), at(right));
            while let Some((&x, &covered)) = skyline.range(left..right).next() {
                track = track.max(covered);
                skyline.remove(&x);
            }
            skyline.extend([(left, track + 1), (right, after)]);
            tracks[run] = track;
            channel.track_count = channel.track_count.max(track + 1);
        }
    }
    tracks
}

/// Moves each run of a channel up past others, as far as that saves most crossings.
fn sift(runs: &[Run], order: &mut [usize]) {
    if order.len() > SIFTED_RUNS || order.iter().any(|&run| runs[run].ends.len() > SIFTED_ENDS) {
        return;
    }
    for index in (1..order.len()).chain(1..order.len()) {
        let (run, mut saved, mut best) = (&runs[order[index]], 0, (0, index));
        for place in (0..index).rev() {
            let other = &runs[order[place]];
            let Some(raised) = crossings(run, other) else { break };
            saved += crossings(other, run).unwrap_or(raised) - raised;
            best = best.max((saved, place));
        }
        order[best.1..=index].rotate_right(1);
    }
}

/// `None` if a line of `upper` would go down along one of `lower` that comes from above.
fn crossings(upper: &Run, lower: &Run) -> Option<i32> {
    let down = upper.ends.iter().filter(|end| !end.goes_up);
    let up = lower.ends.iter().filter(|end| end.goes_up);
    if down.clone().any(|a| up.clone().any(|b| (a.x - b.x).abs() <= NEAR)) {
        return None;
    }
    let cuts = |end: &End, run: &Run| !end.goes_through && run.left < end.x && end.x < run.right;
    Some(
        (down.filter(|end| cuts(end, lower)).count() + up.filter(|end| cuts(end, upper)).count())
            as i32,
    )
}

/// Gives channels and rows their heights, and returns the total.
fn stack(channels: &mut [Channel]) -> i32 {
    let mut y = 0;
    for (index, channel) in channels.iter_mut().enumerate() {
        let is_outer = index == 0 || channel.row_height == 0;
        let label = |present: bool| if present { LABEL_HEIGHT - 2 } else { 0 };
        channel.first_track = y + ABOVE_TRACKS + label(channel.upper_labels);
        channel.row_top = match channel.track_count {
            0 if is_outer => y + MARGIN,
            0 => channel.first_track + BELOW_TRACKS - label(channel.upper_labels) / 2,
            count => channel.first_track + TRACK_SPACING * (count - 1) + BELOW_TRACKS,
        } + label(channel.lower_labels);
        y = channel.row_top + channel.row_height;
    }
    y
}
