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

impl Token {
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
