//! The SPIR-V instructions that have no shared opcode.

use super::Executor;
use super::instruction::{Operands, lanes, title};
use crate::ir::{BinaryOp, Instruction, Operation};
use crate::prover::choices::Numbering;
use crate::prover::formula::Term;
use crate::prover::integer::{self, Computed};
use crate::prover::value::{Kind, Scalar, Scalars, kinds, member_range, select_all};
use crate::prover::{Attempt, unmodelled};

impl<'t> Executor<'_, 't> {
    pub(super) fn spirv_operation(
        &mut self,
        instruction: &Instruction,
        operands: &Operands<'t>,
    ) -> Attempt<Scalars<'t>> {
        let result = kinds(self.module, instruction.ty)?;
        let value = match instruction.operation() {
            Some(operation) => self.known_operation(operation, operands, &result)?,
            None => None,
        };
        // The verifier does not check the types of opaque instructions.
        let widths = result.iter().map(|kind| kind.width());
        let value = value.filter(|value| value.iter().map(|it| it.bits.width()).eq(widths));
        value.map_or_else(|| unmodelled(title(instruction)), Ok)
    }

    fn known_operation(
        &mut self,
        operation: &Operation,
        operands: &Operands<'t>,
        result: &[Kind],
    ) -> Attempt<Option<Scalars<'t>>> {
        // An extended instruction names its set first.
        let values = &operands.values
            [usize::from(operation.name == "OpExtInst").min(operands.values.len())..];
        let (mut numbering, all) = (Numbering::default(), values.concat());
        let mut undef =
            |kind: &Kind| Scalar::defined(self.chooser.undef(kind.width(), &mut numbering));
        let is_alike = |a: &[Scalar], b: &[Scalar]| {
            a.iter().map(|it| it.bits.width()).eq(b.iter().map(|it| it.bits.width()))
        };
        Ok(match (operation.title(), values) {
            ("OpNop", _) => Some(Vec::new()),
            ("OpUndef", _) => Some(result.iter().map(undef).collect()),
            ("OpCopyObject" | "OpCopyLogical" | "OpCompositeConstruct", _) => Some(all),
            ("OpCompositeExtract", [whole]) => Some(
                whole[member_range(self.module, operands.types[0], operation.literals())?].to_vec(),
            ),
            ("OpSelect", [condition, a, b])
                if condition.len() == 1 && condition[0].bits.width() == 1 && is_alike(a, b) =>
            {
                Some(select_all(condition[0].bits, a, b))
            }
            ("OpVectorShuffle", [_, _])
                if !all.iter().any(|it| crate::prover::choices::is_undef(it.bits)) =>
            {
                let picked = operation.literals().zip(result);
                Some(
                    picked
                        .map(|(at, kind)| {
                            all.get(at as usize).copied().unwrap_or_else(|| undef(kind))
                        })
                        .collect(),
                )
            }
            ("OpBitcast", [value])
                if !value.is_empty() && result.first().is_some_and(|it| !it.is_pointer()) =>
            {
                Some(self.regroup(value, result[0]))
            }
            ("OpAny", [vector]) => Some(vec![Scalar::defined(
                self.terms.any(vector.iter().map(|it| !it.bits.is_zero())),
            )]),
            ("OpAll", [vector]) => Some(vec![Scalar::defined(
                self.terms.all(vector.iter().map(|it| !it.bits.is_zero())),
            )]),
            (title, _) => self
                .on_integers(title, values, result)
                .or_else(|| self.as_unknown_function(operation, operands, result)),
        })
    }

    fn on_integers(
        &mut self,
        title: &str,
        values: &[Scalars<'t>],
        result: &[Kind],
    ) -> Option<Scalars<'t>> {
        let &Kind::Integer(width) = result.first()? else { return None };
        let lane = |lane: Scalars<'t>| {
            let bits: Vec<Term> = lane.iter().map(|scalar| scalar.bits).collect();
            let computed = integer::spirv(title, &bits, width)?;
            if title == "OpSMod" {
                self.undefined_if(integer::traps(BinaryOp::SRem, Computed::of(bits[0]), bits[1]));
            }
            Some(Scalar::number(computed.bits, computed.poison))
        };
        lanes(values)
            .into_iter()
            .map(lane)
            .collect::<Option<Scalars>>()
            .filter(|value| !value.is_empty())
    }

    /// What only computes numbers from numbers gives the same for the same operands.
    fn as_unknown_function(
        &self,
        operation: &Operation,
        operands: &Operands<'t>,
        result: &[Kind],
    ) -> Option<Scalars<'t>> {
        let kinds: Vec<Vec<Kind>> =
            operands.types.iter().map(|ty| kinds(self.module, *ty).ok()).collect::<Option<_>>()?;
        if !operation.effects.is_empty()
            || kinds.concat().iter().chain(result).any(|kind| kind.is_pointer())
        {
            return None;
        }
        let name = format!(
            "{} {:?} {kinds:?} {result:?}",
            operation.title(),
            operation.literals().collect::<Vec<_>>()
        );
        let key: Vec<Term> = operands.values.concat().iter().map(|scalar| scalar.bits).collect();
        let lane = |(lane, kind): (usize, &Kind)| {
            Scalar::defined(self.terms.apply(&format!("{name} {lane}"), &key, kind.width()))
        };
        Some(result.iter().enumerate().map(lane).collect())
    }
}
