//! Calls, and debug records, which older LLVM writes as calls.

use std::rc::Rc;

use super::super::keywords;
use super::super::lexer::Token;
use super::locals::Locals;
use super::{Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Attributes, Bundle, CallSite, ConstantKind, DebugArgument, DebugRecord, Detail, Flags,
    Instruction, Opcode, Type, TypeKind, Value,
};

impl Reader<'_> {
    /// Reads what follows the opcode and the flags that `call` already has.
    pub(super) fn call(&mut self, locals: &mut Locals, mut call: Instruction) -> Read<Instruction> {
        let context = self.context;
        let mut result = self.attributes_before_type()?;
        let convention =
            context.intern_attributes(&self.extract(&mut result, keywords::is_convention));
        let result = context.intern_attributes(&result);
        let written_type = self.called_type()?;
        let callee_span = self.span();
        if let Some(kind) = self.slice().strip_prefix("@llvm.dbg.")
            && call.opcode == Opcode::Call
        {
            self.take();
            return Ok(self.debug_arguments(locals, kind, true)?.with_flags(call.flags));
        }
        let callee = self.value(locals, Type::UNKNOWN)?;
        self.expect(Token::OpenParen)?;
        let written = self.list(Token::CloseParen, |reader| {
            if reader.eat(Token::Ellipsis) { Ok(None) } else { reader.argument(locals).map(Some) }
        })?;
        call.flags.set(Flags::FORWARDS_VARARGS, written.last() == Some(&None));
        let arguments = || written.iter().flatten();
        let types: Box<[Type]> = arguments().map(|(ty, ..)| *ty).collect();
        let function_type = self.call_type(written_type, types, callee_span)?;
        call.ty = context.signature(function_type).map_or(written_type, |(result, ..)| result);
        call.operands.push(self.typed_callee(callee, function_type, result));
        call.operands.extend(arguments().map(|(.., value)| *value));
        let site = CallSite {
            function_type,
            convention,
            result,
            arguments: arguments().map(|(_, attributes, _)| *attributes).collect(),
            attributes: self.call_attributes()?,
            bundles: self.bundles(locals, &mut call)?,
        };
        call.detail = Detail::Call(Rc::new(site));
        if call.opcode != Opcode::Call {
            self.expect_word("to")?;
            call.blocks.push(self.label(locals)?);
        }
        if call.opcode == Opcode::Invoke {
            self.expect_word("unwind")?;
            call.blocks.push(self.label(locals)?);
        } else if call.opcode == Opcode::CallBr {
            call.blocks.extend(self.label_list(locals)?);
        }
        Ok(call)
    }

    /// The callee's type: the one written if that is a function's, which the arguments must then
    /// fit.
    fn call_type(&self, written: Type, arguments: Box<[Type]>, start: Span) -> Read<Type> {
        let Some((_, parameters, variadic)) = self.context.signature(written) else {
            return Ok(self.context.intern_type(TypeKind::Function {
                result: written,
                parameters: arguments,
                variadic: false,
            }));
        };
        if arguments.len() < parameters.len() || arguments.len() > parameters.len() && !variadic {
            let message =
                format!("expected {} arguments, found {}", parameters.len(), arguments.len());
            return Err(Diagnostic::error(self.span_from(start), message));
        }
        parameters
            .iter()
            .zip(arguments)
            .try_for_each(|(wanted, found)| self.check_type(*wanted, found, start))?;
        Ok(written)
    }

    /// A callee is written without its type, which is known only after the arguments.
    fn typed_callee(&self, callee: Value, function_type: Type, result: Attributes) -> Value {
        let context = self.context;
        let Some(constant) = callee
            .as_constant()
            .filter(|constant| context.constant_type(*constant) == Type::UNKNOWN)
        else {
            return callee;
        };
        let kind = context.constant_kind(constant);
        if let ConstantKind::Global(id) = kind
            && let Some(global) = self.module.global(*id)
        {
            return self.module.address_of(*id, global).into();
        }
        let space = self.space_in(result).unwrap_or(self.module.data_layout().program_space);
        context.intern_constant(self.module.pointer_to(function_type, space), kind.clone()).into()
    }

    fn call_attributes(&mut self) -> Read<Attributes> {
        self.attributes(|reader, word| {
            word == "to" || keywords::starts_instruction(word) || reader.is_at_line_start()
        })
    }

    fn bundles(&mut self, locals: &mut Locals, call: &mut Instruction) -> Read<Vec<Bundle>> {
        if !self.eat(Token::OpenBracket) {
            return Ok(Vec::new());
        }
        self.list(Token::CloseBracket, |reader| {
            let tag = reader.quoted()?;
            reader.expect(Token::OpenParen)?;
            let operands = reader.list(Token::CloseParen, |reader| reader.bare_argument(locals))?;
            let operand_count = operands.len() as u32;
            call.operands.extend(operands);
            Ok(Bundle { tag, operand_count })
        })
    }

    /// A local value passed as `metadata` is an operand of its own type; the parameter's type
    /// tells.
    fn argument(&mut self, locals: &mut Locals) -> Read<(Type, Attributes, Value)> {
        if self.eat_word("metadata") {
            let value = match self.is_at_metadata() {
                true => self.constant(Type::METADATA)?.into(),
                false => self.typed_value(locals)?.1,
            };
            return Ok((Type::METADATA, Attributes::NONE, value));
        }
        let ty = self.value_type()?;
        let attributes = self.attributes(|_, word| keywords::starts_constant(word))?;
        Ok((ty, attributes, self.value(locals, ty)?))
    }

    /// An operand of a bundle or a pad.
    pub(super) fn bare_argument(&mut self, locals: &mut Locals) -> Read<Value> {
        if self.eat_word("metadata") {
            let metadata = ConstantKind::Metadata(self.metadata()?);
            return Ok(self.context.intern_constant(Type::METADATA, metadata).into());
        }
        Ok(self.typed_value(locals)?.1)
    }

    pub(super) fn debug_record(&mut self, locals: &mut Locals) -> Read<Instruction> {
        let kind = &self.take()["#dbg_".len()..];
        self.debug_arguments(locals, kind, false)
    }

    fn debug_arguments(
        &mut self,
        locals: &mut Locals,
        kind: &str,
        is_call: bool,
    ) -> Read<Instruction> {
        let mut record = Instruction::new(Opcode::Debug, Type::VOID, []);
        let start = self.span();
        self.expect(Token::OpenParen)?;
        let mut arguments = self.list(Token::CloseParen, |reader| {
            if is_call && !reader.eat_word("metadata") {
                return reader.typed_constant().map(DebugArgument::Offset);
            }
            if reader.slice() == "!DIArgList" {
                reader.take();
                reader.expect(Token::OpenParen)?;
                let values = reader.list(Token::CloseParen, |reader| reader.typed_value(locals))?;
                record.operands.extend(values.iter().map(|(_, value)| *value));
                return Ok(DebugArgument::List(values.len() as u32));
            }
            if reader.is_at_metadata() {
                return reader.metadata().map(DebugArgument::Node);
            }
            record.operands.push(reader.typed_value(locals)?.1);
            Ok(DebugArgument::Value)
        })?;
        let as_call = if is_call { Some(self.call_attributes()?) } else { None };
        if !is_call {
            let Some(DebugArgument::Node(location)) = arguments.pop() else {
                return Err(Diagnostic::error(
                    self.span_from(start),
                    "expected a location as the last argument",
                ));
            };
            record.location = Some(location);
        }
        Ok(record.with_detail(Detail::Debug(Rc::new(DebugRecord {
            kind: self.context.symbol(kind),
            arguments,
            as_call,
        }))))
    }
}
