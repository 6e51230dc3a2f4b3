//! A text, with the engine's byte offsets turned into JavaScript's.

use std::cell::OnceCell;
use std::ops::Range;

use passlens::diagnostic::{self, Diagnostic};

use crate::types::{Note, Severity, Span};

pub(crate) struct Text {
    text: String,
    /// Worked out on first use, which for a text without errors is the first click.
    lines: OnceCell<Vec<LineStart>>,
}

#[derive(Clone, Copy, Default)]
struct LineStart {
    byte: u32,
    unit: u32,
}

impl Text {
    pub fn new(text: String) -> Text {
        Text { text, lines: OnceCell::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn note(&self, diagnostic: &Diagnostic) -> Note {
        let (line, before) = self.line_up_to(diagnostic.span.start);
        Note {
            severity: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
            span: self.span(diagnostic.span),
            line: line as u32 + 1,
            column: before.chars().count() as u32 + 1,
            message: diagnostic.message.clone(),
        }
    }

    pub fn span(&self, span: diagnostic::Span) -> Span {
        let [from, to] = [span.start, span.end].map(|byte| {
            let (line, before) = self.line_up_to(byte);
            self.lines()[line].unit + units(before)
        });
        Span { from, to }
    }

    /// Counted from 1.
    pub fn line_number(&self, byte: u32) -> u32 {
        self.line_up_to(byte).0 as u32 + 1
    }

    pub fn bytes_of_line_at(&self, unit: u32) -> Range<usize> {
        let lines = self.lines();
        let next = lines.partition_point(|line| line.unit <= unit);
        let end = lines.get(next).map_or(self.text.len(), |line| line.byte as usize);
        lines[next - 1].byte as usize..end
    }

    /// The index of a byte's line, and the text of that line before it.
    fn line_up_to(&self, byte: u32) -> (usize, &str) {
        let end = self.text.floor_char_boundary(byte as usize);
        let index = self.lines().partition_point(|line| line.byte as usize <= end) - 1;
        (index, &self.text[self.lines()[index].byte as usize..end])
    }

    fn lines(&self) -> &[LineStart] {
        self.lines.get_or_init(|| {
            let starts = self.text.split('\n').scan(LineStart::default(), |next, line| {
                let start = *next;
                next.byte += line.len() as u32 + 1;
                next.unit += units(line) + 1;
                Some(start)
            });
            starts.collect()
        })
    }
}

pub(crate) fn units(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}
