//! Every use of a slot, as a range of its bytes.

use std::ops::Range;

use crate::eval::address;
use crate::ir::{
    Alignment, CastOp, Editor, Flags, InstId, Instruction, Intrinsic, Opcode, Type, Value,
};
use crate::passes::utils::memory;
use crate::sorting::Order;

/// A loaded or stored aggregate with more scalars than this is not taken apart.
const MAX_MEMBERS: usize = 64;

/// Each slot that a phi or a select may choose follows it again, so the search is bounded.
const MAX_CHOICES: usize = 16;
const MAX_CHOICE_USES: u32 = 64;

pub(super) struct Uses {
    pub accesses: Vec<Access>,
    /// Address arithmetic and lifetime markers, each after what it uses.
    pub others: Vec<InstId>,
}

pub(super) struct Access {
    pub id: InstId,
    pub bytes: Range<u64>,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// A load or a store, with the scalars that its value is made of.
    Value(Vec<Member>),
    /// A `memset`, or a copy in either direction. The slot is this operand.
    Block { operand: usize },
    /// A volatile access through `pointer`, or a phi or a select that may choose it and whose
    /// result is only loaded and stored. The bytes stay in memory, though the rest of the slot need
    /// not.
    Pinned { pointer: InstId, align: Alignment },
}

pub(super) struct Member {
    /// Empty if the value is itself a scalar.
    pub path: Vec<u32>,
    pub ty: Type,
    /// Within the slot.
    pub bytes: Range<u64>,
}

pub(super) fn is_aggregate(editor: &Editor, slot: InstId) -> bool {
    editor[slot].element_type().is_some_and(|ty| editor.context().is_aggregate(ty))
}

pub(super) fn of(editor: &Editor, slot: InstId) -> Result<Uses, &'static str> {
    if !memory::is_fixed_slot(editor, slot) {
        return Err("it holds several elements");
    }
    if !editor[slot].flags.is_empty() {
        return Err("the calling convention needs it");
    }
    let module = editor.module();
    let size = editor[slot].element_type().and_then(|ty| module.allocation_size(ty));
    let size = size.ok_or("its size is not known")?;
    let mut uses = Uses { accesses: Vec::new(), others: Vec::new() };
    let mut pointers = vec![(slot, 0i64)];
    while let Some((pointer, offset)) = pointers.pop() {
        for id in editor.users(pointer) {
            let user = &editor[id];
            if let Some((length, align)) = pinned_by(editor, id, pointer)? {
                let start = offset.try_into().unwrap_or(u64::MAX);

                let bytes = start..start.saturating_add(length);
                if bytes.end > size {
                    return Err("an access to it is out of bounds");
                }
                uses.accesses.push(Access { id, bytes, kind: Kind::Pinned { pointer, align } });
                continue;
            }
            let step = match user.opcode {
                _ if !editor.context().is_pointer(user.ty) => None,
                Opcode::Cast(CastOp::BitCast) => Some(0),
                Opcode::GetElementPtr => {
                    let indices = user.operands[1..].iter().copied();
                    let step = user
                        .element_type()
                        .and_then(|ty| address::constant_offset(module, ty, indices));
                    Some(step.ok_or("it is indexed with a variable")?)
                }
                _ => None,
            };
            let is_marker = user.opcode == Opcode::Call
                && module.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker);
            if step.is_some() || is_marker {
                uses.others.push(id);
                pointers.extend(step.map(|step| (id, offset.saturating_add(step))));
                continue;
            }
            let access = access(editor, id, pointer.into(), offset.try_into().unwrap_or(u64::MAX))?;
            if access.bytes.end > size {
                return Err("an access to it is out of bounds");
            }
            uses.accesses.push(access);
        }
    }
    let mut ids: Vec<InstId> = uses
        .accesses
        .iter()
        .map(|access| access.id)
        .filter(|id| !is_choice(&editor[*id]))
        .collect();
    ids.order();
    if ids.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err("one part of it is copied to another");
    }
    Ok(uses)
}

pub(super) fn is_choice(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Phi | Opcode::Select)
}

/// The size and the alignment of what `user` keeps in memory, if it does.
fn pinned_by(
    editor: &Editor,
    user: InstId,
    pointer: InstId,
) -> Result<Option<(u64, Alignment)>, &'static str> {
    let instruction = &editor[user];
    match instruction.opcode {
        _ if is_choice(instruction) => reach(editor, user).map(Some),
        Opcode::Store if instruction.operands[0] == pointer.into() => Ok(None),
        Opcode::Load | Opcode::Store if instruction.flags.contains(Flags::VOLATILE) => {
            footprint(editor, instruction).map(Some)
        }
        _ => Ok(None),
    }
}

