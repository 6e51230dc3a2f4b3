//! Holds values to what attributes and metadata promise of them.

use super::datum::Datum;
use super::machine::Machine;
use super::{RunResult, undefined};
use crate::eval::Contract;

impl Machine<'_> {
    /// `role` names the value in a message.
    pub(crate) fn enforce(
        &mut self,
        contract: &Contract,
        value: Datum,
        role: &str,
    ) -> RunResult<Datum> {
        if !contract.promises_anything {
            return Ok(value);
        }
        if contract.excluded_classes != 0 {
            self.nondeterminism = Some("a nofpclass attribute");
        }
        value.try_map(&mut |scalar| match scalar {
            Datum::Word(word) if contract.is_defined && word.undefined != 0 && self.is_strict => {
                undefined(format!("{role} is undef, but marked noundef"))
            }
            Datum::Word(word) if contract.allows(word.bits) => {
                let (address, size) = (word.bits as u64, contract.dereferenceable);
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
}
