//! Sorts what a text holds into functions, declarations and aliases.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::aliases::Aliases;
use super::dataflow::straight_body;
use super::dialects::{self, LOOSE_CODE, Role};
use super::lexer::Kind;
use super::lister::Lister;
use super::parser::{self, Block, Fault, Operation, Region};
use crate::diagnostic::{Diagnostic, Span};
use crate::listing::{
    self, Anchor, Line, LineKind, Listing, ListingOptions, Meaning, Naming, Noise, TokenKind,
};
use crate::reader::{self, Listed, Reader};
use crate::sorting::Order;

/// The line between the parts of a text that `--split-input-file` reads apart.
const SPLIT_MARK: &str = "// -----";

#[derive(Default)]
pub(super) struct Outline {
    /// For each part of the text.
    aliases: Vec<Aliases>,
    functions: Vec<Item>,
    declarations: Vec<Item>,
    has_module: bool,
}

struct Item {
    name: String,
    /// The modules around it but the outermost, each with `::` after it.
    scope: String,
    part: usize,
    /// For loose code, one without a name that has all of it as its region.
    operation: Operation,
}

/// Goes through the modules of one part of a text.
struct Walk<'a> {
    text: &'a str,
    outline: &'a mut Outline,
    diagnostics: &'a mut Vec<Diagnostic>,
    aliases: Aliases,
}

impl Reader for Outline {
    const EXPECTED: &str = "an operation, such as 'func.func @f() {'";

    fn outline(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Outline {
        let (mut outline, mut start) = (Outline::default(), 0);
        let marks = reader::lines(text, 0..text.len()).filter(|(line, _)| *line == SPLIT_MARK);
        for end in marks.map(|(_, span)| span.range().start).chain([text.len()]) {
            let aliases = Aliases::default();
            let mut walk = Walk { text, outline: &mut outline, diagnostics, aliases };
            walk.module(parser::parse(text, start..end), None);
            let aliases = walk.aliases;
            outline.aliases.push(aliases);
            start = end;
        }
        outline.functions.order_by(|function| function.operation.span.start);
        tell_apart(&mut outline.functions);
        tell_apart(&mut outline.declarations);
        outline
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.functions.iter().map(|function| function.operation.span.range()).collect()
    }

    fn function(&self, text: &str, index: usize, options: ListingOptions) -> Listed {
        let Item { name, scope, part, operation } = &self.functions[index];
        let mut lister = Lister::new(name, text, &self.aliases[*part], options);
        let opcode = operation.name(text);
        if operation.fault == Some(Fault::CutOff) {
            lister.builder.cut_off(lister.first_line(operation.span));
        }
        if opcode.is_empty() {
            lister.builder.listing.signature.push(TokenKind::Keyword, Meaning::Spelling, name);
        } else {
            lister.dialect = opcode.split('.').next().unwrap_or(opcode);
            lister.is_whole = dialects::is_function(opcode) && operation.fault.is_none();
            lister.builder.listing.signature = signature(&mut lister, operation);
        }
        if let Some(module) = scope.strip_suffix("::") {
            let (signature, place) =
                (&mut lister.builder.listing.signature, format!("in {module}"));
            signature.push_word(TokenKind::Metadata, Meaning::Spelling, &place);
            signature.mark_noise(signature.tokens.len() - 1, Noise::ATTRIBUTES);
        }
        let header_faults: Vec<Diagnostic> = lister.builder.diagnostics.clone();
        let straight = straight_body(&operation.regions, text);
        lister.builder.listing.offers_dataflow = straight.is_some();
        match straight {
            Some(body) if options.dataflow => lister.list_operations(body),
            _ => lister.list_blocks(&operation.regions),
        }
        if let Some(entry) = lister.builder.listing.blocks.first_mut() {
            let errors = header_faults.into_iter().filter(Diagnostic::is_error);
            entry.faults.extend(errors.map(|error| error.message));
        }
        lister.builder.finish()
    }

    fn declarations(&self, text: &str, options: ListingOptions) -> Listing {
        let mut listing = Listing::of_declarations();
        let label = String::from("declarations");
        listing.push_block(listing::Block {
            printed_name: label.clone(),
            label,
            ..Default::default()
        });
        for (index, Item { name, part, operation, .. }) in self.declarations.iter().enumerate() {
            let mut lister = Lister::new(name, text, &self.aliases[*part], options);
            lister.dialect = "builtin";
            let (mut line, anchor) = (lister.line(operation, &[]), Anchor(index as u64 + 1));
            // The parameters of a function without a body are only names.
            for token in &mut line.text.tokens {
                if matches!(token.kind, TokenKind::Local | TokenKind::Label) {
                    token.meaning = Meaning::ANY;
                }
            }
            line.text.push(TokenKind::Global, Meaning::Defines(index), "");
            listing.values.push(listing::Value {
                anchor,
                name: name.clone(),
                naming: Naming::Fixed,
            });
            listing.push_line(Line { anchor, ..line });
        }
        // A pass may leave a module empty, which is no error.
        if self.has_module && self.functions.is_empty() && listing.lines.is_empty() {
            let mut line = Line { kind: LineKind::Assumed, ..Line::default() };
            line.text.push(TokenKind::Opcode, Meaning::Spelling, "module");
            listing.push_line(Line { anchor: Anchor(1), ..line });
        }
        listing
    }
}

impl Walk<'_> {
    /// `scope` is `None` at the top of the text.
    fn module(&mut self, region: Region, scope: Option<&str>) {
        let (mut loose, mut span) = (Vec::<Block>::new(), None::<Span>);
        for Block { label, operations } in region.blocks {
            let mut kept = Vec::new();
            for operation in operations {
                if let Some(code) = self.file(operation, scope, span.is_some()) {
                    span = Some(span.unwrap_or(code.span).to(code.span));
                    kept.push(code);
                }
            }
            if !kept.is_empty() || span.is_some() {
                loose.push(Block { label, operations: kept });
            }
        }
        let Some(span) = span else { return };
        let last = loose.last().and_then(|block| block.operations.last());
        let fault = last.and_then(|last| last.fault).filter(|fault| *fault == Fault::CutOff);
        let regions = vec![Region { span, blocks: loose }];
        let operation = Operation { span, name: Span::default(), regions, fault };
        let item = self.item(LOOSE_CODE, scope, operation);
        self.outline.functions.push(item);
    }

