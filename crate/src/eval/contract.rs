//! What attributes and metadata promise of a value. A broken promise makes it poison.

use super::Width;
use crate::ir::{
    AttributeValue, Attributes, Context, Instruction, Metadata, MetadataKind, Module, Type,
};

#[derive(Clone, Default)]
pub(crate) struct Contract {
    /// Poison and `undef` are undefined behaviour.
    pub is_defined: bool,
    pub is_not_null: bool,
    pub align: u128,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// The value lies in one range of each list. They are half-open, and may wrap round.
    pub ranges: Vec<Vec<(u128, u128)>>,
    /// The callee gets a pointer to a copy.
    pub by_value: Option<Type>,
    /// The classes that a float is not in, as `llvm.is.fpclass` numbers them.
    pub excluded_classes: u32,
    pub promises_anything: bool,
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
                    let pairs = numbers().chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
                    contract.ranges.extend(Some(pairs).filter(|pairs: &Vec<_>| !pairs.is_empty()));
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

    pub(crate) fn add_attributes(&mut self, context: &Context, attributes: Attributes) {
        for attribute in context.all_attributes(attributes) {
            let key = context.text(attribute.key);
            let text = || context.attribute_text(attributes, key);
            match (key, attribute.value) {
                ("byval", AttributeValue::Type(ty)) => self.by_value = Some(ty),
                ("range", _) => {
                    self.ranges.extend(text().and_then(range).map(|range| vec![range]));
                    self.promises_anything = true;
                }
                ("nofpclass", _) => self.add(key, || text().map(float_classes)),
                _ => self.add(key, || text()?.trim().parse().ok()),
            }
        }
    }

    fn add(&mut self, key: &str, number: impl Fn() -> Option<u128>) {
        match key {
            "noundef" => self.is_defined = true,
            "nonnull" => self.is_not_null = true,
            "align" => self.align = self.align.max(number().unwrap_or(0)),
            "dereferenceable" => {
                self.dereferenceable = self.dereferenceable.max(number().unwrap_or(0) as u64);
                self.is_defined = true;
            }
            "dereferenceable_or_null" => {
                let size = number().unwrap_or(0) as u64;
                self.dereferenceable_or_null = self.dereferenceable_or_null.max(size);
                self.is_defined = true;
            }
            "nofpclass" => self.excluded_classes |= number().unwrap_or(0) as u32,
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
            && self.ranges.iter().all(|list| list.iter().any(is_within))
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

/// Reads `nan ninf`, or a mask as a number.
fn float_classes(text: &str) -> u128 {
    let mask = |word: &str| match word {
        "snan" => 0x1,
        "qnan" => 0x2,
        "nan" => 0x3,
        "ninf" => 0x4,
        "nnorm" => 0x8,
        "nsub" => 0x10,
        "nzero" => 0x20,
        "pzero" => 0x40,
        "psub" => 0x80,
        "pnorm" => 0x100,
        "pinf" => 0x200,
        "zero" => 0x60,
        "sub" => 0x90,
        "norm" => 0x108,
        "inf" => 0x204,
        _ => word.parse().unwrap_or(0x3ff),
    };
    text.split_whitespace().fold(0, |all, word| all | mask(word))
}
