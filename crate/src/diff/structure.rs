//! SPIR-V's merges as edges, and its constructs as sets of blocks.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::BlockPair;
use super::pairing::Version;
use super::{ConstructDiff, EdgeDiff, EdgeKind, Status};
use crate::analysis::Constructs;
use crate::ir::BlockId;
use crate::sorting::Order;

/// Constructs deeper than this are not shaded, since their tints could not be told apart.
const SHADED_DEPTH: usize = 8;

pub(super) fn structure(
    versions: [Option<Version>; 2],
    pairs: &[BlockPair],
) -> (Vec<EdgeDiff>, Vec<ConstructDiff>) {
    // Each with the sides that have it.
    let mut edges = IndexMap::<(usize, usize, EdgeKind), [bool; 2], FxBuildHasher>::default();
    let mut shaded = IndexMap::<(usize, bool), ([bool; 2], Vec<usize>), FxBuildHasher>::default();
    for (side, version) in versions.into_iter().enumerate() {
        let Some(Version { function, .. }) = version.filter(|own| own.module.is_spirv()) else {
            continue;
        };
        let index: FxHashMap<BlockId, usize> = pairs
            .iter()
            .zip(0..)
            .filter_map(|(pair, index)| Some(([pair.0, pair.1][side]?, index)))
            .collect();
        for header in function.blocks() {
            let targets = function[header].merge.iter().flat_map(|merge| merge.targets());
            for (target, kind) in targets.zip([EdgeKind::Merge, EdgeKind::Continue]) {
                edges.entry((index[&header], index[&target], kind)).or_default()[side] = true;
            }
        }
        let constructs = Constructs::new(function);
        // For each header, the outermost headers around it and itself.
        let mut chains = FxHashMap::<BlockId, Vec<(usize, bool)>>::default();
        for &block in constructs.order() {
            let mut chain = constructs
                .around(block)
                .and_then(|own| chains.get(&own.header))
                .cloned()
                .unwrap_or_default();
            let own = function[block].merge.as_ref().map(|merge| (index[&block], merge.is_loop()));
            chain.extend(own.filter(|_| chain.len() < SHADED_DEPTH));
            for key in &chain {
                let (sides, blocks) = shaded.entry(*key).or_default();
                sides[side] = true;
                blocks.push(index[&block]);
            }
            chains.extend(own.map(|_| (block, chain)));
        }
    }
    let edges = edges.into_iter().map(|((from, to, kind), sides)| EdgeDiff {
        from,
        to,
        kind,
        status: status(sides),
        label_before: String::new(),
        label_after: String::new(),
    });
    let constructs = shaded.into_iter().map(|((header, is_loop), (sides, mut blocks))| {
        blocks.order();
        blocks.dedup();
        ConstructDiff { header, is_loop, status: status(sides), blocks }
    });
    (edges.collect(), constructs.collect())
}

pub(super) fn status(sides: [bool; 2]) -> Status {
    match sides {
        [false, _] => Status::Added,
        [_, false] => Status::Removed,
        _ => Status::Same,
    }
}
