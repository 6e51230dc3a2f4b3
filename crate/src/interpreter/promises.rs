//! Holds the function under test to what its attributes say that it does to memory and pointers.
//!
//! A pointer knows which of that function's parameters it is based on: see [`Word::origin`].

use std::collections::BTreeMap;

use super::choice::Role;
use super::datum::{Datum, Word};
use super::machine::Machine;
use super::memory::Region;
use super::{RunResult, literal, undefined};
use crate::ir::{Function, MemoryAccess, MemoryEffects, Module, Parameter};

/// How many bytes of one access are held to `noalias`.
const TRACKED_BYTES: u64 = 256;

/// What the attributes of a function say, beyond the values that it takes and returns.
pub(crate) struct Promises {
    pub effects: MemoryEffects,
    pub parameters: Vec<ParameterPromises>,
    pub never_returns: bool,
    pub will_return: bool,
    pub null_is_valid: bool,
    pub flushes_denormals: bool,
}

pub(crate) struct ParameterPromises {
    pub access: MemoryAccess,
    /// It is `noalias`, or as good as that.
    pub is_exclusive: bool,
    pub is_dead_on_return: bool,
    is_noalias: bool,
    is_never_captured: bool,
    is_returned: bool,
}

/// How the function under test has used its pointers.
#[derive(Default)]
pub(crate) struct Accesses {
    /// Where arguments overlap: each byte that was accessed, by its address.
    bytes: BTreeMap<u64, ByteUse>,
    /// A parameter became an integer, so some pointers do not know what they are based on.
    pub lost_origin: bool,
}

struct ByteUse {
    origin: u8,
    /// It was accessed both through a `noalias` parameter and otherwise.
    is_shared: bool,
    is_written: bool,
}

impl Promises {
    pub(crate) fn of(module: &Module, function: &Function) -> Promises {
        let has = |key| module.context().has_attribute(function.attributes(), key);
        let parameters = function.parameters().iter();
        Promises {
            effects: module.declared_memory_effects(function.attributes()),
            parameters: parameters
                .map(|parameter| ParameterPromises::of(module, parameter))
                .collect(),
            never_returns: has("noreturn"),
            will_return: has("willreturn"),
            null_is_valid: has("null_pointer_is_valid"),
            flushes_denormals: !module.dialect().has_poison()
                || has("\"denormal-fp-math\"")
                || has("\"denormal-fp-math-f32\""),
        }
    }

    fn based_on(&self, origin: u8) -> Option<&ParameterPromises> {
        self.parameters.get(usize::from(origin).checked_sub(1)?)
    }
}

impl ParameterPromises {
    fn of(module: &Module, parameter: &Parameter) -> ParameterPromises {
        let context = module.context();
        let has = |key| context.has_attribute(parameter.attributes, key);
        let mut access = MemoryAccess::all();
        access.set(MemoryAccess::READ, !has("readnone") && !has("writeonly"));
        access.set(MemoryAccess::WRITE, !has("readnone") && !has("readonly"));
        let captures = context.attribute_text(parameter.attributes, "captures");
        ParameterPromises {
            access,
            is_exclusive: has("noalias") || has("sret"),
            is_dead_on_return: has("dead_on_return"),
            is_noalias: has("noalias"),
            is_never_captured: has("nocapture") || captures == Some("none"),
            is_returned: has("returned"),
        }
    }
}

