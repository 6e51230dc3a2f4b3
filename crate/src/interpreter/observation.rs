//! The observable behaviour of a run.

use std::rc::Rc;

use super::choice::Choices;
use super::datum::Datum;
use super::escape::{Permission, Permissions, Snapshot};
use super::machine::Machine;
use super::memory::{Byte, Region};
use super::{Ending, Execution, RunResult, unsupported};
use crate::ir::{GlobalId, MemoryAccess, Type};
use crate::sorting::Order;

#[derive(Clone)]
pub(crate) struct Seen {
    pub text: String,
    pub value: Datum,
    /// For each scalar, whether it is an address that another version may choose differently.
    pub private: Vec<bool>,
    /// It is a pointer of which the callee gets only the contents.
    pub is_copied: bool,
    /// It is a pointer that the callee does not keep, so passes may give it an equal object.
    pub is_movable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EventKind {
    Call,
    Free,
    VolatileAccess,
    VolatileCopy,
}

pub(crate) struct Event {
    pub kind: EventKind,
    pub what: String,
    pub arguments: Vec<Seen>,
    /// What a callee can read.
    pub memory: Snapshot,
}

pub(crate) struct Observation {
    pub execution: Execution,
    pub steps: u64,
    pub choices: Choices,
    pub result: Option<Seen>,
    pub events: Vec<Event>,
    /// Its last event is a call that does not return.
    pub is_left_in_call: bool,
    /// What the caller can read in the end, and the internal variables.
    pub memory: Snapshot,
}

impl Event {
    pub(crate) fn new(kind: EventKind, what: String, arguments: Vec<Seen>) -> Event {
        Event { kind, what, arguments, memory: Snapshot::default() }
    }

    pub(crate) fn text(&self) -> String {
        let arguments: Vec<&str> = self.arguments.iter().map(|seen| &*seen.text).collect();
        match self.kind {
            EventKind::Call => format!("{}({})", self.what, arguments.join(", ")),
            _ if arguments.is_empty() => self.what.clone(),
            _ => format!("{} of {}", self.what, arguments.join(", ")),
        }
    }

    /// The same in every version that makes this call.
    pub(crate) fn anonymous_text(&self) -> String {
        let public = self.arguments.iter().filter(|seen| !seen.private.contains(&true));
        public.fold(self.what.clone(), |text, seen| text + " " + &seen.text)
    }
}

impl Machine<'_> {
    pub(crate) fn run_main(mut self, main: GlobalId) -> Observation {
        let result = self.construct().and_then(|()| self.main_arguments(main));
        let result = result.and_then(|arguments| self.watch(main, arguments));
        self.observation(result)
    }

    pub(crate) fn run(mut self, function: GlobalId, arguments: Vec<Datum>) -> Observation {
        let result = self.watch(function, arguments.clone());
        let (memory, result) = match result {
            Ok(seen) if self.counterpart.is_some() => match self.final_memory(&arguments, &seen) {
                Ok(memory) => (memory, Ok(seen)),
                Err(ending) => (Snapshot::default(), Err(ending)),
            },
            result => (Snapshot::default(), result),
        };
        Observation { memory, ..self.observation(result) }
    }

    /// The caller reads as a callee would that is given the result.
    fn final_memory(&mut self, arguments: &[Datum], result: &Seen) -> RunResult<Snapshot> {
        let Some((code, ..)) = self.watched.clone() else { return Ok(Snapshot::default()) };
        let values = [result.value.clone()];
        if !self.world.endings.contains_key(&self.events.len()) {
            let parameters = code.promises.parameters.iter().zip(arguments);
            let dead = parameters.filter(|(parameter, _)| parameter.is_dead_on_return);
            let dead = dead.filter_map(|(_, value)| self.start_of(value));
            let spared = dead.chain(self.world.unshared.iter().copied()).collect();
            let access = MemoryAccess::READ;
            let permission =
                Permission { access, is_captured: false, is_initialised: false, copied: None };
            let is_pointer = self.program.module.context().is_pointer(code.function.result_type());
            let arguments = vec![is_pointer.then_some(permission)];
            let reach = self.plan_reach(
                Permissions { arguments, other: access, overwrites: false, spared },
                &values,
            )?;
            self.world.endings.insert(self.events.len(), Rc::new(reach));
        }
        let reach = self.world.endings[&self.events.len()].clone();
        let mut snapshot = self.read_reach(&reach, &values)?;
        for (start, object) in self.memory.objects.range(..self.program.space.start(Region::Input))
        {
            if !object.written.is_empty() && self.program.is_movable(*start) {
                snapshot.public.insert(*start, object.clone());
            }
        }
        Ok(snapshot)
    }

