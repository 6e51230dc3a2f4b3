//! Calls of functions that have no body, and volatile accesses. What we cannot run is an event.

use super::code::Step;
use super::datum::Datum;
use super::machine::Machine;
use super::memory::{Byte, Mark, Region};
use super::observation::{Event, Seen};
use super::program::Program;
use super::world::{Answer, World, Write};
use super::{Ending, RunResult, libc, undefined, unsupported};
use crate::ir::{Flags, Global, Instruction, MemoryAccess, Type, VariableKind};

/// How many bytes behind a pointer argument are read or written.
const REACH_BYTES: usize = 256;

const EVENT_BYTES: u64 = 1024;

impl Machine<'_> {
    pub(crate) fn call_outside(
        &mut self,
        step: &Step,
        address: u64,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<Datum> {
        let program = self.program;
        let callee = program.statics.get(&address).map(|global| global.id);
        let is_input = program.space.region(address) == Some(Region::Input);
        let name = match callee {
            Some(id) if program.module.variable(id).is_none() => program.name(id),
            None if is_input => String::new(),
            _ => return undefined("a call through a pointer to no function"),
        };
        if self.options.stub_calls && program.module.is_volatile(&step.operation.instruction) {
            self.note_volatile_call(&name, types, arguments)?;
        }
        let known = match name.strip_prefix("llvm.") {
            Some(rest) => self.intrinsic(step, rest, arguments)?,
            None => self.library_call(step, &name, arguments)?,
        };
        match known {
            Some(result) => Ok(result),
            None if !self.options.stub_calls
                && !self.world.given_results.contains_key(&address) =>
            {
                unsupported(format!("the function @{name}"))
            }
            None => self.stub(step, &name, address, types, arguments),
        }
    }

    /// Notes what a load or a store means to a comparison.
    pub(crate) fn note_access(
        &mut self,
        step: &Step,
        address: u64,
        stored: Option<Datum>,
    ) -> RunResult<()> {
        let (context, access) = (self.program.module.context(), &*step.operation.instruction);
        let has = |kind| context.attachment(access.attachments, kind).is_some();
        if self.world.has_aliases && (has("tbaa") || has("noalias")) {
            self.nondeterminism = Some("whether these arguments may alias");
        }
        if access.flags.contains(Flags::VOLATILE) && !self.program.is_private(address) {
            let seen = stored
                .map(|value| self.see(step.operation.operand_type, &value, false))
                .transpose()?;
            let what =
                format!("a volatile {} at {}", access.opcode.name(), self.pointer_text(address));
            self.record(Event { what, arguments: seen.into_iter().collect() })?;
        }
        Ok(())
    }

    /// A volatile copy or fill is an event if it touches memory that others can see.
    fn note_volatile_call(
        &mut self,
        name: &str,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<()> {
        let program = self.program;
        let operation = name.split('.').nth(1).unwrap_or(name);
        for (index, (ty, argument)) in types.iter().zip(arguments).enumerate() {
            if !program.module.context().is_pointer(*ty) {
                continue;
            }
            let address = self.defined(argument, "the address")? as u64;
            if !program.is_private(address) {
                let place = self.pointer_text(address);
                let what = format!("a volatile {operation} with {place} as argument {index}");
                self.record(Event { what, arguments: Vec::new() })?;
            }
        }
        Ok(())
    }

    fn stub(
        &mut self,
        step: &Step,
        name: &str,
        address: u64,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<Datum> {
        let (module, call) = (&self.program.module, &*step.operation.instruction);
        if libc::is_rewritable(name) {
            self.nondeterminism = Some("a library function that compilers rewrite");
        }
        let effects = module.call_memory_effects(call);
        let seen = (types.iter().zip(arguments).enumerate()).map(|(index, (ty, value))| {
            let is_read = effects.arguments.contains(MemoryAccess::READ)
                && !self.argument_has(
                    call,
                    index,
                    &["writeonly", "readnone", "initializes", "sret"],
                );
            self.see(*ty, value, is_read)
        });
        let seen = seen.collect::<RunResult<Vec<Seen>>>()?;
        let event =
            Event { what: format!("a call of {}", self.pointer_text(address)), arguments: seen };
        // A call that writes nothing may be moved, merged or dropped, so its result depends only on
        // its arguments.
        let ends = module.never_returns(call);
        let is_read_only = !ends
            && (!effects.overall().contains(MemoryAccess::WRITE)
                || self.is_read_only_in_other_version(name));
        let key = if is_read_only {
            event.anonymous_text()
        } else {
            format!("{} {}", self.events.len(), event.what)
        };
        let result_type = crate::language::type_text(module, call.ty);
        let key = format!("{key} {result_type}");
        let count = self.calls.entry(address).or_default();
        let given = self.world.given_results.get(&address).filter(|(ty, _)| *ty == result_type);
        let given = given.and_then(|(_, results)| results.get(*count).cloned());
        *count += 1;
        if !is_read_only {
            self.record(event)?;
        }
        if ends {
            return Err(Ending::Aborted(format!("a call of {}", self.pointer_text(address))));
        }
        if !self.world.answers.contains_key(&key) {
            let result = match call.has_result() && call.ty != Type::TOKEN {
                _ if let Some(given) = given => given,
                true => self.world.draw(module, call.ty, &step.promise)?,
                false => Datum::ZERO,
            };
            let writes =
                if is_read_only { Vec::new() } else { self.invent_writes(call, types, arguments)? };
            self.world.answers.insert(key.clone(), Answer { result, writes });
        }
        let Answer { result, writes } = self.world.answers[&key].clone();
        for write in writes {
            let base = match write.argument.map(|index| arguments.get(index)) {
                Some(Some(Datum::Word(pointer))) => pointer.bits as u64,
                _ => 0,
            };
            if let Some((object, offset)) = self.object_at(base.wrapping_add(write.offset))?
                && let Some(byte) = object.bytes.get_mut(offset)
            {
                *byte = Byte::of(write.bits);
            }
        }
        let returned =
            (0..arguments.len()).find(|index| self.argument_has(call, *index, &["returned"]));
        Ok(returned.map_or(result, |index| arguments[index].clone()))
    }

    /// The callee fills in the locals that it is given, and changes a bit of each and of each
    /// public counter, to expose code that assumes that they are unchanged.
    fn invent_writes(
        &mut self,
        call: &Instruction,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<Vec<Write>> {
        let (program, mut writes) = (self.program, Vec::new());
        let (context, effects) =
            (program.module.context(), program.module.call_memory_effects(call));
        for (index, (ty, value)) in types.iter().zip(arguments).enumerate() {
            let is_written = effects.arguments.contains(MemoryAccess::WRITE)
                && context.is_pointer(*ty)
                && !self.argument_has(call, index, &["readonly", "readnone", "byval"]);
            let (Datum::Word(pointer), true) = (value, is_written) else { continue };
            let is_local = matches!(
                program.space.region(pointer.bits as u64),
                Some(Region::Stack | Region::Heap)
            );
            if !is_local {
                continue;
            }
            let Some((object, start)) = self.memory.find(pointer.bits as u64) else { continue };
            for (byte, offset) in object.bytes[start..].iter().take(REACH_BYTES).zip(0..) {
                let bits = match (byte.undefined, byte.mark, offset) {
                    (1.., _, 0) => self.world.random.u8(..2),
                    (1.., ..) => 0,
                    (_, Mark::Plain, 0) => byte.bits ^ 1,
                    _ => continue,
                };
                writes.push(Write { argument: Some(index), offset, bits });
            }
        }
        let statics = self.memory.objects.range(..program.space.start(Region::Input));
        if effects.other.contains(MemoryAccess::WRITE) {
            for (address, object) in statics {
                if let Some(Global::Variable(variable)) =
                    program.module.global(program.statics[address].id)
                    && variable.kind == VariableKind::Global
                    && !variable.header.linkage.is_local()
                    && context.integer_bits(variable.value_type).is_some()
                {
                    writes.push(Write {
                        argument: None,
                        offset: *address,
                        bits: object.bytes[0].bits ^ 1,
                    });
                }
            }
        }
        Ok(writes)
    }

    /// Whether the other version knows that the function writes nothing.
    fn is_read_only_in_other_version(&self, name: &str) -> bool {
        self.program.other.as_ref().is_some_and(|other| {
            let context = other.context();
            let id = context
                .find_symbol(name)
                .and_then(|name| context.find_global_id(crate::ir::Name::Text(name)));
            id.and_then(|id| other.function(id)).is_some_and(|function| {
                !other
                    .declared_memory_effects(function.attributes())
                    .overall()
                    .contains(MemoryAccess::WRITE)
            })
        })
    }

    fn argument_has(&self, call: &Instruction, index: usize, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.program.module.argument_attribute(call, index, key).is_some())
    }

    fn record(&mut self, event: Event) -> RunResult<()> {
        self.events.push(event);
        self.memory.reserve(EVENT_BYTES)?;
        self.charge(50)
    }

    /// A value as something outside sees it, with what it points to if that `is_read`.
    pub(crate) fn see(&mut self, ty: Type, value: &Datum, is_read: bool) -> RunResult<Seen> {
        let module = &self.program.module;
        let text = super::literal::text(module, ty, value, &|address| self.pointer_text(address));
        let mut seen = Seen { text, value: value.clone(), private: Vec::new(), contents: None };
        let mut scalars = Vec::new();
        value.try_map(&mut |scalar| {
            scalars.push(scalar.clone());
            Ok(scalar.clone())
        })?;
        let mut scalars = scalars.into_iter();
        if ty != Type::VOID && ty != Type::TOKEN && ty != Type::METADATA {
            Datum::filled(module, ty, &mut |ty, _| {
                let is_private = match scalars.next() {
                    Some(Datum::Word(word)) if module.context().is_pointer(ty) => {
                        self.program.is_private(word.bits as u64)
                    }
                    _ => false,
                };
                seen.private.push(is_private);
                Datum::ZERO
            })?;
        }
        if let (Datum::Word(pointer), true) = (value, is_read && module.context().is_pointer(ty))
            && let Some((object, start)) = self.object_at(pointer.bits as u64)?
        {
            let bytes = object.bytes[start..].iter().take(REACH_BYTES).copied().collect();
            seen.contents = Some((pointer.bits as u64, bytes));
        }
        Ok(seen)
    }

    fn pointer_text(&self, address: u64) -> String {
        pointer_text(self.program, self.world, address)
    }
}

pub(crate) fn pointer_text(program: &Program, world: &World, address: u64) -> String {
    let place = match program.space.region(address) {
        Some(Region::Stack) => return "a local".into(),
        Some(Region::Heap) => return "a heap object".into(),
        Some(Region::Input) => {
            world.name_at(address).map(|(name, offset)| (name.to_owned(), offset))
        }
        _ => program.static_at(address).map(|(start, object)| {
            (format!("@{}", program.name(object.id)), (address - start) as i64)
        }),
    };
    match place {
        Some((name, 0)) => name,
        Some((name, offset)) => format!("{name}{offset:+}"),
        None => format!("{address:#x}"),
    }
}
