//! The attributes and metadata that we do not model value by value.
//!
//! Breaking such a promise is undefined behaviour. So the target may make only those that the
//! source makes in the same place, and one that we do not know counts as a promise.

use std::collections::BTreeSet;

use super::{Attempt, unmodelled};
use crate::digest::mix;
use crate::ir::{
    AttributeValue, Attributes, FieldValue, Function, Instruction, Metadata, MetadataKind, Module,
};

/// They change no behaviour, or are modelled where they apply.
const SETTLED: &str = "align alwaysinline argmemonly builtin cold convergent dereferenceable \
    dereferenceable_or_null hot immarg inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint \
    memory minsize nobuiltin nocf_check noduplicate nofpclass noimplicitfloat noinline nomerge \
    nonlazybind nonnull noprofile noredzone noreturn noundef optforfuzzing optnone optsize range ssp \
    sspreq sspstrong uwtable";

/// They say how values are passed, so both versions must have the same.
const CONVENTIONS: &str = "alignstack byref byval elementtype inreg nest noext signext sret swiftasync \
    swiftself zeroext";

/// With one of these, code means something that we do not model.
const REFUSED: &str =
    "inalloca naked preallocated presplitcoroutine returns_twice strictfp swifterror";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Promises {
    conventions: BTreeSet<String>,
    claims: BTreeSet<(Position, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Position {
    Function,
    Result,
    Parameter(usize),
}

impl Promises {
    pub(super) fn of_function(module: &Module, function: &Function) -> Attempt<Promises> {
        let mut promises = Promises::default();
        promises.add_function(module, function)?;
        Ok(promises)
    }

    /// With what its callee declares.
    pub(super) fn of_call(module: &Module, call: &Instruction) -> Attempt<Promises> {
        let mut promises = Promises::of_site(module, call)?;
        let Some(callee) = module.callee(call) else { return Ok(promises) };
        if call.call_site().is_some_and(|site| site.convention != callee.convention) {
            return unmodelled("a call with another convention than its callee's");
        }
        promises.add_function(module, callee)?;
        Ok(promises)
    }

    pub(super) fn of_site(module: &Module, call: &Instruction) -> Attempt<Promises> {
        let (mut promises, Some(site)) = (Promises::default(), call.call_site()) else {
            return unmodelled("this call");
        };
        promises.add_convention(module, site.convention);
        promises.add(module, Position::Function, site.attributes)?;
        promises.add(module, Position::Result, site.result)?;
        for (index, attributes) in site.arguments.iter().enumerate() {
            promises.add(module, Position::Parameter(index), *attributes)?;
        }
        Ok(promises)
    }

    pub(super) fn claim(&mut self, claim: &str) {
        self.claims.insert((Position::Function, claim.into()));
    }

    /// Whether the other passes values alike, and promises no more.
    pub(super) fn covers(&self, other: &Promises) -> bool {
        self.passes_like(other) && other.beyond(self).next().is_none()
    }

    pub(super) fn passes_like(&self, other: &Promises) -> bool {
        self.conventions == other.conventions
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = (Position, &str)> {
        self.claims.iter().map(|(position, claim)| (*position, &**claim))
    }

    /// The claims that the other does not make.
    pub(super) fn beyond<'p>(
        &'p self,
        other: &'p Promises,
    ) -> impl Iterator<Item = (Position, &'p str)> {
        self.claims.difference(&other.claims).map(|(position, claim)| (*position, &**claim))
    }

    /// The same only for the same promises.
    pub(super) fn text(&self) -> String {
        format!("{:?} {:?}", self.conventions, self.claims)
    }

    fn add_function(&mut self, module: &Module, function: &Function) -> Attempt<()> {
        self.add_convention(module, function.convention);
        self.add(module, Position::Function, function.attributes())?;
        self.add(module, Position::Result, function.result_attributes)?;
        for (index, parameter) in function.parameters().iter().enumerate() {
            self.add(module, Position::Parameter(index), parameter.attributes)?;
        }
        Ok(())
    }

    fn add_convention(&mut self, module: &Module, convention: Attributes) {
        for attribute in module.context().all_attributes(convention) {
            self.conventions.insert(spelling(module, attribute));
        }
    }

    fn add(&mut self, module: &Module, position: Position, attributes: Attributes) -> Attempt<()> {
        let context = module.context();
        for attribute in context.attribute_list(attributes) {
            if matches!(attribute.value, AttributeValue::Group(number) if context.group(number).is_none())
            {
                return unmodelled("an attribute group that the text does not define");
            }
        }
        for attribute in context.all_attributes(attributes) {
            let key = context.text(attribute.key);
            let is_in = |list: &str| list.split_whitespace().any(|word| word == key);
            let is_memory = position == Position::Function && is_in("readnone readonly writeonly");
            let is_option = key.starts_with(['"', '#']) && !key.contains("fp-math");
            if is_in(REFUSED) {
                return unmodelled(format!("the attribute {key}"));
            } else if is_in(CONVENTIONS) {
                self.conventions.insert(format!("{position:?} {}", spelling(module, attribute)));
            } else if !is_in(SETTLED) && !is_memory && !is_option {
                self.claims.insert((position, spelling(module, attribute)));
            }
        }
        Ok(())
    }
}

/// Types go by their size, since their names differ between texts.
fn spelling(module: &Module, attribute: &crate::ir::Attribute) -> String {
    use AttributeValue::*;
    let (context, key) = (module.context(), module.context().text(attribute.key));
    match attribute.value {
        Parenthesised(text) | Word(text) | Assigned(text) => {
            format!("{key}({})", context.text(text))
        }
        Type(ty) => format!("{key}({:?})", module.allocation_size(ty)),
        _ => key.into(),
    }
}

/// The same for metadata with the same contents. `None` if it is distinct, undefined or too deep.
pub(super) fn metadata_digest(module: &Module, id: Metadata, budget: &mut u32) -> Option<u64> {
    let context = module.context();
    let text =
        |symbol| context.text(symbol).bytes().fold(1, |digest, byte| mix(digest, byte.into()));
    *budget = budget.checked_sub(1)?;
    match context.metadata_kind(id)? {
        MetadataKind::String(symbol) => Some(text(*symbol)),
        MetadataKind::Value(constant) => Some(mix(2, context.as_integer(*constant)? as u64)),
        MetadataKind::Node(node) if node.distinct => None,
        MetadataKind::Node(node) => {
            node.fields.iter().try_fold(3, |digest, field| match field.value {
                FieldValue::Text(symbol) => Some(mix(digest, text(symbol))),
                FieldValue::Reference(id) => {
                    Some(mix(digest, metadata_digest(module, id, budget)?))
                }
                FieldValue::List(_) => None,
            })
        }
    }
}
