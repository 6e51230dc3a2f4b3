//! What attributes and metadata promise of a value. A broken promise makes it poison.

use super::datum::Datum;
use super::machine::Machine;
use super::{RunResult, undefined};
use crate::eval::Width;
use crate::ir::{
    AttributeValue, Attributes, Context, Instruction, Metadata, MetadataKind, Module, Type,
};

#[derive(Clone, Default)]
pub(crate) struct Contract {
    /// Poison and `undef` are undefined behaviour.
    is_defined: bool,
    is_not_null: bool,
    align: u128,
    pub dereferenceable: u64,
    /// Half-open, and each may wrap round.
    ranges: Vec<(u128, u128)>,
    /// The callee gets a pointer to a copy.
    pub by_value: Option<Type>,
    /// It promises something that we do not test.
    is_unchecked: bool,
    promises_anything: bool,
}

impl Contract {
    pub(crate) fn of(context: &Context, attributes: Attributes) -> Contract {
        let mut contract = Contract::default();
        contract.add_attributes(context, attributes);
        contract
    }

    /// Of a call, with what its callee declares, or of a load.
    pub(crate) fn of_result(module: &Module, instruction: &Instruction) -> Contract {
        let (context, mut contract) = (module.context(), Contract::default());
        let at_call = instruction.call_site().map(|site| site.result);
        let declared = module.callee(instruction).map(|callee| callee.result_attributes);
        for attributes in at_call.into_iter().chain(declared) {
            contract.add_attributes(context, attributes);
        }
        for (kind, node) in context.attachment_list(instruction.attachments) {
            let numbers = || numbers(context, *node);
            match context.text(*kind) {
                "range" => {
                    contract.ranges =
                        numbers().chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
                }
                key => contract.add(key, || numbers().first().copied()),
            }
            contract.promises_anything |= !contract.ranges.is_empty();
        }
        contract
    }

    /// Each with what the callee declares of it.
    pub(crate) fn of_arguments(module: &Module, call: &Instruction) -> Box<[Contract]> {
        let declared = module.callee(call).map_or(&[][..], |callee| callee.parameters());
        let contracts =
            call.call_site().into_iter().flat_map(|site| &site.arguments).enumerate().map(
                |(index, attributes)| {
                    let mut contract = Contract::of(module.context(), *attributes);
                    if let Some(parameter) = declared.get(index) {
                        contract.add_attributes(module.context(), parameter.attributes);
                    }
                    contract
                },
            );
        contracts.collect()
    }

    fn add_attributes(&mut self, context: &Context, attributes: Attributes) {
        for attribute in context.all_attributes(attributes) {
            let key = context.text(attribute.key);
            let text = || context.attribute_text(attributes, key);
            match (key, attribute.value) {
                ("byval", AttributeValue::Type(ty)) => self.by_value = Some(ty),
                ("range", _) => {
                    self.ranges = text().and_then(range).into_iter().collect();
                    self.promises_anything = true;
                }
                _ => self.add(key, || text()?.trim().parse().ok()),
            }
        }
    }

    fn add(&mut self, key: &str, number: impl Fn() -> Option<u128>) {
        match key {
            "noundef" => self.is_defined = true,
            "nonnull" => self.is_not_null = true,
            "align" => self.align = number().unwrap_or(0),
            "dereferenceable" => {
                self.dereferenceable = number().unwrap_or(0) as u64;
                self.is_defined = true;
            }
            "nofpclass" => self.is_unchecked = true,
            _ => return,
        }
        self.promises_anything = true;
    }

    pub(crate) fn allows(&self, bits: u128) -> bool {
        let is_within = |&(start, end): &(u128, u128)| {
            if start <= end { (start..end).contains(&bits) } else { bits >= start || bits < end }
        };
        (bits != 0 || !self.is_not_null && self.dereferenceable == 0)
            && bits.is_multiple_of(self.align.max(1))
            && (self.ranges.is_empty() || self.ranges.iter().any(is_within))
    }
}

impl Machine<'_> {
    /// `role` names the value in a message.
    pub(crate) fn enforce(
        &mut self,
        contract: &Contract,
        value: Datum,
        role: &str,
    ) -> RunResult<Datum> {
        if !contract.promises_anything {
            return Ok(value);
        }
        if contract.is_unchecked {
            self.nondeterminism = Some("a nofpclass attribute");
        }
        value.try_map(&mut |scalar| match scalar {
            Datum::Word(word) if contract.is_defined && word.undefined != 0 && self.is_strict => {
                undefined(format!("{role} is undef, but marked noundef"))
            }
            Datum::Word(word) if contract.allows(word.bits) => {
                let (address, size) = (word.bits as u64, contract.dereferenceable);
                if size > 0 && self.room_at(address)?.is_none_or(|room| room < size) {
                    return undefined(format!("{role} is not dereferenceable for {size} bytes"));
                }
                Ok(scalar.clone())
            }
            _ if !contract.is_defined => Ok(Datum::Poison),
            Datum::Poison => undefined(format!("{role} is poison, but marked noundef")),
            _ => undefined(format!("{role} is not what its attributes or metadata promise")),
        })
    }
}

/// Reads `i32 0, 10`.
fn range(text: &str) -> Option<(u128, u128)> {
    let (ty, bounds) = text.trim().split_once(' ')?;
    let width = Width::new(ty.strip_prefix('i')?.parse().ok()?)?;
    let bound = |text: &str| Some(width.wrap(text.trim().parse::<i128>().ok()? as u128));
    let (start, end) = bounds.split_once(',')?;
    bound(start).zip(bound(end))
}

fn numbers(context: &Context, node: Metadata) -> Vec<u128> {
    let members = context.node(node).into_iter().flat_map(|node| node.references());
    let number = |member| match context.metadata_kind(member)? {
        MetadataKind::Value(constant) => context.as_integer(*constant),
        _ => None,
    };
    members.filter_map(number).collect()
}
