//! Quick looks at text that need no tokens.

/// Whether the text writes pointers as `i8*` and never as `ptr`.
pub(super) fn has_typed_pointers(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_name = |at: usize| {
        bytes.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || b"%@!$._-:".contains(byte))
    };
    let mut has_star = false;
    for at in Code::new(bytes, 0, const { &stops(b"*p") }) {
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
    for at in Code::new(bytes, start, const { &stops(b"{}\n") }) {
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

/// For each byte, whether a scan has to look at it.
type Stops = [bool; 256];

const fn stops(mut wanted: &[u8]) -> Stops {
    let mut table = [false; 256];
    (table[b'"' as usize], table[b';' as usize], table[b'/' as usize]) = (true, true, true);
    while let [byte, rest @ ..] = wanted {
        table[*byte as usize] = true;
        wanted = rest;
    }
    table
}

/// The offsets of the wanted bytes outside strings and comments.
struct Code<'t> {
    bytes: &'t [u8],
    at: usize,
    stops: &'t Stops,
}

impl<'t> Code<'t> {
    fn new(bytes: &'t [u8], at: usize, stops: &'t Stops) -> Code<'t> {
        Code { bytes, at, stops }
    }
}

impl Iterator for Code<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        loop {
            self.at +=
                self.bytes.get(self.at..)?.iter().position(|byte| self.stops[*byte as usize])?;
            let byte = self.bytes[self.at];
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
