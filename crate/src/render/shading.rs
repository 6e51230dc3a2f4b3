//! The tinted areas behind the blocks of SPIR-V's constructs, and of the loops on a map.

use std::fmt::{Result, Write};

use super::{Picture, View};
use crate::diff::{ConstructDiff, EdgeKind};
use crate::sorting::Order;

/// Around the innermost construct. Each one further out reaches a little further, while there is
/// room.
const PADDING: i32 = 5;
const PADDING_STEP: i32 = 4;
const MAX_PADDING: i32 = 13;
const LANE_REACH: i32 = 22;

pub(super) fn constructs(out: &mut String, picture: &Picture, view: View) -> Result {
    let constructs = &picture.diff.constructs;
    if constructs.is_empty() {
        return Ok(());
    }
    // For each block, how many constructs hold it.
    let mut depths = vec![0; picture.diff.blocks.len()];
    for block in constructs.iter().flat_map(|construct| &construct.blocks) {
        depths[*block] += 1;
    }
    let mut by_top: Vec<usize> = (0..depths.len()).collect();
    by_top.order_by(|block| picture.block_box(*block)[1]);
    let mut departures = vec![Vec::new(); depths.len()];
    for (edge, index) in picture.diff.edges.iter().zip(0..) {
        departures[edge.from].push(index);
    }
    out.write_str(r#"<g class="constructs">"#)?;
    for construct in constructs.iter().filter(|construct| view.shows(construct.status)) {
        let deepest = construct.blocks.iter().map(|block| depths[*block]).max().unwrap_or(0);
        let least = if picture.is_map() { MAX_PADDING } else { PADDING };
        let padding =
            (least + PADDING_STEP * (deepest - depths[construct.header])).min(MAX_PADDING);
        let status = construct.status.as_str();
        // A loop around most of a map would drown those inside it.
        let is_vast = picture.is_map() && 2 * construct.blocks.len() > depths.len();
        let kind = match construct.is_loop {
            true if is_vast => "loop vast",
            true => "loop",
            false => "selection",
        };
        write!(
            out,
            r#"<path class="construct {kind}" data-header="{}" data-status="{status}" d=""#,
            construct.header
        )?;
        for [left, top, right, bottom] in areas(picture, view, construct, &by_top, &departures) {
            let (width, height) = (right - left, bottom - top);
            let corner = |x: i32, y: i32| {
                format!("a{padding} {padding} 0 0 1 {} {}", x * padding, y * padding)
            };
            write!(
                out,
                "M{left} {}h{width}{}v{height}{}",
                top - padding,
                corner(1, 1),
                corner(-1, 1)
            )?;
            write!(out, "h{}{}v{}{}z", -width, corner(-1, -1), -height, corner(1, -1))?;
        }
        out.write_str(r#""/>"#)?;
    }
    out.write_str("</g>")
}

/// Left, top, right and bottom.
type Area = [i32; 4];

/// One box around the blocks or, if that would hold another block, each block and, except on a
/// map, each wire between them.
fn areas(
    picture: &Picture,
    view: View,
    construct: &ConstructDiff,
    by_top: &[usize],
    departures: &[Vec<usize>],
) -> Vec<Area> {
    let is_member = |block: &usize| construct.blocks.binary_search(block).is_ok();
    // A map is seen from afar, so its tint also takes in the lane of the back edge.
    let reach = if picture.is_map() { LANE_REACH } else { 0 };
    let area = |block: usize| {
        let [x, y, width, height] = picture.block_box(block);
        [x - reach, y, x + width, y + height]
    };
    let hull = |a: Area, b: Area| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    let mut parts: Vec<Area> = construct.blocks.iter().map(|block| area(*block)).collect();
    let whole = parts.iter().copied().fold(area(construct.header), hull);
    let beside = &by_top[by_top.partition_point(|block| area(*block)[1] < whole[1])..];
    let mut beside = beside.iter().take_while(|block| area(**block)[1] < whole[3]);
    if !beside.any(|block| {
        !is_member(block)
            && area(*block)[0] < whole[2] + MAX_PADDING
            && area(*block)[2] > whole[0] - MAX_PADDING
    }) {
        return vec![whole];
    }
    if picture.is_map() {
        let mut blocks = construct.blocks.iter().map(|block| &picture.diff.blocks[*block]);
        parts.retain(|_| blocks.next().is_some_and(|block| view.shows(block.status)));
        // Neighbours in a strip are one area, which a browser takes much less time over.
        parts.dedup_by(|next, last| {
            let joins = next[0] == last[0]
                && next[2] == last[2]
                && (0..=2 * MAX_PADDING).contains(&(next[1] - last[3]));
            if joins {
                last[3] = next[3];
            }
            joins
        });
        return parts;
    }
    let is_inner = |index: &&usize| {
        picture.diff.edges[**index].kind == EdgeKind::Flow
            && is_member(&picture.diff.edges[**index].to)
    };
    for edge in construct.blocks.iter().flat_map(|block| &departures[*block]).filter(is_inner) {
        let point = |[x, y]: [i32; 2]| [x, y, x, y];
        parts.extend(
            picture.edge_points(*edge).windows(2).map(|pair| hull(point(pair[0]), point(pair[1]))),
        );
    }
    parts
}
