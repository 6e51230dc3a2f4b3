//! Types.

use std::rc::Rc;

use super::{Printer, write_name};
use crate::ir::{Type, TypeKind};
use crate::language::printed::Identity;
use crate::listing::TokenKind;

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        let text = self.type_text(ty);
        self.marked(TokenKind::Type, Identity::Type(ty), |out| out.push_str(&text));
    }

    pub(super) fn type_definition(&mut self, named: Type) {
        let body =
            self.context.struct_body(named).map_or("opaque".into(), |body| self.type_text(body));
        let name = self.type_text(named);
        self.line(&format!("{name} = type {body}"));
    }

    pub(crate) fn type_text(&mut self, ty: Type) -> Rc<str> {
        if let Some(text) = self.type_texts.get(&ty) {
            return text.clone();
        }
        let text: Rc<str> = self.spell_type(ty).into();
        self.type_texts.insert(ty, text.clone());
        text
    }

    fn spell_type(&mut self, ty: Type) -> String {
        let context = self.context;
        match context.type_kind(ty) {
            TypeKind::Void => "void".into(),
            TypeKind::Label => "label".into(),
            TypeKind::Metadata => "metadata".into(),
            TypeKind::Token => "token".into(),
            TypeKind::Unknown => "?".into(),
            TypeKind::Integer(bits) => format!("i{bits}"),
            TypeKind::Float(kind) => <&str>::from(kind).into(),
            TypeKind::Other(word) => context.text(*word).into(),
            TypeKind::Pointer { space, pointee } => {
                let space =
                    if *space == 0 { String::new() } else { format!(" addrspace({space})") };
                match pointee {
                    Some(pointee) => format!("{}{space}*", self.type_text(*pointee)),
                    None => format!("ptr{space}"),
                }
            }
            TypeKind::Vector { element, length, scalable } => {
                format!(
                    "<{}{length} x {}>",
                    if *scalable { "vscale x " } else { "" },
                    self.type_text(*element)
                )
            }
            TypeKind::Array { element, length } => {
                format!("[{length} x {}]", self.type_text(*element))
            }
            TypeKind::Struct { fields, packed } => {
                let body = if fields.is_empty() {
                    "{}".into()
                } else {
                    format!("{{ {} }}", self.type_list(fields).join(", "))
                };
                if *packed { format!("<{body}>") } else { body }
            }
            TypeKind::Named(name) => {
                let mut text = String::new();
                write_name(&mut text, context, "%", *name);
                text
            }
            TypeKind::Function { result, parameters, variadic } => {
                let mut parameters = self.type_list(parameters);
                if *variadic {
                    parameters.push("...".into());
                }
                format!("{} ({})", self.type_text(*result), parameters.join(", "))
            }
            TypeKind::Target { name, types, integers } => {
                let mut parts = vec![context.text(*name).into()];
                parts.extend(self.type_list(types));
                parts.extend(integers.iter().map(|integer| integer.to_string().into()));
                format!("target({})", parts.join(", "))
            }
        }
    }

    fn type_list(&mut self, types: &[Type]) -> Vec<Rc<str>> {
        types.iter().map(|ty| self.type_text(*ty)).collect()
    }
}
