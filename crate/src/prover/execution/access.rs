//! Loads, stores, copies and fills: when they are undefined behaviour, and what they write.

use super::Executor;
use super::instruction::Operands;
use crate::eval::Contract;
use crate::ir::{Instruction, MemoryAccess, Type};
use crate::prover::choices::{Numbering, identity, is_undef, picking};
use crate::prover::formula::Term;
use crate::prover::memory::Write;
use crate::prover::value::{
    Kind, LOCAL, Leaf, NUMBER, OBJECT_BITS, PADDED, PRIVATE, Scalar, Scalars, is_in_class, kinds,
    leaves,
};
use crate::prover::world::Place;
use crate::prover::{Attempt, unmodelled};

#[derive(Clone, Copy)]
pub(super) struct Access<'t> {
    pub guard: Term<'t>,
    pub pointer: Scalar<'t>,
    pub size: Term<'t>,
    pub kind: MemoryAccess,
}

impl<'t> Executor<'_, 't> {
    pub(super) fn load(&mut self, load: &Instruction, pointer: Scalar<'t>) -> Attempt<Scalars<'t>> {
        let (pointer, align) = self.accessed(load, pointer, load.ty, MemoryAccess::READ)?;
        let (place, kinds) = (Place::of(pointer), kinds(self.module, load.ty)?);
        let value = match self.module.is_volatile(load) {
            true => self.volatile_load(pointer, load.ty)?,
            false => self.read_value(place, load.ty, align)?,
        };
        self.enforce(&Contract::of_result(self.module, load), value, &kinds)
    }

    pub(super) fn store(&mut self, store: &Instruction, operands: &Operands<'t>) -> Attempt<()> {
        let (value, ty) = (&operands.values[0], operands.types[0]);
        let (pointer, align) =
            self.accessed(store, operands.values[1][0], ty, MemoryAccess::WRITE)?;
        self.escape(value);
        if self.module.is_volatile(store) {
            self.volatile_store(pointer, value, ty)?;
        }
        self.note_undef(value);
        for write in self.writes_of(Place::of(pointer), ty, value, align)? {
            self.write(write);
        }
        Ok(())
    }

    /// `memcpy` and `memmove`, from their target, source and size.
    pub(super) fn copy(
        &mut self,
        call: &Instruction,
        arguments: [Scalar<'t>; 3],
        may_overlap: bool,
    ) -> Attempt<()> {
        let size = self.size_of_bulk(arguments[2])?;
        let from = self.accessed_in_bulk(call, arguments[1], size, MemoryAccess::READ)?;
        let place = self.accessed_in_bulk(call, arguments[0], size, MemoryAccess::WRITE)?;
        if !may_overlap {
            let overlaps = overlaps((place, size), (from, size));
            self.undefined_if(overlaps & !place.address.equals(from.address));
        }
        let version = self.contents(from.object)?;
        self.write(Write::Copy { place, size, from, version });
        Ok(())
    }

    /// `memset`, from its target, byte and size.
    pub(super) fn fill(&mut self, call: &Instruction, arguments: [Scalar<'t>; 3]) -> Attempt<()> {
        let size = self.size_of_bulk(arguments[2])?;
        let place = self.accessed_in_bulk(call, arguments[0], size, MemoryAccess::WRITE)?;
        let byte = Scalar { bits: arguments[1].bits.zext(8), ..arguments[1] };
        self.note_undef(&[byte]);
        let byte = self.memory.numbering.apart(&[byte])[0];
        self.write(Write::Fill { place, size, byte });
        Ok(())
    }

    /// A plain `undef` is free in each byte, but what is computed from one is not.
    fn note_undef(&mut self, stored: &[Scalar<'t>]) {
        let is_computed = |it: &Scalar| is_undef(it.bits) && it.bits.as_choice().is_none();
        self.behaviour.ties_bytes |= stored.iter().any(is_computed);
    }

    pub(super) fn write(&mut self, write: Write<'t>) {
        let (name, object, facts) = match &write {
            Write::Store { place, value, .. } => {
                ("store", place.object, [identity(&[*value]), vec![place.address]].concat())
            }
            Write::Fill { place, size, byte } => {
                ("fill", place.object, [identity(&[*byte]), vec![place.address, *size]].concat())
            }
            Write::Copy { place, size, from, .. } => {
                // What a private slot holds has no stamp, so this copy is like no other.
                let own = self.terms.variable(&format!("copy by {}", self.is_target()), 16);
                let own = is_in_class(from.object, PRIVATE).select(own, own.like(0));
                ("copy", place.object, vec![place.address, *size, from.object, from.address, own])
            }
            Write::Forget { place, size } => {
                ("forget", place.object, [place.address].into_iter().chain(*size).collect())
            }
            Write::Kill { object } => ("kill", *object, Vec::new()),
            Write::Call { number: key, .. } | Write::Join { condition: key, .. } => {
                ("call", self.terms.constant(OBJECT_BITS, 0), vec![*key])
            }
        };
        let stamp = self.state.stamp;
        let next = self.terms.apply(name, &[&[stamp, object], &facts[..]].concat(), stamp.width());
        self.state.stamp = is_in_class(object, PRIVATE).select(stamp, next);
        self.state.memory = self.memory.write(self.state.memory, write);
    }

    /// Whether `size` bytes at the pointer can be read now.
    pub(super) fn is_dereferenceable(&self, pointer: Scalar<'t>, size: Term<'t>) -> Term<'t> {
        let pointer = self.world.resolved(pointer);
        self.world.holds(Place::of(pointer), size)
            & self.world.survives(pointer.object, self.state.last_free)
    }

    /// The writes that put a value at a place.
    pub(super) fn writes_of(
        &mut self,
        place: Place<'t>,
        ty: Type,
        value: &[Scalar<'t>],
        align: u64,
    ) -> Attempt<Vec<Write<'t>>> {
        let (leaves, value) = (self.placed_leaves(ty)?, self.memory.numbering.apart(value));
        let size = self.module.store_size(ty).unwrap_or(0);
        let mut writes = Vec::new();
        if leaves.iter().map(|(_, _, size)| u64::from(*size)).sum::<u64>() < size {
            writes.push(Write::Forget { place, size: Some(place.address.like(size.into())) });
        }
        for ((kind, offset, size), mut value) in leaves.into_iter().zip(value) {
            if let padding @ 1.. = 8 * size - kind.width() {
                let bits =
                    self.chooser.undef(padding, &mut self.memory.numbering).concat(value.bits);
                value = Scalar { bits, object: value.object.like(PADDED.into()), ..value };
            }
            writes.push(Write::Store {
                place: place.plus(offset),
                value,
                is_aligned: is_aligned(align, offset, size),
            });
        }
        Ok(writes)
    }

    fn read_value(&mut self, place: Place<'t>, ty: Type, align: u64) -> Attempt<Scalars<'t>> {
        let (version, mut value) = (self.contents(place.object)?, Vec::new());
        for (kind, offset, size) in self.placed_leaves(ty)? {
            let bytes =
                self.read(version, place.plus(offset), size, is_aligned(align, offset, size))?;
            let mut scalar = if kind.is_pointer() {
                bytes
            } else {
                Scalar::number(bytes.bits.zext(kind.width()), bytes.poison)
            };
            // Such a type can be loaded only from a store of the same type.
            if let padding @ 1.. = 8 * size - kind.width() {
                let has_other_bits =
                    !picking(bytes.bits.extract(kind.width(), padding), 0).is_zero();
                let has_other_type =
                    self.terms.truth(self.is_target()) & bytes.object.is(NUMBER.into());
                scalar = scalar.poisoned_if(has_other_bits | has_other_type);
            }
            if !kind.is_pointer() && !is_in_class(place.object, PRIVATE).is_true() {
                self.behaviour.taken.loads.push((place.plus(offset), size.into()));
            }
            value.push(scalar);
        }
        Ok(Numbering::default().apart(&value))
    }

    /// Each scalar's kind, offset and size in bytes.
    fn placed_leaves(&self, ty: Type) -> Attempt<Vec<(Kind, u64, u32)>> {
        let placed = |Leaf { kind, offset }| Some((kind, offset?, kind.width().div_ceil(8)));
        let placed: Option<_> = leaves(self.module, ty)?.into_iter().map(placed).collect();
        placed.map_or_else(|| unmodelled("a vector in memory whose lanes are not whole bytes"), Ok)
    }

    /// The pointer of a load or a store, and its alignment.
    fn accessed(
        &mut self,
        access: &Instruction,
        pointer: Scalar<'t>,
        ty: Type,
        kind: MemoryAccess,
    ) -> Attempt<(Scalar<'t>, u64)> {
        let (Some(size), None) = (self.module.store_size(ty), access.access().ordering) else {
            return unmodelled("atomic accesses");
        };
        let natural =
            self.module.alignment(ty).filter(|_| self.module.dialect().has_natural_alignment());
        let align = access.access().align.or(natural).map_or(1, |align| align.bytes());
        let pointer = self.relied_on(pointer);
        let pointer = self.world.resolved(pointer);
        self.undefined_if(!pointer.bits.is_multiple_of(align.into()));
        // A volatile access may be to what is no object at all.
        if size > 0 && !self.module.is_volatile(access) {
            let (guard, size) = (self.state.guard, pointer.bits.like(size.into()));
            self.check(access, Access { guard, pointer, size, kind })?;
        }
        Ok((pointer, align))
    }

    fn size_of_bulk(&mut self, size: Scalar<'t>) -> Attempt<Term<'t>> {
        if size.bits.width() > self.world.pointer_bits {
            return unmodelled("a size that is wider than a pointer");
        }
        Ok(self.relied_on(size).bits.zext(self.world.pointer_bits))
    }

    /// With a size of zero, any pointer will do.
    fn accessed_in_bulk(
        &mut self,
        call: &Instruction,
        pointer: Scalar<'t>,
        size: Term<'t>,
        kind: MemoryAccess,
    ) -> Attempt<Place<'t>> {
        let whole = self.state.guard;
        self.state.guard = whole & !size.is_zero();
        let pointer = self.relied_on(pointer);
        let pointer = self.world.resolved(pointer);
        // A tail call promises to leave the caller's stack alone.
        if self.is_target() && call.flags.contains(crate::ir::Flags::TAIL) {
            self.undefined_if(is_on_stack(pointer) | self.terms.truth(self.has_byval_parameter()));
        }
        let checked = self.check(call, Access { guard: self.state.guard, pointer, size, kind });
        self.state.guard = whole;
        checked.map(|()| Place::of(pointer))
    }

    fn check(&mut self, instruction: &Instruction, access: Access<'t>) -> Attempt<()> {
        let Access { pointer, size, kind, .. } = access;
        let is_dereferenceable = self.is_dereferenceable(pointer, size);
        self.undefined_if(!is_dereferenceable);
        if kind == MemoryAccess::WRITE {
            let is_dead = self.is_dead(pointer.object);
            self.undefined_if(!self.world.is_writable(pointer.object) | is_dead);
        }
        self.check_attributes(access);
        self.check_metadata(instruction, access)
    }
}

pub(super) fn is_on_stack(pointer: Scalar) -> Term {
    is_in_class(pointer.object, LOCAL) | is_in_class(pointer.object, PRIVATE)
}

pub(super) fn overlaps<'t>(
    (a, a_size): (Place<'t>, Term<'t>),
    (b, b_size): (Place<'t>, Term<'t>),
) -> Term<'t> {
    let offset = b.address - a.address;
    a.object.equals(b.object) & (offset.ult(a_size) | (-offset).ult(b_size))
}

/// Whether a part at `offset` of an access lies at a multiple of its size.
fn is_aligned(align: u64, offset: u64, size: u32) -> bool {
    size.is_power_of_two() && (align | offset).is_multiple_of(size.into())
}
