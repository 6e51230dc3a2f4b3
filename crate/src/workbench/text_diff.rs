//! A diff as text, with the places of its changed tokens.

use std::ops::Range;

use super::{Result, Workbench};
use crate::render;
use crate::timeline::Subject;

const SIGNS: [char; 4] = ['+', '-', '<', '>'];

/// The same text as the command prints.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextDiff {
    /// The changed blocks in full.
    pub text: String,
    /// The bytes of the tokens that changed, in order.
    pub marks: Vec<Range<usize>>,
}

impl Workbench {
    /// What the steps did to a subject. It has no limit, as a picture has.
    pub fn text_diff(&self, subject: Subject, steps: Range<usize>) -> Result<TextDiff> {
        let diff = self.diff(subject, steps)?;
        let text = render::text(&diff);
        // The text leaves out unchanged rows only, and each of its lines ends as its row does.
        let mut rows = render::text_rows(&diff).into_iter().filter(|row| SIGNS.contains(&row.sign));
        let (mut marks, mut start) = (Vec::new(), 0);
        for line in text.split('\n') {
            if line.starts_with(SIGNS)
                && let Some(row) = rows.next()
            {
                let offset = |byte: usize| {
                    let rest = row.text[byte..].chars().count();
                    let tail = line.char_indices().rev().take(rest).last();
                    start + tail.map_or(line.len(), |(at, _)| at)
                };
                let ascii_offset =
                    |byte: usize| start + line.len() - (row.text.len() - byte).min(line.len());
                let offset: &dyn Fn(usize) -> usize =
                    if line.is_ascii() { &ascii_offset } else { &offset };
                let changed = row.tokens.iter().filter(|token| token.changed);
                marks.extend(
                    changed.map(|token| offset(token.range.start)..offset(token.range.end)),
                );
            }
            start += line.len() + 1;
        }
        Ok(TextDiff { text, marks })
    }
}
