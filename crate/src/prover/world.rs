//! What both versions share: their inputs, and the objects in memory.
//!
//! All that is unknown is a variable or an unknown function, so a proof holds whatever it is.

use rustc_hash::FxHashMap;

use super::choices::Chooser;
use super::formula::{Choice, ChoiceKind, Term, Terms};
use super::value::{GLOBAL, Kind, LOCAL, NOWHERE, OBJECT_BITS, ORIGIN_BITS, Scalar, is_in_class};
use super::{Attempt, unmodelled};
use crate::ir::DataLayout;

/// So that the numbers of each class leave room for unknown objects.
const MOST_OBJECTS: usize = 4000;

/// Calls and volatile accesses are counted in this many bits.
pub(super) const COUNT_BITS: u32 = 12;

pub(super) struct World<'t> {
    pub terms: &'t Terms,
    pub pointer_bits: u32,
    pub is_big_endian: bool,
    pub inputs: Inputs,
    /// Whether an attribute makes it matter which parameter a pointer is based on.
    pub tracks_origins: bool,
    /// Whether any input would have undefined bits, if inputs could.
    pub could_meet_undef: bool,
    /// True in every real run.
    pub facts: Vec<Term<'t>>,
    pub objects: Vec<Object<'t>>,
    by_name: FxHashMap<String, usize>,
}

/// What an argument, a byte of memory or the result of a call may be beside a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    Defined,
    Poison,
    PoisonOrUndef,
}

/// A global or a stack slot.
#[derive(Clone)]
pub(super) struct Object<'t> {
    /// A global's starts with `@`.
    pub name: String,
    pub pointer: Scalar<'t>,
    pub layout: Layout,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub class: u32,
    pub size: u64,
    /// Otherwise it may be larger, as what another module defines may be.
    pub is_exact: bool,
    pub align: u64,
    pub is_constant: bool,
    /// No other object ever has one of its addresses.
    pub is_unique: bool,
}

/// A byte's place in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place<'t> {
    pub object: Term<'t>,
    pub address: Term<'t>,
}

impl<'t> Place<'t> {
    pub(super) fn of(pointer: Scalar<'t>) -> Place<'t> {
        Place { object: pointer.object, address: pointer.bits }
    }

    pub(super) fn plus(self, offset: u64) -> Place<'t> {
        Place { address: self.address + self.address.like(offset.into()), ..self }
    }
}