    /// Gives the operation back if it is loose code.
    fn file(
        &mut self,
        operation: Operation,
        scope: Option<&str>,
        follows_code: bool,
    ) -> Option<Operation> {
        let (name, head) = (operation.name(self.text), operation.head(self.text));
        let is_alias = name.starts_with(['#', '!']);
        let role = match head.role(operation.has_body(), follows_code) {
            _ if is_alias || name.is_empty() => Role::Declaration,
            role => role,
        };
        if let (Some(fault), Role::Container | Role::Declaration) = (operation.fault, role) {
            self.report(&operation, fault);
        }
        let own_name =
            head.symbol.unwrap_or(if name.starts_with('{') { "resources" } else { head.name });
        match role {
            _ if name.is_empty() => {}
            _ if is_alias => self.aliases.define(name, &operation.tokens(self.text)[2..]),
            Role::Loose => return Some(operation),
            Role::Container => self.container(operation, head.symbol, scope),
            Role::Function => {
                let item = self.item(own_name, scope, operation);
                self.outline.functions.push(item);
            }
            Role::Declaration => {
                let item = self.item(own_name, scope, operation);
                self.outline.declarations.push(item);
            }
        }
        None
    }

    fn container(&mut self, mut operation: Operation, symbol: Option<&str>, scope: Option<&str>) {
        let name = operation.name(self.text).trim_start_matches("builtin.");
        let inner = match (scope, symbol) {
            (None, _) if name == "module" => String::new(),
            _ => format!("{}{}::", scope.unwrap_or_default(), symbol.unwrap_or(name)),
        };
        let bodies: Vec<Region> = (operation.regions.iter_mut())
            .map(|region| Region { span: region.span, blocks: std::mem::take(&mut region.blocks) })
            .collect();
        self.outline.has_module = true;
        // A text means the same with or without a bare module around it.
        let says_more = operation.tokens(self.text)[1..]
            .iter()
            .any(|token| token.is("{") || token.kind == Kind::Symbol);
        if says_more || !inner.is_empty() {
            let item = self.item(symbol.unwrap_or(name), scope, operation);
            self.outline.declarations.push(item);
        }
        for body in bodies {
            self.module(body, Some(&inner));
        }
    }

    /// Outside the functions there is no block to mark, and the rest can still be drawn.
    fn report(&mut self, operation: &Operation, fault: Fault) {
        let mut lines = reader::lines(self.text, operation.span.range());
        let span = lines.next().map_or(operation.span, |(_, span)| span);
        let ends_in_function = || {
            let blocks = operation.regions.last().and_then(|region| region.blocks.last());
            let last = blocks.and_then(|block| block.operations.last());
            last.is_some_and(|last| last.fault == Some(Fault::CutOff))
        };
        self.diagnostics.push(match fault {
            Fault::CutOff if ends_in_function() => return,
            Fault::NoOperation => Diagnostic::warning(span, "this line is no MLIR; it is left out"),
            Fault::TooDeep => Diagnostic::error(span, fault.message()),
            _ => Diagnostic::warning(span, fault.message()),
        });
    }

    fn item(&self, name: &str, scope: Option<&str>, operation: Operation) -> Item {
        let (name, scope) = (name.into(), scope.unwrap_or_default().into());
        Item { name, scope, part: self.outline.aliases.len(), operation }
    }
}

/// The header of a function, without the mark for a body at its end.
fn signature(lister: &mut Lister, operation: &Operation) -> listing::Text {
    let mut text = lister.line(operation, &[]).text;
    if let Some(body) = text.tokens.pop_if(|last| text.string[last.range.clone()] == *"{…}") {
        text.string.truncate(text.string[..body.range.start].trim_end().len());
    }
    text
}

/// Namesakes get their modules before their names or, if that does not help, a number after them.
fn tell_apart(items: &mut [Item]) {
    let mut counts = FxHashMap::<String, usize>::default();
    for item in items.iter() {
        *counts.entry(item.name.clone()).or_default() += 1;
    }
    let mut seen = FxHashMap::<String, usize>::default();
    for item in items.iter_mut().filter(|item| counts[&item.name] > 1) {
        let name = format!("{}{}", item.scope, item.name);
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        item.name = if *count == 1 { name } else { format!("{name}#{count}") };
    }
}