    fn watch(&mut self, function: GlobalId, arguments: Vec<Datum>) -> RunResult<Seen> {
        let code = self.program.code(function).unwrap_or_else(|| unsupported("a body"))?;
        self.watched = Some((code.clone(), 0, vec![0; code.edges.len()]));
        self.null_is_valid = code.promises.null_is_valid && self.options.stub_calls;
        let result = self.call_to_end(code.clone(), arguments)?;
        self.see(code.function.result_type(), &result)
    }

    fn construct(&mut self) -> RunResult<()> {
        let program = self.program;
        let list = program
            .module
            .find("llvm.global_ctors")
            .and_then(|id| program.module.variable(id)?.initializer);
        let mut entries =
            list.map_or(Ok(Datum::ZERO), |list| program.constant(list))?.parts().to_vec();
        entries.order_by(|entry| self.defined(entry.lane(0), "a priority").unwrap_or(0));
        for entry in entries {
            let address = self.defined(entry.lane(1), "a constructor")? as u64;
            let code = program.statics.get(&address).and_then(|global| program.code(global.id));
            self.call_to_end(
                code.unwrap_or_else(|| unsupported("a constructor's body"))?,
                Vec::new(),
            )?;
        }
        Ok(())
    }

    fn main_arguments(&mut self, main: GlobalId) -> RunResult<Vec<Datum>> {
        let module = &self.program.module;
        let (name, list) = (self.allocate_local(5, 1)?, self.allocate_local(32, 16)?);
        self.write_string(name, b"main")?;
        self.writable(list, 32)?.fill(Byte::default());
        self.store(list, module.pointer_to(Type::I8, 0), &Datum::of(name.into()))?;
        let count = module.function(main).map_or(0, |main| main.parameters().len());
        Ok([1, list, list + 16]
            .into_iter()
            .take(count)
            .map(|word| Datum::of(word.into()))
            .collect())
    }

    pub(crate) fn observation(mut self, result: RunResult<Seen>) -> Observation {
        let (mut blocks, mut edges) = (Vec::new(), Vec::new());
        if let Some((code, calls, counts)) = self.watched.take() {
            let mut entered = slotmap::SecondaryMap::from_iter([(code.function.entry(), calls)]);
            for (edge, count) in code.edges.iter().zip(counts).filter(|(_, count)| *count > 0) {
                edges.push((edge.from, edge.to, count));
                entered.insert(edge.to, entered.get(edge.to).unwrap_or(&0) + count);
            }
            blocks.extend(entered.into_iter().filter(|(_, count)| *count > 0));
        }
        let status = match &result {
            Ok(Seen { private: scalars, .. }) if scalars.is_empty() => Some(0),
            Ok(Seen { value: Datum::Word(word), .. }) => {
                (word.undefined == 0).then_some(word.bits as u8)
            }
            Err(Ending::Exited(status)) => Some(*status as u8),
            _ => None,
        };
        let execution = Execution {
            status,
            ending: result
                .as_ref()
                .map_or_else(Ending::clone, |seen| Ending::Returned(seen.text.clone())),
            place: self.place(),
            misaligned: self.misaligned,
            buffers: self.written_buffers(),
            output: self.output,
            events: self.events.iter().map(Event::text).collect(),
            instructions: self.instructions,
            blocks,
            edges,
        };
        if self.relies_on_free_bits.get() {
            self.choices.nondeterminism = self.choices.freedom;
        }
        Observation {
            execution,
            steps: self.steps,
            choices: self.choices,
            result: result.ok(),
            events: self.events,
            is_left_in_call: self.is_left_in_call,
            memory: Snapshot::default(),
        }
    }
}
