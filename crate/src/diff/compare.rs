//! Builds the union of two paired listings.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lines::LineComparer;
use super::{BlockDiff, ConstructDiff, GraphDiff, LineStatus, Pair, Status, edges};
use crate::listing::{Form, Part, Side, file_name};
use crate::sorting::Order;

/// The blocks of both sides in one list.
pub(super) struct Union {
    /// For each, its index on either side.
    pub blocks: Vec<[Option<usize>; 2]>,
    /// For the blocks of each side, their index in the union.
    pub indices: [Vec<usize>; 2],
}

pub(super) fn compare(pair: &Pair) -> GraphDiff {
    let newest = &pair.listings[if pair.exists[Side::After] { Side::After } else { Side::Before }];
    let union = Union::new(pair);
    let mut comparer = LineComparer::new(pair);
    let file = pair.listings.iter().rev().find_map(|listing| listing.source_file());
    // With the positions of one side alone, every line would seem to gain or lose all its code.
    let file = file.filter(|_| !pair.listings.iter().any(|listing| listing.lacks_positions()));
    let blocks = union.blocks.iter().map(|sides| {
        let mut block = block(pair, &union, &mut comparer, *sides);
        if let Some(file) = file {
            add_source_lines(&mut block, file);
        }
        block
    });
    let mut blocks: Vec<BlockDiff> = blocks.collect();
    let edges = edges::edges(pair, &union);
    for edge in &edges {
        let is_relabelled = edge.status == Status::Same && edge.label_before != edge.label_after;
        if is_relabelled && blocks[edge.from].status == Status::Same {
            blocks[edge.from].status = Status::Changed;
        }
    }
    if newest.form == Form::Declarations {
        // Such blocks have no edges, so nothing refers to them by index.
        blocks.retain(|block| !block.lines.is_empty());
    }
    let mut diff = GraphDiff {
        name: newest.name.clone(),
        title: newest.name.clone(),
        source_file: file.cloned(),
        status: Status::Same,
        incomplete: pair.listings.iter().any(|listing| listing.incomplete),
        signature: comparer.signature(),
        blocks,
        edges,
        constructs: constructs(pair, &union),
        form: newest.form,
    };
    diff.status = Status::of(pair.exists, || {
        diff.signature.status == LineStatus::Same && !diff.has_changed_body()
    });
    diff
}

impl Union {
    /// The blocks before in their order, with each new block after the one that it follows.
    fn new(pair: &Pair) -> Union {
        let counts = pair.both().map(|listing| listing.blocks.len());
        let mut followers = FxHashMap::<Option<usize>, Vec<[Option<usize>; 2]>>::default();
        let mut latest = None;
        for new in 0..counts[Side::After] {
            match pair.pairing.blocks.partner(Side::After, new) {
                None => followers.entry(latest).or_default().push([None, Some(new)]),
                paired => latest = paired,
            }
        }
        let mut blocks = followers.remove(&None).unwrap_or_default();
        for old in 0..counts[Side::Before] {
            blocks.push([Some(old), pair.pairing.blocks.partner(Side::Before, old)]);
            blocks.extend(followers.remove(&Some(old)).unwrap_or_default());
        }
        let mut indices = counts.map(|count| vec![0; count]);
        for (index, sides) in blocks.iter().enumerate() {
            for side in Side::BOTH {
                if let Some(block) = sides[side] {
                    indices[side][block] = index;
                }
            }
        }
        Union { blocks, indices }
    }
}

fn block(
    pair: &Pair,
    union: &Union,
    comparer: &mut LineComparer,
    sides: [Option<usize>; 2],
) -> BlockDiff {
    let (side, index) = match sides {
        [_, Some(new)] => (Side::After, new),
        [old, None] => (Side::Before, old.expect("a block of the union is on a side")),
    };
    let [old, new] = Side::BOTH.map(|side| Some(&pair.listings[side].blocks[sides[side]?]));
    let newest = &pair.listings[side].blocks[index];
    let lines = comparer.block(sides);
    let is_renamed =
        pair.pairing.shares_anchors && old.is_some_and(|old| old.label != newest.label);
    let status = Status::of(sides.map(|block| block.is_some()), || {
        !is_renamed && lines.iter().all(|line| line.status == LineStatus::Same)
    });
    let merge_target = sides[Side::Before].and_then(|old| pair.pairing.merge_targets[old]);
    let note = pair.pairing.notes[side][index].as_ref().or(old.and_then(|old| old.note.as_ref()));
    BlockDiff {
        anchor: pair.anchor(side, Part::Block(index)),
        label: newest.label.clone(),
        before: old.map(|old| old.printed_name.clone()),
        after: new.map(|new| new.printed_name.clone()),
        merged_into: merge_target.map(|target| union.indices[Side::After][target]),
        status,
        exit: newest.exit,
        note: note.cloned(),
        faults: newest.faults.clone(),
        source_lines: Vec::new(),
        lines,
    }
}

/// A block that has nothing else to say gets "a.c:7–9" as its note.
fn add_source_lines(block: &mut BlockDiff, file: &str) {
    let sides = block.lines.iter().flat_map(|line| line.before.iter().chain(&line.after));
    let mut lines: Vec<u32> =
        sides.filter_map(|side| side.position.as_ref()?.line_in(file)).collect();
    lines.order();
    lines.dedup();
    let place = match lines[..] {
        [] => None,
        [only] => Some(format!("{}:{only}", file_name(file))),
        [first, .., last] => Some(format!("{}:{first}–{last}", file_name(file))),
    };
    (block.note, block.source_lines) = (block.note.take().or(place), lines);
}

/// Regions with the same header are one, which holds the blocks of both.
fn constructs(pair: &Pair, union: &Union) -> Vec<ConstructDiff> {
    let mut regions = IndexMap::<(usize, bool), ([bool; 2], Vec<usize>), FxBuildHasher>::default();
    for side in Side::BOTH {
        let indices = &union.indices[side];
        for region in &pair.listings[side].regions {
            let (sides, blocks) =
                regions.entry((indices[region.header], region.is_loop)).or_default();
            sides[side] = true;
            blocks.extend(region.blocks.iter().map(|block| indices[*block]));
        }
    }
    let constructs = regions.into_iter().map(|((header, is_loop), (sides, mut blocks))| {
        blocks.order();
        blocks.dedup();
        ConstructDiff { header, is_loop, status: Status::of(sides, || true), blocks }
    });
    constructs.collect()
}
