//! Writes a model as an input for the interpreter.

use std::collections::BTreeMap;

use super::behaviour::Taken;
use super::choices::{Chooser, picking};
use super::formula::{Model, Term};
use super::interface::Version;
use super::memory::unknown_byte;
use super::value::{Kind, Scalar, lane_kind};
use super::world::{Place, World};
use crate::eval::Width;
use crate::ir::{Type, TypeKind};
use crate::verdict::TestInput;

/// How far from its pointer the contents of a buffer are written out.
const MOST_BYTES: u64 = 1024;

/// The alignment of the buffers that the interpreter makes.
const BUFFER_ALIGN: u128 = 256;

/// What makes an input easy to read and to run, where there is such a one.
pub(super) fn is_plain<'t>(world: &mut World<'t>, taken: &Taken<'t>) -> Term<'t> {
    let (terms, chooser) = (world.terms, Chooser::new(world.terms, false));
    let mut inputs: Vec<Scalar> = taken.arguments.concat();
    let pointers = inputs.iter().filter(|input| input.object.value().is_none());
    let are_aligned = terms.all(pointers.map(|it| picking(it.bits, 0).is_multiple_of(16)));
    inputs.extend(taken.results.iter().flat_map(|result| &result.value));
    for (place, size) in &taken.loads {
        inputs.extend((0..*size).map(|at| unknown_byte(world, &chooser, place.plus(at), None)));
    }
    let poison = inputs.iter().map(|input| input.poison).filter(|poison| !poison.has_choice());
    are_aligned & !terms.any(poison)
}

/// The input with buffers that have room to spare, and with buffers of the model's sizes.
pub(super) fn inputs<'t>(
    world: &mut World<'t>,
    source: Version,
    taken: [&Taken<'t>; 2],
    model: &Model<'t>,
) -> Vec<TestInput> {
    let mut writer = Writer { world, source, taken, model, states_sizes: false };
    let roomy = writer.input();
    writer.states_sizes = true;
    let mut inputs = vec![roomy, writer.input()];
    inputs.dedup();
    inputs
}

struct Writer<'a, 't> {
    world: &'a mut World<'t>,
    source: Version<'a>,
    taken: [&'a Taken<'t>; 2],
    model: &'a Model<'t>,
    states_sizes: bool,
}

