//! Where the names end that Compiler Explorer has demangled, such as `@f(int)` in
//! `@f(int)(i32 %n)`.
//!
//! They have no quotes, so only the surrounding text shows where they end.

use rustc_hash::FxHashMap;

/// Longer names are not looked for, which keeps a line with many of them linear.
const LONGEST_NAME: usize = 1 << 14;

/// What can follow a global that is used as a value.
const FOLLOWERS: [&str; 15] = [
    " =",
    " to ",
    " {",
    " !",
    " #",
    " ;",
    " ]",
    " }",
    " syncscope(",
    " unordered",
    " monotonic",
    " acquire",
    " release",
    " acq_rel",
    " seq_cst",
];

/// From the offset of each such name's sigil to that of its end.
pub(super) type Extents = FxHashMap<u32, u32>;

pub(super) fn extents(text: &str) -> Extents {
    let (mut extents, mut line_start) = (Extents::default(), 0);
    for line in text.split_inclusive('\n') {
        let mut at = 0;
        while let Some(found) = line[at..].find(['@', '$', '"', ';', '%']) {
            let (start, rest) = (at + found, line[at + found + 1..].trim_end());
            let plain = rest
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte))
                .count();
            let length = match line.as_bytes()[start] {
                b';' => break,
                b'"' => rest.find('"').map_or(rest.len(), |quote| quote + 1),
                b'@' | b'$' if !rest.starts_with('"') => {
                    let rest = &rest[..rest.floor_char_boundary(LONGEST_NAME)];
                    let length = name_length(rest, is_callee(&line[..start])).max(plain);
                    if length > plain {
                        extents.insert(
                            (line_start + start) as u32,
                            (line_start + start + 1 + length) as u32,
                        );
                    }
                    length
                }
                _ => plain,
            };
            at = start + 1 + length;
        }
        line_start += line.len();
    }
    extents
}

/// Whether a list of arguments must follow the name that comes after `before`.
fn is_callee(before: &str) -> bool {
    let is_opener = |word| matches!(word, "define" | "declare" | "call" | "invoke" | "callbr");
    let is_inside = || before.matches('(').count() > before.matches(')').count();
    before.len() < LONGEST_NAME
        && before.split_whitespace().take(4).any(is_opener)
        && !before.contains('@')
        && !is_inside()
}

fn name_length(text: &str, is_callee: bool) -> usize {
    let (mut depth, mut angles, mut group, mut at) = (0, 0, 0, 0);
    while let Some(byte) = text.as_bytes().get(at) {
        let (front, rest) = (&text.as_bytes()[..at], &text.as_bytes()[at..]);
        let is_outside = depth == 0 && angles == 0;
        if front.ends_with(b"operator") && b"<>=-,".contains(byte) {
            at += rest.iter().take(3).take_while(|byte| b"<>=-,".contains(byte)).count();
            continue;
        }
        let has_follower = || {
            FOLLOWERS.iter().any(|suffix| rest.starts_with(suffix.as_bytes()))
                && !front.ends_with(b"thunk")
        };
        match byte {
            b',' | b')' | b']' | b'}' | b'>' if is_outside && !front.ends_with(b"-") => return at,
            b' ' if is_outside && !is_callee && has_follower() => return at,
            b'(' | b'[' | b'{' => (group, depth) = (if is_outside { at } else { group }, depth + 1),
            b')' | b']' | b'}' => depth -= i32::from(depth > 0),
            b'<' if depth == 0 => angles += 1,
            b'>' if depth == 0 && angles > 0 && !front.ends_with(b"-") => angles -= 1,
            _ => {}
        }
        at += 1;
        if is_callee
            && *byte == b')'
            && depth == 0
            && angles == 0
            && is_argument_list(&text[..group], &text[at..])
        {
            return group;
        }
    }
    if is_callee { 0 } else { text.len() }
}

/// Whether the parentheses between `before` and `after` are LLVM's, not part of the name.
fn is_argument_list(before: &str, after: &str) -> bool {
    let continues = [" const", " volatile", " &", " [clone", " (."]
        .iter()
        .any(|suffix| after.starts_with(suffix));
    !before.is_empty()
        && !before.ends_with("decltype")
        && !before.ends_with(' ')
        && !continues
        && (after.is_empty() || after.starts_with([' ', ',']))
}
