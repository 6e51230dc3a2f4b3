//! Digests of printed IR in which drifting numbers are no change. Text in strings always counts.

use std::ops::Range;

use crate::digest::{mix, of_text};
use crate::language::log::Fingerprint;

pub(super) fn fingerprint(text: &str) -> Fingerprint {
    let is_function = text.starts_with("define ");
    let (mut exact, mut loose) = (1, 1u64);
    for line in text.lines().map(code).filter(|line| !line.trim().is_empty()) {
        exact = mix(exact, line_digest(line.trim(), false));
        let instruction = line.trim();
        let is_debug = instruction.starts_with("#dbg_") || instruction.contains("void @llvm.dbg.");
        if line.starts_with(' ') && !is_debug {
            loose = loose.wrapping_add(nameless_digest(instruction));
        }
    }
    // Declarations are few, and which of them count is for the diff to say.
    Fingerprint { exact, loose: if is_function { loose } else { 0 } }
}

/// Without the numbers of metadata and attribute groups and, if it is `blind`, of values.
pub(super) fn line_digest(line: &str, is_blind: bool) -> u64 {
    let (mut sum, mut start) = (0, 0);
    for name in names(line, [b'!', b'#', if is_blind { b'%' } else { b'!' }]) {
        if is_number(&line[name.clone()]) {
            sum = mix(sum, of_text(&line[start..name.start]));
            start = name.end;
        }
    }
    mix(sum, of_text(&line[start..]))
}

/// Each `!3` and `#0` on a line.
pub(super) fn references(line: &str) -> impl Iterator<Item = &str> {
    let numbers = names(line, *b"!##").filter(|name| is_number(&line[name.clone()]));
    numbers.map(|number| &line[number.start - 1..number.end])
}

/// The names that follow these sigils outside strings, with their quotes.
pub(super) fn names(line: &str, [a, b, c]: [u8; 3]) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    let string_end = move |open: usize| {
        memchr::memchr(b'"', &bytes[open + 1..]).map_or(bytes.len(), |length| open + length + 2)
    };
    std::iter::from_fn(move || {
        loop {
            at += bytes[at..].iter().position(|byte| [a, b, c, b'"'].contains(byte))?;
            if bytes[at] != b'"' {
                break;
            }
            at = string_end(at);
        }
        let start = at + 1;
        let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
        at = match bytes.get(start) {
            Some(b'"') => string_end(start),
            _ => start + bytes[start..].iter().take_while(is_plain).count(),
        };
        Some(start..at)
    })
}

/// A line up to its comment.
pub(crate) fn code(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = memchr::memchr2_iter(b'"', b';', line.as_bytes()).find(|at| {
        is_quoted ^= line.as_bytes()[*at] == b'"';
        !is_quoted && line.as_bytes()[*at] == b';'
    });
    &line[..comment.unwrap_or(line.len())]
}

/// Of an instruction without any name, number or attachment.
fn nameless_digest(instruction: &str) -> u64 {
    let (mut sum, mut start) = (0, 0);
    let code = instruction.split(", !").next().unwrap_or_default();
    for name in names(code, *b"%@#") {
        sum = mix(sum, line_digest(&code[start..name.start], false));
        start = name.end;
    }
    mix(sum, line_digest(&code[start..], false))
}

pub(super) fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}
