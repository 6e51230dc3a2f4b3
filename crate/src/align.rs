//! The items that two sequences have in common.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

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
