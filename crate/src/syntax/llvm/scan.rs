//! Quick looks at text that need no tokens.

/// Whether the text writes pointers as `i8*` and never as `ptr`.
pub(super) fn has_typed_pointers(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_name = |at: usize| {
        bytes.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || b"%@!$._-:".contains(byte))
    };
    let mut has_star = false;
    for at in Code::new(bytes, 0) {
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
    let mut depth = 0;
    for at in Code::new(bytes, start) {
        match bytes[at] {
            b'{' => depth += 1,
            b'}' if depth == 0 => return at,
            b'}' => depth -= 1,
            b'\n'
                if bytes[at..].starts_with(b"\ndefine ")
                    || bytes[at..].starts_with(b"\ndeclare ") =>
            {
                return at;
            }
            _ => {}
        }
    }
    text.len()
}

/// The offsets of the bytes outside strings and comments.
struct Code<'t> {
    bytes: &'t [u8],
    at: usize,
}

impl Code<'_> {
    fn new(bytes: &[u8], at: usize) -> Code<'_> {
        Code { bytes, at }
    }
}

impl Iterator for Code<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        loop {
            let byte = *self.bytes.get(self.at)?;
            self.at += 1;
            let rest = &self.bytes[self.at..];
            let skipped = match byte {
                b'"' => memchr::memchr(b'"', rest).map(|quote| quote + 1),
                b';' => memchr::memchr2(b'\n', b'\r', rest),
                b'/' if rest.starts_with(b"*") => {
                    memchr::memmem::find(&rest[1..], b"*/").map(|end| end + 3)
                }
                _ => return Some(self.at - 1),
            };
            self.at += skipped.unwrap_or(rest.len());
        }
    }
}
