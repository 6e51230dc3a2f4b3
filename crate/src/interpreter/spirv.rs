//! The SPIR-V instructions that have no shared opcode, and specialisation constants.

use super::choice::Choices;
use super::compute;
use super::datum::{self, Datum};
use super::lane::Lane;
use super::machine::Machine;
use super::program::Program;
use super::{Ending, RunResult, undefined, unsupported};
use crate::eval::Contract;
use crate::eval::{self, Scalar};
use crate::ir::{BinaryOp, Flags, Module, Opcode, Operation, Type};
use crate::limits;

impl Machine<'_> {
    /// `types` are those of the first operand that is a value, and of the result.
    pub(crate) fn operate(
        &mut self,
        operation: &Operation,
        types: [Type; 2],
        operands: &[Datum],
    ) -> RunResult<Datum> {
        fitted(&self.program.module, self.perform(operation, types, operands)?, types[1])
    }

    fn perform(
        &mut self,
        operation: &Operation,
        types: [Type; 2],
        operands: &[Datum],
    ) -> RunResult<Datum> {
        let (module, title) = (&self.program.module, operation.title());
        match (title, operands) {
            _ if operation.ends_block
                && !self
                    .program
                    .module
                    .function(self.frames[0].code.id)
                    .is_some_and(|function| function.is_graph()) =>
            {
                Err(Ending::Aborted(title.into()))
            }
            ("OpNop" | "OpMemoryBarrier", _) => Ok(Datum::ZERO),
            ("OpControlBarrier", _) if self.is_alone => Ok(Datum::ZERO),
            ("OpControlBarrier", _) => unsupported("several invocations at once"),
            ("OpArrayLength", [block]) => {
                let address = self.defined(block, "the address")? as u64;
                let length = |room: u64| {
                    let block = module.pointee(types[0])?;
                    let (index, array) = super::shader::runtime_array(module, block)?;
                    room.checked_sub(module.member_offset(block, index)?)?
                        .checked_div(module.member_offset(array, 1)?)
                };
                let length = self.room_at(address)?.and_then(length);
                length.map_or_else(
                    || unsupported("the length of this array"),
                    |length| Ok(Datum::of(length.into())),
                )
            }
            (_, [pointer, rest @ ..]) if let Some(ty) = module.pointee(types[0]) => {
                let address = self.defined(pointer, "the address")? as u64;
                self.access(title, address, ty, rest)
            }
            _ => compute_operation(
                module,
                title,
                &operation.literals().collect::<Vec<_>>(),
                types,
                operands,
                &mut self.choices,
            ),
        }
    }

    /// Loads and stores with memory operands, and atomic operations.
    fn access(&mut self, title: &str, address: u64, ty: Type, rest: &[Datum]) -> RunResult<Datum> {
        let (module, anything) = (&self.program.module, Contract::default());
        let stored = match (title, rest) {
            ("OpLoad" | "OpAtomicLoad", _) => return self.load(address, ty, &anything),
            ("OpStore", [value, ..]) | ("OpAtomicStore", [_, _, value]) => value.clone(),
            ("OpCopyMemory", [source, ..]) => {
                self.load(self.defined(source, "the address")? as u64, ty, &anything)?
            }
            _ => {
                let Some(name) = title.strip_prefix("OpAtomic") else {
                    return unsupported(format!("the instruction {title}"));
                };
                let old = self.load(address, ty, &anything)?;
                let (name, operand) = match (name, rest) {
                    ("Exchange", [_, _, value]) => ("OpCopyObject", value),
                    ("CompareExchange", [.., value, wanted]) => {
                        ("OpCopyObject", if old == *wanted { value } else { &old })
                    }
                    ("IIncrement", _) => ("OpIAdd", &Datum::of(1)),
                    ("IDecrement", _) => ("OpISub", &Datum::of(1)),
                    ("IAdd" | "ISub", [.., value]) => {
                        (if name == "IAdd" { "OpIAdd" } else { "OpISub" }, value)
                    }
                    ("And", [.., value]) => ("OpBitwiseAnd", value),
                    ("Or", [.., value]) => ("OpBitwiseOr", value),
                    ("Xor", [.., value]) => ("OpBitwiseXor", value),
                    (_, rest) => (name, rest.last().unwrap_or(&old)),
                };
                let operands = [old.clone(), operand.clone()];
                let new = compute_operation(
                    module,
                    name,
                    &[],
                    [ty; 2],
                    &operands[usize::from(name == "OpCopyObject")..],
                    &mut self.choices,
                )?;
                return self.store(address, ty, &fitted(module, new, ty)?).map(|()| old);
            }
        };
        self.store(address, ty, &fitted(module, stored, ty)?).map(|()| Datum::ZERO)
    }
}

