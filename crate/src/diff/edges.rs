//! The edges of the union, and their labels.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::BlockPair;
use super::pairing::Version;
use super::{EdgeDiff, EdgeKind, Status};
use crate::ir::{BlockId, Describer, Flags, Opcode};

/// Beyond so many, the cases of one edge are counted.
const LISTED_CASES: usize = 3;

pub(super) fn edges(
    before: Option<Version>,
    after: Option<Version>,
    pairs: &[BlockPair],
) -> Vec<EdgeDiff> {
    let indices = |side: fn(&BlockPair) -> Option<BlockId>| -> FxHashMap<BlockId, usize> {
        pairs.iter().zip(0..).filter_map(|(pair, index)| Some((side(pair)?, index))).collect()
    };
    let indices = [indices(|pair| pair.0), indices(|pair| pair.1)];
    let mut edges = Vec::new();
    for (from, &(old, new)) in pairs.iter().enumerate() {
        let mut targets = IndexMap::<usize, [Vec<String>; 2], FxBuildHasher>::default();
        for (side, source) in [before.zip(old), after.zip(new)].into_iter().enumerate() {
            let Some((version, block)) = source else { continue };
            for (position, target) in version.function.successors(block).iter().enumerate() {
                targets.entry(indices[side][target]).or_default()[side]
                    .push(label(version, block, position));
            }
        }
        edges.extend(targets.into_iter().map(|(to, [old, new])| {
            let status = match (old.is_empty(), new.is_empty()) {
                (true, _) => Status::Added,
                (_, true) => Status::Removed,
                _ => Status::Same,
            };
            EdgeDiff {
                from,
                to,
                kind: EdgeKind::Flow,
                status,
                label_before: joined(old),
                label_after: joined(new),
            }
        }));
    }
    edges
}

fn label(Version { module, function }: Version, block: BlockId, position: usize) -> String {
    let terminator = &function[function.terminator(block)];
    let is_last = position + 1 == terminator.blocks.len();
    let word = match (terminator.opcode, position) {
        (Opcode::Branch, 0) => "T",
        (Opcode::Branch, _) => "F",
        (Opcode::Switch, 0) => "default",
        (Opcode::Switch, _) => {
            return Describer { module, function }.value(terminator.operands[position]);
        }
        (Opcode::Invoke | Opcode::CleanupRet, _) if is_last => "unwind",
        (Opcode::CatchSwitch, _)
            if is_last && terminator.flags.contains(Flags::UNWINDS_TO_BLOCK) =>
        {
            "unwind"
        }
        (Opcode::CatchSwitch, _) => "catch",
        _ => "",
    };
    word.to_owned()
}

fn joined(mut labels: Vec<String>) -> String {
    labels.retain(|label| !label.is_empty());
    if labels.len() > LISTED_CASES {
        return format!(
            "{} +{}",
            labels[..LISTED_CASES - 1].join(", "),
            labels.len() - (LISTED_CASES - 1)
        );
    }
    labels.join(", ")
}
