//! Holds values to what attributes and metadata promise of them.

use super::choice::Role;
use super::code::Step;
use super::datum::{Datum, Word, lane_type};
use super::machine::Machine;
use super::{RunResult, undefined};
use crate::eval::{self, Contract, Scalar};
use crate::ir::Type;

impl Machine<'_> {
    /// `role` names the value in a message. Its type is asked for only where that matters.
    pub(crate) fn enforce(
        &mut self,
        contract: &Contract,
        value: Datum,
        ty: &dyn Fn() -> Type,
        role: &str,
    ) -> RunResult<Datum> {
        if !contract.promises_anything {
            return Ok(value);
        }
        let lane = (contract.excluded_classes != 0)
            .then(|| lane_type(&self.program.module, ty()))
            .flatten();
        let allows = |bits| {
            contract.allows(bits)
                && lane.is_none_or(|lane| is_of_allowed_class(contract, lane, bits))
        };
        value.try_map(&mut |scalar| match scalar {
            Datum::Word(word) if contract.is_defined && word.undefined != 0 && self.is_strict() => {
                undefined(format!("{role} is undef, but marked noundef"))
            }
            Datum::Word(word) if allows(word.bits) && !self.may_break(contract, word, &allows) => {
                let address = word.bits as u64;
                let or_null = if address == 0 { 0 } else { contract.dereferenceable_or_null };
                let size = contract.dereferenceable.max(or_null);
                if size > 0 && self.room_at(address)?.is_none_or(|room| room < size) {
                    return undefined(format!("{role} is not dereferenceable for {size} bytes"));
                }
                Ok(scalar.clone())
            }
            _ if !contract.is_defined => Ok(Datum::Poison),
            Datum::Poison => undefined(format!("{role} is poison, but marked noundef")),
            _ => undefined(format!("{role} is not what its attributes or metadata promise")),
        })
    }

    /// Holds the operand bundles of an `llvm.assume` to what they say.
    pub(crate) fn assume_bundles(&mut self, step: &Step) -> RunResult<()> {
        let (context, call) = (self.program.module.context(), &*step.operation.instruction);
        let mut next = 1 + call.arguments().len();
        for bundle in call.call_site().into_iter().flat_map(|site| &site.bundles) {
            let operands = self.operands(step, next..next + bundle.operand_count as usize)?;
            next += operands.len();
            let (tag, role) =
                (context.text(bundle.tag).trim_matches('"'), "an operand of an assumption");
            let number =
                |index: usize| operands.get(index).map_or(Ok(0), |it| self.defined(it, role));
            let holds = match (tag, operands.len()) {
                ("ignore" | "cold", _) => true,
                ("noundef", 1) => operands[0].is_defined(),
                ("nonnull", 1) => number(0)? != 0,
                ("align", 2 | 3) if number(1)?.is_power_of_two() => {
                    number(0)?.wrapping_sub(number(2)?).is_multiple_of(number(1)?)
                }
                // Only null has an alignment that is no power of two.
                ("align", 2) => number(0)? == 0,
                ("dereferenceable", 2) => {
                    let (address, size) = (number(0)? as u64, number(1)?);
                    size == 0 || self.room_at(address)?.is_some_and(|room| u128::from(room) >= size)
                }
                _ => {
                    self.choices.nondeterminism = Some("the bundle of an assumption");
                    true
                }
            };
            if !holds {
                return undefined(format!("an assumption of {tag} is false"));
            }
        }
        Ok(())
    }

    /// Whether another value of its undefined bits breaks the promise.
    fn may_break(
        &mut self,
        contract: &Contract,
        word: &Word,
        allows: &dyn Fn(u128) -> bool,
    ) -> bool {
        let restricts = contract.is_not_null
            || contract.align > 1
            || !contract.ranges.is_empty()
            || contract.excluded_classes != 0;
        if word.free != 0 && restricts {
            self.choices.nondeterminism = self.choices.freedom;
        }
        match self.choices.role {
            _ if word.undefined == 0 => false,
            Role::Alone => false,
            Role::After if !word.is_arbitrary() => !allows(word.bits ^ word.undefined),
            _ if word.is_arbitrary() => restricts,
            _ => !allows(word.bits | word.undefined) || !allows(word.bits & !word.undefined),
        }
    }
}

pub(crate) fn is_of_allowed_class(contract: &Contract, scalar: Scalar, bits: u128) -> bool {
    let Scalar::Float(kind) = scalar else { return true };
    eval::class_bit(kind, bits).is_none_or(|class| class & contract.excluded_classes == 0)
}
