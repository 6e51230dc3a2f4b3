//! Takes out of a log what is no part of any dump: remarks in YAML, and source files.

use memchr::memmem;

use super::LogError;
use super::interruptions::Interruptions;
use super::remarks::{RemarkFile, starts_remark};
use super::source_files::{HEADING, SourceReader};

#[derive(Default)]
pub(super) struct Attachments {
    pub remarks: RemarkFile,
    pub sources: SourceReader,
    pub interruptions: Interruptions,
    is_in_remark: bool,
    /// Of the log, so far.
    lines: usize,
}

impl Attachments {
    /// Takes the next whole lines. If some are attached, gives the text with those left empty.
    pub fn take(&mut self, text: &str) -> Result<Option<String>, LogError> {
        let holds = |start: &str| memmem::find(text.as_bytes(), start.as_bytes()).is_some();
        let is_within = self.is_in_remark || self.sources.is_in_file;
        if !is_within && !holds("--- !") && !holds(HEADING) && !self.interruptions.concerns(text) {
            self.lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
            return Ok(None);
        }
        let mut rest = String::new();
        for line in text.split_inclusive('\n') {
            let line = if self.take_line(line)? { "\n" } else { line };
            self.interruptions.push(line, &mut rest);
            self.lines += 1;
        }
        Ok(Some(rest))
    }

    fn take_line(&mut self, line: &str) -> Result<bool, LogError> {
        if starts_remark(line) {
            self.remarks.flush(self.lines)?;
            (self.is_in_remark, self.sources.is_in_file) = (true, false);
        }
        if !self.is_in_remark {
            return Ok(self.sources.take_line(line));
        }
        self.remarks.push(line)?;
        self.is_in_remark = line.trim_end() != "...";
        Ok(true)
    }
}
