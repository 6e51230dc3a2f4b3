//! The optimisation remarks that clang, opt, llc and rustc print between their dumps.
//!
//! ```text
//! a.c:7:3: remark: loop not vectorized [-Rpass-missed=loop-vectorize]     clang
//! remark: a.c:7:3: loop not vectorized                                    opt, llc
//! note: a.rs:7:3 loop-vectorize (missed): loop not vectorized             rustc
//! ```

use std::ops::Range;

use memchr::memmem;

use crate::language::log::{PrintedRemark, RemarkKind};
use crate::sorting::Order;

/// A remark's first line has one of these.
const MARKERS: [&str; 3] = ["remark: ", "note: ", "[-Wpass-failed"];

/// How clang ends a remark.
const FLAGS: [(&str, RemarkKind); 4] = [
    (" [-Rpass-missed", RemarkKind::Missed),
    (" [-Rpass-analysis", RemarkKind::Analysis),
    (" [-Rpass", RemarkKind::Passed),
    (" [-Wpass-failed", RemarkKind::Missed),
];

const RUSTC_KINDS: [(&str, RemarkKind); 4] = [
    (" (success): ", RemarkKind::Passed),
    (" (missed): ", RemarkKind::Missed),
    (" (analysis): ", RemarkKind::Analysis),
    (" (failure): ", RemarkKind::Missed),
];

/// Each with all its lines, in order.
pub(super) fn remarks(text: &str) -> Vec<(Range<usize>, PrintedRemark<'_>)> {
    let mut marks: Vec<usize> =
        MARKERS.iter().flat_map(|marker| memmem::find_iter(text.as_bytes(), marker)).collect();
    marks.order();
    let (mut found, mut done) = (Vec::new(), 0);
    for mark in marks {
        if mark < done {
            continue;
        }
        let start = text[..mark].rfind('\n').map_or(0, |newline| newline + 1);
        let rest = &text[start..];
        let is_code = text[start..mark].contains('"') || rest.starts_with([' ', ';', '#']);
        let read = || opt(rest).or_else(|| rustc(rest)).or_else(|| clang(rest));
        match if is_code { None } else { read() } {
            Some((remark, after)) => {
                let place = start - include_stack(&text[done..start])..text.len() - after.len();
                done = place.end;
                found.push((place, remark));
            }
            None => done = text.len() - first_line(rest).1.len(),
        }
    }
    found
}

pub(super) fn rustc_start(line: &str) -> Option<usize> {
    let start = line.find("note: ")?;
    // The quote of a string that holds such words is not closed before them.
    let is_in_string = line[..start].matches('"').count() % 2 == 1;
    rustc(&line[start..]).filter(|_| !is_in_string).map(|_| start)
}

/// Each reader gives the remark that a text starts with, and the text after it.
fn opt(text: &str) -> Option<(PrintedRemark<'_>, &str)> {
    let (line, _) = first_line(text);
    let (place, _) = line.strip_prefix("remark: ")?.split_once(": ")?;
    let remark = located(place)?;
    let (message, rest) = message(&text["remark: ".len() + place.len() + ": ".len()..]);
    Some((PrintedRemark { message, ..remark }, rest))
}

fn rustc(text: &str) -> Option<(PrintedRemark<'_>, &str)> {
    let (line, _) = first_line(text);
    let line = line.strip_prefix("note: ")?;
    let kinds = RUSTC_KINDS.iter().filter_map(|(word, kind)| Some((line.find(word)?, word, *kind)));
    let (at, word, kind) = kinds.min_by_key(|(at, ..)| *at)?;
    let (place, pass) = line[..at].rsplit_once(' ')?;
    let text = &text["note: ".len() + at + word.len()..];
    let rest = skip_lines(first_line(text).1, |line| line.starts_with("      "));
    let message = &text[..text.len() - rest.len()];
    let rest = rest.strip_prefix('\n').unwrap_or(rest);
    Some((PrintedRemark { kind, pass, message, is_late: true, ..located(place)? }, rest))
}

