//! Memory as the history of what was written. A load looks back through it.

use rustc_hash::FxHashMap;

use super::choices::{Chooser, Numbering};
use super::formula::{OverBudget, Term};
use super::value::{Kind, PRIVATE, Scalar, is_in_class};
use super::world::{Place, World};

/// Memory at one point of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Snapshot(usize);

#[derive(Clone)]
pub(super) enum Write<'t> {
    /// Of whole bytes. It `is_aligned` if its address is a multiple of its size.
    Store {
        place: Place<'t>,
        value: Scalar<'t>,
        is_aligned: bool,
    },
    Fill {
        place: Place<'t>,
        size: Term<'t>,
        byte: Scalar<'t>,
    },
    /// From a place in that version.
    Copy {
        place: Place<'t>,
        size: Term<'t>,
        from: Place<'t>,
        version: Snapshot,
    },
    /// These bytes, or the whole object, become undef.
    Forget {
        place: Place<'t>,
        size: Option<Term<'t>>,
    },
    /// The object's lifetime ends, and it reads as poison.
    Kill {
        object: Term<'t>,
    },
    /// The call with this number writes what it likes to these objects, or to all that are not
    /// private.
    Call {
        number: Term<'t>,
        objects: Option<Vec<Term<'t>>>,
    },
    /// Paths join: it is `taken` where the condition holds.
    Join {
        condition: Term<'t>,
        taken: Snapshot,
    },
}

/// A load of up to 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Read<'t> {
    pub version: Snapshot,
    pub place: Place<'t>,
    pub size: u32,
    pub is_aligned: bool,
}

#[derive(Default)]
pub(super) struct Memory<'t> {
    /// Each with the version that it was made to.
    writes: Vec<(Snapshot, Write<'t>)>,
    answers: FxHashMap<Read<'t>, Scalar<'t>>,
    /// Keeps the choices of all that memory holds apart.
    pub numbering: Numbering,
}

/// How a write lies to a read.
enum Overlap<'t> {
    /// The write covers the read where this holds, and else does not touch it.
    AllOrNothing(Term<'t>),
    Partial,
}

impl Snapshot {
    /// As the function finds it.
    pub(super) const ENTRY: Snapshot = Snapshot(0);
}

impl<'t> Memory<'t> {
    pub(super) fn write(&mut self, version: Snapshot, write: Write<'t>) -> Snapshot {
        self.writes.push((version, write));
        Snapshot(self.writes.len())
    }

    /// Keeps its own stack of the earlier reads that it needs, since histories are long.
    pub(super) fn read(
        &mut self,
        world: &mut World<'t>,
        chooser: &Chooser<'t>,
        read: Read<'t>,
    ) -> Result<Scalar<'t>, OverBudget> {
        let mut waiting = vec![read];
        while let Some(&next) = waiting.last() {
            world.terms.within_budget()?;
            match self.answer(world, chooser, next) {
                Ok(answer) => {
                    self.answers.insert(next, answer);
                    waiting.pop();
                }
                Err(earlier) => waiting.push(earlier),
            }
        }
        Ok(self.answers[&read])
    }

    /// Fails with a read that must be answered first.
    fn answer(
        &mut self,
        world: &mut World<'t>,
        chooser: &Chooser<'t>,
        read: Read<'t>,
    ) -> Result<Scalar<'t>, Read<'t>> {
        if let Some(known) = self.answers.get(&read) {
            return Ok(*known);
        }
        let Some(index) = read.version.0.checked_sub(1) else {
            return Ok(unknown(world, chooser, read, None));
        };
        let (earlier, write) = self.writes[index].clone();
        let Overlap::AllOrNothing(is_written) = overlap(&write, read) else {
            let byte =
                |offset: u32| Read { place: read.place.plus(offset.into()), size: 1, ..read };
            let bytes = (0..read.size).map(|offset| self.known(byte(offset)));
            return Ok(joined(world, bytes.collect::<Result<_, _>>()?));
        };
        let before = Read { version: earlier, ..read };
        if is_written.is_false() {
            return self.known(before);
        }
        let older = if is_written.is_true() { None } else { Some(self.known(before)?) };
        let width = 8 * read.size;
        let written = match write {
            Write::Store { place, value, .. } => {
                piece(world, value, read.place.address - place.address, width)
            }
            Write::Fill { byte, .. } => joined(world, vec![byte; read.size as usize]),
            Write::Copy { place, size, from, version } => {
                let source = Read { version, place: from, is_aligned: false, ..read };
                let copied = self.copied(source, read.place.address - place.address, size)?;
                self.numbering.apart(&[copied])[0]
            }
            Write::Forget { .. } => Scalar::defined(chooser.undef(width, &mut self.numbering)),
            Write::Kill { .. } => Scalar::poison(world.terms, width),
            Write::Call { number, .. } => unknown(world, chooser, read, Some(number)),
            Write::Join { taken, .. } => self.known(Read { version: taken, ..read })?,
        };
        Ok(older.map_or(written, |older| Scalar::select(is_written, written, older)))
    }

    /// What lies `offset` bytes into the source of a copy. A choice among a few known offsets is
    /// easier for the solver than one unknown address.
    fn copied(
        &self,
        source: Read<'t>,
        offset: Term<'t>,
        size: Term<'t>,
    ) -> Result<Scalar<'t>, Read<'t>> {
        let at = |offset: Term<'t>| {
            let place = Place { address: source.place.address + offset, ..source.place };
            self.known(Read { place, ..source })
        };
        let Some(size @ ..=16) = size.value().filter(|_| offset.value().is_none()) else {
            return at(offset);
        };
        (1..size).try_fold(at(offset.like(0))?, |rest, known| {
            Ok(Scalar::select(offset.low_bits(4).is(known), at(offset.like(known))?, rest))
        })
    }

    fn known(&self, read: Read<'t>) -> Result<Scalar<'t>, Read<'t>> {
        self.answers.get(&read).copied().ok_or(read)
    }
}

