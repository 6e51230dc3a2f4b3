//! Cuts operands into tokens.

use super::instruction_set::{Flow, InstructionSet, Writes, is_among};
use super::statement::{Instruction, is_in_name};
use crate::listing::{Meaning, Text, TokenKind};

/// What a word of an operand may stand for.
pub(super) enum Word<'t> {
    /// With its `%`, if it has one.
    Register(&'t str),
    Symbol(&'t str),
}

/// Splits at the commas that are in no brackets.
pub(super) fn operands(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|next| {
        depth += i32::from("([{".contains(next)) - i32::from(")]}".contains(next));
        next == ',' && depth <= 0
    });
    parts.map(str::trim).filter(|_| !text.is_empty()).collect()
}

pub(super) fn written(set: &InstructionSet, instruction: Instruction) -> Writes {
    match set.flow_of(instruction) {
        Flow::Next => (set.writes)(&instruction.mnemonic.to_ascii_lowercase(), instruction),
        _ => Writes::Nothing,
    }
}

/// Adds an operand, or the argument of a directive. `push_name` adds each register and symbol.
pub(super) fn push_operand(
    text: &mut Text,
    set: &InstructionSet,
    operand: &str,
    push_name: &mut dyn FnMut(&mut Text, Word),
) {
    let (mut rest, mut is_modifier) = (operand.trim(), false);
    while let Some(first) = rest.chars().next() {
        let sigil = usize::from(first == '%');
        let name_length =
            rest[sigil..].find(|next| !is_in_name(next)).unwrap_or(rest.len() - sigil);
        let length = match first {
            '"' => crate::reader::string_length(rest),
            '$' => 1,
            _ => (sigil + name_length).max(first.len_utf8()),
        };
        let (word, after) = rest.split_at(length);
        // As in `%hi(a)`, `a@PLT` and `:lo12:a`.
        let is_keyword = is_modifier && !word.starts_with('.')
            || first == '%'
            || is_among(&word.to_ascii_lowercase(), set.keywords);
        let is_number = first.is_ascii_digit();
        let is_label = is_number && word.ends_with(['f', 'b']) && !word.contains(['x', '.']);
        match first {
            '"' => text.push(TokenKind::String, Meaning::Spelling, word),
            _ if is_number && !is_label => text.push(TokenKind::Literal, Meaning::Spelling, word),
            _ if name_length == 0 || first == '$' => {
                text.push(TokenKind::Punctuation, Meaning::Spelling, word);
            }
            _ if set.register_of(&word[sigil..]).is_some() => push_name(text, Word::Register(word)),
            _ if is_keyword => text.push(TokenKind::Keyword, Meaning::Spelling, word),
            _ => push_name(text, Word::Symbol(word)),
        }
        let is_relocation = || after.trim_start_matches(is_in_name).starts_with(':');
        is_modifier =
            first == '@' || first == ':' && !text.string.ends_with("::") && is_relocation();
        rest = after.trim_start();
        if rest.len() < after.len() {
            text.string.push(' ');
        }
    }
}

/// Adds the comma or the space before the operand of an index.
pub(super) fn push_separator(text: &mut Text, index: usize) {
    if index > 0 {
        text.push(TokenKind::Punctuation, Meaning::Spelling, ",");
    }
    text.string.push(' ');
}
