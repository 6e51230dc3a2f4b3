//! Objects and their bytes.
//!
//! A pointer is a plain address. Objects lie apart and an address is not used again, so an address
//! alone tells which object is meant, and whether that is still alive.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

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
    pub free: u8,
    pub origin: u8,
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
    /// Input that nothing has read yet. The other fields hold its stamp.
    Undecided,
}

impl Byte {
    pub(crate) const UNDEF: Byte = Byte { undefined: u8::MAX, ..Byte::of(GARBAGE as u8) };
    pub(crate) const POISON: Byte = Byte { mark: Mark::Poison, ..Byte::UNDEF };
    /// As it is on entry.
    pub(crate) const UNDECIDED: Byte = Byte::undecided(0);

    pub(crate) const fn of(bits: u8) -> Byte {
        Byte { bits, undefined: 0, free: 0, origin: 0, mark: Mark::Plain }
    }

    /// The stamp says which write of an unknown function it comes from.
    pub(crate) const fn undecided(stamp: u32) -> Byte {
        let [bits, undefined, free, origin] = stamp.to_le_bytes();
        Byte { bits, undefined, free, origin, mark: Mark::Undecided }
    }

    pub(crate) fn stamp(self) -> Option<u32> {
        let stamp = u32::from_le_bytes([self.bits, self.undefined, self.free, self.origin]);
        (self.mark == Mark::Undecided).then_some(stamp)
    }

    pub(crate) fn is_undefined(self) -> bool {
        self.mark != Mark::Undecided && self.undefined != 0
    }
}

#[derive(Clone)]
pub(crate) struct Object {
    /// Shared with snapshots.
    pub bytes: Rc<Vec<Byte>>,
    pub is_constant: bool,
    /// It is outside its lifetime, or a caller's and freed.
    pub is_dead: bool,
    /// From the first byte that the program has written to the last.
    pub written: Range<usize>,
    /// What it held before those writes, if that is kept.
    initial: Option<Rc<Vec<Byte>>>,
    keeps_initial: bool,
}

impl Object {
    /// For a change that is no write of the program.
    pub(crate) fn bytes_mut(&mut self) -> &mut [Byte] {
        Rc::make_mut(&mut self.bytes).as_mut_slice()
    }

    pub(crate) fn write(&mut self, range: Range<usize>) -> &mut [Byte] {
        if self.written.is_empty() {
            self.initial = self.keeps_initial.then(|| self.bytes.clone());
            self.written = range.clone();
        }
        self.written = self.written.start.min(range.start)..self.written.end.max(range.end);
        &mut self.bytes_mut()[range]
    }

    pub(crate) fn fill(&mut self, byte: Byte) {
        self.write(0..self.bytes.len()).fill(byte);
    }

    /// An unknown function has overwritten all of it.
    pub(crate) fn renew(&mut self, stamp: u32) {
        self.bytes = Rc::new(vec![Byte::undecided(stamp); self.bytes.len()]);
        (self.written, self.initial) = (0..0, None);
    }

    pub(crate) fn before_writes(&self) -> Rc<Vec<Byte>> {
        self.initial.as_ref().unwrap_or(&self.bytes).clone()
    }
}

pub(crate) struct Memory {
    space: AddressSpace,
    /// By address.
    pub objects: BTreeMap<u64, Object>,
    /// How far the heap and the stack have grown.
    used: [u64; 2],
    /// Lays objects out in another way, to show whether a program depends on their addresses.
    pub is_mirrored: bool,
    /// Globals and buffers remember what they held before they were written.
    pub keeps_initial: bool,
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
            keeps_initial: false,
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
        let object = Object {
            bytes: Rc::new(vec![fill; size as usize]),
            is_constant: false,
            is_dead: false,
            written: 0..0,
            initial: None,
            keeps_initial: self.keeps_initial && address < self.space.start(Region::Heap),
        };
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

    pub(crate) fn start_of(&self, address: u64) -> Option<u64> {
        let (start, object) = self.objects.range(..=address).next_back()?;
        (address - start <= object.bytes.len() as u64).then_some(*start)
    }

    /// The object that `address` lies in or just past, and the offset in it.
    pub(crate) fn find(&mut self, address: u64) -> Option<(&mut Object, usize)> {
        let (start, object) = self.objects.range_mut(..=address).next_back()?;
        (address - start <= object.bytes.len() as u64).then(|| (object, (address - start) as usize))
    }
}
