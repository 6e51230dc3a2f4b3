//! Which SPIR-V instructions mean the same as a shared opcode, and what the others may do.

use super::grammar;
use crate::ir::{BinaryOp, CastOp, Context, Effects, FloatPredicate, IntPredicate, Opcode, Type};

/// On numbers. Where two have one name, the widths tell them apart.
const SHARED: &[(&str, Opcode)] = {
    use {BinaryOp::*, CastOp::*, FloatPredicate as F, IntPredicate as I, Opcode::*};
    &[
        ("OpIAdd", Binary(Add)),
        ("OpISub", Binary(Sub)),
        ("OpIMul", Binary(Mul)),
        ("OpUDiv", Binary(UDiv)),
        ("OpSDiv", Binary(SDiv)),
        ("OpUMod", Binary(URem)),
        ("OpSRem", Binary(SRem)),
        ("OpShiftLeftLogical", Binary(Shl)),
        ("OpShiftRightLogical", Binary(LShr)),
        ("OpShiftRightArithmetic", Binary(AShr)),
        ("OpBitwiseAnd", Binary(And)),
        ("OpBitwiseOr", Binary(Or)),
        ("OpBitwiseXor", Binary(Xor)),
        ("OpFAdd", Binary(FAdd)),
        ("OpFSub", Binary(FSub)),
        ("OpFMul", Binary(FMul)),
        ("OpFDiv", Binary(FDiv)),
        ("OpFRem", Binary(FRem)),
        ("OpFNegate", FNeg),
        ("OpUConvert", Cast(ZExt)),
        ("OpUConvert", Cast(Trunc)),
        ("OpSConvert", Cast(SExt)),
        ("OpFConvert", Cast(FPExt)),
        ("OpFConvert", Cast(FPTrunc)),
        ("OpConvertFToU", Cast(FPToUI)),
        ("OpConvertFToS", Cast(FPToSI)),
        ("OpConvertUToF", Cast(UIToFP)),
        ("OpConvertSToF", Cast(SIToFP)),
        ("OpBitcast", Cast(BitCast)),
        ("OpIEqual", ICmp(I::Eq)),
        ("OpINotEqual", ICmp(I::Ne)),
        ("OpUGreaterThan", ICmp(I::Ugt)),
        ("OpUGreaterThanEqual", ICmp(I::Uge)),
        ("OpULessThan", ICmp(I::Ult)),
        ("OpULessThanEqual", ICmp(I::Ule)),
        ("OpSGreaterThan", ICmp(I::Sgt)),
        ("OpSGreaterThanEqual", ICmp(I::Sge)),
        ("OpSLessThan", ICmp(I::Slt)),
        ("OpSLessThanEqual", ICmp(I::Sle)),
        ("OpFOrdEqual", FCmp(F::Oeq)),
        ("OpFOrdNotEqual", FCmp(F::One)),
        ("OpFOrdGreaterThan", FCmp(F::Ogt)),
        ("OpFOrdGreaterThanEqual", FCmp(F::Oge)),
        ("OpFOrdLessThan", FCmp(F::Olt)),
        ("OpFOrdLessThanEqual", FCmp(F::Ole)),
        ("OpFUnordEqual", FCmp(F::Ueq)),
        ("OpFUnordNotEqual", FCmp(F::Une)),
        ("OpFUnordGreaterThan", FCmp(F::Ugt)),
        ("OpFUnordGreaterThanEqual", FCmp(F::Uge)),
        ("OpFUnordLessThan", FCmp(F::Ult)),
        ("OpFUnordLessThanEqual", FCmp(F::Ule)),
    ]
};

const LOGICAL: &[(&str, Opcode)] = &[
    ("OpLogicalAnd", Opcode::Binary(BinaryOp::And)),
    ("OpLogicalOr", Opcode::Binary(BinaryOp::Or)),
    ("OpLogicalEqual", Opcode::ICmp(IntPredicate::Eq)),
    ("OpLogicalNotEqual", Opcode::ICmp(IntPredicate::Ne)),
    ("OpLogicalNotEqual", Opcode::Binary(BinaryOp::Xor)),
];

