//! Unnamed values and blocks are numbered anew in every dump, so those of a fragment must be traced
//! to the function that it is spliced into.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::body::{Block, Body, locals, renamed};
use crate::align;
use crate::sorting::Order;

/// A block's old self is looked for among so many on either side of its number.
const REACH: usize = 40;

/// Added to the number of what has no old self.
const NEW: u64 = 1 << 32;

/// From the numbers of the fragment to those of the function, one to one.
#[derive(Default)]
struct Tracing {
    numbers: BTreeMap<u64, u64>,
    taken: BTreeSet<u64>,
}

/// Gives the fragment the function's numbers. For each of its blocks that is new and numbered,
/// returns the index of the block that it stands before.
pub(super) fn translate(body: &Body, printed: &mut [Block]) -> Vec<Option<usize>> {
    let labels: Vec<(u64, usize)> = body
        .blocks
        .iter()
        .zip(0..)
        .filter_map(|(block, place)| Some((number(&block.label)?, place)))
        .collect();
    let defined: BTreeSet<u64> = printed.iter().flat_map(definitions).filter_map(number).collect();
    let mut tracing = Tracing::default();
    (0..body.first_number().min(1 << 16).into())
        .for_each(|argument| tracing.trace(argument, argument));
    let mut lines = Vec::new();
    for (new, old) in counterparts(body, printed, &labels) {
        tracing.trace_names(&new.label, &old.label);
        let kept = align::common([new, old].map(|block| block.digests(true).collect()));
        lines.extend(kept.into_iter().map(|[a, b]| (&new.lines[a], &old.lines[b])));
    }
    for (new, old) in &lines {
        if let (Some(new), Some(old)) = (result(new), result(old)) {
            tracing.trace_names(new, old);
        }
    }
    let used = lines
        .iter()
        .flat_map(|(new, old)| locals(new).zip(locals(old)).map(|(a, b)| (&new[a], &old[b])));
    used.filter(|(new, _)| number(new).is_some_and(|numbered| !defined.contains(&numbered)))
        .for_each(|(new, old)| tracing.trace_names(new, old));

    let blocks_named = printed.iter().flat_map(|block| {
        block.successors().chain(block.predecessors.iter().map(|label| &**label))
    });
    let outer_labels: BTreeSet<u64> =
        blocks_named.filter_map(number).filter(|numbered| !defined.contains(numbered)).collect();
    let lowest = defined.first().copied().unwrap_or(0);
    let estimate = |tracing: &Tracing, numbered: u64| {
        if numbered < lowest { numbered } else { tracing.estimate(numbered) }
    };
    for numbered in outer_labels {
        let guess = estimate(&tracing, numbered);
        let nearest = near(&labels, guess)
            .iter()
            .map(|(label, _)| *label)
            .filter(|label| !tracing.taken.contains(label));
        if let Some(label) = nearest.min_by_key(|label| label.abs_diff(guess)) {
            tracing.trace(numbered, label);
        }
    }
    let place = |block: &Block| {
        let (numbered, old) =
            tracing.numbers.range(..number(&block.label)?).next_back().unwrap_or((&0, &0));
        let last = if *numbered < lowest { number(&block.label)?.saturating_sub(1) } else { *old };
        Some(
            labels
                .get(labels.partition_point(|(label, _)| *label <= last))
                .map_or(body.blocks.len(), |(_, place)| *place),
        )
    };
    let places = printed.iter().map(place).collect();
    rename_all(printed, &mut |name| {
        let numbered = number(name)?;
        let guess =
            if defined.contains(&numbered) { numbered + NEW } else { estimate(&tracing, numbered) };
        Some(tracing.numbers.get(&numbered).copied().unwrap_or(guess).to_string())
    });
    places
}