fn clang(text: &str) -> Option<(PrintedRemark<'_>, &str)> {
    let (line, _) = first_line(text);
    let is_warning = line.contains(" [-Wpass-failed");
    let word = if is_warning { "warning: " } else { "remark: " };
    let (place, _) = line.split_once(word)?;
    let place = if place.is_empty() { place } else { place.strip_suffix(": ")? };
    let text = &text[line.find(word)? + word.len()..];
    let remark = located(place).unwrap_or_default();
    let (first, mut rest) = first_line(text);
    let mut remark = PrintedRemark { message: first, ..remark };
    let mut lines = text;
    // The flag ends the message, unless the user has turned that off.
    while !lines.is_empty() {
        let (line, after) = first_line(lines);
        if lines.len() < text.len() && (is_diagnostic(line) || line.starts_with("  ")) {
            break;
        }
        if let Some((at, kind, pass)) = flag(line) {
            (remark.kind, remark.pass) = (kind, pass);
            (remark.message, rest) = (&text[..text.len() - lines.len() + at], after);
            break;
        }
        lines = after;
    }
    // Without a flag, only its place tells it from any other line with that word.
    (remark.kind != RemarkKind::Unknown || remark.line > 0).then(|| (remark, after_notes(rest)))
}

/// Where the flag starts, what kind it stands for, and the pass if it names one.
fn flag(line: &str) -> Option<(usize, RemarkKind, &str)> {
    let line = line.strip_suffix(']')?;
    FLAGS.iter().find_map(|(flag, kind)| {
        let at = line.rfind(flag)?;
        Some((at, *kind, line[at + flag.len()..].strip_prefix('=').unwrap_or_default()))
    })
}

/// A remark that has only its place, of `a.c:7:3`. Line 0 means that the place is unknown.
fn located(place: &str) -> Option<PrintedRemark<'_>> {
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let (line, column) = (line.parse().ok()?, column.parse().ok()?);
    Some(PrintedRemark { file, line, column, ..PrintedRemark::default() })
}

/// Nothing marks the end of one of opt's messages, so it goes on while its lines look like prose.
fn message(text: &str) -> (&str, &str) {
    let goes_on = |line: &str| {
        let is_code = line.starts_with("define ") || line.starts_with("declare ");
        let is_label = line.split(' ').next().is_some_and(|word| word.ends_with(':'))
            && (!line.contains(' ') || line.contains("; preds"));
        line.starts_with(char::is_alphabetic) && !is_code && !is_label && !is_diagnostic(line)
    };
    let rest = skip_lines(first_line(text).1, goes_on);
    (&text[..text.len() - rest.len()], rest)
}

/// Skips the source line that clang quotes, and the notes that it adds with theirs.
fn after_notes(mut text: &str) -> &str {
    loop {
        text = after_excerpt(text);
        match first_line(text) {
            (line, rest) if line.starts_with("note: ") || line.contains(": note: ") => text = rest,
            _ => return text,
        }
    }
}

fn after_excerpt(text: &str) -> &str {
    let has_gutter = |line: &str| {
        let rest = line.trim_start_matches(|sign: char| sign == ' ' || sign.is_ascii_digit());
        rest.starts_with('|') && rest.len() < line.len()
    };
    // Before clang 17 there is no gutter, and only the caret tells a quoted line.
    let (marks, rest) = first_line(first_line(text).1);
    if marks.trim_matches([' ', '~']) == "^" { rest } else { skip_lines(text, has_gutter) }
}

/// The length of the lines "In file included from a.c:1:" that a text ends with.
fn include_stack(text: &str) -> usize {
    let lines = text.split_inclusive('\n').rev();
    lines.take_while(|line| line.starts_with("In file included from ")).map(str::len).sum()
}

fn is_diagnostic(line: &str) -> bool {
    let words = ["remark: ", "note: ", "warning: ", "error: ", "ERROR: ", "PLEASE submit"];
    words.iter().any(|word| line.contains(word))
}

fn skip_lines(mut text: &str, is_skipped: impl Fn(&str) -> bool) -> &str {
    while !text.is_empty() && is_skipped(first_line(text).0) {
        text = first_line(text).1;
    }
    text
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}
