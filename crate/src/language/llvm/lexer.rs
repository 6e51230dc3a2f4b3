//! Tokens.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
// No-break spaces, zero-width spaces and byte-order marks come with pasted text.
#[logos(skip r"[ \t\r\n\x00\u{a0}\u{200b}\u{feff}]+")]
#[logos(skip(r";[^\n\r]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub(super) enum Token {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    #[regex(r#"([-a-zA-Z$._0-9]+|"[^"]*"):"#)]
    Label,
    #[regex(r#"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Global,
    #[regex(r#"\$([-a-zA-Z$._][-a-zA-Z$._0-9]*|"[^"]*")"#)]
    Comdat,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataNumber,
    #[regex(r"#[0-9]+")]
    Group,
    #[regex(r"#dbg_[a-z_]+")]
    Record,
    #[regex(r"\^[0-9]+")]
    Summary,
    #[regex(r"-?[0-9]+|[us]0x[0-9a-fA-F]+", priority = 10)]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[KLMHR]?[0-9a-fA-F]+")]
    Float,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r#"c"[^"]*""#)]
    Bytes,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    Invalid,
    End,
}

/// Of each byte: whether a name can have it, and whether a word can.
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => IN_NAME | IN_WORD,
            b'-' | b'$' | b'.' => IN_NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};
const IN_NAME: u8 = 1;
const IN_WORD: u8 = 2;

impl Token {
    /// The token that `text` starts with and its length, if it is one of the commonest. This takes
    /// a fraction of the lexer's time.
    #[inline]
    pub(super) fn common(text: &[u8]) -> Option<(Token, usize)> {
        let is = |at: usize, class: u8| {
            text.get(at).is_some_and(|byte| CLASSES[*byte as usize] & class != 0)
        };
        let end_of = |class: u8| {
            let mut end = 1;
            while is(end, class) {
                end += 1;
            }
            end
        };
        let end_of_digits =
            || 1 + text[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (token, end) = match text {
            [b',', ..] => return Some((Token::Comma, 1)),
            [b'=', ..] => return Some((Token::Equals, 1)),
            [b'%', b'0'..=b'9', ..] => return Some((Token::Local, end_of_digits())),
            [b'%', ..] if is(1, IN_NAME) => return Some((Token::Local, end_of(IN_NAME))),
            [b'u' | b's', b'0', ..] => return None,
            [b'a'..=b'z', ..] => (Token::Word, end_of(IN_WORD)),
            [b'0'..=b'9', ..] => (Token::Integer, end_of_digits()),
            _ => return None,
        };
        // It may be the start of a label, a float or a `c"..."`.
        let goes_on = is(end, IN_NAME) || matches!(text.get(end), Some(b':' | b'"'));
        (!goes_on).then_some((token, end))
    }

    /// How an error names the token when it is missing.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Token::Local => "a local name such as %x",
            Token::Global => "a global name such as @f",
            Token::Comdat => "a comdat name such as $c",
            Token::Group => "an attribute group such as #0",
            Token::Integer => "an integer",
            Token::String => "a string",
            Token::Bang => "'!'",
            Token::Equals => "'='",
            Token::Comma => "','",
            Token::OpenParen => "'('",
            Token::CloseParen => "')'",
            Token::OpenBracket => "'['",
            Token::CloseBracket => "']'",
            Token::OpenBrace => "'{'",
            Token::CloseBrace => "'}'",
            Token::OpenAngle => "'<'",
            Token::CloseAngle => "'>'",
            _ => "a keyword",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_tokens_are_those_of_the_lexer() {
        const BYTES: &[u8] = b"%%csux01ae.-$_:\",= A";
        let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let byte = |_| BYTES[random.usize(..BYTES.len())] as char;
            let text: String = (0..5).map(byte).collect();
            if let Some((token, length)) = Token::common(text.as_bytes()) {
                let mut lexer = Token::lexer(&text);
                assert_eq!((lexer.next(), lexer.span()), (Some(Ok(token)), 0..length), "{text}");
                found += 1;
            }
        }
        assert!(found > 10_000);
    }
}
