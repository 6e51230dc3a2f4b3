//! Lists the data of a text, and says what its private constants stand for.

use super::operands::{Word, operands, push_operand, push_separator};
use super::program::{Datum, Program, naming};
use super::statement::{is_private, names};
use crate::diagnostic::Span;
use crate::digest::{mix, of_text};
use crate::listing::{Definition, Line, Listing, Meaning, Noise, Text, TokenKind};
use crate::reader::Builder;

/// Through so many constants within one another, a change shows at the instruction that names the
/// first. It shows among the declarations at any depth.
const FOLLOWED_DEPTH: usize = 3;

/// So many directives of a constant are quoted where it has changed.
const QUOTED_ENTRIES: usize = 8;

/// So much of a constant stands in a comment wherever it is named.
const SHOWN_BYTES: usize = 40;

pub(super) fn list(program: &Program, text: &str) -> Listing {
    let mut builder = Builder::default();
    builder.listing = Listing::of_declarations();
    for datum in program.data.iter().filter(|datum| !is_jump_table(program, text, datum)) {
        if builder.block().is_none() {
            let label = builder.label("data");
            builder.start_block(label, Span::default());
        }
        let value = builder.new_value(program.name_of(&datum.name), naming(&datum.name));
        let mut line = Text::default();
        line.push(TokenKind::Global, Meaning::Defines(value), &datum.name);
        line.push(TokenKind::Punctuation, Meaning::Spelling, ":");
        line.append(&contents(program, text, &datum.entries));
        program.push_linkage(&mut line, &datum.name);
        line.push_word(
            TokenKind::Keyword,
            Meaning::Spelling,
            section_kind(&datum.section, &datum.name),
        );
        line.mark_noise(line.tokens.len() - 1, Noise::ATTRIBUTES);
        builder.line(Line { text: line, span: datum.span, ..Line::default() });
    }
    builder.finish().0
}

/// A section's name without the size of its entries, and without the symbol that it is made for.
pub(super) fn section_kind<'s>(section: &'s str, symbol: &str) -> &'s str {
    let is_pooled = section.contains(".str") || section.contains(".cst");
    if section.starts_with(".rodata.") && (is_pooled || is_private(symbol)) {
        return ".rodata";
    } else if section.starts_with(".gcc_except_table") {
        return ".gcc_except_table";
    }
    let front = section.strip_suffix(symbol).and_then(|front| front.strip_suffix('.'));
    front.filter(|front| !front.is_empty()).unwrap_or(section)
}

/// Gives each private datum a meaning that does not depend on its number.
pub(super) fn define_private(program: &mut Program, text: &str) {
    let is_private = |index: &usize| is_private(&program.data[*index].name);
    let private: Vec<usize> = (0..program.data.len()).filter(is_private).collect();
    for index in &private {
        program.data[*index].meaning = Some(Meaning::ANY);
    }
    let is_constant = |index: &usize| !is_jump_table(program, text, &program.data[*index]);
    let constants: Vec<usize> = private.into_iter().filter(is_constant).collect();
    let mut digests = Vec::new();
    for _ in 0..FOLLOWED_DEPTH {
        let entries = constants.iter().map(|index| &program.data[*index].entries);
        digests = entries.map(|entries| digest(&contents(program, text, entries))).collect();
        for (index, digest) in constants.iter().zip(&digests) {
            program.data[*index].meaning = Some(Meaning::Digest(*digest));
        }
    }
    let definitions = constants.iter().zip(digests).map(|(index, digest)| {
        let Datum { name, entries, .. } = &program.data[*index];
        let mut quote = contents(program, text, &entries[..entries.len().min(QUOTED_ENTRIES)]);
        if entries.len() > QUOTED_ENTRIES {
            quote.push_word(TokenKind::Literal, Meaning::Digest(digest), "…");
        }
        let is_shown = quote.string.len() <= SHOWN_BYTES;
        Meaning::defined(
            name,
            if is_shown { Definition::Implied(quote) } else { Definition::Declared(quote) },
        )
    });
    for (index, meaning) in constants.iter().zip(definitions.collect::<Vec<_>>()) {
        program.data[*index].meaning = Some(meaning);
    }
}

/// Adds a comment with the constant that a line names, since its number says nothing.
pub(super) fn show_constant(text: &mut Text) {
    let constant = text.tokens.iter().find_map(|token| match &token.meaning {
        Meaning::Symbol(symbol) => Some(&symbol.definition.text()?.string),
        _ => None,
    });
    if let Some(constant) = constant {
        let (shown, rest) = constant.split_at(constant.floor_char_boundary(SHOWN_BYTES));
        let comment = format!("; {shown}{}", if rest.is_empty() { "" } else { "…" });
        text.push_word(TokenKind::Comment, Meaning::Spelling, &comment);
    }
}

/// Its entries are compared as edges.
fn is_jump_table(program: &Program, text: &str, datum: &Datum) -> bool {
    let first = |datum: &Datum| names(&text[datum.entries.first()?[1].range()]).next();
    let is_label = |name| program.code_labels.contains(name);
    let is_target =
        |name| is_label(name) || program.datum(name).and_then(first).is_some_and(is_label);
    is_private(&datum.name) && first(datum).is_some_and(is_target)
}

/// A directive is named once for all its values in a row.
fn contents(program: &Program, source: &str, entries: &[[Span; 2]]) -> Text {
    let (mut text, mut last) = (Text::default(), None);
    for [whole, arguments] in entries {
        let directive = source[whole.range().start..arguments.range().start].trim();
        let is_repeated = last.replace(directive) == Some(directive);
        if !is_repeated {
            text.push_word(TokenKind::Opcode, Meaning::Spelling, directive);
        }
        let arguments = &source[arguments.range()];
        let values = if arguments.contains('"') { vec![arguments] } else { operands(arguments) };
        for (index, value) in values.into_iter().enumerate() {
            if !text.string.is_empty() {
                push_separator(&mut text, index + usize::from(is_repeated));
            }
            push_operand(&mut text, program.set, value, &mut |text, word| {
                let (Word::Register(name) | Word::Symbol(name)) = word;
                // The labels within an exception table are no data of their own.
                let is_inner = is_private(name) && program.datum(name).is_none();
                let meaning = if is_inner { Meaning::ANY } else { program.meaning(name) };
                text.push(TokenKind::Global, meaning, name);
            });
        }
    }
    text
}

fn digest(text: &Text) -> u64 {
    text.tokens.iter().fold(1, |sum, token| match token.meaning {
        Meaning::Digest(digest) => mix(sum, digest),
        _ => mix(sum, of_text(text.spelling(token))),
    })
}
