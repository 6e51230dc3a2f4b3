//! Moving through tokens.

use logos::{Lexer, Logos};

use super::super::demangled::Extents;
use super::super::lexer::Token;
use super::super::string::{canonical_name, needs_quotes, unescape};
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Name, Symbol};
use crate::limits;

#[derive(Clone)]
pub(super) struct Cursor<'t> {
    lexer: Lexer<'t, Token>,
    pub demangled: Option<&'t Extents>,
    pub token: Token,
    pub span: Span,
    /// Where the token before this one ends.
    pub previous_end: u32,
}

impl<'t> Cursor<'t> {
    /// A cursor on the first token of `text` from `start` on.
    pub(crate) fn new(text: &'t str, start: usize, demangled: Option<&'t Extents>) -> Cursor<'t> {
        let mut lexer = Token::lexer(text);
        lexer.bump(start);
        let mut cursor = Cursor {
            lexer,
            demangled,
            token: Token::End,
            span: Span::new(start, start),
            previous_end: 0,
        };
        cursor.advance();
        cursor
    }

    pub(crate) fn advance(&mut self) {
        self.previous_end = self.span.end;
        // The lexer would take a whole round to skip the space before a token.
        let (bytes, mut start) = (self.lexer.source().as_bytes(), self.span.end as usize);
        while matches!(bytes.get(start), Some(b' ' | b'\n')) {
            start += 1;
        }
        let space = start - self.span.end as usize;
        if self.demangled.is_none()
            && let Some((token, length)) = Token::common(&bytes[start..])
        {
            self.lexer.bump(space + length);
            (self.token, self.span) = (token, Span::new(start, start + length));
            return;
        }
        self.lexer.bump(space);
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
        let mut range = self.lexer.span();
        if let Some(end) = self.demangled.and_then(|names| names.get(&(range.start as u32)))
            && let Some(rest) = self.lexer.source().get(range.end..*end as usize)
        {
            self.token =
                if self.lexer.slice().starts_with('@') { Token::Global } else { Token::Comdat };
            self.lexer.bump(rest.len());
            range = self.lexer.span();
        }
        self.span = Span::new(range.start, range.end);
    }
}

impl<'t> Reader<'t> {
    pub(super) fn token(&self) -> Token {
        self.cursor.token
    }

    pub(super) fn span(&self) -> Span {
        self.cursor.span
    }

