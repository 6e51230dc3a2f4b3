//! The listing of one body.
//!
//! A local has its type and its name in the source wherever it is assigned as a whole. Only one that
//! never is keeps its `let`, at the top of the entry.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::{code, comment};
use super::items::{self, Item};
use super::locals::{Local, Locals, RETURN_PLACE, is_local};
use super::spelling::{self, Closures, Speller};
use super::statement::Statement;
use crate::diagnostic::{Diagnostic, Span};
use crate::digest::{mix, of_text};
use crate::language::dumped;
use crate::listing::{Exit, Line, LineKind, ListingOptions, Meaning, Naming, Text, TokenKind};
use crate::reader::{Builder, Listed, Word};
use crate::wording::plural;

/// It starts a comment that stands for a statement which was optimised away.
const DEBUG_RECORD: &str = "// DBG: ";

struct Block<'t> {
    name: &'t str,
    /// Its name, and whether it is a cleanup block.
    label: &'t str,
    span: Span,
    lines: Vec<(&'t str, Span)>,
}

struct Lister<'t> {
    builder: Builder,
    locals: Locals<'t>,
    speller: Speller<'t>,
    /// The token for the type of each local, which may be assigned many times.
    types: FxHashMap<&'t str, Text>,
    cleanup_blocks: FxHashSet<&'t str>,
}

pub(super) fn list(
    text: &str,
    item: &Item,
    closures: &Closures,
    options: ListingOptions,
) -> Listed {
    let mut lister = Lister {
        builder: Builder::new(&item.name),
        locals: Locals::default(),
        speller: Speller::new(text, item.allocations.clone(), closures),
        types: FxHashMap::default(),
        cleanup_blocks: FxHashSet::default(),
    };
    let header = Span::new(item.header.start, item.header.end);
    let blocks = lister.blocks(text, item);
    lister.add_header(text, header);
    if item.is_cut_off {
        lister.builder.cut_off(header);
    } else if blocks.is_empty() && !item.body.is_empty() {
        let message = "this body has no block such as 'bb0: {', and is left out";
        lister.builder.diagnostics.push(Diagnostic::warning(header, message));
    }
    for (index, block) in blocks.iter().enumerate() {
        let label = lister.builder.label(block.name);
        lister.builder.start_block(label, block.span).label = block.label.into();
        if index == 0 {
            lister.add_declarations(&blocks, options);
        }
        lister.add_block(block, item.is_cut_off && index + 1 == blocks.len(), options);
    }
    let (mut listing, diagnostics) = lister.builder.finish();
    dumped::start_in_own_file(&mut listing, |file| Some(file) == lister.locals.file);
    (listing, diagnostics)
}

