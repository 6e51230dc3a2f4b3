//! Gives the long edges of a region their vertical lanes, on the side where they cross least.

use std::ops::Range;

use super::{Lane, Placer, mean};
use crate::layout::Edge;
use crate::layout::shape::Shape;
use crate::layout::structure::Kind;
use crate::sorting::Order;

/// Clear space on each side of a lane.
const LANE_MARGIN: i32 = 6;
/// Of a box. An outline does not say how many boxes are in a row, so its width has to.
const TYPICAL_WIDTH: i32 = 600;

impl Placer<'_> {
    /// Bundles these edges, and gives each bundle that passes rows a lane beside `shape`.
    pub(super) fn reserve_lanes(&mut self, head: u32, shape: &mut Shape, mut arrivals: Vec<u32>) {
        let (structure, edges) = (self.structure, self.edges);
        let key = |&edge: &u32| structure.bundle_key(edges, edge);
        arrivals.order_by(key);
        let mut wanted = Vec::new();
        for bundle in arrivals.chunk_by(|a, b| key(a) == key(b)) {
            for &edge in bundle.iter() {
                self.bundles[edge as usize] = bundle[0];
            }
            let long: Vec<u32> = bundle
                .iter()
                .copied()
                .filter(|&edge| !self.rows_passed(&[edge]).is_empty())
                .collect();
            if !long.is_empty() {
                wanted.push((self.rows_passed(&long).len(), long));
            }
        }
        // Short lanes go innermost, so that lanes nest instead of crossing.
        wanted.order_by(|(length, _)| *length);
        for (_, long) in wanted {
            let parts = self.split_by_side(shape, long);
            let is_split = parts.iter().all(|part| !part.is_empty());
            for (part, side) in parts.into_iter().zip([-1, 1]) {
                if is_split {
                    for &edge in part.iter() {
                        self.bundles[edge as usize] = part[0];
                    }
                }
                if !part.is_empty() {
                    self.add_lane(head, shape, &part, side);
                }
            }
        }
    }

    fn add_lane(&mut self, head: u32, shape: &mut Shape, bundle: &[u32], side: i32) {
        let rows = self.rows_passed(bundle);
        let (left, right) = self.lane_positions(shape, bundle);
        let x = if side < 0 { left } else { right };
        for row in rows.clone() {
            shape.occupy(row, x - LANE_MARGIN, x + LANE_MARGIN);
        }
        for &edge in bundle {
            self.lane_of[edge as usize] = Some(self.lanes.len() as u32);
        }
        self.lanes.push(Lane { x, rows, region: head });
    }

    fn rows_passed(&mut self, bundle: &[u32]) -> Range<i32> {
        let (mut top, mut bottom) = (i32::MAX, i32::MIN);
        for &edge in bundle {
            let Edge { from, to, .. } = self.edges[edge as usize];
            let (from, to) = (self.position(from).1 + 1, self.position(to).1);
            (top, bottom) = (top.min(from.min(to)), bottom.max(from.max(to)));
        }
        top..bottom
    }

    /// Where the bundle's lane would run on the left of `shape`, and on its right.
    fn lane_positions(&mut self, shape: &Shape, bundle: &[u32]) -> (i32, i32) {
        let edges = self.edges;
        let target = mean(bundle.iter().map(|&e| self.position(edges[e as usize].to).0));
        let Some((left, right)) = shape.extent(self.rows_passed(bundle)) else {
            return (target, target);
        };
        ((left - LANE_MARGIN).min(target), (right + LANE_MARGIN).max(target))
    }

    /// The edges that run on the left, and those on the right: each where less is in its way.
    fn split_by_side(&mut self, shape: &Shape, bundle: Vec<u32>) -> [Vec<u32>; 2] {
        let (edges, first) = (self.edges, bundle[0] as usize);
        let target = edges[first].to;
        let side = match self.structure.kinds[first] {
            Kind::Back => -1,
            Kind::Fan if bundle.len() > 1 => -1,
            _ => self.sides[target as usize],
        };
        if side != 0 {
            return if side < 0 { [bundle, Vec::new()] } else { [Vec::new(), bundle] };
        }
        let at_target = self.obstacles(shape, target);
        let leanings: Vec<i32> = (bundle.iter())
            .map(|&edge| self.obstacles(shape, edges[edge as usize].from))
            .map(|[left, right]| left - right)
            .collect();
        let (left, right) = self.lane_positions(shape, &bundle);
        let source = mean(bundle.iter().map(|&edge| self.origin(edge)));
        let end = self.position(target).0;
        let detour = |x: i32| 2 * (x - source).abs() + (x - end).abs();
        let overall = leanings.iter().sum::<i32>() + at_target[0] - at_target[1];
        let is_right = overall > 0 || overall == 0 && detour(left) >= detour(right);
        // The others get a lane of their own if that saves as much as it costs at the target.
        let leans_other_way = |leaning: i32| if is_right { leaning < 0 } else { leaning > 0 };
        let saved: i32 = leanings
            .iter()
            .filter(|&&leaning| leans_other_way(leaning))
            .map(|leaning| leaning.abs())
            .sum();
        let splits = saved >= at_target[usize::from(!is_right)];
        let mut parts = [Vec::new(), Vec::new()];
        for (edge, leaning) in bundle.into_iter().zip(leanings) {
            parts[usize::from(is_right != (splits && leans_other_way(leaning)))].push(edge);
        }
        parts
    }

    /// About how many lines lie between a block and the left of `shape`, and its right.
    fn obstacles(&mut self, shape: &Shape, block: u32) -> [i32; 2] {
        let ((x, row), reach) = (self.position(block), self.reach(block));
        let (left, right) = shape.extent(row..row + 1).unwrap_or((x, x));
        [x - reach - left, right - x - reach]
            .map(|gap| (gap.max(0) + TYPICAL_WIDTH - 1) / TYPICAL_WIDTH)
    }
}
