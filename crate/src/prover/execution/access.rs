//! Loads, stores, copies and fills: when they are undefined behaviour, and what they write.

use super::Executor;
use super::instruction::Operands;
use crate::eval::Contract;
use crate::ir::{Instruction, MemoryAccess, Type};
use crate::prover::behaviour::Action;
use crate::prover::choices::{Numbering, identity, picking};
use crate::prover::formula::Term;
use crate::prover::memory::Write;
use crate::prover::promises::metadata_digest;
use crate::prover::value::{
    Kind, LOCAL, Leaf, OBJECT_BITS, PRIVATE, Scalar, Scalars, is_in_class, kinds, leaves,
};
use crate::prover::world::Place;
use crate::prover::{Attempt, unmodelled};

/// The nodes of one piece of type-based alias metadata.
const MOST_NODES: u32 = 2000;

#[derive(Clone, Copy)]
pub(super) struct Access<'t> {
    guard: Term<'t>,
    pointer: Scalar<'t>,
    size: Term<'t>,
    kind: MemoryAccess,
}

impl<'t> Executor<'_, 't> {
    pub(super) fn load(&mut self, load: &Instruction, pointer: Scalar<'t>) -> Attempt<Scalars<'t>> {
        let (pointer, align) = self.accessed(load, pointer, load.ty, MemoryAccess::READ)?;
        let (place, kinds) = (Place::of(pointer), kinds(self.module, load.ty)?);
        let value = match self.module.is_volatile(load) {
            true => {
                self.volatile(Action::VolatileLoad, vec![pointer], [Vec::new(), kinds.clone()])?
            }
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
            let arguments = [&[pointer], &value[..]].concat();
            self.volatile(Action::VolatileStore, arguments, [kinds(self.module, ty)?, Vec::new()])?;
        }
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
        self.write(Write::Fill {
            place,
            size,
            byte: Scalar { bits: arguments[1].bits.zext(8), ..arguments[1] },
        });
        Ok(())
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
                let own = self.terms.variable(&format!("copy by {}", self.interface.is_some()), 16);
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

    /// Others get hold of these pointers, and might break what the target newly promises of them.
    pub(super) fn escape(&mut self, value: &[Scalar<'t>]) {
        for origin in self.interface.into_iter().flat_map(|it| &it.newly_restricted) {
            let escapes = self.terms.any(value.iter().map(|it| it.origin.is((*origin).into())));
            self.unmodelled_if(picking(escapes, 0), "a new attribute on a pointer that escapes");
        }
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
                value.bits =
                    self.chooser.undef(padding, &mut self.memory.numbering).concat(value.bits);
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
                scalar = scalar
                    .poisoned_if(!picking(bytes.bits.extract(kind.width(), padding), 0).is_zero());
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
        if self.interface.is_some() && call.flags.contains(crate::ir::Flags::TAIL) {
            self.undefined_if(is_on_stack(pointer));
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

    /// What the function promises of its memory as a whole, and of each parameter.
    fn check_attributes(&mut self, access: Access<'t>) {
        let (context, Access { pointer, kind, .. }) = (self.module.context(), access);
        let effects = self.module.declared_memory_effects(self.function.attributes());
        let forbids = |allowed: MemoryAccess| self.terms.truth(!allowed.contains(kind));
        let is_forbidden =
            pointer.origin.is_zero().select(forbids(effects.other), forbids(effects.arguments));
        let is_shared = !is_on_stack(pointer) & self.world.is_writable(pointer.object);
        self.undefined_if(is_forbidden & is_shared);
        let contrary = if kind == MemoryAccess::WRITE { "readonly" } else { "writeonly" };
        let mut is_kept = false;
        for (parameter, origin) in self.function.parameters().iter().zip(1..) {
            let has = |key| context.has_attribute(parameter.attributes, key);
            if has(contrary) || has("readnone") {
                self.undefined_if(pointer.origin.is(origin));
            }
            if has("noalias") {
                let conflicts = self
                    .accesses
                    .iter()
                    .filter(|other| (other.kind | kind).contains(MemoryAccess::WRITE));
                let conflict = self.terms.any(conflicts.map(|other| {
                    let are_unrelated = pointer.origin.is(origin) ^ other.pointer.origin.is(origin);
                    let sides = [access, *other].map(|it| (Place::of(it.pointer), it.size));
                    if are_unrelated.is_false() {
                        are_unrelated
                    } else {
                        other.guard & are_unrelated & overlaps(sides[0], sides[1])
                    }
                }));
                self.undefined_if(conflict);
                is_kept = !is_in_class(pointer.object, PRIVATE).is_true();
            }
        }
        self.accesses.extend(is_kept.then_some(access));
    }

    /// We do not know which accesses such metadata rules out, but it rules out the same ones in both
    /// versions. So the target may only make an access with it that the source makes too.
    fn check_metadata(&mut self, instruction: &Instruction, access: Access<'t>) -> Attempt<()> {
        let (Place { object, address }, size) = (Place::of(access.pointer), access.size);
        let is_private = is_in_class(object, PRIVATE);
        let key = [object, address, size].map(|part| is_private.select(part.like(0), part));
        for name in ["tbaa", "tbaa.struct", "invariant.load"] {
            let Some(node) = self.module.context().attachment(instruction.attachments, name) else {
                continue;
            };
            let digest = match metadata_digest(self.module, node, &mut { MOST_NODES }) {
                Some(digest) => digest,
                None if self.interface.is_none() => continue,
                None => return unmodelled(format!("this !{name}")),
            };
            for kind in (access.kind | MemoryAccess::READ).iter() {
                let name = format!("{name} {digest} forbids {}", kind.bits());
                self.undefined_if(self.terms.apply(&name, &key, 1));
            }
        }
        Ok(())
    }
}

fn is_on_stack(pointer: Scalar) -> Term {
    is_in_class(pointer.object, LOCAL) | is_in_class(pointer.object, PRIVATE)
}

fn overlaps<'t>(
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
