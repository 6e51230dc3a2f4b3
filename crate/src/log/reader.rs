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
    #[error("this has no banner, and has zero bytes as UTF-16 does; save the log as UTF-8")]
    NotUtf8,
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
    /// Carriage returns at the end of the last piece.
    returns: usize,
    has_zeros: bool,
}

impl LogReader {
    pub fn push(&mut self, text: &str) -> Result<(), LogError> {
        self.has_zeros |= self.open.is_none() && text.contains('\0');
        self.bytes += text.len() as u64;
        if self.bytes > limits::LOG_BYTES {
            return Err(LogError::TooLarge);
        }
        let text = self.tidied(text);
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
        self.pending.extend((self.returns > 0).then_some('\n'));
        self.take_dumps(self.pending.len());
        let (banner, line) =
            self.open.ok_or(if self.has_zeros { LogError::NotUtf8 } else { LogError::NoBanner })?;
        self.recorder.record(&banner, line, &self.pending, true);
        Some(self.recorder.finish())
            .filter(|log| !log.functions.is_empty())
            .ok_or(LogError::NoFunction)
    }

    /// With every line end as a line feed, and without the no-break spaces of a browser's copy.
    fn tidied<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if self.returns == 0 && memchr::memchr2(b'\r', 0xa0, text.as_bytes()).is_none() {
            return text.into();
        }
        let mut tidy = String::with_capacity(text.len());
        for (index, part) in text.split('\r').enumerate() {
            self.returns += usize::from(index > 0);
            if !part.is_empty() {
                let lines = std::mem::take(&mut self.returns);
                tidy.extend(std::iter::repeat_n(
                    '\n',
                    if part.starts_with('\n') { 0 } else { lines },
                ));
                tidy.push_str(part);
            }
        }
        tidy.replace('\u{a0}', " ").into()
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
