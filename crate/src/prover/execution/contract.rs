//! Holds a value to what attributes and metadata promise of it.

use super::Executor;
use crate::eval::Contract;
use crate::prover::formula::Term;
use crate::prover::value::{Kind, Scalar, Scalars};
use crate::prover::{Attempt, float, unmodelled};

impl<'t> Executor<'_, 't> {
    pub(super) fn enforce(
        &mut self,
        contract: &Contract,
        value: Scalars<'t>,
        kinds: &[Kind],
    ) -> Attempt<Scalars<'t>> {
        let mut size = contract.dereferenceable;
        if let Some(ty) = contract.by_value {
            let Some(copied) = self.module.store_size(ty) else {
                return unmodelled("this byval type");
            };
            size = size.max(copied);
        }
        let mut kept = Vec::new();
        for (scalar, kind) in value.into_iter().zip(kinds) {
            let mut scalar = scalar.poisoned_if(is_broken(contract, scalar.bits, *kind));
            if contract.is_defined || size > 0 {
                scalar = self.relied_on(scalar);
            }
            if kind.is_pointer() {
                self.require_dereferenceable(scalar, size, self.terms.truth(false));
                self.require_dereferenceable(
                    scalar,
                    contract.dereferenceable_or_null,
                    scalar.bits.is_zero(),
                );
            }
            kept.push(scalar);
        }
        Ok(kept)
    }

    fn require_dereferenceable(&mut self, pointer: Scalar<'t>, size: u64, is_exempt: Term<'t>) {
        if size > 0 {
            let is_dereferenceable =
                self.is_dereferenceable(pointer, pointer.bits.like(size.into()));
            self.undefined_if(!is_exempt & !is_dereferenceable);
        }
    }
}

/// Whether the value is outside what is promised, which makes it poison.
fn is_broken<'t>(contract: &Contract, bits: Term<'t>, kind: Kind) -> Term<'t> {
    let terms = bits.terms;
    match kind {
        Kind::Float(_) if contract.excluded_classes == 0 => terms.truth(false),
        Kind::Float(kind) => float::is_in_class(kind, bits, contract.excluded_classes),
        Kind::Pointer(_) => {
            let align = contract.align.max(1);
            terms.truth(contract.is_not_null) & bits.is_zero() | !bits.is_multiple_of(align)
        }
        Kind::Integer(_) => {
            let is_within = |&(start, end): &(u128, u128)| {
                (bits - bits.like(start)).ult(bits.like(end.wrapping_sub(start)))
            };
            !terms.all(contract.ranges.iter().map(|list| terms.any(list.iter().map(is_within))))
        }
    }
}
