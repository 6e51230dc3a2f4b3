//! Where to cut a slot, and the type of each piece.

use std::ops::Range;

use super::accesses::{Access, Kind, Member};
use crate::eval::address;
use crate::ir::{Alignment, Editor, InstId, Intrinsic, Type, TypeKind};
use crate::passes::utils::memory;
use crate::sorting::Order;

const MAX_PIECES: usize = 256;

pub(super) struct Piece {
    pub bytes: Range<u64>,
    pub ty: Type,
    /// Whether every access can be a load or a store of `ty`. If not, the piece stays in memory.
    pub is_scalar: bool,
    /// The least that it needs, whatever its place in the slot.
    pub align: Alignment,
}

pub(super) fn of(
    editor: &Editor,
    slot: InstId,
    accesses: &[Access],
) -> Result<Vec<Piece>, &'static str> {
    let (mut members, mut blocks, mut pinned) = (Vec::<&Member>::new(), Vec::new(), Vec::new());
    for access in accesses {
        match &access.kind {
            Kind::Value(accesses) => members.extend(accesses),
            Kind::Block { .. } => blocks.push(access),
            Kind::Pinned { align, .. } => pinned.push((&access.bytes, *align)),
        }
    }
    // Many accesses are alike, and the work below is for each piece times each kind.
    members.order_by(|member| (member.bytes.start, member.bytes.end, member.ty));
    members.dedup_by_key(|member| (member.bytes.clone(), member.ty));
    let ranges =
        members.iter().map(|member| &member.bytes).chain(blocks.iter().map(|block| &block.bytes));
    let ranges = ranges.chain(pinned.iter().map(|(bytes, _)| *bytes));
    let mut cuts: Vec<u64> = ranges.flat_map(|bytes| [bytes.start, bytes.end]).collect();
    cuts.order();
    cuts.dedup();
    if cuts.len() > MAX_PIECES {
        return Err("it has too many pieces");
    }
    let uncut = members.iter().filter(|member| !can_cut(editor, member.ty));
    for bytes in uncut.map(|member| &member.bytes).chain(pinned.iter().map(|(bytes, _)| *bytes)) {
        cuts.retain(|cut| *cut <= bytes.start || *cut >= bytes.end);
    }
    // Only the start of a piece can be given the alignment that a pinned access needs.
    if pinned.iter().any(|(bytes, _)| cuts.binary_search(&bytes.start).is_err()) {
        return Err("it is accessed as types that overlap");
    }
    let whole = editor[slot].element_type().expect("a slot is an alloca");
    let piece_between = |pair: &[u64]| {
        let starting_here = pinned.iter().filter(|(bytes, _)| bytes.start == pair[0]);
        match starting_here.map(|(_, align)| *align).max() {
            Some(align) => Some(Piece { align, ..in_memory(editor, pair[0]..pair[1]) }),
            None => piece(editor, whole, pair[0]..pair[1], &members, &blocks),
        }
    };
    let pieces: Vec<Piece> = cuts.windows(2).filter_map(piece_between).collect();
    match &pieces[..] {
        [_] if !pinned.is_empty() => {
            Err("it is volatile, or its address goes through a phi that must stay")
        }
        [only] if !only.is_scalar && members.is_empty() => Err("it is only copied, as a whole"),
        [only] if !only.is_scalar => Err("it is accessed as types that overlap"),
        _ => Ok(pieces),
    }
}

pub(super) fn overlap(a: &Range<u64>, b: &Range<u64>) -> Option<Range<u64>> {
    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|shared| !shared.is_empty())
}