impl Program {
    /// The value of an id from outside the functions. One that is not a value, such as a string,
    /// gives zero.
    pub(crate) fn declared(&self, id: &str, depth: usize) -> RunResult<Datum> {
        let (module, declared) = (&self.module, self.module.declarations());
        if let Some(known) = self.specialised.borrow().get(id) {
            return Ok(known.clone());
        } else if let Some(constant) = declared.constants.get(id) {
            return self.constant(*constant);
        }
        let Some((record, ty)) = declared
            .definition(id)
            .and_then(|record| Some((record, *declared.types.get(record.ty.as_ref()?)?)))
        else {
            return Ok(Datum::ZERO);
        };
        if depth > limits::NESTING_DEPTH {
            return unsupported("a constant this deep");
        }
        let operands = record
            .uses()
            .skip(1)
            .map(|operand| self.declared(operand, depth + 1))
            .collect::<RunResult<Vec<_>>>()?;
        let value = match record.name {
            "OpSpecConstantTrue" => Datum::of(1),
            "OpSpecConstantFalse" => Datum::ZERO,
            "OpSpecConstant" => Datum::of(
                datum::scalar(module, ty)?.width().wrap(record.bits(0).unwrap_or(0).into()),
            ),
            "OpSpecConstantComposite" | "OpConstantComposite" => Datum::Parts(operands.into()),
            "OpSpecConstantOp" => {
                let first = record
                    .id(1)
                    .and_then(|first| declared.types.get(declared.definition(first)?.ty.as_ref()?));
                let literals: Vec<u64> =
                    record.terms[1..].iter().filter_map(|term| term.bits()).collect();
                let title = format!("Op{}", record.spelling(0));
                compute_operation(
                    module,
                    &title,
                    &literals,
                    [*first.unwrap_or(&ty), ty],
                    &operands,
                    &mut Choices::alone(),
                )?
            }
            name => return unsupported(format!("the instruction {name}")),
        };
        let value = fitted(module, value, ty)?;
        self.specialised.borrow_mut().insert(id.into(), value.clone());
        Ok(value)
    }
}

/// The verifier does not check the types of opaque instructions, so their results are checked here.
pub(super) fn fitted(module: &Module, value: Datum, ty: Type) -> RunResult<Datum> {
    fn fits(module: &Module, value: &Datum, ty: Type) -> bool {
        let member_fits = |(part, index)| {
            module.context().member_type(ty, index).is_some_and(|ty| fits(module, part, ty))
        };
        match module.context().member_count(ty) {
            Some(count) => {
                value.parts().len() as u64 == count
                    && value.parts().iter().zip(0..).all(member_fits)
            }
            None => !matches!(value, Datum::Parts(_)),
        }
    }
    datum::members(module, ty)?;
    if fits(module, &value, ty) {
        Ok(value)
    } else {
        unsupported("an instruction whose operands do not fit its type")
    }
}

pub(super) fn bits(datum: &Datum) -> Option<u128> {
    match datum {
        Datum::Word(word) => Some(word.bits),
        _ => None,
    }
}

