//! Unfolds instructions into the order in which they run.

use super::operators::{Arity, Operators, modern};
use super::tree::{Item, Items};

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub opcode: &'a str,
    /// Where the text has it.
    pub place: Item<'a>,
    pub immediates: Items<'a>,
    /// What its parentheses suggest, if it is folded.
    pub folded_arity: Option<Arity>,
}

enum Work<'a> {
    Sequence { items: Items<'a>, are_operands: bool },
    Emit(Instruction<'a>),
}

pub(super) struct Instructions<'a> {
    operators: &'a Operators,
    /// The last is next.
    work: Vec<Work<'a>>,
}

impl<'a> Instructions<'a> {
    pub fn new(items: Items<'a>, operators: &'a Operators) -> Instructions<'a> {
        Instructions { operators, work: vec![Work::Sequence { items, are_operands: false }] }
    }

    fn unfold(&mut self, list: Item<'a>, is_operand: bool) {
        let mut rest = list.members();
        let Some(head) = rest.next() else { return };
        let mut first = self.with_immediates(head, &mut rest);
        let none = rest.split_while(|_| false);
        let word = |opcode| Work::Emit(Instruction { opcode, immediates: none, ..first });
        let body = |items| Work::Sequence { items, are_operands: false };
        let steps = match first.opcode {
            "if" if rest.into_iter().any(|item| item.head() == "then") => {
                let condition = rest.split_while(|item| item.head() != "then");
                vec![body(condition), Work::Emit(first), body(rest), word("end")]
            }
            // Binaryen wrote neither `then` nor `else` before version 117.
            "if" => {
                let [condition, then] =
                    [(); 2].map(|()| body(rest.next().map_or(none, Item::alone)));
                vec![condition, Work::Emit(first), then, word("else"), body(rest), word("end")]
            }
            "try" if rest.last().is_some_and(|last| last.head() == "delegate") => {
                vec![Work::Emit(first), body(rest)]
            }
            "block" | "loop" | "try" | "try_table" => {
                vec![Work::Emit(first), body(rest), word("end")]
            }
            "then" | "do" => vec![body(rest)],
            "else" | "catch" | "catch_all" => vec![Work::Emit(first), body(rest)],
            // Binaryen's name for what a `catch` has put on the stack.
            "pop" => Vec::new(),
            _ => {
                first.folded_arity = Some((rest.count(), usize::from(is_operand)));
                vec![Work::Sequence { items: rest, are_operands: true }, Work::Emit(first)]
            }
        };
        self.work.extend(steps.into_iter().rev());
    }

    fn with_immediates(&self, place: Item<'a>, rest: &mut Items<'a>) -> Instruction<'a> {
        let opcode = if place.is_list() { "(" } else { modern(place.text()) };
        let takes_keywords = ["ref.", "br_on_", "f32.const", "f64.const", "v128.const"]
            .iter()
            .any(|start| opcode.starts_with(start));
        let immediates = rest.split_while(|item| match item.head() {
            "type" | "param" | "result" | "ref" | "on" => true,
            "catch" | "catch_ref" | "catch_all" | "catch_all_ref" => opcode == "try_table",
            _ if item.is_list() => false,
            _ if !item.text().starts_with(char::is_lowercase) || item.text().contains('=') => true,
            _ => takes_keywords && !self.operators.knows(modern(item.text())),
        });
        Instruction { opcode, place, immediates, folded_arity: None }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    fn next(&mut self) -> Option<Instruction<'a>> {
        loop {
            let (mut items, are_operands) = match self.work.pop()? {
                Work::Emit(instruction) => return Some(instruction),
                Work::Sequence { items, are_operands } => (items, are_operands),
            };
            let Some(item) = items.next() else { continue };
            let flat = (!item.is_list()).then(|| self.with_immediates(item, &mut items));
            self.work.push(Work::Sequence { items, are_operands });
            match flat {
                Some(instruction) => return Some(instruction),
                None => self.unfold(item, are_operands),
            }
        }
    }
}
