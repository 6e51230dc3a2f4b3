//! Lines between the parts of a module that are no IR: a REPL's prompt, a title, a tool's messages.

use std::ops::Range;

use super::keywords;
use super::log::code;

/// A line that may be mistyped IR does not count, so that it still gets its error.
pub(crate) fn chatter(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    let (mut depth, mut continues) = (0usize, false);
    for line in text.split_inclusive('\n') {
        let content = code(line).trim().trim_start_matches('\u{feff}');
        if depth == 0 && !continues && is_foreign(content) {
            found.push(start..start + line.trim_end().len());
        } else if !content.is_empty() {
            for part in content.split('"').step_by(2) {
                depth += part.matches(['{', '[', '(']).count();
                depth = depth.saturating_sub(part.matches(['}', ']', ')']).count());
            }
            continues = content.ends_with([',', '=']);
        }
        start += line.len();
    }
    found
}

fn is_foreign(content: &str) -> bool {
    let first = content.split(|next: char| !next.is_alphanumeric() && next != '_').next();
    let first = first.unwrap_or_default();
    let is_entity = content.starts_with(['@', '%', '!', '$', '^']) && content.contains('=');
    let is_code = keywords::starts_entity(first) || keywords::starts_instruction(first);
    let has_brace = content.starts_with(['{', '}']) || content.ends_with('{');
    let is_prototype = content.contains(" @") && content.ends_with(')') && !content.contains("> ");
    !(content.is_empty() || is_entity || is_code || has_brace || is_prototype)
}