impl<'t> Lister<'t> {
    /// Cuts the body into blocks, and takes in what stands before them.
    fn blocks(&mut self, text: &'t str, item: &Item) -> Vec<Block<'t>> {
        let mut blocks = Vec::<Block>::new();
        for (line, span) in items::statements(text, item.body.clone()) {
            if let Some((name, label)) = items::block_label(code(line)) {
                blocks.push(Block { name, label, span, lines: Vec::new() });
                self.cleanup_blocks.extend((name != label).then_some(name));
            } else if let Some(block) = blocks.last_mut() {
                let is_code = !matches!(code(line), "" | "}") || line.starts_with(DEBUG_RECORD);
                block.lines.extend(is_code.then_some((line, span)));
            } else if !self.locals.take(line, span) {
                let message = "expected a declaration such as 'let _1: u32;'; this is left out";
                self.builder.diagnostics.push(Diagnostic::warning(span, message));
            }
        }
        blocks
    }

    /// A constant that is only a value gets one block for that.
    fn add_header(&mut self, text: &str, span: Span) {
        let header: Vec<&str> = text[span.range()].lines().map(|line| code(line.trim())).collect();
        let header = header.join(" ");
        let value = header.strip_suffix(';').and_then(|header| header.split_once(" = "));
        let signature = value.map_or(header.trim_end_matches([' ', '=', '{']), |(start, _)| start);
        let (mut text, mut variables) = (Text::default(), Vec::new());
        for word in spelling::words(signature) {
            if is_local(word.text) {
                let parameter = self.value(word.text);
                word.push_as(&mut text, TokenKind::Local, Meaning::Defines(parameter));
                let variable = self.locals.variable(word.text);
                variables.extend(variable.map(|variable| format!("{} is {variable}", word.text)));
            } else {
                self.speller.push(&mut text, &word);
            }
        }
        push_comment(&mut text, &variables.join(", "));
        self.builder.listing.signature = text;
        if let Some((_, value)) = value {
            let label = self.builder.label("value");
            self.builder.start_block(label, span).exit = Some(Exit::Return);
            self.add_plain(value, LineKind::Effect, span);
        }
    }

    /// The locals whose types no statement shows. Those without a use are only counted.
    fn add_declarations(&mut self, blocks: &[Block<'t>], options: ListingOptions) {
        let (mut assigned, mut used) = (FxHashSet::from_iter([RETURN_PLACE]), FxHashSet::default());
        for (line, _) in blocks.iter().flat_map(|block| &block.lines) {
            let statement = Statement::new(code(line), false);
            assigned.extend(statement.assigned());
            if !statement.is_storage_marker() {
                used.extend(statement.words.iter().map(|word| word.text).filter(|it| is_local(it)));
            }
        }
        let (mut unused_count, mut unused_types) = (0, 0u64);
        for index in 0..self.locals.declared.len() {
            let Local { name, ty, span } = self.locals.declared[index];
            if assigned.contains(name) {
                continue;
            } else if !used.contains(name) {
                unused_count += 1;
                unused_types = unused_types.wrapping_add(type_digest(ty));
                continue;
            }
            let mut text = Text::default();
            text.push(TokenKind::Opcode, Meaning::Spelling, "let");
            text.push_word(TokenKind::Local, Meaning::Defines(self.value(name)), name);
            self.push_type(&mut text, name);
            push_comment(&mut text, self.locals.variable(name).unwrap_or_default());
            self.builder.line(Line { text, kind: LineKind::Annotation, span, ..Line::default() });
        }
        if unused_count > 0 {
            let mut text = Text::default();
            text.push(TokenKind::Opcode, Meaning::named("unused locals"), "let");
            let count = plural(unused_count, "unused local");
            text.push_word(TokenKind::Metadata, Meaning::Digest(unused_types), &count);
            self.builder.line(Line { text, kind: LineKind::Annotation, ..Line::default() });
        }
        if options.debug_info {
            for (line, span) in std::mem::take(&mut self.locals.debug_lines) {
                self.add_plain(line, LineKind::Debug, span);
            }
        }
    }

    fn add_block(&mut self, block: &Block<'t>, is_cut_off: bool, options: ListingOptions) {
        let mut has_ended = false;
        for (index, &(line, span)) in block.lines.iter().enumerate() {
            if let Some(record) = line.strip_prefix(DEBUG_RECORD) {
                if options.debug_info {
                    self.add_plain(&format!("debug {record}"), LineKind::Debug, span);
                }
                continue;
            }
            let (whole, is_last) =
                (dumped::on_one_line(code(line)), index + 1 == block.lines.len());
            let code = whole.strip_suffix(';').unwrap_or(&whole);
            if code == whole && !(is_cut_off && is_last) {
                self.builder.fault(span, "expected a statement that ends in ';'");
            } else if has_ended {
                self.builder.fault(span, "this follows the terminator of its block");
            }
            let statement = Statement::new(code, is_last && !is_cut_off);
            has_ended = statement.is_terminator;
            let mut text = self.text(code, &statement);
            if has_ended {
                self.end_block(block, &statement, &mut text);
            }
            let (kind, is_call) = (statement.kind(), statement.callee.is_some());
            let position = self.locals.position(comment(line));
            self.builder.line(Line { text, kind, is_call, span, position, ..Line::default() });
        }
        if !has_ended && !is_cut_off {
            self.builder.fault(block.span, format!("{} does not end in a terminator", block.name));
        }
    }

    fn end_block(&mut self, block: &Block, terminator: &Statement, text: &mut Text) {
        let is_cleanup = self.cleanup_blocks.contains(block.name);
        if is_cleanup {
            // The label of a block is not compared.
            text.push(TokenKind::Keyword, Meaning::named("cleanup"), "");
        }
        for (target, caption) in terminator.successors() {
            // An only successor is printed without its caption.
            let unwinds = !is_cleanup && self.cleanup_blocks.contains(target);
            let label = self.builder.label(target);
            self.builder.edge(label, caption.unwrap_or(if unwinds { "unwind" } else { "" }));
        }
        if let (Some(block), "return" | "tailcall") = (self.builder.block(), terminator.first()) {
            block.exit = Some(Exit::Return);
        }
    }

    fn text(&mut self, code: &str, statement: &Statement) -> Text {
        let (mut text, callee) = (Text::default(), statement.callee.clone().unwrap_or_default());
        for (at, word) in statement.words.iter().enumerate() {
            if callee.contains(&at) {
                if at == callee.start {
                    let path = &statement.words[callee.clone()];
                    let meaning = self.speller.path(path);
                    dumped::joined(code, path).push_as(&mut text, TokenKind::Global, meaning);
                }
            } else if at == 0 && statement.assigned().is_some() {
                word.push_as(&mut text, TokenKind::Local, Meaning::Defines(self.value(word.text)));
                self.push_type(&mut text, word.text);
            } else if statement.is_local(at) {
                word.push_as(&mut text, TokenKind::Local, Meaning::Uses(self.value(word.text)));
            } else if at > statement.arrow && items::is_block(word.text) {
                word.push_as(&mut text, TokenKind::Label, self.builder.label(word.text).meaning());
            } else if at == statement.opcode {
                word.push_as(&mut text, TokenKind::Opcode, Meaning::Spelling);
            } else {
                self.speller.push(&mut text, word);
            }
        }
        let variable = statement.assigned().and_then(|local| self.locals.variable(local));
        push_comment(&mut text, variable.unwrap_or_default());
        text
    }

    /// A line that defines nothing and leads nowhere.
    fn add_plain(&mut self, line: &str, kind: LineKind, span: Span) {
        let mut text = Text::default();
        for word in spelling::words(line) {
            if is_local(word.text) {
                word.push_as(&mut text, TokenKind::Local, Meaning::Uses(self.value(word.text)));
            } else {
                self.speller.push(&mut text, &word);
            }
        }
        self.builder.line(Line { text, kind, span, ..Line::default() });
    }

    fn push_type(&mut self, text: &mut Text, local: &str) {
        let Some((local, ty)) = self.locals.declaration(local) else { return };
        text.push(TokenKind::Punctuation, Meaning::Spelling, ":");
        text.append(self.types.entry(local).or_insert_with(|| self.speller.short_type(ty)));
    }

    fn value(&mut self, local: &str) -> usize {
        let naming = if local == RETURN_PLACE { Naming::Fixed } else { Naming::Arbitrary };
        self.builder.value(local, naming)
    }
}

fn push_comment(text: &mut Text, comment: &str) {
    if !comment.is_empty() {
        text.push_word(TokenKind::Comment, Meaning::ANY, &format!("// {comment}"));
    }
}

fn type_digest(ty: &str) -> u64 {
    let is_kept = |word: &Word| !spelling::is_span(word.text);
    spelling::words(ty).into_iter().filter(is_kept).map(|word| of_text(word.text)).fold(1, mix)
}