fn piece(
    editor: &Editor,
    whole: Type,
    bytes: Range<u64>,
    members: &[&Member],
    blocks: &[&Access],
) -> Option<Piece> {
    let (context, size) = (editor.context(), bytes.end - bytes.start);
    let members: Vec<_> =
        members.iter().filter(|member| overlap(&member.bytes, &bytes).is_some()).collect();
    let blocks: Vec<_> =
        blocks.iter().filter(|block| overlap(&block.bytes, &bytes).is_some()).collect();
    if members.is_empty() && blocks.is_empty() {
        return None;
    }
    let covers = |other: &Range<u64>| overlap(other, &bytes).as_ref() == Some(&bytes);
    let part = |member: &Member| match member.bytes == bytes {
        true => member.ty,
        false => context.integer_type(size.min(16) as u32 * 8),
    };
    // A pointer that was kept as an integer would lose what it points into.
    let types = members.iter().filter(|member| covers(&member.bytes)).map(|member| part(member));
    let ty = types
        .min_by_key(|ty| !context.is_pointer(*ty))
        .or_else(|| scalar_at(editor, whole, &bytes));
    let suits = |ty: &Type| {
        let takes_block = |block: &&&Access| {
            let call = &editor[block.id];
            let is_fill = editor.module().intrinsic(call) == Some(Intrinsic::Memset);
            let can_fill = |byte| {
                byte == 0 && memory::is_number_or_pointer(editor, *ty) || can_cut(editor, *ty)
            };
            covers(&block.bytes)
                && fills_its_bytes(editor, *ty)
                && (!is_fill || editor.as_integer(call.operands[2]).is_some_and(can_fill))
        };
        let takes_member = |member: &&&Member| match covers(&member.bytes) {
            true => converts(editor, part(member), *ty),
            false => holds_part(editor, *ty, &bytes, member),
        };
        members.iter().all(takes_member) && blocks.iter().all(takes_block)
    };
    Some(match ty.filter(suits) {
        Some(ty) => Piece { bytes, ty, is_scalar: true, align: Alignment::BYTE },
        None => in_memory(editor, bytes),
    })
}

fn in_memory(editor: &Editor, bytes: Range<u64>) -> Piece {
    let array = TypeKind::Array { element: Type::I8, length: bytes.end - bytes.start };
    Piece {
        bytes,
        ty: editor.context().intern_type(array),
        is_scalar: false,
        align: Alignment::BYTE,
    }
}

/// Whether the member is a lane of a vector, or some bits of a pointer, that takes up `bytes`.
fn holds_part(editor: &Editor, ty: Type, bytes: &Range<u64>, member: &Member) -> bool {
    let (module, context) = (editor.module(), editor.context());
    if let Some(space) = context.address_space(ty) {
        return module.data_layout().is_integral(space)
            && bytes.end - bytes.start <= 16
            && fills_its_bytes(editor, ty)
            && can_cut(editor, member.ty);
    }
    let (lane, length) = (context.scalar_type(ty), member.bytes.end - member.bytes.start);
    lane != ty
        && overlap(&member.bytes, bytes).as_ref() == Some(&member.bytes)
        && module.store_size(lane) == Some(length)
        && (member.bytes.start - bytes.start).is_multiple_of(length)
        && fills_its_bytes(editor, lane)
        && converts(editor, member.ty, lane)
}

/// The scalar member of `whole` that takes just these bytes.
fn scalar_at(editor: &Editor, mut whole: Type, bytes: &Range<u64>) -> Option<Type> {
    let (module, mut offset) = (editor.module(), bytes.start);
    while editor.context().is_aggregate(whole) {
        let (index, start) = address::member_at(module, whole, offset)?;
        (whole, offset) = (editor.context().member_type(whole, index)?, offset - start);
    }
    (offset == 0 && module.store_size(whole)? == bytes.end - bytes.start).then_some(whole)
}

/// Whether a value of this type can be taken apart with shifts.
fn can_cut(editor: &Editor, ty: Type) -> bool {
    let context = editor.context();
    let is_number = context.integer_bits(ty).is_some() || context.float_kind(ty).is_some();
    is_number && fills_its_bytes(editor, ty) && editor.module().store_size(ty) <= Some(16)
}

/// Whether every pattern of its bytes is a value of the type, and survives a load and a store.
fn fills_its_bytes(editor: &Editor, ty: Type) -> bool {
    use crate::ir::FloatKind::{DoubleDouble, X87};
    let (module, context) = (editor.module(), editor.context());
    let is_plain = context.is_pointer(ty) || context.primitive_bits(ty).is_some();
    is_plain
        && !matches!(context.float_kind(context.scalar_type(ty)), Some(X87 | DoubleDouble))
        && module
            .bit_size(ty)
            .is_some_and(|bits| Some(bits) == module.store_size(ty).map(|size| size * 8))
}

/// Whether a cast gives what storing as one type and loading as the other does.
fn converts(editor: &Editor, a: Type, b: Type) -> bool {
    let (context, layout) = (editor.context(), editor.module().data_layout());
    let is_integer = |ty| context.integer_bits(ty).is_some();
    let agree = match [a, b].map(|ty| context.address_space(ty)) {
        // A cast would spread one poison lane over a whole value, and memory does not.
        [None, None] => context.vector_shape(a) == context.vector_shape(b),
        [Some(first), Some(second)] => first == second,
        [Some(space), None] => layout.is_integral(space) && is_integer(b),
        [None, Some(space)] => layout.is_integral(space) && is_integer(a),
    };
    a == b || agree && fills_its_bytes(editor, a) && fills_its_bytes(editor, b)
}
