//! Loads and stores: from typed values to bytes and back.

use std::ops::Range;

use super::compute::regrouped;
use super::datum::{self, Datum, Word};
use super::machine::Machine;
use super::memory::{Byte, Mark, Object, Region};
use super::program::Program;
use super::world::BUFFER_BYTES;
use super::{RunResult, undefined, unsupported, wide};
use crate::eval::Contract;
use crate::eval::Width;
use crate::ir::{Constant, ConstantKind, Module, Type, VariableKind};

const BYTE: Width = Width::new(8).expect("it is a width");

impl Machine<'_> {
    /// Input that nothing has read yet is generated to suit `ty` and `promise`.
    pub(crate) fn load(&mut self, address: u64, ty: Type, promise: &Contract) -> RunResult<Datum> {
        let module = &self.program.module;
        let size = size_of(module, ty)?;
        let bytes = self.bytes_at(address, size)?;
        if bytes.iter().all(|byte| byte.mark != Mark::Undecided) {
            return decode(module, ty, bytes);
        }
        let drawn = self.world.draw(module, ty, promise)?;
        let mut proposal = vec![Byte::default(); size as usize];
        encode(self.program, ty, &drawn, &mut proposal)?;
        decode(module, ty, &self.read(address, size, &proposal)?)
    }

    pub(crate) fn store(&mut self, address: u64, ty: Type, value: &Datum) -> RunResult<()> {
        let program = self.program;
        encode(program, ty, value, self.writable(address, size_of(&program.module, ty)?)?)?;
        self.note_write(address, Some(ty));
        Ok(())
    }

    /// A copy of the bytes. Those not yet decided become `proposal`, or else are drawn.
    pub(crate) fn read(
        &mut self,
        address: u64,
        size: u64,
        proposal: &[Byte],
    ) -> RunResult<Vec<Byte>> {
        let mut bytes = self.bytes_at(address, size)?.to_vec();
        self.charge(size / 64)?;
        if bytes.iter().any(|byte| byte.mark == Mark::Undecided) {
            for (index, byte) in bytes.iter_mut().enumerate() {
                *byte =
                    self.world.decided(address + index as u64, *byte, proposal.get(index).copied());
            }
            let (object, range) = self.accessible(address, size, "load")?;
            object.bytes_mut()[range].copy_from_slice(&bytes);
        }
        Ok(bytes)
    }

    pub(crate) fn writable(&mut self, address: u64, size: u64) -> RunResult<&mut [Byte]> {
        self.charge(size / 64)?;
        self.note_write(address, None);
        if size == 0 {
            return Ok(&mut []);
        }
        self.accessible(address, size, "store").map(|(object, range)| object.write(range))
    }

    /// The bytes from `address` to the end of its object, if it has one.
    pub(crate) fn room_at(&mut self, address: u64) -> RunResult<Option<u64>> {
        Ok(self.object_at(address)?.map(|(object, offset)| (object.bytes.len() - offset) as u64))
    }

    fn bytes_at(&mut self, address: u64, size: u64) -> RunResult<&[Byte]> {
        if size == 0 {
            return Ok(&[]);
        }
        self.accessible(address, size, "load").map(|(object, range)| &object.bytes[range])
    }

    fn accessible(
        &mut self,
        address: u64,
        size: u64,
        action: &str,
    ) -> RunResult<(&mut Object, Range<usize>)> {
        let region = self.program.space.region(address);
        let Some((object, offset)) = self.object_at(address)? else {
            return undefined(match region {
                _ if address == 0 => format!("{action} through a null pointer"),
                Some(Region::Heap) => format!("{action} outside any object, or after its free"),
                Some(Region::Stack) => {
                    format!("{action} outside any object, or after its function returned")
                }
                _ => format!("{action} outside any object"),
            });
        };
        let length = object.bytes.len();
        if size > (length - offset) as u64 {
            return undefined(format!(
                "{action} of {size} bytes at offset {offset} of an object of {length}"
            ));
        }
        if object.is_constant && action == "store" {
            return undefined("store to a constant");
        }
        // A load of a local outside its lifetime only gives poison.
        match region {
            _ if !object.is_dead => {}
            Some(Region::Stack) if action == "load" => {}
            Some(Region::Stack) => return undefined("store to a local outside its lifetime"),
            _ => return undefined(format!("{action} of memory after its free")),
        }
        Ok((object, offset..offset + size as usize))
    }

    /// Globals and buffers are allocated on first use.
    pub(crate) fn object_at(&mut self, address: u64) -> RunResult<Option<(&mut Object, usize)>> {
        match self.program.space.region(address) {
            Some(Region::Static) if self.memory.find(address).is_none() => {
                self.create_global(address)?
            }
            Some(Region::Input) if self.memory.find(address).is_none() => {
                if let Some((start, size)) = self.world.buffer_at(address) {
                    self.memory.insert(start, size, Byte::undecided(self.escaped.stamp))?;
                }
            }
            None if self.null_is_valid
                && address < BUFFER_BYTES
                && self.memory.find(0).is_none() =>
            {
                self.memory.insert(0, BUFFER_BYTES, Byte::undecided(self.escaped.stamp))?;
            }
            _ => {}
        }
        Ok(self.memory.find(address))
    }

    fn create_global(&mut self, address: u64) -> RunResult<()> {
        let program = self.program;
        let Some((start, global)) = program.static_at(address) else { return Ok(()) };
        let variable = program.module.variable(global.id);
        if let Some(variable) = variable
            && matches!(program.module.storage_class(global.id), "Private" | "Workgroup" | "Output")
        {
            let (declared, bytes) = (
                program.module.declarations(),
                self.memory.insert(start, global.size, Byte::UNDEF)?.bytes_mut(),
            );
            let initial = declared
                .definition(&declared.globals[&global.id].0)
                .and_then(|record| record.id(1));
            let size = size_of(&program.module, variable.value_type)? as usize;
            return initial.map_or(Ok(()), |id| {
                let value = super::spirv::fitted(
                    &program.module,
                    program.declared(id, 0)?,
                    variable.value_type,
                )?;
                encode(
                    program,
                    variable.value_type,
                    &value,
                    &mut bytes[..size.min(global.size as usize)],
                )
            });
        }
        let initializer = variable.and_then(|variable| variable.initializer);
        let given = self.world.given_globals.get(&start).cloned();
        if initializer.is_none() && global.size > 0 && given.is_none() && !self.options.stub_calls {
            return unsupported(format!("the external variable @{}", program.name(global.id)));
        }
        self.charge(global.size / 64)?;
        let fill = initializer.map_or(Byte::UNDECIDED, |_| Byte::default());
        let object = self.memory.insert(start, global.size, fill)?;
        object.is_constant =
            variable.is_some_and(|variable| variable.kind == VariableKind::Constant);
        if let Some(value) = initializer {
            initialize(program, value, object.bytes_mut())?;
        }
        if let Some(given) = given.filter(|_| !object.is_constant || initializer.is_none()) {
            if given.is_empty() {
                object.bytes_mut().fill(Byte::UNDECIDED);
            }
            for (byte, given) in object.bytes_mut().iter_mut().zip(given) {
                *byte = given;
            }
        }
        if self.escaped.stamp != 0 && !object.is_constant && !program.is_private(start) {
            object.renew(self.escaped.stamp);
        }
        if !object.is_constant
            && global.size > 0
            && self.counterpart.is_some_and(|other| other.constructors != program.constructors)
        {
            self.choices.nondeterminism = Some("what the constructors of the module have done");
        }
        Ok(())
    }
}

