//! The listing of one function.
//!
//! Each block ends in the jump that GCC leaves out before the next, so the order of blocks is no
//! change. A variable has its type where it is assigned, and one that never is keeps its declaration.

use rustc_hash::FxHashSet;

use super::body::{Block, Body, Statement};
use super::edges::{Graph, Successors};
use super::sections::{self, Section};
use super::statement::{self, Parts};
use super::variables::Variables;
use super::{UNTOLD_EDGES, spelling};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::dumped;
use crate::listing::{Exit, Line, LineKind, ListingOptions, Meaning, Text, TokenKind};
use crate::reader::{Builder, Listed, WordKind};

pub(super) struct Lister {
    pub builder: Builder,
    pub variables: Variables,
    pub options: ListingOptions,
}

pub(super) fn list(text: &str, section: &Section, options: ListingOptions) -> Listed {
    let builder = Builder::new(&section.name);
    let mut lister = Lister { builder, variables: Variables::default(), options };
    let (body, start) = (Body::new(text, section.body.clone()), section.code.start);
    let span = Span::new(start, section.signature.end.max(start));
    lister.add_signature(&text[section.signature.clone()], &section.name);
    if section.is_cut_off {
        lister.builder.cut_off(span);
    }
    if body.blocks.is_empty() {
        lister.add_sequence(&body.head, span, section.signature.is_empty());
    } else {
        lister.add_graph(&body);
    }
    let (mut listing, diagnostics) = lister.builder.finish();
    dumped::start_in_own_file(&mut listing, |file| {
        let extension = crate::listing::file_name(file).rsplit_once('.').map(|(_, end)| end);
        extension.is_some_and(|end| !end.starts_with('h') && end != "tcc")
    });
    (listing, diagnostics)
}

impl Lister {
    fn add_graph(&mut self, body: &Body) {
        let graph = Graph::new(body);
        let (successors, untold) = graph.successors();
        let declarations = self.declare(body);
        for (index, (block, successors)) in body.blocks.iter().zip(&successors).enumerate() {
            let label = self.builder.label(&format!("bb {}", block.number));
            let started = self.builder.start_block(label, block.span);
            started.exit = block
                .last()
                .starts_with("return")
                .then_some(Exit::Return)
                .filter(|_| successors.edges.is_empty());
            let mut names = block.labels.iter().filter(|label| !label.starts_with('<'));
            started.given_name = names.next().map(|name| sections::without_uid(name).into());
            for (declaration, name) in declarations.iter().filter(|_| index == 0) {
                let line = self.declaration_line(declaration, *name);
                self.builder.line(line);
            }
            self.add_block(block, successors, &graph);
        }
        if let Some(index) = untold.filter(|_| !self.builder.listing.incomplete) {
            self.builder.diagnostics.push(Diagnostic::note(body.blocks[index].span, UNTOLD_EDGES));
        }
    }

