//! What comes along when IR is copied: fences, the prose around them, prompts and banners.
//!
//! It is blanked, not cut out, so that every offset still points into the user's text.

use std::borrow::Cow;
use std::ops::Range;

use super::LANGUAGES;
use crate::diagnostic::{Diagnostic, Severity, Span};

/// What Compiler Explorer puts in place of the rest of a long listing.
const TRUNCATION_MARK: &str = "[truncated; too many lines]";

pub(super) fn blanked(text: &str) -> (Cow<'_, str>, Vec<Diagnostic>) {
    let (mut blanks, mut notes) = (Vec::new(), Vec::new());
    let mut leave_out = |ranges: Vec<Range<usize>>, severity, message: &str| {
        let first = ranges.iter().find(|range| !text[(*range).clone()].trim().is_empty());
        notes.extend(first.map(|range| {
            let start = range.end - text[range.clone()].trim_start().len();
            let line = text[start..range.end].lines().next().unwrap_or_default();
            Diagnostic {
                severity,
                span: Span::new(start, start + line.len()),
                message: message.into(),
            }
        }));
        blanks.extend(ranges);
    };
    let fences = lines_starting(text, "```");
    leave_out(
        outside(text, &fences),
        Severity::Warning,
        "this text is outside the Markdown fences; it is left out",
    );
    leave_out(fences, Severity::Note, "Markdown fences are left out");
    leave_out(
        lines_starting(text, "$ "),
        Severity::Warning,
        "this looks like a shell command; it is left out",
    );
    let banners = LANGUAGES.iter().flat_map(|language| language.log.banners(text));
    let banners = banners
        .map(|(place, _)| place)
        .filter(|place| !text[place.clone()].starts_with([';', '#', '/']));
    leave_out(
        banners.take(1).collect(),
        Severity::Warning,
        "this is the banner of a pass log; it is left out",
    );
    leave_out(
        lines_starting(text, TRUNCATION_MARK),
        Severity::Warning,
        "Compiler Explorer cut the text off here; the rest is missing",
    );
    leave_out(
        tail_of_function(text).into_iter().collect(),
        Severity::Warning,
        "the text starts in the middle of a function; that one is left out",
    );
    if let Some(at) = memchr::memmem::find(text.as_bytes(), "\n\u{a0}".as_bytes()) {
        let message = "no-break spaces are read as spaces".into();
        notes.push(Diagnostic {
            severity: Severity::Note,
            span: Span::new(at + 1, at + 3),
            message,
        });
    }
    (with_blanks(text, blanks), notes)
}

/// The text without these lines, and a note on the first. `None` if there are none.
pub(super) fn without_chatter(
    text: &str,
    lines: Vec<Range<usize>>,
) -> Option<(Cow<'_, str>, Diagnostic)> {
    let first = lines.first()?;
    let message = match lines.len() {
        1 => "this line is no IR; it is left out".into(),
        count => format!("this line and {} more are no IR; they are left out", count - 1),
    };
    let note = Diagnostic::warning(Span::new(first.start, first.end), message);
    Some((with_blanks(text, lines), note))
}

/// The first sign, outside comments, that the file was not UTF-8. No compiler prints that character.
pub(super) fn lost_bytes(text: &str, severity: Severity) -> Option<Diagnostic> {
    const REPLACEMENT: char = '\u{fffd}';
    let first = memchr::memmem::find(text.as_bytes(), "\u{fffd}".as_bytes())?;
    let mut start = text[..first].rfind('\n').map_or(0, |newline| newline + 1);
    for line in text[start..].split_inclusive('\n') {
        if let Some(at) = super::llvm::code(line).find(REPLACEMENT) {
            let message =
                "a byte here is not UTF-8, so what it stood for is lost; save the file as UTF-8";
            let span = Span::new(start + at, start + at + REPLACEMENT.len_utf8());
            return Some(Diagnostic { severity, span, message: message.into() });
        }
        start += line.len();
    }
    None
}

fn with_blanks(text: &str, blanks: Vec<Range<usize>>) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    for range in blanks {
        let spaces: String = text[range.clone()]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
            .collect();
        text.to_mut().replace_range(range, &spaces);
    }
    text
}

/// Names the cause of the errors in a coloured text. Codes stand within strings too, so they
/// cannot just be blanked. A reader that `is_lenient` has no errors, and would take them for code.
pub(super) fn explain_colours(text: &str, is_lenient: bool, diagnostics: &mut Vec<Diagnostic>) {
    if (is_lenient || diagnostics.iter().any(Diagnostic::is_error))
        && let Some(at) = memchr::memmem::find(text.as_bytes(), b"\x1b[")
    {
        let message = "this is a terminal's colour code; print the IR again without colours, \
            as with spirv-dis --no-color";
        diagnostics.retain(|other| !other.is_error() || (other.span.end as usize) < at);
        diagnostics.push(Diagnostic::error(Span::new(at, at + 2), message));
    }
}

fn lines_starting(text: &str, start: &str) -> Vec<Range<usize>> {
    let is_first = |at: &usize| {
        let before = text[..*at].trim_end_matches([' ', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    };
    let found = memchr::memmem::find_iter(text.as_bytes(), start).filter(is_first);
    found.map(|at| at..text[at..].find('\n').map_or(text.len(), |length| at + length)).collect()
}

/// The stretches before, between and after pairs of fences, unless they hold IR.
fn outside(text: &str, fences: &[Range<usize>]) -> Vec<Range<usize>> {
    if fences.is_empty() {
        return Vec::new();
    }
    let starts = [0].into_iter().chain(fences.iter().skip(1).step_by(2).map(|fence| fence.end));
    let ends = fences.iter().step_by(2).map(|fence| fence.start).chain([text.len()]);
    let stretches = starts.zip(ends).map(|(start, end)| start..end);
    stretches
        .filter(|range| {
            lines_starting(&text[range.clone()], "define ").is_empty()
                && !text[range.clone()].contains("= Op")
                && !text[range.clone()].contains("bb.0")
        })
        .collect()
}

/// Instructions and a closing brace that come before any function begins.
fn tail_of_function(text: &str) -> Option<Range<usize>> {
    let end = memchr::memmem::find(text.as_bytes(), b"\n}")? + 2;
    let is_code = |line: &str| {
        ["ret ", "br ", "unreachable", "resume "]
            .iter()
            .any(|opcode| line.trim_start().starts_with(opcode))
    };
    let is_tail =
        !text[..end].contains("define") && text[..end].lines().rev().nth(1).is_some_and(is_code);
    (is_tail && text[end..].contains("\ndefine ")).then_some(0..end)
}
