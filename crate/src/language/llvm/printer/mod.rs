//! Prints IR, either as text for LLVM or as listings for pictures.

mod constants;
mod excerpt;
mod globals;
mod instructions;
mod metadata;
mod numbering;
mod types;

use std::fmt::Write;
use std::rc::Rc;

pub(crate) use excerpt::print_excerpt;
use indexmap::IndexMap;
pub(super) use numbering::repeated_edges;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::string::needs_quotes;
use crate::ir::{
    BlockId, Context, Entity, Function, Global, GlobalId, Metadata, Module, Name, Type,
};
use crate::language::printed::{Identity, Printed, PrintedToken};
use crate::listing::{Noise, TokenKind};

const TYPICAL_LINE_BYTES: usize = 64;

pub(crate) fn print_module(module: &Module) -> String {
    let (context, preamble) = (module.context(), &module.preamble);
    let mut printer = Printer::new(module);
    let lines: usize = module
        .functions()
        .map(|(_, function)| function.instruction_count() + function.block_count())
        .sum();
    printer.out.text.reserve(lines * TYPICAL_LINE_BYTES);
    for directive in &preamble.directives {
        printer.line(context.text(*directive));
    }
    printer.paragraph();
    for named in &preamble.named_types {
        printer.type_definition(*named);
    }
    printer.paragraph();
    for (name, selection) in &preamble.comdats {
        printer.line(&format!("{} = comdat {}", context.text(*name), context.text(*selection)));
    }
    printer.paragraph();
    for (_, global) in module.globals() {
        match global {
            Global::Variable(variable) => {
                printer.variable(variable);
                printer.newline();
            }
            Global::Function(function) => {
                printer.paragraph();
                printer.function(function);
                printer.paragraph();
            }
        }
    }
    printer.paragraph();
    printer.attribute_groups();
    printer.paragraph();
    printer.all_metadata();
    printer.paragraph();
    if !module.edited {
        for line in &preamble.valid_until_edit {
            printer.line(context.text(*line));
        }
    }
    let mut text = printer.take().text;
    if text.ends_with("\n\n") {
        text.pop();
    }
    text
}

pub(crate) struct Printer<'m> {
    module: &'m Module,
    context: &'m Context,
    out: Printed,
    /// For a picture: tokens are listed, an instruction is one line, and numbers stay as they were
    /// read.
    for_picture: bool,
    shows_locations: bool,
    /// Debug information is left out, since one node of it leads to nearly all others.
    is_excerpt: bool,
    /// Where the current function's numbers differ from the stored ones.
    local_numbers: FxHashMap<Entity, u32>,
    repeated_edges: FxHashMap<(BlockId, BlockId), usize>,
    global_numbers: FxHashMap<GlobalId, u32>,
    addressed_blocks: FxHashMap<GlobalId, FxHashMap<Name, Name>>,
    type_texts: FxHashMap<Type, Rc<str>>,
    /// What has been referred to so far, with the number it is printed under.
    nodes: IndexMap<Metadata, u32, FxBuildHasher>,
    groups: IndexMap<u32, u32, FxBuildHasher>,
    next_node_number: u32,
    next_group_number: u32,
}

