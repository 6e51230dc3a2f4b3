//! Holds an `inbounds` address to the object that it began in.

use super::RunResult;
use super::choice::Role;
use super::code::Step;
use super::datum::{Datum, Word};
use super::machine::Machine;

impl Machine<'_> {
    /// The result of a `getelementptr`, with poison in each lane that left its object.
    pub(crate) fn kept_in_bounds(&mut self, step: &Step, result: &Datum) -> RunResult<Datum> {
        let mut lanes = 0..;
        result.try_map(&mut |address| match (address, lanes.next()) {
            (Datum::Word(end), Some(lane)) if !self.stays_inside(step, lane, end)? => {
                Ok(Datum::Poison)
            }
            _ => Ok(address.clone()),
        })
    }

    fn stays_inside(&mut self, step: &Step, lane: usize, end: &Word) -> RunResult<bool> {
        let (&Datum::Word(base), role) = (self.operand(step, 0)?.lane(lane), self.choices.role)
        else {
            return Ok(true);
        };
        if end.undefined != 0 && role != Role::After {
            return Ok(role == Role::Alone);
        }
        if end.free != 0 {
            self.choices.nondeterminism = self.choices.freedom;
        }
        let (mut low, mut high) = (0, 0);
        if role != Role::Alone {
            (low, high) = self.partial_offsets(step, lane)?;
        }
        let distance = (end.bits as i128).wrapping_sub(base.bits as i128);
        let (low, high) = (low.min(distance), high.max(distance));
        if low == high || base.undefined != 0 {
            return Ok(true);
        }
        if base.bits == 0 && self.null_is_valid {
            self.choices.nondeterminism = Some("whether an object lies at null");
        }
        match self.object_at(base.bits as u64)? {
            Some((object, offset)) => {
                Ok(low >= -(offset as i128) && high <= (object.bytes.len() - offset) as i128)
            }
            None if base.bits == 0 => Ok(false),
            None => {
                self.choices.nondeterminism = Some("arithmetic on a pointer to no live object");
                Ok(true)
            }
        }
    }

    /// The least and the greatest offset that is reached on the way, index by index.
    fn partial_offsets(&self, step: &Step, lane: usize) -> RunResult<(i128, i128)> {
        let Some(offsets) = &step.operation.offsets else { return Ok((0, 0)) };
        let (mut low, mut high) = (0, 0);
        for &(constant, used) in &offsets.partial {
            let mut offset = i128::from(constant);
            for &(position, width, stride) in &offsets.scaled[..used] {
                if let Datum::Word(index) = self.operand(step, position)?.lane(lane) {
                    offset = offset
                        .saturating_add(width.signed(index.bits).saturating_mul(stride.into()));
                }
            }
            (low, high) = (low.min(offset), high.max(offset));
        }
        Ok((low, high))
    }
}
