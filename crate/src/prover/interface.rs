//! Whether two versions of a function stand in the same place: the same signature, the same
//! globals, and no new promise that we cannot check.

use std::collections::BTreeMap;

use super::promises::{Position, Promises};
use super::value::kinds;
use super::{Attempt, Stop, unmodelled};
use crate::digest::mix;
use crate::ir::{Constant, ConstantKind, Function, Global, GlobalId, MemoryEffects, Module};

/// What a function may newly promise, if each call that it makes promises the same.
const INHERITED: [&str; 7] =
    ["mustprogress", "nocallback", "nofree", "norecurse", "nosync", "nounwind", "willreturn"];

/// What a parameter may newly promise. The accesses through it are checked, and it must not escape.
const RESTRICTIONS: [&str; 5] = ["captures", "nocapture", "readnone", "readonly", "writeonly"];

/// An origin has 8 bits.
const MOST_PARAMETERS: usize = 255;

/// One version of the function.
#[derive(Clone, Copy)]
pub(super) struct Version<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

/// What the target promises, as far as a proof must look at it.
#[derive(Default)]
pub(super) struct Interface {
    pub tracks_origins: bool,
    /// The origins of the parameters with a restriction, and of those with a new one.
    pub restricted: Vec<u32>,
    pub newly_restricted: Vec<u32>,
    /// Those of the parameters that it promises not to capture.
    pub uncaptured: Vec<u32>,
    /// Those of `INHERITED` that are new.
    pub new_claims: Vec<&'static str>,
    pub has_new_memory_limit: bool,
}

impl Version<'_> {
    pub(super) fn memory_effects(self) -> MemoryEffects {
        self.module.declared_memory_effects(self.function.attributes())
    }
}

impl Interface {
    pub(super) fn between(source: Version, target: Version) -> Attempt<Interface> {
        let [old, new] = [source, target].map(|it| Promises::of_function(it.module, it.function));
        let (old, new) = (old?, new?);
        if signature(source)? != signature(target)? || !old.passes_like(&new) {
            return Err(Stop::Unproved("its signature changed".into()));
        } else if layout(source.module) != layout(target.module) {
            return Err(Stop::Unproved("the data layout changed".into()));
        } else if source.function.parameters().len() > MOST_PARAMETERS {
            return unmodelled(format!("more than {MOST_PARAMETERS} parameters"));
        }
        let after = globals(target);
        for (name, digest) in globals(source) {
            if after.get(&name).is_some_and(|other| *other != digest) {
                return Err(Stop::Unproved(format!("@{name} changed")));
            }
        }

        let is_restriction = |claim: &str| RESTRICTIONS.iter().any(|key| claim.starts_with(key));
        let mut interface = Interface::default();
        for (position, claim) in new.beyond(&old) {
            match (position, INHERITED.iter().find(|key| **key == claim)) {
                (Position::Function, Some(key)) => interface.new_claims.push(key),
                (Position::Parameter(index), _) if is_restriction(claim) => {
                    interface.newly_restricted.push(index as u32 + 1);
                }
                (Position::Parameter(_), _) if claim == "returned" => {}
                _ => return unmodelled(format!("a new attribute {claim}")),
            }
        }
        let origin = |(position, claim): (Position, &str)| match position {
            Position::Parameter(index) if is_restriction(claim) || claim == "noalias" => {
                Some(index as u32 + 1)
            }
            _ => None,
        };
        interface.restricted = new.claims().filter_map(origin).collect();
        let uncaptured =
            new.claims().filter(|(_, claim)| matches!(*claim, "nocapture" | "captures(none)"));
        interface.uncaptured = uncaptured.filter_map(origin).collect();
        let [before, after] = [source, target].map(Version::memory_effects);
        interface.has_new_memory_limit = before.intersection(after) != before;
        interface.tracks_origins = old.claims().chain(new.claims()).any(|it| origin(it).is_some())
            || [before, after].iter().any(|effects| effects.arguments != effects.other);
        Ok(interface)
    }

