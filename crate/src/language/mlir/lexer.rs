//! MLIR's tokens. Comments and white space are skipped.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `arith.addi`, `to`, `i32`.
    Name,
    /// `%0`, `%0#1`.
    Value,
    /// `^bb0`.
    Block,
    /// `@f`, `@"a b"`.
    Symbol,
    /// `#map`, `#arith.fastmath`.
    Attribute,
    /// `!llvm.ptr`.
    Type,
    Number,
    /// It ends with its line at the latest.
    String,
    Sign,
    /// All of `{-# ... #-}`.
    Resources,
    /// Stands for a whole region among the tokens of its operation. The lexer gives none.
    Region,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    /// Set if it is the first of its line.
    pub indent: Option<usize>,
    pub follows_space: bool,
}

/// A copy looks ahead.
#[derive(Clone)]
pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Token<'t> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a name with its dialect, in quotes or not.
    pub fn is_qualified(&self) -> bool {
        let name = self.bare();
        self.kind != Kind::Number
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.split_once('.').is_some_and(|(_, rest)| !rest.is_empty())
            && name.bytes().all(is_in_name)
    }

    /// Without sigil and quotes.
    pub fn bare(&self) -> &'t str {
        let name = self.text.strip_prefix(['%', '^', '@', '#', '!']).unwrap_or(self.text);
        name.strip_prefix('"').map_or(name, |rest| rest.strip_suffix('"').unwrap_or(rest))
    }

    pub fn is_open_string(&self) -> bool {
        self.kind == Kind::String && (self.text.len() < 2 || !self.text.ends_with('"'))
    }
}

impl<'t> Lexer<'t> {
    pub fn of(text: &'t str) -> Lexer<'t> {
        Lexer { text, at: 0 }
    }

    /// Its tokens have their offsets in the whole text.
    pub fn within(text: &'t str, range: Range<usize>) -> Lexer<'t> {
        Lexer { text: &text[..range.end], at: range.start }
    }

    pub fn peek(&self) -> Token<'t> {
        self.clone().advance()
    }

    pub fn advance(&mut self) -> Token<'t> {
        let before = self.at;
        let line_start = self.skip_blanks();
        let (start, rest) = (self.at, &self.text[self.at..]);
        let (kind, length) = measure(rest);
        self.at += length;
        let indent = line_start.map(|line_start| start - line_start);
        Token { kind, text: &rest[..length], start, indent, follows_space: start > before }
    }

    /// Gives the start of the line that it ends in, if it has passed that.
    fn skip_blanks(&mut self) -> Option<usize> {
        let mut line_start = (self.at == 0).then_some(0);
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'\n', ..] => {
                    self.at += 1;
                    line_start = Some(self.at);
                }
                [b' ' | b'\t' | b'\r', ..] => self.at += 1,
                // A no-break space, and a byte-order mark.
                [0xc2, 0xa0, ..] => self.at += 2,
                [0xef, 0xbb, 0xbf, ..] => {
                    self.at += 3;
                    line_start = line_start.map(|start| start + 3);
                }
                rest @ [b'/', b'/', ..] => {
                    self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                }
                _ => return line_start,
            }
        }
    }
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        Some(self.advance()).filter(|token| token.kind != Kind::End)
    }
}

/// The kind and the length of the token that a text starts with.
fn measure(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let run = |from: usize, holds: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| holds(**byte)).count()
    };
    match bytes {
        [] => (Kind::End, 0),
        [b'"', ..] => (Kind::String, string_length(bytes)),
        [b'@', b'"', ..] => (Kind::Symbol, 1 + string_length(&bytes[1..])),
        [b'@', next, ..] if is_in_name(*next) => (Kind::Symbol, run(1, is_in_name)),
        [b'{', b'-', b'#', ..] => {
            (Kind::Resources, text.find("#-}").map_or(text.len(), |end| end + 3))
        }
        [b'-', b'>', ..] => (Kind::Sign, 2),
        [sigil @ (b'%' | b'^' | b'#' | b'!'), next, ..] if is_in_suffix(*next) => {
            let is_digit = |byte: u8| byte.is_ascii_digit();
            let end = run(1, if is_digit(*next) { is_digit } else { is_in_suffix });
            match (sigil, &bytes[end..]) {
                (b'%', [b'#', b'0'..=b'9', ..]) => (Kind::Value, run(end + 1, is_digit)),
                (b'%', _) => (Kind::Value, end),
                (b'^', _) => (Kind::Block, end),
                (b'#', _) => (Kind::Attribute, end),
                _ => (Kind::Type, end),
            }
        }
        [b'0'..=b'9', ..] => {
            let end = run(0, is_in_name);
            match &bytes[end - 1..] {
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    (Kind::Number, run(end + 1, is_in_name))
                }
                _ => (Kind::Number, end),
            }
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, run(0, is_in_name)),
        _ => (Kind::Sign, text.ceil_char_boundary(1)),
    }
}

fn string_length(bytes: &[u8]) -> usize {
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return at,
            b'"' if !is_escaped => return at + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    bytes.len()
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

fn is_in_suffix(byte: u8) -> bool {
    is_in_name(byte) || byte == b'-'
}
