//! Sizes, alignments and offsets of types.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Alignment, Module, Type, TypeKind};

/// A parsed `target datalayout`. [`Module`] answers the questions about types.
#[derive(Clone, Debug)]
pub struct DataLayout {
    pub(crate) source: LayoutSource,
    pub(crate) big_endian: bool,
    pub(crate) alloca_space: u32,
    pub(crate) program_space: u32,
    pub(crate) global_space: u32,

    non_integral_spaces: Vec<u32>,
    pointers: BTreeMap<u32, PointerLayout>,
    /// From a kind (`i`, `f` or `v`) and a width to the alignment in bytes.
    alignments: BTreeMap<(char, u32), u64>,
    aggregate_alignment: u64,
    structs: RefCell<FxHashMap<Type, Option<Rc<StructLayout>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutSource {
    Stated,
    /// From the triple, or LLVM's default. Another tool may complete the text in another way.
    Implied,
    /// The triple names a machine that we do not know, so no type has a size.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
struct PointerLayout {
    bits: u32,
    align: u64,
    index_bits: u32,
}

#[derive(Debug)]
struct StructLayout {
    size: u64,
    align: u64,
    offsets: Vec<u64>,
}

/// The defaults of LLVM's language reference, which a stated layout amends.
impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            source: LayoutSource::Implied,
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            global_space: 0,

            non_integral_spaces: Vec::new(),
            pointers: [(0, PointerLayout { bits: 64, align: 8, index_bits: 64 })].into(),
            alignments: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]
                .map(|(bits, align)| (('i', bits), align))
                .into(),
            aggregate_alignment: 1,
            structs: RefCell::default(),
        }
    }
}

impl DataLayout {
    /// What `opt` gives a module that has this triple and no layout.
    pub(crate) fn of_triple(triple: &str) -> DataLayout {
        match super::triple::layout(triple) {
            Some(text) => DataLayout { source: LayoutSource::Implied, ..DataLayout::parse(&text) },
            None => DataLayout { source: LayoutSource::Unknown, ..DataLayout::default() },
        }
    }

    /// Entries that we do not know are skipped, since they cannot change a size.
    pub(crate) fn parse(text: &str) -> DataLayout {
        let mut layout = DataLayout { source: LayoutSource::Stated, ..DataLayout::default() };
        for entry in text.split('-') {
            let (kind, rest) = entry
                .split_at(entry.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(entry.len()));
            let numbers: Vec<u32> =
                rest.split(':').map(|number| number.parse().unwrap_or(0)).collect();
            let bytes = |bits: u32| u64::from(bits / 8).next_power_of_two();
            match (kind, numbers.as_slice()) {
                ("E" | "e", _) => layout.big_endian = kind == "E",
                ("A", [space]) => layout.alloca_space = *space,
                ("P", [space]) => layout.program_space = *space,
                ("G", [space]) => layout.global_space = *space,

                ("ni", [_, spaces @ ..]) => layout.non_integral_spaces.extend(spaces),
                ("a", [_, align, ..]) => layout.aggregate_alignment = bytes(*align),
                ("i" | "f" | "v", [bits, align, ..]) => {
                    layout.alignments.insert((kind.as_bytes()[0] as char, *bits), bytes(*align));
                }
                (_, [space, bits @ (1..), align, more @ ..]) if kind.starts_with('p') => {
                    let index_bits = more.get(1).copied().filter(|bits| *bits > 0).unwrap_or(*bits);
                    layout.pointers.insert(
                        *space,
                        PointerLayout { bits: *bits, align: bytes(*align), index_bits },
                    );
                    if kind != "p" {
                        layout.non_integral_spaces.push(*space);
                    }
                }
                _ => {}
            }
        }
        layout
    }

    /// Whether the most significant byte comes first in memory.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The width of a pointer in an address space.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in which `getelementptr` computes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether a pointer of this space survives a round-trip through an integer.
    pub fn is_integral(&self, space: u32) -> bool {
        !self.non_integral_spaces.contains(&space)
    }

    fn pointer(&self, space: u32) -> PointerLayout {
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&0])
    }

    fn integer_alignment(&self, bits: u32) -> u64 {
        let wider = self.alignments.range(('i', bits)..=('i', u32::MAX)).next();
        let widest = || self.alignments.range(..=('i', u32::MAX)).next_back();
        wider.or_else(widest).map_or(1, |(_, align)| *align)
    }
}

