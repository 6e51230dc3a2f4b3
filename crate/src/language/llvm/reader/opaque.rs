//! Instructions that are unknown or broken, which are carried as text.

use rustc_hash::FxHashMap;

use super::super::lexer::Token;
use super::Reader;
use super::locals::{Locals, LooseName};
use crate::diagnostic::Diagnostic;
use crate::ir::{Detail, Entity, Instruction, Name, Opcode, Piece, Type, TypeKind, Value};

impl Reader<'_> {
    /// Carries an instruction as text, with its values and blocks as real operands.
    pub(super) fn opaque(
        &mut self,
        locals: &mut Locals,
        has_result: bool,
        error_at: u32,
    ) -> Instruction {
        let mut instruction = Instruction::new(
            Opcode::Opaque,
            if has_result { Type::UNKNOWN } else { Type::VOID },
            [],
        );
        let (mut pieces, mut previous) = (Vec::new(), "");
        let first = self.span().start;
        while self.token() != Token::End
            && (self.span().start == first || !self.is_at_statement(error_at))
        {
            let (before, text) = (self.cursor.clone(), self.slice());
            let is_apart = self.span().start > self.cursor.previous_end;
            if !pieces.is_empty() && (is_apart || could_merge(previous, text)) {
                pieces.push(Piece::Text(self.context.symbol(" ")));
            }
            let after_label = previous == "label";
            let operand = match self.token() {
                Token::Local if after_label || self.names_block(locals) => {
                    let reference = self.block_reference(locals).ok();
                    let block = if after_label { reference } else { None };
                    block.map(|block| instruction.blocks.push(block)).map(|()| Piece::Block)
                }
                Token::Local | Token::Global if self.names_value(locals) => {
                    let value = self.value(locals, Type::UNKNOWN).ok();
                    value.map(|value| instruction.operands.push(value)).map(|()| Piece::Operand)
                }
                _ => None,
            };
            pieces.push(operand.unwrap_or_else(|| {
                self.cursor = before;
                if let Some(name) = self.local_name() {
                    locals.loose_names.push(LooseName {
                        name,
                        span: self.span(),
                        piece: pieces.len(),
                    });
                }
                Piece::Text(self.context.symbol(self.take()))
            }));
            previous = text;
        }
        instruction.with_detail(Detail::Opaque(pieces.into()))
    }

    /// Whether a new statement starts here. Up to the error, lines still belong to the failed one.
    fn is_at_statement(&self, error_at: u32) -> bool {
        let starts = match self.token() {
            Token::Label | Token::Record => true,
            Token::Local => self.is_assigned(),
            Token::Word => {
                !self.is_at_type()
                    && !matches!(self.word(), "to" | "unwind" | "catch" | "filter" | "cleanup")
            }
            _ => false,
        };
        starts && self.is_at_line_start() && self.span().start >= error_at
    }

    fn names_block(&mut self, locals: &Locals) -> bool {
        matches!(self.peek_local(locals), Some(Entity::Block(_)))
    }

    /// Whether the name here is known as a value: it could also be a type.
    fn names_value(&mut self, locals: &Locals) -> bool {
        self.token() == Token::Global || self.peek_local(locals).is_some()
    }

    fn peek_local(&mut self, locals: &Locals) -> Option<Entity> {
        locals.find(self.local_name()?)
    }

    fn local_name(&mut self) -> Option<Name> {
        let here = self.cursor.clone();
        let name = self.name(Token::Local);
        self.cursor = here;
        name.ok()
    }

    /// Makes operands of the values that are defined further down. As text they would not keep
    /// their definitions alive, nor follow a renumbering. The same holds for a block, which is
    /// reported as an error.
    pub(super) fn bind_loose_names(&mut self, locals: &mut Locals) {
        let mut loose = std::mem::take(&mut locals.loose_names).into_iter().peekable();
        if loose.peek().is_none() {
            return;
        }
        for id in locals.function.instructions().collect::<Vec<_>>() {
            let end = locals.function[id].span.end;
            let mut bound = FxHashMap::default();
            locals.block = Some(locals.function.block_of(id));
            while let Some(operand) = loose.next_if(|operand| operand.span.end <= end) {
                bound
                    .extend(self.loose_value(locals, &operand).map(|value| (operand.piece, value)));
            }
            if !bound.is_empty() {
                bind(locals.function.instruction_mut(id), &bound);
            }
        }
    }

    fn loose_value(&mut self, locals: &mut Locals, loose: &LooseName) -> Option<Value> {
        let as_type = self.context.intern_type(TypeKind::Named(loose.name));
        if self.mentions.defined_types.contains_key(&as_type) {
            return None;
        }
        let problem = match (locals.find(loose.name), loose.name) {
            (Some(Entity::Instruction(id)), _) => return Some(id.into()),
            (Some(Entity::Block(_)), _) => {
                "is a block, which an unknown instruction may name only after 'label'"
            }
            (None, Name::Number(_)) => "is used but not defined in this function",
            // A pasted function often lacks the definitions of its types.
            _ => return None,
        };
        let message = format!("%{} {problem}", self.context.bare_name(loose.name));
        self.report_fault(locals, Diagnostic::error(loose.span, message));
        None
    }
}

/// Whether two tokens that touch could read as one, once a name among them is replaced by a
/// constant.
fn could_merge(left: &str, right: &str) -> bool {
    let is_name = |token: &str| token.starts_with(['%', '@']);
    let is_delimiter = |token: &str| ",()[]{}<>=*".contains(token);
    (is_name(left) || is_name(right)) && !is_delimiter(left) && !is_delimiter(right)
}

/// Turns pieces of text, by their places, into operands.
fn bind(instruction: &mut Instruction, values: &FxHashMap<usize, Value>) {
    let Detail::Opaque(pieces) = &instruction.detail else { return };
    let mut pieces = pieces.to_vec();
    let mut known = std::mem::take(&mut instruction.operands).into_iter();
    for (place, piece) in pieces.iter_mut().enumerate() {
        if let Some(value) = values.get(&place) {
            *piece = Piece::Operand;
            instruction.operands.push(*value);
        } else if *piece == Piece::Operand {
            instruction.operands.extend(known.next());
        }
    }
    instruction.detail = Detail::Opaque(pieces.into());
}