fn compute_operation(
    module: &Module,
    title: &str,
    literals: &[u64],
    [from, ty]: [Type; 2],
    operands: &[Datum],
    choices: &mut Choices,
) -> RunResult<Datum> {
    let is_vector = module.context().vector_shape(ty).is_some();
    let undefined_value =
        || Datum::filled(module, ty, &mut |_, scalar| Datum::undef(scalar.width()));
    let lane = |vector: &Datum, index: &Datum| {
        bits(index).map(|index| index as usize).filter(|index| *index < vector.parts().len())
    };
    let mut lanewise = |title: &str, opcode: Option<Opcode>, operands: &[&Datum], to: Type| {
        let (from, to) = (datum::scalar(module, from)?, datum::scalar(module, to)?);
        if operands.iter().any(|operand| !operand.lane(0).parts().is_empty()) {
            return unsupported(format!("the instruction {title}"));
        }
        let apply = |bits: &[u128]| match (opcode, from, to) {
            (Some(opcode), ..) => eval::operation(opcode, Flags::empty(), from, to, bits),
            (_, Scalar::Integer(from), Scalar::Integer(to)) => {
                eval::spirv::lane(title, from, to, bits)
            }
            _ => eval::Outcome::Unsupported,
        };
        let name = format!("the instruction {title}");
        let lane = Lane::new(&name, [from, to], &apply);
        compute::lanes(operands, &mut |words| lane.evaluate(words, choices))
    };
    match (title, operands) {
        ("OpUndef", _) => undefined_value(),
        ("OpCopyObject" | "OpCopyLogical", [value]) => Ok(value.clone()),
        ("OpCompositeConstruct", _) if is_vector => {
            let lanes = operands.iter().flat_map(|part| {
                (0..part.parts().len().max(1)).map(|index| part.lane(index).clone())
            });
            Ok(Datum::Parts(lanes.collect()))
        }
        ("OpCompositeConstruct", _) => Ok(Datum::Parts(operands.into())),
        ("OpCompositeExtract", [whole]) => {
            Ok(literals.iter().fold(whole, |part, index| part.lane(*index as usize)).clone())
        }
        ("OpSelect", [condition, a, b]) if condition.parts().is_empty() => {
            Ok(if bits(condition) == Some(1) { a } else { b }.clone())
        }
        ("OpVectorShuffle", [first, _]) => {
            let (sources, spare) = (
                eval::spirv::shuffled(literals.iter().copied(), first.parts().len() as u64),
                undefined_value()?,
            );
            Ok(Datum::Parts(
                sources
                    .map(|(side, lane)| {
                        operands[side].parts().get(lane as usize).unwrap_or(spare.lane(0)).clone()
                    })
                    .collect(),
            ))
        }
        ("OpVectorExtractDynamic", [vector, index]) => lane(vector, index).map_or_else(
            || undefined("an index outside a vector"),
            |index| Ok(vector.lane(index).clone()),
        ),
        ("OpVectorInsertDynamic", [vector, part, index]) => {
            let Some(index) = lane(vector, index) else {
                return undefined("an index outside a vector");
            };
            Ok(Datum::Parts(
                vector
                    .parts()
                    .iter()
                    .zip(0..)
                    .map(|(member, at)| if at == index { part } else { member }.clone())
                    .collect(),
            ))
        }
        ("OpBitcast", [value]) => {
            let lanes = compute::regrouped(
                value,
                datum::scalar(module, from)?.width(),
                datum::scalar(module, ty)?.width(),
                false,
            );
            Ok(if is_vector { Datum::Parts(lanes.into()) } else { lanes[0].clone() })
        }
        ("OpAny" | "OpAll", [vector]) => {
            let opcode =
                Some(Opcode::Binary(if title == "OpAny" { BinaryOp::Or } else { BinaryOp::And }));
            vector.parts().iter().try_fold(vector.lane(0).clone(), |all, lane| {
                lanewise(title, opcode, &[&all, lane], ty)
            })
        }
        ("OpVectorTimesScalar", [vector, factor]) => {
            lanewise(title, Some(Opcode::Binary(BinaryOp::FMul)), &[vector, factor], ty)
        }
        _ => lanewise(
            title,
            crate::language::spirv::shared_opcode(module.context(), title, from, ty),
            &operands.iter().collect::<Vec<_>>(),
            ty,
        ),
    }
}
