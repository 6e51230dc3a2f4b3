//! Keeps users' text as text in every output format.

use std::fmt::{self, Display, Write};

/// Stands in for what XML forbids, a terminal obeys, or would reorder the text around it.
pub(super) fn printable(character: char) -> char {
    match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).expect("a control picture"),
        '\x7f'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Displays as the content of an XML element or of an attribute in double quotes.
pub(super) struct Xml<'a>(pub(super) &'a str);

impl Display for Xml<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"&<>\"".contains(&byte)) {
            return out.write_str(self.0);
        }
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            _ => out.write_char(printable(character)),
        })
    }
}

/// Displays as the inside of a quoted DOT string, where Graphviz also expands entities.
pub(super) struct Dot<'a>(pub(super) &'a str);

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '"' | '\\' => write!(out, "\\{character}"),
            _ => out.write_char(printable(character)),
        })
    }
}
