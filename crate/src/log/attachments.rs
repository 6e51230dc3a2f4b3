//! Takes out of a log what is no part of any dump: remarks in YAML.

use memchr::memmem;

use super::LogError;
use super::interruptions::Interruptions;
use super::remarks::{RemarkFile, starts_remark};

#[derive(Default)]
pub(super) struct Attachments {
    pub remarks: RemarkFile,
    pub interruptions: Interruptions,
    is_in_remark: bool,
    /// Of the log, so far.
    lines: usize,
}

impl Attachments {
    /// Takes the next whole lines. If some are attached, gives the text with those left empty.
    pub fn take(&mut self, text: &str) -> Result<Option<String>, LogError> {
        let has_remarks = self.is_in_remark || memmem::find(text.as_bytes(), b"--- !").is_some();
        if !has_remarks && !self.interruptions.concerns(text) {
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
            self.is_in_remark = true;
        }
        if !self.is_in_remark {
            return Ok(false);
        }
        self.remarks.push(line)?;
        self.is_in_remark = line.trim_end() != "...";
        Ok(true)
    }
}