/// The size and the alignment of a load or a store.
fn footprint(editor: &Editor, access: &Instruction) -> Result<(u64, Alignment), &'static str> {
    let ty = if access.opcode == Opcode::Load { access.ty } else { editor.ty(access.operands[0]) };
    let align = access.access().align.or(editor.module().alignment(ty));
    Ok((extent(editor, ty, 0)?.end.max(1), align.unwrap_or(Alignment::BYTE)))
}

/// The largest size and alignment of the accesses through a phi or a select.
fn reach(editor: &Editor, choice: InstId) -> Result<(u64, Alignment), &'static str> {
    const ESCAPES: &str = "a phi or a select gives its address to more than loads and stores";
    let (mut length, mut align) = (1, Alignment::BYTE);
    let (mut choices, mut next) = (vec![choice], 0);
    while let Some(&pointer) = choices.get(next) {
        next += 1;
        if next > MAX_CHOICES || editor.use_count(pointer) > MAX_CHOICE_USES {
            return Err("its address goes through too many phis and selects");
        }
        for id in editor.users(pointer) {
            let user = &editor[id];
            if is_choice(user) {
                if !choices.contains(&id) {
                    choices.push(id);
                }
                continue;
            }
            let is_stored = user.opcode == Opcode::Store && user.operands[0] == pointer.into();
            if !user.is_simple_access() || is_stored {
                return Err(ESCAPES);
            }
            let (size, needed) = footprint(editor, user)?;
            (length, align) = (length.max(size), align.max(needed));
        }
    }
    Ok((length, align))
}

fn access(editor: &Editor, id: InstId, pointer: Value, start: u64) -> Result<Access, &'static str> {
    let user = &editor[id];
    let ty = match user.opcode {
        Opcode::Store if user.operands[0] == pointer => return Err("its address is stored"),
        _ if user.flags.contains(Flags::VOLATILE) => return Err("an access to it is volatile"),
        Opcode::Load if user.is_simple_access() => user.ty,
        Opcode::Store if user.is_simple_access() => editor.ty(user.operands[0]),
        _ if user.pointer().is_some() => return Err("an access to it is atomic"),
        _ if memory::block_operation(editor, user).is_some() => {
            let length =
                editor.as_integer(user.operands[3]).and_then(|length| length.try_into().ok());
            let length = length.ok_or("it is copied or filled for a length that varies")?;
            if user.operands[1] == user.operands[2] {
                return Err("one part of it is copied to another");
            }
            let operand = if user.operands[1] == pointer { 1 } else { 2 };
            return Ok(Access {
                id,
                bytes: start..start.saturating_add(length),
                kind: Kind::Block { operand },
            });
        }
        opcode if opcode.is_call() => return Err("its address is passed to a call"),
        _ => return Err("its address is used as a value"),
    };
    let whole = Member { path: Vec::new(), ty, bytes: extent(editor, ty, start)? };
    let (bytes, mut members) = (whole.bytes.clone(), Vec::new());
    let (mut pending, mut seen) = (vec![whole], 0);
    while let Some(member) = pending.pop() {
        let context = editor.context();
        let (true, Some(count)) =
            (context.is_aggregate(member.ty), context.member_count(member.ty))
        else {
            members.push(member);
            continue;
        };
        seen = count.saturating_add(seen);
        if seen > MAX_MEMBERS as u64 {
            return Err("it is loaded or stored as a large aggregate");
        }
        for index in (0..count).rev() {
            let found = context
                .member_type(member.ty, index)
                .zip(editor.module().member_offset(member.ty, index));
            let (ty, offset) = found.ok_or("the size of an access is not known")?;
            let path = member.path.iter().copied().chain([index as u32]).collect();
            pending.push(Member {
                path,
                ty,
                bytes: extent(editor, ty, member.bytes.start.saturating_add(offset))?,
            });
        }
    }
    Ok(Access { id, bytes, kind: Kind::Value(members) })
}

fn extent(editor: &Editor, ty: Type, start: u64) -> Result<Range<u64>, &'static str> {
    let size = editor.module().store_size(ty).ok_or("the size of an access is not known")?;
    Ok(start..start.saturating_add(size))
}
