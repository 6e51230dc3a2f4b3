//! The lines with which LLVM announces a dump.

use std::ops::Range;

use memchr::memmem;

use super::super::string::name_of_bytes;
use crate::language::log::{Banner, FileOrder, Moment, Unit};
use crate::sorting::Order;

/// What may stand before a banner on its line is looked at only so far back.
const LONGEST_LEAD: usize = 200;

const STARTS: [(&str, Moment); 5] = [
    ("Dump After ", Moment::After),
    ("Dump Before ", Moment::Before),
    ("Dump At Start", Moment::Start),
    ("Deleted After ", Moment::Unprinted),
    ("Pass ", Moment::Unprinted),
];

const ENDS: [(&str, Moment); 5] = [
    (" omitted because no change", Moment::Unchanged),
    (" filtered out", Moment::Filtered),
    (" ignored", Moment::Ignored),
    (" invalidated", Moment::Unprinted),
    (" (invalidated)", Moment::After),
];

pub(super) fn banners(text: &str) -> Vec<(Range<usize>, Banner)> {
    let mut found = scan(text, "*** IR ", dump_banner);
    found.extend(scan(text, " Running pass ", announcement));
    found.order_by(|(place, _)| place.start);
    // Banners overlap only in a garbled line, and the first is kept.
    let mut end = 0;
    found.retain(|(place, _)| {
        place.start >= end && {
            end = place.end;
            true
        }
    });
    found
}

/// `read` gets the rest of the line after each marker and whether a comment sign is before that, and
/// says how much of the line the banner takes.
fn scan(
    text: &str,
    marker: &str,
    read: fn(&str, bool) -> Option<(usize, Banner)>,
) -> Vec<(Range<usize>, Banner)> {
    let (mut found, mut done, mut line_end) = (Vec::new(), 0, 0);
    for at in memmem::find_iter(text.as_bytes(), marker) {
        if at < done {
            continue;
        }
        let start = at + marker.len();
        if line_end <= at {
            let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]);
            line_end = length.map_or(text.len(), |length| start + length);
        }
        // A banner starts its line, unless a time stamp or another thread's output is in front of it.
        let near = text.floor_char_boundary(at.saturating_sub(LONGEST_LEAD)).max(done);
        let lead = text[near..at].rsplit('\n').next().unwrap_or_default();
        if lead.contains('"') {
            continue;
        }
        let is_comment = lead.ends_with("; ") || lead.ends_with("# ");
        done = line_end;
        if let Some((length, banner)) = read(&text[start..line_end], is_comment) {
            done = start + length;
            found.push((at - if is_comment { 2 } else { 0 }..done, banner));
        }
    }
    found
}

fn dump_banner(line: &str, is_comment: bool) -> Option<(usize, Banner)> {
    let (inside, _) = line.split_once(" ***")?;
    let length = inside.len() + " ***".len();
    // The files of `-ir-dump-directory` are numbered as their passes are.
    if let Some(name) = inside.strip_prefix("Dump File ") {
        let number = Some(*file_order(name)?.numbers.first()?);
        return Some((length, Banner { number, ..banner(Moment::Ignored, "") }));
    }
    let (text, moment) =
        STARTS.iter().find_map(|(start, moment)| Some((inside.strip_prefix(start)?, *moment)))?;
    let ended = ENDS.iter().find_map(|(end, moment)| Some((text.strip_suffix(end)?, *moment)));
    let (text, moment) = ended.unwrap_or((text, moment));
    let (number, text) = split_number(text, '-');
    // Of the versions that count passes, only `-print-changed` writes its banners bare.
    Some((length, Banner { number, misses_no_change: !is_comment, ..banner(moment, text) }))
}

/// `-ir-dump-directory` starts each name with the number of its pass.
pub(super) fn file_order(path: &str) -> Option<FileOrder> {
    let (number, rest) = split_number(path, '-');
    let numbers = vec![number?, u64::from(!rest.contains("-before."))];
    (!rest.contains('/')).then(|| FileOrder { numbers, ..FileOrder::default() })
}

/// What `-print-pass-numbers` prints: ` Running pass 3 SROAPass on f`.
fn announcement(line: &str, _: bool) -> Option<(usize, Banner)> {
    let (number, text) = split_number(line, ' ');
    Some((line.len(), Banner { number: Some(number?), ..banner(Moment::Announced, text) }))
}

fn split_number(text: &str, separator: char) -> (Option<u64>, &str) {
    let split =
        text.split_once(separator).and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    split.map_or((None, text), |(number, rest)| (Some(number), rest))
}

/// A legacy pass has a title, in which "on" may be just a word. Its flag follows in parentheses.
fn banner(moment: Moment, text: &str) -> Banner {
    let mut places = text.match_indices(" on ").map(|(at, _)| (&text[..at], &text[at + 4..]));
    let split = places.find(|(pass, _)| pass.ends_with(')') || split_outside(pass, " ").len() == 1);
    let (pass, unit) = split.map_or((text, Unit::Unnamed), |(pass, name)| (pass, unit(name)));
    Banner { moment, pass: pass.into(), unit, number: None, misses_no_change: false }
}

fn unit(text: &str) -> Unit {
    let is_loop =
        text.starts_with("loop ") || text.contains("Loop at depth") || text == "<unnamed loop>";
    let members = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // A demangled name may start and end with parentheses too.
    match members.filter(|members| !members.starts_with("anonymous namespace)")) {
        _ if text == "[module]" => Unit::Module,
        Some(members) => {
            Unit::Functions(split_outside(members, ", ").into_iter().map(name).collect())
        }
        None if is_loop => {
            Unit::Loop(text.split_once(" in function ").map(|(_, owner)| name(owner)))
        }
        None => Unit::Functions(vec![name(text)]),
    }
}

/// A banner has the bytes of a name as they are, where a definition escapes them.
fn name(raw: &str) -> String {
    name_of_bytes(raw.as_bytes())
}

/// Splits at each separator that is in no parentheses or angle brackets.
fn split_outside<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        depth += i32::from("<(".contains(character)) - i32::from(">)".contains(character));
        if depth <= 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}
