//! Builds the union of two paired versions.

use rustc_hash::FxHashMap;

use super::lines::LineComparer;
use super::pairing::{Pairing, Version};
use super::{BlockDiff, DiffOptions, GraphDiff, LineStatus, Status, dataflow, edges, structure};
use crate::ir::{BlockId, Entity};
use crate::syntax::Printer;

/// The block on each side.
pub(super) type BlockPair = (Option<BlockId>, Option<BlockId>);

pub(super) fn compare(
    before: Option<Version>,
    after: Option<Version>,
    pairing: &Pairing,
    options: DiffOptions,
) -> Option<GraphDiff> {
    let newest = after.or(before)?;
    let is_dataflow = newest.function.is_graph();
    let pairs = if is_dataflow { Vec::new() } else { union_order(before, after, pairing) };
    let index_after: FxHashMap<BlockId, usize> =
        pairs.iter().zip(0..).filter_map(|((_, new), index)| Some(((*new)?, index))).collect();
    let [names_before, names_after] = [before, after].map(printed_names);
    let [mut faults_before, mut faults_after] = [before, after].map(faults);
    let mut comparer = LineComparer::new(before, after, pairing, options);
    let mut blocks = Vec::with_capacity(pairs.len());
    for &(old, new) in &pairs {
        let (version, block) = after.zip(new).or(before.zip(old)).expect("a pair has a side");
        let lines = comparer.block(old, new);
        let name = version.function[block].name;
        let is_renamed = pairing.likeness.is_none()
            && old == new
            && before.is_some_and(|before| before.function[block].name != name);
        let (status, note) = match (old, new) {
            (None, _) => (Status::Added, pairing.origins.get(&block)),
            (_, None) => (Status::Removed, pairing.fates.get(&block)),
            _ if is_renamed || lines.iter().any(|line| line.status != LineStatus::Same) => {
                (Status::Changed, None)
            }
            _ => (Status::Same, None),
        };
        blocks.push(BlockDiff {
            anchor: new.map_or_else(
                || pairing.anchor_before(block.into()),
                |new| Entity::Block(new).into(),
            ),
            label: version.module.context().bare_name(name).into_owned(),
            before: old.map(|old| names_before[&old].clone()),
            after: new.map(|new| names_after[&new].clone()),
            merged_into: old.and_then(|old| pairing.heirs.get(&old)).map(|heir| index_after[heir]),
            status,
            note: note.cloned(),
            faults: if new.is_some() { &mut faults_after } else { &mut faults_before }
                .remove(&block)
                .unwrap_or_default(),
            lines,
        });
    }
    let (mut edges, mut constructs) = (edges::edges(before, after, &pairs), Vec::new());
    if is_dataflow {
        (blocks, edges) = dataflow::nodes_and_edges([before, after], pairing, &mut comparer);
    } else {
        let merges;
        (merges, constructs) = structure::structure([before, after], &pairs);
        edges.extend(merges);
    }
    let signature = comparer.signature();
    let is_same = signature.status == LineStatus::Same
        && blocks.iter().all(|block| block.status == Status::Same)
        && edges.iter().all(|edge| edge.status == Status::Same);
    let status = match (before, after) {
        (None, _) => Status::Added,
        (_, None) => Status::Removed,
        _ if is_same => Status::Same,
        _ => Status::Changed,
    };
    let name = newest.module.context().bare_name(newest.function.header().name).into_owned();
    let incomplete =
        [before, after].into_iter().flatten().any(|version| version.function.incomplete);
    Some(GraphDiff { name, status, incomplete, signature, blocks, edges, constructs, is_dataflow })
}

/// The blocks before in their order, with each new block after the one that it follows.
fn union_order(
    before: Option<Version>,
    after: Option<Version>,
    pairing: &Pairing,
) -> Vec<BlockPair> {
    let mut followers = FxHashMap::<Option<BlockId>, Vec<BlockPair>>::default();
    let mut latest = None;
    for block in after.iter().flat_map(|after| after.function.blocks()) {
        match pairing.block_before(block) {
            None => followers.entry(latest).or_default().push((None, Some(block))),
            paired => latest = paired,
        }
    }
    let mut pairs = followers.remove(&None).unwrap_or_default();
    for block in before.iter().flat_map(|before| before.function.blocks()) {
        pairs.push((Some(block), pairing.block_after(block)));
        pairs.extend(followers.remove(&Some(block)).unwrap_or_default());
    }
    pairs
}

fn printed_names(version: Option<Version>) -> FxHashMap<BlockId, String> {
    let Some(Version { module, function }) = version else { return FxHashMap::default() };
    let names = Printer::printed_block_names(module, function)
        .into_iter()
        .map(|name| module.context().bare_name(name).into_owned());
    function.blocks().zip(names).collect()
}

fn faults(version: Option<Version>) -> FxHashMap<BlockId, Vec<String>> {
    let mut by_block = FxHashMap::<BlockId, Vec<String>>::default();
    for function in version.iter().map(|version| version.function) {
        for fault in function.faults() {
            by_block
                .entry(fault.block.unwrap_or(function.entry()))
                .or_default()
                .push(fault.message.clone());
        }
    }
    by_block
}
