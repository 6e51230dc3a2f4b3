//! Assembly in and out. After an error, reading goes on at the next instruction.

use std::fmt::Write;
use std::rc::Rc;

use super::grammar::{self, Table};
use super::numbers::Format;
use super::operands::{Decoder, Read, Source};
use super::{Assembly, Version};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Id, Record, Term};
use crate::limits;

/// The column at which `spirv-dis` starts an opcode.
const OPCODE_COLUMN: usize = 15;

/// Whether one of the first lines that say anything is a SPIR-V instruction.
pub(crate) fn is_assembly(text: &str) -> bool {
    let lines = text.lines().map(|line| line.trim_start_matches(is_space));
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with(';')).take(12);
    lines.any(|line| {
        let assigned = if line.starts_with('%') { line.split_once('=') } else { None };
        let word =
            assigned.map_or(line, |(_, rest)| rest).split(is_space).find(|word| !word.is_empty());
        word.is_some_and(|word| is_opcode(word) && grammar::core().named(word).is_some())
    })
}

pub(super) fn parse(text: &str) -> (Assembly, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let tokens = tokens(text, &mut diagnostics);
    let mut parser = Parser { tokens: &tokens, next: 0, result: None };
    let (mut decoder, mut records) = (Decoder::default(), Vec::new());
    while parser.next < tokens.len() && diagnostics.len() < limits::DIAGNOSTICS {
        let first = parser.next;
        match parser.instruction(&mut decoder) {
            Ok(record) => records.push(record),
            Err(error) => {
                diagnostics.push(error);
                records.extend(parser.recover(first));
            }
        }
    }
    let stated = text.lines().take(8).find_map(|line| line.trim().strip_prefix("; Version: "));
    let version = stated.and_then(Version::parse);
    (Assembly { version, records, numbering: Default::default() }, diagnostics)
}

/// The one instruction in `text`, as it would read after `earlier`.
pub(super) fn parse_one(earlier: &[Record], text: &str) -> Read<Record> {
    let (tokens, mut decoder) = (tokens(text, &mut Vec::new()), Decoder::default());
    for record in earlier.iter() {
        decoder.learn(record);
    }
    let mut parser = Parser { tokens: &tokens, next: 0, result: None };
    let record = (!tokens.is_empty()).then(|| parser.instruction(&mut decoder)).transpose()?;
    let record = if parser.next == tokens.len() { record } else { None };
    record.ok_or_else(|| Diagnostic::error(Span::new(0, text.len()), "expected one instruction"))
}

pub(super) fn print(assembly: &Assembly) -> String {
    let mut out = String::from("; SPIR-V\n");
    if let Some(version) = assembly.version {
        writeln!(out, "; Version: {version}").expect("a string takes any text");
    }
    for record in assembly.records.iter() {
        print_record(&mut out, record);
    }
    out
}

pub(super) fn print_record(out: &mut String, record: &Record) {
    let result = record.result.as_ref().map_or_else(String::new, |id| format!("%{id} = "));
    write!(out, "{result:>OPCODE_COLUMN$}{}", record.name).expect("a string takes any text");
    for term in record.ty.clone().map(Term::Id).iter().chain(&record.terms) {
        out.push(' ');
        print_term(out, term);
    }
    out.push('\n');
}

pub(super) fn print_term(out: &mut String, term: &Term) {
    match term {
        Term::Id(id) => out.extend(["%", id]),
        Term::Literal { spelling, .. } => out.push_str(spelling),
        Term::Text(bytes) => {
            let text = String::from_utf8_lossy(bytes).replace('\\', "\\\\").replace('"', "\\\"");
            out.extend(["\"", &text, "\""]);
        }
    }
}

#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    span: Span,
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn is_opcode(word: &str) -> bool {
    // Enumerants such as `OpenCL` and `OptNoneEXT` go on in lower case.
    matches!(word.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}

fn tokens<'t>(text: &'t str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token<'t>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches(is_space));
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let length = match first {
            ';' => rest.find('\n'),
            '=' => Some(1),
            '"' => {
                let mut is_escaped = true;
                let closes = |byte| {
                    let was_escaped = is_escaped;
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                let end = rest.bytes().position(closes);
                if end.is_none() {
                    let message = "expected a quote that closes this string";
                    diagnostics.push(Diagnostic::error(Span::new(start, start + 1), message));
                    break;
                }
                end.map(|end| end + 1)
            }
            _ => rest.find(|character| is_space(character) || matches!(character, ';' | '=' | '"')),
        };
        let length = length.unwrap_or(rest.len());
        let span = Span::new(start, start + length);
        if first != ';' {
            tokens.push(Token { text: &rest[..length], span });
        }
        rest = rest[length..].trim_start_matches(is_space);
    }
    tokens
}

struct Parser<'t> {
    tokens: &'t [Token<'t>],
    next: usize,
    result: Option<Id>,
}

