//! The observable behaviour of a run, and whether one run refines another.

use super::datum::Datum;
use super::machine::Machine;
use super::memory::{Byte, Mark, Region};
use super::world::World;
use super::{Ending, Execution, RunResult, compute::Nondeterminism, unsupported};
use crate::ir::{GlobalId, Type};
use crate::sorting::Order;

#[derive(Clone)]
pub(crate) struct Seen {
    pub text: String,
    pub value: Datum,
    /// For each scalar, whether it is an address that another version may choose differently.
    pub private: Vec<bool>,
    /// The address in a pointer, and the first bytes there.
    pub contents: Option<(u64, Vec<Byte>)>,
}

pub(crate) struct Event {
    pub what: String,
    pub arguments: Vec<Seen>,
}

pub(crate) struct Observation {
    pub execution: Execution,
    pub steps: u64,
    pub nondeterminism: Nondeterminism,
    result: Option<Seen>,
    events: Vec<Event>,
    /// Buffers and public variables: the address and the bytes.
    memory: Vec<(u64, Vec<Byte>)>,
}

impl Event {
    fn text(&self) -> String {
        let arguments: Vec<&str> = self.arguments.iter().map(|seen| &*seen.text).collect();
        match self.what.strip_prefix("a call of ") {
            Some(_) => format!("{}({})", self.what, arguments.join(", ")),
            None if arguments.is_empty() => self.what.clone(),
            None => format!("{} of {}", self.what, arguments.join(", ")),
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

    /// Runs, and then makes the memory at `addresses` part of the observation though it was not
    /// touched.
    pub(crate) fn run(
        mut self,
        function: GlobalId,
        arguments: Vec<Datum>,
        addresses: &[u64],
    ) -> Observation {
        let result = self.watch(function, arguments).and_then(|result| {
            addresses
                .iter()
                .try_for_each(|address| self.object_at(*address).map(drop))
                .map(|()| result)
        });
        self.observation(result)
    }

    fn watch(&mut self, function: GlobalId, arguments: Vec<Datum>) -> RunResult<Seen> {
        let code = self.program.code(function).unwrap_or_else(|| unsupported("a body"))?;
        self.watched = Some((code.clone(), 0, vec![0; code.edges.len()]));
        let result = self.call_to_end(code.clone(), arguments)?;
        self.see(code.function.result_type(), &result, true)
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
        let program = self.program;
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
        let public = self.memory.objects.into_iter().filter(|(address, object)| {
            *address < program.space.start(Region::Heap)
                && !object.is_constant
                && !program.is_private(*address)
        });
        let memory = public.map(|(address, object)| (address, object.bytes)).collect();
        Observation {
            execution,
            steps: self.steps,
            nondeterminism: self.nondeterminism,
            result: result.ok(),
            events: self.events,
            memory,
        }
    }
}

impl Observation {
    pub(crate) fn addresses(&self) -> Vec<u64> {
        self.memory.iter().map(|(address, _)| *address).collect()
    }

    /// The first thing that `after` does which this run does not allow. `name` formats an address.
    pub(crate) fn difference(
        &self,
        after: &Observation,
        world: &mut World,
        name: &dyn Fn(&World, u64) -> String,
    ) -> Option<String> {
        let contrast =
            |before: &str, after: &str| Some(format!("Before, it {before}. After, it {after}."));
        let (ending, new_ending) = (&self.execution.ending, &after.execution.ending);
        for (old, new) in self.events.iter().zip(&after.events) {
            if old.what != new.what || old.arguments.len() != new.arguments.len() {
                return contrast(
                    &format!("makes {}", old.text()),
                    &format!("makes {}", new.text()),
                );
            }
            for ((before, after), position) in old.arguments.iter().zip(&new.arguments).zip(1..) {
                if !before.allows(after) {
                    return contrast(
                        &format!("makes {}", old.text()),
                        &format!("makes {}", new.text()),
                    );
                }
                if let Some((offset, before, after)) = before.differing_byte(after, world) {
                    let place = format!("at byte {offset} of argument {position}");
                    return contrast(
                        &format!("makes {} with {before} {place}", old.text()),
                        &format!("has {after} there"),
                    );
                }
            }
        }
        let common = self.events.len().min(after.events.len());
        let next = |observation: &Observation| {
            observation.events.get(common).map_or_else(
                || observation.execution.ending.to_string(),
                |event| format!("makes {}", event.text()),
            )
        };
        let is_same_ending = match (&self.result, &after.result) {
            (Some(before), Some(after)) => before.allows(after),
            _ => ending == new_ending,
        };
        if self.events.len() != after.events.len() || !is_same_ending {
            return contrast(&next(self), &next(after));
        }
        let (old, new) = (&self.execution.output, &after.execution.output);
        if old != new {
            let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let start = memchr::memrchr(b'\n', &old[..same])
                .map_or(0, |newline| newline + 1)
                .max(same.saturating_sub(30));
            let line = |text: &[u8]| {
                format!(
                    "prints {:?}",
                    String::from_utf8_lossy(&text[start..text.len().min(same + 30)])
                )
            };
            return contrast(&line(old), &line(new));
        }
        // What a function leaves in memory is of no use to a caller that it does not return to.
        let (before, new) = self.result.as_ref().zip(after.result.as_ref())?;
        if let Some((offset, before, after)) = before.differing_byte(new, world) {
            return contrast(
                &format!("returns a pointer with {before} at byte {offset}"),
                &format!("has {after} there"),
            );
        }
        self.memory.iter().find_map(|old| {
            let index = after.memory.binary_search_by_key(&old.0, |(address, _)| *address).ok()?;
            let (offset, before, after) = differing_byte(old, &after.memory[index], world)?;
            contrast(
                &format!("leaves {before} at {}", name(world, old.0 + offset)),
                &format!("leaves {after}"),
            )
        })
    }
}

impl Seen {
    fn allows(&self, after: &Seen) -> bool {
        let mut private = self.private.iter().zip(&after.private).map(|(old, new)| *old && *new);
        allows(&self.value, &after.value, &mut private)
    }

    fn differing_byte(&self, after: &Seen, world: &mut World) -> Option<(u64, String, String)> {
        differing_byte(self.contents.as_ref()?, after.contents.as_ref()?, world)
    }
}

fn allows(before: &Datum, after: &Datum, private: &mut dyn Iterator<Item = bool>) -> bool {
    if let Datum::Parts(parts) = before {
        return parts.iter().zip(after.parts()).all(|(old, new)| allows(old, new, private));
    }
    match (before, after, private.next()) {
        (Datum::Word(_), Datum::Word(_), Some(true)) => true,
        (Datum::Word(old), Datum::Word(new), _) => (old.bits ^ new.bits) & !old.undefined == 0,
        // Strictly this is not a refinement, but LLVM's passes do it too.
        (Datum::Word(old), ..) => old.undefined != 0,
        _ => true,
    }
}

/// The offset, and the byte on each side in words.
fn differing_byte(
    before: &(u64, Vec<Byte>),
    after: &(u64, Vec<Byte>),
    world: &mut World,
) -> Option<(u64, String, String)> {
    let pairs = before.1.iter().zip(&after.1).zip(0..).filter(|((old, new), _)| old != new);
    pairs.into_iter().find_map(|((old, new), offset)| {
        let [old, new] = [(before.0, old), (after.0, new)]
            .map(|(start, byte)| world.decided(start + offset, *byte, None));
        let is_allowed = match (old.mark, new.mark) {
            (Mark::Poison | Mark::PrivateAddress, _) => true,
            (_, Mark::Poison) => old.undefined != 0,
            _ => (old.bits ^ new.bits) & !old.undefined == 0,
        };
        let text = |byte: Byte| match byte.mark {
            Mark::Poison => "poison".into(),
            _ if byte.undefined == u8::MAX => "undef".into(),
            _ => format!("the byte {:#04x}", byte.bits),
        };
        (!is_allowed).then(|| (offset, text(old), text(new)))
    })
}
