//! Whether inlining a call is worth the code that it adds. Costs are in instructions.

use super::legality;
use crate::ir::{
    CastOp, Editor, Function, GlobalId, InstId, Instruction, Intrinsic, Module, Opcode, Value,
};
use crate::limits;

/// How many times the threshold a callee may cost if inlining makes it unused.
const LAST_CALL_FACTOR: usize = 50;

/// What is known of a callee, whatever the call.
pub(super) struct Profile {
    pub obstacle: Option<&'static str>,
    size: usize,
    /// For each parameter, the cost of what would fold away if it were a constant.
    savings: Vec<usize>,
}

impl Profile {
    pub(crate) fn new(module: &Module, id: GlobalId, callee: &Function) -> Profile {
        let mut profile = Profile {
            obstacle: legality::obstacle_in_body(module, id, callee),
            size: 0,
            savings: vec![0; callee.parameters().len()],
        };
        for instruction in callee.instructions().map(|id| &callee[id]) {
            let cost = cost(module, instruction);
            profile.size += cost;
            let folds = matches!(
                instruction.opcode,
                Opcode::Binary(_)
                    | Opcode::Cast(_)
                    | Opcode::ICmp(_)
                    | Opcode::Branch
                    | Opcode::Switch
            );
            let mut varying =
                instruction.operands.iter().filter(|operand| operand.as_constant().is_none());
            if let (true, Some(Value::Argument(index)), None) =
                (folds, varying.next(), varying.next())
            {
                profile.savings[*index as usize] += cost;
            }
        }
        profile
    }

    /// Why the call is inlined, or why not.
    pub(crate) fn judge(
        &self,
        editor: &Editor,
        call: InstId,
        callee: &Function,
        threshold: usize,
        is_only_use: bool,
    ) -> Result<String, String> {
        let (module, call) = (editor.module(), &editor[call]);
        if editor.instruction_count() + callee.instruction_count() > limits::GROWN_FUNCTION_SIZE {
            return Err(format!(
                "the caller would pass the limit of {} instructions",
                limits::GROWN_FUNCTION_SIZE
            ));
        }
        let has = |key| module.call_has_attribute(call, key);
        if has("alwaysinline") {
            return Ok("it is marked alwaysinline".into());
        }
        let caller_has = |key| module.context().has_attribute(editor.attributes(), key);
        let (threshold, why) = if is_only_use && callee.header().linkage.is_local() {
            (threshold * LAST_CALL_FACTOR, " for the only call of a local function")
        } else if module.is_structured(editor) {
            (threshold * LAST_CALL_FACTOR, " in a shader, where calls cost much")
        } else if has("cold") || has("noreturn") || caller_has("minsize") || caller_has("optsize") {
            (threshold / 5, " for code that is cold or kept small")
        } else if has("inlinehint") {
            (threshold * 3 / 2, " for a function marked inlinehint")
        } else {
            (threshold, "")
        };
        let folded: usize = call
            .arguments()
            .iter()
            .zip(&self.savings)
            .filter(|(argument, _)| argument.as_constant().is_some())
            .map(|(_, saving)| saving)
            .sum();
        let saved = folded + cost(module, call);
        let net = self.size.saturating_sub(saved);
        let sum =
            format!("its cost of {net} (size {}, less {saved} saved at this call)", self.size);
        if net <= threshold {
            Ok(format!("{sum} is within the threshold of {threshold}{why}"))
        } else {
            Err(format!("{sum} is over the threshold of {threshold}{why}"))
        }
    }
}

fn cost(module: &Module, instruction: &Instruction) -> usize {
    match instruction.opcode {
        Opcode::Debug
        | Opcode::Phi
        | Opcode::Alloca
        | Opcode::Jump
        | Opcode::Ret
        | Opcode::Unreachable => 0,
        Opcode::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) => 0,
        Opcode::GetElementPtr
            if instruction.operands[1..].iter().all(|index| index.as_constant().is_some()) =>
        {
            0
        }
        Opcode::Switch => instruction.blocks.len(),
        opcode if opcode.is_call() => match module.intrinsic(instruction) {
            Some(
                Intrinsic::LifetimeStart
                | Intrinsic::LifetimeEnd
                | Intrinsic::Assume
                | Intrinsic::NoAliasScopeDeclaration,
            ) => 0,
            Some(intrinsic) if intrinsic.is_pure() => 1,
            _ => 3 + instruction.arguments().len(),
        },
        _ => 1,
    }
}
