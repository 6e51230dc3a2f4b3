//! Cuts GIMPLE into words, and says what those stand for that are no variables and no blocks.

use super::sections::without_uid;
use super::statement::is_keyword;
use crate::language::dumped::{self, is_number};
use crate::listing::{Meaning, Text, TokenKind};
use crate::reader::{self, Word, WordKind};

const SIGNS: [&str; 13] =
    ["->", "::", "==", "!=", "<=", ">=", "=>", "<<", ">>", "&&", "||", "++", "--"];

#[rustfmt::skip]
const TYPE_WORDS: [&str; 22] = [
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool",
    "complex", "vector", "struct", "union", "enum", "const", "volatile", "restrict", "static", "register",
    "sizetype",
];

/// A name has its numbers and its marks, as `ivtmp.7_3` and `n_2(D)` do, and an internal function
/// its dot. A label such as `<L2>` is one word, and so is a sign such as `->`.
pub(super) fn words(line: &str) -> Vec<Word<'_>> {
    let (single, mut words, mut at) = (reader::words(line, "$"), Vec::<Word>::new(), 0);
    while at < single.len() {
        let is_member = !single[at].follows_space
            && words
                .last()
                .is_some_and(|last| last.kind == WordKind::Name || matches!(last.text, ")" | "]"));
        let (length, kind) = next_word(line, &single[at..], is_member);
        words.push(Word { kind, ..dumped::joined(line, &single[at..at + length]) });
        at += length;
    }
    words
}

/// Adds a word that is no variable. `previous` is the one before it.
pub(super) fn push(text: &mut Text, word: &Word, previous: &str) {
    if word.kind != WordKind::Name {
        return word.push(text);
    }
    let name = without_uid(word.text);
    let kind = match name {
        _ if matches!(previous, "." | "->") => TokenKind::Keyword,
        _ if matches!(
            (previous, name),
            ("{", "v") | ("(", "eol" | "eos") | ("[", "tail") | ("tail", _)
        ) =>
        {
            TokenKind::Keyword
        }
        _ if name.starts_with('<') => TokenKind::Label,
        _ if TYPE_WORDS.contains(&name) || matches!(previous, "struct" | "union" | "enum") => {
            TokenKind::Type
        }
        _ if is_keyword(name) || is_tree_code(name) => TokenKind::Keyword,
        _ => TokenKind::Global,
    };
    word.push_as(text, kind, meaning(name));
}

/// That of a name without its uid. The number of a clone is part of its name.
pub(super) fn meaning(name: &str) -> Meaning {
    let stem = name.trim_end_matches(|next: char| next.is_ascii_digit() || next == '>');
    match name.split_once('.') {
        _ if name.starts_with("<T") => Meaning::ANY,
        _ if name.starts_with('<') => dumped::numbered("label", name),
        _ if matches!(stem, "D#" | "._anon_") => dumped::numbered(stem, name),
        Some((stem, number)) if number.split('_').all(is_number) => dumped::numbered(stem, name),
        _ => Meaning::named(name),
    }
}

/// Whether it is the name of an operation, such as `MAX_EXPR`.
pub(super) fn is_tree_code(name: &str) -> bool {
    const CODES: [&str; 7] = ["MEM", "PHI", "CLOBBER", "DEBUG", "BEGIN_STMT", "VUSE", "VDEF"];
    CODES.contains(&name) || name.ends_with("_EXPR") || name.ends_with("_REF")
}

/// How many of the words make the next one, and its kind.
fn next_word(line: &str, words: &[Word], is_member: bool) -> (usize, WordKind) {
    let touching = |at: usize| words.get(at).filter(|word| at == 0 || !word.follows_space);
    let text = |at: usize| touching(at).map_or("", |word| word.text);
    let is = |at: usize, kind: WordKind| touching(at).is_some_and(|word| word.kind == kind);
    let rest = &line[words[0].start..];
    let mut length = match text(0) {
        "<" if text(1) == "D" && text(2) == "." && is_number(text(3)) && text(4) == ">" => {
            return (5, WordKind::Name);
        }
        "<" if text(2) == ">" && is_numbered_label(text(1)) => return (3, WordKind::Name),
        "." if rest.starts_with("...") => return (3, WordKind::Sign),
        "." if !is_member && is(1, WordKind::Name) => 2,
        "D" if text(1) == "#" && is_number(text(2)) => 3,
        _ if SIGNS.iter().any(|sign| rest.starts_with(sign)) => return (2, WordKind::Sign),
        _ if is(0, WordKind::Name) || is(0, WordKind::Number) => 1,
        _ => return (1, words[0].kind),
    };
    while text(length) == "." && is(length + 1, WordKind::Number) {
        length += 2;
    }
    while text(length) == "(" && matches!(text(length + 1), "D" | "ab") && text(length + 2) == ")" {
        length += 3;
    }
    (length, if is(0, WordKind::Number) { WordKind::Number } else { WordKind::Name })
}

/// `L2`, or the `T3a` by which a type without a name is printed.
fn is_numbered_label(name: &str) -> bool {
    let is_hex =
        |digits: &str| digits.len() > 1 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.strip_prefix('L').is_some_and(is_number) || name.strip_prefix('T').is_some_and(is_hex)
}
