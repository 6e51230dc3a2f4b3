//! The `[a.c:7:5] ` that `-lineno` puts before a statement, and before some of its operands.

use std::rc::Rc;

use crate::listing::Position;

#[derive(Clone, Copy)]
pub(super) struct Location<'t> {
    /// Empty if the statement comes from no source code.
    pub file: &'t str,
    line: u32,
    column: u32,
}

/// The location that a text starts with, and the rest.
pub(super) fn split(text: &str) -> (Option<Location<'_>>, &str) {
    leading(text).map_or((None, text), |(location, rest)| (Some(location), rest))
}

/// A statement without any location, and the first that is in a file.
pub(super) fn strip(statement: &str) -> (Option<Location<'_>>, String) {
    let (mut first, mut code, mut rest) = (None, String::new(), statement);
    let (mut is_in_string, mut is_escaped) = (false, false);
    while let Some(next) = rest.chars().next() {
        if let Some((location, after)) = leading(rest).filter(|_| !is_in_string) {
            first = first.or((!location.file.is_empty()).then_some(location));
            rest = after;
            continue;
        }
        is_in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        code.push(next);
        rest = &rest[next.len_utf8()..];
    }
    (first, code)
}

/// Since GCC 13, `discrim 2` may follow the column.
fn leading(text: &str) -> Option<(Location<'_>, &str)> {
    let text = text.strip_prefix('[')?;
    let (inside, rest) = text.split_at(text.find(['[', ']'])?);
    let (start, column) = inside.split(" discrim ").next()?.rsplit_once(':')?;
    let (file, line) = start.rsplit_once(':').unwrap_or(("", start));
    let location = Location { file, line: line.parse().ok()?, column: column.parse().ok()? };
    Some((location, rest.strip_prefix("] ")?))
}

impl Location<'_> {
    pub fn position(self) -> Option<Rc<Position>> {
        Position::linked(vec![(self.file.into(), self.line, self.column)])
    }
}
