//! Escapes in strings and quoted names.

use std::borrow::Cow;
use std::fmt::Write;

/// The bytes of what stands between two quotes.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: &u8| (*byte as char).to_digit(16);
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Writes bytes as LLVM does, in ASCII.
pub(super) fn escape(bytes: &[u8], out: &mut String) {
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte as char),
            _ => write!(out, "\\{byte:02X}").expect("a string takes any text"),
        }
    }
}

/// The one spelling of a quoted name, in which letters of any script stay readable.
pub(super) fn canonical_name(quoted: &str) -> Cow<'_, str> {
    if quoted.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
        return quoted.into();
    }
    name_of_bytes(&unescape(quoted)).into()
}

/// The same spelling, for a name that is given without escapes.
pub(in super::super) fn name_of_bytes(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if !character.is_ascii() && character.is_alphanumeric() {
                name.push(character);
            } else {
                escape(character.encode_utf8(&mut [0; 4]).as_bytes(), &mut name);
            }
        }
        escape(chunk.invalid(), &mut name);
    }
    name
}

pub(super) fn needs_quotes(name: &str) -> bool {
    const IS_BARE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    name.starts_with(|c: char| c.is_ascii_digit())
        || !name.bytes().all(|byte| IS_BARE[byte as usize])
}
