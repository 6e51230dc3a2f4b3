//! Messages on standard error, and exit statuses.

use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use passlens::diagnostic::{Diagnostic, Severity};
use passlens::workbench::Error;

/// Prints a line on standard error. If that is closed or full, the work still goes on.
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($message)*);
    }};
}
pub(crate) use say;

/// Quoting a line takes many times its size in memory.
const LONGEST_QUOTED_LINE: usize = 1 << 16;

/// Each holds the whole text to print.
pub enum Problem {
    Input(String),
    Usage(String),
}

impl Problem {
    pub fn input(message: impl std::fmt::Display) -> Problem {
        Problem::Input(format!("error: {message}"))
    }

    pub fn usage(message: impl std::fmt::Display) -> Problem {
        Problem::Usage(format!("error: {message}"))
    }

    pub fn report(self) -> ExitCode {
        let (text, status) = match self {
            Problem::Input(text) => (text, 1),
            Problem::Usage(text) => (text, 2),
        };
        say!("{text}");
        ExitCode::from(status)
    }
}

/// For a command that has done its work. `--exit-code` asks to be told of a difference.
pub fn exit_code(tells_of_difference: bool) -> ExitCode {
    ExitCode::from(if tells_of_difference { 3 } else { 0 })
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        match error {
            Error::NoSuchFunction(_)
            | Error::NoSuchStep { .. }
            | Error::NoSuchPass(_)
            | Error::Invalid(_) => Problem::usage(error),
            _ => Problem::input(error),
        }
    }
}

/// The message with `FILE:LINE:COLUMN` and the line it points at.
pub fn located(diagnostic: &Diagnostic, file: &str, text: &str) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let start = text.floor_char_boundary(diagnostic.span.start as usize);
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let (line, column) = diagnostic.line_and_column(text);
    if line_end - line_start > LONGEST_QUOTED_LINE {
        let title = level.primary_title(&diagnostic.message);
        let origin = Origin::path(file).line(line).char_column(column);
        return Renderer::plain().render(&[title.element(origin)]);
    }
    let end = text.floor_char_boundary(diagnostic.span.end as usize).clamp(start, line_end);
    let snippet = Snippet::source(&text[line_start..line_end])
        .path(file)
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(start - line_start..end - line_start));
    Renderer::plain().render(&[level.primary_title(&diagnostic.message).element(snippet)])
}
