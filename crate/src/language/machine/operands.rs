//! Cuts a line of machine IR into words, and says what each is.

use crate::listing::TokenKind;

/// The words that may stand before an opcode or a register.
const FLAGS: [&str; 31] = [
    "afn",
    "arcp",
    "contract",
    "dead",
    "debug-use",
    "def",
    "disjoint",
    "early-clobber",
    "exact",
    "frame-destroy",
    "frame-setup",
    "implicit",
    "implicit-def",
    "inbounds",
    "internal",
    "killed",
    "ninf",
    "nnan",
    "nneg",
    "noconvergent",
    "nofpexcept",
    "nomerge",
    "nsw",
    "nsz",
    "nusw",
    "nuw",
    "reassoc",
    "renamable",
    "samesign",
    "undef",
    "unpredictable",
];

/// What follows a `%` that is no register.
const NAMESPACES: [&str; 5] = ["stack.", "fixed-stack.", "const.", "jump-table.", "subreg."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It is what it says.
    Plain(TokenKind),
    Virtual,
    Physical,
    /// The `.sub_32bit` of a virtual register.
    Subregister,
    /// The `:gr32` or `:_(s32)` of a virtual register.
    Class,
    /// With its number.
    Block(u32),
    /// A number that drifts, or an address in the compiler.
    Drifting(TokenKind),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'t> {
    pub text: &'t str,
    pub role: Role,
    pub follows_space: bool,
}

/// The words up to a comment.
pub(super) fn words(line: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::<Word>::new(), line);
    loop {
        let start = rest.trim_start();
        if start.is_empty() || start.starts_with(';') {
            return words;
        }
        let follows_space = start.len() < rest.len();
        let previous = if follows_space { None } else { words.last().map(|word| word.role) };
        let (length, role) = next_word(start, previous);
        words.push(Word { text: &start[..length], role, follows_space });
        rest = &start[length..];
    }
}

/// The number of the block in `bb.3.for.body`, and what follows that.
pub(super) fn block_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.strip_prefix("bb.")?;
    let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// The length of a name, which may be in quotes.
pub(super) fn name_length(text: &str, takes_dots: bool) -> usize {
    let is_plain = |byte: &u8| {
        byte.is_ascii_alphanumeric() || b"_-$".contains(byte) || takes_dots && *byte == b'.'
    };
    let plain = text.bytes().take_while(is_plain).count();
    match text[plain..].strip_prefix('"') {
        Some(quoted) if plain == 0 || text[..plain].ends_with('.') => {
            quoted.find('"').map_or(text.len(), |end| plain + end + 2)
        }
        _ => plain,
    }
}

/// `previous` is the word that this one touches, if any.
fn next_word(text: &str, previous: Option<Role>) -> (usize, Role) {
    let first = text.chars().next().unwrap_or_default();
    let rest = &text[first.len_utf8()..];
    let (named, plain) = (1 + name_length(rest, true), 1 + name_length(rest, false));
    let is_in_register = matches!(previous, Some(Role::Virtual | Role::Subregister));
    match first {
        '%' if let Some((number, _)) = block_number(rest) => (named, Role::Block(number)),
        '%' if rest.starts_with("ir.") || rest.starts_with("ir-block.") => {
            (named, Role::Plain(TokenKind::Local))
        }
        '%' if NAMESPACES.iter().any(|start| rest.starts_with(start)) => {
            (named, Role::Plain(TokenKind::Literal))
        }
        '%' if plain > 1 => (plain, Role::Virtual),
        '$' if rest.starts_with("noreg") => (plain, Role::Plain(TokenKind::Literal)),
        '$' if plain > 1 => (plain, Role::Physical),
        '.' if is_in_register => (plain, Role::Subregister),
        ':' if is_in_register && plain > 1 => (plain + type_length(&text[plain..]), Role::Class),
        '(' if is_in_register && type_length(text) > 0 => (type_length(text), Role::Class),
        '@' | '&' => (named, Role::Plain(TokenKind::Global)),
        '!' if rest.starts_with(|next: char| next.is_ascii_digit()) => {
            (plain, Role::Drifting(TokenKind::Metadata))
        }
        '!' => (named, Role::Plain(TokenKind::Metadata)),
        '<' if let Some(length) = address_length(text) => {
            (length, Role::Drifting(TokenKind::Metadata))
        }
        '"' => (name_length(text, false), Role::Plain(TokenKind::String)),
        ':' if rest.starts_with(':') => (2, Role::Plain(TokenKind::Punctuation)),
        '0'..='9' | '-' => (named, Role::Plain(TokenKind::Literal)),
        'a'..='z' | 'A'..='Z' | '_' => (named, Role::Plain(TokenKind::Keyword)),
        _ => (first.len_utf8(), Role::Plain(TokenKind::Punctuation)),
    }
}

/// That of a generic register's type in parentheses, such as `(s32)` or `(<4 x p0>)`, or else 0.
fn type_length(text: &str) -> usize {
    let is_type = text.strip_prefix('(').is_some_and(|rest| !rest.starts_with("tied-def"));
    let close = text.bytes().take(64).position(|byte| byte == b')');
    match close {
        Some(close) if is_type => close + 1,
        _ => 0,
    }
}

/// That of `<0x55d0c8>`, as a node without a number is printed.
fn address_length(text: &str) -> Option<usize> {
    let digits = text.strip_prefix("<0x")?.bytes().take_while(u8::is_ascii_hexdigit).count();
    text[3 + digits..].starts_with('>').then_some(digits + 4)
}

pub(super) fn is_flag(word: &str) -> bool {
    FLAGS.contains(&word)
}
