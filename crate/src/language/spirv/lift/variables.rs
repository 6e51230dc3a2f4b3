//! Global variables, and what the decorations say about memory.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lifter, storage_class};
use crate::ir::{ConstantKind, Global, Header, Id, Record, Type, TypeKind, Variable, VariableKind};

#[derive(Default)]
pub(super) struct Memory {
    has_addresses: bool,
    /// The storage classes in which a load may see what this invocation did not store.
    volatile: FxHashSet<u32>,
    /// How many variables have each descriptor set and binding.
    bindings: FxHashMap<[String; 2], u32>,
}

impl Memory {
    /// Whether pointers of this storage class are logical, so that no phi may choose between them.
    pub(crate) fn is_logical(&self, space: u32) -> bool {
        !self.has_addresses && space != storage_class("PhysicalStorageBuffer")
    }

    pub(crate) fn has_volatile(&self) -> bool {
        !self.volatile.is_empty()
    }

    pub(crate) fn is_volatile(&self, space: u32) -> bool {
        self.volatile.contains(&space)
    }
}

impl<'r> Lifter<'r> {
    pub(super) fn survey_memory(&self, records: &[Record]) -> Memory {
        let mut memory = Memory {
            has_addresses: self.declared.has_capability("Addresses"),
            volatile: self.volatile_classes(records),
            ..Memory::default()
        };
        for record in records {
            let is_variable = record.name.contains("Variable");
            if let Some(binding) = self.binding(record.result.as_ref())
                && is_variable
            {
                *memory.bindings.entry(binding).or_default() += 1;
            }
        }
        memory
    }

    pub(super) fn declare_variable(&mut self, record: &Record, id: &Id) {
        let (context, ty, name) = (self.context, self.result_type(record), self.global_name(id));
        let (attributes, class) = (self.decorations(Some(id)), record.spelling(0));
        if class == "Function" {
            self.error(record.span, "expected a variable of the class Function inside a function");
        }
        let pointee = match context.type_kind(ty) {
            TypeKind::Pointer { pointee: Some(pointee), .. } => *pointee,
            _ => Type::UNKNOWN,
        };
        let shares_binding =
            self.binding(Some(id)).and_then(|binding| self.memory.bindings.get(&binding))
                > Some(&1);
        let is_block =
            context.has_attribute(self.decorations(self.declared.type_ids.get(&pointee)), "Block");
        let kind = match class {
            _ if shares_binding || context.has_attribute(attributes, "Aliased") => {
                VariableKind::Alias
            }
            "Workgroup" if is_block || pointee == Type::UNKNOWN => VariableKind::Alias,
            _ if self.memory.is_volatile(record.bits(0).unwrap_or(0) as u32) => {
                VariableKind::Global
            }
            "Input" | "UniformConstant" | "PushConstant" => VariableKind::Constant,
            "Uniform" if is_block => VariableKind::Constant,
            _ => VariableKind::Global,
        };
        let address_space = record.bits(0).unwrap_or(0) as u32;
        let header = Header {
            name,
            linkage: self.linkage(id),
            address_space,
            span: record.span,
            ..Header::default()
        };
        let variable =
            Variable { header, kind, value_type: pointee, initializer: None, attributes };
        let global = context.global_id(name);
        self.module.globals.insert(global, Global::Variable(Rc::new(variable)));
        self.declared.globals.insert(global, (id.clone(), name));
        self.declared
            .constants
            .insert(id.clone(), context.intern_constant(ty, ConstantKind::Global(global)));
    }

    fn binding(&self, id: Option<&Id>) -> Option<[String; 2]> {
        let text = |key| self.context.attribute_text(self.decorations(id), key).map(str::to_owned);
        let binding = text("Binding")?;
        Some([text("DescriptorSet").unwrap_or_default(), binding])
    }
}