impl<'m> Printer<'m> {
    pub(crate) fn new(module: &'m Module) -> Printer<'m> {
        Printer {
            global_numbers: numbering::global_numbers(module),
            ..Printer::with_stored_numbers(module)
        }
    }

    fn with_stored_numbers(module: &'m Module) -> Printer<'m> {
        Printer {
            module,
            context: module.context(),
            out: Printed::default(),
            for_picture: false,
            shows_locations: true,
            is_excerpt: false,
            local_numbers: FxHashMap::default(),
            repeated_edges: FxHashMap::default(),
            global_numbers: FxHashMap::default(),
            addressed_blocks: FxHashMap::default(),
            type_texts: FxHashMap::default(),
            nodes: IndexMap::default(),
            groups: IndexMap::default(),
            next_node_number: module.preamble.next_metadata_number,
            next_group_number: module.preamble.next_group_number,
        }
    }

    pub(crate) fn for_picture(module: &'m Module, shows_locations: bool) -> Printer<'m> {
        Printer { for_picture: true, shows_locations, ..Printer::with_stored_numbers(module) }
    }

    /// What has been printed since the last call.
    pub(crate) fn take(&mut self) -> Printed {
        std::mem::take(&mut self.out)
    }

    /// Like `take`, and keeps the room for the next line.
    pub(crate) fn take_line(&mut self) -> Printed {
        let line = self.out.clone();
        self.out.text.clear();
        self.out.tokens.clear();
        line
    }

    /// The name that each block has in printed text, in layout order.
    pub(crate) fn printed_block_names(function: &Function) -> Vec<Name> {
        let numbers = numbering::local_numbers(function);
        function
            .blocks()
            .map(|block| numbering::printed_name(function, block.into(), &numbers))
            .collect()
    }

    fn token(&mut self, kind: TokenKind, text: &str) {
        self.marked(kind, Identity::Spelling, |out| out.push_str(text));
    }

    fn formatted(&mut self, kind: TokenKind, identity: Identity, text: std::fmt::Arguments) {
        self.marked(kind, identity, |out| out.write_fmt(text).expect("a string takes any text"));
    }

    fn marked(&mut self, kind: TokenKind, identity: Identity, write: impl FnOnce(&mut String)) {
        let start = self.out.text.len();
        write(&mut self.out.text);
        if self.for_picture {
            self.out.tokens.push(PrintedToken {
                range: start..self.out.text.len(),
                kind,
                identity,
                noise: Noise::empty(),
            });
        }
    }

    fn noise(&mut self, noise: Noise, print: impl FnOnce(&mut Self)) {
        let first = self.out.tokens.len();
        print(self);
        self.out.mark_noise(first, noise);
    }

    /// Punctuation, with any spaces around it.
    #[inline]
    fn mark(&mut self, text: &str) {
        if self.for_picture { self.listed_mark(text) } else { self.out.text.push_str(text) }
    }

    fn listed_mark(&mut self, text: &str) {
        for piece in text.split_inclusive(' ') {
            let sign = piece.trim_end();
            if !sign.is_empty() {
                self.token(TokenKind::Punctuation, sign);
            }
            self.out.text.push_str(&piece[sign.len()..]);
        }
    }

    fn space(&mut self) {
        self.out.text.push(' ');
    }

    /// A keyword with a space after it.
    fn lead(&mut self, keyword: &str) {
        self.token(TokenKind::Keyword, keyword);
        self.space();
    }

    /// A keyword with a space before it.
    fn trail(&mut self, keyword: &str) {
        self.space();
        self.token(TokenKind::Keyword, keyword);
    }

    fn number(&mut self, number: impl std::fmt::Display) {
        self.formatted(TokenKind::Literal, Identity::Spelling, format_args!("{number}"));
    }

    /// Breaks a long instruction; in a picture, only a space.
    fn continuation(&mut self, indent: usize) {
        if self.for_picture {
            return self.space();
        }
        self.newline();
        self.out.text.extend(std::iter::repeat_n(' ', indent));
    }

    fn newline(&mut self) {
        self.out.text.push('\n');
    }

    fn line(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.newline();
    }

    fn paragraph(&mut self) {
        if !self.out.text.is_empty() && !self.out.text.ends_with("\n\n") {
            self.newline();
        }
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.mark(", ");
            }
            print(self, item);
        }
    }

    fn name(&mut self, kind: TokenKind, identity: Identity, sigil: &str, name: Name) {
        let context = self.context;
        self.marked(kind, identity, |out| write_name(out, context, sigil, name));
    }

    fn local(&mut self, function: &Function, entity: Entity) {
        let kind =
            if matches!(entity, Entity::Block(_)) { TokenKind::Label } else { TokenKind::Local };
        self.name(
            kind,
            Identity::Local(entity),
            "%",
            numbering::printed_name(function, entity, &self.local_numbers),
        );
    }

    pub(crate) fn global(&mut self, id: GlobalId) {
        let name = self
            .global_numbers
            .get(&id)
            .map_or_else(|| self.module.global_name(id), |number| Name::Number(*number));
        self.name(TokenKind::Global, Identity::Global(id), "@", name);
    }
}

fn write_name(out: &mut String, context: &Context, sigil: &str, name: Name) {
    out.push_str(sigil);
    match name {
        Name::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
        Name::Text(symbol) => match context.text(symbol) {
            text if needs_quotes(text) => out.extend(["\"", text, "\""]),
            text => out.push_str(text),
        },
        Name::None => out.push_str("\"\""),
    }
}
