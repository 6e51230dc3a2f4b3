//! Cuts text into labels, directives and instructions, whatever the instruction set.

use crate::diagnostic::Span;
use crate::reader::lines;

#[derive(Clone, Copy)]
pub(super) enum Statement<'t> {
    Label(&'t str),
    /// Its name with the dot, and its arguments.
    Directive(&'t str, &'t str),
    /// `a = b`, which is `.set a, b`.
    Assignment(&'t str, &'t str),
    Instruction(Instruction<'t>),
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'t> {
    /// Such as `lock` and `notrack`.
    pub prefixes: &'t str,
    pub mnemonic: &'t str,
    pub operands: &'t str,
}

const PREFIXES: [&str; 11] =
    ["lock", "rep", "repe", "repne", "repz", "repnz", "notrack", "bnd", "data16", "rex64", "cs"];

/// How the labels start that Mach-O keeps out of the object file.
const MACH_O_PRIVATE: [&str; 12] =
    ["BB", "tmp", "func_", "loh", "JTI", "CPI", "exception", "cst_", "ttbase", "FB", "FE", "C"];

pub(super) fn statements(text: &str) -> impl Iterator<Item = (Statement<'_>, Span)> {
    lines(text, 0..text.len()).flat_map(|(line, place)| {
        let (mut rest, end) = (code(line), place.range().start + code(line).len());
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
            let start = end - rest.len();
            let (statement, length) = first_statement(rest)?;
            rest = &rest[length..];
            Some((statement, Span::new(start, start + length)))
        })
    })
}

fn first_statement(code: &str) -> Option<(Statement<'_>, usize)> {
    let name_end = code.find(|next| !is_in_name(next)).unwrap_or(code.len());
    if name_end > 0 && code[name_end..].starts_with(':') && !code[name_end..].starts_with("::") {
        return Some((Statement::Label(&code[..name_end]), name_end + 1));
    }
    let code = code[..outside_strings(code, |at| code.as_bytes()[at] == b';')].trim_end();
    let (first, rest) = first_word(code);
    let statement = match (code.strip_suffix(':'), rest.strip_prefix("= ")) {
        _ if code.is_empty() => return None,
        // A demangled name may hold anything.
        (Some(name), _) => Statement::Label(unquoted(name)),
        (_, Some(value)) => Statement::Assignment(first, value),
        _ if first.starts_with('.') => Statement::Directive(first, rest),
        _ => Statement::Instruction(Instruction::new(code)),
    };
    Some((statement, code.len()))
}

impl<'t> Instruction<'t> {
    pub fn new(code: &'t str) -> Instruction<'t> {
        let (mut rest, (mut mnemonic, mut operands)) = (code, first_word(code));
        while !operands.is_empty() && (PREFIXES.contains(&mnemonic) || is_hint(mnemonic)) {
            (rest, (mnemonic, operands)) = (operands, first_word(operands));
        }
        Instruction { prefixes: &code[..code.len() - rest.len()], mnemonic, operands }
    }

    pub fn is_well_formed(self) -> bool {
        let is_letter = |next: char| next.is_ascii_alphanumeric() || "._".contains(next);
        self.mnemonic.starts_with(|first: char| first.is_ascii_alphabetic() || first == '.')
            && self.mnemonic.chars().all(is_letter)
    }

    pub fn first_operand(self) -> &'t str {
        self.operands.split(',').next().unwrap_or_default().trim()
    }

    /// All that follows so many operands, since a demangled name may hold commas.
    pub fn operands_after(self, count: usize) -> &'t str {
        self.operands.splitn(count + 1, ',').last().unwrap_or_default().trim()
    }
}

/// Such as `{vex}`.
fn is_hint(word: &str) -> bool {
    word.len() > 2 && word.starts_with('{') && word.ends_with('}')
}

fn first_word(code: &str) -> (&str, &str) {
    code.split_once(char::is_whitespace).map_or((code, ""), |(word, rest)| (word, rest.trim()))
}

/// A line without its comment. In AArch64 `#` starts a number, and in AT&T syntax `;` a statement.
pub(super) fn code(line: &str) -> &str {
    let bytes = line.as_bytes();
    let (indent, first_percent) = (line.len() - line.trim_start().len(), line.find('%'));
    let starts_comment = |at: usize| match &bytes[at..] {
        [b'#' | b';' | b'*' | b'@', ..] if at == indent => true,
        [b'#'] | [b'#', b' ' | b'\t' | b'#', ..] | [b'/', b'/' | b'*', ..] => true,
        [b'#', next, ..] => next.is_ascii_alphabetic() && !line[..at].trim_end().ends_with(','),
        [b';', ..] => bytes[at - 1].is_ascii_whitespace() && first_percent.is_none_or(|it| it > at),
        _ => false,
    };
    line[..outside_strings(line, starts_comment)].trim_end()
}

/// The first offset that is wanted and in no string, or else the length.
fn outside_strings(text: &str, is_wanted: impl Fn(usize) -> bool) -> usize {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let found = text.bytes().enumerate().position(|(at, byte)| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && byte == b'\\' && !is_escaped;
        !is_quoted && is_wanted(at)
    });
    found.unwrap_or(text.len())
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "._$".contains(character)
}

/// The names and numbers in some operands, without the `$` of an immediate.
pub(super) fn names(operands: &str) -> impl Iterator<Item = &str> {
    let words = operands.split(|next| !is_in_name(next)).map(|word| word.trim_start_matches('$'));
    words.filter(|word| !word.is_empty())
}

pub(super) fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name)
}

/// Whether a label is one that compilers number as they go, and no symbol.
pub(super) fn is_private(name: &str) -> bool {
    let is_mach_o = |rest: &str| {
        let is_numbered = rest.ends_with(|last: char| last.is_ascii_digit());
        is_number(rest.get(..1).unwrap_or_default())
            || MACH_O_PRIVATE.iter().any(|it| rest.starts_with(it) && is_numbered)
            || rest.starts_with('_')
    };
    name.starts_with(".L")
        || name.starts_with("GCC_except_table")
        || is_number(name)
        || name.strip_prefix('L').is_some_and(is_mach_o)
        || ["l_.", "l__", "l_anon.", "l_switch.", "lCPI", "lJTI", "ltmp"]
            .iter()
            .any(|start| name.starts_with(start))
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a directive puts bytes into its section.
pub(super) fn is_data(directive: &str) -> bool {
    const DATA: &str = "byte short hword half value word long int quad xword dword octa 2byte 4byte \
        8byte ascii asciz string base64 zero space skip fill float single double uleb128 sleb128";
    DATA.split(' ').any(|name| directive.get(1..) == Some(name))
}
