//! Source files within a log. Each line is a comment, so that none can pass for a banner or for IR.
//!
//! ```text
//! ; *** Source File /home/me/a.c ***
//! ;| int main() {}
//! ```

use crate::timeline::SourceFile;

pub(super) const HEADING: &str = "; *** Source File ";
const HEADING_END: &str = " ***";
const MARGIN: &str = ";|";

/// The lines that put a source file into a log, for [`crate::timeline::Timeline::sources`] to give back.
pub fn source_section(path: &str, text: &str) -> String {
    let mut section = format!("{HEADING}{}{HEADING_END}\n", path.replace(['\n', '\r'], " "));
    for line in text.replace("\r\n", "\n").split_terminator(['\n', '\r']) {
        section.extend([MARGIN, " ", line, "\n"]);
    }
    section
}

#[derive(Default)]
pub(super) struct SourceReader {
    pub files: Vec<SourceFile>,
    pub is_in_file: bool,
}

impl SourceReader {
    /// False if the line is no part of a source file.
    pub fn take_line(&mut self, line: &str) -> bool {
        let line = line.strip_suffix('\n').unwrap_or(line);
        if let Some(path) = line.strip_prefix(HEADING).and_then(|it| it.strip_suffix(HEADING_END)) {
            self.files.push(SourceFile { path: path.into(), text: String::new() });
            self.is_in_file = true;
        } else if let (Some(code), Some(file), true) =
            (line.strip_prefix(MARGIN), self.files.last_mut(), self.is_in_file)
        {
            file.text.extend([code.strip_prefix(' ').unwrap_or(code), "\n"]);
        } else {
            self.is_in_file = false;
        }
        self.is_in_file
    }
}
