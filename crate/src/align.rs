//! The items that two sequences have in common.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::FxHashMap;

/// The positions of equal items that keep their order, in about linear time.
pub(crate) fn common([before, after]: [Vec<u64>; 2]) -> Vec<[usize; 2]> {
    if before.is_empty() || after.is_empty() {
        return Vec::new();
    }
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: Interner::new(before.len()),
    };
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept = (0..before.len()).filter(|index| !diff.is_removed(*index as u32));
    kept.zip((0..after.len()).filter(|index| !diff.is_added(*index as u32)))
        .map(Into::into)
        .collect()
}

/// Like [`common`], for sequences that repeat no item. It is exact, and takes n log n time.
pub(crate) fn common_of_distinct<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<[usize; 2]> {
    let places: FxHashMap<&T, usize> = after.iter().zip(0..).collect();
    let pairs = before.iter().zip(0..).filter_map(|(item, at)| Some([at, *places.get(item)?]));
    let pairs: Vec<[usize; 2]> = pairs.collect();
    // For each length, the last pair of the increasing subsequence with the smallest end.
    let (mut ends, mut previous): (Vec<usize>, Vec<_>) = (Vec::new(), Vec::new());
    for (index, [_, place]) in pairs.iter().enumerate() {
        let length = ends.partition_point(|end| pairs[*end][1] < *place);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let longest = std::iter::successors(ends.last().copied(), |index| previous[*index]);
    let mut kept: Vec<_> = longest.map(|index| pairs[index]).collect();
    kept.reverse();
    kept
}

#[test]
fn the_fewest_distinct_items_count_as_moved() {
    let kept = common_of_distinct(b"abcdxe", b"dabyce");
    assert_eq!(kept, [[0, 1], [1, 2], [2, 4], [5, 5]]);
}