impl<'t> Parser<'t> {
    fn instruction(&mut self, decoder: &mut Decoder) -> Read<Record> {
        let first = self.tokens[self.next].span;
        self.result = None;
        if self.word(1) == "=" {
            let result =
                as_id(self.word(0)).ok_or_else(|| self.found("an id such as %name", ""))?;
            (self.result, self.next) = (Some(result), self.next + 2);
        }
        let Some(entry) = grammar::core().named(self.word(0)) else {
            return Err(self.found("an instruction", &grammar::core().hint(self.word(0))));
        };
        self.next += 1;
        let record = decoder.record(entry, self)?;
        if self.result.is_some() {
            return Err(Diagnostic::error(
                first,
                format!("expected no result id on an {}", entry.name),
            ));
        }
        Ok(Record { span: first.to(self.tokens[self.next - 1].span), ..record })
    }

    /// Skips the instruction that starts at `first`. A stand-in keeps its place and its result.
    fn recover(&mut self, first: usize) -> Option<Record> {
        self.next = first;
        let is_assignment = self.word(1) == "=";
        let result = if is_assignment { as_id(self.word(0)) } else { None };
        self.next = (first + if is_assignment { 2 } else { 1 }).min(self.tokens.len());
        self.next += usize::from(is_assignment && is_opcode(self.word(0)));
        while !self.is_at_end() {
            self.next += 1;
        }
        let tokens = &self.tokens[first..self.next];
        let words = tokens.iter().skip(if is_assignment { 2 } else { 0 });
        let terms = words.map(|token| Term::word(token.text, 0));
        let span = tokens[0].span.to(tokens.last()?.span);
        Some(Record { result, span, ..Record::new(super::UNREADABLE, terms) })
    }

    fn word(&self, ahead: usize) -> &'t str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.text)
    }

    fn found(&self, expected: &str, hint: &str) -> Diagnostic {
        let Some(token) = self.tokens.get(self.next) else { return self.error(expected) };
        let shown = &token.text[..token.text.floor_char_boundary(60)];
        Diagnostic::error(token.span, format!("expected {expected}, found '{shown}'{hint}"))
    }

    /// Takes the next operand, if `read` can make something of it.
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        if self.is_at_end() {
            return None;
        }
        let value = read(self.word(0))?;
        self.next += 1;
        Some(value)
    }
}

impl Source for Parser<'_> {
    fn is_at_end(&self) -> bool {
        self.next >= self.tokens.len() || is_opcode(self.word(0)) || self.word(1) == "="
    }

    fn error(&self, expected: &str) -> Diagnostic {
        if !self.is_at_end() {
            return self.found(expected, "");
        }
        let ending = if self.next < self.tokens.len() { "instruction" } else { "text" };
        let span = self.tokens[self.next.min(self.tokens.len()) - 1].span;
        Diagnostic::error(span, format!("expected {expected}, but the {ending} ends here"))
    }

    fn result(&mut self) -> Read<Id> {
        let span = self.tokens[self.next - 1].span;
        let missing = || Diagnostic::error(span, "expected '%name =' before this instruction");
        self.result.take().ok_or_else(missing)
    }

    fn id(&mut self) -> Read<Id> {
        self.take(as_id).ok_or_else(|| self.error("an id such as %name"))
    }

    fn string(&mut self) -> Read<Rc<[u8]>> {
        self.take(as_string).ok_or_else(|| self.error("a string in quotes"))
    }

    fn number(&mut self, format: Format) -> Read<Term> {
        let read = |word: &str| match immediate(word) {
            Some(bits) if !format.is_wide() => Some(format.term(bits.into())),
            _ => format.parse(word),
        };
        self.take(read).ok_or_else(|| self.error(&format.title()))
    }

    fn enumerant(&mut self, table: &Table, prefix: &str) -> Read<u32> {
        let value = |name: &str| Some(table.named(&format!("{prefix}{name}"))?.value);
        let read = |word: &str| match table.is_mask {
            true => word.split('|').try_fold(0, |all, part| Some(all | value(part)?)),
            false => value(word),
        };
        let read =
            |word: &str| read(word).or_else(|| immediate(word)).or_else(|| word.parse().ok());
        self.take(read).ok_or_else(|| {
            let expected = match table.name.rsplit('/').next().unwrap_or_default() {
                "" => "the number of an instruction of this set, which we do not know".to_owned(),
                name => format!("a name from {name}"),
            };
            match self.is_at_end() {
                true => self.error(&expected),
                false => self.found(&expected, &table.hint(self.word(0))),
            }
        })
    }

    fn anything(&mut self) -> Read<Term> {
        match self
            .take(|word| as_id(word).map(Term::Id).or_else(|| as_string(word).map(Term::Text)))
        {
            Some(term) => Ok(term),
            None => self.number(Format::WORD),
        }
    }
}

fn as_id(word: &str) -> Option<Id> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    word.strip_prefix('%')
        .filter(|name| !name.is_empty() && name.bytes().all(is_plain))
        .map(Id::from)
}

fn as_string(word: &str) -> Option<Rc<[u8]>> {
    let mut is_escaped = false;
    let is_content = |byte: &u8| {
        is_escaped = *byte == b'\\' && !is_escaped;
        !is_escaped && *byte != 0
    };
    Some(word.strip_prefix('"')?.strip_suffix('"')?.bytes().filter(is_content).collect())
}

/// `!5` stands for that word, whatever the grammar wants.
fn immediate(word: &str) -> Option<u32> {
    Format::WORD.parse(word.strip_prefix('!')?)?.bits().map(|bits| bits as u32)
}
