//! How one instruction is written, for text and for pictures alike.

use super::super::numbers::Format;
use super::super::{grammar, opcodes};
use crate::ir::{
    BlockId, Flags, Function, InstId, Instruction, Merge, Module, Opcode, Term, Type, Value,
};

pub(in super::super) struct Spelling {
    pub name: &'static str,
    /// Set if it has a result id.
    pub ty: Option<Type>,
    pub parts: Vec<Part>,
}

pub(in super::super) enum Part {
    Value(Value),
    Block(BlockId),
    Term(Term),
}

pub(in super::super) fn spell(module: &Module, function: &Function, id: InstId) -> Spelling {
    let (context, instruction) = (module.context(), &function[id]);
    let value = |index: usize| Part::Value(instruction.operands[index]);
    let values = |from: usize| instruction.operands[from..].iter().copied().map(Part::Value);
    let blocks = || instruction.blocks.iter().copied().map(Part::Block);
    let indices = || instruction.indices().iter().map(|index| Part::Term(Term::number(*index)));
    let alignment = instruction.access().align.into_iter().flat_map(|align| {
        [enumerant("MemoryAccess", "Aligned"), Term::number(align.bytes() as u32)].map(Part::Term)
    });
    let (name, parts): (_, Vec<Part>) = match instruction.opcode {
        _ if let Some(operation) = instruction.operation() => {
            let mut operands = values(0);
            let parts = operation
                .terms
                .iter()
                .filter_map(|term| term.clone().map(Part::Term).or_else(|| operands.next()));
            return Spelling {
                name: operation.name,
                ty: operation.has_id.then_some(instruction.ty),
                parts: parts.collect(),
            };
        }
        Opcode::Phi => {
            ("OpPhi", values(0).zip(blocks()).flat_map(|(value, block)| [value, block]).collect())
        }
        Opcode::Select => ("OpSelect", values(0).collect()),
        Opcode::Alloca => {
            let initial =
                initializer(function, id).map(|store| Part::Value(function[store].operands[0]));
            (
                "OpVariable",
                [Part::Term(enumerant("StorageClass", "Function"))]
                    .into_iter()
                    .chain(initial)
                    .collect(),
            )
        }
        Opcode::Load => ("OpLoad", values(0).chain(alignment).collect()),
        Opcode::Store => ("OpStore", values(0).rev().chain(alignment).collect()),
        Opcode::GetElementPtr => {
            let name = if instruction.flags.contains(Flags::INBOUNDS) {
                "OpInBoundsAccessChain"
            } else {
                "OpAccessChain"
            };
            (name, [value(0)].into_iter().chain(values(2)).collect())
        }
        Opcode::ExtractValue => ("OpCompositeExtract", values(0).chain(indices()).collect()),
        Opcode::InsertValue => ("OpCompositeInsert", values(0).rev().chain(indices()).collect()),
        Opcode::Call => ("OpFunctionCall", values(0).collect()),
        Opcode::Ret if instruction.operands.is_empty() => ("OpReturn", Vec::new()),
        Opcode::Ret => ("OpReturnValue", vec![value(0)]),
        Opcode::Jump => ("OpBranch", blocks().collect()),
        Opcode::Branch => {
            ("OpBranchConditional", values(0).chain(blocks()).chain(indices()).collect())
        }
        Opcode::Switch => {
            let cases = instruction.cases().flat_map(|(case, target)| {
                let bits = context.as_integer(case).unwrap_or_default() as u64;
                [
                    Part::Term(format(module, context.constant_type(case)).term(bits)),
                    Part::Block(target),
                ]
            });
            ("OpSwitch", [value(0)].into_iter().chain(blocks().take(1)).chain(cases).collect())
        }
        Opcode::Unreachable => ("OpUnreachable", Vec::new()),
        opcode => {
            let from = instruction.operands.first().map(|first| function.type_of(*first, context));
            let on_booleans = from.is_some_and(|ty| context.scalar_type(ty) == Type::I1);
            // Only a pass from outside could make one that SPIR-V lacks. It is printed, and cannot
            // be encoded.
            (opcodes::name(opcode, on_booleans).unwrap_or(opcode.name()), values(0).collect())
        }
    };
    let has_id = instruction.has_result() || instruction.opcode == Opcode::Call;
    Spelling { name, ty: has_id.then_some(instruction.ty), parts }
}

pub(in super::super) fn spell_merge(merge: &Merge) -> Spelling {
    let parts =
        merge.targets().map(Part::Block).chain(merge.control.iter().cloned().map(Part::Term));
    let name = if merge.is_loop() { "OpLoopMerge" } else { "OpSelectionMerge" };
    Spelling { name, ty: None, parts: parts.collect() }
}

/// The store that is written as a part of this variable.
pub(super) fn initializer(function: &Function, variable: InstId) -> Option<InstId> {
    let initialises = |store: &Instruction| {
        store.flags.contains(Flags::INITIALIZER)
            && matches!(store.operands[..], [Value::Constant(_), to] if to == variable.into())
    };
    function.next(variable).filter(|next| initialises(&function[*next]))
}

/// How the literals of a scalar type are written.
pub(super) fn format(module: &Module, ty: Type) -> Format {
    let declared = module.declarations().type_definition(ty).and_then(Format::of);
    declared.unwrap_or(Format::Integer {
        bits: module.context().integer_bits(ty).unwrap_or(32),
        signed: false,
    })
}

fn enumerant(kind: &str, name: &str) -> Term {
    Term::word(name, grammar::kind(kind).named(name).expect("the grammar has it").value)
}
