//! All that one version can be seen to do, each part under the condition on which it happens.

use super::formula::Term;
use super::promises::Promises;
use super::value::{Kind, Scalar, Scalars};
use super::world::Place;
use crate::ir::{MemoryEffects, Type};

#[derive(Default)]
pub(super) struct Behaviour<'t> {
    /// It has undefined behaviour if one of these holds.
    pub undefined: Vec<Term<'t>>,
    /// It reaches something that we do not model, for this reason.
    pub unmodelled: Vec<(Term<'t>, String)>,
    /// It takes a loop more often than the bound.
    pub beyond_bound: Vec<Term<'t>>,
    pub events: Vec<Event<'t>>,
    pub returns: Option<Return<'t>>,
    /// It ends in a call that writes nothing, and so is no event.
    pub stops: Vec<Moment<'t>>,
    /// What it takes from the world, from which a counterexample is written.
    pub taken: Taken<'t>,
    /// It stores a value whose bytes depend on one `undef`.
    pub ties_bytes: bool,
    /// It moves a pointer by an unknown amount that may take it to the address of null.
    pub may_wrap_to_null: bool,
    /// It calls a function that has a body, which the proof did not look into.
    pub calls_a_definition: bool,
}

/// A point of a run at which the world can look.
#[derive(Clone, Copy)]
pub(super) struct Moment<'t> {
    pub guard: Term<'t>,
    /// How many events came before.
    pub count: Term<'t>,
    /// The byte at the world's probe.
    pub memory: Scalar<'t>,
    /// Whether the probe is at a place that can be seen from here.
    pub sees_probe: Term<'t>,
}

/// A call that may write memory, or a volatile access.
pub(super) struct Event<'t> {
    pub moment: Moment<'t>,
    pub action: Action<'t>,
    pub arguments: Scalars<'t>,
    /// Those of the arguments, and of the result.
    pub kinds: [Vec<Kind>; 2],
    pub promises: Promises,
    pub effects: MemoryEffects,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action<'t> {
    /// The callee's address, and its object.
    Call(Place<'t>),
    VolatileLoad,
    VolatileStore,
}

pub(super) struct Return<'t> {
    pub moment: Moment<'t>,
    pub value: Scalars<'t>,
}

#[derive(Default)]
pub(super) struct Taken<'t> {
    pub arguments: Vec<Scalars<'t>>,
    /// The numbers that it loads: where, and how many bytes.
    pub loads: Vec<(Place<'t>, u64)>,
    pub results: Vec<CallResult<'t>>,
}

pub(super) struct CallResult<'t> {
    pub guard: Term<'t>,
    pub callee: String,
    pub ty: Type,
    pub value: Scalars<'t>,
}
