//! All that lies outside a function: its caller's memory, and what unknown functions answer.
//!
//! Each part is made up when a run first needs it, to suit the type it is read with, and then kept.
//! So a linked structure grows as it is walked, and a second run meets the same world.

use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::datum::Datum;
use super::memory::{AddressSpace, Byte, Mark, Region};
use super::program::Program;
use super::{RunResult, literal};
use crate::eval::Contract;
use crate::eval::{Scalar, Width};
use crate::ir::{GlobalId, Module, Opcode, Type};

/// A buffer's bytes before the pointer to it, and after.
const LEAD_BYTES: u64 = 256;
pub(crate) const BUFFER_BYTES: u64 = 2048;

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
    /// The constants that the function compares with, which are the edges of its cases.
    thresholds: Vec<i128>,
    /// How many of every 16 generated numbers are small. Real code needs small ones to get far.
    small_share: u8,
    /// By their start.
    buffers: BTreeMap<u64, InputBuffer>,
    /// The first bytes of a global on entry, by its address. With none, all are made up.
    pub given_globals: BTreeMap<u64, Vec<Byte>>,
    /// The result type of an unknown function and its first results, by its address.
    pub given_results: BTreeMap<u64, (String, Vec<Datum>)>,
    bytes: FxHashMap<u64, Byte>,
    /// Keyed by a text that identifies the call.
    pub answers: FxHashMap<String, Answer>,
    /// Two arguments point to the same buffer.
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

#[derive(Clone)]
pub(crate) struct Answer {
    pub result: Datum,
    pub writes: Vec<Write>,
}

/// A byte that an unknown function writes.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    /// The argument that `offset` is added to, unless that is an address itself.
    pub argument: Option<usize>,
    pub offset: u64,
    pub bits: u8,
}

impl World {
    pub(crate) fn new(program: &Program, function: GlobalId, seed: u64) -> World {
        let context = program.module.context();
        let tests = program.module.function(function).into_iter().flat_map(|function| {
            let all = function.instructions().map(|id| &function[id]);
            all.filter(|instruction| matches!(instruction.opcode, Opcode::ICmp(_) | Opcode::Switch))
        });
        let constants = tests
            .flat_map(|test| &test.operands)
            .filter_map(|operand| context.as_signed(operand.as_constant()?));
        World {
            random: Rng::with_seed(seed),
            space: program.space,
            thresholds: constants.take(256).collect(),
            small_share: [15, 12, 8, 2][(seed % 4) as usize],
            buffers: BTreeMap::new(),
            given_globals: BTreeMap::new(),
            given_results: BTreeMap::new(),
            bytes: FxHashMap::default(),
            answers: FxHashMap::default(),
            has_aliases: false,
        }
    }

    /// Whether any run has taken input from it.
    pub(crate) fn was_consulted(&self) -> bool {
        !self.bytes.is_empty()
            || self
                .answers
                .values()
                .any(|answer| answer.result != Datum::ZERO || !answer.writes.is_empty())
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
        let Scalar::Integer(width) = scalar else {
            let value = match self.random.u8(..16) < self.small_share {
                true => f64::from(self.random.i8(-20..60)) / 4.0,
                false => FLOATS[self.random.u8(..FLOATS.len() as u8) as usize],
            };
            return literal::float_bits(value, scalar).unwrap_or(0);
        };
        (0..16).map(|_| self.integer(width)).find(|bits| promise.allows(*bits)).unwrap_or(0)
    }

    fn integer(&mut self, width: Width) -> u128 {
        let random = &mut self.random;
        let near = random.i8(-1..=1) as u128;
        let bits = match random.u8(..8) {
            0 | 1 if !self.thresholds.is_empty() => {
                (self.thresholds[random.u32(..self.thresholds.len() as u32) as usize] as u128)
                    .wrapping_add(near)
            }
            kind if random.u8(..16) < self.small_share => {
                random.u8(..[2, 4, 12, 12][kind as usize % 4]).into()
            }
            0 | 2 => random.i8(-20..100) as u128,
            1 | 3 => near,
            4 | 5 => width.sign_bit().wrapping_add(near),
            6 => (1u128 << random.u32(..width.bits())).wrapping_add(near),
            _ => random.u128(..),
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
        let given = (address..).zip(bytes.iter().copied());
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

    /// What has been decided of the input there.
    pub(crate) fn byte_at(&self, address: u64) -> Option<Byte> {
        self.bytes.get(&address).copied()
    }

    /// `byte`, unless that is undecided: then what is at `address`, which `proposal` may decide.
    pub(crate) fn decided(&mut self, address: u64, byte: Byte, proposal: Option<Byte>) -> Byte {
        if byte.mark != Mark::Undecided {
            return byte;
        }
        // Bytes that are copied before they are loaded get values that read as small numbers.
        let mut drawn =
            || Byte::of(if address.is_multiple_of(4) { self.random.u8(..8) } else { 0 });
        *self.bytes.entry(address).or_insert_with(|| proposal.unwrap_or_else(&mut drawn))
    }
}