impl<'t> Writer<'_, 't> {
    fn input(&mut self) -> TestInput {
        let (mut input, taken) = (TestInput::default(), self.taken[0]);
        for (index, parameter) in self.source.function.parameters().iter().enumerate() {
            let text = self.literal(parameter.ty, &mut taken.arguments[index].iter(), index);
            input.arguments.push(text);
        }
        for object in self.world.objects.clone() {
            if object.name.starts_with('@') && !object.layout.is_constant {
                let contents = self.contents(object.pointer);
                input.givens.extend(contents.map(|list| format!("{} = {list}", object.name)));
            }
        }
        let mut results = BTreeMap::<&str, Vec<String>>::new();
        for result in &taken.results {
            if self.value(result.guard) == 1 {
                let text = self.literal(result.ty, &mut result.value.iter(), input.arguments.len());
                results.entry(&result.callee).or_default().push(text);
            }
        }
        let results =
            results.iter().map(|(name, all)| format!("@{name} returns {}", all.join(", ")));
        input.givens.extend(results);
        input
    }

    /// A pointer may be written in terms of one of the `earlier` first parameters.
    fn literal(
        &mut self,
        ty: Type,
        scalars: &mut std::slice::Iter<Scalar<'t>>,
        earlier: usize,
    ) -> String {
        let (module, context) = (self.source.module, self.source.module.context());
        if let Some(count) = context.member_count(ty) {
            let members = (0..count).filter_map(|index| context.member_type(ty, index));
            let members: Vec<_> = members.map(|ty| self.literal(ty, scalars, earlier)).collect();
            return match context.resolved(ty) {
                TypeKind::Vector { .. } => format!("<{}>", members.join(", ")),
                TypeKind::Array { .. } => format!("[{}]", members.join(", ")),
                _ => format!("{{{}}}", members.join(", ")),
            };
        }
        match (scalars.next(), lane_kind(module, ty)) {
            (Some(scalar), Ok(kind)) => self.scalar(*scalar, kind, earlier),
            _ => "poison".into(),
        }
    }

    fn scalar(&mut self, scalar: Scalar<'t>, kind: Kind, earlier: usize) -> String {
        let bits = self.value(scalar.bits);
        match kind {
            _ if self.value(scalar.poison) == 1 => "poison".into(),
            _ if self.value(picking(scalar.bits, u128::MAX)) != bits => "undef".into(),
            Kind::Integer(1) => (bits == 1).to_string(),
            Kind::Integer(width) => signed(bits, width).to_string(),
            Kind::Float(_) => format!("{bits:#x}"),
            Kind::Pointer(_) if bits == 0 => "null".into(),
            Kind::Pointer(_) => self.pointer(scalar, earlier),
        }
    }

    fn pointer(&mut self, pointer: Scalar<'t>, earlier: usize) -> String {
        let (context, address) = (self.source.module.context(), self.value(pointer.bits));
        let parameters = self.source.function.parameters().iter().zip(&self.taken[0].arguments);
        let parameters = parameters.take(earlier).filter(|(it, _)| context.is_pointer(it.ty));
        let parameters =
            parameters.map(|(it, value)| (format!("%{}", context.bare_name(it.name)), value[0]));
        let globals = self.world.objects.iter().filter(|object| object.name.starts_with('@'));
        for (name, base) in globals.map(|it| (it.name.clone(), it.pointer)).chain(parameters) {
            let is_pointer = self.value(base.bits) != 0 && self.value(base.poison) == 0;
            match self.offset(base, Place::of(pointer)).filter(|_| is_pointer) {
                Some(0) => return name,
                Some(offset) => return format!("{name}{offset:+}"),
                None => {}
            }
        }
        let mut text = self.contents(pointer).unwrap_or_else(|| "buffer".into());
        let size = self.value(self.world.bounds(pointer.object)[1]).saturating_sub(address);
        if self.states_sizes && size <= MOST_BYTES.into() {
            text += &format!(" of {size}");
        }
        if address % BUFFER_ALIGN != 0 {
            text += &format!(" at {}", address % BUFFER_ALIGN);
        }
        text
    }

    /// The bytes after the pointer that either version loads as numbers.
    fn contents(&mut self, pointer: Scalar<'t>) -> Option<String> {
        let (mut bytes, chooser) = (Vec::new(), Chooser::new(self.world.terms, false));
        for (place, size) in self.taken.into_iter().flat_map(|taken| &taken.loads) {
            let start = self.offset(pointer, *place).and_then(|it| u64::try_from(it).ok());
            for (offset, at) in start.into_iter().flat_map(|start| (start..).zip(0..*size)) {
                let byte = unknown_byte(self.world, &chooser, place.plus(at), None);
                bytes.resize(bytes.len().max(offset as usize + 1), "?".to_owned());
                bytes[offset as usize] = self.scalar(byte, Kind::Integer(8), 0);
            }
        }
        (!bytes.is_empty()).then(|| format!("[i8 {}]", bytes.join(", ")))
    }

    /// How far the place is from the pointer, if it is near it in the same object.
    fn offset(&self, pointer: Scalar<'t>, place: Place<'t>) -> Option<i128> {
        let offset = signed(self.value(place.address - pointer.bits), place.address.width());
        let is_near = self.value(pointer.object.equals(place.object)) == 1;
        Some(offset).filter(|offset| is_near && offset.unsigned_abs() < MOST_BYTES.into())
    }

    /// With zero for each choice.
    fn value(&self, term: Term<'t>) -> u128 {
        self.model.value(term.terms.substitute(&[term], |_, choice| Some(choice.like(0)))[0])
    }
}

fn signed(bits: u128, width: u32) -> i128 {
    Width::new(width).expect("a term has 1 to 128 bits").signed(bits)
}
