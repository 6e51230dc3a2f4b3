//! Code that has no blocks yet, as one block with all its labels, scopes and declarations.

use super::body::Statement;
use super::function::Lister;
use super::spelling;
use crate::diagnostic::Span;
use crate::listing::{Line, LineKind, Meaning, Text, TokenKind};

/// Scopes that lie deeper are indented no further.
const DEEPEST_INDENT: usize = 16;

impl Lister {
    /// The expressions of a tree nest, so its lines are not taken apart.
    pub fn add_sequence(&mut self, statements: &[Statement], span: Span, is_tree: bool) {
        let label = self.builder.label("body");
        self.builder.start_block(label, span);
        let mut declarations_end = 0;
        for (index, statement) in statements.iter().enumerate() {
            if index == 0 || statements[index - 1].code == "{" {
                declarations_end = index + declaration_count(&statements[index..]);
            }
            if statement.is_debug() && !self.options.debug_info {
                continue;
            }
            let is_declaration = index < declarations_end;
            let declared =
                is_declaration.then(|| self.variables.declare(&spelling::words(&statement.code)));
            let line = match declared.flatten() {
                Some(name) => self.declaration_line(statement, name),
                None if is_tree => self.plain_line(statement, LineKind::Effect),
                None => self.line(&statement.code, statement, None),
            };
            self.builder.line(indented(line, statement.depth.min(DEEPEST_INDENT)));
        }
    }
}

/// The declarations of a scope come first, and an empty line ends them.
fn declaration_count(statements: &[Statement]) -> usize {
    let mut run = statements.iter().take_while(|statement| statement.code.ends_with(';'));
    run.position(|statement| statement.ends_paragraph).map_or(0, |last| last + 1)
}

fn indented(mut line: Line, depth: usize) -> Line {
    // Without an opcode, a brace could pass for a changed label.
    if line.text.first(TokenKind::Opcode).is_none() && !line.is_call {
        let last = line.text.string.chars().last().map_or(0, u64::from);
        line.text.push(TokenKind::Opcode, Meaning::Digest(last), "");
    }
    if depth > 0 {
        let mut text = Text::default();
        text.push(TokenKind::Comment, Meaning::ANY, &vec!["·"; depth].join(" "));
        text.append(&line.text);
        line.text = text;
    }
    line
}
