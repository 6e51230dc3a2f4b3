//! SPIR-V instructions that only give back a value that is there already.

use crate::eval::spirv::shuffled;
use crate::ir::{Editor, Instruction, Opcode, Value};

/// How many composites a member is followed through.
const DEPTH: usize = 64;

/// The caller checks that the value has the instruction's type.
pub(crate) fn result(editor: &Editor, instruction: &Instruction) -> Option<Value> {
    if instruction.opcode == Opcode::ExtractValue {
        return member(editor, instruction.operands[0], instruction.indices().to_vec());
    }
    let operation = instruction.operation()?;
    let source_of = |part: &Value, index: u32| {
        let extract = editor.definition(*part).filter(|definition| {
            definition.opcode == Opcode::ExtractValue && definition.indices() == [index]
        })?;
        Some(extract.operands[0])
    };
    match (operation.name, &instruction.operands[..]) {
        ("OpCopyObject", &[value]) => Some(value),
        ("OpLogicalNot" | "OpNot" | "OpSNegate", &[value]) => Some(
            editor.definition(value).filter(|inner| inner.is_operation(operation.name))?.operands
                [0],
        ),
        ("OpVectorShuffle", &[first, _]) => {
            operation.literals().zip(0..).all(|(lane, index)| lane == index).then_some(first)
        }
        ("OpCompositeConstruct", parts)
            if editor.context().member_count(instruction.ty) == Some(parts.len() as u64) =>
        {
            source_of(parts.first()?, 0).filter(|whole| {
                parts.iter().zip(0..).all(|(part, index)| source_of(part, index) == Some(*whole))
            })
        }
        _ => None,
    }
}

fn member(editor: &Editor, mut whole: Value, mut path: Vec<u32>) -> Option<Value> {
    let context = editor.context();
    let length = |value: Value| context.member_count(editor.ty(value));
    for _ in 0..DEPTH {
        let Some(&first) = path.first() else { return Some(whole) };
        let Some(definition) = editor.definition(whole) else {
            let constant = path.iter().try_fold(whole.as_constant()?, |part, index| {
                context.member(part, (*index).into())
            });
            return constant.map(Value::from);
        };
        match (definition.opcode, definition.operation().map_or("", |operation| operation.name)) {
            (Opcode::InsertValue, _) if path.starts_with(definition.indices()) => {
                (whole, path) =
                    (definition.operands[1], path[definition.indices().len()..].to_vec())
            }
            (Opcode::InsertValue, _) if !definition.indices().starts_with(&path) => {
                whole = definition.operands[0]
            }
            (Opcode::ExtractValue, _) => {
                (whole, path) = (definition.operands[0], [definition.indices(), &path].concat())
            }
            (_, "OpCompositeConstruct")
                if length(whole) == Some(definition.operands.len() as u64) =>
            {
                whole = *definition.operands.get(path.remove(0) as usize)?
            }
            (_, "OpVectorShuffle") => {
                let (side, lane) =
                    shuffled(definition.operation()?.literals(), length(definition.operands[0])?)
                        .nth(first as usize)?;
                (whole, path) = (definition.operands[side], vec![lane as u32]);
            }
            _ => return None,
        }
    }
    None
}
