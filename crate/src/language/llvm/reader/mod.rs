//! Reads a module in two rounds: first all that is outside function bodies, then the bodies, which
//! by then know every type and global. After an error it goes on at the next entity or instruction.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod globals;
mod instructions;
mod locals;
mod metadata;
mod missing;
mod old;
mod opaque;
mod types;

use std::ops::Range;
use std::rc::Rc;

use cursor::Cursor;
use missing::Mentions;
use rustc_hash::{FxHashMap, FxHashSet};

use super::demangled::{self, Extents};
use super::lexer::Token;
use super::{keywords, scan};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::ir::{
    Context, DataLayout, Flavour, Function, Global, GlobalId, LayoutSource, Metadata, Module, Name,
    Preamble, Type,
};
use crate::limits;

type Read<T> = Result<T, Diagnostic>;

/// Reads as much as can be read. The module is not verified.
pub(crate) fn read_module(text: &str) -> (Module, Vec<Diagnostic>) {
    let errors = |diagnostics: &[Diagnostic]| {
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    };
    let plain = read_with(text, None);
    // Only text that is wrong as it stands is searched for demangled names.
    let names = if errors(&plain.1) > 0 { demangled::extents(text) } else { Extents::default() };
    let Some((&start, &end)) = names.iter().min() else { return plain };
    let (module, mut diagnostics) = read_with(text, Some(&names));
    if errors(&diagnostics) >= errors(&plain.1) {
        return plain;
    }
    let message = "expected quotes around this name; it and others are read as demangled names";
    diagnostics.push(Diagnostic::warning(Span { start, end }, message));
    (module, diagnostics)
}

fn read_with(text: &str, demangled: Option<&Extents>) -> (Module, Vec<Diagnostic>) {
    let context = Rc::new(Context::default());
    let flavour = Flavour { typed_pointers: scan::has_typed_pointers(text), ..Flavour::default() };
    let mut reader = Reader {
        text,
        cursor: Cursor::new(text, 0, demangled),
        has_old_syntax: false,
        depth: 0,
        context: &context,
        module: Module { context: context.clone(), flavour, ..Module::default() },
        diagnostics: Vec::new(),
        mentions: Mentions::default(),
        type_aliases: FxHashMap::default(),
        type_extents: FxHashMap::default(),
        numbered_metadata: FxHashMap::default(),
        next_global_number: 0,
        triple_span: Span::default(),
        bodies: Vec::new(),
    };
    reader.entities();
    reader.check_named_types();
    for (id, range) in std::mem::take(&mut reader.bodies) {
        reader.body(id, range);
    }
    reader.resolve_block_addresses();
    reader.report_missing();
    reader.report_unknown_layout();
    reader.mark_coroutines();
    let has_word = |word| context.find_symbol(word).is_some();
    reader.module.flavour.old_memory_attributes =
        flavour.typed_pointers || has_word("argmemonly") && !has_word("memory");
    (reader.module, reader.diagnostics)
}

struct Reader<'t> {
    text: &'t str,
    cursor: Cursor<'t>,
    has_old_syntax: bool,
    depth: usize,
    context: &'t Context,
    module: Module,
    diagnostics: Vec<Diagnostic>,
    mentions: Mentions,
    /// `%word = type i32`, which is only another spelling.
    type_aliases: FxHashMap<Name, Type>,
    type_extents: FxHashMap<Type, types::Extent>,
    numbered_metadata: FxHashMap<u32, Metadata>,
    next_global_number: u32,
    triple_span: Span,
    bodies: Vec<(GlobalId, Range<usize>)>,
}

