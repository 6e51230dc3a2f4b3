//! Puts operands on the line of the instruction that takes them, as folded text does.
//!
//! The order of the instructions never changes. A value that must wait for other lines gets a line of
//! its own and a name such as `%3`.

use super::blocks::Blocks;
use super::operators::Arity;
use super::types::parenthesised;
use crate::listing::{Line, LineKind, Meaning, Naming, Text, TokenKind};

/// An expression of more instructions is spread over several lines.
const LONGEST_EXPRESSION: usize = 9;

#[derive(Clone)]
pub(super) struct Operand {
    /// How it stands in another line.
    text: Text,
    /// Its own line, until that is either added or folded into another.
    line: Option<Line>,
    size: usize,
}

#[derive(Default)]
pub(super) struct Stack {
    operands: Vec<Operand>,
    /// So many at the bottom have their lines already.
    settled: usize,
    /// So many belong to the constructs around the current one.
    pub floor: usize,
    names: usize,
}

impl Stack {
    /// Takes the line of an instruction without its operands. `short` may stand for its one result.
    pub fn apply(
        &mut self,
        blocks: &mut Blocks,
        mut line: Line,
        arity: Arity,
        short: Option<Text>,
    ) {
        let (pops, pushes) = arity;
        let start = self.top(pops);
        let size =
            |stack: &Stack| 1 + stack.operands[start..].iter().map(|it| it.size).sum::<usize>();
        if pushes == 1
            && size(self) > LONGEST_EXPRESSION
            && let Some(last) = self.operands[start..].iter().rposition(|it| it.size > 1)
        {
            self.settle_below(blocks, start + last + 1);
        }
        let size = size(self);
        if self.operands.len() - start < pops && blocks.is_entered() {
            line.text.push_word(TokenKind::Comment, Meaning::Spelling, "…");
        }
        for operand in self.operands.drain(start..) {
            line.text.append(&operand.text);
            let has_effect = operand.line.is_some_and(|it| it.kind == LineKind::Effect);
            if has_effect && line.kind == LineKind::Pure {
                line.kind = LineKind::Effect;
            }
        }
        self.settled = self.settled.min(start);
        if pushes == 1 && !line.kind.is_terminator() {
            blocks.current(line.span);
            let text = short.unwrap_or_else(|| parenthesised(&line.text));
            self.operands.push(Operand { text, line: Some(line), size });
        } else {
            self.define(blocks, line, pushes);
        }
    }

    /// Adds a line that names each of its results.
    pub fn define(&mut self, blocks: &mut Blocks, line: Line, count: usize) {
        self.settle(blocks);
        let results = self.add_line(blocks, line, count);
        self.restore(results);
    }

    /// Adds the lines that are still waiting.
    pub fn settle(&mut self, blocks: &mut Blocks) {
        self.settle_below(blocks, self.operands.len());
    }

    /// The top values, which must be settled.
    pub fn copy(&self, count: usize) -> Vec<Operand> {
        self.operands[self.top(count)..].to_vec()
    }

    /// Pushes settled values on a settled stack.
    pub fn restore(&mut self, operands: Vec<Operand>) {
        self.operands.extend(operands);
        self.settled = self.operands.len();
    }

    /// Drops the values of the current construct, which must be settled.
    pub fn unwind(&mut self) {
        self.operands.truncate(self.floor);
        self.settled = self.settled.min(self.floor);
    }

    /// Where the top values start.
    pub fn top(&self, count: usize) -> usize {
        self.operands.len().saturating_sub(count).max(self.floor)
    }

    fn settle_below(&mut self, blocks: &mut Blocks, end: usize) {
        for index in self.settled..end {
            if let Some(line) = self.operands[index].line.take() {
                self.operands[index] = self.add_line(blocks, line, 1).remove(0);
            }
        }
        self.settled = self.settled.max(end);
    }

    fn add_line(&mut self, blocks: &mut Blocks, mut line: Line, count: usize) -> Vec<Operand> {
        let (mut text, mut results) = (Text::default(), Vec::new());
        for _ in 0..count {
            let (name, mut mention) = (format!("%{}", self.names), Text::default());
            let value = blocks.builder.new_value(&name, Naming::Arbitrary);
            self.names += 1;
            text.push_word(TokenKind::Local, Meaning::Defines(value), &name);
            mention.push(TokenKind::Local, Meaning::Uses(value), &name);
            results.push(Operand { text: mention, line: None, size: 1 });
        }
        if count > 0 {
            text.push_word(TokenKind::Punctuation, Meaning::Spelling, "=");
            text.append(&line.text);
            line.text = text;
        }
        blocks.line(line);
        results
    }
}
