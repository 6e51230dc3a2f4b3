//! The blocks of a function, and recovery from an instruction that cannot be read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::super::keywords;
use super::super::lexer::Token;
use super::cursor::Cursor;
use super::locals::Locals;
use super::metadata::AttachmentList;
use super::old::LABEL_COMMENT;
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{BlockId, Detail, Function, GlobalId, InstId, Instruction, Name};

/// One for each line, but blank lines and comments must not reserve much more than their size.
fn likely_statements(body: &str) -> usize {
    memchr::memchr_iter(b'\n', body.as_bytes()).count().min(body.len() / 32)
}

impl Reader<'_> {
    pub(super) fn body(&mut self, id: GlobalId, range: Range<usize>) {
        let Some(header) = self.module.function(id) else { return };
        let (header, known) = (header.clone(), self.diagnostics.len());
        let mut function = self.blocks(&header, &range, false);
        // To LLVM these are comments, and they are often stale. They only help a text that has a
        // fault.
        if !function.faults.is_empty() && self.text[range.clone()].contains(LABEL_COMMENT) {
            self.diagnostics.truncate(known);
            function = self.blocks(&header, &range, true);
        }
        *self.function_mut(id).expect("it was a function above") = function;
    }

    fn blocks(
        &mut self,
        header: &Function,
        range: &Range<usize>,
        trusts_comments: bool,
    ) -> Function {
        let mut locals = Locals::new(header.clone(), likely_statements(&self.text[range.clone()]));
        self.cursor = Cursor::new(&self.text[..range.end], range.start, self.cursor.demangled);
        self.define_parameters(&mut locals);
        let mut open_block = None;
        while self.token() != Token::End {
            let span = self.span();
            if self.token() == Token::Label {
                let name = self.name(Token::Label).unwrap_or_default();
                open_block = Some(self.define_block(&mut locals, name, span));
            } else if self.word() == "uselistorder" {
                match self.valid_until_edit() {
                    Ok(line) => locals.function.use_orders.push(line),
                    Err(error) => self.report_fault(&mut locals, error),
                }
            } else {
                let block = open_block.unwrap_or_else(|| {
                    let name = trusts_comments.then(|| self.label_in_comment()).flatten();
                    self.define_block(&mut locals, name.unwrap_or_default(), span)
                });
                let id = self.statement(&mut locals);
                locals.function.link(id, block, None);
                open_block = if locals.function[id].is_terminator() { None } else { Some(block) };
            }
        }
        self.finish_body(&mut locals, Span::new(range.end, range.end));
        locals.function
    }

    fn finish_body(&mut self, locals: &mut Locals, end: Span) {
        if locals.function.incomplete {
            let name = locals.function.header.span;
            let message = "this function is cut off before its '}'; it is drawn as far as it \
                goes, and passes skip it";
            self.report_fault(locals, Diagnostic::warning(name, message));
        }
        if !locals.function.has_body() {
            self.define_block(locals, Name::None, end);
            if !locals.function.incomplete {
                self.report_fault(
                    locals,
                    Diagnostic::error(end, "expected at least one block in a function"),
                );
            }
        }
        self.settle_awaited(locals);
        if locals.function.faults.is_empty() {
            self.bind_loose_names(locals);
            self.check_repeated_entries(locals);
        }
    }

    fn statement(&mut self, locals: &mut Locals) -> InstId {
        let start = self.span();
        let mut name = Name::None;
        if self.token() == Token::Local && self.is_assigned() {
            name = self.name(Token::Local).unwrap_or_default();
            self.take();
        }
        let restart = self.cursor.clone();
        let mut instruction = self.annotated_instruction(locals).unwrap_or_else(|error| {
            let is_cut_off = locals.function.incomplete && self.token() == Token::End;
            self.cursor = restart;
            let is_unknown =
                self.token() == Token::Word && !keywords::starts_instruction(self.word());
            let opaque = self.opaque(locals, name != Name::None, error.span.start);
            if is_unknown {
                let message = format!(
                    "{}; it is carried along as something that may do anything",
                    error.message
                );
                self.report(Diagnostic::warning(error.span, message));
            } else if !is_cut_off {
                self.report_fault(locals, error);
            }
            opaque
        });
        instruction.span = self.span_from(start);
        if instruction.has_result() {
            instruction.name = name;
        } else if name != Name::None {
            self.report_fault(
                locals,
                Diagnostic::error(start, "expected no name, since this instruction has no result"),
            );
        }
        self.define_instruction(locals, instruction)
    }

    fn annotated_instruction(&mut self, locals: &mut Locals) -> Read<Instruction> {
        if self.token() == Token::Record {
            return self.debug_record(locals);
        }
        let mut instruction = self.instruction(locals)?;
        let mut attachments = AttachmentList::new();
        while self.eat(Token::Comma) {
            match self.attachment()? {
                (kind, node) if self.context.text(kind) == "dbg" => {
                    instruction.location = Some(node)
                }
                attachment => attachments.push(attachment),
            }
        }
        instruction.attachments = self.context.intern_attachments(&attachments);
        let is_next =
            matches!(self.token(), Token::End | Token::Label | Token::Local | Token::Record);
        if !is_next && !self.is_at_line_start() && !keywords::starts_instruction(self.word()) {
            return self.expected("the end of the instruction");
        }
        Ok(instruction)
    }

    /// LLVM wants a phi entry for each edge. We keep one for each block, so this is checked here.
    fn check_repeated_entries(&mut self, locals: &mut Locals) {
        let function = &locals.function;
        let edges = super::super::printer::repeated_edges(function);
        let mut errors = Vec::new();
        for (block, phi) in function
            .blocks()
            .flat_map(|block| function.phis(block).map(move |phi| (block, &function[phi])))
        {
            let mut written = FxHashMap::<BlockId, usize>::default();
            if let Detail::WrittenOrder(order) = &phi.detail {
                for source in order.iter() {
                    *written.entry(*source).or_default() += 1;
                }
            }
            let counts = |source: &BlockId| {
                [written.get(source), edges.get(&(*source, block))]
                    .map(|count| count.copied().unwrap_or(1))
            };
            if let Some((source, [found, wanted])) =
                phi.blocks.iter().map(|source| (source, counts(source))).find(|(_, [a, b])| a != b)
            {
                let name = self.context.bare_name(function[*source].name);
                let message = format!(
                    "expected one entry for each edge from %{name}, so {wanted}, found {found}"
                );
                errors.push((block, Diagnostic::error(phi.span, message)));
            }
        }
        for (block, error) in errors {
            locals.block = Some(block);
            self.report_fault(locals, error);
        }
    }
}
