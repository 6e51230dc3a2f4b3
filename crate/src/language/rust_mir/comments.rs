//! Comments, and the places in the source that `-Zmir-include-spans` puts into them.

/// A place in the source, as file, line and column.
pub(super) type Place<'t> = (&'t str, u32, u32);

/// The only character literal that could be taken for the start of a string.
pub(super) const QUOTE_LITERAL: &str = "'\"'";

/// A line without its comment.
pub(super) fn code(line: &str) -> &str {
    // The template of inline assembly is printed without escapes.
    let template = line.trim_start().starts_with("asm!(").then(|| line.rfind("options("));
    let (bytes, mut at) = (line.as_bytes(), template.flatten().unwrap_or(0));
    let mut is_in_string = false;
    while at < bytes.len() {
        match &bytes[at..] {
            [b'\\', ..] if is_in_string => at += 1,
            [b'"', ..] => is_in_string = !is_in_string,
            _ if is_in_string => {}
            [b'\'', b'"', b'\'', ..] => at += 2,
            [b'/', b'/', ..] if at == 0 || bytes[at - 1].is_ascii_whitespace() => {
                return line[..at].trim_end();
            }
            _ => {}
        }
        at += 1;
    }
    line
}

/// What follows the code of a line.
pub(super) fn comment(line: &str) -> &str {
    &line[code(line).len()..]
}

/// Where the span of `// scope 2 at a.rs:3:5: 3:9` starts.
pub(super) fn place(comment: &str) -> Option<Place<'_>> {
    let (start, _) = comment.split_once(" at ")?.1.rsplit_once(": ")?;
    let (rest, column) = start.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some((file, line.parse().ok().filter(|line| *line > 0)?, column.parse().ok()?))
}

/// The number of its scope.
pub(super) fn scope(comment: &str) -> Option<&str> {
    comment.split_once("scope ")?.1.split(' ').next()
}
