//! Volatile loads and stores, which are events as calls are.

use super::Executor;
use super::access::overlaps;
use crate::ir::{MemoryEffects, Type};
use crate::prover::behaviour::{Action, Event};
use crate::prover::formula::Term;
use crate::prover::promises::Promises;
use crate::prover::value::{Kind, Scalar, Scalars, kinds};
use crate::prover::world::Place;
use crate::prover::{Attempt, unmodelled};

impl<'t> Executor<'_, 't> {
    /// It may give anything, but both versions must have stored the same there.
    pub(super) fn volatile_load(&mut self, pointer: Scalar<'t>, ty: Type) -> Attempt<Scalars<'t>> {
        let (number, result) = (self.state.count, kinds(self.module, ty)?);
        let size = pointer.bits.like(self.module.store_size(ty).unwrap_or(0).into());
        let sees_probe = overlaps((Place::of(pointer), size), (self.world.probe(), size.like(1)));
        self.volatile_event(
            Action::VolatileLoad,
            vec![pointer],
            [Vec::new(), result.clone()],
            sees_probe,
        )?;
        Ok(self.results("result", &[number], &result))
    }

    /// It may end the program.
    pub(super) fn volatile_store(
        &mut self,
        pointer: Scalar<'t>,
        value: &[Scalar<'t>],
        ty: Type,
    ) -> Attempt<()> {
        let stops = self.terms.apply("call stops", &[self.state.count], 1);
        let (arguments, kinds) =
            ([&[pointer], value].concat(), [kinds(self.module, ty)?, Vec::new()]);
        self.volatile_event(Action::VolatileStore, arguments, kinds, self.terms.truth(false))?;
        self.state.guard = self.state.guard & !stops;
        Ok(())
    }

    fn volatile_event(
        &mut self,
        action: Action<'t>,
        arguments: Scalars<'t>,
        kinds: [Vec<Kind>; 2],
        sees_probe: Term<'t>,
    ) -> Attempt<()> {
        if self.interface.is_some_and(|it| it.promises_more()) {
            return unmodelled("a new attribute on a function with a volatile access");
        }
        let (moment, promises) = (self.moment(sees_probe)?, Promises::default());
        self.add_event(Event {
            moment,
            action,
            arguments,
            kinds,
            promises,
            effects: MemoryEffects::NONE,
        })
    }
}
