//! A text and its module, with the engine's byte offsets turned into JavaScript's.

use std::cell::OnceCell;

use passlens::diagnostic::{self, Diagnostic};
use passlens::ir::{Entity, Function, GlobalId, Module};

use crate::types::{Location, Note, Reading, Severity, Span, anchor_text};

pub(crate) struct Input {
    pub text: Text,
    pub module: Module,
}

impl Input {
    /// With what there is to say about the text. The reading is of no session yet.
    pub fn read(text: String) -> (Input, Reading) {
        crate::memory::make_room_for(&text);
        let passlens::Reading { module, diagnostics, .. } = passlens::read(&text);
        let (log, text) = (passlens::log::is_log(&text), Text::new(text));
        let notes = diagnostics.iter().map(|diagnostic| text.note(diagnostic));
        let (mut notes, warnings): (Vec<_>, Vec<_>) =
            notes.partition(|note| note.severity == Severity::Error);
        let (errors, count) = (notes.len(), warnings.len());
        notes.extend(warnings);
        (
            Input { text, module },
            Reading { notes, errors, warnings: count, drawn: true, module: 0, log },
        )
    }

    pub fn locate(&self, offset: u32) -> Option<Location> {
        let (id, entity) = self.find(offset)?;
        Some(Location {
            function: self.module.context().bare_name(self.module.global_name(id)).into_owned(),
            anchor: entity.map(|entity| anchor_text(entity.into())),
        })
    }

    /// The function around an offset, and the instruction or label on its line.
    pub fn find(&self, offset: u32) -> Option<(GlobalId, Option<Entity>)> {
        let line = self.text.bytes_of_line_at(offset);
        let touches = |span: diagnostic::Span| {
            !span.is_empty() && span.start < line.end && line.start < span.end
        };
        let surrounds = |function: &Function| {
            let last = function.last_block().and_then(|block| function.last(block));
            function.header().span.start < line.end
                && last.is_some_and(|last| line.start < function[last].span.end)
        };
        let (id, function) = self.module.functions().find(|(_, function)| surrounds(function))?;
        let entity = (function.instructions().map(Entity::from))
            .chain(function.blocks().map(Entity::from))
            .find(|entity| touches(function.span_of(*entity)));
        Some((id, entity))
    }
}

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

    fn bytes_of_line_at(&self, unit: u32) -> diagnostic::Span {
        let lines = self.lines();
        let next = lines.partition_point(|line| line.unit <= unit);
        let end = lines.get(next).map_or(self.text.len(), |line| line.byte as usize);
        diagnostic::Span::new(lines[next - 1].byte as usize, end)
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