    pub(super) fn slice(&self) -> &'t str {
        self.text.get(self.span().range()).unwrap_or_default()
    }

    /// The current token if it is a word, or else "".
    pub(super) fn word(&self) -> &'t str {
        if self.token() == Token::Word { self.slice() } else { "" }
    }

    pub(super) fn peek(&self) -> Token {
        let mut ahead = self.cursor.clone();
        ahead.advance();
        ahead.token
    }

    /// Whether an `=` follows the current token.
    pub(super) fn is_assigned(&self) -> bool {
        let rest = self.text.as_bytes().get(self.span().end as usize..).unwrap_or_default();
        rest.starts_with(b" =") || self.peek() == Token::Equals
    }

    /// Moves on, and gives the text of the token that was current.
    pub(super) fn take(&mut self) -> &'t str {
        let text = self.slice();
        self.cursor.advance();
        text
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.token() == token;
        if found {
            self.cursor.advance();
        }
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Token::Word)
    }

    /// Eats a comma, unless metadata attachments follow it.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        let comma = self.cursor.clone();
        let is_eaten = self.eat(Token::Comma) && self.token() != Token::MetadataName;
        if !is_eaten {
            self.cursor = comma;
        }
        is_eaten
    }

    pub(super) fn expect(&mut self, token: Token) -> Read<&'t str> {
        if self.token() != token {
            return self.expected(token.description());
        }
        Ok(self.take())
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Read<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    /// Parses the current word as a keyword of the enum `T`.
    pub(super) fn keyword<T: std::str::FromStr>(&mut self, what: &str) -> Read<T> {
        let Ok(parsed) = self.word().parse() else { return self.expected(what) };
        self.cursor.advance();
        Ok(parsed)
    }

    pub(super) fn number<T: std::str::FromStr>(&mut self) -> Read<T> {
        match self.slice().parse() {
            Ok(number) if self.eat(Token::Integer) => Ok(number),
            _ if self.token() == Token::Integer => {
                self.expected("a smaller number that is not negative")
            }
            _ => self.expected("an integer"),
        }
    }

    /// The number in a token such as `#3` or `!12`.
    pub(super) fn number_after_sigil(&mut self) -> Read<u32> {
        let number = self
            .slice()
            .get(1..)
            .and_then(|digits| digits.parse().ok())
            .filter(|number| *number < 1 << 30);
        let Some(number) = number else { return self.expected("a smaller number") };
        self.cursor.advance();
        Ok(number)
    }

    /// Reads a `%name`, an `@name` or a `label:`. An empty name is [`Name::None`].
    pub(super) fn name(&mut self, token: Token) -> Read<Name> {
        let span = self.span();
        let text = self.expect(token)?;
        let text = if token == Token::Label { &text[..text.len() - 1] } else { &text[1..] };
        if let Some(quoted) = text.strip_prefix('"') {
            let name = canonical_name(&quoted[..quoted.len() - 1]);
            return Ok(if name.is_empty() { Name::None } else { self.context.name(&name) });
        }
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            // Without quotes, only a demangled name can have characters that need escapes.
            return Ok(match self.cursor.demangled {
                Some(_) => self.context.name(&canonical_name(text)),
                None => self.context.name(text),
            });
        }
        let number = text.parse().ok().filter(|number| *number < 1 << 31);
        number.map(Name::Number).ok_or_else(|| Diagnostic::error(span, "expected a smaller number"))
    }

    /// The bytes of a `c"..."`.
    pub(super) fn bytes(&mut self) -> Vec<u8> {
        let text = self.take();
        unescape(&text[2..text.len() - 1])
    }

    /// A `$name`, with the quotes that a demangled one lacks.
    pub(super) fn comdat_name(&mut self) -> Read<Symbol> {
        let text = self.expect(Token::Comdat)?;
        let is_bare =
            !text.starts_with("$\"") && self.cursor.demangled.is_some() && needs_quotes(&text[1..]);
        Ok(self.context.symbol(&if is_bare {
            format!("$\"{}\"", canonical_name(&text[1..]))
        } else {
            text.into()
        }))
    }

    /// A string as it is written, quotes and all.
    pub(super) fn quoted(&mut self) -> Read<Symbol> {
        Ok(self.context.symbol(self.expect(Token::String)?))
    }

    /// Items with commas between them, up to and including `close`.
    pub(super) fn list<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(Token::Comma) {
                return self.expected(&format!("',' or {}", close.description()));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The text between a `(` and its `)`.
    pub(super) fn parenthesised(&mut self) -> Read<&'t str> {
        self.expect(Token::OpenParen)?;
        let (start, mut depth) = (self.cursor.previous_end as usize, 0);
        while depth > 0 || self.token() != Token::CloseParen {
            match self.token() {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::End | Token::Local | Token::Global | Token::Equals => {
                    return self.expected("')'");
                }
                _ => {}
            }
            self.cursor.advance();
        }
        let inside = self.text_from(start);
        self.cursor.advance();
        Ok(inside)
    }

    /// The text from `start` to the end of the last token taken.
    pub(super) fn text_from(&self, start: usize) -> &'t str {
        self.text.get(start..self.cursor.previous_end as usize).unwrap_or_default().trim()
    }

    /// Interns a stretch of text on one line with single spaces, so that pasting does not change
    /// it.
    pub(super) fn tidy_symbol(&self, text: &str) -> Symbol {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return self.context.symbol(text);
        }
        let (mut cursor, mut tidy) = (Cursor::new(text, 0, None), String::new());
        while cursor.token != Token::End {
            if !tidy.is_empty() && cursor.previous_end < cursor.span.start {
                tidy.push(' ');
            }
            tidy.push_str(text.get(cursor.span.range()).unwrap_or_default());
            cursor.advance();
        }
        self.context.symbol(&tidy)
    }

    pub(super) fn span_from(&self, start: Span) -> Span {
        Span { start: start.start, end: self.cursor.previous_end.max(start.start) }
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        let gap = self.text.get(self.cursor.previous_end as usize..self.span().start as usize);
        gap.is_some_and(|gap| gap.contains(['\n', '\r']))
    }

    /// Runs `read` one level deeper, or refuses.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == limits::NESTING_DEPTH {
            return Err(self.too_deep(self.span()));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(super) fn too_deep(&self, span: Span) -> Diagnostic {
        Diagnostic::error(
            span,
            format!(
                "this is nested more than {} levels deep, which is the limit",
                limits::NESTING_DEPTH
            ),
        )
    }

    pub(super) fn expected<T>(&self, what: &str) -> Read<T> {
        let rest = self.text.get(self.span().start as usize..).unwrap_or_default();
        let found = match self.token() {
            Token::End if rest.starts_with('}') => "'}'".to_owned(),
            Token::End => "the end of the text".to_owned(),
            Token::Invalid if rest.starts_with("/*") => "a comment that is never closed".to_owned(),
            Token::Invalid if rest.starts_with('"') => "a string that is never closed".to_owned(),
            _ => format!("'{}'", self.slice().chars().take(40).collect::<String>()),
        };
        Err(Diagnostic::error(self.span(), format!("expected {what}, found {found}")))
    }
}
