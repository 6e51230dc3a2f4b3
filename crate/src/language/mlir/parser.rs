//! Finds operations, blocks and regions. It keeps their places, and none of their tokens.

use std::ops::Range;

use super::boundaries::{Progress, is_unqualified_operation};
use super::dialects::{self, Head};
use super::lexer::{Kind, Lexer, Token};
use crate::diagnostic::Span;
use crate::limits;

pub(super) struct Operation {
    pub span: Span,
    /// With its quotes. The results stand before it.
    pub name: Span,
    pub regions: Vec<Region>,
    pub fault: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Region {
    /// With its braces.
    pub span: Span,
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub(super) struct Block {
    /// From the caret to the colon. Empty if it has none.
    pub label: Span,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    /// The text ends within it.
    CutOff,
    NoOperation,
    /// This bracket is missing.
    Unclosed(char),
    /// This bracket is one too many.
    Unopened(char),
    OpenString,
    TooDeep,
}

struct Parser<'t> {
    /// It goes on after `next`.
    lexer: Lexer<'t>,
    next: Token<'t>,
    /// Of the token before `next`.
    end: usize,
    /// Of the line of `next`.
    indent: usize,
    depth: usize,
    /// That of the function which is being read.
    function_indent: Option<usize>,
}

/// What stands at the top of a text. The definition of an alias counts as an operation.
pub(super) fn parse(text: &str, range: Range<usize>) -> Region {
    let mut lexer = Lexer::within(text, range.clone());
    let next = lexer.advance();
    let (end, indent) = (range.start, next.indent.unwrap_or(0));
    let mut parser = Parser { lexer, next, end, indent, depth: 0, function_indent: None };
    Region { span: Span::new(range.start, range.end), blocks: parser.blocks() }
}

impl<'t> Parser<'t> {
    fn advance(&mut self) -> Token<'t> {
        let token = std::mem::replace(&mut self.next, self.lexer.advance());
        if token.kind != Kind::End {
            self.end = token.end();
        }
        self.indent = self.next.indent.unwrap_or(self.indent);
        token
    }

