//! Cuts a stream of text into dumps.

use std::borrow::Cow;

use super::attachments::Attachments;
use super::recorder::Recorder;
use super::{Log, RemarkFile, prefix};
use crate::language::log::{Banner, Moment};
use crate::language::{LANGUAGES, Language, binary_advice};
use crate::limits;

/// Of the text before the first banner, which may have remarks, only so much is kept.
const LONGEST_PREAMBLE: usize = 16 << 20;

const SMALLER: &str = "-filter-print-funcs=NAME or -print-changed=quiet makes a smaller one";

/// Why a text is no log that can be shown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// It is past [`limits::LOG_BYTES`].
    #[error("the log is larger than the limit of {} MiB; {SMALLER}", limits::LOG_BYTES >> 20)]
    TooLarge,
    /// One dump is past [`limits::INPUT_BYTES`].
    #[error("the dump at line {line} is larger than the limit of {} MiB; {SMALLER}", limits::INPUT_BYTES >> 20)]
    DumpTooLarge {
        /// Of its banner, from 1.
        line: usize,
    },
    /// Nothing in it announces a dump.
    #[error(
        "this has no banner such as '*** IR Dump After SROAPass on f ***'; compilers print their \
         logs on standard error, as in opt -O2 -print-after-all a.ll -disable-output 2> a.log"
    )]
    NoBanner,
    /// It is compressed, or no text at all. With what to do about that.
    #[error("{0}")]
    NotText(&'static str),
    /// It has banners and no code.
    #[error(
        "this log prints no function; use -print-after-all or -print-changed, and check the name \
         given to -filter-print-funcs, or the like flags of its compiler"
    )]
    NoFunction,
    /// Its banners say that nothing got through the user's filter.
    #[error(
        "every pass that could show a change was filtered out; check the names given to \
         -filter-print-funcs, which takes mangled ones, and to -filter-passes"
    )]
    AllFiltered,
    /// A remark in YAML is malformed.
    #[error("this remark cannot be read: {message}")]
    BadRemark {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
        /// What is wrong.
        message: String,
    },
}

impl LogError {
    /// The message, with its line and column if it has them and does not say them.
    pub fn located(&self) -> String {
        match self {
            LogError::BadRemark { line, column, .. } => {
                format!("line {line}, column {column}: {self}")
            }
            _ => self.to_string(),
        }
    }

    /// Where it is, both from 1. What is wrong with all of a file is at its start.
    pub fn line_and_column(&self) -> (usize, usize) {
        match *self {
            LogError::DumpTooLarge { line } => (line, 1),
            LogError::BadRemark { line, column, .. } => (line, column),
            _ => (1, 1),
        }
    }
}

/// Takes a log in pieces that may end anywhere. The text of an `.opt.yaml` may stand within it.
#[derive(Default)]
pub struct LogReader {
    recorder: Recorder,
    attachments: Attachments,
    remark_files: Vec<RemarkFile>,
    /// Whose banners the log has, once one has been found.
    language: Option<&'static Language>,
    open: Option<OpenDump>,
    /// The text since the last banner, and how much of it is known to hold no other.
    pending: String,
    searched: usize,
    /// Before `pending`.
    lines: usize,
    bytes: u64,
    /// Carriage returns at the end of the last piece.
    returns: usize,
    /// The first bytes, which tell a file that is no text.
    start: String,
}

/// The dump that is coming in.
struct OpenDump {
    banner: Banner,
    line: usize,
    /// What stood before the banner on its line.
    prefix: String,
}

impl LogReader {
    /// Refuses a log of this size before any of it is read.
    pub fn check_size(bytes: u64) -> Result<(), LogError> {
        if bytes > limits::LOG_BYTES { Err(LogError::TooLarge) } else { Ok(()) }
    }

    /// Takes the next piece.
    pub fn push(&mut self, text: &str) -> Result<(), LogError> {
        const TELLING_BYTES: usize = 64;
        let wanted = TELLING_BYTES.saturating_sub(self.start.len());
        self.start.push_str(&text[..text.floor_char_boundary(wanted)]);
        self.bytes += text.len() as u64;
        LogReader::check_size(self.bytes)?;
        let text = self.tidied(text);
        self.pending.push_str(&text);
        if let Some(last) = text.rfind('\n') {
            self.take_dumps(self.pending.len() - text.len() + last + 1)?;
        }
        if self.pending.len() > limits::INPUT_BYTES {
            return Err(LogError::DumpTooLarge { line: self.lines + 1 });
        }
        Ok(())
    }