pub(crate) fn size_of(module: &Module, ty: Type) -> RunResult<u64> {
    module.store_size(ty).map_or_else(|| datum::unsupported_type(module, ty), Ok)
}

/// Writes a constant into zeroed memory, without building it as one value.
fn initialize(program: &Program, constant: Constant, bytes: &mut [Byte]) -> RunResult<()> {
    let (module, context) = (&program.module, program.module.context());
    let ty = context.constant_type(constant);
    let Some(bytes) = bytes.get_mut(..size_of(module, ty)? as usize) else {
        return unsupported("an initializer larger than its variable");
    };
    match context.constant_kind(constant) {
        ConstantKind::Zero => {}
        ConstantKind::Undef | ConstantKind::Poison => bytes.fill(Byte::UNDEF),
        ConstantKind::Bytes(text) => {
            for (byte, character) in bytes.iter_mut().zip(text) {
                byte.bits = *character;
            }
        }
        ConstantKind::Aggregate(members) if context.is_aggregate(ty) => {
            for (member, index) in members.iter().zip(0..) {
                let offset = module.member_offset(ty, index).unwrap_or(0) as usize;
                initialize(program, *member, bytes.get_mut(offset..).unwrap_or_default())?;
            }
        }
        _ => encode(program, ty, &program.constant(constant)?, bytes)?,
    }
    Ok(())
}

