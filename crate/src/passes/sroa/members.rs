//! Cutting a SPIR-V variable by its type. Logical addressing has no byte offsets.

use std::rc::Rc;

use crate::ir::{
    ConstantKind, Detail, Editor, InstId, Instruction, Opcode, Operation, Place, Type, Value,
};
use crate::passes::utils::{build, debug};

const MAX_MEMBERS: u64 = 100;

pub(super) fn split(editor: &mut Editor, slot: InstId) -> Result<(), &'static str> {
    let (context, ty) = (editor.context(), editor[slot].element_type().unwrap_or(Type::VOID));
    let count = context.member_count(ty).ok_or("its address is used as a value")?;
    let (users, is_vector) = (editor.users(slot), context.vector_shape(ty).is_some());
    if count > MAX_MEMBERS {
        return Err("it has too many members");
    } else if !editor.module().is_only_precision(editor[slot].decorations) {
        return Err("it has decorations");
    }
    for &user in &users {
        if editor[user].opcode != Opcode::GetElementPtr {
            is_access(editor, user, slot).then_some(()).ok_or("its address is used as a value")?;
            continue;
        }
        member(editor, user)
            .filter(|index| *index < count)
            .ok_or("it is indexed by something that is not constant")?;
        let is_harmless = |id: &InstId| {
            is_access(editor, *id, user)
                || !is_vector && editor[*id].opcode == Opcode::GetElementPtr
        };
        editor
            .users(user)
            .iter()
            .all(is_harmless)
            .then_some(())
            .ok_or("the address of a member is used as a value")?;
    }
    if !users.iter().any(|user| editor[*user].opcode == Opcode::GetElementPtr) {
        return Err("it is only accessed whole");
    }
    if is_vector {
        editor.remark(slot, |say| {
            format!(
                "the lanes of {} are reached by constant indices, so it is accessed whole",
                say.value(slot)
            )
        });
        for user in users {
            access_whole(editor, slot, ty, user);
        }
    } else {
        editor.remark(slot, |say| {
            format!("{} is accessed as {count} separate members", say.value(slot))
        });
        cut(editor, slot, ty, count, &users);
    }
    Ok(())
}

fn is_access(editor: &Editor, id: InstId, pointer: InstId) -> bool {
    editor[id].is_simple_access()
        && (editor[id].opcode == Opcode::Load || editor[id].operands[0] != pointer.into())
}

/// The first index of an access chain.
fn member(editor: &Editor, chain: InstId) -> Option<u64> {
    editor.as_integer(*editor[chain].operands.get(2)?).map(|index| index as u64)
}

fn cut(editor: &mut Editor, slot: InstId, ty: Type, count: u64, users: &[InstId]) {
    let context = editor.context();
    let mut pieces = Vec::new();
    for index in 0..count {
        let ty = context.member_type(ty, index).expect("it is a member");
        let mut piece = build::slot(editor, ty, None)
            .named(context.derived_name(editor[slot].name, &format!(".{index}")));
        (piece.source, piece.decorations) = (editor[slot].source, editor[slot].decorations);
        pieces.push((editor.insert(Place::Before(slot), piece, slot), ty, index as u32));
    }
    for &user in users {
        let (instruction, place) = (editor.shared(user), Place::Before(user));
        if let Some(index) = member(editor, user) {
            let (piece, ty, _) = pieces[index as usize];
            if instruction.operands.len() == 3 {
                editor.replace(user, piece);
            } else {
                editor.modify(user, |chain| {
                    (chain.operands[0], chain.detail) = (piece.into(), Detail::Element(ty));
                    chain.operands.remove(2);
                });
            }
        } else if instruction.opcode == Opcode::Load {
            let parts: Vec<Value> = pieces
                .iter()
                .map(|(piece, ty, _)| {
                    editor.insert(place, Instruction::load(*ty, (*piece).into(), None), user).into()
                })
                .collect();
            let detail =
                Detail::Operation(Rc::new(Operation::pure("OpCompositeConstruct", parts.len())));
            editor.rewrite(user, Instruction::new(Opcode::Opaque, ty, parts).with_detail(detail));
        } else {
            for &(piece, ty, index) in &pieces {
                let part = editor.insert(
                    place,
                    at(index, Opcode::ExtractValue, ty, [instruction.operands[0]]),
                    user,
                );
                editor.insert(place, Instruction::store(part.into(), piece.into(), None), user);
            }
            editor.remove(user);
        }
    }
    for declaration in debug::declarations(editor, slot) {
        for (piece, _, index) in pieces.iter() {
            declare_member(editor, declaration, slot, *piece, *index)
        }
        editor.remove(declaration);
    }
    editor.remove(slot);
}

/// Only the non-semantic set lets a declaration name a member.
fn declare_member(
    editor: &mut Editor,
    declaration: InstId,
    slot: InstId,
    piece: InstId,
    index: u32,
) {
    let (context, old) = (editor.context(), editor.shared(declaration));
    let set = old.operands[0].as_constant().and_then(|set| match context.constant_kind(set) {
        ConstantKind::Declared(id) => editor.module().declarations().definition(context.text(*id)),
        _ => None,
    });
    if !set.is_some_and(|record| record.text(0).starts_with("NonSemantic.")) {
        return;
    }
    let Some(old_operation) = old.operation() else { return };
    let operation = Operation {
        terms: [&old_operation.terms[..], &[None]].concat().into(),
        ..old_operation.clone()
    };
    let operands = old
        .operands
        .iter()
        .map(|operand| if *operand == slot.into() { piece.into() } else { *operand });
    let record = Instruction::new(
        old.opcode,
        old.ty,
        operands.chain([context.integer(Type::I32, index.into()).into()]),
    );
    editor.insert(
        Place::Before(declaration),
        record.with_detail(Detail::Operation(Rc::new(operation))),
        declaration,
    );
}

/// A vector is one value to a GPU, so its lanes are read and written through the whole of it.
fn access_whole(editor: &mut Editor, slot: InstId, ty: Type, chain: InstId) {
    let Some(lane) = member(editor, chain).map(|lane| lane as u32) else { return };
    for user in editor.users(chain) {
        let (instruction, place) = (editor.shared(user), Place::Before(user));
        let whole = editor.insert(place, Instruction::load(ty, slot.into(), None), user).into();
        if instruction.opcode == Opcode::Load {
            editor.rewrite(user, at(lane, Opcode::ExtractValue, instruction.ty, [whole]));
        } else {
            let changed = editor.insert(
                place,
                at(lane, Opcode::InsertValue, ty, [whole, instruction.operands[0]]),
                user,
            );
            editor.rewrite(user, Instruction::store(changed.into(), slot.into(), None));
        }
    }
    editor.remove(chain);
}

fn at(
    index: u32,
    opcode: Opcode,
    ty: Type,
    operands: impl IntoIterator<Item = Value>,
) -> Instruction {
    Instruction::new(opcode, ty, operands).with_detail(Detail::Indices([index].into()))
}