/// Each gives `None` for a type without a fixed size: opaque, missing, scalable or too large.
impl Module {
    /// The bits that a value has.
    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        match self.context.resolved(ty) {
            _ if self.data_layout().source == LayoutSource::Unknown => None,
            // Each lane of a SPIR-V vector has an address of its own.
            TypeKind::Integer(1) if !self.dialect().packs_vector_lanes() => Some(8),
            TypeKind::Integer(bits) => Some(u64::from(*bits)),
            TypeKind::Float(kind) => Some(u64::from(kind.bits())),
            TypeKind::Pointer { space, .. } => {
                Some(u64::from(self.data_layout().pointer_bits(*space)))
            }
            TypeKind::Vector { element, length, scalable: false } => {
                self.bit_size(*element)?.checked_mul(u64::from(*length))
            }
            TypeKind::Array { element, length } => {
                // The size of an array is a multiple of its alignment already.
                let stride = match self.context.type_kind(*element) {
                    TypeKind::Array { .. } => self.store_size(*element),
                    _ => self.allocation_size(*element),
                };
                stride?.checked_mul(*length)?.checked_mul(8)
            }
            TypeKind::Struct { .. } => self.struct_layout(ty)?.size.checked_mul(8),
            _ => None,
        }
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Some(self.bit_size(ty)?.div_ceil(8))
    }

    /// The distance between the elements of an array.
    pub fn allocation_size(&self, ty: Type) -> Option<u64> {
        self.store_size(ty)?.checked_next_multiple_of(self.alignment(ty)?.bytes())
    }

    /// The ABI alignment of a type.
    pub fn alignment(&self, ty: Type) -> Option<Alignment> {
        let layout = self.data_layout();
        let listed_or_natural = |kind| {
            let bits = self.bit_size(ty)?;
            let listed = layout.alignments.get(&(kind, u32::try_from(bits).ok()?));
            Some(listed.copied().unwrap_or(bits.div_ceil(8).next_power_of_two()))
        };
        Alignment::new(match self.context.resolved(ty) {
            _ if layout.source == LayoutSource::Unknown => return None,
            TypeKind::Integer(bits) => layout.integer_alignment(*bits),
            TypeKind::Float(_) => listed_or_natural('f')?,
            TypeKind::Vector { .. } => listed_or_natural('v')?,
            TypeKind::Pointer { space, .. } => layout.pointer(*space).align,
            TypeKind::Array { element, .. } => return self.alignment(*element),
            TypeKind::Struct { packed: true, .. } => 1,
            TypeKind::Struct { .. } => {
                self.struct_layout(ty)?.align.max(layout.aggregate_alignment)
            }
            _ => return None,
        })
    }

    /// The byte offset of a member of a struct, an array or a vector.
    pub fn member_offset(&self, ty: Type, index: u64) -> Option<u64> {
        match self.context.resolved(ty) {
            TypeKind::Struct { .. } => {
                self.struct_layout(ty)?.offsets.get(usize::try_from(index).ok()?).copied()
            }
            _ => self.allocation_size(self.context.member_type(ty, 0)?)?.checked_mul(index),
        }
    }

    fn struct_layout(&self, ty: Type) -> Option<Rc<StructLayout>> {
        let cache = &self.data_layout().structs;
        if let Some(known) = cache.borrow().get(&ty) {
            return known.clone();
        }
        let computed = self.compute_struct_layout(ty).map(Rc::new);
        cache.borrow_mut().insert(ty, computed.clone());
        computed
    }

    fn compute_struct_layout(&self, ty: Type) -> Option<StructLayout> {
        let TypeKind::Struct { fields, packed } = self.context.resolved(ty) else { return None };
        let mut layout =
            StructLayout { size: 0, align: 1, offsets: Vec::with_capacity(fields.len()) };
        for field in fields {
            let align = if *packed { 1 } else { self.alignment(*field)?.bytes() };
            let offset = layout.size.checked_next_multiple_of(align)?;
            layout.offsets.push(offset);
            layout.size = offset.checked_add(self.allocation_size(*field)?)?;
            layout.align = layout.align.max(align);
        }
        layout.size = layout.size.checked_next_multiple_of(layout.align)?;
        Some(layout)
    }
}