/// `bytes` is as long as the type's store size.
pub(super) fn decode(module: &Module, ty: Type, bytes: &[Byte]) -> RunResult<Datum> {
    let is_big_endian = module.data_layout().is_big_endian();
    let Some(count) = module.context().member_count(ty).or_else(|| wide::bits(module, ty)) else {
        let (width, mut word) = (datum::scalar(module, ty)?.width(), Word::default());
        for index in 0..bytes.len() {
            let byte = bytes[if is_big_endian { index } else { bytes.len() - 1 - index }];
            if byte.mark == Mark::Poison {
                return Ok(Datum::Poison);
            }
            word.bits = word.bits << 8 | u128::from(byte.bits);
            word.undefined = word.undefined << 8 | u128::from(byte.undefined);
            word.free = word.free << 8 | u128::from(byte.free);
            word.origin = byte.origin;
        }
        if width.bits() >= 8 && bytes.iter().all(|byte| *byte == Byte::UNDEF) {
            return Ok(Datum::undef(width));
        }
        return Ok(Datum::Word(Word {
            bits: width.wrap(word.bits),
            undefined: width.wrap(word.undefined),
            free: width.wrap(word.free),
            ..word
        }));
    };
    datum::members(module, ty)?;
    if let Some(lane) = packed_lane(module, ty) {
        let whole = bytes.iter().map(|byte| decode(module, Type::I8, &[*byte]));
        let mut lanes =
            regrouped(&Datum::Parts(whole.collect::<RunResult<_>>()?), BYTE, lane, is_big_endian);
        lanes.truncate(count as usize);
        return Ok(Datum::Parts(lanes.into()));
    }
    let members = (0..count).map(|index| {
        let (member, range) = member_place(module, ty, index)?;
        decode(module, member, &bytes[range])
    });
    members.collect::<RunResult<_>>().map(Datum::Parts)
}

pub(super) fn encode(
    program: &Program,
    ty: Type,
    value: &Datum,
    bytes: &mut [Byte],
) -> RunResult<()> {
    let (module, context) = (&program.module, program.module.context());
    let is_big_endian = module.data_layout().is_big_endian();
    match value {
        Datum::Poison | Datum::Word(_) => {
            encode_scalar(program, value, context.is_pointer(ty), bytes)
        }
        Datum::Parts(parts) => match packed_lane(module, ty) {
            Some(lane) => {
                for (byte, part) in
                    bytes.chunks_mut(1).zip(regrouped(value, lane, BYTE, is_big_endian))
                {
                    encode(program, Type::I8, &part, byte)?;
                }
            }
            None => {
                bytes.fill(Byte::UNDEF);
                for (part, index) in parts.iter().zip(0..) {
                    let (member, range) = member_place(module, ty, index)?;
                    encode(program, member, part, &mut bytes[range])?;
                }
            }
        },
    }
    Ok(())
}

pub(super) fn encode_scalar(
    program: &Program,
    value: &Datum,
    is_pointer: bool,
    bytes: &mut [Byte],
) {
    let Datum::Word(word) = value else {
        return bytes.fill(Byte::POISON);
    };
    let mark = match word.bits as u64 {
        _ if !is_pointer => Mark::Plain,
        address if program.is_private(address) => Mark::PrivateAddress,
        _ => Mark::Address,
    };
    let [bits, undefined, free] = [word.bits, word.undefined, word.free].map(u128::to_le_bytes);
    for (byte, at) in bytes.iter_mut().zip(0..16) {
        *byte = Byte {
            bits: bits[at],
            undefined: undefined[at],
            free: free[at],
            origin: word.origin,
            mark,
        };
    }
    if program.module.data_layout().is_big_endian() {
        bytes.reverse();
    }
}

/// The width of a vector's lanes, if they do not lie as the elements of an array would.
fn packed_lane(module: &Module, ty: Type) -> Option<Width> {
    if wide::bits(module, ty).is_some() {
        return Some(wide::BIT);
    }
    if module.context().vector_shape(ty).is_none() || !module.dialect().packs_vector_lanes() {
        return None;
    }
    let width = datum::lane_type(module, ty)?.width();
    (module.member_offset(ty, 8) != Some(width.bits().into())).then_some(width)
}

fn member_place(module: &Module, ty: Type, index: u64) -> RunResult<(Type, Range<usize>)> {
    let member = module.context().member_type(ty, index).zip(module.member_offset(ty, index));
    let Some((member, offset)) = member else { return datum::unsupported_type(module, ty) };
    Ok((member, offset as usize..(offset + size_of(module, member)?) as usize))
}
