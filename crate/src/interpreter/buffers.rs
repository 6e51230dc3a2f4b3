//! What the buffers that a run wrote to hold afterwards.

use std::collections::BTreeMap;

use super::access::{decode, size_of};
use super::literal;
use super::machine::Machine;
use super::memory::{Byte, Mark, Region};
use super::outside::pointer_text;
use crate::ir::Type;
use crate::language::type_text;

const SHOWN_ELEMENTS: usize = 64;

/// For each buffer that was written, by its start, the type of every store to it. Where those
/// differ, or bytes were copied, it is `i8`.
pub(crate) type Written = BTreeMap<u64, Option<Type>>;

impl Machine<'_> {
    /// Without a type, it is a copy or a fill.
    pub(crate) fn note_write(&mut self, address: u64, ty: Option<Type>) {
        if self.program.space.region(address) != Some(Region::Input) {
            return;
        }
        let Some((start, _)) = self.world.buffer_at(address) else { return };
        let element = ty.map(|ty| self.program.module.context().scalar_type(ty));
        let known = self.written.entry(start).or_default();
        *known = match (*known, element) {
            (Some(old), Some(new)) if old != new => Some(Type::I8),
            (old, new) => old.or(new),
        };
    }

    /// One line for each, as in `%p holds [i32 1, ?, 9]`.
    pub(crate) fn written_buffers(&self) -> Vec<String> {
        let written = self.written.iter();
        written.filter_map(|(start, ty)| self.contents(*start, ty.unwrap_or(Type::I8))).collect()
    }

    /// From the pointer to the last byte that is known. A `?` was neither given, read nor written.
    fn contents(&self, start: u64, ty: Type) -> Option<String> {
        let (module, object) = (&self.program.module, self.memory.objects.get(&start)?);
        let known = |(byte, address): (&Byte, u64)| self.world.known(address, *byte);
        let bytes: Vec<Byte> = object.bytes.iter().zip(start..).map(known).collect();
        let is_known = |byte: &Byte| byte.mark != Mark::Undecided;
        let size = size_of(module, ty).ok()?.max(1) as usize;
        let pointer = self.world.name_at(start)?.1.unsigned_abs() as usize;
        let before = pointer.saturating_sub(bytes.iter().position(is_known)?);
        let first = pointer.saturating_sub(before.next_multiple_of(size));
        let count = (bytes.iter().rposition(is_known)? + 1 - first).div_ceil(size);
        let name = |address| pointer_text(self.program, self.world, address);
        let text = |element: &[Byte]| match decode(module, ty, element) {
            Ok(value) if element.iter().all(is_known) => literal::text(module, ty, &value, &name),
            _ => "?".into(),
        };
        let shown = bytes[first..].chunks_exact(size).take(count.min(SHOWN_ELEMENTS));
        let mut elements: Vec<String> = shown.map(text).collect();
        elements.extend((count > SHOWN_ELEMENTS).then(|| "…".into()));
        let (place, ty) = (name(start + first as u64), type_text(module, ty));
        Some(format!("{place} holds [{ty} {}]", elements.join(", ")))
    }
}
