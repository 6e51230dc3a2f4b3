//! One instruction that is no phi and no terminator.

use super::Executor;
use crate::ir::{CastOp, InstId, Instruction, Opcode, Type};
use crate::prover::value::{Kind, Scalar, Scalars, kinds, lane_kind, member_range, select_all};
use crate::prover::{Attempt, unmodelled};

/// Metadata that changes no behaviour, or that is modelled where it applies.
const SETTLED_METADATA: &str = "DIAssignID align annotation callee_type dereferenceable \
    dereferenceable_or_null heapallocsite inline_history invariant.load make.implicit nofpclass \
    nonnull nontemporal nosanitize noundef prof range srcloc tbaa tbaa.struct unpredictable";

/// The operands of an instruction, and the type of each.
pub(super) struct Operands<'t> {
    pub values: Vec<Scalars<'t>>,
    pub types: Vec<Type>,
}

pub(super) fn title(instruction: &Instruction) -> String {
    let name = instruction.operation().map_or(instruction.opcode.name(), |it| it.title());
    format!("the instruction {name}")
}

impl<'t> Executor<'_, 't> {
    pub(super) fn execute(
        &mut self,
        id: InstId,
        instruction: &Instruction,
    ) -> Attempt<Scalars<'t>> {
        self.refuse_unknown_marks(instruction)?;
        // Fails for a type that we do not model.
        kinds(self.module, instruction.ty)?;
        if instruction.opcode == Opcode::Call {
            return self.call(instruction);
        }
        let types =
            instruction.operands.iter().map(|it| self.function.type_of(*it, self.module.context()));
        let operands =
            Operands { types: types.collect(), values: self.operands(&instruction.operands)? };
        let result = match instruction.opcode {
            Opcode::Alloca => vec![self.allocate(id, instruction, &operands)?],
            Opcode::Load => self.load(instruction, operands.values[0][0])?,
            Opcode::Store => self.store(instruction, &operands).map(|()| Vec::new())?,
            Opcode::Opaque => self.spirv_operation(instruction, &operands)?,
            _ => self.compute(instruction, &operands)?,
        };
        if self.module.dialect().has_poison() {
            return Ok(result);
        }
        Ok(result.into_iter().map(|scalar| self.chooser.without_poison(scalar, false)).collect())
    }

    /// Leaving out a promise of the source only makes a proof harder, but the target's must be kept.
    fn refuse_unknown_marks(&self, instruction: &Instruction) -> Attempt<()> {
        let context = self.module.context();
        if let Some(decoration) = context.all_attributes(instruction.decorations).next() {
            return unmodelled(format!("the decoration {}", context.text(decoration.key)));
        }
        for (kind, node) in context.attachment_list(instruction.attachments) {
            let kind = context.text(*kind);
            let is_cast = matches!(instruction.opcode, Opcode::Cast(_));
            let is_settled = SETTLED_METADATA.split_whitespace().any(|it| it == kind)
                && !(is_cast && kind.starts_with("dereferenceable"));
            if self.is_target() && (!is_settled || context.metadata_kind(*node).is_none()) {
                return unmodelled(format!("the metadata !{kind}"));
            }
        }
        Ok(())
    }

    /// What needs no memory, and so may be a constant expression too.
    pub(super) fn compute(
        &mut self,
        instruction: &Instruction,
        operands: &Operands<'t>,
    ) -> Attempt<Scalars<'t>> {
        let (module, ty) = (self.module, instruction.ty);
        let member = || {
            member_range(
                module,
                operands.types[0],
                instruction.indices().iter().map(|it| (*it).into()),
            )
        };
        Ok(match (instruction.opcode, &operands.values[..]) {
            (Opcode::Select, [conditions, a, b]) => {
                let lanes = a.iter().zip(b).zip(conditions.iter().cycle());
                let lanes = lanes
                    .map(|((a, b), it)| Scalar::select(it.bits, *a, *b).poisoned_if(it.poison));
                self.with_fast_math(instruction, lanes.collect())?
            }
            (Opcode::Freeze, [value]) => self.chooser.freeze(value, &kinds(module, ty)?),
            (Opcode::ExtractValue, [whole]) => whole[member()?].to_vec(),
            (Opcode::InsertValue, [whole, part]) => {
                let member = member()?;
                [&whole[..member.start], part, &whole[member.end..]].concat()
            }
            (Opcode::ExtractElement, [vector, index]) => {
                let mut found = vec![vector[0]];
                for (at, lane) in vector.iter().enumerate().skip(1) {
                    found = select_all(is_index(index[0], at), &[*lane], &found);
                }
                vec![found[0].poisoned_if(is_outside(index[0], vector.len()))]
            }
            (Opcode::InsertElement, [vector, lane, index]) => {
                let is_poison = is_outside(index[0], vector.len());
                let insert = |(at, old)| Scalar::select(is_index(index[0], at), lane[0], old);
                vector
                    .iter()
                    .copied()
                    .enumerate()
                    .map(insert)
                    .map(|it| it.poisoned_if(is_poison))
                    .collect()
            }
            (Opcode::ShuffleVector, [first, second, mask]) => {
                let (lanes, poison) = (
                    [&first[..], second].concat(),
                    Scalar::poison(self.terms, first[0].bits.width()),
                );
                let picked = mask.iter().map(|it| it.bits.value().filter(|_| it.poison.is_false()));
                picked
                    .map(|at| at.and_then(|at| lanes.get(at as usize)).map_or(poison, |it| *it))
                    .collect()
            }
            (Opcode::GetElementPtr, _) => self.element_addresses(instruction, operands)?,
            (Opcode::Cast(CastOp::BitCast), [value]) => self.regroup(value, lane_kind(module, ty)?),
            (
                Opcode::Binary(_)
                | Opcode::FNeg
                | Opcode::Cast(_)
                | Opcode::ICmp(_)
                | Opcode::FCmp(_),
                values,
            ) => {
                let kinds = [lane_kind(module, operands.types[0])?, lane_kind(module, ty)?];
                let lanes = lanes(values).into_iter();
                lanes
                    .map(|lane| self.arithmetic(instruction, kinds, &lane))
                    .collect::<Attempt<_>>()?
            }
            _ => return unmodelled(title(instruction)),
        })
    }

    /// The same bits in lanes of another kind.
    pub(super) fn regroup(&self, value: &[Scalar<'t>], to: Kind) -> Scalars<'t> {
        let (from, width) = (value[0].bits.width(), to.width());
        if from == width {
            return value.to_vec();
        }
        let in_order = |mut lanes: Scalars<'t>| {
            if self.world.is_big_endian {
                lanes.reverse();
            }
            lanes
        };
        let (lanes, total) = (in_order(value.to_vec()), from * value.len() as u32);
        let lane = |start: u32| {
            let sources = (start / from..=(start + width - 1) / from).map(|index| {
                let (lane, low) = (lanes[index as usize], start.saturating_sub(index * from));
                let end = from.min(start + width - index * from);
                Scalar::number(lane.bits.extract(low, end - low), lane.poison)
            });
            sources.reduce(|low, high| {
                Scalar::number(high.bits.concat(low.bits), low.poison | high.poison)
            })
        };
        in_order((0..total / width).filter_map(|index| lane(index * width)).collect())
    }
}

/// The operands of each lane. A scalar counts for every lane.
pub(super) fn lanes<'t>(values: &[Scalars<'t>]) -> Vec<Scalars<'t>> {
    let count = values.iter().map(Vec::len).max().unwrap_or(0);
    let lane =
        |index| values.iter().filter_map(|it| it.get(index).or(it.first())).copied().collect();
    (0..count).map(lane).collect()
}

fn is_index(index: Scalar, at: usize) -> crate::prover::formula::Term {
    index.bits.zext(128).is(at as u128)
}

fn is_outside(index: Scalar, length: usize) -> crate::prover::formula::Term {
    let wide = index.bits.zext(128);
    index.poison | !wide.ult(wide.like(length as u128))
}