/// The opcode that means the same, for a first operand of the type `from` and a result of the type
/// `to`.
pub(crate) fn shared_opcode(context: &Context, name: &str, from: Type, to: Type) -> Option<Opcode> {
    shared(name, context.scalar_type(from) == Type::I1).find(|opcode| match opcode {
        Opcode::Cast(operation) => {
            context.vector_shape(from) == context.vector_shape(to)
                && context.is_valid_cast(*operation, from, to)
        }
        _ => true,
    })
}

/// The opcodes that an instruction of this name can be, on booleans or on numbers.
pub(super) fn shared(name: &str, on_booleans: bool) -> impl Iterator<Item = Opcode> {
    table(on_booleans)
        .iter()
        .filter(move |(spelling, _)| *spelling == name)
        .map(|(_, opcode)| *opcode)
}

pub(super) fn name(opcode: Opcode, on_booleans: bool) -> Option<&'static str> {
    table(on_booleans).iter().find(|(_, candidate)| *candidate == opcode).map(|(name, _)| *name)
}

fn table(on_booleans: bool) -> &'static [(&'static str, Opcode)] {
    if on_booleans { LOGICAL } else { SHARED }
}

/// The grammar does not say which instructions end a block.
pub(super) fn ends_block(name: &str) -> bool {
    matches!(
        name,
        "OpKill"
            | "OpTerminateInvocation"
            | "OpIgnoreIntersectionKHR"
            | "OpTerminateRayKHR"
            | "OpEmitMeshTasksEXT"
            | "OpAbortKHR"
            | "OpGraphEndARM"
    )
}

/// All that an instruction in the middle of a block can do.
pub(super) const ANYTHING: Effects =
    Effects::all().difference(Effects::PINNED).difference(Effects::MAY_UNWIND);

/// What an instruction of the core set may do, by its class in the grammar.
pub(super) fn effects(name: &str, has_result: bool) -> Effects {
    let (pure, traps) = (Effects::empty(), Effects::MAY_TRAP);
    match (grammar::class(name), name) {
        _ if ends_block(name) => ANYTHING | Effects::PINNED,
        (_, "OpGraphInputARM") => Effects::PINNED,
        (_, "OpNop") => pure,
        _ if !has_result || name.contains("Cooperative") || name.ends_with("INTEL") => ANYTHING,
        (_, "OpUndef" | "OpPtrEqual" | "OpPtrNotEqual") => pure,
        (_, "OpSMod" | "OpVectorExtractDynamic" | "OpVectorInsertDynamic" | "OpArrayLength") => {
            traps
        }
        // Its result may be used in its own block only.
        (_, "OpSampledImage") => traps | Effects::CONVERGENT,
        ("Memory", _) if name.contains("AccessChain") || name.contains("TexelPointer") => traps,
        ("Arithmetic" | "Bit" | "Composite" | "Conversion" | "Relational_and_Logical", _) => pure,
        ("Derivative" | "Non-Uniform", _) => Effects::CONVERGENT,
        ("Image", _) if name.contains("ImplicitLod") || name == "OpImageQueryLod" => {
            Effects::READS | traps | Effects::CONVERGENT
        }
        ("Image", _) if name == "OpImage" || name.contains("Query") => traps,
        ("Image", _) if !name.ends_with("QCOM") && !name.ends_with("NV") => Effects::READS | traps,
        _ => ANYTHING,
    }
}

/// Whether the instructions of an extended set only compute, unless they are given a pointer.
pub(super) fn is_pure_set(import: &str) -> bool {
    let sets =
        ["GLSL.std.450", "OpenCL.std", "TOSA.", "Arm.MotionEngine.", "SPV_AMD_shader_trinary"];
    sets.iter().any(|set| import.starts_with(set))
}

/// Whether the instructions of an extended set only describe the program.
pub(super) fn is_debug_set(import: &str) -> bool {
    grammar::extended_set(import).is_some() && import.contains("DebugInfo")
}
