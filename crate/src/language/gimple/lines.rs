//! The tokens of a signature, a declaration or a statement.

use super::body::{self, Statement};
use super::edges::Graph;
use super::function::Lister;
use super::sections::without_uid;
use super::spelling;
use super::statement::Parts;
use crate::language::dumped::{self, is_number};
use crate::listing::{Definition, Line, LineKind, Meaning, Naming, Noise, Text, TokenKind};
use crate::reader::{Word, WordKind};

impl Lister {
    /// `lines` are the attributes, if any, and the signature. A tree has neither.
    pub fn add_signature(&mut self, lines: &str, name: &str) {
        let (attributes, signature) = lines.rsplit_once('\n').unwrap_or(("", lines));
        let (mut text, words) = (Text::default(), spelling::words(signature));
        let list = dumped::opening_parenthesis(&words).map_or(words.len(), |at| at + 1);
        push_spelled(&mut text, &words[..list]);
        let mut depth = 0;
        let ends_parameter = |word: &Word| {
            depth += i32::from(word.text == "(") - i32::from(word.text == ")");
            depth < 0 || depth == 0 && word.text == ","
        };
        for parameter in words[list..].split_inclusive(ends_parameter) {
            let declared = self.variables.declare_parameter(&parameter[..parameter.len() - 1]);
            for (at, word) in parameter.iter().enumerate() {
                if Some(at) == declared {
                    let value = self.builder.value(word.text, Naming::Given);
                    word.push_as(&mut text, TokenKind::Local, Meaning::Defines(value));
                } else {
                    spelling::push(&mut text, word, "struct");
                }
            }
        }
        if words.is_empty() {
            text.push(TokenKind::Global, Meaning::Spelling, name);
        }
        let mut noise = Text::default();
        push_spelled(&mut noise, &spelling::words(attributes));
        noise.mark_noise(0, Noise::ATTRIBUTES);
        text.append(&noise);
        self.builder.listing.signature = text;
    }

    /// A line that assigns nothing and calls nothing, as far as is known.
    pub fn plain_line(&mut self, statement: &Statement, kind: LineKind) -> Line {
        let mut text = Text::default();
        self.push_words(&mut text, &spelling::words(&statement.code));
        let kind = if statement.is_debug() { LineKind::Debug } else { kind };
        Line {
            text,
            kind,
            span: statement.span,
            position: statement.position.clone(),
            ..Line::default()
        }
    }

    /// `name` is the index of the word that it declares.
    pub fn declaration_line(&mut self, declaration: &Statement, name: usize) -> Line {
        let mut line = self.plain_line(declaration, LineKind::Annotation);
        for token in &mut line.text.tokens[..name] {
            token.kind = TokenKind::Type;
        }
        // Declarations of one type differ only in their names, so those decide which are one.
        let variable = without_uid(line.text.spelling(&line.text.tokens[name]));
        let stem =
            variable.split('.').next().unwrap_or(variable).trim_end_matches(char::is_numeric);
        line.text.push(TokenKind::Opcode, Meaning::named(stem), "");
        line
    }

