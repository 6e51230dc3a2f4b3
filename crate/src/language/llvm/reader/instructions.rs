//! Every instruction but calls and debug records.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::super::keywords;
use super::super::lexer::Token;
use super::locals::Locals;
use super::{Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Access, Alignment, BlockId, Detail, Flags, Instruction, Opcode, Type, TypeKind, Value,
};

type TypedValues = SmallVec<[(Type, Value); 4]>;

impl Reader<'_> {
    pub(super) fn instruction(&mut self, locals: &mut Locals) -> Read<Instruction> {
        let start = self.span();
        let tail = keywords::lookup(keywords::TAIL_KINDS, self.word());
        if tail.is_some() {
            self.cursor.advance();
        }
        let opcode = match Opcode::from_name(self.word()) {
            Some(opcode) if tail.is_none() || opcode == Opcode::Call => opcode,
            _ => return self.expected(if tail.is_some() { "'call'" } else { "an instruction" }),
        };
        self.take();
        let is_atomic = self.eat_word("atomic");
        let flags = self.flags() | tail.unwrap_or_default();
        let mut instruction =
            Instruction::new(self.with_predicate(opcode)?, Type::VOID, []).with_flags(flags);
        match opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
                return self.call(locals, instruction);
            }
            Opcode::Phi => self.phi(locals, &mut instruction)?,
            Opcode::Alloca => self.alloca(locals, &mut instruction)?,
            Opcode::Load | Opcode::Store => {
                self.memory_access(locals, &mut instruction, is_atomic)?
            }
            Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw => {
                self.memory_access(locals, &mut instruction, true)?
            }
            Opcode::VaArg => {
                instruction.operands.push(self.typed_value(locals)?.1);
                self.expect(Token::Comma)?;
                instruction.ty = self.value_type()?;
            }
            _ if opcode.is_pad() => self.pad(locals, &mut instruction)?,
            _ if opcode.is_terminator() => self.terminator(locals, &mut instruction)?,
            _ => {
                let (operands, cast_to) = self.computation(locals, &mut instruction)?;
                let ty = self.module.result_type(
                    instruction.opcode,
                    &instruction.detail,
                    &operands,
                    cast_to,
                );
                instruction.ty =
                    ty.map_err(|problem| Diagnostic::error(self.span_from(start), problem))?;
                instruction.operands = operands.iter().map(|(_, value)| *value).collect();
            }
        }
        Ok(instruction)
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = keywords::lookup(keywords::FLAGS, self.word()) {
            flags |= flag;
            self.take();
        }
        flags
    }

    pub(super) fn with_predicate(&mut self, opcode: Opcode) -> Read<Opcode> {
        Ok(match opcode {
            Opcode::ICmp(_) => Opcode::ICmp(self.keyword("a predicate such as eq, slt or ult")?),
            Opcode::FCmp(_) => Opcode::FCmp(self.keyword("a predicate such as oeq or ult")?),
            _ => opcode,
        })
    }

    /// The operands of an instruction that only computes, and the type that it casts to.
    fn computation(
        &mut self,
        locals: &mut Locals,
        instruction: &mut Instruction,
    ) -> Read<(TypedValues, Type)> {
        if instruction.opcode == Opcode::GetElementPtr {
            instruction.detail = Detail::Element(self.accessed_type()?);
        }
        let (ty, first) = self.typed_value(locals)?;
        let mut operands: TypedValues = smallvec![(ty, first)];
        match instruction.opcode {
            Opcode::Binary(_) | Opcode::ICmp(_) | Opcode::FCmp(_) => {
                self.expect(Token::Comma)?;
                operands.push((ty, self.value(locals, ty)?));
            }
            Opcode::Cast(_) => {
                self.expect_word("to")?;
                return Ok((operands, self.value_type()?));
            }
            _ => {
                let mut indices = Vec::new();
                while self.eat_operand_comma() {
                    match (self.token(), instruction.opcode) {
                        (Token::Integer, Opcode::ExtractValue | Opcode::InsertValue) => {
                            indices.push(self.number()?)
                        }
                        _ => operands.push(self.typed_value(locals)?),
                    }
                }
                if !indices.is_empty() {
                    instruction.detail = Detail::Indices(indices.into());
                }
            }
        }
        Ok((operands, Type::UNKNOWN))
    }

    fn phi(&mut self, locals: &mut Locals, phi: &mut Instruction) -> Read<()> {
        phi.ty = self.value_type()?;
        let (mut written, mut first_values) = (Vec::<BlockId>::new(), FxHashMap::default());
        while if written.is_empty() {
            self.token() == Token::OpenBracket
        } else {
            self.eat_operand_comma()
        } {
            self.expect(Token::OpenBracket)?;
            let value = self.value(locals, phi.ty)?;
            self.expect(Token::Comma)?;
            let block = self.block_reference(locals)?;
            self.expect(Token::CloseBracket)?;
            written.push(block);
            // A repeat with another value stays, for the verifier to find.
            if first_values.insert(block, value) != Some(value) {
                phi.blocks.push(block);
                phi.operands.push(value);
            }
        }
        if first_values.len() < written.len() {
            phi.detail = Detail::WrittenOrder(written.into());
        }
        Ok(())
    }

    fn alloca(&mut self, locals: &mut Locals, alloca: &mut Instruction) -> Read<()> {
        let ty = self.value_type()?;
        let (mut align, mut space) = (None, 0);
        while self.eat_operand_comma() {
            match self.word() {
                "align" => align = Some(self.alignment()?),
                "addrspace" => space = self.address_space()?.unwrap_or(0),
                _ if alloca.operands.is_empty() => {
                    alloca.operands.push(self.typed_value(locals)?.1)
                }
                _ => return self.expected("'align' or 'addrspace'"),
            }
        }
        alloca.ty = self.module.pointer_to(ty, space);
        alloca.detail = Detail::Alloca { ty, align };
        Ok(())
    }

    fn memory_access(
        &mut self,
        locals: &mut Locals,
        instruction: &mut Instruction,
        is_atomic: bool,
    ) -> Read<()> {
        let mut access = Access::default();
        let operand_count = match instruction.opcode {
            Opcode::Fence => 0,
            Opcode::Load => {
                instruction.ty = self.accessed_type()?;
                1
            }
            Opcode::AtomicRmw => {
                access.operation = Some(self.context.symbol(self.expect(Token::Word)?));
                2
            }
            Opcode::CmpXchg => 3,
            _ => 2,
        };
        let mut last_type = Type::VOID;
        for index in 0..operand_count {
            if index > 0 {
                self.expect(Token::Comma)?;
            }
            let (ty, value) = self.typed_value(locals)?;
            instruction.operands.push(value);
            last_type = ty;
        }
        if is_atomic {
            if self.eat_word("syncscope") {
                access.scope = Some(self.context.symbol(self.parenthesised()?));
            }
            access.ordering = Some(self.keyword("an ordering such as monotonic or seq_cst")?);
        }
        if instruction.opcode == Opcode::CmpXchg {
            access.failure_ordering = Some(self.keyword("a second ordering, for failure")?);
            instruction.ty = self.context.intern_type(TypeKind::Struct {
                fields: [last_type, Type::I1].into(),
                packed: false,
            });
        } else if instruction.opcode == Opcode::AtomicRmw {
            instruction.ty = last_type;
        }
        if self.eat_operand_comma() {
            access.align = Some(self.alignment()?);
        }
        instruction.detail = Detail::Access(access);
        Ok(())
    }

    fn alignment(&mut self) -> Read<Alignment> {
        self.expect_word("align")?;
        let alignment = self
            .slice()
            .parse()
            .ok()
            .and_then(Alignment::new)
            .filter(|align| align.bytes() <= 1 << 32);
        let Some(alignment) = alignment else {
            return self.expected("a power of two, up to 4294967296");
        };
        self.take();
        Ok(alignment)
    }

    fn pad(&mut self, locals: &mut Locals, pad: &mut Instruction) -> Read<()> {
        if pad.opcode == Opcode::LandingPad {
            pad.ty = self.value_type()?;
            pad.flags.set(Flags::CLEANUP, self.eat_word("cleanup"));
            while self.eat_word("catch") || self.eat_word("filter") {
                pad.operands.push(self.typed_constant()?.into());
            }
            return Ok(());
        }
        pad.ty = Type::TOKEN;
        self.expect_word("within")?;
        pad.operands.push(self.value(locals, Type::TOKEN)?);
        if pad.opcode != Opcode::CatchSwitch {
            self.expect(Token::OpenBracket)?;
            pad.operands
                .extend(self.list(Token::CloseBracket, |reader| reader.bare_argument(locals))?);
            return Ok(());
        }
        pad.blocks.extend(self.label_list(locals)?);
        let unwind = self.unwind_target(locals)?;
        pad.flags.set(Flags::UNWINDS_TO_BLOCK, unwind.is_some());
        pad.blocks.extend(unwind);
        Ok(())
    }

    fn terminator(&mut self, locals: &mut Locals, instruction: &mut Instruction) -> Read<()> {
        let Instruction { opcode, operands, blocks, .. } = instruction;
        match opcode {
            Opcode::Unreachable => {}
            Opcode::Ret if self.word() == "void" && self.peek() != Token::OpenParen => {
                _ = self.take()
            }
            Opcode::Ret | Opcode::Resume => operands.push(self.typed_value(locals)?.1),
            Opcode::Branch if self.word() == "label" => {
                *opcode = Opcode::Jump;
                blocks.push(self.label(locals)?);
            }
            Opcode::CatchRet | Opcode::CleanupRet => {
                self.expect_word("from")?;
                operands.push(self.value(locals, Type::TOKEN)?);
                if *opcode == Opcode::CatchRet {
                    self.expect_word("to")?;
                    blocks.push(self.label(locals)?);
                } else {
                    blocks.extend(self.unwind_target(locals)?);
                }
            }
            _ => {
                operands.push(self.typed_value(locals)?.1);
                self.expect(Token::Comma)?;
                if *opcode == Opcode::IndirectBr {
                    blocks.extend(self.label_list(locals)?);
                    return Ok(());
                }
                blocks.push(self.label(locals)?);
                if *opcode == Opcode::Branch {
                    self.expect(Token::Comma)?;
                    blocks.push(self.label(locals)?);
                    return Ok(());
                }
                self.expect(Token::OpenBracket)?;
                while !self.eat(Token::CloseBracket) {
                    operands.push(self.typed_constant()?.into());
                    self.expect(Token::Comma)?;
                    blocks.push(self.label(locals)?);
                }
            }
        }
        Ok(())
    }

    pub(super) fn label_list(&mut self, locals: &mut Locals) -> Read<Vec<BlockId>> {
        self.expect(Token::OpenBracket)?;
        self.list(Token::CloseBracket, |reader| reader.label(locals))
    }

    /// `None` for `unwind to caller`.
    fn unwind_target(&mut self, locals: &mut Locals) -> Read<Option<BlockId>> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            self.expect_word("caller").map(|()| None)
        } else {
            self.label(locals).map(Some)
        }
    }
}
