//! The memory that an unknown function can reach: its arguments, what is public, and all that has
//! escaped.
//!
//! The two versions have their locals at different addresses. So the first run to make a call
//! notes in a [`Reach`] by which pointers the callee finds each object, and later runs follow the
//! same pointers in their own memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::RunResult;
use super::access::decode;
use super::datum::{Datum, Word};
use super::machine::Machine;
use super::memory::{Byte, Mark, Object, Region};
use crate::ir::{MemoryAccess, Type};

/// How many bytes on each side of a pointer are read or written, and behind how many pointers.
const REACH_BYTES: usize = 256;
const REACH_POINTERS: usize = 32;

/// Names a pointer that an unknown function has seen, in every run.
pub(crate) type Handle = usize;

/// What a callee may do with one argument.
#[derive(Clone, Copy)]
pub(crate) struct Permission {
    pub access: MemoryAccess,
    pub is_captured: bool,
    /// It is sure to write there.
    pub is_initialised: bool,
    /// It gets a copy of this many bytes.
    pub copied: Option<u64>,
}

/// What a callee may do with all of memory.
pub(crate) struct Permissions {
    /// `None` where it is no pointer.
    pub arguments: Vec<Option<Permission>>,
    pub other: MemoryAccess,
    /// It changes what it may, and not only fills in what is undefined.
    pub overwrites: bool,
    /// The starts of objects that it reaches only as arguments.
    pub spared: Vec<u64>,
}

/// What one call reads and writes. Ranges are offsets from a handle.
#[derive(Default)]
pub(crate) struct Reach {
    found: Vec<(Handle, Path)>,
    read: Vec<(Handle, Range<i64>, Option<usize>)>,
    /// With the stamp of the first byte.
    written: Vec<(Handle, Range<i64>, u32)>,
    kept: Vec<Handle>,
    reads_public: bool,
    /// With it, all public memory is made up anew.
    public_stamp: Option<u32>,
    spared: Vec<u64>,
}

#[derive(Clone, Copy)]
enum Path {
    Argument(usize),
    /// It is stored at this address in public memory.
    Public(u64),
    /// It is stored at this offset from another handle.
    Behind(Handle, i64),
}

/// What has escaped in one run.
#[derive(Default)]
pub(crate) struct Escaped {
    pointers: BTreeMap<Handle, Word>,
    /// The handles that unknown functions may have kept, by the start of their object.
    kept: BTreeMap<u64, Handle>,
    /// Of public memory, since it was last made up anew.
    pub stamp: u32,
}

/// Memory as it was at a call or at the end. It shares its bytes with the run until they change.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// The public objects that were written to, by their start.
    pub public: BTreeMap<u64, Object>,
    /// In the same order in every run. `None` if the pointer leads to no object.
    pub reached: Vec<Option<View>>,
}

pub(crate) struct View {
    pub start: u64,
    pub object: Object,
    /// The offset of the pointer in the object, and what is read, as offsets from it.
    pub pointer: usize,
    pub range: Range<i64>,
    pub argument: Option<usize>,
}

impl Escaped {
    pub(crate) fn forget(&mut self, start: u64) {
        self.kept.remove(&start);
    }

    pub(crate) fn pointer(&self, handle: Handle) -> Option<Word> {
        self.pointers.get(&handle).copied()
    }

    pub(crate) fn kept(&self) -> impl Iterator<Item = Handle> {
        self.kept.values().copied()
    }
}

