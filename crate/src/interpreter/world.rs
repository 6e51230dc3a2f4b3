//! All that lies outside a function: its caller's memory, and what unknown functions answer.
//!
//! Each part is made up when a run first needs it, to suit the type it is read with, and then kept.
//! So a linked structure grows as it is walked, and a second run meets the same world.

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::contract::is_of_allowed_class;
use super::datum::Datum;
use super::escape::{Handle, Reach, Snapshot};
use super::memory::{AddressSpace, Byte, Mark, Region};
use super::program::Program;
use super::stub::Answer;
use super::{RunResult, literal};
use crate::eval::Contract;
use crate::eval::{Scalar, Width};
use crate::ir::{GlobalId, Module, Type};

/// A buffer's bytes before the pointer to it, and after.
const LEAD_BYTES: u64 = 256;
pub(crate) const BUFFER_BYTES: u64 = 2048;

/// A stamp from here on belongs to one byte, wherever that lies. A lower one is of all public
/// memory at one time.
const FIRST_BYTE_STAMP: u32 = 1 << 31;

const FLOATS: [f64; 12] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    0.1,
    1e30,
    -1e30,
    1e-30,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

pub(crate) struct World {
    pub random: Rng,
    space: AddressSpace,
    constants: Rc<Constants>,
    /// How many of every 16 generated numbers are small. Real code needs small ones to get far.
    small_share: u8,
    /// By their start.
    buffers: BTreeMap<u64, InputBuffer>,
    /// The first bytes of a global on entry, by its address. With none, all are made up.
    pub given_globals: BTreeMap<u64, Vec<Byte>>,
    /// The result type of an unknown function and its first results, by its address.
    pub given_results: BTreeMap<u64, (String, Vec<Datum>)>,
    /// Unknown functions overwrite what they may, and return pointers that they were given.
    pub calls_write: bool,
    pub calls_return_escaped: bool,
    /// By their stamp and, where that is not enough, their address.
    bytes: FxHashMap<(u32, u64), Byte>,
    /// The last stamp of each kind.
    stamps: [u32; 2],
    /// Keyed by a text that identifies the call.
    pub answers: FxHashMap<String, Rc<Answer>>,
    /// For a call that only reads, the different states of memory that it has met.
    pub states_read: FxHashMap<String, Vec<Snapshot>>,
    /// What the caller can reach in the end, by the number of events before.
    pub endings: BTreeMap<usize, Rc<Reach>>,
    pub handles: Handle,
    /// The starts of the buffers that unknown functions returned as `noalias`.
    pub unshared: Vec<u64>,
    /// The buffer that stands for the variable arguments of the function under test.
    pub variadic: Option<u64>,
    /// Two pointers that the function is given may lead to the same object.
    pub has_aliases: bool,
}

struct InputBuffer {
    size: u64,
    /// The address that `name` stands for.
    pointer: u64,
    name: String,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BufferShape {
    pub least_size: u64,
    /// With it, the object begins at the pointer and has just this size.
    pub size: Option<u64>,
    /// How far the pointer lies past a multiple of 256.
    pub misalignment: u8,
}

impl World {
    pub(crate) fn new(program: &Program, constants: Rc<Constants>, seed: u64) -> World {
        World {
            random: Rng::with_seed(seed),
            space: program.space,
            constants,
            small_share: [15, 12, 8, 2][(seed % 4) as usize],
            buffers: BTreeMap::new(),
            given_globals: BTreeMap::new(),
            given_results: BTreeMap::new(),
            bytes: FxHashMap::default(),
            answers: FxHashMap::default(),
            calls_write: false,
            calls_return_escaped: false,
            stamps: [0, FIRST_BYTE_STAMP],
            states_read: FxHashMap::default(),
            endings: BTreeMap::new(),
            handles: 0,
            unshared: Vec::new(),
            variadic: None,
            has_aliases: false,
        }
    }

    /// For a function that is compared with no other.
    pub(crate) fn alone(program: &Program, function: GlobalId, seed: u64) -> World {
        World::new(program, Rc::new(Constants::of(&[(program, function)])), seed)
    }

    /// Whether any run has taken input from it.
    pub(crate) fn was_consulted(&self) -> bool {
        !self.bytes.is_empty() || self.answers.values().any(|answer| answer.result != Datum::ZERO)
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        // Drawn as 32 bits, so that every target gives the same.
        options.get(self.random.u32(..options.len().max(1) as u32) as usize).copied()
    }

    /// For all public memory from now on.
    pub(crate) fn new_stamp(&mut self) -> u32 {
        self.stamps[0] = (self.stamps[0] + 1) % FIRST_BYTE_STAMP;
        self.stamps[0]
    }

    /// The first of `count` stamps, each for one byte.
    pub(crate) fn new_stamps(&mut self, count: usize) -> u32 {
        let first = self.stamps[1];
        self.stamps[1] = first.wrapping_add(count as u32) | FIRST_BYTE_STAMP;
        first
    }

    /// A value that keeps the promise, if a few tries find one.
    pub(crate) fn draw(
        &mut self,
        module: &Module,
        ty: Type,
        promise: &Contract,
    ) -> RunResult<Datum> {
        Datum::filled(module, ty, &mut |ty, scalar| {
            if !module.context().is_pointer(ty) {
                return Datum::of(self.number(scalar, promise));
            }
            let is_null = self.random.u8(..8) == 0 && promise.allows(0);
            let name = format!("buffer {}", self.buffers.len() + 1);
            let least_size = promise.dereferenceable.max(promise.dereferenceable_or_null);
            let shape = BufferShape { least_size, ..BufferShape::default() };
            Datum::of(if is_null { 0 } else { self.buffer(shape, name).unwrap_or(0).into() })
        })
    }