    /// `code` is as much of the statement as is to be shown. `graph` is set once there are blocks.
    pub fn line(&mut self, code: &str, statement: &Statement, graph: Option<&Graph>) -> Line {
        if statement.is_debug() {
            return self.plain_line(statement, LineKind::Debug);
        } else if code.starts_with("//") {
            let mut text = Text::default();
            text.push(TokenKind::Metadata, Meaning::Spelling, code);
            return Line {
                text,
                kind: LineKind::Annotation,
                span: statement.span,
                ..Line::default()
            };
        }
        let (mut text, words) = (Text::default(), spelling::words(code));
        let (parts, is_phi) = (Parts::new(&words), body::is_phi(code));
        let callee = &words[parts.callee.clone()];
        let is_direct = callee.first().is_some_and(|first| {
            first.text != "OBJ_TYPE_REF"
                && (callee.len() > 1 || self.value(&words, parts.callee.start).is_none())
        });
        for (at, word) in words.iter().enumerate() {
            if is_direct && parts.callee.contains(&at) {
                if at == parts.callee.start {
                    dumped::joined(code, callee).push_as(
                        &mut text,
                        TokenKind::Global,
                        path(callee),
                    );
                }
            } else if parts.cast.contains(&at) {
                spelling::push(&mut text, word, "struct");
            } else if Some(at) == parts.opcode {
                word.push_as(&mut text, TokenKind::Opcode, Meaning::Spelling);
            } else if is_phi && is_phi_source(&words, at) {
                let label = self.builder.label(&format!("bb {}", word.text));
                word.push_as(&mut text, TokenKind::Label, label.meaning());
            } else if Some(at) == parts.assigned
                && let Some(value) = self.value(&words, at)
            {
                if graph.is_some() {
                    self.variables.push_type(&mut text, word.text);
                }
                text.push_word(TokenKind::Local, Meaning::Defines(value), word.text);
            } else {
                self.push_word(&mut text, &words, at);
            }
        }
        let kind = match words.first().map_or("", |word| word.text) {
            _ if is_phi => LineKind::Phi,
            "if" | "switch" | "goto" | "return" | "resx" if graph.is_some() => LineKind::Terminator,
            _ if callee.is_empty() && text.defined().next().is_some() => LineKind::Pure,
            _ => LineKind::Effect,
        };
        let mut facts = Text::default();
        self.push_words(&mut facts, &spelling::words(&statement.facts));
        facts.mark_noise(0, Noise::METADATA);
        text.append(&facts);
        let (span, position) = (statement.span, statement.position.clone());
        Line { text, kind, is_call: !callee.is_empty(), span, position, ..Line::default() }
    }

    fn push_words(&mut self, text: &mut Text, words: &[Word]) {
        for at in 0..words.len() {
            self.push_word(text, words, at);
        }
    }

    fn push_word(&mut self, text: &mut Text, words: &[Word], at: usize) {
        let Some(value) = self.value(words, at) else {
            return spelling::push(text, &words[at], previous(words, at));
        };
        let is_virtual_definition = words.get(at + 2).is_some_and(|word| word.text == "VDEF");
        let meaning = if is_virtual_definition { Meaning::Defines } else { Meaning::Uses };
        words[at].push_as(text, TokenKind::Local, meaning(value));
    }

    /// A member or a type may have the name of a variable.
    fn value(&mut self, words: &[Word], at: usize) -> Option<usize> {
        let is_other =
            matches!(previous(words, at), "." | "->" | "::" | "struct" | "union" | "enum");
        if is_other || words[at].kind != WordKind::Name {
            return None;
        }
        self.variables.value(&mut self.builder, words[at].text)
    }
}

/// Adds words of which none is a variable.
fn push_spelled(text: &mut Text, words: &[Word]) {
    for (at, word) in words.iter().enumerate() {
        spelling::push(text, word, previous(words, at));
    }
}

fn previous<'t>(words: &[Word<'t>], at: usize) -> &'t str {
    at.checked_sub(1).map_or("", |before| words[before].text)
}

/// Block 0 is the entry, which is not printed.
fn is_phi_source(words: &[Word], at: usize) -> bool {
    let follows = |distance: usize| words.get(at + distance).map_or("", |word| word.text);
    is_number(words[at].text)
        && words[at].text != "0"
        && (previous(words, at), follows(1)) == ("(", ")")
        && matches!(follows(2), "," | ">")
}

/// What the name of a callee stands for, without the uids that it may hold.
fn path(words: &[Word]) -> Meaning {
    if let [only] = words {
        return Meaning::named(without_uid(only.text));
    }
    let mut text = Text::default();
    for (at, word) in words.iter().enumerate() {
        // The number of a clone tells it from the others.
        match previous(words, at) {
            "." => text.push(TokenKind::Global, Meaning::Spelling, without_uid(word.text)),
            previous => spelling::push(&mut text, word, previous),
        }
    }
    Meaning::defined("", Definition::Implied(text))
}