    /// Gives the declarations that say more than the assignments do, each with the index of its name.
    fn declare<'b>(&mut self, body: &'b Body) -> Vec<(&'b Statement, usize)> {
        let (mut assigned, mut used) = (FxHashSet::default(), FxHashSet::default());
        let mut loaded = Vec::new();
        let statements = body.blocks.iter().flat_map(|block| &block.statements);
        for statement in statements.filter(|statement| !statement.is_debug()) {
            let words = spelling::words(&statement.code);
            assigned.extend(Parts::new(&words).assigned.map(|at| words[at].text));
            if let [_, equals, source, _] = &words[..]
                && equals.text == "="
            {
                loaded.push(source.text);
            }
            let names = words.iter().enumerate().filter(|(at, word)| {
                word.kind == WordKind::Name && !matches!(words[at.max(&1) - 1].text, "." | "->")
            });
            used.extend(names.map(|(_, word)| word.text));
        }
        let mut shown = Vec::new();
        for declaration in &body.head {
            let words = spelling::words(&declaration.code);
            let Some(at) = self.variables.declare(&words) else { continue };
            let name = words[at].text;
            if used.contains(name) && (!assigned.contains(name) || words[0].text == "static") {
                shown.push((declaration, at));
            }
        }
        for name in loaded.into_iter().filter(|name| !assigned.contains(name)) {
            self.variables.declare_global(name);
        }
        shown
    }

    fn add_block(&mut self, block: &Block, successors: &Successors, graph: &Graph) {
        for label in block.labels.iter().filter(|label| !label.starts_with('<')) {
            let mut text = Text::default();
            text.push(TokenKind::Label, Meaning::Spelling, sections::without_uid(label));
            text.push(TokenKind::Punctuation, Meaning::Spelling, ":");
            self.builder.line(Line { text, kind: LineKind::Annotation, ..Line::default() });
        }
        for statement in &block.statements {
            if !statement.is_debug() || self.options.debug_info {
                self.add_statement(statement, block, graph);
            }
        }
        if successors.falls_through {
            let mut text = Text::default();
            self.push_goto(&mut text, TokenKind::Opcode, &successors.edges[0].0);
            let span = block.jumps.first().map_or(Span::default(), |jump| jump.span);
            self.builder.line(Line { text, kind: LineKind::Jump, span, ..Line::default() });
        }
        for (target, caption) in &successors.edges {
            let label = self.builder.label(&format!("bb {target}"));
            self.builder.edge(label, caption);
        }
    }

    fn add_statement(&mut self, statement: &Statement, block: &Block, graph: &Graph) {
        let (code, is_whole) = (&*statement.code, !self.builder.listing.incomplete);
        let is_switch = code.starts_with("switch (");
        let mut line = match code.rsplit_once(" <default").filter(|_| is_switch) {
            Some((head, _)) => self.line(head, statement, Some(graph)),
            None => self.line(code, statement, Some(graph)),
        };
        let cases = statement::cases(code);
        if let Some(case) =
            cases.iter().find(|case| graph.block_of(case.label).is_none() && is_whole)
        {
            self.builder
                .fault(statement.span, format!("the label '{}' is not defined", case.label));
        }
        if is_switch {
            self.push_cases(&mut line.text, &cases, graph);
        } else if let (true, [taken, other]) = (code.starts_with("if ("), &block.jumps[..]) {
            self.push_goto(&mut line.text, TokenKind::Keyword, &taken.target);
            line.text.push_word(TokenKind::Keyword, Meaning::Spelling, "else");
            self.push_goto(&mut line.text, TokenKind::Keyword, &other.target);
        } else if code.starts_with("if (") && is_whole {
            self.builder
                .fault(statement.span, "expected 'goto <bb N>; else goto <bb M>;' after this");
        } else if !is_complete(code) && is_whole {
            let message = "expected a statement that ends in ';'; this is drawn as it is";
            self.builder.diagnostics.push(Diagnostic::warning(statement.span, message));
        }
        self.builder.line(line);
    }

    /// The labels that GCC makes up are not shown, so each case names its block.
    fn push_cases(&mut self, text: &mut Text, cases: &[statement::Case], graph: &Graph) {
        for (index, case) in cases.iter().enumerate() {
            if index > 0 {
                text.push(TokenKind::Punctuation, Meaning::Spelling, ",");
            }
            text.push_word(TokenKind::Literal, Meaning::Spelling, case.value);
            text.push(TokenKind::Punctuation, Meaning::Spelling, ":");
            match graph.block_of(case.label) {
                Some(number) => self.push_block(text, number),
                None => text.push_word(TokenKind::Label, Meaning::Spelling, case.label),
            }
        }
    }

    fn push_goto(&mut self, text: &mut Text, kind: TokenKind, target: &str) {
        text.push_word(kind, Meaning::Spelling, "goto");
        self.push_block(text, target);
        text.push(TokenKind::Punctuation, Meaning::Spelling, ";");
    }

    fn push_block(&mut self, text: &mut Text, number: &str) {
        let label = self.builder.label(&format!("bb {number}"));
        text.push_word(TokenKind::Label, label.meaning(), &format!("<bb {number}>"));
    }
}

fn is_complete(code: &str) -> bool {
    const STARTS: [&str; 6] = ["#", "//", "resx ", "eh_dispatch ", "GIMPLE_", "__transaction"];
    code.contains(';') || STARTS.iter().any(|start| code.starts_with(start))
}
