//! Calls that cannot be inlined without changing what the program does.

use crate::ir::{
    AttributeValue, Editor, Flags, Function, GlobalId, InstId, Intrinsic, Module, Opcode, Type,
};

/// Intrinsics that refer to the frame they are called in.
const FRAME_INTRINSICS: &[&str] = &[
    "llvm.frameaddress",
    "llvm.returnaddress",
    "llvm.addressofreturnaddress",
    "llvm.sponentry",
    "llvm.coro.",
    "llvm.gcroot",
    "llvm.stackprotector",
    "llvm.icall.branch.funnel",
    "llvm.experimental.convergence.",
    "llvm.experimental.guard",
    "llvm.eh.",
];

/// What prevents inlining this call, apart from the callee's instructions.
pub(super) fn obstacle(
    editor: &Editor,
    id: InstId,
    callee: &Function,
    ignores_noinline: bool,
) -> Option<&'static str> {
    let (module, context, call) = (editor.module(), editor.context(), &editor[id]);
    let site = call.call_site()?;
    let placement = |key| {
        [editor.header(), callee.header()].map(|header| context.attribute(header.placement, key))
    };
    let has_slots =
        || callee.instructions_in(callee.entry()).any(|id| callee[id].opcode == Opcode::Alloca);
    let pad = call.blocks.get(1).and_then(|block| editor.pad(*block)).map(|pad| &editor[pad]);
    let obstacles = [
        (
            !ignores_noinline && module.call_has_attribute(call, "noinline"),
            "it is marked noinline; inline<ignore-noinline> overrides that",
        ),
        (
            module.callee(call).is_none() || site.convention != callee.convention,
            "the call does not agree with its type or convention",
        ),
        (
            call.opcode == Opcode::CallBr || call.flags.contains(Flags::MUSTTAIL),
            "the call is a callbr or a musttail call",
        ),
        (!site.bundles.is_empty(), "the call has operand bundles"),
        (pad.is_some_and(|pad| pad.opcode != Opcode::LandingPad), "the call unwinds to a funclet"),
        (
            matches!(placement("personality"), [Some(a), Some(b)] if a != b),
            "the two have different personalities",
        ),
        (
            matches!(placement("gc"), [first, other @ Some(_)] if first != other),
            "the two have different garbage collectors",
        ),
        (placement("prologue")[1].is_some(), "it has a prologue that we cannot read"),
        (
            editor.is_coroutine && callee.has_valid_body() && has_slots(),
            "its stack slots would join a coroutine's frame, which may be gone by then",
        ),
        (
            (0..call.arguments().len()).any(|index| !can_pass(editor, id, index)),
            "an argument is passed in a way that cannot be copied",
        ),
    ];
    let found = obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle);
    let pad_types = || exception_type(editor).zip(exception_type(callee));
    found.or_else(|| {
        (placement("personality")[1].is_some() && pad_types().is_some_and(|(a, b)| a != b))
            .then_some("their landing pads differ in type")
    })
}

/// What prevents inlining the callee anywhere.
pub(super) fn obstacle_in_body(
    module: &Module,
    id: GlobalId,
    callee: &Function,
) -> Option<&'static str> {
    let context = module.context();
    let has = |key: &&str| context.has_attribute(callee.attributes(), key);
    let obstacles = [
        (!callee.has_valid_body(), "it has an error"),
        (module.is_interposable(callee.header()), "the linker may choose another definition"),
        (callee.is_variadic(), "it takes a variable number of arguments"),
        (
            callee.is_coroutine || ["naked", "returns_twice"].iter().any(has),
            "it needs a frame of its own",
        ),
        (
            callee.blocks().any(|block| callee[block].address.is_some()),
            "the address of one of its blocks is taken",
        ),
    ];
    let in_header = obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle);
    in_header.or_else(|| {
        callee.instructions().find_map(|inner| {
            let instruction = &callee[inner];
            let is_static = || {
                callee.block_of(inner) == callee.entry()
                    && instruction.operands.iter().all(|count| count.as_constant().is_some())
            };
            let name = || {
                module
                    .callee_id(instruction)
                    .map(|id| context.bare_name(module.global_name(id)))
                    .unwrap_or_default()
            };
            match (instruction.opcode, module.intrinsic(instruction)) {
                (Opcode::Opaque, _)
                    if instruction
                        .operation()
                        .is_some_and(|operation| operation.name.contains("Variable")) =>
                {
                    Some("it has a kind of variable that we do not know")
                }
                (Opcode::Opaque, _) if instruction.operation().is_none() => {
                    Some("it has an instruction that we do not know")
                }
                (Opcode::IndirectBr | Opcode::CallBr, _) => Some("it has an indirect branch"),
                (Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad, _) => {
                    Some("it has funclets")
                }
                (Opcode::Alloca, _)
                    if !is_static() || instruction.flags.contains(Flags::INALLOCA) =>
                {
                    Some("it grows its frame as it runs")
                }
                (_, Some(Intrinsic::LocalEscape | Intrinsic::Deoptimize)) => {
                    Some("it needs a frame of its own")
                }
                (_, Some(Intrinsic::Other))
                    if !name().starts_with("llvm.eh.typeid")
                        && FRAME_INTRINSICS.iter().any(|prefix| name().starts_with(prefix)) =>
                {
                    Some("it needs a frame of its own")
                }
                _ if instruction.flags.contains(Flags::MUSTTAIL) => {
                    Some("it makes a musttail call")
                }
                _ if module.callee_id(instruction) == Some(id) => Some("it is recursive"),
                _ if ["returns_twice", "noduplicate"]
                    .iter()
                    .any(|key| module.call_has_attribute(instruction, key)) =>
                {
                    Some("it makes a call that may not be copied")
                }
                _ => None,
            }
        })
    })
}

fn can_pass(editor: &Editor, call: InstId, index: usize) -> bool {
    let (module, call) = (editor.module(), &editor[call]);
    let space = editor.context().address_space(editor.ty(call.arguments()[index]));
    match module.argument_attribute(call, index, "byval") {
        Some(AttributeValue::Type(ty)) => {
            module.allocation_size(ty).is_some() && space == Some(module.data_layout().alloca_space)
        }
        Some(_) => false,
        None => ["inalloca", "preallocated", "swifterror"]
            .iter()
            .all(|key| module.argument_attribute(call, index, key).is_none()),
    }
}

/// The one type that a function's landing pads and resumes have.
fn exception_type(function: &Function) -> Option<Type> {
    function.blocks().find_map(|block| function.pad(block)).map(|pad| function[pad].ty)
}
