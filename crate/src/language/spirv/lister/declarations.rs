//! What a SPIR-V module has outside the bodies of its functions.
//!
//! Types and plain constants are compared where they are used, and decorations with their targets.
//! Names and debug instructions say nothing about the program, and are left out.

use std::rc::Rc;

use super::super::{is_annotation, names};
use super::Lister;
use crate::digest::of_text;
use crate::ir::{GlobalId, Id, Item, Record, Term};
use crate::language::printed::Identity;
use crate::language::ssa::{Declarations, Notation};
use crate::listing::{Definition, Listing, Meaning, Naming, Symbol, Text, TokenKind};

/// So many levels of definitions are spelled out. Below them, a digest stands for the rest.
pub(super) const DEPTH: u8 = 12;

/// The instructions that only tell where the code came from.
const DEBUG: [&str; 7] = [
    "OpString",
    "OpSource",
    "OpSourceContinued",
    "OpSourceExtension",
    "OpModuleProcessed",
    "OpLine",
    "OpNoLine",
];

impl Lister<'_> {
    pub(super) fn list_declarations(&mut self) -> Listing {
        let (module, declared) = (self.module, self.module.declarations());
        let listed: Vec<&Record> =
            declared.records().filter(|record| self.is_listed(record)).collect();
        let mut out = Declarations::new();
        out.section("modes");
        for record in listed.iter().filter(|record| record.result.is_none()) {
            out.setting(
                setting_name(record),
                Naming::Fixed,
                self.record(record, DEPTH),
                record.span,
            );
        }
        out.section("globals");
        for record in &listed {
            let Some(id) = &record.result else { continue };
            match self.global_of(id) {
                Some(global) if module.global(global).is_none() => {}
                Some(global) => out.global(module, global, self.record(record, DEPTH)),
                None => {
                    let naming =
                        if names::is_number(id) { Naming::Arbitrary } else { Naming::Given };
                    out.setting(id.to_string(), naming, self.record(record, DEPTH), record.span);
                }
            }
        }
        out.section("declarations");
        for item in &declared.items {
            if let Item::Function(id, _) = item
                && let Some(function) = module.function(*id).filter(|function| !function.has_body())
            {
                let text =
                    self.signature(function).into_text(&mut |identity| self.meaning(identity));
                out.global(module, *id, text);
            }
        }
        out.finish()
    }

    /// A type or a constant counts by its definition, whatever it is called.
    pub(super) fn declared_meaning(&mut self, id: &str, depth: u8) -> Meaning {
        let declared = self.module.declarations();
        let (Some(record), Some(&digest)) = (declared.definition(id), declared.digests.get(id))
        else {
            return Meaning::Spelling;
        };
        let (Some(depth), Some(id)) = (depth.checked_sub(1), &record.result) else {
            return Meaning::Digest(digest);
        };
        if let Some(known) = self.meanings.get(&(id.clone(), depth)) {
            return known.clone();
        }
        let mut text = self.record(record, depth);
        text.tokens[0].meaning = Meaning::ANY;
        // Quoting `%uint_4 = OpConstant %uint 4` would add nothing.
        let definition = match record.name {
            "OpConstant" | "OpTypeInt" | "OpTypeFloat" if self.has_telling_name(id) => {
                Definition::Implied(text)
            }
            _ => Definition::Declared(text),
        };
        let meaning =
            Meaning::Symbol(Rc::new(Symbol { name: of_text("%"), definition, instance: None }));
        self.meanings.insert((id.clone(), depth), meaning.clone());
        meaning
    }

    /// Whether an id is called as a disassembler would call it, such as `%uint_4`.
    fn has_telling_name(&self, id: &Id) -> bool {
        let name = self.module.declarations().friendly.get(id).unwrap_or(id);
        let ty = name.split('_').next().unwrap_or_default();
        let numbers =
            ["int", "uint", "long", "ulong", "short", "ushort", "float", "double", "half"];
        numbers.contains(&ty) && !self.module.declarations().decorations.contains_key(id)
    }

    fn is_listed(&self, record: &Record) -> bool {
        let declared = self.module.declarations();
        let is_decorated =
            || record.result.as_ref().is_some_and(|id| declared.decorations.contains_key(id));
        match record.name {
            name if name.starts_with("OpConstant") => is_decorated(),
            name if name.starts_with("OpType") || name.starts_with("OpExtInst") => false,
            "OpUndef" | "OpDecorationGroup" | "OpGroupDecorate" | "OpGroupMemberDecorate" => false,
            "OpExtension" => record.text(0) != "SPV_KHR_non_semantic_info",
            name => !DEBUG.contains(&name) && !is_annotation(record),
        }
    }

    /// One instruction, with the decorations of its result.
    fn record(&mut self, record: &Record, depth: u8) -> Text {
        if let Some(id) = &record.result {
            self.outer_id(TokenKind::Literal, id);
            self.token(TokenKind::Punctuation, Identity::Spelling, "=");
        }
        self.token(TokenKind::Opcode, Identity::Spelling, record.name);
        if let Some(ty) = &record.ty {
            self.outer_id(TokenKind::Type, ty);
        }
        let operand_kind =
            if record.name.starts_with("OpType") { TokenKind::Type } else { TokenKind::Literal };
        for term in &record.terms {
            match term {
                Term::Id(id) => self.outer_id(operand_kind, id),
                _ => self.term(term),
            }
        }
        self.decorations_of(record);
        let result = record.result.as_deref();
        std::mem::take(&mut self.out).into_text(&mut |identity| match identity {
            Identity::Declared(id) => match self.module.context().text(id) {
                id if Some(id) == result => Meaning::ANY,
                id => self.declared_meaning(id, depth),
            },
            _ => self.meaning(identity),
        })
    }

    fn outer_id(&mut self, kind: TokenKind, id: &Id) {
        match self.global_of(id) {
            Some(global) => self.global(global),
            None => self.declared(kind, id),
        }
    }

    fn global_of(&mut self, id: &Id) -> Option<GlobalId> {
        let declared = self.module.declarations();
        let globals = self.globals.get_or_insert_with(|| {
            let ids = self.module.context().global_ids();
            ids.filter_map(|global| Some((declared.globals.get(&global)?.0.clone(), global)))
                .collect()
        });
        globals.get(id).copied()
    }
}

/// The opcode, and the operand that says which of its kind this is.
fn setting_name(record: &Record) -> String {
    let detail = match record.name {
        "OpCapability" => record.spelling(0).into(),
        "OpExtension" => record.text(0),
        "OpEntryPoint" => record.text(2),
        "OpExecutionMode" | "OpExecutionModeId" => record.spelling(1).into(),
        _ => return record.name.into(),
    };
    format!("{} {detail}", record.name)
}