    fn blocks(&mut self) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        while !self.is_at_end_of_region() {
            if self.next.kind == Kind::Block {
                blocks.push(Block { label: self.label(), operations: Vec::new() });
                continue;
            }
            if blocks.is_empty() {
                blocks.push(Block::default());
            }
            let (operation, last) = (self.operation(), blocks.len() - 1);
            blocks[last].operations.push(operation);
        }
        blocks
    }

    /// The next function ends one that lacks its closing brace.
    fn is_at_end_of_region(&self) -> bool {
        let is_next_function = self.next.is_qualified()
            && dialects::is_function(self.next.bare())
            && self.next.indent.is_some_and(|indent| Some(indent) <= self.function_indent);
        self.next.kind == Kind::End || self.depth > 0 && self.next.is("}") || is_next_function
    }

    fn label(&mut self) -> Span {
        let (start, mut depth) = (self.advance().start, 0);
        while (depth > 0 || self.next.is("(")) && !matches!(self.next.kind, Kind::End | Kind::Block)
        {
            let token = self.advance();
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            if token.is(":") && self.next.indent.is_some() {
                return Span::new(start, self.end);
            }
        }
        if self.next.is(":") {
            self.advance();
        }
        Span::new(start, self.end)
    }

    fn operation(&mut self) -> Operation {
        let (start, indent) = (self.next.start, self.indent);
        let Some(name) = self.name() else {
            let is_last = self.next.kind == Kind::End && self.depth > 0;
            while self.next.indent.is_none() && !self.is_at_end_of_region() {
                self.advance();
            }
            let fault = Some(if is_last { Fault::CutOff } else { Fault::NoOperation });
            let (span, name) = (Span::new(start, self.end), Span::new(start, start));
            return Operation { span, name, regions: Vec::new(), fault };
        };
        let outer = self.function_indent;
        if dialects::is_container(name.bare()) {
            self.function_indent = None;
        } else if dialects::is_function(name.bare()) {
            self.function_indent = Some(indent);
        }
        let progress = Progress { name, last: name, indent, open: Vec::new(), has_region: false };
        let (regions, fault) = self.rest_of_operation(progress);
        self.function_indent = outer;
        let length = if name.kind == Kind::Resources { "{-#".len() } else { name.text.len() };
        let (span, name) = (Span::new(start, self.end), Span::new(name.start, name.start + length));
        Operation { span, name, regions, fault }
    }

    /// Takes the results too, and at least one token.
    fn name(&mut self) -> Option<Token<'t>> {
        let mut name = self.advance();
        let has_results = name.kind == Kind::Value;
        if has_results {
            while matches!(self.next.text, "," | ":")
                && matches!(self.lexer.peek().kind, Kind::Value | Kind::Number)
            {
                self.advance();
                self.advance();
            }
            self.next.is("=").then(|| self.advance())?;
            name = matches!(self.next.kind, Kind::Name | Kind::String).then(|| self.advance())?;
        }
        let is_name = match name.kind {
            // A compiler's message starts with a file and a line.
            Kind::Name if !self.next.follows_space && self.next.is(":") => {
                self.lexer.peek().kind != Kind::Number
            }
            Kind::Name => {
                let is_known = name.is_qualified() || is_unqualified_operation(name.text);
                is_known || has_results || self.depth > 0
            }
            Kind::String => self.next.is("("),
            Kind::Attribute | Kind::Type => self.depth == 0 && self.next.is("="),
            Kind::Resources => self.depth == 0,
            _ => false,
        };
        is_name.then_some(name)
    }

    fn rest_of_operation(&mut self, mut progress: Progress<'t>) -> (Vec<Region>, Option<Fault>) {
        let (mut regions, mut fault) = (Vec::new(), None);
        let is_alias = matches!(progress.name.kind, Kind::Attribute | Kind::Type);
        while self.next.kind != Kind::End && !progress.ends_before(self.next, &self.lexer) {
            let token = self.next;
            match token.text {
                "{" if !is_alias && progress.opens_region(self.lexer.clone()) => {
                    let (region, found) = self.region();
                    regions.push(region);
                    if found.is_some_and(|found| found != Fault::TooDeep) {
                        return (regions, found);
                    }
                    fault = fault.or(found);
                    (progress.last, progress.has_region) = (Token { text: "}", ..token }, true);
                    continue;
                }
                "(" => progress.open.push(")"),
                "[" => progress.open.push("]"),
                "{" => progress.open.push("}"),
                ")" | "]" | "}" if progress.open.last() == Some(&token.text) => {
                    progress.open.pop();
                }
                "}" => break,
                ")" => fault = fault.or(Some(Fault::Unopened(')'))),
                "]" => fault = fault.or(Some(Fault::Unopened(']'))),
                _ if token.is_open_string() => fault = fault.or(Some(Fault::OpenString)),
                _ => {}
            }
            progress.last = self.advance();
        }
        let unclosed = progress.open.last().and_then(|closer| closer.chars().next());
        let fault = fault.or(unclosed.map(Fault::Unclosed));
        let is_cut_off = fault.is_some() && self.next.kind == Kind::End;
        (regions, if is_cut_off { Some(Fault::CutOff) } else { fault })
    }

    fn region(&mut self) -> (Region, Option<Fault>) {
        let start = self.advance().start;
        let (mut blocks, mut fault) = (Vec::new(), None);
        if self.depth < limits::NESTING_DEPTH {
            self.depth += 1;
            blocks = self.blocks();
            self.depth -= 1;
        } else {
            fault = Some(Fault::TooDeep);
            let mut depth = 0;
            while self.next.kind != Kind::End && (depth > 0 || !self.next.is("}")) {
                let token = self.advance();
                depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            }
        }
        match self.next.kind {
            Kind::End => fault = fault.or(Some(Fault::CutOff)),
            _ if self.next.is("}") => _ = self.advance(),
            _ => fault = Some(Fault::Unclosed('}')),
        }
        (Region { span: Span::new(start, self.end), blocks }, fault)
    }
}

impl Operation {
    /// Without quotes.
    pub fn name<'t>(&self, text: &'t str) -> &'t str {
        text[self.name.range()].trim_matches('"')
    }

    pub fn head<'t>(&self, text: &'t str) -> Head<'t> {
        let Range { start, end } = self.span.range();
        let first = self.regions.first().map_or(end, |region| region.span.range().start);
        let last = self.regions.last().map_or(end, |region| region.span.range().end);
        Head::of(&text[start..first], &text[last..end])
    }

    pub fn has_body(&self) -> bool {
        self.regions.iter().any(|region| !region.blocks.is_empty())
    }

    /// Those from its name on, with one for each region.
    pub fn tokens<'t>(&self, text: &'t str) -> Vec<Token<'t>> {
        let mut tokens: Vec<Token> = Lexer::within(text, self.name.range()).collect();
        let mut start = self.name.range().end;
        for Range { start: open, end } in self.regions.iter().map(|region| region.span.range()) {
            tokens.extend(Lexer::within(text, start..open));
            let follows_space = !text[..open].ends_with('(');
            let kind = Kind::Region;
            tokens.push(Token { kind, text: "{…}", start: open, indent: None, follows_space });
            start = end;
        }
        tokens.extend(Lexer::within(text, start..self.span.range().end));
        tokens
    }
}

impl Fault {
    pub fn message(self) -> String {
        match self {
            Fault::CutOff => "the text ends before this does".into(),
            Fault::NoOperation => {
                "expected an operation, such as '%0 = arith.addi %a, %b : i32'".into()
            }
            Fault::Unclosed(bracket) => format!("this operation lacks a closing '{bracket}'"),
            Fault::Unopened(bracket) => {
                format!("this operation has a '{bracket}' that closes nothing")
            }
            Fault::OpenString => "a string in this operation lacks its closing quote".into(),
            Fault::TooDeep => format!(
                "regions are nested deeper than the limit of {}; what is inside is left out",
                limits::NESTING_DEPTH
            ),
        }
    }
}
