//! Makes a diff easier to read: it demangles names, and hides the noise that did not change.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{BlockDiff, Form, GraphDiff, Line, LineDiff, LineStatus, Noise, Token, TokenKind};
use crate::names::{Detail, demangle, shortened};

/// What is shown for a mangled name.
struct Label {
    text: String,
    /// Its whole name on one line, and its symbol on the next.
    whole: Rc<str>,
}

/// By spelling, with sigil and quotes.
type Labels = FxHashMap<String, Label>;

impl GraphDiff {
    /// With short names in place of mangled ones and, unless `shows_noise`, without the attributes,
    /// alignments and metadata that are not the change.
    pub fn legible(mut self, shows_noise: bool) -> GraphDiff {
        let labels = self.labels();
        let hides_noise = !shows_noise && self.form != Form::Declarations;
        simplify(&mut self.signature, &labels, hides_noise);
        for block in &mut self.blocks {
            let twins = if hides_noise { twins(block) } else { Vec::new() };
            for (index, line) in block.lines.iter_mut().enumerate() {
                simplify(line, &labels, hides_noise && twins.binary_search(&index).is_err());
            }
            if self.form == Form::CallGraph
                && let Some(label) = labels.get(&block.label)
            {
                block.label = label.text.clone();
            }
        }
        self
    }

    fn labels(&self) -> Labels {
        let lines = self.blocks.iter().flat_map(|block| &block.lines).chain([&self.signature]);
        let globals =
            lines.flat_map(|line| line.before.iter().chain(&line.after)).flat_map(|side| {
                let tokens = side.tokens.iter().filter(|token| token.kind == TokenKind::Global);
                tokens.map(|token| &side.text[token.range.clone()])
            });
        let cards = if self.form == Form::CallGraph { &self.blocks[..] } else { &[] };
        let mut names = IndexMap::<&str, Option<String>, FxBuildHasher>::default();
        for spelling in globals.chain(cards.iter().map(|card| &*card.label)) {
            names.entry(spelling).or_insert_with(|| demangle(symbol(spelling)));
        }
        let (spellings, wholes): (Vec<&str>, Vec<&str>) = names
            .iter()
            .filter_map(|(spelling, whole)| Some((*spelling, whole.as_deref()?)))
            .unzip();
        let texts = shortened(&wholes, Detail::Path);
        let renames = if texts.is_empty() { FxHashMap::default() } else { self.renames() };
        let mut namesakes = FxHashMap::<&str, IndexSet<&str, FxBuildHasher>>::default();
        let labels = spellings.iter().zip(wholes).zip(&texts).map(|((spelling, whole), text)| {
            let sigil = &spelling[..spelling.len() - unsigned(spelling).len()];
            // The variants of a constructor, and Rust's instances, differ only when mangled.
            let identity = renames.get(spelling).unwrap_or(spelling);
            let text = match namesakes.entry(text).or_default().insert_full(identity).0 {
                0 => format!("{sigil}{text}"),
                earlier => format!("{sigil}{text}#{}", earlier + 1),
            };
            let whole = format!("{whole}\n{}", symbol(spelling)).into();
            ((*spelling).to_owned(), Label { text, whole })
        });
        labels.collect()
    }

    /// For a symbol before that stands for the same thing as another after, that other.
    fn renames(&self) -> FxHashMap<&str, &str> {
        let lines = self.blocks.iter().flat_map(|block| &block.lines).chain([&self.signature]);
        let sides = lines.filter_map(|line| line.before.as_ref().zip(line.after.as_ref()));
        sides.flat_map(|(old, new)| kept_globals(old).zip(kept_globals(new))).collect()
    }
}

fn kept_globals(line: &Line) -> impl Iterator<Item = &str> {
    let kept = line.tokens.iter().filter(|token| token.kind == TokenKind::Global && !token.changed);
    kept.map(|token| &line.text[token.range.clone()])
}

fn simplify(line: &mut LineDiff, labels: &Labels, hides_noise: bool) {
    for side in line.before.iter_mut().chain(&mut line.after) {
        if !labels.is_empty() || hides_noise && side.tokens.iter().any(Token::is_noise) {
            *side = simplified(side, labels, hides_noise);
        }
    }
}

fn simplified(line: &Line, labels: &Labels, hides_noise: bool) -> Line {
    let mut result = Line {
        text: String::with_capacity(line.text.len()),
        tokens: Vec::with_capacity(line.tokens.len()),
        position: line.position.clone(),
        is_call: line.is_call,
    };
    for phrase in phrases(line) {
        if hides_noise && phrase[0].is_noise() && phrase.iter().all(|token| !token.changed) {
            continue;
        }
        for token in phrase {
            if !result.text.is_empty() && line.text[..token.range.start].ends_with(' ') {
                result.text.push(' ');
            }
            let spelling = &line.text[token.range.clone()];
            let label = (token.kind == TokenKind::Global).then(|| labels.get(spelling)).flatten();
            let start = result.text.len();
            result.text.push_str(label.map_or(spelling, |label| &label.text));
            let whole = label.map(|label| label.whole.clone());
            result.tokens.push(Token { range: start..result.text.len(), whole, ..*token });
        }
    }
    result
}

/// The tokens that are shown or hidden together: `byval(%T)`, `, align 4` or `, !tbaa !5`.
fn phrases(line: &Line) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    line.tokens.chunk_by(move |last, next| {
        let [last_text, next_text] = [last, next].map(|token| &line.text[token.range.clone()]);
        depth += i32::from(last_text == "(") - i32::from(last_text == ")");
        if last.noise != next.noise || !last.is_noise() {
            depth = 0;
            return false;
        }
        match next.noise.contains(Noise::ATTRIBUTES) {
            _ if depth > 0 => true,
            true => last.range.end == next.range.start,
            false => next_text != ",",
        }
    })
}

/// The indices of the removed and added lines of a block that differ in noise alone.
fn twins(block: &BlockDiff) -> Vec<usize> {
    let is_alone = |line: &LineDiff| matches!(line.status, LineStatus::Removed | LineStatus::Added);
    let has = |status| block.lines.iter().any(|line| line.status == status);
    if !has(LineStatus::Removed) || !has(LineStatus::Added) {
        return Vec::new();
    }
    let alone = block.lines.iter().enumerate().filter(|(_, line)| is_alone(line));
    let lines: Vec<(usize, &str, String)> = alone
        .filter_map(|(index, line)| {
            let side = line.newest()?;
            Some((index, &*side.text, simplified(side, &Labels::default(), true).text))
        })
        .collect();
    // For each short text, the whole one, or `None` if there are several.
    let mut wholes = FxHashMap::<&str, Option<&str>>::default();
    for (_, whole, short) in &lines {
        wholes.entry(short).or_insert(Some(whole)).take_if(|first| first != whole);
    }
    lines
        .iter()
        .filter(|(.., short)| wholes[&**short].is_none())
        .map(|(index, ..)| *index)
        .collect()
}

fn unsigned(spelling: &str) -> &str {
    spelling.strip_prefix(['@', '%', '&', '$']).unwrap_or(spelling)
}

fn symbol(spelling: &str) -> &str {
    let name = unsigned(spelling).trim_matches('"');
    name.strip_prefix("\\01").unwrap_or(name)
}

impl Token {
    fn is_noise(&self) -> bool {
        !self.noise.is_empty()
    }
}
