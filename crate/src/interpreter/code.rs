//! A function made ready to run: values have slots, and what depends on types alone is worked out.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

use super::choice::{FAST_MATH, Nondeterminism};
use super::datum::{self, Datum, lane_type};
use super::program::Program;
use super::promises::Promises;
use super::{Ending, RunResult};
use crate::eval::Contract;
use crate::eval::{Scalar, Width, address};
use crate::ir::{
    BinaryOp, BlockId, Flags, Function, GlobalId, InstId, Instruction, Intrinsic, Module, Opcode,
    Type, Value,
};

/// The fast-math flags that let a result change by more than the sign of a zero.
pub(crate) const INEXACT: Flags =
    Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// How many indices of a `getelementptr` are held to `inbounds` one by one.
const CHECKED_INDICES: usize = 8;

pub(crate) struct Code {
    pub id: GlobalId,
    pub function: Rc<Function>,
    /// In layout order, without phis and debug records.
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
    /// The arguments come first.
    pub slots: usize,
    /// What the slots can hold: one for each, and one for each member of its value.
    pub size: u64,
    pub parameters: Vec<Contract>,
    pub result: Contract,
    pub promises: Promises,
    /// What makes each run of it nondeterministic.
    pub nondeterminism: Nondeterminism,
}

pub(crate) struct Step {
    pub id: InstId,
    pub operation: Operation,
    pub operands: Box<[Operand]>,
    pub slot: usize,
    /// In steps: more than one where it handles many operands or members.
    pub cost: u64,
    /// For each successor, its index in [`Code::edges`].
    pub edges: Box<[usize]>,
    /// What is promised of the result.
    pub promise: Contract,
    /// What is promised of a call's arguments.
    pub arguments: Box<[Contract]>,
    pub intrinsic: Option<Intrinsic>,
    /// What makes a run nondeterministic that comes here.
    pub nondeterminism: Nondeterminism,
    /// It is an `alloca` whose lifetime has yet to be started.
    pub starts_dead: bool,
}

pub(crate) enum Operand {
    Slot(usize),
    Constant(Datum),
    /// Ends the run that uses it.
    Faulty(Ending),
}

pub(crate) struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// The first step of `to`.
    pub start: usize,
    /// The slot of each phi, with its value.
    pub moves: Vec<(usize, Operand)>,
}

/// An instruction with what its types imply.
pub(crate) struct Operation {
    pub instruction: Rc<Instruction>,
    /// Of the first operand or, in a call, the first argument.
    pub operand_type: Type,
    /// The lanes of that type and of the result.
    pub from: Option<Scalar>,
    pub to: Option<Scalar>,
    /// Either type is an integer of more than 128 bits.
    pub is_wide: bool,
    /// Of a `getelementptr`, unless a size is unknown.
    pub offsets: Option<Offsets>,
}

pub(crate) struct Offsets {
    pub constant: i64,
    /// The other indices: the position of the operand, its width and its stride.
    pub scaled: Vec<(usize, Width, u64)>,
    pub index_width: Width,
    /// After each index but the last: the constant so far, and how many of `scaled` are in use.
    pub partial: Vec<(i64, usize)>,
}

impl Code {
    pub(crate) fn new(program: &Program, id: GlobalId, function: &Rc<Function>) -> Code {
        let (module, context) = (&program.module, program.module.context());
        // A value past the limit is refused where it would be made.
        let members = |ty| datum::members(module, ty).unwrap_or(0);
        let mut size: u64 =
            function.parameters().iter().map(|parameter| members(parameter.ty)).sum();
        let mut slots = SecondaryMap::new();
        let mut slot_count = function.parameters().len() + 1;
        for id in function.instructions() {
            // All that has no result writes to one spare slot.
            let has_result = function[id].has_result();
            slots.insert(id, if has_result { slot_count } else { function.parameters().len() });
            slot_count += usize::from(has_result);
            size += members(function[id].ty);
        }
        let operand = |value: Value| match value {
            Value::Argument(index) => Operand::Slot(index as usize),
            Value::Instruction(id) => Operand::Slot(slots[id]),
            Value::Constant(constant) => {
                program.constant(constant).map_or_else(Operand::Faulty, Operand::Constant)
            }
        };
        let (mut steps, mut edges, mut starts) = (Vec::new(), Vec::new(), SecondaryMap::new());
        let starts_lifetime =
            |id: &InstId| module.intrinsic(&function[*id]) == Some(Intrinsic::LifetimeStart);
        let marked = function.instructions().filter(starts_lifetime);
        let marked: FxHashSet<Value> =
            marked.filter_map(|id| function[id].arguments().last().copied()).collect();
        let mut edge_indices = FxHashMap::default();
        for from in function.blocks() {
            starts.insert(from, steps.len());
            for id in function.instructions_in(from) {
                let instruction = function.shared(id);
                if instruction.is_phi() || instruction.is_debug() {
                    continue;
                }
                let successors = instruction.successors().iter().map(|&to| {
                    *edge_indices.entry((from, to)).or_insert_with(|| {
                        edges.push(Edge { from, to, start: 0, moves: Vec::new() });
                        edges.len() - 1
                    })
                });
                let types =
                    instruction.operands.iter().map(|operand| function.type_of(*operand, context));
                let handled: u64 = types.chain([instruction.ty]).map(|ty| 1 + members(ty)).sum();
                steps.push(Step {
                    id,
                    cost: 1 + handled / 16,
                    operands: instruction.operands.iter().map(|value| operand(*value)).collect(),
                    slot: slots[id],
                    edges: successors.collect(),
                    promise: Contract::of_result(module, &instruction),
                    arguments: Contract::of_arguments(module, &instruction),
                    intrinsic: module.intrinsic(&instruction),
                    nondeterminism: nondeterminism(module, &instruction),
                    starts_dead: marked.contains(&Value::Instruction(id)),
                    operation: Operation::new(module, instruction.clone(), &|value| {
                        function.type_of(value, context)
                    }),
                });
            }
        }
        let mut has_fast_phi = false;
        for to in function.blocks() {
            for phi in function.phis(to) {
                has_fast_phi |=
                    function[phi].flags.intersects(Flags::NSZ | Flags::NNAN | Flags::NINF);
                for (from, value) in function[phi].incoming() {
                    if let Some(index) = edge_indices.get(&(from, to)) {
                        edges[*index].moves.push((slots[phi], operand(value)));
                    }
                }
            }
        }
        for edge in edges.iter_mut() {
            edge.start = starts[edge.to];
        }
        let parameters = function.parameters().iter();
        Code {
            id,
            function: function.clone(),
            steps,
            edges,
            slots: slot_count,
            size: size + slot_count as u64,
            parameters: parameters
                .map(|parameter| Contract::of(context, parameter.attributes))
                .collect(),
            result: Contract::of(context, function.result_attributes),
            promises: Promises::of(module, function),
            nondeterminism: has_fast_phi.then_some(FAST_MATH),
        }
    }
}

