//! Cuts the body of a function into declarations, blocks and statements.

use std::ops::Range;
use std::rc::Rc;

use super::{location, sections};
use crate::diagnostic::Span;
use crate::language::dumped::{is_number, on_one_line};
use crate::listing::Position;

#[derive(Default)]
pub(super) struct Body<'t> {
    /// All that stands before the first block: the declarations, or the code if it has no blocks yet.
    pub head: Vec<Statement>,
    pub blocks: Vec<Block<'t>>,
}

#[derive(Default)]
pub(super) struct Block<'t> {
    pub number: &'t str,
    pub span: Span,
    /// Without their colons.
    pub labels: Vec<String>,
    /// With `-eh`, its number among the landing pads.
    pub landing_pad: Option<String>,
    pub statements: Vec<Statement>,
    /// The index of the last that is not there for debuggers.
    last: Option<usize>,
    /// The `goto <bb 3>; [50.00%]` after its statements: two after a condition, and else one or none.
    pub jumps: Vec<Jump>,
    /// With `-blocks`, the numbers of all its successors.
    pub listed: Option<Vec<&'t str>>,
}

#[derive(Default)]
pub(super) struct Statement {
    /// On one line, without locations.
    pub code: String,
    /// What `-vops`, `-alias` and `-eh` print before it.
    pub facts: String,
    /// With `-eh`, the landing pad that it throws to.
    pub landing_pad: Option<String>,
    /// How many braces are open around it.
    pub depth: usize,
    /// It is the last before an empty line, which ends the declarations of a scope.
    pub ends_paragraph: bool,
    pub span: Span,
    pub position: Option<Rc<Position>>,
}

pub(super) struct Jump {
    pub target: String,
    pub probability: String,
    pub span: Span,
}

impl<'t> Body<'t> {
    pub fn new(text: &'t str, range: Range<usize>) -> Body<'t> {
        let (mut body, mut next) = (Body::default(), Statement::default());
        let (mut is_in_successors, mut depth) = (false, 0usize);
        for (line, span) in sections::statements(text, range) {
            if let Some(number) = sections::block_number(line) {
                body.blocks.push(Block { number, span, ..Block::default() });
                is_in_successors = false;
            } else if let Some(comment) = line.strip_prefix(";;").map(str::trim_start) {
                is_in_successors |= comment.starts_with("succ:");
                if let Some(block) = body.blocks.last_mut().filter(|_| is_in_successors) {
                    let first = comment.trim_start_matches("succ:").split_whitespace().next();
                    block.listed.get_or_insert_default().extend(first.filter(|it| is_number(it)));
                }
            } else if line.is_empty() {
                if let Some(last) = body.head.last_mut() {
                    last.ends_paragraph = true;
                }
            } else if next.take(line) {
                depth = depth.saturating_sub(usize::from(next.code.starts_with('}')));
                let statement = Statement { span, depth, ..std::mem::take(&mut next) };
                depth += usize::from(statement.code.ends_with('{'));
                match body.blocks.last_mut() {
                    Some(block) => block.add(statement),
                    None => body.head.push(statement),
                }
            }
        }
        body
    }
}

impl Block<'_> {
    /// The last statement that does something.
    pub fn last(&self) -> &str {
        self.last.map_or("", |index| &self.statements[index].code)
    }

    fn add(&mut self, statement: Statement) {
        let code = &*statement.code;
        let jump = code.strip_prefix("goto <bb ").and_then(|rest| rest.split_once('>'));
        let (start, landing_pad) = code.split_once(" [LP ").unwrap_or((code, ""));
        let label = start.trim_end_matches(" [non-local]").strip_suffix(':');
        if let Some((target, rest)) = jump {
            self.jumps.push(Jump {
                target: target.into(),
                probability: probability(rest),
                span: statement.span,
            });
        } else if let Some(label) = label.filter(|label| !label.contains(' ')) {
            self.labels.push(label.into());
            self.landing_pad =
                landing_pad.strip_suffix(']').map(String::from).or(self.landing_pad.take());
        } else if code != "else" {
            self.last = (!statement.is_debug()).then_some(self.statements.len()).or(self.last);
            self.statements.push(statement);
        }
    }
}

impl Statement {
    pub fn is_debug(&self) -> bool {
        self.code.starts_with("# DEBUG ")
    }

    /// False if the line only says something about the statement that follows.
    fn take(&mut self, line: &str) -> bool {
        let line = on_one_line(line);
        let (location, code) = location::strip(&line);
        self.position = self.position.take().or_else(|| location?.position());
        let mut code = &*code;
        if let Some((region, rest)) = code.split_once("] ")
            && (region.starts_with("[LP ") || region.starts_with("[MNT "))
        {
            self.landing_pad = region.strip_prefix("[LP ").map(String::from);
            self.facts.extend([" ", region, "]"]);
            code = rest;
        }
        let is_fact = code.starts_with("# ") && !code.starts_with("# DEBUG ") && !is_phi(code);
        if is_fact {
            self.facts.extend([" ", code]);
        } else {
            self.code = code.into();
        }
        !is_fact
    }
}

pub(super) fn is_phi(code: &str) -> bool {
    code.starts_with("# ") && code.contains(" = PHI <")
}

/// "89%" from a text that has `[89.00%]`. Empty where it is not known yet.
pub(super) fn probability(text: &str) -> String {
    let share = text.rsplit_once('[').and_then(|(_, rest)| rest.split_once("%]"));
    share.map_or(String::new(), |(share, _)| format!("{}%", share.trim_end_matches(".00")))
}
