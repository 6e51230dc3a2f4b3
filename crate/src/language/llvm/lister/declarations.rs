//! What an LLVM module has outside the bodies of its functions.
//!
//! Named types, attribute groups and numbered metadata are compared where they are used. The name of
//! the source file and of the compiler say nothing about the program, and are left out.

use super::Lister;
use super::symbols::DEPTH;
use crate::diagnostic::Span;
use crate::ir::{FieldValue, Global, Metadata, MetadataKind};
use crate::language::ssa::Declarations;
use crate::listing::{Listing, Meaning, Naming, Noise, Text, TokenKind};

const DEBUG_FLAGS: [&str; 4] =
    ["Dwarf Version", "Debug Info Version", "CodeView", "debug-info-assignment-tracking"];

pub(super) fn list(lister: &mut Lister) -> Listing {
    let mut out = Declarations::new();
    out.section("target");
    directives(lister, &mut out);
    out.section("globals");
    variables(lister, &mut out);
    out.section("declarations");
    functions(lister, &mut out);
    out.section("metadata");
    named_metadata(lister, &mut out);
    out.finish()
}

fn directives(lister: &Lister, out: &mut Declarations) {
    let (module, mut assembly) = (lister.module, Text::default());
    for directive in &module.preamble.directives {
        let directive = module.context().text(*directive);
        let (words, string) = directive.split_at(directive.find('"').unwrap_or(directive.len()));
        let name = words.trim_end_matches([' ', '=']);
        if name == "source_filename" {
            continue;
        }
        let mut text = Text::default();
        text.push(TokenKind::Keyword, Meaning::Spelling, words.trim_end());
        text.push_word(TokenKind::String, Meaning::Spelling, &string.replace(['\n', '\r'], " "));
        // The order of assembly matters, and that of lines does not.
        if name == "module asm" {
            assembly.append(&text);
        } else {
            out.setting(name.into(), Naming::Fixed, text, Span::default());
        }
    }
    if !assembly.tokens.is_empty() {
        out.setting("module asm".into(), Naming::Fixed, assembly, Span::default());
    }
}

fn variables(lister: &mut Lister, out: &mut Declarations) {
    let (module, context) = (lister.module, lister.module.context());
    for (name, selection) in &module.preamble.comdats {
        let (name, mut text) = (context.text(*name), Text::default());
        text.push(TokenKind::Global, Meaning::Spelling, name);
        text.push_word(TokenKind::Keyword, Meaning::Spelling, "= comdat");
        text.push_word(TokenKind::Keyword, Meaning::Spelling, context.text(*selection));
        out.setting(name.into(), Naming::Fixed, text, Span::default());
    }
    for (id, global) in module.globals() {
        if let Global::Variable(variable) = global {
            lister.printer.variable(variable);
            out.global(module, id, lister.take_text(DEPTH));
        }
    }
}

fn functions(lister: &mut Lister, out: &mut Declarations) {
    let (module, context) = (lister.module, lister.module.context());
    for (id, function) in module.functions().filter(|(_, function)| !function.has_body()) {
        let is_debug = context.bare_name(function.header().name).starts_with("llvm.dbg.");
        if lister.options.debug_info || !is_debug {
            lister.printer.signature(function);
            out.global(module, id, lister.take_text(DEPTH));
        }
    }
    for id in context.global_ids() {
        if module.global(id).is_none() && !module.was_removed(id) {
            lister.printer.global(id);
            out.global(module, id, lister.take_text(DEPTH));
        }
    }
}

/// One line for each member, so that one that is added does not change the others.
fn named_metadata(lister: &mut Lister, out: &mut Declarations) {
    let (module, context) = (lister.module, lister.module.context());
    for (list, members) in &module.preamble.named_metadata {
        let list = context.text(*list);
        if matches!(list, "llvm.ident" | "llvm.commandline") {
            continue;
        }
        for &member in members {
            let flag = if list == "llvm.module.flags" { flag_name(lister, member) } else { None };
            let is_debug = list.starts_with("llvm.dbg.")
                || flag.is_some_and(|flag| DEBUG_FLAGS.contains(&flag));
            let Some(node) = context.node(member) else { continue };
            if is_debug && !lister.options.debug_info {
                continue;
            }
            let mut text = Text::default();
            text.push(TokenKind::Metadata, Meaning::Spelling, &format!("!{list}"));
            lister.printer.node(node);
            text.append(&lister.take_text(DEPTH));
            text.mark_noise(0, Noise::METADATA);
            let name = flag.map_or_else(|| format!("!{list}"), |flag| format!("!{list} {flag}"));
            out.setting(name, Naming::Fixed, text, Span::default());
        }
    }
}

/// The string in the middle of a module flag, without its quotes.
fn flag_name<'m>(lister: &Lister<'m>, flag: Metadata) -> Option<&'m str> {
    let context = lister.module.context();
    let FieldValue::Reference(name) = context.node(flag)?.fields.get(1)?.value else { return None };
    let MetadataKind::String(name) = context.metadata_kind(name)? else { return None };
    Some(context.text(*name).trim_matches('"'))
}
