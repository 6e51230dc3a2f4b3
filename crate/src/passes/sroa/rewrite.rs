//! Replaces a slot with one slot for each piece, and rewrites its accesses.

use std::ops::Range;

use super::accesses::{Access, Kind, Member, Uses};
use super::pieces::{Piece, overlap};
use crate::ir::{
    Alignment, BinaryOp, CastOp, Detail, Editor, InstId, Instruction, Intrinsic, Opcode, Place,
    Type, Value,
};
use crate::passes::utils::{build, debug, memory, simplify};

pub(super) fn replace(editor: &mut Editor, slot: InstId, uses: Uses, pieces: &[Piece]) {
    let align = memory::slot_alignment(editor, slot).unwrap_or(Alignment::BYTE);
    let declarations = debug::declarations(editor, slot);
    let mut homes = Vec::new();
    for piece in pieces {
        let align = align.at_offset(piece.bytes.start).max(piece.align);
        let name =
            editor.context().derived_name(editor[slot].name, &format!(".at{}", piece.bytes.start));
        let new = build::slot(editor, piece.ty, Some(align)).named(name);
        let pointer = editor.insert(Place::Before(slot), new, slot).into();
        for &declaration in &declarations {
            debug::declare_part(editor, declaration, pointer, piece.bytes.clone());
        }
        homes.push(Home { piece, pointer, align });
    }
    for declaration in declarations {
        editor.remove(declaration);
    }
    for access in &uses.accesses {
        Rewriter { editor, homes: &homes, id: access.id }.access(access);
    }
    for id in uses.others.into_iter().rev().chain([slot]) {
        editor.remove(id);
    }
}

struct Home<'p> {
    piece: &'p Piece,
    pointer: Value,
    align: Alignment,
}

/// Writes the new instructions before the access `id`.
struct Rewriter<'a, 'm> {
    editor: &'a mut Editor<'m>,
    homes: &'a [Home<'a>],
    id: InstId,
}

