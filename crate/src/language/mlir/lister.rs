//! Makes the lines of a listing, for either form of it.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::aliases::{Aliases, Speller, push};
use super::dialects::{self, Structure};
use super::lexer::{Kind, Lexer, Token};
use super::locations::{self, Location};
use super::parser::{Block, Fault, Operation, Region};
use super::values::{Binding, Scopes};
use crate::diagnostic::Span;
use crate::digest::of_text;
use crate::listing::{Line, LineKind, ListingOptions, Meaning, Naming, Position, Text, TokenKind};
use crate::reader::{Builder, Label};

/// Of `%0:N`, the results past this number are one value, and are told apart by their index.
const MOST_VALUES: usize = 64;

pub(super) struct Lister<'t> {
    pub text: &'t str,
    pub aliases: &'t Aliases,
    pub options: ListingOptions,
    pub builder: Builder,
    pub scopes: Scopes<'t>,
    /// Those of the region that is being listed.
    pub labels: FxHashMap<&'t str, Label>,
    /// That of the operations which are written without one.
    pub dialect: &'t str,
    /// All of a function is there, so it must define what it uses.
    pub is_whole: bool,
}

impl<'t> Lister<'t> {
    pub fn new(name: &str, text: &'t str, aliases: &'t Aliases, options: ListingOptions) -> Self {
        let mut builder = Builder::new(name);
        builder.listing.sigil = "^".into();
        let (scopes, labels) = Default::default();
        Lister { text, aliases, options, builder, scopes, labels, dialect: "func", is_whole: false }
    }

    /// Binds all that a region's own blocks define. `carried` are the values of the entry block's
    /// arguments after the first, where they have some already.
    pub fn declare(&mut self, region: &Region, carried: &[usize]) {
        for (index, block) in region.blocks.iter().enumerate() {
            for (at, name) in self.label_tokens(block).filter(is_value).enumerate() {
                let known = at.checked_sub(1).and_then(|at| carried.get(at)).filter(|_| index == 0);
                let values = self.values(name.text, 1, known);
                self.scopes.bind(name.text, Binding { values, is_defined: false });
            }
            for operation in &block.operations {
                for (name, count) in self.results(operation) {
                    let values = self.values(name.text, count, None);
                    self.scopes.bind(name.text, Binding { values, is_defined: false });
                }
            }
        }
    }

