//! Cuts a stream of text into dumps.

use std::borrow::Cow;

use super::Log;
use super::recorder::Recorder;
use crate::limits;
use crate::syntax::log::{Banner, banners};

const SMALLER: &str = "-filter-print-funcs=NAME or -print-changed=quiet makes a smaller one";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    #[error("the log is larger than the limit of {} MiB; {SMALLER}", limits::LOG_BYTES >> 20)]
    TooLarge,
    #[error("the dump at line {line} is larger than the limit of {} MiB; {SMALLER}", limits::INPUT_BYTES >> 20)]
    DumpTooLarge { line: usize },
    #[error(
        "this has no banner such as '*** IR Dump After SROAPass on f ***'; compilers print their \
         logs on standard error, as in opt -O2 -print-after-all a.ll -disable-output 2> a.log"
    )]
    NoBanner,
    #[error(
        "this log prints no function; use -print-after-all or -print-changed=quiet, not \
         -print-changed=diff, and check the name given to -filter-print-funcs"
    )]
    NoFunction,
}

/// Takes a log in pieces that may end anywhere.
#[derive(Default)]
pub struct LogReader {
    recorder: Recorder,
    /// The banner whose dump is coming in, and its line.
    open: Option<(Banner, usize)>,
    /// The text since that banner, and how much of it is known to hold no other.
    pending: String,
    searched: usize,
    /// Before `pending`.
    lines: usize,
    bytes: u64,
}

impl LogReader {
    pub fn push(&mut self, text: &str) -> Result<(), LogError> {
        self.bytes += text.len() as u64;
        if self.bytes > limits::LOG_BYTES {
            return Err(LogError::TooLarge);
        }
        // A browser's copy turns indentation into no-break spaces.
        let is_plain = memchr::memchr2(b'\r', 0xa0, text.as_bytes()).is_none();
        let text = if is_plain {
            Cow::from(text)
        } else {
            text.replace('\r', "").replace('\u{a0}', " ").into()
        };
        self.pending.push_str(&text);
        if let Some(last) = text.rfind('\n') {
            self.take_dumps(self.pending.len() - text.len() + last + 1);
        }
        if self.pending.len() > limits::INPUT_BYTES {
            return Err(LogError::DumpTooLarge { line: self.lines + 1 });
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Log, LogError> {
        self.take_dumps(self.pending.len());
        let (banner, line) = self.open.ok_or(LogError::NoBanner)?;
        self.recorder.record(&banner, line, &self.pending, true);
        Some(self.recorder.finish())
            .filter(|log| !log.functions.is_empty())
            .ok_or(LogError::NoFunction)
    }

    /// Records each dump that a banner before `end` closes.
    fn take_dumps(&mut self, end: usize) {
        let count_lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let mut done = 0;
        for (place, next) in banners(&self.pending[self.searched..end]) {
            let text = &self.pending[done..self.searched + place.start];
            if let Some((banner, line)) = &self.open {
                self.recorder.record(banner, *line, text, false);
            }
            self.lines += count_lines(text);
            (self.open, done) = (Some((next, self.lines + 1)), self.searched + place.end);
        }
        if self.open.is_none() {
            self.lines += count_lines(&self.pending[..end]);
            done = end;
        }
        self.pending.drain(..done);
        self.searched = end - done;
    }
}
