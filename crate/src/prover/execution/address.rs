//! `getelementptr`, and the poison that its flags make.

use super::Executor;
use super::instruction::{Operands, lanes};
use crate::ir::{Flags, Instruction, TypeKind};
use crate::prover::value::{NOWHERE, Scalar, Scalars};
use crate::prover::world::Place;
use crate::prover::{Attempt, unmodelled};

/// What one index adds to an address.
#[derive(Clone, Copy)]
enum Step {
    Field(u64),
    Stride(u64),
}

impl<'t> Executor<'_, 't> {
    pub(super) fn element_addresses(
        &mut self,
        instruction: &Instruction,
        operands: &Operands<'t>,
    ) -> Attempt<Scalars<'t>> {
        let Some(steps) = self.steps(instruction, operands) else {
            return unmodelled("the size of a type in a getelementptr");
        };
        let lanes = lanes(&operands.values).into_iter();
        Ok(lanes.map(|lane| self.element_address(instruction.flags, &steps, &lane)).collect())
    }

    fn steps(&self, instruction: &Instruction, operands: &Operands<'t>) -> Option<Vec<Step>> {
        let (module, context) = (self.module, self.module.context());
        let mut reached = instruction.element_type()?;
        let mut steps = Vec::new();
        for index in &operands.values[1..] {
            let known = index.first()?.bits.value().map(|index| index as u64);
            let parent = reached;
            if steps.is_empty() {
                // A type without a size can still be entered.
                let size = module.allocation_size(reached).or(known.filter(|index| *index == 0));
                steps.push(Step::Stride(size?));
                continue;
            }
            reached = context.member_type(parent, known.unwrap_or(0))?;
            steps.push(match context.resolved(parent) {
                TypeKind::Struct { .. } => Step::Field(module.member_offset(parent, known?)?),
                TypeKind::Vector { .. }
                    if module.bit_size(reached)? != module.allocation_size(reached)? * 8 =>
                {
                    return None;
                }
                _ => Step::Stride(module.member_offset(parent, 1)?),
            });
        }
        Some(steps)
    }

    fn element_address(&mut self, flags: Flags, steps: &[Step], lane: &[Scalar<'t>]) -> Scalar<'t> {
        let is_in_bounds = flags.contains(Flags::INBOUNDS);
        let (base, width, never) = (lane[0], lane[0].bits.width(), self.terms.truth(false));
        let object = self.world.resolved(base).object;
        let is_outside = |address| !self.world.holds(Place { object, address }, address.like(0));
        let (mut address, mut total, mut poison) = (base.bits, base.bits.like(0), base.poison);
        let (mut moves, mut leaves) = (never, never);
        for (step, index) in steps.iter().zip(&lane[1..]) {
            let (count, stride) = match *step {
                Step::Field(offset) => {
                    (address.like((offset > 0).into()), address.like(offset.into()))
                }
                Step::Stride(stride) => (index.bits.sext(width), address.like(stride.into())),
            };
            let is_cut = matches!(step, Step::Stride(_)) && index.bits.width() > width;
            let is_lost = |extended| if is_cut { !index.bits.equals(extended) } else { never };
            let offset = count * stride;
            poison = poison | index.poison;
            if flags.intersects(Flags::INBOUNDS | Flags::NUSW) {
                poison = poison
                    | is_lost(count.sext(index.bits.width()))
                    | count.mul_overflows(stride, true);
            }
            // No object is large enough for a step within it to wrap, other than by going back.
            if is_in_bounds && !count.is_false() {
                (moves, leaves) = (moves | !count.is_zero(), leaves | is_outside(address + offset));
                poison =
                    poison | self.terms.truth(flags.contains(Flags::NUW)) & offset.is_negative();
            }
            if !is_in_bounds && flags.contains(Flags::NUSW) {
                let wraps = offset.is_negative() ^ address.add_overflows(offset, false);
                poison = poison | wraps | total.add_overflows(offset, true);
            }
            if !is_in_bounds && flags.contains(Flags::NUW) {
                let wraps =
                    count.mul_overflows(stride, false) | address.add_overflows(offset, false);
                poison = poison | is_lost(count.zext(index.bits.width())) | wraps;
            }
            (address, total) = (address + offset, total + offset);
        }
        if is_in_bounds {
            let poison = poison | moves & (leaves | is_outside(base.bits));
            return Scalar { bits: address, poison, ..base };
        }
        self.behaviour.may_wrap_to_null |= total.value().is_none() && !flags.contains(Flags::NUW);
        // What is based on null points to no object, wherever it ends up.
        let leaves_null = base.is_wild() & base.bits.is_zero() & !total.is_zero();
        let object = leaves_null.select(object.like(NOWHERE.into()), base.object);
        Scalar { bits: address, poison, object, ..base }
    }
}