/// Numbers the function as LLVM would. A number that nothing defines any more becomes a name.
pub(super) fn renumber(body: &mut Body) {
    let first = u64::from(body.first_number());
    let order: FxHashMap<u64, u64> =
        body.blocks.iter().flat_map(definitions).filter_map(number).zip(first..).collect();
    rename_all(&mut body.blocks, &mut |name| {
        let numbered = number(name).filter(|numbered| *numbered >= first)?;
        Some(
            order
                .get(&numbered)
                .map_or_else(|| format!("unknown.{}", numbered % NEW), u64::to_string),
        )
    });
}

/// Blocks of the fragment with their old selves: the namesake, or the most alike of those nearby.
fn counterparts<'a>(
    body: &'a Body,
    printed: &'a [Block],
    labels: &[(u64, usize)],
) -> Vec<(&'a Block, &'a Block)> {
    let (places, mut candidates) = (body.places(), Vec::new());
    let mut sorted = FxHashMap::<usize, Vec<u64>>::default();
    let lines = |block: &Block| {
        block.digests(true).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    for (index, block) in printed.iter().enumerate() {
        let is_entry = places.get(&*block.label) == Some(&0);
        let (Some(numbered), false) = (number(&block.label), is_entry) else {
            candidates.extend(
                places.get(&*block.label).map(|place| (Reverse(usize::MAX), 0, index, *place)),
            );
            continue;
        };
        let new = lines(block);
        for &(label, place) in near(labels, numbered).iter().filter(|(_, place)| *place > 0) {
            let old = sorted.entry(place).or_insert_with(|| lines(&body.blocks[place]));
            let shared = new.iter().filter(|line| old.binary_search(line).is_ok()).count();
            // Blocks that hold only a branch are all alike, so they are matched by number.
            if shared * 5 >= new.len() + old.len() && shared > 1 || label == numbered && new == *old
            {
                candidates.push((
                    Reverse(shared * 2000 / (new.len() + old.len()).max(1)),
                    label.abs_diff(numbered),
                    index,
                    place,
                ));
            }
        }
    }
    candidates.order();
    let mut taken = [BTreeSet::new(), BTreeSet::new()];
    candidates.retain(|(.., index, place)| {
        !taken[0].contains(index) && taken[1].insert(*place) && taken[0].insert(*index)
    });
    candidates
        .into_iter()
        .map(|(.., index, place)| (&printed[index], &body.blocks[place]))
        .collect()
}

impl Tracing {
    fn trace(&mut self, new: u64, old: u64) {
        if !self.numbers.contains_key(&new) && self.taken.insert(old) {
            self.numbers.insert(new, old);
        }
    }

    fn trace_names(&mut self, new: &str, old: &str) {
        if let (Some(new), Some(old)) = (number(new), number(old)) {
            self.trace(new, old);
        }
    }

    /// It has shifted as far as the nearest that was traced.
    fn estimate(&self, numbered: u64) -> u64 {
        let neighbours =
            [self.numbers.range(..numbered).next_back(), self.numbers.range(numbered..).next()];
        let nearest =
            neighbours.into_iter().flatten().min_by_key(|(new, _)| new.abs_diff(numbered));
        nearest.map_or(numbered, |(new, old)| (numbered + old).saturating_sub(*new))
    }
}

fn near(labels: &[(u64, usize)], numbered: u64) -> &[(u64, usize)] {
    let middle = labels.partition_point(|(label, _)| *label < numbered);
    &labels[middle.saturating_sub(REACH)..labels.len().min(middle + REACH)]
}

fn rename_all(blocks: &mut [Block], rename: &mut dyn FnMut(&str) -> Option<String>) {
    for block in blocks {
        for name in block.predecessors.iter_mut().chain([&mut block.label]) {
            if let Some(new) = rename(name) {
                *name = new;
            }
        }
        block.lines.iter_mut().for_each(|line| *line = renamed(line, rename));
    }
}

fn definitions(block: &Block) -> impl Iterator<Item = &str> {
    [&*block.label].into_iter().chain(block.lines.iter().filter_map(|line| result(line)))
}

fn result(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('%')?.split_once(" = ")?.0)
}

fn number(name: &str) -> Option<u64> {
    name.parse().ok().filter(|number| *number < 2 * NEW)
}
