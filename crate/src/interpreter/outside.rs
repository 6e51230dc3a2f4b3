//! Calls of functions that have no body, and volatile accesses. What we cannot run is an event.

use super::code::Step;
use super::datum::Datum;
use super::machine::Machine;
use super::memory::Region;
use super::observation::{Event, EventKind, Seen};
use super::program::Program;
use super::world::World;
use super::{RunResult, undefined, unsupported};
use crate::ir::{Flags, Intrinsic, Type};

pub(crate) const ALIASING: &str = "whether these arguments may alias";
pub(crate) const INVARIANCE: &str = "whether memory that is marked invariant changes";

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
        if step.intrinsic.is_none() && self.breaks_inferred_noundef(step, address, arguments) {
            return undefined(format!(
                "an argument of @{name} is poison or undef, but marked noundef"
            ));
        }
        self.check_tail_call(step, address, types, arguments)?;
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

    /// A `tail` call promises to leave the locals of its caller alone.
    fn check_tail_call(
        &mut self,
        step: &Step,
        address: u64,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<()> {
        let call = &*step.operation.instruction;
        let is_copy = matches!(
            step.intrinsic,
            Some(Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset)
        );
        if !call.flags.contains(Flags::TAIL)
            || self.counterpart.is_none()
            || step.intrinsic.is_some() && !is_copy
        {
            return Ok(());
        }
        let (first, callee) = (self.frame().first_local, self.callee(call, address));
        for (index, (ty, argument)) in types.iter().zip(arguments).enumerate() {
            if self.program.module.context().is_pointer(*ty)
                && self
                    .start_of(argument)
                    .is_some_and(|start| self.locals[first..].contains(&start))
                && !callee.effects().arguments.is_empty()
                && !callee.argument_has(index, &["byval", "readnone"])
                && !(is_copy && arguments[2] == Datum::ZERO)
            {
                return undefined("a tail call is given a local of its caller");
            }
        }
        Ok(())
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
            self.choices.nondeterminism = Some(ALIASING);
        }
        if self.world.calls_write && (has("invariant.load") || has("invariant.group")) {
            self.choices.nondeterminism = Some(INVARIANCE);
        }
        if access.flags.contains(Flags::VOLATILE) && self.is_observed(address)? {
            let seen =
                stored.map(|value| self.see(step.operation.operand_type, &value)).transpose()?;
            let what =
                format!("a volatile {} at {}", access.opcode.name(), self.pointer_text(address));
            self.record(Event::new(EventKind::VolatileAccess, what, seen.into_iter().collect()))?;
        }
        Ok(())
    }

    /// Whether a volatile access there is an event. Passes may drop locals and merge constants.
    fn is_observed(&mut self, address: u64) -> RunResult<bool> {
        let is_movable = self.program.is_movable(address);
        let is_constant = self.object_at(address)?.is_some_and(|(object, _)| object.is_constant);
        Ok(!self.program.is_private(address) || is_movable && !is_constant)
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
            if self.is_observed(address)? {
                let place = self.pointer_text(address);
                let what = format!("a volatile {operation} with {place} as argument {index}");
                self.record(Event::new(EventKind::VolatileCopy, what, Vec::new()))?;
            }
        }
        Ok(())
    }

    pub(crate) fn record(&mut self, event: Event) -> RunResult<()> {
        self.events.push(event);
        self.memory.reserve(EVENT_BYTES)?;
        self.charge(50)
    }

    /// A value as something outside sees it.
    pub(crate) fn see(&self, ty: Type, value: &Datum) -> RunResult<Seen> {
        let module = &self.program.module;
        let text = super::literal::text(module, ty, value, &|address| self.pointer_text(address));
        let (mut scalars, mut private) = (value.scalars().into_iter(), Vec::new());
        if ty != Type::VOID && ty != Type::TOKEN && ty != Type::METADATA {
            Datum::filled(module, ty, &mut |ty, _| {
                private.push(match scalars.next() {
                    Some(Datum::Word(word)) if module.context().is_pointer(ty) => {
                        self.program.is_private(word.bits as u64)
                    }
                    _ => false,
                });
                Datum::ZERO
            })?;
        }
        Ok(Seen { text, value: value.clone(), private, is_copied: false, is_movable: false })
    }

    pub(crate) fn pointer_text(&self, address: u64) -> String {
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
