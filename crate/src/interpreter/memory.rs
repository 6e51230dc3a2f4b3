//! Objects and their bytes.
//!
//! A pointer is a plain address. Objects lie apart and an address is not used again, so an address
//! alone tells which object is meant, and whether that is still alive.

use std::collections::BTreeMap;

use super::datum::GARBAGE;
use super::{Ending, RunResult};
use crate::ir::Module;

/// What an object costs beside its bytes.
const OBJECT_BYTES: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Static = 1,
    /// The buffers that stand for a caller's memory.
    Input,
    Heap,
    Stack,
}

const REGIONS: [Region; 4] = [Region::Static, Region::Input, Region::Heap, Region::Stack];

#[derive(Clone, Copy)]
pub(crate) struct AddressSpace {
    region_bits: u32,
    /// The least distance between objects.
    pub gap: u64,
}

impl AddressSpace {
    pub(crate) fn of(module: &Module) -> AddressSpace {
        // GPUs keep stacks and shared memory in low address spaces with narrow pointers.
        let widths = (0..=6).map(|space| module.data_layout().pointer_bits(space));
        let bits = widths.min().unwrap_or(64).clamp(16, 47);
        AddressSpace { region_bits: bits - 3, gap: 1 << (bits / 4) }
    }

    pub(crate) fn start(self, region: Region) -> u64 {
        (region as u64) << self.region_bits
    }

    pub(crate) fn region(self, address: u64) -> Option<Region> {
        REGIONS.into_iter().find(|region| *region as u64 == address >> self.region_bits)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Byte {
    pub bits: u8,
    pub undefined: u8,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mark {
    #[default]
    Plain,
    Poison,
    /// Part of an address that is the same in every version.
    Address,
    /// Part of the address of something that another version may put elsewhere.
    PrivateAddress,
    /// Input that nothing has read yet.
    Undecided,
}

impl Byte {
    pub(crate) const UNDEF: Byte =
        Byte { bits: GARBAGE as u8, undefined: u8::MAX, mark: Mark::Plain };
    pub(crate) const UNDECIDED: Byte = Byte { bits: 0, undefined: 0, mark: Mark::Undecided };

    pub(crate) fn of(bits: u8) -> Byte {
        Byte { bits, ..Byte::default() }
    }
}

pub(crate) struct Object {
    pub bytes: Vec<Byte>,
    pub is_constant: bool,
}

pub(crate) struct Memory {
    space: AddressSpace,
    /// By address.
    pub objects: BTreeMap<u64, Object>,
    /// How far the heap and the stack have grown.
    used: [u64; 2],
    /// Lays objects out in another way, to show whether a program depends on their addresses.
    pub is_mirrored: bool,
    live_bytes: u64,
    limit: u64,
}

impl Memory {
    pub(crate) fn new(space: AddressSpace, limit: u64) -> Memory {
        Memory {
            space,
            objects: BTreeMap::new(),
            used: [0; 2],
            is_mirrored: false,
            live_bytes: 0,
            limit,
        }
    }

    /// On the heap or the stack, and undefined at first.
    pub(crate) fn allocate(&mut self, region: Region, size: u64, align: u64) -> RunResult<u64> {
        let (start, length) = (self.space.start(region), 1 << self.space.region_bits);
        let used = &mut self.used[usize::from(region == Region::Stack)];
        let (size, align) = (size.min(length), align.clamp(1, length));
        let offset = if self.is_mirrored {
            // Give it only the alignment that it asks for, to expose code that assumes more.
            *used = (*used + self.space.gap + size).next_multiple_of(2 * align) + align;
            length.saturating_sub(*used)
        } else {
            *used = (*used + self.space.gap).next_multiple_of(align.max(16)) + size;
            *used - size
        };
        if *used >= length {
            return Err(Ending::Limit("its address space".into()));
        }
        self.insert(start + offset, size, Byte::UNDEF)?;
        Ok(start + offset)
    }

    pub(crate) fn insert(&mut self, address: u64, size: u64, fill: Byte) -> RunResult<&mut Object> {
        self.reserve(size.saturating_add(OBJECT_BYTES))?;
        let object = Object { bytes: vec![fill; size as usize], is_constant: false };
        Ok(self.objects.entry(address).or_insert(object))
    }

    /// Counts bytes against the limit.
    pub(crate) fn reserve(&mut self, size: u64) -> RunResult<()> {
        self.live_bytes = self.live_bytes.saturating_add(size);
        if self.live_bytes > self.limit {
            return Err(Ending::Limit(format!("{} MiB of memory", self.limit.div_ceil(1 << 20))));
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, size: u64) {
        self.live_bytes -= size;
    }

    /// `None` if no object starts there.
    pub(crate) fn free(&mut self, address: u64) -> Option<Object> {
        let object = self.objects.remove(&address)?;
        self.release(object.bytes.len() as u64 + OBJECT_BYTES);
        Some(object)
    }

    /// The object that `address` lies in or just past, and the offset in it.
    pub(crate) fn find(&mut self, address: u64) -> Option<(&mut Object, usize)> {
        let (start, object) = self.objects.range_mut(..=address).next_back()?;
        (address - start <= object.bytes.len() as u64).then(|| (object, (address - start) as usize))
    }
}