    pub fn label_tokens(&self, block: &Block) -> Lexer<'t> {
        Lexer::within(self.text, block.label.range())
    }

    /// One line for each argument of a block, so that one can go and the others stay paired. It says
    /// only a type, which is too little to pair two blocks by.
    pub fn arguments(&mut self, block: &Block) -> Vec<Line> {
        let tokens: Vec<Token> = self.label_tokens(block).collect();
        let last = tokens.iter().rposition(|token| token.is(")")).unwrap_or(tokens.len());
        let arguments = tokens[..last].chunk_by(|_, next| !is_value(next)).skip(1);
        let line = |tokens: &[Token<'t>]| {
            let tokens = match tokens {
                [rest @ .., comma] if comma.is(",") => rest,
                _ => tokens,
            };
            let span = Span::new(tokens[0].start, tokens[tokens.len() - 1].end());
            let mut line = Line { kind: LineKind::Annotation, span, ..Line::default() };
            self.define(tokens[0], 1, &mut line);
            self.push_tokens(&tokens[1..], None, &[], &mut line);
            line
        };
        arguments.map(line).collect()
    }

    /// All of an operation, with `{…}` for each region. It binds the names that the operation gives
    /// to the arguments of its regions. `entries` are the first blocks of those.
    pub fn line(&mut self, operation: &Operation, entries: &[Option<Label>]) -> Line {
        let (name, tokens) = (operation.name(self.text), operation.tokens(self.text));
        let mut line =
            Line { span: operation.span, is_call: dialects::is_call(name), ..Line::default() };
        if let Some(fault) = operation.fault.filter(|fault| *fault != Fault::CutOff) {
            self.builder.fault(self.first_line(operation.span), fault.message());
        }
        if name.is_empty() {
            line.text.push(
                TokenKind::Keyword,
                Meaning::Spelling,
                &self.text[line.span.range()].replace(['\r', '\n'], " "),
            );
            return line;
        }
        for (result, count) in self.results(operation) {
            if !line.text.tokens.is_empty() {
                line.text.push(TokenKind::Punctuation, Meaning::Spelling, ",");
            }
            self.define(result, count, &mut line);
        }
        if line.text.tokens.is_empty() || line.is_call {
            line.kind = if dialects::is_debug(name) { LineKind::Debug } else { LineKind::Effect };
        }
        if !line.text.tokens.is_empty() {
            line.text.push_word(TokenKind::Punctuation, Meaning::Spelling, "=");
        }
        // `func.call` is printed as `call` where it stands right in a function.
        let opcode = match name.contains('.') {
            true => of_text(name),
            false => of_text(&format!("{}.{name}", self.dialect)),
        };
        line.text.push_word(TokenKind::Opcode, Meaning::Digest(opcode), tokens[0].text);
        let owner = Some(name).filter(|_| !operation.regions.is_empty());
        self.push_tokens(&tokens[1..], owner, entries, &mut line);
        line
    }

    pub fn add(&mut self, line: Line) {
        if line.kind != LineKind::Debug || self.options.debug_info {
            self.builder.line(line);
        }
    }

    pub fn first_line(&self, span: Span) -> Span {
        let length = self.text[span.range()].lines().next().map_or(0, str::len);
        Span::new(span.range().start, span.range().start + length)
    }

    /// `owner` is the name of the operation, if it has regions.
    fn push_tokens(
        &mut self,
        tokens: &[Token<'t>],
        owner: Option<&str>,
        entries: &[Option<Label>],
        line: &mut Line,
    ) {
        let results: Vec<usize> = line.text.defined().collect();
        let is_for = owner.and_then(Structure::of) == Some(Structure::For);
        let carried = results.iter().filter(|_| is_for).map(Some);
        let mut known = [None].into_iter().chain(carried);
        let mut entries = entries.iter();
        let (mut speller, mut at) = (Speller::new(self.aliases, tokens), 0);
        while let Some(&token) = tokens.get(at) {
            if let Some(location) = locations::read(&tokens[at..], &self.aliases.locations) {
                let (before, whole) = (&tokens[..at], &tokens[at..at + location.length]);
                at += location.length;
                if before.last().is_some_and(|last| ["=", "[", ","].contains(&last.text)) {
                    push_location_value(whole, &location, &mut line.text);
                } else {
                    self.push_location(location, line);
                }
                continue;
            }
            match token.kind {
                Kind::Value if owner.is_some_and(|it| self.is_argument(it, &tokens[at..])) => {
                    let values = self.values(token.text, 1, known.next().flatten());
                    push(&mut line.text, token, TokenKind::Local, Meaning::Defines(values.start));
                    self.scopes.bind(token.text, Binding { values, is_defined: true });
                }
                Kind::Value => self.push_use(token, line),
                Kind::Block => {
                    let label = self.label(token.bare());
                    push(&mut line.text, token, TokenKind::Label, label.meaning());
                }
                Kind::Region => {
                    let entry = entries.next().copied().flatten();
                    let meaning = entry.map_or(Meaning::Spelling, Label::meaning);
                    push(&mut line.text, token, TokenKind::Punctuation, meaning);
                }
                _ => {
                    at = speller.push(at, &mut line.text);
                    continue;
                }
            }
            at += 1;
        }
    }

    pub fn label(&mut self, name: &'t str) -> Label {
        *self.labels.entry(name).or_insert_with(|| self.builder.new_label(name))
    }

    /// Whether the value that some tokens start with is one that their operation gives its regions.
    fn is_argument(&mut self, owner: &str, tokens: &[Token<'t>]) -> bool {
        let name = tokens[0].text;
        let location = locations::read(&tokens[1..], &self.aliases.locations);
        let after = 1 + location.map_or(0, |location| location.length);
        let is_assigned = tokens.get(after).is_some_and(|next| next.is("="));
        let is_parallel = Structure::of(owner) == Some(Structure::Parallel);
        match self.scopes.get(name) {
            _ if name.contains('#') => false,
            Some(binding) => is_assigned || is_parallel && !binding.is_defined,
            // The operands of a known operation are missing where only a part was pasted.
            None => is_assigned || is_parallel || Structure::of(owner).is_none(),
        }
    }

    fn push_use(&mut self, token: Token<'t>, line: &mut Line) {
        let (name, index) = token.text.split_once('#').unwrap_or((token.text, "0"));
        let Some(Binding { values, .. }) = self.scopes.get(name) else {
            if self.is_whole {
                let span = Span::new(token.start, token.end());
                self.builder.fault(span, format!("{name} is not defined"));
            }
            return push(&mut line.text, token, TokenKind::Local, Meaning::Spelling);
        };
        let exact = index.parse().ok().and_then(|index| values.clone().nth(index));
        push(
            &mut line.text,
            token,
            TokenKind::Local,
            Meaning::Uses(exact.unwrap_or(values.end - 1)),
        );
        if exact.is_none() {
            line.text.push(TokenKind::Literal, Meaning::Digest(of_text(index)), "");
        }
    }

    /// `%0:2` has the tokens of `%a, %b`.
    fn define(&mut self, name: Token<'t>, count: usize, line: &mut Line) {
        let Some(binding) = self.scopes.get(name.text) else { return };
        if std::mem::replace(&mut binding.is_defined, true) {
            let span = Span::new(name.start, name.end());
            self.builder.fault(span, format!("{} is defined twice", name.text));
        }
        let spelling = if count == 1 { name.text.into() } else { format!("{}:{count}", name.text) };
        line.text.push_word(TokenKind::Local, Meaning::Defines(binding.values.start), &spelling);
        for value in binding.values.clone().skip(1) {
            line.text.push(TokenKind::Punctuation, Meaning::Digest(of_text(",")), "");
            line.text.push(TokenKind::Local, Meaning::Defines(value), "");
        }
    }

    /// A location is compared by the position that it gives, which no alias changes.
    fn push_location(&mut self, location: Location, line: &mut Line) {
        self.builder.listing.has_unknown_positions |= location.is_unresolved;
        if self.options.debug_info {
            let place =
                location.position.as_ref().map_or("unknown".into(), Rc::<Position>::to_string);
            line.text.push_word(TokenKind::Location, Meaning::Spelling, &format!("loc({place})"));
        }
        line.position = location.position;
    }

    /// Each name, with the number of results that it stands for.
    fn results(&self, operation: &Operation) -> Vec<(Token<'t>, usize)> {
        let mut results: Vec<(Token, usize)> = Vec::new();
        let before_name = operation.span.range().start..operation.name.range().start;
        for token in Lexer::within(self.text, before_name) {
            match (token.kind, results.last_mut()) {
                (Kind::Value, _) => results.push((token, 1)),
                (Kind::Number, Some((_, count))) => *count = token.text.parse().unwrap_or(1),
                _ => {}
            }
        }
        results
    }

    fn values(&mut self, name: &str, count: usize, known: Option<&usize>) -> Range<usize> {
        if let Some(&value) = known {
            return value..value + 1;
        }
        let first = self.builder.listing.values.len();
        for index in 0..count.clamp(1, MOST_VALUES) {
            let name = if count > 1 { &format!("{name}#{index}") } else { name };
            self.builder.new_value(name, Naming::Arbitrary);
        }
        first..self.builder.listing.values.len()
    }
}

fn is_value(token: &Token) -> bool {
    token.kind == Kind::Value
}

/// As the value of an attribute, a location is code like any other.
fn push_location_value(tokens: &[Token], location: &Location, text: &mut Text) {
    let spelling = match &location.position {
        Some(position) => format!("loc({position})"),
        None => tokens.iter().map(|token| token.text).collect(),
    };
    text.push_word(TokenKind::Literal, Meaning::Spelling, &spelling);
}