impl Machine<'_> {
    /// Before `size` bytes are read or written through `pointer`.
    pub(crate) fn check_access(
        &mut self,
        pointer: &Datum,
        size: u64,
        access: MemoryAccess,
    ) -> RunResult<()> {
        let (Datum::Word(pointer), true) = (pointer, self.keeps_promises()) else { return Ok(()) };
        let (code, address) = (self.frames[0].code.clone(), pointer.bits as u64);
        let verb = if access.contains(MemoryAccess::WRITE) { "writes" } else { "reads" };
        let parameter = code.promises.based_on(pointer.origin);
        if parameter.is_some_and(|parameter| !parameter.access.contains(access)) {
            let name = self.origin_name(pointer.origin);
            return undefined(format!("it {verb} through {name}, which its attributes rule out"));
        }
        let effects = code.promises.effects;
        let allowed = if parameter.is_some() { effects.arguments } else { effects.other };
        // Of all locals, only the copy of a `byval` parameter is argument memory.
        let changes_copy = parameter.is_some() && access.contains(MemoryAccess::WRITE);
        if !allowed.contains(access)
            && (changes_copy || !self.is_local(address))
            && !self.is_constant(address)?
        {
            let place = self.pointer_text(address);
            return undefined(format!("it {verb} {place}, which its memory attribute rules out"));
        }
        let is_noalias = |origin| code.promises.based_on(origin).is_some_and(|it| it.is_noalias);
        if !self.world.has_aliases || !code.promises.parameters.iter().any(|it| it.is_noalias) {
            return Ok(());
        }
        for address in address..address.saturating_add(size.min(TRACKED_BYTES)) {
            let first = ByteUse { origin: pointer.origin, is_shared: false, is_written: false };
            let byte = self.accesses.bytes.entry(address).or_insert(first);
            byte.is_shared |= byte.origin != pointer.origin
                && (is_noalias(byte.origin) || is_noalias(pointer.origin));
            byte.is_written |= access.contains(MemoryAccess::WRITE);
            if byte.is_shared && byte.is_written {
                return undefined(
                    "memory that it changes is reached both through a noalias parameter and otherwise",
                );
            }
        }
        Ok(())
    }

    /// Before `value` is stored at `address`.
    pub(crate) fn check_store(&self, address: u64, value: &Datum) -> RunResult<()> {
        if self.is_local(address) { Ok(()) } else { self.check_capture(value, "stores") }
    }

    /// Before the function under test returns `value`.
    pub(crate) fn check_return(&self, value: &Datum) -> RunResult<()> {
        if !self.keeps_promises() {
            return Ok(());
        }
        let frame = &self.frames[0];
        if frame.code.promises.never_returns {
            return undefined("it returns, but is marked noreturn");
        }
        let mut parameters = frame.code.promises.parameters.iter().zip(self.arguments_of(frame));
        if let Some((_, Datum::Word(promised))) = parameters.find(|(it, _)| it.is_returned)
            && let Datum::Word(word) = value
            && word.undefined | promised.undefined == 0
            && word.bits != promised.bits
        {
            return undefined("it does not return the parameter that is marked returned");
        }
        self.check_capture(value, "returns")
    }

    /// Before a call that may access other memory, and write through the arguments `written`.
    pub(crate) fn check_unknown_call(
        &self,
        access: MemoryAccess,
        written: &[usize],
        arguments: &[Datum],
        ends: bool,
    ) -> RunResult<()> {
        if !self.keeps_promises() {
            return Ok(());
        }
        let promises = &self.frames[0].code.promises;
        if ends && promises.will_return {
            return undefined("it calls a function that does not return, but is marked willreturn");
        }
        if !(promises.effects.other | promises.effects.inaccessible).contains(access) {
            return undefined(
                "it calls a function that may do what its memory attribute rules out",
            );
        }
        for argument in written.iter().filter_map(|index| arguments.get(*index)) {
            if let Datum::Word(Word { origin, .. }) = argument
                && promises
                    .based_on(*origin)
                    .is_some_and(|it| !it.access.contains(MemoryAccess::WRITE))
            {
                let name = self.origin_name(*origin);
                return undefined(format!(
                    "it lets a callee write through {name}, which its attributes rule out"
                ));
            }
        }
        Ok(())
    }

    /// A function that is called while arguments overlap may have promised that its own do not.
    pub(crate) fn note_entry(&mut self, promises: &Promises) {
        self.choices.flushes_denormals |= promises.flushes_denormals;
        let is_callee = !self.frames.is_empty();
        if is_callee && self.world.has_aliases && promises.parameters.iter().any(|it| it.is_noalias)
        {
            self.choices.nondeterminism = Some(super::outside::ALIASING);
        }
    }

    fn check_capture(&self, value: &Datum, verb: &str) -> RunResult<()> {
        if let Datum::Word(Word { origin: origin @ 1.., bits: 1.., .. }) = value
            && self.keeps_promises()
            && self.frames[0].code.promises.based_on(*origin).is_some_and(|it| it.is_never_captured)
        {
            let name = self.origin_name(*origin);
            return undefined(format!("it {verb} {name}, which is marked captures(none)"));
        }
        Ok(())
    }

    /// The version after is blamed only for what it is sure to have done.
    fn keeps_promises(&self) -> bool {
        match self.choices.role {
            _ if self.frames.is_empty() => false,
            Role::Alone => false,
            Role::Before => true,
            Role::After => !self.accesses.lost_origin,
        }
    }

    fn is_local(&self, address: u64) -> bool {
        matches!(self.program.space.region(address), Some(Region::Stack | Region::Heap))
    }

    fn is_constant(&mut self, address: u64) -> RunResult<bool> {
        Ok(self.object_at(address)?.is_some_and(|(object, _)| object.is_constant))
    }

    fn origin_name(&self, origin: u8) -> String {
        let parameter = &self.frames[0].code.function.parameters()[usize::from(origin) - 1];
        literal::parameter_name(&self.program.module, parameter)
    }
}