fn overlap<'t>(write: &Write<'t>, read: Read<'t>) -> Overlap<'t> {
    let (object, terms) = (read.place.object, read.place.object.terms);
    let wanted = read.place.address.like(read.size.into());
    let (place, size, is_aligned) = match write {
        Write::Store { place, value, is_aligned } => {
            (place, wanted.like((value.bits.width() / 8).into()), *is_aligned)
        }
        Write::Fill { place, size, .. }
        | Write::Copy { place, size, .. }
        | Write::Forget { place, size: Some(size) } => (place, *size, false),
        Write::Forget { place: Place { object: whole, .. }, size: None }
        | Write::Kill { object: whole } => {
            return Overlap::AllOrNothing(object.equals(*whole));
        }
        Write::Call { objects: Some(objects), .. } => {
            return Overlap::AllOrNothing(terms.any(objects.iter().map(|it| it.equals(object))));
        }
        Write::Call { objects: None, .. } => {
            return Overlap::AllOrNothing(!is_in_class(object, PRIVATE));
        }
        Write::Join { condition, .. } => return Overlap::AllOrNothing(*condition),
    };
    let is_same_object = object.equals(place.object);
    if is_same_object.is_false() {
        return Overlap::AllOrNothing(is_same_object);
    }
    let offset = read.place.address - place.address;
    let is_covered = wanted.ule(size) & offset.ule(size - wanted);
    let is_touched = offset.ult(size) | (-offset).ult(wanted);
    if size == wanted && (read.size == 1 || is_aligned && read.is_aligned) {
        Overlap::AllOrNothing(is_same_object & read.place.address.equals(place.address))
    } else if read.size == 1 || is_covered.is_true() || is_touched.is_false() {
        Overlap::AllOrNothing(is_same_object & is_covered)
    } else {
        Overlap::Partial
    }
}

/// The `width` bits of a stored value that start `offset` bytes into it.
fn piece<'t>(world: &World<'t>, value: Scalar<'t>, offset: Term<'t>, width: u32) -> Scalar<'t> {
    let spare = value.bits.width() - width;
    if spare == 0 {
        return value;
    }
    let skipped = offset.low_bits(4).zext(value.bits.width()) * value.bits.like(8);
    let shift = if world.is_big_endian { value.bits.like(spare.into()) - skipped } else { skipped };
    Scalar { bits: value.bits.lshr(shift).extract(0, width), ..value }
}

/// Bytes as one value. A pointer's object is that of its first byte.
fn joined<'t>(world: &World<'t>, bytes: Vec<Scalar<'t>>) -> Scalar<'t> {
    let join = |sum: Scalar<'t>, byte: Scalar<'t>| {
        let bits = if world.is_big_endian {
            sum.bits.concat(byte.bits)
        } else {
            byte.bits.concat(sum.bits)
        };
        Scalar { bits, poison: sum.poison | byte.poison, ..sum }
    };
    bytes.into_iter().reduce(join).expect("a read has a byte")
}

/// What memory holds on entry, or after a call.
fn unknown<'t>(
    world: &mut World<'t>,
    chooser: &Chooser<'t>,
    read: Read<'t>,
    call: Option<Term<'t>>,
) -> Scalar<'t> {
    let bytes = (0..read.size.into())
        .map(|offset| unknown_byte(world, chooser, read.place.plus(offset), call));
    let bytes = bytes.collect();
    joined(world, bytes)
}

/// Any byte may be part of a pointer.
pub(super) fn unknown_byte<'t>(
    world: &mut World<'t>,
    chooser: &Chooser<'t>,
    place: Place<'t>,
    call: Option<Term<'t>>,
) -> Scalar<'t> {
    let key: Vec<Term> = [place.object, place.address].into_iter().chain(call).collect();
    world.input(chooser, "memory", &key, Kind::Pointer(8), call.is_some())
}