    pub(super) fn promises_more(&self) -> bool {
        self.has_new_memory_limit
            || !self.new_claims.is_empty()
            || !self.newly_restricted.is_empty()
    }
}

fn signature(Version { module, function }: Version) -> Attempt<impl PartialEq> {
    let types = function.parameters().iter().map(|parameter| parameter.ty);
    let kinds = types.chain([function.result_type()]).map(|ty| kinds(module, ty));
    Ok((kinds.collect::<Attempt<Vec<_>>>()?, function.is_variadic()))
}

fn layout(module: &Module) -> impl PartialEq {
    (module.dialect(), module.data_layout().is_big_endian(), module.data_layout().pointer_bits(0))
}

pub(super) fn name(module: &Module, id: GlobalId) -> String {
    module.context().bare_name(module.global_name(id)).into_owned()
}

/// A digest of each variable that the function names, and of those that their initialisers name.
fn globals(Version { module, function }: Version) -> BTreeMap<String, u64> {
    let (context, mut found, mut waiting) = (module.context(), BTreeMap::new(), Vec::new());
    for operand in function.instructions().flat_map(|id| &function[id].operands) {
        if let Some(constant) = operand.as_constant() {
            context.visit_globals(constant, &mut |id| waiting.push(id));
        }
    }
    while let Some(id) = waiting.pop() {
        let Some(Global::Variable(variable)) = module.global(id) else { continue };
        if found.contains_key(&name(module, id)) {
            continue;
        }
        let declared = module.declarations();
        let decorated = declared.globals.get(&id).and_then(|(id, _)| declared.digests.get(id));
        let facts = [
            variable.kind as u64,
            module.is_interposable(&variable.header).into(),
            module.allocation_size(variable.value_type).unwrap_or(0),
            decorated.copied().unwrap_or(0),
            variable.initializer.map_or(0, |constant| constant_digest(module, constant)),
        ];
        found.insert(name(module, id), facts.into_iter().fold(0, mix));
        if let Some(constant) = variable.initializer {
            context.visit_globals(constant, &mut |id| waiting.push(id));
        }
    }
    found
}

/// The same for constants of two texts that put the same bytes in memory in the same way.
fn constant_digest(module: &Module, constant: Constant) -> u64 {
    let (context, ty) = (module.context(), module.context().constant_type(constant));
    let bytes = |bytes: &[u8]| bytes.iter().fold(1, |digest, byte| mix(digest, (*byte).into()));
    let own = match context.constant_kind(constant) {
        ConstantKind::Integer(bits) | ConstantKind::Float(bits) => bytes(&bits.to_le_bytes()),
        ConstantKind::Bytes(text) => bytes(text),
        ConstantKind::Global(id) => bytes(name(module, *id).as_bytes()),
        ConstantKind::BlockAddress(id, block) => {
            bytes(format!("{} {}", name(module, *id), context.bare_name(*block)).as_bytes())
        }
        ConstantKind::WideInteger(text)
        | ConstantKind::Declared(text)
        | ConstantKind::Wrapped(text, _) => bytes(context.text(*text).as_bytes()),
        ConstantKind::Expression(expression) => {
            let element = match expression.detail {
                crate::ir::Detail::Element(ty) => crate::language::type_text(module, ty),
                _ => String::new(),
            };
            bytes(format!("{:?} {:?} {element}", expression.opcode, expression.flags).as_bytes())
        }
        ConstantKind::Aggregate(members) => {
            let offsets =
                (0..members.len() as u64).filter_map(|index| module.member_offset(ty, index));
            offsets.fold(2, mix)
        }
        ConstantKind::Undef => 3,
        ConstantKind::Poison => 4,
        _ => 5,
    };
    let parts =
        context.constant_operands(constant).iter().map(|part| constant_digest(module, *part));
    parts.fold(mix(own, module.bit_size(ty).unwrap_or(0)), mix)
}
