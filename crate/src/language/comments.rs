//! The source positions that LLVM prints as comments: `; a.h:3:10 @[ a.c:7:5 ]`.
//!
//! Machine IR always has them, and LLVM IR with `-print-inst-debug-locs`.

use std::ops::Range;
use std::rc::Rc;

use crate::listing::Position;

/// The position at the end of a line that has this marker of a debug location.
pub(super) fn position(line: &str, marker: &str) -> Option<Rc<Position>> {
    let (_, comment) = line[line.rfind(marker)?..].split_once("; ")?;
    let frames = comment.trim_end().trim_end_matches([' ', ']']).split(" @[ ");
    Position::linked(frames.take(Position::DEEPEST).map(frame).collect::<Option<_>>()?)
}

/// Each line of LLVM IR that has a position, by its bytes.
pub(super) fn positions(text: &str) -> Vec<(Range<usize>, Rc<Position>)> {
    const MARKER: &str = ", !dbg !";
    let (mut found, mut end) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        if at < end {
            continue;
        }
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        found.extend(position(&text[at..end], MARKER).map(|position| (start..end, position)));
    }
    found
}

/// `a.c:7:5` or `a.c:7`. Machine IR may have more after it.
pub(super) fn frame(text: &str) -> Option<(Rc<str>, u32, u32)> {
    let text = text.split_once(" line no:").map_or(text, |(place, _)| place);
    let (rest, last) = text.rsplit_once(':')?;
    let last = last.parse().ok()?;
    Some(match rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?))) {
        Some((file, line)) => (file.into(), line, last),
        None => (rest.into(), last, 0),
    })
}
