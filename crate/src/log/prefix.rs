//! What a terminal or a build server adds to each line of a log: colours, a time stamp, an indent.

use std::borrow::Cow;

/// A dump without colour codes, and without a prefix like the one that its banner had.
pub(super) fn cleaned<'t>(dump: &'t str, prefix: &str) -> Cow<'t, str> {
    let dump = without_colours(dump);
    let prefix = without_colours(prefix);
    // Another thread's output may stand before a banner too, but not before the next line as well.
    let is_shared = !prefix.is_empty()
        && dump
            .lines()
            .skip(1)
            .find(|line| !line.is_empty())
            .is_some_and(|line| strip(line, &prefix).is_some());
    if !is_shared {
        return dump;
    }
    let (rest_of_banner, lines) = dump.split_once('\n').unwrap_or_default();
    let lines = lines.lines().map(|line| strip(line, &prefix).unwrap_or(line));
    [rest_of_banner].into_iter().chain(lines).flat_map(|line| [line, "\n"]).collect()
}

/// The rest of a line that starts as the prefix does, but for its numbers and their padding.
fn strip<'t>(mut line: &'t str, mut prefix: &str) -> Option<&'t str> {
    let is_digit = |character: char| character.is_ascii_digit();
    while let Some(first) = prefix.chars().next() {
        if prefix.trim_start_matches(' ').starts_with(is_digit) {
            let number = line.trim_start_matches(' ');
            line = number.strip_prefix(is_digit)?.trim_start_matches(is_digit);
            prefix = prefix.trim_start_matches(' ').trim_start_matches(is_digit);
        } else if line.is_empty() && prefix.trim().is_empty() {
            break;
        } else {
            line = line.strip_prefix(first)?;
            prefix = &prefix[first.len_utf8()..];
        }
    }
    Some(line)
}

fn without_colours(text: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, text.as_bytes()).is_none() {
        return text.into();
    }
    let mut parts = text.split("\x1b[");
    let first = parts.next();
    let is_parameter = |character: char| character.is_ascii_digit() || character == ';';
    let rest = parts.map(|part| {
        let end = part.trim_start_matches(is_parameter);
        end.strip_prefix(['m', 'K']).unwrap_or(end)
    });
    first.into_iter().chain(rest).collect()
}
