//! Two texts that differ only in comments, as after an update of a test's CHECK lines.

use super::Workbench;
use crate::language::without_comment;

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
    // The comments of a file of machine IR are those of YAML.
    let lines = text.lines().filter(|line| *line != "#" && !line.starts_with("# "));
    lines.map(|line| without_comment(line).trim_end()).filter(|line| !line.is_empty())
}
