//! Reads the `.opt.yaml` of `-fsave-optimization-record` and `-pass-remarks-output`.

use std::borrow::Cow;

use saphyr_parser::{Event, Marker, Parser};

use super::Remarks;
use crate::language::log::{PrintedRemark, RemarkKind};
use crate::limits;
use crate::log::{LogError, LogReader};

const KINDS: [(&str, RemarkKind); 6] = [
    ("Passed", RemarkKind::Passed),
    ("Missed", RemarkKind::Missed),
    ("Failure", RemarkKind::Missed),
    ("Analysis", RemarkKind::Analysis),
    ("AnalysisFPCommute", RemarkKind::Analysis),
    ("AnalysisAliasing", RemarkKind::Analysis),
];

const NO_REMARK: &str = "expected a remark, which starts as in '--- !Missed'";

/// The remarks of an `.opt.yaml`, for [`LogReader::add_remarks`]. It takes pieces that may end anywhere.
#[derive(Default)]
pub struct RemarkFile {
    pub(super) remarks: Remarks,
    /// For each remark, the index of the string that names its function.
    pub(super) functions: Vec<u32>,
    /// The lines of the document that is coming in, of which the last may be unfinished.
    document: String,
    line_start: usize,
    /// Before `document`.
    lines: usize,
    bytes: u64,
    /// The first line of a last remark that has no end.
    pub(super) cut_off_at: Option<usize>,
}

/// What one document says.
#[derive(Default)]
struct Fields {
    kind: RemarkKind,
    pass: String,
    function: String,
    file: String,
    line: u32,
    column: u32,
    message: String,
    /// The arguments from here on are for tools, and LLVM does not print them.
    is_past_message: bool,
}

/// A mapping or a sequence that has begun and not ended.
enum Open<'t> {
    /// With the key whose value comes next.
    Mapping(Option<Cow<'t, str>>),
    Sequence,
}

/// Whether a line is the first of a remark's document.
pub(in crate::log) fn starts_remark(line: &str) -> bool {
    line.trim_end().strip_prefix("--- !").is_some_and(|tag| kind(tag).is_some())
}

impl RemarkFile {
    /// Whether a text starts as such a file does.
    pub fn recognises(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').lines().next().is_some_and(starts_remark)
    }

    /// Takes the next piece.
    pub fn push(&mut self, text: &str) -> Result<(), LogError> {
        self.bytes += text.len() as u64;
        LogReader::check_size(self.bytes)?;
        for piece in text.split_inclusive('\n') {
            self.document.push_str(piece);
            if self.document.len() > limits::REMARK_BYTES {
                let limit = limits::REMARK_BYTES >> 20;
                return Err(self.error(
                    1,
                    1,
                    format!("it is larger than the limit of {limit} MiB"),
                ));
            }
            if piece.ends_with('\n') {
                if self.document[self.line_start..].starts_with("--- ") {
                    self.read(self.line_start)?;
                }
                self.line_start = self.document.len();
            }
        }
        Ok(())
    }

    /// Reads what has come in, and says how many lines stand before the next piece.
    pub(in crate::log) fn flush(&mut self, lines: usize) -> Result<(), LogError> {
        if !self.is_empty() && !self.document.is_empty() && !self.document.contains("\n...") {
            self.cut_off_at = Some(self.lines + 1);
            self.document.clear();
        }
        self.read(self.document.len())?;
        (self.lines, self.line_start) = (lines, 0);
        Ok(())
    }

    /// Whether it has no remark.
    pub(in crate::log) fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }

    /// Each document is parsed alone, so that the file is never in memory.
    fn read(&mut self, end: usize) -> Result<(), LogError> {
        let text = &self.document[..end];
        let documents = documents(text.trim_start_matches('\u{feff}'))
            .map_err(|(at, message)| self.error(at.line(), at.col() + 1, message))?;
        self.lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
        self.document.drain(..end);
        for Fields { kind, pass, function, file, line, column, message, .. } in documents {
            let (pass, file, message) = (&*pass, &*file, &*message);
            let is_late = false;
            self.remarks.add(&PrintedRemark { kind, pass, file, line, column, message, is_late });
            self.functions.push(self.remarks.intern(&function));
        }
        Ok(())
    }

    fn error(&self, line: usize, column: usize, message: String) -> LogError {
        LogError::BadRemark { line: self.lines + line, column, message }
    }
}

fn documents(text: &str) -> Result<Vec<Fields>, (Marker, String)> {
    let (mut documents, mut fields, mut open) = (Vec::new(), Fields::default(), Vec::new());
    let mut start = Marker::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| (*error.marker(), error.info().into()))?;
        let fault = |message: &str| (span.start, message.to_owned());
        match event {
            Event::DocumentStart(_) => start = span.start,
            Event::MappingStart(_, tag) if open.is_empty() => {
                let kind = tag.and_then(|tag| kind(&tag.suffix));
                fields.kind = kind.ok_or((start, NO_REMARK.into()))?;
                open.push(Open::Mapping(None));
            }
            Event::Scalar(..) | Event::SequenceStart(..) if open.is_empty() => {
                return Err(fault(NO_REMARK));
            }
            Event::MappingStart(..) => open.push(Open::Mapping(None)),
            Event::SequenceStart(..) => open.push(Open::Sequence),
            Event::Scalar(text, ..) => match open.last_mut() {
                Some(Open::Mapping(key @ None)) => *key = Some(text),
                _ => {
                    fields.take(&open, &text).map_err(fault)?;
                    end_value(&mut open);
                }
            },
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                end_value(&mut open);
            }
            Event::Alias(_) => return Err(fault("a remark has no aliases")),
            Event::DocumentEnd if fields.pass.is_empty() => {
                return Err((start, "it has no 'Pass'".into()));
            }
            Event::DocumentEnd => documents.push(std::mem::take(&mut fields)),
            _ => {}
        }
    }
    Ok(documents)
}

fn end_value(open: &mut [Open]) {
    if let Some(Open::Mapping(key)) = open.last_mut() {
        *key = None;
    }
}

fn kind(tag: &str) -> Option<RemarkKind> {
    KINDS.iter().find(|(name, _)| *name == tag).map(|(_, kind)| *kind)
}

impl Fields {
    fn take(&mut self, open: &[Open], value: &str) -> Result<(), &'static str> {
        let key = |depth: usize| match open.get(depth) {
            Some(Open::Mapping(Some(key))) => &**key,
            _ => "",
        };
        let number = || value.parse().map_err(|_| "expected a number");
        match (key(0), key(1), key(2), open.len()) {
            ("Pass", _, _, 1) => self.pass = value.into(),
            ("Function", _, _, 1) => self.function = value.into(),
            ("DebugLoc", "File", _, 2) => self.file = value.into(),
            ("DebugLoc", "Line", _, 2) => self.line = number()?,
            ("DebugLoc", "Column", _, 2) => self.column = number()?,
            ("Args", _, key, 3) => self.take_argument(key, value),
            _ => {}
        }
        Ok(())
    }

    /// The file does not mark where the printed message ends, so this knows the passes that go on.
    fn take_argument(&mut self, key: &str, value: &str) {
        self.is_past_message |= match &*self.pass {
            "gvn" => self.message.ends_with(" eliminated"),
            "loop-idiom" => key == "FromBlock",
            _ => false,
        };
        if !self.is_past_message {
            self.message.push_str(value);
        }
    }
}
