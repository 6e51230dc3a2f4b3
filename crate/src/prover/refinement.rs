//! What it means for a target to refine a source, as obligations on their behaviours.
//!
//! Unless the source has undefined behaviour,
//! 1. the target has none;
//! 2. each call and volatile access of the target is the source's next one, with arguments and
//!    memory that refine the source's;
//! 3. if the target ends in a call that is no event, so does the source, at the same point;
//! 4. if the target returns, so does the source, after as many events; and
//! 5. the target's result and the memory that it leaves refine the source's.

use super::behaviour::{Action, Behaviour, Event, Moment};
use super::formula::{ChoiceKind, OverBudget, Term, Terms};
use super::twins::{as_the_target_chooses, with_nearest_twins};
use super::value::{NUMBER, Scalar};

/// Something that must be true unless the source has undefined behaviour.
#[derive(Clone)]
pub(super) struct Obligation<'t> {
    pub holds: Term<'t>,
    /// What it compares, the source's first. These suggest what the source should choose.
    pub pairs: Vec<[Term<'t>; 2]>,
}

impl<'t> Obligation<'t> {
    pub(super) fn never(truth: Term<'t>) -> Obligation<'t> {
        Obligation { holds: !truth, pairs: Vec::new() }
    }
}

/// `restricted` are the origins of the pointers that the target makes a promise about.
pub(super) fn obligations<'t>(
    terms: &'t Terms,
    [source, target]: [&Behaviour<'t>; 2],
    restricted: &[u32],
) -> Result<Vec<Obligation<'t>>, OverBudget> {
    let mut all: Vec<_> = target.undefined.iter().copied().map(Obligation::never).collect();
    let mut oblige = |guard: Term<'t>, then: &dyn Fn(&mut Comparer<'_, 't>) -> Term<'t>| {
        let mut comparer = Comparer { terms, source, restricted, pairs: Vec::new() };
        let mut holds = !guard | then(&mut comparer);
        // Memory is compared byte by byte, and the source may not choose anew for each.
        if source.ties_bytes && holds.depends_on(ChoiceKind::Probe) {
            let same = as_the_target_chooses(holds);
            holds = if same.is_true() { same } else { with_nearest_twins(holds) };
        }
        all.push(Obligation { holds, pairs: comparer.pairs });
        terms.within_budget()
    };
    for event in &target.events {
        let candidates: Vec<_> = source.events.iter().filter(|it| may_match(it, event)).collect();
        // One on the same path is the only one that can be next, and the rest would hide that.
        let is_twin = |it: &&&Event| {
            (it.moment.guard, it.moment.count) == (event.moment.guard, event.moment.count)
        };
        let candidates =
            candidates.iter().find(is_twin).map_or(&candidates[..], std::slice::from_ref);
        oblige(event.moment.guard, &|comparer| {
            terms.any(candidates.iter().map(|candidate| comparer.events(candidate, event)))
        })?;
    }
    for stop in &target.stops {
        oblige(stop.guard, &|comparer| {
            terms.any(source.stops.iter().map(|candidate| comparer.moments(candidate, stop)))
        })?;
    }
    match (&source.returns, &target.returns) {
        (_, None) => {}
        (None, Some(new)) => oblige(new.moment.guard, &|_| terms.truth(false))?,
        (Some(old), Some(new)) => {
            oblige(new.moment.guard, &|comparer| comparer.moments(&old.moment, &new.moment))?;
            oblige(new.moment.guard, &|comparer| comparer.values(&old.value, &new.value))?;
        }
    }
    Ok(all)
}

/// Whether the two are alike in all that does not depend on the input.
fn may_match(old: &Event, new: &Event) -> bool {
    let is_same_action = match (old.action, new.action) {
        (Action::Call(a), Action::Call(b)) => {
            a.object == b.object || a.object.value().and(b.object.value()).is_none()
        }
        (a, b) => a == b,
    };
    is_same_action
        && old.kinds == new.kinds
        && old.promises.covers(&new.promises)
        && old.effects.union(new.effects) == new.effects
        && !old.moment.count.equals(new.moment.count).is_false()
}

struct Comparer<'a, 't> {
    terms: &'t Terms,
    source: &'a Behaviour<'t>,
    restricted: &'a [u32],
    pairs: Vec<[Term<'t>; 2]>,
}

impl<'t> Comparer<'_, 't> {
    fn events(&mut self, old: &Event<'t>, new: &Event<'t>) -> Term<'t> {
        let is_same_callee = match (old.action, new.action) {
            (Action::Call(a), Action::Call(b)) => a.address.equals(b.address),
            _ => self.terms.truth(true),
        };
        let arguments = self.values(&old.arguments, &new.arguments);
        self.moments(&old.moment, &new.moment) & (is_same_callee & arguments)
    }

    fn moments(&mut self, old: &Moment<'t>, new: &Moment<'t>) -> Term<'t> {
        let is_seen = old.sees_probe | new.sees_probe;
        let memory = !is_seen | self.scalars(old.memory, new.memory, self.terms.truth(false));
        old.guard & (old.count.equals(new.count) & memory)
    }

    fn values(&mut self, old: &[Scalar<'t>], new: &[Scalar<'t>]) -> Term<'t> {
        let terms = self.terms;
        // A pointer that is found to be null may be replaced by null.
        let is_plain = terms.truth(!self.source.may_wrap_to_null);
        let lanes = old.iter().zip(new);
        terms.all(lanes.map(|(old, new)| self.scalars(*old, *new, is_plain & new.bits.is_zero())))
    }

    /// Poison allows anything, and a number allows a pointer with the same bits.
    fn scalars(&mut self, old: Scalar<'t>, new: Scalar<'t>, is_null: Term<'t>) -> Term<'t> {
        self.pairs.extend([[old.bits, new.bits], [old.object, new.object]]);
        let is_same_object = old.object.equals(new.object) | old.object.is(NUMBER.into());
        let is_same_pointer = is_same_object & old.origin.equals(new.origin) | is_null;
        let is_same = !new.poison & (old.bits.equals(new.bits) & is_same_pointer);
        // In the place of poison, such a pointer would escape where it did not before.
        let is_restricted =
            self.terms.any(self.restricted.iter().map(|it| new.origin.is((*it).into())));
        (old.poison | is_same) & (!old.poison | new.poison | !is_restricted)
    }
}
