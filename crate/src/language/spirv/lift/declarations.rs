//! Decorations, types and constants.

use rustc_hash::FxHashMap;

use super::super::{is_annotation, text};
use super::Lifter;
use crate::digest::{mix, of_bytes, of_text};
use crate::ir::{
    Attribute, AttributeValue, Attributes, Constant, ConstantKind, FloatKind, Id, RUNTIME_LENGTH,
    Record, Term, Type, TypeKind,
};
use crate::limits;

/// A constant with more parts is carried and never folded.
const MAX_PARTS: usize = 4096;
/// No target has more decorations that matter, and groups could multiply them.
const MAX_FROM_GROUPS: usize = 256;

impl<'r> Lifter<'r> {
    pub(super) fn collect_decorations(&mut self, records: &'r [Record]) {
        let context = self.context;
        let mut lists = FxHashMap::<&Id, Vec<Attribute>>::default();
        for record in records {
            let Some(target) = record.id(0) else { continue };
            if is_annotation(record) && !record.name.ends_with("Name") {
                let (key, value) =
                    record.terms[1..].split_at(1 + usize::from(record.name.contains("Member")));
                let value = match value {
                    [] => AttributeValue::None,
                    terms => AttributeValue::Word(context.symbol(&spelled(terms))),
                };
                lists
                    .entry(target)
                    .or_default()
                    .push(Attribute { key: context.symbol(&spelled(key)), value });
            } else if matches!(record.name, "OpGroupDecorate" | "OpGroupMemberDecorate") {
                let group: Vec<Attribute> = lists
                    .get(target)
                    .into_iter()
                    .flatten()
                    .take(MAX_FROM_GROUPS)
                    .copied()
                    .collect();
                for member in record.uses().skip(1) {
                    lists.entry(member).or_default().extend(&group);
                }
            }
        }
        for id in records.iter().filter_map(|record| record.result.as_ref()) {
            if let Some(list) = lists.get(id) {
                self.declared.decorations.insert(id.clone(), context.intern_attributes(list));
            }
        }
    }

    pub(super) fn decorations(&self, id: Option<&Id>) -> Attributes {
        id.and_then(|id| self.declared.decorations.get(id)).copied().unwrap_or_default()
    }

    pub(super) fn declare(&mut self, record: &'r Record) {
        self.declared.digests.extend(record.result.clone().map(|id| (id, self.digest(record))));
        match (record.name, &record.result) {
            ("OpTypeForwardPointer", _) => {
                let (Some(id), Some(space)) = (record.id(0), record.bits(1)) else { return };
                self.declare_type(
                    id,
                    TypeKind::Pointer { space: space as u32, pointee: None },
                    true,
                );
            }
            (name, Some(id))
                if name.starts_with("OpType") && !self.declared.types.contains_key(id) =>
            {
                let kind = self.type_kind(record, id);
                let is_special = name == "OpTypeInt" && record.bits(1) != Some(0)
                    || matches!(name, "OpTypeMatrix" | "OpTypeRuntimeArray");
                self.declare_type(id, kind, is_special);
            }
            ("OpVariable" | "OpUntypedVariableKHR", Some(id)) => self.declare_variable(record, id),
            (_, Some(id)) if record.ty.is_some() => {
                let ty = self.result_type(record);
                let Some(kind) = self.constant_kind(record, id, ty) else { return };
                // A zero that is an `OpConstantNull` cannot stand everywhere that an `OpConstant`
                // can.
                let is_special = record.name == "OpConstantNull" && kind != ConstantKind::Zero;
                let plain = self.context.intern_constant(ty, kind.clone());
                let is_plain = !is_special
                    && !self.declared.constant_ids.contains_key(&plain)
                    && !self.declared.decorations.contains_key(id);
                let constant = self.context.tagged_constant(
                    ty,
                    kind,
                    (!is_plain).then(|| self.context.symbol(id)),
                );
                self.declared.constants.insert(id.clone(), constant);
                self.declared.constant_ids.insert(constant, id.clone());
            }
            _ => {}
        }
    }

    fn digest(&self, record: &Record) -> u64 {
        let part = |id: &Id| self.declared.digests.get(id).copied().unwrap_or(0);
        let terms = record.terms.iter().map(|term| match term {
            Term::Id(id) => part(id),
            Term::Literal { bits, .. } => *bits,
            Term::Text(bytes) => of_bytes(bytes),
        });
        let decorations =
            self.context.attribute_list(self.decorations(record.result.as_ref())).iter().map(
                |decoration| match decoration.value {
                    AttributeValue::Word(text) => mix(
                        of_text(self.context.text(decoration.key)),
                        of_text(self.context.text(text)),
                    ),
                    _ => of_text(self.context.text(decoration.key)),
                },
            );
        record
            .ty
            .iter()
            .map(part)
            .chain(terms)
            .chain([decorations.fold(0, u64::wrapping_add)])
            .fold(of_text(record.name), mix)
    }

