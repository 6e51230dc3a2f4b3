//! Two texts that differ only in comments, as after an update of a test's CHECK lines.

use super::Workbench;
use crate::language::Language;

impl Workbench {
    /// Gives it the two texts that it was read from, so that it can say when they differ only in
    /// their comments and empty lines.
    pub fn with_comments_of(self, [old, new]: [&str; 2]) -> Workbench {
        let differs = || !old.split_whitespace().eq(new.split_whitespace());
        self.only_in_comments.set(code(old).eq(code(new)) && differs());
        self
    }
}

fn code(text: &str) -> impl Iterator<Item = &str> {
    let code = Language::of_text(text).code;
    text.lines().map(move |line| code(line).trim_end()).filter(|line| !line.is_empty())
}