    /// Says that the pieces from here on are those of the next file in [`super::dump_order`].
    pub fn start_file(&mut self, name: &str) -> Result<(), LogError> {
        let line_end =
            if self.pending.is_empty() || self.pending.ends_with('\n') { "" } else { "\n" };
        self.push(&format!("{line_end}{}", super::dump_heading(name)))
    }

    /// Adds the remarks of the same run. An error is at a line of their file, and leaves the log whole.
    pub fn add_remarks(&mut self, mut file: RemarkFile) -> Result<(), LogError> {
        file.flush(0)?;
        if !file.is_empty() {
            self.remark_files.push(file);
        }
        Ok(())
    }

    /// Says that the log is over.
    pub fn finish(mut self) -> Result<Log, LogError> {
        self.pending.extend((self.returns > 0).then_some('\n'));
        self.take_dumps(self.pending.len())?;
        self.attachments.interruptions.flush(&mut self.pending);
        let attached = std::mem::take(&mut self.attachments.remarks);
        self.add_remarks(attached)?;
        let Some((OpenDump { banner, line, prefix }, language)) = self.open.zip(self.language)
        else {
            return Err(binary_advice(&self.start).map_or(LogError::NoBanner, LogError::NotText));
        };
        let text = prefix::cleaned(&self.pending, &prefix);
        let is_announced =
            |at: usize| banner.moment == Moment::After && text[..at].trim().len() < 2;
        if let Some((at, last)) = language.log.trailer(&text).filter(|(at, _)| !is_announced(*at)) {
            self.recorder.record(language, &banner, line, &text[..at], false);
            let line = line + text[..at].lines().count();
            self.recorder.record(language, &last, line, &text[at..], true);
        } else {
            self.recorder.record(language, &banner, line, &text, true);
        }
        let log = self.recorder.finish(self.remark_files)?;
        Ok(Log { sources: self.attachments.sources.files, ..log })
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
                let returns = std::mem::take(&mut self.returns);
                let lines = if part.starts_with('\n') { 0 } else { returns };
                tidy.extend(std::iter::repeat_n('\n', lines));
                tidy.push_str(part);
            }
        }
        tidy.replace('\u{a0}', " ").into()
    }

    /// Records each dump that a banner before `end` closes.
    fn take_dumps(&mut self, mut end: usize) -> Result<(), LogError> {
        if let Some(rest) = self.attachments.take(&self.pending[self.searched..end])? {
            self.pending.replace_range(self.searched..end, &rest);
            end = self.searched + rest.len();
        }
        let count_lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let fresh = &self.pending[self.searched..end];
        // The first banner decides, since a dump may quote another compiler's.
        let start = |it: &&'static Language| Some((it.log.banners(fresh).first()?.0.start, *it));
        let first = || LANGUAGES.iter().filter_map(start).min_by_key(|(start, _)| *start);
        self.language = self.language.or_else(|| Some(first()?.1));
        let banners = self.language.into_iter().flat_map(|language| {
            language.log.banners(fresh).into_iter().map(move |banner| (language, banner))
        });
        let mut done = 0;
        for (language, (place, banner)) in banners {
            let text = &self.pending[done..self.searched + place.start];
            let prefix =
                text.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
            match &self.open {
                Some(OpenDump { banner, line, prefix }) => {
                    let dump = prefix::cleaned(text, prefix);
                    self.recorder.record(language, banner, *line, &dump, false);
                }
                None => {
                    let preamble = format!("\n{text}");
                    self.recorder.without_remarks(&prefix::cleaned(&preamble, prefix));
                }
            }
            self.lines += count_lines(text);
            self.open = Some(OpenDump { banner, line: self.lines + 1, prefix: prefix.into() });
            done = self.searched + place.end;
        }
        if self.open.is_none() && end > LONGEST_PREAMBLE {
            self.lines += count_lines(&self.pending[..end]);
            done = end;
        }
        self.pending.drain(..done);
        self.searched = end - done;
        Ok(())
    }
}
