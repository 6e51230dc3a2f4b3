//! The aliases of one dump, whose numbers drift from one dump to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::lexer::Lexer;
use crate::digest::{mix, of_text};
use crate::sorting::Order;

#[derive(Default)]
pub(super) struct Definitions<'t> {
    /// In text order, each with the digest of what it stands for.
    lines: Vec<(&'t str, u64)>,
    indices: FxHashMap<&'t str, usize>,
}

impl<'t> Definitions<'t> {
    /// False if the line defines no alias.
    pub fn take(&mut self, line: &'t str) -> bool {
        let definition = line.starts_with(['#', '!']).then(|| line.split_once(" = ")).flatten();
        let Some((name, value)) = definition else { return false };
        let digest = self.digest(value.trim_end());
        self.indices.insert(name, self.lines.len());
        self.lines.push((line.trim_end(), digest));
        true
    }

    /// Blind to the names of aliases, and not to what they stand for.
    pub fn digest(&self, code: &str) -> u64 {
        let (mut sum, mut done) = (0, 0);
        for (at, name, index) in self.uses(code) {
            sum = mix(mix(sum, of_text(&code[done..at])), self.lines[index].1);
            done = at + name.len();
        }
        mix(sum, of_text(&code[done..]))
    }

    /// The lines that some code needs, with a digest of them.
    pub fn needed_by(&self, code: &str) -> (String, u64) {
        let digest = self.uses(code).fold(0, |sum, (.., index)| mix(sum, self.lines[index].1));
        let (mut needed, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![code]);
        while let Some(text) = waiting.pop() {
            for (.., index) in self.uses(text).filter(|(.., index)| seen.insert(*index)) {
                needed.push(index);
                waiting.push(self.lines[index].0);
            }
        }
        needed.order();
        (needed.into_iter().flat_map(|index| [self.lines[index].0, "\n"]).collect(), digest)
    }

    /// The place, the name and the index of each alias in a text.
    fn uses<'c>(&self, code: &'c str) -> impl Iterator<Item = (usize, &'c str, usize)> {
        let searched = if self.lines.is_empty() { "" } else { code };
        memchr::memchr2_iter(b'#', b'!', searched.as_bytes()).filter_map(|at| {
            let name = Lexer::of(&code[at..]).advance().text;
            Some((at, name, *self.indices.get(name)?))
        })
    }
}