impl Operand {
    pub(crate) fn value<'a>(&'a self, slots: &'a [Datum]) -> RunResult<&'a Datum> {
        match self {
            Operand::Slot(slot) => Ok(&slots[*slot]),
            Operand::Constant(value) => Ok(value),
            Operand::Faulty(ending) => Err(ending.clone()),
        }
    }
}

impl Operation {
    pub(crate) fn new(
        module: &Module,
        instruction: Rc<Instruction>,
        type_of: &dyn Fn(Value) -> Type,
    ) -> Operation {
        let first = instruction.arguments().first().or(instruction.operands.first());
        let operand_type = first.map_or(Type::VOID, |value| type_of(*value));
        let is_address = instruction.opcode == Opcode::GetElementPtr;
        Operation {
            operand_type,
            is_wide: [operand_type, instruction.ty]
                .iter()
                .any(|ty| super::wide::bits(module, *ty).is_some()),
            from: lane_type(module, operand_type),
            to: lane_type(module, instruction.ty),
            offsets: is_address.then(|| offsets(module, &instruction, type_of)).flatten(),
            instruction,
        }
    }
}

/// A flag that lets an operation be merged with others leaves it exact if it has only constants and
/// parameters to work on.
fn nondeterminism(module: &Module, instruction: &Instruction) -> Nondeterminism {
    let context = module.context();
    let mut bundles = instruction.call_site().into_iter().flat_map(|site| &site.bundles);
    if context.attachment(instruction.attachments, "callees").is_some()
        || bundles.any(|bundle| context.text(bundle.tag).contains("attachedcall"))
    {
        return Some("the metadata or the bundle of a call");
    }
    let is_merged =
        instruction.operands.iter().any(|operand| matches!(operand, Value::Instruction(_)));
    let loosening = match instruction.opcode {
        Opcode::Binary(BinaryOp::FDiv) | Opcode::Call => INEXACT,
        Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::FCmp(_) if is_merged => {
            INEXACT
        }
        _ => Flags::empty(),
    };
    instruction.flags.intersects(loosening).then_some(FAST_MATH)
}

fn offsets(
    module: &Module,
    instruction: &Instruction,
    type_of: &dyn Fn(Value) -> Type,
) -> Option<Offsets> {
    let context = module.context();
    let space = context.address_space(context.scalar_type(instruction.ty))?;
    // Each index that is not a plain number is replaced by its position.
    let indices = instruction
        .operands
        .iter()
        .zip(0..instruction.operands.len() as u32)
        .skip(1)
        .map(|(index, position)| {
            let known =
                index.as_constant().map(|constant| context.as_splat(constant).unwrap_or(constant));
            let is_small = |constant: &_| {
                context.as_signed(*constant).is_some_and(|number| number.unsigned_abs() >> 31 == 0)
            };
            known.filter(is_small).map_or(Value::Argument(position), Value::from)
        });
    let (element, mut scaled) = (instruction.element_type()?, Vec::new());
    let partial = (1..indices.len().min(CHECKED_INDICES)).filter_map(|count| {
        let mut used = 0;
        let constant =
            address::element_offset(module, element, indices.clone().take(count), |_, _| {
                used += 1
            })?;
        Some((constant, used))
    });
    let partial = partial.collect();
    let constant = address::element_offset(module, element, indices, |index, stride| {
        if let Value::Argument(position) = index {
            let ty = context.scalar_type(type_of(instruction.operands[position as usize]));
            scaled.push(Width::of(context, ty).map(|width| (position as usize, width, stride)));
        }
    })?;
    let index_width = Width::new(module.data_layout().index_bits(space).min(64))?;
    Some(Offsets {
        constant,
        scaled: scaled.into_iter().collect::<Option<_>>()?,
        index_width,
        partial,
    })
}