    pub(crate) fn number(&mut self, scalar: Scalar, promise: &Contract) -> u128 {
        let mut tries = (0..16).map(|_| match scalar {
            Scalar::Integer(width) => self.integer(width),
            Scalar::Float(_) => self.float(scalar),
        });
        let allowed =
            tries.find(|bits| promise.allows(*bits) && is_of_allowed_class(promise, scalar, *bits));
        let first_allowed =
            promise.ranges.first().and_then(|list| list.first()).map(|range| range.0);
        allowed.or(first_allowed).unwrap_or(0)
    }

    fn float(&mut self, scalar: Scalar) -> u128 {
        let (constants, sign) = (self.constants.clone(), scalar.width().sign_bit());
        let value = match self.random.u8(..8) {
            0 if let Some((from, bits)) = self.pick(&constants.floats)
                && from == scalar =>
            {
                return bits ^ if self.random.u8(..4) == 0 { sign } else { 0 };
            }
            1 => FLOATS[self.random.u8(..2) as usize],
            _ if self.random.u8(..16) < self.small_share => {
                f64::from(self.random.i8(-20..60)) / 4.0
            }
            // All its digits are in use, so that rounding shows.
            2 | 3 => (self.random.f64() - 0.5) * 100.0,
            _ => FLOATS[self.random.u8(..FLOATS.len() as u8) as usize],
        };
        literal::float_bits(value, scalar).unwrap_or(0)
    }

    fn integer(&mut self, width: Width) -> u128 {
        let (constants, near) = (self.constants.clone(), self.random.i8(-1..=1) as u128);
        let bits = match self.random.u8(..12) {
            0..=2 if let Some(edge) = self.pick(&constants.thresholds) => {
                (edge as u128).wrapping_add(near)
            }
            kind if self.random.u8(..16) < self.small_share => {
                self.random.u8(..[2, 4, 12, 12][kind as usize % 4]).into()
            }
            3 | 8
                if let Some((a, b)) =
                    self.pick(&constants.integers).zip(self.pick(&constants.integers)) =>
            {
                let related = [a, a, a.wrapping_neg(), !a, a.wrapping_sub(b), a.wrapping_add(b)];
                (self.pick(&related).unwrap_or(a) as u128).wrapping_add(near)
            }
            0 | 2 => self.random.i8(-20..100) as u128,
            1 | 3 => near,
            4 | 5 => width.sign_bit().wrapping_add(near),
            6 => (1u128 << self.random.u32(..width.bits())).wrapping_add(near),
            // The longest shifts.
            9 => u128::from(width.bits() - 1).wrapping_add(near),
            _ => self.random.u128(..),
        };
        width.wrap(bits)
    }

    /// The pointer to a new buffer, if there is room.
    pub(crate) fn buffer(&mut self, shape: BufferShape, name: String) -> Option<u64> {
        let last = self.buffers.last_key_value().map(|(start, buffer)| start + buffer.size);
        let after = last.unwrap_or(self.space.start(Region::Input));
        let aligned = (after + self.space.gap).next_multiple_of(LEAD_BYTES);
        let pointer = aligned + LEAD_BYTES + u64::from(shape.misalignment);
        let start = if shape.size.is_some() { pointer } else { aligned };
        let end = pointer.checked_add(shape.size.unwrap_or(shape.least_size.max(BUFFER_BYTES)))?;
        if self.space.region(end) != Some(Region::Input) {
            return None;
        }
        self.buffers.insert(start, InputBuffer { size: end - start, pointer, name });
        Some(pointer)
    }

    /// Decides what a buffer holds on entry.
    pub(crate) fn give(&mut self, address: u64, bytes: &[Byte]) {
        let given = (address..).map(|address| (0, address)).zip(bytes.iter().copied());
        self.bytes.extend(given.filter(|(_, byte)| byte.mark != Mark::Undecided));
    }

    /// The start and the size.
    pub(crate) fn buffer_at(&self, address: u64) -> Option<(u64, u64)> {
        let (start, buffer) = self.buffers.range(..=address).next_back()?;
        (address - start <= buffer.size).then_some((*start, buffer.size))
    }

    /// The name of a buffer, and the offset from the pointer to it.
    pub(crate) fn name_at(&self, address: u64) -> Option<(&str, i64)> {
        let buffer = &self.buffers[&self.buffer_at(address)?.0];
        Some((&buffer.name, address.wrapping_sub(buffer.pointer) as i64))
    }

    /// `byte`, or what has been decided of it.
    pub(crate) fn known(&self, address: u64, byte: Byte) -> Byte {
        byte.stamp()
            .and_then(|stamp| self.bytes.get(&key(stamp, address)))
            .map_or(byte, |known| *known)
    }

    /// `byte`, unless that is undecided: then what is at `address`, which `proposal` may decide.
    pub(crate) fn decided(&mut self, address: u64, byte: Byte, proposal: Option<Byte>) -> Byte {
        let Some(stamp) = byte.stamp() else { return byte };
        // Bytes that are copied before they are loaded get values that read as small numbers.
        let mut drawn =
            || Byte::of(if address.is_multiple_of(4) { self.random.u8(..8) } else { 0 });
        *self
            .bytes
            .entry(key(stamp, address))
            .or_insert_with(|| proposal.unwrap_or_else(&mut drawn))
    }
}

fn key(stamp: u32, address: u64) -> (u32, u64) {
    (stamp, if stamp < FIRST_BYTE_STAMP { address } else { 0 })
}
