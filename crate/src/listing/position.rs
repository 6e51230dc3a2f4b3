//! Where in the source code a line comes from.

use std::fmt;
use std::rc::Rc;

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// As the compiler was given it.
    pub file: Rc<str>,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u32,
    /// The call through which this code was inlined.
    pub inlined_at: Option<Rc<Position>>,
}

impl Position {
    /// Readers follow no more calls than this.
    pub(crate) const DEEPEST: usize = 64;

    /// This one, then each call that it was inlined through. The last is in the function itself.
    pub fn chain(&self) -> impl Iterator<Item = &Position> {
        std::iter::successors(Some(self), |position| position.inlined_at.as_deref())
    }

    /// The innermost line that lies in a file.
    pub fn line_in(&self, file: &str) -> Option<u32> {
        self.chain().find(|position| *position.file == *file).map(|position| position.line)
    }

    /// Links places, of which the innermost is first. One at line 0 stands for no source code, and
    /// is left out.
    pub(crate) fn linked(places: Vec<(Rc<str>, u32, u32)>) -> Option<Rc<Position>> {
        let known = places.into_iter().rev().filter(|(_, line, _)| *line > 0);
        known.fold(None, |inlined_at, (file, line, column)| {
            Some(Rc::new(Position { file, line, column, inlined_at }))
        })
    }
}

/// A path without its folders, on any system.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// "a.h:3:10, inlined at a.c:7:5"
impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (depth, Position { file, line, column, .. }) in self.chain().enumerate() {
            let lead = if depth == 0 { "" } else { ", inlined at " };
            write!(formatter, "{lead}{}:{line}", file_name(file))?;
            if *column > 0 {
                write!(formatter, ":{column}")?;
            }
        }
        Ok(())
    }
}
