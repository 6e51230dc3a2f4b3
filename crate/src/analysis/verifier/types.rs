//! Operands have the types that their instructions need.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Verifier;
use crate::ir::{CastOp, Flags, InstId, Instruction, Opcode, Ordering, Type, TypeKind, Value};

type Verdict = Result<(), String>;

impl Verifier<'_> {
    pub(super) fn check_types(&mut self) {
        for id in self.function.instructions() {
            if let Err(message) = self.check_instruction(id) {
                self.fault(id, message);
            }
        }
    }

    fn check_instruction(&self, id: InstId) -> Verdict {
        use Opcode::*;
        let (context, instruction) = (self.module.context(), &self.function[id]);
        let operands = &instruction.operands[..];
        match (instruction.opcode, operands) {
            (Phi, _) if instruction.ty == Type::TOKEN => Err("expected no phi of tokens".into()),
            (Phi, _) => {
                operands.iter().try_for_each(|operand| self.has_type(*operand, instruction.ty))
            }
            (Alloca, _) => {
                self.is_sized(instruction.element_type().unwrap_or(Type::VOID))?;
                operands.iter().try_for_each(|count| {
                    self.is_kind(*count, "an integer", |ty| context.integer_bits(ty).is_some())
                })
            }
            (Load | Store | CmpXchg | AtomicRmw, _) => self.check_access(instruction),
            (Call | Invoke | CallBr, _) => self.check_call(id),
            (Ret, []) if self.function.result == Type::VOID => Ok(()),
            (Ret, []) => Err(format!(
                "expected a result of type {}, found none",
                self.spell(self.function.result)
            )),
            (Ret, [result]) => self.has_type(*result, self.function.result),
            (Branch, [condition]) => self.has_type(*condition, Type::I1),
            (Switch, [condition, cases @ ..]) => {
                self.is_kind(*condition, "an integer", |ty| context.integer_bits(ty).is_some())?;
                let mut seen = FxHashSet::default();
                cases.iter().try_for_each(|case| match seen.insert(*case) {
                    true => self.has_type(*case, self.ty(*condition)),
                    false => Err(format!(
                        "expected each case once, found {} twice",
                        self.say.value(*case)
                    )),
                })
            }
            (IndirectBr | VaArg, [address]) => {
                self.is_kind(*address, "a pointer", |ty| context.is_pointer(ty))
            }
            (CatchPad, [parent, ..]) => self.is_made_by(*parent, CatchSwitch),
            (CatchRet, [pad]) => self.is_made_by(*pad, CatchPad),
            (CleanupRet, [pad]) => self.is_made_by(*pad, CleanupPad),
            (LandingPad, []) if !instruction.flags.contains(Flags::CLEANUP) => {
                Err("expected 'cleanup' or a clause".into())
            }
            (
                Fence | LandingPad | CleanupPad | CatchSwitch | Debug | Opaque | Jump | Resume
                | Unreachable,
                _,
            ) => Ok(()),
            (opcode, _) => {
                instruction.element_type().map_or(Ok(()), |element| self.is_sized(element))?;
                let typed: SmallVec<[_; 4]> =
                    operands.iter().map(|operand| (self.ty(*operand), *operand)).collect();
                self.agree(
                    instruction.ty,
                    self.module.result_type(opcode, &instruction.detail, &typed, instruction.ty)?,
                )
            }
        }
    }

    fn check_access(&self, access: &Instruction) -> Verdict {
        let context = self.module.context();
        let pointer = access.pointer().expect("an access has a pointer");
        self.is_kind(pointer, "a pointer", |ty| context.is_pointer(ty))?;
        let ordering = access.access().ordering;
        match (access.opcode, ordering) {
            (Opcode::Load, Some(Ordering::Release | Ordering::AcqRel)) => {
                Err("expected an ordering that a load can have".into())
            }
            (Opcode::Store, Some(Ordering::Acquire | Ordering::AcqRel)) => {
                Err("expected an ordering that a store can have".into())
            }
            (Opcode::Load | Opcode::Store, Some(_)) if access.access().align.is_none() => {
                Err("expected an alignment on an atomic access".into())
            }
            (Opcode::Load, _) => self.is_sized(access.ty),
            (Opcode::Store, _) => self.is_sized(self.ty(access.operands[0])),
            (_, Some(Ordering::Unordered)) => {
                Err("expected an ordering stronger than unordered".into())
            }
            (Opcode::CmpXchg, _) => self.has_type(access.operands[2], self.ty(access.operands[1])),
            _ => Ok(()),
        }
    }

    fn check_call(&self, id: InstId) -> Verdict {
        let (context, function, call) = (self.module.context(), self.function, &self.function[id]);
        let site = call.call_site().ok_or("expected a callee")?;
        let (result, parameters, variadic) =
            context.signature(site.function_type).ok_or("expected a function type")?;
        self.is_kind(call.operands[0], "a pointer to call", |ty| context.is_pointer(ty))?;
        self.agree(call.ty, result)?;
        if call.arguments().len() < parameters.len()
            || call.arguments().len() > parameters.len() && !variadic
        {
            return Err(format!("expected {} arguments", parameters.len()));
        }
        for (argument, wanted) in
            call.arguments().iter().zip(parameters).filter(|(_, wanted)| **wanted != Type::METADATA)
        {
            self.has_type(*argument, *wanted)?;
        }
        if !call.flags.contains(Flags::MUSTTAIL) {
            return Ok(());
        }
        let mut after = function.following(id).map(|id| &function[id]);
        let next =
            after.find(|next| !next.is_debug() && next.opcode != Opcode::Cast(CastOp::BitCast));
        if next.is_none_or(|next| next.opcode != Opcode::Ret) {
            return Err("expected a ret directly after a musttail call".into());
        }
        // Conventions that are made for tail calls allow any signature.
        let is_free =
            ["tailcc", "swifttailcc"].iter().any(|key| context.has_attribute(site.convention, key));
        let same_parameters = parameters.len() == function.parameters.len()
            && parameters
                .iter()
                .zip(&function.parameters)
                .all(|(a, b)| context.types_agree(*a, b.ty));
        if !is_free
            && self.module.intrinsic(call).is_none()
            && (!same_parameters || variadic != function.variadic)
        {
            return Err(
                "expected the callee of a musttail call to have the parameters of its caller"
                    .into(),
            );
        }
        self.agree(function.result, result)
    }

    fn is_sized(&self, ty: Type) -> Verdict {
        let context = self.module.context();
        let has_no_size = match context.resolved(ty) {
            // A type whose definition is missing may have a size, so it is accepted.
            TypeKind::Named(_) => self.module.preamble.named_types.contains(&ty),
            TypeKind::Target { name, .. } => {
                let known = ["spirv.", "aarch64.", "riscv.", "dx.", "amdgcn.", "llvm."];
                !known.iter().any(|prefix| context.text(*name)[1..].starts_with(prefix))
            }
            _ => ty == Type::TOKEN || !context.is_value_type(ty),
        };
        if has_no_size {
            Err(format!("expected a type that has a size, found {}", self.spell(ty)))
        } else {
            Ok(())
        }
    }

    fn is_made_by(&self, value: Value, opcode: Opcode) -> Verdict {
        match self.function.definition(value) {
            Some(definition) if definition.opcode == opcode => Ok(()),
            _ => Err(format!(
                "expected the result of a {}, found {}",
                opcode.name(),
                self.say.value(value)
            )),
        }
    }

    fn is_kind(&self, value: Value, kind: &str, test: impl Fn(Type) -> bool) -> Verdict {
        match self.ty(value) {
            ty if ty == Type::UNKNOWN || test(ty) => Ok(()),
            ty => Err(format!("expected {kind}, found a value of type {}", self.spell(ty))),
        }
    }

    fn has_type(&self, value: Value, wanted: Type) -> Verdict {
        self.agree(wanted, self.ty(value))
    }

    fn agree(&self, wanted: Type, found: Type) -> Verdict {
        if self.module.context().types_agree(wanted, found) {
            return Ok(());
        }
        Err(format!(
            "expected a value of type {}, found one of type {}",
            self.spell(wanted),
            self.spell(found)
        ))
    }

    fn ty(&self, value: Value) -> Type {
        self.function.type_of(value, self.module.context())
    }
}
