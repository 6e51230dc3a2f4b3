//! Whether one run does only what another allows, and the first thing that it does not.

use std::collections::BTreeSet;
use std::ops::Range;

use super::choice::Nondeterminism;
use super::datum::Datum;
use super::escape::{Snapshot, View};
use super::memory::{Byte, Mark, Object};
use super::observation::{Event, EventKind, Observation, Seen};
use super::outside::pointer_text;
use super::program::Program;
use super::world::World;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Difference {
    None,
    /// It lies within what this leaves open.
    Excused(&'static str),
    /// In sentences.
    Found(String),
}

/// What the version before does, and what the version after does instead.
type Contrast = (String, String);

pub(crate) struct Comparer<'a> {
    program: &'a Program,
    world: &'a mut World,
    /// Whether an internal variable at this address must hold the same in both versions.
    is_compared: &'a dyn Fn(u64) -> bool,
    freedom: Nondeterminism,
    excuse: Nondeterminism,
}

/// One side of a comparison of bytes.
struct Side<'a> {
    start: u64,
    bytes: &'a [Byte],
    /// The offset in `bytes` that offsets count from.
    base: usize,
}

impl<'a> Comparer<'a> {
    pub(crate) fn new(
        program: &'a Program,
        world: &'a mut World,
        is_compared: &'a dyn Fn(u64) -> bool,
    ) -> Comparer<'a> {
        Comparer { program, world, is_compared, freedom: None, excuse: None }
    }

    pub(crate) fn compare(mut self, before: &Observation, after: &Observation) -> Difference {
        self.freedom = before.choices.freedom;
        match self.runs(before, after) {
            Err((old, new)) => Difference::Found(format!("Before, it {old}. After, it {new}.")),
            Ok(()) => self.excuse.map_or(Difference::None, Difference::Excused),
        }
    }

    /// Whether a callee could read in `after` nothing that it could not have read in `before`.
    pub(crate) fn refines_memory(mut self, before: &Snapshot, after: &Snapshot) -> bool {
        self.snapshots(before, after, &|_| String::new()).is_none()
    }

    fn runs(&mut self, before: &Observation, after: &Observation) -> Result<(), Contrast> {
        for (old, new) in before.events.iter().zip(&after.events) {
            // Neither the number nor the size of the accesses of a volatile copy is specified.
            if old.kind == EventKind::VolatileCopy && new.kind == EventKind::VolatileAccess {
                self.excuse = Some("how a volatile copy is split");
                return Ok(());
            }
            self.events(old, new)?;
        }
        let common = before.events.len().min(after.events.len());
        let is_same_ending = match (&before.result, &after.result) {
            // The callee does not return, whether or not the version after still knows that.
            _ if before.is_left_in_call => true,
            _ if after.events.len() != common => false,
            (Some(old), Some(new)) => self.allows(old, new),
            _ => before.execution.ending == after.execution.ending,
        };
        if before.events.len() != common || !is_same_ending {
            let next = |run: &Observation| match run.events.get(common) {
                Some(event) => format!("makes {}", event.text()),
                None => run.execution.ending.to_string(),
            };
            return Err((next(before), next(after)));
        }
        let (old, new) = (&before.execution.output, &after.execution.output);
        if old != new && !(before.is_left_in_call && new.starts_with(old)) {
            return Err(output_contrast(old, new));
        }
        // What a function leaves in memory is of no use to a caller that it does not return to.
        if before.result.is_none() {
            return Ok(());
        }
        match self.snapshots(&before.memory, &after.memory, &|_| "the result".into()) {
            Some((old, new, place)) => {
                Err((format!("leaves {old} at {place}"), format!("leaves {new}")))
            }
            None => Ok(()),
        }
    }

    fn events(&mut self, old: &Event, new: &Event) -> Result<(), Contrast> {
        let is_same = old.what == new.what
            && old.arguments.len() == new.arguments.len()
            && old.arguments.iter().zip(&new.arguments).all(|(old, new)| self.allows(old, new));
        if !is_same {
            return Err((format!("makes {}", old.text()), format!("makes {}", new.text())));
        }
        match self.snapshots(&old.memory, &new.memory, &|index| format!("argument {}", index + 1)) {
            Some((before, after, place)) => Err((
                format!("makes {} with {before} at {place}", old.text()),
                format!("has {after} there"),
            )),
            None => Ok(()),
        }
    }

    fn allows(&mut self, before: &Seen, after: &Seen) -> bool {
        let (old, new) = (before.value.scalars(), after.value.scalars());
        let private = |seen: &Seen, index: usize| seen.private.get(index) == Some(&true);
        old.iter().zip(new).enumerate().all(|(index, pair)| match pair {
            (Datum::Word(old), Datum::Word(new)) => {
                let (was_private, is_private) = (private(before, index), private(after, index));
                let unsettled = new.undefined & !old.undefined;
                let changed = (old.bits ^ new.bits) & !old.undefined;
                match () {
                    _ if unsettled != 0 => false,
                    _ if was_private && is_private || before.is_copied && after.is_copied => true,
                    _ if was_private && after.is_movable && new.bits != 0 => {
                        self.excuse = Some("whether a callee can tell a copy from its original");
                        true
                    }
                    _ => self.is_within(changed, old.free),
                }
            }
            // SPIR-V has no poison, though the interpreter makes it for what is undefined there.
            (Datum::Word(old), _) => {
                old.undefined != 0 && !self.program.module.dialect().has_poison()
            }
            _ => true,
        })
    }

    fn is_within(&mut self, changed: u128, free: u128) -> bool {
        if changed != 0 && changed & !free == 0 {
            self.excuse = self.freedom;
        }
        changed & !free == 0
    }

    /// The first byte that differs, on each side in words, and its place.
    fn snapshots(
        &mut self,
        before: &Snapshot,
        after: &Snapshot,
        argument: &dyn Fn(usize) -> String,
    ) -> Option<(String, String, String)> {
        for (old, new) in before.reached.iter().zip(&after.reached) {
            let (Some(old), Some(new)) = (old, new) else { continue };
            if let Some((offset, before, after)) =
                self.bytes(&old.side(), &new.side(), old.range.clone())
            {
                let holder =
                    old.argument.map_or_else(|| "an object that has escaped".into(), argument);
                return Some((before, after, format!("byte {offset} of {holder}")));
            }
        }
        let starts: BTreeSet<u64> =
            before.public.keys().chain(after.public.keys()).copied().collect();
        for start in starts {
            let (old, new) = (before.public.get(&start), after.public.get(&start));
            let written = old.into_iter().chain(new).map(|object| object.written.clone());
            let range = written.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
            // Where one version wrote nothing, it still has what the other began with.
            let untouched = old.xor(new).map(Object::before_writes).unwrap_or_default();
            let [old, new] = [old, new].map(|object| Side {
                start,
                bytes: object.map_or(&untouched, |it| &it.bytes),
                base: 0,
            });
            if let Some((offset, old, new)) =
                self.bytes(&old, &new, range.start as i64..range.end as i64)
                && (!self.program.is_movable(start) || (self.is_compared)(start))
            {
                return Some((
                    old,
                    new,
                    pointer_text(self.program, self.world, start + offset as u64),
                ));
            }
        }
        None
    }

    /// The offset, and the byte on each side in words.
    fn bytes(
        &mut self,
        before: &Side,
        after: &Side,
        range: Range<i64>,
    ) -> Option<(i64, String, String)> {
        for offset in range {
            let (Some(old), Some(new)) = (before.at(offset), after.at(offset)) else { continue };
            if old == new || old.1 == new.1 && old.1.mark != Mark::Undecided {
                continue;
            }
            let [old, new] =
                [old, new].map(|(address, byte)| self.world.decided(address, byte, None));
            let is_allowed = match (old.mark, new.mark) {
                (Mark::Poison, _) => true,
                // Strictly this is no refinement, but passes drop a store or a copy of `undef`.
                (_, Mark::Poison) => old.undefined != 0,
                _ if new.undefined & !old.undefined != 0 => false,
                (Mark::PrivateAddress, _) => true,
                _ => {
                    self.is_within(((old.bits ^ new.bits) & !old.undefined).into(), old.free.into())
                }
            };
            if !is_allowed {
                return Some((offset, byte_text(old), byte_text(new)));
            }
        }
        None
    }
}

impl View {
    fn side(&self) -> Side<'_> {
        Side { start: self.start, bytes: &self.object.bytes, base: self.pointer }
    }
}

impl Side<'_> {
    /// The address and the byte.
    fn at(&self, offset: i64) -> Option<(u64, Byte)> {
        let index = usize::try_from(self.base as i64 + offset).ok()?;
        Some((self.start + index as u64, *self.bytes.get(index)?))
    }
}

fn byte_text(byte: Byte) -> String {
    match byte.mark {
        Mark::Poison => "poison".into(),
        _ if byte.undefined == u8::MAX => "undef".into(),
        _ if byte.undefined != 0 => "a byte with undef bits".into(),
        Mark::PrivateAddress => "part of a pointer".into(),
        _ => format!("the byte {:#04x}", byte.bits),
    }
}

fn output_contrast(old: &[u8], new: &[u8]) -> Contrast {
    let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let line_start = memchr::memrchr(b'\n', &old[..same]).map_or(0, |newline| newline + 1);
    let start = line_start.max(same.saturating_sub(30));
    let line = |text: &[u8]| {
        format!("prints {:?}", String::from_utf8_lossy(&text[start..text.len().min(same + 30)]))
    };
    (line(old), line(new))
}
