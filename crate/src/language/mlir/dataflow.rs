//! Lists a function of one block with a node for each operation, and an edge for each use.

use rustc_hash::FxHashMap;

use super::dialects::{self, Structure};
use super::lister::Lister;
use super::parser::{Block, Operation, Region};
use crate::diagnostic::Span;
use crate::listing::{EdgeKind, Exit, Form, Line, LineKind, Meaning, TokenKind};
use crate::reader::Label;

/// The body, if it is one block without control flow.
pub(super) fn straight_body<'r>(regions: &'r [Region], text: &str) -> Option<&'r Region> {
    let [body] = regions else { return None };
    let [block] = &body.blocks[..] else { return None };
    let branches = |operation: &Operation| Structure::of(operation.name(text)).is_some();
    (!block.operations.is_empty() && !block.operations.iter().any(branches)).then_some(body)
}

impl Lister<'_> {
    pub fn list_operations(&mut self, body: &Region) {
        self.builder.listing.form = Form::Dataflow;
        self.declare(body, &[]);
        let block = &body.blocks[0];
        for argument in self.arguments(block) {
            self.builder.listing.signature.append(&argument.text);
        }
        let mut sources = FxHashMap::default();
        let mut nodes = Vec::new();
        for parameter in self.builder.listing.signature.defined().collect::<Vec<_>>() {
            let (name, mut line) =
                (self.builder.listing.values[parameter].name.clone(), Line::default());
            line.text.push(TokenKind::Opcode, Meaning::Spelling, "argument");
            line.text.push_word(TokenKind::Local, Meaning::Uses(parameter), &name);
            sources.insert(parameter, nodes.len());
            nodes.push(self.start_node(&name));
            self.add(line);
        }
        for operation in &block.operations {
            let name = operation.name(self.text);
            if dialects::is_debug(name) {
                continue;
            }
            let first = self.text[operation.span.range()]
                .split([' ', ',', ':', '=', '\t', '\r', '\n'])
                .next();
            nodes.push(self.start_node(first.filter(|it| it.starts_with('%')).unwrap_or(name)));
            self.flatten(operation, true);
            let listing = &mut self.builder.listing;
            let node = &mut listing.blocks[nodes.len() - 1];
            node.exit = dialects::is_return(name).then_some(Exit::Output);
            let results = listing.lines[node.lines.start].text.defined();
            sources.extend(results.map(|value| (value, nodes.len() - 1)));
        }
        for (index, label) in nodes.into_iter().enumerate() {
            let listing = &self.builder.listing;
            let lines = &listing.lines[listing.blocks[index].lines.clone()];
            let used = lines.iter().flat_map(|line| line.text.used());
            let used: Vec<usize> = used.filter_map(|value| sources.get(&value).copied()).collect();
            for source in used.into_iter().filter(|source| *source != index) {
                self.builder.edge_from(source, label, EdgeKind::Flow, "");
            }
        }
    }

    fn start_node(&mut self, name: &str) -> Label {
        let label = self.builder.new_label(name);
        self.builder.start_block(label, Span::default());
        label
    }

    /// Adds an operation and all that is in its regions to the current node.
    fn flatten(&mut self, operation: &Operation, is_node: bool) {
        let mark = self.scopes.enter();
        let mut line = self.line(operation, &[]);
        // Blocks are no part of this graph, and go by their names.
        for token in line.text.tokens.iter_mut().filter(|token| token.kind == TokenKind::Label) {
            token.meaning = Meaning::Spelling;
        }
        self.add(line);
        let needs_braces = !is_node || operation.regions.len() > 1;
        for region in &operation.regions {
            if needs_braces {
                self.add_sign("{");
            }
            let inner = self.scopes.enter();
            self.declare(region, &[]);
            for (index, block) in region.blocks.iter().enumerate() {
                self.flatten_block(block, index == 0);
            }
            self.scopes.leave(inner);
            if needs_braces {
                self.add_sign("}");
            }
        }
        self.scopes.leave(mark);
    }

    fn flatten_block(&mut self, block: &Block, is_entry: bool) {
        if let Some(label) = self.label_tokens(block).next().filter(|_| !is_entry) {
            self.add_sign(&format!("{}:", label.text));
        }
        for argument in self.arguments(block) {
            self.add(argument);
        }
        for operation in &block.operations {
            self.flatten(operation, false);
        }
    }

    fn add_sign(&mut self, sign: &str) {
        let mut line = Line { kind: LineKind::Annotation, ..Line::default() };
        line.text.push(TokenKind::Punctuation, Meaning::Spelling, sign);
        self.add(line);
    }
}