impl Reader<'_> {
    fn entities(&mut self) {
        while self.token() != Token::End {
            let start = self.span().start;
            if let Err(mut error) = self.entity() {
                // The text is cut off: its last line has no newline, though earlier lines do.
                if self.token() == Token::End && self.module.functions().next().is_some() {
                    error = Diagnostic::warning(
                        error.span,
                        format!(
                            "{}; the text seems cut off, and its last line is left out",
                            error.message
                        ),
                    );
                }
                self.report(error);
                self.skip_to_entity(start);
            }
        }
    }

    fn entity(&mut self) -> Read<()> {
        match (self.token(), self.word()) {
            (Token::Global, _) => self.variable(),
            (Token::Local, _) => self.type_definition(),
            (Token::Comdat, _) => self.comdat(),
            (Token::MetadataNumber, _) => self.metadata_definition(),
            (Token::MetadataName, _) => self.named_metadata(),
            (Token::Summary, _) | (_, "uselistorder" | "uselistorder_bb") => {
                let line = self.valid_until_edit()?;
                self.preamble().valid_until_edit.push(line);
                Ok(())
            }
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "source_filename" | "target" | "module") => self.directive(),
            _ => self.expected("a function, a global, a type or metadata"),
        }
    }

    fn directive(&mut self) -> Read<()> {
        let lead = match (self.take(), self.word()) {
            ("source_filename", _) => "source_filename =",
            ("target", "triple") => "target triple =",
            ("target", "datalayout") => "target datalayout =",
            ("module", "asm") => "module asm",
            ("module", _) => return self.expected("'asm'"),
            _ => return self.expected("'triple' or 'datalayout'"),
        };
        self.eat(Token::Word);
        if lead.ends_with('=') {
            self.expect(Token::Equals)?;
        }
        let span = self.span();
        let text = self.context.text(self.quoted()?);
        let (value, layout) = (text.trim_matches('"'), &mut self.preamble().data_layout);
        if lead == "target datalayout =" && !value.is_empty() {
            *layout = DataLayout::parse(value);
        } else if lead == "target triple =" && layout.source != LayoutSource::Stated {
            *layout = DataLayout::of_triple(value);
            self.triple_span = span;
        }
        let line = self.context.symbol(&format!("{lead} {text}"));
        self.preamble().directives.push(line);
        Ok(())
    }

    fn report_unknown_layout(&mut self) {
        if self.module.data_layout().source == LayoutSource::Unknown {
            let message =
                "this target is not known and there is no datalayout, so no type has a size";
            let (severity, span) = (Severity::Note, self.triple_span);
            self.report(Diagnostic { severity, span, message: message.into() });
        }
    }

    /// Front ends for some kinds of coroutine leave it to LLVM to add `presplitcoroutine`.
    fn mark_coroutines(&mut self) {
        let context = self.context;
        let is_marker = |id: &GlobalId| {
            let name = context.bare_name(context.first_name(*id));
            name.starts_with("llvm.coro.id") || name.starts_with("llvm.coro.suspend")
        };
        let markers: FxHashSet<GlobalId> = context.global_ids().filter(is_marker).collect();
        let is_coroutine = |function: &Function| {
            let mut callees =
                function.instructions().filter_map(|id| self.module.callee_id(&function[id]));
            context.has_attribute(function.attributes, "presplitcoroutine")
                || !markers.is_empty() && callees.any(|callee| markers.contains(&callee))
        };
        let coroutines = self.module.functions().filter(|(_, function)| is_coroutine(function));
        for id in coroutines.map(|(id, _)| id).collect::<Vec<_>>() {
            if let Some(function) = self.function_mut(id) {
                function.is_coroutine = true;
            }
        }
    }

    /// A use-list order or a summary entry, as text.
    fn valid_until_edit(&mut self) -> Read<crate::ir::Symbol> {
        let start = self.span().start as usize;
        if self.eat(Token::Summary) {
            self.expect(Token::Equals)?;
            self.expect(Token::Label)?;
            if !self.eat(Token::Integer) {
                self.parenthesised()?;
            }
        } else {
            // The indices are the first braces that hold a bare integer.
            while self.token() != Token::OpenBrace || self.peek() != Token::Integer {
                if self.token() == Token::End {
                    return self.expected("a list of indices");
                }
                self.take();
            }
            self.take();
            self.list(Token::CloseBrace, Self::number::<u32>)?;
        }
        Ok(self.tidy_symbol(self.text_from(start)))
    }

    /// Goes on to something in the first column that can start an entity.
    fn skip_to_entity(&mut self, failed_at: u32) {
        use Token::*;
        loop {
            let start = self.span().start;
            let can_start = match self.token() {
                End => return,
                Global | Local | Comdat | MetadataNumber | MetadataName | Summary => {
                    self.text.as_bytes()[..start as usize].ends_with(b"\n")
                }
                _ => keywords::starts_entity(self.word()) && self.is_at_line_start(),
            };
            if can_start && start > failed_at {
                return;
            }
            self.take();
        }
    }

    fn preamble(&mut self) -> &mut Preamble {
        Rc::make_mut(&mut self.module.preamble)
    }

    fn function_mut(&mut self, id: GlobalId) -> Option<&mut Function> {
        match self.module.globals.get_mut(&id)? {
            Global::Function(function) => Some(Rc::make_mut(function)),
            Global::Variable(_) => None,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // Warnings leave room, so that an error is never crowded out.
        let room =
            if diagnostic.is_error() { limits::DIAGNOSTICS } else { limits::DIAGNOSTICS / 2 };
        if self.diagnostics.len() < room {
            self.diagnostics.push(diagnostic);
        }
    }

    /// A type as an error message spells it.
    fn spell(&self, ty: Type) -> String {
        super::Printer::new(&self.module).type_text(ty).to_string()
    }
}
