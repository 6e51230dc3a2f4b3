//! Lines before and after a module that are no assembly: a title, a prompt, a tool's messages.

use std::ops::Range;

pub(crate) fn chatter(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        lines.push(start..start + line.trim_end().len());
        start += line.len();
    }
    let content = |line: &Range<usize>| text[line.clone()].trim_start();
    let is_code =
        |line: &Range<usize>| content(line).starts_with('%') || content(line).starts_with("Op");
    let first = lines.iter().position(is_code).unwrap_or(0);
    let end = lines.iter().rposition(is_code).map_or(lines.len(), |last| last + 1);
    lines.drain(first..end);
    lines.retain(|line| !content(line).is_empty() && !content(line).starts_with(';'));
    lines
}
