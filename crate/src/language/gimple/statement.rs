//! The parts of a statement.

use std::ops::Range;

use super::body::probability;
use crate::language::dumped::{is_number, opening_parenthesis};
use crate::reader::{Word, WordKind};

/// The statements that start with a word of their own.
#[rustfmt::skip]
const KEYWORDS: [&str; 14] = [
    "if", "else", "switch", "case", "default", "goto", "return", "try", "catch", "finally", "resx",
    "eh_dispatch", "__asm__", "pragma",
];

/// One way out of a switch or of an `asm goto`.
pub(super) struct Case<'t> {
    pub value: &'t str,
    pub label: &'t str,
    pub probability: String,
}

/// Indices are into the words of a statement.
#[derive(Default)]
pub(super) struct Parts {
    /// The word that it assigns, if that is all of its left side.
    pub assigned: Option<usize>,
    pub opcode: Option<usize>,
    /// The type that it converts to.
    pub cast: Range<usize>,
    pub callee: Range<usize>,
}

impl Parts {
    pub fn new(words: &[Word]) -> Parts {
        let first = usize::from(words.first().is_some_and(|word| word.text == "#"));
        if words.get(first).is_some_and(|word| is_keyword(word.text)) {
            return Parts { opcode: Some(first), ..Parts::default() };
        }
        let equals = words.iter().position(|word| word.text == "=" && word.follows_space);
        let mut start = equals.map_or(0, |equals| equals + 1);
        // A volatile access is printed as `={v}`.
        if words.get(start).is_some_and(|word| word.text == "{" && !word.follows_space) {
            start = words.len().min(start + 3);
        }
        let end = words.iter().rposition(|word| word.text == ";").unwrap_or(words.len());
        let value = &words[start..end.max(start)];
        let assigned = (equals == Some(first + 1)).then_some(first);
        let mut parts = Parts { assigned, opcode: equals, ..Parts::default() };
        match opening_parenthesis(value).filter(|at| *at > 0 && value[*at].follows_space) {
            Some(arguments) => parts.callee = start..start + arguments,
            None if value.first().is_some_and(|word| word.text == "(") => {
                parts.cast =
                    start + 1..start + value.iter().rposition(|word| word.text == ")").unwrap_or(0);
            }
            None => parts.opcode = operator(value).map(|at| start + at).or(equals),
        }
        parts
    }
}

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

/// The callee of a call, and whether that has a result.
pub(super) fn call(code: &str) -> Option<(&str, bool)> {
    let (start, _) = code.rsplit_once(");")?.0.split_once(" (")?;
    let is_other = is_keyword(start.split([' ', '(']).next()?) || start.starts_with('#');
    let callee = start.split_once(" = ").map_or(start, |(_, callee)| callee);
    (!is_other).then_some((callee, start.contains(" =")))
}

/// The callee of a call without a result. One that has a result returns.
pub(super) fn lone_callee(code: &str) -> Option<&str> {
    call(code).filter(|(_, has_result)| !has_result).map(|(callee, _)| callee)
}

/// The numbers of the blocks in `# i_3 = PHI <0(2), i_7(5)>`.
pub(super) fn phi_sources(code: &str) -> impl Iterator<Item = &str> {
    let arguments = code.split("), ").map(|argument| argument.trim_end_matches(")>"));
    arguments.filter_map(|argument| Some(argument.rsplit_once('(')?.1)).filter(|it| is_number(it))
}

/// Those of `switch (k) <default: <L2> [50.00%], case 1 ... 3: out [50.00%]>`, or of
/// `__asm__ goto("jmp %l0" :  :  :  : "out" out);`.
pub(super) fn cases(code: &str) -> Vec<Case<'_>> {
    if code.starts_with("__asm__") && code.split('(').next().is_some_and(|it| it.ends_with(" goto"))
    {
        let labels =
            code.trim_end_matches(");").rsplit(" : ").next().unwrap_or_default().split(", ");
        let labels = labels.filter_map(|label| label.rsplit(' ').next());
        return labels
            .map(|label| Case { value: "label", label, probability: String::new() })
            .collect();
    }
    let list = code.strip_prefix("switch (").and_then(|rest| rest.rsplit_once(") <"));
    let cases =
        list.into_iter().flat_map(|(_, list)| list.strip_suffix('>').unwrap_or(list).split(", "));
    let cases = cases.map(|case| {
        let (value, target) = case.split_once(": ").unwrap_or((case, ""));
        let label = target.split(' ').next().unwrap_or_default();
        Case { value: value.trim_start_matches("case "), label, probability: probability(target) }
    });
    cases.collect()
}

/// The index of the sign between two operands, or else of what stands before the only one.
fn operator(value: &[Word]) -> Option<usize> {
    let mut depth = 0;
    let is_spaced = |at: usize| {
        at > 0
            && value[at].follows_space
            && value.get(at + 1).is_some_and(|next| next.follows_space)
    };
    let binary = (0..value.len()).find(|&at| {
        let is_binary = depth == 0
            && value[at].kind == WordKind::Sign
            && value[at].text != "{"
            && is_spaced(at);
        depth += i32::from(matches!(value[at].text, "(" | "[" | "{" | "<"));
        depth -= i32::from(matches!(value[at].text, ")" | "]" | "}" | ">"));
        is_binary
    });
    let first = value.first().map_or("", |word| word.text);
    let is_prefix = matches!(first, "-" | "~" | "&" | "*") || super::spelling::is_tree_code(first);
    binary.or(is_prefix.then_some(0))
}