impl<'t> World<'t> {
    pub(super) fn new(
        terms: &'t Terms,
        layout: &DataLayout,
        inputs: Inputs,
        tracks_origins: bool,
    ) -> World<'t> {
        let pointer_bits = layout.pointer_bits(0).min(64);
        let nowhere = terms.constant(OBJECT_BITS, NOWHERE.into());
        World {
            terms,
            pointer_bits,
            is_big_endian: layout.is_big_endian(),
            inputs,
            tracks_origins,
            could_meet_undef: false,
            facts: vec![terms.apply("end", &[nowhere], pointer_bits).is_zero()],
            objects: Vec::new(),
            by_name: FxHashMap::default(),
        }
    }

    /// Something that the world decides by `name` and `key`. If it came `after_a_call`, a pointer
    /// may be one that the function let escape.
    pub(super) fn input(
        &mut self,
        chooser: &Chooser<'t>,
        name: &str,
        key: &[Term<'t>],
        kind: Kind,
        after_a_call: bool,
    ) -> Scalar<'t> {
        let part = |part: &str, width| self.terms.apply(&format!("{name} {part}"), key, width);
        let mut input = Scalar::defined(part("bits", kind.width()));
        if self.inputs != Inputs::Defined {
            input.poison = part("poison", 1);
        }
        if self.inputs == Inputs::PoisonOrUndef {
            input.bits =
                input.bits ^ chooser.undef_beside(input.bits) & part("undef", kind.width());
        }
        if kind.is_pointer() {
            input.object =
                part("object", LOCAL.ilog2() + u32::from(after_a_call)).zext(OBJECT_BITS);
        }
        if kind.is_pointer() && after_a_call && self.tracks_origins {
            input.origin = part("origin", ORIGIN_BITS);
        }
        self.could_meet_undef |= self.inputs == Inputs::Poison;
        input
    }

    /// Any place that is not private. Two memories are the same if they are the same there.
    pub(super) fn probe(&self) -> Place<'t> {
        let probe = |index, width| {
            let choice = Choice { kind: ChoiceKind::Probe, is_source: false, base: 0, index };
            self.terms.choice(choice, width)
        };
        let object = probe(0, LOCAL.ilog2() + 1).zext(OBJECT_BITS);
        Place { object, address: probe(1, self.pointer_bits) }
    }

    pub(super) fn find(&self, name: &str) -> Option<&Object<'t>> {
        self.by_name.get(name).map(|index| &self.objects[*index])
    }

    /// The object that the term is known to be.
    pub(super) fn known(&self, object: Term<'t>) -> Option<&Object<'t>> {
        let found = self.objects.get((object.value()? % u128::from(GLOBAL)) as usize);
        found.filter(|found| found.pointer.object == object)
    }

    /// A new object, at any address that its alignment allows.
    pub(super) fn create(&mut self, name: String, layout: Layout) -> Attempt<Scalar<'t>> {
        let (terms, index, bits) = (self.terms, self.objects.len(), self.pointer_bits);
        let zeros = layout.align.ilog2();
        if index >= MOST_OBJECTS {
            return unmodelled(format!("more than {MOST_OBJECTS} objects"));
        } else if zeros >= bits || layout.size >> (bits - 1) > 0 {
            return unmodelled("an object that is too large for its address space");
        }
        let high = terms.variable(&format!("address of {name}"), bits - zeros);
        let start = if zeros == 0 { high } else { high.concat(terms.constant(zeros, 0)) };
        let object = terms.constant(OBJECT_BITS, u128::from(layout.class) + index as u128);
        let [first, end] = self.bounds(object);
        self.facts.push(first.equals(start) & !start.is_zero());
        let size = start.like(layout.size.into());
        self.facts.push(start.ule(!size));
        self.facts.push(match layout.is_exact {
            true => end.equals(start + size),
            false => (start + size).ule(end) & !(end - start).is_negative(),
        });
        let is_writable = terms.truth(!layout.is_constant);
        self.facts.push(terms.apply("writable", &[object], 1).equals(is_writable));
        let pointer = Scalar { object, ..Scalar::defined(start) };
        self.by_name.insert(name.clone(), index);
        self.objects.push(Object { name, pointer, layout });
        Ok(pointer)
    }

    /// A pointer that was made from a number may access whatever is at its address.
    pub(super) fn resolved(&self, pointer: Scalar<'t>) -> Scalar<'t> {
        let at = |name, width| self.terms.apply(name, &[pointer.bits, pointer.object], width);
        let object = at("object at", LOCAL.ilog2() + 1).zext(OBJECT_BITS);
        let origin =
            if self.tracks_origins { at("origin at", ORIGIN_BITS) } else { pointer.origin };
        Scalar::select(pointer.is_wild(), Scalar { object, origin, ..pointer }, pointer)
    }

    /// The first address of an object, and the one past its last.
    pub(super) fn bounds(&self, object: Term<'t>) -> [Term<'t>; 2] {
        ["start", "end"].map(|name| self.terms.apply(name, &[object], self.pointer_bits))
    }

    /// Whether `size` bytes from the place lie in its object. With no bytes it may be the end.
    pub(super) fn holds(&self, Place { object, address }: Place<'t>, size: Term<'t>) -> Term<'t> {
        if let Some(Object { pointer, layout, .. }) = self.known(object) {
            let room = size.like(layout.size.into());
            let fits = size.ule(room) & (address - pointer.bits).ule(room - size);
            if layout.is_exact || fits.is_true() {
                return fits;
            }
        }
        let [start, end] = self.bounds(object);
        let fits = !address.add_overflows(size, false) & (address + size).ule(end);
        // No object is at null, or is half as large as the address space.
        !address.is_zero() & start.ule(address) & fits & !(end - start).is_negative()
    }

    pub(super) fn is_writable(&self, object: Term<'t>) -> Term<'t> {
        match self.known(object) {
            Some(known) => self.terms.truth(!known.layout.is_constant),
            None => self.terms.apply("writable", &[object], 1),
        }
    }

    /// Whether the object is still there after so many calls. Only those on the heap are freed.
    pub(super) fn survives(&self, object: Term<'t>, calls: Term<'t>) -> Term<'t> {
        let is_lasting = self.terms.truth(self.known(object).is_some());
        let last = self.terms.apply("first count freed", &[object], COUNT_BITS);
        is_lasting | is_in_class(object, GLOBAL) | is_in_class(object, LOCAL) | calls.ult(last)
    }

    /// Whether two pointers are known to have different addresses, since they lie within different
    /// objects.
    pub(super) fn are_apart(&self, a: Scalar<'t>, b: Scalar<'t>) -> Term<'t> {
        let [x, y] = [a, b].map(|pointer| self.known(pointer.object).map(|it| it.layout.is_unique));
        if x != Some(true) && y != Some(true) || a.object == b.object {
            return self.terms.truth(false);
        }
        let is_inside = |it: Scalar<'t>| !it.is_wild() & self.holds(Place::of(it), it.bits.like(1));
        !a.object.equals(b.object) & is_inside(a) & is_inside(b)
    }
}