impl Machine<'_> {
    /// Decides what a callee with these permissions does.
    pub(crate) fn plan_reach(&mut self, may: Permissions, arguments: &[Datum]) -> RunResult<Reach> {
        let reads_public = may.other.contains(MemoryAccess::READ);
        let writes_public = may.overwrites && may.other.contains(MemoryAccess::WRITE);
        let public_stamp = writes_public.then(|| self.world.new_stamp());
        let mut reach =
            Reach { reads_public, public_stamp, spared: may.spared, ..Reach::default() };
        let mut waiting = Vec::new();
        for (index, (permission, value)) in may.arguments.into_iter().zip(arguments).enumerate() {
            if let (Some(permission), Datum::Word(pointer @ Word { undefined: 0, .. })) =
                (permission, value)
            {
                let handle = self.found(&mut reach, Path::Argument(index));
                waiting.push((handle, pointer.bits as u64, permission, Some(index)));
            }
        }
        let other = Permission {
            access: may.other,
            is_captured: true,
            is_initialised: false,
            copied: None,
        };
        if !may.other.is_empty() {
            let kept = self
                .escaped
                .kept()
                .filter_map(|handle| Some((handle, self.escaped.pointer(handle)?)));
            waiting
                .extend(kept.map(|(handle, pointer)| (handle, pointer.bits as u64, other, None)));
        }
        if reads_public {
            for (place, pointer) in self.published_pointers(&reach.spared) {
                waiting.push((self.found(&mut reach, Path::Public(place)), pointer, other, None));
            }
        }
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        while let Some(&(handle, pointer, permission, argument)) = waiting.get(next) {
            next += 1;
            let Some((object, offset)) = self.object_at(pointer)? else { continue };
            let (object, start) = (object.clone(), pointer - offset as u64);
            let is_spared = reach.spared.contains(&start);
            let is_new = seen.insert(start) && seen.len() <= REACH_POINTERS;
            if object.is_dead || argument.is_none() && (!is_new || is_spared) {
                continue;
            }
            self.charge(4)?;
            let is_public = self.is_public(start) && !is_spared;
            if permission.is_captured && !is_spared && !object.is_constant {
                reach.kept.push(handle);
            }
            let window = window(&object, offset, permission);
            let relative = |range: &Range<usize>| {
                range.start as i64 - offset as i64..range.end as i64 - offset as i64
            };
            if permission.access.contains(MemoryAccess::READ)
                && !(is_public && reads_public && !object.is_constant)
            {
                reach.read.push((handle, relative(&window), argument));
                for (place, inner) in self.private_pointers(&object, window.clone()) {
                    let path = Path::Behind(handle, place as i64 - offset as i64);
                    waiting.push((self.found(&mut reach, path), inner, other, None));
                }
            }
            if !permission.access.contains(MemoryAccess::WRITE)
                || object.is_constant
                || is_public && writes_public
            {
                continue;
            }
            let ranges = match argument {
                _ if may.overwrites || permission.is_initialised => vec![window],
                Some(_) => undefined_runs(&object, window),
                None => Vec::new(),
            };
            for range in ranges {
                reach.written.push((handle, relative(&range), self.world.new_stamps(range.len())));
            }
        }
        Ok(reach)
    }

    /// Follows the pointers of `reach`, and gives what the callee reads.
    pub(crate) fn read_reach(&mut self, reach: &Reach, arguments: &[Datum]) -> RunResult<Snapshot> {
        for (handle, path) in &reach.found {
            let pointer = match *path {
                Path::Argument(index) => arguments.get(index).cloned(),
                Path::Public(place) => self.pointer_at(place)?,
                Path::Behind(holder, offset) => match self.escaped.pointer(holder) {
                    Some(holder) => {
                        self.pointer_at((holder.bits as u64).wrapping_add_signed(offset))?
                    }
                    None => None,
                },
            };
            if let Some(Datum::Word(pointer)) = pointer {
                self.escaped.pointers.insert(*handle, pointer);
            }
        }
        for handle in &reach.kept {
            if let Some((start, ..)) = self.pointee(*handle)? {
                self.escaped.kept.entry(start).or_insert(*handle);
            }
        }
        let mut snapshot = Snapshot::default();
        for (handle, range, argument) in &reach.read {
            snapshot.reached.push(self.pointee(*handle)?.map(|(start, object, pointer)| View {
                start,
                object: object.clone(),
                pointer,
                range: range.clone(),
                argument: *argument,
            }));
        }
        if reach.reads_public {
            let written = self.written_public(&reach.spared);
            snapshot.public = written.map(|(start, object)| (start, object.clone())).collect();
        }
        // The next store to an object in a snapshot copies it.
        let objects = snapshot
            .public
            .values()
            .chain(snapshot.reached.iter().flatten().map(|view| &view.object));
        self.charge(objects.map(|object| 1 + object.bytes.len() as u64 / 1024).sum())?;
        Ok(snapshot)
    }

    pub(crate) fn write_reach(&mut self, reach: &Reach) -> RunResult<()> {
        if let Some(stamp) = reach.public_stamp {
            // An object that is made later gets the new stamp, so those to be spared are made now.
            for start in &reach.spared {
                self.object_at(*start)?;
            }
            self.escaped.stamp = stamp;
            let starts = self.memory.objects.keys().copied();
            let starts =
                starts.filter(|start| self.is_public(*start) && !reach.spared.contains(start));
            for start in starts.collect::<Vec<u64>>() {
                let Some((object, _)) = self.memory.find(start) else { continue };
                let size = object.bytes.len() as u64;
                if !object.is_constant && !object.is_dead {
                    object.renew(stamp);
                    self.charge(1 + size / 512)?;
                }
            }
        }
        for (handle, range, first_stamp) in &reach.written {
            let Some((_, object, pointer)) = self.pointee(*handle)? else { continue };
            if object.is_constant || object.is_dead {
                continue;
            }
            let length = object.bytes.len() as i64;
            let first = pointer as i64 + range.start;
            let [start, end] = [first, pointer as i64 + range.end].map(|at| at.clamp(0, length));
            for (byte, at) in object.write(start as usize..end as usize).iter_mut().zip(start..) {
                *byte = Byte::undecided(first_stamp.wrapping_add((at - first) as u32));
            }
        }
        Ok(())
    }

    /// What a callee reads through `pointer`, from there on.
    pub(crate) fn view(
        &mut self,
        pointer: &Datum,
        permission: Permission,
    ) -> RunResult<Option<View>> {
        let Datum::Word(Word { bits, undefined: 0, .. }) = *pointer else { return Ok(None) };
        let Some((object, pointer)) = self.object_at(bits as u64)? else { return Ok(None) };
        let range = 0..(window(object, pointer, permission).end - pointer) as i64;
        let (start, object) = (bits as u64 - pointer as u64, object.clone());
        self.charge(object.bytes.len() as u64 / 1024)?;
        Ok(Some(View { start, object, pointer, range, argument: None }))
    }

    /// Whether every version has the object at this address, where any function can reach it.
    pub(crate) fn is_public(&self, start: u64) -> bool {
        start < self.program.space.start(Region::Heap) && !self.program.is_private(start)
    }

    fn found(&mut self, reach: &mut Reach, path: Path) -> Handle {
        self.world.handles += 1;
        reach.found.push((self.world.handles, path));
        self.world.handles
    }

    /// The start of the object, the object, and the offset of the pointer in it.
    fn pointee(&mut self, handle: Handle) -> RunResult<Option<(u64, &mut Object, usize)>> {
        let Some(pointer) = self.escaped.pointer(handle) else { return Ok(None) };
        let found = self.object_at(pointer.bits as u64)?;
        Ok(found.map(|(object, offset)| (pointer.bits as u64 - offset as u64, object, offset)))
    }

    fn written_public(&self, spared: &[u64]) -> impl Iterator<Item = (u64, &Object)> {
        let all = self.memory.objects.range(..self.program.space.start(Region::Heap));
        all.map(|(start, object)| (*start, object)).filter(|(start, object)| {
            !object.written.is_empty() && self.is_public(*start) && !spared.contains(start)
        })
    }

    /// The pointers to private objects that were stored in public memory, each after its address.
    fn published_pointers(&self, spared: &[u64]) -> Vec<(u64, u64)> {
        let pointers = self.written_public(spared).flat_map(|(start, object)| {
            let found = self.private_pointers(object, object.written.clone());
            found.into_iter().map(move |(offset, pointer)| (start + offset as u64, pointer))
        });
        pointers.take(REACH_POINTERS).collect()
    }

    /// Each after its offset in the object.
    fn private_pointers(&self, object: &Object, range: Range<usize>) -> Vec<(usize, u64)> {
        let (module, (ty, size)) = (&self.program.module, self.pointer_shape());
        let end = range.end.min(range.start + 4 * REACH_BYTES);
        let (mut found, mut at) = (Vec::new(), range.start);
        while at + size <= end {
            let bytes = &object.bytes[at..at + size];
            if bytes[0].mark != Mark::PrivateAddress
                || bytes.iter().any(|byte| byte.mark != bytes[0].mark)
            {
                at += 1;
                continue;
            }
            if let Ok(Datum::Word(pointer @ Word { undefined: 0, .. })) = decode(module, ty, bytes)
            {
                found.push((at, pointer.bits as u64));
            }
            at += size;
        }
        found
    }

    fn pointer_at(&mut self, address: u64) -> RunResult<Option<Datum>> {
        let (module, (ty, size)) = (&self.program.module, self.pointer_shape());
        let bytes =
            self.object_at(address)?.and_then(|(object, at)| object.bytes.get(at..at + size));
        let bytes = bytes.filter(|bytes| bytes.iter().all(|byte| byte.mark != Mark::Undecided));
        bytes.map(|bytes| decode(module, ty, bytes)).transpose()
    }

    fn pointer_shape(&self) -> (Type, usize) {
        let module = &self.program.module;
        let size = module.data_layout().pointer_bits(0).div_ceil(8).max(1);
        (module.pointer_to(Type::I8, 0), size as usize)
    }
}

/// The part of an object that a callee touches through a pointer to `offset`.
fn window(object: &Object, offset: usize, permission: Permission) -> Range<usize> {
    let (before, after) = match permission.copied {
        Some(size) => (0, size.min(REACH_BYTES as u64) as usize),
        None if object.is_constant || permission.is_initialised => (0, REACH_BYTES),
        None => (REACH_BYTES, REACH_BYTES),
    };
    offset.saturating_sub(before)..object.bytes.len().min(offset + after)
}

fn undefined_runs(object: &Object, window: Range<usize>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in window.filter(|at| object.bytes[*at].is_undefined()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
