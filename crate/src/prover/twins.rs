//! Guesses which use of an undefined input in the target each use in the source stands for. Any
//! guess is sound, and a good one spares the search.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::choices::{is_undef, twin_of};
use super::formula::{ChoiceKind, Term};

/// A set of the choices under one term. Those past its size go by their numbers alone.
type Uses = u128;

/// With a choice of the target in the place of each `undef` choice of the source: the one that
/// flows through the same computations, from the nearest on, and through fewest others.
pub(super) fn with_nearest_twins(root: Term) -> Term {
    let terms = root.terms;
    let mut choices = terms.choices(&[root]);
    choices.retain(|(choice, _)| choice.kind == ChoiceKind::Undef);
    let bit = |index: usize| (1 as Uses).checked_shl(index as u32).unwrap_or(0);
    let of_source: Uses =
        (0..choices.len()).filter(|index| choices[*index].0.is_source).map(bit).sum();
    let mut uses: FxHashMap<Term, Uses> =
        choices.iter().enumerate().map(|(index, (_, term))| (*term, bit(index))).collect();

    // Two computations are the same if they are when nothing is undefined.
    let all = terms.below(&[root], is_undef);
    let settled = terms.substitute(&all, |_, choice| Some(choice.like(0)));
    let (mut computations, mut upwards) =
        (IndexMap::<Term, Uses, FxBuildHasher>::default(), Vec::new());
    for (term, settled) in all.into_iter().zip(settled) {
        let below =
            term.operands().iter().filter_map(|it| uses.get(it)).fold(0, |all, it| all | it);
        let own = *uses.entry(term).or_insert(below);
        let is_of_one_version = own & of_source == own || own & of_source == 0;
        if is_of_one_version && settled.value().is_none() {
            *computations.entry(settled).or_default() |= own;
            upwards.push((own, settled));
        }
    }

    let mut twins = FxHashMap::default();
    for (index, (choice, term)) in choices.iter().enumerate().filter(|(_, (it, _))| it.is_source) {
        let is_alike =
            |other: &usize| !choices[*other].0.is_source && choices[*other].0.base == choice.base;
        let candidates = (0..choices.len()).take_while(|_| terms.work_left() > 0);
        let mut likely: Vec<usize> = candidates.filter(is_alike).collect();
        terms.spend((choices.len() + upwards.len() * likely.len()) as u64 / 16);
        for (_, settled) in upwards.iter().filter(|(own, _)| own & bit(index) != 0) {
            let shares = |other: &usize| computations[settled] & bit(*other) != 0;
            if likely.iter().any(shares) {
                likely.retain(shares);
            }
        }
        let distance = |other: &usize| {
            let is_extra = |uses: &&Uses| **uses & bit(index) == 0 && **uses & bit(*other) != 0;
            (
                computations.values().filter(is_extra).count(),
                choices[*other].0.index.abs_diff(choice.index),
            )
        };
        let twin = likely.into_iter().min_by_key(distance);
        twins.insert(*term, twin.map_or(term.like(0), |twin| choices[twin].1));
    }
    terms.substitute(&[root], |_, choice| twins.get(&choice).copied())[0]
}

/// With the target's choice of the same number in the place of each `undef` choice of the source.
pub(super) fn as_the_target_chooses(root: Term) -> Term {
    root.terms.substitute(&[root], |choice, term| {
        (choice.kind == ChoiceKind::Undef).then(|| twin_of(choice, term))
    })[0]
}