impl<'a> Rewriter<'a, '_> {
    fn access(&mut self, access: &Access) {
        let instruction = self.editor.shared(self.id);
        match &access.kind {
            Kind::Value(members) if instruction.opcode == Opcode::Load => {
                let mut whole = Value::from(self.editor.context().poison(instruction.ty));
                for member in members {
                    let part = self.load(member);
                    whole =
                        self.at_path(Opcode::InsertValue, instruction.ty, &[whole, part], member);
                }
                return self.editor.replace(self.id, whole);
            }
            Kind::Value(members) => {
                for member in members {
                    let part = self.at_path(
                        Opcode::ExtractValue,
                        member.ty,
                        &instruction.operands[..1],
                        member,
                    );
                    self.store(member, part);
                }
            }
            Kind::Pinned { pointer, .. } => {
                for (home, _) in self.within(&access.bytes) {
                    let pointee =
                        self.editor.module().pointee(self.editor.ty(*pointer)).unwrap_or(Type::I8);
                    let new = build::as_pointer_to(self.editor, home.pointer, pointee, *pointer);
                    self.editor.replace_operand(self.id, (*pointer).into(), new);
                }
                return;
            }
            Kind::Block { operand } => {
                for (home, shared) in self.within(&access.bytes) {
                    self.block(
                        &instruction,
                        *operand,
                        home,
                        shared.start - access.bytes.start,
                        shared,
                    );
                }
            }
        }
        self.editor.remove(self.id);
    }

    fn load(&mut self, member: &Member) -> Value {
        let mut whole = None;
        for (home, shared) in self.within(&member.bytes) {
            let ty = self.type_for(member, &shared);
            let part = self.read(home, &shared, ty);
            let part = self.convert(part, ty);
            if shared == member.bytes {
                return part;
            }
            let wide = self.integer_for(&member.bytes);
            let part = self.emit(Instruction::cast(CastOp::ZExt, part, wide));
            let part = self.emit(Instruction::binary(
                BinaryOp::Shl,
                wide,
                part,
                self.shift(&member.bytes, &shared),
            ));
            whole =
                Some(whole.map_or(part, |low| {
                    self.emit(Instruction::binary(BinaryOp::Or, wide, low, part))
                }));
        }
        let undefined = self.editor.context().undef(member.ty).into();
        whole.map_or(undefined, |whole| self.convert(whole, member.ty))
    }

    fn store(&mut self, member: &Member, value: Value) {
        let mut bits = None;
        for (home, shared) in self.within(&member.bytes) {
            let (ty, mut part) = (self.type_for(member, &shared), value);
            if shared != member.bytes {
                let wide = self.integer_for(&member.bytes);
                part = *bits.get_or_insert_with(|| self.convert(value, wide));
                part = self.emit(Instruction::binary(
                    BinaryOp::LShr,
                    wide,
                    part,
                    self.shift(&member.bytes, &shared),
                ));
                part = self.emit(Instruction::cast(CastOp::Trunc, part, ty));
            }
            self.write(home, &shared, part);
        }
    }

    /// Some bytes of a piece, as a value of a type that converts to `wanted`.
    fn read(&mut self, home: &Home, shared: &Range<u64>, wanted: Type) -> Value {
        if !home.piece.is_scalar || *shared == home.piece.bytes {
            let (pointer, held, align) = self.address(home, shared, wanted);
            return self.emit(Instruction::load(held, pointer, Some(align)));
        }
        let (bytes, ty) = (&home.piece.bytes, home.piece.ty);
        let whole = self.read(home, bytes, ty);
        if let Some((lane, index)) = self.lane(home, shared) {
            return self.emit(Instruction::new(Opcode::ExtractElement, lane, [whole, index]));
        }
        let wide = self.integer_for(bytes);
        let bits = self.convert(whole, wide);
        let amount = self.shift(bytes, shared);
        let bits = self.emit(Instruction::binary(BinaryOp::LShr, wide, bits, amount));
        self.emit(Instruction::cast(CastOp::Trunc, bits, self.integer_for(shared)))
    }

    fn write(&mut self, home: &Home, shared: &Range<u64>, part: Value) {
        if !home.piece.is_scalar || *shared == home.piece.bytes {
            let (pointer, held, align) = self.address(home, shared, self.editor.ty(part));
            let part = self.convert(part, held);
            self.emit(Instruction::store(part, pointer, Some(align)));
            return;
        }
        let (bytes, ty) = (&home.piece.bytes, home.piece.ty);
        let old = self.read(home, bytes, ty);
        let new = match self.lane(home, shared) {
            Some((lane, index)) => {
                let part = self.convert(part, lane);
                self.emit(Instruction::new(Opcode::InsertElement, ty, [old, part, index]))
            }
            None => self.merge_bits((old, bytes), (part, shared)),
        };
        self.write(home, bytes, new);
    }

    /// `whole` as an integer, with `part` in its place. In memory, poison in one does not spoil the
    /// other.
    fn merge_bits(
        &mut self,
        (whole, bytes): (Value, &Range<u64>),
        (part, shared): (Value, &Range<u64>),
    ) -> Value {
        let (wide, narrow) = (self.integer_for(bytes), self.integer_for(shared));
        let [whole, part] = [(whole, wide), (part, narrow)].map(|(value, ty)| {
            let bits = self.convert(value, ty);
            self.emit(Instruction::new(Opcode::Freeze, ty, [bits]))
        });
        let amount = self.shift(bytes, shared);
        let ones = self.editor.context().integer(narrow, u128::MAX).into();
        let [part, mask] = [part, ones].map(|value| {
            let value = self.emit(Instruction::cast(CastOp::ZExt, value, wide));
            self.emit(Instruction::binary(BinaryOp::Shl, wide, value, amount))
        });
        let all = self.editor.context().integer(wide, u128::MAX).into();
        let kept = self.emit(Instruction::binary(BinaryOp::Xor, wide, mask, all));
        let rest = self.emit(Instruction::binary(BinaryOp::And, wide, whole, kept));
        self.emit(Instruction::binary(BinaryOp::Or, wide, rest, part))
    }

    /// The type and the index of the lane that these bytes are, if the piece is a vector.
    fn lane(&self, home: &Home, shared: &Range<u64>) -> Option<(Type, Value)> {
        let context = self.editor.context();
        context.vector_shape(home.piece.ty)?;
        let index = (shared.start - home.piece.bytes.start) / (shared.end - shared.start);
        Some((context.scalar_type(home.piece.ty), context.integer(Type::I32, index.into()).into()))
    }

    /// Does the part of a block operation that starts `offset` bytes into it.
    fn block(
        &mut self,
        call: &Instruction,
        operand: usize,
        home: &Home,
        offset: u64,
        shared: Range<u64>,
    ) {
        let (context, length) = (self.editor.context(), shared.end - shared.start);
        let (inside, ty, align) = self.address(home, &shared, Type::I8);
        if self.editor.module().intrinsic(call) == Some(Intrinsic::Memset) {
            let (true, Some(byte)) =
                (home.piece.is_scalar, self.editor.as_integer(call.operands[2]))
            else {
                return build::fill_memory(
                    self.editor,
                    (inside, align),
                    call.operands[2],
                    length,
                    self.id,
                );
            };
            let filled = match byte {
                0 => context.zero(ty).into(),
                _ => self.convert(
                    context.integer(self.integer_for(&shared), byte * (u128::MAX / 255)).into(),
                    ty,
                ),
            };
            self.emit(Instruction::store(filled, inside, Some(align)));
            return;
        }
        let other = 3 - operand;
        let outside = (
            build::offset_pointer(self.editor, call.operands[other], offset, ty, self.id),
            build::argument_alignment(self.editor, call, other - 1)
                .unwrap_or(Alignment::BYTE)
                .at_offset(offset),
        );
        let [to, from] =
            if operand == 1 { [(inside, align), outside] } else { [outside, (inside, align)] };
        if home.piece.is_scalar {
            let name =
                self.editor.definition(inside).map(|slot| context.derived_name(slot.name, ".copy"));
            let value = self
                .emit(Instruction::load(ty, from.0, Some(from.1)).named(name.unwrap_or_default()));
            self.emit(Instruction::store(value, to.0, Some(to.1)));
        } else {
            build::copy_memory(self.editor, [to, from], length, self.id);
        }
    }

    /// The pieces that `bytes` touches, each with the bytes they share.
    fn within(&self, bytes: &Range<u64>) -> Vec<(&'a Home<'a>, Range<u64>)> {
        let first = self.homes.partition_point(|home| home.piece.bytes.end <= bytes.start);
        let homes = self.homes[first..].iter();
        homes.map_while(|home| Some((home, overlap(&home.piece.bytes, bytes)?))).collect()
    }

    /// Where some bytes of a piece are, the type to access them as, and their alignment.
    fn address(
        &mut self,
        home: &Home,
        shared: &Range<u64>,
        wanted: Type,
    ) -> (Value, Type, Alignment) {
        let offset = shared.start - home.piece.bytes.start;
        let ty = if home.piece.is_scalar { home.piece.ty } else { wanted };
        let pointer = build::offset_pointer(self.editor, home.pointer, offset, ty, self.id);
        (pointer, ty, home.align.at_offset(offset))
    }

    fn type_for(&self, member: &Member, shared: &Range<u64>) -> Type {
        if *shared == member.bytes { member.ty } else { self.integer_for(shared) }
    }

    fn integer_for(&self, bytes: &Range<u64>) -> Type {
        self.editor.context().integer_type((bytes.end - bytes.start) as u32 * 8)
    }

    /// How many bits of `whole` are less significant than those in `shared`.
    fn shift(&self, whole: &Range<u64>, shared: &Range<u64>) -> Value {
        let bytes = match self.editor.module().data_layout().is_big_endian() {
            true => whole.end - shared.end,
            false => shared.start - whole.start,
        };
        self.editor.context().integer(self.integer_for(whole), u128::from(bytes) * 8).into()
    }

    fn convert(&mut self, value: Value, to: Type) -> Value {
        let context = self.editor.context();
        let cast = match (context.is_pointer(self.editor.ty(value)), context.is_pointer(to)) {
            (true, false) => CastOp::PtrToInt,
            (false, true) => CastOp::IntToPtr,
            _ => CastOp::BitCast,
        };
        if self.editor.ty(value) == to {
            value
        } else {
            self.emit(Instruction::cast(cast, value, to))
        }
    }

    /// Inserts or extracts the member. Where it is the whole value, that is the last operand.
    fn at_path(&mut self, opcode: Opcode, ty: Type, operands: &[Value], member: &Member) -> Value {
        if member.path.is_empty() {
            return operands[operands.len() - 1];
        }
        let path = Detail::Indices(member.path.as_slice().into());
        self.emit(Instruction::new(opcode, ty, operands.iter().copied()).with_detail(path))
    }

    fn emit(&mut self, instruction: Instruction) -> Value {
        simplify::result(self.editor, &instruction).unwrap_or_else(|| {
            self.editor.insert(Place::Before(self.id), instruction, self.id).into()
        })
    }
}
