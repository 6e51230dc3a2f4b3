//! The edges of the union, and their labels.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::compare::Union;
use super::{EdgeDiff, Pair, Status};
use crate::listing::{EdgeKind, Side};

/// Beyond so many, the labels of the edges to one block are counted.
const LISTED_LABELS: usize = 3;

pub(super) fn edges(pair: &Pair, union: &Union) -> Vec<EdgeDiff> {
    let (mut flows, mut others) = (Vec::new(), Vec::new());
    let mut labels = IndexMap::<(usize, EdgeKind), [Vec<&str>; 2], FxBuildHasher>::default();
    for (from, sides) in union.blocks.iter().enumerate() {
        for side in Side::BOTH {
            let Some(block) = sides[side] else { continue };
            for edge in &pair.listings[side].blocks[block].edges {
                let to = union.indices[side][edge.to];
                labels.entry((to, edge.kind)).or_default()[side].push(&edge.label);
            }
        }
        for ((to, kind), labels) in labels.drain(..) {
            let status = Status::of(labels.each_ref().map(|side| !side.is_empty()), || true);
            let [label_before, label_after] = labels.map(joined);
            let edge = EdgeDiff { from, to, kind, status, label_before, label_after };
            if kind == EdgeKind::Flow { &mut flows } else { &mut others }.push(edge);
        }
    }
    flows.append(&mut others);
    flows
}

fn joined(mut labels: Vec<&str>) -> String {
    labels.retain(|label| !label.is_empty());
    labels.dedup();
    if labels.len() <= LISTED_LABELS {
        return labels.join(", ");
    }
    let (listed, counted) = labels.split_at(LISTED_LABELS - 1);
    format!("{} +{}", listed.join(", "), counted.len())
}
