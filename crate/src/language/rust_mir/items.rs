//! Finds the functions, constants and statics of a text, without reading their bodies.

use std::ops::Range;

use super::comments::code;
use crate::diagnostic::Span;
use crate::language::dumped::{self, Namesakes, is_number};

/// It follows the name of the body of a `const fn` that is run at compile time.
pub(super) const CTFE: &str = " (CTFE)";

pub(super) struct Item {
    /// Unique in its text.
    pub name: String,
    /// Up to its opening brace. A constant that is only a value has no more.
    pub header: Range<usize>,
    pub body: Range<usize>,
    /// The allocations that are printed after it.
    pub allocations: Range<usize>,
    pub is_cut_off: bool,
}

/// What the next line belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Nothing,
    /// That of a coroutine takes three lines.
    Header,
    /// So many braces are open.
    Body(usize),
    Allocation,
}

impl Item {
    pub fn whole(&self) -> Range<usize> {
        self.header.start..self.allocations.end
    }

    /// Makes its body, which may be empty, end here.
    fn extend(&mut self, end: usize) {
        (self.body, self.allocations) = (self.header.end..end, end..end);
    }
}

/// With the first block that stands in no item.
pub(super) fn find(text: &str) -> (Vec<Item>, Option<Span>) {
    let (mut items, mut names) = (Vec::<Item>::new(), Namesakes::default());
    let (mut within, mut suffix, mut stray) = (Within::Nothing, "", None);
    for (line, span) in statements(text, 0..text.len()) {
        let (code, start, end) = (code(line), span.start as usize, span.end as usize);
        let shows_bytes = within == Within::Allocation && line.contains('│');
        if let Some(name) = item_name(code).filter(|_| !shows_bytes) {
            within = match code.chars().last() {
                Some('{') => Within::Body(1),
                Some(';') => Within::Nothing,
                _ => Within::Header,
            };
            items.push(Item {
                name: names.distinct(&[name, std::mem::take(&mut suffix)].concat()),
                header: start..end,
                body: end..end,
                allocations: end..end,
                is_cut_off: within != Within::Nothing,
            });
            continue;
        }
        if within == Within::Nothing && block_label(code).is_some() {
            stray = stray.or(Some(span));
        } else if line == "// MIR FOR CTFE" {
            suffix = CTFE;
        }
        let Some(item) = items.last_mut().filter(|_| !line.is_empty()) else { continue };
        within = match within {
            Within::Nothing if allocation_name(line).is_none() => Within::Nothing,
            Within::Nothing | Within::Allocation => {
                item.allocations.end = end;
                let goes_on =
                    if within == Within::Nothing { line.ends_with('{') } else { line != "}" };
                if goes_on { Within::Allocation } else { Within::Nothing }
            }
            Within::Header => {
                item.header.end = end;
                item.extend(end);
                if code.ends_with('{') { Within::Body(1) } else { Within::Header }
            }
            Within::Body(depth) => {
                item.extend(end);
                item.is_cut_off = code != "}" || depth > 1;
                match code {
                    _ if !item.is_cut_off => Within::Nothing,
                    "}" => Within::Body(depth - 1),
                    // Blocks do not nest, so one that lacks its brace takes no others with it.
                    _ if block_label(code).is_some() => Within::Body(2),
                    _ => Within::Body(depth + usize::from(code.ends_with('{'))),
                }
            }
        };
    }
    (items, stray)
}

/// The lines, with those of one piece of inline assembly as one.
pub(super) fn statements(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, Span)> {
    dumped::statements(
        text,
        range,
        |line| line.starts_with("asm!("),
        |line| line.contains("options("),
    )
}

/// The name in `bb3 (cleanup): {`, and all that stands before the colon.
pub(super) fn block_label(code: &str) -> Option<(&str, &str)> {
    let label = code.strip_suffix(": {")?;
    let name = label.strip_suffix(" (cleanup)").unwrap_or(label);
    is_block(name).then_some((name, label))
}

pub(super) fn is_block(word: &str) -> bool {
    word.strip_prefix("bb").is_some_and(is_number)
}

/// The name in `alloc3 (size: 2, align: 1) {`.
pub(super) fn allocation_name(line: &str) -> Option<&str> {
    let length = line.strip_prefix("alloc")?.find(" (")? + "alloc".len();
    is_number(&line["alloc".len()..length]).then_some(&line[..length])
}

/// The path of the item that a line starts. An anonymous constant has no keyword.
fn item_name(code: &str) -> Option<&str> {
    if let Some(rest) = code.strip_prefix("fn ") {
        let end = rest.find("(_1: ").or_else(|| rest.find("() ->")).or_else(|| rest.find('('));
        return Some(&rest[..end.unwrap_or(rest.len())]);
    }
    let rest = ["const ", "static mut ", "static "].iter().find_map(|it| code.strip_prefix(it));
    let is_value = rest.is_some() && code.ends_with(';') && code.contains(" = const ");
    if !is_value && !code.ends_with(" = {") {
        return None;
    }
    // The span in the name of an impl has a colon too.
    let rest = rest.unwrap_or(code);
    let mut colons = rest.match_indices(": ").map(|(at, _)| at);
    let end = colons.find(|at| !rest[at + 2..].starts_with(|next: char| next.is_ascii_digit()))?;
    Some(&rest[..end])
}
