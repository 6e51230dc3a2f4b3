//! Stands in for a function that has no body: what it may do, and what it is made to do.

use std::rc::Rc;

use super::choice::Role;
use super::code::Step;
use super::datum::{Datum, Word};
use super::difference::Comparer;
use super::escape::{Handle, Permission, Permissions, Reach, Snapshot};
use super::machine::Machine;
use super::observation::{Event, EventKind, Seen};
use super::{Ending, RunResult, libc};
use crate::eval::Contract;
use crate::ir::{Attributes, Context, Instruction, MemoryAccess, MemoryEffects, Module, Type};

/// What one call of an unknown function does, in every run that makes it.
pub(crate) struct Answer {
    pub result: Datum,
    /// With it, the result is this escaped pointer instead.
    escaped: Option<Handle>,
    reach: Reach,
    /// What it may do to memory beside its arguments, and which of those it may write through.
    access: MemoryAccess,
    written_arguments: Vec<usize>,
}

/// A call, with what each version declares of its callee. One may have inferred more.
pub(crate) struct Callee<'a> {
    module: &'a Module,
    call: &'a Instruction,
    declarations: Vec<(&'a Module, &'a crate::ir::Function)>,
}

impl<'a> Machine<'a> {
    pub(crate) fn callee<'s>(&self, call: &'s Instruction, address: u64) -> Callee<'s>
    where
        'a: 's,
    {
        let programs = [Some(self.program), self.counterpart].into_iter().flatten();
        let declarations = programs.filter_map(|program| {
            let function = program.module.function(program.statics.get(&address)?.id)?;
            Some((&program.module, &**function))
        });
        Callee { module: &self.program.module, call, declarations: declarations.collect() }
    }

    pub(crate) fn stub(
        &mut self,
        step: &Step,
        name: &str,
        address: u64,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<Datum> {
        let (module, call) = (&self.program.module, &*step.operation.instruction);
        let callee = self.callee(call, address);
        let is_rewritable = callee.is_rewritable(name);
        if is_rewritable {
            self.choices.nondeterminism = Some("a library function that compilers rewrite");
        }
        let mut seen = Vec::new();
        for (index, (ty, value)) in types.iter().zip(arguments).enumerate() {
            let is_copied = callee.argument_has(index, &["byval"]);
            let is_movable = !callee.captures(index) || callee.argument_has(index, &["sret"]);
            seen.push(Seen { is_copied, is_movable, ..self.see(*ty, value)? });
        }
        let what = format!("a call of {}", self.pointer_text(address));
        let mut event = Event::new(EventKind::Call, what.clone(), seen);
        // A call that writes nothing may be moved, merged or dropped, so its result depends only on
        // its arguments.
        let ends = module.never_returns(call) || callee.has("noreturn");
        let is_event = ends || callee.effects().overall().contains(MemoryAccess::WRITE);
        if !is_event && !arguments.iter().all(Datum::is_certain) {
            self.choices.nondeterminism = Some("what an unknown function makes of poison or undef");
        }
        let result_type = crate::language::type_text(module, call.ty);
        let key = match is_event {
            true => format!("{} {what} {result_type}", self.events.len()),
            false => format!("{} {result_type}", event.anonymous_text()),
        };
        let count = self.calls.entry(address).or_default();
        let given = self.world.given_results.get(&address).filter(|(ty, _)| *ty == result_type);
        let given = given.and_then(|(_, results)| results.get(*count).cloned());
        *count += 1;
        let key = match is_event
            || !callee.effects().overall().contains(MemoryAccess::READ)
            || is_rewritable
        {
            true => key,
            false => self.with_memory_state(key, &callee, types, arguments)?,
        };
        let answer = match self.world.answers.get(&key) {
            Some(answer) => answer.clone(),
            None => {
                let may = is_event.then(|| self.permissions(&callee, name, types, arguments));
                let answer =
                    Rc::new(self.answer(step, &callee, may.transpose()?, arguments, given)?);
                self.world.answers.insert(key, answer.clone());
                answer
            }
        };
        if is_event {
            event.memory = self.read_reach(&answer.reach, arguments)?;
            self.check_unknown_call(answer.access, &answer.written_arguments, arguments, ends)?;
            self.record(event)?;
            self.write_reach(&answer.reach)?;
        }
        if ends {
            self.is_left_in_call = true;
            return Err(Ending::Aborted(what));
        }
        let returned =
            (0..arguments.len()).find(|index| callee.argument_has(*index, &["returned"]));
        let escaped = answer.escaped.and_then(|handle| self.escaped.pointer(handle));
        Ok(match returned {
            Some(index) if types[index] == call.ty => arguments[index].clone(),
            _ => escaped.map_or_else(|| answer.result.clone(), Datum::Word),
        })
    }

    /// Adds to the key of a call that only reads which of the states of memory it meets. Only the
    /// memory behind its arguments and the writes of unknown functions tell two states apart.
    fn with_memory_state(
        &mut self,
        key: String,
        callee: &Callee,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<String> {
        let stamp = if callee.effects().other.is_empty() { 0 } else { self.escaped.stamp };
        let (key, mut now) = (format!("{key} {stamp}"), Snapshot::default());
        for (index, (ty, value)) in types.iter().zip(arguments).enumerate() {
            let permission = callee.permission(index, callee.effects().arguments);
            if callee.module.context().is_pointer(*ty)
                && permission.access.contains(MemoryAccess::READ)
            {
                now.reached.push(self.view(value, permission)?);
            }
        }
        let mut states = self.world.states_read.remove(&key).unwrap_or_default();
        let is_met = |state: &Snapshot| {
            Comparer::new(self.program, self.world, &|_| true).refines_memory(state, &now)
        };
        let met = states.iter().position(is_met);
        let index = met.unwrap_or(states.len());
        states.extend(met.is_none().then_some(now));
        self.world.states_read.insert(key.clone(), states);
        self.charge(8 * (index as u64 + 1))?;
        Ok(format!("{key} {index}"))
    }

    /// Without permissions, it touches no memory.
    fn answer(
        &mut self,
        step: &Step,
        callee: &Callee,
        may: Option<(Permissions, MemoryAccess)>,
        arguments: &[Datum],
        given: Option<Datum>,
    ) -> RunResult<Answer> {
        let (module, ty) = (&self.program.module, callee.call.ty);
        let is_fresh = callee.result_has("noalias");
        let may_alias = self.world.calls_return_escaped && given.is_none() && !is_fresh;
        let reads_other =
            may.as_ref().is_some_and(|(may, _)| may.other.contains(MemoryAccess::READ));
        let mut escaped = None;
        if may_alias && reads_other && module.context().is_pointer(ty) {
            let kept: Vec<Handle> = self.escaped.kept().collect();
            escaped = kept.get(self.world.random.u32(..kept.len().max(1) as u32) as usize).copied();
            self.world.has_aliases |= escaped.is_some();
        }
        let result = match given {
            Some(given) => given,
            None if !callee.call.has_result() || ty == Type::TOKEN => Datum::ZERO,
            None => self.world.draw(module, ty, &callee.result_promise(&step.promise))?,
        };
        if let (true, Datum::Word(pointer)) = (is_fresh, &result) {
            let buffer = self.world.buffer_at(pointer.bits as u64);
            self.world.unshared.extend(buffer.map(|(start, _)| start));
        }
        let (reach, access, written_arguments) = match may {
            Some((may, access)) => {
                let writes = |index: &usize| {
                    may.arguments[*index]
                        .is_some_and(|may| may.access.contains(MemoryAccess::WRITE))
                };
                let written = (0..may.arguments.len()).filter(writes).collect();
                (self.plan_reach(may, arguments)?, access, written)
            }
            None => (Reach::default(), MemoryAccess::empty(), Vec::new()),
        };
        Ok(Answer { result, escaped, reach, access, written_arguments })
    }

    /// Also gives what it may do to any memory but that of its arguments. The promises of the
    /// functions that are running hold for their callees too.
    fn permissions(
        &mut self,
        callee: &Callee,
        name: &str,
        types: &[Type],
        arguments: &[Datum],
    ) -> RunResult<(Permissions, MemoryAccess)> {
        let (mut effects, only_reads) = (callee.effects(), libc::only_reads_arguments(name));
        if only_reads {
            effects.arguments -= MemoryAccess::WRITE;
        }
        let (mut spared, mut read_only) = (self.world.unshared.clone(), Vec::new());
        let mut argument_limit = MemoryAccess::all();
        for frame in &self.frames {
            let promises = &frame.code.promises;
            effects.other &= promises.effects.other;
            effects.inaccessible &= promises.effects.inaccessible;
            argument_limit &= promises.effects.arguments & promises.effects.other;
            for (parameter, value) in promises.parameters.iter().zip(self.arguments_of(frame)) {
                let Some(start) = self.start_of(value) else { continue };
                let is_read_only = !parameter.access.contains(MemoryAccess::WRITE);
                spared.extend(
                    (parameter.is_exclusive || parameter.is_dead_on_return).then_some(start),
                );
                read_only.extend(is_read_only.then_some(start));
            }
        }
        self.charge((self.frames.len() + spared.len()) as u64 / 8)?;
        let permissions = types.iter().zip(arguments).enumerate().map(|(index, (ty, value))| {
            let mut permission = callee.permission(index, effects.arguments);
            let start = self.start_of(value);
            if start.is_some_and(|start| read_only.contains(&start)) {
                permission.access -= MemoryAccess::WRITE;
                permission.is_captured = false;
            }
            if start.is_some_and(|start| self.is_public(start)) {
                permission.access &= argument_limit;
            }
            callee.module.context().is_pointer(*ty).then_some(permission)
        });
        let overwrites = self.world.calls_write && !only_reads && !callee.is_rewritable(name);
        let may = Permissions {
            arguments: permissions.collect(),
            other: effects.other,
            overwrites,
            spared,
        };
        Ok((may, effects.other | effects.inaccessible))
    }

    /// The start of the object that a value points into, though that is not made yet.
    pub(crate) fn start_of(&self, value: &Datum) -> Option<u64> {
        let Datum::Word(Word { bits, .. }) = value else { return None };
        let address = *bits as u64;
        let buffer = self.world.buffer_at(address).map(|(start, _)| start);
        let global = || self.program.static_at(address).map(|(start, _)| start);
        buffer.or_else(global).or_else(|| self.memory.start_of(address))
    }
}

impl Callee<'_> {
    pub(crate) fn argument_has(&self, index: usize, keys: &[&str]) -> bool {
        let site = self.call.call_site().and_then(|site| site.arguments.get(index));
        let declared = self.declarations.iter().filter_map(|(module, function)| {
            Some((module.context(), function.parameters().get(index)?.attributes))
        });
        let mut all = site.map(|site| (self.module.context(), *site)).into_iter().chain(declared);
        all.any(|(context, attributes)| {
            keys.iter().any(|key| context.has_attribute(attributes, key))
        })
    }

    pub(crate) fn result_has(&self, key: &str) -> bool {
        let site = self.call.call_site().map(|site| (self.module.context(), site.result));
        let declared = self.declarations.iter();
        let declared =
            declared.map(|(module, function)| (module.context(), function.result_attributes));
        site.into_iter()
            .chain(declared)
            .any(|(context, attributes)| context.has_attribute(attributes, key))
    }

    fn is_rewritable(&self, name: &str) -> bool {
        libc::is_rewritable(name) || self.has("allockind")
    }

    fn has(&self, key: &str) -> bool {
        self.attributes().any(|(context, attributes)| context.has_attribute(attributes, key))
    }

    fn attributes(&self) -> impl Iterator<Item = (&Context, Attributes)> {
        let site = self.call.call_site().map(|site| (self.module.context(), site.attributes));
        let declared = self.declarations.iter();
        site.into_iter()
            .chain(declared.map(|(module, function)| (module.context(), function.attributes())))
    }

    pub(crate) fn effects(&self) -> MemoryEffects {
        let mut effects = self.module.call_memory_effects(self.call);
        let copies =
            (0..self.call.arguments().len()).any(|index| self.argument_has(index, &["byval"]));
        for (module, function) in &self.declarations {
            effects = effects.intersection(module.declared_memory_effects(function.attributes()));
        }
        // `errno` counts as other memory in `MemoryEffects`, but gives no right to the rest of it.
        let names_errno = |(context, attributes): (&Context, Attributes)| {
            context
                .attribute_text(attributes, "memory")
                .is_some_and(|text| text.contains("errnomem"))
        };
        if self.attributes().any(names_errno) {
            effects.inaccessible |= effects.other;
            effects.other = MemoryAccess::empty();
        }
        effects
            .arguments
            .set(MemoryAccess::READ, copies || effects.arguments.contains(MemoryAccess::READ));
        effects
    }

    fn captures(&self, index: usize) -> bool {
        !self.argument_has(index, &["captures", "nocapture", "byval"])
    }

    fn permission(&self, index: usize, mut access: MemoryAccess) -> Permission {
        let has = |keys: &[&str]| self.argument_has(index, keys);
        if has(&["writeonly", "readnone", "initializes", "sret"]) {
            access -= MemoryAccess::READ;
        }
        if has(&["readonly", "readnone", "byval"]) {
            access -= MemoryAccess::WRITE;
        }
        let copied = match self.module.argument_attribute(self.call, index, "byval") {
            Some(crate::ir::AttributeValue::Type(ty)) => self.module.store_size(ty),
            _ => None,
        };
        let is_captured =
            self.captures(index) && !has(&["sret", "readonly", "readnone", "writeonly"]);
        Permission { access, is_captured, is_initialised: has(&["initializes", "sret"]), copied }
    }

    fn result_promise(&self, at_site: &Contract) -> Contract {
        let mut promise = at_site.clone();
        for (module, function) in &self.declarations {
            promise.add_attributes(module.context(), function.result_attributes);
        }
        promise
    }
}

impl Machine<'_> {
    /// The version before is held to a `noundef` that only the version after has inferred.
    pub(crate) fn breaks_inferred_noundef(
        &self,
        step: &Step,
        address: u64,
        arguments: &[Datum],
    ) -> bool {
        let mut uncertain = (0..arguments.len()).filter(|index| !arguments[*index].is_defined());
        self.choices.role == Role::Before
            && uncertain.any(|index| {
                self.callee(&step.operation.instruction, address).argument_has(index, &["noundef"])
            })
    }
}
