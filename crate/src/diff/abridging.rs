//! Shortens a declaration, which may hold a table of any size, to its start and its changes.

use super::{Line, Token};
use crate::listing::{Noise, TokenKind};

/// The tokens that stay at the start, and on each side of a change.
const HEAD: usize = 24;
const CONTEXT: usize = 6;
/// A shorter line, or a shorter run of tokens, is left whole.
const LEAST_ABRIDGED: usize = 64;
const LEAST_LEFT_OUT: usize = 8;
/// Of a string that did not change.
const MOST_BYTES: usize = 160;

pub(super) fn abridged(line: Line) -> Line {
    let is_long = |token: &Token| !token.changed && token.range.len() > MOST_BYTES;
    if line.tokens.len() < LEAST_ABRIDGED && !line.tokens.iter().any(is_long) {
        return line;
    }
    let (mut short, mut end) = (Line::default(), 0);
    let shown = shown_tokens(&line.tokens);
    for (index, token) in line.tokens.iter().enumerate() {
        if shown[index] {
            short.text.push_str(&line.text[end..token.range.start]);
            let spelling = &line.text[token.range.clone()];
            let start = short.text.len();
            match is_long(token) {
                true => {
                    short.text.extend([&spelling[..spelling.floor_char_boundary(MOST_BYTES)], "…"])
                }
                false => short.text.push_str(spelling),
            }
            short.tokens.push(Token { range: start..short.text.len(), ..token.clone() });
        } else if shown[index - 1] {
            short.push_word(TokenKind::Comment, "…", false);
        }
        end = token.range.end;
    }
    short
}

fn shown_tokens(tokens: &[Token]) -> Vec<bool> {
    let mut shown = vec![tokens.len() < LEAST_ABRIDGED; tokens.len()];
    shown[..HEAD.min(tokens.len())].fill(true);
    for (index, _) in tokens.iter().enumerate().filter(|(_, token)| token.changed) {
        shown[index.saturating_sub(CONTEXT)..tokens.len().min(index + CONTEXT + 1)].fill(true);
    }
    for run in shown.chunk_by_mut(|a, b| a == b).filter(|run| run.len() < LEAST_LEFT_OUT) {
        run.fill(true);
    }
    shown
}

impl Line {
    pub(super) fn push_word(&mut self, kind: TokenKind, word: &str, changed: bool) {
        let token = Token {
            range: 0..word.len(),
            kind,
            changed,
            target: None,
            noise: Noise::empty(),
            whole: None,
        };
        self.append(&Line { text: word.into(), tokens: vec![token], ..Line::default() });
    }

    /// With a space between the two.
    pub(super) fn append(&mut self, other: &Line) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        let start = self.text.len();
        self.text.push_str(&other.text);
        self.tokens.extend(other.tokens.iter().map(|token| Token {
            range: start + token.range.start..start + token.range.end,
            ..token.clone()
        }));
    }
}
