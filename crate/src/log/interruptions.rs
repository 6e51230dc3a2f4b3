//! Joins the halves of a line that a remark was printed into. rustc prints those from another thread.

use crate::language::LANGUAGES;

/// A remark has no more, so what goes on for longer is none.
const MOST_HELD_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Interruptions {
    /// The first half of a line, and after it the lines of the remark so far.
    held: String,
    remark_start: usize,
}

impl Interruptions {
    /// Whether [`Interruptions::push`] may do more with these lines than to copy them.
    pub fn concerns(&self, text: &str) -> bool {
        !self.held.is_empty() || memchr::memmem::find(text.as_bytes(), b"note: ").is_some()
    }

    /// Adds a line to `out`, with any remark in it moved before it.
    pub fn push(&mut self, line: &str, out: &mut String) {
        let is_in_remark = self.remark_start > 0;
        if is_in_remark && line == "\n" {
            out.extend([&self.held[self.remark_start..], line]);
            self.held.truncate(std::mem::take(&mut self.remark_start));
            return;
        }
        if is_in_remark && line.starts_with("      ") && self.held.len() < MOST_HELD_BYTES {
            return self.held.push_str(line);
        }
        // Without the empty line that ends a remark, what stood before it was a time stamp.
        if is_in_remark {
            self.flush(out);
        }
        let start = LANGUAGES.iter().find_map(|language| language.log.late_remark_start(line));
        self.remark_start = start.map_or(0, |start| self.held.len() + start);
        self.held.push_str(line);
        if self.remark_start == 0 {
            self.flush(out);
        }
    }

    pub fn flush(&mut self, out: &mut String) {
        out.push_str(&self.held);
        self.held.clear();
        self.remark_start = 0;
    }
}
