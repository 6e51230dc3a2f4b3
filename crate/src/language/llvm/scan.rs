//! Fast scans of the text that need no lexer.

use std::sync::LazyLock;

use memchr::{Memchr3, memchr, memchr2, memchr3, memmem};

/// Whether the text writes pointers as `i8*` and never as `ptr`.
pub(super) fn has_typed_pointers(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_name = |at: usize| {
        bytes.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || b"%@!$._-:".contains(byte))
    };
    let mut has_star = false;
    for at in Code::new(bytes, 0, *b"*pp") {
        has_star |= bytes[at] == b'*';
        if bytes[at..].starts_with(b"ptr") && !is_name(at.wrapping_sub(1)) && !is_name(at + 3) {
            return false;
        }
    }
    has_star
}

/// Where the body that starts at `start`, after its `{`, ends: at its `}`, or else at the next
/// function or the end of the text.
pub(super) fn end_of_body(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    // Stopping at every line is slow. In a whole function, the first line that could end the search
    // comes after the closing brace. The next function bounds it, also where that is indented.
    static DEFINE: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("define "));
    static DECLARE: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("\ndeclare "));
    let mut limit = bytes.len();
    for finder in [&DEFINE, &DECLARE] {
        limit = finder.find(&bytes[start..limit]).map_or(limit, |offset| start + offset);
    }
    // Three stops are searched for at once, so one of these two stands twice.
    let end = find_end(&bytes[..limit], start, *b"{}}");
    end.or_else(|| find_end(bytes, start, *b"{}\n")).unwrap_or(text.len())
}

fn find_end(bytes: &[u8], start: usize, stops: [u8; 3]) -> Option<usize> {
    let mut depth = 0;
    for at in Code::new(bytes, start, stops) {
        match bytes[at] {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            b'\n'
                if bytes[at..].starts_with(b"\ndefine ")
                    || bytes[at..].starts_with(b"\ndeclare ") =>
            {
                return Some(at);
            }
            _ => {}
        }
    }
    None
}

/// The offsets of the wanted bytes outside strings and comments.
struct Code<'t> {
    bytes: &'t [u8],
    at: usize,
    candidates: Memchr3<'t>,
    /// Where the search for candidates began.
    start: usize,
}

impl<'t> Code<'t> {
    fn new(bytes: &'t [u8], start: usize, [a, b, c]: [u8; 3]) -> Code<'t> {
        Code { bytes, at: start, candidates: Memchr3::new(a, b, c, &bytes[start..]), start }
    }

    /// Moves past the string or the comment that starts at `opening`, if one does.
    fn skip(&mut self, opening: usize) {
        let rest = &self.bytes[opening + 1..];
        let length = match self.bytes[opening] {
            b'"' => memchr(b'"', rest).map(|quote| quote + 1),
            b';' => memchr2(b'\n', b'\r', rest),
            _ if rest.starts_with(b"*") => memmem::find(&rest[1..], b"*/").map(|end| end + 3),
            _ => Some(0),
        };
        self.at = opening + 1 + length.unwrap_or(rest.len());
    }
}

impl Iterator for Code<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        loop {
            let candidate = self.start + self.candidates.next()?;
            while let Some(before) = self.bytes.get(self.at..candidate) {
                let Some(opening) = memchr3(b'"', b';', b'/', before) else {
                    self.at = candidate + 1;
                    return Some(candidate);
                };
                self.skip(self.at + opening);
            }
        }
    }
}
