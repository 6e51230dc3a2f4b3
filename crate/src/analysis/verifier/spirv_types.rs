//! The types of SPIR-V's shared opcodes. Opaque instructions are left to `spirv-val`.

use rustc_hash::FxHashSet;

use super::Verifier;
use crate::ir::{BinaryOp, Instruction, Opcode, Type, TypeKind, Value};

type Verdict = Result<(), String>;

impl Verifier<'_> {
    pub(super) fn check_spirv_types(&mut self) {
        for id in self.function.instructions() {
            if let Err(message) = self.check_spirv_instruction(&self.function[id]) {
                self.fault(id, message);
            }
        }
    }

    fn check_spirv_instruction(&self, instruction: &Instruction) -> Verdict {
        use Opcode::*;
        let (context, result) = (self.module.context(), instruction.ty);
        let ty = |value: &Value| self.function.type_of(*value, context);
        let member = |whole: &Value| {
            let step = |ty, index: &u32| self.step_into(ty, Some(u64::from(*index)), true);
            instruction.indices().iter().try_fold(ty(whole), step)
        };
        match (instruction.opcode, &instruction.operands[..]) {
            (Opaque | Debug, _) => Ok(()),
            (_, values)
                if let Some(id) = values.iter().find(|value| ty(value) == Type::UNKNOWN) =>
            {
                Err(format!("expected a value, found {}", self.say.value(*id)))
            }
            (Phi, values) => values.iter().try_for_each(|value| self.same(result, ty(value))),
            (Load, [pointer]) => self.same(self.pointee(ty(pointer))?, result),
            (Store, [value, pointer]) => self.same(self.pointee(ty(pointer))?, ty(value)),
            (GetElementPtr, [base, _, indices @ ..]) => {
                let reached =
                    indices.iter().try_fold(self.pointee(ty(base))?, |whole, index| {
                        context.integer_bits(ty(index)).ok_or("expected an integer as an index")?;
                        let known = index.as_constant().and_then(|index| context.as_integer(index));
                        self.step_into(whole, known.map(|index| index as u64), false)
                    })?;
                self.same(reached, self.pointee(result)?)
            }
            (ExtractValue, [whole]) => self.same(member(whole)?, result),
            (InsertValue, [whole, part]) => {
                self.same(member(whole)?, ty(part)).and(self.same(result, ty(whole)))
            }
            (Select, [condition, a, b]) => {
                self.same(Type::I1, context.scalar_type(ty(condition)))?;
                self.same(result, ty(a)).and(self.same(result, ty(b)))
            }
            (Call, [_, arguments @ ..]) => {
                let signature =
                    instruction.call_site().and_then(|site| context.signature(site.function_type));
                let (returned, parameters, _) = signature.ok_or("expected a function to call")?;
                if parameters.len() != arguments.len() {
                    return Err(format!("expected {} arguments", parameters.len()));
                }
                self.same(returned, result)?;
                parameters
                    .iter()
                    .zip(arguments)
                    .try_for_each(|(wanted, argument)| self.same(*wanted, ty(argument)))
            }
            (Ret, value) => self.same(self.function.result, value.first().map_or(Type::VOID, ty)),
            (Branch, [condition]) => self.same(Type::I1, ty(condition)),
            (Switch, [selector, cases @ ..]) => {
                context
                    .integer_bits(ty(selector))
                    .filter(|bits| *bits > 1)
                    .ok_or("expected an integer to switch on")?;
                let mut seen = FxHashSet::default();
                let repeated = cases.iter().find(|case| !seen.insert(**case));
                repeated.map_or(Ok(()), |case| {
                    Err(format!("expected each case once, found {} twice", self.say.value(*case)))
                })
            }
            (FNeg, [value]) => self.same(result, ty(value)),
            (Binary(operation), [a, b]) => {
                let is_shift = matches!(operation, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
                self.alike(result, ty(a), operation.is_float(), true)?;
                self.alike(result, ty(b), operation.is_float(), !is_shift)
            }
            (ICmp(_) | FCmp(_), [a, b]) => {
                self.alike(ty(a), ty(b), matches!(instruction.opcode, FCmp(_)), true)?;
                self.same(context.shaped_like(ty(a), Type::I1), result)
            }
            _ => Ok(()),
        }
    }

    /// Numbers of one kind and shape. Whether an integer is signed does not count.
    fn alike(&self, wanted: Type, found: Type, is_float: bool, has_same_width: bool) -> Verdict {
        let context = self.module.context();
        let width = |ty| match (context.type_kind(context.scalar_type(ty)), is_float) {
            (TypeKind::Integer(bits), false) => Ok(*bits),
            (TypeKind::Float(kind), true) => Ok(kind.bits()),
            _ => Err(format!(
                "expected {}, found {}",
                if is_float { "a floating-point type" } else { "an integer type" },
                self.spell(ty)
            )),
        };
        let fits = (width(wanted)? == width(found)? || !has_same_width)
            && context.vector_shape(wanted) == context.vector_shape(found);
        if fits { Ok(()) } else { self.same(wanted, found) }
    }

    fn step_into(&self, whole: Type, index: Option<u64>, is_bounded: bool) -> Result<Type, String> {
        let context = self.module.context();
        let member = match context.type_kind(whole) {
            TypeKind::Other(_) | TypeKind::Unknown => return Ok(Type::UNKNOWN),
            TypeKind::Struct { .. } => index.and_then(|index| context.member_type(whole, index)),
            _ if !is_bounded || index < context.member_count(whole) => {
                context.member_type(whole, 0)
            }
            _ => None,
        };
        member.ok_or_else(|| {
            format!("expected an index that names a member of {}", self.spell(whole))
        })
    }

    fn pointee(&self, pointer: Type) -> Result<Type, String> {
        match self.module.context().type_kind(pointer) {
            TypeKind::Pointer { pointee, .. } => Ok(pointee.unwrap_or(Type::UNKNOWN)),
            TypeKind::Unknown => Ok(Type::UNKNOWN),
            _ => Err(format!("expected a pointer, found a value of type {}", self.spell(pointer))),
        }
    }

    fn same(&self, wanted: Type, found: Type) -> Verdict {
        if wanted == found || [wanted, found].contains(&Type::UNKNOWN) {
            return Ok(());
        }
        Err(format!(
            "expected a value of type {}, found one of type {}",
            self.spell(wanted),
            self.spell(found)
        ))
    }
}