    /// The first plain type of each kind is the one that passes get when they ask for that kind.
    fn declare_type(&mut self, id: &Id, kind: TypeKind, is_special: bool) {
        let context = self.context;
        let is_handle = match &kind {
            TypeKind::Pointer { space, .. } => self.memory.is_logical(*space),
            TypeKind::Array { element, length } => {
                *length == RUNTIME_LENGTH || self.declared.handles.contains(element)
            }
            TypeKind::Struct { fields, .. } => {
                fields.iter().any(|field| self.declared.handles.contains(field))
            }
            TypeKind::Vector { element, .. } => self.declared.handles.contains(element),
            // Without the capability, a narrow number can only be loaded, stored and converted.
            TypeKind::Integer(bits @ (8 | 16)) => {
                !self.declared.has_capability(&format!("Int{bits}"))
            }
            TypeKind::Float(FloatKind::Half) => !self.declared.has_capability("Float16"),
            TypeKind::Other(name) => !context.text(*name).contains("Cooperative"),
            _ => false,
        };
        let plain = context.intern_type(kind.clone());
        let is_plain = matches!(kind, TypeKind::Void | TypeKind::Integer(1))
            || !is_special
                && !self.declared.type_ids.contains_key(&plain)
                && !self.declared.decorations.contains_key(id);
        let ty = context.tagged_type(kind, (!is_plain).then(|| context.symbol(id)));
        self.declared.types.insert(id.clone(), ty);
        self.declared.type_ids.entry(ty).or_insert_with(|| id.clone());
        if is_handle {
            self.declared.handles.insert(ty);
        }
    }

    fn type_kind(&mut self, record: &Record, id: &Id) -> TypeKind {
        let other = TypeKind::Other(self.context.symbol(record.name));
        let depth = 1 + record.uses().filter_map(|part| self.weights.get(part)).max().unwrap_or(&0);
        if depth > limits::NESTING_DEPTH {
            return other;
        }
        self.weights.insert(id.clone(), depth);
        let length =
            self.integer(record.terms.get(1)).filter(|length| (1..RUNTIME_LENGTH).contains(length));
        let mut parts = |most: usize| -> Box<[Type]> {
            record.uses().take(most).map(|part| self.ty(part, record.span)).collect()
        };
        match (record.name, record.bits(0), record.bits(1)) {
            ("OpTypeVoid", ..) => TypeKind::Void,
            ("OpTypeBool", ..) => TypeKind::Integer(1),
            ("OpTypeInt", Some(bits @ 2..=64), _) => TypeKind::Integer(bits as u32),
            ("OpTypeFloat", Some(16), None) => TypeKind::Float(FloatKind::Half),
            ("OpTypeFloat", Some(32), None) => TypeKind::Float(FloatKind::Float),
            ("OpTypeFloat", Some(64), None) => TypeKind::Float(FloatKind::Double),
            ("OpTypeVector", _, Some(length @ 1..=1024)) => {
                TypeKind::Vector { element: parts(1)[0], length: length as u32, scalable: false }
            }
            ("OpTypeMatrix", _, Some(length)) => TypeKind::Array { element: parts(1)[0], length },
            ("OpTypeArray", ..) if let Some(length) = length => {
                TypeKind::Array { element: parts(1)[0], length }
            }
            ("OpTypeRuntimeArray", ..) => {
                TypeKind::Array { element: parts(1)[0], length: RUNTIME_LENGTH }
            }
            ("OpTypeStruct", ..) => TypeKind::Struct { fields: parts(usize::MAX), packed: false },
            ("OpTypePointer" | "OpTypeUntypedPointerKHR", Some(space), _) => {
                TypeKind::Pointer { space: space as u32, pointee: parts(1).first().copied() }
            }
            ("OpTypeFunction", ..) => {
                let all = parts(usize::MAX);
                TypeKind::Function { result: all[0], parameters: all[1..].into(), variadic: false }
            }
            _ => other,
        }
    }

    /// `None` for a specialisation constant, and whatever else passes must not look into.
    fn constant_kind(&mut self, record: &Record, id: &Id, ty: Type) -> Option<ConstantKind> {
        let context = self.context;
        let constant = match (record.name, context.type_kind(ty)) {
            ("OpConstantTrue", TypeKind::Integer(1)) => context.boolean(true),
            ("OpConstantFalse", TypeKind::Integer(1)) => context.boolean(false),
            ("OpConstant", TypeKind::Integer(_)) => context.integer(ty, record.bits(0)?.into()),
            ("OpConstant", TypeKind::Float(_)) => {
                return Some(ConstantKind::Float(record.bits(0)?.into()));
            }
            ("OpConstantNull", _) => context.zero(ty),
            ("OpUndef", _) => context.undef(ty),
            ("OpConstantComposite", _) => {
                let members = record
                    .uses()
                    .skip(1)
                    .map(|member| self.declared.constants.get(member).copied());
                let members: Vec<Constant> = members.collect::<Option<_>>()?;
                let fits = |(member, index): (&Constant, u64)| {
                    context.member_type(ty, index) == Some(context.constant_type(*member))
                };
                let parts = record
                    .uses()
                    .skip(1)
                    .map(|member| self.weights.get(member).unwrap_or(&1))
                    .sum::<usize>();
                if parts >= MAX_PARTS
                    || context.member_count(ty)? != members.len() as u64
                    || !members.iter().zip(0..).all(fits)
                {
                    return None;
                }
                self.weights.insert(id.clone(), parts + 1);
                context.aggregate(ty, members)
            }
            _ => return None,
        };
        Some(context.constant_kind(constant).clone())
    }
}

fn spelled(terms: &[Term]) -> String {
    let mut out = String::new();
    for term in terms {
        if !out.is_empty() {
            out.push(' ');
        }
        text::print_term(&mut out, term);
    }
    out
}
